// One set's rows on the host, whichever way the device keeps them.
#include "base/memory.h"
#include "neighbor/neighbor.h"

static Status fetch(Device *device, void *to, const Buffer *from, size_t first, size_t count,
                    size_t size, Report *report) {
    return count == 0 ? STATUS_OK
                      : device->ops->download(device, to, (const char *)from->data + first * size,
                                              count * size, report);
}

static Status download_flat(Device *device, const NeighborLists *lists, int set, HostRows *rows,
                            Report *report) {
    const size_t first = lists->first_row[set], count = rows->count;
    TRY(fetch(device, rows->offsets, &lists->offsets, first, count + (count > 0),
              sizeof *rows->offsets, report));
    TRY(fetch(device, rows->splits, &lists->splits, first, count, sizeof(uint32_t[SEGMENTS - 1]),
              report));
    rows->entries = lists->entries;
    TRY(NEW(rows->indices, rows->entries, report));
    return fetch(device, rows->indices, &lists->indices, 0, rows->entries, sizeof *rows->indices,
                 report);
}

typedef struct {
    Tile *tiles;
    uint32_t *pool;
    const Sweep *segments;
} HostTiles;

static const TileWarp *warp_of(const HostTiles *host, const Tile *tile, uint32_t row) {
    return (TileWarp *)(host->pool + (size_t)tile->line * LINE_WORDS) + row / WARP_ROWS;
}

static uint32_t round_entry(Round round, int place) {
    const int word = place * ENTRY_BITS / 32;
    const uint64_t next = word + 1 < ROUND_LINES ? round.word[word + 1] : 0;
    return (uint32_t)((next << 32 | round.word[word]) >> place * ENTRY_BITS % 32) %
           (1U << ENTRY_BITS);
}

// Gives its length. A slot beyond the halo becomes an index that no particle has.
static uint32_t expand_segment(const HostTiles *host, const Tile *tile, uint32_t row, int segment,
                               uint32_t *to) {
    const TileWarp *warp = warp_of(host, tile, row);
    const int set = host->segments[segment].set;
    const uint32_t *octets = host->pool + tile_octets_at(tile, set);
    const size_t lane = row % WARP_ROWS;
    uint32_t length = 0;
    for (size_t r = 0; r < warp->rounds[segment]; r++) {
        const uint32_t *words = host->pool + (warp->line[segment] + ROUND_LINES * r) * LINE_WORDS;
        const Round round = {{words[lane], words[LINE_WORDS + lane], words[2 * LINE_WORDS + lane]}};
        for (int place = 0; place < ROUND_ENTRIES; place++) {
            const uint32_t slot = round_entry(round, place), octet = slot / OCTET;
            if (octet > 0 && to)
                to[length] = octet < tile->octets[set] ? octets[octet] + slot % OCTET : UINT32_MAX;
            length += octet > 0;
        }
    }
    return length;
}

// Without indices, it leaves each row's length where its end will stand. A particle that is in two
// tiles then gets the entries of both.
static void expand_tiles(const HostTiles *host, uint32_t count, HostRows *rows) {
    FOR_EACH (tile, host->tiles, count)
        for (uint32_t row = 0; row < tile_rows(tile); row++) {
            if (!(warp_of(host, tile, row)->listed >> row % WARP_ROWS & 1))
                continue;
            const size_t i = tile_particle(tile, row);
            uint32_t *to = rows->indices ? rows->indices + row_start(rows->offsets[i]) : NULL;
            uint32_t length = 0;
            for (size_t k = 0; k < SEGMENTS; k++) {
                if (k > 0)
                    rows->splits[i * (SEGMENTS - 1) + k - 1] = length;
                length += expand_segment(host, tile, row, (int)k, to ? to + length : NULL);
            }
            rows->offsets[i + 1] += to ? 0 : length;
        }
}

static Status download_tiles(Device *device, const NeighborLists *lists, int set, HostTiles *host,
                             HostRows *rows, Report *report) {
    const TileSet *own = &lists->of[set];
    TRY(NEW(host->tiles, own->count, report));
    TRY(NEW(host->pool, (size_t)lists->lines * LINE_WORDS, report));
    const size_t small = own->count - own->large_count;
    TRY(fetch(device, host->tiles, &own->tiles, 0, own->large_count, sizeof(Tile), report));
    TRY(fetch(device, host->tiles + own->large_count, &own->tiles, own->room - small, small,
              sizeof(Tile), report));
    TRY(fetch(device, host->pool, &lists->pool, 0, lists->lines, sizeof(uint32_t[LINE_WORDS]),
              report));
    expand_tiles(host, own->count, rows);
    for (size_t i = 0; i < rows->count; i++)
        rows->offsets[i + 1] += row_start(rows->offsets[i]);
    rows->entries = rows->offsets[rows->count];
    TRY(NEW(rows->indices, rows->entries, report));
    expand_tiles(host, own->count, rows);
    return STATUS_OK;
}

Status neighbor_download(Device *device, const NeighborLists *lists, const RowSet *sets, int set,
                         HostRows *rows, Report *report) {
    *rows = (HostRows){.count = sets[set].index->count};
    TRY(NEW(rows->offsets, (size_t)rows->count + 1, report));
    TRY(NEW(rows->splits, (size_t)rows->count * (SEGMENTS - 1), report));
    if (!lists->of[set].is_tiled)
        return download_flat(device, lists, set, rows, report);
    HostTiles host = {.segments = sets[set].segment};
    const Status status = download_tiles(device, lists, set, &host, rows, report);
    free(host.tiles);
    free(host.pool);
    return status;
}

void host_rows_free(HostRows *rows) {
    free(rows->offsets);
    free(rows->splits);
    free(rows->indices);
    *rows = (HostRows){0};
}
