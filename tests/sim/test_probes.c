// Probes against answers from statics, kinematics and Couette's flow.
#include "sim/probes/probes.h"
#include "tests/support/rig.h"

#define G 9.81

#define PLANE "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n"
#define WATER "[material water]\nmodel = fluid\ndensity = 1000\n"
#define RUBBER                                                                                     \
    "[material rubber]\nmodel = elastic\ndensity = 1200\nyoungs_modulus = 1e5\n"                   \
    "poisson_ratio = 0.3\n"
#define TANK "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.2 0.25\nhollow = yes\nopen = y+\n"

enum { MOST_COLUMNS = 32 };

typedef struct {
    Rig *rig;
    Probes probes;
    double values[MOST_COLUMNS];
} Readings;

// Means over a span of time, which leave out the sound waves.
static Readings read_probes(Rig *rig, double from, double to) {
    const int looks = to > from ? 50 : 1;
    Readings readings = {.rig = rig};
    assert_ok(probes_open(&readings.probes, &rig->scene, &rig->simulation.setup, &report));
    assert_true(readings.probes.columns <= MOST_COLUMNS);
    for (int look = 0; look < looks; look++) {
        double values[MOST_COLUMNS];
        rig_run_to_time(rig, from + (to - from) * look / looks);
        assert_ok(probes_measure(&readings.probes, rig->engine, values, &report));
        for (size_t c = 0; c < readings.probes.columns; c++)
            readings.values[c] += values[c] / looks;
    }
    return readings;
}

static double column(const Readings *readings, const char *name) {
    for (size_t c = 0; c < readings->probes.columns; c++)
        if (strcmp(readings->probes.names[c], name) == 0)
            return readings->values[c];
    fail_with("there is no column %s", name);
    return 0;
}

static void finish(Readings *readings) {
    probes_free(&readings->probes);
    rig_close(readings->rig);
}

static void still_water(void **state) {
    static const char scene[] = PLANE WATER TANK
        "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.2 0.15\n"
        "[probe load]\ntype = force\nof = tank\n[probe held]\ntype = force\nof = pool\n"
        "[probe floor]\ntype = pressure\nat = 0.1 0\n[probe side]\ntype = pressure\nat = 0 0.05\n"
        "[probe middle]\ntype = level\nat = 0.1\n[probe edge]\ntype = level\nat = 0\n"
        "[probe air]\ntype = pressure\nat = 0.1 0.22\n[probe wind]\ntype = velocity\nat = 0.1 "
        "0.22\n"
        "[probe outside]\ntype = level\nat = 0.5\n[probe nothing]\ntype = track\nat = 0.1 0.22\n";
    Readings r = read_probes(rig_open(backend_of(state), scene, NULL), 0.1, 0.3);
    const double floor = 1000 * G * 0.15, weight = floor * 0.2;
    assert_near(column(&r, "load.y"), -weight, 0.01 * weight);
    assert_near(column(&r, "load.x"), 0, 0.001 * weight);
    assert_near(column(&r, "held.y"), weight, 0.01 * weight);
    assert_near(column(&r, "floor"), floor, 0.03 * floor);
    assert_near(column(&r, "side"), floor * 2 / 3, 0.03 * floor);
    assert_near(column(&r, "middle"), 0.15, 0.0025);
    assert_near(column(&r, "edge"), 0.15, 0.0025);
    const char *const empty[] = {"air", "wind.x", "wind.y", "outside", "nothing.x"};
    for (size_t k = 0; k < COUNT_OF(empty); k++)
        if (!isnan(column(&r, empty[k])))
            fail_with("%s is %g, not empty", empty[k], column(&r, empty[k]));
    finish(&r);
}

static void two_stacked_fluids_start_hydrostatic(void **state) {
    static const char scene[] =
        PLANE WATER TANK "[material oil]\nmodel = fluid\ndensity = 600\n"
                         "[body upper]\nmaterial = oil\nshape = box\nmin = 0 0.1\nmax = 0.2 0.18\n"
                         "[body lower]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.2 0.1\n"
                         "[probe oil]\ntype = pressure\nat = 0.1 0.14\n[probe water]\ntype = "
                         "pressure\nat = 0.1 0.05\n"
                         "[probe load]\ntype = force\nof = tank\n";
    const Backend backend = backend_of(state);
    const double oil = 600 * G * 0.08, floor = oil + 1000 * G * 0.1;
    for (int later = 0; later <= 1; later++) {
        Readings r = read_probes(rig_open(backend, scene, NULL), 0, 0.15 * later);
        const double tolerance = (later ? 0.03 : 0.001) * floor;
        assert_near(column(&r, "oil"), oil / 2, tolerance);
        assert_near(column(&r, "water"), oil + 1000 * G * 0.05, tolerance);
        assert_near(column(&r, "load.y") / 0.2, -floor, 0.03 * floor);
        assert_near(reductions_root(&r.rig->engine->clock.reductions, MAX_SPEED_SQUARED), 0,
                    0.02 * sqrt(G * 0.18));
        finish(&r);
    }
}

static void a_block_rests_on_a_floor_with_its_weight(void **state) {
    static const char scene[] = PLANE RUBBER
        "damping = 300\n[wall floor]\nshape = box\nmin = -0.05 -0.03\nmax = 0.15 0\n"
        "[body block]\nmaterial = rubber\nshape = box\nmin = 0 0\nmax = 0.1 0.08\n"
        "[probe load]\ntype = force\nof = floor\n[probe held]\ntype = force\nof = block\n"
        "[probe inside]\ntype = pressure\nat = 0.05 0.04\n";
    Readings r = read_probes(rig_open(backend_of(state), scene, NULL), 0.1, 0.15);
    const double weight = 1200 * G * 0.1 * 0.08;
    assert_near(column(&r, "load.y"), -weight, 0.005 * weight);
    assert_near(column(&r, "held.y"), weight, 0.005 * weight);
    // In plane strain the stress across the plane is Poisson's ratio times the upright one.
    const double pressure = (1 + 0.3) * 1200 * G * 0.04 / 3;
    assert_near(column(&r, "inside"), pressure, 0.1 * pressure);
    finish(&r);
}

static void couette_flow_shears_both_walls(void **state) {
    static const char scene[] = PLANE
        "gravity = 0\nperiodic_x = 0 0.1\n" WATER "viscosity = 5\n"
        "[wall lower]\nshape = box\nmin = 0 -0.04\nmax = 0.1 0\nslip = no\n"
        "[wall upper]\nshape = box\nmin = 0 0.16\nmax = 0.1 0.2\nslip = no\n"
        "surface_velocity = 0.2 0\n"
        "[body film]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.1 0.16\n"
        "velocity_x = 0.2 * y / 0.16\n"
        "[probe dragged]\ntype = force\nof = lower\n[probe braked]\ntype = force\nof = upper\n"
        "[probe seam]\ntype = velocity\nat = 0 0.04\n";
    Readings r = read_probes(rig_open(backend_of(state), scene, NULL), 0.3, 0.6);
    const double shear = 5 * 0.2 / 0.16 * 0.1;
    assert_near(column(&r, "dragged.x"), shear, 0.03 * shear);
    assert_near(column(&r, "braked.x"), -shear, 0.03 * shear);
    assert_near(column(&r, "seam.x"), 0.05, 0.001);
    assert_near(column(&r, "seam.y"), 0, 0.001);
    finish(&r);
}

static void a_thrown_drop_follows_a_parabola(void **state) {
    static const char scene[] =
        "[simulation]\nspacing = 0.01\nend_time = 1\n" WATER
        "[body drop]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 0.05 0.04 0.06\n"
        "velocity = 1 -0.5 2\npressure = 0\n"
        "[probe centre]\ntype = track\nof = drop\n[probe box]\ntype = extent\nof = drop\n"
        "[probe point]\ntype = track\nat = 0.012 0.02 0.031\n"
        "[probe rider]\ntype = velocity\nat = 0.02 0.02 0.03\non = drop\n";
    Readings r = read_probes(rig_open(backend_of(state), scene, NULL), 0.05, 0.05);
    const double t = r.rig->engine->clock.time, rise = 2 * t - G * t * t / 2;
    // Density diffusion takes the drop to stand on something, and squeezes it a little.
    const double within = 1e-4;
    assert_near(column(&r, "centre.x"), 0.025 + t, 1e-6);
    assert_near(column(&r, "centre.y"), 0.02 - 0.5 * t, 1e-6);
    assert_near(column(&r, "centre.z"), 0.03 + rise, 1e-6);
    assert_near(column(&r, "box.min_x"), 0.005 + t, within);
    assert_near(column(&r, "box.max_y"), 0.035 - 0.5 * t, within);
    assert_near(column(&r, "box.max_z"), 0.055 + rise, within);
    assert_near(column(&r, "point.x"), 0.012 + t, within);
    assert_near(column(&r, "point.z"), 0.031 + rise, within);
    assert_near(column(&r, "rider.y"), -0.5, 0.005);
    assert_near(column(&r, "rider.z"), 2 - G * t, 0.005);
    finish(&r);
}

static void probes_ride_on_a_spinning_body(void **state) {
    static const char scene[] = PLANE
        "gravity = 0\n" RUBBER
        "[body plate]\nmaterial = rubber\nshape = box\nmin = -0.05 -0.05\nmax = 0.05 0.05\n"
        "velocity = 0.5 0\nangular_velocity = 5\n[probe corner]\ntype = track\nat = 0.05 0.05\n"
        "[probe rider]\ntype = velocity\nat = 0.02 0\non = plate\n";
    Readings r = read_probes(rig_open(backend_of(state), scene, NULL), 0.2, 0.2);
    const double t = r.rig->engine->clock.time, c = cos(5 * t), s = sin(5 * t);
    assert_near(column(&r, "corner.x"), 0.5 * t + 0.05 * (c - s), 2e-4);
    assert_near(column(&r, "corner.y"), 0.05 * (s + c), 2e-4);
    assert_near(column(&r, "rider.x"), 0.5 - 0.1 * s, 0.005);
    assert_near(column(&r, "rider.y"), 0.1 * c, 0.005);
    finish(&r);
}

// A lift that speeds up at g/2 makes the water half as heavy again.
static void probes_ride_on_a_moving_wall(void **state) {
    static const char scene[] = PLANE WATER TANK
        "move_x = t\nmove_y = 9.81 / 4 * t^2\n"
        "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.2 0.15\nvelocity = 1 0\n"
        "pressure = 1.5 * 9810 * (0.15 - y)\n"
        "[probe floor]\ntype = pressure\nat = 0.1 0\non = tank\n"
        "[probe gauge]\ntype = level\nat = 0.1\non = tank\n[probe load]\ntype = force\nof = tank\n"
        "[probe mark]\ntype = track\nof = tank\n";
    Readings r = read_probes(rig_open(backend_of(state), scene, NULL), 0, 0);
    const double height = column(&r, "mark.y");
    probes_free(&r.probes);
    r = read_probes(r.rig, 0.1, 0.25);
    const double floor = 1.5 * 1000 * G * 0.15;
    assert_near(column(&r, "floor"), floor, 0.03 * floor);
    assert_near(column(&r, "gauge"), 0.15, 0.0025);
    assert_near(column(&r, "load.y"), -0.2 * floor, 0.01 * 0.2 * floor);

    probes_free(&r.probes);
    r = read_probes(r.rig, 0.25, 0.25);
    const double t = r.rig->engine->clock.time;
    assert_near(column(&r, "mark.x"), 0.1 + t, 1e-8);
    assert_near(column(&r, "mark.y"), height + G / 4 * t * t, 1e-8);
    finish(&r);
}

// Between smooth walls, a 30 degree sand presses sideways with half its weight.
static void a_bed_of_sand_starts_geostatic(void **state) {
    static const char scene[] = PLANE TANK
        "[material sand]\nmodel = soil\ndensity = 1800\nyoungs_modulus = 2e6\npoisson_ratio = 0.3\n"
        "friction_angle = 30\n[body bed]\nmaterial = sand\nshape = box\nmin = 0 0\nmax = 0.2 0.15\n"
        "[probe load]\ntype = force\nof = tank\n[probe ground]\ntype = level\nat = 0.1\n"
        "[probe deep]\ntype = pressure\nat = 0.1 0.05\n";
    Readings r = read_probes(rig_open(backend_of(state), scene, NULL), 0.02, 0.1);
    const double weight = 1800 * G * 0.15 * 0.2, pressure = 1800 * G * 0.1 * (1 + 2 * 0.5) / 3;
    assert_near(column(&r, "load.y"), -weight, 0.01 * weight);
    assert_near(column(&r, "deep"), pressure, 0.02 * pressure);
    assert_near(column(&r, "ground"), 0.15, 0.001);
    finish(&r);
}

// A pool with a jet that curls back over it, and a blob above both.
static void gauges_tell_wet_length_from_surface_and_spray(void **state) {
    static const char scene[] = PLANE WATER
        "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.5 0.5\nhollow = yes\nopen = y+\n"
        "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.4 0.2\n"
        "where = y < 0.05 or (x > 0.3) or (x > 0.15 and y > 0.14)\n"
        "[body blob]\nmaterial = water\nshape = box\nmin = 0.04 0.3\nmax = 0.48 0.36\n"
        "[probe level]\ntype = level\nat = 0.22\n[probe wet]\ntype = depth\nat = 0.22\n"
        "[probe top]\ntype = surface\nat = 0.22\n[probe beside]\ntype = surface\nat = 0.09\n"
        "[probe edge]\ntype = depth\nat = 0\n[probe dry]\ntype = surface\nat = 0.44\n"
        "[probe none]\ntype = depth\nat = 0.7\n";
    Readings r = read_probes(rig_open(backend_of(state), scene, NULL), 0, 0);
    assert_near(column(&r, "level"), 0.05, 5e-4);
    assert_near(column(&r, "wet"), 0.05 + 0.06 + 0.06, 5e-4);
    assert_near(column(&r, "top"), 0.2, 5e-4);
    assert_near(column(&r, "beside"), 0.05, 5e-4);
    assert_near(column(&r, "edge"), 0.05, 5e-4);
    assert_true(isnan(column(&r, "dry")));
    assert_near(column(&r, "none"), 0, 0);
    finish(&r);
}

// A disc of radius R that is wet up to its centre has a mean pressure of 2 rho g R / (3 pi).
static void a_sensor_reads_the_mean_over_its_face(void **state) {
    static const char scene[] =
        "[simulation]\nspacing = 0.01\nend_time = 1\n" WATER
        "[wall tank]\nshape = box\nmin = 0 0 0\nmax = 0.1 0.2 0.3\nhollow = yes\nopen = z+\n"
        "[body pool]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 0.1 0.2 0.15\n"
        "[probe half]\ntype = pressure\nat = 0 0.1 0.15\ndiameter = 0.16\n"
        "[probe deep]\ntype = pressure\nat = 0 0.1 0.05\ndiameter = 0.05\n"
        "[probe dry]\ntype = pressure\nat = 0 0.1 0.25\ndiameter = 0.05\n";
    Readings r = read_probes(rig_open(backend_of(state), scene, NULL), 0, 0);
    assert_near(column(&r, "half") / (2 * 1000 * G * 0.08 / (3 * PI)), 1, 0.03);
    assert_near(column(&r, "deep") / (1000 * G * 0.1), 1, 0.002);
    assert_true(isnan(column(&r, "dry")));
    finish(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH_PRECISIONS(still_water),
        IN_MIXED(two_stacked_fluids_start_hydrostatic),
        IN_BOTH_PRECISIONS(a_block_rests_on_a_floor_with_its_weight),
        IN_MIXED(a_bed_of_sand_starts_geostatic),
        IN_MIXED(couette_flow_shears_both_walls),
        IN_BOTH_PRECISIONS(a_thrown_drop_follows_a_parabola),
        IN_MIXED(probes_ride_on_a_spinning_body),
        IN_MIXED(probes_ride_on_a_moving_wall),
        ON_BOTH(gauges_tell_wet_length_from_surface_and_spray),
        ON_BOTH(a_sensor_reads_the_mean_over_its_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
