// The order of a segment's entries on the GPU.
//
// Four lanes that share a row read its indices 16 bytes each, and yet should gather consecutive
// particles together. So the aligned middle of a row's first segment is stored in squares of 4 by
// 4, transposed. Any order is a valid row: this one only makes the passes faster.
#ifndef SPUME_NEIGHBOR_WEAVE_CUH
#define SPUME_NEIGHBOR_WEAVE_CUH

#include <cstdint>

constexpr uint32_t WEAVE = 4, WEAVE_SQUARE = WEAVE * WEAVE;

// How many of `length` entries come before a 16-byte boundary.
static __device__ __forceinline__ uint32_t weave_head(const uint32_t *entries, uint32_t length) {
    return min(-uint32_t(reinterpret_cast<uintptr_t>(entries) / sizeof *entries) % WEAVE, length);
}

#endif
