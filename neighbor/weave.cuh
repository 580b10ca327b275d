// The order of a segment's entries on the GPU.
//
// Four lanes that share a row read its indices 16 bytes each, and yet should gather consecutive
// particles together. So the whole squares of 4 by 4 in a row's first segment are stored
// transposed. Any order is a valid row: this one only makes the passes faster.
#ifndef SPUME_NEIGHBOR_WEAVE_CUH
#define SPUME_NEIGHBOR_WEAVE_CUH

#include <cstdint>

constexpr uint32_t WEAVE = 4, WEAVE_SQUARE = WEAVE * WEAVE;

static __device__ __forceinline__ uint32_t weave_place(uint32_t n) {
    return n / WEAVE_SQUARE * WEAVE_SQUARE + n % WEAVE * WEAVE + n % WEAVE_SQUARE / WEAVE;
}

#endif
