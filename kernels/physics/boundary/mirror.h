// A body's particles at mirrors. Their images hold them off, as the other half of the scene would.
// One that would still pass through rebounds, which is the same as changing places with its image.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_MIRROR_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_MIRROR_H

#include "kernels/physics/leapfrog.h"

#define MIRROR_CLEARANCE 0.05 // spacings

static inline void declare_for_mirrors(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_MIRRORS;
    stage->writes = BIT_OF(VELOCITY) | BIT_OF(ACCELERATION) | BIT_OF(MIDWAY) | BIT_OF(POSITION) |
                    BIT_OF(INTERFACE_VELOCITY) |
                    (model->features & WITH_RINGS ? BIT_OF(SUMMED_VOLUME) : 0);
    stage->reduces = true;
    stage->name = "mirrors";
}

DEVICE_INLINE void rebound(const View *view, SetId set, uint32_t i, Reductions *reductions) {
    const Arrays *arrays = &view->of[set];
    const Mirrors *mirrors = &view->space.mirrors;
    const Vec3 position = arrays->position[i], former = vec3_of(xyz(arrays->velocity[i]));
    unsigned crossed =
        mirrors_near(mirrors, vec3_add_scaled(position, next_step_of(view, set), former),
                     MIRROR_CLEARANCE * view->spacing);
    if (!crossed)
        return;
    for (int a = 0; a < 3; a++)
        crossed &= vec3_get(former, a) * vec3_get(mirrors->side, a) < 0 ? ALL_MIRRORS : ~(1U << a);
    const Real3 velocity = real3_of(mirrored_vector(former, crossed));
    const Real3 gain = real3_add_scaled(velocity, -1, real3_of(former));
    arrays->position[i] = mirrors_fold(mirrors, position); // A shift may have taken it across.
    arrays->acceleration[i] =
        quad(real3_add_scaled(xyz(arrays->acceleration[i]), 1 / kick_time(view, set), gain), 0);
    if (set == SET_SOLID)
        set_solid_velocity(view, i, velocity, bond_of(view, i));
    else
        set_fluid_velocity(view, i, velocity);
    predict_midway(view, set, i, arrays->position[i], velocity, arrays->midway[i].w, reductions);
}

// The axis is a mirror too, and a ring's cross-section follows its distance from that.
DEVICE_INLINE void meet_mirrors(const View *view, SetId set, uint32_t i, Reductions *reductions) {
    const Arrays *arrays = &view->of[set];
    rebound(view, set, i, reductions);
    if (!(view->features & WITH_RINGS))
        return;
    const real section = arrays->rest_volume[i] * view->spacing / ring_radius(view, set, i, 0);
    arrays->summed_volume[i] = section / pore_share(view, set, i);
    if (set == SET_SOLID && (view->features & WITH_COUPLING) && !is_porous(view, i, view->features))
        arrays->interface_velocity[i].w = section;
}

static inline void fluid_at_mirrors_declare(Stage *stage, const SolverModel *model) {
    declare_for_mirrors(stage, model);
}

DEVICE_INLINE void fluid_at_mirrors_apply(const View *view, StageItem item,
                                          Reductions *reductions) {
    meet_mirrors(view, SET_FLUID, item.i, reductions);
}

static inline void solid_at_mirrors_declare(Stage *stage, const SolverModel *model) {
    declare_for_mirrors(stage, model);
}

DEVICE_INLINE void solid_at_mirrors_apply(const View *view, StageItem item,
                                          Reductions *reductions) {
    if (!is_rigid(view, item.i))
        meet_mirrors(view, SET_SOLID, item.i, reductions);
}

#endif
