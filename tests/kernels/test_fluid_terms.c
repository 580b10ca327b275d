// Each term of the fluid's equations against its closed form. `verify` shares the terms' source, so
// this is where their formulas are tested.
#include "tests/support/rig.h"

#define SPACING 0.01
#define H 0.015
#define DENSITY 1000.0
#define SOUND 20.0
#define STEP 1e-5

#define OIL                                                                                        \
    "[material oil]\nmodel = fluid\ndensity = 1000\nsound_speed = 20\nartificial_viscosity = 0\n"  \
    "[body all]\nmaterial = oil\nshape = box\n"
#define SETTING "[simulation]\nspacing = 0.01\nend_time = 1\ntime_step = 1e-5\n"

// The origin is at their middle, and for the last on the floor.
static const char *const BLOCKS[] = {
    [2] = SETTING "dimensions = 2\ngravity = 0\n" OIL "min = -0.1 -0.1\nmax = 0.1 0.1\n",
    [3] = SETTING "gravity = 0\n" OIL "min = -0.07 -0.07 -0.07\nmax = 0.07 0.07 0.07\n"};
static const char POOL[] =
    SETTING "dimensions = 2\n" OIL "min = -0.1 0\nmax = 0.1 0.2\n"
            "[wall floor]\nshape = box\nmin = -0.2 -0.1\nmax = 0.2 0\nslip = no\n"
            "[probe load]\ntype = force\nof = floor\n";

#define PLAIN "material.oil.shifting=0", "material.oil.gradient_correction=0"

// The uploaded state becomes the middle of a step, whose strain pass then runs.
static HostParticles after_strain(Rig *rig) {
    rig_reload(rig);
    rig->engine->clock.dt = STEP;
    assert_ok(engine_resume(rig->engine, UINT64_MAX, INFINITY, &report));
    if (rig->model->features & WITH_RHEOLOGY)
        rig_launch(rig, "apparent_viscosity", RUN_FUSED, NULL);
    rig_launch(rig, "fluid_strain", RUN_FUSED, NULL);
    return rig_download(rig);
}

static HostParticles at_start(Rig *rig) {
    rig_reload(rig);
    rig_run_to_step(rig, 0);
    return rig_download(rig);
}

// The particle that began nearest to a point.
static size_t particle_at(const Rig *rig, const HostParticles *host, SetId set, Vec3 point) {
    const Vec3 *places = rig->particles->of[set].field[FIELD_POSITION];
    size_t nearest = 0;
    for (size_t i = 1; i < rig->particles->of[set].count; i++)
        if (vec3_length(vec3_sub(places[i], point)) < vec3_length(vec3_sub(places[nearest], point)))
            nearest = i;
    return index_of_id(host, set, host_words(rig->particles, set, FIELD_ID)[nearest]);
}

static size_t middle_of(const Rig *rig, const HostParticles *host) {
    return particle_at(rig, host, SET_FLUID, vec3(0.004, 0.004, 0.004));
}

// Of the particle in the middle. Closes the rig.
static double read_middle(Rig *rig, HostParticles host, Field field, unsigned component) {
    const double value = host_get(&host, SET_FLUID, field, middle_of(rig, &host), component);
    host_particles_free(&host);
    rig_close(rig);
    return value;
}

static void assert_share(double found, double expected, double tolerance) {
    assert_near(found / expected, 1, tolerance);
}

static void compression_raises_the_pressure(void **state) {
    const Backend backend = backend_of(state);
    for (int d = 2; d <= 3; d++) {
        const double divergence = -3 + 1, rise = -DENSITY * SOUND * SOUND * divergence * STEP;
        for (int acting = 0; acting <= 1; acting++) {
            Rig *rig = rig_open(backend, BLOCKS[d], "body.all.velocity_x=-3 * x + 5 * y",
                                "body.all.velocity_y=y", NULL);
            const HostParticles host = after_strain(rig);
            if (acting) // with the bulk viscosity, 0.3 rho c h
                assert_share(read_middle(rig, host, FIELD_POINT, 3),
                             rise - 0.3 * DENSITY * SOUND * H * divergence, 1e-4);
            else
                assert_share(read_middle(rig, host, FIELD_PRESSURE, 0), rise, 1e-4);
        }
    }
}

// dp/dt = delta h c laplacian(p), and nothing for the hydrostatic part.
static void pressure_diffuses(void **state) {
    const Backend backend = backend_of(state);
    Rig *rig = rig_open(backend, BLOCKS[3],
                        "body.all.pressure=1e6 * ((x - 0.005)^2 + 2 * (z - 0.005)^2)", NULL);
    assert_share(read_middle(rig, after_strain(rig), FIELD_PRESSURE, 0),
                 STEP * 0.1 * H * SOUND * 6e6, 1e-3);

    rig = rig_open(backend, POOL, NULL);
    HostParticles host = after_strain(rig);
    for (size_t i = 0; i < host.of[SET_FLUID].count; i++) {
        const double depth = 0.2 - host_get_vector(&host, SET_FLUID, FIELD_POSITION, i).y;
        const double first = host_get(&host, SET_FLUID, FIELD_MIDWAY, i, 3);
        assert_near(first, DENSITY * 9.81 * depth, 0.01 * DENSITY * 9.81 * depth);
        assert_near(host_get(&host, SET_FLUID, FIELD_PRESSURE, i, 0), first, 1e-3);
    }
    host_particles_free(&host);
    rig_close(rig);
}

// For u = 50 y^2, the Laplacian is 100. Artificial viscosity amounts to alpha c h / (2 d + 4).
static void viscosity_gives_the_laplacian(void **state) {
    const Backend backend = backend_of(state);
    const char *flow = "body.all.velocity_x=50 * y^2";
    for (int d = 2; d <= 3; d++) {
        Rig *rig = rig_open(backend, BLOCKS[d], flow, "material.oil.viscosity=2", NULL);
        assert_share(read_middle(rig, after_strain(rig), FIELD_VISCOUS, 0), 2 / DENSITY * 100,
                     1e-4);
        // That holds in the limit of many neighbours.
        rig = rig_open(backend, BLOCKS[d], flow, "material.oil.artificial_viscosity=0.1",
                       "simulation.smoothing=3", NULL);
        assert_share(read_middle(rig, after_strain(rig), FIELD_VISCOUS, 0),
                     0.1 * SOUND * 3 * SPACING / (2 * d + 4) * 100, 0.02);
    }
}

// The general combination of terms, which a rheology takes, gives Newton's law too.
static void the_shear_rate_is_exact_off_the_lattice(void **state) {
    const Backend backend = backend_of(state);
    for (int is_linear = 0; is_linear <= 1; is_linear++) {
        Rig *rig = rig_open(backend, BLOCKS[3], "body.all.velocity_x=50 * y^2",
                            "material.oil.viscosity=2", NULL);
        rig->model->features |= WITH_RHEOLOGY;
        if (!is_linear) {
            assert_share(read_middle(rig, after_strain(rig), FIELD_VISCOUS, 0), 2 / DENSITY * 100,
                         1e-4);
            continue;
        }
        uint64_t seed = 3;
        for (size_t i = 0; i < rig->particles->of[SET_FLUID].count; i++) {
            const Vec3 at =
                vec3_add_scaled(host_get_vector(rig->particles, SET_FLUID, FIELD_POSITION, i),
                                0.4 * SPACING, random_point(&seed, 3));
            host_set_vector(rig->particles, SET_FLUID, FIELD_POSITION, i, at);
            // A shear of 3, a stretch of 2 and a rotation: sqrt(3^2 + 4 * 2^2) = 5.
            host_set_vector(rig->particles, SET_FLUID, FIELD_VELOCITY, i,
                            vec3(3 * at.y + 2 * at.x + 7 * at.z, -2 * at.y, -7 * at.x));
        }
        HostParticles host = after_strain(rig);
        for (size_t i = 0; i < host.of[SET_FLUID].count; i++)
            assert_near(host_get(&host, SET_FLUID, FIELD_SHEAR_RATE, i, 0), 5, 1e-3);
        Totals all; // Probes get the viscosity, as they do any field that is in the frames.
        assert_ok(engine_totals(rig->engine, 0, &all, &report));
        assert_share(all.of[TOTAL_SCALARS + SCALAR_VISCOSITY] / all.of[TOTAL_MASS], 2, 1e-6);
        host_particles_free(&host);
        rig_close(rig);
    }
}

// Wendland's kernel written out again, over particles off the lattice.
static void the_pressure_force_is_the_symmetric_sum(void **state) {
    Rig *rig = rig_open(backend_of(state), BLOCKS[2], PLAIN, NULL);
    HostParticles *start = rig->particles;
    const size_t count = start->of[SET_FLUID].count;
    Vec3 *places = start->of[SET_FLUID].field[FIELD_POSITION];
    uint64_t seed = 5;
    for (size_t i = 0; i < count; i++) {
        places[i] = vec3_add_scaled(places[i], 0.5 * SPACING, random_point(&seed, 2));
        host_set(start, SET_FLUID, FIELD_PRESSURE, i, 0, 1000 * random_unit(&seed));
    }
    HostParticles host = at_start(rig);
    for (size_t i = 0; i < count; i++) {
        Vec3 sum = {0, 0, 0};
        for (size_t j = 0; j < count; j++) {
            const Vec3 apart = vec3_sub(places[i], places[j]);
            const double q = vec3_length(apart) / H;
            const double slope = 7 / (4 * PI * H * H) * -5 * pow(fmax(1 - q / 2, 0), 3) / (H * H);
            const double pressures = host_get(start, SET_FLUID, FIELD_PRESSURE, i, 0) +
                                     host_get(start, SET_FLUID, FIELD_PRESSURE, j, 0);
            sum = vec3_add_scaled(sum, -SPACING * SPACING * pressures * slope / DENSITY, apart);
        }
        const Vec3 found = host_get_vector(&host, SET_FLUID, FIELD_ACCELERATION,
                                           index_of_id(&host, SET_FLUID, (uint32_t)i));
        assert_near(vec3_length(vec3_add_scaled(sum, -rig->model->lattice_slope, found)), 0, 1e-3);
    }
    host_particles_free(&host);
    rig_close(rig);
}

static void a_pressure_gradient_accelerates(void **state) {
    const Backend backend = backend_of(state);
    for (int d = 2; d <= 3; d++) {
        Rig *rig = rig_open(backend, BLOCKS[d], "body.all.pressure=5000 + 2e4 * y", NULL);
        assert_share(read_middle(rig, at_start(rig), FIELD_ACCELERATION, 1), -2e4 / DENSITY, 1e-4);
    }
}

// On a lattice that is stretched along x, a uniform pressure p seems the stress p M.
static void the_correction_opposes_the_false_shear(void **state) {
    Rig *rig = rig_open(backend_of(state), BLOCKS[2], "body.all.pressure=1000", NULL);
    const size_t count = rig->particles->of[SET_FLUID].count;
    Vec3 *places = rig->particles->of[SET_FLUID].field[FIELD_POSITION], moment = {0, 0, 0};
    FOR_EACH (place, places, count)
        *place = vec3(1.5 * place->x, place->y / 1.5, 0);
    const Vec3 own = places[middle_of(rig, rig->particles)];
    FOR_EACH (place, places, count) {
        const Vec3 apart = vec3_sub(*place, own);
        const double slope =
            35 / (4 * PI * pow(H, 4)) * pow(fmax(1 - vec3_length(apart) / H / 2, 0), 3);
        moment = vec3_add_scaled(moment, SPACING * SPACING * slope / rig->model->lattice_slope,
                                 vec3_times(apart, apart));
    }
    assert_true(fabs(moment.x - moment.y) > 0.01);
    assert_share(read_middle(rig, after_strain(rig), FIELD_CORRECTION, 0),
                 -0.8 * 1000 * (moment.x - moment.y) / 2, 1e-3);
}

static void shifting_draws_a_particle_back_and_spares_the_surface(void **state) {
    Rig *rig = rig_open(backend_of(state), BLOCKS[2], "body.all.velocity_x=y", NULL);
    Vec3 *places = rig->particles->of[SET_FLUID].field[FIELD_POSITION];
    places[middle_of(rig, rig->particles)].y -= 0.2 * SPACING;
    rig_reload(rig);
    rig_run_to_step(rig, 1);
    HostParticles host = rig_download(rig);
    const Vec3 shift = host_get_vector(&host, SET_FLUID, FIELD_SHIFT, middle_of(rig, &host));
    assert_true(shift.y > 100 * fabs(shift.x) && shift.y > 1e-4);
    for (size_t i = 0; i < host.of[SET_FLUID].count; i++) {
        const Vec3 at = host_get_vector(&host, SET_FLUID, FIELD_POSITION, i);
        const bool is_outermost = fmax(fabs(at.x), fabs(at.y)) > 0.09;
        assert_near(host_get(&host, SET_FLUID, FIELD_VELOCITY, i, 3), is_outermost, 0);
        if (is_outermost)
            assert_near(vec3_length(host_get_vector(&host, SET_FLUID, FIELD_SHIFT, i)), 0, 0);
    }
    host_particles_free(&host);
    rig_close(rig);
}

// A linear shear goes on through the floor, so it has no Laplacian there, and the floor bears
// viscosity times the shear rate, and the weight.
static void a_wall_continues_pressure_and_shear(void **state) {
    Rig *rig = rig_open(backend_of(state), POOL, "body.all.velocity_x=4 * y",
                        "material.oil.viscosity=2", "simulation.periodic_x=-0.1 0.1", PLAIN, NULL);
    HostParticles host = at_start(rig);
    const size_t lowest = particle_at(rig, &host, SET_FLUID, vec3(0.004, 0, 0));
    const size_t under = particle_at(rig, &host, SET_WALL, vec3(0.004, -0.015, 0));
    assert_near(host_get(&host, SET_FLUID, FIELD_VISCOUS, lowest, 0), 0, 1e-4);
    assert_near(host_get(&host, SET_FLUID, FIELD_ACCELERATION, lowest, 1), 0, 0.01 * 9.81);
    assert_share(host_get(&host, SET_WALL, FIELD_POINT, under, 3), DENSITY * 9.81 * 0.215, 0.01);
    Totals floor;
    assert_ok(engine_totals(rig->engine, 1, &floor, &report));
    assert_share(floor.of[TOTAL_FORCE], 2 * 4 * 0.2, 1e-3);
    assert_share(floor.of[TOTAL_FORCE + 1], -DENSITY * 9.81 * 0.2 * 0.2, 0.02);
    host_particles_free(&host);
    rig_close(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_AND_TILES(compression_raises_the_pressure),
        ON_BOTH_AND_TILES(pressure_diffuses),
        ON_BOTH_AND_TILES(viscosity_gives_the_laplacian),
        IN_MIXED(the_shear_rate_is_exact_off_the_lattice),
        IN_MIXED(the_pressure_force_is_the_symmetric_sum),
        ON_BOTH_AND_TILES(a_pressure_gradient_accelerates),
        ON_BOTH_AND_TILES(the_correction_opposes_the_false_shear),
        ON_BOTH_AND_TILES(shifting_draws_a_particle_back_and_spares_the_surface),
        ON_BOTH_AND_TILES(a_wall_continues_pressure_and_shear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
