// A particle's deformation gradient F.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_DEFORMATION_H
#define SPUME_KERNELS_PHYSICS_SOLID_DEFORMATION_H

#include "kernels/physics/leapfrog.h"

// F - I, which keeps the digits of a small strain.
DEVICE_INLINE Tensor displacement_gradient(const View *view, uint32_t i) {
    const Quad *rows = view->of[SET_SOLID].deformation + (size_t)3 * i;
    const Quad x = rows[0], y = rows[1], z = rows[2];
    const Tensor t = {{{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}}};
    return t;
}

DEVICE_INLINE Tensor deformation_of(const View *view, uint32_t i) {
    return tensor_add_scaled(displacement_gradient(view, i), 1, tensor_identity());
}

DEVICE_INLINE void store_displacement_gradient(const View *view, uint32_t i, Tensor gradient) {
    Quad *rows = view->of[SET_SOLID].deformation + (size_t)3 * i;
    UNROLL
    for (int a = 0; a < 3; a++)
        rows[a] = quad(real3_at(gradient.at[a]), 0);
}

// dF/dt = L F, to second order in the step.
DEVICE_INLINE void advance_deformation(const View *view, uint32_t i, Tensor velocity_gradient) {
    const Tensor step = tensor_scale(velocity_gradient, (real)step_of(view, SET_SOLID));
    const Tensor change = tensor_add_scaled(step, R(0.5), tensor_product(step, step));
    store_displacement_gradient(view, i,
                                tensor_add_scaled(displacement_gradient(view, i), 1,
                                                  tensor_product(change, deformation_of(view, i))));
}

// m, of a ring.
DEVICE_INLINE real first_radius(const View *view, uint32_t i) {
    return view->of[SET_SOLID].rest_volume[i] * view->spacing;
}

DEVICE_INLINE bool is_lagrangian(const View *view, uint32_t i) {
    return (view->features & WITH_HYPERELASTIC) &&
           parameters_of(view, SET_SOLID, i)->is_lagrangian > 0;
}

#endif
