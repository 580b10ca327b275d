// A current lifts a bed's particles, carries them, and lets them settle.
//
// The bed load is Meyer-Peter and Mueller's (1948), q = 8 (theta - theta_c)^1.5 sqrt((s - 1) g
// d^3). As in Einstein's (1950) picture, particles are picked up by chance at the rate q / step
// length, and each then travels that length along the bed. So the load does not depend on the
// spacing. Suspension lengthens the steps.
//
// The fourth of FORMER_VELOCITY is the metres that a suspended particle has left to go. It is 0 in
// the bed, and LANDING during the step that brings it to rest.
#ifndef SPUME_KERNELS_PHYSICS_PORES_EROSION_H
#define SPUME_KERNELS_PHYSICS_PORES_EROSION_H

#include "kernels/physics/leapfrog.h"
#include "kernels/physics/pores/state.h"

#define LANDING (-1)

DEVICE_INLINE bool is_suspended(const View *view, uint32_t i, Features features) {
    return (features & WITH_WET_SOIL) && view->of[SET_SOLID].former_velocity[i].w != 0;
}

// These are the ground's share of a kernel, as the water around a soil particle has it. On a flat
// bed that is 0.9 in the second layer, 0.66 in the first, and 0.34 a spacing above that.
#define SHELTERED_GROUND 0.85 // nothing is picked up beyond it
#define SURFACE_GROUND 0.66
#define BURIED_GROUND 0.5
#define ROLLING_GROUND 0.42 // which holds a suspended particle up
#define TOUCHING_GROUND 0.38
#define LONE_GROUND 0.3 // a particle with less is no part of a bed
#define NEAR_GROUND 0.2

// Of its kernel: with less water, a particle falls as soil does.
#define LEAST_WETNESS 0.15
// With less, the water lies on one side only, as on a dry bed, and sees little of the ground.
#define IMMERSED 0.8

// What the water around a soil particle tells it.
typedef struct {
    real wetness, ground;
    real stress; // Pa, on the bed
    // If it is suspended.
    Real3 normal;       // out of the ground
    Real3 current, bed; // velocities
} Surroundings;

// From 0 to 1, by the finaliser of Vigna's SplitMix64.
DEVICE_INLINE double chance_of(uint32_t id, uint64_t step) {
    uint64_t bits = (step << 32 | id) + 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)((bits ^ bits >> 31) >> 11) / 9007199254740992.0;
}

DEVICE_INLINE bool leaves_bed(const View *view, uint32_t i, const Surroundings *around) {
    const Sediment *sediment = &parameters_of(view, SET_SOLID, i)->sediment;
    if (is_clamped(view, i) || around->ground > R(SHELTERED_GROUND) ||
        around->wetness < R(2 * LEAST_WETNESS))
        return false;
    const real excess = real_max(around->stress - (real)sediment->critical_stress, 0);
    const real exposure =
        (R(SHELTERED_GROUND) - around->ground) / R(SHELTERED_GROUND - SURFACE_GROUND);
    const real rate = (real)sediment->pickup * excess * REAL(sqrt)(excess) * exposure;
    return (around->ground < R(LONE_GROUND) && around->wetness > R(IMMERSED)) ||
           chance_of(view->of[SET_SOLID].id[i], view->clock->step) < (double)rate * view->clock->dt;
}

// m. Eddies keep grains aloft for longer as u* outgrows their settling speed w, which adds
// (u* / w)^2 times the bed load. So the load grows as Engelund and Hansen's (1967) does.
DEVICE_INLINE real step_length(const Sediment *sediment, real stress) {
    const real of_eddies = real_max(stress - (real)sediment->turbulent_stress, 0);
    return (real)sediment->step_length * (1 + of_eddies * (real)sediment->per_suspending_stress);
}

// Of a suspended particle: the next value of what it has left to go.
DEVICE_INLINE real travel_on(const View *view, uint32_t i, const Surroundings *around) {
    const Arrays *solid = &view->of[SET_SOLID];
    const real left = solid->former_velocity[i].w, none = R(1e-9) * view->spacing;
    if (left == LANDING || around->wetness < R(LEAST_WETNESS))
        return 0;
    const bool is_spent =
        left <= none ||
        around->stress < (real)parameters_of(view, SET_SOLID, i)->sediment.critical_stress;
    const real lying = -real3_dot(around->normal, view->gravity);
    if (is_spent && around->ground > R(TOUCHING_GROUND) && around->ground < R(BURIED_GROUND) &&
        2 * lying >= REAL(sqrt)(real3_dot(view->gravity, view->gravity)))
        return LANDING;
    const Real3 slip = real3_add_scaled(xyz(solid->velocity[i]), -1, around->bed);
    const real way = around->ground > R(NEAR_GROUND)
                         ? REAL(sqrt)(real3_dot(slip, slip)) * (real)view->clock->dt
                         : 0;
    return real_max(left - way, none);
}

// 1/s. Finer grains than the step can follow get this drag, and as much less weight.
#define MOST_SETTLING 0.5

DEVICE_INLINE real settling_rate(const View *view, uint32_t i) {
    return real_min((real)parameters_of(view, SET_SOLID, i)->sediment.settling_rate,
                    R(MOST_SETTLING) / (real)view->clock->dt_next);
}

// m/s2, in all. The ground lifts it at about the friction velocity.
DEVICE_INLINE Real3 suspended_acceleration(const View *view, uint32_t i, const Surroundings *around,
                                           bool lands) {
    const BodyParameters *soil = parameters_of(view, SET_SOLID, i);
    const Real3 velocity = xyz(view->of[SET_SOLID].velocity[i]);
    const real time = kick_time(view, SET_FLUID);
    if (lands)
        return real3_scale(real3_add_scaled(around->bed, -1, velocity), 1 / time);
    const real wet = real_min(2 * around->wetness, 1), rate = settling_rate(view, i);
    const real weight =
        (1 - view->fluid_density * (real)((1 - soil->medium.porosity) / soil->density)) * rate /
        (real)soil->sediment.settling_rate;
    const Real3 free =
        real3_add_scaled(real3_scale(view->gravity, 1 - wet + wet * weight), wet * rate,
                         real3_add_scaled(around->current, -1, velocity));
    if (around->ground < R(ROLLING_GROUND))
        return free;
    const real lift =
        REAL(sqrt)(real_max(around->stress, (real)soil->sediment.critical_stress) /
                   view->fluid_density) *
        real_min((around->ground - R(ROLLING_GROUND)) / R(BURIED_GROUND - ROLLING_GROUND), 2);
    const Real3 slip = real3_add_scaled(real3_add_scaled(velocity, time, free), -1, around->bed);
    return real3_add_scaled(free, real_max(lift - real3_dot(slip, around->normal), 0) / time,
                            around->normal);
}

#endif
