#include "sim/input/cloud.h"

#include "base/memory.h"
#include "sim/input/point_file.h"
#include "sim/input/table.h"

#include <string.h>
#include <strings.h>

enum { POSITION = 0, VELOCITY = 3, COLUMN_COUNT = 6 };

typedef struct {
    Cloud *cloud;
    InputFile *file;
    const Ranks *ranks;
    size_t positions, velocities; // that there is room for
} Collector;

static bool is_sane(Vec3 v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z) <= 3 * LARGEST_NUMBER;
}

// `way` is how far through the file the point is, in [0, 1).
static Status collect(Collector *collector, double way, Vec3 position, const Vec3 *velocity,
                      Report *report) {
    Cloud *cloud = collector->cloud;
    if (!is_sane(position) || (velocity && !is_sane(*velocity)))
        return fail(report, STATUS_INPUT, "%s: point %zu has no finite position and velocity",
                    collector->file->path, cloud->portion.in_all);
    const int owner = (int)(way * ranks_count(collector->ranks));
    cloud->bounds = box_with(cloud->bounds, position);
    cloud->portion.in_all++;
    cloud->portion.before += owner < ranks_own(collector->ranks);
    if (owner != ranks_own(collector->ranks))
        return STATUS_OK;
    TRY(MAKE_ROOM(cloud->position, cloud->count, &collector->positions, report));
    if (velocity) {
        TRY(MAKE_ROOM(cloud->velocity, cloud->count, &collector->velocities, report));
        cloud->velocity[cloud->count] = *velocity;
    }
    cloud->position[cloud->count++] = position;
    return STATUS_OK;
}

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

static bool has_velocity(const Table *table) {
    return table->has[VELOCITY] || table->has[VELOCITY + 1] || table->has[VELOCITY + 2];
}

static Status take_row(void *context, const Table *table, const TableRow *row, Report *report) {
    const Vec3 velocity = vec3_at(row->value + VELOCITY);
    return collect(context, row->way, vec3_at(row->value + POSITION),
                   has_velocity(table) ? &velocity : NULL, report);
}

static Status check_columns(const Table *table, const TableForm *form, Origin origin,
                            int dimensions, Report *report) {
    const bool *has = table->has, moves = has_velocity(table);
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
    return STATUS_OK;
}

static Status read_csv(Collector *collector, int dimensions, Report *report) {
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
    TRY(table_read(&table, collector->file, &form, take_row, collector, report));
    return check_columns(&table, &form, (Origin){.path = collector->file->path}, dimensions,
                         report);
}

static bool is_velocity(const void *context, const char *name, size_t components) {
    static const char *const names[] = {"velocity", "velocities", "vel", "v", "u"};
    (void)context;
    bool named = false;
    for (size_t k = 0; k < COUNT_OF(names); k++)
        named |= strcasecmp(name, names[k]) == 0;
    return named && (components == 2 || components == 3);
}

// `room` holds the positions and the velocities of one piece.
static Status take_pieces(Collector *collector, const PointFile *file, Vec3 *room, Report *report) {
    const StoredArray *velocity = NULL;
    FOR_EACH (array, file->arrays, file->array_count)
        velocity = !velocity && array->starts ? array : velocity;
    Vec3 *velocities = room + points_in_piece(file->count, 0);
    for (size_t piece = 0; piece < pieces_of(file->count); piece++) {
        TRY(point_file_read(file, &file->positions, piece, room, NULL, report));
        if (velocity)
            TRY(point_file_read(file, velocity, piece, velocities, NULL, report));
        for (size_t k = 0; k < points_in_piece(file->count, piece); k++)
            TRY(collect(collector, (double)(piece * PIECE_POINTS + k) / (double)file->count,
                        room[k], velocity ? &velocities[k] : NULL, report));
    }
    return STATUS_OK;
}

static Status read_vtk(Collector *collector, Report *report) {
    InputFile *input = collector->file;
    PointFile file;
    Vec3 *room = NULL;
    Status status = point_file_open(&file, input->stream, input->path, is_velocity, NULL, report);
    input->stream = NULL;
    if (status == STATUS_OK && file.count == 0)
        status = fail(report, STATUS_INPUT, "%s: there are no POINTS in it", file.path);
    if (status == STATUS_OK)
        status = NEW(room, 2 * points_in_piece(file.count, 0), report);
    if (status == STATUS_OK)
        status = take_pieces(collector, &file, room, report);
    free(room);
    point_file_close(&file);
    return status;
}

static Vec3 flattened(Vec3 v, bool upright) {
    return vec3(v.x, upright ? v.z : v.y, 0);
}

// Some programs put 2-D in the x-z plane.
static Status flatten(Cloud *cloud, const char *path, Report *report) {
    const Box box = cloud->bounds;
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
            *v = flattened(*v, upright);
    cloud->bounds = (Box){flattened(box.low, upright), flattened(box.high, upright)};
    return STATUS_OK;
}

Status cloud_read(Cloud *cloud, InputFile *file, int dimensions, const Ranks *ranks,
                  Report *report) {
    *cloud = (Cloud){.bounds = box_empty()};
    char first[sizeof "\ufeff# vtk"] = "";
    TRY(input_read(file, 0, first, file->size < sizeof first ? file->size : sizeof first - 1,
                   report));
    const char *start = first + (strncmp(first, "\ufeff", 3) == 0 ? 3 : 0);
    if (*start == '<')
        return fail(report, STATUS_INPUT,
                    "%s: this is XML; save the particles as legacy VTK (.vtk) or CSV", file->path);
    Collector collector = {.cloud = cloud, .file = file, .ranks = ranks};
    TRY(strncasecmp(start, "# vtk", 5) == 0 ? read_vtk(&collector, report)
                                            : read_csv(&collector, dimensions, report));
    return dimensions == 2 ? flatten(cloud, file->path, report) : STATUS_OK;
}

void cloud_free(Cloud *cloud) {
    free(cloud->position);
    free(cloud->velocity);
    *cloud = (Cloud){0};
}
