// The wide type on the GPU: a thread takes one neighbour at a time.
#ifndef SPUME_KERNELS_ACCESS_WIDE_CUDA_CUH
#define SPUME_KERNELS_ACCESS_WIDE_CUDA_CUH

#include "kernels/access/real.h"

// Marks physics, which in this translation unit runs on the device alone.
#define DEVICE_INLINE static __device__ __forceinline__

typedef real wide;
typedef uint32_t LaneIndices;

DEVICE_INLINE uint32_t lowest_bit(uint32_t bits) {
    return __ffs(int(bits)) - 1;
}

DEVICE_INLINE wide wide_of(real value) {
    return value;
}

DEVICE_INLINE wide wide_max(wide a, wide b) {
    return fmax(a, b);
}

DEVICE_INLINE wide wide_abs(wide a) {
    return fabs(a);
}

// `value` where a < b, and otherwise 0.
DEVICE_INLINE wide where_less(wide a, wide b, wide value) {
    return a < b ? value : 0;
}

// Zeroes the lanes that only pad a row; a thread has none.
DEVICE_INLINE wide where_active(LaneIndices, wide value) {
    return value;
}

#if SPUME_DOUBLE
DEVICE_INLINE wide positive_share(wide a) {
    return fmax(a, 0.0);
}

DEVICE_INLINE wide inverse_root(wide a) {
    return rsqrt(a);
}

DEVICE_INLINE wide fixed_difference(wide bits, fixed from) {
    return wide(signed_fixed(fixed(__double_as_longlong(bits)) - from));
}

DEVICE_INLINE void gather_four(const Quad *array, LaneIndices j, unsigned stride, wide *four) {
    const double2 *halves = reinterpret_cast<const double2 *>(array + size_t(j) * stride);
    const double2 low = __ldg(halves), high = __ldg(halves + 1);
    four[0] = low.x, four[1] = low.y, four[2] = high.x, four[3] = high.y;
}
#else
// It costs nothing after a sum or a product.
DEVICE_INLINE wide positive_share(wide a) {
    return __saturatef(a);
}

// One instruction: rsqrtf would add a path for denormals, which never come here.
DEVICE_INLINE wide inverse_root(wide a) {
    wide root;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(a));
    return root;
}

DEVICE_INLINE wide fixed_difference(wide bits, fixed from) {
    return wide(signed_fixed(__float_as_uint(bits) - from));
}

DEVICE_INLINE void gather_four(const Quad *array, LaneIndices j, unsigned stride, wide *four) {
    const float4 all = __ldg(reinterpret_cast<const float4 *>(array + size_t(j) * stride));
    four[0] = all.x, four[1] = all.y, four[2] = all.z, four[3] = all.w;
}
#endif

DEVICE_INLINE wide gather_one(const real *array, LaneIndices j) {
    return __ldg(array + j);
}

// `value` where words[j] is `word`, and otherwise 0.
DEVICE_INLINE wide where_equal(const uint32_t *words, LaneIndices j, uint32_t word, wide value) {
    return __ldg(words + j) == word ? value : 0;
}

// table[keys[j]], for a table whose entries are `stride` doubles apart.
DEVICE_INLINE wide gather_through(const uint32_t *keys, LaneIndices j, const double *table,
                                  size_t stride) {
    return wide(__ldg(table + __ldg(keys + j) * stride));
}

#endif
