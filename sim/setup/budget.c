#include "sim/setup/budget.h"

#include "base/cgroup.h"
#include "sim/geometry/period.h"
#include "sim/geometry/sampling.h"
#include "sim/geometry/where.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// In spacings from the origin. A double resolves about 1e-5 spacing there.
#define FARTHEST 1e11

// An estimate may be this much too high, and must not refuse a scene that fits.
#define ESTIMATE_MARGIN 1.25

// Bytes for a particle beside its fields: its row's offsets and its place in the grid and the sort.
#define ROW_BYTES 40
// List entries over those inside the support: the skin, less what free surfaces lack. A wall lists
// only the fluid.
#define BODY_ROW 1.35
#define WALL_ROW 0.15
// In tiles: the bytes for each neighbour within the support, with the skin and the padding; and
// those for a particle beside. Longer rows may not fit a card's tiles.
#define TILE_ENTRY_BYTES 1.9
#define TILE_ROW_BYTES 16
#define LONGEST_TILE_ROW 200
#define FEWEST_TILED_PAIRS 6e6
// The set-up's copy of a particle, and a frame's, over its fields on the device.
#define HOST_COPIES 1.3

Demand demand_of(const SolverModel *model, const double counts[SET_COUNT]) {
    const double row = particles_within(model, SUPPORT * model->h);
    const bool has_tiles = !model->double_precision && row < LONGEST_TILE_ROW &&
                           row * (counts[SET_FLUID] + counts[SET_SOLID]) > FEWEST_TILED_PAIRS;
    Demand demand = {0};
    for (SetId set = 0; set < SET_COUNT; set++) {
        double bytes = 0;
        for (Field f = 0; f < FIELD_COUNT; f++)
            if (field_is_used(f, set, model->features))
                bytes += (double)field_bytes(f, model->double_precision);
        demand.state += counts[set] * bytes;
        demand.host += counts[set] * HOST_COPIES * bytes;
        const double entries = row * (set == SET_WALL ? WALL_ROW : BODY_ROW);
        demand.device += counts[set] * (bytes + ROW_BYTES + entries * sizeof(uint32_t));
        demand.gpu +=
            counts[set] * (bytes + TILE_ROW_BYTES + entries / BODY_ROW * TILE_ENTRY_BYTES);
    }
    demand.gpu = has_tiles ? demand.gpu : demand.device;
    return demand;
}

double host_memory(int processes) {
    const long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    double bytes = pages > 0 && page_size > 0 ? (double)pages * (double)page_size : HUGE_VAL;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = fmin(bytes, (double)limit.rlim_cur * processes);
    return fmin(bytes, cgroup_limits("").memory);
}

// For a message, since a user who knows the machine would otherwise doubt the figure.
static const char *limit_note(double bytes) {
    return bytes == cgroup_limits("").memory ? " for this job (the limit of its cgroup)" : "";
}

static Box part_bounds(const Scene *scene, int part) {
    const Solid solid = solid_from_shape(scene_part_shape(scene, part), scene, NULL);
    return solid_bounds(&solid);
}

// By its size against what the scene draws itself, or else against the spacing.
bool budget_doubts_scale(const Scene *scene, int part, char *hint, size_t size) {
    const Shape *shape = scene_part_shape(scene, part);
    *hint = '\0';
    if (!shape->mesh || shape->has_scale)
        return false;
    const double length = vec3_largest(box_size(shape->mesh->bounds));
    const double spacings = length / scene->spacing;
    if (length < 5 || !(spacings > 500))
        return false;
    double drawn = 0;
    for (int other = 0; other < scene->body_count + scene->wall_count; other++)
        if (!scene_part_shape(scene, other)->mesh || scene_part_shape(scene, other)->has_scale)
            drawn = fmax(drawn, vec3_largest(box_size(part_bounds(scene, other))));
    if (!(spacings > 1500 || (length > 10 * drawn && drawn > 0)))
        return false;
    (void)snprintf(hint, size,
                   "%s is %g m long, or %.0f spacings. If its file is in millimetres, add scale = "
                   "0.001; if in metres, scale = 1",
                   scene_part_title(scene, part).text, length, spacings);
    return true;
}

typedef struct {
    double particles;
    double visits; // of cells: also along a needle or a film, and where `where` fails
    bool remote;
} Estimate;

static Estimate estimate_part(const Scene *scene, int part, double support) {
    const Solid solid = solid_from_shape(scene_part_shape(scene, part), scene, NULL);
    const double spacing = scene->spacing, cell = pow(spacing, scene->dimensions);
    const bool wall = part >= scene->body_count, cut = solid.shape.where.length > 0;
    const bool hollow = wall && scene->walls[part - scene->body_count].hollow;
    const bool own_lattice =
        !wall && has_own_lattice(&scene->materials[scene->bodies[part].material]);
    const Measure measure = solid.kind->measure(&solid);
    const Box whole = mirrors_clip(
        &scene->mirrors,
        own_lattice ? solid_bounds(&solid) : period_clip(scene, solid_bounds(&solid)), 0);
    const WhereExtent where = where_extent(&(Where){&solid.shape.where, NULL}, whole, spacing);
    const bool is_packed = !wall && scene->bodies[part].pack; // before `where` cuts it
    const Box bounds = is_packed ? whole : where.bounds;
    double in_bounds = 1, longest = 0;
    for (int axis = 0; axis < scene->dimensions; axis++) {
        const double cells =
            ceil((vec3_get(box_size(bounds), axis) + (wall ? 2 * support : 0)) / spacing);
        in_bounds *= fmax(cells, 1);
        longest = fmax(longest, cells);
    }
    const double shell = measure.area * support;
    const double volume = !wall ? measure.volume
                          : hollow && measure.volume > 0
                              ? shell
                              : fmin(fmax(measure.volume, shell / 2), shell);
    const double visited =
        fmax(cut && !hollow ? measure.volume : volume, measure.area * spacing / 6) *
        (is_packed ? 1 : where.searched);
    // A solid is sampled where it is drawn, however near it is then placed.
    const Box all = own_lattice ? box_union(bounds, solid.kind->bounds(&solid)) : bounds;
    if (solid.shape.kind == SHAPE_POINTS && !wall)
        in_bounds = longest = (double)solid.shape.portion.in_all;
    return (Estimate){fmin(volume / cell * where.kept, in_bounds),
                      fmin(fmax(visited / cell, longest), in_bounds),
                      fmax(vec3_length(all.low), vec3_length(all.high)) > FARTHEST * spacing};
}

// `taken` is what the particles need of the host's memory.
static Status check_grids(const Scene *scene, double taken, double host, Report *report) {
    const SceneGrid *largest = scene->grids;
    FOR_EACH (grid, scene->grids, scene_written_grids(scene))
        largest = grid_node_count(grid) > grid_node_count(largest) ? grid : largest;
    const double bytes = scene_grid_bytes(scene);
    if (bytes == 0 ||
        (grid_node_count(largest) <= MOST_NODES && bytes + taken / ESTIMATE_MARGIN <= host))
        return STATUS_OK;
    return fail(
        report, STATUS_RESOURCE,
        "%s:%d: [grid %s] has %.3g nodes at spacing %g, and the grids would need %.3g bytes "
        "of memory beside the particles' %.3g; this machine has %.3g bytes%s, and a grid "
        "holds at most %.3g nodes. Give it a larger spacing, or make it smaller or a slice",
        scene->path, largest->line, largest->name, grid_node_count(largest), largest->spacing,
        bytes, taken, host, limit_note(host), (double)MOST_NODES);
}

Status budget_check(const Scene *scene, const SolverModel *model, const Device *device,
                    const Ranks *ranks, Report *report) {
    double counts[SET_COUNT] = {0}, visits = 0, most = -1;
    int largest = 0, remote = NONE;
    for (int part = 0; part < scene->body_count + scene->wall_count; part++) {
        const Estimate estimate = estimate_part(scene, part, SUPPORT * model->h);
        counts[model->parts[part].set] += estimate.particles;
        visits += estimate.visits;
        largest = estimate.visits > most ? part : largest;
        most = fmax(most, estimate.visits);
        remote = estimate.remote ? part : remote;
    }
    // A machine holds the shares of all its ranks, and a card at least one.
    const double on_node = ranks ? (double)ranks->on_node / ranks->count : 1;
    Demand demand = demand_of(model, counts);
    demand.host *= on_node;
    demand.device =
        device && device->is_gpu ? demand.gpu / ranks_count(ranks) : demand.device * on_node;
    const double host = host_memory(ranks ? ranks->on_node : 1);
    const bool on_cpu = device && !device->is_gpu;
    const double taken = demand.host + (on_cpu ? demand.device : 0);
    const bool overflows_gpu =
        device && device->is_gpu && demand.device > ESTIMATE_MARGIN * (double)device->memory;
    const double particles = counts[SET_FLUID] + counts[SET_SOLID] + counts[SET_WALL];
    if (visits > MOST_PARTICLES && particles < MOST_PARTICLES &&
        scene_part_shape(scene, largest)->where.length > 0)
        return fail(report, STATUS_RESOURCE,
                    "%s:%d: at spacing %g, %.3g cells of %s would have to be searched for the "
                    "fewer that its 'where' keeps. Draw its shape closer around those",
                    scene->path, scene_part_line(scene, largest), scene->spacing, visits,
                    scene_part_title(scene, largest).text);
    if (visits > MOST_PARTICLES || overflows_gpu || taken > ESTIMATE_MARGIN * host) {
        char hint[NAME_SIZE + 192];
        budget_doubts_scale(scene, largest, hint, sizeof hint);
        return fail(
            report, STATUS_RESOURCE,
            "%s:%d: spacing %g gives about %.3g particles, the most in %s. A run would need "
            "about %.3g bytes of memory; this %s has %.3g bytes%s, and a run holds at most "
            "%.3g particles. %s",
            scene->path, scene_part_line(scene, largest), scene->spacing,
            visits > MOST_PARTICLES && particles < MOST_PARTICLES ? visits : particles,
            scene_part_title(scene, largest).text,
            demand.device + (overflows_gpu ? 0 : demand.host), overflows_gpu ? "GPU" : "machine",
            overflows_gpu ? (double)device->memory : host, overflows_gpu ? "" : limit_note(host),
            (double)MOST_PARTICLES,
            *hint ? hint : "Use a larger spacing, and check that lengths are in metres");
    }
    if (remote != NONE)
        return fail(report, STATUS_INPUT,
                    "%s:%d: %s is too far from the origin for spacing %g; keep it within %g m",
                    scene->path, scene_part_line(scene, remote),
                    scene_part_title(scene, remote).text, scene->spacing,
                    FARTHEST * scene->spacing);
    if (device && taken > host) // Linux ends a process that runs out, without a word.
        remark(report,
               "Warning: this run may need %.3g bytes of memory, and this machine has %.3g "
               "bytes%s. If it is killed, give it more memory or a larger spacing.",
               taken, host, limit_note(host));
    return check_grids(scene, taken, host, report);
}
