// What must not change the result: fusing, repeating, threads, order, list builds and output.
#include "sim/run/run.h"
#include "tests/support/folder.h"
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

enum { LONG_RUN = 200, SHORT_RUN = 30 };

#define ROUNDING 1e-8 // spacings, after a long run in double

// Runs from the start. The caller frees the result.
static HostParticles result_of(Rig *rig, uint64_t steps) {
    rig_reload(rig);
    rig_run_to_step(rig, steps);
    return rig_download(rig);
}

static void assert_ends_as(Rig *rig, const HostParticles *expected, FieldSet fields) {
    HostParticles found = rig_download(rig);
    assert_same_bytes(expected, &found, fields);
    host_particles_free(&found);
}

static void assert_ends_near(Rig *rig, size_t scene, const HostParticles *expected,
                             double spacings) {
    HostParticles found = rig_download(rig);
    const double apart = largest_difference(expected, &found, FIELD_POSITION) / rig->model->spacing;
    if (!(apart <= spacings))
        fail_with("scene %zu: positions differ by %g spacings, over %g", scene, apart, spacings);
    host_particles_free(&found);
}

// A monitor that waits after each half of each stage.
typedef struct {
    Monitor monitor;
    void *sums;
} Halving;

static Status run_in_halves(Monitor *monitor, Engine *engine, const Stage *stage, Rows rows,
                            Report *report) {
    Device *device = engine->state.device;
    if (stage->kind != OVER_PAIRS)
        return engine_launch(engine, stage, rows, RUN_FUSED, NULL, report);
    for (PassMode mode = RUN_SUMS; mode <= RUN_FINISH; mode++) {
        TRY(engine_launch(engine, stage, rows, mode, ((Halving *)monitor)->sums, report));
        TRY(device->ops->wait(device, report));
    }
    return STATUS_OK;
}

static Status wait_at_phase(Monitor *monitor, Engine *engine, Phase phase, Report *report) {
    (void)monitor, (void)phase;
    return engine->state.device->ops->wait(engine->state.device, report);
}

static void the_fused_step_equals_its_stages(void **state) {
    const Backend backend = backend_of(state);
    for (size_t s = 0; s < SCENE_COUNT; s++) {
        Rig *rig = rig_open(backend, EVERY_SCENE[s], NULL);
        HostParticles fused = result_of(rig, SHORT_RUN);
        const size_t rows = engine_body_particles(rig->engine) + fused.of[SET_WALL].count;
        Buffer sums = {0};
        assert_ok(buffer_reserve(rig->device, &sums, rows * sizeof(double[MOST_SUMS]), 0, &report));
        rig_reload(rig);
        Halving halving = {{run_in_halves, wait_at_phase, wait_at_phase}, sums.data};
        rig->engine->monitor = &halving.monitor;
        rig_run_to_step(rig, SHORT_RUN);
        // On a GPU the finish is compiled twice, and each copy may fuse other multiplications.
        if (rig->device->is_gpu)
            assert_ends_near(rig, s, &fused, backend.double_precision ? 1e-11 : 1e-4);
        else
            assert_ends_as(rig, &fused, ALL_FIELDS);
        buffer_release(rig->device, &sums);
        host_particles_free(&fused);
        rig_close(rig);
    }
}

static void ten_runs_give_the_same_bytes(void **state) {
    skip_under_asan();
    Backend backend = backend_of(state);
    backend.machine.threads = 2;
    const char *const scenes[] = {SPLASH_SCENE, BLOCKS_SCENE};
    const char *spacing = backend.machine.device == DEVICE_GPU ? "simulation.spacing=0.001"
                                                               : "simulation.spacing=0.007";
    for (size_t s = 0; s < COUNT_OF(scenes); s++) {
        Rig *rig = rig_open(backend, scenes[s], spacing, NULL);
        HostParticles first = result_of(rig, SHORT_RUN);
        for (int run = 1; run < 10; run++) {
            rig_reload(rig);
            rig_run_to_step(rig, SHORT_RUN);
            assert_ends_as(rig, &first, ALL_FIELDS);
        }
        host_particles_free(&first);
        rig_close(rig);
    }
}

// With enough particles for the sort to use its threads too.
static void threads_do_not_change_the_bytes(void **state) {
    skip_under_asan();
    const Backend backend = backend_of(state);
    const char *const scenes[] = {SPLASH_SCENE, BLOCKS_SCENE};
    for (size_t s = 0; s < COUNT_OF(scenes); s++) {
        Rig *rig = rig_open(backend, scenes[s], "simulation.spacing=0.0018", NULL);
        assert_true(engine_body_particles(rig->engine) > 4096);
        rig->model->list_steps = 4;
        HostParticles alone = result_of(rig, 10);
        for (rig->device->threads = 2; rig->device->threads <= 3; rig->device->threads++) {
            rig_reload(rig);
            rig_run_to_step(rig, 10);
            assert_ends_as(rig, &alone, ALL_FIELDS);
        }
        host_particles_free(&alone);
        rig_close(rig);
    }
}

static void swap_particles(HostParticles *host, SetId set, size_t i, size_t j) {
    for (Field f = 0; f < FIELD_COUNT; f++) {
        char *data = host->of[set].field[f];
        const size_t bytes = field_bytes(f, host->double_precision);
        for (size_t k = 0; data && k < bytes; k++) {
            const char held = data[i * bytes + k];
            data[i * bytes + k] = data[j * bytes + k];
            data[j * bytes + k] = held;
        }
    }
}

static void the_input_order_changes_only_rounding(void **state) {
    skip_under_asan();
    const Backend backend = backend_of(state);
    uint64_t seed = 4;
    for (size_t s = 0; s < SCENE_COUNT; s++) {
        Rig *rig = rig_open(backend, EVERY_SCENE[s], NULL);
        HostParticles ordered = result_of(rig, LONG_RUN);
        for (SetId set = 0; set < SET_COUNT; set++)
            for (size_t left = rig->particles->of[set].count; left > 1; left--)
                swap_particles(rig->particles, set, left - 1,
                               (size_t)(random_unit(&seed) * (double)left));
        rig_reload(rig);
        rig_run_to_step(rig, LONG_RUN);
        assert_ends_near(rig, s, &ordered, ROUNDING);
        host_particles_free(&ordered);
        rig_close(rig);
    }
}

static void the_list_interval_changes_only_rounding(void **state) {
    skip_under_asan();
    const Backend backend = backend_of(state);
    static const uint32_t intervals[] = {0, 7}; // automatic, and forced
    for (size_t s = 0; s < SCENE_COUNT; s++) {
        Rig *rig = rig_open(backend, EVERY_SCENE[s], NULL);
        // Particles split, and vapour's reach grows, when the lists are built.
        if (rig->model->features & (WITH_RESAMPLING | WITH_VARYING_H)) {
            rig_close(rig);
            continue;
        }
        rig->model->list_steps = 1;
        HostParticles every_step = result_of(rig, LONG_RUN);
        assert_true(rig->engine->list_builds >= LONG_RUN);
        for (size_t k = 0; k < COUNT_OF(intervals); k++) {
            rig->model->list_steps = intervals[k];
            rig_reload(rig);
            rig_run_to_step(rig, LONG_RUN);
            assert_true(rig->engine->list_builds < 2 * LONG_RUN / 3);
            assert_ends_near(rig, s, &every_step, ROUNDING);
        }
        host_particles_free(&every_step);
        rig_close(rig);
    }
}

static void output_and_pauses_do_not_change_the_bytes(void **state) {
    enum { STEPS = 80 };
    const FieldSet of_probes = BIT_OF(LOAD) | BIT_OF(WALL_REACTION) | BIT_OF(NEAREST_WALL) |
                               BIT_OF(SECOND_WALL) | BIT_OF(COVER_EXCESS) | BIT_OF(WALL_IMPULSE);
    const Backend backend = backend_of(state);
    const char *const scenes[] = {SPLASH_SCENE, ROLLING_SCENE, BLOCKS_SCENE};
    for (size_t s = 0; s < COUNT_OF(scenes); s++) {
        Rig *rig = rig_open(backend, scenes[s], NULL);
        HostParticles unbroken = result_of(rig, STEPS);
        const double time = rig->engine->clock.time;

        rig_reload(rig);
        for (uint64_t step = 1; step <= STEPS; step++)
            rig_run_to_step(rig, step);
        assert_ends_as(rig, &unbroken, ALL_FIELDS);

        char folder[PATH_SIZE];
        temporary_folder_make(folder);
        rig->scene.frame_interval = time / 2.7;
        rig->scene.probe_interval = time / 23.1;
        rig_reload(rig);
        Folder output = {0};
        assert_ok(path_copy(output.path, folder, &report));
        const RunOptions options = {.folder = &output, .most_steps = STEPS};
        RunSummary summary;
        assert_ok(run_simulation(&rig->simulation, &options, &summary, &report));
        temporary_folder_remove(folder);
        assert_near(summary.time, time, 0);
        assert_ends_as(rig, &unbroken, ALL_FIELDS & ~of_probes);
        host_particles_free(&unbroken);
        rig_close(rig);
    }
}

int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    // A busy machine must still run the numbers of threads that are asked for.
    if (setenv("OMP_DYNAMIC", "false", 1) != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        IN_BOTH_PRECISIONS(the_fused_step_equals_its_stages),
        IN_BOTH_PRECISIONS(ten_runs_give_the_same_bytes),
        CPU_CASES(threads_do_not_change_the_bytes, "mixed", false),
        CPU_CASES(threads_do_not_change_the_bytes, "double", true),
        IN_DOUBLE(the_input_order_changes_only_rounding),
        IN_DOUBLE(the_list_interval_changes_only_rounding),
        IN_MIXED(output_and_pauses_do_not_change_the_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
