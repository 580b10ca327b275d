// Lists in a running simulation: they stay complete as they age, and drop what is lost.
#include "kernels/solver/list_plan.h"
#include "sim/verify/checks.h"
#include "sim/verify/verify.h"
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

#define WATER "[material water]\nmodel = fluid\ndensity = 1000\n"

typedef struct {
    double fastest;
    uint64_t builds, local_steps, early_builds; // the last for drifts beyond their allowance
    double thinnest; // of the fluid's thickest local skin, over the global one
} Record;

// Holds the lists to brute force before every step, and closes the rig.
static Record check_each_step(Rig *rig, uint64_t steps) {
    const Engine *engine = rig->engine;
    Snapshot snapshot = {0};
    Record record = {.thinnest = 1};
    for (uint64_t step = 0; step < steps; step++) {
        rig_run_to_step(rig, step);
        record.early_builds += engine->clock.reductions.of[MAX_EXCESS_DRIFT] > 0 &&
                               step - engine->listed_at < engine->planned_steps;
        assert_ok(engine_resume(rig->engine, step + 1, INFINITY, &report));
        assert_ok(snapshot_take(&snapshot, rig->engine, &report));
        Finding finding = {0};
        assert_ok(check_lists(rig->engine, &snapshot, &finding, &report));
        if (finding_differs(&finding))
            fail_with("step %llu, particle %u: %s: found %g, expected %g", (unsigned long long)step,
                      finding.worst.particle, finding.worst.quantity, finding.worst.found,
                      finding.worst.expected);
        assert_int_equal(finding.rows, engine->state.present[SET_FLUID] +
                                           engine->state.present[SET_SOLID] +
                                           engine->state.present[SET_WALL]);
        assert_int_equal(engine->state.lists.of[SET_FLUID].is_tiled,
                         engine->asked_layout == LAYOUT_TILE);
        record.fastest =
            fmax(record.fastest, reductions_root(&snapshot.clock.reductions, MAX_SPEED_SQUARED));
        record.local_steps += engine->clock.half_life > 0;
        record.thinnest =
            fmin(record.thinnest, engine_skin(engine, SET_FLUID, SET_FLUID) / engine->clock.skin);
    }
    record.builds = engine->list_builds;
    snapshot_free(&snapshot);
    rig_close(rig);
    return record;
}

// A GPU would give so small a scene the global skin.
static Rig *open_with_local_skin(void **state, const char *scene) {
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    rig->model->prefers_local_skin = true;
    rig_reload(rig);
    return rig;
}

static void no_neighbour_is_missed_in_a_splash(void **state) {
    enum { STEPS = 400 };
    const Record record = check_each_step(rig_open(backend_of(state), SPLASH_SCENE, NULL), STEPS);
    // There were jets, and the lists both aged and were rebuilt.
    assert_true(record.fastest > 8);
    assert_in_range(record.builds, STEPS / 32, STEPS / 2);
}

// Two blocks meet over a floor, and burst.
static void the_local_skin_holds_in_a_violent_splash(void **state) {
    enum { STEPS = 120 };
    static const char scene[] =
        "[simulation]\nspacing = 0.01\nend_time = 1\n" WATER "sound_speed = 40\n"
        "[wall floor]\nshape = box\nmin = 0.02 -0.03 -0.03\nmax = 0.17 0.11 0\n"
        "[body left]\nmaterial = water\nshape = box\nmin = 0 0 0.02\nmax = 0.08 0.07 0.08\n"
        "velocity = 4 0.5 -3\n"
        "[body right]\nmaterial = water\nshape = sphere\ncenter = 0.15 0.05 0.07\nradius = 0.042\n"
        "velocity = -5 0 -2\n";
    Rig *rig = open_with_local_skin(state, scene);
    rig->model->list_steps = 8; // longer than the burst lets them last
    rig_reload(rig);
    const Record record = check_each_step(rig, STEPS);
    assert_true(record.fastest > 8);
    assert_in_range(record.local_steps, 7 * STEPS / 10, STEPS);
    assert_true(record.early_builds > 0);
    assert_in_range(record.builds, STEPS / 16, STEPS / 2);
}

// It starts many cubes away, and crosses one in the life of the lists. The pool's own skin is thin
// until it strikes.
static void the_local_skin_holds_for_a_projectile(void **state) {
    skip_under_asan();
    enum { STEPS = 500 };
    static const char scene[] =
        "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\ngravity = 0\n" WATER
        "sound_speed = 100\n[material steel]\nmodel = rigid\ndensity = 7800\n"
        "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.2 0.2\n"
        "[body shot]\nmaterial = steel\nshape = sphere\ncenter = -0.4 0.11\nradius = 0.025\n"
        "velocity = 25 0\n";
    Rig *rig = open_with_local_skin(state, scene);
    rig_run_to_step(rig, STEPS);
    Totals pool;
    assert_ok(engine_totals(rig->engine, 0, &pool, &report));
    assert_true(pool.of[TOTAL_MOMENTUM] > 50); // of the 380 that the shot had
    rig_reload(rig);
    const Record record = check_each_step(rig, STEPS);
    assert_true(record.local_steps > 0.9 * STEPS && record.thinnest < 0.1);
    assert_in_range(record.builds, STEPS / 16, STEPS / 3);
}

// Two fluids shear across both seams, and are carried through many periods.
static void the_local_skin_holds_across_seams(void **state) {
    skip_under_asan();
    enum { STEPS = 200 };
    static const char scene[] =
        "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\ngravity = 0\n"
        "periodic_x = 0 0.3\nperiodic_y = 0 0.36\n" WATER "sound_speed = 10\n"
        "[material oil]\nmodel = fluid\ndensity = 800\nsound_speed = 10\n"
        "[body lower]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.3 0.18\n"
        "velocity_x = 3\nvelocity_y = 2 + 0.3 * sin(2 * pi * x / 0.3)\n"
        "[body upper]\nmaterial = oil\nshape = box\nmin = 0 0.18\nmax = 0.3 0.36\nvelocity = 1.5 "
        "2\n";
    const Record record = check_each_step(open_with_local_skin(state, scene), STEPS);
    assert_true(record.local_steps > 0.8 * STEPS);
    assert_in_range(record.builds, STEPS / 16, STEPS / 2);
}

// A ram crushes a flap, whose first substep comes well before the middle of the step.
static void no_neighbour_is_missed_in_a_substep(void **state) {
    Rig *rig = rig_open(
        backend_of(state),
        "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n"
        "[material water]\nmodel = fluid\ndensity = 1000\nviscosity = 0.5\nsound_speed = 10\n"
        "[material rubber]\nmodel = elastic\ndensity = 1200\nyoungs_modulus = 2e6\npoisson_ratio = "
        "0.35\n"
        "[wall floor]\nshape = box\nmin = -0.02 -0.03\nmax = 0.15 0\nslip = no\n"
        "[wall ram]\nshape = box\nmin = 0.1103 0.04\nmax = 0.1403 0.09\nmove_x = -0.3 * t - 20 * t "
        "* t\n"
        "[body flap]\nmaterial = rubber\nshape = box\nmin = 0.08 0\nmax = 0.11 0.08\nfriction = "
        "0.2\nclamp_min = -1 -1\nclamp_max = 1 0.02\n"
        "[body jet]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.07 0.06\nvelocity = 3 "
        "-0.2\n",
        NULL);
    Verdict verdict;
    rig->model->list_steps = 1;
    rig_reload(rig);
    assert_ok(
        verify_simulation(&rig->simulation, &(VerifyOptions){.step = 200}, &verdict, &report));
    rig_close(rig);
}

// Ten rows of twelve particles cross the bounds at 1 m/s, one row in every 0.01 s.
static void lost_particles_are_counted(void **state) {
    static const char scene[] =
        "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\ngravity = 0\n"
        "bounds_min = -1 0\nbounds_max = 1 1\n[material water]\nmodel = fluid\ndensity = 1000\n"
        "[body block]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.12 0.1\nvelocity = 0 -1\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    for (int gone = 0; gone <= 11; gone++) {
        rig_run_to_time(rig, 0.01 * gone);
        const double left = 12 * fmax(10 - gone, 0);
        Totals totals;
        assert_ok(engine_totals(rig->engine, ALL_BODIES, &totals, &report));
        assert_near(totals.of[TOTAL_PARTICLES], left, 0);
        assert_near(rig->engine->state.present[SET_FLUID], left, 0);
        assert_near(totals.of[TOTAL_MOMENTUM + 1], -0.1 * left, 1e-4);
    }
    rig_close(rig);
}

// An argument is a pattern for the cases to run.
int main(int count, char **arguments) {
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        IN_MIXED(no_neighbour_is_missed_in_a_splash),
        ON_BOTH_AND_TILES(the_local_skin_holds_in_a_violent_splash),
        ON_BOTH_AND_TILES(the_local_skin_holds_for_a_projectile),
        ON_BOTH_AND_TILES(the_local_skin_holds_across_seams),
        CPU_CASE(no_neighbour_is_missed_in_a_substep, "CPU, double", ISA_COUNT, true),
        IN_BOTH_PRECISIONS(lost_particles_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
