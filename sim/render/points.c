#include "sim/render/points.h"

#include "base/memory.h"

#include <string.h>

static PointArray *list_array(PointData *data, const char *name, size_t components) {
    PointArray *array = &data->arrays[data->array_count++];
    (void)snprintf(array->name, sizeof array->name, "%.*s", ARRAY_NAME_SIZE - 1, name);
    array->components = components;
    return array;
}

Status point_data_add(PointData *data, const char *name, size_t components, size_t room,
                      Report *report) {
    PointArray *array = list_array(data, name, components);
    return NEW(array->values, room * components, report);
}

const PointArray *point_data_array(const PointData *data, const char *name) {
    FOR_EACH (array, data->arrays, data->array_count)
        if (array->values && strcmp(array->name, name) == 0)
            return array;
    return NULL;
}

static void point_data_free(PointData *data) {
    free(data->position);
    FOR_EACH (array, data->arrays, data->array_count)
        free(array->values);
}

static bool is_listed(const void *names, const char *name, size_t components) {
    (void)components;
    const char *const *wanted = names;
    if (!wanted)
        return true;
    while (*wanted && strcmp(*wanted, name) != 0)
        wanted++;
    return *wanted != NULL;
}

Status points_open(Points *points, const char *path, const char *const *wanted, Report *report) {
    PointFile *file = &points->file;
    TRY(point_file_open(file, fopen(path, "rb"), path, is_listed, wanted, report));
    const size_t room = points_in_piece(file->count, 0);
    TRY(NEW(points->piece.position, room, report));
    FOR_EACH (array, file->arrays, file->array_count)
        if (array->starts)
            TRY(point_data_add(&points->piece, array->name, array->components, room, report));
        else
            list_array(&points->piece, array->name, array->components);
    points->count = file->count;
    return STATUS_OK;
}

static Status read_piece(Points *points, size_t piece, Report *report) {
    const PointFile *file = &points->file;
    TRY(point_file_read(file, &file->positions, piece, points->piece.position, NULL, report));
    for (size_t a = 0; a < file->array_count; a++)
        if (file->arrays[a].starts)
            TRY(point_file_read(file, &file->arrays[a], piece, NULL, points->piece.arrays[a].values,
                                report));
    return STATUS_OK;
}

Status points_share(Points *points, int label, Ranks *ranks, Report *report) {
    points->ranks = ranks;
    points->label = label;
    TRY(ranks_place(ranks, points->own.count, &points->before, &points->count, report));
    const size_t room = ranks_leads(ranks) ? points_in_piece(points->count, 0) : 0;
    TRY(NEW(points->piece.position, room, report));
    FOR_EACH (array, points->own.arrays, points->own.array_count)
        TRY(point_data_add(&points->piece, array->name, array->components, room, report));
    return STATUS_OK;
}

static void append(void *end, const void *data, size_t bytes) {
    char **cursor = end;
    *cursor = (char *)memcpy(*cursor, data, bytes) + bytes;
}

// How many of this rank's points come before point `index` of all.
static size_t own_before(const Points *points, size_t index) {
    const size_t past = index > points->before ? index - points->before : 0;
    return past < points->own.count ? past : points->own.count;
}

static Status collect_piece(Points *points, size_t piece, Report *report) {
    const size_t first = own_before(points, piece * PIECE_POINTS);
    const size_t count = own_before(points, (piece + 1) * PIECE_POINTS) - first;
    char *end = (char *)points->piece.position;
    TRY(ranks_collect(points->ranks, points->own.position + first, count * sizeof(Vec3), append,
                      &end, report));
    for (size_t a = 0; a < points->own.array_count; a++) {
        const PointArray *own = &points->own.arrays[a];
        end = (char *)points->piece.arrays[a].values;
        TRY(ranks_collect(points->ranks, own->values + first * own->components,
                          count * own->components * sizeof(float), append, &end, report));
    }
    return STATUS_OK;
}

enum { DISMISSAL = -1 };

typedef struct {
    int64_t label; // or DISMISSAL
    uint64_t piece;
} Request;

static Status pass_request(Ranks *ranks, Request *request, Report *report) {
    return ranks_broadcast(ranks, request, sizeof *request, 0, report);
}

// Every array of three components is a vector.
static void reflect_piece(Points *points, size_t copy) {
    PointData *data = &points->piece;
    unsigned mask = 0;
    while (copy--)
        mask = (mask - mirrors_present(&points->mirrors)) & mirrors_present(&points->mirrors);
    for (size_t i = 0; mask && i < data->count; i++) {
        data->position[i] = mirrored_point(&points->mirrors, data->position[i], mask);
        FOR_EACH (array, data->arrays, data->array_count)
            for (unsigned a = 0; a < 3 && array->values && array->components == 3; a++)
                array->values[3 * i + a] *= mask >> a & 1 ? -1.0F : 1.0F;
    }
}

Status points_fetch(Points *points, size_t piece, Report *report) {
    if (points->holds_piece && points->held == piece)
        return STATUS_OK;
    points->holds_piece = false;
    const size_t pieces = points->count ? pieces_of(points->count) : 1, source = piece % pieces;
    TRY(pass_request(points->ranks, &(Request){points->label, source}, report));
    TRY((points->file.stream ? read_piece : collect_piece)(points, source, report));
    points->piece.count = points_in_piece(points->count, source);
    reflect_piece(points, piece / pieces);
    points->held = piece;
    points->holds_piece = true;
    return STATUS_OK;
}

Status points_serve(Points *const *labelled, Ranks *ranks, Report *report) {
    for (Request request = {0};;) {
        TRY(pass_request(ranks, &request, report));
        if (request.label == DISMISSAL)
            return STATUS_OK;
        TRY(collect_piece(labelled[request.label], request.piece, report));
    }
}

Status points_dismiss(Ranks *ranks, Report *report) {
    return pass_request(ranks, &(Request){.label = DISMISSAL}, report);
}

void points_close(Points *points) {
    point_file_close(&points->file);
    point_data_free(&points->piece);
    point_data_free(&points->own);
    *points = (Points){0};
}
