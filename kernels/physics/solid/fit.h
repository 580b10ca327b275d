// The sums of a solid's strain pass, and the velocity gradient that is fitted to them:
//
//     L = (sum V (v_j - v_i) (x) grad W) M^-1,    M = sum V r (x) grad W
//
// M^-1 is the correction of Randles and Libersky (1996).
#ifndef SPUME_KERNELS_PHYSICS_SOLID_FIT_H
#define SPUME_KERNELS_PHYSICS_SOLID_FIT_H

#include "kernels/physics/boundary/soil_boundary.h"
#include "kernels/physics/solid/bonds.h"

#define solid_strain_SUMS(S)                                                                       \
    S(Matrix, velocity_gradient)                                                                   \
    S(Symmetric, moment)                                                                           \
    S(Vector, mean_offset)                                                                         \
    S(Vector, mean_relative_velocity)                                                              \
    S(Scalar, pressure_diffusion)                                                                  \
    S(Scalar, weight)
DECLARE_SUMS(solid_strain);

typedef struct {
    Point at, origin;
    Real3 velocity;
    real bond;
    uint32_t i;
    bool branches; // it has bonds
} solid_strain_Self;

DEVICE_INLINE solid_strain_Self solid_strain_load(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    const real bond = bond_of(view, i);
    const solid_strain_Self self = {
        solid->midway[i], solid->origin[i], xyz(solid->velocity[i]), bond, i, bond > 0};
    return self;
}

DEVICE_INLINE void add_to_fit(solid_strain_Lanes *sums, wide weight, Wide3 d, Wide3 relative) {
    accumulate_outer(&sums->velocity_gradient, relative, wide3_scale(d, weight));
    accumulate_moment(&sums->moment, weight, d);
    sums->weight += weight;
}

DEVICE_INLINE void add_solid_to_fit(solid_strain_Lanes *sums, wide slope, Wide3 d, Wide3 relative,
                                    wide pressure_difference) {
    add_to_fit(sums, slope, d, relative);
    accumulate(&sums->mean_offset, slope, d);
    accumulate(&sums->mean_relative_velocity, slope, relative);
    sums->pressure_diffusion += slope * pressure_difference;
}

// A wall joins the fit of soil that presses on it, with the soil's velocity mirrored.
DEVICE_INLINE void add_wall_to_fit(const View *view, const solid_strain_Self *self, Neighbors j,
                                   solid_strain_Lanes *sums) {
    const real per_stress = (real)parameters_of(view, SET_SOLID, self->i)->per_contact_stress;
    const Tensor own = tensor_of_six(view->of[SET_SOLID].stress + (size_t)6 * self->i);
    const WideTensor stress = {{wide3_of(real3_at(own.at[0])), wide3_of(real3_at(own.at[1])),
                                wide3_of(real3_at(own.at[2]))}};
    const Pair pair = pair_with(view, j, FIELD_MIDWAY, self->at);
    const BoundaryMotion wall = gather_boundary_motion(view, j);
    const Wide3 normal = gather_quad(view, j, FIELD_NORMAL, 0).v;
    WideQuad surface = {wall.velocity, wide_of(0)};
    if (view->features & WITH_NO_SLIP)
        surface = gather_quad(view, j, FIELD_SURFACE_VELOCITY, 0);
    if (view->soil_rubs)
        surface.w = sticking_share(
            surface.w, friction_reserve(&stress, normal, gather_wall_friction(view, self->i, j)));
    const wide share =
        contact_share(wide3_dot(wide_apply(&stress, normal), normal), wide_of(per_stress));
    const Wide3 slip = constrained_part(wide3_minus(surface.v, self->velocity), normal, surface.w);
    add_to_fit(sums, pair.slope * share * wall.fraction, pair.d, wide3_scale(slip, wide_of(2)));
}

DEVICE_INLINE void solid_strain_pair(const View *view, const solid_strain_Self *self, Neighbors j,
                                     solid_strain_Lanes *sums) {
    if (j.with == SOLID_WALL) {
        if (view->features & WITH_SOIL)
            add_wall_to_fit(view, self, j, sums);
        return;
    }
    const Pair pair = pair_with(view, j, FIELD_MIDWAY, self->at);
    const SolidMotion other = gather_solid_motion(view, j);
    const Wide3 relative = wide3_minus(other.velocity, self->velocity);
    const wide slope = self->branches
                           ? bonded_slope(view, &pair, j, self->origin, self->bond, other.bond)
                           : pair.slope;
    add_solid_to_fit(sums, slope, pair.d, relative, pair.w - self->at.w);
}

// Up to this bound on the fit's coefficients, cfl alone sets the step. A lattice gives 9.
#define SMOOTH_FIT 16.0

typedef struct {
    Tensor correction, gradient;
    Real3 offset;         // the neighbours' mean
    Real3 misfit;         // the mean of the velocity that the gradient does not explain
    real frequency_ratio; // at least 1: how much faster than sound a distorted lattice can vibrate
    real viscous_share;   // of the viscosities, that the time step can bear here
    bool is_of_ring;
} Fit;

// `volume` is that by which the plain gradient weighs the neighbours, over the volume at rest.
DEVICE_INLINE Fit fit_velocities(const View *view, const solid_strain_Sums *sums, real unmixed,
                                 real volume, real stress_weight) {
    const real unit = view->gradient * view->h, weight = unit * sums->weight;
    const Tensor moment = tensor_scale(tensor_of_six(sums->moment.of), unit);
    Fit fit;
    fit.is_of_ring = false;
    fit.offset = real3_scale(sums->mean_offset, unit);
    fit.correction =
        tensor_add_scaled(tensor_scale(moment_inverse(view, moment, weight), unmixed),
                          (1 - unmixed) * volume * view->per_lattice_moment, tensor_identity());
    // By Cauchy and Schwarz, this bounds the square of the sum of the fit's coefficients.
    const real bound =
        weight * tensor_contract(fit.correction, tensor_product(moment, fit.correction));
    const Real3 own_coefficient = tensor_apply(fit.correction, fit.offset);
    const real leverage = real3_dot(own_coefficient, own_coefficient);
    // At a sharp tip the bound is nearly reached, so the step and the viscosities leave more room
    // where the leverage is high. Packed triangles test that.
    fit.frequency_ratio =
        REAL(sqrt)(real_max(stress_weight * (bound + 2 * leverage) / R(SMOOTH_FIT), 1));
    fit.viscous_share = 1 / (fit.frequency_ratio + stress_weight * leverage * (1 + leverage));
    fit.gradient =
        tensor_product(tensor_scale(sums->velocity_gradient, view->gradient), fit.correction);
    fit.misfit = real3_add_scaled(real3_scale(sums->mean_relative_velocity, view->gradient), -1,
                                  tensor_apply(fit.gradient, fit.offset));
    return fit;
}

#endif
