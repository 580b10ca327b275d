// Water against solids, soil and rigid bodies, and a wave tank's absorber.
#include "tests/support/rig.h"

#define GRAVITY 9.81
#define PLANE "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n"
#define WATER "[material water]\nmodel = fluid\ndensity = 1000\n"
#define RIGID "[material stuff]\nmodel = rigid\ndensity = 600\n"
#define RUBBER                                                                                     \
    "[material stuff]\nmodel = elastic\ndensity = 600\nyoungs_modulus = 1e6\npoisson_ratio = "     \
    "0.4\n"
#define SOIL                                                                                       \
    "[material stuff]\nmodel = soil\ndensity = 1800\nyoungs_modulus = 1e6\npoisson_ratio = "       \
    "0.3\nfriction_angle = 30\n"
#define STEEL "[material stuff]\npreset = steel\n"
#define TANK "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.24 0.25\nhollow = yes\n"
#define POOL "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.24 0.14\n"
#define BODY "[body b]\nmaterial = stuff\nshape = box\n"
#define LOAD "[probe load]\ntype = force\nof = b\n"
#define STRIKE                                                                                     \
    "[body drop]\nmaterial = water\nshape = sphere\ncenter = -0.05 0.02\nradius = 0.04\n"          \
    "velocity = 5 0\n" BODY "min = 0 -0.1\nmax = 0.04 0.1\n[probe at]\ntype = track\nof = b\n"

// The water is viscous, and its guard acts, so every force between the two takes part.
static void a_strike_keeps_momentum(void **state) {
    const char *const scenes[] = {PLANE WATER RIGID STRIKE, PLANE WATER RUBBER STRIKE,
                                  PLANE WATER SOIL STRIKE, PLANE WATER STEEL STRIKE};
    FOR_EACH (scene, scenes, COUNT_OF(scenes)) {
        Rig *rig = rig_open(backend_of(state), *scene, "simulation.gravity=0",
                            "material.water.viscosity=2", NULL);
        const double momentum = rig_read(rig, 0).all.of[TOTAL_MOMENTUM];
        for (int k = 1; k <= 5; k++) {
            const Outcome now = rig_read(rig, 0.002 * k);
            assert_near(now.all.of[TOTAL_MOMENTUM], momentum, 3e-6 * momentum);
            assert_near(now.all.of[TOTAL_MOMENTUM + 1], 0, 3e-6 * momentum);
        }
        assert_true(rig_read(rig, 0).probes[0] > 0.0205);
        rig_close(rig);
    }
}

static void steel_does_not_set_the_waters_step(void **state) {
    const char *const scenes[] = {PLANE WATER TANK POOL, PLANE WATER STEEL TANK POOL BODY
                                  "min = 0.1 0\nmax = 0.14 0.04\n"};
    double steps[2];
    for (size_t s = 0; s < COUNT_OF(scenes); s++) {
        Rig *rig = rig_open(backend_of(state), scenes[s], NULL);
        rig_run_to_step(rig, 5);
        steps[s] = rig->engine->clock.dt;
        rig_close(rig);
    }
    assert_near(steps[1], steps[0], 0.01 * steps[0]);
}

// The sheet spans a period, so the only way past it is through it.
static void no_water_passes_a_sheet_of_four_particles(void **state) {
#define SHEET                                                                                      \
    "[body slug]\nmaterial = water\nshape = box\nmin = -0.1 0.03\nmax = -0.02 0.11\n"              \
    "velocity = 12 1\n" BODY "min = 0 0\nmax = 0.04 0.16\n"
    const char *const scenes[] = {PLANE WATER RIGID SHEET "lock = all\n",
                                  PLANE WATER RIGID SHEET "lock = rz\n",
                                  PLANE WATER RUBBER SHEET "clamp_min = 0 0\nclamp_max = 1 0.02\n"};
    FOR_EACH (scene, scenes, COUNT_OF(scenes)) {
        Rig *rig = rig_open(backend_of(state), *scene, "simulation.gravity=0",
                            "simulation.periodic_y=0 0.16",
                            scene == scenes + 2 ? "material.stuff.youngs_modulus=3e7" : NULL, NULL);
        for (int k = 1; k <= 10; k++) {
            rig_run_to_time(rig, 0.003 * k);
            HostParticles host = rig_download(rig);
            for (size_t i = 0; i < host.of[SET_FLUID].count; i++) {
                const Vec3 at = host_get_vector(&host, SET_FLUID, FIELD_POSITION, i);
                Vec3 nearest = {1, 1, 1};
                for (size_t j = 0; j < host.of[SET_SOLID].count; j++) {
                    const Vec3 way = space_nearest(
                        &rig->model->space,
                        vec3_sub(host_get_vector(&host, SET_SOLID, FIELD_POSITION, j), at));
                    nearest = vec3_length(way) < vec3_length(nearest) ? way : nearest;
                }
                assert_true(nearest.x > 0.002);
            }
            host_particles_free(&host);
        }
        rig_close(rig);
    }
}

static void still_water_presses_by_archimedes(void **state) {
#define SUNK TANK POOL BODY "min = 0.08 0.04\nmax = 0.16 0.09\n"
#define GAUGE "[probe keel]\ntype = pressure\nat = 0.12 0.04\n"
    const char *const scenes[] = {PLANE WATER RIGID SUNK "lock = all\n" LOAD GAUGE,
                                  PLANE WATER RUBBER SUNK
                                  "clamp_min = 0 0\nclamp_max = 0.11 1\n" LOAD GAUGE};
    FOR_EACH (scene, scenes, COUNT_OF(scenes)) {
        Rig *rig = rig_open(backend_of(state), *scene, NULL);
        const Outcome mean = rig_read_mean(rig, 0.05, 0.25);
        assert_near(mean.probes[0], 0, 0.5);
        assert_near(mean.probes[1], 1000 * GRAVITY * 0.08 * 0.05, 1.2);
        assert_near(mean.probes[2], 1000 * GRAVITY * 0.1, 30);
        rig_close(rig);
    }
}

static void a_bed_under_water_stays_and_bears_it(void **state) {
    Rig *rig = rig_open(backend_of(state),
                        PLANE WATER SOIL TANK POOL BODY
                        "min = 0 0\nmax = 0.24 0.06\n"
                        "[probe floor]\ntype = force\nof = tank\n[probe deep]\ntype = pressure\nat "
                        "= 0.12 0.02\n[probe level]\ntype = level\nat = 0.12\n",
                        NULL);
    const double weight = GRAVITY * (1000 * 0.08 + 1800 * 0.06),
                 overburden = weight - GRAVITY * 1800 * 0.02;
    const Outcome mean = rig_read_mean(rig, 0, 0.2);
    assert_near(mean.probes[1], -0.24 * weight, 0.005 * weight);
    assert_near(mean.probes[2], overburden * 2 / 3, 0.05 * overburden); // Jaky's half, sideways
    assert_near(mean.probes[3], 0.14, 0.001);
    assert_near(rig_read(rig, 0).all.of[TOTAL_SPEED_SQUARED], 0, 0.02 * 0.02);
    rig_close(rig);
}

static void a_viscous_fluid_drags_a_body_by_couettes_law(void **state) {
    Rig *rig = rig_open(
        backend_of(state),
        PLANE "gravity = 0\nperiodic_x = 0 0.1\n" WATER "viscosity = 20\n" RIGID
              "[wall belt]\nshape = box\nmin = 0 -0.03\nmax = 0.1 0\nslip = no\nsurface_velocity = "
              "0.1 0\n"
              "[body film]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.1 0.08\n" BODY
              "min = 0 0.08\nmax = 0.1 0.12\nlock = all\n" LOAD,
        NULL);
    assert_near(rig_read_mean(rig, 0.3, 0.4).probes[0], 20 * 0.1 / 0.08 * 0.1, 0.1);
    rig_close(rig);
}

static void a_very_light_ball_floats_calmly(void **state) {
    Rig *rig = rig_open(backend_of(state),
                        PLANE WATER RIGID TANK POOL
                        "[body b]\nmaterial = stuff\nshape = sphere\ncenter = 0.12 0.175\nradius = "
                        "0.04\n[probe at]\ntype = track\nof = b\n",
                        "material.stuff.density=20", NULL);
    const Outcome end = rig_read(rig, 0.2);
    assert_near(end.probes[1], 0.178, 0.008);
    assert_near(end.all.of[TOTAL_SPEED_SQUARED], 0, 0.3 * 0.3);
    rig_close(rig);
}

static void an_absorber_takes_what_enters_it(void **state) {
#define FLUME                                                                                      \
    "[simulation]\ndimensions = 2\nspacing = 0.02\nend_time = 1\n" WATER                           \
    "[wall tank]\nshape = box\nmin = 0 0\nmax = 1.2 0.2\nhollow = yes\n"                           \
    "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 1.2 0.12\n"                      \
    "velocity_x = 0.1 * exp(-(x - 0.3)^2 / 0.02)\n"
    const char *const scenes[] = {FLUME, FLUME
                                  "[absorber beach]\nshape = box\nmin = 0.5 0\nmax = 1.2 0.2\n"};
    double most[2] = {0, 0};
    for (size_t s = 0; s < COUNT_OF(scenes); s++) {
        Rig *rig = rig_open(backend_of(state), scenes[s], NULL);
        for (int k = 0; k < 10; k++)
            most[s] = fmax(most[s], rig_read(rig, 1.8 + 0.05 * k).all.of[TOTAL_KINETIC]);
        rig_close(rig);
    }
    assert_between(most[1] / most[0], 0, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_AND_TILES(a_strike_keeps_momentum),
        GPU_CASE(a_strike_keeps_momentum, "GPU team", LAYOUT_TEAM, false),
        ON_BOTH_AND_TILES(steel_does_not_set_the_waters_step),
        ON_BOTH_AND_TILES(no_water_passes_a_sheet_of_four_particles),
        ON_BOTH_AND_TILES(still_water_presses_by_archimedes),
        ON_BOTH_AND_TILES(a_bed_under_water_stays_and_bears_it),
        ON_BOTH_AND_TILES(a_viscous_fluid_drags_a_body_by_couettes_law),
        ON_BOTH_AND_TILES(a_very_light_ball_floats_calmly),
        ON_BOTH_AND_TILES(an_absorber_takes_what_enters_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
