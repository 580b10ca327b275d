// What probes read at a point, between steps.
#ifndef SPUME_KERNELS_OBSERVE_SAMPLE_H
#define SPUME_KERNELS_OBSERVE_SAMPLE_H

#include "kernels/data/measures.h"
#include "kernels/physics/eos/table.h"
#include "kernels/physics/leapfrog.h"

typedef struct {
    Space space;
    double h, peak, volume;
    float reach; // the support, and the furthest that a particle lies from its anchor
    Grid grid[SET_COUNT];
    const uint32_t *starts[SET_COUNT];
} Sampler;

static inline Sampler sampler_of(const State *state, double reach) {
    Sampler sampler;
    sampler.space = state->model.space;
    sampler.h = state->model.h;
    sampler.peak = kernel_peak(&state->model);
    sampler.volume = unit_volume(&state->model);
    sampler.reach = (float)reach;
    for (int set = 0; set < SET_COUNT; set++) {
        sampler.grid[set] = state->cells[set].grid;
        sampler.starts[set] = (const uint32_t *)state->cells[set].starts.data;
    }
    return sampler;
}

// The stored velocity is half a step ahead of the clock.
DEVICE_INLINE Vec3 velocity_now(const View *view, SetId set, uint32_t i) {
    const Arrays *arrays = &view->of[set];
    return vec3_add_scaled(vec3_of(xyz(arrays->velocity[i])), -0.5 * step_of(view, set),
                           vec3_of(xyz(arrays->acceleration[i])));
}

// The fields that are IN_FRAMES, where the scene has them.
DEVICE_INLINE void add_scalars(double *sums, double weight, const Arrays *arrays, uint32_t i) {
#define X(NAME, name, element, elements, sets, needs, lifetime)                                    \
    if (((lifetime)&IN_FRAMES) && arrays->field[FIELD_##NAME])                                     \
        sums[SCALAR_##NAME] += weight * ((const real *)arrays->field[FIELD_##NAME])[i];
    FIELDS(X)
#undef X
}

DEVICE_INLINE void sample_particle(const View *view, const Sampler *sampler, SetId set, uint32_t j,
                                   Vec3 at, Sample *sample) {
    const Arrays *arrays = &view->of[set];
    const Vec3 apart = space_nearest(&sampler->space, vec3_sub(at, arrays->position[j]));
    const double squared = vec3_dot(apart, apart), support = SUPPORT * sampler->h;
    if (squared >= support * support || arrays->group[j] == GROUP_ABSENT)
        return;
    const double weight = sampler->peak * kernel_shape(sqrt(squared) / sampler->h) *
                          (set == SET_FLUID ? fluid_cells(view, j, view->features)
                                            : summed_volume(view, set, j, view->features));
    if (set == SET_WALL) {
        sample->of[SAMPLE_WALL] += weight * volume_fraction(view, set, j);
        return;
    }
    if (view->features & WITH_HEAT) {
        sample->of[SAMPLE_TEMPERATURE] += weight * arrays->temperature[j];
        add_vector(sample->of + SAMPLE_OFFSET, -weight, apart);
    }
    add_vector(sample->of + (set == SET_SOLID ? SAMPLE_SOLID_VELOCITY : SAMPLE_FLUID_VELOCITY),
               weight, velocity_now(view, set, j));
    if (set == SET_SOLID) {
        sample->of[SAMPLE_RIGID] += is_rigid(view, j) ? weight : 0;
        sample->of[SAMPLE_POROUS] += is_porous(view, j, view->features) ? weight : 0;
        const real *stress = arrays->stress + (size_t)6 * j;
        sample->of[SAMPLE_SOLID] += weight;
        sample->of[SAMPLE_SOLID_PRESSURE] -= weight * (stress[0] + stress[1] + stress[2]) / 3;
        return;
    }
    // The head carries the pressure to the point, so that a probe on a wall, with fluid on one side
    // only, is not biased.
    const double head = vec3_dot(vec3_of(view->head_gravity), apart);
    sample->of[SAMPLE_FLUID] += weight;
    sample->of[SAMPLE_LIGHT] += is_light(view, j) ? weight : 0;
    sample->of[SAMPLE_FLUID_SQUARED] += weight * weight;
    sample->of[SAMPLE_INTERIOR] += weight * interior_of(view, j);
    add_scalars(sample->of + SAMPLE_SCALARS, weight, arrays, j);
    sample->of[SAMPLE_FLUID_PRESSURE] +=
        weight * (shown_pressure(arrays->pressure[j], arrays->point[j].w) +
                  parameters_of(view, set, j)->density * head);
}

// The share of one lane out of `lanes`.
DEVICE_INLINE Sample sample_at(const View *view, const Sampler *sampler, Vec3 at, uint32_t lane,
                               uint32_t lanes) {
    const unsigned behind = mirrors_near(&sampler->space.mirrors, at, 0);
    at = mirrored_point(&sampler->space.mirrors, at, behind);
    Sample sample = {{0}};
    UNROLL
    for (int set = 0; set < SET_COUNT; set++) {
        if (view->of[set].present == 0)
            continue;
        const Grid *grid = &sampler->grid[set];
        GridWalk walk = grid_walk(grid, at, sampler->reach);
        for (Span span; grid_next(grid, sampler->starts[set], &walk, &span);)
            for (uint32_t j = span.begin + lane; j < span.end; j += lanes)
                sample_particle(view, sampler, (SetId)set, j, at, &sample);
    }
    UNROLL
    for (int k = 0; k < SAMPLE_SCALARS - SAMPLE_OFFSET; k++)
        sample.of[SAMPLE_OFFSET + k] *= behind >> k % 3 & 1 ? -1 : 1;
    return sample;
}

DEVICE_INLINE void locate_particle(const View *view, SetId set, uint32_t i, const uint32_t *ids,
                                   uint32_t count, Located *places) {
    const Arrays *arrays = &view->of[set];
    const uint32_t id = arrays->id[i];
    uint32_t low = 0, high = count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || ids[low] != id || arrays->group[i] == GROUP_ABSENT)
        return;
    places[low].place = arrays->position[i];
    for (size_t k = 0; k < 6; k++)
        places[low].stress[k] = set == SET_SOLID ? arrays->stress[(size_t)6 * i + k] : -INFINITY;
    places[low].volume = set == SET_SOLID ? arrays->volume[i] : -INFINITY;
}

#endif
