// Johnson and Cook's flow stress (1983) and fracture strain (1985), with adiabatic heating.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_MODELS_JOHNSON_COOK_H
#define SPUME_KERNELS_PHYSICS_SOLID_MODELS_JOHNSON_COOK_H

#include "kernels/physics/solid_models/point.h"

#define johnson_cook_KEYS(KEY, RULE)                                                               \
    KEY(johnson_cook, a, PRESSURE, positive, "9e7", 0, "the first yield stress")                   \
    KEY(johnson_cook, b, PRESSURE, not_negative, "2.92e8", 0, "the hardening coefficient")         \
    KEY(johnson_cook, n, NUMBER, not_negative, "0.31", 0, "the hardening exponent")                \
    KEY(johnson_cook, c, NUMBER, not_negative, "0.025", 0, "the strain-rate coefficient")          \
    KEY(johnson_cook, m, NUMBER, positive, "1.09", 0, "the softening exponent")                    \
    KEY(johnson_cook, reference_rate, RATE, positive, NULL, 1,                                     \
        "the strain rate at which a and b hold")                                                   \
    KEY(johnson_cook, room_temperature, TEMPERATURE, positive, "294", 0, "at which it starts")     \
    KEY(johnson_cook, melting_temperature, TEMPERATURE, positive, "1356", 0,                       \
        "at which its strength is gone")                                                           \
    KEY(johnson_cook, specific_heat, SPECIFIC_HEAT, positive, "383", 0,                            \
        "turns plastic work into temperature")                                                     \
    KEY(johnson_cook, d1, NUMBER, any, NULL, 0,                                                    \
        "fracture strain; without d1 and d2 it does not break")                                    \
    KEY(johnson_cook, d2, NUMBER, any, NULL, 0, "its part that depends on triaxiality")            \
    KEY(johnson_cook, d3, NUMBER, any, NULL, 0, "the exponent of that part")                       \
    KEY(johnson_cook, d4, NUMBER, any, NULL, 0, "its strain-rate coefficient")                     \
    KEY(johnson_cook, d5, NUMBER, any, NULL, 0, "its temperature coefficient")                     \
    KEY(johnson_cook, fracture_energy, TOUGHNESS, not_negative, NULL, 0,                           \
        "that each square metre of tear spends beyond the fracture strain")                        \
    RULE(johnson_cook, melting_temperature, >, room_temperature, "above")
NUMBER_KEYS(johnson_cook);

#define HEATING_SHARE 0.9 // of the plastic work: the usual Taylor-Quinney coefficient
// Numerical guards: the ratio is unbounded as the deviator vanishes, and the fit may fall below 0.
#define MOST_TRIAXIALITY 3
#define LEAST_FRACTURE_STRAIN 1e-6

// With a fracture energy, the fracture strain brings this damage. The strength then falls in
// proportion to the flow times the width of the band that flows (Hillerborg, Modeer and Petersson
// 1976), so that the work is the same at any spacing.
#define SOFTENING_DAMAGE 0.5
#define TEARING_BAND 3.2 // spacings: calibrated on pulled strips

// The stress on the curve a + b strain^n that a radial return reaches. The curve may start
// vertically, so Newton's method runs on the logarithm of the flow. There the residual is concave,
// and the iterates fall to the root from above.
HOST_DEVICE_INLINE real hardened_strength(real a, real b, real n, const MaterialPoint *point) {
    const real stiffness = 3 * point->shear_modulus;
    real strength = a + b * REAL(pow)(point->plastic_strain, n);
    real flow = (point->von_mises - strength) / stiffness;
    for (int round = 0; flow > 0 && round < 100; round++) {
        const real strain = point->plastic_strain + flow, hardening = b * REAL(pow)(strain, n);
        strength = a + hardening;
        const real surplus = strength + stiffness * flow - point->von_mises;
        if (!(surplus > 8 * REAL_EPSILON * point->von_mises))
            break;
        flow *= REAL(exp)(-surplus / (stiffness * flow + n * hardening * flow / strain));
    }
    return strength;
}

HOST_DEVICE_INLINE void johnson_cook_respond(const double *constants, MaterialPoint *point) {
#define OF(name) ((real)constants[johnson_cook_##name])
    const real room = OF(room_temperature);
    point->temperature = real_max(point->temperature, room);
    const real heat = real_min((point->temperature - room) / (OF(melting_temperature) - room), 1);
    const real log_rate = REAL(log)(real_max(point->strain_rate / OF(reference_rate), 1));
    const real factor = (1 + OF(c) * log_rate) * (1 - REAL(pow)(heat, OF(m)));
    const bool softens = OF(fracture_energy) > 0 && point->damage >= R(SOFTENING_DAMAGE);
    const real sound = softens ? (1 - point->damage) / R(1 - SOFTENING_DAMAGE) : 1;
    const real strength =
        hardened_strength(sound * factor * OF(a), sound * factor * OF(b), OF(n), point);
    const real flow = real_max(point->von_mises - strength, 0) / (3 * point->shear_modulus);
    yield_to(point, strength);
    point->temperature += R(HEATING_SHARE) * strength * flow / (point->density * OF(specific_heat));
    if (softens) {
        crack_to(point, -MOST_TRIAXIALITY * strength);
        point->damage += R((1 - SOFTENING_DAMAGE) * TEARING_BAND / 2) * flow * point->spacing *
                         strength / (sound * OF(fracture_energy));
        return;
    }
    if (!(flow > 0) || (OF(d1) == 0 && OF(d2) == 0))
        return;
    const real triaxiality = real_clamp(-point->pressure / real_max(strength, R(1e-20)),
                                        -MOST_TRIAXIALITY, MOST_TRIAXIALITY);
    const real fracture_strain = (OF(d1) + OF(d2) * REAL(exp)(OF(d3) * triaxiality)) *
                                 (1 + OF(d4) * log_rate) * (1 + OF(d5) * heat);
    const real spent = flow / real_max(fracture_strain, R(LEAST_FRACTURE_STRAIN));
    point->damage = OF(fracture_energy) > 0
                        ? real_min(point->damage + R(SOFTENING_DAMAGE) * spent, R(SOFTENING_DAMAGE))
                        : point->damage + spent;
#undef OF
}

#endif
