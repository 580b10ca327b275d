// Particle shifting down the gradient of the concentration C (Lind, Xu, Stansby and Rogers 2012):
//
//     shift = -D (grad C + anti-clumping),    D = min(shifting U h, MOST_SHIFTING spacing^2 / dt)
//
// U = interior h^2 sum V |u| |grad W| / r is two to three times the mean radial speed u of the
// neighbours, so fluid that is at rest or moves as one is left alone. U, the anti-clumping term and
// the volume's relaxation are Spume's own.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_SHIFTING_H
#define SPUME_KERNELS_PHYSICS_TERMS_SHIFTING_H

#include "kernels/physics/eos/table.h"
#include "kernels/physics/terms/term.h"

#define MOST_SHIFTING 0.5 // the limit of explicit diffusion

// The Wendland kernel is too flat at its centre to keep a stretching lattice in order. So the
// gradient of a sharp one, (1 - r / reach)^3, is added. Spume's own values; the Taylor-Green vortex
// and the driven cavity in `make validate` test them.
#define ANTI_CLUMPING_REACH 2.0 // spacings
#define ANTI_CLUMPING_SHARE 0.45

// The pressure is drawn towards the density that the particles' count gives, at the rate
// VOLUME_RELAXATION U / h. Spume's own values. A fluid with a surface is left a drift of
// VOLUME_SLACK, the compression at a Mach number of 0.1.
#define VOLUME_RELAXATION 0.5
#define VOLUME_SLACK 0.01

static inline void shifting_speed_declare(Stage *stage, const SolverModel *model) {
    (void)stage, (void)model;
}

#define shifting_speed_SUMS(S) S(Scalar, radial_speed)
DECLARE_SUMS(shifting_speed);
DECLARE_NO_SELF(shifting_speed);

DEVICE_INLINE void shifting_speed_pair(const View *view, const shifting_speed_Self *self,
                                       const PairTerms *terms, shifting_speed_Lanes *sums) {
    (void)view, (void)self;
    if (!terms->at_boundary)
        sums->radial_speed += terms->pair.slope * wide_abs(terms->radial_velocity);
}

DEVICE_INLINE void shifting_speed_finish(const View *view, uint32_t i,
                                         const shifting_speed_Sums *sums, StrainUpdate *update) {
    update->shifting_speed = update->interior * view->gradient * view->h * sums->radial_speed;
    update->compression = view->of[SET_FLUID].shift[i].w;
}

static inline void shifting_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->writes |= BIT_OF(SHIFT);
}

#define shifting_SUMS(S)                                                                           \
    S(Vector, concentration_gradient) S(Vector, anti_clumping) S(Scalar, concentration)
DECLARE_SUMS(shifting);
DECLARE_NO_SELF(shifting);

DEVICE_INLINE void shifting_pair(const View *view, const shifting_Self *self,
                                 const PairTerms *terms, shifting_Lanes *sums) {
    (void)self;
    const Pair *pair = &terms->pair;
    const wide close = where_listed(
        terms->j,
        positive_share(1 - pair->q * (view->h / (R(ANTI_CLUMPING_REACH) * view->spacing))));
    accumulate(&sums->concentration_gradient, pair->slope * terms->fraction, pair->d);
    accumulate(&sums->anti_clumping, close * close * pair->per_q * terms->fraction, pair->d);
    sums->concentration += pair_weight(pair) * terms->fraction;
}

DEVICE_INLINE Real3 shift_velocity(const View *view, uint32_t i, real speed, Real3 gradient,
                                   Real3 anti_clumping) {
    const real reach = R(ANTI_CLUMPING_REACH), cube = reach * reach * reach;
    const real norm = view->dimensions == 3 ? R(PI / 45) * cube * reach : R(PI / 30) * cube;
    const real diffusivity =
        real_min((real)parameters_of(view, SET_FLUID, i)->shifting * speed *
                     smoothing_length(view, SET_FLUID, i),
                 R(MOST_SHIFTING) * view->spacing * view->spacing / (real)view->clock->dt_next);
    return real3_scale(
        real3_add_scaled(gradient, R(ANTI_CLUMPING_SHARE) / (norm * view->spacing), anti_clumping),
        -diffusivity);
}

// The density by count, less the one that the pressure stands for and the slack; over that at rest.
DEVICE_INLINE real density_drift(const View *view, uint32_t i, real concentration) {
    const real excess =
        view->peak * (1 + concentration) / view->lattice_fill - 1 -
        eos_compression(parameters_of(view, SET_FLUID, i), view->of[SET_FLUID].pressure[i]);
    const real slack = view->confined ? 0 : R(VOLUME_SLACK);
    return excess - real_max(real_min(excess, slack), -slack);
}

DEVICE_INLINE void shifting_finish(const View *view, uint32_t i, const shifting_Sums *sums,
                                   StressUpdate *update) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const Real3 gradient = real3_scale(sums->concentration_gradient, view->gradient); // 1/m
    const real speed = update->on_surface ? 0 : fluid->viscous[i].w;
    update->shift =
        shift_velocity(view, i, update->may_penetrate ? 0 : speed, gradient, sums->anti_clumping);
    const real relaxation = R(VOLUME_RELAXATION) * speed / smoothing_length(view, SET_FLUID, i);
    const real drift_of_density = density_drift(view, i, sums->concentration);
    // The shift compresses the particle by shift . grad C, and its neighbours by as much again.
    fluid->shift[i] =
        quad(update->shift, 2 * real3_dot(update->shift, gradient) + relaxation * drift_of_density);
}

#endif
