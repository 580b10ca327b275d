#include "sim/scene/plane_keys.h"

static Plane plane_facing(Vec3 center, Vec3 normal, int dimensions) {
    Plane plane = {center, normal, .across = vec3(0, 0, 1), .half_width = 0.5};
    if (dimensions == 3) {
        const double level = hypot(normal.x, normal.y);
        plane.across = level > 1e-9 ? vec3(-normal.y / level, normal.x / level, 0) : vec3(1, 0, 0);
    }
    const Vec3 up = vec3_cross(normal, plane.across);
    const double rise = vec3_get(up, dimensions - 1);
    plane.up = vec3_scale(up, (rise != 0 ? rise : up.x + up.y) < 0 ? -1 : 1);
    return plane;
}

static Status between_corners(const Reading *reading, const Section *section, const PlaneKeys *keys,
                              ScenePlane *place) {
    const Origin origin = section_origin(section, "max");
    const Vec3 size = vec3_sub(keys->max, keys->min);
    int axis = NONE, flat_axes = 0;
    for (int a = 0; a < reading->dimensions; a++) {
        if (fabs(vec3_get(size, a)) <= 1e-9 * vec3_length(size))
            axis = a, flat_axes++;
        else if (vec3_get(size, a) < 0)
            return fail_at(reading->report, origin,
                           "'max' is below 'min' along %c; swap them there", 'x' + a);
    }
    if (flat_axes != 1)
        return fail_at(
            reading->report, origin,
            "%s is a plane, so 'min' and 'max' must be equal on exactly one axis, not on %d; "
            "for a tilted plane, give 'center' and 'normal'",
            section->title, flat_axes);
    const double along = place->has_normal ? vec3_get(keys->normal, axis) : 1;
    if (fabs(along) < 1 - 1e-9)
        return fail_at(
            reading->report, section_origin(section, "normal"),
            "'min' and 'max' give a plane that faces along %c, and so must 'normal'; for a tilted "
            "plane, give 'center' in their place",
            'x' + axis);
    Plane *plane = &place->plane;
    *plane = plane_facing(vec3_add_scaled(keys->min, 0.5, size),
                          vec3_with(vec3(0, 0, 0), axis, along < 0 ? -1 : 1), reading->dimensions);
    plane->half_height = fabs(vec3_dot(size, plane->up)) / 2;
    if (reading->dimensions == 3)
        plane->half_width = fabs(vec3_dot(size, plane->across)) / 2;
    return STATUS_OK;
}

enum { MIN = 1, MAX = 2, CENTER = 4, RADIUS = 8, WIDTH = 16, HEIGHT = 32, NORMAL = 64 };

static unsigned given_keys(const Section *section) {
    static const char *const names[] = {"min",   "max",    "center", "radius",
                                        "width", "height", "normal", NULL};
    unsigned given = 0;
    for (int k = 0; names[k]; k++)
        given |= section_entry(section, names[k]) ? BIT(k) : 0;
    return given;
}

bool plane_is_given(const Section *section) {
    return given_keys(section) != 0;
}

Status plane_complete(const Reading *reading, const Section *section, const PlaneKeys *keys,
                      ScenePlane *place) {
    const unsigned given = given_keys(section);
    place->has_normal = given & NORMAL;
    if ((given | NORMAL) == (MIN | MAX | NORMAL))
        return between_corners(reading, section, keys, place);
    if (given != (CENTER | NORMAL | RADIUS) && given != (CENTER | NORMAL | WIDTH | HEIGHT))
        return fail_at(reading->report, section->origin,
                       "%s is a plane; give either 'min' and 'max', equal on one axis, or "
                       "'center', 'normal' and "
                       "'radius'%s",
                       section->title,
                       reading->dimensions == 3 ? " (or 'width' and 'height')" : "");
    Plane *plane = &place->plane;
    *plane = plane_facing(keys->center, keys->normal, reading->dimensions);
    plane->is_round = (given & RADIUS) && reading->dimensions == 3;
    plane->half_height = given & RADIUS ? keys->radius : keys->height / 2;
    if (reading->dimensions == 3)
        plane->half_width = given & RADIUS ? keys->radius : keys->width / 2;
    return STATUS_OK;
}
