#include "sim/geometry/sampling.h"

#include "base/memory.h"
#include "sim/geometry/budget.h"
#include "sim/geometry/cut_cell.h"
#include "sim/geometry/exposure.h"
#include "sim/geometry/period.h"
#include "sim/geometry/scan.h"

typedef struct {
    const Scene *scene;
    double support;
    Solid *bodies;
    Box *body_bounds;
    Wall *walls;
    const Wall **wall_scratch;
} Geometry;

typedef struct {
    const Geometry *geometry;
    int index;
    bool own_lattice; // the lattice is in the frame that the body is drawn in
} BodyScan;

static double body_clearance(const void *context, Vec3 point) {
    const BodyScan *scan = context;
    const Scene *scene = scan->geometry->scene;
    const Solid *solid = &scan->geometry->bodies[scan->index];
    if (scan->own_lattice)
        return solid->kind->nearest(solid, point).distance + solid->tolerance;
    double distance = solid_distance(solid, point);
    // A site on the seam is inside a shape that is drawn from one end of the period to the other.
    if (fabs(distance) <= solid->tolerance && has_period(scene))
        distance = fmax(solid_distance(solid, period_off_seam(scene, point, false)),
                        solid_distance(solid, period_off_seam(scene, point, true)));
    return distance + solid->tolerance;
}

// By a wall, where that is at time 0, or by a later body.
static bool is_taken(const Geometry *geometry, int body, Vec3 point) {
    const Scene *scene = geometry->scene;
    for (const Wall *wall = geometry->walls; wall < geometry->walls + scene->wall_count; wall++)
        if (wall_contains(wall, wall->source->motion.moves
                                    ? period_wrap(scene, pose_undo(&wall->start, point))
                                    : point))
            return true;
    for (int later = body + 1; later < scene->body_count; later++) {
        const Solid *solid = &geometry->bodies[later];
        if (box_is_near(&geometry->body_bounds[later], point, 0) &&
            solid_distance(solid, point) < -solid->tolerance && solid_where_holds(solid, point))
            return true;
    }
    return false;
}

static bool make_body_site(const void *context, Vec3 point, void *site) {
    const BodyScan *scan = context;
    const Solid *solid = &scan->geometry->bodies[scan->index];
    if (scan->own_lattice)
        point = pose_apply(&solid->shape.placement, point);
    *(Vec3 *)site = point;
    const Scene *scene = scan->geometry->scene;
    if (has_period(scene)) {
        if (!period_contains(scene, point))
            return false;
        point = period_off_seam(scene, point, false);
    }
    return solid_where_holds(solid, point) && !is_taken(scan->geometry, scan->index, point);
}

// The whole number of cells that is nearest to the box in size, with the same centre.
static Box centred_cells(Box box, double spacing) {
    const Vec3 size = vec3_scale(vec3_sub(box.high, box.low), 1 / spacing);
    const Vec3 cells =
        vec3(round(size.x + SAME_PLACE), round(size.y + SAME_PLACE), round(size.z + SAME_PLACE));
    const Vec3 center = vec3_scale(vec3_add(box.low, box.high), 0.5);
    return (Box){vec3_step(center, -spacing / 2, cells), vec3_step(center, spacing / 2, cells)};
}

static Status sample_body(const Geometry *geometry, int index, BodySites *sites, Report *report) {
    const Scene *scene = geometry->scene;
    const SceneBody *body = &scene->bodies[index];
    const Solid *solid = &geometry->bodies[index];
    const BodyScan context = {geometry, index, has_own_lattice(&scene->materials[body->material])};
    Scan scan = {.bounds = period_clip(scene, geometry->body_bounds[index]),
                 .spacing = scene->spacing,
                 .dimensions = scene->dimensions,
                 .clearance = body_clearance,
                 .make_site = make_body_site,
                 .context = &context,
                 .site_size = sizeof(Vec3)};
    if (context.own_lattice) {
        scan.bounds = centred_cells(solid->kind->bounds(solid), scene->spacing);
        scan.origin = scan.bounds.low;
    }
    void *found = NULL;
    TRY(scan_lattice(&scan, &found, &sites->count, report));
    sites->position = found;
    if (sites->count == 0)
        return fail(report, STATUS_INPUT,
                    "%s:%d: [body %s] holds no particle at spacing %g; make it thicker than the "
                    "spacing, and see that no wall, later body, 'where' or period takes all of it",
                    scene->path, body->line, body->name, scene->spacing);
    return STATUS_OK;
}

static double wall_clearance(const void *context, Vec3 point) {
    const WallUnion *walls = context;
    const Scene *scene = walls->scene;
    const Wall *wall = walls->wall;
    const double distance = wall_distance(wall, point), radius = cell_radius(scene);
    if (distance >= 0 || wall->source->hollow || wall->outer.shape.where.length > 0)
        return distance - radius;
    double depth = -distance;
    for (int face = 0; face < 6; face++)
        if (scene->periodic[face / 2])
            depth = fmin(depth, -period_seam(scene, face, point).distance);
    return depth - walls->support - radius;
}

static bool make_wall_site(const void *context, Vec3 point, void *memory) {
    const WallUnion *walls = context;
    WallSite *site = memory;
    return cut_cell(walls, point, site) && solid_where_holds(&walls->wall->outer, site->position) &&
           exposure_find(walls, site);
}

static Status sample_wall(const Geometry *geometry, int index, WallSites *sites, Report *report) {
    const Scene *scene = geometry->scene;
    const WallUnion walls =
        wall_union(scene, geometry->support, geometry->walls, index, geometry->wall_scratch);
    const Scan scan = {.bounds = period_clip(scene, walls.wall->bounds),
                       .spacing = scene->spacing,
                       .dimensions = scene->dimensions,
                       .clearance = wall_clearance,
                       .make_site = make_wall_site,
                       .context = &walls,
                       .site_size = sizeof(WallSite)};
    void *found = NULL;
    TRY(scan_lattice(&scan, &found, &sites->count, report));
    sites->site = found;
    if (sites->count == 0)
        return fail(report, STATUS_INPUT,
                    "%s:%d: [wall %s] has no part that material could touch; see that no other "
                    "wall, 'open', 'where' or period takes all of it",
                    scene->path, scene->walls[index].line, scene->walls[index].name);
    return STATUS_OK;
}

static Status sample_all(Sites *sites, Geometry *geometry, Report *report) {
    const Scene *scene = geometry->scene;
    const size_t body_count = (size_t)scene->body_count, wall_count = (size_t)scene->wall_count;
    TRY(NEW(geometry->bodies, body_count, report));
    TRY(NEW(geometry->body_bounds, body_count, report));
    TRY(NEW(geometry->walls, wall_count, report));
    TRY(NEW(geometry->wall_scratch, wall_count, report));
    for (size_t i = 0; i < body_count; i++) {
        geometry->bodies[i] = solid_from_shape(&scene->bodies[i].shape, scene);
        geometry->body_bounds[i] = solid_bounds(&geometry->bodies[i]);
    }
    for (size_t i = 0; i < wall_count; i++)
        geometry->walls[i] = wall_from_scene(scene, &scene->walls[i], geometry->support, report);
    TRY(budget_check(scene, geometry->bodies, geometry->walls, geometry->support, report));

    TRY(NEW(sites->bodies, body_count, report));
    TRY(NEW(sites->walls, wall_count, report));
    sites->body_count = scene->body_count;
    sites->wall_count = scene->wall_count;
    for (int i = 0; i < scene->body_count; i++)
        TRY(sample_body(geometry, i, &sites->bodies[i], report));
    for (int i = 0; i < scene->wall_count; i++)
        TRY(sample_wall(geometry, i, &sites->walls[i], report));
    return STATUS_OK;
}

Status sites_sample(Sites *sites, const Scene *scene, double support, Report *report) {
    *sites = (Sites){0};
    Geometry geometry = {.scene = scene, .support = support};
    const Status status = sample_all(sites, &geometry, report);
    free(geometry.bodies);
    free(geometry.body_bounds);
    free(geometry.walls);
    free(geometry.wall_scratch);
    return status;
}

void sites_free(Sites *sites) {
    for (int i = 0; i < sites->body_count; i++)
        free(sites->bodies[i].position);
    for (int i = 0; i < sites->wall_count; i++)
        free(sites->walls[i].site);
    free(sites->bodies);
    free(sites->walls);
    *sites = (Sites){0};
}
