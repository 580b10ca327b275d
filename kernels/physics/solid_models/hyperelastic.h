// The rubber of Mooney (1940) and Rivlin (1948), which is neo-Hookean where C2 is 0. For each unit
// of volume at rest, it stores the energy
//
//     C1 (I1 - 3) + C2 (I2 - 3) + K (J^2 - 1 - 2 ln J) / 4,    2 (C1 + C2) = G
//
// where I1 and I2 are the invariants of F F^T without its change of volume J. The last term is
// that of Simo and Taylor (1991), which keeps the tip of a crease from collapsing.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_MODELS_HYPERELASTIC_H
#define SPUME_KERNELS_PHYSICS_SOLID_MODELS_HYPERELASTIC_H

#include "kernels/physics/solid_models/elastic.h"

#define hyperelastic_KEYS(KEY, RULE)                                                               \
    KEY(hyperelastic, mooney_ratio, NUMBER, not_negative, NULL, 0,                                 \
        "Mooney's second constant over his first; 0 is neo-Hookean")
NUMBER_KEYS(hyperelastic);

// It has no rate form: physics/solid/lagrangian.h calls the function below.
#define hyperelastic_respond elastic_respond

typedef struct {
    Tensor kirchhoff; // J times Cauchy's stress
    real volume;      // J
    real energy;
    real stiffness; // Pa: about the most that a short wave meets, for each unit of strain as it is
                    // now
} Hyperelastic;

HOST_DEVICE_INLINE Hyperelastic hyperelastic_state(const double *constants, real shear_modulus,
                                                   real bulk_modulus, Tensor deformation) {
    const real ratio = (real)constants[hyperelastic_mooney_ratio];
    const real first = shear_modulus / (1 + ratio), second = ratio * first; // twice C1 and C2
    const real volume = tensor_determinant(deformation), root = REAL(cbrt)(volume);
    const Tensor b =
        tensor_scale(tensor_product(deformation, tensor_transpose(deformation)), 1 / (root * root));
    const Tensor inverse = tensor_cofactors(b); // as its determinant is 1
    const Tensor distortion = tensor_add_scaled(tensor_scale(b, first), -second, inverse);
    Hyperelastic state;
    state.kirchhoff =
        tensor_add_scaled(tensor_deviator(distortion),
                          R(0.5) * bulk_modulus * (volume * volume - 1), tensor_identity());
    state.volume = volume;
    state.energy = R(0.5) * (first * (tensor_trace(b) - 3) + second * (tensor_trace(inverse) - 3) +
                             bulk_modulus * (R(0.5) * (volume * volume - 1) - REAL(log)(volume)));
    state.stiffness = R(0.5) * bulk_modulus * (volume * volume + 1) +
                      R(4.0 / 9) * (first * tensor_trace(b) + second * tensor_trace(inverse));
    return state;
}

#endif
