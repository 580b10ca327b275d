#include "sim/bench/bench.h"

#include "base/memory.h"
#include "base/timer.h"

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

static const char TAYLOR_BAR[] =
    "[simulation]\nspacing = 0.0001\nend_time = 10e-6\nsmoothing = 1.5\ngravity = 0\n"
    "[material copper]\nmodel = plastic\ndensity = 8930\nyoungs_modulus = 117e9\n"
    "poisson_ratio = 0.35\nyield_stress = 400e6\nhardening_modulus = 100e6\n"
    "[wall anvil]\nshape = box\nmin = -0.01 -0.01 -0.002\nmax = 0.01 0.01 0\n"
    "[body bar]\nmaterial = copper\nshape = cylinder\nfrom = 0 0 0\nto = 0 0 0.0324\n"
    "radius = 0.0032\nvelocity = 0 0 -227\n";

static const char WOOD[] = "[material wood]\nmodel = rigid\ndensity = 500\n";
static const char CRATE[] = "[body crate%d]\nmaterial = wood\nshape = box\nmin = 2.02 0.01 0.51\n"
                            "max = 2.1 0.09 0.59\noffset = %dcm %dcm 0cm\nfriction = 0.3\n";

Status bench_scene(Scene *scene, BenchCase which, Overrides overrides, Report *report) {
    enum { ROW = 10 };
    char text[sizeof DAM_BREAK + sizeof WOOD + ROW * ROW * (sizeof CRATE + 4)];
    char *end = stpcpy(text, which == BENCH_SOLID ? TAYLOR_BAR : DAM_BREAK);
    for (int k = 0; k < ROW * ROW && which == BENCH_FLOATING; k++) {
        end = stpcpy(end, k == 0 ? WOOD : "");
        end += sprintf(end, CRATE, k, 12 * (k % ROW), 10 * (k / ROW));
    }
    return scene_read_text(scene, "benchmark", text, overrides, report);
}

// Counted from kernels/physics/: floating-point operations for a list entry of the main segment,
// and the bytes of a particle's own fields that the pass reads or writes, in reals and others.
static const struct {
    double operations, reals, bytes;
} COSTS[STEP_PASSES] = {
    [PASS_FLUID_STRAIN] = {54, 18, 52}, [PASS_REFINED_STRAIN] = {73, 30, 52},
    [PASS_SOLID_STRAIN] = {97, 60, 52}, [PASS_WALL_PRESSURE] = {33, 5, 0},
    [PASS_FLUID_STRESS] = {27, 25, 52}, [PASS_REFINED_STRESS] = {80, 37, 52},
    [PASS_SOLID_STRESS] = {87, 45, 52},
};

// In this rank's rows of some classes, without the gaps between them.
static Status count_entries(Engine *engine, Class first, Class end, double *entries,
                            Report *report) {
    const NeighborLists *lists = &engine->state.lists;
    Device *device = engine->state.device;
    const size_t rows = lists->first_row[end] - lists->first_row[first];
    uint64_t *offsets = NULL;
    *entries = 0;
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

static Status describe_stages(Bench *bench, Engine *engine, const StageTimes *times,
                              Report *report) {
    static const char *const others[] = {"rigid", "tick", "sort", "list", "halo"};
    const double real = engine->model.double_precision ? sizeof(double) : sizeof(float);
    const double row = sizeof(uint64_t) + (SEGMENTS - 1) * sizeof(uint32_t);
    for (int s = 0; s < STAGE_COUNT; s++) {
        if (times->calls[s] == 0)
            continue;
        BenchStage *stage = &bench->stages[bench->stage_count++];
        *stage = (BenchStage){.calls = times->calls[s], .seconds = times->seconds[s]};
        if (s >= STEP_PASSES) {
            stage->name = others[s - STEP_PASSES];
            continue;
        }
        const PassInfo *pass = pass_info((Pass)s);
        stage->name = pass->name;
        if (COSTS[s].reals == 0) // It reads too little of each row for the count to hold.
            continue;
        double entries = 0;
        TRY(count_entries(engine, pass->kind, pass->kind + 1, &entries, report));
        stage->operations = entries * COSTS[s].operations;
        stage->bytes =
            entries * sizeof(uint32_t) +
            engine_held(engine, pass->kind) * (row + COSTS[s].reals * real + COSTS[s].bytes);
    }
    return STATUS_OK;
}

static Status average_ranks(Bench *bench, Ranks *ranks, const StageTimes *times, Report *report) {
    FOR_EACH (stage, bench->stages, bench->stage_count) {
        double sums[] = {stage->seconds, stage->bytes, stage->operations};
        TRY(ranks_sum(ranks, sums, COUNT_OF(sums), report));
        stage->seconds = sums[0] / ranks->count;
        stage->bytes = sums[1] / ranks->count;
        stage->operations = sums[2] / ranks->count;
    }
    double busy = times->seconds[STAGE_LIST];
    for (Pass pass = 0; pass < STEP_PASSES; pass++)
        busy += times->seconds[pass];
    double most[] = {busy, bench->share.step_bytes / fmax((double)bench->steps, 1),
                     bench->share.build_bytes / fmax((double)bench->list_builds - 1, 1)};
    TRY(ranks_most(ranks, most, COUNT_OF(most), report));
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
    const Layout layout = engine->layout;
    engine_close(engine);
    return engine_open(engine, &simulation->device, simulation->ranks, &simulation->setup.model,
                       &simulation->setup.particles, layout, report);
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
                     .wall_particles = engine->state.in_all[CLASS_WALL],
                     .share = engine_share_facts(engine)};
    const double peak_bytes = (double)device->peak_bytes;
    Tally tally;
    TRY(engine_tally(engine, ALL_BODIES, &tally, report));
    bench->lost = bench->particles - (uint32_t)tally.of[TALLY_PARTICLES];
    double sums[] = {0, peak_bytes};
    TRY(count_entries(engine, CLASS_FLUID, CLASS_WALL, &sums[0], report));
    TRY(ranks_sum(engine->ranks, sums, COUNT_OF(sums), report));
    bench->listed_neighbors = sums[0] / bench->particles;
    bench->peak_bytes = (size_t)sums[1];

    StageTimes times = {0};
    TRY(reopen(simulation, report));
    engine->times = &times;
    const Status status = run_to_end(simulation, most_steps, report);
    engine->times = NULL;
    TRY(status);
    TRY(describe_stages(bench, engine, &times, report));
    if (engine->ranks)
        TRY(average_ranks(bench, engine->ranks, &times, report));
    return ceilings_measure(device, &engine->driver->loads, &bench->ceilings, report);
}
