// The law of the wall, for a boundary layer that the particles do not resolve:
//
//     u = (u* / kappa) ln(1 + y / y_0),    y_0 = roughness / 30 + 0.11 nu / u*
//
// This joins Nikuradse's law for sand to that for a smooth wall, as Colebrook (1939) did for pipes.
// The 1 puts the wall at the height y_0, so the law holds for a roughness as large as the depth.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_LAW_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_LAW_H

#include "kernels/physics/boundary/fluid_boundary.h"

#define KARMAN 0.41
#define SAND_GRAIN 30 // its size over y_0

// Over u* / kappa: how far the mixing length of terms/turbulence.h lifts a mean speed above the
// law's.
#define WAKE_EXCESS 0.3

// m: the y_0 for which the mean speed over a depth is Manning's, U / u* = depth^(1/6) / (n
// sqrt(g)).
DEVICE_INLINE real manning_length(real n, real depth) {
    enum { ITERATIONS = 4 };
    const real root_g = R(3.132), most = 30; // The second keeps the exponential finite.
    const real mean = real_clamp(
        R(KARMAN) * REAL(cbrt)(REAL(sqrt)(depth)) / (n * root_g) - R(WAKE_EXCESS), R(0.1), most);
    real share = 0;
    for (int k = 0; k < ITERATIONS; k++)
        share = 1 / (REAL(exp)((1 + mean) / (1 + share)) - 1);
    return share * depth;
}

// m/s, for fluid that slips at `speed` at a `height` over the wall. In the viscous sublayer
// u = u*^2 y / nu, and the sum of the two laws' fourth powers fits the buffer layer between them.
DEVICE_INLINE real friction_velocity(real speed, real height, real rough_length, real diffusivity) {
    enum { ITERATIONS = 4 }; // each gains about a digit
    const real laminar = REAL(sqrt)(diffusivity * speed / height);
    real found = real_max(R(0.05) * speed, R(1e-20));
    for (int k = 0; k < ITERATIONS; k++) {
        const real viscous = R(0.11) * diffusivity / found + R(1e-12) * height;
        // Deep in the sublayer the logarithm levels off at 1, or the iteration would not settle.
        const real ratio = (height + R(1.718) * viscous) / (rough_length + viscous);
        found = real_max(R(KARMAN) * speed / REAL(log1p)(ratio), R(1e-20));
    }
    const real larger = real_max(found, laminar), ratio = real_min(found, laminar) / larger;
    return larger * REAL(sqrt)(REAL(sqrt)(1 + ratio * ratio * ratio * ratio));
}

// m/s: nearly the inverse of that.
DEVICE_INLINE real law_speed(real friction, real height, real rough_length, real diffusivity) {
    const real viscous = R(0.11) * diffusivity / friction + R(1e-12) * height;
    return real_min(friction * R(1 / KARMAN) *
                        REAL(log1p)((height + R(1.718) * viscous) / (rough_length + viscous)),
                    friction * friction * height / diffusivity);
}

// Times view.gradient: the wall's area for each volume of fluid that one of its particles stands
// for. Over a layer of fluid on a flat wall, that adds up to the wall's area.
DEVICE_INLINE wide wall_area(wide slope, Wide3 to_fluid, Wide3 normal) {
    return 2 * slope * at_least(wide3_dot(to_fluid, normal), 0);
}

DEVICE_INLINE Wide3 along_wall(Wide3 v, Wide3 normal) {
    accumulate(&v, -wide3_dot(v, normal), normal);
    return v;
}

#endif
