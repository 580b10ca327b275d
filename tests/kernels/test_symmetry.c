// Mirrors against the whole scene, and rings against closed forms.
#include "tests/support/folder.h"
#include "tests/support/rig.h"

#define PLANE "[simulation]\ndimensions = 2\nend_time = 9\n"
#define RINGS PLANE "geometry = axisymmetric\n"
#define STEEL                                                                                      \
    "[material steel]\nmodel = elastic\ndensity = 7850\nyoungs_modulus = 2e11\npoisson_ratio = "   \
    "0.3\n"
#define WATER "[material water]\npreset = water\n"

// Its halves meet as two bodies do, and its probes are behind the mirrors or on them.
static const char TWO_BLOCKS[] = PLANE
    "spacing = 0.001\ngravity = 0\n" STEEL "[body right]\nmaterial = steel\nshape = box\nmin = 3.3 "
    "-4 mm\nmax = 11.3 4 mm\nvelocity = -20 0\n"
    "[probe stress]\ntype = stress\nat = 7.4 0.2 mm\n[probe place]\ntype = track\nat = 9 -3 mm\n";

static void a_quarter_equals_the_whole(void **state) {
    char both[1024];
    (void)snprintf(both, sizeof both, "%s%s", TWO_BLOCKS,
                   "[body left]\nmaterial = steel\nshape = box\n"
                   "min = -4.9 -4 mm\nmax = 3.1 4 mm\nvelocity = 20 0\n");
    Rig *whole = rig_open(backend_of(state), both, NULL);
    Rig *quarter = rig_open(backend_of(state), TWO_BLOCKS, "simulation.mirror_x=0.0032",
                            "simulation.mirror_y=0", NULL);
    const Outcome expected = rig_read(whole, 6.5e-6), found = rig_read(quarter, 6.5e-6);
    assert_true(expected.probes[0] < -3e8);
    for (int k = 0; k < 6; k++)
        assert_near(found.probes[k], expected.probes[k], k < 4 ? 4e6 : 1e-6);
    assert_near(4 * found.all.of[TOTAL_INTERNAL] / expected.all.of[TOTAL_INTERNAL], 1, 0.005);
    rig_close(whole);
    rig_close(quarter);
}

static void a_pressed_disc_has_an_even_stress_up_to_its_axis(void **state) {
    static const char scene[] = RINGS
        "spacing = 0.001\ngravity = 0\n" STEEL
        "damping = 1e6\n[body disc]\nmaterial = steel\nshape = box\nmin = 0 0\nmax = 12 6 mm\n"
        "[load all]\nof = disc\nshape = box\nmin = -1 -1\nmax = 1 1\npressure = 1e8\n"
        "[probe pole]\ntype = strain\nat = 0 0\n[probe rim]\ntype = strain\nat = 12 3 mm\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    const Outcome end = rig_read(rig, 4e-5);
    for (int k = 0; k < 8; k++)
        assert_near(end.probes[k], k % 4 == 3 ? 0 : -1e8 * (1 - 2 * 0.3) / 2e11, 2e-6);
    assert_near(end.all.of[TOTAL_MASS], 7850 * PI * 0.012 * 0.012 * 0.006, 1e-8);
    rig_close(rig);
}

static void a_pipe_has_hagen_and_poiseuilles_flow(void **state) {
    static const char scene[] =
        RINGS "spacing = 0.005\ngravity = 0 0.16\nperiodic_y = 0 0.04\n"
              "[material oil]\nmodel = fluid\ndensity = 1000\nviscosity = 1\nsound_speed = 1\n"
              "[wall pipe]\nshape = box\nmin = 0.05 0\nmax = 0.07 0.04\nslip = no\n"
              "[body oil]\nmaterial = oil\nshape = box\nmin = 0 0\nmax = 0.05 0.04\n"
              "[probe axis]\ntype = velocity\nat = 0 0.02\n[probe drag]\ntype = force\nof = pipe\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    const Outcome end = rig_read(rig, 2.5);
    assert_near(end.probes[1], 0.1, 0.002);
    assert_near(end.probes[2], 0, 0);
    assert_near(end.probes[3] / (1000 * 0.16 * PI * 0.05 * 0.05 * 0.04), 1, 0.02);
    rig_close(rig);
}

static void a_ball_on_the_axis_has_archimedes_lift(void **state) {
    static const char scene[] = RINGS
        "spacing = 0.01\n" WATER "[material wood]\nmodel = rigid\ndensity = 500\n"
        "[wall tank]\nshape = box\nmin = -0.12 0\nmax = 0.12 0.3\nhollow = yes\n"
        "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.12 0.22\n"
        "[body ball]\nmaterial = wood\nshape = sphere\ncenter = 0 0.11\nradius = 0.06\nlock = all\n"
        "[probe lift]\ntype = force\nof = ball\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    assert_near(rig_read_mean(rig, 0.15, 0.25).probes[1] /
                    (998.2 * 9.81 * 4 * PI / 3 * pow(0.06, 3)),
                1, 0.03);
    rig_close(rig);
}

// Its rings spread and merge, and then come back, split, and meet on the axis in a jet.
static void a_round_dam_break_keeps_its_mass_and_gains_no_energy(void **state) {
    skip_under_asan();
    static const char scene[] =
        RINGS "spacing = 0.01\n" WATER
              "[wall tank]\nshape = box\nmin = -0.3 0\nmax = 0.3 0.8\nhollow = yes\n"
              "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.15 0.3\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    const double mass = 998.2 * PI * 0.15 * 0.15 * 0.3;
    for (int k = 1; k <= 9; k++) {
        const Totals now = rig_read(rig, 0.1 * k).all;
        assert_near(now.of[TOTAL_MASS] / mass, 1, 1e-5);
        assert_true(now.of[TOTAL_KINETIC] + 9.81 * now.of[TOTAL_MOMENT + 1] <
                    1.005 * mass * 9.81 * 0.15);
        assert_true(k != 5 || now.of[TOTAL_PARTICLES] < 0.7 * 450);
    }
    rig_close(rig);
}

static void what_is_given_for_the_whole_is_shared(void **state) {
    static const char scene[] = PLANE
        "spacing = 0.01\ngravity = 0\nmirror_x = 0\n" WATER
        "[material wood]\nmodel = rigid\ndensity = 500\n"
        "[body block]\nmaterial = wood\nshape = box\nmin = -0.03 0.2\nmax = 0.03 0.24\nmass = "
        "10\nforce_y = 20\n"
        "[inlet tap]\nmaterial = water\ncenter = 0 0\nradius = 0.04\nnormal = 0 -1\nflow = 0.04\n"
        "[probe block]\ntype = track\nof = block\n[probe tap]\ntype = flow\nof = tap\n"
        "[probe behind]\ntype = volume\nshape = box\nmin = -1 -1\nmax = 0 0\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    const Outcome end = rig_read(rig, 0.2);
    assert_near(end.probes[1], 0.22 + 0.5 * 20 / 10 * pow(rig->engine->clock.time, 2), 1e-4);
    assert_near(end.probes[3], 0.02 * rig->engine->clock.time, 2e-4);
    assert_near(end.probes[4], 0.02 * rig->engine->clock.time, 4e-4);
    rig_close(rig);
}

static void a_round_body_with_a_stress_by_its_axis_keeps_its_momentum(void **state) {
    static const char scene[] =
        RINGS "spacing = 0.001\ngravity = 0\n" STEEL
              "[body slug]\nmaterial = steel\nshape = box\nmin = 0 0\nmax = 6 10 mm\n"
              "pressure = 1e9 * exp(-(x^2 + y^2) / 4e-6)\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    const Totals end = rig_read(rig, 5e-6).all;
    assert_near(end.of[TOTAL_MOMENTUM + 1] / end.of[TOTAL_MASS], 0, 1e-4);
    rig_close(rig);
}

static void what_has_no_such_symmetry_is_told(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"simulation.mirror_y=0.002", "behind mirror_y"},
        {"simulation.mirror_z=0", "mirror_z"},
    };
    FOR_EACH (row, cases, COUNT_OF(cases))
        assert_says(said_of(TWO_BLOCKS, (*row)[0]), (*row)[1]);
    assert_says(said_of(PLANE
                        "spacing = 0.01\nmirror_y = 0\n" WATER
                        "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.1 0.1\n",
                        NULL),
                "gravity");
    assert_string_equal(said_of(TWO_BLOCKS, "simulation.mirror_y=0"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_AND_TILES(a_quarter_equals_the_whole),
        ON_BOTH_AND_TILES(a_pressed_disc_has_an_even_stress_up_to_its_axis),
        ON_BOTH_AND_TILES(a_pipe_has_hagen_and_poiseuilles_flow),
        ON_BOTH(a_ball_on_the_axis_has_archimedes_lift),
        ON_BOTH(a_round_dam_break_keeps_its_mass_and_gains_no_energy),
        ON_BOTH(what_is_given_for_the_whole_is_shared),
        ON_BOTH(a_round_body_with_a_stress_by_its_axis_keeps_its_momentum),
        cmocka_unit_test(what_has_no_such_symmetry_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
