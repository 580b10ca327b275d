// The state as the physics sees it: typed arrays, and constants in the working precision.
#ifndef SPUME_KERNELS_VIEW_H
#define SPUME_KERNELS_VIEW_H

#include "kernels/driver.h"
#include "kernels/wide.h"

typedef struct {
#define X(NAME, member, element, ...) element *member;
    FIELDS(X)
#undef X
    uint32_t present, first_row;
} Arrays;

typedef struct {
    Arrays of[CLASS_COUNT];
    const uint64_t *offsets;
    const uint32_t *splits, *indices;
    const Clock *clock;
    const Part *parts;
    const WallPoses *poses;
    const RigidBody *rigid_bodies;
    RigidState *rigid_states;
    double *compliances;
    uint32_t *roster;
    Burden *chunk_burdens;
    const Absorber *absorbers;
    uint32_t rigid_count, absorber_count;

    // These are shares of the step.
    double substep;
    double time_left; // after the solids' substep
    real wall_lag;    // by which the walls' positions are behind its end
    bool last_substep;

    int dimensions;
    unsigned features;
    bool viscous, confined, many_fluids;
    real h, spacing, lattice_fill, fluid_density;
    real per_lattice_moment, touching_fill, touching_slope;
    real per_mean_square; // 1 / the mean of q^2 in a viscous sum
    real volume;          // of a particle at rest
    real peak;            // volume * W(0)
    real gradient;        // volume * grad W = gradient * (1 - q/2)^3 * offset / h
    Real3 unit;           // of fixed point, over h
    Real3 gravity, head_gravity;
    Vec3 exact_gravity, origin, per_range;
    Box bounds;
} View;

// Fixed point spans this many h, or a whole fraction of a period: far more than any listed pair.
#define FIXED_SPAN 32

static inline View view_of(const State *state) {
    const SolverModel *model = &state->model;
    View view;
    for (int kind = 0; kind < CLASS_COUNT; kind++) {
        Arrays *arrays = &view.of[kind];
#define X(NAME, member, element, ...)                                                              \
    arrays->member = (element *)state->of[kind].field[FIELD_##NAME];
        FIELDS(X)
#undef X
        arrays->present = state->present[kind];
        arrays->first_row = state->lists.first_row[kind];
    }
    view.offsets = (const uint64_t *)state->lists.offsets.data;
    view.splits = (const uint32_t *)state->lists.splits.data;
    view.indices = (const uint32_t *)state->lists.indices.data;
    view.clock = state->clock;
    view.parts = model->parts;
    view.poses = state->poses;
    view.rigid_bodies = model->rigid_bodies;
    view.rigid_states = state->rigid_states;
    view.compliances = state->compliances;
    view.roster = state->roster;
    view.chunk_burdens = state->chunk_burdens;
    view.absorbers = model->absorbers;
    view.rigid_count = model->rigid_count;
    view.absorber_count = model->absorber_count;

    view.substep = 1.0 / substeps_of(model);
    view.time_left = state->substeps_left * view.substep;
    view.wall_lag = (real)((state->substeps_left > model->half_substeps) - view.time_left);
    view.last_substep = state->substeps_left == 0;

    view.dimensions = model->space.dimensions;
    view.features = model->features;
    view.viscous = model->viscous;
    view.confined = model->confined;
    view.lattice_fill = (real)model->lattice_fill;
    view.per_lattice_moment = (real)(model->lattice_slope / model->lattice_moment);
    view.fluid_density = (real)model->fluid_density;
    view.exact_gravity = model->gravity;
    view.touching_fill = (real)model->touching_fill;
    view.touching_slope = (real)model->touching_slope;
    view.many_fluids = model->many_groups[CLASS_FLUID];
    view.h = (real)model->h;
    view.spacing = (real)model->spacing;
    view.volume = (real)particle_volume(model);
    view.peak = (real)kernel_peak(model);
    view.gradient = (real)(5 * kernel_peak(model) / (model->h * model->lattice_slope));
    const double d = view.dimensions;
    view.per_mean_square = (real)((d + 6) * (d + 7) / (4 * (d + 2) * (d + 3)));
    view.gravity = real3_of(model->gravity);
    view.head_gravity = real3_of(model->head_gravity);
    view.origin = model->origin;
    view.bounds = model->bounds;

    double range[3];
    for (int a = 0; a < 3; a++) {
        const double period = vec3_get(model->space.period, a), span = FIXED_SPAN * model->h;
        range[a] = model->space.periodic[a] ? period / fmax(floor(period / span), 1) : span;
    }
    view.per_range = vec3(1 / range[0], 1 / range[1], 1 / range[2]);
    view.unit = real3_of(vec3_scale(vec3_at(range), 1 / (FIXED_RANGE * model->h)));
    return view;
}

typedef struct {
    const uint32_t *index;
    uint32_t edge[SEGMENTS + 1]; // segment k is from edge[k] to edge[k + 1]
} Row;

PAIR Row row_of(const View *view, Class kind, uint32_t i) {
    const size_t r = (size_t)view->of[kind].first_row + i;
    const uint64_t begin = row_start(view->offsets[r]);
    Row row;
    row.index = view->indices + begin;
    row.edge[0] = 0;
    UNROLL
    for (int k = 1; k < SEGMENTS; k++)
        row.edge[k] = view->splits[r * (SEGMENTS - 1) + (size_t)k - 1];
    row.edge[SEGMENTS] = (uint32_t)(view->offsets[r + 1] - begin);
    return row;
}

#endif
