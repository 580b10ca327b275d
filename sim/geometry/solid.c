#include "sim/geometry/solid.h"

Solid solid_from_shape(const Shape *shape, const Scene *scene) {
    static const SolidKind *const kinds[] = {
        [SHAPE_BOX] = &solid_box,
        [SHAPE_SPHERE] = &solid_sphere,
        [SHAPE_CYLINDER] = &solid_cylinder,
        [SHAPE_POLYGON] = &solid_polygon,
    };
    Solid solid = {.kind = kinds[shape->kind],
                   .shape = *shape,
                   .dimensions = scene->dimensions,
                   .tolerance = SAME_PLACE * scene->spacing};
    if (solid.kind->prepare)
        solid.kind->prepare(&solid);
    return solid;
}

Box solid_bounds(const Solid *solid) {
    const Box drawn = solid->kind->bounds(solid);
    const Vec3 first = pose_apply(&solid->shape.placement, drawn.low);
    Box placed = {first, first};
    for (int corner = 1; corner < 8; corner++) {
        const Vec3 point =
            pose_apply(&solid->shape.placement, vec3(corner & 1 ? drawn.high.x : drawn.low.x,
                                                     corner & 2 ? drawn.high.y : drawn.low.y,
                                                     corner & 4 ? drawn.high.z : drawn.low.z));
        placed.low = vec3_min(placed.low, point);
        placed.high = vec3_max(placed.high, point);
    }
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
