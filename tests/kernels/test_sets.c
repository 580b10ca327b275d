// Sets that grow and shrink: a source at one end of a channel, and a sink at the other.
#include "kernels/ranks/subdomain.h"
#include "sim/verify/verify.h"
#include "tests/support/folder.h"
#include "tests/support/rig.h"
#include "tests/support/runs.h"

enum { ROWS = 8, FIRST_COLUMNS = 10, LENGTH = 20, INLET = 2 };

#define SPACING 0.01
#define SPEED 1.0

// The fluid coasts, so that each layer's place is known. A stone rides in it, or else beside it.
#define CHANNEL(stone_y)                                                                           \
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 0.45\ngravity = 0\n"                 \
    "bounds_min = -1 -1\nbounds_max = 1 1\n[output]\ninterval = 0.05\nfields = all\n"              \
    "[material water]\nmodel = fluid\ndensity = 1000\nviscosity = 0.01\nsound_speed = 15\n"        \
    "[material rubber]\nmodel = elastic\ndensity = 1000\nyoungs_modulus = 1e5\npoisson_ratio = "   \
    "0.3\n"                                                                                        \
    "[body stream]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.1 0.08\nvelocity = 1 0\n"    \
    "[body stone]\nmaterial = rubber\nshape = box\nmin = 0.12 " stone_y "\nmax = 0.16 0.2\n"       \
    "[wall inlet]\nshape = box\nmin = -0.04 0\nmax = 0 0.08\n"                                     \
    "[probe flow]\ntype = velocity\nat = 0.08 0.04\n[probe size]\ntype = extent\nof = stream\n"

static const char CLEAR[] = CHANNEL("0.16"), BLOCKED[] = CHANNEL("0.06");

// Only the face towards the channel emits. Without `keeps_fluid`, the fluid's set starts empty.
static Status open_ends(Simulation *simulation, bool keeps_fluid, Report *report) {
    Setup *setup = &simulation->setup;
    HostParticles *host = &setup->particles;
    setup->model.features |= WITH_SET_CHANGES;
    setup->model.sink = (Box){{LENGTH * SPACING, -1, -1}, {1, 1, 1}};
    setup->parts[INLET].inflow_speed = SPEED;
    for (size_t i = 0; i < host->of[SET_WALL].count; i++) {
        const double x = host_get_vector(host, SET_WALL, FIELD_POSITION, i).x;
        host_set_vector(host, SET_WALL, FIELD_NORMAL, i, vec3(1, 0, 0));
        host_set(host, SET_WALL, FIELD_NORMAL, i, 3, -x / setup->model.h);
        // It has no volume, and holds nothing back.
        host_set(host, SET_WALL, FIELD_VELOCITY, i, 3, 0);
    }
    const Layout layout = simulation->engine.layout;
    const uint32_t next_id = simulation->engine.next_id;
    host->of[SET_FLUID].count = keeps_fluid ? host->of[SET_FLUID].count : 0;
    engine_close(&simulation->engine);
    TRY(engine_open_shared(&simulation->engine, &simulation->device, simulation->ranks,
                           &setup->model, host, layout, report));
    simulation->engine.next_id = next_id;
    return STATUS_OK;
}

// A rank may not assert. If this fails, the run that follows does.
static void start_dry(Simulation *simulation) {
    if (open_ends(simulation, false, &(Report){0}) != STATUS_OK)
        abort();
}

static void start_wet(Simulation *simulation) {
    if (open_ends(simulation, true, &(Report){0}) != STATUS_OK)
        abort();
    // The fluid that is there stands for the first layer.
    Engine *engine = &simulation->engine;
    const Assignment one = {.count = engine->state.present[SET_WALL],
                            .to = engine->state.of[SET_WALL].field[FIELD_EMITTED],
                            .base = 1};
    if (indexer_for(&simulation->device)->assign(&simulation->device, &one, &(Report){0}) !=
        STATUS_OK)
        abort();
}

// Layer n leaves the source at n spacings / speed, half a spacing ahead of it.
static void layers_come_and_go_on_time(void **state) {
    Rig *rig = rig_open(backend_of(state), CLEAR, NULL);
    start_dry(&rig->simulation);
    const uint32_t first_id = rig->engine->next_id;
    size_t bytes_when_full = 0;
    for (int layers = 1; layers <= 4 * LENGTH; layers += 7) {
        rig_run_to_time(rig, (layers - 0.75) * SPACING / SPEED);
        const double time = rig->engine->clock.time;
        HostParticles host = rig_download(rig);
        assert_int_equal(rig->engine->next_id, first_id + (uint32_t)(layers * ROWS));
        assert_int_equal(host.of[SET_FLUID].count, ROWS * (layers < LENGTH ? layers : LENGTH));
        assert_int_equal(rig->engine->sets[SET_FLUID].in_all, host.of[SET_FLUID].count);
        for (size_t i = 0; i < host.of[SET_FLUID].count; i++) {
            const uint32_t number = host_words(&host, SET_FLUID, FIELD_ID)[i] - first_id;
            const uint32_t layer = number / ROWS, row = number % ROWS;
            const Vec3 at = host_get_vector(&host, SET_FLUID, FIELD_POSITION, i);
            assert_near(at.x, SPEED * time + (0.5 - layer) * SPACING, 1e-4 * SPACING);
            assert_near(at.y, (row + 0.5) * SPACING, 1e-4 * SPACING);
        }
        host_particles_free(&host);
        bytes_when_full = layers <= 2 * LENGTH ? rig->device->bytes : bytes_when_full;
    }
    assert_true(rig->device->bytes <= bytes_when_full + bytes_when_full / 10);
    rig_close(rig);
}

// In one of these steps' list builds, a layer comes or goes.
static void every_stage_agrees_with_the_reference(void **state) {
    const Backend backend = backend_of(state);
    uint32_t added = 0;
    for (uint64_t step = 1; step <= 16; step++) {
        Rig *rig = rig_open(backend, BLOCKED, NULL);
        start_wet(&rig->simulation);
        const uint32_t first_id = rig->engine->next_id;
        Verdict verdict;
        assert_ok(
            verify_simulation(&rig->simulation, &(VerifyOptions){.step = step}, &verdict, &report));
        added = rig->engine->next_id - first_id;
        rig_close(rig);
    }
    assert_true(added >= ROWS);
}

static RunSummary run(Job job, int ranks, const char *folder) {
    RunSummary summary;
    job.folder = folder;
    assert_ok(job_run_by((Team){ranks, false}, &job, &summary, &report));
    return summary;
}

// The stops fall at every phase of the layers' coming, and the number of ranks changes at each.
static void three_ranks_and_resuming_change_no_byte(void **state) {
    const Backend backend = backend_of(state);
    char folder[PATH_SIZE], whole[PATH_SIZE], other[PATH_SIZE];
    temporary_folder_make(folder);
    assert_ok(path_join(whole, folder, "whole", &report));
    for (int is_dry = 0; is_dry <= 1; is_dry++) {
        Job job = {backend, BLOCKED, .tamper = is_dry ? start_dry : start_wet};
        const RunSummary summary = run(job, 0, whole);
        assert_int_equal(summary.lost, 0);
        assert_true(summary.particles > ROWS * FIRST_COLUMNS + 100);
        for (int way = 0; way < 3; way++) {
            assert_ok(path_join(other, folder, (const char[]){(char)('a' + 3 * is_dry + way), 0},
                                &report));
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
    }
    temporary_folder_remove(folder);
}

static void ids_that_run_out_stop_the_run(void **state) {
    Rig *rig = rig_open(backend_of(state), CLEAR, NULL);
    start_dry(&rig->simulation);
    rig->engine->next_id = INT32_MAX - 2 * ROWS;
    rig_run_to_time(rig, 1.5 * SPACING / SPEED);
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
        IN_MIXED(layers_come_and_go_on_time),
        ON_BOTH_AND_TILES(every_stage_agrees_with_the_reference),
        ON_BOTH(three_ranks_and_resuming_change_no_byte),
        WIDEST_CPU_CASE(ids_that_run_out_stop_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
