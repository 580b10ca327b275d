#include "sim/probes/shore.h"

#include "base/memory.h"
#include "sim/geometry/lattice_map.h"

#define SIDE_BY_SIDE 2.3 // spacings: around a convex corner, but not through a wall

// Gives their number, and unless `points` is NULL, this rank's points.
static size_t list_points(const Setup *setup, int part, ShorePoint *points) {
    const HostParticles *host = &setup->particles;
    const bool moves = setup->parts[part].motion != NONE;
    size_t count = 0;
    for (size_t i = 0; i < host->of[SET_WALL].count; i++) {
        const int owner = (int)host_words(host, SET_WALL, FIELD_PART)[i];
        const double depth = host_get(host, SET_WALL, FIELD_NORMAL, i, 3) * setup->model.h;
        if (depth >= setup->model.spacing ||
            (owner != part && (moves || setup->parts[owner].motion != NONE)))
            continue;
        const Vec3 normal =
            host_get_vector(host, SET_WALL, moves ? FIELD_REFERENCE_NORMAL : FIELD_NORMAL, i);
        const Vec3 surface = vec3_add_scaled(
            host_get_vector(host, SET_WALL, moves ? FIELD_REFERENCE_POSITION : FIELD_POSITION, i),
            depth, normal);
        if (points)
            points[count] = (ShorePoint){
                surface, vec3_add_scaled(surface, setup->model.spacing / 2, normal), owner == part};
        count++;
    }
    return count;
}

// The points in cells as wide as their reach: each cell has its last, and each point the one
// before.
typedef struct {
    LatticeMap map;
    int64_t *earlier; // one more than its index, or 0
    double size;
} Cells;

static Cell cell_of(const Cells *cells, Vec3 at) {
    at = vec3_scale(at, 1 / cells->size);
    return (Cell){{(int64_t)floor(at.x), (int64_t)floor(at.y), (int64_t)floor(at.z)}};
}

// Gives their number, and unless `neighbors` is NULL, those.
static size_t list_neighbors(const Shore *shore, const Cells *cells, uint32_t point,
                             uint32_t *neighbors) {
    const Vec3 at = shore->points[point].at;
    const Cell own = cell_of(cells, at);
    size_t count = 0;
    for (int n = 0; n < 27; n++) {
        const Cell cell = {
            {own.index[0] + n % 3 - 1, own.index[1] + n / 3 % 3 - 1, own.index[2] + n / 9 - 1}};
        const LatticeEntry *entry = lattice_map_find(&cells->map, cell);
        for (int64_t k = entry ? entry->number : 0; k > 0; k = cells->earlier[k - 1]) {
            if (k - 1 == point || vec3_length(vec3_sub(shore->points[k - 1].at, at)) >= cells->size)
                continue;
            if (neighbors)
                neighbors[count] = (uint32_t)(k - 1);
            count++;
        }
    }
    return count;
}

static Status link_points(Shore *shore, Cells *cells, Report *report) {
    TRY(NEW(cells->earlier, shore->count, report));
    for (uint32_t k = 0; k < shore->count; k++) {
        LatticeEntry *entry = NULL;
        TRY(lattice_map_take(&cells->map, cell_of(cells, shore->points[k].at), &entry, report));
        cells->earlier[k] = entry->number;
        entry->number = (int64_t)k + 1;
    }
    TRY(NEW(shore->starts, (size_t)shore->count + 1, report));
    for (uint32_t k = 0; k < shore->count; k++)
        shore->starts[k + 1] = shore->starts[k] + list_neighbors(shore, cells, k, NULL);
    TRY(NEW(shore->neighbors, shore->starts[shore->count], report));
    for (uint32_t k = 0; k < shore->count; k++)
        list_neighbors(shore, cells, k, shore->neighbors + shore->starts[k]);
    return STATUS_OK;
}

Status shore_open(Shore *shore, const Setup *setup, int part, Report *report) {
    *shore = (Shore){0};
    size_t before = 0, total = 0;
    TRY(ranks_place(setup->ranks, list_points(setup, part, NULL), &before, &total, report));
    shore->count = (uint32_t)total;
    TRY(NEW(shore->points, total, report));
    list_points(setup, part, shore->points + before);
    TRY(ranks_join_bits(setup->ranks, shore->points, total * sizeof *shore->points, report));
    TRY(NEW(shore->shares, total, report));
    TRY(NEW(shore->marks, total, report));
    TRY(NEW(shore->waiting, total, report));
    Cells cells = {.size = SIDE_BY_SIDE * setup->model.spacing};
    const Status status = link_points(shore, &cells, report);
    lattice_map_free(&cells.map);
    free(cells.earlier);
    return status;
}

void shore_free(Shore *shore) {
    void *const arrays[] = {shore->points, shore->starts, shore->neighbors,
                            shore->shares, shore->marks,  shore->waiting};
    FOR_EACH (array, arrays, COUNT_OF(arrays))
        free(*array);
    *shore = (Shore){0};
}
