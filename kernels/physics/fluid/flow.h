// The fluid that passes the plane of each flow probe, in every step. A particle passes gradually,
// over two spacings, so that a lattice in even motion gives an even flow.
#ifndef SPUME_KERNELS_PHYSICS_FLUID_FLOW_H
#define SPUME_KERNELS_PHYSICS_FLUID_FLOW_H

#include "kernels/physics/boundary/opening.h"

// Of a particle, this many spacings in front of the plane.
DEVICE_INLINE double passed_share(double ahead) {
    const double x = fmin(fmax(ahead, -1.0), 1.0);
    return 0.5 + x - 0.5 * x * fabs(x);
}

static inline void flow_sample_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->flow_count > 0;
    stage->name = "flow";
}

// It follows the drift, so the velocity is still that of this step.
DEVICE_INLINE void flow_sample_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Arrays *fluid = &view->of[SET_FLUID];
    for (uint32_t k = 0; k < view->flow_count; k++) {
        const Plane *plane = &view->flow_planes[k];
        const Vec3 at = coordinates_at(view, plane, fluid->position[item.i]);
        if (fabs(at.z) > 2 * view->spacing || !plane_covers(plane, at, 0))
            continue;
        const double step =
            view->clock->dt * vec3_dot(vec3_of(xyz(fluid->velocity[item.i])), plane->normal);
        add_to_sum(view->opening.flow_sums + (size_t)FLOW_SUMS * k + item.i % FLOW_SUMS,
                   passed_share(at.z / view->spacing) -
                       passed_share((at.z - step) / view->spacing));
    }
}

static inline void flow_total_declare(Stage *stage, const SolverModel *model) {
    flow_sample_declare(stage, model);
    stage->records = RECORDS_OF_FLOWS;
}

DEVICE_INLINE void flow_total_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    int64_t *sums = view->opening.flow_sums + (size_t)FLOW_SUMS * item.i, all = 0;
    for (int k = 0; k < FLOW_SUMS; k++)
        all += sums[k], sums[k] = 0;
    FlowState *state = &view->opening.flows[item.i];
    const double volume = sum_value(all) * (double)view->volume;
    state->flow = view->clock->dt > 0 ? volume / view->clock->dt : 0;
    state->volume += volume;
}

#endif
