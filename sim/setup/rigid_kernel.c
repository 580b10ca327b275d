// The sums of the kernel over a rigid body's own particles, which no list of neighbours holds.
// kernels/physics/boundary/wetted_area.h reads them.
#include "base/memory.h"
#include "sim/geometry/lattice_map.h"
#include "sim/setup/setup.h"

// The gradient, the weight, and the moment as xx yy zz and xy yz xz, each where it lies in the
// field.
enum { GRADIENT = 0, WEIGHT = 3, DIAGONAL = 4, OFF_DIAGONAL = 8, SUMS = 12 };

// The sums are integers, so they do not depend on how the ranks share the particles.
#define UNITS 0x1p40

typedef struct {
    Vec3 at; // over h
    double fraction;
} Neighbor;

typedef struct {
    Neighbor *sources; // one rank's share
    size_t *earlier;   // for each: the source before it in its cell, plus one
    LatticeMap cells;
    int64_t (*sums)[SUMS];
    unsigned mirrors; // that the body goes on beyond
} Work;

static Cell cell_at(Vec3 at) {
    return (Cell){{(int64_t)floor(at.x / SUPPORT), (int64_t)floor(at.y / SUPPORT),
                   (int64_t)floor(at.z / SUPPORT)}};
}

static void add_pair(int64_t *sums, Vec3 d, double fraction) {
    const double q = vec3_length(d), taper = 1 - q / SUPPORT;
    if (q == 0 || taper <= 0)
        return;
    const double slope = UNITS * fraction * taper * taper * taper;
    sums[WEIGHT] += (int64_t)(UNITS * fraction * kernel_shape(q));
    for (int a = 0; a < 3; a++) {
        sums[GRADIENT + a] += (int64_t)(slope * vec3_get(d, a));
        sums[DIAGONAL + a] += (int64_t)(slope * vec3_get(d, a) * vec3_get(d, a));
        sums[OFF_DIAGONAL + a] += (int64_t)(slope * vec3_get(d, a) * vec3_get(d, (a + 1) % 3));
    }
}

static void add_neighbors(const Work *work, Vec3 at, unsigned mirrors, int64_t *sums) {
    const Cell own = cell_at(at);
    for (int n = 0; n < 27; n++) {
        const Cell cell = {
            {own.index[0] + n % 3 - 1, own.index[1] + n / 3 % 3 - 1, own.index[2] + n / 9 - 1}};
        const LatticeEntry *entry = lattice_map_find(&work->cells, cell);
        for (size_t k = entry ? (size_t)entry->number : 0; k > 0; k = work->earlier[k - 1])
            add_pair(sums, mirrored_vector(vec3_sub(work->sources[k - 1].at, at), mirrors),
                     work->sources[k - 1].fraction);
    }
}

static Neighbor source_of(const Setup *setup, const WallSite *site, Vec3 pivot) {
    return (Neighbor){vec3_scale(vec3_sub(site->position, pivot), 1 / setup->model.h),
                      site->fraction};
}

static void add_with_images(const Work *work, const Setup *setup, WallSite site, Vec3 pivot,
                            int64_t *sums) {
    const Mirrors *mirrors = &setup->model.space.mirrors;
    const Vec3 own = site.position;
    for (unsigned mask = 0; mask <= work->mirrors; mask++) {
        site.position = mirrored_point(mirrors, own, mask);
        if ((mask & work->mirrors) == mask)
            add_neighbors(work, source_of(setup, &site, pivot).at, mask, sums);
    }
}

static Status add_share(Work *work, const Setup *setup, const BodySites *sites, Vec3 pivot,
                        int rank, Report *report) {
    size_t count = sites->count;
    TRY(ranks_broadcast(setup->ranks, &count, sizeof count, rank, report));
    for (size_t k = 0; k < count && rank == ranks_own(setup->ranks); k++)
        work->sources[k] = source_of(setup, &sites->boundary[k], pivot);
    TRY(ranks_broadcast(setup->ranks, work->sources, count * sizeof *work->sources, rank, report));
    lattice_map_free(&work->cells);
    for (size_t k = 0; k < count; k++) {
        LatticeEntry *cell = NULL;
        TRY(lattice_map_take(&work->cells, cell_at(work->sources[k].at), &cell, report));
        work->earlier[k] = (size_t)cell->number;
        cell->number = (int64_t)k + 1;
    }
    // Nothing beyond the body comes near the deeper ones.
    const double deepest = SUPPORT * setup->model.h + setup->model.spacing;
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t k = 0; k < sites->count; k++)
        if (sites->boundary[k].depth < deepest)
            add_with_images(work, setup, sites->boundary[k], pivot, work->sums[k]);
    return STATUS_OK;
}

static Status sum_kernels(Work *work, Setup *setup, int body, const BodySites *sites,
                          Report *report) {
    double most = (double)sites->count;
    TRY(ranks_max(setup->ranks, &most, 1, report));
    TRY(NEW(work->sources, (size_t)most, report));
    TRY(NEW(work->earlier, (size_t)most, report));
    TRY(NEW(work->sums, sites->count, report));
    const Vec3 pivot = setup->rigid_starts[setup->parts[body].rigid].pivot;
    for (int rank = 0; rank < ranks_count(setup->ranks); rank++)
        TRY(add_share(work, setup, sites, pivot, rank, report));
    for (size_t k = 0; k < sites->count; k++)
        for (unsigned n = 0; n < SUMS; n++)
            host_set(&setup->particles, SET_SOLID, FIELD_OWN_KERNEL, setup->samples[body].first + k,
                     n, (double)work->sums[k][n] / UNITS);
    return STATUS_OK;
}

Status setup_rigid_kernels(Setup *setup, int body, const BodySites *sites, Report *report) {
    Work work = {.mirrors = mirrors_present(&setup->model.space.mirrors) &
                            ~setup->parts[body].apart_from_images};
    const Status status = sum_kernels(&work, setup, body, sites, report);
    free(work.sources);
    free(work.earlier);
    free(work.sums);
    lattice_map_free(&work.cells);
    return status;
}
