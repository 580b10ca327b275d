// What check tells of floating bodies, and the surfaces that frames show of them.
#include "sim/check/survey.h"
#include "sim/geometry/tessellation.h"
#include "tests/support/rig.h"

#define SEA(dimensions, high)                                                                      \
    "[simulation]\ndimensions = " dimensions                                                       \
    "\nspacing = 0.05\nend_time = 1\n[material water]\nmodel = fluid\ndensity = 1000\n"            \
    "[body sea]\nmaterial = water\nshape = box\n" high                                             \
    "[material wood]\nmodel = rigid\ndensity = 400\n[body b]\nmaterial = wood\n"
#define SPACE SEA("3", "min = 2 0 -0.2\nmax = 2.2 0.2 0\n")
#define PLANE SEA("2", "min = 2 -0.2\nmax = 2.2 0\n")
#define BARGE SPACE "shape = box\nmin = 0 0 -0.12\nmax = 1.03 0.52 0.18\n"

static const Backend HOST = {.machine = {.device = DEVICE_CPU, .threads = 1}};

static Floating floating_of(const char *scene) {
    Rig *rig = rig_open(HOST, scene, NULL);
    Survey survey;
    assert_ok(survey_make(&survey, &rig->scene, &rig->simulation.setup, rig->device, &report));
    const Floating floating = survey.parts[1].floating;
    survey_free(&survey);
    rig_close(rig);
    return floating;
}

static void draft_and_metacentre_are_those_of_hydrostatics(void **state) {
    (void)state;
    const Floating barge = floating_of(BARGE);
    assert_near(barge.draft, 0.12, 1e-6);
    assert_near(barge.rise, 0, 1e-6);
    assert_near(barge.metacentric_height[0], 0.52 * 0.52 / (12 * 0.12) - 0.09, 1e-6);
    assert_near(barge.metacentric_height[1], 1.03 * 1.03 / (12 * 0.12) - 0.09, 1e-6);
    assert_true(barge.periods[SURGE] == 0 && barge.periods[HEAVE] > 2 * PI * sqrt(0.12 / 9.81));
    assert_near(floating_of(BARGE "mass = 161\n").draft, 0, 0);
    const Floating turned = floating_of(BARGE "angle = 37\naxis = 0 0 1\n");
    assert_near(turned.heading, 37 * PI / 180, 0.005);
    assert_near(turned.metacentric_height[0], barge.metacentric_height[0], 0.002);
    assert_near(turned.periods[ROLL], barge.periods[ROLL], 0.02 * barge.periods[ROLL]);
    // A round body's metacentre is its centre.
    const Floating ball = floating_of(
        SPACE "shape = sphere\ncenter = 0 0 0\nradius = 0.3\ncenter_of_mass = 0 0 -0.1\n");
    assert_near(ball.draft * ball.draft * (0.9 - ball.draft), 0.4 * 4 * 0.027, 4e-4);
    assert_near(ball.metacentric_height[0], 0.1, 0.002);
}

static void an_open_hull_displaces_the_air_in_it(void **state) {
    (void)state;
    const Floating boat = floating_of(PLANE "shape = polygon\npoints = 0 0 1 0 1 0.5 0.9 0.5 0.9 "
                                            "0.1 0.1 0.1 0.1 0.5 0 0.5\nmass = 300\n");
    assert_near(boat.draft, 0.3, 1e-3);
    assert_near(boat.rise, -0.3, 1e-3);
}

// A tension leg pulls with 100 N, and makes it a pendulum upside down.
static void lines_deepen_the_draft_and_give_a_surge_period(void **state) {
    (void)state;
    const Floating moored =
        floating_of(BARGE "[line leg]\nfrom = 0.515 0.26 -2.02\nto = 0.515 0.26 0\nto_body = "
                          "b\nlength = 2\nstiffness = 1e4\nmass_per_length = 1e-6\n");
    const double dry = 2 * PI * sqrt(400 * 1.03 * 0.52 * 0.3 * 2.02 / 100);
    assert_near(moored.draft, 0.12 + 100 / (9810 * 1.03 * 0.52 + 5000), 1e-5);
    assert_between(moored.periods[SURGE], dry, 1.15 * dry);
    // Held under water, it is in balance where its leg bears its buoyancy less its weight.
    const Floating sunk =
        floating_of(SPACE "shape = box\nmin = 0 0 -1\nmax = 0.5 0.5 -0.6\n[line leg]\nfrom = 0.25 "
                          "0.25 -3.02\nto = 0.25 0.25 -1\n"
                          "to_body = b\nlength = 2\nstiffness = 58860\nmass_per_length = 1e-6\n");
    assert_near(sunk.draft, 1, 1e-4);
    assert_near(sunk.rise, 0, 1e-4);
    assert_true(sunk.periods[HEAVE] > 2 * PI * sqrt(40 / 29430.0));
}

static void surfaces_enclose_their_shapes(void **state) {
    (void)state;
    static const struct {
        const char *scene;
        double volume, tolerance;
    } cases[] = {
        {BARGE "angle = 20\naxis = 1 2 3\n", 1.03 * 0.52 * 0.3, 1e-12},
        {SPACE "shape = sphere\ncenter = 0 1 0\nradius = 0.4\ninner_radius = 0.2\n",
         4 * PI / 3 * 0.056, 0.01},
        {SPACE "shape = cylinder\nfrom = 0 0 0\nto = 0.3 0.4 0\nradius = 0.4\ninner_radius = 0.2\n",
         PI * 0.06, 0.01},
        {SPACE "shape = sphere\ncenter = 0 0 0\nradius = 0.4\nwhere = x + z > 0\n",
         2 * PI / 3 * 0.064, 0.02},
        {PLANE "shape = polygon\npoints = 0 0 1 0 1 0.5 0.5 0.1 0 0.5\n", 0.3, 1e-12},
        {PLANE "shape = sphere\ncenter = 0 0\nradius = 0.4\ninner_radius = 0.2\nwhere = x > 0\n",
         PI * 0.06, 0.01},
    };
    FOR_EACH (one, cases, COUNT_OF(cases)) {
        Rig *rig = rig_open(HOST, one->scene, NULL);
        Triangles triangles = {0};
        assert_ok(tessellate(&triangles, &rig->scene.bodies[1].shape, &rig->scene, &report));
        double volume = 0;
        FOR_EACH (t, triangles.of, triangles.count)
            volume += rig->scene.dimensions == 2 ? triangle_area(t).z
                                                 : vec3_dot(triangle_area(t), t->corner[0]) / 3;
        assert_near(volume, one->volume, one->tolerance * one->volume);
        free(triangles.of);
        rig_close(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draft_and_metacentre_are_those_of_hydrostatics),
        cmocka_unit_test(an_open_hull_displaces_the_air_in_it),
        cmocka_unit_test(lines_deepen_the_draft_and_give_a_surge_period),
        cmocka_unit_test(surfaces_enclose_their_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
