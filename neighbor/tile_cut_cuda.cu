// Cuts a set into tiles, and lists the octets of their halos.
//
// A block takes a length of one bundle of columns. It counts the rows and the halos up to each edge
// between cells, cuts greedily along x, and then a warp describes each tile. In a folded grid it
// does so for each layer in turn.
#include "base/cuda.cuh"
#include "neighbor/tile_search.h"

#include <algorithm>

namespace {

constexpr int THREADS = 256, LENGTH = 511, EDGES = LENGTH + 1; // in cells
constexpr int MOST_HALO_COLUMNS = 64;

constexpr unsigned long long NO_LAYER = ~0ull;
constexpr unsigned long long FIRST_LAYER =
    MIDDLE_LAYER * (1 + (1ull << LAYER_BITS) + (1ull << 2 * LAYER_BITS));

// In metres.
struct Interval {
    double low, high;
};

// Of some cells of the table, in one layer.
__device__ Interval extent_of(const Grid &grid, int a, uint64_t layer, uint32_t first,
                              uint32_t end) {
    const GridAxis &axis = grid.axis[a];
    const int along = int((layer >> LAYER_BITS * a) % (1 << LAYER_BITS)) - MIDDLE_LAYER;
    const double size = 1 / (axis.per_range * axis.cells);
    const double before = axis.first + double(along) * axis.fold;
    return {axis.origin + (before + first) * size, axis.origin + (before + end) * size};
}

// The cell at x, or `beyond` it, counted from the table's first. It is not yet folded or wrapped.
__device__ int cell_at(const GridAxis &axis, double x, int beyond) {
    const double cell = floor((x - axis.origin) * axis.per_range * axis.cells) + beyond;
    return int(axis.periodic ? cell : fmin(fmax(cell, 0.0), double(axis.used))) - axis.first;
}

__device__ int modulo(int cell, int fold) {
    return unsigned(cell) < unsigned(fold) ? cell : (cell % fold + fold) % fold;
}

// The cells over an interval, as two runs in rising order. Only a seam or a fold makes the first.
struct Cells {
    int wrapped, first, end; // [0, wrapped) and [first, end)

    __device__ int count() const {
        return wrapped + end - first;
    }
    __device__ int at(int k) const {
        return k < wrapped ? k : first + k - wrapped;
    }
};

__device__ Cells cells_over(const GridAxis &axis, Interval over, double reach) {
    const int fold = int(axis.fold);
    const int low = cell_at(axis, over.low - reach, 0), high = cell_at(axis, over.high + reach, 1);
    if (high - low >= fold)
        return {0, 0, fold};
    const int first = modulo(low, fold), end = first + high - low;
    return {max(end - fold, 0), first, min(end, fold)};
}

struct Bundle {
    // The first cell of each column: its own, and those of each halo that have any particle.
    uint32_t own[TILE_COLUMNS], own_count;
    uint32_t halo[MAX_SETS][MOST_HALO_COLUMNS], halo_count[MAX_SETS];
    uint32_t first_y, end_y, first_z, end_z;
    double reach[MAX_SETS];
    uint32_t first_cell, cells; // along x

    // The layer that is being cut, the cells that have rows of it, and the next layer.
    unsigned long long layer, next_layer;
    Interval y, z;
    bool has_rows[LENGTH];
    int first_edge, last_edge;

    // Over those columns, the particles before each edge; before it less the reach; and before it
    // and the reach.
    uint32_t rows[EDGES], behind[MAX_SETS][EDGES], ahead[MAX_SETS][EDGES];

    ushort2 cuts[LENGTH];
    uint32_t tile_count;
};

__device__ uint32_t column_start(const Grid &grid, uint32_t y, uint32_t z) {
    return (z * grid.axis[1].fold + y) * grid.axis[0].fold;
}

// Called by a whole warp. Gives whether there was room for them.
__device__ bool find_halo_columns(Bundle &bundle, const SearchSet &other, int set) {
    const int lane = threadIdx.x % WARP;
    const Cells ys = cells_over(other.grid.axis[1], bundle.y, bundle.reach[set]);
    const Cells zs = cells_over(other.grid.axis[2], bundle.z, bundle.reach[set]);
    const int columns = ys.count() * zs.count();
    uint32_t found = 0;
    for (int first = 0; first < columns && columns <= MOST_HALO_COLUMNS; first += WARP) {
        const int k = min(first + lane, columns - 1);
        const uint32_t start =
            column_start(other.grid, ys.at(k % ys.count()), zs.at(k / ys.count()));
        const bool has_any = first + lane < columns &&
                             other.starts[start + other.grid.axis[0].fold] > other.starts[start];
        const uint32_t all = __ballot_sync(WHOLE_WARP, has_any);
        if (has_any)
            bundle.halo[set][found + __popc(all & ((1u << lane) - 1))] = start;
        found += __popc(all);
    }
    if (lane == 0)
        bundle.halo_count[set] = found;
    return columns <= MOST_HALO_COLUMNS;
}

// Over a halo's columns, before a cell. Beyond the table it counts their particles again.
__device__ uint32_t particles_before(const Bundle &bundle, const SearchSet &other, int set,
                                     int cell) {
    const int fold = int(other.grid.axis[0].fold), x = cell == fold ? fold : modulo(cell, fold);
    const uint32_t periods = x == cell ? 0 : uint32_t((cell - x) / fold);
    uint32_t sum = 0;
#pragma unroll 8
    for (uint32_t c = 0; c < bundle.halo_count[set]; c++)
        sum += __ldg(other.starts + bundle.halo[set][c] + x);
    for (uint32_t c = 0; periods != 0 && c < bundle.halo_count[set]; c++)
        sum += periods *
               (other.starts[bundle.halo[set][c] + fold] - other.starts[bundle.halo[set][c]]);
    return sum;
}

__device__ void count_at_edge(Bundle &bundle, const Search &search, int set, uint32_t edge) {
    const SearchSet &own = search.set[set];
    uint32_t rows = 0;
#pragma unroll
    for (uint32_t c = 0; c < TILE_COLUMNS; c++) {
        const uint32_t before = __ldg(own.starts + bundle.own[c] + bundle.first_cell + edge);
        rows += c < bundle.own_count ? before : 0;
    }
    bundle.rows[edge] = rows;
    const double x = extent_of(own.grid, 0, bundle.layer, bundle.first_cell + edge, 0).low;
    for (int s = 0; s < MAX_SETS; s++) {
        bundle.behind[s][edge] = bundle.ahead[s][edge] = 0;
        if (bundle.halo_count[s] == 0)
            continue;
        const SearchSet &other = search.set[s];
        const GridAxis &axis = other.grid.axis[0];
        bundle.behind[s][edge] =
            particles_before(bundle, other, s, cell_at(axis, x - bundle.reach[s], 0));
        bundle.ahead[s][edge] =
            particles_before(bundle, other, s, cell_at(axis, x + bundle.reach[s], 1));
    }
}

// At the most, for the tile between two edges. Each run of particles may begin and end within an
// octet.
__device__ uint32_t halo_octets(const Bundle &bundle, const Search &search, int set, int a, int b) {
    const uint32_t particles = bundle.ahead[set][b] - bundle.behind[set][a];
    const GridAxis &axis = search.set[set].grid.axis[0];
    const uint32_t runs = bundle.halo_count[set] * (axis.periodic || axis.fold < axis.used ? 2 : 1);
    return particles > 0 ? 1 + (particles + 2 * (OCTET - 1) * runs) / OCTET : 0;
}

__device__ uint32_t staged_bytes(const TileDemand &pass, const uint32_t *octets) {
    uint32_t bytes = 0;
#pragma unroll
    for (int s = 0; s < MAX_SETS; s++)
        bytes += OCTET * octets[s] * pass.slot_bytes[s];
    return bytes;
}

// A tile of one cell's length may take more shared memory than the others should.
__device__ bool fits(const Bundle &bundle, const Search &search, const TileShape &shape, int a,
                     int b) {
    uint32_t octets[MAX_SETS];
    bool all = bundle.rows[b] - bundle.rows[a] <= shape.rows;
#pragma unroll
    for (int s = 0; s < MAX_SETS; s++) {
        octets[s] = halo_octets(bundle, search, s, a, b);
        all = all && octets[s] <= MOST_OCTETS;
    }
    for (uint32_t p = 0; p < shape.pass_count; p++)
        all = all && staged_bytes(shape.passes[p], octets) <=
                         (b == a + 1 ? shape.most_bytes : shape.passes[p].bytes);
    return all;
}

// Called by a whole warp: the last edge from `from` to `limit` up to which all pass the test.
template <typename Test> __device__ int last_edge_where(int from, int limit, Test test) {
    for (;; from += WARP) {
        const int edge = from + 1 + int(threadIdx.x % WARP);
        const uint32_t failing = __ballot_sync(WHOLE_WARP, edge > limit || !test(edge));
        if (failing)
            return from + __ffs(int(failing)) - 1;
    }
}

// Called by a whole warp. Gives whether every cell found a tile.
__device__ bool cut(Bundle &bundle, const TileSearch &tiling, int set) {
    const Search &search = tiling.search;
    const TileShape &shape = tiling.of[set].shape;
    double room = shape.room[0];
    for (const double reach : bundle.reach)
        room = fmin(room, shape.room[0] - 2 * reach);
    const int longest = max(int(room / search.set[set].grid.axis[0].cell_size), 1);
    const int last = bundle.last_edge;
    uint32_t count = 0;
    for (int a = bundle.first_edge;;) {
        a = last_edge_where(a, last, [&](int edge) { return !bundle.has_rows[edge - 1]; });
        if (a == last)
            break;
        const int most = last_edge_where(a, min(last, a + longest), [&](int edge) {
            return fits(bundle, search, shape, a, edge);
        });
        if (most == a)
            return false;
        int b = a + 1;
        for (int cell = a + int(threadIdx.x); cell < most; cell += WARP)
            b = bundle.has_rows[cell] ? cell + 1 : b;
        b = warp_max(b);
        if (threadIdx.x == 0)
            bundle.cuts[count] = make_ushort2(uint16_t(a), uint16_t(b));
        count++;
        a = most;
    }
    if (threadIdx.x == 0) {
        bundle.tile_count = count;
        atomicAdd(&tiling.counts->tiles[set], count);
    }
    return true;
}

// Called by a whole warp: over the lanes up to its own.
template <typename Join> __device__ uint32_t inclusive_scan(uint32_t value, Join join) {
#pragma unroll
    for (int apart = 1; apart < WARP; apart *= 2) {
        const uint32_t earlier = __shfl_up_sync(WHOLE_WARP, value, apart);
        value = int(threadIdx.x % WARP) >= apart ? join(value, earlier) : value;
    }
    return value;
}

// Called by a whole warp; gives their number. The runs rise, and an octet that two of them share
// goes with the first.
__device__ uint32_t list_octets(const Bundle &bundle, const SearchSet &other, int set, Interval x,
                                uint32_t *octets) {
    const uint32_t lane = threadIdx.x % WARP, runs = 2 * bundle.halo_count[set];
    const Cells xs = cells_over(other.grid.axis[0], x, bundle.reach[set]);
    uint32_t count = 1, covered = 0;
    for (uint32_t first = 0; first < runs; first += WARP) {
        const uint32_t run = min(first + lane, runs - 1);
        const uint32_t *starts = other.starts + bundle.halo[set][run / 2];
        const uint32_t begin = starts[run % 2 ? xs.first : 0];
        const uint32_t end = starts[run % 2 ? xs.end : xs.wrapped];
        const uint32_t last = end > begin ? (end + OCTET - 1) / OCTET : 0;
        const uint32_t reached =
            max(covered, inclusive_scan(last, [](uint32_t a, uint32_t b) { return max(a, b); }));
        const uint32_t earlier = __shfl_up_sync(WHOLE_WARP, reached, 1);
        const uint32_t from = max(begin / OCTET, lane > 0 ? earlier : covered);
        const uint32_t length = last > from ? last - from : 0;
        const uint32_t sum = inclusive_scan(length, [](uint32_t a, uint32_t b) { return a + b; });
        for (uint32_t k = 0; k < length; k++)
            octets[count + sum - length + k] = OCTET * (from + k);
        if (length > 0 && count + sum - length == 1)
            octets[0] = OCTET * from;
        count += __shfl_sync(WHOLE_WARP, sum, WARP - 1);
        covered = __shfl_sync(WHOLE_WARP, reached, WARP - 1);
    }
    return count > 1 ? count : 0;
}

// Called by a whole warp.
__device__ Tile tile_between(const Bundle &bundle, const SearchSet &own, Interval x, int a, int b) {
    Tile tile = {};
    uint32_t rows = 0;
#pragma unroll
    for (uint32_t c = 0; c < TILE_COLUMNS; c++) {
        if (c < bundle.own_count) {
            const uint32_t *starts = own.starts + bundle.own[c] + bundle.first_cell;
            tile.offsets[c] = c % 2 ? starts[b] - 1 + rows : starts[a] - rows;
            rows += starts[b] - starts[a];
        }
        tile.ends[c] = rows;
    }
    tile.center = vec3(0.5 * (x.low + x.high), 0.5 * (bundle.y.low + bundle.y.high),
                       0.5 * (bundle.z.low + bundle.z.high));
    const int before_pivot =
        !own.grid.is_folded ? -1 : last_edge_where(-1, int(rows) - 2, [&](int row) {
            return layer_of(&own.grid, own.position[tile_particle(&tile, row)]) != bundle.layer;
        });
    tile.pivot = tile_particle(&tile, before_pivot + 1);
    const Vec3 way = grid_offset(&own.grid, own.position[tile.pivot], tile.center);
#pragma unroll
    for (int axis = 0; axis < 3; axis++)
        tile.to_center[axis] = float(vec3_get(way, axis));
    return tile;
}

// Called by a whole warp. A tile that the pool has no room for gets no rows.
__device__ void describe(const Bundle &bundle, const TileSearch &tiling, int set, uint32_t k) {
    const Search &search = tiling.search;
    const TileShape &shape = tiling.of[set].shape;
    const uint32_t lane = threadIdx.x % WARP;
    const int a = bundle.cuts[k].x, b = bundle.cuts[k].y;
    const Interval x = extent_of(search.set[set].grid, 0, bundle.layer, bundle.first_cell + a,
                                 bundle.first_cell + b);
    Tile tile = tile_between(bundle, search.set[set], x, a, b);
    uint32_t words = uint32_t(tile_octets_at(&tile, 0)), octets[MAX_SETS] = {};
    for (int s = 0; s < MAX_SETS; s++)
        words += halo_octets(bundle, search, s, a, b);
    const unsigned long long lines = (words + LINE_WORDS - 1) / LINE_WORDS;
    const unsigned long long line =
        __shfl_sync(WHOLE_WARP, lane == 0 ? atomicAdd(&tiling.counts->lines, lines) : 0, 0);
    const bool has_room = line + lines <= tiling.lines;
    tile.line = uint32_t(line);
#pragma unroll
    for (int s = 0; s < MAX_SETS; s++)
        if (has_room && halo_octets(bundle, search, s, a, b) > 0) {
            octets[s] =
                list_octets(bundle, search.set[s], s, x, tiling.pool + tile_octets_at(&tile, s));
            tile.octets[s] = uint16_t(octets[s]);
        }
    const uint32_t bytes = lane < shape.pass_count ? staged_bytes(shape.passes[lane], octets) : 0;
    if (bytes > 0)
        atomicMax(&tiling.counts->bytes[set][lane], bytes);
    const bool is_large =
        warp_max(bytes) > shape.small_bytes || tile_rows(&tile) > shape.small_rows;
    const uint32_t before = lane > 0 ? 0
                                     : atomicAdd(is_large ? &tiling.counts->large_tiles[set]
                                                          : &tiling.counts->small_tiles[set],
                                                 1u);
    const uint32_t room = tiling.of[set].room;
    if (lane == 0 && before < room)
        tiling.of[set].tiles[is_large ? before : room - 1 - before] = has_room ? tile : Tile{};
}

// Along x, y and z.
__host__ __device__ uint3 bundles_of(const Grid &grid, const TileShape &shape) {
    return make_uint3((grid.axis[0].fold + LENGTH - 1) / LENGTH,
                      (grid.axis[1].fold + shape.columns[0] - 1) / shape.columns[0],
                      (grid.axis[2].fold + shape.columns[1] - 1) / shape.columns[1]);
}

// Called by one thread. The columns snake, so that each is next to the one before. A bundle without
// rows gets no columns.
__device__ void place_bundle(Bundle &bundle, const TileSearch &tiling, int set) {
    const SearchSet &own = tiling.search.set[set];
    const GridAxis *axis = own.grid.axis;
    const TileShape &shape = tiling.of[set].shape;
    const uint3 all = bundles_of(own.grid, shape);
    const uint32_t length = (axis[0].fold + all.x - 1) / all.x;
    const uint32_t y = blockIdx.x / all.x % all.y * shape.columns[0];
    const uint32_t z = blockIdx.x / all.x / all.y * shape.columns[1];
    const uint32_t ys = min(shape.columns[0], axis[1].fold - y);
    const uint32_t zs = min(shape.columns[1], axis[2].fold - z);
    bundle.first_cell = min(blockIdx.x % all.x * length, axis[0].fold);
    bundle.cells = min(length, axis[0].fold - bundle.first_cell);
    bundle.first_y = y, bundle.end_y = y + ys, bundle.first_z = z, bundle.end_z = z + zs;
    uint32_t rows = 0;
#pragma unroll
    for (uint32_t c = 0; c < TILE_COLUMNS; c++) {
        const uint32_t k = min(c, ys * zs - 1), across = k / ys % 2 ? ys - 1 - k % ys : k % ys;
        bundle.own[c] = column_start(own.grid, y + across, z + k / ys);
        const uint32_t *starts = own.starts + bundle.own[c] + bundle.first_cell;
        rows += __ldg(starts + bundle.cells) - __ldg(starts);
    }
    bundle.own_count = rows > 0 ? ys * zs : 0;
    bundle.first_edge = bundle.last_edge = 0;
    bundle.next_layer = own.grid.is_folded ? NO_LAYER : FIRST_LAYER;
    // The slack covers the rounding to coordinates, by which particles are sorted.
    for (int s = 0; s < MAX_SETS; s++) {
        const double reach = reach_into(&tiling.search, set, s);
        const GridAxis *theirs = tiling.search.set[s].grid.axis;
        double slack = 1e-6 * reach;
        for (int a = 0; a < 3; a++)
            slack += 2 * (axis[a].unit + theirs[a].unit);
        bundle.reach[s] = reach > 0 ? reach + slack : 0;
        bundle.halo_count[s] = 0;
    }
}

// Called by a whole block. Marks the cells that have rows of `layer`, and finds the next layer.
__device__ void find_rows(Bundle &bundle, const SearchSet &own, unsigned long long layer) {
    int first = LENGTH, last = 0;
    for (int cell = threadIdx.x; cell < int(bundle.cells); cell += THREADS) {
        bool has_rows = false;
#pragma unroll
        for (uint32_t c = 0; c < TILE_COLUMNS; c++) {
            const uint32_t *starts = own.starts + bundle.own[c] + bundle.first_cell + cell;
            const uint32_t begin = __ldg(starts), end = __ldg(starts + 1);
            has_rows |= !own.grid.is_folded && end > begin;
            for (uint32_t i = begin; own.grid.is_folded && c < bundle.own_count && i < end; i++) {
                const unsigned long long its = layer_of(&own.grid, own.position[i]);
                has_rows |= its == layer;
                if (its > layer || layer == NO_LAYER)
                    atomicMin(&bundle.next_layer, its);
            }
        }
        bundle.has_rows[cell] = has_rows;
        first = has_rows ? min(first, cell) : first;
        last = has_rows ? cell + 1 : last;
    }
    first = -warp_max(-first), last = warp_max(last);
    if (threadIdx.x % WARP == 0) {
        atomicMin(&bundle.first_edge, first);
        atomicMax(&bundle.last_edge, last);
    }
}

// Called by a whole block.
__device__ void cut_next_layer(Bundle &bundle, const TileSearch &tiling, int set) {
    const SearchSet &own = tiling.search.set[set];
    const int warp = threadIdx.x / WARP;
    if (threadIdx.x == 0) {
        bundle.layer = bundle.next_layer, bundle.next_layer = NO_LAYER;
        bundle.y = extent_of(own.grid, 1, bundle.layer, bundle.first_y, bundle.end_y);
        bundle.z = extent_of(own.grid, 2, bundle.layer, bundle.first_z, bundle.end_z);
        bundle.first_edge = LENGTH, bundle.last_edge = 0, bundle.tile_count = 0;
    }
    __syncthreads();
    bool is_held = true;
    if (warp < MAX_SETS && bundle.reach[warp] > 0)
        is_held = find_halo_columns(bundle, tiling.search.set[warp], warp);
    find_rows(bundle, own, bundle.layer);
    __syncthreads();
    for (int edge = bundle.first_edge + threadIdx.x; edge <= bundle.last_edge; edge += THREADS)
        count_at_edge(bundle, tiling.search, set, edge);
    __syncthreads();
    if (warp == 0 && !cut(bundle, tiling, set))
        is_held = false;
    if (!is_held)
        atomicOr(&tiling.counts->misfits, 1u << set);
    __syncthreads();
    for (uint32_t k = warp; k < bundle.tile_count; k += THREADS / WARP)
        describe(bundle, tiling, set, k);
}

// A row of blocks for each set.
__global__ void __launch_bounds__(THREADS, blocks_that_fit(5, THREADS))
    cut_tiles(const __grid_constant__ TileSearch tiling) {
    __shared__ Bundle bundle;
    await_earlier_kernels();
    const int set = int(blockIdx.y);
    if (tiling.of[set].shape.rows == 0)
        return;
    const uint3 all = bundles_of(tiling.search.set[set].grid, tiling.of[set].shape);
    if (blockIdx.x >= all.x * all.y * all.z)
        return;
    if (threadIdx.x == 0)
        place_bundle(bundle, tiling, set);
    __syncthreads();
    if (bundle.own_count == 0)
        return;
    if (tiling.search.set[set].grid.is_folded)
        find_rows(bundle, tiling.search.set[set], NO_LAYER);
    __syncthreads();
    while (__syncthreads_or(bundle.next_layer != NO_LAYER))
        cut_next_layer(bundle, tiling, set);
}

} // namespace

Status tiles_cut(Device *device, const TileSearch *tiling, Report *report) {
    uint32_t blocks = 0;
    for (int set = 0; set < tiling->search.set_count; set++)
        if (tiling->of[set].shape.rows > 0) {
            const uint3 all = bundles_of(tiling->search.set[set].grid, tiling->of[set].shape);
            blocks = std::max(blocks, all.x * all.y * all.z);
        }
    return launch_early(device, report, cut_tiles, dim3(blocks, unsigned(tiling->search.set_count)),
                        THREADS, *tiling);
}
