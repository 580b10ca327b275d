// A terrain: what lies under its surface and within its outline. Distances are exact within the
// solid's reach, and beyond it may be too small.
#include "sim/geometry/solid.h"
#include "sim/scene/terrain.h"

enum { FACE_TOP, FACE_EDGE, FACE_FLOOR };

// In 2-D the scene's y is the terrain's z. This is its own inverse.
static Vec3 upright(const Solid *solid, Vec3 v) {
    return solid->dimensions == 3 ? v : vec3(v.x, v.z, v.y);
}

static double reach_of(const Solid *solid) {
    return fmax(solid->reach, 2 * solid->tolerance / SAME_PLACE) + solid->margin;
}

static Surface surface_of(const Solid *solid, HeightGap gap) {
    const Vec3 normal = upright(solid, gap.normal);
    return (Surface){gap.distance - solid->margin,
                     solid->dimensions == 3 ? normal : vec3(normal.x, normal.y, 0)};
}

static Face terrain_face(const Solid *solid, size_t index, Vec3 point) {
    const Terrain *terrain = solid->shape.terrain;
    const Vec3 at = upright(solid, point);
    const HeightGap gap = index == FACE_TOP ? height_field_top(&terrain->field, at, reach_of(solid))
                          : index == FACE_EDGE
                              ? height_field_edge(&terrain->field, at, reach_of(solid))
                              : (HeightGap){terrain->floor - at.z, vec3(0, 0, -1)};
    return (Face){.surface = surface_of(solid, gap)};
}

static size_t terrain_face_count(const Solid *solid) {
    return solid->shape.terrain->has_floor ? 3 : 2;
}

// Beside the ground, the surface may be further off than what lies under it.
static Surface terrain_nearest(const Solid *solid, Vec3 point) {
    const Terrain *terrain = solid->shape.terrain;
    const Vec3 at = upright(solid, point);
    const HeightGap top = height_field_top(&terrain->field, at, reach_of(solid));
    const HeightGap edge = height_field_edge(&terrain->field, at, fabs(top.distance));
    const bool is_beside = edge.distance > 0 && isnan(height_field_at(&terrain->field, at.x, at.y));
    const Vec3 rim = vec3_add_scaled(at, -edge.distance, edge.normal);
    const bool faces_side = is_beside && !(edge.distance < solid->tolerance / SAME_PLACE &&
                                           at.z > height_field_at(&terrain->field, rim.x, rim.y));
    HeightGap nearest = faces_side || edge.distance > top.distance ? edge : top;
    if (terrain->has_floor && terrain->floor - at.z > nearest.distance)
        nearest = (HeightGap){terrain->floor - at.z, vec3(0, 0, -1)};
    return surface_of(solid, nearest);
}

static Box terrain_box(const Solid *solid) {
    return box_grown((Box){solid->shape.min, solid->shape.max}, solid->margin);
}

// The area is that of its surface alone.
static Measure terrain_measure(const Solid *solid) {
    const Terrain *terrain = solid->shape.terrain;
    const HeightField *field = &terrain->field;
    const double width = solid->dimensions == 3 ? 1 : field->heights.dy;
    return (Measure){field->cover * (field->mean_height - terrain->floor) / width,
                     field->area / width};
}

static void terrain_grow(Solid *solid, double margin, unsigned open, double open_margin) {
    (void)open, (void)open_margin;
    solid->margin += margin;
}

static bool terrain_thicken(Solid *solid, double thickness) {
    (void)solid, (void)thickness;
    return false;
}

Surface terrain_surface(const Solid *solid, Vec3 point) {
    return solid_face(solid, FACE_TOP, point).surface;
}

Surface terrain_edge(const Solid *solid, Vec3 point) {
    return solid_face(solid, FACE_EDGE, point).surface;
}

const SolidKind solid_terrain = {
    .bounds = terrain_box,
    .measure = terrain_measure,
    .nearest = terrain_nearest,
    .face_count = terrain_face_count,
    .face = terrain_face,
    .grow = terrain_grow,
    .thicken = terrain_thicken,
};
