#include "sim/bench/bench.h"

#include "base/memory.h"
#include "base/timer.h"
#include "kernels/ranks/subdomain.h"

#include <stdio.h>
#include <string.h>

// tests/sim/test_commands.c holds this to scenes/kleefsman.ini.
static const char DAM_BREAK[] = "[simulation]\nspacing = 0.01\nend_time = 0.6\nsmoothing = 1.5\n"
                                "[material water]\nmodel = fluid\ndensity = 1000\n"
                                "sound_speed = 46.5\n"
                                "[wall tank]\nshape = box\nmin = 0 0 0\nmax = 3.22 1 1\n"
                                "hollow = yes\nopen = z+\n"
                                "[wall obstacle]\nshape = box\nmin = 0.6635 0.2985 0\n"
                                "max = 0.8245 0.7015 0.161\n"
                                "[body reservoir]\nmaterial = water\nshape = box\n"
                                "min = 1.992 0 0\nmax = 3.22 1 0.55\n";

// The dam break's variants. Each has keys for its fluid, and sections of its own.
static const char *const VARIANTS[][2] = {
    [BENCH_MUD] = {"viscosity = 1\nyield_stress = 20\n", ""},
    [BENCH_HEAT] = {"conductivity = 0.6\nspecific_heat = 4184\nexpansion = 2e-4\n",
                    "temperature = 300 + 50 * z\n"},
    [BENCH_TENSION] = {"surface_tension = 0.072\n", ""},
    [BENCH_AIR] = {"", "[material air]\npreset = air\n[body sky]\nmaterial = air\nshape = box\n"
                       "min = 0 0 0\nmax = 3.22 1 1\nwhere = x < 1.992 or z > 0.55\n"},
    [BENCH_WET] =
        {"", "[material sand]\nmodel = mohr_coulomb\ndensity = 1600\nyoungs_modulus = 1e6\n"
             "poisson_ratio = 0.3\nfriction_angle = 30\nporosity = 0.4\ngrain_size = 0.001\n"
             "[body bank]\nmaterial = sand\nshape = box\nmin = 1.992 0 0\nmax = 3.22 1 0.55\n"},
};

// Its material's keys end before the first wall.
static void write_variant(char *text, BenchCase which) {
    const char *walls = strstr(DAM_BREAK, "[wall");
    (void)sprintf(text, "%.*s%s%s%s", (int)(walls - DAM_BREAK), DAM_BREAK, VARIANTS[which][0],
                  walls, VARIANTS[which][1]);
}

static const char TAYLOR_BAR[] =
    "[simulation]\nspacing = 0.0001\nend_time = 10e-6\nsmoothing = 1.5\ngravity = 0\n"
    "[material copper]\nmodel = plastic\ndensity = 8930\nyoungs_modulus = 117e9\n"
    "poisson_ratio = 0.35\nyield_stress = 400e6\nhardening_modulus = 100e6\n"
    "[wall anvil]\nshape = box\nmin = -0.01 -0.01 -0.002\nmax = 0.01 0.01 0\n"
    "[body bar]\nmaterial = copper\nshape = cylinder\nfrom = 0 0 0\nto = 0 0 0.0324\n"
    "radius = 0.0032\nvelocity = 0 0 -227\n";

// Water runs along a flume at 1 m/s. Its ends are either open or joined.
static const char CHANNEL[] =
    "[simulation]\nspacing = 0.01\nend_time = 0.5\n%s"
    "[material water]\npreset = water\nsound_speed = 35\n"
    "[wall flume]\nshape = box\nmin = 0 0 0\nmax = 4 0.6 0.5\nhollow = yes\nopen = x- x+ z+\n"
    "[body stream]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 4 0.6 0.4\nvelocity = 1 0 "
    "0\n";
static const char OPEN_ENDS[] =
    "[inlet in]\nmin = 0 0 0\nmax = 0 0.6 0.5\nmaterial = water\nvelocity_x = 1\nlevel = 0.4\n"
    "[outlet out]\nmin = 4 0 0\nmax = 4 0.6 0.5\nlevel = 0.4\n";

static const char WOOD[] = "[material wood]\nmodel = rigid\ndensity = 500\n";
static const char CRATE[] = "[body crate%d]\nmaterial = wood\nshape = box\nmin = 2.02 0.01 0.51\n"
                            "max = 2.1 0.09 0.59\noffset = %dcm %dcm 0cm\nfriction = 0.3\n";

// The first row of crates, and one more, make a raft with a line at each end and at its bend.
static const char HINGE[] = "[joint hinge%d]\ntype = hinge\nof = crate%d\nto = crate%d\n"
                            "at = %dcm %dcm 55cm\naxis = %s\ndamping = 0.001\nlimits = -30 30\n";
static const char LINE[] =
    "[line line%d]\nfrom = %dcm 90cm 0cm\nto = %dcm %dcm 51cm\nto_body = crate%d\n"
    "length = 1.2\nstiffness = 1000\nmass_per_length = 0.02\ndiameter = 0.002\nseabed = 0\n";

enum { ROW = 10 };

static void add_raft(char *end) {
    for (int k = 1; k < ROW; k++)
        end += sprintf(end, HINGE, k, k, k - 1, 200 + 12 * k, 5, "0 1 0");
    end += sprintf(end, HINGE, ROW, 2 * ROW - 1, ROW - 1, 194 + 12 * ROW, 10, "1 0 0");
    static const int moored[] = {0, ROW - 1, 2 * ROW - 1};
    FOR_EACH (crate, moored, COUNT_OF(moored)) {
        const int x = 206 + 12 * (*crate % ROW);
        end += sprintf(end, LINE, *crate, x, x, 5 + 10 * (*crate / ROW), *crate);
    }
}

Status bench_scene(Scene *scene, BenchCase which, Overrides overrides, Report *report) {
    char text[sizeof DAM_BREAK + sizeof WOOD + ROW * ROW * (sizeof CRATE + 4) +
              ROW * (sizeof HINGE + 16) + 3 * (sizeof LINE + 16)];
    char *end = stpcpy(text, which == BENCH_SOLID ? TAYLOR_BAR : DAM_BREAK);
    if (which == BENCH_CHANNEL || which == BENCH_PERIODIC)
        (void)sprintf(text, CHANNEL, which == BENCH_CHANNEL ? OPEN_ENDS : "periodic_x = 0 4\n");
    for (int k = 0; k < ROW * ROW && (which == BENCH_FLOATING || which == BENCH_MOORED); k++) {
        end = stpcpy(end, k == 0 ? WOOD : "");
        end += sprintf(end, CRATE, k, 12 * (k % ROW), 10 * (k / ROW));
    }
    if (which >= BENCH_MUD)
        write_variant(text, which);
    if (which == BENCH_MOORED)
        add_raft(end);
    return scene_read_text(scene, "benchmark", text, overrides, report);
}

// Waits for the device before and after each stage and phase. Phases follow the schedule's stages.
typedef struct {
    Monitor monitor;
    double seconds[MOST_TIMED];
    uint64_t calls[MOST_TIMED];
} Timer;

static Status clock_in(Monitor *monitor, Engine *engine, ptrdiff_t entry, bool ends,
                       Report *report) {
    Timer *timer = (Timer *)monitor;
    TRY(engine->state.device->ops->wait(engine->state.device, report));
    timer->seconds[entry] += ends ? wall_seconds() : -wall_seconds();
    timer->calls[entry] += ends;
    return STATUS_OK;
}

static Status begin_phase(Monitor *monitor, Engine *engine, Phase phase, Report *report) {
    return clock_in(monitor, engine, MOST_STAGES + phase, false, report);
}

static Status end_phase(Monitor *monitor, Engine *engine, Phase phase, Report *report) {
    return clock_in(monitor, engine, MOST_STAGES + phase, true, report);
}

static Status time_stage(Monitor *monitor, Engine *engine, const Stage *stage, Rows rows,
                         Report *report) {
    TRY(clock_in(monitor, engine, stage - engine->schedule.stages, false, report));
    TRY(engine_launch(engine, stage, rows, RUN_FUSED, NULL, report));
    return clock_in(monitor, engine, stage - engine->schedule.stages, true, report);
}

// In this rank's rows of some sets, without the gaps between them.
static Status count_entries(Engine *engine, SetId first, SetId end, double *entries,
                            Report *report) {
    const NeighborLists *lists = &engine->state.lists;
    Device *device = engine->state.device;
    const size_t rows = lists->first_row[end] - lists->first_row[first];
    uint64_t *offsets = NULL;
    *entries = 0;
    for (SetId set = first; set < end; set++)
        *entries += lists->of[set].is_tiled ? (double)lists->of[set].entries : 0;
    if (rows == 0)
        return STATUS_OK;
    TRY(NEW(offsets, rows + 1, report));
    const Status status = device->ops->download(
        device, offsets, (const uint64_t *)lists->offsets.data + lists->first_row[first],
        (rows + 1) * sizeof *offsets, report);
    for (size_t r = 0; r < rows; r++)
        *entries += (double)(offsets[r + 1] - row_start(offsets[r]));
    free(offsets);
    return status;
}

// Stages that share a name count as one.
static BenchStage *add_time(Bench *bench, const char *name, const Timer *timer, ptrdiff_t entry) {
    if (bench->stage_count == 0 || strcmp(bench->stages[bench->stage_count - 1].name, name) != 0)
        bench->stages[bench->stage_count++] = (BenchStage){name, .calls = timer->calls[entry]};
    bench->stages[bench->stage_count - 1].seconds += timer->seconds[entry];
    return &bench->stages[bench->stage_count - 1];
}

static Status describe_stages(Bench *bench, Engine *engine, const Timer *timer, Report *report) {
    static const char *const phases[PHASE_COUNT] = {"tick", "sort", "list", "halo"};
    const double row = sizeof(uint64_t) + (SEGMENTS - 1) * sizeof(uint32_t);
    FOR_EACH (stage, engine->schedule.stages, engine->schedule.count) {
        if (!stops_at_halt(stage))
            continue;
        BenchStage *timed = add_time(bench, stage->name, timer, stage - engine->schedule.stages);
        if (stage->reals == 0)
            continue;
        double entries = 0;
        TRY(count_entries(engine, stage->over, stage->over + 1, &entries, report));
        timed->operations = entries * stage->operations;
        const bool is_tiled = engine->state.lists.of[stage->over].is_tiled;
        timed->bytes = entries * (is_tiled ? ENTRY_BITS / 8.0 : sizeof(uint32_t)) +
                       engine_held(engine, stage->over) *
                           ((is_tiled ? 0 : row) +
                            stage->reals * (double)engine_real_bytes(engine) + stage->bytes);
    }
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        if (timer->calls[MOST_STAGES + phase] > 0)
            add_time(bench, phases[phase], timer, MOST_STAGES + phase);
    return STATUS_OK;
}

static Status average_ranks(Bench *bench, Ranks *ranks, const Timer *timer, Report *report) {
    FOR_EACH (stage, bench->stages, bench->stage_count) {
        double sums[] = {stage->seconds, stage->bytes, stage->operations};
        TRY(ranks_sum(ranks, sums, COUNT_OF(sums), report));
        stage->seconds = sums[0] / ranks->count;
        stage->bytes = sums[1] / ranks->count;
        stage->operations = sums[2] / ranks->count;
    }
    double busy = timer->seconds[MOST_STAGES + PHASE_LIST];
    FOR_EACH (seconds, timer->seconds, MOST_STAGES)
        busy += *seconds;
    double most[] = {busy, bench->share.step_bytes / fmax((double)bench->steps, 1),
                     bench->share.build_bytes / fmax((double)bench->list_builds - 1, 1)};
    TRY(ranks_max(ranks, most, COUNT_OF(most), report));
    TRY(ranks_sum(ranks, &busy, 1, report));
    bench->timed_imbalance = most[0] * ranks->count / busy;
    bench->share.step_bytes = most[1];
    bench->share.build_bytes = most[2];
    return STATUS_OK;
}

static Status run_to_end(Simulation *simulation, uint64_t most_steps, Report *report) {
    const Clock *clock = &simulation->engine.clock;
    const double end = simulation->scene->end_time;
    TRY(simulation_start(simulation, report));
    while (clock->time < end && clock->step < most_steps)
        TRY(simulation_advance(simulation, most_steps, end, report));
    return STATUS_OK;
}

static Status reopen(Simulation *simulation, Report *report) {
    Engine *engine = &simulation->engine;
    const Layout layout = engine->asked_layout;
    engine_close(engine);
    return engine_open_shared(engine, &simulation->device, simulation->ranks,
                              &simulation->setup.model, &simulation->setup.particles, layout,
                              report);
}

Status bench_run(Bench *bench, Simulation *simulation, uint64_t most_steps, Report *report) {
    Engine *engine = &simulation->engine;
    Device *device = &simulation->device;
    TRY(device->ops->wait(device, report));
    TRY(ranks_agree(engine->ranks, STATUS_OK, report));
    const double started = wall_seconds();
    TRY(run_to_end(simulation, most_steps, report));
    *bench = (Bench){.loop_seconds = wall_seconds() - started,
                     .time = engine->clock.time,
                     .steps = engine->clock.step,
                     .list_builds = engine->list_builds,
                     .particles = engine_body_particles(engine),
                     .wall_particles = engine->sets[SET_WALL].in_all,
                     .share = engine_subdomain_facts(engine)};
    const double peak_bytes = (double)device->peak_bytes;
    Totals totals;
    TRY(engine_totals(engine, ALL_BODIES, &totals, report));
    bench->lost = (uint32_t)engine_lost(engine, &totals);
    bench->particles = (uint32_t)totals.of[TOTAL_PARTICLES] + bench->lost; // without the buffers
    double sums[] = {0, peak_bytes};
    TRY(count_entries(engine, SET_FLUID, SET_WALL, &sums[0], report));
    TRY(ranks_sum(engine->ranks, sums, COUNT_OF(sums), report));
    bench->listed_neighbors = sums[0] / bench->particles;
    bench->peak_bytes = (size_t)sums[1];

    Timer timer = {.monitor = {time_stage, begin_phase, end_phase}};
    TRY(reopen(simulation, report));
    engine->monitor = &timer.monitor;
    const Status status = run_to_end(simulation, most_steps, report);
    engine->monitor = NULL;
    TRY(status);
    TRY(describe_stages(bench, engine, &timer, report));
    if (engine->ranks)
        TRY(average_ranks(bench, engine->ranks, &timer, report));
    return ceilings_measure(device, &engine->driver->loads, &bench->ceilings, report);
}
