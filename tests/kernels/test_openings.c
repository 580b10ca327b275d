// Inlets and outlets: particles that come and go.
#include "sim/verify/verify.h"
#include "tests/support/folder.h"
#include "tests/support/rig.h"
#include "tests/support/runs.h"

enum { ROWS = 8, LENGTH = 20 };

#define SPACING 0.01

// A stream of 1 m/s coasts from an inlet to an outlet, so that each layer's place is known.
static const char CLEAR[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\ngravity = 0\n"
    "[material water]\nmodel = fluid\ndensity = 1000\n"
    "[inlet feed]\nmin = 0 0\nmax = 0 0.08\nmaterial = water\nvelocity_x = 1\n"
    "[outlet drain]\nmin = 0.2 -0.1\nmax = 0.2 0.2\n"
    "[probe in]\ntype = flow\nof = feed\n[probe out]\ntype = flow\nof = drain\n"
    "[probe back]\ntype = flow\ncenter = 0.1 0.04\nradius = 0.1\nnormal = -1 1\n"
    "[probe half]\ntype = volume\nshape = box\nmin = 0 0\nmax = 0.1 1\nwhere = y < 0.04\n";

// A flume that starts dry fills from both ends, and carries a stone along.
static const char FLUME[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 0.25\n[output]\ninterval = "
    "0.05\nfields = all\n"
    "[material water]\npreset = water\nturbulence = les\n[material wood]\nmodel = rigid\ndensity = "
    "600\n"
    "[wall bed]\nshape = box\nmin = 0 -0.04\nmax = 0.24 0\nroughness = 0.001\n"
    "[body stone]\nmaterial = wood\nshape = box\nmin = 0.1 0\nmax = 0.14 0.04\n"
    "[inlet feed]\nmin = 0 0\nmax = 0 0.12\nmaterial = water\nflow = 0.04\n"
    "[outlet sea]\nmin = 0.24 0\nmax = 0.24 0.12\nlevel = 0.05\n"
    "[probe out]\ntype = flow\nof = sea\n[probe held]\ntype = volume\nshape = box\nmin = 0 0\nmax "
    "= 1 1\n";

static void layers_come_and_go_on_time(void **state) {
    Rig *rig = rig_open(backend_of(state), CLEAR, NULL);
    size_t bytes_when_full = 0;
    for (int layers = 1; layers <= 4 * LENGTH; layers += 7) {
        const Outcome outcome = rig_read(rig, (layers - 0.25) * SPACING);
        const double time = rig->engine->clock.time, *totals = outcome.all.of;
        const int gone = layers < LENGTH ? 0 : layers - LENGTH;
        assert_int_equal(totals[TOTAL_ENTERED], ROWS * layers);
        assert_int_equal(totals[TOTAL_LEFT], ROWS * gone);
        assert_int_equal(totals[TOTAL_PARTICLES], ROWS * (layers - gone));
        assert_near(outcome.probes[0], 0.08, layers > 1 ? 1e-5 : 0.02);
        assert_near(outcome.probes[1], 0.08 * time, 0.2 * 0.08 * SPACING);
        if (gone > 1) {
            assert_near(outcome.probes[2], 0.08, 1e-4);
            assert_near(outcome.probes[3], 0.08 * (time - 0.2), 1e-5);
            assert_near(outcome.probes[4], -0.08, 0.005);
            assert_near(outcome.probes[5], -0.08 * (time - 0.1), 1e-4);
            assert_near(outcome.probes[6], 0.1 * 0.04, 1e-9);
        }
        HostParticles host = rig_download(rig);
        for (size_t i = 0; i < host.of[SET_FLUID].count; i++) {
            const Vec3 at = host_get_vector(&host, SET_FLUID, FIELD_POSITION, i);
            assert_near(remainder((at.x - time) / SPACING + 0.5, 1), 0, 0.01);
            assert_near(remainder(at.y / SPACING + 0.5, 1), 0, 0.01);
        }
        host_particles_free(&host);
        bytes_when_full = layers <= 2 * LENGTH ? rig->device->bytes : bytes_when_full;
    }
    assert_true(rig->device->bytes <= bytes_when_full + bytes_when_full / 10);
    rig_close(rig);
}

// The hole is cut through a closed face, and neither it nor the flow suits the lattice.
static void a_tilted_round_inlet_gives_its_discharge(void **state) {
    Rig *rig =
        rig_open(backend_of(state),
                 "[simulation]\nspacing = 0.02\nend_time = 1\n[material water]\npreset = water\n"
                 "[wall tank]\nshape = box\nmin = 0 -0.15 -0.1\nmax = 0.3 0.15 0.3\nhollow = "
                 "yes\nangle = 30\npivot = 0 0 0\n"
                 "[inlet pipe]\ncenter = 0 0 0.013\nradius = 0.053\nnormal = 0.8660254 0.5 "
                 "0\nmaterial = water\nflow = 15 l/s\n"
                 "[probe held]\ntype = volume\nshape = sphere\ncenter = 0 0 0\nradius = 1\n",
                 NULL);
    const Outcome outcome = rig_read(rig, 0.4);
    assert_near(outcome.probes[0], 0.015 * rig->engine->clock.time, 0.01 * 0.006);
    assert_int_equal(engine_lost(rig->engine, &outcome.all), 0);
    rig_close(rig);
}

// A slot's jet contracts to 0.61 of its width. One that meets a given pressure in the slot lies
// between that and no contraction. It would choke if the buffer did not speed up.
static void a_tank_drains_through_a_hole(void **state) {
    for (int is_free = 0; is_free <= 1; is_free++) {
        Rig *rig =
            rig_open(backend_of(state),
                     "[simulation]\ndimensions = 2\nspacing = 0.25\nend_time = 2\n[material "
                     "water]\npreset = water\n"
                     "[wall tank]\nshape = box\nmin = 0 0\nmax = 10 6\nhollow = yes\nopen = y+\n"
                     "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 10 6\n"
                     "[outlet hole]\nmin = 4 0\nmax = 6 0\n[probe q]\ntype = flow\nof = "
                     "hole\n[probe head]\ntype = level\nat = 1\n",
                     is_free ? NULL : "outlet.hole.pressure=0", NULL);
        const Outcome mean = rig_read_mean(rig, 0.8, 1.2);
        assert_near(mean.probes[0] / (2 * sqrt(2 * 9.81 * mean.probes[2])), is_free ? 0.61 : 0.8,
                    is_free ? 0.08 : 0.19);
        rig_close(rig);
    }
}

#define STILL                                                                                      \
    "[simulation]\ndimensions = 2\nspacing = 0.04\nend_time = 9\n[material water]\npreset = "      \
    "water\n"

// Over a broad crest, q = sqrt(g) (2 H / 3)^1.5.
static void a_reservoir_feeds_a_dry_channel_at_the_critical_flow(void **state) {
    skip_under_asan();
    Rig *rig = rig_open(backend_of(state),
                        STILL "[wall bed]\nshape = box\nmin = 0 -0.3\nmax = 1.23 0\n"
                              "[outlet lake]\nmin = 0 0\nmax = 0 1\nlevel = 0.52\n[outlet "
                              "brink]\nmin = 1.23 0\nmax = 1.23 1\n"
                              "[probe q]\ntype = flow\nof = lake\n",
                        NULL);
    assert_near(-rig_read_mean(rig, 3.5, 4).probes[0], 0.639, 0.04);
    rig_close(rig);
}

static void a_log_floats_out_undisturbed(void **state) {
    Rig *rig = rig_open(
        backend_of(state),
        STILL
        "[material wood]\nmodel = rigid\ndensity = 500\n"
        "[wall bed]\nshape = box\nmin = 0 -0.3\nmax = 1.2 0\n"
        "[body river]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 1.2 0.4\nvelocity = 1 0\n"
        "[body log]\nmaterial = wood\nshape = box\nmin = 0.6 0.32\nmax = 1 0.48\nvelocity = 1 0\n"
        "[inlet up]\nmin = 0 0\nmax = 0 1\nmaterial = water\nflow = 0.4\n[outlet down]\nmin = 1.2 "
        "0\nmax = 1.2 1\nlevel = 0.4\n"
        "[probe log]\ntype = track\nof = log\n",
        NULL);
    const Outcome outcome = rig_read(rig, 0.45);
    assert_near(outcome.probes[0], 0.8 + rig->engine->clock.time, 0.02);
    assert_near(outcome.probes[1], 0.4, 0.02);
    rig_close(rig);
}

static void a_pump_draws_its_discharge(void **state) {
    skip_under_asan();
    Rig *rig =
        rig_open(backend_of(state),
                 STILL "[wall tank]\nshape = box\nmin = 0 0\nmax = 1.2 1\nhollow = yes\n"
                       "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 1.2 0.8\n"
                       "[inlet pump]\nmin = 0.45 0\nmax = 0.78 0\nmaterial = water\nflow = "
                       "-0.3\n[probe q]\ntype = flow\nof = pump\n",
                 NULL);
    const double before = rig_read(rig, 1).probes[1], then = rig->engine->clock.time;
    const double drawn = before - rig_read(rig, 2).probes[1];
    assert_near(drawn / (rig->engine->clock.time - then), 0.3, 0.008);
    rig_close(rig);
}

static void every_stage_agrees_with_the_reference(void **state) {
    for (uint64_t step = 1; step <= 160; step += 53) {
        Rig *rig = rig_open(backend_of(state), FLUME, NULL);
        Verdict verdict;
        assert_ok(
            verify_simulation(&rig->simulation, &(VerifyOptions){.step = step}, &verdict, &report));
        rig_close(rig);
    }
}

static RunSummary run(Job job, int ranks, const char *folder) {
    RunSummary summary;
    job.folder = folder;
    assert_ok(job_run_by((Team){ranks, false}, &job, &summary, &report));
    return summary;
}

// The stops fall at every phase of the layers' coming, and the number of ranks changes at each.
static void three_ranks_and_resuming_change_no_byte(void **state) {
    char folder[PATH_SIZE], whole[PATH_SIZE], other[PATH_SIZE];
    temporary_folder_make(folder);
    assert_ok(path_join(whole, folder, "whole", &report));
    Job job = {backend_of(state), .scene = FLUME};
    const RunSummary summary = run(job, 0, whole);
    assert_int_equal(summary.lost, 0);
    assert_true(summary.particles > 100);
    for (int way = 0; way < 3; way++) {
        assert_ok(path_join(other, folder, (const char[]){(char)('a' + way), 0}, &report));
        job.steps = way == 0 ? 0 : 37;
        job.resume = way > 0;
        RunSummary part = {.ending = RUN_STOPPED};
        for (int turn = 0; part.ending == RUN_STOPPED; turn++)
            part = run(job, way == 0 ? 3 : way == 1 ? 0 : (int[]){3, 0, 2}[turn % 3], other);
        assert_int_equal(part.particles, summary.particles);
        assert_int_equal(part.lost, 0);
        if (way == 1)
            assert_same_outputs(whole, other);
        else
            assert_same_frames(whole, other);
    }
    temporary_folder_remove(folder);
}

static void limit_memory(Simulation *simulation) {
    simulation->engine.most_bytes = 1;
}

static void a_run_that_fills_the_memory_can_be_resumed(void **state) {
    char folder[PATH_SIZE], whole[PATH_SIZE], other[PATH_SIZE];
    temporary_folder_make(folder);
    assert_ok(path_join(whole, folder, "whole", &report));
    assert_ok(path_join(other, folder, "other", &report));
    Job job = {backend_of(state), FLUME, .folder = other, .tamper = limit_memory};
    RunSummary summary;
    Report why = {0};
    assert_int_equal(job_run(&job, &summary, &why), STATUS_RESOURCE);
    assert_says(why.message, "--resume");
    job.tamper = NULL;
    run(job, 0, whole);
    job.resume = true;
    run(job, 0, other);
    assert_same_frames(whole, other);
    temporary_folder_remove(folder);
}

static void ids_that_run_out_stop_the_run(void **state) {
    Rig *rig = rig_open(backend_of(state), CLEAR, NULL);
    rig->engine->next_id = INT32_MAX - 10 * ROWS;
    rig_run_to_time(rig, SPACING);
    Report why = {0};
    assert_int_equal(simulation_advance(&rig->simulation, UINT64_MAX, 1, &why), STATUS_RESOURCE);
    assert_says(why.message, "used up");
    rig_close(rig);
}

// An argument is a pattern for the cases to run.
int main(int count, char **arguments) {
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        ON_BOTH_AND_TILES(layers_come_and_go_on_time),
        ON_BOTH(a_tilted_round_inlet_gives_its_discharge),
        ON_BOTH(a_tank_drains_through_a_hole),
        ON_BOTH(a_reservoir_feeds_a_dry_channel_at_the_critical_flow),
        ON_BOTH(a_log_floats_out_undisturbed),
        ON_BOTH(a_pump_draws_its_discharge),
        ON_BOTH_AND_TILES(every_stage_agrees_with_the_reference),
        ON_BOTH(three_ranks_and_resuming_change_no_byte),
        ON_BOTH(a_run_that_fills_the_memory_can_be_resumed),
        WIDEST_CPU_CASE(ids_that_run_out_stop_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
