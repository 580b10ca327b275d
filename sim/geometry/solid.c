#include "sim/geometry/solid.h"

Solid solid_from_shape(const Shape *shape, const Scene *scene, const Octree *octree) {
    static const Octree none = {0};
    static const SolidKind *const kinds[] = {
        [SHAPE_BOX] = &solid_box,           [SHAPE_SPHERE] = &solid_sphere,
        [SHAPE_CYLINDER] = &solid_cylinder, [SHAPE_POLYGON] = &solid_polygon,
        [SHAPE_MESH] = &solid_mesh,         [SHAPE_POINTS] = &solid_mesh,
        [SHAPE_TERRAIN] = &solid_terrain,   [SHAPE_POOL] = &solid_box,
    };
    Solid solid = {.kind = kinds[shape->kind],
                   .shape = *shape,
                   .dimensions = scene->dimensions,
                   .tolerance = SAME_PLACE * scene->spacing,
                   .octree = octree ? octree : &none};
    if (solid.kind->prepare)
        solid.kind->prepare(&solid);
    return solid;
}

Box solid_bounds(const Solid *solid) {
    Box placed = box_placed(solid->kind->bounds(solid), &solid->shape.placement);
    if (solid->dimensions == 2)
        placed.low.z = placed.high.z = 0;
    return placed;
}

Surface solid_nearest(const Solid *solid, Vec3 point) {
    const Pose *placement = &solid->shape.placement;
    Surface surface = solid->kind->nearest(solid, pose_undo(placement, point));
    surface.normal = mat3_apply(&placement->rotation, surface.normal);
    return surface;
}

Face solid_face(const Solid *solid, size_t index, Vec3 point) {
    const Pose *placement = &solid->shape.placement;
    Face face = solid->kind->face(solid, index, pose_undo(placement, point));
    face.surface.normal = mat3_apply(&placement->rotation, face.surface.normal);
    face.aside = mat3_apply(&placement->rotation, face.aside);
    return face;
}
