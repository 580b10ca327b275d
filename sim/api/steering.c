// What the caller may change between steps: walls, pushes, motors and flows.
#include "kernels/solver/steering.h"
#include "base/spelling.h"
#include "sim/api/handle.h"
#include "sim/run/first_steering.h"

#include <string.h>

// The names of the sections of one kind.
typedef struct {
    const char *kind, *first;
    size_t stride;
    int count;
} Names;

#define NAMES(kind, array, count)                                                                  \
    ((Names){kind, (count) > 0 ? (array)->name : NULL, sizeof *(array), count})

static Status find(spume_simulation *handle, Names names, const char *name, int *place) {
    if (!name)
        return fail(&handle->report, STATUS_INPUT, "the %s's name is NULL", names.kind);
    Guess guess = guess_for(name, strlen(name));
    for (*place = 0; *place < names.count; ++*place) {
        const char *own = names.first + (size_t)*place * names.stride;
        if (strcmp(own, name) == 0)
            return STATUS_OK;
        guess_try(&guess, own);
    }
    return fail(&handle->report, STATUS_INPUT, "%s has no %s '%.60s'%s", handle->scene.path,
                names.kind, name, guess_suggestion(&guess).text);
}

static Status begin_change(spume_simulation *handle) {
    TRY((Status)spume_start(handle));
    Run *run = handle_run(handle);
    if (run)
        run_note_steering(run);
    return handle_require_whole(handle);
}

static Status steer(spume_simulation *handle, const char *name, const double *velocity,
                    double turning) {
    TRY(handle_require_scene(handle));
    Report *report = &handle->report;
    Scene *scene = &handle->scene;
    if (!name || !velocity || !isfinite(vec3_length(vec3_at(velocity)) + turning) ||
        (scene->dimensions == 2 && velocity[2] != 0))
        return fail(report, STATUS_INPUT,
                    "steering takes a wall's name and finite speeds, with none along z in 2-D");
    int wall = 0;
    TRY(find(handle, NAMES("wall", scene->walls, scene->wall_count), name, &wall));
    const double rates[MOTION_CHANNELS] = {velocity[0], velocity[1], velocity[2], turning};
    if (!handle->started)
        return scene_steer(scene, wall, rates, report);
    TRY(begin_change(handle));
    const Setup *setup = &handle->simulation.setup;
    const int motion = setup->parts[scene->body_count + wall].motion;
    if (motion == NONE)
        return fail(
            report, STATUS_INPUT,
            "[wall %s] was set up as still; steer it once before the start, or give it move_x = 0",
            name);
    if (setup->motions[motion].absorbing > 0)
        return fail(report, STATUS_INPUT,
                    "[wall %s] absorbs waves, and so steers itself; give it absorb = no", name);
    return handle_note(handle,
                       engine_steer(&handle->simulation.engine, (uint32_t)motion, rates, report));
}

spume_status spume_steer(spume_simulation *handle, const char *wall, const double velocity[3],
                         double turning) {
    return (spume_status)steer(handle, wall, velocity, turning);
}

// It starts the simulation.
static Status find_rigid(spume_simulation *handle, const char *name, uint32_t *rigid) {
    TRY(handle_require_scene(handle));
    const Scene *scene = &handle->scene;
    int body = 0;
    TRY(find(handle, NAMES("body", scene->bodies, scene_first_opening(scene)), name, &body));
    if (scene_material_of(scene, body)->model != MODEL_RIGID)
        return fail(&handle->report, STATUS_INPUT,
                    "[body %s] is not rigid; a solid can be bonded to a body that is", name);
    TRY((Status)spume_start(handle));
    *rigid = handle->simulation.setup.parts[body].rigid;
    return STATUS_OK;
}

static Status push(spume_simulation *handle, const char *name, Vec6 load) {
    TRY(handle_require_scene(handle));
    if (!isfinite(vec6_dot(load, load)) ||
        (handle->scene.dimensions == 2 &&
         (load.linear.z != 0 || load.angular.x != 0 || load.angular.y != 0)))
        return fail(&handle->report, STATUS_INPUT,
                    "a push is finite, and in 2-D has a force along x and y and a torque about z");
    uint32_t rigid = 0;
    TRY(find_rigid(handle, name, &rigid));
    TRY(begin_change(handle));
    return handle_note(handle,
                       engine_push(&handle->simulation.engine, rigid, load, &handle->report));
}

spume_status spume_push(spume_simulation *handle, const char *body, const double force[3],
                        const double torque[3]) {
    static const double none[3];
    return (spume_status)push(
        handle, body, (Vec6){vec3_at(force ? force : none), vec3_at(torque ? torque : none)});
}

static Status read_body(spume_simulation *handle, const char *name, spume_body_state *result) {
    uint32_t rigid = 0;
    if (result)
        *result = (spume_body_state){0};
    TRY(find_rigid(handle, name, &rigid));
    if (!result)
        return fail(&handle->report, STATUS_INPUT, "the state to fill is NULL");
    Engine *engine = &handle->simulation.engine;
    RigidState state;
    TRY(engine_read(engine, &state, engine->state.rigid.states + rigid, sizeof state,
                    &handle->report));
    memcpy(result->center, &state.center, sizeof result->center);
    memcpy(result->velocity, &state.center_velocity, sizeof result->velocity);
    memcpy(result->angular_velocity, &state.angular_velocity, sizeof result->angular_velocity);
    memcpy(result->rotation, &state.attitude, sizeof result->rotation);
    return STATUS_OK;
}

spume_status spume_body(spume_simulation *handle, const char *body, spume_body_state *state) {
    return (spume_status)read_body(handle, body, state);
}

// `signal` is its place in the model, and `key` is the one that would have given it.
static Status hold(spume_simulation *handle, uint32_t signal, double value, const char *name,
                   const char *key) {
    if (signal == NO_SIGNAL)
        return fail(&handle->report, STATUS_INPUT,
                    "'%s' has no '%s' to set; give it one in the scene, to start with", name, key);
    if (!isfinite(value))
        return fail(&handle->report, STATUS_INPUT, "a %s must be finite", key);
    return handle_note(
        handle, engine_hold_signal(&handle->simulation.engine, signal, value, &handle->report));
}

static Status set_motor(spume_simulation *handle, const char *name, double speed) {
    TRY(handle_require_scene(handle));
    int joint = 0;
    TRY(find(handle, NAMES("joint", handle->scene.joints, handle->scene.joint_count), name,
             &joint));
    TRY(begin_change(handle));
    return hold(handle, handle->simulation.setup.joints[joint].motor, speed, name, "speed");
}

spume_status spume_set_motor(spume_simulation *handle, const char *joint, double speed) {
    return (spume_status)set_motor(handle, joint, speed);
}

static Status set_flow(spume_simulation *handle, const char *name, double flow) {
    TRY(handle_require_scene(handle));
    const Scene *scene = &handle->scene;
    int inlet = 0;
    TRY(find(handle, NAMES("inlet", scene->bodies + scene_first_opening(scene), scene->inlet_count),
             name, &inlet));
    TRY(begin_change(handle));
    return hold(handle, handle->simulation.setup.openings[inlet].flow, flow, name, "flow");
}

spume_status spume_set_flow(spume_simulation *handle, const char *inlet, double flow) {
    return (spume_status)set_flow(handle, inlet, flow);
}
