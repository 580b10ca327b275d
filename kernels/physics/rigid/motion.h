// A rigid body's leapfrog step, in double. It keeps its angular momentum, and turns by the implicit
// midpoint rule, which keeps its energy.
#ifndef SPUME_KERNELS_PHYSICS_RIGID_MOTION_H
#define SPUME_KERNELS_PHYSICS_RIGID_MOTION_H

#include "kernels/physics/rigid/particles.h"

// The body is turned by the roll about x, then by the pitch about y, and then by the yaw about z.
DEVICE_INLINE Vec3 rigid_angles(const RigidBody *body, Mat3 rotation, Vec3 former) {
    const Mat3 m = mat3_product(rotation, body->placement);
    return vec3(nearest_turn(atan2(m.row[2].y, m.row[2].z), former.x),
                atan2(0 - m.row[2].x, hypot(m.row[2].y, m.row[2].z)),
                nearest_turn(atan2(m.row[1].x, m.row[0].x), former.z));
}

// Fills in what output shows, from the velocity and the spin at the clock's time.
DEVICE_INLINE void record_motion(const RigidBody *body, RigidState *state, Vec3 velocity,
                                 Vec3 spin) {
    const Vec3 center = mat3_apply(&state->rotation, body->center);
    const Mat3 inertia = rigid_inertia(body, state->rotation);
    state->attitude = state->rotation;
    state->center = vec3_add(state->pivot, center);
    state->angular_velocity = mat3_apply(&state->inverse_inertia, spin);
    const Vec3 swing = vec3_cross(state->angular_velocity, center);
    state->center_velocity = vec3_add(velocity, swing);
    state->angular_momentum = vec3_add_scaled(mat3_apply(&inertia, state->angular_velocity),
                                              -body->mass, vec3_cross(center, swing));
    state->angles = rigid_angles(body, state->rotation, state->angles);
}

// From the middle of a step `dt` to that of the next.
DEVICE_INLINE void rigid_kick(const RigidBody *body, RigidState *state, const RigidLoad *load,
                              double dt, double dt_next) {
    const Vec3 acceleration = vec3_scale(vec3_at(load->of + LOAD_FORCE), 1 / body->mass);
    const Vec3 torque = vec3_at(load->of + LOAD_TORQUE);
    const Vec3 velocity = vec3_add_scaled(state->velocity, dt / 2, acceleration);
    const Vec3 spin = vec3_add_scaled(state->spin, dt / 2, torque);
    record_motion(body, state, velocity, spin);
    state->velocity = vec3_add_scaled(velocity, dt_next / 2, acceleration);
    state->spin = vec3_add_scaled(spin, dt_next / 2, torque);
}

// It turns at the rate that it has halfway, which a few rounds of iteration find.
DEVICE_INLINE void rigid_advance(const RigidBody *body, RigidState *state, double dt) {
    enum { ROUNDS = 3 };
    state->pivot = vec3_add_scaled(state->pivot, dt, state->velocity);
    Vec3 rate = mat3_apply(&state->inverse_inertia, state->spin);
    for (int round = 0; round < ROUNDS; round++) {
        const Mat3 halfway = rigid_inverse_inertia(body, turned_by(state->rotation, rate, dt / 2));
        rate = mat3_apply(&halfway, state->spin);
    }
    state->rotation = turned_by(state->rotation, rate, dt);
    state->inverse_inertia = rigid_inverse_inertia(body, state->rotation);
}

// Spume's own values, which the stacks in `make validate` test.
#define CONTACT_STEP 0.8 // the most that the step may be, times the contacts' frequency
// A body that is squeezed stiffens its contacts, so that they give by about this many spacings more
// each time that the load doubles.
#define SQUEEZED_OVERLAP 0.005
// It softens slowly, or each swing of the load would leave a set. This is times the usual
// frequency.
#define SOFTENING_TIME 200.0
// It is crushed once that would ask for this many times the frequency of the fastest sound.
#define CRUSHING_FREQUENCY 500.0

// rad/s. Forces that cancel on a body are those that it passes on.
DEVICE_INLINE double wanted_frequency(const View *view, const RigidBody *body,
                                      const RigidState *state, const RigidLoad *load) {
    const double spacing = view->spacing;
    const double usual =
        fmax(body->usual_frequency, CONTACT_FREQUENCY * vec3_length(state->velocity) / spacing);
    const double squeeze =
        load->of[LOAD_PRESSING] - vec3_length(vec3_at(load->of + LOAD_CONTACT_FORCE));
    const bool yields = vec3_length(body->sliding) + mat3_trace(body->turning) > 0;
    return sqrt(
        fmax(usual * usual, (yields ? squeeze : 0) / (body->mass * SQUEEZED_OVERLAP * spacing)));
}

DEVICE_INLINE void choose_frequency(const View *view, const RigidBody *body, RigidState *state,
                                    const RigidLoad *load) {
    const double inverse_mass = load->of[LOAD_INVERSE_MASS];
    const double kept = 1 - step_of(view, SET_SOLID) * body->usual_frequency / SOFTENING_TIME;
    const double wanted = fmax(wanted_frequency(view, body, state, load),
                               inverse_mass > 0 ? kept * state->frequency : 0);
    const double ringing =
        inverse_mass > 0 ? fmax(state->frequency * sqrt(load->of[LOAD_STIFFNESS] / inverse_mass),
                                wanted * (RINGING_STEP / CONTACT_STEP))
                         : 0;
    const bool is_crushed = load->of[LOAD_TOO_DEEP] > 0 ||
                            wanted * view->spacing > CRUSHING_FREQUENCY * view->fastest_sound;
    state->fastest_ringing = is_crushed ? (double)INFINITY : ringing;
    state->frequency = fmin(wanted, CONTACT_STEP / next_step_of(view, SET_SOLID));
}

// Of the body's contacts together, so that it rings at `frequency` on them.
DEVICE_INLINE double contact_compliance(const View *view, const RigidBody *body,
                                        double inverse_mass, double frequency) {
    const double spacing = view->spacing;
    const double least = vec3_largest(body->sliding) > 0 ? 1 : FIXED_MOBILITY;
    return fmax(inverse_mass, least / body->mass) * view->unit_volume /
           (spacing * spacing * frequency * frequency);
}

static inline void rigid_motion_declare(Stage *stage, const SolverModel *model) {
    declare_rigid(stage, model);
}

DEVICE_INLINE void rigid_motion_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    if (rigid_is_lost(view, item.i))
        return;
    const RigidBody *body = &view->rigid_bodies[item.i];
    const RigidLoad load = view->rigid.loads[item.i];
    const double dt_next = next_step_of(view, SET_SOLID);
    const double inverse_mass = load.of[LOAD_INVERSE_MASS];
    RigidState state = view->rigid.states[item.i];
    rigid_kick(body, &state, &load, step_of(view, SET_SOLID), dt_next);
    rigid_advance(body, &state, dt_next);
    choose_frequency(view, body, &state, &load);
    view->rigid.states[item.i] = state;
    view->rigid.angular_velocities[body->part] = mat3_apply(&state.inverse_inertia, state.spin);
    view->rigid.compliances[body->part] =
        contact_compliance(view, body, inverse_mass, state.frequency);
}

#endif
