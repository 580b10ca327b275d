// The law of the wall, for a boundary layer that the particles do not resolve:
//
//     u = (u* / kappa) ln(e + y / y_0),    y_0 = roughness / 30 + 0.11 nu / u*
//
// This joins Nikuradse's law for sand to that for a smooth wall, as Colebrook (1939) did for pipes.
// The e keeps it finite for a particle that lies lower than the roughness.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_LAW_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_LAW_H

#include "kernels/physics/boundary/fluid_boundary.h"

#define KARMAN 0.41

// m/s, for fluid that slips at `speed` at a `height` over the wall. In the viscous sublayer
// u = u*^2 y / nu, and the sum of the two laws' fourth powers fits the buffer layer between them.
DEVICE_INLINE real friction_velocity(real speed, real height, real roughness, real diffusivity) {
    enum { ITERATIONS = 4 }; // each gains about a digit
    const real laminar = REAL(sqrt)(diffusivity * speed / height);
    real found = real_max(R(0.05) * speed, R(1e-20));
    for (int k = 0; k < ITERATIONS; k++) {
        const real offset = roughness / 30 + R(0.11) * diffusivity / found + R(1e-12) * height;
        found = real_max(R(KARMAN) * speed / REAL(log)(R(2.718) + height / offset), R(1e-20));
    }
    const real larger = real_max(found, laminar), ratio = real_min(found, laminar) / larger;
    return larger * REAL(sqrt)(REAL(sqrt)(1 + ratio * ratio * ratio * ratio));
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
