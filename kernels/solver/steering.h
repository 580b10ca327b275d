// What a program changes while the simulation runs. Checkpoints keep it.
#ifndef SPUME_KERNELS_SOLVER_STEERING_H
#define SPUME_KERNELS_SOLVER_STEERING_H

#include "kernels/solver/engine.h"

// From `time` on, each channel goes on from its value then, at its rate.
WallSteering steering_of(const Motion *motion, double time, const double rates[MOTION_CHANNELS]);
// A record is let go of, not freed.
void motion_steer(Motion *motion, const WallSteering *steering);

// Of one of the model's motions. The coming step is settled, so the change begins at its end.
Status engine_steer(Engine *engine, uint32_t motion, const double rates[MOTION_CHANNELS],
                    Report *report);
// One of the model's signals keeps this value from now on.
Status engine_hold_signal(Engine *engine, uint32_t signal, double value, Report *report);
// On a rigid body's centre of mass, in place of the last.
Status engine_push(Engine *engine, uint32_t rigid, Vec6 load, Report *report);
// Once a checkpoint is loaded.
Status engine_restore_steering(Engine *engine, Report *report);

#endif
