// What a body's particle has around it: the flow's vorticity, neighbours, and empty space.
//
// A free surface is found in the manner of Marrone, Colagrossi, Le Touze and Graziani (2010): where
// the neighbours are flat, or leave an umbrella empty on the side on which they are fewest.
#ifndef SPUME_KERNELS_OBSERVE_AROUND_H
#define SPUME_KERNELS_OBSERVE_AROUND_H

#include "kernels/observe/fit.h"
#include "kernels/observe/nearby.h"

#define SURFACE_EIGENVALUE                                                                         \
    0.2 // theirs, for the least eigenvalue of the kernel's gradient moment, which is 1 inside
#define UMBRELLA_RADIUS 1.33 // spacings

// From the particle's own continuum; all fluids count as one.
DEVICE_INLINE Vec3 vorticity_of(const View *view, const Observer *observer, SetId set, uint32_t i,
                                Vec3 at) {
    const uint32_t *group = view->of[set].group;
    const Vec3 own = velocity_now(view, set, i);
    Moments moments = moments_empty(), squared = moments_empty();
    Trend trends[3] = {{0, {0, 0, 0}}};
    for (Nearby near = nearby_begin(view, observer, set, at); nearby_next(view, observer, &near);) {
        if (set == SET_SOLID && group[near.j] != group[i])
            continue;
        const double weight = kernel_shape(near.q);
        const Vec3 relative = vec3_sub(velocity_now(view, set, near.j), own);
        moments_add(&moments, weight, near.d);
        moments_add(&squared, weight * weight, near.d);
        UNROLL
        for (int a = 0; a < 3; a++)
            trend_add(&trends[a], weight, near.d, vec3_get(relative, a));
    }
    if (moments.zeroth == 0) // After an instability it may not even find itself.
        return vec3(0, 0, 0);
    const LinearFit fit = fit_of(&moments, &squared);
    const Vec3 u = fit_slope(&fit, &trends[0]), v = fit_slope(&fit, &trends[1]),
               w = fit_slope(&fit, &trends[2]);
    return vec3_scale(vec3(w.y - v.z, u.z - w.x, v.x - u.y), 1 / observer->sampler.h);
}

// Water and the soil that it is in do not cover one another.
DEVICE_INLINE bool is_overlaid(const View *view, SetId own, uint32_t i, const Nearby *near) {
    return own == SET_FLUID ? near->set == SET_SOLID && is_porous(view, near->j, view->features)
                            : near->set == SET_FLUID && is_porous(view, i, view->features);
}

// The umbrella is a cone of 45 degrees about the unit vector `outward`, under half a ball. To other
// sets it is one of 30, or a wall would hide the surface that meets it.
DEVICE_INLINE bool umbrella_is_empty(const View *view, const Observer *observer, SetId own,
                                     uint32_t i, Vec3 at, Vec3 outward) {
    const double radius = UMBRELLA_RADIUS * view->spacing / observer->sampler.h;
    for (int set = 0; set < SET_COUNT; set++)
        for (Nearby near = nearby_begin(view, observer, (SetId)set, at);
             nearby_next(view, observer, &near);) {
            const double height = vec3_dot(near.d, outward), squared = near.q * near.q;
            const double cosine_squared = (SetId)set == own ? 0.5 : 0.75;
            if (near.q > 1e-6 && height * height > cosine_squared * squared &&
                squared < 2 * radius * height && !is_overlaid(view, own, i, &near))
                return false;
        }
    return true;
}

typedef struct {
    double of[AROUND_REALS];
} Around;

DEVICE_INLINE Around around_particle(const View *view, const Observer *observer, SetId own,
                                     uint32_t i) {
    const Vec3 at = shown_position(view, observer, own, i);
    Mat3 moment = mat3_diagonal(vec3(0, 0, view->dimensions == 2 ? 1 : 0));
    Vec3 inward = {0, 0, 0}; // by a flatter weight than the kernel's, which disorder sways less
    uint32_t neighbors = 0;
    for (int set = 0; set < SET_COUNT; set++)
        for (Nearby near = nearby_begin(view, observer, (SetId)set, at);
             nearby_next(view, observer, &near);) {
            const double taper = 1 - 0.5 * near.q,
                         weight = is_overlaid(view, own, i, &near)
                                      ? 0
                                      : taper * taper * nearby_fraction(view, &near);
            neighbors += (SetId)set != own || near.j != i;
            inward = vec3_add_scaled(inward, weight, near.d);
            moment = mat3_add_scaled(moment, 5 * observer->sampler.peak * taper * weight,
                                     mat3_outer(near.d, near.d));
        }
    const Axes axes = principal_axes(moment);
    const double asymmetry = vec3_length(inward);
    const bool on_surface =
        fmin(fmin(axes.value[0], axes.value[1]), axes.value[2]) < SURFACE_EIGENVALUE ||
        (asymmetry > 1e-3 &&
         umbrella_is_empty(view, observer, own, i, at, vec3_scale(inward, -1 / asymmetry)));
    const Vec3 vorticity = vorticity_of(view, observer, own, i, at);
    const Around around = {
        {vorticity.x, vorticity.y, vorticity.z, (double)neighbors, on_surface ? 1.0 : 0.0}};
    return around;
}

#endif
