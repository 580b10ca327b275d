// How physics reads its neighbours. It learns nothing of how they are listed or stored, so that a
// back end can lay them out as it likes.
//
// A layout defines the type `wide`, the handles and the functions that are listed here:
//
//   Neighbors   a `wide` of one particle's neighbours in one interaction, `with`
//     gather_quad(view, j, field, element), gather_offset(view, j, field, from),
//     gather_real(view, j, field), gather_by_part(view, j, table, stride),
//     where_word_is(view, j, field, word, value), where_listed(j, value)
//   Neighbor    one neighbour, which a search by one thread has found
//     search_begin(view, with, i, field, from, reach), and then FOR_EACH_FOUND;
//     no_neighbor(with), read_quad(view, j, field), read_word(view, j, field),
//     read_offset(view, j, field, from)
//
// A layout may pad a row with neighbours that lie far beyond the support, in place of masking them.
//
// A stage may pass only the fields that it declares in `gathers`. The all-pairs layout checks that.
#ifndef SPUME_KERNELS_ACCESS_NEIGHBORS_H
#define SPUME_KERNELS_ACCESS_NEIGHBORS_H

#if SPUME_ALL_PAIRS
#include "kernels/access/all_pairs.h"
#elif SPUME_TILES
#include "kernels/access/tile.cuh"
#else
#include "kernels/access/rows.h"
#endif

// It is two loops, so that a warp's threads fetch their batches together. Do not `break` from it.
#define FOR_EACH_FOUND(j, view, search)                                                            \
    while (search_next_batch(view, &(search)))                                                     \
        for (Neighbor j; search_next(view, &(search), &(j));)

// A member of the neighbours' BodyParameters.
#define GATHER_PARAMETER(view, j, member)                                                          \
    gather_by_part(view, j, &(view)->parts->member, sizeof(BodyParameters) / sizeof(double))

DEVICE_INLINE const BodyParameters *read_parameters(const View *view, Neighbor j) {
    return &view->parts[read_word(view, j, FIELD_PART)];
}

#endif
