#include "sim/run/run.h"

#include "base/timer.h"
#include "output/json.h"
#include "sim/render/description.h"
#include "sim/run/earlier_run.h"
#include "sim/run/maps.h"
#include "sim/run/output_names.h"
#include "sim/scene/series.h"

#define WATCH_SECONDS 0.2

static double loop_seconds(const Run *run) {
    return run->earlier_seconds + wall_seconds() - run->started;
}

static Status write_row(Run *run, double time, Report *report) {
    TRY(tables_measure(&run->tables, &run->simulation->engine, report));
    warn_once(&run->warned, run->simulation->scene, &run->simulation->engine, &run->tables.totals,
              time, report);
    schedule_mark(&run->rows, time);
    tables_make_row(&run->tables, time);
    return ranks_leads(run->ranks) ? tables_write_row(&run->tables, report) : STATUS_OK;
}

static Status write_frame(Run *run, double time, Report *report) {
    schedule_mark(&run->pictures, time);
    return frames_write(&run->frames, &run->simulation->engine, time, report);
}

static Status write_what_is_due(Run *run, Report *report) {
    const double now = run->simulation->engine.clock.time;
    while (schedule_next(&run->rows) <= now)
        TRY(write_row(run, schedule_next(&run->rows), report));
    while (schedule_next(&run->pictures) <= now)
        TRY(write_frame(run, schedule_next(&run->pictures), report));
    return STATUS_OK;
}

// Runs up to the state before the next output, or else the one step across it.
static Status advance(Run *run, uint64_t steps, double time, Report *report) {
    Engine *engine = &run->simulation->engine;
    const Clock *clock = &engine->clock;
    const double row = schedule_next(&run->rows);
    const double output = fmin(fmin(row, schedule_next(&run->pictures)), time);
    if (clock->time + clock->dt >= row)
        TRY(tables_measure(&run->tables, engine, report));
    return simulation_advance_for(run->simulation, &run->tables.probes, clock->step + steps, output,
                                  report);
}

// It comes before the row and the frame that close a run, so that a resumed run drops those and
// ends as an unbroken one would.
Status run_save(Run *run, Report *report) {
    const uint64_t step = run->simulation->engine.clock.step;
    if (run->simulation->scene->checkpoint_interval == 0 || step == run->saved_step)
        return STATUS_OK;
    Progress progress = {run->rows.done, run->pictures.done, {0}, loop_seconds(run)};
    TRY(frames_sync(&run->frames, report));
    if (ranks_leads(run->ranks))
        TRY(tables_sync(&run->tables, progress.table_bytes, report));
    char staging[PATH_SIZE];
    TRY(folder_stage(run->folder, "", staging, report));
    TRY(checkpoint_save(staging, run->simulation, &run->tables, progress, report));
    if (ranks_leads(run->ranks))
        TRY(earlier_checkpoint_replace(run->folder, report));
    run->saved_step = step;
    run->saved_at = wall_seconds();
    return STATUS_OK;
}

// The report holds the engine's message.
static Status save_for_more_room(Run *run, Report *report) {
    Report other = {.listener = report->listener, .context = report->context};
    if (run->simulation->scene->checkpoint_interval == 0)
        return fail(report, STATUS_RESOURCE, "%s; use a larger spacing", report->message);
    if (ranks_settle(run->ranks, run_save(run, &other), &other) != STATUS_OK)
        return fail(report, STATUS_RESOURCE, "%s. No checkpoint could be saved: %s",
                    report->message, other.message);
    return fail(report, STATUS_RESOURCE,
                "%s. The run is saved, and goes on with --resume where there is more",
                report->message);
}

// Pauses change nothing in the simulation, so wall time may choose them.
Status run_advance(Run *run, uint64_t steps, double time, Report *report) {
    const Clock *clock = &run->simulation->engine.clock;
    const RunOptions *options = &run->options;
    const uint64_t first = clock->step;
    const Scene *scene = run->simulation->scene;
    const double pause = scene->checkpoint_interval > 0
                             ? fmin(scene->checkpoint_interval, WATCH_SECONDS)
                             : WATCH_SECONDS;
    while (clock->time < scene->end_time) {
        TRY(folder_check(run->folder, report));
        TRY(write_what_is_due(run, report));
        const uint64_t taken = clock->step - run->first_step;
        const uint64_t left = clock->time < time ? steps - (clock->step - first) : 0;
        const double now = wall_seconds(), seconds = now - run->started;
        enum { STOP, SAVE, HASTE };
        double wishes[] = {
            [STOP] =
                left == 0 || (options->watch && !options->watch(options->context, clock, seconds)),
            [SAVE] = now - run->saved_at >= scene->checkpoint_interval,
            [HASTE] = -fmin(fmin(pause * (double)taken / seconds, 1e6) + 1, (double)left)};
        TRY(ranks_max(run->ranks, wishes, COUNT_OF(wishes), report));
        if (wishes[STOP] > 0)
            break;
        if (wishes[SAVE] > 0)
            TRY(run_save(run, report));
        const Status status = advance(run, (uint64_t)-wishes[HASTE], time, report);
        TRY(run->simulation->engine.is_out_of_room ? save_for_more_room(run, report) : status);
    }
    return STATUS_OK;
}

static Status write_ending(Run *run, Ending *ending, Report *report) {
    const double time = run->simulation->engine.clock.time;
    *ending = time < run->simulation->scene->end_time ? RUN_STOPPED : RUN_FINISHED;
    TRY(run_save(run, report));
    TRY(write_what_is_due(run, report));
    if (*ending == RUN_STOPPED && run->rows.last < time)
        TRY(write_row(run, time, report));
    if (*ending == RUN_STOPPED && run->pictures.interval > 0 && run->pictures.last < time)
        TRY(write_frame(run, time, report));
    probes_remark_on_impulses(&run->tables.probes, report);
    return STATUS_OK;
}

// The frame shows what went wrong, so it is written even where the scene wants none.
static Status write_wreck(Run *run, Report *report) {
    Report other = {.listener = report->listener, .context = report->context};
    const uint64_t number = run->pictures.done;
    Status status = write_frame(run, run->simulation->engine.clock.time, &other);
    if (status == STATUS_OK)
        status = frames_sync(&run->frames, &other);
    if (ranks_settle(run->ranks, status, &other) != STATUS_OK)
        return fail(report, STATUS_UNSTABLE, "%s. No last frame could be saved: %s",
                    report->message, other.message);
    return fail(report, STATUS_UNSTABLE, "%s. The last frame is %s/%s", report->message,
                run->folder->path,
                frame_name("particles", number, cloud_extension(run->simulation->scene)).text);
}

json_t *summary_json(const Simulation *simulation, const RunSummary *summary) {
    static const char *const endings[] = {"finished", "stopped", "unstable"};
    const Device *device = &simulation->device;
    json_t *json = json_object();
    json_put(&json, "status", json_text(endings[summary->ending]));
    json_put(&json, "time", json_double(summary->time));
    json_put(&json, "steps", json_integer((int64_t)summary->steps));
    json_put(&json, "particles", json_integer(summary->particles));
    json_put(&json, "wall_particles", json_integer(simulation->engine.sets[SET_WALL].in_all));
    json_put(&json, "lost", json_integer(summary->lost));
    json_put(&json, "device", json_text(device->is_gpu ? "gpu" : "cpu"));
    json_put(&json, "device_name", json_text(device->name));
    json_put(&json, "kernel", json_text(simulation_kernel_name(simulation)));
    json_put(&json, "sound_speed", json_double(simulation->setup.model.sound_speed));
    json_put(&json, "list_builds", json_integer((int64_t)simulation->engine.list_builds));
    json_put(&json, "loop_seconds", json_double(summary->loop_seconds));
    json_put(&json, "peak_bytes", json_integer((int64_t)summary->peak_bytes));
    json_put(&json, "ranks", json_integer(ranks_count(simulation->ranks)));
    if (simulation->ranks)
        json_put(&json, "imbalance", json_double(summary->imbalance));
    json_put(&json, "version", json_text(SPUME_VERSION));
    description_put(&json, simulation);
    return json;
}

static Status write_summary(Run *run, RunSummary *summary, Report *report) {
    Engine *engine = &run->simulation->engine;
    Totals totals;
    TRY(engine_totals(engine, ALL_BODIES, &totals, report));
    summary->time = fmin(engine->clock.time, run->simulation->scene->end_time);
    summary->warned = run->warned;
    summary->steps = engine->clock.step;
    summary->particles = (uint32_t)totals.of[TOTAL_PARTICLES];
    summary->lost = (uint32_t)engine_lost(engine, &totals);
    double peak = (double)run->simulation->device.peak_bytes;
    TRY(ranks_max(run->ranks, &peak, 1, report));
    summary->peak_bytes = (size_t)peak;
    summary->imbalance = engine_subdomain_facts(engine).imbalance;
    if (!ranks_leads(run->ranks))
        return STATUS_OK;

    TRY(maps_write(run->simulation, run->folder, report));
    char path[PATH_SIZE];
    TRY(folder_stage(run->folder, SUMMARY_NAME, path, report));
    TRY(json_write(path, summary_json(run->simulation, summary), report));
    return manifest_publish(run->folder, SUMMARY_NAME, report);
}

static Status open_output(Run *run, Progress *progress, Report *report) {
    const Checkpoint *from = run->options.from;
    TRY(tables_prepare(&run->tables, run->simulation, report));
    if (from)
        TRY(checkpoint_load(from, run->simulation, &run->tables, progress, report));
    TRY(ranks_agree(run->ranks, STATUS_OK,
                    report)); // Nothing is removed for a run that has failed.
    if (ranks_leads(run->ranks)) {
        TRY(folder_claim(run->folder, report));
        TRY(earlier_run_replace(run->folder, run->simulation, from, progress, &run->tables,
                                report));
    }
    return frames_open(&run->frames, run->simulation, run->folder, progress->frames, report);
}

Status run_open(Run *run, Simulation *simulation, const RunOptions *options, Report *report) {
    *run = (Run){.simulation = simulation,
                 .options = *options,
                 .ranks = simulation->ranks,
                 .folder = options->folder,
                 .was_claimed = options->folder->lock != NULL};
    const Scene *scene = run->simulation->scene;
    const Clock *clock = &run->simulation->engine.clock;
    Progress progress = {0};
    TRY(open_output(run, &progress, report));
    run->rows = schedule_after(scene->probe_interval, scene->end_time, progress.rows);
    run->pictures = schedule_after(scene->frame_interval, scene->end_time, progress.frames);
    run->first_step = clock->step;
    run->saved_step =
        run->options.from && !run->options.from->is_previous ? clock->step : UINT64_MAX;
    run->earlier_seconds = progress.loop_seconds;
    run->started = run->saved_at = wall_seconds();
    if (run->options.from)
        remark(report, "Resuming at t = %g s, step %llu, from %s.",
               fmin(clock->time, scene->end_time), (unsigned long long)clock->step,
               run->options.from->reader.path);

    return options->from || options->has_started ? STATUS_OK : simulation_start(simulation, report);
}

Status run_close(Run *run, Status status, RunSummary *summary, Report *report) {
    *summary = (RunSummary){.ending = RUN_UNSTABLE, .loop_seconds = loop_seconds(run)};
    if (status == STATUS_OK)
        status = write_ending(run, &summary->ending, report);
    status = ranks_settle(run->ranks, status, report);
    if (status == STATUS_UNSTABLE)
        status = write_wreck(run, report);

    // The first failure is the one to tell.
    Report later = {.listener = report->listener, .context = report->context};
    Report *closing = status == STATUS_OK ? report : &later;
    Status closed = frames_close(&run->frames, closing);
    const Status tables = tables_close(&run->tables, closed == STATUS_OK ? closing : &later);
    closed = ranks_settle(run->ranks, closed == STATUS_OK ? tables : closed, closing);
    if (closed == STATUS_OK && (status == STATUS_OK || status == STATUS_UNSTABLE))
        closed = ranks_settle(run->ranks, write_summary(run, summary, closing), closing);
    status = folder_explain(run->folder, status != STATUS_OK ? status : closed, report);
    if (!run->was_claimed)
        folder_release(run->folder);
    return status;
}

Status run_simulation(Simulation *simulation, const RunOptions *options, RunSummary *summary,
                      Report *report) {
    Run run;
    Status status = run_open(&run, simulation, options, report);
    ATTEMPT(status, run_advance(&run, options->most_steps, INFINITY, report));
    return run_close(&run, status, summary, report);
}
