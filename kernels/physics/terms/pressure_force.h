// The pressure gradient, in the symmetric form that conserves momentum (Monaghan 1992):
//
//     dv/dt = -(1 / rho) sum V (p_i + p_j) grad W
//
// With it goes the test for a boundary that the particle may be about to penetrate.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_PRESSURE_FORCE_H
#define SPUME_KERNELS_PHYSICS_TERMS_PRESSURE_FORCE_H

#include "kernels/physics/terms/term.h"

static inline void pressure_force_declare(Stage *stage, const SolverModel *model) {
    (void)stage, (void)model;
}

#define pressure_force_SUMS(S) S(Scalar, penetration_risk)
DECLARE_SUMS(pressure_force);

typedef struct {
    real background;
    Approach approach;
} pressure_force_Self;

DEVICE_INLINE pressure_force_Self pressure_force_load(const View *view,
                                                      const FluidParticle *particle) {
    const pressure_force_Self self = {
        (real)parameters_of(view, SET_FLUID, particle->i)->background_pressure,
        approach_of(view, SET_FLUID, particle->i)};
    return self;
}

DEVICE_INLINE void pressure_force_pair(const View *view, const pressure_force_Self *self,
                                       const PairTerms *terms, pressure_force_Lanes *sums) {
    const Pair *pair = &terms->pair;
    const real own = terms->own->at.w;
    wide pressures = pair->w + (own + 2 * self->background);
    if (terms->at_boundary) {
        sums->penetration_risk += penetration_risk(view, SET_FLUID, pair, terms->normal,
                                                   terms->velocity, &self->approach);
        pressures = terms->fraction *
                    (2 * self->background +
                     boundary_pressure_sum(view, wide_of(own), pair->w, wide_of(self->background)));
    }
    accumulate(terms->force, pair->slope * pressures, pair->d);
}

DEVICE_INLINE void pressure_force_finish(const View *view, uint32_t i,
                                         const pressure_force_Sums *sums, StressUpdate *update) {
    (void)view, (void)i;
    update->may_penetrate = sums->penetration_risk > 0;
}

#endif
