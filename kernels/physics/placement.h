// The stages that prepare positions for the lists and for the passes, in every set.
#ifndef SPUME_KERNELS_PHYSICS_PLACEMENT_H
#define SPUME_KERNELS_PHYSICS_PLACEMENT_H

#include "kernels/physics/solid/smoothing.h"

// An anchor is where a particle is expected halfway through the lists' life.
static inline void anchors_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->writes = BIT_OF(ANCHOR) | BIT_OF(EXTRA_REACH);
}

DEVICE_INLINE void anchors_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Arrays *arrays = &view->of[item.set];
    arrays->anchor[item.i] =
        vec3_add_scaled(arrays->position[item.i], 0.5 * view->clock->dt + view->lead,
                        vec3_of(xyz(arrays->velocity[item.i])));
    if (item.set == SET_SOLID && (view->features & WITH_VARYING_H))
        reach_for_smoothing(view, item.i);
}

// Gives a particle the fixed-point positions that the passes read.
static inline void fixed_points_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->writes = BIT_OF(MIDWAY) | BIT_OF(POINT) | BIT_OF(ORIGIN) | BIT_OF(REFERENCE);
}

DEVICE_INLINE void fixed_points_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Arrays *arrays = &view->of[item.set];
    const uint32_t i = item.i;
    const Vec3 position = arrays->position[i];
    const Vec3 midway =
        vec3_add_scaled(position, 0.5 * view->clock->dt, vec3_of(xyz(arrays->velocity[i])));
    arrays->midway[i] = point_at(view, midway,
                                 item.set == SET_FLUID   ? arrays->pressure[i]
                                 : item.set == SET_SOLID ? solid_pressure(view, i)
                                                         : 0);
    arrays->point[i] = point_at(view, position, 0);
    if (item.set != SET_SOLID || view->clock->time > 0)
        return;
    arrays->origin[i] = arrays->point[i];
    if (!(view->features & WITH_REFERENCE))
        return;
    const Vec3 ranges = vec3_times(vec3_sub(position, view->origin), view->per_range);
    const Real3 scale = view->reference_scale;
    const Point reference = {fixed_of(ranges.x / scale.x), fixed_of(ranges.y / scale.y),
                             fixed_of(ranges.z / scale.z), 0};
    arrays->reference[i] = reference;
}

#endif
