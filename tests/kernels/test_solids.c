// Elastic solids against exact answers, and the colliding rings.
#include "tests/support/rig.h"

#define YOUNG 1e6
#define POISSON 0.3
#define STEP 1e-3

#define RUBBER                                                                                     \
    "[material rubber]\nmodel = elastic\ndensity = 1000\nyoungs_modulus = 1e6\n"                   \
    "poisson_ratio = 0.3\n[body block]\nmaterial = rubber\nshape = box\n"

static const char *const BLOCKS[] = {
    [2] = RUBBER "min = -0.06 -0.05\nmax = 0.06 0.05\n"
                 "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n",
    [3] = RUBBER "min = -0.04 -0.03 -0.03\nmax = 0.04 0.03 0.04\n"
                 "[simulation]\nspacing = 0.01\nend_time = 1\n",
};

static const double NO_STRESS[6] = {0};

// From xx yy zz xy yz xz.
static Mat3 symmetric(const double *s) {
    return (Mat3){{{s[0], s[3], s[5]}, {s[3], s[1], s[4]}, {s[5], s[4], s[2]}}};
}

static Mat3 rotated(Mat3 tensor, Mat3 turn) {
    return mat3_product(mat3_product(turn, tensor), mat3_transpose(turn));
}

static double size_of(Mat3 tensor) {
    return sqrt(mat3_trace(mat3_product(tensor, mat3_transpose(tensor))));
}

static Mat3 stress_of(const HostParticles *host, size_t i) {
    double six[6];
    for (unsigned k = 0; k < 6; k++)
        six[k] = host_get(host, SET_SOLID, FIELD_STRESS, i, k);
    return symmetric(six);
}

// One strain pass over a disordered block with free surfaces, in the velocity field gradient * x.
static void assert_stress_becomes(Backend backend, int dimensions, Mat3 gradient,
                                  const double *stress, Mat3 expected, double tolerance) {
    Rig *rig = rig_open(backend, BLOCKS[dimensions], NULL);
    HostParticles *start = rig->particles;
    uint64_t seed = 7;
    for (size_t i = 0; i < start->of[SET_SOLID].count; i++) {
        const Vec3 at = vec3_add_scaled(host_get_vector(start, SET_SOLID, FIELD_POSITION, i),
                                        0.4 * rig->model->spacing, random_point(&seed, dimensions));
        host_set_vector(start, SET_SOLID, FIELD_POSITION, i, at);
        host_set_vector(start, SET_SOLID, FIELD_VELOCITY, i, mat3_apply(&gradient, at));
        for (unsigned k = 0; k < 6; k++)
            host_set(start, SET_SOLID, FIELD_STRESS, i, k, stress[k]);
    }
    rig_reload(rig);
    rig->engine->clock.dt = STEP; // The uploaded positions become the middle of this step.
    assert_ok(engine_resume(rig->engine, UINT64_MAX, INFINITY, &report));
    rig_launch(rig, "solid_strain", RUN_FUSED, NULL);

    HostParticles host = rig_download(rig);
    for (size_t i = 0; i < host.of[SET_SOLID].count; i++) {
        const double error =
            size_of(mat3_add_scaled(stress_of(&host, i), -1, expected)) / size_of(expected);
        if (!(error <= tolerance))
            fail_with("in %d-D, the stress of particle %u is off by %g of its size", dimensions,
                      host_words(&host, SET_SOLID, FIELD_ID)[i], error);
    }
    host_particles_free(&host);
    rig_close(rig);
}

static void a_linear_field_gives_hookes_stress(void **state) {
    const Backend backend = backend_of(state);
    // So slow that the stress has no time to turn.
    const double rate = 1e-9, shear = YOUNG / (2 * (1 + POISSON));
    const double lame = YOUNG * POISSON / ((1 + POISSON) * (1 - 2 * POISSON));
    const Mat3 gradients[] = {[2] = {{{0.7, -1.3, 0}, {0.4, 0.2, 0}, {0, 0, 0}}},
                              [3] = {{{0.7, -1.3, 0.5}, {0.4, 0.2, -0.9}, {1.1, 0.3, -0.6}}}};
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        const Mat3 gradient = mat3_scale(gradients[dimensions], rate);
        const Mat3 strain =
            mat3_scale(mat3_add_scaled(gradient, 1, mat3_transpose(gradient)), STEP / 2);
        const Mat3 hooke = mat3_add_scaled(mat3_scale(strain, 2 * shear), lame * mat3_trace(strain),
                                           mat3_identity());
        assert_stress_becomes(backend, dimensions, gradient, NO_STRESS, hooke,
                              backend.double_precision ? 1e-10 : 2e-5);
    }
}

static void a_rigid_rotation_only_turns_the_stress(void **state) {
    const Backend backend = backend_of(state);
    const double angle = backend.double_precision ? 1e-3 : 2e-2; // The update errs by its cube.
    const double stresses[][6] = {
        [2] = {3e4, -1e4, 5e3, 2e4}, [3] = {3e4, -1e4, 5e3, 2e4, 7e3, 1e4}};
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        const Vec3 axis = dimensions == 2 ? vec3(0, 0, 1) : vec3(2.0 / 7, -3.0 / 7, 6.0 / 7);
        const Vec3 w = vec3_scale(axis, angle / STEP);
        const Mat3 spin = {{{0, -w.z, w.y}, {w.z, 0, -w.x}, {-w.y, w.x, 0}}};
        const Mat3 turned = rotated(symmetric(stresses[dimensions]), mat3_rotation(axis, angle));
        assert_stress_becomes(backend, dimensions, spin, stresses[dimensions], turned,
                              backend.double_precision ? 1e-10 : 1e-5);
    }
}

// The furthest that two particles of a ring are apart that began side by side, in spacings.
static double widest_bond(Rig *rig) {
    const HostParticles *start = rig->particles;
    const size_t count = start->of[SET_SOLID].count;
    const Vec3 *drawn = start->of[SET_SOLID].field[FIELD_POSITION];
    uint32_t *ids = host_words(start, SET_SOLID, FIELD_ID);
    Located *now = must_allocate(count, sizeof *now);
    assert_ok(engine_locate(rig->engine, ids, (uint32_t)count, now, &report));
    double widest = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (vec3_length(vec3_sub(drawn[i], drawn[j])) < 1.01 * rig->model->spacing)
                widest = fmax(widest, vec3_length(vec3_sub(now[i].place, now[j].place)));
    free(now);
    return widest / rig->model->spacing;
}

static Vec3 momentum_of(Rig *rig, int part) {
    Totals totals;
    assert_ok(engine_totals(rig->engine, part, &totals, &report));
    return vec3_at(totals.of + TOTAL_MOMENTUM);
}

static void assert_rings_rebound(Rig *rig) {
    enum { LOOKS = 20 };
    rig_run_to_step(rig, 0);
    const double one_ring = momentum_of(rig, 0).x;
    for (int look = 1; look <= LOOKS; look++) {
        rig_run_to_time(rig, rig->scene.end_time * look / LOOKS);
        assert_near(vec3_length(momentum_of(rig, ALL_BODIES)) / one_ring, 0, 1e-5);
    }
    assert_between(momentum_of(rig, 0).x / one_ring, -1, -0.6);
    assert_between(widest_bond(rig), 1, 1.3);
    rig_close(rig);
}

static void the_rings_rebound_whole(void **state) {
    skip_under_asan();
    assert_rings_rebound(rig_open(backend_of(state), "scenes/rubber_rings.ini", NULL));
}

static void coarse_rings_rebound_whole(void **state) {
    assert_rings_rebound(
        rig_open(backend_of(state), "scenes/rubber_rings.ini", "simulation.spacing=0.0025", NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH_PRECISIONS(a_linear_field_gives_hookes_stress),
        IN_BOTH_PRECISIONS(a_rigid_rotation_only_turns_the_stress),
        IN_MIXED(coarse_rings_rebound_whole),
        GPU_CASES(coarse_rings_rebound_whole, "double", true),
        WIDEST_CPU_CASE(the_rings_rebound_whole),
        GPU_CASES(the_rings_rebound_whole, "mixed", false),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
