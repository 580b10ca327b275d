// The wide type on the CPU: a GCC vector as long as the instruction set's registers.
#ifndef SPUME_KERNELS_ACCESS_WIDE_CPU_H
#define SPUME_KERNELS_ACCESS_WIDE_CPU_H

#include "kernels/access/real.h"

#include <string.h>

#define DEVICE_INLINE HOST_DEVICE_INLINE

#if defined(__AVX512F__)
#define WIDE_BYTES 64
#define WIDE_PREFIX _mm512_
#elif defined(__AVX2__)
#define WIDE_BYTES 32
#define WIDE_PREFIX _mm256_
#else
#define WIDE_BYTES 16
#define WIDE_PREFIX _mm_
#endif

#ifdef __x86_64__
#include <immintrin.h>
#if SPUME_DOUBLE
#define INTRINSIC(name) JOIN(JOIN(WIDE_PREFIX, name), _pd)
#else
#define INTRINSIC(name) JOIN(JOIN(WIDE_PREFIX, name), _ps)
#endif
#endif

enum { LANES = WIDE_BYTES / sizeof(real) };

typedef real wide __attribute__((vector_size(WIDE_BYTES)));
typedef fixed wide_fixed __attribute__((vector_size(WIDE_BYTES)));
typedef signed_fixed wide_signed __attribute__((vector_size(WIDE_BYTES)));

// The lanes that pad a row's end repeat a neighbour, and are zero in `listed`.
typedef struct {
    const uint32_t *index;
    wide_signed listed;
} LaneIndices;

DEVICE_INLINE uint32_t lowest_bit(uint32_t bits) {
    return (uint32_t)__builtin_ctz(bits);
}

DEVICE_INLINE wide wide_of(real value) {
    return value - (wide){0};
}

// `value` where a < b, and otherwise 0.
DEVICE_INLINE wide where_less(wide a, wide b, wide value) {
    return (wide)((wide_signed)(a < b) & (wide_signed)value);
}

DEVICE_INLINE wide where_active(LaneIndices j, wide value) {
    return (wide)(j.listed & (wide_signed)value);
}

DEVICE_INLINE wide wide_max(wide a, wide b) {
#ifdef INTRINSIC
    return INTRINSIC(max)(b, a);
#else
    const wide_signed less = a < b;
    return (wide)((less & (wide_signed)b) | (~less & (wide_signed)a));
#endif
}

DEVICE_INLINE wide wide_abs(wide a) {
    return (wide)((wide_fixed)a & (fixed)-1 >> 1);
}

DEVICE_INLINE wide inverse_root(wide a) {
#if defined(INTRINSIC) && !SPUME_DOUBLE
#if WIDE_BYTES == 64
    const wide guess = INTRINSIC(rsqrt14)(a);
#else
    const wide guess = INTRINSIC(rsqrt)(a);
#endif
    return guess * (R(1.5) - R(0.5) * a * guess * guess); // One Newton step doubles the digits.
#elif defined(INTRINSIC)
    return 1 / (wide)INTRINSIC(sqrt)(a);
#else
    for (int k = 0; k < LANES; k++)
        a[k] = 1 / (real)sqrt(a[k]);
    return a;
#endif
}

DEVICE_INLINE wide fixed_difference(wide bits, fixed from) {
    return __builtin_convertvector((wide_signed)((wide_fixed)bits - from), wide);
}

#if defined(INTRINSIC) && !SPUME_DOUBLE
// Whole Quads are loaded and then transposed, which is three times as fast as gathering.
DEVICE_INLINE void gather_four(const Quad *array, LaneIndices j, unsigned stride, wide *four) {
#define QUAD(k) _mm_load_ps((const float *)(array + (size_t)j.index[k] * stride))
    wide rows[4];
    UNROLL
    for (int k = 0; k < 4; k++) {
#if WIDE_BYTES == 64
        rows[k] = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(QUAD(k + 4), QUAD(k))),
                                     _mm256_set_m128(QUAD(k + 12), QUAD(k + 8)), 1);
#elif WIDE_BYTES == 32
        rows[k] = _mm256_set_m128(QUAD(k + 4), QUAD(k));
#else
        rows[k] = QUAD(k);
#endif
    }
#undef QUAD
    const wide xy_01 = INTRINSIC(unpacklo)(rows[0], rows[1]);
    const wide xy_23 = INTRINSIC(unpacklo)(rows[2], rows[3]);
    const wide zw_01 = INTRINSIC(unpackhi)(rows[0], rows[1]);
    const wide zw_23 = INTRINSIC(unpackhi)(rows[2], rows[3]);
    four[0] = INTRINSIC(shuffle)(xy_01, xy_23, 0x44);
    four[1] = INTRINSIC(shuffle)(xy_01, xy_23, 0xee);
    four[2] = INTRINSIC(shuffle)(zw_01, zw_23, 0x44);
    four[3] = INTRINSIC(shuffle)(zw_01, zw_23, 0xee);
}
#else
DEVICE_INLINE void gather_four(const Quad *array, LaneIndices j, unsigned stride, wide *four) {
    fixed bits[4][LANES];
    UNROLL
    for (int k = 0; k < LANES; k++) {
        fixed words[4];
        memcpy(words, array + (size_t)j.index[k] * stride, sizeof words);
        UNROLL
        for (int c = 0; c < 4; c++)
            bits[c][k] = words[c];
    }
    memcpy(four, bits, sizeof bits);
}
#endif

DEVICE_INLINE wide gather_one(const real *array, LaneIndices j) {
    wide values = {0};
    UNROLL
    for (int k = 0; k < LANES; k++)
        values[k] = array[j.index[k]];
    return values;
}

// `value` where words[j] is `word`, and otherwise 0.
DEVICE_INLINE wide where_equal(const uint32_t *words, LaneIndices j, uint32_t word, wide value) {
    wide_fixed found = {0};
    UNROLL
    for (int k = 0; k < LANES; k++)
        found[k] = words[j.index[k]];
    return (wide)((wide_signed)(found == word) & (wide_signed)value);
}

// table[keys[j]], for a table whose entries are `stride` doubles apart.
DEVICE_INLINE wide gather_through(const uint32_t *keys, LaneIndices j, const double *table,
                                  size_t stride) {
    wide values = {0};
    UNROLL
    for (int k = 0; k < LANES; k++)
        values[k] = (real)table[keys[j.index[k]] * stride];
    return values;
}

// Lane k of each 16 bytes of the result is the sum of those 16 bytes of vector k.
DEVICE_INLINE wide add_within_shorts(const wide *some) {
#ifdef INTRINSIC
    const wide first =
        INTRINSIC(unpacklo)(some[0], some[1]) + INTRINSIC(unpackhi)(some[0], some[1]);
#if SPUME_DOUBLE
    return first;
#else
    const wide second =
        INTRINSIC(unpacklo)(some[2], some[3]) + INTRINSIC(unpackhi)(some[2], some[3]);
    return INTRINSIC(shuffle)(first, second, 0x44) + INTRINSIC(shuffle)(first, second, 0xee);
#endif
#else
    wide sums = {0};
    for (int k = 0; k < LANES; k++)
        for (int lane = 0; lane < LANES; lane++)
            sums[k] += some[k][lane];
    return sums;
#endif
}

// The sum of each of some vectors' lanes, in a fixed order. As many vectors as a Short has lanes
// share the shuffles.
DEVICE_INLINE void wide_sums(const wide *vectors, int count, real *sums) {
    typedef real Short __attribute__((vector_size(16)));
    enum { SHARING = sizeof(Short) / sizeof(real) };
    UNROLL
    for (int first = 0; first < count; first += SHARING) {
        const int taken = count - first < SHARING ? count - first : SHARING;
        wide some[SHARING];
        UNROLL
        for (int k = 0; k < SHARING; k++)
            some[k] = vectors[first + k % taken];
        const wide mixed = add_within_shorts(some);
        Short parts[WIDE_BYTES / 16];
        memcpy(parts, &mixed, sizeof mixed);
        UNROLL
        for (int half = WIDE_BYTES / 32; half > 0; half /= 2) {
            UNROLL
            for (int k = 0; k < half; k++)
                parts[k] += parts[k + half];
        }
        UNROLL
        for (int k = 0; k < taken; k++)
            sums[first + k] = parts[0][k];
    }
}

#endif
