#include "sim/geometry/wall.h"

#include "sim/input/text.h"

#include <stdlib.h>
#include <string.h>

void wall_make_shell(Wall *wall, double thickness) {
    const SolidKind *kind = wall->outer.kind;
    wall->hollow = true;
    wall->cavity = wall->outer;
    kind->grow(&wall->outer, thickness, wall->source->open_faces, 0);
    // The cavity runs out through an open face, so that no site takes that for a surface.
    kind->grow(&wall->cavity, 0, wall->source->open_faces, 2 * thickness);
    wall->cavity_bounds = solid_bounds(&wall->cavity);
}

void wall_take_lining(Wall *wall) {
    Lining *lining = &wall->lined->lining;
    wall->lining = lining;
    wall->outer.kind = &solid_mesh;
    wall->outer.shape.kind = SHAPE_MESH;
    wall->outer.shape.mesh = &lining->surface;
    wall->outer.octree = &lining->octree;
    wall_make_shell(wall, lining->thickness);
}

void wall_complete(Wall *wall) {
    const Shape *shape = &wall->source->shape;
    wall->bounds = solid_bounds(&wall->outer);
    if (shape->terrain) { // All that is under it is taken, however deep.
        Box drawn = {shape->min, shape->max};
        drawn.low = vec3_with(drawn.low, wall->outer.dimensions - 1, -LARGEST_NUMBER);
        wall->bounds = box_placed(drawn, &shape->placement);
    }
    wall->square = shape->kind == SHAPE_BOX &&
                   aligned_axis(shape->placement.rotation.row[0]) != NONE &&
                   aligned_axis(shape->placement.rotation.row[1]) != NONE;
    wall->start = motion_pose(&wall->source->motion, 0);
}

void wall_free(Wall *wall) {
    if (wall->lined) {
        lining_free(&wall->lined->lining);
        mesh_sheets_free(&wall->lined->sheets);
        mesh_free(&wall->lined->outline);
    }
    free(wall->lined);
    free(wall->octree.cubes);
    *wall = (Wall){0};
}

static bool turns(const Motion *motion) {
    for (uint32_t i = 0; i < motion->record_rows; i++)
        if (motion->record[i].value[MOTION_TURN] != 0)
            return true;
    return motion->formula[MOTION_TURN].length > 0;
}

static bool move_together(const Motion *a, const Motion *b, double tolerance) {
    if (a->moves != b->moves || a->record_rows != b->record_rows)
        return false;
    for (int channel = 0; channel < MOTION_CHANNELS; channel++) {
        if (!formula_equal(&a->formula[channel], &b->formula[channel]))
            return false;
        for (uint32_t i = 0; i < a->record_rows; i++)
            if (a->record[i].time != b->record[i].time ||
                a->record[i].value[channel] != b->record[i].value[channel])
                return false;
    }
    // Any two pivots on the same axis give the same turn.
    return !turns(a) ||
           (vec3_length(vec3_sub(a->axis, b->axis)) < 1e-12 &&
            vec3_length(vec3_cross(vec3_sub(a->pivot, b->pivot), a->axis)) < tolerance);
}

// Across the seam of a period, a wall can meet what lies anywhere along that axis.
static Box neighbourhood(const Scene *scene, const Wall *wall, double reach) {
    Box box = box_grown(wall->bounds, reach);
    for (int axis = 0; axis < 3; axis++)
        if (scene->periodic[axis] &&
            (vec3_get(box.low, axis) <= vec3_get(scene->period_low, axis) ||
             vec3_get(box.high, axis) >= vec3_get(scene->period_high, axis)))
            box = (Box){vec3_with(box.low, axis, -INFINITY), vec3_with(box.high, axis, INFINITY)};
    return box;
}

Status wall_union(WallUnion *walls, const Scene *scene, double support, const Wall *all,
                  const BoxTree *tree, int index, Report *report) {
    const Wall *wall = &all[index];
    *walls = (WallUnion){.scene = scene, .support = support, .wall = wall, .all = all};
    const Box near = neighbourhood(scene, wall, 2 * support);
    size_t cursor = 0;
    for (int other; (other = box_tree_next(tree, &near, &cursor)) != NONE;)
        if (other != index &&
            move_together(&wall->source->motion, &all[other].source->motion, wall->outer.tolerance))
            TRY(box_tree_add(&walls->others, all[other].bounds, other, report));
    return box_tree_build(&walls->others, report);
}

bool wall_is_skin(const Wall *wall) {
    const Formula *where = &wall->outer.shape.where;
    return wall->outer.shape.terrain &&
           !memchr(where->code, FORMULA_X + wall->outer.dimensions - 1, where->length);
}

Surface wall_cavity(const Wall *wall, Vec3 point, Surface *outer) {
    Surface cavity;
    if (wall->lining) {
        lining_surfaces(wall->lining, point, &cavity, outer);
        return cavity;
    }
    cavity = solid_nearest(&wall->cavity, point);
    // A mesh is slow to ask, and has grown by a margin unless it has a rim.
    *outer = wall->outer.shape.mesh && !wall->outer.is_lining
                 ? (Surface){cavity.distance - wall->outer.margin, cavity.normal}
                 : solid_nearest(&wall->outer, point);
    return cavity;
}

Surface wall_nearest(const Wall *wall, Vec3 point) {
    if (!wall->hollow)
        return solid_nearest(&wall->outer, point);
    Surface outer;
    const Surface cavity = wall_cavity(wall, point, &outer);
    if (outer.distance > -cavity.distance)
        return outer;
    return (Surface){-cavity.distance, vec3_scale(cavity.normal, -1)};
}

double wall_distance(const Wall *wall, Vec3 point) {
    if (wall->outer.shape.mesh)
        return wall_nearest(wall, point).distance;
    const double outer = solid_distance(&wall->outer, point);
    const double inner = wall->hollow ? -solid_distance(&wall->cavity, point) : outer;
    return outer > inner ? outer : inner;
}

bool wall_contains(const Wall *wall, Vec3 point) {
    const double tolerance = wall->outer.tolerance;
    if (wall->lining)
        return box_is_near(&wall->bounds, point, tolerance) &&
               wall_distance(wall, point) <= tolerance && solid_where_holds(&wall->outer, point);
    return box_is_near(&wall->bounds, point, tolerance) &&
           !(wall->hollow && solid_distance(&wall->cavity, point) < -tolerance) &&
           solid_distance(&wall->outer, point) <= tolerance &&
           solid_where_holds(&wall->outer, point);
}
