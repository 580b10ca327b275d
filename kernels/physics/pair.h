// The kernel between a particle and its neighbours. data/kernel.h has its equation.
#ifndef SPUME_KERNELS_PHYSICS_PAIR_H
#define SPUME_KERNELS_PHYSICS_PAIR_H

#include "kernels/access/sums.h"
#include "kernels/physics/particle.h"

typedef struct {
    Wide3 d;                  // from the particle to its neighbour, over h
    wide w;                   // the real that came with the neighbour's Point
    wide q_squared, q, per_q; // of the length of d
    wide taper;               // 1 - q/2, and 0 outside the support
    wide slope;               // V grad W = view.gradient * slope * d
} Pair;

// From `own` to the neighbours' Points in `field`. `inverse_h` is the scene's smoothing length over
// the pair's.
DEVICE_INLINE Pair smoothed_pair(const View *view, Neighbors j, Field field, Point own,
                                 wide inverse_h) {
    const WideQuad offset = gather_offset(view, j, field, own);
    Pair pair;
    pair.d = offset.v;
    pair.w = offset.w;
    // The small term keeps coincident particles finite.
    pair.q_squared = R(1e-30) + pair.d.x * pair.d.x + pair.d.y * pair.d.y + pair.d.z * pair.d.z;
    pair.per_q = inverse_root(pair.q_squared);
    pair.q = pair.q_squared * pair.per_q;
    pair.taper = where_listed(j, positive_share(1 - R(0.5) * pair.q * inverse_h));
    // The slope goes with 1 / h^(dimensions + 2).
    const wide squared = inverse_h * inverse_h;
    const wide scale = squared * squared * (view->dimensions == 3 ? inverse_h : wide_of(1));
    pair.slope = pair.taper * pair.taper * pair.taper * scale;
    return pair;
}

DEVICE_INLINE Pair pair_with(const View *view, Neighbors j, Field field, Point own) {
    return smoothed_pair(view, j, field, own, wide_of(1));
}

// Its slope counts each neighbour by its SUMMED_VOLUME.
DEVICE_INLINE Pair weighed_pair(const View *view, Neighbors j, Field field, Point own,
                                Features features) {
    Pair pair = pair_with(view, j, field, own);
    pair.slope *= gather_summed_volume(view, j, features);
    return pair;
}

// V W = view.peak * pair_weight, at the scene's smoothing length.
DEVICE_INLINE wide pair_weight(const Pair *pair) {
    return pair->slope * pair->taper * (1 + 2 * pair->q);
}

// Spume's own floor, over the sum of the weights: far below the third that a full kernel gives.
#define THINNEST_MOMENT 0.01

// The inverse of the moment, the sum of V grad W (x) r. It makes the gradient of a linear field
// exact (Randles and Libersky 1996). A particle whose neighbours lie almost in a plane or a line
// has none, and gets a stiffened one.
DEVICE_INLINE Tensor moment_inverse(const View *view, Tensor moment, real weight) {
    if (view->dimensions == 2)
        moment.at[2][2] = 1;
    const real least = R(THINNEST_MOMENT) * (weight + 1);
    const real thinnest =
        tensor_determinant(moment) / (tensor_trace(tensor_cofactors(moment)) + least * least);
    return tensor_inverse(
        tensor_add_scaled(moment, real_max(least - thinnest, 0), tensor_identity()));
}

#endif
