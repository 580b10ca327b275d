// The time loop: queue steps, let the clock halt them, rebuild the lists, go on.
#include "base/timer.h"
#include "kernels/share/share.h"

Status stage_begins(Engine *engine, int stage, Report *report) {
    if (!engine->times)
        return STATUS_OK;
    TRY(engine->state.device->ops->wait(engine->state.device, report));
    engine->times->seconds[stage] -= wall_seconds();
    return STATUS_OK;
}

Status stage_ends(Engine *engine, int stage, Report *report) {
    if (!engine->times)
        return STATUS_OK;
    TRY(engine->state.device->ops->wait(engine->state.device, report));
    engine->times->seconds[stage] += wall_seconds();
    engine->times->calls[stage]++;
    return STATUS_OK;
}

Status engine_resume(Engine *engine, uint64_t pause_step, double pause_time, Report *report) {
    Clock *clock = &engine->clock;
    if (clock->halt & HALT_STALE)
        TRY(engine_rebuild(engine, report));
    clock->pause_step = pause_step;
    clock->pause_time = pause_time;
    clock->halt = 0;
    Device *device = engine->state.device;
    return device->ops->upload(device, engine->state.clock, clock, sizeof *clock, report);
}

static Status run_pass(Engine *engine, PassRun run, Report *report) {
    if (run.rows.count == 0)
        return STATUS_OK;
    if (run.mode == RUN_FUSED && engine->layout == LAYOUT_BLOCK && engine->state.device->is_gpu) {
        const size_t bytes = (size_t)run.rows.count * (size_t)pass_info(run.pass)->sums *
                             (engine->model.double_precision ? sizeof(double) : sizeof(float));
        TRY(buffer_reserve(engine->state.device, &engine->sums, bytes, 0, report));
        run.sums = engine->sums.data;
    }
    return engine->driver->pass(&engine->state, run, report);
}

Status engine_pass(Engine *engine, Pass pass, PassMode mode, void *sums, Report *report) {
    const Class kind = pass_info(pass)->kind;
    const Rows rows =
        engine->share ? share_rows(engine->share, kind) : (Rows){NULL, engine->state.present[kind]};
    return pass_runs(&engine->state, pass)
               ? run_pass(engine, (PassRun){pass, mode, engine->layout, rows, sums}, report)
               : STATUS_OK;
}

Status engine_pass_over(Engine *engine, Pass pass, Rows rows, Report *report) {
    return run_pass(engine, (PassRun){pass, RUN_FUSED, engine->layout, rows, NULL}, report);
}

Status engine_move_rigid(Engine *engine, Report *report) {
    const State *state = &engine->state;
    TRY(engine->driver->sum_burdens(state, report));
    return engine->driver->move_rigid(state, (Rows){NULL, state->present[CLASS_SOLID]}, report);
}

static Status read_clock(Engine *engine, Report *report) {
    Device *device = engine->state.device;
    TRY(device->ops->download(device, &engine->clock, engine->state.clock, sizeof(Clock), report));
    return engine->clock.halt & HALT_FAULT ? STATUS_UNSTABLE : STATUS_OK;
}

Status engine_tick(Engine *engine, Report *report) {
    TRY(engine->driver->tick(&engine->state, report));
    return read_clock(engine, report);
}

// At the start no time passes, and one substep gives the first forces.
uint32_t engine_substeps(const Engine *engine) {
    return engine->clock.dt > 0 ? substeps_of(&engine->model) : 1;
}

void engine_enter_substep(Engine *engine, uint32_t left) {
    engine->state.substeps_left = left;
    engine->state.moves_fluid = left == engine_substeps(engine) / 2;
}

Status engine_substep(Engine *engine, uint32_t left, Report *report) {
    engine_enter_substep(engine, left);
    for (Pass pass = 0; pass < STEP_PASSES; pass++) {
        if (!pass_runs(&engine->state, pass))
            continue;
        TRY(stage_begins(engine, (int)pass, report));
        TRY(engine_pass(engine, pass, RUN_FUSED, NULL, report));
        TRY(stage_ends(engine, (int)pass, report));
    }
    if (engine->model.rigid_count == 0)
        return STATUS_OK;
    TRY(stage_begins(engine, STAGE_RIGID, report));
    TRY(engine_move_rigid(engine, report));
    return stage_ends(engine, STAGE_RIGID, report);
}

static Status queue_step(Engine *engine, Report *report) {
    for (uint32_t left = engine_substeps(engine); left-- > 0;)
        TRY(engine_substep(engine, left, report));
    TRY(stage_begins(engine, STAGE_TICK, report));
    TRY(engine->driver->tick(&engine->state, report));
    return stage_ends(engine, STAGE_TICK, report);
}

// As many steps as are likely to run before a halt. More would idle, and change nothing.
static uint64_t steps_to_queue(const Engine *engine) {
    const Clock *clock = &engine->clock;
    if (!engine->state.device->is_gpu || engine->share || engine->times || clock->dt == 0)
        return 1;
    const double age = (double)(clock->step - engine->listed_at);
    const double listed = fmax(engine->planned_steps - age, 1 + age / 4);
    const double timed = (clock->pause_time - clock->time) / clock->dt;
    const double counted = (double)clock->pause_step - (double)clock->step;
    return (uint64_t)fmax(fmin(fmin(listed, MOST_PLANNED_STEPS), fmin(timed, counted)), 1);
}

Status engine_advance(Engine *engine, uint64_t pause_step, double pause_time, Report *report) {
    TRY(engine_resume(engine, pause_step, pause_time, report));
    for (;;) {
        for (uint64_t left = steps_to_queue(engine); left > 0; left--)
            TRY(engine->share ? share_step(engine, report) : queue_step(engine, report));
        TRY(read_clock(engine, report));
        if (engine->clock.halt & HALT_PAUSED)
            return STATUS_OK;
        if (engine->clock.halt)
            TRY(engine_resume(engine, pause_step, pause_time, report));
    }
}

Status engine_start(Engine *engine, Report *report) {
    return engine_advance(engine, 0, INFINITY, report);
}
