// Splitting and merging keep a fluid's particles about one cell in size, where its rings change
// their radius or a gas expands. The kernel, the walls and the test for a free surface then serve
// as they are. Compare Vacondio et al. (2013); the rules and the values are Spume's own.
//
// A large particle splits in two, along the line on which it has most room. Two merge if each is
// the other's nearest that would fit. Both conserve mass and momentum, and a gas's energy.
#ifndef SPUME_KERNELS_PHYSICS_FLUID_RESAMPLING_H
#define SPUME_KERNELS_PHYSICS_FLUID_RESAMPLING_H

#include "kernels/physics/fluid/volume.h"
#include "kernels/physics/leapfrog.h"

// Sizes are in cells of the lattice.
#define URGENT_SIZE 1.5          // beyond it, a split does not wait for the lists to go stale
#define MERGING_SIZE 0.5         // the smaller of two is below it,
#define MERGED_SIZE 1.25         // and both together are below this
#define LARGEST_SPLIT_VOLUME 1e4 // over that at rest: a gas has then all but vanished
// In spacings.
#define MERGING_REACH 1.0
#define SPLIT_DISTANCE 0.35 // of each half from its particle's place
#define NO_PARTNER UINT32_MAX

DEVICE_INLINE bool may_resample(const View *view, uint32_t i) {
    return view->of[SET_FLUID].group[i] != GROUP_ABSENT && !has_opening_flag(view, i, IN_BUFFER) &&
           fluid_volume(view, i, view->features) < R(LARGEST_SPLIT_VOLUME);
}

DEVICE_INLINE bool must_split(const View *view, uint32_t i) {
    return fluid_cells(view, i, view->features) > R(URGENT_SIZE) && may_resample(view, i);
}

static inline void declare_for_resampling(Stage *stage, const SolverModel *model, FieldSet writes) {
    stage->runs = model->features & WITH_RESAMPLING;
    stage->writes = writes;
    stage->name = "resampling";
}

// --- What its neighbours may read while it changes ---

static inline void former_state_declare(Stage *stage, const SolverModel *model) {
    declare_for_resampling(stage, model, BIT_OF(FORMER_MOTION) | BIT_OF(FORMER_STATE));
}

// The motion's fourth is the volume over that at rest. The state is its size, its rest volume, its
// pressure and its temperature. A gas that is compressed keeps its size at rest, and so the finer
// resolution that it has in a shock.
DEVICE_INLINE void former_state_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Arrays *fluid = &view->of[SET_FLUID];
    const uint32_t i = item.i;
    const real volume = has_energy(view, i, view->features) ? 1 + fluid->shock_state[i].x
                                                            : fluid_volume(view, i, view->features);
    const real size = fluid->summed_volume[i] * real_max(volume, 1);
    fluid->former_motion[i] = quad(xyz(fluid->velocity[i]), volume);
    fluid->former_state[i] = quad(real3(may_resample(view, i) ? size : R(MERGED_SIZE),
                                        fluid->rest_volume[i], fluid->pressure[i]),
                                  view->features & WITH_HEAT ? fluid->temperature[i] : 0);
}

// --- The choice of a line to split along, or of a partner ---

static inline void resampling_plan_declare(Stage *stage, const SolverModel *model) {
    declare_for_resampling(stage, model, BIT_OF(SPLIT_OFFSET) | BIT_OF(MERGE_PARTNER));
    stage->gathers[SET_FLUID] = BIT_OF(POINT) | BIT_OF(FORMER_STATE) | BIT_OF(ID) | BIT_OF(PART);
    stage->gathers[SET_WALL] = BIT_OF(POINT);
    if (has_interface(model))
        stage->gathers[SET_SOLID] =
            BIT_OF(INTERFACE_POINT) |
            (model->features & WITH_WET_SOIL ? BIT_OF(INTERFACE_VELOCITY) : 0);
    stage->update_name = "resampling_choice";
}

#define resampling_plan_SUMS(S)                                                                    \
    S(Symmetric, crowding) S(Vector, fluid_side) S(Scalar, nearness) S(Scalar, small_neighbors)
DECLARE_SUMS(resampling_plan);

typedef struct {
    Point at;
} resampling_plan_Self;

DEVICE_INLINE resampling_plan_Self resampling_plan_load(const View *view, uint32_t i) {
    const resampling_plan_Self self = {view->of[SET_FLUID].point[i]};
    return self;
}

DEVICE_INLINE void resampling_plan_pair(const View *view, const resampling_plan_Self *self,
                                        Neighbors j, resampling_plan_Lanes *sums) {
    if (j.with == FLUID_SOLID && !view->has_interface)
        return;
    const bool is_fluid = interaction_info(j.with).other == SET_FLUID;
    const Pair pair =
        pair_with(view, j, is_fluid ? FIELD_POINT : boundary_field(j.with, FIELD_POINT), self->at);
    wide nearness = pair.slope * pair.slope;
    if (j.with == FLUID_SOLID && (view->features & WITH_WET_SOIL))
        nearness *= gather_boundary_motion(view, j).fraction;
    const Wide3 direction = wide3_scale(pair.d, pair.per_q);
    accumulate_moment(&sums->crowding, nearness, direction);
    sums->nearness += nearness;
    if (j.with != FLUID_FLUID)
        return;
    accumulate(&sums->fluid_side, nearness, direction);
    sums->small_neighbors += where_less(gather_quad(view, j, FIELD_FORMER_STATE, 0).v.x,
                                        wide_of(R(MERGING_SIZE)), nearness);
}

// Over the crowding: it keeps the halves from leaving the fluid, by a surface, a wall or a mirror.
#define SIDE_PENALTY 10.0

// The eigenvector of the least crowding, by powers of what that leaves of its trace.
DEVICE_INLINE Real3 roomiest_direction(const View *view, uint32_t i,
                                       const resampling_plan_Sums *sums) {
    enum { SQUARINGS = 6 };
    const real per_nearness = 1 / (sums->nearness + R(1e-20));
    const Real3 side = real3_scale(sums->fluid_side, per_nearness);
    Tensor crowding =
        tensor_add_scaled(tensor_scale(tensor_of_six(sums->crowding.of), per_nearness),
                          R(SIDE_PENALTY), tensor_outer(side, side));
    const unsigned mirrors = mirrors_near(&view->space.mirrors, view->of[SET_FLUID].position[i],
                                          2 * SPLIT_DISTANCE * view->spacing);
    UNROLL
    for (int a = 0; a < 3; a++)
        crowding.at[a][a] += mirrors >> a & 1 ? 1 : 0;
    Tensor room = tensor_add_scaled(
        tensor_scale(tensor_identity(), tensor_trace(crowding) + R(0.01)), -1, crowding);
    room.at[2][2] *= view->dimensions == 3 ? 1 : 0;
    for (int k = 0; k < SQUARINGS; k++) {
        room = tensor_scale(room, 1 / tensor_trace(room));
        room = tensor_product(room, room);
    }
    const real x = room.at[0][0], y = room.at[1][1], z = room.at[2][2];
    const Real3 row = x >= y && x >= z ? real3_at(room.at[0])
                      : y >= z         ? real3_at(room.at[1])
                                       : real3_at(room.at[2]);
    return real3_scale(row, 1 / REAL(sqrt)(real3_dot(row, row)));
}

// The nearest of its own body that it could merge with; of two as near, the one with the lower id.
DEVICE_INLINE uint32_t merge_partner(const View *view, uint32_t i) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const real own = fluid->former_state[i].x;
    const uint32_t first_image = view->features & WITH_MIRRORS ? 1U << FIRST_IMAGE_BIT : NO_PARTNER;
    NeighborSearch search = search_begin(view, FLUID_FLUID, i, FIELD_POINT, fluid->point[i],
                                         R(MERGING_REACH) * view->spacing / view->h);
    uint32_t partner = NO_PARTNER;
    real least = R(INFINITY);
    FOR_EACH_FOUND (j, view, search) {
        const real theirs = read_quad(view, j, FIELD_FORMER_STATE).x;
        const uint32_t id = read_word(view, j, FIELD_ID);
        const Real3 d = read_offset(view, j, FIELD_POINT, fluid->point[i]);
        const real distance = real3_dot(d, d);
        if (real_min(own, theirs) < R(MERGING_SIZE) && own + theirs < R(MERGED_SIZE) &&
            id < first_image && read_word(view, j, FIELD_PART) == fluid->part[i] &&
            (distance < least || (distance == least && id < partner)))
            least = distance, partner = id;
    }
    return partner;
}

DEVICE_INLINE void resampling_plan_finish(const View *view, uint32_t i,
                                          const resampling_plan_Sums *sums,
                                          Reductions *reductions) {
    (void)reductions;
    const Arrays *fluid = &view->of[SET_FLUID];
    const bool splits =
        fluid_cells(view, i, view->features) > R(SPLITTING_SIZE) && may_resample(view, i);
    const bool may_merge = fluid->former_state[i].x < R(MERGING_SIZE) || sums->small_neighbors > 0;
    fluid->split_offset[i] = splits ? quad(real3_scale(roomiest_direction(view, i, sums),
                                                       R(SPLIT_DISTANCE) * view->spacing),
                                           1)
                                    : quad(real3(0, 0, 0), 0);
    fluid->merge_partner[i] = may_merge && !splits ? merge_partner(view, i) : NO_PARTNER;
}

// --- Merging: the particle with the lower id takes in the other ---

#define RESAMPLED_FIELDS                                                                           \
    (BIT_OF(POSITION) | BIT_OF(MIDWAY) | BIT_OF(REST_VOLUME) | BIT_OF(SUMMED_VOLUME))

static inline void merging_declare(Stage *stage, const SolverModel *model) {
    declare_for_resampling(stage, model,
                           RESAMPLED_FIELDS | BIT_OF(FATE) | BIT_OF(GROUP) | BIT_OF(VELOCITY) |
                               BIT_OF(PRESSURE) | BIT_OF(TEMPERATURE) | BIT_OF(SHOCK_STATE));
    stage->gathers[SET_FLUID] = BIT_OF(POINT) | BIT_OF(ID) | BIT_OF(MERGE_PARTNER) |
                                BIT_OF(FORMER_MOTION) | BIT_OF(FORMER_STATE);
    stage->reduces = true;
    stage->update_name = "merging_update";
}

// Of the partner, each but the first times its rest volume.
#define merging_SUMS(S)                                                                            \
    S(Scalar, rest_volume)                                                                         \
    S(Vector, offset)                                                                              \
    S(Vector, velocity) S(Scalar, volume) S(Scalar, pressure) S(Scalar, temperature)
DECLARE_SUMS(merging);

typedef struct {
    Point at;
    uint32_t id, partner;
} merging_Self;

DEVICE_INLINE merging_Self merging_load(const View *view, uint32_t i) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const merging_Self self = {fluid->point[i], fluid->id[i], fluid->merge_partner[i]};
    return self;
}

DEVICE_INLINE void merging_pair(const View *view, const merging_Self *self, Neighbors j,
                                merging_Lanes *sums) {
    if (self->partner == NO_PARTNER)
        return;
    const WideQuad state = gather_quad(view, j, FIELD_FORMER_STATE, 0);
    const WideQuad motion = gather_quad(view, j, FIELD_FORMER_MOTION, 0);
    const wide mass =
        where_word_is(view, j, FIELD_ID, self->partner,
                      where_word_is(view, j, FIELD_MERGE_PARTNER, self->id, state.v.y));
    sums->rest_volume += mass;
    accumulate(&sums->offset, mass, gather_offset(view, j, FIELD_POINT, self->at).v);
    accumulate(&sums->velocity, mass, motion.v);
    sums->volume += mass * motion.w;
    sums->pressure += mass * motion.w * state.v.z;
    sums->temperature += mass * state.w;
}

// Gives it a new place and a new rest volume.
DEVICE_INLINE void resize(const View *view, uint32_t i, Real3 move, real rest,
                          Reductions *reductions) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const Real3 velocity = xyz(fluid->velocity[i]);
    const Vec3 position = fluid->position[i] = vec3_add(fluid->position[i], vec3_of(move));
    fluid->rest_volume[i] = rest;
    fluid->summed_volume[i] = rest * view->unit_volume /
                              (cell_volume(view, SET_FLUID, i) * pore_share(view, SET_FLUID, i));
    fluid->midway[i] =
        point_at(view, vec3_add_scaled(position, 0.5 * view->clock->dt, vec3_of(velocity)),
                 fluid->midway[i].w);
    report_motion(view, SET_FLUID, position, velocity, reductions);
}

DEVICE_INLINE void merging_finish(const View *view, uint32_t i, const merging_Sums *sums,
                                  Reductions *reductions) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const bool is_taken = sums->rest_volume > 0 && fluid->merge_partner[i] < fluid->id[i];
    fluid->fate[i] = is_taken                       ? FATE_MERGED
                     : fluid->split_offset[i].w > 0 ? FATE_SPLIT
                                                    : GROUP_ABSENT;
    if (is_taken)
        fluid->group[i] = GROUP_ABSENT;
    if (is_taken || !(sums->rest_volume > 0))
        return;
    const BodyParameters *part = parameters_of(view, SET_FLUID, i);
    const Quad motion = fluid->former_motion[i];
    const real own = fluid->rest_volume[i], both = own + sums->rest_volume;
    const real volume = own * motion.w + sums->volume;
    const Real3 slip =
        real3_add_scaled(real3_scale(sums->velocity, 1 / sums->rest_volume), -1, xyz(motion));
    real pressure = (own * motion.w * fluid->pressure[i] + sums->pressure) / volume;
    if (has_energy(view, i, view->features)) {
        const real heat = R(0.5) * (real)part->density * own * sums->rest_volume / (both * both) *
                          real3_dot(slip, slip);
        fluid->shock_state[i].x = volume / both - 1;
        pressure += shocked_rise(part, pressure, shock_state_of(fluid->shock_state[i]), 0, heat);
        fluid->shock_state[i].y += heat;
    }
    fluid->midway[i].w += pressure - fluid->pressure[i];
    fluid->pressure[i] = pressure;
    if (view->features & WITH_HEAT)
        fluid->temperature[i] = (own * fluid->temperature[i] + sums->temperature) / both;
    set_fluid_velocity(view, i, real3_add_scaled(xyz(motion), sums->rest_volume / both, slip));
    resize(view, i, real3_scale(sums->offset, view->h / both), both, reductions);
}

// --- Splitting: the second half is a copy that the host has appended ---

static inline void splitting_declare(Stage *stage, const SolverModel *model) {
    declare_for_resampling(stage, model, RESAMPLED_FIELDS);
    stage->reduces = true;
    stage->update_name = "splitting";
}

// Two rings get equal cross-sections.
DEVICE_INLINE void splitting_apply(const View *view, StageItem item, Reductions *reductions) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const uint32_t i = item.i;
    const Real3 move = real3_scale(xyz(fluid->split_offset[i]), i < view->first_new ? 1 : -1);
    const real outward = real_clamp(
        move.x / view->h * ring_curvature(view, SET_FLUID, i, view->features), R(-0.5), R(0.5));
    resize(view, i, move, R(0.5) * (1 + outward) * fluid->rest_volume[i], reductions);
}

#endif
