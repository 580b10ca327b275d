// The sites of a body, less those that walls and later bodies take.
#include "base/memory.h"
#include "sim/geometry/body_lattice.h"
#include "sim/geometry/packing.h"
#include "sim/geometry/period.h"
#include "sim/geometry/rigid_sites.h"
#include "sim/geometry/scan.h"
#include "sim/geometry/scene_geometry.h"
#include "sim/input/text.h"

#include <string.h>

enum { UNWANTED = NONE - 1 };

typedef struct {
    const Geometry *geometry;
    int index;
    const BodyLattice *own_lattice; // or NULL
} BodyScan;

static double body_clearance(const void *context, Vec3 point) {
    const BodyScan *scan = context;
    const Scene *scene = scan->geometry->scene;
    const Solid *solid = &scan->geometry->bodies[scan->index];
    if (scan->own_lattice)
        return solid_distance(&scan->own_lattice->solid, point) + solid->tolerance;
    double distance = solid_distance(solid, point);
    // A site on the seam is inside a shape that is drawn from one end of the period to the other.
    if (fabs(distance) <= solid->tolerance && has_period(scene))
        distance = fmax(solid_distance(solid, period_off_seam(scene, point, false)),
                        solid_distance(solid, period_off_seam(scene, point, true)));
    return distance + solid->tolerance;
}

// Bodies that move through each other at a joint both stay whole, or a hollow would come to light.
static bool may_overlap(const Scene *scene, int body, int later) {
    FOR_EACH (joint, scene->joints, scene->joint_count)
        if (joint->type != JOINT_FIXED && !joint->collides &&
            joint->bodies[joint->bodies[0] == later] == body &&
            joint->bodies[joint->bodies[0] != later] == later)
            return true;
    return scene_can_soak(scene, body, later);
}

int wall_at_start(const Geometry *geometry, Vec3 point) {
    const Scene *scene = geometry->scene;
    const Box at = {point, point};
    int first = scene->wall_count;
    size_t cursor = 0;
    for (int w; (w = box_tree_next(&geometry->start_tree, &at, &cursor)) != NONE;) {
        const Wall *wall = &geometry->walls[w];
        if (w < first &&
            wall_contains(wall, wall->source->motion.moves
                                    ? period_wrap(scene, pose_undo(&wall->start, point))
                                    : point))
            first = w;
    }
    return first < scene->wall_count ? first : NONE;
}

// The first wall, or else the last later body that takes a point; or NONE.
static int displacing_part(const Geometry *geometry, int body, Vec3 point) {
    const Scene *scene = geometry->scene;
    const int wall = wall_at_start(geometry, point);
    if (wall != NONE)
        return scene->body_count + wall;
    const Box at = {point, point};
    int last = body;
    size_t cursor = 0;
    for (int later; (later = box_tree_next(&geometry->body_tree, &at, &cursor)) != NONE;) {
        const Solid *solid = &geometry->bodies[later];
        if (later > last && !scene->bodies[later].opening &&
            solid_distance(solid, point) < -solid->tolerance && solid_where_holds(solid, point) &&
            !may_overlap(scene, body, later))
            last = later;
    }
    return last > body ? last : NONE;
}

// Where a placed site is taken to be.
static Vec3 place_of(const Geometry *geometry, Vec3 site) {
    return has_period(geometry->scene) ? period_off_seam(geometry->scene, site, false) : site;
}

// Tells whether a placed site is within the period, the mirrors and the body's `where`.
static bool is_wanted(const Geometry *geometry, int body, Vec3 site) {
    return (!has_period(geometry->scene) || period_contains(geometry->scene, site)) &&
           !mirrors_near(&geometry->scene->mirrors, site, SAME_PLACE * geometry->scene->spacing) &&
           solid_where_holds(&geometry->bodies[body], place_of(geometry, site));
}

// Fluid and soil are packed whole and cut afterwards, so that layers meet on the lattice. So was
// every body in a run that began with the early solids.
static bool is_cut_later(const Scene *scene, const SceneBody *body) {
    return body->pack &&
           (scene->has_early_solids || !has_own_lattice(&scene->materials[body->material]));
}

static bool make_body_site(const void *context, Vec3 point, void *site) {
    const BodyScan *scan = context;
    *(Vec3 *)site = point;
    if (scan->own_lattice)
        point = pose_apply(&scan->own_lattice->frame, point);
    const Scene *scene = scan->geometry->scene;
    const SceneBody *body = &scene->bodies[scan->index];
    return is_cut_later(scene, body) ||
           (body->pack ? solid_where_holds(&scan->geometry->bodies[scan->index], point)
                       : is_wanted(scan->geometry, scan->index, point));
}

static void place_sites(BodySites *sites, const Pose *placement) {
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < sites->count; i++) {
        sites->position[i] = pose_apply(placement, sites->position[i]);
        if (sites->velocity)
            sites->velocity[i] = mat3_apply(&placement->rotation, sites->velocity[i]);
    }
}

static Status copy_points(const Shape *shape, BodySites *sites, Report *report) {
    sites->count = shape->mesh->vertex_count;
    TRY(NEW(sites->position, sites->count, report));
    memcpy(sites->position, shape->mesh->vertices, sites->count * sizeof(Vec3));
    if (shape->velocities) {
        TRY(NEW(sites->velocity, sites->count, report));
        memcpy(sites->velocity, shape->velocities, sites->count * sizeof(Vec3));
    }
    place_sites(sites, &shape->placement);
    return STATUS_OK;
}

static Status fill_shape(const Geometry *geometry, int index, BodySites *sites, Report *report) {
    const Scene *scene = geometry->scene;
    const SceneBody *body = &scene->bodies[index];
    const BodyLattice own = body_lattice(&geometry->bodies[index], scene, body->mirrors);
    const BodyScan context = {geometry, index,
                              has_own_lattice(&scene->materials[body->material]) ? &own : NULL};
    Scan scan = {.origin = scene->lattice_origin,
                 .bounds = period_clip(scene, geometry->body_bounds[index]),
                 .spacing = scene->spacing,
                 .dimensions = scene->dimensions,
                 .clearance = body_clearance,
                 .make_site = make_body_site,
                 .context = &context,
                 .site_size = sizeof(Vec3),
                 .ranks = geometry->ranks,
                 .where.formula = is_cut_later(scene, body) ? NULL : &body->shape.where,
                 .mirrors = scene->mirrors};
    if (context.own_lattice) {
        scan.where.placement = &own.frame;
        scan.bounds = own.cells;
        scan.origin = scan.bounds.low;
        scan.mirrors = own.mirrors;
    }
    void *found = NULL;
    TRY(scan_lattice(&scan, &found, &sites->count, report));
    sites->position = found;
    if (body->pack)
        TRY(packing_relax(context.own_lattice ? &own.solid : &geometry->bodies[index], &scan,
                          geometry->ranks, sites->position, sites->count, report));
    if (context.own_lattice)
        place_sites(sites, &own.frame);
    return STATUS_OK;
}

typedef struct {
    Obstacles around;
    const Pool *pools;
    int body;
} PoolScan;

static double pool_clearance(const void *context, Vec3 point) {
    (void)context, (void)point;
    return -1;
}

static bool make_pool_site(const void *context, Vec3 point, void *site) {
    const PoolScan *scan = context;
    *(Vec3 *)site = point;
    return pool_takes(scan->pools, scan->body, &scan->around, point);
}

static Status fill_pool(const Geometry *geometry, int index, BodySites *sites, Report *report) {
    const Scene *scene = geometry->scene;
    const PoolScan context = {{scene, geometry->ranks, geometry->walls, geometry->bodies,
                               &geometry->start_tree, &geometry->body_tree},
                              geometry->pools,
                              index};
    TRY(pool_fill(geometry->pools, index, &context.around, report));
    const Scan scan = {.origin = scene->lattice_origin,
                       .bounds = geometry->pools[index].bounds,
                       .spacing = scene->spacing,
                       .dimensions = scene->dimensions,
                       .clearance = pool_clearance,
                       .make_site = make_pool_site,
                       .context = &context,
                       .site_size = sizeof(Vec3),
                       .ranks = geometry->ranks};
    void *found = NULL;
    TRY(scan_lattice(&scan, &found, &sites->count, report));
    sites->position = found;
    return STATUS_OK;
}

// displacing_part knows only this rank's share of a later body's points.
static Status ask_other_ranks(const Geometry *geometry, const BodySites *sites, int later,
                              int *displaced_by, Report *report) {
    const Solid *solid = &geometry->bodies[later];
    Vec3 *places = NULL;
    double *distances = NULL;
    TRY(NEW(places, sites->count, report));
    Status status = NEW(distances, sites->count, report);
    for (size_t i = 0; i < sites->count && status == STATUS_OK; i++) {
        places[i] = pose_undo(&solid->shape.placement, place_of(geometry, sites->position[i]));
        distances[i] = INFINITY;
    }
    if (status == STATUS_OK)
        status = remote_points_nearest(solid->shape.mesh, geometry->ranks, places, sites->count,
                                       solid->margin, distances, report);
    for (size_t i = 0; i < sites->count && status == STATUS_OK; i++)
        if (displaced_by[i] != UNWANTED && displaced_by[i] < later &&
            distances[i] - solid->margin < -solid->tolerance &&
            solid_where_holds(solid, place_of(geometry, sites->position[i])))
            displaced_by[i] = later;
    free(places);
    free(distances);
    return status;
}

// For each site: UNWANTED, the part that takes it, or NONE.
static Status find_displaced(const Geometry *geometry, int body, const BodySites *sites,
                             int *displaced_by, Report *report) {
    const Scene *scene = geometry->scene;
#pragma omp parallel for schedule(dynamic, 4096)
    for (size_t i = 0; i < sites->count; i++) {
        const bool is_sure = !sites->off_lattice && !has_period(scene);
        displaced_by[i] =
            is_sure || is_wanted(geometry, body, sites->position[i])
                ? displacing_part(geometry, body, place_of(geometry, sites->position[i]))
                : UNWANTED;
        if ((scene_material_of(scene, body)->traits & GRANULAR) &&
            rubble_holds(geometry, sites->position[i]))
            displaced_by[i] = UNWANTED;
    }
    for (int later = body + 1; later < scene->body_count && geometry->ranks; later++)
        if (scene->bodies[later].shape.kind == SHAPE_POINTS && !may_overlap(scene, body, later))
            TRY(ask_other_ranks(geometry, sites, later, displaced_by, report));
    return STATUS_OK;
}

// Gives the first and the last of the parts that take any, with the first negated.
static void keep_free_sites(const Geometry *geometry, BodySites *sites, const int *displaced_by,
                            double takers[2]) {
    size_t kept = 0;
    for (size_t i = 0; i < sites->count; i++) {
        if (displaced_by[i] >= 0) {
            takers[0] = fmax(takers[0], -displaced_by[i]);
            takers[1] = fmax(takers[1], displaced_by[i]);
            geometry->taken[displaced_by[i]]++;
        }
        if (displaced_by[i] != NONE || kept++ == i)
            continue;
        sites->position[kept - 1] = sites->position[i];
        if (sites->velocity)
            sites->velocity[kept - 1] = sites->velocity[i];
    }
    sites->count = kept;
}

// Drops the sites that are not wanted or are taken, and notes who took how many.
static Status remove_overlaps(const Geometry *geometry, int body, Sites *all, Report *report) {
    BodySites *sites = &all->bodies[body];
    double takers[2] = {-INFINITY, NONE};
    int *displaced_by = NULL;
    TRY(NEW(displaced_by, sites->count, report));
    const Status status = find_displaced(geometry, body, sites, displaced_by, report);
    if (status == STATUS_OK)
        keep_free_sites(geometry, sites, displaced_by, takers);
    free(displaced_by);
    TRY(status);
    TRY(ranks_max(geometry->ranks, takers, COUNT_OF(takers), report));
    if (takers[1] == NONE)
        return STATUS_OK;
    const int first = (int)-takers[0], last = (int)takers[1];
    TRY(ranks_sum(geometry->ranks, geometry->taken + first, (size_t)(last - first) + 1, report));
    for (int part = first; part <= last; part++) {
        if (geometry->taken[part] == 0)
            continue;
        TRY(MAKE_ROOM(all->overlaps, all->overlap_count, &all->overlap_capacity, report));
        all->overlaps[all->overlap_count++] = (Overlap){body, part, (size_t)geometry->taken[part]};
        geometry->taken[part] = 0;
    }
    return STATUS_OK;
}

static Status refuse_empty(const Geometry *geometry, int index, const Sites *sites,
                           Report *report) {
    const Scene *scene = geometry->scene;
    const SceneBody *body = &scene->bodies[index];
    const Origin origin = {.path = scene->path, .line = body->line};
    const Overlap *last = sites->overlap_count ? &sites->overlaps[sites->overlap_count - 1] : NULL;
    if (last && last->body == index)
        return fail_at(
            report, origin,
            "[body %s] holds no particle, since %s lies over it; walls win, and then the "
            "later body%s",
            body->name, scene_part_title(scene, last->part).text,
            last->part < scene->body_count ? "" : ". A container needs hollow = yes");
    const Box box = geometry->body_bounds[index];
    if ((scene_material_of(scene, index)->traits & GRANULAR) &&
        rubble_holds(geometry, box_center(box)))
        return fail_at(report, origin,
                       "[body %s] holds no particle, since a [porous] takes its place; a soil that "
                       "water enters needs only a 'porosity' in its [material]",
                       body->name);
    if (mirrors_near(&scene->mirrors, box.low, scene->spacing / 2) &
        mirrors_near(&scene->mirrors, box.high, scene->spacing / 2))
        return fail_at(report, origin,
                       "[body %s] lies behind %s, where only the images of the other side are; "
                       "leave it out, or draw it on that side",
                       body->name,
                       scene->geometry == AXISYMMETRIC ? "the axis or a mirror" : "a mirror");
    return fail_at(report, origin,
                   "[body %s] holds no particle at spacing %g. Its bounds are (%g, %g, %g) to (%g, "
                   "%g, %g) m; make it thicker than the spacing, and see that no 'where' or period "
                   "takes all of it",
                   body->name, scene->spacing, box.low.x, box.low.y, box.low.z, box.high.x,
                   box.high.y, box.high.z);
}

// Such a point would stand for only half a particle.
static Status refuse_points_on_mirrors(const Geometry *geometry, int index, const BodySites *sites,
                                       Report *report) {
    const Scene *scene = geometry->scene;
    const Mirrors *mirrors = &scene->mirrors;
    double counts[2] = {0, 0}; // on them, and within a spacing
    FOR_EACH (site, sites->position, mirrors_present(mirrors) ? sites->count : 0)
        for (int k = 0; k < 2; k++)
            counts[k] += mirrors_near(mirrors, mirrors_fold(mirrors, *site),
                                      (k ? 0.99 : 0.01) * scene->spacing) != 0;
    TRY(ranks_sum(geometry->ranks, counts, COUNT_OF(counts), report));
    return 2 * counts[0] <= counts[1]
               ? STATUS_OK
               : fail_at(report, (Origin){.path = scene->path, .line = scene->bodies[index].line},
                         "a layer of the points of [body %s] lies on a mirror or the axis; give it "
                         "an 'offset' of half a spacing, so that this lies between two layers",
                         scene->bodies[index].name);
}

Status sample_body(const Geometry *geometry, int index, Sites *sites, Report *report) {
    const Scene *scene = geometry->scene;
    const Shape *shape = &scene->bodies[index].shape;
    BodySites *own = &sites->bodies[index];
    const bool rigid = scene->materials[scene->bodies[index].material].model == MODEL_RIGID;
    own->off_lattice = shape->kind == SHAPE_POINTS || scene->bodies[index].pack;
    TRY(shape->kind == SHAPE_POINTS ? copy_points(shape, own, report)
        : shape->kind == SHAPE_POOL ? fill_pool(geometry, index, own, report)
                                    : fill_shape(geometry, index, own, report));
    if (shape->kind == SHAPE_POINTS)
        TRY(refuse_points_on_mirrors(geometry, index, own, report));
    TRY(remove_overlaps(geometry, index, sites, report));
    TRY(ranks_place(geometry->ranks, own->count, &own->portion.before, &own->portion.in_all,
                    report));
    if (own->portion.in_all == 0)
        return refuse_empty(geometry, index, sites, report);
    own->pool_volume = (double)own->portion.in_all * pow(scene->spacing, scene->dimensions) +
                       geometry->pools[index].volume_above;
    if (!rigid)
        return STATUS_OK;
    const Solid *solid = &geometry->bodies[index];
    const BodyLattice lattice = body_lattice(solid, scene, scene->bodies[index].mirrors);
    return rigid_sites_complete(own, solid, scene, &lattice, geometry->ranks, report);
}
