// Previews and spume render, judged by their pixels.
#include "sim/render/quantile.h"
#include "sim/render/readings.h"

#include "tests/output/picture_file.h"
#include "tests/support/shell.h"

#include "output/vtk.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define WATER "[material water]\nmodel = fluid\ndensity = 1000\n"

// A block, twice as wide as high, drifts to the right by half its width.
static const char DRIFT[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 0.1\ngravity = 0\n"
    "[output]\ninterval = 0.05\n" WATER
    "[body block]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.2 0.1\nvelocity = 1 0\n";

// A closed tank, with a rubber block over the right half of its water.
static const char TANK[] =
    "[simulation]\nspacing = 0.02\nend_time = 0.001\n[output]\ninterval = 0.001\n" WATER
    "[material rubber]\nmodel = elastic\ndensity = 900\nyoungs_modulus = 1e5\npoisson_ratio = 0.3\n"
    "[wall tank]\nshape = box\nmin = 0 0 0\nmax = 0.24 0.12 0.2\nhollow = yes\n"
    "[body pool]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 0.24 0.12 0.08\n"
    "[body block]\nmaterial = rubber\nshape = box\nmin = 0.12 0 0.12\nmax = 0.24 0.06 0.18\n";

static int open_shell(void **state) {
    Shell *shell = *state = shell_open();
    file_put(shell->folder, "drift.ini", DRIFT);
    file_put(shell->folder, "tank.ini", TANK);
    return 0;
}

typedef struct {
    char text[PATH_SIZE];
} Path;

static Path path_of(const Shell *shell, const char *name) {
    Path path;
    assert_ok(path_join(path.text, shell->folder, name, &report));
    return path;
}

static Image picture(const Shell *shell, const char *name) {
    const Path path = path_of(shell, name);
    Bytes bytes;
    assert_ok(bytes_read(&bytes, path.text, MOST_DATA_BYTES, &report));
    const Image image = decode_png(bytes.data, bytes.size);
    free(bytes.data);
    return image;
}

static bool is_blue(Colour c) {
    return c.blue > c.red + 40 && c.green > c.red + 10;
}

// Anywhere on a fluid's scale of colours, which in still water shows only rounding.
static bool is_of_fluid(Colour c) {
    return c.green > c.red + 3 && (c.blue > c.red + 40 || c.green > c.blue + 10);
}

static bool is_purple(Colour c) {
    return c.blue > c.green + 30 && c.red > c.green + 15;
}

static bool is_red(Colour c) {
    return c.red > c.green + 80 && c.red > c.blue + 80 && c.green < 70;
}

typedef struct {
    double left, top, width, height, area;
} Blob;

// Of the pixels of one kind above the legend, which is the lowest 78 rows of a still.
static Blob blob_in(const Shell *shell, const char *name, bool (*is_wanted)(Colour), int below) {
    const Image image = picture(shell, name);
    Box box = box_empty();
    double area = 0;
    for (int y = 0; y < image.height - below; y++)
        for (int x = 0; x < image.width; x++)
            if (is_wanted(pixel_of(&image, x, y)))
                box = box_with(box, vec3(x, y, 0)), area++;
    free(image.pixels);
    return (Blob){box.low.x, box.low.y, box_size(box).x + 1, box_size(box).y + 1, area};
}

static Blob blob(const Shell *shell, const char *name, bool (*is_wanted)(Colour)) {
    return blob_in(shell, name, is_wanted, 78);
}

static void assert_same_picture(const Shell *shell, const char *one, const char *other) {
    const Image a = picture(shell, one), b = picture(shell, other);
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    assert_memory_equal(a.pixels, b.pixels, (size_t)(a.width * a.height) * sizeof(Colour));
    free(a.pixels);
    free(b.pixels);
}

static void stills_show_the_place_and_the_value(void **state) {
    Shell *shell = *state;
    spume(shell, "run drift.ini --out a --no-preview", 0);
    assert_false(exists(shell, "a/preview.png"));
    spume(shell, "render a --frame all --size 500 --field speed --range 0:4", 0);
    const Blob first = blob(shell, "a/pictures/speed_00000.png", is_blue);
    const Blob last = blob(shell, "a/pictures/speed_00002.png", is_blue);
    assert_near(first.width / first.height, 2, 0.06);
    assert_near((last.left - first.left) / first.width, 0.5, 0.02);
    assert_near(last.top, first.top, 0);

    // The brightest point of a ball has the colour of the bar, a quarter of the way along it.
    const Image image = picture(shell, "a/pictures/speed_00000.png");
    const int row = image.height - 46;
    int left = 0, right = 0, nearest = 999;
    for (int x = 0; x < image.width; x++)
        if (colour_gap(pixel_of(&image, x, row), (Colour){255, 255, 255}) > 60)
            left = left ? left : x, right = x;
    const Colour expected = pixel_of(&image, left + (right - left) / 4, row);
    for (int k = 0; k < image.width * (image.height - 78); k++)
        nearest = (int)fmin(nearest, colour_gap(image.pixels[k], expected));
    assert_in_range(nearest, 0, 12);
    free(image.pixels);

    spume(shell, "render a --time 0.1 --size 500 --field velocity.x --range -1:1 --out x.png", 0);
    assert_true(blob(shell, "x.png", is_red).area > 20000);
    spume(shell, "render a --time last --size 400x333 --stretch 2 --out y.png --json", 0);
    assert_says(shell->out, "\"written\": \"y.png\"");
    const Image sized = picture(shell, "y.png");
    assert_int_equal(sized.width, 400);
    assert_int_equal(sized.height, 333);
    free(sized.pixels);

    spume(shell, "render a --animate --size 500 --field speed --range 0:4 --out film.png", 0);
    assert_same_picture(shell, "film.png", "a/pictures/speed_00000.png");
}

static void surfaces_and_grids_stand_in_for_the_particles(void **state) {
    Shell *shell = *state;
    spume(
        shell,
        "run drift.ini --out a --no-preview --set grid.g.min=0.005,0.005 --set grid.g.max=0.4,0.2",
        0);
    static const char still[] = "render a --frame 2 --size 500 --field speed --range 0:4";
    char line[128];
    (void)snprintf(line, sizeof line, "%s --out balls.png", still);
    spume(shell, line, 0);
    spume(shell, "surface a", 0);
    static const char *const others[] = {"--particles --out again.png", "--out surface.png",
                                         "--grid g --out grid.png"};
    FOR_EACH (other, others, COUNT_OF(others)) {
        (void)snprintf(line, sizeof line, "%s %s", still, *other);
        spume(shell, line, 0);
    }
    assert_same_picture(shell, "balls.png", "again.png");
    const Blob balls = blob(shell, "balls.png", is_blue),
               surface = blob(shell, "surface.png", is_blue),
               grid = blob(shell, "grid.png", is_blue);
    assert_near(surface.width, balls.width * 20 / 20.24, 3);
    assert_near(surface.area, surface.width * surface.height, 0.02 * surface.area);
    assert_near(grid.width / grid.height, 2, 0.1);
    spume(shell, "render a --grid h", 2);
    assert_says(shell->err, "name a [grid]");
}

static void a_map_is_drawn_without_frames(void **state) {
    Shell *shell = *state;
    spume(shell,
          "run tank.ini --out a --no-preview --set output.interval=none --set map.m.min=0,0 --set "
          "map.m.max=0.24,0.12",
          0);
    spume(shell, "render a --map m --field depth --size 600", 0);
    const Blob plan = blob_in(shell, "a/pictures/m_depth_map.png", is_of_fluid, 0);
    assert_true(plan.area > 0.5 * 480 * 240 && plan.width <= 481);
    spume(shell, "render a --map n", 2);
    assert_says(shell->err, "it has: m");
    spume(shell, "render a --map m --animate", 2);
}

static void a_video_without_ffmpeg_says_so(void **state) {
    Shell *shell = *state;
    spume(shell, "run drift.ini --out a --no-preview", 0);
    shell->launcher = "env PATH=/nowhere";
    spume(shell, "render a --out v.mp4", 2);
    assert_says(shell->err, "needs the program ffmpeg");
}

static void the_folder_alone_is_enough(void **state) {
    Shell *shell = *state;
    spume(shell, "run tank.ini --out a --set output.format=ascii", 0);
    spume(shell, "run tank.ini --out b", 0);
    assert_same_picture(shell, "a/preview.png", "b/preview.png");
    // As while it runs: no summary yet, and half a row.
    assert_int_equal(unlink(path_of(shell, "a/summary.json").text), 0);
    FILE *table = fopen(path_of(shell, "a/totals.csv").text, "a");
    assert_true(table && fputs("9,1", table) >= 0 && fclose(table) == 0);
    spume(shell, "render a", 0);
    assert_same_picture(shell, "a/pictures/overview.png", "b/preview.png");
}

static void walls_hide_nothing_and_matters_differ(void **state) {
    Shell *shell = *state;
    spume(shell, "run tank.ini --out a --steps 0", 0);
    spume(shell,
          "render a --frame 0 --size 500 --view front --field density --range 2e3:3e3 --out f.png",
          0);
    const Blob pool = blob(shell, "f.png", is_blue), block = blob(shell, "f.png", is_purple);
    assert_near(pool.width / pool.height, 3, 0.15);
    assert_true(pool.area > 0.85 * pool.width * pool.height);
    assert_near((block.left - pool.left) / pool.width, 0.5, 0.03);
    assert_near((pool.top - block.top) / pool.width, 0.1 / 0.24, 0.03);

    spume(shell,
          "render a --frame 0 --size 500 --view back --field density --range 2e3:3e3 --out b.png",
          0);
    assert_near(blob(shell, "b.png", is_purple).left, blob(shell, "b.png", is_blue).left, 2);
    spume(
        shell,
        "render a --frame 0 --size 500 --slice y=0.11 --field density --range 2e3:3e3 --out s.png",
        0);
    assert_near(blob(shell, "s.png", is_purple).area, 0, 0);
    assert_near(blob(shell, "s.png", is_blue).width, pool.width, 2);
    assert_true(blob(shell, "a/preview.png", is_of_fluid).area > 40000);
}

// A folder that holds nothing but a frame: a square of points, one far away, and an unknown array.
static void draw_square_with_spray(Shell *shell, int side) {
    const int count = side * side + 1;
    Vec3 *points = calloc((size_t)count, sizeof *points);
    int32_t *marks = calloc((size_t)count, sizeof *marks);
    assert_true(points && marks);
    for (int i = 0; points && marks && i < count; i++) {
        const int column = i % side, row = i / side;
        points[i] = i < count - 1 ? vec3(5e6 + column, row, 0) : vec3(6e6, 1e4, 0);
        marks[i] = column < side / 3 ? -1 : 1;
    }
    const VtkCloud cloud = {.count = (size_t)count,
                            .points = (const double *)points,
                            .arrays = &(VtkArray){"mark", VTK_INT32, 1, marks},
                            .array_count = 1};
    assert_ok(folder_make(path_of(shell, "a/frames").text, &report));
    assert_ok(
        vtk_write(path_of(shell, "a/frames/particles_00001.vtk").text, &cloud, NULL, &report));
    assert_ok(vtk_write_series(path_of(shell, "a/particles.vtk.series").text, "frames/particles_",
                               "vtk", (VtkSeries){0, 2, 1, 1}, &report));
    free(points);
    free(marks);
    spume(shell, "render a --field mark --size 600 --out m.png", 0);
    const Blob low = blob(shell, "m.png", is_blue), high = blob(shell, "m.png", is_red);
    assert_true(low.height > 180);
    assert_near(low.width / low.height, 1.0 / 3, 0.02);
    assert_near(high.width / low.height, 2.0 / 3, 0.02);
    assert_true(low.left < high.left);
    spume(shell, "render a --size 400", 0);
    assert_true(blob(shell, "a/pictures/overview.png", is_blue).area > 5000);
}

// The larger square takes three pieces.
static void any_array_is_drawn_and_spray_is_left_out(void **state) {
    draw_square_with_spray(*state, 30);
    draw_square_with_spray(*state, 390);
}

static bool is_coloured(Colour c) {
    return abs(c.red - c.blue) > 40;
}

static void every_ending_has_a_preview(void **state) {
    enum { BELOW_PANELS = 78 + 210 };
    Shell *shell = *state;
    spume(shell, "run drift.ini --out whole", 0);
    spume(shell, "run drift.ini --out a --steps 5", 0);
    assert_true(blob_in(shell, "a/preview.png", is_coloured, BELOW_PANELS).area > 20000);
    spume(shell, "run drift.ini --out a --resume", 0);
    assert_same_picture(shell, "a/preview.png", "whole/preview.png");

    spume(shell, "run drift.ini --out a --force --set output.interval=none", 0);
    const Blob block = blob_in(shell, "a/preview.png", is_coloured, BELOW_PANELS);
    assert_near(block.width / block.height, 2, 0.06);
    assert_false(exists(shell, "a/preview.png.kept") || exists(shell, "a/view.py.kept"));
    assert_says(contents(shell, "a/view.py"), "\"spacing\": 0.01");
    spume(shell, "render a", 2);
    assert_says(shell->err, "holds no frames");

    spume(shell, "run tank.ini --out b --set simulation.time_step=0.05 --set simulation.end_time=9",
          3);
    assert_true(blob_in(shell, "b/preview.png", is_red, 0).area > 30); // the word "unstable"
}

static void a_failure_to_draw_is_a_remark(void **state) {
    Shell *shell = *state;
    const pid_t child = shell_start(
        shell, "run drift.ini --out a --set simulation.end_time=1e5 --set output.interval=5e4");
    for (int wait = 0; wait < 5000 && !exists(shell, "a/particles.vtk.series"); wait++)
        assert_int_equal(usleep(2000), 0);
    const int cut = truncate(path_of(shell, "a/frames/particles_00000.vtk").text, 100);
    assert_int_equal(kill(child, SIGTERM), 0);
    assert_exits(shell, child, "run", 128 + SIGTERM);
    assert_int_equal(cut, 0);
    assert_says(shell->err, "Warning: there is no preview.png");
    assert_says(shell->err, "Stopped at");
}

static void bad_input_gives_status_2(void **state) {
    static const char *const cases[][2] = {
        {"", "give a run's folder"},
        {"nowhere", "nowhere"},
        {"drift.ini", "output folder"},
        {"a --field presure", "did you mean 'pressure'"},
        {"a --field velocity.w", "x, y, z"},
        {"a --field pressure.x", "no component"},
        {"a --range 2:1", "lower number"},
        {"a --range 2", "LOW:HIGH"},
        {"a --time 7", "from 0 to 0.1"},
        {"a --frame 3", "from 0 to 2"},
        {"a --frame 1.5", "--frame"},
        {"a --frame 1 --time 0", "not both"},
        {"a --size 99999", "6000"},
        {"a --size 400x320 --moments 3", "no room"},
        {"a --view top", "2-D"},
        {"a --slice w=1", "y=0.4"},
        {"a --box 0,0,0:1,1,1", "4 numbers"},
        {"a --box 1,1:0,0", "low corner"},
        {"a --every 0", "at least 1"},
        {"a --frame all --out b.png", "need a folder"},
        {"a --animate --out b.gif", "PNG"},
        {"a --resume", "does not apply"},
    };
    Shell *shell = *state;
    spume(shell, "run drift.ini --out a --no-preview", 0);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char line[128];
        (void)snprintf(line, sizeof line, "render %s", cases[k][0]);
        spume(shell, line, 2);
        assert_says(shell->err, cases[k][1]);
    }
    assert_int_equal(truncate(path_of(shell, "a/frames/particles_00002.vtk").text, 900), 0);
    spume(shell, "render a", 2);
    assert_says(shell->err, "cut short");
    assert_false(exists(shell, "a/pictures"));
}

static void thinning_keeps_peaks_and_gaps(void **state) {
    enum { ROWS = 30001, PEAK = 12345, TROUGH = PEAK + 1 };
    Shell *shell = *state;
    FILE *table = fopen(path_of(shell, "probes.csv").text, "w");
    assert_true(table && fputs("time,gauge\n", table) >= 0);
    for (int row = 0; row < ROWS; row++) {
        const bool dry = row >= 20000 && row < 21000;
        assert_true(fprintf(table, "%d,%s\n", row,
                            dry             ? ""
                            : row == PEAK   ? "70"
                            : row == TROUGH ? "-9"
                                            : "1") > 0);
    }
    assert_int_equal(fclose(table), 0);
    Readings readings;
    assert_ok(readings_read(&readings, shell->folder, &(Description){0}, &report));
    const Curve *curve = &readings.plots[0].curves[0];
    assert_in_range(curve->count, 500, 2000);
    assert_near(readings.end_time, ROWS - 1, 0);
    int extremes = 0, gaps = 0;
    FOR_EACH (point, curve->points, curve->count) {
        assert_true(point == curve->points || point->x > point[-1].x);
        extremes += (point->x == PEAK && point->y == 70) || (point->x == TROUGH && point->y == -9);
        gaps += isnan(point->y) != 0;
        assert_int_equal(isnan(point->y) != 0, point->x >= 20000 && point->x < 21000);
    }
    assert_int_equal(extremes, 2);
    assert_true(gaps > 0);
    readings_free(&readings);
}

static void quantiles_agree_with_counting(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t count = 1; count < 200; count++) {
        double values[200];
        FOR_EACH (value, values, count)
            *value = floor(random_unit(&seed) * (count % 2 ? 5 : 1000));
        const double share = random_unit(&seed), found = quantile(values, count, share);
        long below = 0, up_to = 0;
        FOR_EACH (value, values, count)
            below += *value < found, up_to += *value <= found;
        assert_in_range(lround(share * (double)(count - 1)), below, up_to - 1);
    }
}

#define shell_test(test) cmocka_unit_test_setup_teardown(test, open_shell, shell_close)

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(stills_show_the_place_and_the_value),
        shell_test(surfaces_and_grids_stand_in_for_the_particles),
        shell_test(a_map_is_drawn_without_frames),
        shell_test(a_video_without_ffmpeg_says_so),
        shell_test(the_folder_alone_is_enough),
        shell_test(walls_hide_nothing_and_matters_differ),
        shell_test(any_array_is_drawn_and_spray_is_left_out),
        shell_test(every_ending_has_a_preview),
        shell_test(a_failure_to_draw_is_a_remark),
        shell_test(bad_input_gives_status_2),
        shell_test(thinning_keeps_peaks_and_gaps),
        cmocka_unit_test(quantiles_agree_with_counting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
