// A fluid that has an energy equation, so that shocks heat it: a gas at its true stiffness, or a
// liquid with one of the equations of solid_models/shock.h. Its volume no longer follows from its
// pressure, and is carried beside that. For a gas, with the absolute pressure P,
//
//     P V = (gamma - 1) e
#ifndef SPUME_KERNELS_PHYSICS_EOS_SHOCK_H
#define SPUME_KERNELS_PHYSICS_EOS_SHOCK_H

#include "kernels/physics/eos/table.h"
#include "kernels/physics/solid_models/shock.h"

// A particle's SHOCK_STATE, whose fourth real is the closing speed u of terms/shock.h.
typedef struct {
    real expansion; // its volume over that at rest, less 1
    real energy;    // of a liquid: J per cubic metre at rest
    real standing;  // Pa: see terms/shock.h
} ShockState;

HOST_DEVICE_INLINE ShockState shock_state_of(Quad stored) {
    const ShockState state = {stored.x, stored.y, stored.z};
    return state;
}

HOST_DEVICE_INLINE real gamma_of(const BodyParameters *gas) {
    return (real)gas->constants[EOS_CONSTANTS + gas_gamma];
}

// Over that at the start. It keeps the sound of a gas that has all but vanished real.
#define LEAST_MODULUS 1e-12

HOST_DEVICE_INLINE FluidState shocked_fluid_state(const BodyParameters *fluid, real pressure,
                                                  ShockState state) {
    const real volume = 1 + state.expansion;
    FluidState found = {-state.expansion / volume, 0};
    if (fluid->eos == EOS_gas) {
        found.modulus = real_max(gamma_of(fluid) * ((real)fluid->ambient_pressure + pressure),
                                 R(LEAST_MODULUS) * (real)fluid->bulk_modulus);
        return found;
    }
    const real sound = shocked_state(fluid, volume, state.energy).sound_speed;
    found.modulus = (real)fluid->density * sound * sound / volume;
    return found;
}

// The SHOCK_STATE of fluid that has been brought to this pressure gently. A liquid's is near rest.
HOST_DEVICE_INLINE Quad unshocked_state(const BodyParameters *fluid, real pressure) {
    const real compression = fluid_state(fluid, pressure, WITH_COMPRESSIBLE).compression;
    return quad(real3(-compression / (1 + compression), R(0.5) * pressure * compression, pressure),
                0);
}

// Pa, in a step that changes the volume and adds `heat`, in J per cubic metre at rest.
HOST_DEVICE_INLINE real shocked_rise(const BodyParameters *fluid, real pressure, ShockState state,
                                     real change, real heat) {
    const real volume = 1 + state.expansion;
    if (fluid->eos != EOS_gas)
        return shock_pressure(fluid, volume, state.energy + heat, pressure, change) -
               shock_pressure(fluid, volume, state.energy, pressure, 0);
    const real gamma = gamma_of(fluid), absolute = (real)fluid->ambient_pressure + pressure;
    return ((gamma - 1) * heat - gamma * absolute * change) /
           (volume + R(0.5) * (gamma + 1) * change);
}

// J for each cubic metre at rest. A gas's counts from the ambient pressure, whose work it holds
// too.
HOST_DEVICE_INLINE double shocked_energy(const BodyParameters *fluid, double pressure,
                                         Quad stored) {
    if (fluid->eos != EOS_gas)
        return stored.y;
    const double gamma = gamma_of(fluid), expansion = stored.x;
    return (pressure * (1 + expansion) + gamma * fluid->ambient_pressure * expansion) / (gamma - 1);
}

#endif
