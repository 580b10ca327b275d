// Atomic operations on integers, whose result does not depend on their order.
#ifndef SPUME_BASE_ATOMIC_H
#define SPUME_BASE_ATOMIC_H

#include "base/portable.h"

HOST_DEVICE_INLINE void atomic_add(int64_t *sum, int64_t value) { // NOLINT: the builtin writes it
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)sum, (unsigned long long)value);
#else
    __atomic_fetch_add(sum, value, __ATOMIC_RELAXED);
#endif
}

HOST_DEVICE_INLINE void atomic_count(uint32_t *count) { // NOLINT: likewise
#ifdef __CUDA_ARCH__
    atomicAdd(count, 1);
#else
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
#endif
}

HOST_DEVICE_INLINE void atomic_raise(uint32_t *most, uint32_t value) { // NOLINT: likewise
#ifdef __CUDA_ARCH__
    atomicMax(most, value);
#else
    uint32_t seen = __atomic_load_n(most, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(most, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
#endif
}

#endif
