#include "sim/scene/scene.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// Twelve lines each, so that what a test appends begins on line 13.
#define START                                                                                      \
    "[material water]\nmodel = fluid\ndensity = 1000\n[body drop]\nmaterial = water\nshape = "     \
    "sphere\nradius = 1\n"
#define SIMULATION "[simulation]\nspacing = 0.1\nend_time = 2\n"
#define SPACE START "center = 1 2 3\n" SIMULATION "dimensions = 3\n"
#define PLANE START "center = 1 2\n" SIMULATION "dimensions = 2\n"
#define CORNERS "min = 0 0 0\nmax = 1 1 1\n"
#define SOIL                                                                                       \
    "[material m]\nmodel = soil\ndensity = 1800\nyoungs_modulus = 1e7\npoisson_ratio = 0.3\n"
#define RAFT                                                                                       \
    "[material wood]\nmodel = rigid\ndensity = 500\n[body raft]\nmaterial = wood\nshape = "        \
    "sphere\ncenter = 0 0 0\nradius = 1\n"
#define CLOD                                                                                       \
    SOIL "friction_angle = 30\n[body clod]\nmaterial = m\nshape = box\nmin = 0 0 0\nmax = 1 1 1\n"
#define BOX "[wall w]\nshape = box\nmin = 0 0 0\nmax = 2 4 6\n"

static const Overrides no_overrides = {0};

static void expect_vector(Vec3 value, double x, double y, double z) {
    if (!(vec3_length(vec3_sub(value, vec3(x, y, z))) < 1e-12))
        fail_msg("(%g, %g, %g) is not (%g, %g, %g)", value.x, value.y, value.z, x, y, z);
}

static Scene read_scene(const char *text, Overrides overrides) {
    Scene scene;
    Report report = {0};
    if (scene_read_text(&scene, "s.ini", text, overrides, &report) != STATUS_OK)
        fail_msg("%s", report.message);
    return scene;
}

static void expect_refusal(const char *text, Overrides overrides, const char *start,
                           const char *words) {
    Scene scene;
    Report report = {0};
    const Status status = scene_read_text(&scene, "s.ini", text, overrides, &report);
    scene_free(&scene);
    bool found = false; // A mistake may bring others with it, each on its line.
    for (const char *line = strstr(report.message, start); line; line = strstr(line + 1, start)) {
        const char *said = strstr(line, words);
        found |= said && said < line + strcspn(line, "\n");
    }
    if (status != STATUS_INPUT || !found)
        fail_msg("expected '%s ... %s', got status %d, '%s'", start, words, status, report.message);
}

static void defaults_follow_the_dimensions(void **state) {
    (void)state;
    Scene scene = read_scene(SPACE BOX, no_overrides);
    expect_vector(scene.gravity, 0, 0, -9.81);
    assert_true(scene.frame_interval == 0.02 && scene.probe_interval == 0.02);
    assert_false(is_given(scene.smoothing) || is_given(scene.cfl) || is_given(scene.time_step));
    assert_false(is_given(scene.materials[0].sound_speed) || scene.double_precision);
    assert_true(isinf(scene.bounds_min.x) && scene.bounds_max.z > 1e300);
    assert_false(scene.walls[0].motion.moves || scene.walls[0].hollow ||
                 scene.walls[0].slip != SLIP_FREE);
    expect_vector(scene.walls[0].motion.axis, 0, 0, 1);
    scene_free(&scene);

    scene = read_scene(PLANE "bounds_min = -1 -2\n[probe p]\ntype = level\nat = 0\n", no_overrides);
    assert_true(scene.probe_interval == 0.002);
    expect_vector(scene.gravity, 0, -9.81, 0);
    assert_true(scene.bounds_min.y == -2 && isinf(scene.bounds_min.z) && isinf(scene.bounds_max.y));
    scene_free(&scene);
}

static void every_kind_of_value_arrives(void **state) {
    (void)state;
    Scene scene = read_scene(
        PLANE
        "gravity = 1.6\nprecision = double\nperiodic_x = -1 2\ncfl = automatic\n"
        "[output]\ninterval = none\nformat = ascii\n"
        "[probe load]\ntype = force\nof = ramp\n"
        "[probe gauge]\ntype = level\nat = 0.5\non = wheel\n"
        "[wall ramp]\nshape = polygon\npoints = 0 0  4 0  4 2  0 0\nhollow = yes\nslip = no\n"
        "surface_velocity = 3 0\n"
        "[body wheel]\nmaterial = rubber\nshape = cylinder\nfrom = 0 0\nto = 1 0\nradius = 1\n"
        "angular_velocity = 7\nvelocity_y = x * y\n"
        "[material rubber]\nmodel = elastic\ndensity = 1200\nyoungs_modulus = 1e7\n"
        "poisson_ratio = 0.4\n",
        no_overrides);
    expect_vector(scene.gravity, 0, -1.6, 0);
    assert_true(scene.double_precision && scene.frame_format == FRAMES_ASCII &&
                scene.frame_interval == 0);
    assert_true(scene.periodic[0] && !scene.periodic[1]);
    assert_true(scene.period_low.x == -1 && scene.period_high.x == 2);
    const SceneBody *wheel = &scene.bodies[1];
    assert_int_equal(scene.materials[wheel->material].model, FIRST_SOLID_MODEL);
    assert_true(scene.materials[wheel->material].poisson_ratio == 0.4);
    expect_vector(wheel->angular_velocity, 0, 0, 7);
    assert_true(formula_evaluate(&wheel->velocity_formula[1], vec3(2, 3, 0), 0) == 6);
    assert_int_equal(scene.walls[0].shape.point_count, 3);
    assert_true(scene.walls[0].hollow && scene.walls[0].slip == SLIP_NO);
    expect_vector(scene.walls[0].surface_velocity, 3, 0, 0);
    assert_true(scene.probes[0].of == 2 && scene.probes[0].on == NONE);
    assert_true(scene.probes[1].of == NONE && scene.probes[1].on == 1);
    expect_vector(scene.probes[1].at, 0.5, 0, 0);
    scene_free(&scene);
}

static void shapes_turn_about_their_centre_and_then_shift(void **state) {
    (void)state;
    Scene scene = read_scene(SPACE BOX "angle = 90\naxis = 5 0 0\noffset = 10 0 0\nturn = 90 * t\n"
                                       "hollow = yes\nopen = x- z+\n",
                             no_overrides);
    const SceneWall *wall = &scene.walls[0];
    expect_vector(pose_apply(&wall->shape.placement, vec3(1, 3, 3)), 11, 2, 4);
    expect_vector(wall->motion.pivot, 11, 2, 3);
    const Pose pose = motion_pose(&wall->motion, 1);
    expect_vector(pose_apply(&pose, vec3(12, 2, 3)), 11, 3, 3);
    assert_true(wall->motion.moves);
    assert_int_equal(wall->open_faces, 1 | 32);
    scene_free(&scene);
}

static void text_is_read_as_people_type_it(void **state) {
    (void)state;
    char text[4096];
    (void)snprintf(
        text, sizeof text,
        "\ufeff  [ Simulation ] ; note\r  SPACING\u00a0= 0.1 # note\r\n\tend_time: 3; note\n"
        ";%300s cfl = 9\n[output]\n"
        "[material a_name_that_is_far_longer_than_the_fifty_bytes_of_inih_\u00e9]\n"
        "model = \"Fluid\"\ndensity = 1e3\n[body b]\n"
        "material = a_name_that_is_far_longer_than_the_fifty_bytes_of_inih_\u00e9\n"
        "shape = sphere\nradius = 1\ncenter = \u22121 2%300s3",
        "", "");
    Scene scene = read_scene(text, no_overrides);
    assert_true(scene.spacing == 0.1 && scene.end_time == 3 && !is_given(scene.cfl));
    assert_int_equal(scene.bodies[0].line, 9);
    expect_vector(scene.bodies[0].shape.center, -1, 2, 3);
    scene_free(&scene);
}

static void mistakes_are_refused_with_their_line(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int line;
        const char *words;
    } cases[] = {
        {"", 1, "no [simulation]"},
        {SIMULATION, 1, "add a [body NAME]"},
        {"spacing = 1\n", 1, "in no section"},
        {"\n[simulation]\nspacing = 1\n", 2, "lacks 'end_time'"},
        {SPACE "spacng = 1\n", 13, "unknown key 'spacng'"},
        {SPACE "Spacing = 1\n", 13, "already set on line 10"},
        {SPACE "cfl 1\n", 13, "expected 'key = value'"},
        {SPACE "cfl =\n", 13, "no value"},
        {SPACE "cfl = 11\n", 13, "at most 10"},
        {SPACE "cfl = nan\n", 13, "must be a number"},
        {SPACE "smoothing = 0.9\n", 13, "from 1 to 3"},
        {SPACE "time_step = 1,000\n", 13, "ambiguous"},
        {SPACE "gravity = 0 0 inf\n", 13, "finite"},
        {SPACE "gravity = -9.81\n", 13, "write 9.81"},
        {SPACE "gravity = 0 -9.81\n", 13, "expected 3 numbers"},
        {SPACE "periodic_x = 0 1.05\n", 13, "whole number"},
        {SPACE "bounds_min = 0 0 0\nbounds_max = 1 0 1\n", 14, "y runs"},
        {PLANE "periodic_z = 0 1\n", 13, "in 2-D"},
        {SPACE "[simulation]\n", 13, "already begins on line 9"},
        {SPACE "[walls w]\n", 13, "unknown section"},
        {SPACE "[wall]\n", 13, "needs a name"},
        {SPACE "[wall w]\n", 13, "lacks 'shape'"},
        {SPACE "[wall w]\nshap = box\n", 14, "unknown key"},
        {SPACE "[wall drop]\nshape = sphere\ncenter = 0 0 0\nradius = 1\n", 13, "different names"},
        {SPACE "[grid g]\n", 13, "lacks 'min'"},
        {SPACE "[grid g]\nmin = 0 0 1\nmax = 1 1 0\n", 15, "z runs"},
        {SPACE "[grid g]\n" CORNERS "spacing = 0\n", 16, "above 0"},
        {SPACE "[grid Particles]\n" CORNERS, 13, "clash"},
        {SPACE "[grid walls]\n" CORNERS, 13, "clash"},
        {SPACE "[grid cut]\n" CORNERS "[grid CUT]\n" CORNERS, 16, "only in letter case"},
        {SPACE "[wall w]\nshape = mesh\n", 13, "lacks 'file'"},
        {SPACE SOIL, 13, "lacks 'friction_angle'"},
        {SPACE SOIL "friction_angle = 90\n", 18, "below 90"},
        {SPACE SOIL "friction_angle = nan\n", 18, "finite"},
        {SPACE SOIL "friction_angle = 30\ndilation_angle = 31\n", 19, "at most 'friction_angle'"},
        {SPACE SOIL "friction_angle = 30\ncohesion = -1\n", 19, "0 or more"},
        {SPACE SOIL "yield_stress = 1\n", 18, "does not apply to model = soil"},
        {SPACE SOIL "friction_angle = 30\ngruneisen = 2\n", 19, "add eos"},
        {SPACE SOIL "friction_angle = 30\neos = mie_gruneisen\n", 19, "needs 'bulk_sound_speed'"},
        {SPACE "[material m]\nmodel = plastic\nyoungs_modulus = -2e11\n", 15, "above 0"},
        {SPACE "[material m]\nmodel = johnson_cook\nmelting_temperature = 290\ndensity = 1\n"
               "youngs_modulus = 1\npoisson_ratio = 0\na = 1\nb = 1\nn = 1\nc = 0\nm = 1\n"
               "room_temperature = 294\nspecific_heat = 1\n",
         15, "above 'room_temperature'"},
        {SPACE CLOD "bond = clod\n", 24, "the other body"},
        {SPACE CLOD "bond = nobody\n", 24, "no [body] has that name"},
        {SPACE CLOD "clamp_min = 0 0 0\n", 24, "give both"},
        {SPACE CLOD "clamp_min = 0 0 0\nclamp_max = 1 1 0\n", 25, "z runs"},
        {SPACE CLOD "lock = x\n", 24, "applies to rigid bodies"},
        {SPACE CLOD "bond = drop\n", 24, "can be welded"},
        {SPACE RAFT "lock = x roll\n", 21, "x y z rx ry rz"},
        {SPACE RAFT "velocity_x = y\n", 21, "does not apply to a rigid body"},
        {SPACE RAFT "hinge_at = 0 0 0\n", 21, "needs 'hinge_axis'"},
        {SPACE RAFT "hinge_at = 0 0 0\nhinge_axis = 0 1 0\nlock = z\n", 23, "one motion"},
        {SPACE RAFT "spring_to = 0 0 0\n", 21, "needs 'spring_stiffness'"},
        {SPACE RAFT "inertia = 1 1 3\n", 21, "no body has these moments"},
        {SPACE "[probe p]\ntype = orientation\nof = drop\n", 15, "only a rigid body"},
        {SPACE BOX "wave_height = 0.1\n", 17, "needs both"},
        {SPACE BOX "wave_height = 0.1\nwave_period = 1\nmove_x = t\n", 17, "either those"},
        {SPACE "[absorber a]\nshape = box\nmin = 0 0 0\n", 13, "lacks 'max'"},
        {START "friction = 1\ncenter = 1 2 3\n" SIMULATION, 8, "is a fluid"},
        {SPACE "[output]\nfields = id, vortcity\n", 14, "did you mean 'vorticity'"},
        {SPACE "[output]\nfields = ,\n", 14, "expected names"},
        {SPACE "[material m]\nmodel = elastic\nviscosity = 1\n", 15, "does not apply to model"},
        {SPACE "[material m]\nmodel = elastic\npoisson_ratio = 0.5\n", 15, "below 0.5"},
        {SPACE "[body b]\nshape = box\nmaterial = oil\n", 15, "the scene has water"},
        {SPACE BOX "radius = 1\n", 17, "does not apply to shape = box"},
        {SPACE BOX "open = z+\n", 17, "hollow = yes"},
        {SPACE BOX "axis = 1 0 0\n", 17, "without 'angle'"},
        {SPACE BOX "turn_axis = 0 0 0\n", 17, "cannot be zero"},
        {SPACE BOX "move_x = x\n", 17, "use t"},
        {SPACE BOX "move_x = 1 / t\n", 17, "at t = 0"},
        {SPACE BOX "motion = a.csv\nturn = t\n", 18, "either formulas"},
        {SPACE BOX "motion = absent.csv\n", 17, "absent.csv: cannot be opened"},
        {SPACE "[wall w]\nshape = cylinder\nfrom = 0 0 0\nto = 1 0 0\nradius = 1\nhollow = yes\n"
               "open = z+\n",
         19, "cylinder's ends"},
        {SPACE "[wall w]\nshape = polygon\npoints = 0 0 1 0 0 1\n", 14, "dimensions = 2"},
        {PLANE "[wall w]\nshape = polygon\npoints = 0 0 1 1 1 0 0 1\n", 15, "cross"},
        {SPACE "[probe a,b]\n", 13, "cannot be a name"},
        {SPACE "[probe time]\ntype = force\nof = drop\n", 13, "clash"},
        {SPACE "[probe p]\ntype = level\nat = 1 2 3\n", 15, "omits the last axis"},
        {SPACE "[probe p]\ntype = force\nat = 1 2 3\n", 15, "does not apply to type"},
        {SPACE "[probe p]\ntype = track\n", 13, "exactly one"},
        {SPACE "[probe p]\ntype = track\nat = 1 2 3\nof = drop\n", 16, "exactly one"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char start[32];
        (void)snprintf(start, sizeof start, "s.ini:%d: ", cases[i].line);
        expect_refusal(cases[i].text, no_overrides, start, cases[i].words);
    }
}

static void overrides_replace_and_add(void **state) {
    (void)state;
    const char *const items[] = {"simulation.spacing=0.5", "simulation.spacing = 0.01",
                                 "material.water.viscosity=0.001", "output.interval=none"};
    Scene scene = read_scene(SPACE, (Overrides){items, COUNT_OF(items), NULL});
    assert_true(scene.spacing == 0.01 && scene.materials[0].viscosity == 0.001);
    assert_true(scene.frame_interval == 0);
    scene_free(&scene);

    const char *const wrong[][2] = {{"simulation.spacing=-1", "above 0"},
                                    {"spacing=1", "SECTION.KEY=VALUE"},
                                    {"simulation.spacing", "SECTION.KEY=VALUE"},
                                    {"material.density=1", "needs a name"},
                                    {"material.watr.density=1", "no [material watr]"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        char start[64];
        (void)snprintf(start, sizeof start, "--set %s: ", wrong[i][0]);
        expect_refusal(SPACE, (Overrides){wrong[i], 1, NULL}, start, wrong[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_follow_the_dimensions),
        cmocka_unit_test(every_kind_of_value_arrives),
        cmocka_unit_test(shapes_turn_about_their_centre_and_then_shift),
        cmocka_unit_test(text_is_read_as_people_type_it),
        cmocka_unit_test(mistakes_are_refused_with_their_line),
        cmocka_unit_test(overrides_replace_and_add),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
