// What makes the laminar viscosity exact where a flow is viscous enough for that to count. Both
// parts are Spume's own.
//
// Morris's sum has the velocity gradient and lacks its transpose. That is the same inside the
// fluid, but at a surface that bears no shear it leaves a traction on fluid that turns as one. So
// the sum's response to the neighbours' best-fitting rotation omega is taken out:
//
//     dv/dt = -2 nu omega x sum V grad W
//
// In the interior, the sum is also divided by the mean of the diagonal of M = sum V grad W (x) r.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_SURFACE_STRESS_H
#define SPUME_KERNELS_PHYSICS_TERMS_SURFACE_STRESS_H

#include "kernels/physics/terms/term.h"

static inline void surface_stress_declare(Stage *stage, const SolverModel *model) {
    (void)stage, (void)model;
}

// The first two are over the fluid, and the third over all that it sticks to.
#define surface_stress_SUMS(S)                                                                     \
    S(Vector, circulation) S(Symmetric, spread) S(Vector, open_side) S(Scalar, boundary_spread)
DECLARE_SUMS(surface_stress);
DECLARE_NO_SELF(surface_stress);

DEVICE_INLINE void surface_stress_pair(const View *view, const surface_stress_Self *self,
                                       const PairTerms *terms, surface_stress_Lanes *sums) {
    (void)self;
    const Pair *pair = &terms->pair;
    wide slope = pair->slope * terms->fraction;
    if (terms->at_boundary) {
        sums->boundary_spread += slope * pair->q_squared;
    } else {
        const Wide3 d = pair->d, v = terms->relative_velocity;
        accumulate(&sums->circulation, slope,
                   wide3(d.y * v.z - d.z * v.y, d.z * v.x - d.x * v.z, d.x * v.y - d.y * v.x));
        accumulate_moment(&sums->spread, slope, d);
    }
    if (terms->j.with == FLUID_WALL)
        slope *= view->features & WITH_NO_SLIP
                     ? gather_quad(view, terms->j, FIELD_SURFACE_VELOCITY, 0).w
                     : wide_of(0);
    accumulate(&sums->open_side, slope, pair->d);
}

// Neither part conserves momentum exactly, so they act only where something sustains a pressure.
DEVICE_INLINE void surface_stress_finish(const View *view, uint32_t i,
                                         const surface_stress_Sums *sums, StrainUpdate *update) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real share = view->standing_pressure > 0 ? (real)fluid->gradient_correction : 0;
    const real unit = view->gradient * view->h, lone = R(1e-3);
    const Tensor spread = tensor_scale(tensor_of_six(sums->spread.of), unit);
    const real trace = tensor_trace(spread);
    const Tensor inertia =
        tensor_add_scaled(tensor_scale(tensor_identity(), trace + lone), -1, spread);
    const Real3 spin =
        tensor_apply(tensor_inverse(inertia), real3_scale(sums->circulation, view->gradient));
    const real diffusivity = fluid_viscosity(view, i, view->features) / (real)fluid->density;
    update->acceleration =
        real3_add_scaled(update->acceleration, -2 * share * diffusivity * view->gradient,
                         real3_cross(spin, sums->open_side));
    const real mean = (trace + unit * sums->boundary_spread) / (real)view->dimensions;
    update->viscous_gain = share * update->interior * (1 / real_max(mean, R(0.5)) - 1);
}

#endif
