// What pores change in the fluid's two passes. See pores/porosity.h.
//
// The density diffusion would let water through a fine soil. So in the matrix it leaves out the
// pressure's own gradient (Antuono et al. 2010), and damps only the zigzag that the sums cannot
// see. As with Rhie and Chow (1983), it does so no faster than seepage would, unless the soil
// flows. EXCESS_GRADIENT is the rise of the pressure over h, beyond the hydrostatic one. Its fourth
// is the share of the diffusion that is withheld, which is no less than the grains take of the
// storage.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_PORES_H
#define SPUME_KERNELS_PHYSICS_TERMS_PORES_H

#include "kernels/physics/pores/porosity.h"

static inline void pores_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->gathers[SET_FLUID] |= BIT_OF(MIXTURE_VELOCITY) | BIT_OF(EXCESS_GRADIENT);
    stage->finish_reads |= BIT_OF(PORE_STATE) | BIT_OF(BED_LAYER) | BIT_OF(SEEPAGE_FORCE);
    stage->writes |= BIT_OF(BED_STATE) | BIT_OF(BED_NORMAL) | BIT_OF(SEEPAGE_FORCE);
}

// Of the neighbours that are further from the matrix. The first weighs the others.
#define pores_SUMS(S) S(Scalar, outer_weight) S(Scalar, outer_height) S(Vector, outer_velocity)
DECLARE_SUMS(pores);

typedef struct {
    Quad excess;
    Real3 flux, normal;
    real slow, above, inside;
} pores_Self;

// Where particles lie unevenly, the sum of differences of the flux gains or loses a little volume,
// which can outweigh a slow seepage. So below this share of c, the interior sums the fluxes
// themselves, which conserves the volume.
#define SLOW_FLUX 0.001

DEVICE_INLINE real slow_share(const View *view, uint32_t i) {
    const Real3 flux = xyz(view->of[SET_FLUID].mixture_velocity[i]);
    const real slow = R(SLOW_FLUX) * (real)parameters_of(view, SET_FLUID, i)->sound_speed;
    return view->features & WITH_RINGS
               ? 0
               : balanced_share(view, i) * slow * slow / (slow * slow + real3_dot(flux, flux));
}

#define OPEN_SHARE (0.5 - SURFACE_RANGE / 2) // of the matrix, below which it has no drag

DEVICE_INLINE pores_Self pores_load(const View *view, const FluidParticle *particle) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const uint32_t i = particle->i;
    const pores_Self self = {
        fluid->excess_gradient[i],
        xyz(fluid->mixture_velocity[i]),
        xyz(fluid->bed_normal[i]),
        slow_share(view, i),
        real_clamp((R(OPEN_SHARE) - fluid->mixture_velocity[i].w) * R(2 / SURFACE_RANGE), 0, 1),
        inside_matrix(view, i)};
    return self;
}

// The water in the matrix does not rub on that above it, since the wall law has that friction.
DEVICE_INLINE void meet_in_pores(const View *view, const pores_Self *self, PairTerms *terms) {
    Wide3 theirs = terms->velocity;
    if (!terms->at_boundary) {
        const WideQuad mixture = gather_quad(view, terms->j, FIELD_MIXTURE_VELOCITY, 0);
        const WideQuad excess = gather_quad(view, terms->j, FIELD_EXCESS_GRADIENT, 0);
        theirs = mixture.v;
        const wide depth = (mixture.w - R(OPEN_SHARE)) * R(1 / SURFACE_RANGE);
        terms->force_weight *= self->above * at_most_one(at_least(-2 * depth, 0)) +
                               self->inside * at_most_one(at_least(depth, 0));
        terms->diffusing = 1 - at_least(excess.w, self->excess.w);
        terms->excess_rise = R(0.5) * (wide3_dot(excess.v, terms->pair.d) +
                                       wide3_along(terms->pair.d, xyz(self->excess)));
    }
    const real of_theirs = terms->at_boundary ? 1 + self->slow : 1;
    const real of_own = terms->at_boundary ? 1 - self->slow : 1 - 2 * self->slow;
    terms->stretching = of_theirs * wide3_dot(theirs, terms->pair.d) -
                        of_own * wide3_along(terms->pair.d, self->flux);
}

DEVICE_INLINE void pores_pair(const View *view, const pores_Self *self, const PairTerms *terms,
                              pores_Lanes *sums) {
    (void)view;
    if (terms->j.with != FLUID_FLUID)
        return;
    const wide above = at_least(wide3_along(terms->pair.d, self->normal), 0);
    const wide weight = terms->pair.taper * above * above;
    sums->outer_weight += weight;
    sums->outer_height += weight * above;
    accumulate(&sums->outer_velocity, weight, terms->relative_velocity);
}

// By this force for each volume around the particle, over the fluid's density.
DEVICE_INLINE void push_soil(const View *view, uint32_t i, Real3 force) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const real density = pore_state(view, i).per_soil *
                         (real)parameters_of(view, SET_FLUID, i)->density * fluid->summed_volume[i];
    const Quad so_far = fluid->seepage_force[i];
    fluid->seepage_force[i] = quad(real3_add_scaled(xyz(so_far), density, force), so_far.w);
}

DEVICE_INLINE void pores_finish(const View *view, uint32_t i, const pores_Sums *sums,
                                StrainUpdate *update) {
    const Arrays *fluid = &view->of[SET_FLUID];
    update->compression *= pore_state(view, i).relaxing;
    const Quad layer = fluid->bed_layer[i];
    if (!(layer.x > 0))
        return;
    const OuterFlow outer =
        outer_flow(view, i, sums->outer_weight, sums->outer_height, sums->outer_velocity);
    if (update->wall_height == 0 || layer.x < update->wall_height)
        update->wall_height = layer.x, update->rough_length = layer.y,
        update->friction_velocity = outer.friction_of_eddies;
    update->acceleration = real3_add_scaled(update->acceleration, 1, outer.forcing);
    fluid->bed_normal[i].w = outer.current;
    if (!(view->features & WITH_WET_SOIL))
        return;
    push_soil(view, i, real3_scale(outer.forcing, -fluid->porosity[i]));
    fluid->bed_state[i].w = (real)parameters_of(view, SET_FLUID, i)->density *
                            outer.friction_of_bed * outer.friction_of_bed;
}

// Seepage is slow, but may take a high pressure. So that counts as the speed that it would give.
DEVICE_INLINE real seepage_mach(const View *view, uint32_t i) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const BodyParameters *part = parameters_of(view, SET_FLUID, i);
    return part->is_light > 0 || part->has_energy
               ? 0
               : inside_matrix(view, i) *
                     REAL(sqrt)(2 * real_max(fluid->pressure[i], 0) / (real)part->bulk_modulus);
}

// `pushing` is the acceleration that the pressure gives.
DEVICE_INLINE void store_excess_gradient(const View *view, uint32_t i, Real3 pushing) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const BodyParameters *part = parameters_of(view, SET_FLUID, i);
    const real rise = -inside_matrix(view, i) * (real)part->density * view->h;
    const real ratio = false_seepage(view, i, fluid->matrix_velocity[i].w);
    const real stirred = stirred_share(fluid->viscous[i].w / (real)part->sound_speed);
    fluid->excess_gradient[i] =
        quad(real3_scale(real3_add_scaled(pushing, 1, view->head_gravity), rise),
             1 - pore_state(view, i).storage * (1 - (1 - stirred) * ratio / (1 + ratio)));
}

// In the kick: gives the acceleration with the matrix's drag. The soil gets the reaction, and its
// share of the pressure's gradient.
DEVICE_INLINE Real3 drag_in_pores(const View *view, uint32_t i, const StressUpdate *update,
                                  Real3 acceleration) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const real time = kick_time(view, SET_FLUID);
    const Quad matrix = fluid->matrix_velocity[i];
    const Real3 slip = real3_add_scaled(real3_add_scaled(xyz(fluid->velocity[i]), -1, xyz(matrix)),
                                        time, acceleration);
    const Real3 drag = drag_by_surface(view, i, slip, time);
    const Real3 pushing = real3_add_scaled(
        real3_add_scaled(update->pressure_force, 1, update->body_force), -1, view->gravity);
    store_excess_gradient(view, i, pushing);
    if (view->features & WITH_WET_SOIL)
        push_soil(view, i,
                  real3_add_scaled(real3_scale(pushing, pore_state(view, i).grains),
                                   -fluid->porosity[i], drag));
    return real3_add_scaled(acceleration, 1, drag);
}

#endif
