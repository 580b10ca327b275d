#include "sim/geometry/sampling.h"

#include "base/memory.h"
#include "sim/geometry/opening.h"
#include "sim/geometry/period.h"
#include "sim/geometry/scene_geometry.h"
#include "sim/geometry/thin_wall.h"
#include "sim/input/problems.h"

static Status build_bodies(Geometry *geometry, Report *report) {
    const Scene *scene = geometry->scene;
    for (int b = 0; b < scene->body_count; b++) {
        const Shape *shape = &scene->bodies[b].shape;
        Octree *octree = &geometry->octrees[b];
        if (shape->kind == SHAPE_MESH)
            TRY(octree_build(octree, shape->mesh, scene->dimensions, scene->spacing, report));
        geometry->bodies[b] = solid_from_shape(shape, scene, octree);
        geometry->body_bounds[b] = solid_bounds(&geometry->bodies[b]);
        if (shape->kind != SHAPE_POOL) // It takes nothing from the others.
            TRY(box_tree_add(&geometry->body_tree, geometry->body_bounds[b], b, report));
    }
    return box_tree_build(&geometry->body_tree, report);
}

// A wall that starts displaced in a period may have been carried anywhere.
static Box starting_bounds(const Scene *scene, const Wall *wall) {
    const Box drawn = box_grown(wall->bounds, 2 * wall->outer.tolerance);
    if (!wall->source->motion.moves)
        return drawn;
    const Box placed = box_placed(drawn, &wall->start);
    const bool is_displaced =
        vec3_length(vec3_sub(placed.low, drawn.low)) > 0 || mat3_trace(wall->start.rotation) < 3;
    return has_period(scene) && is_displaced ? box_around(vec3(0, 0, 0), 1e300) : placed;
}

static Status build_walls(Geometry *geometry, Report *report) {
    const Scene *scene = geometry->scene;
    Material material = {.scene = scene,
                         .ranks = geometry->ranks,
                         .bodies = geometry->bodies,
                         .tree = &geometry->body_tree};
    for (int w = 0; w < scene->wall_count; w++) {
        Wall *wall = &geometry->walls[w];
        TRY(wall_from_scene(wall, &scene->walls[w], &material, geometry->support, report));
        TRY(box_tree_add(&geometry->wall_tree, wall->bounds, w, report));
        TRY(box_tree_add(&geometry->start_tree, starting_bounds(scene, wall), w, report));
    }
    TRY(box_tree_build(&geometry->wall_tree, report));
    return box_tree_build(&geometry->start_tree, report);
}

static Status build_geometry(Geometry *geometry, Report *report) {
    const Scene *scene = geometry->scene;
    const size_t body_count = (size_t)scene->body_count, wall_count = (size_t)scene->wall_count;
    TRY(NEW(geometry->bodies, body_count, report));
    TRY(NEW(geometry->body_bounds, body_count, report));
    TRY(NEW(geometry->walls, wall_count, report));
    TRY(NEW(geometry->octrees, body_count, report));
    TRY(NEW(geometry->pools, body_count, report));
    TRY(NEW(geometry->taken, body_count + wall_count, report));
    TRY(build_bodies(geometry, report));
    return build_walls(geometry, report);
}

static Status sample_opening(const Geometry *geometry, int body, Sites *sites, Report *report) {
    const Scene *scene = geometry->scene;
    const Surroundings around = {scene,
                                 geometry->support,
                                 geometry->ranks,
                                 geometry->bodies,
                                 geometry->body_bounds,
                                 geometry->walls,
                                 &geometry->wall_tree,
                                 geometry->pools};
    OpeningSites *own = &sites->openings[body - scene_first_opening(scene)];
    TRY(opening_orient(own, &around, body, report));
    TRY(opening_divide(own, &around, body, report));
    for (int w = 0; w < scene->wall_count; w++)
        if (!scene->walls[w].motion.moves)
            TRY(opening_fit_wall(own, &around, &sites->walls[w], report));
    return STATUS_OK;
}

static Status sample_all(Sites *sites, Geometry *geometry, Problems *problems) {
    const Scene *scene = geometry->scene;
    Report *report = problems->report;
    TRY(build_geometry(geometry, report));
    TRY(sample_rubble(geometry, &sites->rubble, report));
    geometry->rubble = &sites->rubble;
    TRY(NEW(sites->bodies, (size_t)scene->body_count, report));
    TRY(NEW(sites->walls, (size_t)scene->wall_count, report));
    sites->body_count = scene->body_count;
    sites->wall_count = scene->wall_count;
    TRY(NEW(sites->openings, (size_t)scene_opening_count(scene), report));
    sites->opening_count = scene_opening_count(scene);
    for (int i = 0; i < scene_first_opening(scene); i++)
        TRY(problems_take(problems, scene->bodies[i].line,
                          sample_body(geometry, i, sites, report)));
    for (int i = 0; i < scene->wall_count; i++)
        TRY(problems_take(problems, scene->walls[i].line,
                          sample_wall(geometry, i, &sites->walls[i], report)));
    for (int i = scene_first_opening(scene); i < scene->body_count; i++)
        TRY(problems_take(problems, scene->bodies[i].line,
                          sample_opening(geometry, i, sites, report)));
    geometry->openings = sites->openings;
    // Only now is it known which way they face.
    return sites->opening_count > 0 ? sample_rubble(geometry, &sites->rubble, report) : STATUS_OK;
}

Status sites_sample(Sites *sites, const Scene *scene, double support, Ranks *ranks,
                    Report *report) {
    *sites = (Sites){0};
    Geometry geometry = {.scene = scene, .support = support, .ranks = ranks};
    Problems problems = {.report = report};
    const Status status = sample_all(sites, &geometry, &problems);
    FOR_EACH (octree, geometry.octrees, scene->body_count)
        free(octree->cubes);
    FOR_EACH (pool, geometry.pools, scene->body_count)
        pool_free(pool);
    FOR_EACH (wall, geometry.walls, scene->wall_count)
        wall_free(wall);
    void *const arrays[] = {
        geometry.bodies,          geometry.body_bounds,     geometry.walls,
        geometry.body_tree.nodes, geometry.wall_tree.nodes, geometry.start_tree.nodes,
        geometry.octrees,         geometry.taken,           geometry.pools};
    for (size_t k = 0; k < COUNT_OF(arrays); k++)
        free(arrays[k]);
    return problems_finish(&problems, status);
}

static size_t overlaps_before(const Overlap *overlaps, size_t count, int body) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (overlaps[middle].body < body)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

Overlaps overlaps_of_body(const Overlap *overlaps, size_t count, int body) {
    const size_t first = overlaps_before(overlaps, count, body);
    return (Overlaps){first < count ? &overlaps[first] : NULL,
                      overlaps_before(overlaps, count, body + 1) - first};
}

void sites_free(Sites *sites) {
    for (int i = 0; i < sites->body_count; i++) {
        free(sites->bodies[i].position);
        free(sites->bodies[i].velocity);
        free(sites->bodies[i].boundary);
    }
    for (int i = 0; i < sites->wall_count; i++)
        free(sites->walls[i].site);
    FOR_EACH (opening, sites->openings, sites->opening_count)
        free(opening->cells);
    free(sites->openings);
    free(sites->rubble.regions);
    free(sites->rubble.shares);
    free(sites->bodies);
    free(sites->walls);
    free(sites->overlaps);
    *sites = (Sites){0};
}
