// The volume of each particle, in a scene with a compressible fluid. The sums weigh a neighbour by
// it.
#ifndef SPUME_KERNELS_PHYSICS_FLUID_VOLUME_H
#define SPUME_KERNELS_PHYSICS_FLUID_VOLUME_H

#include "kernels/physics/eos/shock.h"
#include "kernels/physics/particle.h"

// In cells of the lattice. See resampling.h.
#define SPLITTING_SIZE 1.4

// `pressure` is its own, or as that is limited.
DEVICE_INLINE FluidState state_of_fluid(const View *view, uint32_t i, real pressure,
                                        Features features) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    return has_energy(view, i, features)
               ? shocked_fluid_state(fluid, pressure,
                                     shock_state_of(view->of[SET_FLUID].shock_state[i]))
               : fluid_state(fluid, pressure, features);
}

// It begins a step: the passes cannot write what they gather.
static inline void fluid_volume_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_COMPRESSIBLE;
    stage->writes = BIT_OF(FLUID_VOLUME) | BIT_OF(ADDED_SHARE) | BIT_OF(IMPEDANCE);
}

// After it has gone on expanding for `time`.
DEVICE_INLINE FluidState store_fluid_volume(const View *view, uint32_t i, real time) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const real limited = limited_pressure(view, i);
    const FluidState state = state_of_fluid(view, i, limited, view->features);
    fluid->fluid_volume[i] = 1 / (1 + state.compression);
    if (has_energy(view, i, view->features)) // The gap that a liquid remembers is no part of it.
        fluid->fluid_volume[i] *= REAL(exp)(-time * fluid->shock_state[i].w / view->h) /
                                  (1 + (limited - fluid->pressure[i]) / state.modulus);
    return state;
}

DEVICE_INLINE void fluid_volume_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Arrays *fluid = &view->of[SET_FLUID];
    const FluidState state = store_fluid_volume(view, item.i, R(0.5) * (real)view->clock->dt);
    if (view->features & WITH_FLUID_SHOCKS)
        fluid->impedance[item.i] =
            REAL(sqrt)((real)parameters_of(view, SET_FLUID, item.i)->density *
                       (1 + state.compression) * state.modulus);
    view->of[SET_FLUID].added_share[item.i] = view->of[SET_FLUID].next_added_share[item.i];
}

// In a shock the volume changes by a tenth in a step. Energy is conserved only if each pass has the
// volume of its own time.
static inline void strained_volume_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_FLUID_SHOCKS;
    stage->writes = BIT_OF(FLUID_VOLUME);
}

DEVICE_INLINE void strained_volume_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    (void)store_fluid_volume(view, item.i, 0);
}

#endif
