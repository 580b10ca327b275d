// The fields at any point: at a grid's node, or on the surface of a wall.
#ifndef SPUME_KERNELS_OBSERVE_POINT_H
#define SPUME_KERNELS_OBSERVE_POINT_H

#include "kernels/observe/fit.h"
#include "kernels/observe/nearby.h"

#define LEAST_ROOM 0.1      // of a kernel; three walls leave an eighth in their corner
#define PRESSING_SHARE 0.25 // the fraction from which material presses on a wall
#define PULLING_SHARE 0.9

enum { FITTED = NODE_REALS - NODE_VELOCITY };

typedef struct {
    double of[NODE_REALS];
    bool is_solid; // the fitted values are a solid's
} PointValues;

// The pressure that a frame shows; but with a `normal`, a solid's normal stress on that plane.
DEVICE_INLINE double pressure_on(const View *view, SetId set, uint32_t j, Real3 normal) {
    const Arrays *arrays = &view->of[set];
    if (set == SET_FLUID)
        return shown_pressure(arrays->pressure[j], arrays->point[j].w);
    if (is_rigid(view, j))
        return view->features & WITH_COUPLING ? arrays->interface_point[j].w : 0;
    if (real3_dot(normal, normal) == 0)
        return solid_pressure(view, j);
    return -real3_dot(normal, tensor_apply(tensor_of_six(arrays->stress + (size_t)6 * j), normal));
}

DEVICE_INLINE double shown_density(const View *view, SetId set, uint32_t j, double pressure) {
    const BodyParameters *part = parameters_of(view, set, j);
    if (set == SET_FLUID && has_energy(view, j, view->features))
        return part->density / (1 + view->of[set].shock_state[j].x);
    if (set == SET_FLUID)
        return part->density * (1 + shown_compression(part, pressure));
    return part->is_rigid ? part->density : part->density / view->of[set].volume[j];
}

// Gives the share of the kernel that the set fills, and its fields if that is above `rival`.
DEVICE_INLINE double fit_set(const View *view, const Observer *observer, SetId set, Vec3 at,
                             Real3 normal, double rival, PointValues *values) {
    Moments moments = moments_empty(), squared = moments_empty();
    Trend trends[FITTED] = {{0, {0, 0, 0}}};
    for (Nearby near = nearby_begin(view, observer, set, at); nearby_next(view, observer, &near);) {
        if (set == SET_FLUID && is_light(view, near.j))
            continue;
        const double weight = observer->sampler.peak * kernel_shape(near.q) *
                              (set == SET_FLUID ? fluid_cells(view, near.j, view->features)
                                                : nearby_fraction(view, &near));
        const double pressure = pressure_on(view, set, near.j, normal);
        const Vec3 velocity = velocity_now(view, set, near.j);
        const double own[FITTED] = {velocity.x, velocity.y, velocity.z,
                                    shown_density(view, set, near.j, pressure), pressure};
        moments_add(&moments, weight, near.d);
        moments_add(&squared, weight * weight, near.d);
        UNROLL
        for (int k = 0; k < FITTED; k++)
            trend_add(&trends[k], weight, near.d, own[k]);
    }
    if (moments.zeroth > rival) {
        const LinearFit fit = fit_of(&moments, &squared);
        values->is_solid = set == SET_SOLID;
        UNROLL
        for (int k = 0; k < FITTED; k++)
            values->of[NODE_VELOCITY + k] = fit_value(&fit, &trends[k]);
    }
    return moments.zeroth;
}

// The fields are those of the fluid or of the solids, whichever fills more. A fraction is a share
// of the room that is left, so that its level of a half runs straight on into what takes the rest.
DEVICE_INLINE PointValues values_at(const View *view, const Observer *observer, Vec3 at,
                                    Real3 normal) {
    PointValues values = {{0}, false};
    double fluid = 0, solid = 0, wall = 0;
    for (int set = 0; set < SET_WALL; set++) {
        // Saturated soil shows its water.
        const double rival =
            (view->features & WITH_WET_SOIL) && fluid > 0.5 ? (double)INFINITY : fluid;
        const double fill = fit_set(view, observer, (SetId)set, at, normal, rival, &values);
        fluid = set == SET_FLUID ? fill : fluid;
        solid = set == SET_SOLID ? fill : solid;
    }
    for (Nearby near = nearby_begin(view, observer, SET_WALL, at);
         nearby_next(view, observer, &near);)
        wall += observer->sampler.peak * kernel_shape(near.q) * nearby_fraction(view, &near);
    double porous = 0;
    if (view->features & WITH_WET_SOIL)
        for (Nearby near = nearby_begin(view, observer, SET_SOLID, at);
             nearby_next(view, observer, &near);)
            if (is_porous(view, near.j, view->features))
                porous +=
                    observer->sampler.peak * kernel_shape(near.q) * nearby_fraction(view, &near);
    values.of[NODE_FLUID] = fmin(fluid / fmax(1 - wall - solid + porous, LEAST_ROOM), 1.0);
    values.of[NODE_SOLID] = fmin(solid / fmax(1 - wall, LEAST_ROOM), 1.0);
    values.of[NODE_WALL] = fmin(wall, 1.0);
    return values;
}

// Of a point on a wall's surface. Only a fluid that wets it all over can pull on it.
DEVICE_INLINE double wall_pressure_from(const PointValues *values) {
    const double pressure = values->of[NODE_PRESSURE];
    if ((values->is_solid ? values->of[NODE_SOLID] : values->of[NODE_FLUID]) < PRESSING_SHARE)
        return 0;
    return !values->is_solid && values->of[NODE_FLUID] > PULLING_SHARE ? pressure
                                                                       : fmax(pressure, 0.0);
}

#endif
