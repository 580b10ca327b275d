// The simplest boundaries that add and remove fluid. A model can have them; a scene has no key yet.
//
// A source is a wall whose outermost particles emit a layer of fluid along their normals, whenever
// the last layer has moved on by a spacing. The sink is a box that takes whatever fluid is in it.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_SOURCE_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_SOURCE_H

#include "kernels/physics/placement.h"

// It takes effect at the list build that follows this step.
DEVICE_INLINE void request_change(const View *view, StageItem item, SetChange change,
                                  Reductions *reductions) {
    view->of[item.set].change[item.i] = change;
    reductions_raise(reductions, MAX_EVENT, EVENT_SET_CHANGE);
}

static inline void declare_requests(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_SET_CHANGES;
    stage->writes = BIT_OF(CHANGE);
    stage->reduces = true;
}

static inline void sink_declare(Stage *stage, const SolverModel *model) {
    declare_requests(stage, model);
}

DEVICE_INLINE void sink_apply(const View *view, StageItem item, Reductions *reductions) {
    if (!is_outside(&view->sink, view->of[SET_FLUID].position[item.i]))
        request_change(view, item, CHANGE_REMOVE, reductions);
}

// m that a source particle's next fluid particle has moved by `time`; negative until it is due.
DEVICE_INLINE double source_lead(const View *view, uint32_t i, double time) {
    return parameters_of(view, SET_WALL, i)->inflow_speed * time -
           view->of[SET_WALL].emitted[i] * (double)view->spacing;
}

static inline void source_declare(Stage *stage, const SolverModel *model) {
    declare_requests(stage, model);
}

DEVICE_INLINE void source_apply(const View *view, StageItem item, Reductions *reductions) {
    const bool is_outermost = view->of[SET_WALL].normal[item.i].w * view->h < view->spacing;
    if (is_outermost && parameters_of(view, SET_WALL, item.i)->inflow_speed > 0 &&
        source_lead(view, item.i, view->clock->time + view->clock->dt) >= 0)
        request_change(view, item, CHANGE_EMIT, reductions);
}

static inline void source_emission_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_SET_CHANGES;
    stage->adds_to = SET_FLUID;
    stage->writes = BIT_OF(PART) | BIT_OF(GROUP) | BIT_OF(POSITION) | BIT_OF(VELOCITY) |
                    BIT_OF(MIDWAY) | BIT_OF(POINT);
    stage->emitter_writes = BIT_OF(EMITTED);
    stage->reduces = true;
}

// The new particle has its id, and zeroes in all else.
DEVICE_INLINE void source_emission_apply(const View *view, StageItem emitter,
                                         Reductions *reductions) {
    const Arrays *wall = &view->of[SET_WALL], *fluid = &view->of[SET_FLUID];
    const BodyParameters *source = parameters_of(view, SET_WALL, emitter.i);
    const StageItem made = {SET_FLUID, view->first_new + emitter.turn, emitter.turn};
    const Quad normal = wall->normal[emitter.i];
    const double height =
        normal.w * view->h + 0.5 * view->spacing + source_lead(view, emitter.i, view->clock->time);
    const Vec3 position = vec3_add_scaled(wall->position[emitter.i], height, vec3_of(xyz(normal)));
    const Real3 velocity = real3_scale(xyz(normal), (real)source->inflow_speed);
    wall->emitted[emitter.i]++;
    fluid->part[made.i] = source->inflow_part;
    fluid->group[made.i] = view->parts[source->inflow_part].group;
    fluid->position[made.i] = position;
    set_fluid_velocity(view, made.i, velocity);
    fixed_points_apply(view, made, reductions);
    report_motion(view, SET_FLUID, position, velocity, reductions);
}

#endif
