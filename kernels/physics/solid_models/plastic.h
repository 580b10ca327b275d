// Von Mises plasticity with isotropic hardening, linear or along a curve, by radial return.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_MODELS_PLASTIC_H
#define SPUME_KERNELS_PHYSICS_SOLID_MODELS_PLASTIC_H

#include "kernels/physics/solid_models/point.h"

#define plastic_KEYS(KEY, RULE)                                                                    \
    KEY(plastic, yield_stress, PRESSURE, positive, "4e8", 0,                                       \
        "the von Mises stress at which it first yields")                                           \
    KEY(plastic, hardening_modulus, PRESSURE, not_negative, NULL, 0, "its rise with plastic strain")
NUMBER_KEYS(plastic);

HOST_DEVICE_INLINE void plastic_respond(const double *constants, MaterialPoint *point) {
    if (point->hardening.count > 0) {
        const double per_stress = 1 / (3 * (double)point->shear_modulus);
        const double unstressed = point->plastic_strain + point->von_mises * per_stress;
        const double strength = curve_solve(point->hardening, 0, point->plastic_strain);
        yield_to(point, (real)(point->von_mises > strength
                                   ? curve_solve(point->hardening, per_stress, unstressed)
                                   : strength));
        return;
    }
    const real hardening = (real)constants[plastic_hardening_modulus];
    const real strength = (real)constants[plastic_yield_stress] + hardening * point->plastic_strain;
    const real flow =
        real_max(point->von_mises - strength, 0) / (3 * point->shear_modulus + hardening);
    yield_to(point, strength + hardening * flow);
}

#endif
