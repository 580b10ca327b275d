// Stepping under the caller's control.
#include "base/timer.h"
#include "sim/api/handle.h"

#define STRIDE_SECONDS 0.05 // between looks at a request to stop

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
        status = handle_require_whole(handle);
    const Clock *clock = &handle->simulation.engine.clock;
    const uint64_t first = clock->step;
    const double began = wall_seconds();
    if (status == STATUS_OK && handle_run(handle))
        status = handle_advance_run(handle, steps, time);
    for (uint64_t taken = clock->step - first;
         status == STATUS_OK && taken < steps && clock->time < time; taken = clock->step - first) {
        if (handle->stopping) {
            (void)fail(&handle->report, STATUS_OK, "stopped on request at t = %g s", clock->time);
            return SPUME_STOPPED;
        }
        if (handle->has_ended_output)
            remark(&handle->report,
                   "Warning: nothing is written past the scene's end_time of %g s; raise that.",
                   handle->scene.end_time);
        handle->has_ended_output = false;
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
