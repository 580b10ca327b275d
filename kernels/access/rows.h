// The layout of flat CSR lists: a row of indices for each particle, in a segment for each
// interaction.
#ifndef SPUME_KERNELS_ACCESS_ROWS_H
#define SPUME_KERNELS_ACCESS_ROWS_H

#include "kernels/access/indexed.h"

DEVICE_INLINE const void *array_of(const View *view, Interaction with, Field field) {
    const void *array =
        NULL; // A field that is chosen at run time must not index a copy of the view.
#define X(NAME, name, ...)                                                                         \
    array = field == FIELD_##NAME ? view->of[interaction_info(with).other].name : array;
    FIELDS(X)
#undef X
    return array;
}

typedef struct {
    const uint32_t *index;
    uint32_t edge[SEGMENTS + 1]; // segment k is from edge[k] to edge[k + 1]
} Row;

DEVICE_INLINE Row row_of(const View *view, SetId set, uint32_t i) {
    const size_t r = (size_t)view->of[set].first_row + i;
    const uint64_t begin = row_start(view->offsets[r]);
    Row row;
    row.index = view->indices + begin;
    row.edge[0] = 0;
    UNROLL
    for (int k = 1; k < SEGMENTS; k++)
        row.edge[k] = view->splits[r * (SEGMENTS - 1) + (size_t)k - 1];
    row.edge[SEGMENTS] = (uint32_t)(view->offsets[r + 1] - begin);
    return row;
}

typedef struct {
    Interaction with;
    Field field;
    Point from;
    real reach;
    const uint32_t *index;
    uint32_t next, end; // entries
    uint32_t near;      // a bit for each of the 32 entries before `next` that is still to be given
} NeighborSearch;

// Finds the neighbours of particle i whose Points in `field` lie within `reach` times h of `from`.
DEVICE_INLINE NeighborSearch search_begin(const View *view, Interaction with, uint32_t i,
                                          Field field, Point from, real reach) {
    const Row row = row_of(view, interaction_info(with).set, i);
    const NeighborSearch search = {with,
                                   field,
                                   from,
                                   reach,
                                   row.index,
                                   row.edge[segment_of(with)],
                                   row.edge[segment_of(with) + 1],
                                   0};
    return search;
}

// One thread does this alone, so it picks the few near entries out of 32 without branches.
DEVICE_INLINE bool search_next_batch(const View *view, NeighborSearch *search) {
    enum { UNROLLED = 8 };
    const uint32_t first = search->next, end = search->end;
    if (first >= end)
        return false;
    for (uint32_t n = 0; n < 32 && first + n < end; n += UNROLLED) {
        UNROLL
        for (uint32_t b = 0; b < UNROLLED; b++) {
            const uint32_t k = first + n + b;
            const Neighbor j = {search->index[k < end ? k : first], search->with};
            const Real3 d = read_offset(view, j, search->field, search->from);
            search->near |=
                (uint32_t)((real3_dot(d, d) < search->reach * search->reach) & (k < end))
                << (n + b);
        }
    }
    search->next += 32;
    return true;
}

DEVICE_INLINE bool search_next(const View *view, NeighborSearch *search, Neighbor *found) {
    (void)view;
    if (!search->near)
        return false;
    found->index = search->index[search->next - 32 + lowest_bit(search->near)];
    found->with = search->with;
    search->near &= search->near - 1;
    return true;
}

#endif
