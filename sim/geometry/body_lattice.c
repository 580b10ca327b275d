#include "sim/geometry/body_lattice.h"

// The whole number of cells that is nearest to the box in size, with the same centre.
static Box centred_cells(Box box, double spacing) {
    const Vec3 size = vec3_scale(box_size(box), 1 / spacing);
    const Vec3 cells =
        vec3(round(size.x + SAME_PLACE), round(size.y + SAME_PLACE), round(size.z + SAME_PLACE));
    return (Box){vec3_add_scaled(box_center(box), -spacing / 2, cells),
                 vec3_add_scaled(box_center(box), spacing / 2, cells)};
}

// False if one of them is askew in that frame.
static bool mirrors_in_frame(Mirrors *found, const Scene *scene, unsigned reached,
                             const Pose *frame) {
    *found = (Mirrors){0};
    for (int a = 0; a < 3; a++) {
        if (!(reached >> a & 1))
            continue;
        const Vec3 normal = mat3_apply_transposed(
            &frame->rotation, axis_direction(a, vec3_get(scene->mirrors.side, a)));
        const int axis = aligned_axis(normal);
        if (axis == NONE)
            return false;
        found->at = vec3_with(found->at, axis, vec3_get(pose_undo(frame, scene->mirrors.at), axis));
        found->side = vec3_with(found->side, axis, round(vec3_get(normal, axis)));
    }
    return true;
}

BodyLattice body_lattice(const Solid *placed, const Scene *scene, unsigned reached) {
    const Pose unmoved = {.rotation = mat3_identity()};
    BodyLattice lattice = {placed->shape.placement, *placed, .cells = box_empty()};
    if (mirrors_in_frame(&lattice.mirrors, scene, reached, &lattice.frame))
        lattice.solid.shape.placement = unmoved;
    else
        lattice.frame = unmoved, mirrors_in_frame(&lattice.mirrors, scene, reached, &unmoved);
    const Box bounds = solid_bounds(&lattice.solid);
    lattice.cells = centred_cells(bounds, scene->spacing);
    for (int a = 0; a < 3; a++) {
        const double side = vec3_get(lattice.mirrors.side, a), at = vec3_get(lattice.mirrors.at, a);
        if (side == 0)
            continue;
        const double depth =
            mirror_distance(&lattice.mirrors, a, side > 0 ? bounds.high : bounds.low);
        const double end =
            at + side * scene->spacing * fmax(ceil(depth / scene->spacing - SAME_PLACE), 0);
        lattice.cells.low = vec3_with(lattice.cells.low, a, fmin(at, end));
        lattice.cells.high = vec3_with(lattice.cells.high, a, fmax(at, end));
    }
    return lattice;
}
