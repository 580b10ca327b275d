#include "sim/run/run.h"

#include "base/timer.h"
#include "output/json.h"
#include "sim/run/folder.h"
#include "sim/run/frames.h"
#include "sim/run/schedule.h"
#include "sim/run/tables.h"

#define WATCH_SECONDS 0.2

typedef struct {
    Simulation *simulation;
    const RunOptions *options;
    Tables tables;
    Frames frames;
    Schedule rows, pictures;
    double started;
} Run;

static Status write_row(Run *run, double time, Report *report) {
    TRY(tables_measure(&run->tables, &run->simulation->engine, report));
    schedule_mark(&run->rows, time);
    return tables_write_row(&run->tables, time, report);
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
static Status advance(Run *run, uint64_t most_steps, Report *report) {
    Engine *engine = &run->simulation->engine;
    const Clock *clock = &engine->clock;
    const double row = schedule_next(&run->rows);
    const double output = fmin(row, schedule_next(&run->pictures));
    if (clock->time + clock->dt >= row)
        TRY(tables_measure(&run->tables, engine, report));
    const uint64_t left = run->options->most_steps - clock->step;
    return simulation_advance(
        run->simulation, clock->step + (left < most_steps ? left : most_steps), output, report);
}

// Pauses change nothing in the simulation, so wall time may choose them.
static Status time_loop(Run *run, Ending *ending, Report *report) {
    const Clock *clock = &run->simulation->engine.clock;
    const RunOptions *options = run->options;
    TRY(simulation_start(run->simulation, report));
    TRY(write_what_is_due(run, report));
    *ending = RUN_FINISHED;
    while (clock->time < run->simulation->scene->end_time) {
        const double seconds = wall_seconds() - run->started;
        if (clock->step >= options->most_steps ||
            (options->watch && !options->watch(options->context, clock, seconds))) {
            *ending = RUN_STOPPED;
            break;
        }
        const double stride = fmin(WATCH_SECONDS * (double)clock->step / seconds, 1e6);
        TRY(advance(run, (uint64_t)stride + 1, report));
        TRY(write_what_is_due(run, report));
    }
    if (*ending == RUN_STOPPED && run->rows.last < clock->time)
        TRY(write_row(run, clock->time, report));
    if (*ending == RUN_STOPPED && run->pictures.interval > 0 && run->pictures.last < clock->time)
        TRY(write_frame(run, clock->time, report));
    return STATUS_OK;
}

void summary_print_json(FILE *stream, const Simulation *simulation, const RunSummary *summary) {
    static const char *const endings[] = {"finished", "stopped", "unstable"};
    const Device *device = &simulation->device;
    Json json = {.stream = stream};
    json_begin_object(&json, NULL);
    json_text(&json, "status", endings[summary->ending]);
    json_number(&json, "time", summary->time);
    json_integer(&json, "steps", (int64_t)summary->steps);
    json_integer(&json, "particles", summary->particles);
    json_integer(&json, "wall_particles", simulation->engine.state.of[CLASS_WALL].count);
    json_integer(&json, "lost", summary->lost);
    json_text(&json, "device", device->is_gpu ? "gpu" : "cpu");
    json_text(&json, "device_name", device->name);
    json_text(&json, "kernel", simulation_kernel_name(simulation));
    json_number(&json, "sound_speed", simulation->setup.model.sound_speed);
    json_integer(&json, "list_builds", (int64_t)simulation->engine.list_builds);
    json_number(&json, "loop_seconds", summary->loop_seconds);
    json_integer(&json, "peak_bytes", (int64_t)device->peak_bytes);
    json_text(&json, "version", SPUME_VERSION);
    json_end_object(&json);
}

static Status write_summary(Run *run, RunSummary *summary, Report *report) {
    Engine *engine = &run->simulation->engine;
    Tally tally;
    TRY(engine_tally(engine, ALL_BODIES, &tally, report));
    summary->time = fmin(engine->clock.time, run->simulation->scene->end_time);
    summary->steps = engine->clock.step;
    summary->particles = (uint32_t)tally.of[TALLY_PARTICLES];
    summary->lost = engine_body_particles(engine) - summary->particles;

    char path[PATH_SIZE];
    AtomicFile file;
    TRY(path_join(path, run->options->folder, "summary.json", report));
    TRY(atomic_file_open(&file, path, report));
    summary_print_json(file.stream, run->simulation, summary);
    return atomic_file_commit(&file, report);
}

static Status open_and_loop(Run *run, RunSummary *summary, Report *report) {
    const char *folder = run->options->folder;
    TRY(folder_clear(folder, report));
    TRY(tables_open(&run->tables, run->simulation, folder, report));
    TRY(frames_open(&run->frames, run->simulation, folder, report));
    run->started = wall_seconds();
    const Status status = time_loop(run, &summary->ending, report);
    summary->loop_seconds = wall_seconds() - run->started;
    if (status == STATUS_UNSTABLE)
        summary->ending = RUN_UNSTABLE;
    return status;
}

Status run_simulation(Simulation *simulation, const RunOptions *options, RunSummary *summary,
                      Report *report) {
    const Scene *scene = simulation->scene;
    Run run = {.simulation = simulation,
               .options = options,
               .rows = {.interval = scene->probe_interval, .end = scene->end_time},
               .pictures = {.interval = scene->frame_interval, .end = scene->end_time}};
    *summary = (RunSummary){0};
    const Status status = open_and_loop(&run, summary, report);

    // The first failure is the one to tell.
    Report later = {0};
    Report *closing = status == STATUS_OK ? report : &later;
    Status closed = frames_close(&run.frames, closing);
    const Status tables = tables_close(&run.tables, closed == STATUS_OK ? closing : &later);
    closed = closed == STATUS_OK ? tables : closed;
    if (closed == STATUS_OK && (status == STATUS_OK || status == STATUS_UNSTABLE))
        closed = write_summary(&run, summary, closing);
    return status != STATUS_OK ? status : closed;
}
