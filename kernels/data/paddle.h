// Active absorption: a paddle moves so as to swallow the waves that come back to it.
//
// Its gauge weighs the fluid in a strip before its face, which no spray and no noise in the
// pressure can disturb. The level's excess over what the paddle's own waves should give passes
// through a filter, and becomes a velocity that adds to the stroke's (after Schaeffer and Jakobsen
// 2003). sim/waves/absorption.c designs the filter, and docs/waves.md has the equations.
#ifndef SPUME_KERNELS_DATA_PADDLE_H
#define SPUME_KERNELS_DATA_PADDLE_H

#include "base/motion.h"
#include "neighbor/grid.h"

enum { PADDLE_POLES = 4 };

// Where a paddle stands, as it is drawn.
typedef struct {
    Space space;
    Vec3 foot;                // in the middle of the face's width, on the bed
    Vec3 forward, across, up; // unit vectors; the first points into the waves
    double depth;             // m
    double hinge;             // m over the bed, from where the face moves
    double half_width;        // m
    bool is_flap;
} PaddleSite;

// velocity = sum of gains * the excess through a low pass at each pole, less leak * shift.
typedef struct {
    double poles[PADDLE_POLES], gains[PADDLE_POLES]; // 1/s
    double leak;                                     // 1/s: draws the paddle back to its place
    double mean_rate; // 1/s: at which it accepts a changed mean level
} PaddleFilter;

typedef struct {
    PaddleSite site;
    PaddleFilter filter;
    double strip;       // m: the gauge's length
    double still_count; // the gauge's sum of weights in still fluid
    Spline level;       // m: what the gauge should read
    // m that the face may go either way at the still level, before it meets something.
    double room_ahead, room_behind;
    uint32_t part, motion;
} AbsorbingPaddle;

// In metres.
typedef struct {
    double mean, passed[PADDLE_POLES];
    // What absorption adds to the stroke: at the clock's time, and after one and two steps.
    double last_shift, shift, next_shift;
    double place, next_place; // the last two, with the stroke
} PaddleControl;

// The weights are summed as integers, which give the same sum in any order.
#define GAUGE_UNIT 16777216.0

typedef struct {
    PaddleControl control;
    unsigned long long gauge; // of the step so far
} PaddleState;

// Along `forward` and `across`, and over the bed.
HOST_DEVICE Vec3 site_coordinates(const PaddleSite *site, Vec3 at) {
    const Vec3 from = space_nearest(&site->space, vec3_sub(at, site->foot));
    return vec3(vec3_dot(from, site->forward), vec3_dot(from, site->across),
                vec3_dot(from, site->up));
}

// How far the face moves at a height over the bed, for each metre at the still level.
HOST_DEVICE double face_share(const PaddleSite *site, double height) {
    return height < site->hinge ? 0
           : site->is_flap      ? (height - site->hinge) / (site->depth - site->hinge)
                                : 1;
}

// It falls smoothly from 1 at the face, which has moved by `place`, to 0 at the strip's end.
HOST_DEVICE double gauge_weight(const AbsorbingPaddle *paddle, double place, Vec3 at) {
    const Vec3 local = site_coordinates(&paddle->site, at);
    const double ahead = local.x - place * face_share(&paddle->site, local.z);
    if (!(ahead > 0 && ahead < paddle->strip && fabs(local.y) < paddle->site.half_width &&
          local.z > -0.5 * paddle->site.depth))
        return 0;
    const double u = ahead / paddle->strip;
    return 1 - u * u * (3 - 2 * u);
}

// Takes the gauge's reading at `time`. The step to come is `dt`, and the one after it `dt_next`.
HOST_DEVICE void paddle_tick(PaddleState *state, const AbsorbingPaddle *paddle,
                             const Motion *motion, double time, double dt, double dt_next) {
    const PaddleFilter *filter = &paddle->filter;
    PaddleControl *control = &state->control;
    const double fill = (double)state->gauge / (GAUGE_UNIT * paddle->still_count);
    const double excess = paddle->site.depth * (fill - 1) - spline_at(&paddle->level, time);
    state->gauge = 0;
    control->mean += (excess - control->mean) * filter->mean_rate * dt;
    double velocity = -filter->leak * control->next_shift;
    for (int p = 0; p < PADDLE_POLES; p++) {
        const double share = filter->poles[p] * dt / (1 + filter->poles[p] * dt);
        control->passed[p] += (excess - control->mean - control->passed[p]) * share;
        velocity += filter->gains[p] * control->passed[p];
    }
    control->last_shift = control->shift;
    control->shift = control->next_shift;
    control->next_shift += velocity * dt_next;
    control->place = control->next_place;
    control->next_place = spline_at(&motion->stroke, time + dt + dt_next) + control->next_shift;
}

#endif
