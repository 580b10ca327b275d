// Legacy VTK, versions 2 to 5.1, as text or big-endian binary. Every block but the points and the
// wanted arrays is stepped over by its stated size.
#include "sim/input/point_file.h"

#include "base/memory.h"
#include "sim/input/text.h"
#include "sim/input/vtk_values.h"
#include "sim/input/vtu_file.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MOST_WORDS = 5, LINE_SIZE = 512, CHUNK_BYTES = 1 << 15 };
enum { PLACES_FOR_WANTED = 8 }; // among the arrays, which others leave free

typedef struct {
    PointFile *file;
    ArrayWish *wants;
    const void *context;
    bool wants_grid;
    int64_t size;      // of the file
    bool of_points;    // the attributes that follow are the points', not the cells'
    size_t tuples;     // in each of those
    size_t components; // of the array that was passed last
    char line[LINE_SIZE];
    const char *words[MOST_WORDS];
    Report *report;
} Reader;

static Status unreadable(const PointFile *file, Report *report) {
    return fail_to_read(file->path, file->stream, report);
}

static Status go_to(const PointFile *file, int64_t place, Report *report) {
    return place >= 0 && fseeko(file->stream, place, SEEK_SET) == 0 ? STATUS_OK
                                                                    : unreadable(file, report);
}

static Status refuse(const Reader *reader, const char *problem) {
    if (ferror(reader->file->stream))
        return unreadable(reader->file, reader->report);
    return fail(reader->report, STATUS_INPUT, "%s: at '%.40s %.40s': %s", reader->file->path,
                reader->words[0], reader->words[1], problem);
}

static void take_line(Reader *reader) {
    size_t length = 0;
    for (int c; (c = getc_unlocked(reader->file->stream)) != EOF && c != '\n';)
        if (length < LINE_SIZE - 1)
            reader->line[length++] = (char)c;
    reader->line[length] = '\0';
    char *rest = reader->line;
    for (int k = 0; k < MOST_WORDS; k++) {
        const char *word = text_word(&rest);
        reader->words[k] = word ? word : "";
    }
}

// Steps over the next line if it begins with the keyword, and otherwise stays in place.
static Status skip_line_of(Reader *reader, const char *keyword, bool *found) {
    FILE *stream = reader->file->stream;
    const int64_t place = ftello(stream);
    int c = getc_unlocked(stream);
    while (c == '\r' || c == '\n')
        c = getc_unlocked(stream);
    for (; *keyword && (c == *keyword || c == *keyword - 'A' + 'a'); keyword++)
        c = getc_unlocked(stream);
    *found = !*keyword;
    while (*found && c != EOF && c != '\n')
        c = getc_unlocked(stream);
    return *found ? STATUS_OK : go_to(reader->file, place, reader->report);
}

static bool says(const Reader *reader, const char *keyword) {
    return strcasecmp(reader->words[0], keyword) == 0;
}

// It runs to an empty line, but a component without a name also has one.
static void skip_metadata(Reader *reader) {
    for (take_line(reader); *reader->words[0]; take_line(reader)) {
        const size_t names = says(reader, "COMPONENT_NAMES") ? reader->components : 0;
        for (size_t k = 0; k < names && !feof(reader->file->stream); k++)
            take_line(reader);
    }
}

// False at the end of the file.
static bool take_heading(Reader *reader) {
    for (;;) {
        if (ungetc(vtk_first_after_spaces(reader->file->stream), reader->file->stream) == EOF)
            return false;
        take_line(reader);
        if (!says(reader, "METADATA"))
            return true;
        skip_metadata(reader);
    }
}

static Status count_in(const Reader *reader, int word, size_t *count) {
    double value = 0;
    if (!text_is_number(reader->words[word], &value) || value < 0 || value != floor(value))
        return refuse(reader, "expected a count");
    *count = value < (double)MOST_DATA_BYTES ? (size_t)value : MOST_DATA_BYTES;
    return STATUS_OK;
}

// Steps over an array. Of one that is `kept`, it checks the text and notes where the pieces start.
static Status pass_array(Reader *reader, size_t tuples, size_t components, const char *type_name,
                         StoredArray *kept) {
    const PointFile *file = reader->file;
    const ValueType *type = vtk_number_type(type_name);
    reader->components = components;
    if (!type) {
        const char *problem = kept
                                  ? "expected a type of number, such as float"
                                  : vtk_skip_others(file->stream, reader->size, file->binary,
                                                    type_name, (double)tuples * (double)components);
        return problem ? refuse(reader, problem) : STATUS_OK;
    }
    const int64_t start = ftello(file->stream);
    const size_t least_bytes = components * (file->binary ? type->bytes : 1);
    if ((double)tuples * (double)least_bytes > (double)(reader->size - start))
        return refuse(reader, "the file is too short for so many values; is it cut short?");
    if (kept) {
        kept->type = type;
        TRY(NEW(kept->starts, pieces_of(tuples), reader->report));
    }
    if (file->binary) {
        for (size_t piece = 0; kept && piece < pieces_of(tuples); piece++)
            kept->starts[piece] = start + (int64_t)(piece * PIECE_POINTS * least_bytes);
        return go_to(file, start + (int64_t)(tuples * least_bytes), reader->report);
    }
    for (size_t k = 0; k < tuples * components; k++) {
        if (kept && k % (PIECE_POINTS * components) == 0)
            kept->starts[k / (PIECE_POINTS * components)] = ftello(file->stream);
        const char *problem = vtk_text_value(file->stream, type, kept ? &(double){0} : NULL);
        if (problem)
            return refuse(reader, problem);
    }
    return STATUS_OK;
}

static Status skip_array(Reader *reader, size_t tuples, size_t components, const char *type) {
    return pass_array(reader, tuples, components, type, NULL);
}

// VTK writes a space in a name as %20.
static void decode_name(char name[ARRAY_NAME_SIZE], const char *text) {
    size_t used = 0;
    for (; *text && used < ARRAY_NAME_SIZE - 1; text++) {
        const bool coded =
            *text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        name[used++] = coded ? (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16) : *text;
        text += coded ? 2 : 0;
    }
    name[used] = '\0';
}

static Status take_attribute(Reader *reader, const char *coded_name, size_t tuples,
                             size_t components, const char *type) {
    PointFile *file = reader->file;
    StoredArray found = {.components = components};
    decode_name(found.name, coded_name);
    const bool is_numeric = vtk_number_type(type) && components > 0;
    const bool wanted = is_numeric && reader->wants(reader->context, found.name, components);
    const bool is_listed = is_numeric && reader->of_points && tuples == file->count &&
                           file->array_count + (wanted ? 0 : PLACES_FOR_WANTED) < MOST_ARRAYS;
    if (wanted && !is_listed)
        memcpy(file->misplaced, found.name, sizeof found.name);
    if (!is_listed)
        return skip_array(reader, tuples, components, type);
    StoredArray *array = &file->arrays[file->array_count++];
    *array = found;
    return pass_array(reader, tuples, components, type, wanted ? array : NULL);
}

static Status take_field(Reader *reader) {
    size_t arrays = 0, components = 0, tuples = 0;
    TRY(count_in(reader, 2, &arrays));
    for (size_t k = 0; k < arrays; k++) {
        if (!take_heading(reader))
            return refuse(reader, "the file ends before all the arrays; is it cut short?");
        if (says(reader, "NULL_ARRAY"))
            continue;
        TRY(count_in(reader, 1, &components));
        TRY(count_in(reader, 2, &tuples));
        TRY(take_attribute(reader, reader->words[0], tuples, components, reader->words[3]));
    }
    return STATUS_OK;
}

static Status pass_indices(Reader *reader, size_t count, const char *type, StoredIndices *indices) {
    *indices = (StoredIndices){ftello(reader->file->stream), count, vtk_number_type(type)};
    return indices->type ? skip_array(reader, count, 1, type)
                         : refuse(reader, "expected a type of number, such as int");
}

// Version 5.1 gives two arrays, each with a heading; earlier ones give one array.
static Status take_cells(Reader *reader, StoredCells *cells) {
    size_t counts[2] = {0};
    TRY(count_in(reader, 1, &counts[0]));
    TRY(count_in(reader, 2, &counts[1]));
    const int64_t place = ftello(reader->file->stream);
    bool has_offsets = false;
    TRY(skip_line_of(reader, "OFFSETS", &has_offsets));
    TRY(go_to(reader->file, place, reader->report));
    *cells = (StoredCells){0};
    if (!has_offsets)
        return pass_indices(reader, counts[1], "int", &cells->corners);
    for (int k = 0; k < 2 && take_heading(reader); k++)
        TRY(pass_indices(reader, counts[k], reader->words[1],
                         k ? &cells->corners : &cells->offsets));
    return STATUS_OK;
}

static Status take_scalars(Reader *reader) {
    size_t components = 1;
    if (*reader->words[3])
        TRY(count_in(reader, 3, &components));
    TRY(skip_line_of(reader, "LOOKUP_TABLE", &(bool){false}));
    return take_attribute(reader, reader->words[1], reader->tuples, components, reader->words[2]);
}

static Status take_structure(Reader *reader) {
    for (int axis = 0; axis < 3 && says(reader, "DIMENSIONS"); axis++)
        TRY(count_in(reader, 1 + axis, &reader->file->nodes[axis]));
    if (reader->wants_grid) {
        const size_t *nodes = reader->file->nodes;
        reader->file->count = (size_t)fmin((double)nodes[0] * (double)nodes[1] * (double)nodes[2],
                                           (double)reader->size);
        return STATUS_OK;
    }
    if (strcasecmp(reader->words[1], "STRUCTURED_POINTS") == 0 ||
        strcasecmp(reader->words[1], "RECTILINEAR_GRID") == 0)
        return refuse(reader, "this is a regular grid, which lists no points; in ParaView, apply "
                              "Clean to Grid or Extract Surface, and save that");
    return STATUS_OK;
}

static Status take_vector(const Reader *reader, Vec3 *vector) {
    double parts[3];
    for (int axis = 0; axis < 3; axis++)
        if (!text_is_number(reader->words[1 + axis], &parts[axis]))
            return refuse(reader, "expected three numbers");
    *vector = vec3_at(parts);
    return STATUS_OK;
}

static Status take_block(Reader *reader) {
    static const struct {
        const char *keyword;
        size_t components;
    } plain[] = {{"VECTORS", 3},    {"NORMALS", 3},      {"TENSORS", 9},   {"TENSORS6", 6},
                 {"GLOBAL_IDS", 1}, {"PEDIGREE_IDS", 1}, {"EDGE_FLAGS", 1}};
    const char *const *words = reader->words;
    PointFile *file = reader->file;
    const char *colour = file->binary ? "unsigned_char" : "float";
    size_t count = 0;
    for (size_t k = 0; k < COUNT_OF(plain); k++)
        if (says(reader, plain[k].keyword))
            return take_attribute(reader, words[1], reader->tuples, plain[k].components, words[2]);
    if (reader->wants_grid && (says(reader, "ORIGIN") || says(reader, "SPACING")))
        return take_vector(reader, says(reader, "ORIGIN") ? &file->origin : &file->spacing);
    if (says(reader, "POINTS") && !file->positions.starts) {
        TRY(count_in(reader, 1, &file->count));
        return pass_array(reader, file->count, 3, words[2], &file->positions);
    }
    if (says(reader, "VERTICES") || says(reader, "LINES"))
        return take_cells(reader, &(StoredCells){0});
    file->needs_cell_types |= says(reader, "CELLS");
    if (says(reader, "POLYGONS") || says(reader, "CELLS"))
        return take_cells(reader, &file->cells);
    if (says(reader, "TRIANGLE_STRIPS"))
        return take_cells(reader, &file->strips);
    if (says(reader, "POINT_DATA") || says(reader, "CELL_DATA")) {
        reader->of_points =
            says(reader, "POINT_DATA") && (file->positions.starts || reader->wants_grid);
        return count_in(reader, 1, &reader->tuples);
    }
    if (says(reader, "SCALARS"))
        return take_scalars(reader);
    if (says(reader, "FIELD"))
        return take_field(reader);
    if (says(reader, "DATASET") || says(reader, "DIMENSIONS"))
        return take_structure(reader);
    if (says(reader, "CELL_TYPES")) {
        TRY(count_in(reader, 1, &count));
        return pass_indices(reader, count, "int", &file->cell_types);
    }
    if (!says(reader, "COLOR_SCALARS") && !says(reader, "TEXTURE_COORDINATES") &&
        !says(reader, "LOOKUP_TABLE"))
        return refuse(reader, "expected a block of POLYDATA or of an UNSTRUCTURED_GRID");
    TRY(count_in(reader, 2, &count));
    if (says(reader, "LOOKUP_TABLE"))
        return skip_array(reader, count, 4, colour);
    return skip_array(reader, reader->tuples, count, *words[3] ? words[3] : colour);
}

static Status take_file(Reader *reader) {
    PointFile *file = reader->file;
    if (fseeko(file->stream, 0, SEEK_END) != 0)
        return unreadable(file, reader->report);
    reader->size = ftello(file->stream);
    TRY(go_to(file, 0, reader->report));
    take_line(reader); // the version
    file->is_compressed = says(reader, "<?xml");
    if (file->is_compressed)
        return vtu_find_pieces(file, reader->size, reader->wants, reader->context, reader->report);
    take_line(reader); // the title
    take_heading(reader);
    file->binary = says(reader, "BINARY");
    if (!file->binary && !says(reader, "ASCII"))
        return refuse(reader, "the third line of a VTK file is ASCII or BINARY");
    while (take_heading(reader))
        TRY(take_block(reader));
    if (ferror(file->stream))
        return unreadable(file, reader->report);
    if (reader->wants_grid)
        return file->spacing.x > 0 && file->count > 0
                   ? STATUS_OK
                   : fail(reader->report, STATUS_INPUT, "%s: this is no regular grid", file->path);
    return file->positions.starts
               ? STATUS_OK
               : fail(reader->report, STATUS_INPUT, "%s: there are no POINTS in it", file->path);
}

static Status open_file(Reader *reader, FILE *stream, const char *path) {
    PointFile *file = reader->file;
    *file = (PointFile){.stream = stream, .positions = {.components = 3}};
    if (!stream)
        return fail_to_open(path, reader->report);
    TRY(NEW(file->path, strlen(path) + 1, reader->report));
    memcpy(file->path, path, strlen(path) + 1);
    return take_file(reader);
}

Status point_file_open(PointFile *file, FILE *stream, const char *path, ArrayWish *wants,
                       const void *context, Report *report) {
    return open_file(&(Reader){file, wants, context, .report = report}, stream, path);
}

Status point_file_open_grid(PointFile *file, const char *path, ArrayWish *wants,
                            const void *context, Report *report) {
    return open_file(&(Reader){file, wants, context, .wants_grid = true, .report = report},
                     fopen(path, "rb"), path);
}

// Where the values of a piece go.
typedef struct {
    double *doubles; // three for each tuple
    float *floats;
    size_t components;
} Target;

static void put_value(Target target, size_t k, double value) {
    if (target.floats)
        target.floats[k] = (float)value;
    else if (target.components == 3)
        target.doubles[k] = value;
    else
        target.doubles[3 * (k / target.components) + k % target.components] = value;
}

static float binary_float(const char *bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    word = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? word : __builtin_bswap32(word);
    float value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

static bool read_binary(FILE *stream, const ValueType *type, size_t count, Target target) {
    char chunk[CHUNK_BYTES];
    const size_t most = CHUNK_BYTES / type->bytes;
    for (size_t done = 0; done < count; done += most) {
        const size_t length = count - done < most ? count - done : most;
        if (fread(chunk, type->bytes, length, stream) != length)
            return false;
        // Nearly all of a frame is floats, so they have a loop of their own.
        for (size_t k = 0; k < length && is_single(type); k++)
            put_value(target, done + k, binary_float(chunk + k * sizeof(float)));
        for (size_t k = 0; k < length && !is_single(type); k++)
            put_value(target, done + k, binary_value(chunk + k * type->bytes, type, true));
    }
    return true;
}

static Status read_values(const PointFile *file, int64_t start, const ValueType *type, size_t count,
                          Target target, Report *report) {
    TRY(go_to(file, start, report));
    if (file->binary)
        return read_binary(file->stream, type, count, target) ? STATUS_OK
                                                              : unreadable(file, report);
    for (size_t k = 0; k < count; k++) {
        double value = 0;
        const char *problem = vtk_text_value(file->stream, type, &value);
        if (problem)
            return fail(report, STATUS_INPUT, "%s: %s", file->path, problem);
        put_value(target, k, value);
    }
    return STATUS_OK;
}

Status point_file_read(const PointFile *file, const StoredArray *array, size_t piece, Vec3 *vectors,
                       float *floats, Report *report) {
    const size_t count = points_in_piece(file->count, piece) * array->components;
    const Target target = {(double *)vectors, floats, array->components};
    if (!file->is_compressed)
        return read_values(file, array->starts[piece], array->type, count, target, report);
    char *bytes = NULL;
    const Status status = vtu_inflate(file, array, piece, &bytes, report);
    for (size_t k = 0; k < count && status == STATUS_OK; k++)
        put_value(target, k,
                  binary_value(bytes + k * array->type->bytes, array->type, file->is_big_endian));
    free(bytes);
    return status;
}

Status point_file_read_indices(const PointFile *file, const StoredIndices *indices, double **values,
                               Report *report) {
    TRY(NEW(*values, indices->count, report));
    if (indices->count == 0)
        return STATUS_OK;
    return read_values(file, indices->start, indices->type, indices->count,
                       (Target){.doubles = *values, .components = 3}, report);
}

void point_file_close(PointFile *file) {
    if (file->stream)
        (void)fclose(file->stream);
    free(file->path);
    free(file->positions.starts);
    FOR_EACH (array, file->arrays, file->array_count)
        free(array->starts);
    *file = (PointFile){0};
}
