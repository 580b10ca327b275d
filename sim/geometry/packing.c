// The particles near the surface slide down the gradient of a kernel sum, which fixed ghosts
// complete outside the shape, and are held half a spacing inside it. Zhu, Zhang, Yu and Hu (2021)
// relax whole bodies in this way.
#include "sim/geometry/packing.h"

#include "base/delivery.h"
#include "base/memory.h"
#include "neighbor/neighbor.h"

// Lengths in spacings.
#define REACH 2.2      // of the kernel
#define SKIN 0.4       // of the lists
#define MOVING_DEPTH 4 // below which the lattice stays
#define OUTER_DEPTH 0.85
#define LONGEST_MOVE 0.1

#define MOBILITY 0.25
#define INERTIA 0.7

enum { ROUNDS = 8, MOVES = 12, FIRST_PINNING_ROUND = 3 };

typedef struct {
    Vec3 at, move;
    Vec3 normal;   // of the nearest surface,
    double height; // on which dot(at, normal) is this
    double volume; // in cells
    size_t site;   // or SIZE_MAX if it is fixed
} Grain;

typedef struct {
    Solid solid;
    double spacing;
    Grain *grains;
    size_t count, capacity;
    Device device;
    CellIndex cells;
    NeighborLists lists;
    Vec3 *positions; // of the grains, for the lists
    uint32_t *groups;
} Packing;

static double ghost_clearance(const void *context, Vec3 point) {
    const Packing *packing = context;
    const double distance = solid_distance(&packing->solid, point);
    return fmax(-distance - packing->spacing, distance - REACH * packing->spacing);
}

// The part of a cell that is outside the shape.
static bool make_ghost(const void *context, Vec3 point, void *memory) {
    const Packing *packing = context;
    const int dimensions = packing->solid.dimensions, pieces = 1 << dimensions;
    const double quarter = packing->spacing / 4, rise = dimensions == 3 ? quarter : 0;
    const Box centres = {{-quarter, -quarter, -rise}, {quarter, quarter, rise}};
    Grain *ghost = memory;
    *ghost = (Grain){.at = point, .volume = 1, .site = SIZE_MAX};
    if (solid_distance(&packing->solid, point) > packing->spacing)
        return true;
    double volume = 0;
    Vec3 moment = {0, 0, 0};
    for (int piece = 0; piece < pieces; piece++) {
        const Vec3 offset = box_corner(centres, piece);
        const double distance = solid_distance(&packing->solid, vec3_add(point, offset));
        const double share = fmin(fmax(0.5 + distance / (2 * quarter), 0), 1);
        volume += share;
        moment = vec3_step(moment, share, offset);
    }
    ghost->at = vec3_step(point, 1 / fmax(volume, SAME_PLACE), moment);
    ghost->volume = volume / pieces;
    return volume > SAME_PLACE;
}

static Status gather_grains(Packing *packing, const Scan *lattice, const Vec3 *sites, size_t count,
                            Report *report) {
    const double margin = (REACH + 1) * packing->spacing;
    Scan scan = *lattice;
    scan.bounds = (Box){vec3_step(scan.bounds.low, -margin, vec3(1, 1, 1)),
                        vec3_step(scan.bounds.high, margin, vec3(1, 1, 1))};
    scan.clearance = ghost_clearance;
    scan.make_site = make_ghost;
    scan.context = packing;
    scan.ranks = NULL;
    scan.site_size = sizeof(Grain);
    void *ghosts = NULL;
    TRY(scan_lattice(&scan, &ghosts, &packing->count, report));
    packing->grains = ghosts;
    packing->capacity = packing->count;
    for (size_t i = 0; i < count; i++) {
        const double depth = -solid_distance(&packing->solid, sites[i]) / packing->spacing;
        if (depth >= MOVING_DEPTH + REACH)
            continue;
        TRY(MAKE_ROOM(packing->grains, packing->count, &packing->capacity, report));
        packing->grains[packing->count++] =
            (Grain){.at = sites[i], .volume = 1, .site = depth < MOVING_DEPTH ? i : SIZE_MAX};
    }
    TRY(NEW(packing->positions, packing->count, report));
    return NEW(packing->groups, packing->count, report);
}

// Sorts the grains, lists their neighbours, and finds their surfaces anew.
static Status survey(Packing *packing, Report *report) {
    const uint32_t count = (uint32_t)packing->count;
    const double radius = (REACH + SKIN) * packing->spacing;
    Box box = box_empty();
    for (uint32_t i = 0; i < count; i++)
        box = box_with(box, packing->positions[i] = packing->grains[i].at);
    const Space space = {.dimensions = packing->solid.dimensions};
    const Grid grid = grid_plan(&space, box, radius, count);
    const Sortable sortable = {packing->positions,
                               packing->groups,
                               count,
                               {{packing->positions, sizeof(Vec3)},
                                {packing->groups, sizeof(uint32_t)},
                                {packing->grains, sizeof(Grain)}},
                               3,
                               NULL};
    TRY(neighbor_sort(&packing->device, &packing->cells, &grid, &sortable, &packing->lists,
                      report));
    const RowSet rows = {&packing->cells, packing->positions, packing->groups, {{MATCH_ANY, 0}}};
    TRY(neighbor_list(&packing->device, &packing->lists, &rows, 1, radius, report));
    Solid near = packing->solid;
    near.reach = 2 * packing->spacing;
#pragma omp parallel for schedule(dynamic, 1024)
    for (uint32_t i = 0; i < count; i++) {
        Grain *grain = &packing->grains[i];
        if (grain->site == SIZE_MAX)
            continue;
        const Surface surface = solid_nearest(&near, grain->at);
        grain->normal = surface.normal;
        grain->height = -surface.distance < near.reach
                            ? vec3_dot(grain->at, surface.normal) - surface.distance
                            : INFINITY;
    }
    return STATUS_OK;
}

// In spacings: minus the gradient of the sum of Wendland's kernel.
static Vec3 push_on(const Packing *packing, size_t i) {
    const uint64_t *offsets = packing->lists.offsets.data;
    const uint32_t *indices = packing->lists.indices.data;
    const double per_reach = 1 / (REACH * packing->spacing);
    Vec3 push = {0, 0, 0};
    for (uint64_t k = offsets[i]; k < offsets[i + 1]; k++) {
        const Vec3 away = vec3_sub(packing->positions[i], packing->positions[indices[k]]);
        const double taper = 1 - vec3_length(away) * per_reach;
        if (taper > 0)
            push =
                vec3_step(push, packing->grains[indices[k]].volume * taper * taper * taper, away);
    }
    const double peak = packing->solid.dimensions == 3 ? 10.5 / (PI * REACH) : 7 / PI;
    return vec3_scale(push, 20 * peak / (REACH * REACH * REACH * REACH * packing->spacing));
}

static void move_grains(Packing *packing, bool pinning) {
    const double spacing = packing->spacing;
#pragma omp parallel for schedule(dynamic, 1024)
    for (size_t i = 0; i < packing->count; i++) {
        Grain *grain = &packing->grains[i];
        if (grain->site == SIZE_MAX)
            continue;
        Vec3 move =
            vec3_step(vec3_scale(grain->move, INERTIA), MOBILITY * spacing, push_on(packing, i));
        const double depth = grain->height - vec3_dot(vec3_add(grain->at, move), grain->normal);
        if (depth < (pinning ? OUTER_DEPTH : 0.5) * spacing)
            move = vec3_step(move, depth - 0.5 * spacing, grain->normal);
        grain->move = vec3_scale(move, fmin(LONGEST_MOVE * spacing / vec3_length(move), 1));
        grain->at = vec3_add(grain->at, grain->move);
    }
    for (size_t i = 0; i < packing->count; i++)
        packing->positions[i] = packing->grains[i].at;
}

static Status relax(Packing *packing, const Scan *lattice, Vec3 *sites, size_t count,
                    Report *report) {
    TRY(gather_grains(packing, lattice, sites, count, report));
    for (int round = 0; round < ROUNDS; round++) {
        TRY(survey(packing, report));
        for (int move = 0; move < MOVES; move++)
            move_grains(packing, round >= FIRST_PINNING_ROUND);
    }
    // In a part that is thinner than a spacing, one face can push a particle out of the other.
    FOR_EACH (grain, packing->grains, packing->count)
        if (grain->site != SIZE_MAX && solid_distance(&packing->solid, grain->at) < 0)
            sites[grain->site] = grain->at;
    return STATUS_OK;
}

static Status relax_alone(const Solid *solid, const Scan *lattice, Vec3 *sites, size_t count,
                          Report *report) {
    if (count == 0)
        return STATUS_OK;
    Packing packing = {.solid = *solid, .spacing = lattice->spacing};
    // The plainest instructions, so that every machine starts from the same particles.
    device_open_cpu(&packing.device, 0, ISA_GENERIC);
    const Status status = relax(&packing, lattice, sites, count, report);
    cell_index_free(&packing.device, &packing.cells);
    neighbor_lists_free(&packing.device, &packing.lists);
    device_close(&packing.device);
    free(packing.grains);
    free(packing.positions);
    free(packing.groups);
    return status;
}

typedef struct {
    Solid solid; // that tells distances a little further than they matter
    double depth;
    const Vec3 *sites;
} Shell;

static void send_shell(const void *context, uint32_t item, Delivery *delivery) {
    const Shell *shell = context;
    if (-solid_distance(&shell->solid, shell->sites[item]) < shell->depth)
        delivery_add(delivery, item, 0);
}

// Only the sites near the surface take part, and the first rank relaxes those.
Status packing_relax(const Solid *solid, const Scan *lattice, Ranks *ranks, Vec3 *sites,
                     size_t count, Report *report) {
    Solid near = *solid;
    near.reach = (MOVING_DEPTH + REACH) * lattice->spacing;
    if (!ranks)
        return relax_alone(&near, lattice, sites, count, report);
    Shell chosen = {near, near.reach + 0.1 * lattice->spacing, sites};
    chosen.solid.reach += lattice->spacing;
    Delivery delivery;
    void *shell = NULL;
    Status status = delivery_plan(&delivery, ranks, count, send_shell, &chosen, report);
    if (status == STATUS_OK)
        status = delivery_send(&delivery, sites, sizeof *sites, &shell, report);
    if (status == STATUS_OK)
        status = relax_alone(&near, lattice, shell, delivery.arrivals, report);
    if (status == STATUS_OK)
        status = delivery_answer(&delivery, shell, sizeof *sites, sites, report);
    free(shell);
    delivery_free(&delivery);
    return status;
}
