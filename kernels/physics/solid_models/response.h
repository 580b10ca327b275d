// A step at one point of any solid: the elastic trial, the equation of state, the model, failure.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_MODELS_RESPONSE_H
#define SPUME_KERNELS_PHYSICS_SOLID_MODELS_RESPONSE_H

#include "kernels/physics/solid_models/shock.h"
#include "kernels/physics/solid_models/table.h"

// What a solid particle remembers. Tensors are in the frame that turns with the material.
typedef struct {
    Tensor stress;
    real volume; // over the volume at rest, without cracks
    real energy; // J per cubic metre at rest
    real plastic_strain, damage, temperature;
    real gap;      // the volumetric strain in cracks, which close before pressure builds
    real strength; // von Mises, after the step
} SolidState;

// Whether every principal stress is below `limit`, by Sylvester's criterion.
HOST_DEVICE_INLINE bool stays_below(Tensor stress, real limit) {
    const Tensor room = tensor_add_scaled(tensor_identity(), -1 / limit, stress);
    return room.at[0][0] > 0 && room.at[0][0] * room.at[1][1] > room.at[0][1] * room.at[1][0] &&
           tensor_determinant(room) > 0;
}

HOST_DEVICE_INLINE Tensor stress_of_point(const MaterialPoint *point) {
    const real size = point->deviator_size,
               share = point->von_mises == size ? 1 : point->von_mises / size;
    return tensor_add_scaled(tensor_scale(point->deviator, share), -point->pressure,
                             tensor_identity());
}

HOST_DEVICE_INLINE void apply_model(const BodyParameters *part, MaterialPoint *point,
                                    bool is_general) {
    switch (part->solid_model) {
#define X(name, traits)                                                                            \
    case SOLID_MODEL_##name:                                                                       \
        if (is_general || !((traits)&CRACKS))                                                      \
            name##_respond(part->constants, point);                                                \
        break;
        SOLID_MODELS(X) // NOLINT(bugprone-branch-clone): two models may respond alike
#undef X
    default:
        break;
    }
}

// `pressure` and `deviator` are the elastic trial's. Cracks close before the pressure builds.
HOST_DEVICE_INLINE MaterialPoint trial_point(const BodyParameters *part, const SolidState *state,
                                             real pressure, Tensor deviator) {
    const real bulk = (real)part->bulk_modulus;
    const real closed = real_clamp(pressure / bulk, 0, state->gap);
    MaterialPoint point;
    point.density = (real)part->density;
    point.shear_modulus = (real)part->shear_modulus;
    point.bulk_modulus = bulk;
    point.spacing = (real)part->spacing;
    point.strain_rate = 0;
    point.viscosity = (real)part->sediment.viscosity;
    point.volume = state->volume;
    point.pressure = closed < state->gap ? real_min(pressure, 0) : pressure - bulk * closed;
    point.deviator = deviator;
    point.von_mises = point.deviator_size =
        REAL(sqrt)(R(1.5) * tensor_contract(deviator, deviator));
    point.plastic_strain = state->plastic_strain;
    point.damage = state->damage;
    point.temperature = state->temperature;
    point.strength = INFINITY;
    point.opened = -closed;
    return point;
}

// A point fails by its model's damage or by spall, and then bears pressure alone, unless it `rubs`.
HOST_DEVICE_INLINE void apply_failure(const BodyParameters *part, MaterialPoint *point, bool rubs) {
    if (part->spall_strength > 0 &&
        !stays_below(stress_of_point(point), (real)part->spall_strength))
        point->damage = 1;
    if (point->damage >= 1 && !rubs) {
        point->damage = 1;
        point->von_mises = point->strength = 0 * point->deviator_size; // which keeps a NaN
        crack_to(point, 0);
    }
}

HOST_DEVICE_INLINE void store_history(const BodyParameters *part, const MaterialPoint *point,
                                      SolidState *state) {
    state->volume = point->opened == 0 ? point->volume : point->volume * REAL(exp)(-point->opened);
    state->gap = real_min(state->gap + point->opened, (real)part->widest_gap);
    state->plastic_strain = point->plastic_strain;
    state->damage = point->damage;
    state->temperature = point->temperature;
    state->strength = point->strength;
}

// `knots` are the model's. `is_general` is a constant: whether shocks and cracks are compiled in.
HOST_DEVICE_INLINE void solid_respond(const BodyParameters *part, const Knot *knots,
                                      SolidState *state, Tensor strain_rate, real dt,
                                      bool is_general) {
    const real dilatation = dt * tensor_trace(strain_rate);
    const real midway_volume = state->volume / (1 - R(0.5) * dilatation);
    const real volume_change = midway_volume * dilatation,
               old_pressure = -tensor_trace(state->stress) / 3;
    const Tensor distortion = tensor_deviator(strain_rate);
    const Tensor trial = tensor_add_scaled(tensor_deviator(state->stress),
                                           2 * (real)part->shear_modulus * dt, distortion);
    const real pressure =
        is_general && part->solid_eos != SOLID_EOS_LINEAR
            ? shock_pressure(part, state->volume, state->energy, old_pressure, volume_change)
            : old_pressure - (real)part->bulk_modulus * dilatation;

    MaterialPoint point = trial_point(part, state, pressure, trial);
    point.strain_rate = REAL(sqrt)(R(2.0 / 3) * tensor_contract(distortion, distortion));
    point.volume += volume_change;
    point.hardening.knots = part->knots > 0 ? (Knot *)knots + part->first_knot : NULL;
    point.hardening.count = part->knots;
    const bool is_loose = is_general && part->solid_eos == SOLID_EOS_TILLOTSON &&
                          tillotson_has_failed(&part->tillotson, point.volume, state->energy);
    const bool rubs = is_general && (part->traits & CRACKS) && !is_loose;
    const bool is_crushed = rubs && part->solid_eos != SOLID_EOS_LINEAR &&
                            hydrodynamic_ramp(point.pressure / point.bulk_modulus) > 0;
    point.damage = is_loose || is_crushed ? 1 : point.damage;
    if (point.damage < 1 || rubs)
        apply_model(part, &point, is_general);
    apply_failure(part, &point, rubs);

    const Tensor stress = stress_of_point(&point);
    state->energy += R(0.5) * dt * midway_volume *
                     tensor_contract(tensor_add_scaled(state->stress, 1, stress), strain_rate);
    state->stress = stress;
    store_history(part, &point, state);
}

#endif
