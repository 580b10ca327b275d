#include "kernels/solver/steering.h"

WallSteering steering_of(const Motion *motion, double time, const double rates[MOTION_CHANNELS]) {
    WallSteering steering = {.is_on = 1, .time = time};
    for (int c = 0; c < MOTION_CHANNELS; c++)
        steering.values[c] = motion_channel(motion, c, time), steering.rates[c] = rates[c];
    return steering;
}

void motion_steer(Motion *motion, const WallSteering *steering) {
    for (int c = 0; c < MOTION_CHANNELS; c++)
        motion->formula[c] =
            (Formula){7,
                      {FORMULA_CONSTANT, FORMULA_T, FORMULA_CONSTANT, FORMULA_SUBTRACT,
                       FORMULA_CONSTANT, FORMULA_MULTIPLY, FORMULA_ADD},
                      {steering->values[c], steering->time, steering->rates[c]}};
    motion->moves = true;
    motion->record = NULL;
    motion->record_rows = 0;
    motion->stroke.count = 0;
}

static Status overwrite(Engine *engine, const void *place, const void *value, size_t bytes,
                        Report *report) {
    Device *device = engine->state.device;
    TRY(device->ops->upload(device, (void *)place, value, bytes, report));
    return device->ops->wait(device, report);
}

static Status apply_steering(Engine *engine, uint32_t m, Report *report) {
    Motion *motion = (Motion *)engine->model.motions + m;
    motion_steer(motion, &engine->steered_walls[m]);
    return overwrite(engine, engine->state.model.motions + m, motion, sizeof *motion, report);
}

Status engine_steer(Engine *engine, uint32_t motion, const double rates[MOTION_CHANNELS],
                    Report *report) {
    const double time = engine->clock.time + engine->clock.dt;
    engine->steered_walls[motion] = steering_of(&engine->model.motions[motion], time, rates);
    TRY(apply_steering(engine, motion, report));
    const Pose next = motion_pose(&engine->model.motions[motion], time + engine->clock.dt_next);
    return overwrite(engine, &engine->state.poses[motion].next, &next, sizeof next, report);
}

Status engine_hold_signal(Engine *engine, uint32_t signal, double value, Report *report) {
    const Signal constant = {.formula = {1, {FORMULA_CONSTANT}, {value}}};
    engine->held_signals[signal] = (HeldSignal){1, value};
    return overwrite(engine, engine->state.model.signals + signal, &constant, sizeof constant,
                     report);
}

Status engine_push(Engine *engine, uint32_t rigid, Vec6 load, Report *report) {
    return overwrite(engine, engine->state.rigid.pushes + rigid, &load, sizeof load, report);
}

Status engine_restore_steering(Engine *engine, Report *report) {
    for (uint32_t m = 0; m < engine->model.motion_count; m++)
        if (engine->steered_walls[m].is_on > 0)
            TRY(apply_steering(engine, m, report));
    for (uint32_t s = 0; s < engine->model.signal_count; s++)
        if (engine->held_signals[s].is_on > 0)
            TRY(engine_hold_signal(engine, s, engine->held_signals[s].value, report));
    return STATUS_OK;
}
