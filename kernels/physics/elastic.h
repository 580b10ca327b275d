// The elastic material at one point.
#ifndef SPUME_KERNELS_PHYSICS_ELASTIC_H
#define SPUME_KERNELS_PHYSICS_ELASTIC_H

#include "kernels/view.h"

// Hooke's law in rate form. Both tensors are in the frame that turns with the material.
PAIR Tensor elastic_stress(const Part *part, Tensor stress, Tensor strain_increment) {
    const real shear = (real)part->shear_modulus;
    const real lame = (real)part->bulk_modulus - R(2.0 / 3) * shear;
    return tensor_step(tensor_step(stress, 2 * shear, strain_increment),
                       lame * tensor_trace(strain_increment), tensor_identity());
}

#endif
