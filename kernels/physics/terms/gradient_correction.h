// A correction of the kernel's gradient in the pressure force. It is Spume's own.
//
// Where neighbours lie unevenly, the moment M = sum V grad W (x) r is not isotropic, and pressure
// gives a false shear stress in which waves die. Each particle takes a stress against it,
//
//     C = -gradient_correction interior p dev M,    dv/dt = -(1 / rho) sum V (C_i + C_j) grad W
//
// which is the first order of renormalising the gradient, and still conserves momentum.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_GRADIENT_CORRECTION_H
#define SPUME_KERNELS_PHYSICS_TERMS_GRADIENT_CORRECTION_H

#include "kernels/physics/terms/term.h"

static inline void gradient_moment_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->writes |= BIT_OF(CORRECTION) | BIT_OF(CORRECTION_XZ);
}

#define gradient_moment_SUMS(S) S(Symmetric, moment)
DECLARE_SUMS(gradient_moment);
DECLARE_NO_SELF(gradient_moment);

DEVICE_INLINE void gradient_moment_pair(const View *view, const gradient_moment_Self *self,
                                        const PairTerms *terms, gradient_moment_Lanes *sums) {
    (void)view, (void)self;
    accumulate_moment(&sums->moment, terms->pair.slope * terms->fraction, terms->pair.d);
}

DEVICE_INLINE void gradient_moment_finish(const View *view, uint32_t i,
                                          const gradient_moment_Sums *sums, StrainUpdate *update) {
    const real *m = sums->moment.of;
    const real mean = (m[0] + m[1] + m[2]) / (real)view->dimensions;
    const real unit = update->interior * view->gradient * view->h;
    const real scale =
        -(real)parameters_of(view, SET_FLUID, i)->gradient_correction * unit * update->pressure;
    view->of[SET_FLUID].correction[i] =
        quad(real3_scale(real3(m[0] - mean, m[1] - mean, m[3]), scale), m[4] * scale);
    view->of[SET_FLUID].correction_xz[i] = m[5] * scale;
}

static inline void gradient_correction_declare(Stage *stage, const SolverModel *model) {
    stage->gathers[SET_FLUID] |= BIT_OF(CORRECTION);
    if (model->space.dimensions == 3)
        stage->gathers[SET_FLUID] |= BIT_OF(CORRECTION_XZ);
}

#define gradient_correction_SUMS(S)
DECLARE_SUMS(gradient_correction);

typedef struct {
    Quad stress;
    real xz;
} gradient_correction_Self;

DEVICE_INLINE gradient_correction_Self gradient_correction_load(const View *view,
                                                                const FluidParticle *particle) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const gradient_correction_Self self = {fluid->correction[particle->i],
                                           fluid->correction_xz[particle->i]};
    return self;
}

DEVICE_INLINE void gradient_correction_pair(const View *view, const gradient_correction_Self *self,
                                            const PairTerms *terms,
                                            gradient_correction_Lanes *sums) {
    (void)sums;
    if (terms->at_boundary)
        return;
    const Wide3 g = wide3_scale(terms->pair.d, terms->pair.slope);
    const WideQuad other = gather_quad(view, terms->j, FIELD_CORRECTION, 0);
    const wide xx = other.v.x + self->stress.x, yy = other.v.y + self->stress.y;
    const wide xy = other.v.z + self->stress.z;
    Wide3 *force = terms->force;
    force->x = force->x + xx * g.x + xy * g.y;
    force->y = force->y + xy * g.x + yy * g.y;
    if (!terms->is_3d)
        return;
    const wide yz = other.w + self->stress.w;
    const wide xz = gather_real(view, terms->j, FIELD_CORRECTION_XZ) + self->xz;
    force->x += xz * g.z;
    force->y += yz * g.z;
    force->z = force->z + xz * g.x + yz * g.y - (xx + yy) * g.z;
}

DEVICE_INLINE void gradient_correction_finish(const View *view, uint32_t i,
                                              const gradient_correction_Sums *sums,
                                              StressUpdate *update) {
    (void)view, (void)i, (void)sums, (void)update;
}

#endif
