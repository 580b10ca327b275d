// The joints' forces, by SHAKE (Ryckaert, Ciccotti and Berendsen 1977): those that leave every
// joint closed at the end of the next step. Springs, dampers, stops and motors are rows of the same
// system, so none of them limits the step.
#ifndef SPUME_KERNELS_PHYSICS_RIGID_JOINTS_H
#define SPUME_KERNELS_PHYSICS_RIGID_JOINTS_H

#include "kernels/physics/rigid/joint_rows.h"

#define BROKEN_GAP 0.1 // spacings
enum { MOST_ITERATIONS = 8, MOST_STOP_ROUNDS = 8 };

// Locks and hinges bear what does not lie along the free axes.
DEVICE_INLINE RigidLoad with_joint_load(const View *view, const JointSystem *system,
                                        uint32_t member) {
    const RigidBody *body = &view->rigid_bodies[system->bodies[member]];
    const Vec6 joints = joint_system_load(system, member);
    RigidLoad load = view->rigid.loads[system->bodies[member]];
    add_vector(load.of + LOAD_FORCE, 1, vec3_times(joints.linear, body->sliding));
    add_vector(load.of + LOAD_TORQUE, 1, mat3_apply(&body->turning, joints.angular));
    if (load.of[LOAD_PRESSING] > 0) { // A joint that presses it on something squeezes it too.
        add_vector(load.of + LOAD_CONTACT_FORCE, 1, joints.linear);
        load.of[LOAD_PRESSING] += vec3_length(joints.linear);
    }
    return load;
}

DEVICE_INLINE double row_miss(const JointRow *row, double coordinate) {
    return isinf(row->compliance) ? 0 : row->target - coordinate - row->compliance * row->force;
}

DEVICE_INLINE double absolute_sum(Vec3 v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

// Finds the rows' misses, as if the coordinates were linear in the loads. Tells whether the true
// ones may be beyond the tolerance: they differ by about each shift times its body's turn.
DEVICE_INLINE bool predict_misses(const View *view, const JointSystem *system, JointTimes times,
                                  Block block) {
    FOR_LANES (member, block, system->mechanism->bodies) {
        const RigidState *state = &view->rigid.states[system->bodies[member]];
        const RigidLoad load = with_joint_load(view, system, member);
        const Vec6 rest =
            vec6_add_scaled(force_and_torque(&load), -1, system->moves[member].expected);
        const Vec6 shift = {
            vec3_scale(rest.linear,
                       joint_gain(times) / view->rigid_bodies[system->bodies[member]].mass),
            vec3_scale(mat3_apply(&state->inverse_inertia, rest.angular), joint_gain(times))};
        system->moves[member].shift = shift;
        system->moves[member].turn =
            absolute_sum(shift.angular) +
            times.after * absolute_sum(mat3_apply(&state->inverse_inertia, state->spin));
    }
    block_wait();
    bool is_doubtful = false;
    FOR_LANES (r, block, system->band.rows) {
        const JointRow *row = &system->rows[r];
        double value = row->expected, shifts = 0, turn = 0;
        for (int side = 0; side < 2 && row->members[side] != GROUND; side++) {
            const Vec6 shift = system->moves[row->members[side]].shift,
                       gradient = row->gradients[side];
            value += vec6_dot(gradient, shift);
            shifts += absolute_sum(gradient.angular) * absolute_sum(shift.angular) +
                      fabs(vec3_dot(gradient.linear, shift.linear));
            turn = fmax(turn, system->moves[row->members[side]].turn);
        }
        system->misses[r] = row_miss(row, value);
        is_doubtful |= !((fabs(system->misses[r]) + shifts * turn) * row->length <
                         JOINT_TOLERANCE * view->spacing);
    }
    FOR_LANES (j, block_reversed(block), system->mechanism->joints) {
        JointTrial *trial = &system->trials[j];
        const uint32_t *members = system->all_joints[system->joints[j]].members;
        trial->next_position = trial->expected;
        for (int side = 0; side < 2 && members[side] != GROUND; side++)
            trial->next_position +=
                vec6_dot(trial->gradients[side], system->moves[members[side]].shift);
    }
    return block_any(is_doubtful);
}

// Finds them by taking the bodies' step on trial. Gives the worst, in m.
DEVICE_INLINE double measure_misses(const View *view, const JointSystem *system, JointTimes times,
                                    Block block) {
    FOR_LANES (member, block, system->mechanism->bodies) {
        const RigidLoad load = with_joint_load(view, system, member);
        try_step(view, system, member, force_and_torque(&load), times);
    }
    read_coordinates(system, block);
    FOR_LANES (r, block, system->band.rows)
        system->misses[r] = row_miss(&system->rows[r], system->misses[r]);
    block_wait();
    double worst = 0;
    for (uint32_t r = 0; r < system->band.rows; r++)
        worst = fmax(worst, fabs(system->misses[r]) * system->rows[r].length);
    block_wait();
    return worst;
}

// By what makes up for the misses, or else back by the last such change.
DEVICE_INLINE void change_forces(const JointSystem *system, bool takes_back, Block block) {
    FOR_LANES (r, block, system->band.rows)
        system->changes[r] = takes_back ? -system->changes[r] : system->misses[r];
    block_wait();
    if (!takes_back)
        band_solve(&system->band, system->changes, block);
    FOR_LANES (r, block, system->band.rows)
        system->rows[r].force += system->changes[r];
    block_wait();
}

// Newton's method with one matrix, of which the first round is mostly enough. Where a loop passes a
// dead point it may diverge, and the last change is then taken back.
DEVICE_INLINE void find_forces(const View *view, const JointSystem *system, JointTimes times,
                               Block block) {
    bool is_doubtful = true;
    NO_UNROLL
    for (int round = 0; round < 2; round++) {
        is_doubtful = predict_misses(view, system, times, block);
        if (round == 0)
            change_forces(system, false, block);
    }
    double former = INFINITY;
    bool is_undone = false;
    for (int round = 0; is_doubtful; round++) {
        const double worst = measure_misses(view, system, times, block);
        if (is_undone || (worst <= former &&
                          (worst < JOINT_TOLERANCE * view->spacing || round == MOST_ITERATIONS)))
            return;
        is_undone = !(worst <= former);
        former = worst;
        change_forces(system, is_undone, block);
    }
}

DEVICE_INLINE double resisting_force(const View *view, const JointSystem *system, uint32_t j,
                                     JointTimes times) {
    const JointTrial *trial = &system->trials[j];
    const Resistance resistance =
        joint_resistance(&system->all_joints[system->joints[j]], trial->position,
                         view->joints.states[system->joints[j]].rate, times);
    return resistance.force - resistance.slope * (trial->next_position - trial->position);
}

// A stop takes hold of a joint that would pass it, and lets go where it would have to pull. Tells
// whether any did, and then leaves the rows ready to be factored anew.
DEVICE_INLINE bool review_stops(const View *view, const JointSystem *system, JointTimes times,
                                Block block) {
    bool has_changed = false;
    FOR_LANES (j, block, system->mechanism->joints) {
        const Joint *joint = &system->all_joints[system->joints[j]];
        JointTrial *trial = &system->trials[j];
        JointRow *row = &system->rows[joint->first_row + joint->rows - 1];
        const double former = trial->stop, next = trial->next_position;
        if (!joint->is_driven || joint->motor != NO_SIGNAL)
            continue;
        trial->stop = former == 0 ? (double)(next > joint->high) - (double)(next < joint->low)
                      : former * (row->force - resisting_force(view, system, j, times)) > 0
                          ? 0
                          : former;
        if (trial->stop == former || joint_is_lost(view, joint))
            continue;
        aim_driven_row(view, joint, trial, view->joints.states[system->joints[j]].rate, times, row);
        row->force = 0;
        has_changed = true;
    }
    return block_any(has_changed);
}

// Something that is driven has pulled it apart, or has stalled its motor.
DEVICE_INLINE bool joint_breaks(const View *view, const JointSystem *system, uint32_t j) {
    const Joint *joint = &system->all_joints[system->joints[j]];
    for (uint32_t k = 0; k < joint->rows; k++) {
        const uint32_t r = joint->first_row + k;
        const double length = system->rows[r].length;
        const double allowed =
            joint->motor != NO_SIGNAL && k + 1 == joint->rows
                ? fabs(system->rows[r].target - system->trials[j].position) * length / 2 +
                      JOINT_TOLERANCE * view->spacing
                : BROKEN_GAP * view->spacing;
        if (system->rows[r].compliance == 0 && !(fabs(system->misses[r]) * length <= allowed))
            return true;
    }
    return false;
}

DEVICE_INLINE void record_joint(const View *view, const JointSystem *system, uint32_t j,
                                JointTimes times, Reductions *reductions) {
    const Joint *joint = &system->all_joints[system->joints[j]];
    const JointRow *rows = system->rows + joint->first_row;
    const JointTrial *trial = &system->trials[j];
    const RigidState *body = &view->rigid.states[joint->sides[0].body];
    const Vec3 arm = trial->arm;
    JointState state = view->joints.states[system->joints[j]];
    state.position = trial->position;
    const double rate = (trial->next_position - state.position) / times.after;
    state.speed = state.rate + (rate - state.rate) * times.before / (times.before + times.after);
    state.power =
        joint->motor == NO_SIGNAL
            ? joint->damping * state.speed * state.speed
            : state.speed * (rows[joint->rows - 1].force - resisting_force(view, system, j, times));
    state.rate = rate;
    state.point = vec3_add(body->pivot, arm);
    Vec6 load = ZEROED;
    FOR_EACH (row, rows, joint->rows)
        load = vec6_add_scaled(load, -row->force, row->gradients[0]);
    state.load = vec6_shifted(load, vec3_scale(arm, -1));
    state.is_broken = joint_breaks(view, system, j);
    if (state.is_broken > 0)
        reductions_raise(reductions, MAX_EVENT, EVENT_FAULT);
    view->joints.states[system->joints[j]] = state;
    Vec6 *impulse = &view->joints.impulses[system->joints[j]];
    *impulse = vec6_add_scaled(*impulse, (times.before + times.after) / 2,
                               vec6_shifted(load, vec3_sub(body->pivot, view->origin)));
}

static inline void joints_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->mechanism_count > 0;
    stage->reduces = true;
}

DEVICE_INLINE void joints_work(const View *view, uint32_t item, Block block,
                               Reductions *reductions) {
    const Mechanism mechanism = view->joints.mechanisms[item];
    char *kept = view->joints.workspace + mechanism.first_byte;
    const JointSystem system =
        system_at(view, &mechanism, fits_scratch(&mechanism) ? block.scratch : kept);
    const JointTimes times = joint_times(view);
    if (fits_scratch(&mechanism))
        block_copy(block.scratch, kept, joint_system_bytes(&mechanism), block);
    for (int round = 1;; round++) {
        find_forces(view, &system, times, block);
        if (round == MOST_STOP_ROUNDS || !review_stops(view, &system, times, block))
            break;
        joint_system_factor(&system, joint_gain(times), block);
    }
    FOR_LANES (j, block, mechanism.joints)
        record_joint(view, &system, j, times, reductions);
    FOR_LANES (member, block_reversed(block), mechanism.bodies)
        view->rigid.loads[system.bodies[member]] = with_joint_load(view, &system, member);
}

#endif
