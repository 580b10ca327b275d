// A particle's share of the force on a body, a wall or a grip, as a ForceQuery asks for it.
#ifndef SPUME_KERNELS_OBSERVE_FORCES_H
#define SPUME_KERNELS_OBSERVE_FORCES_H

#include "kernels/physics/solid/rigid_bond.h"

typedef struct {
    Real3 force;
    Real3 torque; // about the particle
} Wrench;

DEVICE_INLINE Wrench plain_force(Real3 force, real factor) {
    const Wrench wrench = {real3_scale(force, factor), {0, 0, 0}};
    return wrench;
}

// For a force that is known only between steps.
DEVICE_INLINE real step_factor(const View *view, ForceSpan span) {
    return span == FORCE_NOW ? 1 : span == STEP_IMPULSE ? kick_time(view, SET_FLUID) : 0;
}

DEVICE_INLINE Real3 recorded_force(const View *view, uint32_t i, ForceSpan span, int which) {
    const Arrays *solid = &view->of[SET_SOLID];
    if (!(view->features & WITH_FORCE_PARTS))
        return real3(0, 0, 0);
    return xyz(span == FORCE_NOW ? solid->forces[(size_t)2 * i + (size_t)which]
                                 : solid->impulses[(size_t)3 * i + (size_t)which]);
}

// Without its weight, and without what holds it.
DEVICE_INLINE Wrench force_on_body(const View *view, SetId set, uint32_t i, ForceQuery query) {
    const Arrays *arrays = &view->of[set];
    const real mass = mass_of(view, set, i);
    const Real3 inertia =
        real3_scale(real3_add_scaled(xyz(arrays->acceleration[i]), -1, view->gravity), mass);
    if (set == SET_FLUID)
        return plain_force(inertia, step_factor(view, query.span));
    const real factor = query.by == BY_CONTACT ? 0 : step_factor(view, query.span);
    const Wrench of_fluid = {real3_scale(without_fluid(view, i, real3(0, 0, 0)), -factor),
                             real3_scale(viscous_torque_on(view, i), factor)};
    if (query.by == BY_FLUID)
        return of_fluid;
    const bool rigid = is_rigid(view, i);
    const Real3 other = recorded_force(view, i, query.span, FORCE_OTHER);
    Wrench wrench = {real3_add_scaled(inertia, is_bonded(view, i) ? 0 : 1, other),
                     real3_add_scaled(of_fluid.torque, rigid ? 1 : 0, other)};
    if (query.by == BY_CONTACT || query.span != FORCE_NOW)
        wrench.force = recorded_force(view, i, query.span,
                                      query.by == BY_CONTACT ? FORCE_OF_CONTACT : FORCE_IN_ALL);
    else if (rigid || is_clamped(view, i))
        wrench.force = xyz(arrays->body_load[(size_t)2 * i]);
    return wrench;
}

DEVICE_INLINE Wrench force_on_wall(const View *view, uint32_t i, ForceQuery query) {
    const Arrays *wall = &view->of[SET_WALL];
    if (!(view->features & WITH_LOADS))
        return plain_force(real3(0, 0, 0), 0);
    if (query.span == ROUGH_IMPULSE)
        return plain_force(xyz(wall->wall_impulse[i]), query.by != BY_CONTACT);
    Real3 force = xyz(wall->load[i]);
    if (query.by != BY_ALL) {
        const Real3 soil = xyz(wall->forces[(size_t)2 * i + FORCE_OF_CONTACT]);
        force = query.by == BY_CONTACT ? soil : real3_add_scaled(force, -1, soil);
    }
    Wrench wrench = plain_force(force, step_factor(view, query.span));
    if (query.by != BY_CONTACT && (view->features & WITH_FORCE_PARTS))
        wrench.torque = real3_scale(xyz(wall->forces[(size_t)2 * i + FORCE_OTHER]),
                                    step_factor(view, query.span));
    return wrench;
}

// What a wall has given the particle, or another wall across a corner; w is that wall.
DEVICE_INLINE Quad wall_reaction_of(const View *view, SetId set, uint32_t i, ForceQuery query) {
    const Arrays *arrays = &view->of[set];
    if (!(view->features & WITH_LOADS) || query.by == (set == SET_SOLID ? BY_FLUID : BY_CONTACT))
        return quad(real3(0, 0, 0), 0);
    if (set == SET_SOLID && query.span != FORCE_NOW)
        return arrays->wall_impulse[i];
    const Quad reaction = arrays->wall_reaction[i];
    return quad(real3_scale(xyz(reaction), step_factor(view, query.span)), reaction.w);
}

#endif
