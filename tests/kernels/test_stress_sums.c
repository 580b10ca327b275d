// The deep copy to the device, and the reduction of nine sums over a row.
//
// Most particles lie together at the origin, where they add exactly nothing to one another. The
// sources lie on the diagonal, with a stress and a velocity that add a chosen amount to every sum.
#include "tests/support/rig.h"

enum { COUNT = 1000, FIRST_SOURCE = 100, SOURCES = 5, DROPPED = 102, TENSOR = 9, INDEX_SPARE = 16 };

#define OWN_STRESS 3.0
#define OWN_SPEED 2.0

// The step is too short to move anything.
static const char SCENE[] =
    "[simulation]\nspacing = 1\nsmoothing = 1\nend_time = 1\ngravity = 0\ntime_step = 1e-17\n"
    "bounds_min = -9 -9 -9\nbounds_max = 9 9 9\n"
    "[material rubber]\nmodel = elastic\ndensity = 1000\nyoungs_modulus = 1e6\n"
    "poisson_ratio = 0.3\n[body cloud]\nmaterial = rubber\nshape = box\nmin = 0 0 0\nmax = 2 2 2\n";

// Each begins its sums with a tensor.
static const char *const TENSOR_PASSES[] = {"solid_stress", "solid_strain"};

// What the sort moves and a kick without force leaves alone.
static const FieldSet KEPT = FIELD_BIT(FIELD_ID) | FIELD_BIT(FIELD_PART) |
                             FIELD_BIT(FIELD_POSITION) | FIELD_BIT(FIELD_VELOCITY) |
                             FIELD_BIT(FIELD_STRESS) | FIELD_BIT(FIELD_VOLUME) |
                             FIELD_BIT(FIELD_ENERGY) | FIELD_BIT(FIELD_HOURGLASS);

// Each coordinate of a source is `place`; 0 makes no source.
static void make_particle(HostParticles *host, size_t i, double place, double amount) {
    const double kernel = pow(1 - sqrt(3) * place / 2, 3) * place;
    const double excess = place > 0 ? amount / kernel : 0, speed = OWN_SPEED + excess;
    host_set_vector(host, SET_SOLID, FIELD_POSITION, i, vec3(place, place, place));
    host_set_vector(host, SET_SOLID, FIELD_VELOCITY, i, vec3(speed, speed, speed));
    for (unsigned k = 0; k < 12; k++)
        host_set(host, SET_SOLID, FIELD_TRACTION_X + k / 4, i, k % 4,
                 place > 0 ? excess - OWN_STRESS : OWN_STRESS);
}

static HostParticles blank_cloud(Backend backend, uint32_t count) {
    HostParticles host = {.double_precision = backend.double_precision};
    assert_ok(host_particles_allocate(&host, SET_SOLID, count, 0, ALL_FIELDS, &report));
    uint64_t seed = 1;
    for (uint32_t i = 0; i < count; i++) {
        host_words(&host, SET_SOLID, FIELD_ID)[i] = i;
        host_set(&host, SET_SOLID, FIELD_VOLUME, i, 0, 1 + 0.1 * random_unit(&seed));
        host_set(&host, SET_SOLID, FIELD_ENERGY, i, 0, random_unit(&seed));
        host_set_vector(&host, SET_SOLID, FIELD_HOURGLASS, i, random_point(&seed, 3));
        for (unsigned k = 0; k < 6; k++)
            host_set(&host, SET_SOLID, FIELD_STRESS, i, k, random_unit(&seed));
    }
    return host;
}

static bool is_source(uint32_t id) {
    return id >= FIRST_SOURCE && id < FIRST_SOURCE + SOURCES;
}

// A tile holds fewer in one cell.
static uint32_t count_for(Backend backend) {
    return backend.machine.layout == LAYOUT_TILE ? 120 : COUNT;
}

static HostParticles five_sources(Backend backend) {
    static const double places[SOURCES] = {0.25, 0.5, 0.75, 0.375, 0.125};
    HostParticles host = blank_cloud(backend, count_for(backend));
    for (uint32_t i = 0; i < count_for(backend); i++)
        make_particle(&host, i, is_source(i) ? places[i - FIRST_SOURCE] : 0, 10);
    return host;
}

// Uploads the particles, and then overwrites and frees them. The bounds leave out the furthest.
static Rig *upload_and_destroy(Backend backend, HostParticles host) {
    Rig *rig = rig_open(backend, SCENE, NULL);
    host_particles_free(rig->particles);
    *rig->particles = host;
    rig->model->origin = vec3(0, 0, 0);
    rig->model->bounds.high.x = 0.6;
    rig_reload(rig);
    for (Field f = 0; f < FIELD_COUNT; f++)
        if (host.of[SET_SOLID].field[f])
            memset(host.of[SET_SOLID].field[f], 0xff,
                   host.of[SET_SOLID].count * field_bytes(f, host.double_precision));
    host_particles_free(rig->particles);
    return rig;
}

// Row i holds lengths[i] particles, from `first` on.
static void set_rows(Rig *rig, uint32_t first, const uint32_t *lengths) {
    const size_t rows = rig->engine->state.present[SET_SOLID];
    const size_t later = SEGMENTS - 1;
    uint64_t *offsets = must_allocate(rows + 1, sizeof *offsets);
    uint32_t *splits = must_allocate(later * rows, sizeof *splits);
    for (size_t i = 0; i < rows; i++) {
        offsets[i + 1] = row_start(offsets[i]) + lengths[i];
        for (size_t k = 0; k < later; k++)
            splits[later * i + k] = lengths[i];
    }
    const size_t entries = offsets[rows] + INDEX_SPARE;
    uint32_t *indices = must_allocate(entries, sizeof *indices);
    for (size_t i = 0; i < rows; i++)
        for (uint32_t k = 0; k < lengths[i]; k++)
            indices[row_start(offsets[i]) + k] = first + k;
    Device *device = rig->device;
    NeighborLists *lists = &rig->engine->state.lists;
    assert_ok(buffer_set(device, &lists->offsets, offsets, (rows + 1) * sizeof *offsets, &report));
    assert_ok(buffer_set(device, &lists->splits, splits, later * rows * sizeof *splits, &report));
    assert_ok(buffer_set(device, &lists->indices, indices, entries * sizeof *indices, &report));
    free(offsets);
    free(splits);
    free(indices);
    rig->engine->clock.halt = 0; // Or else resuming would build lists over these.
    assert_ok(engine_resume(rig->engine, UINT64_MAX, INFINITY, &report));
}

static Buffer sums_filled_with(Rig *rig, int byte) {
    const size_t bytes = rig->engine->state.of[SET_SOLID].count * sizeof(double[MOST_SUMS]);
    Buffer sums = {0};
    assert_ok(buffer_reserve(rig->device, &sums, bytes, 0, &report));
    assert_ok(rig->device->ops->fill(rig->device, sums.data, byte, bytes, &report));
    return sums;
}

// `expected` goes by id, and is NaN for the particles that are not checked.
static void assert_tensor_sums(Rig *rig, const double *expected) {
    HostParticles host = rig_download(rig);
    for (size_t p = 0; p < COUNT_OF(TENSOR_PASSES); p++) {
        const Stage *pass = rig_stage(rig, TENSOR_PASSES[p]);
        Buffer buffer = sums_filled_with(rig, 0xff);
        void *sums = must_allocate(buffer.bytes, 1);
        rig_launch(rig, TENSOR_PASSES[p], RUN_SUMS, buffer.data);
        assert_ok(
            rig->device->ops->download(rig->device, sums, buffer.data, buffer.bytes, &report));
        for (size_t i = 0; i < rig->engine->state.present[SET_SOLID]; i++) {
            const uint32_t id = host_words(&host, SET_SOLID, FIELD_ID)[i];
            for (size_t k = 0; k < TENSOR && !isnan(expected[id]); k++) {
                const size_t at = i * (size_t)pass->sum_count + k;
                const double sum =
                    host.double_precision ? ((double *)sums)[at] : ((float *)sums)[at];
                const double tolerance = (host.double_precision ? 1e-12 : 1e-5) * expected[id];
                if (!(fabs(sum - expected[id]) <= tolerance))
                    fail_with("%s: sum %zu of particle %u is %.15g, not %g", pass->name, k, id, sum,
                              expected[id]);
            }
        }
        free(sums);
        buffer_release(rig->device, &buffer);
    }
    host_particles_free(&host);
}

static void assert_others_sum_to(Rig *rig, double sum) {
    double expected[COUNT];
    for (uint32_t id = 0; id < COUNT; id++)
        expected[id] = is_source(id) ? NAN : sum;
    assert_tensor_sums(rig, expected);
}

static void five_listed_neighbours_sum_to_fifty(void **state) {
    const Backend backend = backend_of(state);
    Rig *rig = upload_and_destroy(backend, five_sources(backend));
    uint32_t lengths[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        lengths[i] = is_source(i) ? 0 : SOURCES;
    set_rows(rig, FIRST_SOURCE, lengths);
    assert_others_sum_to(rig, 50);

    HostParticles sent = five_sources(backend), returned = rig_download(rig);
    const FieldSet packed =
        FIELD_BIT(FIELD_POINT) | FIELD_BIT(FIELD_MIDWAY) | FIELD_BIT(FIELD_ORIGIN);
    assert_same_bytes(&sent, &returned, ALL_FIELDS & ~packed);
    host_particles_free(&sent);
    host_particles_free(&returned);
    rig_close(rig);
}

// `sent` in the device's order.
static HostParticles as_sorted(Rig *rig, const HostParticles *sent) {
    HostParticles sorted = rig_download(rig);
    for (size_t i = 0; i < sorted.of[SET_SOLID].count; i++) {
        const size_t id = host_words(&sorted, SET_SOLID, FIELD_ID)[i];
        assert_true(id < COUNT);
        for (Field f = 0; f < FIELD_COUNT; f++) {
            const size_t bytes = field_bytes(f, sent->double_precision);
            if (sent->of[SET_SOLID].field[f])
                memcpy((char *)sorted.of[SET_SOLID].field[f] + i * bytes,
                       (const char *)sent->of[SET_SOLID].field[f] + id * bytes, bytes);
        }
    }
    return sorted;
}

// A sort leaves the derived fields behind, for the strain pass to write again.
static void rebuild_and_restore(Rig *rig, const HostParticles *sent) {
    assert_ok(engine_resume(rig->engine, UINT64_MAX, INFINITY, &report));
    HostParticles sorted = as_sorted(rig, sent), returned = rig_download(rig);
    assert_same_bytes(&sorted, &returned, KEPT);
    for (Field row = FIELD_TRACTION_X; row <= FIELD_TRACTION_Z; row++)
        rig_upload_field(rig, &sorted, SET_SOLID, row);
    assert_ok(engine_run_over_set(rig->engine, AT_PLACEMENT, SET_SOLID, &report));
    host_particles_free(&sorted);
    host_particles_free(&returned);
}

static void a_lost_neighbour_leaves_forty(void **state) {
    const Backend backend = backend_of(state);
    HostParticles sent = five_sources(backend);
    Rig *rig = upload_and_destroy(backend, five_sources(backend));
    rebuild_and_restore(rig, &sent);
    assert_others_sum_to(rig, 50);

    Buffer no_force = sums_filled_with(rig, 0);
    rig_launch(rig, "solid_stress", RUN_FINISH, no_force.data);
    Engine *engine = rig->engine;
    assert_ok(engine->driver->step.tick(&engine->state, &report));
    assert_ok(rig->device->ops->download(rig->device, &engine->clock, engine->state.clock,
                                         sizeof(Clock), &report));
    buffer_release(rig->device, &no_force);
    rebuild_and_restore(rig, &sent);
    assert_int_equal(rig->engine->state.present[SET_SOLID], count_for(backend) - 1);
    assert_int_equal(rig->engine->state.lists.of[SET_SOLID].is_tiled,
                     backend.machine.layout == LAYOUT_TILE);
    assert_others_sum_to(rig, 40);

    HostParticles returned = rig_download(rig);
    FOR_EACH (id, host_words(&returned, SET_SOLID, FIELD_ID), returned.of[SET_SOLID].count)
        assert_int_not_equal(*id, DROPPED);
    host_particles_free(&returned);
    host_particles_free(&sent);
    rig_close(rig);
}

// Every length up to 140, which passes each vector's, team's and block's size, and 1000.
static void rows_of_any_length_sum_correctly(void **state) {
    enum { OWNERS = 142, LONGEST = 1000, ALL = OWNERS + LONGEST };
    const Backend backend = backend_of(state);
    HostParticles host = blank_cloud(backend, ALL);
    double running[LONGEST + 1] = {0}, expected[ALL] = {0};
    uint32_t lengths[ALL] = {0};
    for (uint32_t k = 0; k < LONGEST; k++) {
        const double amount = 1 + k % 17;
        make_particle(&host, OWNERS + k, 0.25 + 0.125 * (k % 3), amount);
        running[k + 1] = running[k] + amount;
    }
    for (uint32_t i = 0; i < OWNERS; i++) {
        make_particle(&host, i, 0, 0);
        lengths[i] = i == 0 ? LONGEST : i - 1;
        expected[i] = running[lengths[i]];
    }
    Rig *rig = upload_and_destroy(backend, host);
    set_rows(rig, OWNERS, lengths);
    assert_tensor_sums(rig, expected);
    rig_close(rig);
}

// For the tests that write the rows themselves.
#define WITH_FLAT_LISTS(test)                                                                      \
    CPU_CASES(test, "mixed", false), GPU_CASES(test, "mixed", false), IN_DOUBLE(test)

int main(void) {
    sanitizes_every_isa = true;
    const struct CMUnitTest tests[] = {
        WITH_FLAT_LISTS(five_listed_neighbours_sum_to_fifty),
        IN_BOTH_PRECISIONS(a_lost_neighbour_leaves_forty),
        WITH_FLAT_LISTS(rows_of_any_length_sum_correctly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
