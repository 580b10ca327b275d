// Inlets and outlets find their inside and their area, or are refused with the reason.
#include "base/memory.h"
#include "sim/setup/setup.h"
#include "tests/support/testing.h"

#include <string.h>

#define START                                                                                      \
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 2\n[material water]\npreset = "      \
    "water\n"
#define TANK(open)                                                                                 \
    "[wall tank]\nshape = box\nmin = 0 0\nmax = 1 0.5\nhollow = yes\nopen = " open "\n"
#define WATER(from, to)                                                                            \
    "[body w]\nmaterial = water\nshape = box\nmin = " from " 0\nmax = " to " 0.2\n"
#define INLET(x) "[inlet i]\nmin = " x " 0\nmax = " x " 0.3\nmaterial = water\n"

typedef struct {
    Status status;
    Opening opening;
    double area, to_come;
    char said[2048];
} Found;

static void keep_remark(void *context, const char *text) {
    Found *found = context;
    const size_t used = strlen(found->said);
    (void)snprintf(found->said + used, sizeof found->said - used, "%.500s\n", text);
}

static Found first_opening(const char *text) {
    Found found = {.status = STATUS_OK};
    Report why = {.listener = keep_remark, .context = &found};
    Scene scene;
    Setup setup = {0};
    found.status = scene_read_text(&scene, "scene", text, (Overrides){0}, &why);
    if (found.status == STATUS_OK)
        found.status = setup_from_scene(&setup, &scene, &why);
    if (found.status == STATUS_OK) {
        found.opening = setup.openings[0];
        found.area = opening_wet_area(&found.opening, setup.opening_cells, INFINITY);
        found.to_come = setup.model.fluid_to_come;
    } else {
        keep_remark(&found, why.message);
    }
    setup_free(&setup);
    scene_free(&scene);
    return found;
}

static void each_clue_tells_the_inside(void **state) {
    (void)state;
    static const struct {
        const char *scene;
        double inward;
    } clues[] = {
        {START TANK("y+") INLET("1") "flow = 0.1\n", -1},
        {START TANK("y+") WATER("0.3", "0.5") INLET("0.5") "velocity_x = 1\n", -1},
        {START TANK("y+") INLET("0.5") "flow = 0.1\nnormal = -1 0\n", -1},
        {START TANK("y+") INLET("0.5") "velocity_x = -max(t - 30, 0)\n", -1},
        {START TANK("x+ y+") INLET("1") "flow = 0.1\n", -1},
        {START TANK("y+") INLET("-0.5") "flow = 0.1\n", 1},
    };
    FOR_EACH (clue, clues, COUNT_OF(clues)) {
        const Found found = first_opening(clue->scene);
        assert_int_equal(found.status, STATUS_OK);
        assert_near(found.opening.plane.normal.x, clue->inward, 0);
    }
}

static void walls_take_their_part_of_a_plane(void **state) {
    (void)state;
    Found found = first_opening(
        START "[wall bed]\nshape = box\nmin = 0 -1\nmax = 1 0.0437\n" INLET("0") "flow = 0.1\n");
    assert_near(found.area, 0.3 - 0.0437, 1e-6);
    assert_near(found.to_come, 0.1 * 2 / 1e-4, 1);
    // A square plane at the end of a pipe.
    found = first_opening(
        "[simulation]\nspacing = 0.01\nend_time = 1\n[material water]\npreset = water\n"
        "[wall pipe]\nshape = cylinder\nfrom = 0 0 0\nto = 0.2 0 0\nradius = 0.063\nhollow = "
        "yes\nopen = x-\n"
        "[outlet o]\nmin = 0 -0.063 -0.063\nmax = 0 0.063 0.063\npressure = 100\n");
    assert_near(found.area, PI * 0.063 * 0.063, 0.01 * found.area);
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const struct {
        const char *scene;
        Status status;
        const char *words;
    } mistakes[] = {
        {START "[wall w]\nshape = box\nmin = -1 -1\nmax = 1 1\n" INLET("0") "flow = 1\n",
         STATUS_INPUT, "lies in a wall"},
        {START TANK("y+") INLET("0.5") "flow = 0.1\n", STATUS_INPUT, "cannot tell"},
        {START TANK("y+") WATER("0", "1") "[outlet o]\nmin = 0.5 0\nmax = 0.5 0.3\n", STATUS_INPUT,
         "cannot tell"},
        {START TANK("y+") INLET("0") "flow = 0.1\nnormal = -1 0\n", STATUS_INPUT, "into a wall"},
        {START INLET("0"), STATUS_INPUT, "exactly one"},
        {START INLET("0") "flow = 20 l/s\n", STATUS_INPUT, "each metre"},
        {START TANK("y+") INLET("0") "flow = sqrt(1 - t)\n", STATUS_INPUT, "no finite number"},
        {START "[inlet i]\nmin = 0 0\nmax = 1 1\nmaterial = water\nflow = 1\n", STATUS_INPUT,
         "exactly one axis"},
        {START "[outlet o]\nmin = 0 0\nmax = 0 1\n", STATUS_INPUT, "nothing to simulate"},
        {START "[outlet o]\nmin = 0 0\nmax = 0 1\nlevel = 1\npressure = 1\n", STATUS_INPUT,
         "only one"},
        {START INLET("0") "flow = 1\n[probe p]\ntype = flow\nof = j\n", STATUS_INPUT,
         "no [inlet] or [outlet]"},
        {START INLET("0") "flow = 1\n[probe p]\ntype = volume\nshape = box\n", STATUS_INPUT,
         "lacks 'min'"},
        {START TANK("y+") INLET("0") "flow = 0.1\nlevel = -1\n", STATUS_OK, "below its bed"},
        {START TANK("y+") INLET("0") "flow = 0.1\nlevel = 0.02\n", STATUS_OK, "particles across"},
        {START TANK("y+") "[absorber a]\nshape = box\nmin = 0.5 0\nmax = 1 1\n" INLET(
             "0") "flow = 0.1\n",
         STATUS_OK, "dams"},
        {START TANK("y+") "[material sand]\npreset = sand\n[body bed]\nmaterial = sand\nshape = "
                          "box\nmin = 0 0\nmax = 1 0.1\n" INLET("0") "flow = 0.1\n",
         STATUS_OK, "pushes fluid into it"},
        {START TANK("y+") INLET("0") "velocity_x = -1\n", STATUS_OK, "never points into"},
        {START TANK("y+") WATER("0", "1") INLET("0.5") "velocity_x = 1\n", STATUS_OK,
         "fluid behind"},
    };
    FOR_EACH (mistake, mistakes, COUNT_OF(mistakes)) {
        const Found found = first_opening(mistake->scene);
        assert_says(found.said, mistake->words);
        assert_int_equal(found.status, mistake->status);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_clue_tells_the_inside),
        cmocka_unit_test(walls_take_their_part_of_a_plane),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
