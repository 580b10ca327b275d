// The particles within the support of any point, one at a time, and where a frame shows them.
#ifndef SPUME_KERNELS_OBSERVE_NEARBY_H
#define SPUME_KERNELS_OBSERVE_NEARBY_H

#include "kernels/data/observation.h"
#include "kernels/observe/sample.h"

// On the first lattice some lie at the support exactly, and rounding must not let those in.
#define INSIDE_SUPPORT (SUPPORT * (1 - 1e-6))

typedef struct {
    Sampler sampler;
    Observation asked;
} Observer;

static inline Observer observer_of(const State *state, const Observation *asked) {
    const Observer observer = {sampler_of(state, SUPPORT * state->model.h + asked->stray), *asked};
    return observer;
}

DEVICE_INLINE Vec3 shown_position(const View *view, const Observer *observer, SetId set,
                                  uint32_t i) {
    const Arrays *arrays = &view->of[set];
    const double back = observer->asked.back;
    if (set == SET_WALL)
        return vec3_add_scaled(arrays->position[i], back, vec3_of(xyz(arrays->velocity[i])));
    const double share = takes_substeps(set) ? view->substep : 1;
    return vec3_add_scaled(arrays->position[i], back,
                           vec3_add_scaled(velocity_now(view, set, i), 0.5 * back * share,
                                           vec3_of(xyz(arrays->acceleration[i]))));
}

typedef struct {
    SetId set;
    Vec3 at;
    GridWalk walk;
    Span span;
    // The particle that was found last.
    uint32_t j;
    Vec3 d; // from the point to it, over h
    double q;
} Nearby;

DEVICE_INLINE Nearby nearby_begin(const View *view, const Observer *observer, SetId set, Vec3 at) {
    const GridWalk ended = {{0, 0, 0}, 0, {0, -1, false}, {0, -1, false}, 0, 0, {0, 0}};
    Nearby near = {set, at, ended, {0, 0}, 0, {0, 0, 0}, 0};
    const bool still = set == SET_WALL && !(view->features & WITH_MOVING_WALLS);
    if (view->of[set].present > 0) // An empty set may have no cells.
        near.walk =
            grid_walk(&observer->sampler.grid[set],
                      still ? at : vec3_sub(at, observer->asked.drift), observer->sampler.reach);
    return near;
}

// A particle whose place is not finite is never found.
DEVICE_INLINE bool nearby_next(const View *view, const Observer *observer, Nearby *near) {
    const Sampler *sampler = &observer->sampler;
    const SetId set = near->set;
    const double per_h = 1 / sampler->h;
    do {
        while (near->span.begin < near->span.end) {
            const uint32_t j = near->span.begin++;
            const Vec3 apart = vec3_sub(shown_position(view, observer, set, j), near->at);
            const Vec3 d = vec3_scale(space_nearest(&sampler->space, apart), per_h);
            if (vec3_dot(d, d) < INSIDE_SUPPORT * INSIDE_SUPPORT &&
                view->of[set].group[j] != GROUP_ABSENT) {
                near->j = j;
                near->d = d;
                near->q = vec3_length(d);
                return true;
            }
        }
    } while (grid_next(&sampler->grid[set], sampler->starts[set], &near->walk, &near->span));
    return false;
}

// Of a particle's volume, what the one that was found last has.
DEVICE_INLINE double nearby_fraction(const View *view, const Nearby *near) {
    return near->set == SET_WALL ? (double)volume_fraction(view, SET_WALL, near->j)
                                 : (double)summed_volume(view, near->set, near->j, view->features);
}

#endif
