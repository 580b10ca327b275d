// The smoothing length of vapour, which follows its expansion (Benz 1990).
//
// It grows with the fastest stretching, so that a cloud which expands along one axis keeps its
// neighbours too. A pair takes the smaller of its two lengths. So only vapour needs longer rows,
// and other particles gather nothing more. That choice and the bounds are Spume's own.
//
// SMOOTHING is h over the scene's, less 1. The strain pass gathers it and writes NEW_SMOOTHING, and
// the stress pass does the reverse. EXTRA_REACH is a float: the metres that the particle's row has
// beyond the scene's support.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_SMOOTHING_H
#define SPUME_KERNELS_PHYSICS_SOLID_SMOOTHING_H

#include "base/float_bits.h"
#include "kernels/physics/leapfrog.h"

#define MOST_NEIGHBOR_GAIN 8.0 // of vapour, over the neighbours at rest
#define SMOOTHING_ROOM 1.25    // by which h may grow before its row is listed anew
#define SMOOTHING_LAG 1.05     // and by which it may fall short meanwhile

DEVICE_INLINE real smoothing_growth(const View *view, uint32_t i, Features features) {
    return features & WITH_VARYING_H ? view->of[SET_SOLID].smoothing[i] : 0;
}

// `growth` is the particle's own, in `field`.
DEVICE_INLINE Pair vapor_pair(const View *view, Neighbors j, Field points, Point own, Field field,
                              real growth) {
    if (!(growth > 0))
        return pair_with(view, j, points, own);
    const wide shared = -at_least(-gather_real(view, j, field), -growth);
    return smoothed_pair(view, j, points, own, 1 / (1 + shared));
}

// In the strain pass, once the volume is new. Only a particle that has failed is vapour.
DEVICE_INLINE void stretch_smoothing(const View *view, uint32_t i, Tensor gradient) {
    const Arrays *solid = &view->of[SET_SOLID];
    const real cells = solid->volume[i] * summed_volume(view, SET_SOLID, i, view->features);
    if (!(cells > 1 && solid->history[i].y >= 1 && solid->volume[i] > 1))
        return;
    const Tensor rate = tensor_symmetric(gradient), deviator = tensor_deviator(rate);
    const real fastest =
        tensor_trace(rate) / 3 + REAL(sqrt)(R(2.0 / 3) * tensor_contract(deviator, deviator));
    const real per_dimension = 1 / (real)view->dimensions, even = REAL(pow)(cells, per_dimension);
    const real most = real_min(even * REAL(pow)(R(MOST_NEIGHBOR_GAIN), per_dimension), cells);
    const real stretched =
        (1 + solid->smoothing[i]) * (1 + (real)step_of(view, SET_SOLID) * fastest);
    const real wanted = real_min(real_clamp(stretched, even, most), view->most_smoothing);
    const real listed = 1 + (real)float_of_bits(solid->extra_reach[i]) / (R(SUPPORT) * view->h);
    solid->new_smoothing[i] = real_min(wanted, R(SMOOTHING_LAG) * listed) - 1;
}

// In the stress pass. It asks for new lists where it has outgrown its row.
DEVICE_INLINE void keep_smoothing(const View *view, uint32_t i, Reductions *reductions) {
    const Arrays *solid = &view->of[SET_SOLID];
    const real growth = solid->smoothing[i] = solid->new_smoothing[i];
    if (!(growth > 0))
        return;
    const real support = R(SUPPORT) * view->h;
    const real room = real_min(R(SMOOTHING_ROOM) * (1 + growth), view->most_smoothing);
    reductions_raise(reductions, MAX_BOND, (float)(support * room / R(BOND_MARGIN * BOND_GROWTH)));
    if (support * (1 + growth) >
        R(0.999 * SMOOTHING_LAG) * (support + (real)float_of_bits(solid->extra_reach[i])))
        reductions_raise(reductions, MAX_EVENT, EVENT_SET_CHANGE);
}

// Before a list build.
DEVICE_INLINE void reach_for_smoothing(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    const real growth = solid->smoothing[i];
    const real room = real_min(R(SMOOTHING_ROOM) * (1 + growth), view->most_smoothing);
    solid->extra_reach[i] =
        bits_of_float(growth > 0 ? (float)(R(SUPPORT) * view->h * (room - 1)) : 0);
}

#endif
