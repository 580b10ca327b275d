// Version 3.0 of the legacy format, in which a count precedes each cell and binary is big-endian.
#include "output/vtk.h"

#include "output/file.h"
#include "output/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

// Values are converted a chunk at a time, which stays in the cache. It holds whole points and
// whole cells, and is a multiple of the page size.
enum { CHUNK_VALUES = 6 * 2048, LONGEST_TITLE = 255 };

static const char *type_name(VtkType type) {
    return type == VTK_INT32 ? "int" : type == VTK_FLOAT ? "float" : "double";
}

static size_t chunk_length(size_t done, size_t total) {
    return total - done < CHUNK_VALUES ? total - done : CHUNK_VALUES;
}

static uint32_t big_endian(uint32_t word) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? word : __builtin_bswap32(word);
}

static void write_binary(FILE *stream, VtkType type, const void *values, size_t count) {
    // A double is two words, of which the more significant goes first.
    const size_t words = type == VTK_DOUBLE ? 2 * count : count;
    const size_t exchange = type == VTK_DOUBLE && __BYTE_ORDER__ != __ORDER_BIG_ENDIAN__;
    uint32_t chunk[CHUNK_VALUES];
    for (size_t done = 0; done < words; done += CHUNK_VALUES) {
        const size_t length = chunk_length(done, words);
        for (size_t k = 0; k < length; k++) {
            uint32_t word = 0;
            memcpy(&word, (const char *)values + (done + (k ^ exchange)) * sizeof word,
                   sizeof word);
            chunk[k] = big_endian(word);
        }
        if (fwrite(chunk, sizeof *chunk, length, stream) != length)
            return;
    }
}

// Errors stay on the stream, for atomic_file_commit.
typedef struct {
    Ranks *ranks;
    FILE *stream; // NULL but on the leader
    bool ascii;
    size_t points;   // on all ranks
    VtkArray format; // of the array that is being written,
    size_t done;     // and its values so far
} Pen;

static void write_ascii(Pen *pen, const void *values, size_t count) {
    const VtkType type = pen->format.type;
    for (size_t k = 0; k < count && !ferror(pen->stream); k++) {
        char text[NUMBER_SIZE];
        if (type == VTK_INT32)
            (void)fprintf(pen->stream, "%" PRId32, ((const int32_t *)values)[k]);
        else if (type == VTK_FLOAT)
            (void)fputs(number_from_float(text, ((const float *)values)[k]), pen->stream);
        else
            (void)fputs(number_from_double(text, ((const double *)values)[k]), pen->stream);
        (void)fputc(++pen->done % (size_t)pen->format.components ? ' ' : '\n', pen->stream);
    }
}

static void write_values(void *context, const void *values, size_t bytes) {
    Pen *pen = context;
    const size_t count = bytes / (pen->format.type == VTK_DOUBLE ? sizeof(double) : sizeof(float));
    if (pen->ascii)
        write_ascii(pen, values, count);
    else
        write_binary(pen->stream, pen->format.type, values, count);
}

static void write_as_floats(void *pen, const void *doubles, size_t bytes) {
    const size_t total = bytes / sizeof(double);
    float chunk[CHUNK_VALUES] = {0};
    for (size_t done = 0; done < total; done += CHUNK_VALUES) {
        const size_t length = chunk_length(done, total);
        for (size_t k = 0; k < length; k++)
            chunk[k] = (float)((const double *)doubles)[done + k];
        write_values(pen, chunk, length * sizeof *chunk);
    }
}

static void begin_array(Pen *pen, VtkType type, int components) {
    pen->format = (VtkArray){NULL, type, components, NULL};
    pen->done = 0;
}

bool vtk_needs_doubles(const VtkCloud *cloud) {
    const double farthest = fmin(cloud->resolution / FLT_EPSILON, FLT_MAX);
    for (size_t k = 0; k < 3 * cloud->count; k++)
        if (fabs(cloud->points[k]) > farthest)
            return true;
    return false;
}

static Status write_points(Pen *pen, const VtkCloud *cloud, VtkType type, Report *report) {
    if (pen->stream)
        (void)fprintf(pen->stream, "POINTS %zu %s\n", pen->points, type_name(type));
    begin_array(pen, type, 3);
    return ranks_collect(pen->ranks, cloud->points, cloud->count * sizeof(double[3]),
                         type == VTK_DOUBLE ? write_values : write_as_floats, pen, report);
}

// Even bare points need cells, without which ParaView's Threshold returns nothing.
static void write_cells(Pen *pen, const VtkCloud *cloud) {
    static const char *const names[] = {"VERTICES", "LINES", "POLYGONS"};
    const size_t corners = (size_t)cloud->cells + 1;
    const size_t cells = (cloud->corners ? cloud->corner_count : pen->points) / corners;
    const size_t total = cells * (corners + 1);
    (void)fprintf(pen->stream, "\n%s %zu %zu\n", names[cloud->cells], cells, total);
    begin_array(pen, VTK_INT32, (int)corners + 1);
    uint32_t corner = 0;
    int32_t chunk[CHUNK_VALUES] = {0};
    for (size_t done = 0; done < total; done += CHUNK_VALUES) {
        const size_t length = chunk_length(done, total);
        for (size_t k = 0; k < length; k += corners + 1) {
            chunk[k] = (int32_t)corners;
            for (size_t c = 1; c <= corners; c++, corner++)
                chunk[k + c] = (int32_t)(cloud->corners ? cloud->corners[corner] : corner);
        }
        write_values(pen, chunk, length * sizeof *chunk);
    }
}

// One FIELD block, since plain readers keep only the first SCALARS and the first VECTORS.
static Status write_arrays(Pen *pen, const VtkArray *arrays, size_t array_count, size_t own_points,
                           const float *normals, Report *report) {
    if (pen->stream && array_count > 0) {
        (void)fprintf(pen->stream, "\nPOINT_DATA %zu", pen->points);
        if (normals) {
            (void)fputs("\nNORMALS normal float\n", pen->stream);
            begin_array(pen, VTK_FLOAT, 3);
            write_values(pen, normals, own_points * sizeof(float[3]));
        }
        (void)fprintf(pen->stream, "\nFIELD FieldData %zu", array_count);
    }
    FOR_EACH (array, arrays, array_count) {
        if (pen->stream)
            (void)fprintf(pen->stream, "\n%s %d %zu %s\n", array->name, array->components,
                          pen->points, type_name(array->type));
        begin_array(pen, array->type, array->components);
        TRY(ranks_collect(pen->ranks, array->values, own_points * vtk_point_bytes(array),
                          write_values, pen, report));
    }
    if (pen->stream)
        (void)fputc('\n', pen->stream);
    return STATUS_OK;
}

static bool are_finite(const VtkArray *arrays, size_t array_count, size_t points) {
    FOR_EACH (array, arrays, array_count)
        for (size_t k = 0; k < points * (size_t)array->components; k++)
            if (!isfinite(vtk_value(array, k)))
                return false;
    return true;
}

static bool stays_ascii(const char *path, bool finite, Report *report) {
    if (!finite)
        remark(report, "%s is binary: VTK cannot read its infinite or NaN values as text", path);
    return finite;
}

static void write_header(FILE *stream, bool ascii, const char *title, const char *dataset) {
    title = title ? title : "Spume";
    const size_t line = strcspn(title, "\r\n");
    (void)fprintf(stream, "# vtk DataFile Version 3.0\n%.*s\n%s\nDATASET %s\n",
                  line < LONGEST_TITLE ? (int)line : LONGEST_TITLE, title,
                  ascii ? "ASCII" : "BINARY", dataset);
}

static Status write_cloud(Pen *pen, const VtkCloud *cloud, VtkType point_type, Report *report) {
    if (pen->stream)
        write_header(pen->stream, pen->ascii, cloud->title, "POLYDATA");
    TRY(write_points(pen, cloud, point_type, report));
    if (pen->stream)
        write_cells(pen, cloud);
    return write_arrays(pen, cloud->arrays, cloud->array_count, cloud->count, cloud->normals,
                        report);
}

Status vtk_write(const char *path, const VtkCloud *cloud, Ranks *ranks, Report *report) {
    enum { POINTS, COARSE, NOT_FINITE };
    double sums[] = {[POINTS] = (double)cloud->count, [COARSE] = 0, [NOT_FINITE] = 0};
    if (cloud->count <= INT32_MAX / 2) {
        const VtkArray points = {NULL, VTK_DOUBLE, 3, cloud->points};
        sums[COARSE] = vtk_needs_doubles(cloud);
        sums[NOT_FINITE] =
            cloud->ascii && !(are_finite(&points, 1, cloud->count) &&
                              are_finite(cloud->arrays, cloud->array_count, cloud->count));
    }
    TRY(ranks_sum(ranks, sums, COUNT_OF(sums), report));
    Pen pen = {.ranks = ranks, .points = (size_t)sums[POINTS]};
    if (pen.points > INT32_MAX / 2)
        return fail(report, STATUS_RESOURCE,
                    "cannot write %s: legacy VTK holds at most %d points, and there are %zu", path,
                    INT32_MAX / 2, pen.points);
    pen.ascii = cloud->ascii && stays_ascii(path, sums[NOT_FINITE] == 0, report);
    AtomicFile file = {0};
    if (ranks_leads(ranks))
        TRY(atomic_file_open(&file, path, report));
    pen.stream = file.stream;
    return atomic_file_end(
        &file, write_cloud(&pen, cloud, sums[COARSE] > 0 ? VTK_DOUBLE : VTK_FLOAT, report), report);
}

Status vtk_write_image(const char *path, const VtkImage *image, Report *report) {
    const size_t *nodes = image->nodes, count = nodes[0] * nodes[1] * nodes[2];
    const bool ascii =
        image->ascii &&
        stays_ascii(path, are_finite(image->arrays, image->array_count, count), report);
    char origin[3][NUMBER_SIZE], spacing[NUMBER_SIZE];
    for (int a = 0; a < 3; a++)
        number_from_double(origin[a], image->origin[a]);
    number_from_double(spacing, image->spacing);
    AtomicFile file;
    TRY(atomic_file_open(&file, path, report));
    write_header(file.stream, ascii, image->title, "STRUCTURED_POINTS");
    (void)fprintf(file.stream, "DIMENSIONS %zu %zu %zu\nORIGIN %s %s %s\nSPACING %s %s %s",
                  nodes[0], nodes[1], nodes[2], origin[0], origin[1], origin[2], spacing, spacing,
                  spacing);
    Pen pen = {.stream = file.stream, .ascii = ascii, .points = count};
    return atomic_file_end(
        &file, write_arrays(&pen, image->arrays, image->array_count, count, NULL, report), report);
}

void vtk_series_add(json_t **files, const char *name, double time) {
    json_append(files, json_pack("{s:o, s:o}", "name", json_text(name), "time", json_double(time)));
}

Status vtk_series_write(const char *path, json_t *files, Report *report) {
    return json_write(path, json_pack("{s:s, s:o}", "file-series-version", "1.0", "files", files),
                      report);
}

Status vtk_write_series(const char *path, const char *prefix, const char *extension,
                        VtkSeries series, Report *report) {
    char checked_prefix[PATH_SIZE];
    TRY(path_copy(checked_prefix, prefix, report));
    json_t *files = json_array();
    for (size_t frame = series.first; frame < series.count; frame++) {
        char name[PATH_SIZE + NUMBER_SIZE];
        (void)snprintf(name, sizeof name, "%s%05zu.%.3s", checked_prefix, frame, extension);
        vtk_series_add(&files, name,
                       frame + 1 < series.count ? (double)frame * series.interval : series.last);
    }
    return vtk_series_write(path, files, report);
}
