// A program that drives a simulation, and has it write its output meanwhile.
#include "tests/support/folder.h"
#include "tests/support/library.h"

#define PLANE                                                                                      \
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 0.06\n[output]\ninterval = "         \
    "0.02\nprobe_interval = 0.004\n"                                                               \
    "[material wood]\nmodel = rigid\ndensity = 500\n[body block]\nmaterial = wood\nshape = "       \
    "box\nmin = 0.1 0.1\nmax = 0.14 0.14\nmass = 2\ninertia = 0.5\n"
#define PLANT                                                                                      \
    PLANE "[material water]\npreset = water\n"                                                     \
          "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.3 0.2\nhollow = yes\n"                     \
          "[wall gate]\nshape = box\nmin = 0.2 0.02\nmax = 0.24 0.12\n"                            \
          "[inlet pipe]\nmin = 0 0\nmax = 0 0.06\nmaterial = water\nflow = 0.03\n"                 \
          "[joint shaft]\ntype = hinge\nof = block\nat = 0.11 0.11\nspeed = 0\n"                   \
          "[probe shaft]\ntype = joint\nof = shaft\n[probe in]\ntype = flow\nof = pipe\n"          \
          "[probe load]\ntype = force\nof = block\nover = interval\n"

static double reading(spume_simulation *simulation, size_t column) {
    spume_row row;
    assert_done(simulation, spume_probes(simulation, &row));
    return row.values[column];
}

static void a_push_accelerates_a_body_until_it_is_taken_off(void **state) {
    spume_simulation *simulation = loaded(state, PLANE, "simulation.time_step=0.001");
    spume_body_state body;
    assert_done(simulation,
                spume_push(simulation, "block", (double[]){6, 2 * 9.81, 0}, (double[]){0, 0, 1}));
    assert_done(simulation, spume_step(simulation, 100));
    assert_done(simulation, spume_push(simulation, "block", NULL, NULL));
    assert_done(simulation, spume_step(simulation, 50));
    assert_done(simulation, spume_body(simulation, "block", &body));
    assert_near(body.velocity[0], 3 * 0.1, 1e-9);
    assert_near(body.velocity[1], -9.81 * 0.05, 1e-9);
    assert_near(body.angular_velocity[2], 2 * 0.1, 1e-9);
    assert_near(body.center[0], 0.12 + 3 * 0.1 * (0.15 - 0.0505), 1e-9);
    assert_near(body.rotation[1][0], sin(2 * 0.1 * (0.15 - 0.0505)), 1e-9);
    assert_status(simulation, spume_push(simulation, "blok", NULL, NULL), SPUME_BAD_INPUT);
    assert_says(spume_message(simulation), "block");
    assert_status(simulation, spume_push(simulation, "block", (double[]){0, 0, 1}, NULL),
                  SPUME_BAD_INPUT);
    assert_status(simulation, spume_save(simulation), SPUME_BAD_INPUT);
    spume_destroy(simulation);
}

static void a_motor_and_an_inlet_follow_what_they_are_set_to(void **state) {
    spume_simulation *simulation = loaded(state, PLANT, NULL);
    assert_done(simulation, spume_set_motor(simulation, "shaft", -90));
    assert_done(simulation, spume_set_flow(simulation, "pipe", 0.06));
    assert_done(simulation, spume_advance_to(simulation, 0.1));
    assert_near(reading(simulation, 1), -90, 1e-3);
    assert_near(reading(simulation, 4), 0.06 * spume_time(simulation), 6e-4);
    assert_status(simulation, spume_set_flow(simulation, "pipe", NAN), SPUME_BAD_INPUT);
    assert_status(simulation, spume_set_motor(simulation, NULL, 1), SPUME_BAD_INPUT);
    spume_destroy(simulation);
}

// It changes something at each of three times, and so leaves a resumed run to recall the others.
static void control(spume_simulation *simulation, double until) {
    for (int k = 1; k <= 6 && 0.01 * k <= until; k++) {
        if (spume_time(simulation) >= 0.01 * k)
            continue;
        assert_done(simulation, spume_advance_to(simulation, 0.01 * k));
        if (k == 1)
            assert_done(simulation, spume_steer(simulation, "gate", (double[]){0, 0.3, 0}, 20));
        if (k == 2)
            assert_done(simulation,
                        spume_set_motor(simulation, "shaft", 4e4 * reading(simulation, 4)));
        if (k == 3) {
            assert_done(simulation, spume_set_flow(simulation, "pipe", 0.05));
            assert_done(simulation, spume_push(simulation, "block", (double[]){3, 4, 0}, NULL));
        }
    }
}

static void a_steered_run_resumes_exactly(void **state) {
    char whole[PATH_SIZE], broken[PATH_SIZE];
    temporary_folder_make(whole);
    temporary_folder_make(broken);
    for (int cut = 0; cut < 2; cut++) {
        spume_simulation *simulation = loaded(state, PLANT, NULL);
        assert_done(simulation, spume_steer(simulation, "gate", (double[]){0.2, 0, 0}, 0));
        assert_done(simulation, spume_write_to(simulation, cut ? broken : whole, SPUME_NO_PREVIEW));
        control(simulation, cut ? 0.035 : 1);
        assert_true(cut ? !spume_summary(simulation)
                        : strstr(spume_summary(simulation), "finished") != NULL);
        spume_destroy(simulation);
    }
    spume_simulation *simulation = loaded(state, PLANT, NULL);
    assert_status(simulation, spume_write_to(simulation, broken, 0), SPUME_BAD_INPUT);
    assert_done(simulation, spume_write_to(simulation, broken, SPUME_RESUME | SPUME_NO_PREVIEW));
    assert_between(spume_time(simulation), 0.03, 0.032);
    control(simulation, 1);
    assert_done(simulation, spume_finish(simulation));
    assert_same_outputs(whole, broken);
    spume_destroy(simulation);
    temporary_folder_remove(whole);
    temporary_folder_remove(broken);
}

static void stepping_writes_what_a_run_does(void **state) {
    char run[PATH_SIZE], stepped[PATH_SIZE];
    temporary_folder_make(run);
    temporary_folder_make(stepped);
    spume_simulation *simulation = loaded(state, PLANT, NULL);
    assert_done(simulation, spume_run(simulation, run, SPUME_NO_PREVIEW, SPUME_TO_THE_END));
    assert_status(simulation, spume_write_to(simulation, stepped, 0), SPUME_BAD_INPUT);
    assert_says(spume_message(simulation), "before the first step");
    spume_destroy(simulation);
    simulation = loaded(state, PLANT, NULL);
    assert_near(reading(simulation, 0), 0, 0);
    assert_done(simulation, spume_write_to(simulation, stepped, SPUME_NO_PREVIEW));
    while (spume_time(simulation) < 0.07) {
        assert_done(simulation, spume_step(simulation, 7));
        assert_true(isfinite(reading(simulation, 5)));
    }
    assert_same_outputs(run, stepped);
    spume_destroy(simulation);
    temporary_folder_remove(run);
    temporary_folder_remove(stepped);
}

int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        ON_BOTH(a_push_accelerates_a_body_until_it_is_taken_off),
        ON_BOTH(a_motor_and_an_inlet_follow_what_they_are_set_to),
        ON_BOTH(a_steered_run_resumes_exactly),
        ON_BOTH(stepping_writes_what_a_run_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
