// Neighbour lists on the host, compiled for each instruction set: count, scan, fill.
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

enum { ROWS_PER_TASK = 256 };

typedef uint32_t Words __attribute__((vector_size(LANES * 4)));
typedef int32_t Integers __attribute__((vector_size(LANES * 4)));
typedef float Floats __attribute__((vector_size(LANES * 4)));

HOT Words load_words(const uint32_t *from) {
    Words words;
    memcpy(&words, from, sizeof words);
    return words;
}

// A bit for each lane of a comparison that holds.
HOT uint32_t lane_bits(Integers holds) {
#if defined(__AVX512F__)
    return _mm512_movepi32_mask((__m512i)holds);
#elif defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((__m256)holds);
#elif defined(__x86_64__)
    return (uint32_t)_mm_movemask_ps((__m128)holds);
#else
    return (uint32_t)((holds[0] & 1) | (holds[1] & 2) | (holds[2] & 4) | (holds[3] & 8));
#endif
}

// Stores first + k for each bit k of `hits`, and nothing more: the next row is another thread's.
HOT void store_hits(uint32_t *to, uint32_t first, uint32_t hits) {
#if defined(__AVX512F__)
    const Words lane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    _mm512_mask_storeu_epi32(to, (__mmask16)((1U << __builtin_popcount(hits)) - 1),
                             _mm512_maskz_compress_epi32((__mmask16)hits, (__m512i)(lane + first)));
#elif defined(__AVX2__)
    const uint64_t bytes = _pdep_u64(hits, 0x0101010101010101) * 0xff;
    const __m128i packed = _mm_cvtsi64_si128((int64_t)_pext_u64(0x0706050403020100, bytes));
    const Integers lane = {0, 1, 2, 3, 4, 5, 6, 7};
    _mm256_maskstore_epi32((int *)to, (__m256i)(lane < __builtin_popcount(hits)),
                           (__m256i)((Words)_mm256_cvtepu8_epi32(packed) + first));
#else
    for (; hits; hits &= hits - 1)
        *to++ = first + (uint32_t)__builtin_ctz(hits);
#endif
}

// Counts one segment of a row, and writes it too if `to` is given.
HOT uint32_t sweep(const Search *search, const SearchSet *rows, uint32_t i, Sweep segment,
                   uint32_t *to) {
    const SearchSet *set = &search->set[segment.set];
    const uint32_t *spots = set->spots;
    const size_t stride = (size_t)set->count + VECTOR_SPARE;
    const uint32_t self = set == rows ? i : UINT32_MAX - LANES, group = rows->group[i];
    GridWalk walk = grid_walk(&set->grid, rows->position[i], search->radius);
    uint32_t found = 0;
    for (Span span; grid_next(&set->grid, set->starts, &walk, &span);)
        for (uint32_t j = span.begin; j < span.end; j += LANES) {
            Floats squared = {0};
            UNROLL
            for (size_t a = 0; a < 3; a++) {
                const Words apart = load_words(spots + a * stride + j) - (uint32_t)walk.at[a];
                const Floats metres =
                    __builtin_convertvector((Integers)apart, Floats) * set->grid.axis[a].unit;
                squared += metres * metres;
            }
            uint32_t hits = lane_bits(squared <= walk.reach_squared);
            if (segment.match != MATCH_ANY) {
                const uint32_t same = lane_bits(load_words(spots + 3 * stride + j) == group);
                hits &= segment.match == MATCH_SAME_GROUP ? same : ~same;
            }
            const uint32_t left = span.end - j;
            hits &= (1U << (left < LANES ? left : LANES)) - 1;
            hits &= ~(1U << (self - j < LANES ? self - j : LANES));
            if (to)
                store_hits(to + found, j, hits);
            found += (uint32_t)__builtin_popcount(hits);
        }
    return found;
}

static uint32_t count_row(const Search *search, const SearchSet *rows, uint32_t i) {
    uint32_t *splits = search->splits + (size_t)(rows->first_row + i) * (SEGMENTS - 1);
    uint32_t length = 0;
    for (int k = 0; k < SEGMENTS; k++) {
        if (k > 0)
            splits[k - 1] = length;
        if (rows->segment[k].match != MATCH_NONE && rows->group[i] != GROUP_ABSENT)
            length += sweep(search, rows, i, rows->segment[k], NULL);
    }
    return length;
}

static void fill_row(const Search *search, const SearchSet *rows, uint32_t i) {
    const size_t row = rows->first_row + i;
    const uint32_t *splits = search->splits + row * (SEGMENTS - 1);
    const uint64_t begin = search->offsets[row];
    for (int k = 0; k < SEGMENTS; k++) {
        const uint64_t from = begin + (k > 0 ? splits[k - 1] : 0);
        const uint64_t end = k + 1 < SEGMENTS ? begin + splits[k] : search->offsets[row + 1];
        if (end > from)
            sweep(search, rows, i, rows->segment[k], search->indices + from);
    }
}

Status JOIN(list_on_cpu_, SPUME_ISA)(Device *device, NeighborLists *lists, Search *search,
                                     Report *report) {
#pragma omp parallel num_threads(device->threads)
    for (int s = 0; s < search->set_count; s++) {
        const SearchSet *rows = &search->set[s];
#pragma omp for schedule(dynamic, ROWS_PER_TASK) nowait
        for (uint32_t i = 0; i < rows->count; i++)
            search->offsets[rows->first_row + i + 1] = count_row(search, rows, i);
    }

    search->offsets[0] = 0;
    for (uint32_t row = 0; row < search->rows; row++)
        search->offsets[row + 1] += search->offsets[row];
    lists->entries = search->offsets[search->rows];
    TRY(search_make_room(device, lists, search, lists->entries, report));

#pragma omp parallel num_threads(device->threads)
    for (int s = 0; s < search->set_count; s++) {
        const SearchSet *rows = &search->set[s];
#pragma omp for schedule(dynamic, ROWS_PER_TASK) nowait
        for (uint32_t i = 0; i < rows->count; i++)
            fill_row(search, rows, i);
    }
    return STATUS_OK;
}
