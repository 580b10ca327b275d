// Tabulates the share of a kernel that each [porous] region fills. Walls and the lanes of openings
// take no part in that share, so rubble that is drawn up to them leaves no gap. A later region
// wins.
#include "base/memory.h"
#include "sim/geometry/period.h"
#include "sim/geometry/scene_geometry.h"
#include "sim/input/text.h"

#include <float.h>
#include <string.h>

// The usual kernel, summed over planes of the lattice.
static const float LAYERS[] = {0.027F, 0.243F, 0.46F, 0.243F, 0.027F};
enum { REACH = 2, MARGIN = 2 * REACH + 1 }; // nodes
#define MOST_RUBBLE_NODES 1e9

typedef struct {
    const Geometry *geometry;
    Solid *solids;
    Octree *octrees;
    float *filled, *room, *scratch; // for each node of one region
} Rubble;

static size_t node_count(const PorousRegion *region) {
    return (size_t)region->nodes[0] * region->nodes[1] * region->nodes[2];
}

#define FARTHEST_RUBBLE 3.0 // from the walls and bodies, over their size

static Status refuse_remote(const Geometry *geometry, const ScenePorous *region, Box drawn,
                            Report *report) {
    const Scene *scene = geometry->scene;
    if (scene->wall_count == 0 || geometry->body_tree.count == 0)
        return STATUS_OK;
    const Box rest = box_union(geometry->wall_tree.nodes[0].box, geometry->body_tree.nodes[0].box);
    const double gap =
        vec3_largest(vec3_max(vec3_sub(drawn.low, rest.high), vec3_sub(rest.low, drawn.high)));
    if (gap > FARTHEST_RUBBLE * vec3_length(box_size(rest)))
        return fail_at(
            report, (Origin){.path = scene->path, .line = region->line},
            "[porous %s] lies %.3g m from every wall and body; is a unit such as mm missing?",
            region->name, gap);
    return STATUS_OK;
}

static Status place_nodes(const Rubble *rubble, int r, PorousRegion *region, Report *report) {
    const Scene *scene = rubble->geometry->scene;
    const Solid *solid = &rubble->solids[r];
    const Box drawn = mirrors_clip(&scene->mirrors, period_clip(scene, solid_bounds(solid)), 0);
    TRY(refuse_remote(rubble->geometry, &scene->porous_regions[r], drawn, report));
    double count = 1;
    for (int a = 0; a < 3; a++) {
        const double origin = vec3_get(scene->lattice_origin, a);
        const double low =
            scene->periodic[a] ? vec3_get(scene->period_low, a) : vec3_get(drawn.low, a);
        const double high =
            scene->periodic[a] ? vec3_get(scene->period_high, a) : vec3_get(drawn.high, a);
        const double first = floor((low - origin) / scene->spacing) - MARGIN;
        const double nodes = a < scene->dimensions
                                 ? fmax(ceil((high - origin) / scene->spacing) + MARGIN - first, 1)
                                 : 1;
        region->low = vec3_with(
            region->low, a, a < scene->dimensions ? origin + (first + 0.5) * scene->spacing : 0);
        region->nodes[a] = (uint32_t)fmin(nodes, MOST_RUBBLE_NODES);
        count *= nodes;
    }
    if (count > MOST_RUBBLE_NODES)
        return fail(report, STATUS_RESOURCE,
                    "%s:%d: [porous %s] spans %.3g cells at this spacing, and may span %.3g; draw "
                    "it only where water can reach",
                    scene->path, scene->porous_regions[r].line, scene->porous_regions[r].name,
                    count, MOST_RUBBLE_NODES);
    return STATUS_OK;
}

// Of the cell around a point. A shape that is drawn up to a mirror or a seam goes on beyond it.
static double cell_share(const Scene *scene, const Solid *solid, Vec3 at) {
    const double share = fmin(0.5 - solid_distance(solid, at) / scene->spacing, 1);
    return share > 0 && solid_where_holds(solid, at) ? share : 0;
}

static bool is_in_lane(const Geometry *geometry, Vec3 at) {
    const Scene *scene = geometry->scene;
    FOR_EACH (opening, geometry->openings, geometry->openings ? scene_opening_count(scene) : 0) {
        const Vec3 place = plane_coordinates(&opening->plane, vec3_sub(at, opening->plane.center));
        if (place.z < 0 && place.z > -MARGIN * scene->spacing &&
            plane_covers(&opening->plane, place, REACH * scene->spacing))
            return true;
    }
    return false;
}

static void fill_nodes(const Rubble *rubble, int r, const PorousRegion *region) {
    const Scene *scene = rubble->geometry->scene;
    const uint32_t *nodes = region->nodes;
#pragma omp parallel for schedule(dynamic, 1024)
    for (size_t n = 0; n < node_count(region); n++) {
        const size_t row = n / nodes[0], layer = row / nodes[1];
        const Vec3 place = vec3((double)(n % nodes[0]), (double)(row % nodes[1]), (double)layer);
        const Vec3 at =
            period_wrap(scene, mirrors_fold(&scene->mirrors,
                                            vec3_add_scaled(region->low, scene->spacing, place)));
        const int wall = wall_at_start(rubble->geometry, at);
        double share = cell_share(scene, &rubble->solids[r], at), taken = 0;
        for (int later = r + 1; later < scene->porous_count && share > 0; later++)
            taken += cell_share(scene, &rubble->solids[later], at);
        rubble->room[n] =
            (wall == NONE || scene->walls[wall].motion.moves) && !is_in_lane(rubble->geometry, at);
        rubble->filled[n] = rubble->room[n] * (float)fmax(fmin(share, 1 - taken), 0);
    }
}

static void smooth(float *values, float *scratch, const PorousRegion *region, int dimensions) {
    size_t stride = 1;
    for (int a = 0; a < dimensions; stride *= region->nodes[a++]) {
        memcpy(scratch, values, node_count(region) * sizeof *values);
#pragma omp parallel for schedule(static)
        for (size_t n = 0; n < node_count(region); n++) {
            const size_t along = n / stride % region->nodes[a];
            values[n] = 0;
            for (size_t k = 0; k < COUNT_OF(LAYERS); k++)
                if (along + k >= REACH && along + k - REACH < region->nodes[a])
                    values[n] += LAYERS[k] * scratch[n + k * stride - REACH * stride];
        }
    }
}

static Status tabulate(Rubble *rubble, RubbleSites *sites, Report *report) {
    const Scene *scene = rubble->geometry->scene;
    size_t largest = 0;
    for (int r = 0; r < scene->porous_count; r++) {
        const Shape *shape = &scene->porous_regions[r].shape;
        if (shape->kind == SHAPE_MESH)
            TRY(octree_build(&rubble->octrees[r], shape->mesh, scene->dimensions, scene->spacing,
                             report));
        rubble->solids[r] = solid_from_shape(shape, scene, &rubble->octrees[r]);
        PorousRegion *region = &sites->regions[r];
        TRY(place_nodes(rubble, r, region, report));
        region->first = sites->share_count;
        sites->share_count += node_count(region);
        largest = node_count(region) > largest ? node_count(region) : largest;
    }
    TRY(NEW(sites->shares, sites->share_count, report));
    TRY(NEW(rubble->room, largest, report));
    TRY(NEW(rubble->scratch, largest, report));
    for (int r = 0; r < scene->porous_count; r++) {
        const PorousRegion *region = &sites->regions[r];
        rubble->filled = sites->shares + region->first;
        fill_nodes(rubble, r, region);
        smooth(rubble->filled, rubble->scratch, region, scene->dimensions);
        smooth(rubble->room, rubble->scratch, region, scene->dimensions);
        float most = 0;
        for (size_t n = 0; n < node_count(region); n++) {
            rubble->filled[n] /= fmaxf(rubble->room[n], FLT_MIN);
            most = fmaxf(most, rubble->filled[n]);
        }
        if (most < 0.6F)
            return fail_at(
                report, (Origin){.path = scene->path, .line = scene->porous_regions[r].line},
                "[porous %s] is nowhere two spacings thick, so water would not feel it; "
                "take a finer spacing, and see that no wall, 'where' or later region takes it",
                scene->porous_regions[r].name);
    }
    return STATUS_OK;
}

Status sample_rubble(const Geometry *geometry, RubbleSites *sites, Report *report) {
    const size_t count = (size_t)geometry->scene->porous_count;
    if (count == 0)
        return STATUS_OK;
    free(sites->regions);
    free(sites->shares);
    *sites = (RubbleSites){0};
    Rubble rubble = {.geometry = geometry};
    Status status = NEW(sites->regions, count, report);
    ATTEMPT(status, NEW(rubble.solids, count, report));
    ATTEMPT(status, NEW(rubble.octrees, count, report));
    ATTEMPT(status, tabulate(&rubble, sites, report));
    FOR_EACH (octree, rubble.octrees, count)
        free(octree->cubes);
    free(rubble.solids);
    free(rubble.octrees);
    free(rubble.room);
    free(rubble.scratch);
    return status;
}

bool rubble_holds(const Geometry *geometry, Vec3 point) {
    const Scene *scene = geometry->scene;
    double share = 0;
    FOR_EACH (region, geometry->rubble->regions, scene->porous_count) {
        const Vec3 at =
            vec3_scale(vec3_sub(period_wrap(scene, point), region->low), 1 / scene->spacing);
        bool is_within = true;
        double node = 0;
        for (int a = 2; a >= 0; a--) {
            const double along = round(vec3_get(at, a));
            is_within &= along >= 0 && along < region->nodes[a];
            node = node * region->nodes[a] + along;
        }
        share += is_within ? geometry->rubble->shares[region->first + (size_t)node] : 0;
    }
    return share > 0.4;
}
