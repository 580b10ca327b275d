// A flat patch, rectangular or round, through which fluid passes. In 2-D it is a line.
#ifndef SPUME_BASE_PLANE_H
#define SPUME_BASE_PLANE_H

#include "base/vector.h"

// Its axes are unit vectors. In 2-D `across` is z, and its width there is a metre.
typedef struct {
    Vec3 center, normal;
    Vec3 across, up; // the second rises as steeply as the plane does; the first is level
    double half_width, half_height;
    bool is_round; // its radius is either of those
} Plane;

// Of an offset from its centre: across it, up it, and in front of it.
HOST_DEVICE Vec3 plane_coordinates(const Plane *plane, Vec3 offset) {
    return vec3(vec3_dot(offset, plane->across), vec3_dot(offset, plane->up),
                vec3_dot(offset, plane->normal));
}

HOST_DEVICE Vec3 plane_point(const Plane *plane, Vec3 coordinates) {
    const Vec3 beside = vec3_add_scaled(plane->center, coordinates.x, plane->across);
    return vec3_add_scaled(vec3_add_scaled(beside, coordinates.y, plane->up), coordinates.z,
                           plane->normal);
}

// Whether a point lies in front of it or behind it, once it has grown by `margin`.
HOST_DEVICE bool plane_covers(const Plane *plane, Vec3 coordinates, double margin) {
    const double x = coordinates.x, y = coordinates.y, height = plane->half_height + margin;
    return plane->is_round ? x * x + y * y <= height * height
                           : fabs(x) <= plane->half_width + margin && fabs(y) <= height;
}

// Of the space from `behind` it to `ahead` of it.
static inline Box plane_bounds(const Plane *plane, double behind, double ahead, int dimensions) {
    const double width = dimensions == 3 ? plane->half_width : 0;
    const Box own = {{-width, -plane->half_height, -behind}, {width, plane->half_height, ahead}};
    Box box = box_empty();
    for (int corner = 0; corner < 8; corner++)
        box = box_with(box, plane_point(plane, box_corner(own, corner)));
    return box;
}

#endif
