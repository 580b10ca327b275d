// The state that is not per particle. It lives on the device, which runs queued steps until the
// clock halts it.
#ifndef SPUME_KERNELS_DATA_CLOCK_H
#define SPUME_KERNELS_DATA_CLOCK_H

#include "kernels/data/kernel.h"
#include "kernels/data/reductions.h"

typedef enum {
    HALT_PAUSED = 1 << 0, // at the limit that the host set
    HALT_STALE = 1 << 1,  // the lists may not cover the next step
    HALT_FAULT = 1 << 2,
} Halt;

typedef struct {
    double time;
    double dt;      // of the coming step; 0 before the start, which computes the first forces
    double dt_next; // of the one after it
    uint64_t step;
    Reductions reductions; // of the last step
    double highest_mach;   // so far

    // The host sets these.
    uint64_t pause_step;
    double pause_time; // pauses before the step that would reach it
    uint64_t stale_step;
    double reach; // m within which the lists hold all pairs: the support, or more for long bonds
    double skin;  // m: the global one, which no two particles' drifts may differ by
    double anchor_time;
    double half_life; // s after that, for which the local skin holds; 0 without one
    uint32_t halt;
} Clock;

// A moving wall at the end of the coming step, and of the one after it.
typedef struct {
    Pose now, next;
} WallPoses;

// The conditions of Courant and of the largest force (Monaghan 1992), with the rates of viscosity
// and damping added to the first. Solids beside a fluid need only meet theirs in a substep.
HOST_DEVICE double stable_step(const SolverModel *model, const Reductions *reductions,
                               double acceleration) {
    if (model->fixed_step > 0)
        return model->fixed_step;
    const bool coupled = model->features & WITH_COUPLING;
    const double signal = (double)reductions->of[MAX_SIGNAL_SPEED];
    const double speed = reductions_root(reductions, MAX_SPEED_SQUARED);
    const double sound = fmax(model->sound_speed, (double)reductions->of[MAX_SOUND_SPEED]);
    double rate =
        (fmax(sound, coupled ? 0 : signal) + speed) / (model->cfl * model->h) + model->damping_rate;
    if (coupled)
        rate = fmax(rate, ((fmax(model->solid_sound_speed, signal) + speed) /
                               (model->solid_cfl * model->h) +
                           model->solid_damping_rate) /
                              substeps_of(model));
    rate = fmax(rate, model->conduction_rate);
    return 1 / fmax(rate, 2 * sqrt(acceleration / model->h));
}

// Twice what the speed of sound is chosen for. The fluid then compresses by about 2%.
#define MOST_MACH 0.2

HOST_DEVICE bool outruns_sound(const SolverModel *model, const Reductions *reductions) {
    return model->raises_sound && (double)reductions->of[MAX_MACH] > MOST_MACH;
}

#define BOND_MARGIN 1.05 // for what a bond may grow by in a step
#define BOND_GROWTH 1.1  // that the lists last through

// Ends a step: moves the time on, chooses the step after next, and decides whether to halt.
HOST_DEVICE void clock_tick(Clock *clock, const SolverModel *model, Reductions reductions,
                            bool has_still_set) {
    if (has_still_set) {
        reductions_enclose(&reductions, BOX_OF_DRIFT, 0, 0, 0);
        reductions_enclose(&reductions, BOX_OF_VELOCITY, 0, 0, 0);
    }
    for (int a = 0; a < 3; a++)
        if (vec3_get(model->space.mirrors.side, a) != 0) {
            reductions_mirror(&reductions, BOX_OF_DRIFT, a);
            reductions_mirror(&reductions, BOX_OF_VELOCITY, a);
        }
    clock->reductions = reductions;
    clock->highest_mach = fmax(clock->highest_mach, (double)reductions.of[MAX_MACH]);
    clock->step += clock->dt > 0;
    clock->time += clock->dt;
    clock->dt = clock->dt_next;
    // A step that jumps up and down would pump sound into the particles, so it grows by 1% at most.
    clock->dt_next =
        fmin(1.01 * clock->dt, stable_step(model, &reductions,
                                           reductions_root(&reductions, MAX_ACCELERATION_SQUARED)));

    if (clock->step >= clock->pause_step || clock->time + clock->dt >= clock->pause_time)
        clock->halt |= HALT_PAUSED;
    if (reductions.of[MAX_EVENT] >= EVENT_SET_CHANGE || clock->step >= clock->stale_step ||
        outruns_sound(model, &reductions) || BOND_MARGIN * reductions.of[MAX_BOND] > clock->reach ||
        reductions_spread(&reductions, BOX_OF_DRIFT) * 1.0001 > clock->skin)
        clock->halt |= HALT_STALE;
    if (clock->half_life > 0 && (reductions.of[MAX_EXCESS_DRIFT] > 0 ||
                                 clock->time + clock->dt > clock->anchor_time + clock->half_life))
        clock->halt |= HALT_STALE;
    if (reductions.of[MAX_EVENT] >= EVENT_FAULT || clock->dt_next < model->least_step)
        clock->halt |= HALT_FAULT;
}

// Follows a tick, for the motion at `index`.
HOST_DEVICE void poses_tick(WallPoses *poses, PaddleState *paddle_states, const SolverModel *model,
                            uint32_t index, const Clock *clock) {
    const Motion *motion = &model->motions[index];
    poses[index].now = poses[index].next;
    if (motion->absorbing == 0) {
        poses[index].next = motion_pose(motion, clock->time + clock->dt + clock->dt_next);
        return;
    }
    PaddleState *state = &paddle_states[motion->absorbing - 1];
    paddle_tick(state, &model->paddles[motion->absorbing - 1], motion, clock->time, clock->dt,
                clock->dt_next);
    poses[index].next = paddle_pose(motion, state->control.next_place);
}

#endif
