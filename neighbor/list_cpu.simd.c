// Neighbour lists on the host, compiled for each instruction set.
//
// Walking the grid costs more than testing distances. So a batch of rows that lie close together
// shares one walk, which collects candidates, and each row then picks its own from those. What a
// row picks, and in which order, does not depend on the batch, nor therefore on the rank.
//
// A thread collects a few rows in memory of its own, and copies them into place once the rows
// before them are counted.
#include "base/memory.h"
#include "neighbor/search.h"

#include <string.h>

#if defined(__AVX512F__)
enum { LANES = 16 };
#elif defined(__AVX2__)
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif
#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { ROWS_PER_BATCH = 24, ROWS_PER_TASK = 256, PAGE_ENTRIES = 1024 };
#define WIDEST_BATCH 1.1F // along an axis, over the height of a cell

typedef uint32_t Words __attribute__((vector_size(LANES * 4)));
typedef int32_t Integers __attribute__((vector_size(LANES * 4)));
typedef float Floats __attribute__((vector_size(LANES * 4)));

HOST_DEVICE_INLINE Words load_words(const uint32_t *from) {
    Words words;
    memcpy(&words, from, sizeof words);
    return words;
}

// A bit for each lane in which a <= b.
HOST_DEVICE_INLINE uint32_t lanes_within(Floats a, float b) {
#if defined(__AVX512F__)
    return _mm512_cmp_ps_mask(a, _mm512_set1_ps(b), _CMP_LE_OQ);
#elif defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((__m256)(a <= b));
#elif defined(__x86_64__)
    return (uint32_t)_mm_movemask_ps((__m128)(a <= b));
#else
    const Integers holds = a <= b;
    return (uint32_t)((holds[0] & 1) | (holds[1] & 2) | (holds[2] & 4) | (holds[3] & 8));
#endif
}

// Likewise where a == b.
HOST_DEVICE_INLINE uint32_t lanes_equal(Words a, uint32_t b) {
#if defined(__AVX512F__)
    return _mm512_cmpeq_epi32_mask((__m512i)a, _mm512_set1_epi32((int)b));
#else
    return lanes_within(__builtin_convertvector(a == b, Floats), -1);
#endif
}

HOST_DEVICE_INLINE uint32_t first_lanes(size_t count) {
    return (1U << (count < LANES ? count : LANES)) - 1;
}

// Stores the lanes that have a bit in `hits`, and may overwrite the rest of a vector after them.
HOST_DEVICE_INLINE void store_hits(uint32_t *to, Words words, uint32_t hits) {
#if defined(__AVX512F__)
    words = (Words)_mm512_mask_compress_epi32((__m512i)words, (__mmask16)hits, (__m512i)words);
    memcpy(to, &words, sizeof words);
#elif defined(__AVX2__)
    const uint64_t bytes = _pdep_u64(hits, 0x0101010101010101) * 0xff;
    const __m128i packed = _mm_cvtsi64_si128((int64_t)_pext_u64(0x0706050403020100, bytes));
    words = (Words)_mm256_permutevar8x32_epi32((__m256i)words, _mm256_cvtepu8_epi32(packed));
    memcpy(to, &words, sizeof words);
#else
    for (uint32_t k = 0; k < LANES; k++) {
        *to = words[k];
        to += hits >> k & 1;
    }
#endif
}

// From a coordinate to a vector of them, m.
HOST_DEVICE_INLINE Floats offsets_from(int64_t from, Words coordinates, float unit) {
    return __builtin_convertvector((Integers)(coordinates - (uint32_t)from), Floats) * unit;
}

typedef struct {
    uint32_t *entries;
    size_t count, capacity;
} RowBuffer;

// The first four are those of the search positions.
enum { GROUP_COLUMN = 3, INDEX_COLUMN, COLUMNS };

typedef struct {
    uint32_t *column[COLUMNS];
    size_t count, capacity;
} Candidates;

// A thread's own memory.
typedef struct {
    RowBuffer rows;
    Candidates candidates[SEGMENTS];
    Report report;
    bool failed;
} Workspace;

// Makes each of some arrays hold `entries`, and a vector and a row's padding beyond them.
HOST_DEVICE_INLINE bool has_room(Workspace *work, uint32_t **arrays, int count, size_t *capacity,
                                 size_t entries) {
    const size_t needed = entries + LANES + ROW_ALIGNMENT;
    if (needed <= *capacity)
        return true;
    for (int k = 0; k < count; k++) {
        uint32_t *grown = reallocate(arrays[k], 2 * needed, sizeof *grown, &work->report);
        if (!grown) {
            work->failed = true;
            return false;
        }
        arrays[k] = grown;
    }
    *capacity = 2 * needed;
    return true;
}

// Consecutive rows, and the box around them.
typedef struct {
    Span rows;
    Vec3 center;
    float half[3]; // m
} Batch;

// The first few of the rows that are `left`. It reads their wrapped coordinates, in which
// neighbours are close whichever periods they have travelled through.
static Batch next_batch(const SearchSet *rows, Span left) {
    const uint32_t *coordinates = rows->search_positions;
    const size_t stride = (size_t)rows->count + VECTOR_SPARE;
    const float widest = WIDEST_BATCH * rows->grid.axis[1].cell_size;
    float low[3] = {0}, high[3] = {0};
    uint32_t i = left.begin + 1;
    for (; i < left.end && i - left.begin < ROWS_PER_BATCH; i++) {
        float offset[3];
        bool fits = true;
        for (size_t a = 0; a < 3; a++) {
            const uint32_t apart =
                coordinates[a * stride + i] - coordinates[a * stride + left.begin];
            offset[a] = (float)(int32_t)apart * rows->grid.axis[a].unit;
            fits &= (offset[a] - low[a] <= widest) & (high[a] - offset[a] <= widest);
        }
        if (!fits || rows->group[i] == GROUP_ABSENT)
            break;
        for (size_t a = 0; a < 3; a++) {
            low[a] = offset[a] < low[a] ? offset[a] : low[a];
            high[a] = offset[a] > high[a] ? offset[a] : high[a];
        }
    }
    const Vec3 across = vec3(low[0] + high[0], low[1] + high[1], low[2] + high[2]);
    return (Batch){{left.begin, i},
                   vec3_add_scaled(rows->position[left.begin], 0.5, across),
                   {(high[0] - low[0]) / 2, (high[1] - low[1]) / 2, (high[2] - low[2]) / 2}};
}

// Takes the particles of a walk that lie within `reach` of a batch's box.
static void take_near(const SearchSet *set, Pairing pairing, GridWalk walk, Batch batch,
                      float reach, Candidates *found, Workspace *work) {
    const uint32_t *from = set->search_positions;
    const size_t stride = (size_t)set->count + VECTOR_SPARE;
    const float unit[3] = {set->grid.axis[0].unit, set->grid.axis[1].unit, set->grid.axis[2].unit};
    Words lane;
    for (uint32_t k = 0; k < LANES; k++)
        lane[k] = k;
    for (Span span; grid_next(&set->grid, set->starts, &walk, &span);) {
        if (!has_room(work, found->column, COLUMNS, &found->capacity,
                      found->count + (span.end - span.begin)))
            return;
        Candidates to = *found;
        for (uint32_t j = span.begin; j < span.end; j += LANES) {
            Words at[3];
            Floats squared = {0};
            UNROLL
            for (size_t a = 0; a < 3; a++) {
                at[a] = load_words(from + a * stride + j);
                const Words offset = (Words)offsets_from(walk.at[a], at[a], unit[a]);
                const Floats beyond = (Floats)(offset & INT32_MAX) - batch.half[a];
                const Floats outside = (Floats)((Integers)beyond & (beyond > 0));
                squared += outside * outside;
            }
            const uint32_t hits = lanes_within(squared, reach * reach) & first_lanes(span.end - j);
            UNROLL
            for (size_t a = 0; a < 3; a++)
                store_hits(to.column[a] + to.count, at[a], hits);
            if (pairing != PAIRS_ANY)
                store_hits(to.column[GROUP_COLUMN] + to.count,
                           load_words(from + GROUP_COLUMN * stride + j), hits);
            store_hits(to.column[INDEX_COLUMN] + to.count, lane + j, hits);
            to.count += (size_t)__builtin_popcount(hits);
        }
        found->count = to.count;
    }
}

// A period that is too short for grid_narrow to fold, and that most walks would go round.
static bool is_short_period(const GridAxis *axis) {
    return axis->periodic && axis->cells <= 5;
}

// Every walk goes all the way round a short period in y or z, so that all keep one order.
static GridWalk walk_from(const Grid *grid, Vec3 center, float radius) {
    GridWalk walk = grid_walk(grid, center, radius);
    if (walk.z > walk.zs.last)
        return walk;
    if (is_short_period(&grid->axis[1]))
        walk.ys = (CellRange){0, (int32_t)grid->axis[1].fold - 1, true};
    if (is_short_period(&grid->axis[2]))
        walk.zs = (CellRange){0, (int32_t)grid->axis[2].fold - 1, true};
    walk.y = walk.ys.first;
    walk.z = walk.zs.first;
    return walk;
}

// Finds a segment's candidates for a batch. Several rows cannot share a walk that goes all the way
// round a fold where theirs might not, since it takes the cells in another order. Then it is false.
static bool collect(const Search *search, const SearchSet *rows, Batch batch, int segment,
                    Workspace *work) {
    work->candidates[segment].count = 0;
    float radius = -1;
    for (uint32_t i = batch.rows.begin; i < batch.rows.end; i++)
        if (segment_is_swept(rows, segment, rows->group[i])) {
            const float own = search_radius(search, rows, i, segment);
            radius = own > radius ? own : radius;
        }
    if (radius < 0)
        return true;

    // The margin outweighs all rounding. So a lone row's walk covers all that the row may pick, and
    // a batch's walk covers those that its rows would take alone.
    const Sweep sweep = rows->segment[segment];
    const SearchSet *set = &search->set[sweep.set];
    const bool is_shared = batch.rows.end - batch.rows.begin > 1;
    const float margin = 1e-5F * radius + 2 * set->grid.slack + rows->grid.slack;
    const float reach = radius + (is_shared ? 2 * margin : margin);
    const double corner = vec3_length(vec3(batch.half[0], batch.half[1], batch.half[2]));
    const GridWalk walk = walk_from(&set->grid, batch.center, reach + (float)corner);
    const GridAxis *axis = set->grid.axis;
    if (is_shared && (grid_range(&axis[0], walk.at[0], sqrtf(walk.reach_squared)).whole ||
                      (walk.ys.whole && !is_short_period(&axis[1])) ||
                      (walk.zs.whole && !is_short_period(&axis[2]))))
        return false;
    take_near(set, sweep.pairing, walk, batch, reach, &work->candidates[segment], work);
    return true;
}

// Appends one segment of a row.
HOST_DEVICE_INLINE void pick(const Search *search, const SearchSet *rows, uint32_t i, int segment,
                             Workspace *work) {
    const Candidates found = work->candidates[segment];
    RowBuffer *buffer = &work->rows;
    if (found.count == 0 ||
        !has_room(work, &buffer->entries, 1, &buffer->capacity, buffer->count + found.count))
        return;
    const Sweep sweep = rows->segment[segment];
    const SearchSet *set = &search->set[sweep.set];
    const GridWalk own =
        grid_walk(&set->grid, rows->position[i], search_radius(search, rows, i, segment));
    const float unit[3] = {set->grid.axis[0].unit, set->grid.axis[1].unit, set->grid.axis[2].unit};
    const uint32_t self = set == rows ? i : UINT32_MAX, group = rows->group[i];
    uint32_t *const entries = buffer->entries;
    size_t count = buffer->count;
    for (size_t j = 0; j < found.count; j += LANES) {
        Floats squared = {0};
        UNROLL
        for (size_t a = 0; a < 3; a++) {
            const Floats offset = offsets_from(own.at[a], load_words(found.column[a] + j), unit[a]);
            squared += offset * offset;
        }
        const Words index = load_words(found.column[INDEX_COLUMN] + j);
        uint32_t hits = lanes_within(squared, own.reach_squared) & ~lanes_equal(index, self);
        if (sweep.pairing != PAIRS_ANY) {
            const uint32_t same = lanes_equal(load_words(found.column[GROUP_COLUMN] + j), group);
            hits &= sweep.pairing == PAIRS_SAME_GROUP ? same : ~same;
        }
        if (found.count - j < LANES)
            hits &= first_lanes(found.count - j);
        store_hits(entries + count, index, hits);
        count += (size_t)__builtin_popcount(hits);
    }
    buffer->count = count;
}

// Leaves each row's end within the buffer as its offset.
static void search_batch(const Search *search, const SearchSet *rows, Batch batch,
                         Workspace *work) {
    RowBuffer *buffer = &work->rows;
    bool is_collected[SEGMENTS];
    for (int k = 0; k < SEGMENTS; k++)
        is_collected[k] = collect(search, rows, batch, k, work);
    for (uint32_t i = batch.rows.begin; i < batch.rows.end; i++) {
        const size_t row = rows->first_row + i, begin = buffer->count;
        for (int k = 0; k < SEGMENTS; k++) {
            if (k > 0)
                search->splits[row * (SEGMENTS - 1) + (size_t)k - 1] =
                    (uint32_t)(buffer->count - begin);
            if (!is_collected[k])
                collect(search, rows, (Batch){{i, i + 1}, rows->position[i], {0}}, k, work);
            if (segment_is_swept(rows, k, rows->group[i]))
                pick(search, rows, i, k, work);
        }
        search->offsets[row + 1] = buffer->count;
        while (buffer->count % ROW_ALIGNMENT != 0) // A pick has left room.
            buffer->entries[buffer->count++] = 0;
    }
}

static void search_rows(const Search *search, const SearchSet *rows, Span left, Workspace *work) {
    while (left.begin < left.end) {
        const Batch batch = next_batch(rows, left);
        search_batch(search, rows, batch, work);
        left.begin = batch.rows.end;
    }
}

// Empties the buffer into the list.
static void place_rows(const Search *search, const SearchSet *rows, Span task, RowBuffer *buffer,
                       uint64_t place) {
    for (uint32_t i = task.begin; i < task.end; i++)
        search->offsets[rows->first_row + i + 1] += place;
    if (buffer->count > 0 && place + buffer->count <= search->capacity)
        memcpy(search->indices + place, buffer->entries, buffer->count * sizeof *buffer->entries);
    buffer->count = 0;
}

// Counts all the entries, and stores those that there is room for.
static Status list_once(const Search *search, int threads, uint64_t *entries, Report *report) {
    uint64_t total = 0;
    Status status = STATUS_OK;
#pragma omp parallel num_threads(threads)
    {
        Workspace work = {0};
        for (const SearchSet *rows = search->set; rows < search->set + search->set_count; rows++) {
            Span task = {0, 0};
            uint64_t place = 0;
            // GCC's OpenMP passes the turn on only when an iteration ends, so a buffer is emptied
            // in the thread's next one.
#pragma omp for schedule(dynamic) ordered
            for (uint32_t begin = 0; begin < rows->count; begin += ROWS_PER_TASK) {
                place_rows(search, rows, task, &work.rows, place);
                const uint32_t left = rows->count - begin;
                task = (Span){begin, begin + (left < ROWS_PER_TASK ? left : ROWS_PER_TASK)};
                search_rows(search, rows, task, &work);
#pragma omp ordered
                {
                    place = total;
                    total += work.rows.count;
                    if (work.failed)
                        status = fail(report, STATUS_RESOURCE, "%s", work.report.message);
                }
            }
            place_rows(search, rows, task, &work.rows, place);
        }
        free(work.rows.entries);
        for (int k = 0; k < SEGMENTS; k++)
            for (int c = 0; c < COLUMNS; c++)
                free(work.candidates[k].column[c]);
    }
    *entries = total;
    return status;
}

Status JOIN(list_on_cpu_, SPUME_ISA)(Device *device, NeighborLists *lists, Search *search,
                                     Report *report) {
    search->offsets[0] = 0;
    TRY(list_once(search, device->threads, &lists->entries, report));
    if (lists->entries <= search->capacity)
        return STATUS_OK;
    // Pages cost nothing until they are touched, whereas growing again would touch them all anew.
    TRY(search_make_room(device, lists, search, lists->entries + lists->entries / 5, report));
    // A thread that met fresh pages in its turn would keep all the others waiting.
#pragma omp parallel for schedule(static) num_threads(device->threads)
    for (uint64_t k = 0; k < lists->entries; k += PAGE_ENTRIES)
        search->indices[k] = 0;
    return list_once(search, device->threads, &lists->entries, report);
}
