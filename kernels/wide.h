// The type that pair physics is written over: one neighbour in a CUDA thread, a vector of them on
// the CPU. Operators work on both; what does not is wrapped here.
#ifndef SPUME_KERNELS_WIDE_H
#define SPUME_KERNELS_WIDE_H

#include "kernels/real.h"

#ifdef __CUDACC__
#include "kernels/wide_cuda.cuh"
#else
#include "kernels/wide_cpu.h"
#endif

typedef struct {
    wide x, y, z;
} Wide3;

typedef struct {
    Wide3 v;
    wide w;
} WideQuad;

PAIR Wide3 wide3(wide x, wide y, wide z) {
    const Wide3 v = {x, y, z};
    return v;
}

// `stride` is the number of Quads to a particle.
PAIR WideQuad gather_quad(const Quad *array, Neighbors j, unsigned stride) {
    wide four[4];
    gather_four(array, j, stride, four);
    const WideQuad q = {wide3(four[0], four[1], four[2]), four[3]};
    return q;
}

// The neighbours' offsets from `from`, in `unit`s, and their reals.
PAIR WideQuad gather_offset(const Point *array, Neighbors j, Point from, Real3 unit) {
    wide four[4];
    gather_four((const Quad *)(const void *)array, j, 1, four);
    const WideQuad q = {wide3(fixed_difference(four[0], from.x) * unit.x,
                              fixed_difference(four[1], from.y) * unit.y,
                              fixed_difference(four[2], from.z) * unit.z),
                        four[3]};
    return q;
}

PAIR Wide3 wide3_minus(Wide3 a, Real3 b) {
    return wide3(a.x - b.x, a.y - b.y, a.z - b.z);
}

PAIR wide wide3_dot(Wide3 a, Wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

PAIR wide wide3_along(Wide3 a, Real3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Adds factor * v to three sums.
PAIR void accumulate(wide *sums, wide factor, Wide3 v) {
    sums[0] += factor * v.x;
    sums[1] += factor * v.y;
    sums[2] += factor * v.z;
}

// Adds factor * v (x) v to six sums: xx yy zz xy yz xz.
PAIR void accumulate_moment(wide *sums, wide factor, Wide3 v) {
    const Wide3 g = wide3(factor * v.x, factor * v.y, factor * v.z);
    sums[0] += g.x * v.x, sums[1] += g.y * v.y, sums[2] += g.z * v.z;
    sums[3] += g.x * v.y, sums[4] += g.y * v.z, sums[5] += g.x * v.z;
}

PAIR wide at_least(wide a, real least) {
    return wide_max(a, wide_of(least));
}

#endif
