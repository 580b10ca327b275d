// output/vtu.c writes each element on a line of its own, and a block for each piece.
#include "sim/input/vtu_file.h"

#include "base/memory.h"
#include "output/vtu.h"
#include "sim/input/vtk_values.h"

#include <string.h>
#include <zlib.h>

_Static_assert((int)VTU_BLOCK_POINTS == (int)PIECE_POINTS, "a block is a piece");

enum { LINE_SIZE = 512, MOST_COMPONENTS = 9, BEST_COMPRESSION = 1100 };

static Status refuse(const PointFile *file, Report *report) {
    return fail(report, STATUS_INPUT, "%s: this compressed frame is cut short or damaged",
                file->path);
}

// What follows `start`, or "".
static const char *after(const char *line, const char *start) {
    const char *found = strstr(line, start);
    return found ? found + strlen(start) : "";
}

static bool describe(StoredArray *array, const char *line) {
    char type[32];
    const char *own_type = after(line, " type=\""), *name = after(line, " Name=\"");
    const char *components = after(line, " NumberOfComponents=\"");
    (void)snprintf(type, sizeof type, "vtktype%.*s", (int)strcspn(own_type, "\""), own_type);
    (void)snprintf(array->name, sizeof array->name, "%.*s", (int)strcspn(name, "\""), name);
    array->type = vtk_number_type(type);
    array->components = *components ? strtoul(components, NULL, 10) : 1;
    return array->type && array->components >= 1 && array->components <= MOST_COMPONENTS;
}

static bool read_size(const PointFile *file, int64_t most, int64_t *size) {
    char bytes[sizeof(uint64_t)];
    if (fread(bytes, sizeof bytes, 1, file->stream) != 1)
        return false;
    const double value = binary_value(bytes, vtk_number_type("vtktypeuint64"), file->is_big_endian);
    *size = (int64_t)fmin(value, (double)most);
    return value < (double)most;
}

// Its last start is where it ends.
static Status find_blocks(const PointFile *file, StoredArray *array, int64_t start, int64_t size,
                          Report *report) {
    const size_t pieces = pieces_of(file->count);
    int64_t blocks = 0;
    if (fseeko(file->stream, start, SEEK_SET) != 0 || !read_size(file, size, &blocks) ||
        (size_t)blocks != pieces || fseeko(file->stream, 2 * sizeof(uint64_t), SEEK_CUR) != 0)
        return refuse(file, report);
    TRY(NEW(array->starts, pieces + 1, report));
    array->starts[0] = start + (int64_t)((3 + pieces) * sizeof(uint64_t));
    for (size_t piece = 0; piece < pieces; piece++) {
        int64_t length = 0;
        if (!read_size(file, size - array->starts[piece], &length))
            return refuse(file, report);
        array->starts[piece + 1] = array->starts[piece] + length;
    }
    return STATUS_OK;
}

Status vtu_find_pieces(PointFile *file, int64_t size, ArrayWish *wants, const void *context,
                       Report *report) {
    int64_t offsets[MOST_ARRAYS] = {0}, points_offset = -1;
    char line[LINE_SIZE] = "";
    while (!strstr(line, "<AppendedData")) {
        if (!fgets(line, sizeof line, file->stream))
            return refuse(file, report);
        file->is_big_endian |= strstr(line, "BigEndian") != NULL;
        if (strstr(line, "<Piece "))
            file->count = strtoull(after(line, " NumberOfPoints=\""), NULL, 10);
        if (!strstr(line, "<DataArray ") || points_offset >= 0) // The cells follow the points.
            continue;
        StoredArray found = {0};
        const int64_t offset = strtoll(after(line, " offset=\""), NULL, 10);
        if (!describe(&found, line) || offset < 0 || offset > size ||
            file->array_count == MOST_ARRAYS)
            return refuse(file, report);
        if (strcmp(found.name, "Points") == 0 && found.components == 3) {
            file->positions = found, points_offset = offset;
        } else {
            offsets[file->array_count] = offset;
            file->arrays[file->array_count++] = found;
        }
    }
    if (points_offset < 0 || (double)file->count > BEST_COMPRESSION * (double)size)
        return refuse(file, report);
    const int64_t data = ftello(file->stream) + 1; // after an underscore
    TRY(find_blocks(file, &file->positions, data + points_offset, size, report));
    for (size_t a = 0; a < file->array_count; a++)
        if (wants(context, file->arrays[a].name, file->arrays[a].components))
            TRY(find_blocks(file, &file->arrays[a], data + offsets[a], size, report));
    return STATUS_OK;
}

Status vtu_inflate(const PointFile *file, const StoredArray *array, size_t piece, char **bytes,
                   Report *report) {
    const size_t stored = (size_t)(array->starts[piece + 1] - array->starts[piece]);
    const size_t whole =
        points_in_piece(file->count, piece) * array->components * array->type->bytes;
    TRY(NEW(*bytes, whole + stored, report));
    uLongf found = whole;
    if (fseeko(file->stream, array->starts[piece], SEEK_SET) != 0 ||
        fread(*bytes + whole, 1, stored, file->stream) != stored)
        return refuse(file, report);
    const int outcome = uncompress((Bytef *)*bytes, &found, (const Bytef *)*bytes + whole, stored);
    if (outcome == Z_MEM_ERROR)
        return fail(report, STATUS_RESOURCE, "out of memory for reading %s", file->path);
    return outcome == Z_OK && found == whole ? STATUS_OK : refuse(file, report);
}
