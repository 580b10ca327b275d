// The continuity equation, integrated as one for the pressure, with density diffusion:
//
//     dp/dt = -K sum V (v_j - v_i) . grad W
//             + 2 delta h c sum V (p_j - p_i - rho g . r) |grad W| / r
//
// The diffusion is that of Molteni and Colagrossi (2009). It leaves out the hydrostatic head, as
// Fourtakas et al. (2019) do, and so does not disturb still water.
//
// Two fluids meet at the velocity that their densities weigh (Hu and Adams 2007). So to air, water
// is a wall, and to water, air is a free surface.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_CONTINUITY_H
#define SPUME_KERNELS_PHYSICS_TERMS_CONTINUITY_H

#include "kernels/physics/pores/state.h"
#include "kernels/physics/terms/term.h"

#define DENSITY_DIFFUSION 0.1 // delta: the usual value of delta-SPH (Marrone et al. 2011)

// A violent flow hits with a row of particles at a time, and sets the water ringing. So delta rises
// to twice that between these stirring speeds, over c. The step is stable up to about 0.24.
#define CALM_STIRRING 0.001
#define VIOLENT_STIRRING 0.005

// The pressure that acts has a bulk viscosity, -ACOUSTIC_DAMPING rho c h div v, which damps sound
// and leaves shear alone. The value is Spume's own, for which the step is stable at FLUID_CFL.
#define ACOUSTIC_DAMPING 0.3

// That hardly damps sound as long as the water is deep, with which a violent flow rings. There the
// bulk stress is larger, and relaxes as Maxwell's fluid does: each step keeps a share of the last
// one's. Long waves then feel ten times the viscosity, and the shortest, which limit the step,
// less.
#define VIOLENT_ACOUSTIC_DAMPING 0.45
#define BULK_STRESS_KEPT 0.85

// Rings that converge on the axis speed up without bound, and pile up there. So that the step stays
// stable, their sums count no higher concentration than this, and no more compression in a step.
#define CROWDED_RINGS 1.1
#define MOST_RING_STRAIN 0.05
#define MOST_RING_RELAXATION 0.02 // of that

static inline void continuity_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->writes |= BIT_OF(PRESSURE);
}

#define continuity_SUMS(S) S(Scalar, divergence) S(Scalar, pressure_diffusion)
DECLARE_SUMS(continuity);

typedef struct {
    Real3 head;       // the hydrostatic rise in pressure over an offset of h
    real at_boundary; // 2 mirrors the velocity, so that a gas loses just the volume that is swept
} continuity_Self;

DEVICE_INLINE continuity_Self continuity_load(const View *view, const FluidParticle *particle) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, particle->i);
    const continuity_Self self = {
        real3_scale(view->head_gravity, (real)fluid->density * view->h),
        fluid->is_light > 0 || fluid->eos == EOS_gas || fluid->has_energy ? R(2) : R(1)};
    return self;
}

DEVICE_INLINE void continuity_pair(const View *view, const continuity_Self *self,
                                   const PairTerms *terms, continuity_Lanes *sums) {
    const Pair *pair = &terms->pair;
    const wide share = terms->j.with == FLUID_OTHER_FLUID ? 2 - inertia_share(view, terms)
                       : terms->j.with == FLUID_FLUID     ? 2 - added_inertia_share(view, terms)
                       : terms->own->features & WITH_COMPRESSIBLE ? wide_of(self->at_boundary)
                                                                  : wide_of(1);
    // Between rings, the weight of the neighbour's radius makes it the adjoint of the force.
    sums->divergence +=
        share * (2 * terms->mean_radius - 1) * pair->slope * terms->fraction * terms->stretching;
    if (terms->j.with != FLUID_FLUID)
        return;
    wide difference = pair->w - terms->own->at.w - pair->d.x * self->head.x -
                      pair->d.y * self->head.y - pair->d.z * self->head.z;
    if (terms->own->features & WITH_PORES)
        difference = terms->diffusing * (difference - terms->excess_rise);
    sums->pressure_diffusion += pair->slope * terms->mean_radius * difference;
}

DEVICE_INLINE real stirred_share(real stirring_over_sound) {
    return real_clamp(
        (stirring_over_sound - R(CALM_STIRRING)) / R(VIOLENT_STIRRING - CALM_STIRRING), 0, 1);
}

// The stored pressure goes on below the limit on tension, down to minus this. It remembers the gap,
// which must close before the pressure acts again, or every splash would swell the fluid. No gap is
// wider than the room that its neighbours leave.
DEVICE_INLINE real lowest_pressure(const View *view, uint32_t i, const StrainUpdate *update) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real modulus = (real)fluid->bulk_modulus;
    const real stiffest = update->features & WITH_COMPRESSIBLE ? (real)fluid->true_modulus : 0;
    return real_min(
        real_max((1 - update->concentration) * modulus, tension_limit(fluid, interior_of(view, i))),
        (real)fluid->widest_gap * real_max(modulus, stiffest));
}

DEVICE_INLINE void continuity_finish(const View *view, uint32_t i, const continuity_Sums *sums,
                                     StrainUpdate *update) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    real *pressure = &view->of[SET_FLUID].pressure[i];
    const real c = (real)fluid->sound_speed;
    real divergence = unsqueezed_share(view, i) * view->gradient * sums->divergence;
    const bool has_pores = update->features & WITH_PORES;
    if (update->features & WITH_RINGS)
        divergence += unsqueezed_share(view, i) *
                      (has_pores ? view->of[SET_FLUID].mixture_velocity[i].x /
                                       ring_radius(view, SET_FLUID, i, 0)
                                 : hoop_rate(view, SET_FLUID, i, (real)view->clock->dt));
    if (has_pores)
        divergence /= pore_state(view, i).storage;
    update->divergence = divergence;
    if (has_energy(view, i, update->features))
        return;
    real uncrowded = 1;
    if (update->features & WITH_RINGS) {
        const real most = R(MOST_RING_STRAIN) / real_max((real)view->clock->dt, R(1e-30));
        uncrowded = R(CROWDED_RINGS) / real_max(update->concentration, R(CROWDED_RINGS));
        divergence = real_max(divergence, real_max(uncrowded * uncrowded * divergence, -most));
        update->compression = real_min(update->compression, R(MOST_RING_RELAXATION) * most);
    }
    const real stirred = stirred_share(update->stirring_speed / c);
    // A sudden load sets saturated soil ringing too.
    const real violence = has_pores ? real_max(stirred, inside_matrix(view, i)) : stirred;
    const real diffusion = R(2 * DENSITY_DIFFUSION) * (1 + stirred) *
                           (1 - update->withheld_diffusion) * c * view->gradient * uncrowded *
                           sums->pressure_diffusion;
    const real rate = update->state.modulus * (update->compression - divergence) +
                      (has_pores ? diffusion / pore_state(view, i).storage : diffusion);
    const real limit = tension_limit(fluid, interior_of(view, i));
    *pressure =
        real_max(*pressure + (real)view->clock->dt * rate, -lowest_pressure(view, i, update));
    const real damping =
        R(ACOUSTIC_DAMPING) + R(VIOLENT_ACOUSTIC_DAMPING - ACOUSTIC_DAMPING) * violence;
    const real inertia = 1 / mobility_of(view, i, update->features);
    const real bulk_viscosity =
        view->clock->dt > 0 ? damping * (real)fluid->density * inertia * c * view->h : 0;
    const real bulk_stress =
        R(BULK_STRESS_KEPT) * violence * update->last_bulk_stress - bulk_viscosity * divergence;
    update->pressure = real_max(*pressure + bulk_stress, -limit);
}

#endif
