// Wave paddles in scenes: their keys, their warnings, their absorption, and the run-up probe.
#include "sim/verify/verify.h"
#include "tests/support/folder.h"
#include "tests/support/rig.h"
#include "tests/support/runs.h"

#define WATER "[material water]\nmodel = fluid\ndensity = 1000\n"
#define PLANE "[simulation]\ndimensions = 2\nspacing = 0.02\nend_time = 6\n" WATER
// The paddle's section is the last, so that keys can follow.
#define FLUME                                                                                      \
    PLANE "[wall flume]\nshape = box\nmin = -0.3 0\nmax = 0.8 0.4\nhollow = yes\nopen = y+\n"      \
          "[body sea]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.8 0.2\n"                  \
          "[probe end]\ntype = level\nat = 0.8\n"                                                  \
          "[wall paddle]\nshape = box\nmin = -0.06 0\nmax = 0 0.4\n"
#define REGULAR "wave_height = 0.04\nwave_period = 1\n"
#define SOLITARY "wave = solitary\nwave_height = 0.04\n"

// A wave comes back from the wall at 2.2 s, and again at 3.3 s unless the paddle takes it.
static void a_paddle_swallows_its_solitary_wave(void **state) {
    Rig *rig = rig_open(backend_of(state), FLUME SOLITARY "absorb = yes\n", NULL);
    double first = 0, later = 0;
    for (int n = 1; n <= 90; n++) {
        const double level = fabs(rig_read(rig, 0.05 * n).probes[0] - 0.2);
        first = n < 55 ? fmax(first, level) : first;
        later = n < 65 ? 0 : fmax(later, level);
    }
    // Against a wall it rises to 2 H + H^2 / 2 d (Byatt-Smith 1971).
    assert_near(first, 0.084, 0.008);
    assert_between(later, 0, 0.15 * first);
    rig_close(rig);
}

static void keep_remark(void *context, const char *text) {
    char *heard = context;
    (void)snprintf(heard + strlen(heard), 4096 - strlen(heard), "%s\n", text);
}

typedef struct {
    Status status;
    char said[4096];
    Pose pose; // of the paddle, at 2.6 s
} Trial;

static Trial set_up(const char *keys, const char *setting) {
    char text[1024];
    (void)snprintf(text, sizeof text, "%s%s", FLUME, keys);
    Trial trial = {0};
    Report report = {.listener = keep_remark, .context = trial.said};
    Scene scene;
    Simulation simulation = {0};
    trial.status = scene_read_text(&scene, "flume.ini", text,
                                   (Overrides){&setting, setting != NULL, NULL}, &report);
    ATTEMPT(trial.status,
            simulation_open(&simulation, &scene, (Machine){DEVICE_CPU, .threads = 1}, &report));
    if (trial.status == STATUS_OK)
        trial.pose = motion_pose(setup_wall_motion(&simulation.setup, &scene, 1), 2.6);
    keep_remark(trial.said, report.message);
    simulation_close(&simulation);
    scene_free(&scene);
    return trial;
}

static void each_key_changes_the_stroke(void **state) {
    (void)state;
    static const char *const keys[] = {REGULAR,
                                       "wave_height = 0.03\nwave_period = 1\n",
                                       "wave_height = 0.04\nwave_period = 1.1\n",
                                       "wave_height = 0\nwave_period = 1\nabsorb = yes\n",
                                       REGULAR "paddle = flap\n",
                                       SOLITARY,
                                       REGULAR "wave = irregular\n",
                                       REGULAR "wave = irregular\nwave_seed = 2\n",
                                       REGULAR "wave = irregular\nwave_gamma = 1\n",
                                       REGULAR "wave = focused\nwave_focus = 50 cm 4 s\n"};
    double places[COUNT_OF(keys)];
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        const Trial trial = set_up(keys[k], NULL);
        assert_int_equal(trial.status, STATUS_OK);
        places[k] = pose_apply(&trial.pose, vec3(0, 0.1, 0)).x;
        for (size_t earlier = 0; earlier < k; earlier++)
            assert_true(fabs(places[k] - places[earlier]) > 1e-5);
    }
    // A run that is made longer must keep the sea that it had.
    const Trial longer = set_up(keys[5], "simulation.end_time=9");
    assert_near(pose_apply(&longer.pose, vec3(0, 0.1, 0)).x, places[5], 0);
}

static void bad_waves_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"absorb = yes\n", "needs both"},
        {"wave = solitary\n", "needs 'wave_height'"},
        {"wave = solitary\nwave_height = 4\n", "higher than its fluid is deep"},
        {"wave_height = 0\nwave_period = 1\n", "that only absorbs"},
        {SOLITARY "wave_period = 1\n", "does not apply to wave = solitary"},
        {REGULAR "wave_seed = 3\n", "needs wave = irregular"},
        {REGULAR "wave = irregular\nwave_seed = 1.5\n", "a whole number"},
        {REGULAR "wave = focused\n", "needs 'wave_focus'"},
        {REGULAR "wave = focused\nwave_focus = 4\n", "a place and a time"},
        {REGULAR "wave = focused\nwave_focus = -1 4\n", "behind its face"},
        {"wave_height = 0.04\nwave_period = 1e-5\n", "check the units"},
        {REGULAR "[probe p]\ntype = runup\nof = sea\n", "this is a body"}};
    FOR_EACH (row, cases, COUNT_OF(cases)) {
        const Trial trial = set_up((*row)[0], NULL);
        assert_says(trial.said, (*row)[1]);
        assert_int_equal(trial.status, STATUS_INPUT);
    }
}

static void doubtful_waves_are_remarked_on(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {REGULAR, NULL, "2 spacings high"},
        {REGULAR, NULL, "give it absorb = yes"},
        {"wave_height = 0.15\nwave_period = 1\n", NULL, "break at a height of 0.134 m"},
        {"wave_height = 0.04\nwave_period = 3\n", NULL, "Ursell number"},
        {"wave_height = 0.01\nwave_period = 0.4\n", NULL, "take paddle = flap"},
        {SOLITARY "paddle = flap\n", NULL, "has a tail"},
        {REGULAR, "wall.paddle.max=0 0.22", "may spill over it"},
        {"wave_height = 0.08\nwave_period = 2\n", "wall.flume.min=-0.06 0",
         "lengthen the flume behind it"}};
    FOR_EACH (row, cases, COUNT_OF(cases)) {
        const Trial trial = set_up((*row)[0], (*row)[1]);
        assert_says(trial.said, (*row)[2]);
        assert_int_equal(trial.status, STATUS_OK);
    }
    const Trial sound =
        set_up("wave_height = 0.04\nwave_period = 1\nabsorb = yes\n", "simulation.spacing=0.01");
    assert_null(strstr(sound.said, "[wall paddle]"));
}

// It faces down the y axis, and the water runs at it.
static const char BASIN[] =
    "[simulation]\nspacing = 0.02\nend_time = 0.04\n[output]\nprobe_interval = 0.005\n" WATER
    "[wall basin]\nshape = box\nmin = 0 0 0\nmax = 0.08 0.3 0.16\nhollow = yes\nopen = z+\n"
    "[wall flap]\nshape = box\nmin = 0 0.2 0\nmax = 0.08 0.26 0.16\nwave_height = 0.02\n"
    "wave_period = 0.5\npaddle = flap\nabsorb = yes\n"
    "[body sea]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 0.08 0.2 0.1\n"
    "velocity = 0 0.3 0\n[probe flap]\ntype = track\nof = flap\n"
    "[probe wetted]\ntype = runup\nof = basin\n";

static void a_flap_in_three_dimensions_verifies_resumes_and_is_shared(void **state) {
    const Backend backend = backend_of(state);
    Rig *rig = rig_open(backend, BASIN, NULL);
    Verdict verdict;
    assert_ok(verify_simulation(&rig->simulation, &(VerifyOptions){.step = 20}, &verdict, &report));
    assert_true(fabs(rig->engine->paddle_states[0].control.shift) > 1e-4);
    rig_close(rig);

    char folder[PATH_SIZE], whole[PATH_SIZE], other[PATH_SIZE];
    temporary_folder_make(folder);
    assert_ok(path_join(whole, folder, "whole", &report));
    assert_ok(path_join(other, folder, "broken", &report));
    RunSummary summary;
    assert_ok(job_run(&(Job){backend, BASIN, .folder = whole}, &summary, &report));
    assert_ok(job_run(&(Job){backend, BASIN, .folder = other, .steps = 9}, &summary, &report));
    assert_ok(job_run(&(Job){backend, BASIN, .folder = other, .resume = true}, &summary, &report));
    assert_same_outputs(whole, other);
    assert_ok(path_join(other, folder, "shared", &report));
    assert_ok(
        job_run_by((Team){3, false}, &(Job){backend, BASIN, .folder = other}, &summary, &report));
    Mismatch most = {0};
    compare_outputs(whole, other, &most);
    assert_near(most.apart, 0, 1e-6);
    assert_near(most.relative, 0, 1e-3);
    temporary_folder_remove(folder);
}

static void run_up_is_the_seas_edge_and_not_a_puddles(void **state) {
    static const char scene[] =
        PLANE "[wall beach]\nshape = polygon\n"
              "points = -0.1 0.5, 0 0.5, 0 0, 0.4 0, 1.2 0.4, 1.2 0.3, 1.4 0.3, 1.4 0.5, 1.5 0.5, "
              "1.5 -0.1, -0.1 -0.1\n"
              "[wall far]\nshape = box\nmin = 2 0\nmax = 2.2 0.2\n"
              "[body sea]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 1 0.2\n"
              "[body puddle]\nmaterial = water\nshape = box\nmin = 1.2 0.3\nmax = 1.4 0.38\n"
              "[probe edge]\ntype = runup\nof = beach\n[probe dry]\ntype = runup\nof = far\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    const Outcome outcome = rig_read(rig, 0.05);
    assert_near(outcome.probes[0], 0.2, 0.01);
    assert_true(isnan(outcome.probes[1]));
    rig_close(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH(a_paddle_swallows_its_solitary_wave),
        cmocka_unit_test(each_key_changes_the_stroke),
        cmocka_unit_test(bad_waves_are_refused),
        cmocka_unit_test(doubtful_waves_are_remarked_on),
        ON_BOTH(a_flap_in_three_dimensions_verifies_resumes_and_is_shared),
        ON_BOTH(run_up_is_the_seas_edge_and_not_a_puddles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
