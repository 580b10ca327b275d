#include "tests/support/folder.h"

#include "sim/input/bytes.h"
#include "sim/render/points.h"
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

void assert_same_file(const char *a, const char *b) {
    Bytes first, second;
    assert_ok(bytes_read(&first, a, MOST_DATA_BYTES, &report));
    assert_ok(bytes_read(&second, b, MOST_DATA_BYTES, &report));
    const bool same = first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
    free(first.data);
    free(second.data);
    if (!same)
        fail_with("%s differs from %s", a, b);
}

static void compare_bytes(const char *a, const char *b, void *with_tables) {
    if (with_tables || !strstr(a, ".csv"))
        assert_same_file(a, b);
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
        } else if (strstr(name, ".vt") || strstr(name, ".csv") || strstr(name, ".asc")) {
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
    compare_folders(a, b, compare_bytes, &(bool){true});
}

void assert_same_frames(const char *a, const char *b) {
    compare_folders(a, b, compare_bytes, NULL);
}

// NaN stays.
static void raise_to(double *most, double value) {
    *most = value > *most || isnan(value) ? value : *most;
}

static void compare_frames(Bytes files[2], Mismatch *most) {
    static const char *const wanted[] = {"id", "velocity", "wall_pressure", "vorticity", NULL};
    Points points[2] = {0};
    const PointData *one = &points[0].piece, *other = &points[1].piece;
    double largest[COUNT_OF(wanted)] = {0}, difference[COUNT_OF(wanted)] = {0};
    for (int k = 0; k < 2; k++)
        assert_ok(points_open(&points[k], files[k].path, wanted, &report));
    assert_int_equal(points[0].count, points[1].count);
    for (size_t piece = 0; piece < pieces_of(points[0].count); piece++) {
        for (int k = 0; k < 2; k++)
            assert_ok(points_fetch(&points[k], piece, &report));
        for (size_t i = 0; i < one->count; i++)
            raise_to(&most->apart, vec3_length(vec3_sub(one->position[i], other->position[i])));
        for (size_t w = 0; wanted[w]; w++) {
            const PointArray *a = point_data_array(one, wanted[w]);
            const PointArray *b = point_data_array(other, wanted[w]);
            assert_true(!a == !b);
            for (size_t k = 0; a && b && k < one->count * a->components; k++) {
                raise_to(&largest[w], fabsf(a->values[k]));
                raise_to(&difference[w], fabsf(a->values[k] - b->values[k]));
            }
        }
    }
    assert_true(difference[0] == 0);
    for (size_t w = 0; wanted[w]; w++) {
        raise_to(&largest[w], 1e-3);
        raise_to(&most->relative, difference[w] / largest[w]);
    }
    points_close(&points[0]);
    points_close(&points[1]);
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

// A cell that is on the verge of being wet may differ, so the mean difference counts.
static void compare_maps(const Bytes files[2], Mismatch *most) {
    char *a = strstr(files[0].data, "-9999"), *b = strstr(files[1].data, "-9999");
    double sum = 1e-3, difference = 0;
    while (a[1] && b[1]) {
        const double x = fmax(strtod(a, &a), 0), y = fmax(strtod(b, &b), 0);
        sum += x, difference += fabs(x - y);
    }
    assert_true(!a[1] && !b[1]);
    raise_to(&most->relative, difference / sum);
}

static void compare_files(const char *a, const char *b, void *most) {
    Bytes files[2];
    assert_ok(bytes_read(&files[0], a, MOST_DATA_BYTES, &report));
    assert_ok(bytes_read(&files[1], b, MOST_DATA_BYTES, &report));
    if (strstr(a, ".csv"))
        compare_tables(files, most);
    else if (strstr(a, ".asc"))
        compare_maps(files, most);
    else if (!strstr(a, ".series") && (strstr(a, "particles_") || strstr(a, "walls")))
        compare_frames(files, most);
    free(files[0].data);
    free(files[1].data);
}

void compare_outputs(const char *a, const char *b, Mismatch *most) {
    compare_folders(a, b, compare_files, most);
}
