// The sites of a wall, as deep as the kernel reaches.
#include "base/memory.h"
#include "sim/geometry/cut_cell.h"
#include "sim/geometry/period.h"
#include "sim/geometry/scan.h"
#include "sim/geometry/scene_geometry.h"
#include "sim/geometry/thin_wall.h"

#define SHALLOWEST_CUT 0.75 // spacings from the surface to the middle of a wall

static double wall_clearance(const void *context, Vec3 point) {
    const WallUnion *walls = context;
    const Scene *scene = walls->scene;
    const Wall *wall = walls->wall;
    const double radius = cell_radius(scene);
    if (wall_is_skin(wall)) {
        const double over = terrain_surface(&wall->outer, point).distance;
        // Beside the ground, the skin's edge may be nearer than its surface.
        const double in_air =
            over > radius ? fmin(over, fabs(terrain_edge(&wall->outer, point).distance)) : 0;
        return fmax(fabs(over) - walls->support, in_air) - radius;
    }
    const double distance =
        wall->lining ? lining_clearance(wall->lining, point) : wall_distance(wall, point);
    if (distance >= 0 || wall->hollow || wall->outer.shape.where.length > 0)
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

// What `where` leaves of a wall has no drawn faces to thicken.
static Status warn_of_thin_cut(const Geometry *geometry, const Wall *wall, const WallSites *sites,
                               Report *report) {
    if (wall->outer.shape.where.length == 0 || wall->hollow)
        return STATUS_OK;
    const Scene *scene = geometry->scene;
    double deepest = 0;
    FOR_EACH (site, sites->site, sites->count)
        deepest = fmax(deepest, site->depth);
    TRY(ranks_max(geometry->ranks, &deepest, 1, report));
    if (deepest < SHALLOWEST_CUT * scene->spacing)
        remark(report,
               "%s:%d: [wall %s] is cut so thin by its 'where' that it may leak, and cannot be "
               "thickened; make the formula keep at least %.3g m behind the surface",
               scene->path, wall->source->line, wall->source->name, geometry->support);
    return STATUS_OK;
}

Status sample_wall(const Geometry *geometry, int index, WallSites *sites, Report *report) {
    const Scene *scene = geometry->scene;
    WallUnion walls;
    Status status = wall_union(&walls, scene, geometry->support, geometry->walls,
                               &geometry->wall_tree, index, report);
    const Box bounds =
        walls.wall->outer.shape.terrain ? solid_bounds(&walls.wall->outer) : walls.wall->bounds;
    const Scan scan = {.origin = scene->lattice_origin,
                       .bounds = period_clip(scene, bounds),
                       .spacing = scene->spacing,
                       .dimensions = scene->dimensions,
                       .clearance = wall_clearance,
                       .make_site = make_wall_site,
                       .context = &walls,
                       .site_size = sizeof(WallSite),
                       .ranks = geometry->ranks,
                       .where.formula = &walls.wall->outer.shape.where,
                       .mirrors = scene->mirrors};
    void *found = NULL;
    if (status == STATUS_OK)
        status = scan_lattice(&scan, &found, &sites->count, report);
    free(walls.others.nodes);
    TRY(status);
    sites->site = found;
    TRY(ranks_place(geometry->ranks, sites->count, &sites->portion.before, &sites->portion.in_all,
                    report));
    if (sites->portion.in_all == 0)
        return fail(report, STATUS_INPUT,
                    "%s:%d: [wall %s] has no part that material could touch; see that no other "
                    "wall, 'open', 'where', period or mirror takes all of it",
                    scene->path, scene->walls[index].line, scene->walls[index].name);
    return warn_of_thin_cut(geometry, walls.wall, sites, report);
}
