// Rasters, the terrain that they stand for, and pools on it. The spacing is 1.
#include "base/decimal.h"
#include "sim/mesh/delaunay.h"
#include "sim/scene/raster_file.h"
#include "sim/scene/terrain.h"
#include "tests/support/shapes.h"

#define SEEDS "tests/fuzz/seeds/raster/"
#define TERRAIN "[wall ground]\nshape = terrain\nfile = input\n"
#define POOL(at, level) WATER "shape = pool\nat = " at "\nlevel = " level "\n"

#define HEADER "ncols 4\nnrows 3\nxllcorner 500000\nyllcorner 5200000\ncellsize 2\n"
#define ROWS "105.5 106 106.5 107\n101.5 102 102.5 103\n"

enum { SIDE = 40, EAST = 500000, NORTH = 5200000 };

static Status load(Bench *bench, Raster *raster, const char *path, double scale) {
    InputFile file;
    *raster = (Raster){0};
    *bench->remarks = '\0';
    Status status = input_open(&file, path, MOST_DATA_BYTES, &bench->report);
    const RasterUse use = {3, 1, scale, true, PLANE_AUTOMATIC, NAN};
    ATTEMPT(status, raster_load(raster, &file, use, &bench->report));
    input_close(&file);
    return status;
}

static Status load_text(Bench *bench, Raster *raster, const char *text) {
    char path[PATH_SIZE];
    file_put(bench->folder, "input", text);
    assert_ok(path_join(path, bench->folder, "input", &report));
    return load(bench, raster, path, 0);
}

// All the samples hold one plane, whose north-eastern cell has no data. This frees the raster.
static void assert_is_sample(Raster *raster, double unit) {
    assert_true(raster->columns == 4 && raster->rows == 3);
    for (size_t k = 0; k < 11; k++) {
        const size_t i = k % 4, j = k / 4;
        const Vec3 at = vec3_scale(raster_center(raster, i, j), 1 / unit);
        assert_near(at.x, EAST + 1 + 2 * (double)i, 1e-6);
        assert_near(at.y, NORTH + 1 + 2 * (double)j, 1e-6);
        assert_near(at.z, 101.5 + 0.5 * (double)i + 4 * (double)j, 1e-4);
    }
    assert_true(isnan(*raster_cell(raster, 3, 2)));
    raster_free(raster);
}

static void every_format_gives_the_same_cells(void **state) {
    static const char *const files[] = {SEEDS "grid.asc",  SEEDS "grid.xyz",   SEEDS "strips.tif",
                                        SEEDS "tiles.tif", SEEDS "scaled.tif", SEEDS "zstd.tif"};
    static const char *const texts[] = {
        "\ufeffNCOLS 4\r\nNROWS 3\r\nXLLCENTER 500001\r\nYLLCENTER 5200001\r\nCELLSIZE 2\r\n"
        "NODATA_VALUE -1\r\n109.5 110 110.5 -1\r\n105.5 106 106.5 107\r\n101.5 102 102.5 103",
        HEADER "109,5\t110\t110,5\tnan\n105,5\t106\t106,5\t107\n101,5\t102\t102,5\t103\n",
        HEADER "109.5 110 110.5 -3.4e38 105.5\n106 106.5 107 101.5 102\n102.5 103\n",
        "Northing;Easting;Elevation\n5200001;500001;101,5\n5200003;500001;105,5\n"
        "5200005;500001;109,5\n5200001;500003;102\n5200003;500003;106\n5200005;500003;110\n"
        "5200001;500005;102,5\n5200003;500005;106,5\n5200005;500005;110,5\n"
        "5200001;500007;103\n5200003;500007;107\n"};
    Bench *bench = *state;
    Raster raster;
    FOR_EACH (file, files, COUNT_OF(files)) {
        assert_int_equal(load(bench, &raster, *file, 0), STATUS_OK);
        assert_int_equal(raster.projection.epsg, strstr(*file, ".tif") ? 32633 : 0);
        assert_is_sample(&raster, 1);
    }
    FOR_EACH (text, texts, COUNT_OF(texts)) {
        if (load_text(bench, &raster, *text) != STATUS_OK)
            fail_with("%s", bench->report.message);
        assert_is_sample(&raster, 1);
    }
    assert_int_equal(load(bench, &raster, SEEDS "feet.tif", 1200.0 / 3937), STATUS_OK);
    assert_is_sample(&raster, 1200.0 / 3937);
}

static void short_decimals_are_read_as_strtod_reads_them(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int k = 0; k < 20000; k++) {
        char text[64];
        const int length = snprintf(text, sizeof text, "%.*f", k % 13,
                                    (random_unit(&seed) - 0.5) * pow(10, k % 9));
        double value = NAN;
        assert_int_equal(decimal_scan(text, '.', 0, &value), length);
        assert_true(value == strtod(text, NULL));
    }
}

static void a_flawed_raster_is_refused_by_its_cause(void **state) {
    static const char *const cases[][2] = {
        {HEADER ROWS, "ends after 8 values"},
        {HEADER ROWS ROWS, "more values than"},
        {HEADER "1 2 3\n4 5 6\n7 8 9\n1 2 3\n", "swapped"},
        {HEADER "1 2 3 4m\n" ROWS, "'4m' is not a number"},
        {"ncols 4\nnrows 2\ncellsize 2\n" ROWS, "xllcorner"},
        {"ncols 20000\nnrows 20000\nxllcorner 0\nyllcorner 0\ncellsize 1\n0", "100 million"},
        {"ncols 4\nnrows 2\nxllcorner 15\nyllcorner 47\ncellsize 0.001\n" ROWS, "degrees"},
        {"0 0 1\n1 0 1\n0 1 1\n1 1 1\n1 1 2\n", "two heights"},
        {"0 0 1\n1 1 1\n2.5 2.5 1\n", "along one line"},
        {"north: 5\nsouth: 0\n", "GRASS"},
    };
    Bench *bench = *state;
    Raster raster;
    FOR_EACH (one, cases, COUNT_OF(cases)) {
        assert_int_equal(load_text(bench, &raster, (*one)[0]), STATUS_INPUT);
        assert_says(bench->report.message, (*one)[1]);
        raster_free(&raster);
    }
    static const char *const files[][2] = {{SEEDS "degrees.tif", "are degrees"},
                                           {SEEDS "feet.tif", "scale = 0.3048006"}};
    FOR_EACH (file, files, COUNT_OF(files)) {
        assert_int_equal(load(bench, &raster, (*file)[0], 0), STATUS_INPUT);
        assert_says(bench->report.message, (*file)[1]);
        raster_free(&raster);
    }
}

static void triangles_cover_scattered_points_and_hold_none_in_their_circles(void **state) {
    enum { COUNT = 150 };
    Bench *bench = *state;
    Vec3 points[COUNT] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    uint64_t seed = 1;
    for (int k = 4; k < COUNT; k++)
        points[k] = random_point(&seed, 2);
    assert_ok(delaunay_triangulate(&bench->triangles, points, COUNT, (Box){points[0], points[3]},
                                   &report));
    double area = 0;
    FOR_EACH (triangle, bench->triangles.of, bench->triangles.count) {
        const Vec3 origin = triangle->corner[0], a = vec3_sub(triangle->corner[1], origin),
                   b = vec3_sub(triangle->corner[2], origin);
        const double twice = vec3_cross(a, b).z, aa = vec3_dot(a, a), bb = vec3_dot(b, b);
        const Vec3 middle =
            vec3_scale(vec3(b.y * aa - a.y * bb, a.x * bb - b.x * aa, 0), 0.5 / twice);
        area += twice / 2;
        FOR_EACH (point, points, COUNT)
            assert_true(vec3_length(vec3_sub(vec3_sub(*point, origin), middle)) >
                        0.999 * vec3_length(middle));
    }
    assert_near(area, 1, 1e-3);
}

// Of SIDE by SIDE cells, as a function of the distances east and north of its corner.
static void save_raster(const Bench *bench, const char *name, double (*value)(double, double)) {
    static char text[SIDE * SIDE * 12];
    int length = snprintf(text, sizeof text,
                          "ncols %d\nnrows %d\nxllcorner %d\nyllcorner %d\ncellsize 1\n"
                          "NODATA_value -9999\n",
                          SIDE, SIDE, EAST, NORTH);
    for (int j = SIDE - 1; j >= 0; j--)
        for (int i = 0; i < SIDE; i++)
            length += snprintf(text + length, sizeof text - (size_t)length, "%.4f%c",
                               value(i + 0.5, j + 0.5), i + 1 < SIDE ? ' ' : '\n');
    file_put(bench->folder, name, text);
}

static double slope(double x, double y) {
    return 300 + 0.5 * x + 0.2 * y;
}

static double holed_slope(double x, double y) {
    return fabs(x - 20) < 5 && fabs(y - 20) < 5 ? -9999 : slope(x, y);
}

static void terrain_is_a_skin_under_its_surface(void **state) {
    Bench *bench = *state;
    const Vec3 normal = vec3_scale(vec3(-0.5, -0.2, 1), 1 / sqrt(1.29));
    save_raster(bench, "input", slope);
    sample_scene(bench, SPACE DROP TERRAIN);
    const double whole = wall_volume(bench);
    assert_between(whole / (SIDE * SIDE * sqrt(1.29)), 2.9, 3.1); // the kernel's radius
    for (size_t i = 0; i < bench->setup.particles.of[SET_WALL].count; i++) {
        const Vec3 foot = vec3_sub(foot_of(bench, i), vec3(EAST, NORTH, 0));
        if (fmax(fabs(foot.x - 20), fabs(foot.y - 20)) > 16)
            continue;
        assert_near(foot.z, slope(foot.x, foot.y), 1e-3);
        assert_near(vec3_dot(vector_of(bench, SET_WALL, FIELD_NORMAL, i), normal), 1, 1e-5);
    }
    save_raster(bench, "input", holed_slope);
    sample_scene(bench, SPACE DROP TERRAIN);
    assert_says(bench->remarks, "no data for 6.2%");
    assert_near(wall_volume(bench) / whole, 0.9375, 0.01);
    sample_scene(bench, SPACE DROP TERRAIN "no_data = fill\n");
    assert_near(wall_volume(bench) / whole, 1, 1e-4);
}

// Two paraboloids, with a saddle between them at a height of 308.
static double two_bowls(double x, double y) {
    return 300 + 0.08 * (pow(fabs(x - 20) - 10, 2) + 0.5 * pow(y - 20, 2));
}

static void a_pool_fills_what_joins_its_point(void **state) {
    Bench *bench = *state;
    save_raster(bench, "input", two_bowls);
    const double volume = PI * 7 * 7 / (2 * 0.08 * sqrt(0.5));
    const size_t count = sample_scene(bench, SPACE POOL("500010 5200020 303", "307") TERRAIN);
    assert_near((double)count / volume, 1, 0.03);
    assert_null(strstr(bench->remarks, "leaks"));
    for (size_t i = 0; i < count; i++) {
        const Vec3 at = vector_of(bench, SET_FLUID, FIELD_POSITION, i);
        assert_true(at.x < EAST + 20);
        assert_between(at.z, two_bowls(at.x - EAST, at.y - NORTH), 307);
    }
    const size_t both = sample_scene(bench, SPACE POOL("500010 5200020 303", "310") TERRAIN);
    assert_says(bench->remarks, "leaks");
    const size_t dammed =
        sample_scene(bench, SPACE POOL("500010 5200020 303", "310") "where = x < 500020\n" TERRAIN);
    assert_int_equal(both, 2 * dammed);

    assert_int_equal(try_scene_text(bench, SPACE POOL("500020 5200020 302", "310") TERRAIN),
                     STATUS_INPUT);
    assert_says(bench->report.message, "lies in the ground");
    assert_int_equal(try_scene_text(bench, SPACE POOL("10 20 303", "307") TERRAIN), STATUS_INPUT);
    assert_says(bench->report.message, "no ground under");
}

// The outlet has most of the ground behind it, so only the pool tells which side is the inside.
static void a_pool_ends_at_an_outlet(void **state) {
    Bench *bench = *state;
    save_raster(bench, "input", two_bowls);
    const size_t cut =
        sample_scene(bench, SPACE POOL("500006 5200020 303", "306") "where = x < 500009\n" TERRAIN);
    assert_int_equal(sample_scene(bench, SPACE POOL("500006 5200020 303", "306") TERRAIN
                                  "[outlet o]\nmin = 500009 5200000 299\n"
                                  "max = 500009 5200040 310\nlevel = 306\n"),
                     cut);
    assert_true(bench->setup.openings[0].plane.normal.x == -1);
}

static void a_plane_scene_takes_a_section_or_a_profile(void **state) {
    Bench *bench = *state;
    save_raster(bench, "input", two_bowls);
    const double across = (double)sample_scene(bench, PLANE POOL("5200020 303", "307") TERRAIN
                                               "section = yz\nsection_at = 500010\n");
    assert_near(across / (4 * 7 * sqrt(7 / 0.04) / 3), 1, 0.03);
    const double aside = (double)sample_scene(bench, PLANE POOL("500010 303", "307") TERRAIN
                                              "section_at = 5200025\n");
    assert_near(aside / (4 * 6 * sqrt(6 / 0.08) / 3), 1, 0.04);
    file_put(bench->folder, "input", "chainage,bed\n0,9\n0,0\n10,0\n10,2\n20,2\n20.01,9\n25,9\n");
    const char *scene =
        PLANE POOL("5 1", "6") TERRAIN "[wall end]\nshape = box\nmin = -4 -3\nmax = 0 9\n";
    assert_int_equal(sample_scene(bench, scene), 10 * 6 + 10 * 4);
}

static double forest_in_the_east(double x, double y) {
    (void)y;
    return x < 20 ? 0.02 : 0.06;
}

static void roughness_follows_its_raster(void **state) {
    Bench *bench = *state;
    save_raster(bench, "input", slope);
    save_raster(bench, "n.asc", forest_in_the_east);
    sample_scene(bench, SPACE DROP TERRAIN "roughness = n.asc\n");
    const HostParticles *host = &bench->setup.particles;
    for (size_t i = 0; i < host->of[SET_WALL].count; i++)
        assert_near(host_get(host, SET_WALL, FIELD_ROUGHNESS, i, 0) *
                        bench->setup.parts[1].roughness,
                    forest_in_the_east(foot_of(bench, i).x - EAST, 0), 1e-6);
    save_raster(bench, "n.asc", slope);
    assert_int_equal(try_scene_text(bench, SPACE DROP TERRAIN "manning = n.asc\n"), STATUS_INPUT);
    assert_says(bench->report.message, "classes of land use");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bench_test(every_format_gives_the_same_cells),
        cmocka_unit_test(short_decimals_are_read_as_strtod_reads_them),
        bench_test(a_flawed_raster_is_refused_by_its_cause),
        bench_test(triangles_cover_scattered_points_and_hold_none_in_their_circles),
        bench_test(terrain_is_a_skin_under_its_surface),
        bench_test(a_pool_fills_what_joins_its_point),
        bench_test(a_pool_ends_at_an_outlet),
        bench_test(a_plane_scene_takes_a_section_or_a_profile),
        bench_test(roughness_follows_its_raster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
