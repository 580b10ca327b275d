// What the host does for the paddles that absorb, whose motion the device decides.
#include "kernels/solver/engine.h"

Status engine_read_paddles(Engine *engine, Report *report) {
    Device *device = engine->state.device;
    const size_t bytes = engine->model.paddle_count * sizeof(PaddleState);
    return bytes > 0 ? device->ops->download(device, engine->paddle_states,
                                             engine->state.paddle_states, bytes, report)
                     : STATUS_OK;
}

// A double holds each of these integers exactly.
Status engine_join_gauges(Engine *engine, Report *report) {
    Device *device = engine->state.device;
    const uint32_t count = engine->model.paddle_count;
    if (count == 0)
        return STATUS_OK;
    TRY(engine_read_paddles(engine, report));
    FOR_EACH (state, engine->paddle_states, count) {
        double sum = (double)state->gauge;
        TRY(ranks_sum(engine->ranks, &sum, 1, report));
        state->gauge = (unsigned long long)sum;
    }
    return device->ops->upload(device, engine->state.paddle_states, engine->paddle_states,
                               count * sizeof(PaddleState), report);
}

Pose engine_wall_pose(const Engine *engine, uint32_t part, double time) {
    const int index = engine->model.parts[part].motion;
    if (index < 0)
        return (Pose){mat3_identity(), {0, 0, 0}};
    const Motion *motion = &engine->model.motions[index];
    const Clock *clock = &engine->clock;
    if (motion->absorbing == 0 || clock->dt == 0)
        return motion_pose(motion, time);
    const PaddleControl *control = &engine->paddle_states[motion->absorbing - 1].control;
    const double rate = (control->shift - control->last_shift) / clock->dt;
    return paddle_pose(motion, spline_at(&motion->stroke, time) + control->last_shift +
                                   rate * (time - clock->time));
}
