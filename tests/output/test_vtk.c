// The bytes of the format. tests/paraview reads whole runs back with VTK itself.
#include "output/vtk.h"
#include "tests/output/scratch.h"

static const double two_points[] = {1, 2, 0, -0.5, 0.1, 0};
static const int32_t two_ids[] = {7, -2};
static const double two_pressures[] = {1, 0.1};
static const VtkArray two_arrays[] = {{"id", VTK_INT32, 1, two_ids},
                                      {"pressure", VTK_DOUBLE, 1, two_pressures}};
static const VtkCloud pair = {"pair\nof points", 2, two_points, 1e-5,
                              two_arrays,        2, false,      .cells = VTK_VERTICES};

// The caller frees it.
static char *written(const VtkCloud *cloud, size_t *size) {
    Report report = {0};
    assert_int_equal(vtk_write("cloud.vtk", cloud, NULL, &report), STATUS_OK);
    return read_whole("cloud.vtk", size);
}

static bool header_has(const VtkCloud *cloud, const char *words) {
    size_t size = 0;
    char *bytes = written(cloud, &size);
    const bool found = strstr(bytes, words) != NULL;
    free(bytes);
    return found;
}

static void binary_is_big_endian(void **state) {
    (void)state;
    const char expected[] = "# vtk DataFile Version 3.0\npair\nBINARY\nDATASET POLYDATA\n"
                            "POINTS 2 float\n"
                            "\x3f\x80\0\0\x40\0\0\0\0\0\0\0\xbf\0\0\0\x3d\xcc\xcc\xcd\0\0\0\0\n"
                            "VERTICES 2 4\n"
                            "\0\0\0\1\0\0\0\0\0\0\0\1\0\0\0\1\n"
                            "POINT_DATA 2\nFIELD FieldData 2\n"
                            "id 1 2 int\n"
                            "\0\0\0\7\xff\xff\xff\xfe\n"
                            "pressure 1 2 double\n"
                            "\x3f\xf0\0\0\0\0\0\0\x3f\xb9\x99\x99\x99\x99\x99\x9a\n";
    size_t size = 0;
    char *bytes = written(&pair, &size);
    assert_int_equal(size, sizeof expected - 1);
    assert_memory_equal(bytes, expected, size);
    free(bytes);
}

static void ascii_has_a_line_for_each_point(void **state) {
    (void)state;
    Report report = {0};
    VtkCloud cloud = pair;
    cloud.ascii = true;
    assert_int_equal(vtk_write("cloud.vtk", &cloud, NULL, &report), STATUS_OK);
    assert_file_holds("cloud.vtk", "# vtk DataFile Version 3.0\npair\nASCII\nDATASET POLYDATA\n"
                                   "POINTS 2 float\n1 2 0\n-0.5 0.1 0\n\n"
                                   "VERTICES 2 4\n1 0\n1 1\n\n"
                                   "POINT_DATA 2\nFIELD FieldData 2\n"
                                   "id 1 2 int\n7\n-2\n\n"
                                   "pressure 1 2 double\n1\n0.1\n\n");
}

static void nan_makes_a_frame_binary(void **state) {
    (void)state;
    const VtkArray array = {"density", VTK_FLOAT, 1, (float[]){1000, NAN}};
    const VtkCloud cloud = {"", 2, two_points, 1e-5, &array, 1, true, .cells = VTK_VERTICES};
    assert_true(header_has(&cloud, "\nBINARY\n"));
}

static void map_coordinates_are_doubles(void **state) {
    (void)state;
    VtkCloud cloud = {"", 1,    (double[]){0, -5000000.01, 0}, 1e-4, NULL,
                      0,  true, .cells = VTK_VERTICES};
    assert_true(header_has(&cloud, "POINTS 1 double\n0 -5000000.01 0\n"));
    cloud.resolution = 1;
    assert_true(header_has(&cloud, "POINTS 1 float\n"));
}

static uint64_t take_integer(const char **next, int bytes) {
    uint64_t value = 0;
    for (int k = 0; k < bytes; k++)
        value = value << 8 | (unsigned char)*(*next)++;
    return value;
}

static void take_text(const char **next, const char *text) {
    assert_memory_equal(*next, text, strlen(text));
    *next += strlen(text);
}

static void a_large_cloud_keeps_every_value(void **state) {
    (void)state;
    enum { COUNT = 10007, VALUES = 3 * COUNT };
    static double values[VALUES];
    for (int k = 0; k < VALUES; k++)
        values[k] = k + 0.5;
    const VtkArray array = {"velocity", VTK_DOUBLE, 3, values};
    size_t size = 0;
    char *bytes = written(
        &(VtkCloud){"large", COUNT, values, 1, &array, 1, false, .cells = VTK_VERTICES}, &size);

    const char *next = strstr(bytes, "POINTS");
    assert_non_null(next);
    take_text(&next, "POINTS 10007 float\n");
    for (int k = 0; k < VALUES; k++) {
        const uint32_t bits = (uint32_t)take_integer(&next, 4);
        assert_memory_equal(&bits, &(float){(float)values[k]}, sizeof bits);
    }
    take_text(&next, "\nVERTICES 10007 20014\n");
    for (int k = 0; k < COUNT; k++) {
        assert_int_equal(take_integer(&next, 4), 1);
        assert_int_equal(take_integer(&next, 4), k);
    }
    take_text(&next, "\nPOINT_DATA 10007\nFIELD FieldData 1\nvelocity 3 10007 double\n");
    for (int k = 0; k < VALUES; k++) {
        const uint64_t bits = take_integer(&next, 8);
        assert_memory_equal(&bits, &values[k], sizeof bits);
    }
    take_text(&next, "\n");
    assert_ptr_equal(next, bytes + size);
    free(bytes);
}

static void full_disk_leaves_no_frame(void **state) {
    (void)state;
    static const double points[3 * 20000];
    Report report = {0};
    limit_file_size(100000);
    const Status status = vtk_write(
        "cloud.vtk", &(VtkCloud){"", 20000, points, 1, NULL, 0, false, .cells = VTK_VERTICES}, NULL,
        &report);
    lift_file_size_limit();
    assert_int_equal(status, STATUS_RESOURCE);
    assert_string_equal(report.message, "cannot write cloud.vtk: File too large");
    assert_int_equal(clear_scratch(), 0);
}

static void series_lists_names_and_times(void **state) {
    (void)state;
    Report report = {0};
    assert_int_equal(
        vtk_write_series("a.vtk.series", "frames/a_", "vtk", (VtkSeries){0, 2, 0.3, 0.1}, &report),
        STATUS_OK);
    assert_file_holds("a.vtk.series",
                      "{\n  \"file-series-version\": \"1.0\",\n  \"files\": [\n"
                      "    {\n      \"name\": \"frames/a_00000.vtk\",\n      \"time\": 0\n    },\n"
                      "    {\n      \"name\": \"frames/a_00001.vtk\",\n      \"time\": 0.1\n    }\n"
                      "  ]\n}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(binary_is_big_endian),
        scratch_test(ascii_has_a_line_for_each_point),
        scratch_test(nan_makes_a_frame_binary),
        scratch_test(map_coordinates_are_doubles),
        scratch_test(a_large_cloud_keeps_every_value),
        scratch_test(full_disk_leaves_no_frame),
        scratch_test(series_lists_names_and_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
