#include "kernels/solver/steering.h"

void motion_steer(Motion *motion, double time, const double rates[MOTION_CHANNELS]) {
    for (int c = 0; c < MOTION_CHANNELS; c++)
        motion->formula[c] =
            (Formula){7,
                      {FORMULA_CONSTANT, FORMULA_T, FORMULA_CONSTANT, FORMULA_SUBTRACT,
                       FORMULA_CONSTANT, FORMULA_MULTIPLY, FORMULA_ADD},
                      {motion_channel(motion, c, time), time, rates[c]}};
    motion->moves = true;
    motion->record = NULL;
    motion->record_rows = 0;
    motion->stroke.count = 0;
}

Status engine_steer(Engine *engine, Motion *motion, const double rates[MOTION_CHANNELS],
                    Report *report) {
    const Clock *clock = &engine->clock;
    const ptrdiff_t index = motion - engine->model.motions;
    Device *device = engine->state.device;
    motion_steer(motion, clock->time + clock->dt, rates);
    const Pose next = motion_pose(motion, clock->time + clock->dt + clock->dt_next);
    TRY(device->ops->upload(device, (Motion *)engine->state.model.motions + index, motion,
                            sizeof *motion, report));
    TRY(device->ops->upload(device, &engine->state.poses[index].next, &next, sizeof next, report));
    return device->ops->wait(device, report);
}
