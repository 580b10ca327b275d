// The tick's check: that the reductions cover every particle, and what the clock makes of them.
#include "sim/verify/checks.h"

typedef struct {
    double speed;
    Box drift; // from the anchors, at the middle and the end of the next step
    double drift_scale;
    bool lost;
} Survey;

static Survey survey(const Snapshot *state) {
    const SolverModel *model = state->model;
    Survey all = {.drift = box_empty()};
    for (SetId set = 0; set < SET_COUNT; set++)
        for (Particle p = {state, set, 0}; p.i < state->host.of[set].count; p.i++) {
            if (image_of(p))
                continue;
            const Vec3 velocity = vector_of(p, FIELD_VELOCITY), at = vector_of(p, FIELD_POSITION);
            const Vec3 strayed = vec3_sub(at, vector_of(p, FIELD_ANCHOR));
            const double dt = state->clock.dt_next;
            const double times[] = {dt / 2 / (takes_substeps(set) ? substeps_of(model) : 1), dt};
            FOR_EACH (time, times, COUNT_OF(times))
                all.drift = box_with(all.drift, vec3_add_scaled(strayed, *time, velocity));
            all.speed = fmax(all.speed, vec3_length(velocity));
            all.drift_scale = fmax(all.drift_scale, position_scale(model, at));
            all.lost |= word_of(p, FIELD_GROUP) == GROUP_ABSENT;
        }
    if (all.drift.low.x <= all.drift.high.x) // The images drift the other way.
        all.drift =
            mirrors_unfold(&(Mirrors){0}, all.drift, mirrors_present(&model->space.mirrors));
    return all;
}

static void compare(Finding *finding, const char *quantity, double found, double expected,
                    double scale) {
    finding_compare(finding, NO_PARTICLE, quantity, found, expected, scale);
}

// The lists are complete only if these are right.
static void check_reductions(const Snapshot *before, const Clock *found, Finding *finding) {
    const Survey all = survey(before);
    const double floats = fmax(1e-6 / finding->tolerance, 1);
    const double least = 1e-18 / finding->tolerance; // whose square a float still holds
    compare(finding, "highest speed", reductions_root(&found->reductions, MAX_SPEED_SQUARED),
            all.speed, floats * all.speed + least);
    const double spread =
        all.drift.low.x <= all.drift.high.x ? vec3_length(box_size(all.drift)) : 0;
    const double spread_found = reductions_spread(&found->reductions, BOX_OF_DRIFT);
    compare(finding, "spread of the drift", spread_found, spread,
            floats * (before->model->h + all.speed * found->dt) + all.drift_scale);
    // Halting early is harmless.
    if (all.lost || spread_found > found->skin || found->reductions.of[MAX_EXCESS_DRIFT] > 0)
        compare(finding, "halt for new lists", (found->halt & HALT_STALE) != 0, 1, 0);
}

static void check_pose(Finding *finding, const Motion *motion, const Pose *found, Pose expected) {
    const double scale = 1 + vec3_length(motion->pivot) + vec3_length(expected.offset);
    for (int a = 0; a < 3; a++) {
        compare(finding, "wall's offset", vec3_get(found->offset, a), vec3_get(expected.offset, a),
                scale);
        for (int b = 0; b < 3; b++)
            compare(finding, "wall's rotation", vec3_get(found->rotation.row[a], b),
                    vec3_get(expected.rotation.row[a], b), 1);
    }
}

// Gives the state that the tick should leave.
static PaddleState check_gauge(const Snapshot *before, const Motion *motion, const Clock *clock,
                               Finding *finding) {
    const AbsorbingPaddle *paddle = &before->model->paddles[motion->absorbing - 1];
    PaddleState state = before->state.paddle_states[motion->absorbing - 1];
    double sum = 0;
    for (Particle p = {before, SET_FLUID, 0}; p.i < before->host.of[SET_FLUID].count; p.i++)
        if (word_of(p, FIELD_GROUP) != GROUP_ABSENT)
            sum += rint(GAUGE_UNIT *
                        gauge_weight(paddle, state.control.place, vector_of(p, FIELD_POSITION)));
    // A weight may round the other way on another back end.
    compare(finding, "paddle's gauge", (double)state.gauge, sum, sum + 4 / finding->tolerance);
    paddle_tick(&state, paddle, motion, clock->time, clock->dt, clock->dt_next);
    return state;
}

void check_clock(const Snapshot *before, const Reductions *reductions, const Snapshot *after,
                 Finding *finding) {
    const SolverModel *model = before->model;
    const Clock *was = &before->clock, *found = &after->clock;
    finding->rows = 1;
    check_reductions(before, found, finding);
    compare(finding, "step", (double)found->step, (double)was->step + (was->dt > 0), 0);
    compare(finding, "time", found->time, was->time + was->dt, 0);
    compare(finding, "time step", found->dt, was->dt_next, 0);
    Clock expected = *was;
    clock_tick(&expected, model, *reductions, before->state.has_still_set);
    compare(finding, "next time step", found->dt_next, expected.dt_next, expected.dt_next);
    for (uint32_t m = 0; m < model->motion_count; m++) {
        const WallPoses *poses = &after->state.poses[m];
        const Motion *motion = &model->motions[m];
        Pose now = motion_pose(motion, found->time + found->dt);
        Pose next = motion_pose(motion, found->time + found->dt + found->dt_next);
        if (motion->absorbing > 0) {
            const PaddleControl control = check_gauge(before, motion, found, finding).control;
            now = paddle_pose(motion, control.place);
            next = paddle_pose(motion, control.next_place);
        }
        check_pose(finding, motion, &poses->now, now);
        check_pose(finding, motion, &poses->next, next);
    }
}
