// The particles of an axisymmetric scene are rings about the y axis, which is a mirror.
//
// A ring keeps its mass, and counts in the plane's sums by its cross-section. Those sums then get
// the ratio of two radii as a weight, where an image beyond the axis has a negative radius. That
// makes them exact for a linear field up to the axis. docs/symmetry.md has the equations.
#ifndef SPUME_KERNELS_PHYSICS_RING_H
#define SPUME_KERNELS_PHYSICS_RING_H

#include "kernels/physics/pair.h"

// m, after its velocity has carried it on for `time`.
DEVICE_INLINE real ring_radius(const View *view, SetId set, uint32_t i, real time) {
    const Arrays *arrays = &view->of[set];
    return real_max((real)arrays->position[i].x + time * arrays->velocity[i].x,
                    R(LEAST_RADIUS) * view->spacing);
}

// h over its radius; or 0 in any other scene.
DEVICE_INLINE real ring_curvature(const View *view, SetId set, uint32_t i, Features features) {
    return features & WITH_RINGS ? view->h / ring_radius(view, set, i, 0) : 0;
}

// A pair's mean radius, over the particle's.
DEVICE_INLINE wide mean_radius(real curvature, Wide3 d) {
    return 1 + R(0.5) * curvature * d.x;
}

// The share of a radial force that a ring follows. Its hoop strain would make one beside the axis
// too stiff for the step, so that has more inertia in this direction, in which it hardly moves.
DEVICE_INLINE real radial_mobility(const View *view, SetId set, uint32_t i) {
    const real nearness = R(0.5) * view->spacing / ring_radius(view, set, i, 0);
    return 1 / (1 + 2 * (nearness * nearness) * (nearness * nearness));
}

// 1/s, in the middle of a step.
DEVICE_INLINE real hoop_rate(const View *view, SetId set, uint32_t i, real dt) {
    return view->of[set].velocity[i].x / ring_radius(view, set, i, R(0.5) * dt);
}

// m3 of a cell of the lattice at its place, which for a ring goes all the way round.
DEVICE_INLINE real cell_volume(const View *view, SetId set, uint32_t i) {
    return view->features & WITH_RINGS
               ? view->unit_volume * ring_radius(view, set, i, 0) / view->spacing
               : view->volume;
}

// For what a pair exchanges, such as a force. Times the particle's cell_volume, its slope is the
// same from both sides.
DEVICE_INLINE Pair exchanging_pair(const View *view, Neighbors j, Field field, Point own,
                                   uint32_t i) {
    Pair pair = weighed_pair(view, j, field, own, view->features);
    if (view->features & WITH_RINGS)
        pair.slope *=
            mean_radius(ring_curvature(view, interaction_info(j.with).set, i, WITH_RINGS), pair.d);
    return pair;
}

#endif
