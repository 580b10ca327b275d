// The threads that work on one item together: a CUDA block, or on a CPU one thread.
//
// Each number is computed by one lane, so their count changes no bit.
#ifndef SPUME_BASE_BLOCK_H
#define SPUME_BASE_BLOCK_H

#include "base/portable.h"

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

// Until every lane has come here. Each then sees what the others have written.
HOST_DEVICE_INLINE void block_wait(void) {
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
}

#endif
