// The walls' stage of a step: they move, and take their pressure from the fluid.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_H

#include "kernels/physics/boundary/fluid_boundary.h"

// A wall particle at the end of the coming step.
typedef struct {
    Vec3 position;
    Real3 velocity; // in the step after it
    Real3 acceleration;
    const WallPoses *poses; // NULL if it stands still
} WallState;

DEVICE_INLINE WallState wall_state(const View *view, uint32_t i) {
    const Arrays *wall = &view->of[SET_WALL];
    const int motion = parameters_of(view, SET_WALL, i)->motion;
    WallState state = {wall->position[i], {0, 0, 0}, {0, 0, 0}, NULL};
    if (motion < 0)
        return state;
    state.poses = &view->poses[motion];
    state.position = pose_apply(&state.poses->now, wall->reference_position[i]);
    const Vec3 next = pose_apply(&state.poses->next, wall->reference_position[i]);
    state.velocity = real3_of(vec3_scale(vec3_sub(next, state.position), 1 / view->clock->dt_next));
    state.acceleration = real3_scale(real3_add_scaled(state.velocity, -1, xyz(wall->velocity[i])),
                                     1 / kick_time(view, SET_WALL));
    return state;
}

DEVICE_INLINE void move_wall_particle(const View *view, uint32_t i, const WallState *state) {
    const Arrays *wall = &view->of[SET_WALL];
    const Mat3 *rotation = &state->poses->now.rotation;
    const Quad drawn = wall->reference_normal[i];
    const Real3 normal = real3_of(mat3_apply(rotation, vec3_of(xyz(drawn))));
    wall->position[i] = state->position;
    wall->velocity[i] = quad(state->velocity, volume_fraction(view, SET_WALL, i));
    wall->normal[i] = quad(normal, drawn.w);
    if (!(view->features & WITH_NO_SLIP))
        return;
    // Only the part of a belt's velocity that lies in the surface adds to the wall's own.
    const Real3 belt =
        real3_of(mat3_apply(rotation, parameters_of(view, SET_WALL, i)->surface_velocity));
    // Where the wall turns, its surface moves faster or slower than the particle under it.
    const Vec3 to_surface = vec3_of(real3_scale(xyz(drawn), drawn.w * view->h));
    const Vec3 gain = vec3_sub(mat3_apply(&state->poses->next.rotation, to_surface),
                               mat3_apply(rotation, to_surface));
    const Real3 own =
        real3_add_scaled(state->velocity, 1 / (real)view->clock->dt_next, real3_of(gain));
    wall->surface_velocity[i] =
        quad(real3_add_scaled(real3_add_scaled(own, 1, belt), -real3_dot(belt, normal), normal),
             wall->surface_velocity[i].w);
}

static inline void wall_pressure_declare(Stage *stage, const SolverModel *model) {
    const bool moves = model->features & WITH_MOVING_WALLS;
    stage->runs = moves || (model->sets & OF_FLUID); // Solids take no pressure from walls.
    stage->gathers[SET_FLUID] = boundary_pressure_gathers(model);
    if (moves)
        stage->gathers[SET_FLUID] |= BIT_OF(VELOCITY);
    stage->writes = BIT_OF(POINT) | BIT_OF(WALL_IMPULSE);
    if (moves)
        stage->writes |= BIT_OF(POSITION) | BIT_OF(VELOCITY) | BIT_OF(MIDWAY) | BIT_OF(NORMAL) |
                         BIT_OF(SURFACE_VELOCITY);
    stage->reduces = moves;
    stage->rests_alone = !moves;
    stage->update_name = "wall_update";
    stage->operations = 33, stage->reals = 5;
}

#define wall_pressure_SUMS(S) S(Scalar, weight) S(Scalar, pressure)
DECLARE_SUMS(wall_pressure);

typedef struct {
    boundary_pressure_Self common;
    Real3 normal, velocity;
    Real3 turning; // h times the rate of change of the normal
    bool branches; // some wall moves, or there are several fluids
} wall_pressure_Self;

DEVICE_INLINE wall_pressure_Self wall_pressure_load(const View *view, uint32_t i) {
    wall_pressure_Self self = ZEROED;
    self.common.at = view->of[SET_WALL].point[i];
    self.common.head = view->head_gravity;
    self.common.branches = view->many_fluids;
    self.branches = view->many_fluids || (view->features & WITH_MOVING_WALLS);
    if (view->features & WITH_MOVING_WALLS) {
        const WallState state = wall_state(view, i);
        self.common.at = point_at(view, state.position, 0);
        self.common.head = real3_add_scaled(self.common.head, -1, state.acceleration);
        self.velocity = state.velocity;
        if (state.poses && !parameters_of(view, SET_WALL, i)->no_slip) {
            const Vec3 drawn = vec3_of(xyz(view->of[SET_WALL].reference_normal[i]));
            const Vec3 normal = mat3_apply(&state.poses->now.rotation, drawn);
            const Vec3 change = vec3_sub(mat3_apply(&state.poses->next.rotation, drawn), normal);
            self.normal = real3_of(normal);
            self.turning = real3_of(vec3_scale(change, view->h / view->clock->dt_next));
        }
    }
    self.common.head = real3_scale(self.common.head, view->h);
    return self;
}

// Fluid that slips along a turning wall does not share its centripetal acceleration. So along the
// normal n, the acceleration in the head gains (v_wall - v_fluid) . dn/dt.
DEVICE_INLINE void wall_pressure_pair(const View *view, const wall_pressure_Self *self, Neighbors j,
                                      wall_pressure_Lanes *sums) {
    boundary_pressure_Self common = self->common;
    common.branches = self->branches && common.branches;
    boundary_pressure_pair(view, &common, j, &sums->weight, &sums->pressure);
    if (!self->branches || !(view->features & WITH_MOVING_WALLS))
        return;
    const Pair pair = pair_with(view, j, FIELD_POINT, common.at);
    const Wide3 slip = wide3_minus(gather_fluid_motion(view, j).velocity, self->velocity);
    const wide density = gather_density(view, j, common.branches);
    sums->pressure -= pair_weight(&pair) * boundary_share(view, density, common.branches) *
                      density * wide3_along(pair.d, self->normal) *
                      wide3_along(slip, self->turning);
}

// Enough to tell whether a probe's rows have missed a slam: see ROUGH_IMPULSE.
DEVICE_INLINE void add_rough_impulse(const View *view, uint32_t i, real pressure) {
    const Arrays *wall = &view->of[SET_WALL];
    const Quad normal = wall->normal[i];
    if (pressure == 0 || normal.w * view->h >= view->spacing)
        return;
    const real area = cell_volume(view, SET_WALL, i) / view->spacing;
    wall->wall_impulse[i] =
        quad(real3_add_scaled(xyz(wall->wall_impulse[i]),
                              -pressure * area * kick_time(view, SET_WALL), xyz(normal)),
             0);
}

DEVICE_INLINE void wall_pressure_finish(const View *view, uint32_t i,
                                        const wall_pressure_Sums *sums, Reductions *reductions) {
    const Arrays *wall = &view->of[SET_WALL];
    const real pressure = boundary_pressure(sums->weight, sums->pressure);
    if (view->features & WITH_LOADS)
        add_rough_impulse(view, i, pressure);
    if (!(view->features & WITH_MOVING_WALLS)) {
        wall->point[i].w = pressure;
        return;
    }
    const WallState state = wall_state(view, i);
    wall->point[i] = point_at(view, state.position, pressure);
    predict_midway(view, SET_WALL, i, state.position, state.velocity, 0, reductions);
    if (state.poses)
        move_wall_particle(view, i, &state);
}

#endif
