// Compressed frames, and frames that keep only some digits, bodies or places.
#include "sim/render/points.h"
#include "tests/support/runs.h"
#include "tests/support/shell.h"

#include <unistd.h>

// A block of 256 by 300 particles, which is more than a piece, and a box that falls beside it.
static const char LARGE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1e-4\n[output]\ninterval = 1\n"
    "[material water]\npreset = water\n[material wood]\nmodel = rigid\ndensity = 500\n"
    "[wall floor]\nshape = box\nmin = 0 -0.05\nmax = 3 0\n"
    "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 2.56 3\nvelocity_x = sin(x + 3 * "
    "y)\n"
    "[body box]\nmaterial = wood\nshape = box\nmin = 2.8 1\nmax = 2.9 1.05\n";
#define SMALL                                                                                      \
    "--set simulation.spacing=0.05 --set simulation.end_time=0.02 --set output.interval=0.005 "    \
    "--no-preview"
#define COMPRESSED " --set output.format=compressed"

static int open_shell(void **state) {
    Shell *shell = *state = shell_open();
    file_put(shell->folder, "s.ini", LARGE);
    return 0;
}

static Points frame_of(const Shell *shell, const char *name) {
    char path[PATH_SIZE];
    Points points = {0};
    assert_ok(path_join(path, shell->folder, name, &report));
    assert_ok(points_open(&points, path, NULL, &report));
    return points;
}

static void assert_alike(const Shell *shell, const char *one, const char *other, double apart,
                         double share) {
    Points a = frame_of(shell, one), b = frame_of(shell, other);
    assert_true(a.count > 0 && a.count == b.count && a.piece.array_count == b.piece.array_count);
    for (size_t piece = 0; piece < pieces_of(a.count); piece++) {
        assert_ok(points_fetch(&a, piece, &report));
        assert_ok(points_fetch(&b, piece, &report));
        for (size_t i = 0; i < a.piece.count; i++)
            assert_near(vec3_length(vec3_sub(a.piece.position[i], b.piece.position[i])), 0, apart);
        FOR_EACH (array, a.piece.arrays, a.piece.array_count) {
            const PointArray *twin = point_data_array(&b.piece, array->name);
            assert_true(twin && twin->components == array->components);
            for (size_t k = 0; k < a.piece.count * array->components; k++)
                assert_near(twin->values[k], array->values[k],
                            strcmp(array->name, "id") ? share * fabsf(array->values[k]) : 0);
        }
    }
    points_close(&a);
    points_close(&b);
}

static double size_of(const Shell *shell, const char *name) {
    char path[PATH_SIZE];
    struct stat found;
    assert_ok(path_join(path, shell->folder, name, &report));
    assert_int_equal(stat(path, &found), 0);
    return (double)found.st_size;
}

static void compression_loses_only_the_digits_that_it_is_told_to(void **state) {
    Shell *shell = *state;
    spume(shell, "run s.ini --no-preview --out a", 0);
    spume(shell, "run s.ini --out b" COMPRESSED, 0);
    spume(shell, "run s.ini --no-preview --out c --set output.digits=3" COMPRESSED, 0);
    assert_true(exists(shell, "b/preview.png") && !exists(shell, "b/particles.vtk.series"));
    assert_says(contents(shell, "b/particles.vtu.series"), "frames/particles_00001.vtu");
    assert_alike(shell, "a/frames/particles_00001.vtk", "b/frames/particles_00001.vtu", 0, 0);
    assert_alike(shell, "a/frames/rigid_00001.vtk", "b/frames/rigid_00001.vtu", 0, 0);
    assert_alike(shell, "a/walls.vtk", "b/walls.vtu", 0, 0);
    assert_alike(shell, "a/frames/particles_00001.vtk", "c/frames/particles_00001.vtu", 1e-4, 1e-3);
    assert_true(size_of(shell, "b/frames/particles_00001.vtu") <
                0.7 * size_of(shell, "a/frames/particles_00001.vtk"));
    assert_true(size_of(shell, "c/frames/particles_00001.vtu") <
                0.8 * size_of(shell, "b/frames/particles_00001.vtu"));
}

static void assert_count(const Shell *shell, const char *name, size_t count) {
    Points points = frame_of(shell, name);
    assert_int_equal(points.count, count);
    points_close(&points);
}

static void frames_keep_to_a_box_and_to_bodies(void **state) {
    Shell *shell = *state;
    spume(shell, "run s.ini --out a --set output.of=box " SMALL, 0);
    assert_count(shell, "a/frames/particles_00000.vtk", 2);
    spume(shell,
          "run s.ini --out b --set output.of=pool --set output.min=1,0 --set output.max=3,2 " SMALL
              COMPRESSED,
          0);
    assert_count(shell, "b/frames/particles_00000.vtu", 31 * 40);
    assert_count(shell, "b/walls.vtu", 0);
    assert_false(exists(shell, "b/rigid.vtu.series"));
    spume(shell, "render b", 0);
    spume(shell, "run s.ini --out c --set output.min=7,0 --set output.max=8,2 " SMALL COMPRESSED,
          0);
    assert_says(shell->err, "empty until");
    assert_count(shell, "c/frames/particles_00001.vtu", 0);
    spume(shell,
          "check s.ini --set output.min=7,0 --set output.max=8,2 --set simulation.spacing=0.05", 0);
    assert_says(shell->err, "outside the scene");

    static const char *const mistakes[][2] = {
        {"check s.ini --set output.of=pol", "did you mean 'pool'"},
        {"check s.ini --set output.min=0,0", "both 'min' and 'max'"},
        {"check s.ini --set output.digits=3", "add format = compressed"}};
    FOR_EACH (mistake, mistakes, COUNT_OF(mistakes)) {
        spume(shell, (*mistake)[0], 2);
        assert_says(shell->err, (*mistake)[1]);
    }
}

static void ranks_and_resuming_change_no_byte(void **state) {
    Shell *shell = *state;
    char alone[PATH_SIZE], shared[PATH_SIZE];
    assert_ok(path_join(alone, shell->folder, "alone", &report));
    assert_ok(path_join(shared, shell->folder, "shared", &report));
    Job job = {{.machine = {DEVICE_CPU, .threads = 1}},
               LARGE,
               {"simulation.spacing=0.05", "simulation.end_time=0.02", "output.interval=0.005",
                "output.format=compressed", "output.of=pool"},
               .folder = alone};
    RunSummary summary;
    assert_ok(job_run(&job, &summary, &report));
    job.folder = shared, job.steps = 7;
    assert_ok(job_run_by((Team){3, false}, &job, &summary, &report));
    job.resume = true, job.steps = 0;
    assert_ok(job_run_by((Team){3, false}, &job, &summary, &report));
    assert_same_frames(alone, shared);
}

static void the_two_formats_replace_but_do_not_continue_one_another(void **state) {
    Shell *shell = *state;
    spume(shell, "run s.ini --out a --steps 9 " SMALL COMPRESSED, 0);
    spume(shell, "run s.ini --out a --resume " SMALL, 2);
    assert_says(shell->err, "output.format");
    char path[PATH_SIZE];
    assert_ok(path_join(path, shell->folder, "a/.spume", &report));
    temporary_folder_remove(path);
    spume(shell, "run s.ini --out a --force " SMALL, 0);
    assert_false(exists(shell, "a/frames/particles_00000.vtu") || exists(shell, "a/walls.vtu") ||
                 exists(shell, "a/rigid.vtu.series"));
}

static void a_compressed_frame_gives_a_body_or_tells_its_damage(void **state) {
    Shell *shell = *state;
    spume(shell, "run s.ini --out a --steps 0 --set output.of=pool " SMALL COMPRESSED, 0);
    file_put(shell->folder, "t.ini",
             "[simulation]\ndimensions = 2\nspacing = 0.05\nend_time = 1\n[material water]\npreset "
             "= water\n"
             "[body b]\nmaterial = water\nshape = points\nfile = a/frames/particles_00000.vtu\n");
    spume(shell, "check t.ini --json", 0);
    assert_near(number_at(shell->out, "particles"), 51 * 60, 0);
    char path[PATH_SIZE];
    assert_ok(path_join(path, shell->folder, "a/frames/particles_00000.vtu", &report));
    assert_int_equal(truncate(path, 3000), 0);
    spume(shell, "render a", 2);
    assert_says(shell->err, "cut short");
}

#define shell_test(test) cmocka_unit_test_setup_teardown(test, open_shell, shell_close)

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(compression_loses_only_the_digits_that_it_is_told_to),
        shell_test(frames_keep_to_a_box_and_to_bodies),
        shell_test(ranks_and_resuming_change_no_byte),
        shell_test(the_two_formats_replace_but_do_not_continue_one_another),
        shell_test(a_compressed_frame_gives_a_body_or_tells_its_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
