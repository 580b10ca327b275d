// Particle counts that leave a warp, a block or a vector partly filled, with the outputs poisoned.
// tests/sanitize-gpu.sh runs this under compute-sanitizer, so it takes few steps.
#include "sim/verify/verify.h"
#include "tests/support/rig.h"

#define SETTING                                                                                    \
    "[simulation]\nspacing = 0.01\nend_time = 1\n"                                                 \
    "[wall floor]\nshape = box\nmin = 0 0 -0.04\nmax = 0.16 0.16 0\nslip = no\n"                   \
    "move_z = 0.1 * t\n"                                                                           \
    "[probe load]\ntype = force\nof = floor\n"                                                     \
    "[body block]\nmaterial = stuff\nshape = box\nmin = 0 0 0\nmax = 0.1 0.1 0.1\n"                \
    "velocity_x = sin(70 * y)\nvelocity_z = -1 + cos(90 * x)\n"                                    \
    "[material stuff]\ndensity = 1000\n"

static const char FLUID[] = SETTING "model = fluid\n";
static const char SOLID[] = SETTING "model = elastic\nyoungs_modulus = 1e6\npoisson_ratio = 0.3\n";

static void poison_outputs(Rig *rig) {
    for (SetId set = 0; set < SET_COUNT; set++)
        for (Field f = 0; f < FIELD_COUNT; f++) {
            const Buffer *field = &rig->engine->sets[set].fields[f];
            if (field->data && !(field_info(f)->lifetime & CARRIED))
                assert_ok(
                    rig->device->ops->fill(rig->device, field->data, 0xff, field->bytes, &report));
        }
}

static void assert_no_poison(const HostParticles *host, SetId set, Field field) {
    const FieldInfo *info = field_info(field);
    const unsigned reals = (unsigned)field_reals(field);
    for (size_t i = 0; i < host->of[set].count; i++)
        for (unsigned k = field_element(field) == ELEMENT_Point ? 3 : 0; k < reals; k++)
            if (!isfinite(host_get(host, set, field, i, k)))
                fail_with("of %u particles, number %zu keeps poison in %s", host->of[set].count, i,
                          info->name);
}

static void check_measurements(Rig *rig, const HostParticles *host, SetId set) {
    const uint32_t count = host->of[set].count, last = count - 1;
    const Vec3 at = host_get_vector(host, set, FIELD_POSITION, index_of_id(host, set, last));
    Totals totals;
    Sample sample;
    Located place;
    assert_ok(engine_totals(rig->engine, ALL_BODIES, &totals, &report));
    assert_ok(engine_sample(rig->engine, &at, 1, &sample, &report));
    assert_ok(engine_locate(rig->engine, &last, 1, &place, &report));
    assert_near(totals.of[TOTAL_PARTICLES], count, 0);
    assert_between(sample.of[SAMPLE_FLUID] + sample.of[SAMPLE_SOLID],
                   0.999 * kernel_peak(rig->model), 1.1);
    assert_near(vec3_length(vec3_sub(place.place, at)), 0, 0);
}

static void check_count(Rig *rig, SetId set, uint32_t count) {
    rig->particles->of[set].count = rig->particles->of[SET_WALL].count = count;
    rig_reload(rig);
    poison_outputs(rig);
    Verdict verdict;
    assert_ok(verify_simulation(&rig->simulation, &(VerifyOptions){.step = 0}, &verdict, &report));

    poison_outputs(rig);
    rig_run_to_step(rig, 1);
    assert_int_equal(rig->engine->state.lists.of[set].is_tiled,
                     rig->engine->asked_layout == LAYOUT_TILE);
    Totals load;
    assert_ok(engine_totals(rig->engine, 1, &load, &report));
    assert_near(load.of[TOTAL_PARTICLES], count, 0);
    HostParticles host = rig_download(rig);
    for (SetId c = 0; c < SET_COUNT; c++)
        for (Field f = 0; f < FIELD_COUNT; f++)
            if (host.of[c].field[f] && !(field_info(f)->lifetime & CARRIED))
                assert_no_poison(&host, c, f);
    check_measurements(rig, &host, set);
    host_particles_free(&host);
}

static void check_counts(Backend backend, const char *scene, SetId set) {
    static const uint32_t counts[] = {1000, 129, 127, 33, 31, 1};
    Rig *rig = rig_open(backend, scene, NULL);
    assert_true(rig->particles->of[set].count >= counts[0]);
    assert_true(rig->particles->of[SET_WALL].count >= counts[0]);
    for (size_t k = 0; k < COUNT_OF(counts); k++)
        check_count(rig, set, counts[k]);
    rig_close(rig);
}

static void fluid_in_partly_filled_blocks(void **state) {
    check_counts(backend_of(state), FLUID, SET_FLUID);
}

static void solid_in_partly_filled_blocks(void **state) {
    check_counts(backend_of(state), SOLID, SET_SOLID);
}

int main(void) {
    sanitizes_every_isa = true;
    const struct CMUnitTest tests[] = {
        IN_BOTH_PRECISIONS(fluid_in_partly_filled_blocks),
        IN_BOTH_PRECISIONS(solid_in_partly_filled_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
