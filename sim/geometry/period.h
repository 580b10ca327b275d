// A scene's periodic axes, as sampling sees them.
#ifndef SPUME_SIM_GEOMETRY_PERIOD_H
#define SPUME_SIM_GEOMETRY_PERIOD_H

#include "sim/geometry/solid.h"

static inline Box period_clip(const Scene *scene, Box box) {
    for (int axis = 0; axis < 3; axis++) {
        if (!scene->periodic[axis])
            continue;
        const double low = vec3_get(scene->period_low, axis);
        const double high = vec3_get(scene->period_high, axis);
        box.low = vec3_with(box.low, axis, fmin(fmax(vec3_get(box.low, axis), low), high));
        box.high = vec3_with(box.high, axis, fmin(fmax(vec3_get(box.high, axis), low), high));
    }
    return box;
}

// Whether the point is in [low, high) on every periodic axis, forgiving rounding.
static inline bool period_contains(const Scene *scene, Vec3 point) {
    for (int axis = 0; axis < 3; axis++) {
        const double at = vec3_get(point, axis) + SAME_PLACE * scene->spacing;
        if (scene->periodic[axis] &&
            (at < vec3_get(scene->period_low, axis) || at >= vec3_get(scene->period_high, axis)))
            return false;
    }
    return true;
}

// The image of the point that period_contains.
static inline Vec3 period_wrap(const Scene *scene, Vec3 point) {
    for (int axis = 0; axis < 3; axis++) {
        if (!scene->periodic[axis])
            continue;
        const double at = vec3_get(point, axis), low = vec3_get(scene->period_low, axis);
        const double length = vec3_get(scene->period_high, axis) - low;
        const double turns = floor((at - low + SAME_PLACE * scene->spacing) / length);
        point = vec3_with(point, axis, at - turns * length);
    }
    return point;
}

// Moves a point that lies on a seam just inside the period, at its low end or at its high one.
static inline Vec3 period_off_seam(const Scene *scene, Vec3 point, bool high_end) {
    const double tolerance = SAME_PLACE * scene->spacing;
    for (int axis = 0; axis < 3; axis++)
        if (scene->periodic[axis] &&
            fabs(vec3_get(vec3_sub(point, scene->period_low), axis)) <= tolerance)
            point = vec3_with(point, axis,
                              high_end ? vec3_get(scene->period_high, axis) - 4 * tolerance
                                       : vec3_get(scene->period_low, axis) + 4 * tolerance);
    return point;
}

static inline bool has_period(const Scene *scene) {
    return scene->periodic[0] || scene->periodic[1] || scene->periodic[2];
}

// One end of a period, as the surface of what lies within. Even faces are the low ends.
static inline Surface period_seam(const Scene *scene, int face, Vec3 point) {
    const int axis = face / 2;
    const double sign = face % 2 ? 1 : -1;
    const Vec3 end = face % 2 ? scene->period_high : scene->period_low;
    return (Surface){sign * vec3_get(vec3_sub(point, end), axis), axis_direction(axis, sign)};
}

#endif
