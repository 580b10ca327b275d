#include "sim/input/cloud.h"

#include "base/memory.h"
#include "sim/input/point_file.h"
#include "sim/input/table.h"

#include <string.h>
#include <strings.h>

enum { POSITION = 0, VELOCITY = 3, COLUMN_COUNT = 6 };

// A stem and an axis, as in x, Points:0, vel.y or velocity_z; or u, v, w.
static int column_of(const char *heading) {
    static const struct {
        const char *stem;
        int first;
    } stems[] = {{"", POSITION},        {"points", POSITION},   {"point", POSITION},
                 {"pos", POSITION},     {"position", POSITION}, {"coordinate", POSITION},
                 {"v", VELOCITY},       {"u", VELOCITY},        {"vel", VELOCITY},
                 {"velocity", VELOCITY}};
    const size_t length = strlen(heading);
    if (length == 0)
        return NOT_A_COLUMN;
    const char last = heading[length - 1];
    if (length == 1 && last >= 'u' && last <= 'w')
        return VELOCITY + last - 'u';
    const int axis = last >= 'x' ? last - 'x' : length > 1 ? last - '0' : -1;
    for (size_t k = 0; k < COUNT_OF(stems) && axis >= 0 && axis < 3; k++)
        if (strlen(stems[k].stem) == length - 1 && strncmp(heading, stems[k].stem, length - 1) == 0)
            return stems[k].first + axis;
    return NOT_A_COLUMN;
}

static Status take_rows(Cloud *cloud, const Table *table, const TableForm *form, Origin origin,
                        int dimensions, Report *report) {
    const bool *has = table->has, moves = has[VELOCITY] || has[VELOCITY + 1] || has[VELOCITY + 2];
    origin.line = table->header_line ? table->header_line : 1;
    for (int first = 0; first < (moves ? COLUMN_COUNT : VELOCITY); first += 3) {
        // A second axis may be y or z. Without a third, a velocity has none.
        const int axes = has[first] + has[first + 1] + has[first + 2];
        if (!has[first] || axes < (first == POSITION ? dimensions : 2))
            return fail_at(report, origin, "the column '%s' is missing; a scene in %d-D needs it",
                           form->names[first + (!has[first]       ? 0
                                                : !has[first + 1] ? 1
                                                                  : 2)],
                           dimensions);
        if (axes < dimensions)
            remark(report, "%s: there is no column '%s', so it is taken as 0", origin.path,
                   form->names[first + (has[first + 1] ? 2 : 1)]);
    }
    cloud->count = table->count;
    TRY(NEW(cloud->position, cloud->count, report));
    if (moves)
        TRY(NEW(cloud->velocity, cloud->count, report));
    for (size_t i = 0; i < cloud->count; i++) {
        const double *row = table->rows[i].value;
        cloud->position[i] = vec3(row[POSITION], row[POSITION + 1], row[POSITION + 2]);
        if (moves)
            cloud->velocity[i] = vec3(row[VELOCITY], row[VELOCITY + 1], row[VELOCITY + 2]);
    }
    return STATUS_OK;
}

static Status read_csv(Cloud *cloud, Bytes *bytes, int dimensions, Report *report) {
    static const TableForm form = {
        .count = COLUMN_COUNT,
        .names = {"x", "y", "z", "velocity_x", "velocity_y", "velocity_z"},
        .quantities = {AS_LENGTH, AS_LENGTH, AS_LENGTH, AS_SPEED, AS_SPEED, AS_SPEED},
        .column_of = column_of,
        .key = POSITION,
        .bare_columns = 3,
        .expected = "x, y and in 3-D z, and may name velocity_x, velocity_y and velocity_z",
    };
    Table table;
    Status status = table_read(&table, bytes, &form, report);
    if (status == STATUS_OK)
        status = take_rows(cloud, &table, &form, (Origin){.path = bytes->path}, dimensions, report);
    table_free(&table);
    return status;
}

static bool is_velocity(const void *context, const char *name, size_t components) {
    static const char *const names[] = {"velocity", "velocities", "vel", "v", "u"};
    (void)context;
    bool named = false;
    for (size_t k = 0; k < COUNT_OF(names); k++)
        named |= strcasecmp(name, names[k]) == 0;
    return named && (components == 2 || components == 3);
}

static Status take_vectors(Vec3 **vectors, const PointFile *file, const StoredArray *array,
                           Report *report) {
    TRY(NEW(*vectors, file->count, report));
    for (size_t piece = 0; piece < pieces_of(file->count); piece++)
        TRY(point_file_read(file, array, piece, *vectors + piece * PIECE_POINTS, NULL, report));
    return STATUS_OK;
}

static Status take_points(Cloud *cloud, const PointFile *file, Report *report) {
    if (file->count == 0)
        return fail(report, STATUS_INPUT, "%s: there are no POINTS in it", file->path);
    TRY(take_vectors(&cloud->position, file, &file->positions, report));
    cloud->count = file->count;
    FOR_EACH (array, file->arrays, file->array_count)
        if (array->starts)
            return take_vectors(&cloud->velocity, file, array, report);
    return STATUS_OK;
}

static Status read_vtk(Cloud *cloud, Bytes *bytes, Report *report) {
    PointFile file;
    Status status = point_file_open(&file, fmemopen(bytes->data, bytes->size, "rb"), bytes->path,
                                    is_velocity, NULL, report);
    if (status == STATUS_OK)
        status = take_points(cloud, &file, report);
    point_file_close(&file);
    return status;
}

static bool is_sane(Vec3 v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z) <= 3 * LARGEST_NUMBER;
}

// Some programs put 2-D in the x-z plane.
static Status flatten(Cloud *cloud, const char *path, Report *report) {
    Box box = {cloud->position[0], cloud->position[0]};
    for (size_t i = 0; i < cloud->count; i++)
        box = box_with(box, cloud->position[i]);
    const Vec3 size = vec3_sub(box.high, box.low);
    const double flat = 1e-6 * vec3_length(size);
    const bool upright = size.z > flat;
    if (upright && size.y > flat)
        return fail(report, STATUS_INPUT,
                    "%s: z runs from %g to %g, so these particles need dimensions = 3", path,
                    box.low.z, box.high.z);
    if (upright)
        remark(report, "%s: the particles lie in the x-z plane, so z is taken for y", path);
    Vec3 *const arrays[] = {cloud->position, cloud->velocity};
    for (size_t k = 0; k < COUNT_OF(arrays); k++)
        for (Vec3 *v = arrays[k]; v && v < arrays[k] + cloud->count; v++)
            *v = vec3(v->x, upright ? v->z : v->y, 0);
    return STATUS_OK;
}

Status cloud_read(Cloud *cloud, Bytes *bytes, int dimensions, Report *report) {
    *cloud = (Cloud){0};
    const char *start = bytes->data + (strncmp(bytes->data, "\ufeff", 3) == 0 ? 3 : 0);
    if (*start == '<')
        return fail(report, STATUS_INPUT,
                    "%s: this is XML; save the particles as legacy VTK (.vtk) or CSV", bytes->path);
    TRY(strncasecmp(start, "# vtk", 5) == 0 ? read_vtk(cloud, bytes, report)
                                            : read_csv(cloud, bytes, dimensions, report));
    for (size_t i = 0; i < cloud->count; i++)
        if (!is_sane(cloud->position[i]) || (cloud->velocity && !is_sane(cloud->velocity[i])))
            return fail(report, STATUS_INPUT, "%s: point %zu has no finite position and velocity",
                        bytes->path, i);
    return dimensions == 2 ? flatten(cloud, bytes->path, report) : STATUS_OK;
}

void cloud_free(Cloud *cloud) {
    free(cloud->position);
    free(cloud->velocity);
    *cloud = (Cloud){0};
}
