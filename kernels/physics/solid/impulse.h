// What a solid's particle keeps for the probes of force. data/measures.h has the layout.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_IMPULSE_H
#define SPUME_KERNELS_PHYSICS_SOLID_IMPULSE_H

#include "kernels/data/measures.h"
#include "kernels/physics/leapfrog.h"

#define FORCE_RECORD_WRITES (BIT_OF(FORCES) | BIT_OF(IMPULSES) | BIT_OF(WALL_IMPULSE))

DEVICE_INLINE Real3 without_fluid(const View *view, uint32_t i, Real3 force) {
    return view->features & WITH_COUPLING
               ? real3_add_scaled(force, -1, xyz(view->of[SET_SOLID].interface_load[i]))
               : force;
}

// About the particle: see boundary/viscous_torque.h.
DEVICE_INLINE Real3 viscous_torque_on(const View *view, uint32_t i) {
    return has_features(view->features, WITH_COUPLING | WITH_RIGID)
               ? xyz(view->of[SET_SOLID].viscous_torque[i])
               : real3(0, 0, 0);
}

// In newtons. It follows the store of the walls' reaction. `other` is a deformable particle's force
// on its grips or its bond, or the walls' torque on a rigid one.
DEVICE_INLINE void record_forces(const View *view, uint32_t i, Real3 total, Real3 contact,
                                 Real3 other) {
    const Arrays *solid = &view->of[SET_SOLID];
    const real time = kick_time(view, SET_SOLID);
    if ((view->features & WITH_LOADS) && solid->wall_reaction[i].w > 0) {
        const Quad reaction = solid->wall_reaction[i], so_far = solid->wall_impulse[i];
        const Real3 kept = real3_scale(xyz(so_far), so_far.w == reaction.w ? 1 : 0);
        solid->wall_impulse[i] = quad(real3_add_scaled(kept, time, xyz(reaction)), reaction.w);
    }
    if (!(view->features & WITH_FORCE_PARTS))
        return;
    solid->forces[(size_t)2 * i + FORCE_OF_CONTACT] = quad(contact, 0);
    solid->forces[(size_t)2 * i + FORCE_OTHER] = quad(other, 0);
    Quad *impulses = solid->impulses + (size_t)3 * i;
    const Real3 forces[3] = {contact, other, total};
    UNROLL
    for (int k = 0; k < 3; k++)
        impulses[k] = quad(real3_add_scaled(xyz(impulses[k]), time, forces[k]), 0);
}

#endif
