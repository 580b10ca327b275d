// Water in rubble and soil, by Darcy and Ergun, Archimedes, Terzaghi and Shields.
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

#define WATER "[material water]\nmodel = fluid\ndensity = 1000\nviscosity = 0.001\n"
#define SAND                                                                                       \
    "[material sand]\nmodel = mohr_coulomb\ndensity = 1700\nyoungs_modulus = 2e5\n"                \
    "poisson_ratio = 0.25\nfriction_angle = 33\nporosity = 0.35\n"
#define SUNKEN_WEIGHT ((1700 - 0.65 * 1000) * 9.81) // N/m3

// Gravity drives water along an endless, filled pipe, whose drag then bears its weight.
static void rubble_passes_erguns_flux(void **state) {
    static const char scene[] =
        "[simulation]\nspacing = 0.01\nend_time = 1\ngravity = 3 0 0\nperiodic_x = 0 0.08\n"
        "periodic_y = 0 0.08\nperiodic_z = 0 0.08\n" WATER
        "[porous stones]\nshape = box\nmin = -1 -1 -1\nmax = 1 1 1\nporosity = 0.3\n"
        "[body fill]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 0.08 0.08 0.08\n";
    static const struct {
        const char *setting;
        double size;
    } grains[] = {{"porous.stones.grain_size=2e-5", 2e-5},
                  {"porous.stones.grain_size=0.003", 0.003}};
    FOR_EACH (row, grains, COUNT_OF(grains)) {
        Rig *rig =
            rig_open(backend_of(state), scene, row->setting, "material.water.sound_speed=5", NULL);
        const Totals end = rig_read(rig, 0.03).all;
        const double flux = end.of[TOTAL_MOMENTUM] / (1000 * pow(0.08, 3));
        assert_within(end.of[TOTAL_MASS], 0.3 * 1000 * pow(0.08, 3), 0.005);
        assert_within((150e-3 * 0.7 / row->size + 1750 * flux) * 0.7 * flux / (0.027 * row->size),
                      3000, 0.02);
        rig_close(rig);
    }
}

#define TANK                                                                                       \
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n" WATER                           \
    "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.24 0.3\nhollow = yes\n"
#define STONES                                                                                     \
    "[porous stones]\nshape = box\nmin = 0.12 0\nmax = 0.24 0.3\nporosity = 0.4\ngrain_size = "    \
    "0.02\n"
#define POOL "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.12 0.14\n"

static void water_takes_up_only_the_pores(void **state) {
    skip_under_asan();
    Rig *rig =
        rig_open(backend_of(state),
                 TANK STONES POOL
                 "[probe open]\ntype = level\nat = 0.05\n[probe inside]\ntype = level\nat = 0.19\n",
                 NULL);
    const Outcome mean = rig_read_mean(rig, 1.6, 2.4);
    const double level = rig_read(rig, 2.4).all.of[TOTAL_MASS] / 1000 / (0.12 * 1.4);
    assert_near(level, 0.1, 0.003);
    assert_near(mean.probes[0], level, 0.003);
    assert_near(mean.probes[1], level, 0.003);
    rig_close(rig);
}

#define AQUIFER                                                                                    \
    "[simulation]\ndimensions = 2\nspacing = 0.5\nend_time = 20\n" WATER                           \
    "[wall floor]\nshape = box\nmin = 3 -2\nmax = 13 0\n[wall roof]\nshape = box\nmin = 3 4\nmax " \
    "= 13 6\n"                                                                                     \
    "[outlet well]\nmin = 3 0\nmax = 3 4\npressure = 50 kPa\n"                                     \
    "[probe drawn]\ntype = flow\nof = well\n[probe middle]\ntype = flow\nmin = 8 0\nmax = 8 4\n"
#define GROUND_WATER "[body fill]\nmaterial = water\nshape = box\nmin = 3 0\nmax = 13 4\n"
#define GRAVEL                                                                                     \
    "[porous gravel]\nshape = box\nmin = 3 0\nmax = 13 4\nporosity = "                             \
    "0.25\nhydraulic_conductivity = 0.2\n"
#define RIVER "[outlet river]\nmin = 13 0\nmax = 13 4\npressure = 69.62 kPa\n"

// The heads differ by 2 m. Around an axis, the flow is Thiem's.
static void openings_work_in_rubble(void **state) {
    skip_under_asan();
    const struct {
        const char *scene, *setting;
        double flow;
    } aquifers[] = {{AQUIFER GRAVEL GROUND_WATER RIVER, NULL, 0.2 * 4 * 2 / 10},
                    {AQUIFER GRAVEL GROUND_WATER RIVER, "simulation.geometry=axisymmetric",
                     2 * PI * 0.2 * 4 * 2 / log(13.0 / 3)},
                    {AQUIFER GRAVEL GROUND_WATER
                     "[inlet pump]\nmaterial = water\nmin = 13 0\nmax = 13 4\nflow = 0.3\n",
                     NULL, 0.3}};
    FOR_EACH (row, aquifers, COUNT_OF(aquifers)) {
        Rig *rig = rig_open(backend_of(state), row->scene, row->setting, NULL);
        const Outcome mean = rig_read_mean(rig, 8, 18);
        assert_within(fabs(mean.probes[0]), row->flow, 0.04);
        assert_within(fabs(mean.probes[2]), row->flow, 0.04);
        rig_close(rig);
    }
}

// Its weight has squeezed it by 4%, and it still has the conductivity that it was given.
static void soil_has_its_porosity_as_it_lies(void **state) {
    skip_under_asan();
    Rig *rig =
        rig_open(backend_of(state),
                 AQUIFER SAND "hydraulic_conductivity = 0.2\ncohesion = 1e5\n"
                              "[body plug]\nmaterial = sand\nshape = box\nmin = 5.5 0\nmax = 10.5 "
                              "4\nclamp_min = 0 0\nclamp_max = 20 4\n" GROUND_WATER RIVER,
                 "material.sand.youngs_modulus=4e5", NULL);
    assert_within(fabs(rig_read_mean(rig, 8, 18).probes[2]), 0.2 * 4 * 2 / 5, 0.06);
    rig_close(rig);
}

#define LAYER                                                                                      \
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\nperiodic_x = 0 0.08\n" WATER SAND \
    "hydraulic_conductivity = 0.002\n[wall base]\nshape = box\nmin = -1 -1\nmax = 1 0\nslip = "    \
    "no\n"                                                                                         \
    "[body bed]\nmaterial = sand\nshape = box\nmin = 0 0\nmax = 0.08 0.2\n"                        \
    "[body lake]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.08 0.26\n"                     \
    "[probe pore]\ntype = pressure\nat = 0.04 0.05\n[probe soil]\ntype = stress\nat = 0.04 0.05\n"

static void a_bed_starts_in_balance_at_any_water_table(void **state) {
    static const struct {
        const char *setting;
        double level, stress;
    } tables[] = {{"body.lake.max=0.08 0.26", 0.26, 0.15 * SUNKEN_WEIGHT},
                  {"body.lake.max=0.08 0.12", 0.12, 0.07 * SUNKEN_WEIGHT + 0.08 * 1700 * 9.81}};
    FOR_EACH (row, tables, COUNT_OF(tables)) {
        Rig *rig = rig_open(backend_of(state), LAYER, row->setting, NULL);
        for (int k = 0; k < 2; k++) {
            const Outcome now = rig_read(rig, 0.15 * k);
            assert_within(now.probes[0], 9810 * (row->level - 0.05), 0.04);
            assert_within(-now.probes[2], row->stress, 0.04);
            assert_between(sqrt(now.all.of[TOTAL_SPEED_SQUARED]), 0, 0.01);
        }
        rig_close(rig);
    }
}

static void still_water_leaves_a_dry_bed_whole(void **state) {
    Rig *rig = rig_open(backend_of(state), LAYER, "body.lake.min=0 0.2", NULL);
    for (int k = 1; k <= 4; k++) {
        const Totals now = rig_read(rig, 0.04 * k).all;
        assert_near(now.of[TOTAL_SUSPENDED], 0, 0);
        assert_between(now.of[TOTAL_HIGH + 1], 0.24, 0.256);
    }
    rig_close(rig);
}

static void a_load_passes_from_the_water_to_the_grains(void **state) {
    skip_under_asan();
    Rig *rig = rig_open(backend_of(state),
                        LAYER "[load fill]\nof = bed\nshape = box\nmin = -1 0.195\nmax = 1 "
                              "1\npressure = 1000 * min(t / 0.02, 1)\n",
                        NULL);
    const Outcome start = rig_read(rig, 0);
    const double rate = PI * PI / 4 * 0.002 * 2.4e5 / 9810 / 0.04;
    for (int k = 1; k <= 2; k++) {
        const Outcome now = rig_read_mean(rig, 0.25 * k, 0.25 * k + 0.02);
        const double excess = now.probes[0] - start.probes[0];
        assert_near(excess, 4000 / PI * cos(PI / 8) * exp(-rate * 0.25 * k), 50);
        assert_near(excess - (now.probes[2] - start.probes[2]), 1000, 50);
    }
    rig_close(rig);
}

static void fine_soil_does_not_shorten_the_step(void **state) {
    Rig *coarse = rig_open(backend_of(state), LAYER, NULL);
    Rig *fine =
        rig_open(backend_of(state), LAYER, "material.sand.hydraulic_conductivity=1e-10", NULL);
    rig_run_to_step(coarse, 100);
    rig_run_to_step(fine, 100);
    assert_within(fine->engine->clock.time, coarse->engine->clock.time, 0.01);
    rig_close(coarse);
    rig_close(fine);
}

static void sheared_soil_tends_to_its_critical_porosity(void **state) {
    skip_under_asan();
    const char *const packings[] = {"material.sand.critical_porosity=0.3",
                                    "material.sand.critical_porosity=0.4"};
    for (int is_dense = 0; is_dense < 2; is_dense++) {
        Rig *rig = rig_open(backend_of(state), LAYER, packings[is_dense], "body.bed.velocity_x=5*y",
                            "body.lake.velocity_x=5*y", "material.water.sound_speed=60",
                            "material.sand.hydraulic_conductivity=1e-4", NULL);
        const double first = rig_read(rig, 0).probes[0];
        assert_between((is_dense ? -1 : 1) * (rig_read_mean(rig, 0.03, 0.05).probes[0] - first),
                       100, 1e4);
        rig_close(rig);
    }
}

// The bed's stress is the water's weight along it, and the current starts as the wall law has it.
static void a_bed_moves_only_beyond_shields_threshold(void **state) {
    skip_under_asan();
    static const char scene[] =
        "[simulation]\ndimensions = 2\nspacing = 0.005\nend_time = 1\nperiodic_x = 0 0.15\n" WATER
        "turbulence = les\n" SAND "grain_size = 0.001\n"
        "[wall base]\nshape = box\nmin = -1 -1\nmax = 1 -0.025\nslip = no\n"
        "[body bed]\nmaterial = sand\nshape = box\nmin = 0 -0.025\nmax = 0.15 0\n"
        "[body river]\nmaterial = water\nshape = box\nmin = 0 -0.025\nmax = 0.15 0.05\n"
        "[probe bed]\ntype = track\nof = bed\n";
    // Shields numbers of 0.016 and 0.23.
    Rig *rig = rig_open(backend_of(state), scene, "simulation.gravity=0.005 -9.81",
                        "body.river.velocity_x=0.0158/0.41*log(1+max(y,0)/8.3e-5)", NULL);
    assert_near(rig_read(rig, 1).probes[0], 0.075, 1e-5);
    rig_close(rig);
    rig = rig_open(backend_of(state), scene, "simulation.gravity=0.072 -9.81",
                   "body.river.velocity_x=0.06/0.41*log(1+max(y,0)/8.3e-5)", NULL);
    const Outcome end = rig_read(rig, 1);
    const double load = (end.probes[0] - 0.075) * 0.025 * 0.65;
    assert_between(load / (8 * pow(0.23 - 0.031, 1.5) * sqrt(1.615 * 9.81 * 1e-9)), 0.6, 2.5);
    assert_near(end.probes[1], -0.0125, 5e-4);
    rig_close(rig);
}

// Otherwise the tests that take every scene would not reach erosion.
static void the_wet_scene_erodes_at_once(void **state) {
    Rig *rig = rig_open(backend_of(state), WET_SCENE, NULL);
    rig_run_to_step(rig, 25);
    assert_true(rig_read(rig, rig->engine->clock.time).all.of[TOTAL_SUSPENDED] > 0);
    rig_close(rig);
}

static void what_pores_cannot_be_right_for_is_told(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {LAYER, "body.lake.min=0 0.2", "starts dry"},
        {LAYER, "body.lake.max=0.08 0.1", "would draw water up"},
        {LAYER, "material.water.sound_speed=15", "its water is so soft"},
        {LAYER, "material.sand.hydraulic_conductivity=0", "above 0"},
        {LAYER, "material.sand.porosity=35", "porosity = 35"},
        {TANK STONES POOL, "porous.stones.grain_size=20", "write 20 mm"},
        {TANK STONES POOL, "porous.stones.max=0.145 0.3", "resists too little"},
        {TANK STONES POOL, "porous.stones.max=0.13 0.3", "nowhere two spacings thick"},
        {TANK STONES POOL, "material.water.yield_stress=10", "no yield stress holds it"},
        {TANK STONES POOL, "material.water.surface_tension=0.07", "no capillary suction"},
        {LAYER, "material.sand.grain_size=0.4", "only a few grains high"},
        {LAYER, "body.bed.where=y<2.5*x", "the stresses of level ground"},
        {LAYER, "material.sand.density=2650", "grains of 4077 kg/m3"},
        {TANK STONES POOL "[outlet end]\nmin = 0.11 0\nmax = 0.11 0.2\nnormal = -1 0\n", NULL,
         "just beside the face of 'stones'"},
        {TANK POOL "[porous far]\nshape = box\nmin = 120 0\nmax = 240 300\nporosity = "
                   "0.4\ngrain_size = 0.02\n",
         NULL, "from every wall and body"},
        {LAYER "[porous bed2]\nshape = box\nmin = 0 0\nmax = 0.08 0.2\nporosity = 0.4\ngrain_size "
               "= 0.02\n",
         NULL, "a [porous] takes its place"},
        {TANK POOL "[material dune]\npreset = sand\nporosity = 0.4\n", NULL,
         "only a soil of model = mohr_coulomb"},
        {WET_SCENE, NULL, "would pass through the stones"},
    };
    FOR_EACH (row, cases, COUNT_OF(cases))
        assert_says(said_of((*row)[0], (*row)[1]), (*row)[2]);
    assert_string_equal(said_of(TANK STONES POOL, NULL), "");
    assert_string_equal(said_of(LAYER, "material.sand.hydraulic_conductivity=0.05"), "");
}

int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        ON_BOTH_AND_TILES(rubble_passes_erguns_flux),
        ON_BOTH(water_takes_up_only_the_pores),
        ON_BOTH_AND_TILES(openings_work_in_rubble),
        ON_BOTH(soil_has_its_porosity_as_it_lies),
        ON_BOTH_AND_TILES(a_bed_starts_in_balance_at_any_water_table),
        ON_BOTH_AND_TILES(a_load_passes_from_the_water_to_the_grains),
        ON_BOTH(still_water_leaves_a_dry_bed_whole),
        ON_BOTH(fine_soil_does_not_shorten_the_step),
        ON_BOTH(sheared_soil_tends_to_its_critical_porosity),
        ON_BOTH(a_bed_moves_only_beyond_shields_threshold),
        ON_BOTH(the_wet_scene_erodes_at_once),
        cmocka_unit_test(what_pores_cannot_be_right_for_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
