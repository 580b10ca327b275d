// Planes of symmetry: at most one across each axis. A set of them is a mask with a bit for each.
#ifndef SPUME_BASE_MIRROR_H
#define SPUME_BASE_MIRROR_H

#include "base/vector.h"

enum { ALL_MIRRORS = 7 };

typedef struct {
    Vec3 at;
    Vec3 side; // 1 or -1 towards the side that is simulated; 0 where there is no mirror
} Mirrors;

HOST_DEVICE_INLINE unsigned mirrors_present(const Mirrors *mirrors) {
    return (mirrors->side.x != 0 ? 1U : 0) | (mirrors->side.y != 0 ? 2U : 0) |
           (mirrors->side.z != 0 ? 4U : 0);
}

// Negative behind the mirror, and infinite without one.
HOST_DEVICE_INLINE double mirror_distance(const Mirrors *mirrors, int axis, Vec3 point) {
    const double side = vec3_get(mirrors->side, axis);
    return side != 0 ? side * (vec3_get(point, axis) - vec3_get(mirrors->at, axis))
                     : (double)INFINITY;
}

// Those that the point is nearer to than `reach`, or lies behind.
HOST_DEVICE_INLINE unsigned mirrors_near(const Mirrors *mirrors, Vec3 point, double reach) {
    unsigned near = 0;
    UNROLL
    for (int a = 0; a < 3; a++)
        near |= mirror_distance(mirrors, a, point) < reach ? 1U << a : 0;
    return near;
}

// Those that some of the box is nearer to than `reach`.
HOST_DEVICE unsigned mirrors_near_box(const Mirrors *mirrors, Box box, double reach) {
    return mirrors_near(mirrors, box.low, reach) | mirrors_near(mirrors, box.high, reach);
}

// Those that all of the box lies behind, or within `margin` of.
HOST_DEVICE unsigned mirrors_hiding(const Mirrors *mirrors, Box box, double margin) {
    return mirrors_near(mirrors, box.low, margin) & mirrors_near(mirrors, box.high, margin) &
           mirrors_near(mirrors, box_center(box), -margin);
}

// The part of a symmetric shape that is simulated, if it reaches `margin` behind some of `mask`.
HOST_DEVICE double mirrors_share(const Mirrors *mirrors, Box box, unsigned mask, double margin) {
    mask &= mirrors_near_box(mirrors, box, -margin);
    return (mask & 1 ? 0.5 : 1) * (mask & 2 ? 0.5 : 1) * (mask & 4 ? 0.5 : 1);
}

HOST_DEVICE_INLINE Vec3 mirrored_vector(Vec3 v, unsigned mask) {
    return vec3(mask & 1 ? -v.x : v.x, mask & 2 ? -v.y : v.y, mask & 4 ? -v.z : v.z);
}

HOST_DEVICE_INLINE Vec3 mirrored_point(const Mirrors *mirrors, Vec3 point, unsigned mask) {
    return vec3(mask & 1 ? 2 * mirrors->at.x - point.x : point.x,
                mask & 2 ? 2 * mirrors->at.y - point.y : point.y,
                mask & 4 ? 2 * mirrors->at.z - point.z : point.z);
}

// The point, or its image on the side that is simulated.
HOST_DEVICE_INLINE Vec3 mirrors_fold(const Mirrors *mirrors, Vec3 point) {
    return mirrored_point(mirrors, point, mirrors_near(mirrors, point, 0));
}

// What is left of a box within `margin` behind the mirrors. It may be flat.
HOST_DEVICE Box mirrors_clip(const Mirrors *mirrors, Box box, double margin) {
    for (int a = 0; a < 3; a++) {
        const double end = vec3_get(mirrors->at, a) - margin * vec3_get(mirrors->side, a);
        if (mirror_distance(mirrors, a, box.low) < -margin)
            box.low = vec3_with(box.low, a, end);
        if (mirror_distance(mirrors, a, box.high) < -margin)
            box.high = vec3_with(box.high, a, end);
    }
    return box;
}

// Around a box and its images in these mirrors.
HOST_DEVICE Box mirrors_unfold(const Mirrors *mirrors, Box box, unsigned mask) {
    return box_with(box_with(box, mirrored_point(mirrors, box.low, mask)),
                    mirrored_point(mirrors, box.high, mask));
}

#endif
