// The pressure gradient. It starts from the symmetric form, which conserves momentum (Monaghan
// 1992):
//
//     dv/dt = -(1 / rho) sum V (p_i + p_j) grad W
//
// That holds 2 p_i sum V grad W, which is no force of the fluid's. It pulls the particles towards
// an even arrangement as hard as the pressure is high, and so gives deep water a yield stress. In
// the interior, the standing pressure s and the weight are therefore taken out of the sum:
//
//     dv/dt = g - interior g_h - (1 / rho) sum V (p_i + p_j - interior (2 s + rho g_h . r)) grad W
//
// Still water is then in balance however its particles lie. Without gravity, walls that move or a
// given pressure there is no standing pressure, and momentum is conserved exactly. Spume's own.
//
// Two fluids meet at the pressure (rho_j p_i + rho_i p_j) / (rho_i + rho_j) (Hu and Adams 2007),
// which gives both sides the same acceleration. The least error in a dense fluid's pressure would
// hurl a light one. So a light one takes all of its own as standing, and meets that at a boundary.
//
// With it goes the test for a boundary that the particle may be about to penetrate.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_PRESSURE_FORCE_H
#define SPUME_KERNELS_PHYSICS_TERMS_PRESSURE_FORCE_H

#include "kernels/physics/pores/state.h"
#include "kernels/physics/terms/term.h"

static inline void pressure_force_declare(Stage *stage, const SolverModel *model) {
    if (model->many_groups[SET_FLUID])
        stage->gathers[SET_FLUID] |= BIT_OF(PART);
}

#define pressure_force_SUMS(S) S(Scalar, penetration_risk)
DECLARE_SUMS(pressure_force);

typedef struct {
    real own;       // what the particle adds to each neighbour's pressure
    Real3 head;     // the rise in pressure over an offset of h that is left out
    real least;     // pressure of a boundary
    real lightness; // 1 or 0
    real nearness;  // to a matrix
    Approach approach;
} pressure_force_Self;

DEVICE_INLINE pressure_force_Self pressure_force_load(const View *view,
                                                      const FluidParticle *particle) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, particle->i);
    const real exposure = exposure_of(view, particle->i, particle->features);
    const real interior = balanced_share(view, particle->i), pressure = particle->at.w;
    const real lightness = particle->features & WITH_COMPRESSIBLE ? (real)fluid->is_light : 0;
    real standing = lightness > 0 ? pressure : standing_part(view, pressure);
    if (has_energy(view, particle->i, particle->features))
        standing = view->of[SET_FLUID].shock_state[particle->i].z;
    if (exposure > 0)
        standing +=
            exposure * (view->of[SET_FLUID].exposure[(size_t)2 * particle->i + 1] - standing);
    const real density =
        (1 - exposure) * (real)fluid->density / fluid_volume(view, particle->i, particle->features);
    const pressure_force_Self self = {
        pressure + 2 * ((real)fluid->background_pressure - interior * standing),
        real3_scale(view->head_gravity, interior * density * view->h),
        -tension_limit(fluid, interior_of(view, particle->i)),
        lightness,
        matrix_nearness(view, particle->i, particle->features),
        approach_of(view, SET_FLUID, particle->i)};
    return self;
}

DEVICE_INLINE wide neighbor_pressure(const View *view, const pressure_force_Self *self,
                                     const PairTerms *terms) {
    const Pair *pair = &terms->pair;
    const real own = terms->own->at.w;
    if (terms->j.with == FLUID_FLUID)
        return terms->own->features & WITH_COMPRESSIBLE
                   ? own + added_inertia_share(view, terms) * (pair->w - own)
                   : pair->w;
    const wide theirs = terms->at_boundary ? at_least(pair->w, self->least)
                                           : own + inertia_share(view, terms) * (pair->w - own);
    const bool is_by_matrix = terms->j.with == FLUID_WALL && (terms->own->features & WITH_PORES);
    if (!(terms->own->features & WITH_COMPRESSIBLE) && !is_by_matrix)
        return theirs;
    const real density = (real)parameters_of(view, SET_FLUID, terms->own->i)->density /
                         fluid_volume(view, terms->own->i, terms->own->features);
    const wide mirrored = own + density * view->h * wide3_along(pair->d, view->head_gravity);
    const wide share =
        is_by_matrix
            ? wide_of(real_max(self->lightness, self->nearness))
            : self->lightness * (terms->at_boundary ? wide_of(1) : unlikeness(view, terms));
    return share * mirrored + (1 - share) * theirs;
}

DEVICE_INLINE void pressure_force_pair(const View *view, const pressure_force_Self *self,
                                       const PairTerms *terms, pressure_force_Lanes *sums) {
    const Pair *pair = &terms->pair;
    const wide theirs = neighbor_pressure(view, self, terms);
    if (terms->at_boundary)
        sums->penetration_risk += penetration_risk(view, SET_FLUID, pair, terms->normal,
                                                   terms->velocity, &self->approach);
    wide pressures = theirs + self->own - pair->d.z * self->head.z;
    if (terms->has_sideways_head)
        pressures = pressures - pair->d.x * self->head.x - pair->d.y * self->head.y;
    accumulate(terms->force, pair->slope * terms->fraction * pressures, pair->d);
    if (terms->own->features & WITH_RINGS) // Their axial momentum is then conserved.
        terms->force->y += pair->slope * terms->fraction * (self->own + terms->own->at.w) *
                           (terms->mean_radius - 1) * pair->d.y;
}

DEVICE_INLINE void pressure_force_finish(const View *view, uint32_t i,
                                         const pressure_force_Sums *sums, StressUpdate *update) {
    update->may_penetrate = sums->penetration_risk > 0;
    update->body_force = real3_add_scaled(
        view->gravity, -balanced_share(view, i) * (1 - exposure_of(view, i, update->features)),
        view->head_gravity);
}

#endif
