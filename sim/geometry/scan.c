#include "sim/geometry/scan.h"

#include "base/memory.h"

#include <string.h>

enum { SLAB_COUNT = 128 };

// So many cells along a row cost more to ask one by one than to rule out together.
enum { SHORTEST_RUN = 8 };

// In spacings. A point this near the edge of a clearance is asked for itself.
static const double caution = 100 * SAME_PLACE;

// The cells from `first` up to, but without, `end`.
typedef struct {
    int64_t first[3], end[3];
} Block;

// Some rows along x: one thread's work, with the sites that it found.
typedef struct {
    char *sites;
    size_t count, capacity;
    bool out_of_memory;
} Slab;

static Vec3 lattice_point(const Scan *scan, int64_t i, double j, double k) {
    return vec3(scan->origin.x + ((double)i + 0.5) * scan->spacing,
                scan->origin.y + (j + 0.5) * scan->spacing,
                scan->dimensions == 3 ? scan->origin.z + (k + 0.5) * scan->spacing : 0);
}

// How many points of a row are clear, counting from the one that has this clearance.
static int64_t clear_points(const Scan *scan, double clearance) {
    if (clearance < 0)
        return 0;
    const double cells = clearance / scan->spacing - caution;
    return 1 + (int64_t)(cells < 1e15 ? cells : 1e15);
}

static bool is_ruled_out(const Scan *scan, const Block *block, int64_t first, int64_t end) {
    const Vec3 cell = vec3(scan->spacing, scan->spacing, scan->dimensions == 3 ? scan->spacing : 0);
    const Vec3 low = lattice_point(scan, first, (double)block->first[1], (double)block->first[2]);
    const Vec3 high =
        lattice_point(scan, end - 1, (double)(block->end[1] - 1), (double)(block->end[2] - 1));
    return !where_may_hold(&scan->where, (Box){vec3_sub(low, cell), vec3_add(high, cell)});
}

// How many cells at the start or at the end of a block's rows `where` rules out.
static int64_t ruled_out(const Scan *scan, const Block *block, bool at_end) {
    const int64_t first = block->first[0], end = block->end[0];
    int64_t count = 0;
    for (int64_t run = SHORTEST_RUN; run >= SHORTEST_RUN && count < end - first;) {
        const int64_t from = at_end ? end - count - run : first + count;
        const bool is_out = is_ruled_out(scan, block, from, from + run);
        count += is_out ? run : 0;
        run = is_out ? 2 * run : run / 2;
    }
    return count;
}

static bool has_room(const Scan *scan, Slab *slab) {
    if (slab->count == slab->capacity) {
        Report unread; // The slabs' failures are reported as one.
        slab->out_of_memory = make_room(&slab->sites, slab->count, &slab->capacity, scan->site_size,
                                        &unread) != STATUS_OK;
    }
    return !slab->out_of_memory;
}

static void scan_row(const Scan *scan, const Block *row, Slab *slab) {
    int misses = 0;
    for (int64_t i = row->first[0]; i < row->end[0];) {
        if (misses == SHORTEST_RUN && where_cuts(&scan->where)) {
            Block rest = *row;
            rest.first[0] = i;
            i += ruled_out(scan, &rest, false);
            misses = 0;
            continue;
        }
        const Vec3 point = lattice_point(scan, i, (double)row->first[1], (double)row->first[2]);
        const int64_t clear = clear_points(scan, scan->clearance(scan->context, point));
        if (clear > 0) {
            i += clear;
            misses += misses < SHORTEST_RUN;
            continue;
        }
        if (!has_room(scan, slab))
            return;
        const bool made =
            scan->make_site(scan->context, point, slab->sites + slab->count * scan->site_size);
        slab->count += made;
        misses = made ? 0 : misses + (misses < SHORTEST_RUN);
        i++;
    }
}

// Shortens all the rows of a block at once, by looking along its centre line.
static void trim_rows(const Scan *scan, Block *block) {
    if (where_cuts(&scan->where)) {
        block->first[0] += ruled_out(scan, block, false);
        block->end[0] -= ruled_out(scan, block, true);
    }
    const double half_y = (double)(block->end[1] - block->first[1] - 1) / 2;
    const double half_z = (double)(block->end[2] - block->first[2] - 1) / 2;
    const double j = (double)block->first[1] + half_y, k = (double)block->first[2] + half_z;
    const double radius = (sqrt(half_y * half_y + half_z * half_z) + caution) * scan->spacing;
    for (int64_t clear = 1; clear > 0 && block->first[0] < block->end[0];
         block->first[0] += clear) {
        const Vec3 point = lattice_point(scan, block->first[0], j, k);
        clear = clear_points(scan, scan->clearance(scan->context, point) - radius);
    }
    for (int64_t clear = 1; clear > 0 && block->first[0] < block->end[0]; block->end[0] -= clear) {
        const Vec3 point = lattice_point(scan, block->end[0] - 1, j, k);
        clear = clear_points(scan, scan->clearance(scan->context, point) - radius);
    }
}

// Halving in z before y keeps the sites in order.
static void scan_block(const Scan *scan, Block block, Slab *slab) {
    const int axis = block.end[2] - block.first[2] > 1 ? 2 : 1;
    const int64_t layers = block.end[axis] - block.first[axis];
    if (slab->out_of_memory)
        return;
    if (layers == 1) {
        scan_row(scan, &block, slab);
        return;
    }
    trim_rows(scan, &block);
    if (block.first[0] >= block.end[0])
        return;
    Block upper = block;
    block.end[axis] = upper.first[axis] = block.first[axis] + layers / 2;
    scan_block(scan, block, slab);
    scan_block(scan, upper, slab);
}

// False if there is no such cell.
static bool find_cells(const Scan *scan, Block *block) {
    *block = (Block){.end = {1, 1, 1}};
    const Box bounds = mirrors_clip(
        &scan->mirrors, where_extent(&scan->where, scan->bounds, scan->spacing).bounds, 0);
    const Vec3 low = vec3_sub(bounds.low, scan->origin), high = vec3_sub(bounds.high, scan->origin);
    for (int axis = 0; axis < 3; axis++) {
        if (axis == scan->dimensions)
            break;
        block->first[axis] = (int64_t)floor(vec3_get(low, axis) / scan->spacing + SAME_PLACE);
        block->end[axis] = (int64_t)ceil(vec3_get(high, axis) / scan->spacing - SAME_PLACE);
        if (block->first[axis] >= block->end[axis])
            return false;
    }
    return true;
}

// Frees the slabs' sites.
static Status join_slabs(const Scan *scan, Slab *slabs, void **sites, size_t *count,
                         Report *report) {
    size_t start[SLAB_COUNT], total = 0;
    bool out_of_memory = false;
    for (int i = 0; i < SLAB_COUNT; i++) {
        start[i] = total;
        total += slabs[i].count;
        out_of_memory |= slabs[i].out_of_memory;
    }
    if (out_of_memory)
        fail(report, STATUS_RESOURCE, "out of memory after sampling %zu particles", total);
    char *joined = out_of_memory ? NULL : allocate(total, scan->site_size, report);
#pragma omp parallel for schedule(static)
    for (int i = 0; i < SLAB_COUNT; i++) {
        if (joined && slabs[i].sites)
            memcpy(joined + start[i] * scan->site_size, slabs[i].sites,
                   slabs[i].count * scan->site_size);
        free(slabs[i].sites);
    }
    *sites = joined;
    *count = joined ? total : 0;
    return joined ? STATUS_OK : STATUS_RESOURCE;
}

// The rows from `row` up to `end`, which count along y first: at most a part of a layer, some whole
// layers, and a part of another.
static void scan_rows(const Scan *scan, const Block *whole, int64_t row, int64_t end, Slab *slab) {
    const int64_t in_layer = whole->end[1] - whole->first[1];
    while (row < end) {
        const int64_t j = row % in_layer, layers = j == 0 ? (end - row) / in_layer : 0;
        const int64_t rows = end - row < in_layer - j ? end - row : in_layer - j;
        Block block = *whole;
        block.first[1] += j;
        block.end[1] = block.first[1] + rows;
        block.first[2] += row / in_layer;
        block.end[2] = block.first[2] + (layers > 0 ? layers : 1);
        scan_block(scan, block, slab);
        row += layers > 0 ? layers * in_layer : rows;
    }
}

Status scan_lattice(const Scan *scan, void **sites, size_t *count, Report *report) {
    Slab slabs[SLAB_COUNT] = {0};
    Block whole;
    if (find_cells(scan, &whole)) {
        const int rank = ranks_own(scan->ranks), ranks = ranks_count(scan->ranks);
        const uint64_t rows =
            (uint64_t)(whole.end[1] - whole.first[1]) * (uint64_t)(whole.end[2] - whole.first[2]);
        const uint64_t first = partition_start(rows, rank, ranks);
        const uint64_t own = partition_start(rows, rank + 1, ranks) - first;
#pragma omp parallel for schedule(dynamic)
        for (int i = 0; i < SLAB_COUNT; i++) {
            Slab slab = {0}; // a local, so that threads do not share its cache line
            scan_rows(scan, &whole, (int64_t)(first + partition_start(own, i, SLAB_COUNT)),
                      (int64_t)(first + partition_start(own, i + 1, SLAB_COUNT)), &slab);
            slabs[i] = slab;
        }
    }
    return join_slabs(scan, slabs, sites, count, report);
}
