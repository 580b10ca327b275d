// The type that pair physics is written over: one neighbour in a CUDA thread, a vector of them on
// the CPU. Operators work on both; what does not is wrapped here.
#ifndef SPUME_KERNELS_ACCESS_WIDE_H
#define SPUME_KERNELS_ACCESS_WIDE_H

#include "kernels/access/real.h"

#if defined(__CUDACC__)
#include "kernels/access/wide_cuda.cuh"
#elif SPUME_ALL_PAIRS
#include "kernels/access/wide_scalar.h"
#else
#include "kernels/access/wide_cpu.h"
#endif

typedef struct {
    wide x, y, z;
} Wide3;

typedef struct {
    Wide3 v;
    wide w;
} WideQuad;

typedef struct {
    wide xx, yy, zz, xy, yz, xz;
} WideSymmetric;

typedef struct {
    Wide3 row[3];
} WideTensor;

DEVICE_INLINE Wide3 wide3(wide x, wide y, wide z) {
    const Wide3 v = {x, y, z};
    return v;
}

DEVICE_INLINE Wide3 wide3_of(Real3 v) {
    return wide3(wide_of(v.x), wide_of(v.y), wide_of(v.z));
}

DEVICE_INLINE Wide3 wide3_cross(Wide3 a, Wide3 b) {
    return wide3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

DEVICE_INLINE Wide3 wide3_scale(Wide3 v, wide factor) {
    return wide3(factor * v.x, factor * v.y, factor * v.z);
}

DEVICE_INLINE Wide3 wide3_minus(Wide3 a, Real3 b) {
    return wide3(a.x - b.x, a.y - b.y, a.z - b.z);
}

DEVICE_INLINE wide wide3_dot(Wide3 a, Wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

DEVICE_INLINE wide wide3_along(Wide3 a, Real3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

DEVICE_INLINE Wide3 wide_apply(const WideTensor *t, Wide3 v) {
    return wide3(wide3_dot(t->row[0], v), wide3_dot(t->row[1], v), wide3_dot(t->row[2], v));
}

// Adds factor * v.
DEVICE_INLINE void accumulate(Wide3 *sum, wide factor, Wide3 v) {
    sum->x += factor * v.x;
    sum->y += factor * v.y;
    sum->z += factor * v.z;
}

// Adds factor * v (x) v.
DEVICE_INLINE void accumulate_moment(WideSymmetric *sum, wide factor, Wide3 v) {
    const Wide3 g = wide3_scale(v, factor);
    sum->xx += g.x * v.x, sum->yy += g.y * v.y, sum->zz += g.z * v.z;
    sum->xy += g.x * v.y, sum->yz += g.y * v.z, sum->xz += g.x * v.z;
}

// Adds u (x) v.
DEVICE_INLINE void accumulate_outer(WideTensor *sum, Wide3 u, Wide3 v) {
    accumulate(&sum->row[0], u.x, v);
    accumulate(&sum->row[1], u.y, v);
    accumulate(&sum->row[2], u.z, v);
}

DEVICE_INLINE wide at_least(wide a, real least) {
    return wide_max(a, wide_of(least));
}

DEVICE_INLINE wide at_most_one(wide a) {
    return 1 - at_least(1 - a, 0);
}

// At least 0, for a value that is at most 1. A GPU has its own.
#ifndef __CUDACC__
DEVICE_INLINE wide positive_share(wide a) {
    return at_least(a, 0);
}
#endif

#endif
