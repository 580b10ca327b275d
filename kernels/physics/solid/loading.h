// Signals, and the grips and loads that they drive. docs/loading.md has the equations.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_LOADING_H
#define SPUME_KERNELS_PHYSICS_SOLID_LOADING_H

#include "kernels/physics/solid/deformation.h"

static inline void signals_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->signal_count > 1;
}

DEVICE_INLINE void signals_apply(const View *view, StageItem item, Reductions *reductions) {
    const Signal *signal = &view->signals[item.i];
    const double time = substep_end(view);
    const double step = next_step_of(view, SET_SOLID);
    // The kick lasts from the middle of this step to that of the next.
    const SignalValue found = {
        signal_mean(signal, time - step_of(view, SET_SOLID) / 2, time + step / 2),
        (signal_at(signal, time + step) - signal_at(signal, time)) / step};
    view->signal_values[item.i] = found;
    (void)reductions;
}

// N. A pressure acts on the area as it is now, which Nanson's formula gives. A traction keeps its
// direction, and grows with that area.
DEVICE_INLINE Real3 surface_load(const View *view, uint32_t i) {
    Real3 force = {0, 0, 0};
    const uint32_t first =
        view->features & WITH_SURFACE_LOADS ? view->of[SET_SOLID].load_share[i] : 0;
    if (first == 0)
        return force;
    const Tensor cofactors = tensor_cofactors(deformation_of(view, i));
    const SignalValue *signals = view->signal_values;
    for (const LoadShare *share = view->load_shares + (first - 1);; share++) {
        const Real3 area = real3_of(share->area), normal = real3_of(share->normal);
        const Real3 grown = tensor_apply(cofactors, normal);
        const Real3 traction =
            real3((real)signals[share->traction[0]].value, (real)signals[share->traction[1]].value,
                  (real)signals[share->traction[2]].value);
        force = real3_add_scaled(force, -(real)signals[share->pressure].value,
                                 tensor_apply(cofactors, area));
        force = real3_add_scaled(force, (real)share->size * REAL(sqrt)(real3_dot(grown, grown)),
                                 traction);
        if (share->is_last)
            return force;
    }
}

// How a particle's grips move it in the next substep.
typedef struct {
    Real3 held; // 1 along each axis that a grip holds, and otherwise 0
    Real3 velocity;
    bool is_held; // along any
} Hold;

DEVICE_INLINE Hold hold_of(const View *view, uint32_t i) {
    real held[3] = {0, 0, 0}, velocity[3] = {0, 0, 0};
    UNROLL
    for (int a = 0; a < 3; a++) {
        const uint32_t grip =
            view->features & WITH_GRIPS ? view->of[SET_SOLID].grip[(size_t)3 * i + (size_t)a] : 0;
        if (grip > 0) {
            held[a] = 1;
            velocity[a] = (real)view->signal_values[view->grips[grip - 1].move[a]].rate;
        }
    }
    const Hold hold = {real3_at(held), real3_at(velocity), held[0] + held[1] + held[2] > 0};
    return hold;
}

#endif
