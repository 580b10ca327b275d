#include "sim/scene/shape.h"

#include "base/memory.h"
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/shape_file.h"
#include "sim/scene/terrain.h"

#include <stdlib.h>

static const Words planes = {LIST("automatic", "xy", "xz", "yz")};
static const Words shapes = {
    LIST("box", "sphere", "cylinder", "polygon", "mesh", "points", "terrain", "pool")};
static const Words gaps = {LIST("hole", "fill")};

// clang-format off
const Key shape_keys[] = {
    {"shape", VALUE_CHOICE, AT(variant), .words = &shapes, .example = "box", .selects = true,
     .meaning = "its form; in 2-D a sphere is a disc, and a cylinder a rectangle"},
    {"min", VALUE_VECTOR, AT(shape.min), AS_LENGTH, .example = "ITS LOW CORNER", .variants = BOX,
     .meaning = "the low corner"},
    {"max", VALUE_VECTOR, AT(shape.max), AS_LENGTH, .example = "ITS HIGH CORNER", .variants = BOX,
     .meaning = "the high corner"},
    {"center", VALUE_VECTOR, AT(shape.center), AS_LENGTH, .example = "A POINT", .variants = SPHERE,
     .meaning = "its centre"},
    {"from", VALUE_VECTOR, AT(shape.from), AS_LENGTH, .example = "ONE END OF ITS AXIS", .variants = CYLINDER,
     .meaning = "one end of its axis"},
    {"to", VALUE_VECTOR, AT(shape.to), AS_LENGTH, .example = "THE OTHER END OF ITS AXIS", .variants = CYLINDER,
     .meaning = "the other end"},
    {"radius", VALUE_NUMBER, AT(shape.radius), AS_LENGTH, &positive, .example = "0.1", .variants = SPHERE | CYLINDER,
     .meaning = "of its outside"},
    {"inner_radius", VALUE_NUMBER, AT(shape.inner_radius), AS_LENGTH, &not_negative, .fallback = "0", .variants = SPHERE | CYLINDER,
     .meaning = "of its bore"},
    {"points", VALUE_POINTS, AT(shape), AS_LENGTH, .example = "0 0  1 0  0 1", .variants = POLYGON, .needs_2d = true,
     .meaning = "x y pairs, in either direction around the outline; 2-D only"},
    {"file", VALUE_PATH, .example = "ITS PATH", .variants = MESH | POINTS | TERRAIN,
     .meaning = "STL, OBJ, PLY or legacy VTK for a mesh; CSV, legacy VTK or a compressed frame for points; ESRI ASCII, GeoTIFF, XYZ or a mesh for terrain"},
    {"scale", VALUE_SCALE, AT(shape.scale), AS_LENGTH, &positive, .fallback = "1", .variants = MESH | POINTS | TERRAIN,
     .meaning = "the file's unit of length, such as 0.001 or mm"},
    {"section", VALUE_CHOICE, AT(mesh_plane), .words = &planes, .variants = MESH | TERRAIN, .needs_2d = true,
     .meaning = "in 2-D, the plane of the file whose two axes become x and y"},
    {"section_at", VALUE_NUMBER, AT(section_at), AS_LENGTH, &any, .fallback = "the middle", .variants = TERRAIN, .needs_2d = true,
     .meaning = "where that plane lies on the file's third axis"},
    {"no_data", VALUE_SWITCH, AT(fills_gaps), .words = &gaps, .variants = TERRAIN,
     .meaning = "cells without data have no ground; fill bridges the gaps that do not reach the edge"},
    {"angle", VALUE_NUMBER, AT(angle), AS_ANGLE, .fallback = "0",
     .meaning = "a right-handed turn; anticlockwise in 2-D"},
    {"axis", VALUE_DIRECTION, AT(axis), .fallback = "0 0 1", .needs_3d = true,
     .meaning = "of that turn"},
    {"pivot", VALUE_VECTOR, AT(pivot), AS_LENGTH, .fallback = "the centre of its bounding box",
     .meaning = "of that turn"},
    {"offset", VALUE_VECTOR, AT(offset), AS_LENGTH,
     .meaning = "a shift after the turn"},
    {"where", VALUE_FIELD, AT(shape.where),
     .meaning = "keeps the sites, as placed, at which it holds"},
    {0},
};
// clang-format on

// Sampling thickens a solid wall, and a load's region need only hold a surface.
static bool may_be_sheet(const Section *section, const SectionValues *values) {
    return (section->kind == SECTION_WALL && !values->wall.hollow) || section->kind == SECTION_LOAD;
}

static Status check_box(const Reading *reading, const Section *section,
                        const SectionValues *values) {
    for (int axis = 0; axis < reading->dimensions; axis++) {
        const double low = vec3_get(values->shape.min, axis),
                     high = vec3_get(values->shape.max, axis);
        if (high < low || (high == low && !may_be_sheet(section, values)))
            return fail_at(reading->report, section_origin(section, "max"),
                           "'max' must be above 'min' on every axis, but %c runs from %g to %g",
                           'x' + axis, low, high);
    }
    return STATUS_OK;
}

static Status check_radii(const Reading *reading, const Section *section,
                          const SectionValues *values) {
    const Shape *shape = &values->shape;
    if (shape->inner_radius > shape->radius ||
        (shape->inner_radius == shape->radius && !may_be_sheet(section, values)))
        return fail_at(reading->report, section_origin(section, "inner_radius"),
                       "'inner_radius' is %g; it must be below 'radius', which is %g",
                       shape->inner_radius, shape->radius);
    return STATUS_OK;
}

static Status check_cylinder(const Reading *reading, const Section *section,
                             const SectionValues *values) {
    const Vec3 span = vec3_sub(values->shape.to, values->shape.from);
    const double length = vec3_length(span);
    if (length < 1e-100)
        return fail_at(reading->report, section_origin(section, "to"),
                       "'from' and 'to' are the same point; give the two ends of the axis");
    unsigned ends = 0;
    for (int axis = 0; axis < 3; axis++)
        if (fabs(vec3_get(span, axis)) > (1 - 1e-12) * length)
            ends = 3U << (2 * axis);
    if (values->wall.open_faces & ~ends)
        return fail_at(reading->report, section_origin(section, "open"),
                       "only a cylinder's ends can be open, named by the coordinate axis that it "
                       "is drawn along; draw it along one, and tilt it with 'angle'");
    return check_radii(reading, section, values);
}

// Positive if `point` is left of the line from `a` to `b`, and 0 if on it to within rounding.
static double side_of(Vec3 a, Vec3 b, Vec3 point) {
    const Vec3 edge = vec3_sub(b, a);
    const double cross = vec3_cross(edge, vec3_sub(point, a)).z;
    return fabs(cross) > 1e-9 * vec3_dot(edge, edge) ? cross : 0;
}

// Also drops repeated corners, such as a last one that closes the outline.
static Status check_polygon(const Reading *reading, const Section *section, SectionValues *values) {
    if (reading->dimensions != 2)
        return fail_at(
            reading->report, section_origin(section, "shape"),
            "a polygon needs dimensions = 2; in 3-D, tilt a box with 'angle' and 'axis'");
    const Origin origin = section_origin(section, "points");
    Vec3 *points = values->shape.points;
    size_t count = 1;
    for (size_t i = 1; i < values->shape.point_count; i++)
        if (vec3_length(vec3_sub(points[i], points[count - 1])) > 0)
            points[count++] = points[i];
    if (count > 1 && vec3_length(vec3_sub(points[count - 1], points[0])) == 0)
        count--;
    if (count < 3)
        return fail_at(reading->report, origin, "a polygon needs at least 3 different corners");
    for (size_t i = 0; i < count; i++)
        for (size_t k = i + 2; k < count; k++) {
            const Vec3 a = points[i], b = points[i + 1], c = points[k], d = points[(k + 1) % count];
            if (side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0)
                return fail_at(reading->report, origin,
                               "the edges from (%g, %g) and from (%g, %g) cross; list the corners "
                               "in order around the outline",
                               a.x, a.y, c.x, c.y);
        }
    values->shape.point_count = count;
    return STATUS_OK;
}

// Until it is filled, a small box stands for it, by which thin walls find their wet side.
static Status check_pool(const Reading *reading, const Section *section, SectionValues *values) {
    Shape *shape = &values->shape;
    const int up = reading->dimensions - 1;
    if (section->kind != SECTION_BODY)
        return fail_at(reading->report, section_origin(section, "shape"),
                       "only a [body] can be a pool; use shape = box, or another");
    if (values->scene.periodic[up])
        return fail_at(
            reading->report, section_origin(section, "shape"),
            "a pool has no level in a scene with periodic_%c; use shape = box, or another",
            'x' + up);
    if (vec3_get(shape->center, up) > shape->level)
        return fail_at(
            reading->report, section_origin(section, "at"),
            "'at' is a point in the pool, so its %c must not be above 'level', which is %g",
            'x' + up, shape->level);
    const Vec3 reach = vec3_scale(vec3(1, 1, up == 2), values->scene.spacing);
    shape->min = vec3_sub(shape->center, reach);
    shape->max = vec3_add(shape->center, reach);
    return STATUS_OK;
}

Vec3 shape_center(const Shape *shape) {
    Vec3 a = shape->center, b = shape->center;
    switch (shape->kind) {
    case SHAPE_SPHERE:
    case SHAPE_POOL:
        break;
    case SHAPE_BOX:
    case SHAPE_TERRAIN:
        a = shape->min;
        b = shape->max;
        break;
    case SHAPE_CYLINDER:
        a = shape->from;
        b = shape->to;
        break;
    case SHAPE_POLYGON:
        a = b = shape->points[0];
        for (size_t i = 1; i < shape->point_count; i++) {
            a = vec3_min(a, shape->points[i]);
            b = vec3_max(b, shape->points[i]);
        }
        break;
    case SHAPE_MESH:
    case SHAPE_POINTS:
        return box_center(shape->mesh->bounds);
    }
    return vec3_scale(vec3_add(a, b), 0.5);
}

static Pose placement_about(const SectionValues *values, Vec3 pivot) {
    const Mat3 rotation = mat3_rotation(values->axis, values->angle * (PI / 180));
    return (Pose){.rotation = rotation,
                  .offset =
                      vec3_add(values->offset, vec3_sub(pivot, mat3_apply(&rotation, pivot)))};
}

static Status place(const Reading *reading, const Section *section, SectionValues *values) {
    const Entry *axis = section_entry(section, "axis"), *pivot = section_entry(section, "pivot");
    const Entry *idle = axis ? axis : pivot;
    if (idle && !section_entry(section, "angle"))
        return fail_at(reading->report, idle->origin,
                       "'%s' does nothing without 'angle'; add the angle in degrees%s", idle->key,
                       section->kind == SECTION_WALL
                           ? ", or for a moving wall use 'turn_axis' and 'turn_pivot'"
                           : "");
    Shape *shape = &values->shape;
    shape->placement = placement_about(values, pivot ? values->pivot : shape_center(shape));
    if (shape->xy_mesh)
        shape->xy_placement =
            placement_about(values, pivot ? values->pivot : box_center(shape->xy_mesh->bounds));
    return STATUS_OK;
}

Status shape_complete(const Reading *reading, const Section *section, SectionValues *values,
                      Shape *shape) {
    values->shape.kind = (ShapeKind)values->variant;
    switch (values->shape.kind) {
    case SHAPE_BOX:
        TRY(check_box(reading, section, values));
        break;
    case SHAPE_SPHERE:
        TRY(check_radii(reading, section, values));
        break;
    case SHAPE_CYLINDER:
        TRY(check_cylinder(reading, section, values));
        break;
    case SHAPE_POLYGON:
        TRY(check_polygon(reading, section, values));
        break;
    case SHAPE_MESH:
    case SHAPE_POINTS:
        TRY(shape_file_read(reading, section, values));
        break;
    case SHAPE_TERRAIN:
        TRY(terrain_read(reading, section, values));
        break;
    case SHAPE_POOL:
        TRY(check_pool(reading, section, values));
        break;
    }
    TRY(place(reading, section, values));
    *shape = values->shape;
    values->shape = (Shape){0};
    return STATUS_OK;
}

Status region_complete(const Reading *reading, const Section *section, SectionValues *values,
                       Shape *shape) {
    if (values->variant == SHAPE_POINTS)
        return fail_at(reading->report, section_origin(section, "shape"),
                       "%s is a volume; use shape = box, or another", section->title);
    return shape_complete(reading, section, values, shape);
}

static void release_mesh(Mesh *mesh) {
    if (mesh)
        mesh_free(mesh);
    free(mesh);
}

void shape_take_xy_section(Shape *shape) {
    if (!shape->xy_mesh)
        return;
    release_mesh(shape->mesh);
    shape->mesh = shape->xy_mesh;
    shape->placement = shape->xy_placement;
    shape->xy_mesh = NULL;
}

Status shape_take_header_point(Shape *shape, const Ranks *ranks, Report *report) {
    if (shape->numbered_columns == 0)
        return STATUS_OK;
    const Vec3 point = vec3_scale(vec3(0, 1, shape->numbered_columns == 3 ? 2 : 0), shape->scale);
    const size_t added = ranks_leads(ranks), count = shape->mesh->vertex_count + added;
    const Box bounds = box_with(shape->mesh->bounds, point);
    Vec3 *points = NULL;
    TRY(NEW(points, count + 1, report));
    points[0] = point;
    for (size_t k = added; k < count; k++)
        points[k] = shape->mesh->vertices[k - added];
    mesh_free(shape->mesh);
    const Status status = mesh_from_points(shape->mesh, points, count, bounds, report);
    free(points);
    shape->portion = (Portion){shape->portion.before + !added, shape->portion.in_all + 1};
    shape->numbered_columns = 0;
    return status;
}

void shape_free(Shape *shape) {
    release_mesh(shape->mesh);
    release_mesh(shape->xy_mesh);
    terrain_free(shape->terrain);
    free(shape->velocities);
    free(shape->points);
    *shape = (Shape){0};
}
