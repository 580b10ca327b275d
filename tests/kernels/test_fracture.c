// Sheets, cracks, fragments and strong shocks, by Hooke, by the energy that is spent, and by
// Rankine and Hugoniot.
#include "tests/support/folder.h"
#include "tests/support/rig.h"
#include "tests/support/runs.h"

#define PLANE "[simulation]\ndimensions = 2\nspacing = 0.001\nend_time = 1\ngravity = 0\n"
#define STONE "[material stone]\ndensity = 2500\nyoungs_modulus = 3e10\npoisson_ratio = 0.25\n"
#define BRITTLE                                                                                    \
    "model = brittle\ntensile_strength = 5e6\nfracture_energy = 30\ncompressive_strength = 1e8\n"
#define WARM                                                                                       \
    "conductivity = 2\nspecific_heat = 900\nexpansion = 3e-5\nreference_temperature = 300\n"
#define BAR "[body bar]\nmaterial = stone\nshape = box\nmin = -0.012 0\nmax = 0.012 0.01\n"

static void a_pulled_sheet_is_as_stiff_as_a_rod_and_thins(void **state) {
    static const char scene[] =
        PLANE "geometry = plane_stress\n" STONE "damping = 8e5\n" BAR
              "[load left]\nof = bar\nshape = box\nmin = -1 -1\nmax = -0.012 1\ntraction_x = -3e6\n"
              "[load right]\nof = bar\nshape = box\nmin = 0.012 -1\nmax = 1 1\ntraction_x = 3e6\n"
              "[probe stress]\ntype = stress\nat = 0 0.005\n[probe strain]\ntype = strain\nat = 0 "
              "0.005\n";
    const char *const models[] = {"material.stone.model=elastic",
                                  "material.stone.model=hyperelastic"};
    FOR_EACH (model, models, COUNT_OF(models)) {
        Rig *rig = rig_open(backend_of(state), scene, *model, NULL);
        const Outcome end = rig_read(rig, 5e-5);
        const double expected[] = {3e6, 0, 0, 0, 1e-4, -2.5e-5, -2.5e-5};
        for (int k = 0; k < 7; k++)
            assert_near(end.probes[k], expected[k], k < 4 ? 3e4 : 1e-6);
        rig_close(rig);
    }
}

static void a_warm_sheet_starts_as_if_its_edges_were_held(void **state) {
    static const char scene[] =
        PLANE "geometry = plane_stress\n" STONE "model = elastic\n" WARM BAR
              "temperature = 400\n[probe stress]\ntype = stress\nat = 0 0.005\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    const Outcome start = rig_read(rig, 0);
    assert_near(start.probes[0], -3e10 * 1e-5 * 100 / (1 - 0.25), 1e3);
    assert_near(start.probes[3], 0, 1e3);
    rig_close(rig);
}

// Its waist is 8 mm wide. The grips' work is what the crack has spent, and the little that is left.
static const char WAISTED_BAR[] = PLANE STONE BRITTLE BAR
    "where = max(abs(x - 0.0005) - 0.0005, 0.004 - abs(y - 0.005)) > 0\n"
    "[grip left]\nof = bar\nshape = box\nmin = -1 -1\nmax = -0.01 1\nfree = y\n"
    "[grip right]\nof = bar\nshape = box\nmin = 0.01 -1\nmax = 1 1\nfree = y\nmove_x = 150 * t^2\n";

static void a_crack_spends_the_fracture_energy_at_any_spacing(void **state) {
    skip_under_asan();
    const char *const spacings[] = {"simulation.spacing=0.001", "simulation.spacing=0.0005"};
    FOR_EACH (spacing, spacings, COUNT_OF(spacings)) {
        Rig *rig = rig_open(backend_of(state), WAISTED_BAR, *spacing, NULL);
        assert_near(rig_read(rig, 3.5e-4).all.of[TOTAL_INTERNAL] / (30 * 0.008), 1, 0.2);
        rig_close(rig);
    }
}

// It hardly flows before it softens.
static void a_metal_spends_its_fracture_energy_at_any_spacing(void **state) {
    skip_under_asan();
    static const char scene[] = PLANE
        "geometry = plane_stress\n[material stone]\nmodel = johnson_cook\ndensity = 7800\n"
        "youngs_modulus = 2e11\npoisson_ratio = 0.3\na = 3e8\nb = 0\nn = 1\nc = 0\nm = 1\n"
        "room_temperature = 294\nmelting_temperature = 1e5\nspecific_heat = 450\nd1 = 0.001\n"
        "fracture_energy = 3e4\n[body bar]\nmaterial = stone\nshape = box\nmin = -6 -3 mm\nmax = 6 "
        "3 mm\n"
        "where = abs(x) > 0.001 or abs(y) < 0.002\n"
        "[grip left]\nof = bar\nshape = box\nmin = -1 -1\nmax = -0.005 1\nmove_x = 0\n"
        "[grip right]\nof = bar\nshape = box\nmin = 0.005 -1\nmax = 1 1\nmove_x = 1e4 * t^2\n";
    const char *const spacings[] = {"simulation.spacing=0.001", "simulation.spacing=0.0005"};
    FOR_EACH (spacing, spacings, COUNT_OF(spacings)) {
        Rig *rig = rig_open(backend_of(state), scene, *spacing, NULL);
        assert_near(rig_read(rig, 2.2e-4).all.of[TOTAL_INTERNAL] / (3e4 * 0.004), 1, 0.25);
        rig_close(rig);
    }
}

static void a_notch_along_the_lattice_moves_no_particle(void **state) {
    static const char scene[] =
        PLANE STONE "model = elastic\n[body bar]\nmaterial = stone\nshape = box\n"
                    "min = -24 -12 mm\nmax = 24 12 mm\nwhere = abs(x) > 0.004 or abs(y) < 0.008\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    for (size_t i = 0; i < rig->particles->of[SET_SOLID].count; i++) {
        const Vec3 at =
            vec3_scale(host_get_vector(rig->particles, SET_SOLID, FIELD_POSITION, i), 1000);
        assert_near(hypot(at.x - floor(at.x) - 0.5, at.y - floor(at.y) - 0.5), 0, 0.3);
    }
    rig_close(rig);
}

static void a_prism_is_crushed_at_its_strength(void **state) {
    skip_under_asan();
    static const char scene[] = PLANE STONE BRITTLE BAR
        "[grip left]\nof = bar\nshape = box\nmin = -1 -1\nmax = -0.01 1\nfree = y\n"
        "[grip right]\nof = bar\nshape = box\nmin = 0.01 -1\nmax = 1 1\nfree = y\nmove_x = -2000 * "
        "t^2\n"
        "[probe stress]\ntype = stress\nat = 0 0.005\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    double highest = 0;
    for (int k = 1; k <= 100; k++)
        highest = fmax(highest, -rig_read(rig, k * 2e-6).probes[0]);
    assert_near(highest, 1e8, 3e6);
    assert_true(-rig_read(rig, 5e-4).probes[0] < 2e7);
    rig_close(rig);
}

enum { FRAGMENT_COLUMNS = 11, MASS = 4, VELOCITY_X = 8 };

// Gives the number of rows.
static int read_fragments(const char *folder, double rows[][FRAGMENT_COLUMNS], int most) {
    char path[PATH_SIZE], line[512];
    assert_ok(path_join(path, folder, "fragments.csv", &report));
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    int count = 0;
    for (; count < most && fgets(line, sizeof line, file); count++) {
        char *cell = line;
        for (int k = 0; k < FRAGMENT_COLUMNS; k++, cell++)
            rows[count][k] = strtod(cell, &cell);
    }
    assert_int_equal(fclose(file), 0);
    return count;
}

// Two thirds of it fly one way and a third the other, without momentum in all.
static void a_bar_that_flies_apart_gives_two_fragments(void **state) {
    char folder[PATH_SIZE];
    temporary_folder_make(folder);
    const Job job = {backend_of(state),
                     PLANE STONE BRITTLE BAR "velocity_x = 6 * (x > 0.004) - 2\n",
                     {"simulation.end_time=2e-5", "output.interval=1e-5"},
                     .folder = folder};
    RunSummary summary;
    assert_ok(job_run(&job, &summary, &report));
    double rows[4][FRAGMENT_COLUMNS] = {{0}}, mass = 0, momentum = 0;
    assert_int_equal(read_fragments(folder, rows, 4), 3);
    for (int k = 0; k < 3; k++) {
        mass += rows[k][MASS];
        momentum += rows[k][MASS] * rows[k][VELOCITY_X];
    }
    assert_near(mass, 0.6, 1e-9);
    assert_near(momentum, 0, 1e-5);
    assert_near(rows[1][MASS], 0.375, 0.03);
    assert_near(rows[2][MASS], 0.175, 0.03);
    assert_true(rows[1][VELOCITY_X] < -1 && rows[2][VELOCITY_X] > 2);
    temporary_folder_remove(folder);
}

#define PLATES                                                                                     \
    PLANE "periodic_y = 0 0.008\n[material metal]\npreset = aluminium\n"                           \
          "[body flyer]\nmaterial = metal\nshape = box\nmin = -0.05 0\nmax = 0 0.008\nvelocity = " \
          "3350 0\n"                                                                               \
          "[body target]\nmaterial = metal\nshape = box\nmin = 0 0\nmax = 0.05 0.008\nvelocity = " \
          "-3350 0\n"                                                                              \
          "[probe stress]\ntype = stress\nat = 0.01 0.004\n"

static void plates_that_meet_at_6700_metres_a_second_reach_the_hugoniot(void **state) {
    Rig *rig = rig_open(backend_of(state), PLATES, "material.metal.eos=mie_gruneisen",
                        "material.metal.bulk_sound_speed=5350",
                        "material.metal.hugoniot_slope=1.34", "material.metal.gruneisen=2", NULL);
    const Totals start = rig_read(rig, 0).all;
    assert_near(-rig_read_mean(rig, 2.5e-6, 4e-6).probes[0] / (2700 * (5350 + 1.34 * 3350) * 3350),
                1, 0.02);
    const Totals end = rig_read(rig, 4e-6).all;
    assert_near((end.of[TOTAL_KINETIC] + end.of[TOTAL_INTERNAL]) / start.of[TOTAL_KINETIC], 1,
                0.01);
    rig_close(rig);
}

static void what_cannot_be_right_is_told(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {PLATES, NULL, "3.35e+03 m/s, and its linear equation of state"},
        {PLANE STONE BRITTLE BAR, "material.stone.tensile_strength=5e7", "a spacing of 9.8e-05 m"},
        {PLANE STONE "tensile_strength = 5e6\nfracture_energy = 30\n" BAR,
         "material.stone.model=brittle", "no compressive_strength"},
        {PLANE STONE BRITTLE BAR, "material.stone.tensile_strength=5", "only 5 Pa"},
        {PLANE STONE BRITTLE BAR, "material.stone.compressive_strength=35", "of 35 Pa, below"},
        {PLANE STONE BRITTLE WARM BAR, "body.bar.temperature=400", "a stress of 6e+07 Pa"},
        {PLANE STONE BRITTLE BAR, "simulation.geometry=axisymmetric", "radial cracks need 3-D"},
        {PLANE STONE
         "model = elastic\n[body ball]\nmaterial = stone\nshape = sphere\ncenter = 0 0\n"
         "radius = 0.01\n[load all]\nof = ball\nshape = sphere\ncenter = 0 0\n"
         "radius = 0.02\npressure = 1e5\n",
         "simulation.geometry=axisymmetric", "[load all] reaches the axis"},
        {PLANE "[material air]\npreset = air\n[body air]\nmaterial = air\nshape = box\nmin = 0 0\n"
               "max = 0.02 0.02\npressure = 1e8 * (x < 0.005)\n",
         NULL, "sets off a strong blast"},
        {PLATES, "simulation.geometry=plane_stress", "carries no such shock"},
        {PLANE STONE "model = elastic\n" BAR, "material.stone.spall_strength=5e6",
         "use model = brittle"},
        {PLANE STONE BRITTLE "eos = tillotson\n" BAR, "material.stone.tillotson=iron",
         "a density of 7800"},
        {PLANE STONE BRITTLE "eos = tillotson\n" BAR,
         "material.stone.tillotson=2.7 26.7 26.7 0.5 1.5 5 5 487 4.72 18.2",
         "in kg/m3, Pa and J/kg"},
        {PLANE STONE "model = soil\nfriction_angle = 30\n" BAR, "simulation.geometry=plane_stress",
         "would bear nothing"},
    };
    FOR_EACH (row, cases, COUNT_OF(cases))
        assert_says(said_of((*row)[0], (*row)[1]), (*row)[2]);
    assert_string_equal(said_of(PLANE STONE BRITTLE BAR, NULL), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_AND_TILES(a_pulled_sheet_is_as_stiff_as_a_rod_and_thins),
        ON_BOTH(a_warm_sheet_starts_as_if_its_edges_were_held),
        ON_BOTH_AND_TILES(a_crack_spends_the_fracture_energy_at_any_spacing),
        ON_BOTH(a_metal_spends_its_fracture_energy_at_any_spacing),
        ON_BOTH(a_notch_along_the_lattice_moves_no_particle),
        ON_BOTH(a_prism_is_crushed_at_its_strength),
        ON_BOTH(a_bar_that_flies_apart_gives_two_fragments),
        ON_BOTH_AND_TILES(plates_that_meet_at_6700_metres_a_second_reach_the_hugoniot),
        cmocka_unit_test(what_cannot_be_right_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
