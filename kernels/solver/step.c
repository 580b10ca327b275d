// The executor: it queues the schedule's steps, lets the clock halt them, rebuilds the lists, and
// goes on.
#include "kernels/solver/images.h"

Status phase_begins(Engine *engine, Phase phase, Report *report) {
    Monitor *monitor = engine->monitor;
    return monitor ? monitor->begin(monitor, engine, phase, report) : STATUS_OK;
}

Status phase_ends(Engine *engine, Phase phase, Report *report) {
    Monitor *monitor = engine->monitor;
    return monitor ? monitor->end(monitor, engine, phase, report) : STATUS_OK;
}

Status engine_launch(Engine *engine, const Stage *stage, Rows rows, PassMode mode, void *sums,
                     Report *report) {
    Device *device = engine->state.device;
    if (rows.count == 0)
        return STATUS_OK;
    if (mode == RUN_FUSED && engine->layout == LAYOUT_BLOCK && device->is_gpu) {
        const size_t reals = (size_t)rows.count * (size_t)stage->sum_count;
        TRY(buffer_reserve(device, &engine->sums, reals * engine_real_bytes(engine), 0, report));
        sums = engine->sums.data;
    }
    const StageRun launch = {
        stage, rows,
        mode,  engine_layout_of(engine, stage->over),
        sums,  stage->is_independent && engine->sets[stage->over].owned.count > 0};
    return engine->driver->step.run(&engine->state, launch, report);
}

Status engine_run(Engine *engine, const Stage *stage, Rows rows, Report *report) {
    Monitor *monitor = engine->monitor;
    return monitor ? monitor->run(monitor, engine, stage, rows, report)
                   : engine_launch(engine, stage, rows, RUN_FUSED, NULL, report);
}

Status engine_run_over_set(Engine *engine, Rate rate, SetId set, Report *report) {
    FOR_EACH (stage, engine->schedule.stages, engine->schedule.count)
        if (stage->rate == rate && stage->over == set && stage->kind == OVER_PARTICLES)
            TRY(engine_run(engine, stage, (Rows){NULL, engine->state.present[set]}, report));
    // An image's own would round otherwise, and a resumed run would differ.
    return rate == AT_PLACEMENT
               ? engine_copy_particles(engine, set, &engine->sets[set].images,
                                       BIT_OF(POINT) | BIT_OF(MIDWAY), NULL, report)
               : STATUS_OK;
}

// Every rank sums its share of each chunk, and moves every rigid body.
Rows engine_rows_of(const Engine *engine, const Stage *stage) {
    if (stage->kind == OVER_CHUNKS)
        return (Rows){NULL, engine->state.rigid.chunk_count};
    if (stage->kind == OVER_BODIES)
        return (Rows){NULL, engine->model.rigid_count};
    if (stage->kind == OVER_LINES)
        return (Rows){NULL, engine->model.line_count};
    if (stage->kind == OVER_MECHANISMS)
        return (Rows){NULL, engine->model.mechanism_count};
    if (stage->kind == OVER_SIGNALS)
        return (Rows){NULL, engine->model.signal_count};
    if (stage->kind == OVER_RECORDS)
        return (Rows){NULL, engine_records(&engine->state, stage->records).count};
    if (stage->kind == OVER_CELLS)
        return (Rows){NULL, engine->model.map_cells};
    return engine->sets[stage->over].owned;
}

// Among ranks a stage takes the border first, and the interior while that is sent. A tile has rows
// of both.
static Status run_and_exchange(Engine *engine, const Stage *stage, Status status, Report *report) {
    const Rows rows = engine_rows_of(engine, stage);
    status = engine_join_sums(engine, stage, status, report);
    if (stage->kind == OVER_CELLS && engine->subdomain)
        status = engine_join_map_sums(engine, status, report);
    if (!engine->subdomain || !(stage->exchanges || stage->kind == OVER_CHUNKS))
        return ATTEMPT(status, engine_run(engine, stage, rows, report));
    const bool overlaps =
        stage->exchanges && !engine->monitor &&
        !(stage->kind == OVER_PAIRS && engine->state.lists.of[stage->over].is_tiled);
    const uint32_t first = overlaps ? engine->sets[stage->over].border : rows.count;
    const Rows interior = {overlaps ? rows.index + first : NULL, rows.count - first};
    ATTEMPT(status, engine_run(engine, stage, (Rows){rows.index, first}, report));
    return engine->ranks->failure == STATUS_OK
               ? engine->subdomain->exchange(engine, stage, interior, status, report)
               : status;
}

static Status take_stage(Engine *engine, const Stage *stage, Status status, Report *report) {
    status = run_and_exchange(engine, stage, status, report);
    return ATTEMPT(status, engine_update_images(engine, stage, report));
}

static Status tick(Engine *engine, Report *report) {
    const Stepper *stepper = &engine->driver->step;
    TRY(phase_begins(engine, PHASE_TICK, report));
    if (engine->ranks) {
        Reductions reductions;
        TRY(stepper->read_reductions(&engine->state, &reductions, report));
        TRY(reductions_join(&reductions, engine->ranks, report));
        TRY(stepper->write_reductions(&engine->state, &reductions, report));
        TRY(engine_join_gauges(engine, report));
    }
    TRY(stepper->tick(&engine->state, report));
    return phase_ends(engine, PHASE_TICK, report);
}

static Status queue_step(Engine *engine, Report *report) {
    const uint32_t substeps = engine_substeps(engine);
    Status status = ranks_agree(engine->ranks, STATUS_OK, report);
    for (uint32_t left = substeps; left-- > 0;) {
        engine->state.substeps_left = left;
        FOR_EACH (stage, engine->schedule.stages, engine->schedule.count)
            if (stage->rate == EACH_SUBSTEP || (stage->rate == EACH_STEP && left == substeps / 2))
                status = take_stage(engine, stage, status, report);
    }
    TRY(status);
    engine->state.has_new_lists = false;
    return tick(engine, report);
}

Status engine_take_stages(Engine *engine, Rate rate, Report *report) {
    TRY(ranks_agree(engine->ranks, STATUS_OK, report));
    Status status = STATUS_OK;
    FOR_EACH (stage, engine->schedule.stages, engine->schedule.count)
        if (stage->rate == rate)
            status = take_stage(engine, stage, status, report);
    return status;
}

Status engine_meet_demand(Engine *engine, Report *report) {
    if (!engine->is_demand_met)
        TRY(engine_take_stages(engine, ON_DEMAND, report));
    engine->is_demand_met = true;
    return STATUS_OK;
}

Status engine_resume(Engine *engine, uint64_t pause_step, double pause_time, Report *report) {
    Clock *clock = &engine->clock;
    if (clock->halt & HALT_STALE)
        TRY(engine_rebuild(engine, report));
    clock->pause_step = pause_step;
    clock->pause_time = pause_time;
    clock->halt = 0;
    engine->is_demand_met = false;
    Device *device = engine->state.device;
    return device->ops->upload(device, engine->state.clock, clock, sizeof *clock, report);
}

static Status read_clock(Engine *engine, Report *report) {
    Device *device = engine->state.device;
    TRY(device->ops->download(device, &engine->clock, engine->state.clock, sizeof(Clock), report));
    TRY(engine_read_paddles(engine, report));
    return engine->clock.halt & HALT_FAULT ? STATUS_UNSTABLE : STATUS_OK;
}

// As many steps as are likely to run before a halt. More would idle, and change nothing.
static uint64_t steps_to_queue(const Engine *engine) {
    const Clock *clock = &engine->clock;
    if (!engine->state.device->is_gpu || engine->ranks || engine->monitor || clock->dt == 0)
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
            TRY(queue_step(engine, report));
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
