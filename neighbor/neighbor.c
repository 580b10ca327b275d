// Sizes the buffers, and hands the work to the CPU or CUDA code.
#include "neighbor/tile_search.h"

static Status place_search_positions(Device *device, CellIndex *index, const Sortable *particles,
                                     Report *report) {
    const size_t bytes = ((size_t)particles->count + VECTOR_SPARE) * SEARCH_POSITION_BYTES;
    if (index->is_lent)
        index->search_positions = (Buffer){0};
    index->is_lent = particles->lent;
    if (!index->is_lent)
        return buffer_reserve(device, &index->search_positions, bytes, 0, report);
    buffer_release(device, &index->search_positions);
    index->search_positions = (Buffer){particles->lent, bytes};
    return STATUS_OK;
}

Status neighbor_sort(Device *device, CellIndex *index, const Grid *grid, const Sortable *particles,
                     NeighborLists *lists, Report *report) {
    index->grid = *grid;
    index->count = particles->count;
    const size_t table = ((size_t)grid->cell_count + 1) * sizeof(uint32_t);
    TRY(buffer_reserve(device, &index->starts, table, table / 4, report));
    TRY(place_search_positions(device, index, particles, report));
    index->has_octet_boxes = false;
    if (particles->count == 0)
        return device->ops->fill(device, index->starts.data, 0, table, report);
#if SPUME_CUDA
    if (device->is_gpu)
        return sort_on_gpu(device, index, particles, lists, report);
#endif
    TRY(buffer_reserve(device, &lists->indices, column_offset(particles, particles->column_count),
                       0, report));
    return sort_on_cpu(device, index, particles, lists, report);
}

Status search_make_room(Device *device, NeighborLists *lists, Search *search, uint64_t entries,
                        Report *report) {
    const size_t bytes = (entries + VECTOR_SPARE) * sizeof(uint32_t);
    TRY(buffer_reserve(device, &lists->indices, bytes, bytes / 32, report));
    search->indices = lists->indices.data;
    search->capacity = lists->indices.bytes / sizeof(uint32_t) - VECTOR_SPARE;
    return STATUS_OK;
}

static Lister *lister_of(const Device *device) {
#if SPUME_CUDA
    if (device->is_gpu)
        return list_on_gpu;
#endif
#if SPUME_AVX512
    if (device->isa == ISA_AVX512)
        return list_on_cpu_avx512;
#endif
#if SPUME_AVX
    if (device->isa == ISA_AVX2)
        return list_on_cpu_avx2;
#endif
    (void)device;
    return list_on_cpu_generic;
}

Status neighbor_list(Device *device, NeighborLists *lists, const RowSet *sets, int set_count,
                     double radius, Report *report) {
    Search search = {.set_count = set_count, .radius = (float)radius};
    for (int s = 0; s < set_count; s++) {
        const CellIndex *index = sets[s].index;
        SearchSet *set = &search.set[s];
        *set = (SearchSet){.grid = index->grid,
                           .starts = index->starts.data,
                           .search_positions = index->search_positions.data,
                           .position = sets[s].position,
                           .group = sets[s].group,
                           .count = index->count,
                           .cubes = sets[s].cubes,
                           .extra_reach = sets[s].extra_reach};
        for (int k = 0; k < SEGMENTS; k++)
            if (sets[sets[s].segment[k].set].index->count > 0)
                set->segment[k] = sets[s].segment[k];
    }
#if SPUME_CUDA
    if (device->is_gpu)
        TRY(tiles_build(device, lists, &search, sets, report));
#endif
    for (int s = 0; s < set_count; s++) {
        search.set[s].first_row = lists->first_row[s] = search.rows;
        search.set[s].rows = lists->of[s].is_tiled ? 0 : search.set[s].count;
        search.rows += search.set[s].rows;
    }
    lists->first_row[set_count] = search.rows;

    const size_t rows = search.rows;
    TRY(buffer_reserve(device, &lists->offsets, (rows + 1) * sizeof(uint64_t), 0, report));
    TRY(buffer_reserve(device, &lists->splits, (rows + 1) * (SEGMENTS - 1) * sizeof(uint32_t), 0,
                       report));
    lists->entries = 0;
    if (rows == 0) // All may have tiles, or a rank may hold nothing.
        return STATUS_OK;
    search.offsets = lists->offsets.data;
    search.splits = lists->splits.data;
    TRY(search_make_room(device, lists, &search, 0, report));
    return lister_of(device)(device, lists, &search, report);
}

Status cell_index_present(Device *device, const CellIndex *index, uint32_t *present,
                          Report *report) {
    const uint32_t *starts = index->starts.data;
    return device->ops->download(device, present, starts + index->grid.cell_count, sizeof *present,
                                 report);
}

void cell_index_free(Device *device, CellIndex *index) {
    buffer_release(device, &index->starts);
    buffer_release(device, &index->octet_boxes);
    if (!index->is_lent)
        buffer_release(device, &index->search_positions);
}

void neighbor_lists_free(Device *device, NeighborLists *lists) {
    buffer_release(device, &lists->offsets);
    buffer_release(device, &lists->splits);
    buffer_release(device, &lists->indices);
    buffer_release(device, &lists->scratch);
    buffer_release(device, &lists->pool);
    FOR_EACH (set, lists->of, MAX_SETS) {
        buffer_release(device, &set->tiles);
        buffer_release(device, &set->lengths);
    }
}
