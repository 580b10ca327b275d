#include "sim/geometry/tessellation.h"

#include "base/memory.h"

enum { FEWEST_SIDES = 16, MOST_SIDES = 48 };
// Every frame has them all, so a finer mesh is drawn at the particles' own resolution.
enum { MOST_FACES = 20000 };
#define MOST_CONTOUR_CELLS 2e6

static Status add_quad(Triangles *triangles, Vec3 a, Vec3 b, Vec3 c, Vec3 d, Report *report) {
    const Triangle halves[] = {{{a, b, c}}, {{a, c, d}}};
    FOR_EACH (half, halves, 2)
        if (vec3_length(triangle_area(half)) > 0)
            TRY(triangles_add(triangles, *half, report));
    return STATUS_OK;
}

static Status add_box(Triangles *triangles, Box box, int dimensions, Report *report) {
    for (int face = dimensions == 3 ? 0 : 5; face < 6; face++) {
        const int axis = face / 2, turn = face % 2 ? 1 : 2, first = face % 2 << axis;
        const int u = 1 << (axis + turn) % 3, v = 1 << (axis + 3 - turn) % 3;
        TRY(add_quad(triangles, box_corner(box, first), box_corner(box, first + u),
                     box_corner(box, first + u + v), box_corner(box, first + v), report));
    }
    return STATUS_OK;
}

// A surface of revolution. A point of its profile has the radius as x, and the height as y.
typedef struct {
    Vec3 foot, axis, across;
    int sides;
} Lathe;

static Vec3 lathe_point(const Lathe *lathe, Vec3 profile, int side) {
    const Mat3 turn = mat3_rotation(lathe->axis, 2 * PI * (side % lathe->sides) / lathe->sides);
    return vec3_add_scaled(vec3_add_scaled(lathe->foot, profile.y, lathe->axis), profile.x,
                           mat3_apply(&turn, lathe->across));
}

static Status add_ring(Triangles *triangles, const Lathe *lathe, Vec3 from, Vec3 to,
                       Report *report) {
    for (int k = 0; k < lathe->sides; k++)
        TRY(add_quad(triangles, lathe_point(lathe, from, k), lathe_point(lathe, from, k + 1),
                     lathe_point(lathe, to, k + 1), lathe_point(lathe, to, k), report));
    return STATUS_OK;
}

static Vec3 meridian(double radius, int k, int count) {
    return vec3(k % count ? radius * sin(PI * k / count) : 0, -radius * cos(PI * k / count), 0);
}

static Status add_sphere(Triangles *triangles, const Solid *solid, int sides, Report *report) {
    const Shape *shape = &solid->shape;
    const Lathe lathe = {shape->center, vec3(0, 0, 1), vec3(1, 0, 0), sides};
    if (solid->dimensions == 2)
        return add_ring(triangles, &lathe, vec3(shape->radius, 0, 0),
                        vec3(shape->inner_radius, 0, 0), report);
    for (int k = 0, rings = sides / 2; k < rings; k++) {
        TRY(add_ring(triangles, &lathe, meridian(shape->radius, k, rings),
                     meridian(shape->radius, k + 1, rings), report));
        TRY(add_ring(triangles, &lathe, meridian(shape->inner_radius, k + 1, rings),
                     meridian(shape->inner_radius, k, rings), report));
    }
    return STATUS_OK;
}

static Status add_cylinder(Triangles *triangles, const Solid *solid, int sides, Report *report) {
    const Shape *shape = &solid->shape;
    const Lathe lathe = {shape->from, solid->axis, solid->across, sides};
    const Box section = {vec3(shape->inner_radius, 0, 0),
                         vec3(shape->radius, vec3_length(vec3_sub(shape->to, shape->from)), 0)};
    static const int corners[] = {0, 1, 3, 2, 0};
    for (int k = 0; k < 4; k++)
        TRY(add_ring(triangles, &lathe, box_corner(section, corners[k]),
                     box_corner(section, corners[k + 1]), report));
    return STATUS_OK;
}

// Where an edge meets the two heights of a slab, as x and y.
static int by_middle(const void *a, const void *b) {
    const Vec3 *first = a, *second = b;
    const double difference = first->x + first->y - second->x - second->y;
    return (difference > 0) - (difference < 0);
}

static Status fill_slab(Triangles *triangles, const Triangles *edges, double low, double high,
                        Vec3 *cuts, Report *report) {
    size_t count = 0;
    FOR_EACH (edge, edges->of, edges->count) {
        const Vec3 a = edge->corner[0], b = edge->corner[1];
        if (fmin(a.y, b.y) > low || fmax(a.y, b.y) < high)
            continue;
        const double run = (b.x - a.x) / (b.y - a.y);
        cuts[count++] = vec3(a.x + run * (low - a.y), a.x + run * (high - a.y), 0);
    }
    qsort(cuts, count, sizeof *cuts, by_middle);
    for (size_t k = 0; k + 1 < count; k += 2)
        TRY(add_quad(triangles, vec3(cuts[k].x, low, 0), vec3(cuts[k + 1].x, low, 0),
                     vec3(cuts[k + 1].y, high, 0), vec3(cuts[k].y, high, 0), report));
    return STATUS_OK;
}

// With trapezoids between the heights of the outline's corners.
static Status fill(Triangles *triangles, const Triangles *edges, Report *report) {
    Vec3 *cuts = NULL;
    TRY(NEW(cuts, edges->count, report));
    Status status = STATUS_OK;
    for (double low = -INFINITY; low < INFINITY && status == STATUS_OK;) {
        double high = INFINITY;
        FOR_EACH (edge, edges->of, edges->count)
            FOR_EACH (end, edge->corner, 2)
                high = end->y > low ? fmin(high, end->y) : high;
        status = fill_slab(triangles, edges, low, high, cuts, report);
        low = high;
    }
    free(cuts);
    return status;
}

static Status add_polygon(Triangles *edges, const Shape *shape, Report *report) {
    for (size_t k = 0; k < shape->point_count; k++)
        TRY(triangles_add(
            edges, (Triangle){{shape->points[k], shape->points[(k + 1) % shape->point_count]}},
            report));
    return STATUS_OK;
}

static Status add_mesh(Triangles *triangles, const Mesh *mesh, Report *report) {
    for (size_t face = 0; face < mesh->face_count; face++)
        TRY(triangles_add(triangles, mesh_triangle(mesh, face), report));
    return STATUS_OK;
}

static bool needs_contour(const Shape *shape, int dimensions) {
    if (shape->where.length > 0)
        return true;
    if (shape->kind == SHAPE_MESH)
        return dimensions == 2 || shape->mesh->face_count > MOST_FACES;
    return shape->kind == SHAPE_CYLINDER
               ? dimensions == 2
               : shape->kind == SHAPE_TERRAIN || shape->kind == SHAPE_POOL;
}

static Status add_contour(Triangles *triangles, const Solid *solid, double spacing,
                          Report *report) {
    const Vec3 size = box_size(solid_bounds(solid));
    const double fitting = sqrt(4 * solid->kind->measure(solid).area / MOST_FACES);
    const double least = fmax(spacing / 2, cbrt(size.x * size.y * size.z / MOST_CONTOUR_CELLS));
    if (solid->dimensions == 3)
        return contour(triangles, solid, fmax(fmin(fitting, spacing), least), report);
    Triangles edges = {0};
    Status status = contour(&edges, solid, spacing / 2, report);
    ATTEMPT(status, fill(triangles, &edges, report));
    free(edges.of);
    return status;
}

static Status add_as_drawn(Triangles *triangles, const Solid *solid, double spacing,
                           Report *report) {
    const Shape *shape = &solid->shape;
    const int sides = 4 * (int)fmin(fmax(PI * shape->radius / (2 * spacing), FEWEST_SIDES / 4.0),
                                    MOST_SIDES / 4.0);
    if (shape->kind == SHAPE_BOX)
        return add_box(triangles, (Box){shape->min, shape->max}, solid->dimensions, report);
    if (shape->kind == SHAPE_SPHERE)
        return add_sphere(triangles, solid, sides, report);
    if (shape->kind == SHAPE_CYLINDER)
        return add_cylinder(triangles, solid, sides, report);
    if (shape->kind == SHAPE_MESH)
        return add_mesh(triangles, shape->mesh, report);
    Triangles edges = {0};
    Status status = add_polygon(&edges, shape, report);
    ATTEMPT(status, fill(triangles, &edges, report));
    free(edges.of);
    return status;
}

Status tessellate(Triangles *triangles, const Shape *shape, const Scene *scene, Report *report) {
    if (shape->kind == SHAPE_POINTS)
        return STATUS_OK;
    Solid solid = solid_from_shape(shape, scene, NULL);
    solid.reach = scene->spacing;
    if (needs_contour(shape, scene->dimensions))
        return add_contour(triangles, &solid, scene->spacing, report);
    const size_t first = triangles->count;
    TRY(add_as_drawn(triangles, &solid, scene->spacing, report));
    for (size_t k = first; k < triangles->count; k++)
        FOR_EACH (corner, triangles->of[k].corner, 3)
            *corner = pose_apply(&shape->placement, *corner);
    return STATUS_OK;
}
