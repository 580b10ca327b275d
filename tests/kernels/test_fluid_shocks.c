// Shocks in gases and liquids, against Rankine and Hugoniot.
#include "tests/support/rig.h"

// Fluid runs into a wall, which here is its own image.
#define SLUG                                                                                       \
    "[simulation]\ndimensions = 2\nspacing = 0.001\nend_time = 1\ngravity = 0\nperiodic_y = 0 "    \
    "0.008\n"                                                                                      \
    "mirror_x = 0\n[body slug]\nmaterial = fluid\nshape = box\nmin = 0 0\nmax = 0.1 0.008\n"
#define GAUGE "[probe behind]\ntype = pressure\nat = 0.01 0.004\n"

static void water_that_stops_from_1500_metres_a_second_reaches_its_hugoniot(void **state) {
    static const char scene[] =
        SLUG "velocity = -1500 0\n" GAUGE "[material fluid]\nmodel = fluid\ndensity = 998\neos = "
             "mie_gruneisen\nbulk_sound_speed = 1647\n"
             "hugoniot_slope = 1.921\ngruneisen = 0.5\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    const Outcome end = rig_read(rig, 1.2e-5);
    assert_near(end.probes[0] / (998 * 1500 * (1647 + 1.921 * 1500)), 1, 0.02);
    assert_near((end.all.of[TOTAL_KINETIC] + end.all.of[TOTAL_INTERNAL]) /
                    (0.5 * 998 * 8e-4 * 1500 * 1500),
                1, 0.02);
    rig_close(rig);
}

static void air_that_stops_from_twice_its_speed_of_sound_is_heated(void **state) {
    static const char scene[] =
        SLUG "velocity = -700 0\n" GAUGE "[material fluid]\nmodel = gas\ndensity = 1.2\n";
    const double speed = 700, half = (1.4 + 1) / 4 * speed;
    const double shock = half + sqrt(half * half + 1.4 * 101325 / 1.2);
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    assert_near(rig_read_mean(rig, 6.5e-5, 7.5e-5).probes[0] / (1.2 * speed * shock), 1, 0.03);
    rig_close(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_AND_TILES(water_that_stops_from_1500_metres_a_second_reaches_its_hugoniot),
        ON_BOTH(air_that_stops_from_twice_its_speed_of_sound_is_heated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
