// One item of an observation, as both drivers run it. It writes only its own part of the answer.
#ifndef SPUME_KERNELS_OBSERVE_OBSERVE_H
#define SPUME_KERNELS_OBSERVE_OBSERVE_H

#include "kernels/observe/around.h"
#include "kernels/observe/point.h"

// What an instability has wrecked reads as 0, since a file must hold no NaN.
DEVICE_INLINE real showable(double value) {
    return fabs(value) < 1e30 ? (real)value : 0;
}

DEVICE_INLINE Vec3 node_position(const NodeGrid *grid, uint32_t node) {
    const uint32_t row = node / grid->nodes[0], layer = row / grid->nodes[1];
    return vec3_add_scaled(grid->origin, grid->spacing,
                           vec3(node % grid->nodes[0], row % grid->nodes[1], layer));
}

// A node, or the surface above a wall's particle.
DEVICE_INLINE void observe_point(const View *view, const Observer *observer, uint32_t k,
                                 real *answer) {
    const Observation *asked = &observer->asked;
    const Arrays *wall = &view->of[SET_WALL];
    const bool on_wall = asked->subject == OBSERVE_WALLS;
    const Real3 normal = on_wall ? xyz(wall->normal[k]) : real3(0, 0, 0);
    const Vec3 asked_at =
        on_wall ? vec3_add_scaled(shown_position(view, observer, SET_WALL, k),
                                  observer->sampler.h * wall->normal[k].w, vec3_of(normal))
                : node_position(&asked->grid, asked->first + k);
    const unsigned behind = mirrors_near(&view->space.mirrors, asked_at, 0);
    const Vec3 at = mirrored_point(&view->space.mirrors, asked_at, behind);
    if (!on_wall && asked->division.zones &&
        division_owner(&asked->division, vec3_sub(at, asked->drift)) != asked->rank)
        return;
    PointValues values = values_at(view, observer, at, normal);
    UNROLL
    for (int a = 0; a < 3; a++)
        values.of[NODE_VELOCITY + a] *= behind >> a & 1 ? -1 : 1;
    if (on_wall) {
        answer[k] = showable(wall_pressure_from(&values));
        return;
    }
    UNROLL
    for (int r = 0; r < NODE_REALS; r++) {
        const int first = r > NODE_VELOCITY && r < NODE_DENSITY ? (int)NODE_VELOCITY : r;
        answer[node_array_start(first, asked->count) +
               (size_t)k * (size_t)node_array_components(first) + (size_t)(r - first)] =
            showable(values.of[r]);
    }
}

DEVICE_INLINE void observe_body(const View *view, const Observer *observer, uint32_t i,
                                real *answer) {
    const Around around = around_particle(view, observer, observer->asked.set, i);
    UNROLL
    for (int r = 0; r < AROUND_REALS; r++)
        answer[(size_t)i * AROUND_REALS + (size_t)r] = showable(around.of[r]);
}

#endif
