// The maps, as the host sees them. Every rank keeps all their cells.
#include "base/memory.h"
#include "kernels/solver/engine.h"

// Only the blocks of so many cells in which some rank has fluid are sent.
enum { BLOCK_CELLS = 64 };

typedef struct {
    MapSum *sums;
    uint8_t *is_wet; // for each block
    double *sent;    // Doubles add such integers exactly.
} Transit;

static Status download_sums(Engine *engine, Transit *transit, const MapSum *sums, Report *report) {
    Device *device = engine->state.device;
    const size_t cells = engine->model.map_cells;
    TRY(NEW(transit->sums, cells, report));
    TRY(NEW(transit->is_wet, cells / BLOCK_CELLS + 1, report));
    TRY(device->ops->download(device, transit->sums, sums, cells * sizeof *sums, report));
    for (size_t k = 0; k < cells; k++)
        transit->is_wet[k / BLOCK_CELLS] |= transit->sums[k].volume != 0;
    return STATUS_OK;
}

static Status add_up(Engine *engine, Transit *transit, MapSum *sums, Report *report) {
    Device *device = engine->state.device;
    const size_t cells = engine->model.map_cells, blocks = cells / BLOCK_CELLS + 1;
    TRY(ranks_join_bits(engine->ranks, transit->is_wet, blocks, report));
    size_t wet = 0;
    FOR_EACH (is_wet, transit->is_wet, blocks)
        wet += *is_wet;
    TRY(NEW(transit->sent, 3 * wet * BLOCK_CELLS, report));
    double *next = transit->sent;
    for (size_t k = 0; k < cells; k++)
        if (transit->is_wet[k / BLOCK_CELLS]) {
            *next++ = (double)transit->sums[k].volume;
            *next++ = (double)transit->sums[k].flux[0];
            *next++ = (double)transit->sums[k].flux[1];
        }
    TRY(ranks_sum(engine->ranks, transit->sent, (size_t)(next - transit->sent), report));
    next = transit->sent;
    for (size_t k = 0; k < cells; k++)
        if (transit->is_wet[k / BLOCK_CELLS]) {
            transit->sums[k] = (MapSum){(int64_t)next[0], {(int64_t)next[1], (int64_t)next[2]}};
            next += 3;
        }
    TRY(device->ops->upload(device, sums, transit->sums, cells * sizeof *sums, report));
    return device->ops->wait(device, report);
}

Status engine_join_map_sums(Engine *engine, Status status, Report *report) {
    MapSum *sums = engine->state.maps.sums +
                   map_turn(engine->clock.step, engine->clock.dt) * engine->model.map_cells;
    Transit transit = {0};
    if (engine->ranks->failure != STATUS_OK)
        return status;
    ATTEMPT(status, download_sums(engine, &transit, sums, report));
    status = ranks_agree(engine->ranks, status, report);
    if (status == STATUS_OK && transit.is_wet)
        status = add_up(engine, &transit, sums, report);
    free(transit.sums);
    free(transit.is_wet);
    free(transit.sent);
    return engine->ranks->failure == STATUS_OK ? ranks_agree(engine->ranks, status, report)
                                               : status;
}

Status engine_map_peaks(Engine *engine, uint32_t map, MapPeaks *peaks, Report *report) {
    Device *device = engine->state.device;
    const MapGrid *grid = &engine->model.maps[map];
    return device->ops->download(device, peaks, engine->state.maps.peaks + grid->first,
                                 (size_t)grid->columns * grid->rows * sizeof *peaks, report);
}
