// Fills the tiles' rows. A warp works alone on its 32, a segment at a time.
//
// Shared memory serves eight lanes together, and without delay if their slots differ modulo 8. So
// lane l is dealt, at place p of each round, a neighbour whose slot is l xor p, modulo 8. Where it
// has no more of that class it gets padding, or in its last rounds the surplus of another class.
#include "neighbor/tile_masks.cuh"

#include <type_traits>

namespace {

// Most segments try few octets, and more warps then fit a multiprocessor.
constexpr int USUAL_WORDS = 7, MOST_WORDS = 15;
static_assert(1 + WARP * MOST_WORDS == MOST_OCTETS, "a queue names a word in four bits");

__global__ void enclose_octets(const __grid_constant__ SearchSet set, OctetBox *boxes) {
    await_earlier_kernels();
    const uint32_t present = set.starts[set.grid.cell_count],
                   first = global_thread() / OCTET * OCTET;
    if (global_thread() / WARP * WARP >= present)
        return;
    const uint4 own =
        static_cast<const uint4 *>(set.search_positions)[min(global_thread(), present - 1)];
    const uint32_t words[3] = {own.x, own.y, own.z};
    OctetBox box = {};
    box.group = own.w;
#pragma unroll
    for (int apart = 1; apart < OCTET; apart *= 2)
        if (__shfl_xor_sync(WHOLE_WARP, box.group, apart) != box.group)
            box.group = MIXED_GROUPS;
#pragma unroll
    for (int a = 0; a < 3; a++) {
        const uint32_t from = __shfl_sync(WHOLE_WARP, words[a], 0, OCTET);
        float low = search_offset(&set.grid, a, words[a], from), high = low;
#pragma unroll
        for (int apart = 1; apart < OCTET; apart *= 2) {
            low = fminf(low, __shfl_xor_sync(WHOLE_WARP, low, apart));
            high = fmaxf(high, __shfl_xor_sync(WHOLE_WARP, high, apart));
        }
        const float middle = 0.5f * (low + high);
        box.center[a] = set.grid.fits_floats ? __float_as_uint(__uint_as_float(from) + middle)
                                             : from + uint32_t(int(middle / set.grid.axis[a].unit));
        box.half[a] = 0.50001f * (high - low) + set.grid.slack;
    }
    if (global_thread() == first && first < present)
        boxes[first / OCTET] = box;
}

// A lane's addresses among the Candidates. The compiler's own take twice the instructions.
struct Tables {
    uint32_t masks, slots, surplus;
    uint32_t row; // modulo OCTET
};

// The hits of one class in a lane's row, which it gives out one by one.
template <int WORDS> struct Hits {
    using Queue = std::conditional_t<(WORDS < 8), uint32_t, unsigned long long>;
    Queue words;   // four bits for each that has hits; the lowest is the present one
    uint32_t bits; // that are left of it
    int count;

    // Gives a slot; below OCTET, and so padding, once there are no more.
    __device__ __forceinline__ uint32_t next(Tables tables, uint32_t place) {
        const bool is_spent = bits == 0;
        words = is_spent ? words >> 4 : words;
        const uint32_t word = opaque(uint32_t(words) & 15);
        const uint32_t fresh = in_shared_memory<uint32_t>(
            tables.masks + word * uint32_t(sizeof(uint32_t[OCTET][WARP])))[WARP * place];
        bits = is_spent ? fresh : bits;
        const int bit = 31 - __clz(int(bits));
        bits &= __funnelshift_l(~1u, ~1u, bit);
        const uint32_t slots = opaque(tables.slots + word * uint32_t(sizeof(uint16_t[WARP])));
        return *in_shared_memory<uint16_t>(slots + 2 * bit) | (place ^ tables.row);
    }
};

__device__ __forceinline__ void store_round(uint32_t *to, const uint32_t *e) {
    __stcs(to, e[0] + (e[1] << 12) + (e[2] << 24));
    __stcs(to + LINE_WORDS, (e[2] >> 8) + (e[3] << 4) + (e[4] << 16) + (e[5] << 28));
    __stcs(to + 2 * LINE_WORDS, (e[5] >> 4) + (e[6] << 8) + (e[7] << 20));
}

struct Dealt {
    uint32_t line, rounds;
    uint32_t length; // of this lane's row
};

// Called by a whole warp. It stores nothing if the pool is full.
template <int WORDS>
__device__ __forceinline__ Dealt deal(Candidates<WORDS> &found, int octets,
                                      const TileSearch &tiling) {
    const uint32_t lane = threadIdx.x;
    Hits<WORDS> hits[ROUND_ENTRIES] = {};
#pragma unroll 1
    for (int word = (octets + WARP - 1) / WARP; word > 0; word--)
#pragma unroll
        for (uint32_t p = 0; p < ROUND_ENTRIES; p++) {
            const uint32_t bits = found.masks[word][p][lane];
            hits[p].count += __popc(bits);
            hits[p].words = bits ? (hits[p].words + word) * 16 : hits[p].words;
        }
    int length = 0, surplus = 0, fewest = INT32_MAX;
#pragma unroll
    for (const Hits<WORDS> &of_class : hits) {
        length += of_class.count;
        fewest = min(fewest, of_class.count);
    }
    const int full = -warp_max(-fewest); // rounds without a hole
    int rounds = (warp_max(length) + ROUND_ENTRIES - 1) / ROUND_ENTRIES;
    if (rounds == 0)
        return {};
    for (;; rounds++) {
        surplus = 0;
#pragma unroll
        for (const Hits<WORDS> &of_class : hits)
            surplus += max(of_class.count - rounds, 0);
        if (__all_sync(WHOLE_WARP, surplus <= MOST_SURPLUS))
            break;
    }
    const unsigned long long lines = ROUND_LINES * rounds;
    unsigned long long line = lane == 0 ? atomicAdd(&tiling.counts->lines, lines) : 0;

    const Tables tables = {shared_address(&found.masks[0][0][lane]),
                           shared_address(&found.slots[1]), shared_address(&found.surplus[0][lane]),
                           opaque(lane % OCTET)};
    int kept = 0;
#pragma unroll
    for (uint32_t p = 0; p < ROUND_ENTRIES; p++)
#pragma unroll 1
        for (int k = rounds; k < hits[p].count; k++)
            found.surplus[kept++][lane] = uint16_t(hits[p].next(tables, p));
    line = __shfl_sync(WHOLE_WARP, line, 0);
    if (line + lines > tiling.lines)
        return {};
    // It counts the holes down, and comes to the surplus with the last of them.
    constexpr int STRIDE = sizeof found.surplus[0];
    const uint32_t surplus_end = opaque(tables.surplus + STRIDE * surplus);
    uint32_t hole = surplus_end + STRIDE * (ROUND_ENTRIES * rounds - length);
    uint32_t *to = tiling.pool + line * LINE_WORDS + lane;
#pragma unroll 1
    for (int round = 0; round < rounds; round++, to += ROUND_LINES * LINE_WORDS) {
        uint32_t entries[ROUND_ENTRIES];
#pragma unroll
        for (uint32_t p = 0; p < ROUND_ENTRIES; p++)
            entries[p] = hits[p].next(tables, p);
        if (round >= full) {
#pragma unroll
            for (uint32_t &entry : entries) {
                const bool is_hole = entry < OCTET;
                hole -= is_hole ? STRIDE : 0;
                if (is_hole && hole < surplus_end)
                    entry = *in_shared_memory<uint16_t>(hole);
            }
        }
        store_round(to, entries);
    }
    return {uint32_t(line), uint32_t(rounds), uint32_t(length)};
}

// A warp of a tile, as a word.
struct Place {
    uint32_t set, tile, warp;
};

constexpr uint32_t TILE_WARPS = TILE_ROWS / WARP;

__device__ uint32_t word_of(Place place, int segment) {
    return ((place.tile * MAX_SETS + place.set) * TILE_WARPS + place.warp) * SEGMENTS + segment;
}

__device__ Place place_of(uint32_t word) {
    return {word / SEGMENTS / TILE_WARPS % MAX_SETS, word / SEGMENTS / TILE_WARPS / MAX_SETS,
            word / SEGMENTS % TILE_WARPS};
}

// Called by a whole warp, for segments `first` to `end`, less one. Those that have too many octets
// are left for a search with more words.
template <int WORDS>
__device__ __forceinline__ void fill_warp(const TileSearch &tiling, Place place, int first,
                                          int end) {
    __shared__ Candidates<WORDS> found;
    const Search &search = tiling.search;
    const TiledSet &own = tiling.of[place.set];
    Tile &tile = own.tiles[place.tile];
    if (place.warp >= tile_warps(&tile))
        return;
    const uint32_t lane = threadIdx.x;
    const WarpRows rows = rows_of(search.set[place.set], tile, place.warp);
    TileWarp &record =
        reinterpret_cast<TileWarp *>(tiling.pool + size_t(tile.line) * LINE_WORDS)[place.warp];
    const uint32_t listed = __ballot_sync(WHOLE_WARP, rows.group != GROUP_ABSENT);
    if (lane == 0 && WORDS == USUAL_WORDS)
        record = {{}, {}, listed, 0};
#pragma unroll
    for (int c = 0; c < OCTET; c++)
        found.masks[0][c][lane] = 0;
    if (lane == 0)
        found.slots[0] = 0;

    uint32_t length = 0;
#pragma unroll 1
    for (int segment = first; segment < end; segment++) {
        const Sweep &sweep = search.set[place.set].segment[segment];
        if (sweep.pairing == PAIRS_NONE || tile.octets[sweep.set] == 0)
            continue;
        const Quest quest = quest_of(search, int(place.set), segment, rows);
        if (quest.furthest == 0)
            continue;
        __syncwarp();
        const Octets octets =
            choose_octets(found, quest, rows, tiling.pool + tile_octets_at(&tile, sweep.set),
                          tile.octets[sweep.set], tiling.of[sweep.set].boxes);
        if (octets.count > WARP * WORDS && lane == 0)
            tiling.long_segments[atomicAdd(&tiling.counts->long_segments, 1u)] =
                word_of(place, segment);
        if (octets.count > WARP * WORDS || octets.count == 0)
            continue;
        make_masks(found, octets, quest, rows, sweep.set == int(place.set));
        const Dealt dealt = deal(found, octets.count, tiling);
        length += dealt.length;
        if (lane == 0 && dealt.rounds > 0) {
            record.line[segment] = dealt.line;
            record.rounds[segment] = uint16_t(dealt.rounds);
            atomicOr(&tile.segments, 1u << segment);
        }
    }
    if (own.lengths && length > 0)
        atomicAdd(own.lengths + rows.particle, length);
    const uint32_t entries = warp_sum(length);
    if (lane == 0 && entries > 0)
        atomicAdd(&tiling.counts->entries[place.set], (unsigned long long)entries);
}

__host__ __device__ uint32_t blocks_of(const TiledSet &set) {
    return set.room * (set.shape.rows / WARP);
}

// The sets' blocks follow one another.
__global__ void __launch_bounds__(WARP, blocks_that_fit(20, WARP))
    fill_tiles(const __grid_constant__ TileSearch tiling) {
    uint32_t set = 0, block = blockIdx.x;
    for (; block >= blocks_of(tiling.of[set]); set++)
        block -= blocks_of(tiling.of[set]);
    await_earlier_kernels();
    const TileCounts *counts = tiling.counts;
    const uint32_t warps = tiling.of[set].shape.rows / WARP, room = tiling.of[set].room;
    const uint32_t count = counts->tiles[set], large_count = counts->large_tiles[set];
    if ((block / warps < count) & (count <= room) & !(counts->misfits >> set & 1))
        fill_warp<USUAL_WORDS>(tiling,
                               {set, tile_place(block / warps, large_count, room), block % warps},
                               0, SEGMENTS);
}

__global__ void __launch_bounds__(WARP) fill_long(const __grid_constant__ TileSearch tiling) {
    await_earlier_kernels();
    for (uint32_t k = blockIdx.x; k < tiling.counts->long_segments; k += gridDim.x) {
        const uint32_t word = tiling.long_segments[k];
        __syncwarp();
        fill_warp<MOST_WORDS>(tiling, place_of(word), word % SEGMENTS, word % SEGMENTS + 1);
    }
}

} // namespace

Status tiles_enclose_octets(Device *device, const SearchSet *set, OctetBox *boxes, Report *report) {
    constexpr int THREADS = 256;
    return launch_early(device, report, enclose_octets, blocks_for(set->count, THREADS), THREADS,
                        *set, boxes);
}

Status tiles_fill(Device *device, const TileSearch *tiling, Report *report) {
    constexpr int LONG_BLOCKS = 12; // that fit a multiprocessor
    uint32_t blocks = 0;
    for (const TiledSet &set : tiling->of)
        blocks += blocks_of(set);
    TRY(launch_early(device, report, fill_tiles, blocks, WARP, *tiling));
    return launch_early(device, report, fill_long, unsigned(LONG_BLOCKS * device->multiprocessors),
                        WARP, *tiling);
}
