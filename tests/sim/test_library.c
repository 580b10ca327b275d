// The public header, as a program that embeds Spume sees it.
#include "tests/support/folder.h"
#include "tests/support/library.h"

#include <pthread.h>

#define WATER                                                                                      \
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 0.05\n[material water]\npreset = "   \
    "water\n"
#define TANK                                                                                       \
    WATER "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.3 0.2\nhollow = yes\n"                     \
          "[wall paddle]\nshape = box\nmin = 0.12 0.02\nmax = 0.16 0.12\n"                         \
          "[body column]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.1 0.1\n"               \
          "[probe paddle]\ntype = track\nof = paddle\n"
#define FALL                                                                                       \
    WATER "[body drop]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.03 0.04\npressure = 0\n"

static void assert_same_positions(spume_simulation *a, spume_simulation *b) {
    spume_array first, second;
    assert_done(a, spume_field(a, "position", &first));
    assert_done(b, spume_field(b, "position", &second));
    assert_true(first.particles > 0 && first.particles == second.particles);
    assert_memory_equal(first.values, second.values, 3 * first.particles * sizeof(double));
}

static void fields_follow_free_fall_and_keep_the_rows_of_the_lost(void **state) {
    spume_simulation *simulation = loaded(state, FALL, "simulation.bounds_min=-1 -0.03");
    assert_done(simulation, spume_advance_to(simulation, 0.1));
    const double time = spume_time(simulation);
    spume_array position;
    spume_row totals;
    assert_between(time, 0.1, 0.103);
    assert_done(simulation, spume_field(simulation, "position", &position));
    assert_true(position.particles == 12 && position.components == 3 &&
                isnan(position.values[3 * 5 + 1]));
    for (size_t id = 6; id < 12; id++) {
        const size_t row = id / 3;
        assert_near(position.values[3 * id], 0.005 + 0.01 * (double)(id % 3), 1e-6);
        assert_near(position.values[3 * id + 1],
                    0.005 + 0.01 * (double)row - 9.81 * time * time / 2, 1e-6);
    }
    assert_done(simulation, spume_totals(simulation, &totals));
    assert_string_equal(totals.names[1], "lost");
    assert_near(totals.values[1], 6, 0);
    spume_destroy(simulation);
}

static void *take_steps(void *simulation) {
    return spume_step(simulation, 60) == SPUME_OK ? simulation : NULL;
}

static void simulations_share_nothing(void **state) {
    spume_simulation *alone = loaded(state, TANK, NULL),
                     *all[3] = {loaded(state, TANK, NULL),
                                loaded(state, FALL, "simulation.precision=double"),
                                loaded(state, TANK, NULL)};
    assert_done(alone, spume_step(alone, 120));
    for (int step = 0; step < 60; step++)
        FOR_EACH (one, all, COUNT_OF(all))
            assert_done(*one, spume_step(*one, 1));
    pthread_t threads[COUNT_OF(all)];
    for (size_t k = 0; k < COUNT_OF(all); k++)
        assert_int_equal(pthread_create(&threads[k], NULL, take_steps, all[k]), 0);
    for (size_t k = 0; k < COUNT_OF(all); k++) {
        void *result = NULL;
        assert_true(pthread_join(threads[k], &result) == 0 && result);
    }
    assert_same_positions(alone, all[0]);
    assert_same_positions(alone, all[2]);
    FOR_EACH (one, all, COUNT_OF(all))
        spume_destroy(*one);
    spume_destroy(alone);
}

static void a_steered_wall_goes_where_it_is_sent(void **state) {
    spume_simulation *simulation = loaded(state, TANK, NULL);
    spume_row probes;
    assert_done(simulation, spume_steer(simulation, "paddle", (double[]){0.5, 0, 0}, 0));
    assert_done(simulation, spume_advance_to(simulation, 0.02));
    assert_done(simulation, spume_steer(simulation, "paddle", (double[]){0, 1, 0}, 90));
    assert_done(simulation, spume_step(simulation, 1));
    const double turned = spume_time(simulation);
    assert_done(simulation, spume_advance_to(simulation, 0.05));
    assert_done(simulation, spume_probes(simulation, &probes));
    assert_string_equal(probes.names[1], "paddle.y");
    assert_near(probes.values[0], 0.14 + 0.5 * turned, 1e-9);
    assert_near(probes.values[1], 0.07 + spume_time(simulation) - turned, 1e-9);
    assert_status(simulation, spume_steer(simulation, "tank", (double[]){1, 0, 0}, 0),
                  SPUME_BAD_INPUT);
    assert_says(spume_message(simulation), "before the start");
    assert_status(simulation, spume_steer(simulation, "padle", (double[]){1, 0, 0}, 0),
                  SPUME_BAD_INPUT);
    assert_says(spume_message(simulation), "'paddle'");
    spume_destroy(simulation);
}

static int stop_after_a_step(void *simulation, const spume_progress *progress) {
    if (progress->steps > 0)
        spume_stop(simulation);
    return 0;
}

static void a_run_stops_resumes_and_can_be_stepped_on(void **state) {
    spume_simulation *stepped = loaded(state, TANK, NULL),
                     *run = loaded(state, TANK, "output.interval=0.05");
    char folder[PATH_SIZE];
    temporary_folder_make(folder);
    assert_done(run, spume_steer(run, "paddle", (double[]){1, 0, 0}, 0)); // The run drops it.
    spume_watch(run, stop_after_a_step, run);
    assert_status(run, spume_run(run, folder, 0, SPUME_TO_THE_END), SPUME_STOPPED);
    assert_says(spume_summary(run), "stopped");
    spume_watch(run, NULL, NULL);
    assert_status(run, spume_run(run, folder, 0, SPUME_TO_THE_END), SPUME_BAD_INPUT);
    assert_done(run, spume_run(run, folder, SPUME_RESUME, SPUME_TO_THE_END));
    assert_says(spume_summary(run), "finished");
    assert_done(run, spume_step(run, 7));
    assert_done(stepped, spume_step(stepped, spume_steps_taken(run)));
    assert_same_positions(run, stepped);
    spume_destroy(run);
    spume_destroy(stepped);
    temporary_folder_remove(folder);
}

static void failures_are_statuses(void **state) {
    spume_simulation *simulation = loaded(state, TANK, "simulation.cfl=8");
    spume_array array;
    assert_status(simulation, spume_field(simulation, "presure", &array), SPUME_BAD_INPUT);
    assert_status(simulation, spume_advance_to(simulation, NAN), SPUME_BAD_INPUT);
    assert_status(simulation, spume_choose(simulation, SPUME_KERNEL, 9), SPUME_BAD_INPUT);
    for (int again = 0; again < 2; again++) {
        assert_status(simulation, spume_step(simulation, 1000), SPUME_UNSTABLE);
        assert_says(spume_message(simulation), "unstable at t =");
        assert_done(simulation, spume_field(simulation, "velocity", &array));
    }
    assert_status(simulation, spume_load(simulation, "absent.ini"), SPUME_BAD_INPUT);
    assert_status(simulation, spume_step(simulation, 1), SPUME_BAD_INPUT);
    assert_says(spume_message(simulation), "no scene");
    assert_done(simulation, spume_set(simulation, "simulation.spacing=1e-7"));
    assert_done(simulation, spume_load_text(simulation, TANK, NULL));
    assert_status(simulation, spume_start(simulation), SPUME_NO_RESOURCE);
    spume_destroy(simulation);
    spume_destroy(NULL);
}

static void what_is_given_lasts_until_it_is_asked_for_again(void **state) {
    spume_simulation *simulation = loaded(state, TANK, "output.interval=none");
    char folder[PATH_SIZE];
    spume_row probes, totals;
    spume_array position;
    temporary_folder_make(folder);
    assert_done(simulation, spume_run(simulation, folder, SPUME_NO_PREVIEW, 2));
    const char *summary = spume_summary(simulation);
    assert_status(simulation, spume_advance_to(simulation, NAN), SPUME_BAD_INPUT);
    const char *message = spume_message(simulation);
    assert_done(simulation, spume_probes(simulation, &probes));
    assert_done(simulation, spume_totals(simulation, &totals));
    assert_done(simulation, spume_field(simulation, "position", &position));
    assert_int_equal(spume_run(simulation, folder, 0, 1), SPUME_BAD_INPUT);
    for (int again = 0; again < 2; again++)
        assert_int_equal(spume_run(simulation, folder, SPUME_RESUME | SPUME_NO_PREVIEW, 2),
                         SPUME_OK);
    assert_string_equal(probes.names[0], "paddle.x");
    assert_near(probes.values[0], 0.14, 1e-9);
    assert_string_equal(totals.names[0], "particles");
    assert_near(totals.values[0], 100, 0);
    assert_near(position.values[0], 0.005, 1e-4);
    assert_says(summary, "\"steps\": 2,");
    assert_says(message, "not a number");
    assert_says(spume_summary(simulation), "\"steps\": 6,");
    assert_done(simulation, spume_probes(simulation, &probes));
    assert_near(probes.values[1], 0.07, 1e-9);
    spume_destroy(simulation);
    temporary_folder_remove(folder);
}

static void null_crashes_nothing(void **state) {
    spume_simulation *simulation = loaded(state, TANK, NULL);
    spume_array array = {.particles = 1};
    spume_row row = {.count = 1};
    const double still[3] = {0};
    spume_listen(NULL, NULL, NULL);
    spume_watch(NULL, NULL, NULL);
    spume_stop(NULL);
    const spume_status statuses[] = {spume_choose(NULL, SPUME_THREADS, 1),
                                     spume_set(NULL, "a.b=1"),
                                     spume_load(NULL, "a.ini"),
                                     spume_load(NULL, NULL),
                                     spume_load_text(NULL, TANK, NULL),
                                     spume_start(NULL),
                                     spume_check(NULL, NULL, &(const char *){0}),
                                     spume_check(simulation, NULL, NULL),
                                     spume_draw(NULL, "a.png", NULL),
                                     spume_draw(simulation, NULL, NULL),
                                     spume_render(NULL, "a", NULL, NULL),
                                     spume_render(simulation, NULL, NULL, NULL),
                                     spume_surface(NULL, "a", NULL, NULL),
                                     spume_surface(simulation, NULL, NULL, NULL),
                                     spume_step(NULL, 1),
                                     spume_advance_to(NULL, 1),
                                     spume_advance_to(NULL, NAN),
                                     spume_steer(NULL, "paddle", still, 0),
                                     spume_field(NULL, "id", &array),
                                     spume_field(NULL, NULL, NULL),
                                     spume_probes(NULL, &row),
                                     spume_totals(NULL, &row),
                                     spume_run(NULL, "out", 0, 1),
                                     spume_set(simulation, NULL),
                                     spume_load(simulation, NULL),
                                     spume_load_text(simulation, NULL, NULL),
                                     spume_steer(simulation, NULL, still, 0),
                                     spume_steer(simulation, "paddle", NULL, 0),
                                     spume_field(simulation, NULL, &array),
                                     spume_field(simulation, "id", NULL),
                                     spume_probes(simulation, NULL),
                                     spume_totals(simulation, NULL),
                                     spume_run(simulation, NULL, 0, 1)};
    FOR_EACH (status, statuses, COUNT_OF(statuses))
        assert_int_equal(*status, SPUME_BAD_INPUT);
    assert_true(array.particles == 0 && row.count == 0 && !spume_summary(NULL));
    assert_true(spume_time(NULL) == 0 && spume_end_time(NULL) == 0 &&
                spume_steps_taken(NULL) == 0 && spume_dimensions(NULL) == 0);
    assert_says(spume_message(NULL), "NULL");
    assert_done(simulation, spume_step(simulation, 1));
    spume_destroy(simulation);
}

enum { WARNINGS_SIZE = 2048 };

// Without their times, which a run gives as those of its rows.
static void keep_warning(void *kept, const char *remark) {
    if (strstr(remark, "are lost") || strstr(remark, "is compressed"))
        (void)snprintf((char *)kept + strlen(kept), WARNINGS_SIZE - strlen(kept), "%s\n",
                       strstr(remark, " s, "));
}

static void stepping_warns_as_a_run_does(void **state) {
    static const char *const cases[][3] = {{FALL, "simulation.bounds_min=-1 0", "are lost"},
                                           {TANK, "body.column.velocity=0 -1", "is compressed"}};
    char folder[PATH_SIZE];
    temporary_folder_make(folder);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char stepped[WARNINGS_SIZE] = "", run[WARNINGS_SIZE] = "";
        spume_simulation *simulation = loaded(state, cases[k][0], cases[k][1]);
        assert_done(simulation, spume_set(simulation, "material.water.sound_speed=10"));
        assert_done(simulation, spume_set(simulation, "output.interval=none"));
        assert_done(simulation, spume_load_text(simulation, cases[k][0], NULL));
        spume_listen(simulation, keep_warning, stepped);
        assert_done(simulation, spume_advance_to(simulation, 0.05));
        assert_done(simulation, spume_step(simulation, 3));
        spume_listen(simulation, keep_warning, run);
        assert_done(simulation, spume_run(simulation, folder, SPUME_FORCE | SPUME_NO_PREVIEW,
                                          SPUME_TO_THE_END));
        assert_done(simulation, spume_step(simulation, 3));
        assert_says(stepped, cases[k][2]);
        assert_string_equal(stepped, run);
        spume_destroy(simulation);
    }
    temporary_folder_remove(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH(fields_follow_free_fall_and_keep_the_rows_of_the_lost),
        ON_BOTH(simulations_share_nothing),
        ON_BOTH(a_steered_wall_goes_where_it_is_sent),
        ON_BOTH(a_run_stops_resumes_and_can_be_stepped_on),
        ON_BOTH(stepping_warns_as_a_run_does),
        WIDEST_CPU_CASE(what_is_given_lasts_until_it_is_asked_for_again),
        WIDEST_CPU_CASE(null_crashes_nothing),
        WIDEST_CPU_CASE(failures_are_statuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
