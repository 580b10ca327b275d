// Where a solid's surface lies, for the walls that touch it.
//
// A wall holds the surface, which is about half a spacing beyond the outer particles' centres. That
// layer strains with its particle. So the wall's push has a lever on the particle's stress, and the
// centre gives way as the layer thins. Without both, a block between platens is too stiff by one
// layer at each.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_SURFACE_H
#define SPUME_KERNELS_PHYSICS_SOLID_SURFACE_H

#include "kernels/physics/solid/deformation.h"

// A curved surface cuts through the outer cells. So to a wall that faces it, a particle is as thick
// as it lies deep, and the body touches where it is drawn and not on the lattice's steps.
#define SMOOTHING_FLOW 0.2 // the plastic strain at which the drawn surface no longer counts
#define FACING_COSINE 0.7  // below which it does not either

// Spacings from a particle to a wall that touches it, before any stretch. `inward` is the wall's
// normal; for a hyperelastic solid, as that was at the start.
DEVICE_INLINE real surface_depth(const View *view, uint32_t i, Real3 inward) {
    const Arrays *solid = &view->of[SET_SOLID];
    if (!(view->features & WITH_CURVED_SOLIDS))
        return R(0.5);
    const Quad surface = solid->surface[i];
    const real flow = view->features & WITH_HISTORY ? solid->history[i].x : 0;
    const real facing =
        (-real3_dot(xyz(surface), inward) - R(FACING_COSINE)) * R(2 / (1 - FACING_COSINE));
    return R(0.5) +
           surface.w * real_clamp(real_min(facing, 1 - flow * R(1 / SMOOTHING_FLOW)), 0, 1);
}

DEVICE_INLINE void turn_surface(const View *view, uint32_t i, Tensor half_turn) {
    Quad *surface = view->of[SET_SOLID].surface;
    if ((view->features & WITH_CURVED_SOLIDS) && surface[i].w != 0)
        surface[i] =
            quad(tensor_apply(half_turn, tensor_apply(half_turn, xyz(surface[i]))), surface[i].w);
}

// That depth, times how far the layers that now have this normal have been drawn apart.
DEVICE_INLINE real solid_clearance(const View *view, uint32_t i, Real3 normal) {
    if (!is_lagrangian(view, i))
        return surface_depth(view, i, normal);
    const Real3 inward = tensor_apply(tensor_transpose(deformation_of(view, i)), normal);
    const real stretch = REAL(sqrt)(real3_dot(inward, inward));
    return stretch * surface_depth(view, i, real3_scale(inward, 1 / stretch));
}

// No less than that, for any normal.
DEVICE_INLINE real widest_solid_clearance(const View *view, uint32_t i) {
    const real beyond = view->features & WITH_CURVED_SOLIDS ? view->of[SET_SOLID].surface[i].w : 0;
    return (R(0.5) + real_max(beyond, 0)) *
           (is_lagrangian(view, i) ? tensor_norm(deformation_of(view, i)) : 1);
}

// The m/s2 that walls added to the last kick, along their normals. w is the speed at which the
// layer under them thickens.
DEVICE_INLINE Quad wall_push(const View *view, uint32_t i) {
    const Quad none = {0, 0, 0, 0};
    return view->features & WITH_WALL_PUSH ? view->of[SET_SOLID].wall_push[i] : none;
}

DEVICE_INLINE bool is_pushing(Real3 push) {
    return real3_dot(push, push) > R(1e-20);
}

DEVICE_INLINE void store_wall_push(const View *view, uint32_t i, Real3 push) {
    if ((view->features & WITH_WALL_PUSH) &&
        (is_pushing(push) || is_pushing(xyz(wall_push(view, i)))))
        view->of[SET_SOLID].wall_push[i] = quad(real3_scale(push, is_pushing(push) ? 1 : 0), 0);
}

// m/s, towards a wall with this normal.
DEVICE_INLINE real surface_advance(const View *view, uint32_t i, Real3 normal) {
    const Quad push = wall_push(view, i);
    if (push.w == 0)
        return 0;
    const real along = real3_dot(xyz(push), normal);
    return push.w * (along * along / real3_dot(xyz(push), xyz(push)));
}

// The plastic strain that ends the lever. A layer that went on thinning would shorten the step.
#define LEVER_FLOW 0.02

// What the lever adds to the stress of a solid in rate form.
DEVICE_INLINE Tensor lever_by_rate(const View *view, uint32_t i, const BodyParameters *material,
                                   real plastic_strain, Tensor strain_rate) {
    const Real3 push = xyz(wall_push(view, i));
    const Real3 inward = real3_scale(push, 1 / REAL(sqrt)(real3_dot(push, push)));
    const real depth = surface_depth(view, i, inward) * view->spacing *
                       real_max(1 - plastic_strain * R(1 / LEVER_FLOW), 0);
    view->of[SET_SOLID].wall_push[i].w =
        depth * real3_dot(inward, tensor_apply(strain_rate, inward));
    return tensor_outer(push, real3_scale(inward, (real)material->density * depth));
}

// What it adds to the stress of Piola and Kirchhoff.
DEVICE_INLINE Tensor lever_by_deformation(const View *view, uint32_t i, real density,
                                          Tensor deformation) {
    const Real3 push = xyz(wall_push(view, i)),
                inward = tensor_apply(tensor_transpose(deformation), push);
    const Real3 unit = real3_scale(inward, 1 / (REAL(sqrt)(real3_dot(inward, inward)) + R(1e-30)));
    return tensor_outer(push,
                        real3_scale(unit, density * surface_depth(view, i, unit) * view->spacing));
}

#endif
