// The joints' forces, by SHAKE (Ryckaert, Ciccotti and Berendsen 1977): those that leave every
// joint closed at the end of the next step. Springs, dampers, stops and motors are rows of the same
// system, so none of them limits the step.
#ifndef SPUME_KERNELS_PHYSICS_RIGID_JOINTS_H
#define SPUME_KERNELS_PHYSICS_RIGID_JOINTS_H

#include "kernels/data/joint_system.h"
#include "kernels/physics/rigid/motion.h"

// In spacings.
#define JOINT_TOLERANCE 1e-6
#define BROKEN_GAP 0.1
enum { MOST_ITERATIONS = 8, MOST_STOP_ROUNDS = 8 };

// The time of the bodies' states, and the steps on either side of it.
typedef struct {
    double now, before, after;
} JointTimes;

// The spring's and the damper's force is `force` less `slope` times the coming change of position.
// The spring is taken by the trapezoidal rule, which neither adds nor takes energy.
typedef struct {
    double force, slope;
} Resistance;

DEVICE_INLINE Resistance joint_resistance(const Joint *joint, double position, double rate,
                                          JointTimes times) {
    const Resistance resistance = {-joint->stiffness * (position - rate * times.before / 4) -
                                       joint->damping * rate / 2,
                                   joint->stiffness / 4 + joint->damping / (2 * times.after)};
    return resistance;
}

DEVICE_INLINE void aim_driven_row(const View *view, const Joint *joint, const JointTrial *trial,
                                  double rate, JointTimes times, JointRow *row) {
    row->compliance = 0;
    if (joint->motor != NO_SIGNAL) {
        const double speed =
            signal_mean(&view->signals[joint->motor], times.now, times.now + times.after);
        row->target =
            fmin(fmax(trial->position + times.after * joint->motor_unit * speed, joint->low),
                 joint->high);
    } else if (trial->stop != 0) {
        row->target = trial->stop < 0 ? joint->low : joint->high;
    } else {
        const Resistance resistance = joint_resistance(joint, trial->position, rate, times);
        row->compliance = 1 / resistance.slope;
        row->target =
            trial->position + (resistance.slope > 0 ? resistance.force * row->compliance : 0);
    }
}

DEVICE_INLINE bool joint_is_lost(const View *view, const Joint *joint) {
    return rigid_is_lost(view, joint->sides[0].body) ||
           (joint->sides[1].body != GROUND && rigid_is_lost(view, joint->sides[1].body));
}

// m for each unit of a coordinate.
DEVICE_INLINE double coordinate_length(const Joint *joint, uint32_t coordinate) {
    return coordinate < FIRST_TURN ? 1 : joint->reach;
}

DEVICE_INLINE void begin_trials(const View *view, const JointSystem *system, Block block) {
    FOR_LANES (j, block, system->mechanism->joints) {
        const Joint *joint = &system->all_joints[system->joints[j]];
        const JointPose pose = joint_pose_now(joint, view->rigid.states);
        const double position =
            joint_coordinate(&pose, joint->motion, view->joints.states[system->joints[j]].position);
        const double near =
            JOINT_TOLERANCE * view->spacing / coordinate_length(joint, joint->motion);
        const JointTrial trial = {position, position,
                                  (double)(position > joint->high - near) -
                                      (double)(position < joint->low + near)};
        system->trials[j] = trial;
    }
    block_wait();
}

// Runs over the rows, with a lane for each.
#define FOR_JOINT_ROWS(slot, system, block)                                                        \
    FOR_LANES (slot, block, (system)->mechanism->joints * JOINT_COORDINATES)

DEVICE_INLINE void make_rows(const View *view, const JointSystem *system, JointTimes times,
                             Block block) {
    FOR_JOINT_ROWS (slot, system, block) {
        const uint32_t j = slot / JOINT_COORDINATES, k = slot % JOINT_COORDINATES;
        const Joint *joint = &system->all_joints[system->joints[j]];
        if (k >= joint->rows)
            continue;
        const JointPose pose = joint_pose_now(joint, view->rigid.states);
        JointRow row =
            joint_row(joint, &pose, joint->coordinates[k], view->rigid_bodies, view->rigid.states);
        if (joint->is_driven && k + 1 == joint->rows)
            aim_driven_row(view, joint, &system->trials[j],
                           view->joints.states[system->joints[j]].rate, times, &row);
        if (joint_is_lost(view, joint))
            row.compliance = INFINITY;
        system->rows[joint->first_row + k] = row;
    }
    block_wait();
}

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

// Takes the bodies' step on trial, and finds by how much each row misses. Gives the worst, in m.
DEVICE_INLINE double try_forces(const View *view, const JointSystem *system, JointTimes times,
                                Block block) {
    FOR_LANES (member, block, system->mechanism->bodies) {
        const RigidBody *body = &view->rigid_bodies[system->bodies[member]];
        const RigidLoad load = with_joint_load(view, system, member);
        const double kick = (times.before + times.after) / 2;
        RigidState state = view->rigid.states[system->bodies[member]];
        state.velocity =
            vec3_add_scaled(state.velocity, kick / body->mass, vec3_at(load.of + LOAD_FORCE));
        state.spin = vec3_add_scaled(state.spin, kick, vec3_at(load.of + LOAD_TORQUE));
        rigid_advance(body, &state, times.after);
        system->poses[member] = rigid_pose(&state, 0);
    }
    block_wait();
    double *lengths = system->band.least_pivots; // free, once the band is factored
    FOR_JOINT_ROWS (slot, system, block) {
        const uint32_t j = slot / JOINT_COORDINATES, k = slot % JOINT_COORDINATES;
        const Joint *joint = &system->all_joints[system->joints[j]];
        if (k >= joint->rows)
            continue;
        const uint32_t coordinate = joint->coordinates[k], r = joint->first_row + k;
        const bool is_motion = joint->is_driven && k + 1 == joint->rows;
        const Pose second = joint->members[1] == GROUND ? rigid_pose(NULL, GROUND)
                                                        : system->poses[joint->members[1]];
        const JointPose pose = joint_pose(joint, &system->poses[joint->members[0]], &second);
        const double value =
            joint_coordinate(&pose, coordinate, is_motion ? system->trials[j].position : 0);
        const JointRow *row = &system->rows[r];
        system->misses[r] =
            isinf(row->compliance) ? 0 : row->target - value - row->compliance * row->force;
        lengths[r] = fabs(system->misses[r]) * coordinate_length(joint, coordinate);
        if (is_motion)
            system->trials[j].next_position = value;
    }
    block_wait();
    double worst = 0;
    FOR_EACH (length, lengths, system->band.rows)
        worst = *length > worst ? *length : worst;
    return worst;
}

// Newton's method with one matrix. Where a loop passes a dead point it may diverge, and the last
// change is then taken back.
DEVICE_INLINE void find_forces(const View *view, const JointSystem *system, JointTimes times,
                               Block block) {
    joint_system_factor(system, times.after * (times.before + times.after) / 2, block);
    double former = INFINITY;
    bool is_undone = false;
    for (int round = 0;; round++) {
        const double worst = try_forces(view, system, times, block);
        if (is_undone || (round > 0 && worst <= former &&
                          (worst < JOINT_TOLERANCE * view->spacing || round == MOST_ITERATIONS)))
            return;
        is_undone = round > 1 && !(worst <= former);
        former = round > 0 ? worst : (double)INFINITY;
        FOR_LANES (r, block, system->band.rows)
            system->changes[r] = is_undone ? -system->changes[r] : system->misses[r];
        block_wait();
        if (!is_undone)
            band_solve(&system->band, system->changes, block);
        FOR_LANES (r, block, system->band.rows)
            system->rows[r].force += system->changes[r];
        block_wait();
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

// A stop takes hold of a joint that would pass it, and lets go where it would have to pull.
DEVICE_INLINE bool review_stops(const View *view, const JointSystem *system, JointTimes times,
                                Block block) {
    FOR_LANES (j, block, system->mechanism->joints) {
        const Joint *joint = &system->all_joints[system->joints[j]];
        JointTrial *trial = &system->trials[j];
        const double former = trial->stop, next = trial->next_position;
        const double force = system->rows[joint->first_row + joint->rows - 1].force;
        if (joint->is_driven && joint->motor == NO_SIGNAL)
            trial->stop = former == 0 ? (double)(next > joint->high) - (double)(next < joint->low)
                          : former * (force - resisting_force(view, system, j, times)) > 0 ? 0
                                                                                           : former;
        system->changes[j] = trial->stop != former;
    }
    block_wait();
    bool has_changed = false;
    FOR_EACH (change, system->changes, system->mechanism->joints)
        has_changed |= *change != 0;
    block_wait();
    return has_changed;
}

// Something that is driven has pulled it apart, or has stalled its motor.
DEVICE_INLINE bool joint_breaks(const View *view, const JointSystem *system, uint32_t j) {
    const Joint *joint = &system->all_joints[system->joints[j]];
    for (uint32_t k = 0; k < joint->rows; k++) {
        const uint32_t r = joint->first_row + k;
        const double length = coordinate_length(joint, joint->coordinates[k]);
        const double allowed =
            joint->motor != NO_SIGNAL && k + 1 == joint->rows
                ? fabs(system->rows[r].target - system->trials[j].position) * length / 2 +
                      10 * JOINT_TOLERANCE * view->spacing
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
    const Pose first = system->poses[joint->members[0]];
    const Pose second =
        joint->members[1] == GROUND ? rigid_pose(NULL, GROUND) : system->poses[joint->members[1]];
    const JointPose next = joint_pose(joint, &first, &second);
    const RigidState *body = &view->rigid.states[joint->sides[0].body];
    const Vec3 arm = mat3_apply(&body->rotation, joint->sides[0].arm);
    JointState state = view->joints.states[system->joints[j]];
    state.position = system->trials[j].position;
    const double rate =
        (joint_coordinate(&next, joint->motion, state.position) - state.position) / times.after;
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
    const JointArrays *arrays = &view->joints;
    const Mechanism mechanism = arrays->mechanisms[item];
    const JointSystem system = joint_system_in(joint_system_bytes(&mechanism) <= BLOCK_SCRATCH_BYTES
                                                   ? block.scratch
                                                   : arrays->workspace + mechanism.first_byte,
                                               &mechanism, arrays->of, arrays->members);
    const JointTimes times = {substep_end(view), step_of(view, SET_SOLID),
                              next_step_of(view, SET_SOLID)};
    begin_trials(view, &system, block);
    for (int round = 1;; round++) {
        make_rows(view, &system, times, block);
        find_forces(view, &system, times, block);
        if (round == MOST_STOP_ROUNDS || !review_stops(view, &system, times, block))
            break;
    }
    FOR_LANES (j, block, mechanism.joints)
        record_joint(view, &system, j, times, reductions);
    FOR_LANES (member, block, mechanism.bodies)
        view->rigid.loads[system.bodies[member]] = with_joint_load(view, &system, member);
}

#endif
