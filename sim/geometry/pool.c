// The flood goes from column to column, by runs of free cells. It never enters a run that has
// nothing under it, so it ends where the ground does.
#include "sim/geometry/pool.h"

#include "base/memory.h"
#include "sim/geometry/period.h"
#include "sim/input/text.h"
#include "sim/setup/budget.h"

// In spacings.
#define SHALLOW_POOL 3.0   // on average: the kernel's radius
#define NOTABLE_LEVEL 0.1  // between the level and the top of the particles
#define LONGEST_STRIDE 1e9 // of one step down a column

#define LEAST_PARTICLE_BYTES 200 // on the host

typedef struct {
    Pool *pool;
    const Obstacles *around;
    const Scene *scene;
    const SceneBody *body;
    int up;
    double level;
    int64_t end, bottom; // the layers over the highest, and under everything
    size_t *pending, pending_count, pending_capacity;
    double cells, columns, open_columns; // the last reach up to the level
    int64_t spill_floor;                 // of the lowest run from which it spills,
    Vec3 spill;                          // and that one's place
} Flood;

static Cell cell_of(const Scene *scene, Vec3 at) {
    at = vec3_scale(vec3_sub(at, scene->lattice_origin), 1 / scene->spacing);
    return (Cell){{(int64_t)floor(at.x), (int64_t)floor(at.y), (int64_t)floor(at.z)}};
}

static Vec3 site_of(const Scene *scene, Cell column, int64_t layer) {
    column.index[scene->dimensions - 1] = layer;
    const double z = scene->dimensions == 3 ? (double)column.index[2] + 0.5 : 0;
    return vec3_add_scaled(scene->lattice_origin, scene->spacing,
                           vec3((double)column.index[0] + 0.5, (double)column.index[1] + 0.5, z));
}

static bool holds_back(const Scene *scene, int body) {
    return scene_material_of(scene, body)->model != MODEL_FLUID && !scene_is_porous(scene, body) &&
           scene->bodies[body].shape.kind != SHAPE_POINTS;
}

// How far under a point all stays as it is there: free if this is above 0, and otherwise taken.
static double clearance_at(const Flood *flood, Vec3 point) {
    const Obstacles *around = flood->around;
    const double little = SAME_PLACE * flood->scene->spacing;
    const Box below = {vec3_with(point, flood->up, -INFINITY), point};
    double clearance = INFINITY;
    size_t cursor = 0;
    for (int w; (w = box_tree_next(around->wall_tree, &below, &cursor)) != NONE;) {
        const Wall *wall = &around->walls[w];
        const bool moves = wall->source->motion.moves;
        const Vec3 at = moves ? period_wrap(flood->scene, pose_undo(&wall->start, point)) : point;
        const double distance = wall_distance(wall, at);
        const bool is_plain = wall->outer.shape.where.length == 0 && !wall->lining &&
                              !(moves && has_period(flood->scene));
        if (distance <= little && wall_contains(wall, at))
            return is_plain ? fmin(distance, 0) : 0;
        clearance =
            fmin(clearance, moves && has_period(flood->scene) ? little : fmax(distance, little));
    }
    cursor = 0;
    for (int b; (b = box_tree_next(around->body_tree, &below, &cursor)) != NONE;) {
        const Solid *solid = &around->bodies[b];
        const double distance =
            holds_back(flood->scene, b) ? solid_distance(solid, point) : INFINITY;
        if (distance < -little && solid_where_holds(solid, point))
            return solid->shape.where.length == 0 ? distance : 0;
        clearance = fmin(clearance, fmax(distance, little));
    }
    return clearance;
}

static Status add_cells(Flood *flood, Cell column, size_t first, int64_t low, int64_t end,
                        Report *report) {
    Pool *pool = flood->pool;
    if (pool->run_count == first || pool->runs[pool->run_count - 1].low != end) {
        TRY(MAKE_ROOM(pool->runs, pool->run_count, &pool->run_capacity, report));
        pool->runs[pool->run_count++] = (FreeRun){column, .end = end};
    }
    pool->runs[pool->run_count - 1].low = low;
    pool->runs[pool->run_count - 1].has_floor = low > flood->bottom;
    return STATUS_OK;
}

// Gives the column's runs, from the top down, and finds them if that has not been done.
static Status survey_column(Flood *flood, Cell column, size_t *first, size_t *end, Report *report) {
    Pool *pool = flood->pool;
    const Scene *scene = flood->scene;
    const Solid *own = &flood->around->bodies[flood->body - scene->bodies];
    const size_t known = pool->columns.count;
    LatticeEntry *entry = NULL;
    TRY(lattice_map_take(&pool->columns, column, &entry, report));
    if (pool->columns.count > known)
        entry->number = (int64_t)pool->run_count;
    *first = (size_t)entry->number;
    for (int64_t top = flood->end; pool->columns.count > known && top > flood->bottom;) {
        const double clearance = clearance_at(flood, site_of(scene, column, top - 1));
        const double cells =
            fmin(fabs(clearance) / scene->spacing - 100 * SAME_PLACE, LONGEST_STRIDE);
        const int64_t low = top - 1 - (int64_t)fmin(cells, (double)(top - 1 - flood->bottom));
        if (clearance > 0 && own->shape.where.length == 0)
            TRY(add_cells(flood, column, *first, low, top, report));
        for (; clearance > 0 && own->shape.where.length > 0 && top > low; top--)
            if (solid_where_holds(own, site_of(scene, column, top - 1)))
                TRY(add_cells(flood, column, *first, top - 1, top, report));
        top = low;
        entry->value = (double)(pool->run_count - *first);
    }
    *end = *first + (size_t)entry->value;
    return STATUS_OK;
}

static Status wet(Flood *flood, size_t index, Report *report) {
    Pool *pool = flood->pool;
    FreeRun *run = &pool->runs[index];
    run->is_wet = true;
    flood->cells += (double)(run->end - run->low);
    flood->columns++;
    flood->open_columns += run->end == flood->end;
    pool->bounds = box_with(box_with(pool->bounds, site_of(flood->scene, run->column, run->low)),
                            site_of(flood->scene, run->column, run->end - 1));
    TRY(MAKE_ROOM(flood->pending, flood->pending_count, &flood->pending_capacity, report));
    flood->pending[flood->pending_count++] = index;
    return STATUS_OK;
}

// Whether the way from a run to the next column leads through an inlet or an outlet, at any height.
static bool meets_opening(const Scene *scene, FreeRun from, Vec3 step) {
    for (int b = scene_first_opening(scene); b < scene->body_count; b++) {
        const Plane *plane = &scene->bodies[b].opening->place.plane;
        for (int64_t layer = from.low; layer < from.end; layer++) {
            const Vec3 offset = vec3_sub(site_of(scene, from.column, layer), plane->center);
            const Vec3 here = plane_coordinates(plane, offset);
            if ((here.z > 0) != (here.z + vec3_dot(step, plane->normal) > 0) &&
                plane_covers(plane, here, scene->spacing))
                return true;
        }
    }
    return false;
}

static Status spread_from(Flood *flood, FreeRun from, Report *report) {
    const Scene *scene = flood->scene;
    const Vec3 foot = site_of(scene, from.column, from.low);
    for (int side = 0; side < 2 * flood->up; side++) {
        const Vec3 step = axis_direction(side / 2, side % 2 ? scene->spacing : -scene->spacing);
        if (meets_opening(scene, from, step) ||
            mirrors_near(&scene->mirrors, vec3_add(foot, step), 0))
            continue;
        Cell column = cell_of(scene, period_wrap(scene, vec3_add(foot, step)));
        column.index[flood->up] = 0;
        size_t first = 0, end = 0;
        TRY(survey_column(flood, column, &first, &end, report));
        for (size_t k = first; k < end; k++) {
            const FreeRun *run = &flood->pool->runs[k];
            if (run->is_wet || run->low >= from.end || run->end <= from.low)
                continue;
            if (run->has_floor)
                TRY(wet(flood, k, report));
            else if (from.low < flood->spill_floor)
                flood->spill_floor = from.low, flood->spill = vec3_add_scaled(foot, 0.5, step);
        }
    }
    return STATUS_OK;
}

// A point on the bed, or just under the level, may be in a cell that is not free; so the cells over
// and under it will do too.
static Status find_spring(Flood *flood, Report *report) {
    const Scene *scene = flood->scene;
    const Shape *shape = &flood->body->shape;
    const Origin origin = {.path = scene->path, .line = flood->body->line};
    const Vec3 at = mirrors_fold(&scene->mirrors,
                                 period_wrap(scene, pose_apply(&shape->placement, shape->center)));
    Cell column = cell_of(scene, vec3_add_scaled(at, JOINT * scene->spacing, scene->mirrors.side));
    const int64_t layer = column.index[flood->up];
    column.index[flood->up] = 0;
    size_t first = 0, end = 0;
    TRY(survey_column(flood, column, &first, &end, report));
    const FreeRun *runs = flood->pool->runs;
    for (size_t k = first; k < end; k++) {
        if (layer < runs[k].low - 1 || layer > runs[k].end)
            continue;
        return runs[k].has_floor
                   ? wet(flood, k, report)
                   : fail_at(report, origin,
                             "[body %s] has no ground under its point 'at', so nothing would hold "
                             "it; put that point over a wall, in the scene's coordinates",
                             flood->body->name);
    }
    if (end > first && runs[first].low > layer)
        return fail_at(
            report, origin,
            "the point 'at' of [body %s] lies in the ground, a wall or a solid; raise it "
            "to between %.6g and %.6g m",
            flood->body->name, (double)runs[first].low * scene->spacing, flood->level);
    return fail_at(report, origin,
                   "[body %s] has no free space at its point 'at' and under its level, at this "
                   "spacing; move the point to where it is deepest, or raise 'level'",
                   flood->body->name);
}

// Under all walls and bodies, as they stand at the start.
static double lowest_point(const Flood *flood) {
    const Scene *scene = flood->scene;
    double lowest = flood->level;
    FOR_EACH (wall, flood->around->walls, scene->wall_count)
        lowest = fmin(
            lowest, vec3_get(box_placed(solid_bounds(&wall->outer), &wall->start).low, flood->up));
    FOR_EACH (body, flood->around->bodies, scene->body_count)
        lowest = fmin(lowest, vec3_get(solid_bounds(body).low, flood->up));
    return lowest;
}

static void remark_on_pool(const Flood *flood, Report *report) {
    const Scene *scene = flood->scene;
    const char *path = scene->path, *name = flood->body->name;
    const int line = flood->body->line;
    const double top = (double)flood->end * scene->spacing;
    char place[64];
    (void)snprintf(place, sizeof place, flood->up == 2 ? "(%.9g, %.9g)" : "x = %.9g",
                   flood->spill.x, flood->spill.y);
    if (flood->spill_floor < flood->end)
        remark(report,
               "%s:%d: [body %s] leaks: it reaches the edge of the ground or a hole in it, as at "
               "%s, where it stands %.3g m deep. It is filled up to there, and will run off. Lower "
               "its level, add a wall, or cut it short with 'where'",
               path, line, name, place, (double)(flood->end - flood->spill_floor) * scene->spacing);
    if (flood->cells < SHALLOW_POOL * flood->columns)
        remark(report,
               "%s:%d: [body %s] is on average only %.2g particles deep, too few for its waves and "
               "its flow to be right; take a spacing of %.2g m or less",
               path, line, name, flood->cells / flood->columns,
               flood->cells / flood->columns * scene->spacing / 5);
    if (flood->open_columns > 0 && fabs(top - flood->level) > NOTABLE_LEVEL * scene->spacing)
        remark(report,
               "%s:%d: [body %s] starts with its surface at %.9g m, and not at its level of %.9g, "
               "since it is made of whole layers of particles",
               path, line, name, top, flood->level);
}

// Each rank knows only its share of a body's points, so a pool cannot make way for them.
static Status refuse_earlier_points(const Flood *flood, Report *report) {
    const Scene *scene = flood->scene;
    size_t cursor = 0;
    for (int b;
         (b = box_tree_next(flood->around->body_tree, &flood->pool->bounds, &cursor)) != NONE;)
        if (&scene->bodies[b] < flood->body && scene->bodies[b].shape.kind == SHAPE_POINTS)
            return fail_at(
                report, (Origin){.path = scene->path, .line = flood->body->line},
                "[body %s] may overlap the points of [body %s]; put the pool before them",
                flood->body->name, scene->bodies[b].name);
    return STATUS_OK;
}

static Status run_flood(Flood *flood, Report *report) {
    const Scene *scene = flood->scene;
    const Ranks *ranks = flood->around->ranks;
    const int on_node = ranks ? ranks->on_node : 1;
    const double most_cells = fmin(MOST_PARTICLES, host_memory(on_node) / LEAST_PARTICLE_BYTES *
                                                       ranks_count(ranks) / on_node);
    flood->end = flood->spill_floor =
        (int64_t)ceil(flood->level / scene->spacing - 0.5 - SAME_PLACE);
    flood->bottom = (int64_t)floor(lowest_point(flood) / scene->spacing) - 2;
    TRY(find_spring(flood, report));
    while (flood->pending_count > 0 && flood->cells <= most_cells)
        TRY(spread_from(flood, flood->pool->runs[flood->pending[--flood->pending_count]], report));
    if (flood->cells > most_cells)
        return fail(report, STATUS_RESOURCE,
                    "%s:%d: at spacing %g, [body %s] has over %.3g particles, too many for this "
                    "machine; use a larger spacing, and check its level",
                    scene->path, flood->body->line, scene->spacing, flood->body->name, most_cells);
    flood->pool->volume_above = flood->open_columns * pow(scene->spacing, flood->up) *
                                (flood->level - (double)flood->end * scene->spacing);
    TRY(refuse_earlier_points(flood, report));
    remark_on_pool(flood, report);
    flood->pool->bounds = box_grown(flood->pool->bounds, scene->spacing / 2);
    return STATUS_OK;
}

Status pool_fill(Pool *pools, int body, const Obstacles *around, Report *report) {
    const Scene *scene = around->scene;
    const Shape *shape = &scene->bodies[body].shape;
    const int up = scene->dimensions - 1;
    // Placing a pool moves its point, and its level goes along.
    const Vec3 shift = vec3_sub(pose_apply(&shape->placement, shape->center), shape->center);
    pools[body] = (Pool){.bounds = box_empty()};
    Flood flood = {&pools[body],         around, scene,
                   &scene->bodies[body], up,     .level = shape->level + vec3_get(shift, up)};
    const Status status = run_flood(&flood, report);
    free(flood.pending);
    return status;
}

bool pool_holds(const Pool *pool, const Scene *scene, Vec3 point) {
    Cell column = cell_of(scene, point);
    const int64_t layer = column.index[scene->dimensions - 1];
    column.index[scene->dimensions - 1] = 0;
    const LatticeEntry *entry = pool->run_count ? lattice_map_find(&pool->columns, column) : NULL;
    FOR_EACH (run, entry ? pool->runs + entry->number : NULL, (size_t)entry->value)
        if (run->is_wet && layer >= run->low && layer < run->end)
            return true;
    return false;
}

bool pool_takes(const Pool *pools, int body, const Obstacles *around, Vec3 site) {
    if (!pool_holds(&pools[body], around->scene, site))
        return false;
    FOR_EACH (earlier, pools, body)
        if (pool_holds(earlier, around->scene, site))
            return false;
    const Box at = {site, site};
    size_t cursor = 0;
    for (int b; (b = box_tree_next(around->body_tree, &at, &cursor)) != NONE;) {
        const Solid *solid = &around->bodies[b];
        if (solid->shape.kind != SHAPE_POINTS && !around->scene->bodies[b].opening &&
            !scene_is_porous(around->scene, b) && solid_distance(solid, site) < -solid->tolerance &&
            solid_where_holds(solid, site))
            return false;
    }
    return true;
}

void pool_free(Pool *pool) {
    lattice_map_free(&pool->columns);
    free(pool->runs);
    *pool = (Pool){0};
}
