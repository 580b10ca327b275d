// The wide type on the GPU: a thread takes one neighbour at a time.
#ifndef SPUME_KERNELS_WIDE_CUDA_CUH
#define SPUME_KERNELS_WIDE_CUDA_CUH

#include "kernels/real.h"

// Marks physics, which in this translation unit runs on the device alone.
#define PAIR static __device__ __forceinline__

typedef real wide;
typedef uint32_t Neighbors;

PAIR uint32_t lowest_bit(uint32_t bits) {
    return __ffs(int(bits)) - 1;
}

PAIR wide wide_of(real value) {
    return value;
}

PAIR wide wide_max(wide a, wide b) {
    return fmax(a, b);
}

PAIR wide wide_abs(wide a) {
    return fabs(a);
}

// `value` where a < b, and otherwise 0.
PAIR wide where_less(wide a, wide b, wide value) {
    return a < b ? value : 0;
}

// Zeroes the lanes that only pad a row; a thread has none.
PAIR wide where_listed(Neighbors, wide value) {
    return value;
}

#if SPUME_DOUBLE
PAIR wide inverse_root(wide a) {
    return rsqrt(a);
}

PAIR wide fixed_difference(wide bits, fixed from) {
    return wide(signed_fixed(fixed(__double_as_longlong(bits)) - from));
}

PAIR void gather_four(const Quad *array, Neighbors j, unsigned stride, wide *four) {
    const double2 *halves = reinterpret_cast<const double2 *>(array + size_t(j) * stride);
    const double2 low = __ldg(halves), high = __ldg(halves + 1);
    four[0] = low.x, four[1] = low.y, four[2] = high.x, four[3] = high.y;
}
#else
// One instruction: rsqrtf would add a path for denormals, which never come here.
PAIR wide inverse_root(wide a) {
    wide root;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(a));
    return root;
}

PAIR wide fixed_difference(wide bits, fixed from) {
    return wide(signed_fixed(__float_as_uint(bits) - from));
}

PAIR void gather_four(const Quad *array, Neighbors j, unsigned stride, wide *four) {
    const float4 all = __ldg(reinterpret_cast<const float4 *>(array + size_t(j) * stride));
    four[0] = all.x, four[1] = all.y, four[2] = all.z, four[3] = all.w;
}
#endif

// table[keys[j]], for a table whose entries are `stride` doubles apart.
PAIR wide gather_through(const uint32_t *keys, Neighbors j, const double *table, size_t stride) {
    return wide(__ldg(table + __ldg(keys + j) * stride));
}

#endif
