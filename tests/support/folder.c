#include "tests/support/folder.h"

#include "sim/input/cloud.h"
#include "tests/support/testing.h"

#include <dirent.h>

void temporary_folder_make(char path[PATH_SIZE]) {
    const char *parent = getenv("TMPDIR");
    assert_ok(path_join(path, parent ? parent : "/tmp", "spume-test-XXXXXX", &report));
    assert_non_null(mkdtemp(path));
}

void temporary_folder_remove(const char *path) {
    if (remove(path) == 0)
        return;
    DIR *listing = opendir(path);
    assert_non_null(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        char inner[PATH_SIZE];
        assert_ok(path_join(inner, path, entry->d_name, &report));
        temporary_folder_remove(inner);
    }
    assert_int_equal(closedir(listing), 0);
    assert_int_equal(remove(path), 0);
}

void file_put(const char *folder, const char *name, const char *text) {
    char path[PATH_SIZE];
    assert_ok(path_join(path, folder, name, &report));
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    assert_true(fputs(text, stream) >= 0);
    assert_int_equal(fclose(stream), 0);
}

static void assert_same_file(const char *a, const char *b, void *with_tables) {
    if (strstr(a, ".csv") && !with_tables)
        return;
    Bytes first, second;
    assert_ok(bytes_read(&first, a, MOST_DATA_BYTES, &report));
    assert_ok(bytes_read(&second, b, MOST_DATA_BYTES, &report));
    const bool same = first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
    free(first.data);
    free(second.data);
    if (!same)
        fail_with("%s differs from %s", a, b);
}

typedef void Comparison(const char *a, const char *b, void *context);

static size_t compare_within(const char *part, const char *whole, Comparison *compare,
                             void *context) {
    DIR *listing = opendir(part);
    size_t count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        char own[PATH_SIZE], other[PATH_SIZE];
        assert_ok(path_join(own, part, name, &report));
        assert_ok(path_join(other, whole, name, &report));
        if (strcmp(name, "frames") == 0) {
            count += compare_within(own, other, compare, context);
        } else if (strstr(name, ".vtk") || strstr(name, ".csv")) {
            compare(own, other, context);
            count++;
        }
    }
    assert_true(!listing || closedir(listing) == 0);
    return count;
}

static void compare_folders(const char *a, const char *b, Comparison *compare, void *context) {
    assert_true(compare_within(a, b, compare, context) > 3);
    compare_within(b, a, compare, context);
}

void assert_same_outputs(const char *a, const char *b) {
    compare_folders(a, b, assert_same_file, &(bool){true});
}

void assert_same_frames(const char *a, const char *b) {
    compare_folders(a, b, assert_same_file, NULL);
}

// NaN stays.
static void raise_to(double *most, double value) {
    *most = value > *most || isnan(value) ? value : *most;
}

static void compare_frames(Bytes files[2], Mismatch *most) {
    static const char *const wanted[] = {"id", "velocity", "wall_pressure", "vorticity", NULL};
    PointData data[2];
    for (int k = 0; k < 2; k++)
        assert_ok(point_data_read_vtk(&data[k], &files[k], wanted, &report));
    assert_int_equal(data[0].count, data[1].count);
    for (size_t i = 0; i < data[0].count; i++)
        raise_to(&most->apart, vec3_length(vec3_sub(data[0].position[i], data[1].position[i])));
    for (const char *const *name = wanted; *name; name++) {
        const PointArray *a = point_data_array(&data[0], *name);
        const PointArray *b = point_data_array(&data[1], *name);
        double largest = 1e-3, difference = 0;
        assert_true(!a == !b);
        for (size_t k = 0; a && b && k < data[0].count * a->components; k++) {
            raise_to(&largest, fabsf(a->values[k]));
            raise_to(&difference, fabsf(a->values[k] - b->values[k]));
        }
        assert_true(name != wanted || difference == 0);
        raise_to(&most->relative, difference / largest);
    }
    point_data_free(&data[0]);
    point_data_free(&data[1]);
}

// A column that holds only rounding is measured against a thousandth of the largest one.
static void compare_tables(const Bytes files[2], Mismatch *most) {
    enum { MOST_COLUMNS = 32 };
    double largest[MOST_COLUMNS] = {0}, difference[MOST_COLUMNS] = {0}, overall = 1e-300;
    char *a = strchr(files[0].data, '\n'), *b = strchr(files[1].data, '\n');
    for (int column = 0; a[1] && b[1]; column = *a == ',' ? column + 1 : 0) {
        const bool empty = strchr(",\n", *++a);
        assert_true(empty == !!strchr(",\n", *++b) && column < MOST_COLUMNS);
        const double x = empty ? 0 : strtod(a, &a), y = empty ? 0 : strtod(b, &b);
        raise_to(&largest[column], fabs(x));
        raise_to(&overall, fabs(x));
        raise_to(&difference[column], fabs(x - y));
    }
    assert_true(!a[1] && !b[1]);
    for (int column = 0; column < MOST_COLUMNS; column++)
        raise_to(&most->relative, difference[column] / fmax(largest[column], 1e-3 * overall));
}

static void compare_files(const char *a, const char *b, void *most) {
    Bytes files[2];
    assert_ok(bytes_read(&files[0], a, MOST_DATA_BYTES, &report));
    assert_ok(bytes_read(&files[1], b, MOST_DATA_BYTES, &report));
    if (strstr(a, ".csv"))
        compare_tables(files, most);
    else if (!strstr(a, ".series") && (strstr(a, "particles_") || strstr(a, "walls")))
        compare_frames(files, most);
    free(files[0].data);
    free(files[1].data);
}

void compare_outputs(const char *a, const char *b, Mismatch *most) {
    compare_folders(a, b, compare_files, most);
}
