// The bond of a solid to a rigid body. It is Spume's own.
//
// Each particle of the solid's first layer is tied to its place in the body by a spring, which
// stands for the half cell of material between the two. It is softer than that
// by as much as a load on one layer strains a solid too little, as found on a pulled bar. The body
// takes the reaction at the particle, so momentum, angular momentum and energy are conserved.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_RIGID_BOND_H
#define SPUME_KERNELS_PHYSICS_SOLID_RIGID_BOND_H

#include "kernels/physics/rigid/particles.h"

DEVICE_INLINE bool is_bonded(const View *view, uint32_t i) {
    return (view->features & WITH_RIGID_BONDS) && view->of[SET_SOLID].bond_slot[i] > 0;
}

DEVICE_INLINE uint32_t bonded_body(const View *view, uint32_t i) {
    return (uint32_t)(-1 - view->of[SET_SOLID].arm_normal[i].w);
}

// N, on the particle. It leaves the reaction for the body to sum.
DEVICE_INLINE Real3 rigid_bond_force(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    if (!is_bonded(view, i))
        return real3(0, 0, 0);
    const BodyParameters *material = parameters_of(view, SET_SOLID, i);
    const uint32_t body = bonded_body(view, i);
    const RigidState *state = &view->rigid.states[body];
    const Vec3 arm = vec3_sub(solid->position[i], state->pivot);
    const Vec3 stretch = vec3_sub(arm, mat3_apply(&state->rotation, solid->arm[i]));
    const Vec3 normal = mat3_apply(&state->rotation, vec3_of(xyz(solid->arm_normal[i])));
    const double length = rigid_is_lost(view, body)
                              ? 0
                              : BOND_STIFFNESS *
                                    volume_at_rest(view, SET_SOLID, i, view->features) /
                                    (view->spacing * view->spacing);
    const double shear = material->shear_modulus;
    const Vec3 pull = vec3_add_scaled(
        vec3_scale(stretch, length * shear),
        length * (1 / material->compliance - shear) * vec3_dot(stretch, normal), normal);
    solid->body_load[(size_t)2 * i] = quad(real3_of(pull), 0);
    solid->body_load[(size_t)2 * i + 1] = quad(real3_of(vec3_cross(arm, pull)), 0);
    view->rigid.places[solid->bond_slot[i] - 1] = i;
    return real3_of(vec3_scale(pull, -1));
}

#endif
