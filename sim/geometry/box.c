// The box. Its faces are numbered like the bits of SceneWall.open_faces.
#include "sim/geometry/solid.h"

static Box box_bounds(const Solid *solid) {
    return (Box){solid->shape.min, solid->shape.max};
}

static Measure box_measure(const Solid *solid) {
    const Vec3 size = vec3_sub(solid->shape.max, solid->shape.min);
    if (solid->dimensions == 2)
        return (Measure){size.x * size.y, 2 * (size.x + size.y)};
    return (Measure){size.x * size.y * size.z,
                     2 * (size.x * size.y + size.y * size.z + size.z * size.x)};
}

static Surface box_nearest(const Solid *solid, Vec3 point) {
    const Vec3 below = vec3_sub(solid->shape.min, point), above = vec3_sub(point, solid->shape.max);
    Vec3 gap = vec3_max(below, above);
    if (solid->dimensions == 2)
        gap.z = -HUGE_VAL;
    if (gap.x > 0 || gap.y > 0 || gap.z > 0) {
        const Vec3 zero = vec3(0, 0, 0);
        Vec3 away = vec3_sub(vec3_max(above, zero), vec3_max(below, zero));
        if (solid->dimensions == 2)
            away.z = 0;
        const double distance = vec3_length(away);
        if (distance > 0)
            return (Surface){distance, vec3_scale(away, 1 / distance)};
    }
    // Along an edge two faces are equally near; the broader one needs the site more.
    const Vec3 size = vec3_sub(solid->shape.max, solid->shape.min);
    const double widest = gap.x > gap.y ? gap.x : gap.y, distance = widest > gap.z ? widest : gap.z;
    int chosen = 0;
    double thinnest = HUGE_VAL;
    for (int axis = 0; axis < 3; axis++)
        if (vec3_get(gap, axis) >= distance - solid->tolerance &&
            vec3_get(size, axis) <= thinnest + solid->tolerance) {
            chosen = axis;
            thinnest = vec3_get(size, axis);
        }
    const double sign = vec3_get(below, chosen) > vec3_get(above, chosen) ? -1 : 1;
    return (Surface){distance, axis_direction(chosen, sign)};
}

static size_t box_face_count(const Solid *solid) {
    return 2 * (size_t)solid->dimensions;
}

static Face box_face(const Solid *solid, size_t index, Vec3 point) {
    const int axis = (int)(index / 2);
    const double sign = index % 2 ? 1 : -1;
    const Vec3 corner = index % 2 ? solid->shape.max : solid->shape.min;
    return (Face){
        .surface = {sign * vec3_get(vec3_sub(point, corner), axis), axis_direction(axis, sign)}};
}

static void widen(Shape *box, int axis, double down, double up) {
    box->min = vec3_add(box->min, axis_direction(axis, -down));
    box->max = vec3_add(box->max, axis_direction(axis, up));
}

static void box_grow(Solid *solid, double margin, unsigned open, double open_margin) {
    for (int axis = 0; axis < solid->dimensions; axis++)
        widen(&solid->shape, axis, open & (1U << 2 * axis) ? open_margin : margin,
              open & (2U << 2 * axis) ? open_margin : margin);
}

static bool box_thicken(Solid *solid, double thickness) {
    bool thickened = false;
    for (int axis = 0; axis < solid->dimensions; axis++) {
        const double lack =
            thickness - vec3_get(vec3_sub(solid->shape.max, solid->shape.min), axis);
        if (lack > solid->tolerance) {
            widen(&solid->shape, axis, lack / 2, lack / 2);
            thickened = true;
        }
    }
    return thickened;
}

const SolidKind solid_box = {
    .bounds = box_bounds,
    .measure = box_measure,
    .nearest = box_nearest,
    .face_count = box_face_count,
    .face = box_face,
    .grow = box_grow,
    .thicken = box_thicken,
};
