// How far the fluid starts too dense. A wall or a solid that is off the lattice takes part of some
// cells that hold a whole particle of fluid. Where several such faces are near each other, as in a
// corner or a slot, the particles stay crowded, and sound crosses them sooner.
#include "sim/geometry/solid.h"
#include "sim/setup/boundary_query.h"

// The excess spreads over a cube of about 12 cells. Such cubes are tried at every third cell.
// One that reaches into the walls holds less fluid, so its share counts for more.
enum { STRIDE = 3, STRIDES = 4 };
#define CUBE_WEIGHT 1.6
#define UNIT 1e6 // parts of a cell; sums of whole numbers do not depend on their order

typedef struct {
    const Setup *setup;
    Box fluid;          // around the cells that it may hold
    LatticeMap wet;     // the set of cells that hold this rank's fluid
    int64_t excess;     // the boundaries' volume in the wet cells of all ranks
    LatticeMap strides; // likewise, in each cube of STRIDE cells a side
    LatticeMap cubes;   // likewise, in each cube of STRIDES of those a side
} Overfill;

// A packed body, or one from a file, has been fitted to its surface.
static bool is_lattice_fluid(const Setup *setup, int body) {
    return setup->parts[body].set == SET_FLUID && !setup->samples[body].off_lattice;
}

static bool is_cut_cell(const void *context, const WallSite *site) {
    const Overfill *overfill = context;
    return site->fraction < 0.999 && box_is_near(&overfill->fluid, site->position, 0);
}

static bool is_near_fluid(const void *context, const WallSite *site) {
    const Overfill *overfill = context;
    return box_is_near(&overfill->fluid, site->position, overfill->setup->model.spacing / 2);
}

static bool is_wet(const Overfill *overfill, Vec3 at) {
    return lattice_set_has(&overfill->wet, lattice_cell_at(&overfill->setup->model, at),
                           &(LatticeEntry){0});
}

// A wall's particle lies within one cell.
static double wall_in_wet_cell(const void *context, const BoundaryParticle *particle) {
    return is_wet(context, particle->site.position) ? round(UNIT * particle->site.fraction) : 0;
}

// A solid's is a cube on a lattice of its own, and each of its corners lies in another cell.
static double solid_in_wet_cells(const void *context, const BoundaryParticle *particle) {
    const Overfill *overfill = context;
    const double spacing = overfill->setup->model.spacing;
    const int dimensions = overfill->setup->model.space.dimensions;
    double sum = 0;
    for (int corner = 0; corner < 1 << dimensions; corner++) {
        Vec3 at = particle->site.position;
        double volume = particle->site.fraction;
        for (int a = 0; a < dimensions; a++) {
            const double origin = vec3_get(overfill->setup->model.lattice_origin, a);
            const double place = (vec3_get(at, a) - origin) / spacing - 0.5,
                         cell = floor(place) + (corner >> a & 1);
            volume *= 1 - fabs(place - cell);
            at = vec3_with(at, a, origin + (cell + 0.5) * spacing);
        }
        sum += is_wet(overfill, at) ? round(UNIT * volume) : 0;
    }
    return sum;
}

static Status add_excess(void *context, const BoundaryParticle *particle, double volume,
                         Report *report) {
    Overfill *overfill = context;
    if (volume == 0)
        return STATUS_OK;
    const Vec3 at = vec3_scale(particle->site.position, 1.0 / STRIDE);
    LatticeEntry *entry = NULL;
    TRY(lattice_map_take(&overfill->strides, lattice_cell_at(&overfill->setup->model, at), &entry,
                         report));
    entry->number += (int64_t)volume;
    overfill->excess += (int64_t)volume;
    return STATUS_OK;
}

static Status find_fullest_cube(Overfill *overfill, double *share, Report *report) {
    const int dimensions = overfill->setup->model.space.dimensions;
    const int count = (int)pow(STRIDES, dimensions);
    const double whole = UNIT * pow(STRIDE * STRIDES, dimensions) / CUBE_WEIGHT;
    FOR_EACH (stride, overfill->strides.entries, overfill->strides.capacity)
        for (int k = 0; k < count && stride->used; k++) {
            Cell corner = stride->key;
            for (int a = 0, rest = k; a < dimensions; a++, rest /= STRIDES)
                corner.index[a] -= rest % STRIDES;
            LatticeEntry *cube = NULL;
            TRY(lattice_map_take(&overfill->cubes, corner, &cube, report));
            cube->number += stride->number;
            *share = fmax(*share, (double)cube->number / whole);
        }
    return STATUS_OK;
}

static Status measure(Overfill *overfill, const Scene *scene, double *share, Report *report) {
    const Setup *setup = overfill->setup;
    const BoundaryQuery queries[] = {
        {SET_WALL, is_cut_cell, wall_in_wet_cell, ranks_sum, add_excess, overfill},
        {SET_SOLID, is_near_fluid, solid_in_wet_cells, ranks_sum, add_excess, overfill}};
    double is_wanted = 0;
    FOR_EACH (query, queries, COUNT_OF(queries))
        for (size_t i = 0; i < setup->particles.of[query->set].count && is_wanted == 0; i++) {
            const WallSite site = boundary_particle(setup, query->set, i).site;
            is_wanted = query->wants(overfill, &site);
        }
    TRY(ranks_max(setup->ranks, &is_wanted, 1, report));
    if (is_wanted == 0)
        return STATUS_OK;
    for (int b = 0; b < scene_first_opening(scene); b++)
        for (size_t k = 0; k < setup->samples[b].count && is_lattice_fluid(setup, b); k++) {
            const Vec3 at = host_get_vector(&setup->particles, SET_FLUID, FIELD_POSITION,
                                            setup->samples[b].first + k);
            TRY(lattice_set_add(&overfill->wet, lattice_cell_at(&setup->model, at), report));
        }
    FOR_EACH (query, queries, COUNT_OF(queries))
        TRY(query_boundary(setup, *query, report));
    // A small or narrow vessel is crowded throughout.
    const double excess = (double)overfill->excess / UNIT;
    *share = excess / fmax((double)setup->in_all[SET_FLUID] - excess, 1);
    return find_fullest_cube(overfill, share, report);
}

Status measure_overfill(const Setup *setup, const Scene *scene, double *share, Report *report) {
    Overfill overfill = {.setup = setup, .fluid = box_empty()};
    for (int b = 0; b < scene_first_opening(scene); b++)
        if (is_lattice_fluid(setup, b))
            overfill.fluid =
                box_union(overfill.fluid, box_grown(setup->samples[b].bounds, scene->spacing / 2));
    *share = 0;
    if (setup->in_all[SET_FLUID] == 0)
        return STATUS_OK;
    const Status status = measure(&overfill, scene, share, report);
    lattice_map_free(&overfill.wet);
    lattice_map_free(&overfill.strides);
    lattice_map_free(&overfill.cubes);
    return status;
}
