// The state as the physics sees it: typed arrays, and constants in the working precision.
#ifndef SPUME_KERNELS_ACCESS_VIEW_H
#define SPUME_KERNELS_ACCESS_VIEW_H

#include "kernels/access/wide.h"
#include "kernels/data/state.h"

// A particle reads its own fields by name. Those of its neighbours come through neighbors.h.
typedef struct {
    union {
        __extension__ struct {
#define X(NAME, name, element, ...) element *name;
            FIELDS(X)
#undef X
        };
        void *field[FIELD_COUNT];
    };
    uint32_t present, first_row;
    const CubeDrift *cube_drifts; // NULL without a local skin
} Arrays;

typedef struct {
    Arrays of[SET_COUNT];
    const uint64_t *offsets;
    const uint32_t *splits, *indices;
    const Clock *clock;
    const BodyParameters *parts;
    const Formula *temperatures;
    const Motion *motions;
    const WallPoses *poses;
    const AbsorbingPaddle *paddles;
    PaddleState *paddle_states;
    const RigidBody *rigid_bodies;
    RigidArrays rigid;
    LineArrays lines;
    JointArrays joints;
    const Absorber *absorbers;
    const PorousRegion *porous_regions;
    const float *porous_shares;
    uint32_t porous_count;
    const Signal *signals;
    SignalValue *signal_values;
    const Grip *grips;
    const LoadShare *load_shares;
    const Knot *knots;
    const Opening *openings;
    const OpeningColumn *opening_columns;
    const OpeningCell *opening_cells;
    const Plane *flow_planes;
    OpeningArrays opening;
    uint32_t part_count, rigid_count, absorber_count, paddle_count, opening_count,
        opening_cell_count, flow_count;
    MapArrays maps;

    // These are shares of the step.
    double substep;
    double time_left; // after the solids' substep
    real wall_lag;    // by which the walls' positions are behind its end
    bool last_substep;
    double lead; // as in a State
    uint32_t first_new;

    int dimensions;
    Features features;
    bool viscous, many_fluids, soil_rubs;
    bool has_interface; // the fluid meets some solid as a boundary
    real h, spacing, lattice_fill, fluid_density, standing_pressure, shifted_share, surface_fade;
    real per_lattice_moment, lagrangian_slope, touching_fill, touching_slope;
    real fastest_sound, most_smoothing, lightest_grains, relaxed_share;
    real per_mean_square;  // 1 / the mean of q^2 in a viscous sum
    real volume;           // of a particle at rest
    real unit_volume;      // see data/kernel.h
    real peak;             // volume * W(0)
    real gradient;         // volume * grad W = gradient * (1 - q/2)^3 * offset / h
    Real3 unit;            // of fixed point, over h
    Real3 reference_scale; // of the range of FIELD_REFERENCE, over the usual one
    Real3 gravity, head_gravity;
    Vec3 exact_gravity, origin, per_range;
    Box bounds;
    Space space;
    CubeGrid cubes;
} View;

static inline View view_of(const State *state) {
    const SolverModel *model = &state->model;
    View view;
    for (int set = 0; set < SET_COUNT; set++) {
        Arrays *arrays = &view.of[set];
        for (int f = 0; f < FIELD_COUNT; f++)
            arrays->field[f] = state->of[set].field[f];
        arrays->present = state->present[set];
        arrays->first_row = state->lists.first_row[set];
        arrays->cube_drifts = local_skin_drifts(&state->skin, set);
    }
    view.cubes = state->skin.grid;
    view.offsets = (const uint64_t *)state->lists.offsets.data;
    view.splits = (const uint32_t *)state->lists.splits.data;
    view.indices = (const uint32_t *)state->lists.indices.data;
    view.clock = state->clock;
    view.parts = model->parts;
    view.temperatures = model->temperatures;
    view.motions = model->motions;
    view.poses = state->poses;
    view.paddles = model->paddles;
    view.paddle_states = state->paddle_states;
    view.paddle_count = model->paddle_count;
    view.rigid_bodies = model->rigid_bodies;
    view.rigid = state->rigid;
    view.lines = state->lines;
    view.joints = state->joints;
    view.part_count = model->part_count;
    view.absorbers = model->absorbers;
    view.porous_regions = model->porous_regions;
    view.porous_shares = model->porous_shares;
    view.porous_count = model->porous_count;
    view.relaxed_share = (real)model->relaxed_share;
    view.lightest_grains = (real)model->lightest_grains;
    view.has_interface = has_interface(model);
    view.signals = model->signals;
    view.signal_values = state->signal_values;
    view.grips = model->grips;
    view.load_shares = model->load_shares;
    view.knots = model->knots;
    view.openings = model->openings;
    view.opening_columns = model->opening_columns;
    view.opening_cells = model->opening_cells;
    view.flow_planes = model->flow_planes;
    view.opening = state->opening;
    view.opening_count = model->opening_count;
    view.opening_cell_count = model->opening_cell_count;
    view.flow_count = model->flow_count;
    view.maps = state->maps;
    view.rigid_count = model->rigid_count;
    view.absorber_count = model->absorber_count;

    view.substep = 1.0 / substeps_of(model);
    view.time_left = state->substeps_left * view.substep;
    view.wall_lag = (real)((state->substeps_left > model->half_substeps) - view.time_left);
    view.last_substep = state->substeps_left == 0;
    view.lead = state->lead;
    view.first_new = state->first_new;

    view.dimensions = model->space.dimensions;
    view.features = model->features;
    view.viscous = model->viscous;
    view.soil_rubs = model->soil_rubs;
    view.surface_fade = (real)model->surface_fade;
    view.shifted_share = (real)model->shifted_share;
    view.standing_pressure = (real)model->standing_pressure;
    view.lattice_fill = (real)model->lattice_fill;
    view.per_lattice_moment = (real)(model->lattice_slope / model->lattice_moment);
    view.lagrangian_slope = (real)model->lagrangian_slope;
    view.fluid_density = (real)model->fluid_density;
    view.exact_gravity = model->gravity;
    view.touching_fill = (real)model->touching_fill;
    view.touching_slope = (real)model->touching_slope;
    view.many_fluids = model->many_groups[SET_FLUID];
    view.fastest_sound = (real)fmax(model->sound_speed, model->solid_sound_speed);
    view.most_smoothing = (real)model->most_smoothing;
    view.h = (real)model->h;
    view.spacing = (real)model->spacing;
    view.volume = (real)particle_volume(model);
    view.unit_volume = (real)unit_volume(model);
    view.peak = (real)kernel_peak(model);
    view.gradient = (real)(5 * kernel_peak(model) / (model->h * model->lattice_slope));
    // The ratio of the integrals of q^(d + 1) (1 - q/2)^3 and q^(d + 3) (1 - q/2)^3 over the
    // support.
    const double d = view.dimensions;
    view.per_mean_square = (real)((d + 6) * (d + 7) / (4 * (d + 2) * (d + 3)));
    view.gravity = real3_of(model->gravity);
    view.head_gravity = real3_of(model->head_gravity);
    view.origin = model->origin;
    view.bounds = model->bounds;
    view.space = model->space;

    const double range[3] = {fixed_range(model, 0), fixed_range(model, 1), fixed_range(model, 2)};
    view.per_range = vec3(1 / range[0], 1 / range[1], 1 / range[2]);
    view.unit = real3_of(vec3_scale(vec3_at(range), 1 / (FIXED_RANGE * model->h)));
    view.reference_scale = real3_of(vec3_times(
        vec3(reference_range(model, 0), reference_range(model, 1), reference_range(model, 2)),
        view.per_range));
    return view;
}

#endif
