// Lines, by the catenary and by the closed forms of mechanics.
#include "tests/support/rig.h"

#define GRAVITY 9.81
#define BODY                                                                                       \
    "[simulation]\ndimensions = 2\nspacing = 0.05\nend_time = 1\n[material iron]\nmodel = "        \
    "rigid\ndensity = 1000\n"                                                                      \
    "[body b]\nmaterial = iron\nshape = box\nmin = -0.05 -0.05\nmax = 0.05 0.05\n"
#define LINE                                                                                       \
    "[probe pull]\ntype = tension\nof = l\n[probe at]\ntype = track\nof = b\n[line l]\nto = 0 "    \
    "0\nto_body = b\n"

// It is y = a cosh(x / a) with a = 2, and its last metre lies on the bed.
static void a_chain_starts_and_stays_in_its_catenary(void **state) {
    const double height = 2 * (cosh(1) - 1), weight = GRAVITY * (3 - 1000 * PI * 0.03 * 0.03 / 4);
    char scene[512];
    (void)snprintf(scene, sizeof scene,
                   BODY "lock = all\n" LINE
                        "from = -3 %.9g\nseabed = %.9g\nlength = %.9g\nstiffness = 1e6\n"
                        "mass_per_length = 3\ndiameter = 0.03\nwater_level = 1\n",
                   -height, -height, 1 + 2 * sinh(1));
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    const Outcome first = rig_read(rig, 0), later = rig_read(rig, 0.2);
    assert_near(first.probes[0], 2 * weight, 0.02 * weight);
    assert_near(first.probes[1], (2 + height) * weight, 0.03 * weight);
    assert_near(later.probes[1], first.probes[1], 1e-4 * weight);
    rig_close(rig);
}

static void a_weight_falls_freely_until_its_rope_is_taut(void **state) {
    Rig *rig = rig_open(
        backend_of(state),
        BODY LINE
        "from = 0.001 0.5\nlength = 0.7\nstiffness = 7000\nmass_per_length = 0.01\nsegments = 8\n",
        NULL);
    const double fallen = -rig_read(rig, 0.15).probes[3];
    assert_near(fallen, GRAVITY * pow(rig->engine->clock.time, 2) / 2, 2e-4);
    double peak = 0;
    for (int k = 0; k < 100; k++)
        peak = fmax(peak, rig_read(rig, 0.2 + 0.001 * k).probes[1]);
    const double weight = 10 * GRAVITY;
    assert_near(peak, weight * (1 + sqrt(1 + 2 * 1e4 * 0.2 / weight)), 0.02 * peak);
    rig_close(rig);
}

// Towed by both its ends, a taut line bears its drag, and its own mass with the added one.
static void a_towed_line_feels_morisons_force(void **state) {
    Rig *rig = rig_open(
        backend_of(state),
        BODY LINE
        "from = -1.02 0\nfrom_body = b\nlength = 1\nstiffness = 5e4\nmass_per_length = 0.5\n"
        "diameter = 0.02\nwater_density = 1025\nsegments = 8\n[joint tow]\ntype = slider\nof = "
        "b\naxis = 0 1\nspeed = 2 * t\n"
        "[probe load]\ntype = force\nof = tow\n[probe power]\ntype = joint\nof = tow\n",
        "simulation.gravity=0", "body.b.mass=1", "body.b.inertia=1", NULL);
    const double force = -rig_read_mean(rig, 0.4, 0.6).probes[5];
    assert_near(force, 2 * (1 + 0.5 + 1025 * PI * 1e-4) + 1025 * 1.2 * 0.02 / 2 * (1 + 0.04 / 3),
                0.02 * force);
    rig_close(rig);
}

static void a_line_that_cannot_reach_is_refused(void **state) {
    (void)state;
    Scene scene;
    Report report = {0};
    assert_int_equal(
        scene_read_text(&scene, "s.ini",
                        BODY LINE "from = 3 4\nlength = 4\nstiffness = 1e4\nmass_per_length = 1\n",
                        (Overrides){0}, &report),
        STATUS_INPUT);
    assert_says(report.message, "s.ini:23: [line l] cannot reach");
    scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH(a_chain_starts_and_stays_in_its_catenary),
        ON_BOTH(a_weight_falls_freely_until_its_rope_is_taut),
        ON_BOTH(a_towed_line_feels_morisons_force),
        cmocka_unit_test(a_line_that_cannot_reach_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
