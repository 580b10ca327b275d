// The particles near the surface slide down the gradient of a kernel sum, which fixed ghosts
// complete outside the shape, and are held half a spacing inside it. Zhu, Zhang, Yu and Hu (2021)
// relax whole bodies in this way.
#include "sim/geometry/packing.h"

#include "base/memory.h"
#include "sim/geometry/cut_surface.h"
#include "sim/geometry/packing_points.h"

// Lengths in spacings.
#define REACH 2.2 // of the kernel
#define SKIN 0.4  // of the lists
#define OUTER_DEPTH 0.85
#define LONGEST_MOVE 0.1

#define MOBILITY 0.25
#define INERTIA 0.7

enum { ROUNDS = 8, MOVES = 12, FIRST_PINNING_ROUND = 3 };

typedef struct {
    Solid solid;
    Where where;
    Mirrors mirrors; // which count as faces
    double spacing;
    PackingPoints points;
} Packing;

static Surface nearer_face(const Packing *packing, Vec3 point, Surface surface) {
    for (int a = 0; a < 3; a++)
        if (-mirror_distance(&packing->mirrors, a, point) > surface.distance)
            surface = (Surface){-mirror_distance(&packing->mirrors, a, point),
                                axis_direction(a, -vec3_get(packing->mirrors.side, a))};
    return surface;
}

// Right within so many spacings.
static double distance_to(const Packing *packing, Vec3 point, double spacings) {
    const Surface surface = where_cuts(&packing->where)
                                ? cut_solid_nearest(&packing->solid, &packing->where, point,
                                                    spacings * packing->spacing)
                                : (Surface){.distance = solid_distance(&packing->solid, point)};
    return nearer_face(packing, point, surface).distance;
}

static double ghost_clearance(const void *context, Vec3 point) {
    const Packing *packing = context;
    const double seen = 2 * REACH,
                 distance =
                     fmax(distance_to(packing, point, seen),
                          where_cuts(&packing->where) ? -seen * packing->spacing : -INFINITY);
    return fmax(-distance - packing->spacing, distance - REACH * packing->spacing);
}

// The part of a cell that is outside the shape.
static bool make_ghost(const void *context, Vec3 point, void *memory) {
    const Packing *packing = context;
    const int dimensions = packing->solid.dimensions, pieces = 1 << dimensions;
    const double quarter = packing->spacing / 4, rise = dimensions == 3 ? quarter : 0;
    const Box centres = {{-quarter, -quarter, -rise}, {quarter, quarter, rise}};
    PackingPoint *ghost = memory;
    *ghost = (PackingPoint){.at = point, .volume = 1, .site = SIZE_MAX};
    if (distance_to(packing, point, 2) > packing->spacing)
        return true;
    double volume = 0;
    Vec3 moment = {0, 0, 0};
    for (int piece = 0; piece < pieces; piece++) {
        const Vec3 offset = box_corner(centres, piece);
        const double distance = distance_to(packing, vec3_add(point, offset), 2);
        const double fraction = fmin(fmax(0.5 + distance / (2 * quarter), 0), 1);
        volume += fraction;
        moment = vec3_add_scaled(moment, fraction, offset);
    }
    ghost->at = vec3_add_scaled(point, 1 / fmax(volume, SAME_PLACE), moment);
    ghost->volume = volume / pieces;
    return volume > SAME_PLACE;
}

static Status gather_grains(Packing *packing, const Scan *lattice, const Vec3 *sites, size_t count,
                            Report *report) {
    PackingPoints *points = &packing->points;
    const double margin = (REACH + 1) * packing->spacing;
    Scan scan = *lattice;
    scan.bounds = (Box){vec3_add_scaled(scan.bounds.low, -margin, vec3(1, 1, 1)),
                        vec3_add_scaled(scan.bounds.high, margin, vec3(1, 1, 1))};
    scan.where = (Where){0};
    scan.mirrors = (Mirrors){0};
    scan.clearance = ghost_clearance;
    scan.make_site = make_ghost;
    scan.context = packing;
    scan.ranks = points->ranks;
    scan.site_size = sizeof(PackingPoint);
    void *ghosts = NULL;
    TRY(scan_lattice(&scan, &ghosts, &points->count, report));
    points->of = ghosts;
    const size_t ghost_count = points->capacity = points->count;
    for (size_t i = 0; i < count; i++) {
        const double depth =
            -distance_to(packing, sites[i], MOVING_DEPTH + REACH) / packing->spacing;
        // The search for a cut can miss a corner, and a gap there would draw particles in.
        if (depth >= MOVING_DEPTH + REACH && !where_cuts(&packing->where))
            continue;
        TRY(MAKE_ROOM(points->of, points->count, &points->capacity, report));
        points->of[points->count++] = (PackingPoint){
            .at = sites[i], .volume = 1, .site = depth < MOVING_DEPTH ? i : SIZE_MAX};
    }
    size_t before[2] = {0}, total[2] = {0};
    TRY(ranks_place(points->ranks, ghost_count, &before[0], &total[0], report));
    TRY(ranks_place(points->ranks, points->count - ghost_count, &before[1], &total[1], report));
    for (size_t i = 0; i < points->count; i++)
        points->of[i].id =
            (uint32_t)(i < ghost_count ? before[0] + i : total[0] + before[1] + i - ghost_count);
    points->in_all = total[0] + total[1];
    return STATUS_OK;
}

static void find_surfaces(Packing *packing) {
    Solid near = packing->solid;
    near.reach = 2 * packing->spacing;
#pragma omp parallel for schedule(dynamic, 1024)
    for (size_t i = 0; i < packing->points.count; i++) {
        PackingPoint *point = &packing->points.of[i];
        if (point->site == SIZE_MAX)
            continue;
        const Surface surface = nearer_face(
            packing, point->at, cut_solid_nearest(&near, &packing->where, point->at, near.reach));
        point->normal = surface.normal;
        point->height = -surface.distance < near.reach
                            ? vec3_dot(point->at, surface.normal) - surface.distance
                            : INFINITY;
    }
}

// In spacings: minus the gradient of the sum of Wendland's kernel.
static Vec3 push_on(const Packing *packing, size_t i) {
    const PackingPoints *points = &packing->points;
    const uint64_t *offsets = points->lists.offsets.data;
    const uint32_t *indices = points->lists.indices.data;
    const double per_reach = 1 / (REACH * packing->spacing);
    Vec3 push = {0, 0, 0};
    for (uint64_t k = row_start(offsets[i]); k < offsets[i + 1]; k++) {
        const Vec3 away = vec3_sub(points->positions[i], points->positions[indices[k]]);
        const double taper = 1 - vec3_length(away) * per_reach;
        if (taper > 0)
            push = vec3_add_scaled(push, points->volumes[indices[k]] * taper * taper * taper, away);
    }
    const double peak = packing->solid.dimensions == 3 ? 10.5 / (PI * REACH) : 7 / PI;
    return vec3_scale(push, 20 * peak / (REACH * REACH * REACH * REACH * packing->spacing));
}

static Status move_grains(Packing *packing, bool pinning, Report *report) {
    PackingPoints *points = &packing->points;
    const double spacing = packing->spacing;
#pragma omp parallel for schedule(dynamic, 1024)
    for (size_t i = 0; i < points->listed; i++) {
        PackingPoint *point = &points->of[points->order[i]];
        if (point->site == SIZE_MAX || points->order[i] >= points->count)
            continue;
        Vec3 move = vec3_add_scaled(vec3_scale(point->move, INERTIA), MOBILITY * spacing,
                                    push_on(packing, i));
        const double depth = point->height - vec3_dot(vec3_add(point->at, move), point->normal);
        if (depth < (pinning ? OUTER_DEPTH : 0.5) * spacing)
            move = vec3_add_scaled(move, depth - 0.5 * spacing, point->normal);
        point->move = vec3_scale(move, fmin(LONGEST_MOVE * spacing / vec3_length(move), 1));
        point->at = vec3_add(point->at, point->move);
    }
    return packing_points_update(points, report);
}

static Status relax(void *context, Report *report) {
    Packing *packing = context;
    for (int round = 0; round < ROUNDS; round++) {
        TRY(packing_points_list(&packing->points, (REACH + SKIN) * packing->spacing, report));
        find_surfaces(packing);
        for (int move = 0; move < MOVES; move++)
            TRY(move_grains(packing, round >= FIRST_PINNING_ROUND, report));
    }
    return STATUS_OK;
}

static Status pack(Packing *packing, const Scan *lattice, Vec3 *sites, size_t count,
                   Report *report) {
    PackingPoints *points = &packing->points;
    double any = count > 0;
    TRY(ranks_max(points->ranks, &any, 1, report));
    if (any == 0)
        return STATUS_OK;
    TRY(gather_grains(packing, lattice, sites, count, report));
    TRY(packing_points_distribute(points, relax, packing, report));
    // In a part that is thinner than a spacing, one face can push a particle out of the other.
    FOR_EACH (point, points->of, points->count)
        if (point->site != SIZE_MAX && distance_to(packing, point->at, 1) < 0)
            sites[point->site] = point->at;
    return STATUS_OK;
}

Status packing_relax(const Solid *solid, const Scan *lattice, Ranks *ranks, Vec3 *sites,
                     size_t count, Report *report) {
    Packing packing = {.solid = *solid,
                       .where = lattice->where,
                       .mirrors = lattice->mirrors,
                       .spacing = lattice->spacing,
                       .points = {.dimensions = solid->dimensions, .ranks = ranks}};
    packing.solid.reach = (MOVING_DEPTH + REACH) * lattice->spacing;
    // The plainest instructions, so that every machine starts from the same particles.
    device_open_cpu(&packing.points.device, 0, ISA_GENERIC);
    const Status status = pack(&packing, lattice, sites, count, report);
    packing_points_free(&packing.points);
    return status;
}
