#include "sim/scene/plane_keys.h"

#include "sim/scene/sections/key_rows.h"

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

static const Entry *first_of(const Section *section, const char *const *names) {
    for (; *names; names++)
        if (section_entry(section, *names))
            return section_entry(section, *names);
    return NULL;
}

bool plane_is_given(const Section *section) {
    return first_of(section, LIST("min", "max", "center", "radius", "width", "height", "normal"));
}

// The section must have all of `needed`, and none of `others`.
static Status check_form(const Reading *reading, const Section *section, const char *const *needed,
                         const char *const *others) {
    const Entry *other = first_of(section, others);
    if (other)
        return fail_at(reading->report, other->origin,
                       "the plane has '%s', so '%s' has no part in it; leave it out",
                       first_of(section, needed)->key, other->key);
    for (; *needed; needed++)
        if (!section_entry(section, *needed))
            return fail_at(reading->report, section->origin,
                           "%s lacks '%s'. A plane has either min and max, equal on one axis, or "
                           "center, normal and radius%s",
                           section->title, *needed,
                           reading->dimensions == 3 ? " (or width and height)" : "");
    return STATUS_OK;
}

Status plane_complete(const Reading *reading, const Section *section, const PlaneKeys *keys,
                      ScenePlane *place) {
    const char *const *centred = LIST("center", "radius", "width", "height");
    place->has_normal = section_entry(section, "normal");
    if (first_of(section, LIST("min", "max")) || !first_of(section, centred)) {
        TRY(check_form(reading, section, LIST("min", "max"), centred));
        return between_corners(reading, section, keys, place);
    }
    const bool has_radius =
        section_entry(section, "radius") || !first_of(section, LIST("width", "height"));
    TRY(has_radius ? check_form(reading, section, LIST("radius", "center", "normal"),
                                LIST("width", "height"))
                   : check_form(reading, section, LIST("width", "height", "center", "normal"),
                                LIST("radius")));
    Plane *plane = &place->plane;
    *plane = plane_facing(keys->center, keys->normal, reading->dimensions);
    plane->is_round = has_radius && reading->dimensions == 3;
    plane->half_height = has_radius ? keys->radius : keys->height / 2;
    if (reading->dimensions == 3)
        plane->half_width = has_radius ? keys->radius : keys->width / 2;
    return STATUS_OK;
}
