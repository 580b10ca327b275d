// Stepping under the caller's control, and steering walls.
#include "base/memory.h"
#include "base/spelling.h"
#include "base/timer.h"
#include "kernels/solver/steering.h"
#include "sim/api/handle.h"

#include <string.h>

#define STRIDE_SECONDS 0.05 // between looks at a request to stop

static Status require_whole(spume_simulation *handle) {
    return handle->broken ? fail(&handle->report, handle->broken, "%s", handle->fault.message)
                          : STATUS_OK;
}

// Looks for cause to warn where a run would, at the times of its rows, and where the caller pauses.
static Status advance_and_warn(spume_simulation *handle, uint64_t pause_step, bool is_last,
                               double time) {
    Engine *engine = &handle->simulation.engine;
    const Clock *clock = &engine->clock;
    // Past the scene's end the looks grow rarer, since each one makes a GPU wait.
    const double interval =
        handle->scene.probe_interval * fmax(ceil(clock->time / handle->scene.end_time), 1);
    const double row =
        fmax((floor(clock->time / interval) + 1) * interval, nextafter(clock->time, INFINITY));
    const double pause_time = fmin(row, time);
    TRY(handle_follow_means(handle));
    TRY(simulation_advance_for(&handle->simulation, &handle->probes, pause_step, pause_time,
                               &handle->report));
    if (clock->time < pause_time && !(is_last && clock->step == pause_step))
        return STATUS_OK;
    Totals totals;
    TRY(engine_totals(engine, ALL_BODIES, &totals, &handle->report));
    warn_once(&handle->warned, &handle->scene, engine, &totals, clock->time, &handle->report);
    return STATUS_OK;
}

static spume_status advance(spume_simulation *handle, uint64_t steps, double time) {
    if (!handle)
        return SPUME_BAD_INPUT;
    handle->stopping = false;
    Status status = (Status)spume_start(handle);
    if (status == STATUS_OK)
        status = require_whole(handle);
    const Clock *clock = &handle->simulation.engine.clock;
    const uint64_t first = clock->step;
    const double began = wall_seconds();
    for (uint64_t taken = 0; status == STATUS_OK && taken < steps && clock->time < time;
         taken = clock->step - first) {
        if (handle->stopping) {
            (void)fail(&handle->report, STATUS_OK, "stopped on request at t = %g s", clock->time);
            return SPUME_STOPPED;
        }
        const uint64_t stride =
            (uint64_t)fmin(STRIDE_SECONDS * (double)taken / (wall_seconds() - began), 1e6) + 1;
        const uint64_t pause = clock->step + (stride < steps - taken ? stride : steps - taken);
        status = handle_note(handle, advance_and_warn(handle, pause, pause - first == steps, time));
    }
    return (spume_status)status;
}

spume_status spume_step(spume_simulation *handle, uint64_t steps) {
    return advance(handle, steps, INFINITY);
}

spume_status spume_advance_to(spume_simulation *handle, double time) {
    if (handle && isnan(time))
        return (spume_status)fail(&handle->report, STATUS_INPUT,
                                  "the time to advance to is not a number");
    return advance(handle, UINT64_MAX, time);
}

void spume_stop(spume_simulation *handle) {
    if (handle)
        handle->stopping = true;
}

static Status find_wall(const Scene *scene, const char *name, int *wall, Report *report) {
    Guess guess = guess_for(name, strlen(name));
    for (*wall = 0; *wall < scene->wall_count; ++*wall) {
        if (strcmp(scene->walls[*wall].name, name) == 0)
            return STATUS_OK;
        guess_try(&guess, scene->walls[*wall].name);
    }
    return fail(report, STATUS_INPUT, "%s has no wall '%.60s'%s", scene->path, name,
                guess_suggestion(&guess).text);
}

void handle_unsteer(spume_simulation *handle) {
    if (handle->drawn_walls)
        memcpy(handle->scene.walls, handle->drawn_walls,
               (size_t)handle->scene.wall_count * sizeof(SceneWall));
    free(handle->drawn_walls);
    handle->drawn_walls = NULL;
}

// The set-up then allows for the wall's speed.
static Status steer_from_the_start(spume_simulation *handle, int wall, const double *rates) {
    Scene *scene = &handle->scene;
    if (!handle->drawn_walls) {
        TRY(NEW(handle->drawn_walls, (size_t)scene->wall_count, &handle->report));
        memcpy(handle->drawn_walls, scene->walls, (size_t)scene->wall_count * sizeof(SceneWall));
    }
    scene->walls[wall].paddle = (ScenePaddle){0};
    motion_steer(&scene->walls[wall].motion, 0, rates);
    return STATUS_OK;
}

static Status steer(spume_simulation *handle, const char *name, const double *velocity,
                    double turning) {
    TRY(handle_require_scene(handle));
    Report *report = &handle->report;
    const Scene *scene = &handle->scene;
    TRY(require_whole(handle));
    if (!name || !velocity || !isfinite(vec3_length(vec3_at(velocity)) + turning) ||
        (scene->dimensions == 2 && velocity[2] != 0))
        return fail(report, STATUS_INPUT,
                    "steering takes a wall's name and finite speeds, with none along z in 2-D");
    int wall = 0;
    TRY(find_wall(scene, name, &wall, report));
    const double rates[MOTION_CHANNELS] = {velocity[0], velocity[1], velocity[2], turning};
    if (!handle->started)
        return steer_from_the_start(handle, wall, rates);
    Setup *setup = &handle->simulation.setup;
    const int motion = setup->parts[scene->body_count + wall].motion;
    if (motion == NONE)
        return fail(
            report, STATUS_INPUT,
            "[wall %s] was set up as still; steer it once before the start, or give it move_x = 0",
            name);
    if (setup->motions[motion].absorbing > 0)
        return fail(report, STATUS_INPUT,
                    "[wall %s] absorbs waves, and so steers itself; give it absorb = no", name);
    TRY(device_enter(&handle->simulation.device, report));
    return handle_note(
        handle, engine_steer(&handle->simulation.engine, &setup->motions[motion], rates, report));
}

spume_status spume_steer(spume_simulation *handle, const char *wall, const double velocity[3],
                         double turning) {
    return (spume_status)steer(handle, wall, velocity, turning);
}
