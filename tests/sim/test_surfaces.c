// Surfaces, against the shapes that their particles fill.
#include "sim/surface/reconstruction.h"
#include "tests/support/shell.h"

#define SPACING 0.02
#define WATER                                                                                      \
    "[simulation]\nspacing = 0.02\nend_time = 0.3\n[output]\ninterval = 0.15\n[material "          \
    "water]\npreset = water\n"
static const char TANK[] =
    WATER "[wall tank]\nshape = box\nmin = 0 0 0\nmax = 0.5 0.2 0.3\nhollow = yes\n"
          "[body left]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 0.2 0.2 0.14\n"
          "[body right]\nmaterial = water\nshape = box\nmin = 0.2 0 0\nmax = 0.5 0.2 0.14\n";

typedef struct {
    SurfaceSources sources;
    Reconstruction made;
} Surfaces;

static Surfaces surfaces_of(const char *folder, const char *run, size_t frame) {
    char path[PATH_SIZE];
    Recording recording;
    Surfaces found;
    assert_ok(path_join(path, folder, run, &report));
    assert_ok(recording_open(&recording, path, &report));
    recording.loads_every_array = true;
    assert_ok(recording_load(&recording, &recording.frames[frame], &report));
    assert_ok(sources_read(&found.sources, &recording, &report));
    assert_ok(reconstruct(&found.made, &found.sources, &report));
    recording_close(&recording);
    return found;
}

static void release(Surfaces *surfaces) {
    sources_free(&surfaces->sources);
    reconstruction_free(&surfaces->made);
}

static int by_edge(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

// Each edge is run through once in each direction. Gives Euler's characteristic, which is 2 for
// each ball.
static long assert_closed(const SurfacePatch *patch) {
    uint64_t *edges = must_allocate(patch->corner_count, sizeof *edges);
    for (size_t k = 0; k < patch->corner_count; k++)
        edges[k] = (uint64_t)patch->corners[k] << 32 | patch->corners[k % 3 == 2 ? k - 2 : k + 1];
    qsort(edges, patch->corner_count, sizeof *edges, by_edge);
    for (size_t k = 0; k < patch->corner_count; k++) {
        assert_true(k == 0 || edges[k] != edges[k - 1]);
        assert_non_null(bsearch(&(uint64_t){edges[k] << 32 | edges[k] >> 32}, edges,
                                patch->corner_count, sizeof *edges, by_edge));
    }
    free(edges);
    return (long)patch->count - (long)patch->corner_count / 6;
}

// In particles.
static double volume_of(const Surfaces *surfaces, int phase) {
    const SurfacePatch *patch = &surfaces->made.patch;
    double volume = 0;
    for (size_t k = 0; k < patch->corner_count; k += 3) {
        Vec3 at[3];
        for (size_t c = 0; c < 3; c++)
            at[c] = vec3_sub(patch->vertices[patch->corners[k + c]].position,
                             patch->vertices->position);
        const Vec3 normal = vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0]));
        if (patch->vertices[patch->corners[k]].key.phase == phase)
            volume += surfaces->sources.dimensions == 3
                          ? normal.x * (at[0].x + at[1].x + at[2].x) / 6
                          : fabs(normal.z) / 2;
    }
    return volume;
}

static double value_at(const Surfaces *surfaces, size_t vertex, const char *name) {
    const float *values = surfaces->made.patch.values + vertex * surfaces->sources.width;
    for (const SourceArray *array = surfaces->sources.arrays; strcmp(array->name, name) != 0;
         array++)
        values += array->components;
    return *values;
}

static int open_shell(void **state) {
    *state = shell_open();
    file_put(((Shell *)*state)->folder, "tank.ini", TANK);
    return 0;
}

static void still_water_is_one_flat_body_with_its_pressure(void **state) {
    Shell *shell = *state;
    spume(shell, "run tank.ini --out a --no-preview", 0);
    spume(shell, "surface a", 0);
    spume(shell, "run tank.ini --out a --no-preview --resume", 0);
    assert_true(exists(shell, "a/surfaces/surface_00002.vtk") &&
                exists(shell, "a/surface.vtk.series"));
    for (size_t frame = 0; frame <= 2; frame += 2) {
        Surfaces found = surfaces_of(shell->folder, "a", frame);
        assert_int_equal(assert_closed(&found.made.patch), 2);
        assert_near(volume_of(&found, 0), 25 * 10 * 7, 0.005 * 1750);
        size_t on_top = 0;
        for (size_t v = 0; v < found.made.patch.count; v++) {
            const Vec3 at = found.made.patch.vertices[v].position;
            const bool is_top = at.z > 6 && fabs(at.x - 12.5) < 12 && fabs(at.y - 5) < 4.5;
            on_top += is_top;
            if (is_top)
                assert_near(at.z, 7.05, 0.1);
            assert_true(at.x > -0.25 && at.y < 10.25 && at.z > -0.25);
            if (frame == 0)
                assert_near(value_at(&found, v, "pressure"), 9810 * SPACING * (7 - at.z),
                            0.2 * 9810 * SPACING);
        }
        assert_true(on_top > 300);
        release(&found);
    }
}

static void a_spinning_ball_far_away_is_round_and_has_its_velocity(void **state) {
    Shell *shell = *state;
    file_put(shell->folder, "s.ini",
             WATER "[body ball]\nmaterial = water\nshape = sphere\ncenter = 500000.013 6000000 "
                   "0\nradius = 0.21\n"
                   "angular_velocity = 0 10 0\npack = yes\n");
    spume(shell, "run s.ini --out a --steps 0 --no-preview", 0);
    Surfaces found = surfaces_of(shell->folder, "a", 0);
    assert_int_equal(assert_closed(&found.made.patch), 2);
    for (size_t v = 0; v < found.made.patch.count; v++) {
        const Vec3 arm = vec3_sub(vec3_scale(found.made.patch.vertices[v].position, SPACING),
                                  vec3(500000.013, 6e6, 0));
        assert_near(vec3_length(arm), 0.21, 0.25 * SPACING);
        assert_near(value_at(&found, v, "velocity"), 10 * arm.z, 0.2 * 10 * SPACING);
    }
    release(&found);
    spume(shell, "surface a --format stl", 0);
    assert_says(shell->err, "count from (500000, 6000000, 0) m");
    spume(shell, "run tank.ini --out b --steps 0 --no-preview", 0);
    spume(shell, "surface a --out b", 2);
    assert_says(shell->err, "holds another run");
}

static void two_fluids_and_a_solid_each_have_their_own_area(void **state) {
    Shell *shell = *state;
    file_put(shell->folder, "s.ini",
             WATER
             "[material oil]\nmodel = fluid\ndensity = 800\n[material rubber]\npreset = rubber\n"
             "[wall tank]\nshape = box\nmin = 0 0\nmax = 1 1\nhollow = yes\n"
             "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 1 0.3\n"
             "[body slick]\nmaterial = oil\nshape = box\nmin = 0 0.3\nmax = 1 0.5\n"
             "[body dam]\nmaterial = rubber\nshape = box\nmin = 0.8 0\nmax = 1 0.8\n");
    spume(shell, "run s.ini --out a --steps 0 --no-preview --set simulation.dimensions=2", 0);
    Surfaces found = surfaces_of(shell->folder, "a", 0);
    static const double counts[] = {40 * 15, 40 * 10, 10 * 40}, tops[] = {15, 25, 40};
    double highest[3] = {0};
    FOR_EACH (vertex, found.made.patch.vertices, found.made.patch.count)
        highest[vertex->body] = fmax(highest[vertex->body], vertex->position.y);
    for (int body = 0; body < 3; body++) {
        assert_near(volume_of(&found, body), counts[body], 0.01 * counts[body]);
        assert_near(highest[body], tops[body], 0.1);
    }
    release(&found);
}

// At such densities cells meet in every way that they can.
static void any_cloud_is_closed_and_lone_particles_are_drops(void **state) {
    (void)state;
    enum { COUNT = 3000 };
    static const double sides[] = {15, 19, 23, 1e5};
    uint64_t seed = 1;
    FOR_EACH (side, sides, COUNT_OF(sides)) {
        const size_t count = *side > 100 ? 100 : COUNT;
        Surfaces found = {
            .sources = {3, 1, must_allocate(count, sizeof(SurfaceSource)), count, .phases = 1}};
        found.sources.values = must_allocate(0, sizeof(float));
        for (size_t i = 0; i < count; i++)
            found.sources.of[i] =
                (SurfaceSource){vec3_scale(random_point(&seed, 3), *side), 1, .is_fluid = true};
        assert_ok(reconstruct(&found.made, &found.sources, &report));
        const long characteristic = assert_closed(&found.made.patch);
        assert_true(count == COUNT || characteristic == 2 * (long)count);
        assert_near(volume_of(&found, 0), (double)count * (1 + found.made.volume_error), 1e-3);
        assert_near(found.made.volume_error, 0, 0.02);
        release(&found);
    }
}

static void a_box_has_no_drops_at_its_corners_wherever_it_lies(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 60; trial++) {
        const int dimensions = 2 + trial % 2;
        const size_t count = dimensions == 3 ? 125 : 25;
        const Vec3 corner = vec3_scale(random_point(&seed, dimensions), 30);
        Surfaces found = {.sources = {dimensions, 1, must_allocate(count, sizeof(SurfaceSource)),
                                      count, .phases = 1}};
        found.sources.values = must_allocate(0, sizeof(float));
        for (size_t i = 0, row = 0, layer = 0; i < count; i++, row = i / 5 % 5, layer = i / 25)
            found.sources.of[i] =
                (SurfaceSource){vec3_add(corner, vec3((double)(i % 5), (double)row, (double)layer)),
                                1, .is_fluid = true};
        assert_ok(reconstruct(&found.made, &found.sources, &report));
        FOR_EACH (vertex, found.made.patch.vertices, found.made.patch.count)
            assert_int_not_equal(vertex->key.kind, ON_DROP);
        release(&found);
    }
}

static void the_files_come_and_go_with_the_frames(void **state) {
    Shell *shell = *state;
    spume(shell, "run tank.ini --out a --no-preview --set output.interval=0.002 --steps 4", 0);
    spume(shell, "surface a --frame 0 --json", 0);
    assert_near(number_at(shell->out, "frames"), 1, 0);
    spume(shell, "surface a --frame 1:9 --threads 2", 0);
    assert_says(contents(shell, "a/surface.vtk.series"), "surfaces/surface_00000.vtk");
    spume(shell, "surface a --threads 1 --out b", 0);
    char own[PATH_SIZE], other[PATH_SIZE];
    assert_ok(path_join(own, shell->folder, "a/surfaces/surface_00001.vtk", &report));
    assert_ok(path_join(other, shell->folder, "b/surfaces/surface_00001.vtk", &report));
    assert_same_file(own, other);

    file_put(shell->folder, "a/surfaces/surface_00001.vtk", "mine");
    spume(shell, "run tank.ini --out a --no-preview --set output.interval=0.002 --steps 1 --resume",
          0);
    assert_true(exists(shell, "a/surfaces/surface_00000.vtk") &&
                !exists(shell, "a/surface.vtk.series"));
    spume(shell, "run tank.ini --out a --no-preview --steps 1 --force", 0);
    assert_false(exists(shell, "a/surfaces/surface_00000.vtk"));
    spume(shell, "surface a", 0);
    assert_string_equal(contents(shell, "a/surfaces/surface_00001.vtk.kept"), "mine");

    file_put(shell->folder, "a/surface.vtk.series", "mine");
    spume(shell, "surface a", 2);
    assert_says(shell->err, "is in the way");
    spume(shell, "surface a --format obj", 2);
}

static void a_released_run_has_its_surface_too(void **state) {
    (void)state;
    static const char *const runs[] = {"released_run", "released_text_run"};
    FOR_EACH (run, runs, COUNT_OF(runs)) {
        Surfaces found = surfaces_of("tests/stored", *run, 1);
        assert_near(volume_of(&found, 0), 6 * 4, 0.01);
        release(&found);
    }
}

#define shell_test(test) cmocka_unit_test_setup_teardown(test, open_shell, shell_close)

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(still_water_is_one_flat_body_with_its_pressure),
        shell_test(a_spinning_ball_far_away_is_round_and_has_its_velocity),
        shell_test(two_fluids_and_a_solid_each_have_their_own_area),
        cmocka_unit_test(any_cloud_is_closed_and_lone_particles_are_drops),
        cmocka_unit_test(a_box_has_no_drops_at_its_corners_wherever_it_lies),
        shell_test(the_files_come_and_go_with_the_frames),
        cmocka_unit_test(a_released_run_has_its_surface_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
