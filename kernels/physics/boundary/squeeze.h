// Fluid that is caught between a body and a wall, or between two bodies. It is Spume's own.
//
// A real film drains as its gap closes, but the last few particles cannot. They would bear the body
// like balls in a bearing. So they become part of the seam of wetted_area.h: they take its
// pressure, move with its two sides, and no longer hold a body off.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_SQUEEZE_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_SQUEEZE_H

#include "kernels/physics/boundary/wetted_area.h"

// In spacings. The squeeze must be whole before the gap is down to two clearances of
// non_penetration.h.
#define SQUEEZE_BEGINS 0.8
#define SQUEEZE_ENDS 0.6

#define MIDDLE_SLICE 0.75 // the kernel's integral over a plane through its centre, times h
// Times h and the slope of the boundaries' fill. It tells a corner, which is open on one side.
#define OPEN_SIDE_WEIGHT 1.5
#define LEAST_BODY_FILL 0.1

static inline void squeeze_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_SEAMS;
    stage->gathers[SET_WALL] = BIT_OF(MIDWAY) | BIT_OF(VELOCITY);
    stage->gathers[SET_SOLID] = BIT_OF(MIDWAY) | BIT_OF(INTERFACE_VELOCITY) | BIT_OF(SEAM);
    stage->writes = BIT_OF(SQUEEZE) | BIT_OF(BODY_SLIP) | BIT_OF(PRESSURE);
    stage->update_name = "squeeze_update";
}

#define squeeze_SUMS(S)                                                                            \
    S(Scalar, fill)                                                                                \
    S(Vector, fill_gradient) S(Vector, velocity) S(Scalar, seam_weight) S(Vector, seam)
DECLARE_SUMS(squeeze);

typedef struct {
    Point at;
} squeeze_Self;

DEVICE_INLINE squeeze_Self squeeze_load(const View *view, uint32_t i) {
    const squeeze_Self self = {view->of[SET_FLUID].midway[i]};
    return self;
}

DEVICE_INLINE void squeeze_pair(const View *view, const squeeze_Self *self, Neighbors j,
                                squeeze_Lanes *sums) {
    const Pair pair = pair_with(view, j, FIELD_MIDWAY, self->at);
    const BoundaryMotion motion = gather_boundary_motion(view, j);
    const wide weight = pair_weight(&pair) * motion.fraction;
    accumulate(&sums->velocity, weight, motion.velocity);
    sums->fill += weight;
    accumulate(&sums->fill_gradient, pair.slope * motion.fraction, pair.d);
    if (j.with == FLUID_SOLID)
        add_seam(view, j, FIELD_SEAM, &pair, weight, &sums->seam, &sums->seam_weight);
}

DEVICE_INLINE void squeeze_finish(const View *view, uint32_t i, const squeeze_Sums *sums,
                                  Reductions *reductions) {
    (void)reductions;
    const Arrays *fluid = &view->of[SET_FLUID];
    const real slope =
        view->gradient * view->h * REAL(sqrt)(real3_dot(sums->fill_gradient, sums->fill_gradient));
    const real room = 1 - view->peak * sums->fill + R(OPEN_SIDE_WEIGHT) * slope;
    const real gap = room * view->h / (R(MIDDLE_SLICE) * view->spacing);
    const real touches = real_min(view->peak * sums->seam_weight / R(LEAST_BODY_FILL), 1);
    const real squeeze =
        real_clamp((R(SQUEEZE_BEGINS) - gap) / R(SQUEEZE_BEGINS - SQUEEZE_ENDS), 0, 1) * touches;
    const Real3 velocity = real3_scale(sums->velocity, 1 / (sums->fill + R(1e-20)));
    const Real3 slip = real3_add_scaled(xyz(fluid->velocity[i]), -1, velocity);
    fluid->squeeze[i] = quad(velocity, squeeze);
    fluid->body_slip[i] = touches * REAL(sqrt)(real3_dot(slip, slip));
    if (squeeze > 0)
        fluid->pressure[i] +=
            squeeze * (mean_seam(sums->seam, sums->seam_weight).x - fluid->pressure[i]);
}

DEVICE_INLINE Real3 follow_squeeze(const View *view, uint32_t i, Real3 acceleration) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const Quad squeeze = fluid->squeeze[i];
    const Real3 lag = real3_add_scaled(xyz(squeeze), -1, xyz(fluid->velocity[i]));
    return real3_add_scaled(real3_scale(acceleration, 1 - squeeze.w),
                            squeeze.w / kick_time(view, SET_FLUID), lag);
}

#endif
