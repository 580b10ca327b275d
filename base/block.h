// The threads that work on one item together: a CUDA block, or on a CPU one thread.
//
// Each number is computed by one lane, so their count changes no bit.
#ifndef SPUME_BASE_BLOCK_H
#define SPUME_BASE_BLOCK_H

#include "base/portable.h"

#include <string.h>

enum { BLOCK_LANES = 128, BLOCK_SCRATCH_BYTES = 32768 };

typedef union {
    double number;
    char bytes[BLOCK_SCRATCH_BYTES];
} BlockScratch;

typedef struct {
    uint32_t lane, lanes;
    void *scratch; // a BlockScratch: fast memory that they share
} Block;

#define FOR_LANES(k, block, count) for (uint32_t k = (block).lane; k < (count); k += (block).lanes)

// A short loop over these runs beside one over the block's own first lanes.
HOST_DEVICE_INLINE Block block_reversed(Block block) {
    block.lane = block.lanes - 1 - block.lane;
    return block;
}

// Until every lane has come here. Each then sees what the others have written.
HOST_DEVICE_INLINE void block_wait(void) {
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
}

// It waits likewise, and tells whether any lane said so.
HOST_DEVICE_INLINE bool block_any(bool is_so) {
#ifdef __CUDA_ARCH__
    return __syncthreads_or(is_so);
#else
    return is_so;
#endif
}

// A lane asks for several numbers before it waits for the first. The bytes are whole doubles.
HOST_DEVICE_INLINE void block_copy(void *to, const void *from, size_t bytes, Block block) {
#ifdef __CUDA_ARCH__
    enum { BATCH = 12 };
    const uint32_t count = (uint32_t)(bytes / sizeof(double));
    for (uint32_t first = block.lane; first < count; first += BATCH * block.lanes) {
        double batch[BATCH];
        UNROLL
        for (uint32_t k = 0; k < BATCH; k++)
            batch[k] = ((const double *)from)[min(first + k * block.lanes, count - 1)];
        UNROLL
        for (uint32_t k = 0; k < BATCH; k++)
            if (first + k * block.lanes < count)
                ((double *)to)[first + k * block.lanes] = batch[k];
    }
#else
    (void)block;
    memcpy(to, from, bytes);
#endif
    block_wait();
}

#endif
