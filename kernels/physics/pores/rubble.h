// Fixed rubble: the share of a kernel that it fills, and how it bears soil and solids.
#ifndef SPUME_KERNELS_PHYSICS_PORES_RUBBLE_H
#define SPUME_KERNELS_PHYSICS_PORES_RUBBLE_H

#include "kernels/physics/leapfrog.h"

// In nodes from the region's first.
DEVICE_INLINE Vec3 place_in_rubble(const View *view, const PorousRegion *region, Vec3 position) {
    return vec3_scale(vec3_sub(space_wrap(&view->space, position), region->low),
                      1 / (double)view->spacing);
}

DEVICE_INLINE real rubble_share(const View *view, const PorousRegion *region, Vec3 at) {
    const uint32_t *nodes = region->nodes;
    const bool is_flat = view->dimensions == 2;
    if (!(at.x >= 0 && at.y >= 0 && at.x < nodes[0] - 1 && at.y < nodes[1] - 1 &&
          (is_flat || (at.z >= 0 && at.z < nodes[2] - 1))))
        return 0;
    const size_t x = (size_t)at.x, y = (size_t)at.y, z = is_flat ? 0 : (size_t)at.z;
    const real u = (real)(at.x - (double)x), v = (real)(at.y - (double)y);
    const real w = is_flat ? 0 : (real)(at.z - (double)z);
    real share = 0;
    for (size_t c = 0; c < (is_flat ? 2U : 4U); c++) {
        const float *pair = view->porous_shares + region->first + x +
                            nodes[0] * (y + (c & 1) + nodes[1] * (z + c / 2));
        share += (c & 1 ? v : 1 - v) * (c & 2 ? w : 1 - w) * ((1 - u) * pair[0] + u * pair[1]);
    }
    return share;
}

typedef struct {
    real porosity;
    real buried; // from 0 to 1: so deep that no current reaches the water within a spacing
} AllRubble;

#define DEEP_SHARE 0.95

DEVICE_INLINE AllRubble rubble_at(const View *view, Vec3 position) {
    real filled = 0, grains = 0;
    for (uint32_t r = 0; r < view->porous_count; r++) {
        const PorousRegion *region = &view->porous_regions[r];
        const real share = rubble_share(view, region, place_in_rubble(view, region, position));
        filled += share;
        grains += share * (1 - (real)region->medium.porosity);
    }
    const AllRubble all = {real_max(1 - grains, R(LEAST_POROSITY)),
                           real_clamp((filled - R(DEEP_SHARE)) * R(1 / (1 - DEEP_SHARE)), 0, 1)};
    return all;
}

// 1/m
DEVICE_INLINE Real3 rubble_gradient(const View *view, const PorousRegion *region, Vec3 at) {
    Vec3 gradient = {0, 0, 0};
    for (int a = 0; a < view->dimensions; a++) {
        const Vec3 half = vec3_with(vec3(0, 0, 0), a, 0.5);
        gradient = vec3_with(gradient, a,
                             rubble_share(view, region, vec3_add(at, half)) -
                                 rubble_share(view, region, vec3_sub(at, half)));
    }
    return real3_scale(real3_of(gradient), 1 / view->spacing);
}

#define RESTING_SHARE 0.28 // that rubble fills of a particle which lies on it
#define SUNKEN_SHARE 0.7   // one that is deeper has no way out
#define RUBBLE_FRICTION 0.8

// Gives the acceleration of a deformable solid's particle, with what rubble adds to it.
DEVICE_INLINE Real3 rest_on_rubble(const View *view, uint32_t i, Real3 acceleration) {
    const Arrays *solid = &view->of[SET_SOLID];
    real share = 0;
    Real3 inward = {0, 0, 0};
    for (uint32_t r = 0; r < view->porous_count; r++) {
        const Vec3 at = place_in_rubble(view, &view->porous_regions[r], solid->position[i]);
        const real own = rubble_share(view, &view->porous_regions[r], at);
        share += own;
        if (own > 0)
            inward =
                real3_add_scaled(inward, 1, rubble_gradient(view, &view->porous_regions[r], at));
    }
    const real slope = REAL(sqrt)(real3_dot(inward, inward));
    if (!(slope > 0 && share < R(SUNKEN_SHARE)))
        return acceleration;
    const real time = kick_time(view, SET_SOLID);
    const Real3 velocity = real3_add_scaled(xyz(solid->velocity[i]), time, acceleration);
    const real closing = real3_dot(velocity, inward) / slope;
    const real excess = closing - real_max(R(RESTING_SHARE) - share, 0) /
                                      (slope * (real)next_step_of(view, SET_SOLID));
    if (!(excess > 0))
        return acceleration;
    const Real3 rubbing = real3_within(real3_add_scaled(velocity, -closing / slope, inward),
                                       R(RUBBLE_FRICTION) * excess);
    return real3_add_scaled(acceleration, -1 / time,
                            real3_add_scaled(rubbing, excess / slope, inward));
}

#endif
