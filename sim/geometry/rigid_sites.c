#include "sim/geometry/rigid_sites.h"

#include "base/delivery.h"
#include "base/memory.h"
#include "sim/geometry/cut_cell.h"
#include "sim/geometry/exposure.h"
#include "sim/geometry/lattice_map.h"
#include "sim/geometry/scan.h"

#define DEEPEST 3.0      // spacings: no depth matters beyond this
#define SAME_VOLUME 0.02 // a shape's own measure is exact, unless its parts overlap

// All is in the frame of its lattice.
typedef struct {
    Scene scene; // without periods, which do not cut a rigid body
    SceneWall source;
    Wall wall;
    const Solid *placed;
    Pose frame;
    Vec3 origin;
    LatticeMap sites; // each cell's site, counted from 1; those of other ranks come after its own
    Ranks *ranks;
} RigidSampler;

typedef struct {
    Vec3 center;
    WallSite inside;
} Piece;

static Cell cell_of(const RigidSampler *sampler, Vec3 at) {
    at = vec3_scale(vec3_sub(at, sampler->origin), 1 / sampler->scene.spacing);
    return (Cell){{(int64_t)floor(at.x), (int64_t)floor(at.y), (int64_t)floor(at.z)}};
}

static int64_t site_at(const RigidSampler *sampler, Vec3 at) {
    const LatticeEntry *entry = lattice_map_find(&sampler->sites, cell_of(sampler, at));
    return entry ? entry->number - 1 : NONE;
}

static double piece_clearance(const void *context, Vec3 point) {
    const RigidSampler *sampler = context;
    return solid_distance(&sampler->wall.outer, point) - cell_radius(&sampler->scene);
}

static bool make_piece(const void *context, Vec3 point, void *memory) {
    const RigidSampler *sampler = context;
    Piece *piece = memory;
    const Surface surface = solid_nearest(&sampler->wall.outer, point);
    *piece = (Piece){point, {point, surface.normal, -surface.distance, 1}};
    const WallUnion alone = {.scene = &sampler->scene, .wall = &sampler->wall};
    return (piece->inside.depth > cell_radius(&sampler->scene) ||
            cut_cell(&alone, point, &piece->inside)) &&
           solid_where_holds(sampler->placed, pose_apply(&sampler->frame, point));
}

// In cells; a ring's times its circumference.
static double volume_of(const RigidSampler *sampler, const Piece *piece) {
    const double radius = pose_apply(&sampler->frame, piece->inside.position).x;
    return piece->inside.fraction * (sampler->scene.geometry == AXISYMMETRIC ? 2 * PI * radius : 1);
}

// From the lattice's frame to that in which the body is drawn.
static Moments as_drawn(const RigidSampler *sampler, Moments moments) {
    const Pose *placement = &sampler->wall.outer.shape.placement;
    moments.center = pose_undo(placement, moments.center);
    moments.spread = mat3_product(mat3_transpose(placement->rotation),
                                  mat3_product(moments.spread, placement->rotation));
    return moments;
}

// A part of a cell counts as a slab along the surface.
static Status find_moments(const RigidSampler *sampler, const Piece *pieces, size_t count,
                           Moments *found, Report *report) {
    const double spacing = sampler->scene.spacing, own = spacing * spacing / 12;
    const Mat3 cell = mat3_diagonal(vec3(own, own, sampler->scene.dimensions == 3 ? own : 0));
    Moments moments = {0};
    FOR_EACH (piece, pieces, count) {
        moments.volume += volume_of(sampler, piece);
        moments.center = vec3_add_scaled(moments.center, volume_of(sampler, piece),
                                         vec3_sub(piece->inside.position, sampler->origin));
    }
    TRY(ranks_sum(sampler->ranks, (double *)&moments, sizeof moments / sizeof(double), report));
    moments.center = vec3_add_scaled(sampler->origin, 1 / moments.volume, moments.center);
    FOR_EACH (piece, pieces, count) {
        const WallSite *inside = &piece->inside;
        const Vec3 arm = vec3_sub(inside->position, moments.center);
        const Mat3 slab = mat3_add_scaled(cell, own * (inside->fraction * inside->fraction - 1),
                                          mat3_outer(inside->normal, inside->normal));
        moments.spread = mat3_add_scaled(moments.spread, volume_of(sampler, piece) / moments.volume,
                                         mat3_add_scaled(slab, 1, mat3_outer(arm, arm)));
    }
    TRY(ranks_sum(sampler->ranks, (double *)&moments.spread, 9, report));
    const Solid *solid = sampler->placed;
    const double drawn = solid->kind->measure(solid).volume;
    moments.volume *= pow(spacing, sampler->scene.dimensions);
    const bool is_whole =
        !mirrors_present(&sampler->scene.mirrors) && sampler->scene.geometry != AXISYMMETRIC;
    if (is_whole && solid->shape.where.length == 0 &&
        (!solid->shape.mesh || fabs(drawn / moments.volume - 1) < SAME_VOLUME))
        moments.volume = drawn;
    *found = as_drawn(sampler, moments);
    return STATUS_OK;
}

// Until all are given, a face's position is the moment of what it has, about its site.
static void add_to_site(BodySites *sites, int64_t site, const WallSite *inside, double weight) {
    if ((size_t)site >= sites->count)
        return;
    WallSite *boundary = &sites->boundary[site];
    boundary->fraction += weight * inside->fraction;
    boundary->position = vec3_add_scaled(boundary->position, weight * inside->fraction,
                                         vec3_sub(inside->position, sites->position[site]));
}

// Sites that are equally near share it, which keeps a symmetric body so.
static void add_to_nearest(const RigidSampler *sampler, BodySites *sites, const Piece *piece) {
    const double spacing = sampler->scene.spacing;
    int64_t nearest[27];
    int count = 0;
    double least = INFINITY;
    for (int k = 0; k < (sampler->scene.dimensions == 3 ? 27 : 9); k++) {
        const int x = k % 3 - 1, y = k / 3 % 3 - 1, z = (k / 9 + 1) % 3 - 1;
        const Vec3 center = vec3_add_scaled(piece->center, spacing, vec3(x, y, z));
        const int64_t site = site_at(sampler, center);
        const double distance = vec3_length(vec3_sub(center, piece->inside.position)) / spacing;
        if (site == NONE || distance > least + SAME_PLACE)
            continue;
        count = distance < least - SAME_PLACE ? 0 : count;
        least = fmin(least, distance);
        nearest[count++] = site;
    }
    for (int k = 0; k < count; k++)
        add_to_site(sites, nearest[k], &piece->inside, 1.0 / count);
}

// Where `where`, another body or the end of the points has cut the body, missing sites show its
// surface.
static void find_surface(const RigidSampler *sampler, Vec3 site, WallSite *boundary) {
    const double spacing = sampler->scene.spacing;
    boundary->depth = DEEPEST * spacing;
    if (sampler->placed->shape.kind != SHAPE_POINTS) {
        Surface surface = solid_nearest(&sampler->wall.outer, boundary->position);
        if (mirrors_near(&sampler->scene.mirrors, boundary->position, DEEPEST * spacing)) {
            const WallUnion alone = {&sampler->scene, DEEPEST * spacing, .wall = &sampler->wall};
            surface = nearest_exposed(&alone, boundary->position, surface);
        }
        boundary->normal = surface.normal;
        boundary->depth = fmin(fmax(-surface.distance, 0), boundary->depth);
    }
    Vec3 outward = {0, 0, 0};
    bool exposed = false;
    for (int side = 0; side < 2 * sampler->scene.dimensions && boundary->depth > 1.1 * spacing;
         side++) {
        const Vec3 direction = axis_direction(side / 2, side % 2 ? 1 : -1);
        if (site_at(sampler, mirrors_fold(&sampler->scene.mirrors,
                                          vec3_add_scaled(site, spacing, direction))) == NONE) {
            outward = vec3_add(outward, direction);
            exposed = true;
        }
    }
    if (!exposed)
        return;
    boundary->normal = vec3_scale(outward, 1 / fmax(vec3_length(outward), 1));
    boundary->depth = spacing / 2;
}

// Those in `bounds`, or with `ranks` a share of them. `*pieces` is for free().
static Status scan_pieces(const RigidSampler *sampler, Box bounds, const Ranks *ranks,
                          Piece **pieces, size_t *count, Report *report) {
    const Scan scan = {sampler->origin,
                       bounds,
                       sampler->scene.spacing,
                       sampler->scene.dimensions,
                       piece_clearance,
                       make_piece,
                       sampler,
                       sizeof(Piece),
                       ranks,
                       {&sampler->placed->shape.where, &sampler->frame},
                       sampler->scene.mirrors};
    void *found = NULL;
    const Status status = scan_lattice(&scan, &found, count, report);
    free(*pieces);
    *pieces = found;
    return status;
}

static Status find_pieces(const RigidSampler *sampler, const BodySites *sites, Piece **pieces,
                          size_t *count, Report *report) {
    if (sampler->placed->shape.kind != SHAPE_POINTS)
        return scan_pieces(sampler, sampler->wall.bounds, sampler->ranks, pieces, count, report);
    *count = sites->count;
    TRY(NEW(*pieces, *count, report));
    for (size_t i = 0; i < *count; i++)
        (*pieces)[i] = (Piece){sites->position[i], {.position = sites->position[i], .fraction = 1}};
    return STATUS_OK;
}

static Status note_sites(RigidSampler *sampler, const Vec3 *at, size_t count, size_t first,
                         Report *report) {
    for (size_t i = 0; i < count; i++) {
        LatticeEntry *entry = NULL;
        TRY(lattice_map_take(&sampler->sites, cell_of(sampler, at[i]), &entry, report));
        entry->number = (int64_t)(first + i) + 1;
    }
    return STATUS_OK;
}

typedef struct {
    const RigidSampler *sampler;
    const Vec3 *at;
    Box *boxes; // around each rank's sites
} Neighbours;

// A site takes from the cells beside it, and shares with the sites beside those.
static void to_neighbours(const void *context, uint32_t item, Delivery *delivery) {
    const Neighbours *all = context;
    for (int r = 0; r < all->sampler->ranks->count; r++)
        if (r != all->sampler->ranks->own &&
            box_is_near(&all->boxes[r], all->at[item], 2.5 * all->sampler->scene.spacing))
            delivery_add(delivery, item, r);
}

static Status borrow_sites(RigidSampler *sampler, const BodySites *sites, Box own, Report *report) {
    Ranks *ranks = sampler->ranks;
    Neighbours all = {sampler, sites->position, NULL};
    Delivery delivery = {0};
    void *arrived = NULL;
    TRY(NEW(all.boxes, (size_t)ranks->count, report));
    all.boxes[ranks->own] = own;
    Status status = ranks_join_bits(ranks, all.boxes, (size_t)ranks->count * sizeof(Box), report);
    if (status == STATUS_OK)
        status = delivery_plan(&delivery, ranks, sites->count, to_neighbours, &all, report);
    if (status == STATUS_OK)
        status = delivery_send(&delivery, sites->position, sizeof(Vec3), &arrived, report);
    if (status == STATUS_OK)
        status = note_sites(sampler, arrived, delivery.arrivals, sites->count, report);
    free(arrived);
    free(all.boxes);
    delivery_free(&delivery);
    return status;
}

// The cells that can give to sites in a box.
static Box cells_beside(const RigidSampler *sampler, Box box) {
    const Box all = sampler->wall.bounds;
    for (int a = 0; a < 3; a++) {
        const double spacing = sampler->scene.spacing;
        box.low = vec3_with(box.low, a, fmax(vec3_get(box.low, a) - spacing, vec3_get(all.low, a)));
        box.high =
            vec3_with(box.high, a, fmin(vec3_get(box.high, a) + spacing, vec3_get(all.high, a)));
    }
    return box;
}

static Status sample_rigid(RigidSampler *sampler, BodySites *sites, Piece **pieces,
                           Report *report) {
    const Pose *placement = &sampler->frame;
    const bool drawn = sampler->placed->shape.kind != SHAPE_POINTS && sites->count > 0;
    TRY(NEW(sites->boundary, sites->count, report));
    Box own = box_empty();
    for (size_t i = 0; i < sites->count; i++)
        own = box_with(own, sites->position[i] = pose_undo(placement, sites->position[i]));
    TRY(note_sites(sampler, sites->position, sites->count, 0, report));
    if (sampler->ranks)
        TRY(borrow_sites(sampler, sites, own, report));
    size_t count = 0;
    TRY(find_pieces(sampler, sites, pieces, &count, report));
    TRY(find_moments(sampler, *pieces, count, &sites->moments, report));
    if (sampler->ranks && drawn)
        TRY(scan_pieces(sampler, cells_beside(sampler, own), NULL, pieces, &count, report));
    FOR_EACH (piece, *pieces, drawn ? count : 0) {
        const int64_t site = site_at(sampler, piece->center);
        if (site != NONE)
            add_to_site(sites, site, &piece->inside, 1);
        else if (piece->inside.depth <= sampler->placed->tolerance)
            add_to_nearest(sampler, sites, piece);
    }
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < sites->count; i++) {
        WallSite *boundary = &sites->boundary[i];
        boundary->fraction = boundary->fraction > 0 ? boundary->fraction : 1;
        boundary->position =
            vec3_add_scaled(sites->position[i], 1 / boundary->fraction, boundary->position);
        find_surface(sampler, sites->position[i], boundary);
        boundary->normal = mat3_apply(&placement->rotation, boundary->normal);
        sites->position[i] = boundary->position = pose_apply(placement, boundary->position);
    }
    return STATUS_OK;
}

Status rigid_sites_complete(BodySites *sites, const Solid *placed, const Scene *scene,
                            const BodyLattice *lattice, Ranks *ranks, Report *report) {
    RigidSampler sampler = {.scene = *scene,
                            .placed = placed,
                            .frame = lattice->frame,
                            .origin = lattice->cells.low,
                            .ranks = ranks};
    sampler.scene.mirrors = lattice->mirrors;
    for (int axis = 0; axis < 3; axis++)
        sampler.scene.periodic[axis] = false;
    if (placed->shape.kind == SHAPE_POINTS) {
        Vec3 first = sites->count > 0 ? sites->position[0] : vec3(0, 0, 0);
        TRY(ranks_best(ranks, sites->count > 0, &first, sizeof first, report));
        sampler.origin =
            vec3_add_scaled(pose_undo(&lattice->frame, first), -scene->spacing / 2, vec3(1, 1, 1));
    }
    if (scene->dimensions == 2)
        sampler.origin.z = 0;
    Wall *wall = &sampler.wall;
    *wall = (Wall){.source = &sampler.source,
                   .outer = lattice->solid,
                   .square = placed->shape.kind == SHAPE_BOX &&
                             mat3_trace(lattice->solid.shape.placement.rotation) == 3};
    wall->outer.shape.where.length = 0; // It holds in the scene's frame, and is asked there.
    wall->outer.reach = DEEPEST * scene->spacing;
    wall->bounds = solid_bounds(&wall->outer);
    Piece *pieces = NULL;
    const Status status = sample_rigid(&sampler, sites, &pieces, report);
    free(pieces);
    lattice_map_free(&sampler.sites);
    return status;
}
