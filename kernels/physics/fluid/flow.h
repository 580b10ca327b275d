// The fluid that passes the plane of each flow probe, in every step. A particle passes gradually,
// over two spacings, so that a lattice in even motion gives an even flow. Since it may leave by the
// rim on its way, the total counts the crossings, and adds the shares that are under way.
#ifndef SPUME_KERNELS_PHYSICS_FLUID_FLOW_H
#define SPUME_KERNELS_PHYSICS_FLUID_FLOW_H

#include "kernels/physics/boundary/opening.h"

// Of a particle, this many spacings in front of the plane.
DEVICE_INLINE double passed_share(double ahead) {
    const double x = fmin(fmax(ahead, -1.0), 1.0);
    return 0.5 + x - 0.5 * x * fabs(x);
}

// Spacings in front of the plane, where no lattice has its particles to be counted by rounding.
#define COUNTING_LINE 0.0137

// Only there does a probe count a light fluid.
DEVICE_INLINE bool is_light_opening(const View *view, const Plane *plane) {
    for (uint32_t k = 0; k < view->opening_count; k++) {
        const Opening *opening = &view->openings[k];
        if (view->parts[opening->part].is_light > 0 &&
            vec3_length(vec3_sub(opening->plane.center, plane->center)) < view->spacing)
            return true;
    }
    return false;
}

// For a particle that has just moved by `move`.
DEVICE_INLINE void add_passage(const View *view, uint32_t i, Vec3 move, bool ends_step) {
    for (uint32_t k = 0; k < view->flow_count; k++) {
        const Plane *plane = &view->flow_planes[k];
        const Vec3 at = coordinates_at(view, plane, view->of[SET_FLUID].position[i]);
        if (fabs(at.z) > 2 * view->spacing || !plane_covers(plane, at, 0) ||
            (is_light(view, i) && !is_light_opening(view, plane)))
            continue;
        const double now = at.z / view->spacing,
                     before = now - vec3_dot(move, plane->normal) / view->spacing;
        int64_t *sums =
            view->opening.flow_sums + (size_t)FLOW_SUMS * k + FLOW_KINDS * (i % FLOW_COPIES);
        const double rest = rest_volume(view, SET_FLUID, i, view->features);
        add_to_sum(sums + SUM_PASSING, rest * (passed_share(now) - passed_share(before)));
        add_to_sum(sums + SUM_CROSSING, rest * ((now > COUNTING_LINE) - (before > COUNTING_LINE)));
        add_to_sum(sums + SUM_UNDER_WAY,
                   ends_step ? rest * (passed_share(now) - (now > COUNTING_LINE)) : 0);
    }
}

static inline void flow_by_drift_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->flow_count > 0;
    stage->name = "flow";
}

// It follows the drift, so the velocity is still that of this step.
DEVICE_INLINE void flow_by_drift_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    add_passage(view, item.i,
                vec3_scale(vec3_of(xyz(view->of[SET_FLUID].velocity[item.i])), view->clock->dt),
                false);
}

static inline void flow_by_shift_declare(Stage *stage, const SolverModel *model) {
    flow_by_drift_declare(stage, model);
}

// A particle's point is where the drift left it.
DEVICE_INLINE void flow_by_shift_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Point from = view->of[SET_FLUID].point[item.i],
                to = point_at(view, view->of[SET_FLUID].position[item.i], 0);
    const Vec3 units =
        vec3((double)(signed_fixed)(to.x - from.x), (double)(signed_fixed)(to.y - from.y),
             (double)(signed_fixed)(to.z - from.z));
    add_passage(view, item.i, vec3_scale(vec3_times(units, vec3_of(view->unit)), view->h), true);
}

static inline void flow_total_declare(Stage *stage, const SolverModel *model) {
    flow_by_drift_declare(stage, model);
    stage->records = RECORDS_OF_FLOWS;
}

// Steps over which the flow makes up for what left by the rim.
#define CATCHING_UP 200.0

DEVICE_INLINE void flow_total_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    int64_t *sums = view->opening.flow_sums + (size_t)FLOW_SUMS * item.i, all[FLOW_KINDS] = {0};
    UNROLL
    for (int k = 0; k < FLOW_SUMS; k++)
        all[k % FLOW_KINDS] += sums[k], sums[k] = 0;
    FlowState *state = &view->opening.flows[item.i];
    const double dt = view->clock->dt, each = (double)view->unit_volume;
    const double under_way = sum_value(all[SUM_UNDER_WAY]) * each,
                 passing = sum_value(all[SUM_PASSING]) * each;
    state->crossed = dt > 0 ? state->crossed + sum_value(all[SUM_CROSSING]) * each : -under_way;
    state->volume = state->crossed + under_way;
    state->flow =
        dt > 0 ? (passing + (state->volume - state->shown - passing) / CATCHING_UP) / dt : 0;
    state->shown += state->flow * dt;
}

#endif
