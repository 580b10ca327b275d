// The order of a segment's entries on the GPU.
//
// Four lanes that share a row read its indices 16 bytes each, and yet should gather consecutive
// particles together. So the aligned middle of a row's first segment is stored in squares of 4 by
// 4, transposed. Any order is a valid row: this one only makes the passes faster.
#ifndef SPUME_NEIGHBOR_WEAVE_CUH
#define SPUME_NEIGHBOR_WEAVE_CUH

#include <cstdint>

constexpr uint32_t WEAVE = 4, WEAVE_SQUARE = WEAVE * WEAVE;
constexpr uint32_t SECTOR_ENTRIES = 8; // Memory moves in sectors of 32 bytes.

// How many of `length` entries come before a sector starts.
static __device__ __forceinline__ uint32_t weave_head(const uint32_t *entries, uint32_t length) {
    const uint32_t place = uint32_t(reinterpret_cast<uintptr_t>(entries) / sizeof *entries);
    return min(-place % SECTOR_ENTRIES, length);
}

#endif
