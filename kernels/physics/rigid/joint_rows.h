// A mechanism's system of equations for one step. It needs none of the step's loads, so a GPU makes
// it while it finds those.
#ifndef SPUME_KERNELS_PHYSICS_RIGID_JOINT_ROWS_H
#define SPUME_KERNELS_PHYSICS_RIGID_JOINT_ROWS_H

#include "kernels/data/joint_system.h"
#include "kernels/physics/rigid/motion.h"

#define JOINT_TOLERANCE 1e-4 // spacings

// The time of the bodies' states, and the steps on either side of it.
typedef struct {
    double now, before, after;
} JointTimes;

DEVICE_INLINE JointTimes joint_times(const View *view) {
    const JointTimes times = {substep_end(view), step_of(view, SET_SOLID),
                              next_step_of(view, SET_SOLID)};
    return times;
}

// How far a unit acceleration moves a body in the next step.
DEVICE_INLINE double joint_gain(JointTimes times) {
    return times.after * (times.before + times.after) / 2;
}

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

DEVICE_INLINE void begin_trials(const View *view, const JointSystem *system, Block block) {
    FOR_LANES (j, block, system->mechanism->joints) {
        const Joint *joint = &system->all_joints[system->joints[j]];
        const JointPose pose = joint_pose_now(joint, view->rigid.states);
        const double position =
            joint_coordinate(&pose, joint->motion, view->joints.states[system->joints[j]].position);
        const double near =
            JOINT_TOLERANCE * view->spacing / coordinate_length(joint, joint->motion);
        const JointTrial trial = {
            position,
            position,
            position,
            {joint_gradient(&pose, joint->motion, 0), joint_gradient(&pose, joint->motion, 1)},
            pose.arms[0],
            (double)(position > joint->high - near) - (double)(position < joint->low + near)};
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

DEVICE_INLINE JointPose tried_pose(const JointSystem *system, const Joint *joint) {
    const Pose second = joint->members[1] == GROUND ? rigid_pose(NULL, GROUND)
                                                    : system->moves[joint->members[1]].pose;
    return joint_pose(joint, &system->moves[joint->members[0]].pose, &second);
}

DEVICE_INLINE Vec6 force_and_torque(const RigidLoad *load) {
    const Vec6 both = {vec3_at(load->of + LOAD_FORCE), vec3_at(load->of + LOAD_TORQUE)};
    return both;
}

// Takes a body's next step on trial.
DEVICE_INLINE void try_step(const View *view, const JointSystem *system, uint32_t member, Vec6 load,
                            JointTimes times) {
    const RigidBody *body = &view->rigid_bodies[system->bodies[member]];
    const double kick = (times.before + times.after) / 2;
    RigidState state = view->rigid.states[system->bodies[member]];
    state.velocity = vec3_add_scaled(state.velocity, kick / body->mass, load.linear);
    state.spin = vec3_add_scaled(state.spin, kick, load.angular);
    rigid_advance(body, &state, times.after);
    system->moves[member].pose = rigid_pose(&state, 0);
}

// After those steps: each row's coordinate goes to `misses`, and each joint's to its trial.
DEVICE_INLINE void read_coordinates(const JointSystem *system, Block block) {
    block_wait();
    FOR_LANES (slot, block, system->mechanism->joints * (JOINT_COORDINATES + 1)) {
        const uint32_t j = slot / (JOINT_COORDINATES + 1), k = slot % (JOINT_COORDINATES + 1);
        const Joint *joint = &system->all_joints[system->joints[j]];
        if (k > joint->rows)
            continue;
        const JointPose pose = tried_pose(system, joint);
        const double value =
            joint_coordinate(&pose, k < joint->rows ? joint->coordinates[k] : joint->motion,
                             k + joint->is_driven >= joint->rows ? system->trials[j].position : 0);
        *(k < joint->rows ? &system->misses[joint->first_row + k]
                          : &system->trials[j].next_position) = value;
    }
    block_wait();
}

DEVICE_INLINE JointSystem system_at(const View *view, const Mechanism *mechanism, void *memory) {
    return joint_system_in(memory, mechanism, view->joints.of, view->joints.members);
}

// It works in the block's fast memory, if it fits.
DEVICE_INLINE bool fits_scratch(const Mechanism *mechanism) {
    return joint_system_bytes(mechanism) <= BLOCK_SCRATCH_BYTES;
}

static inline void joint_rows_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->mechanism_count > 0;
    stage->is_independent = true;
}

DEVICE_INLINE void joint_rows_work(const View *view, uint32_t item, Block block,
                                   Reductions *reductions) {
    (void)reductions;
    const Mechanism mechanism = view->joints.mechanisms[item];
    char *kept = view->joints.workspace + mechanism.first_byte;
    const JointSystem system =
        system_at(view, &mechanism, fits_scratch(&mechanism) ? block.scratch : kept);
    const JointTimes times = joint_times(view);
    FOR_LANES (member, block_reversed(block), mechanism.bodies) {
        system.moves[member].expected = force_and_torque(&view->rigid.loads[system.bodies[member]]);
        try_step(view, &system, member, system.moves[member].expected, times);
    }
    begin_trials(view, &system, block);
    make_rows(view, &system, times, block);
    read_coordinates(&system, block);
    FOR_LANES (r, block, mechanism.rows)
        system.rows[r].expected = system.misses[r];
    FOR_LANES (j, block, mechanism.joints)
        system.trials[j].expected = system.trials[j].next_position;
    joint_system_factor(&system, joint_gain(times), block);
    if (fits_scratch(&mechanism))
        block_copy(kept, block.scratch, joint_system_bytes(&mechanism), block);
}

#endif
