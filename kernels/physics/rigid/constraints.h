// The stage between summing a rigid body's forces and moving it: what holds the body changes its
// load. A constraint here may read the state and the applied load of any body.
#ifndef SPUME_KERNELS_PHYSICS_RIGID_CONSTRAINTS_H
#define SPUME_KERNELS_PHYSICS_RIGID_CONSTRAINTS_H

#include "kernels/physics/rigid/lines.h"

DEVICE_INLINE Vec3 signal_vector(const View *view, const uint32_t *signals) {
    const SignalValue *values = view->signal_values;
    return vec3(values[signals[0]].value, values[signals[1]].value, values[signals[2]].value);
}

// What its particles bear, its weight, its spring, its lines, its signals and a program's push. The
// torque is about the pivot.
DEVICE_INLINE RigidLoad applied_load(const View *view, uint32_t b) {
    const RigidBody *body = &view->rigid_bodies[b];
    const RigidState *state = &view->rigid.states[b];
    RigidLoad load = {{0}};
    for (uint32_t chunk = 0; chunk < rigid_chunks(body); chunk++)
        for (int k = 0; k < LOAD_SUMS; k++)
            load.of[k] += view->rigid.chunk_loads[body->first_chunk + chunk].of[k];
    const Vec3 center = mat3_apply(&state->rotation, body->center);
    const Vec3 end = mat3_apply(&state->rotation, body->spring_arm);
    const Vec3 weight = vec3_add_scaled(vec3_scale(signal_vector(view, body->force), body->share),
                                        body->mass, view->exact_gravity);
    const Vec3 pull = rigid_spring_force(body, vec3_add(state->pivot, end));
    add_vector(load.of + LOAD_FORCE, 1, vec3_add(weight, pull));
    add_vector(load.of + LOAD_TORQUE, 1,
               vec3_add(vec3_cross(center, weight), vec3_cross(end, pull)));
    add_vector(load.of + LOAD_TORQUE, body->share, signal_vector(view, body->torque));
    const Vec6 push = vec6_shifted(view->rigid.pushes[b], center);
    add_vector(load.of + LOAD_FORCE, 1, push.linear);
    add_vector(load.of + LOAD_TORQUE, 1, push.angular);
    add_line_loads(view, b, &load);
    return load;
}

// Locks and hinges bear all that does not lie along the free axes. A driven axis gets the force
// that gives it its signal's speed.
DEVICE_INLINE RigidLoad constrained_load(const View *view, uint32_t b, RigidLoad load) {
    const RigidBody *body = &view->rigid_bodies[b];
    const Vec3 torque = mat3_apply(&body->turning, vec3_at(load.of + LOAD_TORQUE));
    const double time = 0.5 * (step_of(view, SET_SOLID) + next_step_of(view, SET_SOLID));
    UNROLL
    for (int a = 0; a < 3; a++) {
        const double lack =
            view->signal_values[body->move[a]].rate - vec3_get(view->rigid.states[b].velocity, a);
        load.of[LOAD_FORCE + a] = body->move[a] == NO_SIGNAL
                                      ? load.of[LOAD_FORCE + a] * vec3_get(body->sliding, a)
                                      : body->mass * lack / time;
        load.of[LOAD_TORQUE + a] = vec3_get(torque, a);
    }
    return load;
}

static inline void rigid_constraints_declare(Stage *stage, const SolverModel *model) {
    declare_rigid(stage, model);
}

DEVICE_INLINE void rigid_constraints_apply(const View *view, StageItem body,
                                           Reductions *reductions) {
    (void)reductions;
    view->rigid.loads[body.i] = constrained_load(view, body.i, applied_load(view, body.i));
}

#endif
