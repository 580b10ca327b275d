// The continuity and energy equations of a fluid that has both: see eos/shock.h. They take the
// place of continuity.h's. For the volume V and the energy e, each over the volume at rest,
//
//     dV/dt = V div v + sum F,    de/dt = -(p + q) V div v - sum mean(p) F + the viscosity's work
//
// q is the viscous pressure of von Neumann and Richtmyer (1950). F is the density diffusion, as a
// flux of volume between two particles, like that of an acoustic Riemann solver (Parshikov and
// Medin 2002). What one of them gains the other loses, so shocks get their true jumps.
//
// For the same reason, the pressure force must be the symmetric one in a shock. So the standing
// pressure of pressure_force.h follows a rise only slowly. That, and the values, are Spume's own;
// Sod's tube and Sedov's blast in `make validate` test them.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_SHOCK_H
#define SPUME_KERNELS_PHYSICS_TERMS_SHOCK_H

#include "kernels/physics/terms/continuity.h"

#define QUADRATIC_DAMPING 1.0 // q = rho u (ACOUSTIC_DAMPING c + this max(u, 0)), for u = -h div v
#define SHOCK_SIGNAL 2.0      // times u, that this adds to the speed of sound in the time step
#define STANDING_DELAY 30.0   // over the time that sound takes to go h
// The sums miss a few percent of a shock's compression. So wherever the pressure is above the
// standing one, the volume is drawn to what the particles' count gives, at up to this times c / h.
#define SHOCK_RELAXATION 0.3

static inline void shock_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->gathers[SET_FLUID] |= BIT_OF(IMPEDANCE);
    stage->writes |= BIT_OF(SHOCK_STATE);
}

#define shock_SUMS(S) S(Scalar, volume_flux) S(Scalar, flux_work) S(Scalar, viscous_work)
DECLARE_SUMS(shock);

typedef struct {
    Real3 head; // the hydrostatic rise in pressure over an offset of h
    real impedance;
} shock_Self;

DEVICE_INLINE shock_Self shock_load(const View *view, const FluidParticle *particle) {
    const real density = (real)parameters_of(view, SET_FLUID, particle->i)->density /
                         fluid_volume(view, particle->i, WITH_COMPRESSIBLE);
    const shock_Self self = {real3_scale(view->head_gravity, density * view->h),
                             view->of[SET_FLUID].impedance[particle->i]};
    return self;
}

// It follows the terms that give a force, and `force` is that of this pair alone.
DEVICE_INLINE void shock_pair(const View *view, const shock_Self *self, const PairTerms *terms,
                              shock_Lanes *sums) {
    const Pair *pair = &terms->pair;
    sums->viscous_work += (terms->at_boundary ? 1 : R(0.5)) * terms->force_weight *
                          wide3_dot(*terms->force, terms->relative_velocity);
    if (terms->j.with != FLUID_FLUID)
        return;
    const real own = terms->own->at.w;
    const wide flux = pair->slope * terms->fraction * terms->mean_radius *
                      (own - pair->w + wide3_along(pair->d, self->head)) /
                      (self->impedance + gather_real(view, terms->j, FIELD_IMPEDANCE) + R(1e-30));
    sums->volume_flux += flux;
    sums->flux_work += flux * R(0.5) * (pair->w - own);
}

DEVICE_INLINE void shock_finish(const View *view, uint32_t i, const shock_Sums *sums,
                                StrainUpdate *update) {
    const Arrays *arrays = &view->of[SET_FLUID];
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    if (!fluid->has_energy)
        return;
    const real dt = (real)view->clock->dt, former = arrays->pressure[i];
    const real limit = tension_limit(fluid, interior_of(view, i));
    ShockState state = shock_state_of(arrays->shock_state[i]);
    const real volume = 1 + state.expansion, density = (real)fluid->density / volume;
    const real sound = REAL(sqrt)(update->state.modulus / density);
    const real closing = dt > 0 ? -view->h * update->divergence : 0;
    const real viscous =
        density * closing *
        (R(ACOUSTIC_DAMPING) * sound + R(QUADRATIC_DAMPING) * real_max(closing, 0));

    const real per_flux = dt * volume * R(4 * DENSITY_DIFFUSION) * view->gradient;
    const real swept = volume * REAL(expm1)(dt * update->divergence);
    const real shocked = real_clamp(4 * (former - state.standing) / update->state.modulus, 0, 1);
    const real relaxation = R(SHOCK_RELAXATION) * shocked * update->interior * sound / view->h;
    // It does no work.
    const real relaxed =
        dt * volume * (update->compression + relaxation * (update->concentration - 1));
    const real change = swept + per_flux * sums->volume_flux - relaxed;
    const real last_viscous = arrays->midway[i].w - real_max(former, -limit);
    const real heat = dt * (real)fluid->density * view->gradient * sums->viscous_work -
                      R(0.5) * (viscous + last_viscous) * swept -
                      per_flux * (sums->flux_work + last_viscous * sums->volume_flux) -
                      real_max(former, -limit) * relaxed;
    const real unlimited = former + shocked_rise(fluid, former, state, change, heat);
    const real lowest = fluid->eos == EOS_gas ? limit : lowest_pressure(view, i, update);
    const real pressure = real_max(unlimited, -lowest);

    state.expansion += change - volume * real_min((pressure - unlimited) / update->state.modulus,
                                                  real_max(change / volume, 0));
    state.energy +=
        heat - R(0.5) * (real_max(former, -limit) + real_max(pressure, -limit)) * change;
    state.standing += (pressure - state.standing) * dt * sound / (R(STANDING_DELAY) * view->h);
    arrays->pressure[i] = pressure;
    arrays->shock_state[i] =
        quad(real3(state.expansion, state.energy, real_min(state.standing, pressure)), closing);
    update->pressure = real_max(pressure + viscous, -limit);
}

#endif
