// A prescribed rigid motion, by formulas, a record or a paddle's stroke, and the pose that it
// gives.
#ifndef SPUME_BASE_MOTION_H
#define SPUME_BASE_MOTION_H

#include "base/formula.h"
#include "base/spline.h"

enum { MOTION_X, MOTION_Y, MOTION_Z, MOTION_TURN, MOTION_CHANNELS };

typedef struct {
    double time;
    double value[MOTION_CHANNELS]; // metres; the turn in degrees
} MotionRow;

typedef struct {
    bool moves;
    Formula formula[MOTION_CHANNELS]; // used where there is no record
    MotionRow *record;                // rising in time; interpolated, and held beyond its ends
    uint32_t record_rows;
    Vec3 axis;  // unit vector
    Vec3 pivot; // as drawn: it travels with the displacement

    // A wave paddle's, in place of the formulas and the record.
    Spline stroke;      // m: its face's displacement at the still level
    Vec3 forward;       // a piston's direction; zero for a flap
    double lever;       // m from a flap's pivot to the still level; 0 for a piston
    uint32_t absorbing; // 0, or one more than its place among the paddles that absorb
} Motion;

// From `time` on, each channel of a motion goes on from its value at its rate.
typedef struct {
    double is_on, time;
    double values[MOTION_CHANNELS], rates[MOTION_CHANNELS];
} WallSteering;

// Takes a point as drawn to where it is: rotation * drawn + offset.
typedef struct {
    Mat3 rotation;
    Vec3 offset;
} Pose;

HOST_DEVICE double paddle_channel(const Motion *motion, int channel, double place) {
    if (channel != MOTION_TURN)
        return place * vec3_get(motion->forward, channel);
    return motion->lever > 0 ? atan(place / motion->lever) * (180 / PI) : 0;
}

HOST_DEVICE double motion_channel(const Motion *motion, int channel, double time) {
    if (motion->stroke.count > 0)
        return paddle_channel(motion, channel, spline_at(&motion->stroke, time));
    if (motion->record_rows == 0)
        return formula_evaluate(&motion->formula[channel], vec3(0, 0, 0), time);
    const MotionRow *rows = motion->record;
    uint32_t low = 0, high = motion->record_rows - 1;
    if (time <= rows[low].time)
        return rows[low].value[channel];
    if (time >= rows[high].time)
        return rows[high].value[channel];
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (rows[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    const double fraction = (time - rows[low].time) / (rows[high].time - rows[low].time);
    return rows[low].value[channel] +
           fraction * (rows[high].value[channel] - rows[low].value[channel]);
}

HOST_DEVICE Pose pose_from(const Motion *motion, Vec3 moved, double turn) {
    Pose pose;
    pose.rotation = mat3_rotation(motion->axis, turn * (PI / 180));
    pose.offset =
        vec3_add(moved, vec3_sub(motion->pivot, mat3_apply(&pose.rotation, motion->pivot)));
    return pose;
}

// With its face displaced by `place` at the still level.
HOST_DEVICE Pose paddle_pose(const Motion *motion, double place) {
    return pose_from(motion, vec3_scale(motion->forward, place),
                     paddle_channel(motion, MOTION_TURN, place));
}

// Without what absorption adds, which engine_wall_pose knows.
HOST_DEVICE Pose motion_pose(const Motion *motion, double time) {
    if (motion->stroke.count > 0)
        return paddle_pose(motion, spline_at(&motion->stroke, time));
    const Vec3 moved =
        vec3(motion_channel(motion, MOTION_X, time), motion_channel(motion, MOTION_Y, time),
             motion_channel(motion, MOTION_Z, time));
    return pose_from(motion, moved, motion_channel(motion, MOTION_TURN, time));
}

HOST_DEVICE Vec3 pose_apply(const Pose *pose, Vec3 drawn) {
    return vec3_add(mat3_apply(&pose->rotation, drawn), pose->offset);
}

HOST_DEVICE Vec3 pose_undo(const Pose *pose, Vec3 placed) {
    return mat3_apply_transposed(&pose->rotation, vec3_sub(placed, pose->offset));
}

#endif
