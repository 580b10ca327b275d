// The renormalised gradient (Randles and Libersky 1996), for flows that are smooth enough to gain.
//
// Where neighbours lie unevenly, the moment M = sum V grad W (x) r is not the identity, and a
// gradient is off by about 1% at any spacing. In the interior, the pressure force is therefore
// multiplied by the inverse of M.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_GRADIENT_CORRECTION_H
#define SPUME_KERNELS_PHYSICS_TERMS_GRADIENT_CORRECTION_H

#include "kernels/physics/terms/term.h"

static inline void gradient_correction_declare(Stage *stage, const SolverModel *model) {
    (void)stage, (void)model;
}

#define gradient_correction_SUMS(S) S(Symmetric, moment)
DECLARE_SUMS(gradient_correction);
DECLARE_NO_SELF(gradient_correction);

DEVICE_INLINE void gradient_correction_pair(const View *view, const gradient_correction_Self *self,
                                            const PairTerms *terms,
                                            gradient_correction_Lanes *sums) {
    (void)view, (void)self;
    accumulate_moment(&sums->moment, terms->pair.slope * terms->fraction, terms->pair.d);
}

// It gives up exact momentum, and so acts only as far as the pressure is a standing one.
DEVICE_INLINE void gradient_correction_finish(const View *view, uint32_t i,
                                              const gradient_correction_Sums *sums,
                                              StressUpdate *update) {
    const real size = REAL(fabs)(view->of[SET_FLUID].point[i].w);
    const real share = (real)parameters_of(view, SET_FLUID, i)->gradient_correction *
                       balanced_share(view, i) *
                       real_min(view->standing_pressure / (size + R(1e-30)), 1);
    if (!(share > 0))
        return;
    const Tensor moment = tensor_scale(tensor_of_six(sums->moment.of), view->gradient * view->h);
    const Real3 exact = tensor_apply(moment_inverse(view, moment, 1), update->pressure_force);
    update->pressure_force =
        real3_add_scaled(real3_scale(update->pressure_force, 1 - share), share, exact);
}

#endif
