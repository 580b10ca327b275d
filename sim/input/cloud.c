#include "sim/input/cloud.h"

#include "base/memory.h"
#include "sim/input/formats.h"
#include "sim/input/point_file.h"
#include "sim/input/table.h"

#include <string.h>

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

static int column_at(int position_axis, int velocity_axis) {
    return position_axis != NOT_A_COLUMN   ? POSITION + position_axis
           : velocity_axis != NOT_A_COLUMN ? VELOCITY + velocity_axis
                                           : NOT_A_COLUMN;
}

// A stem and an axis, as in x, Points:0, vel.y or velocity_z; or u, v, w.
static int by_name(const char *name) {
    if (*name >= 'u' && *name <= 'w' && !name[1])
        return VELOCITY + *name - 'u';
    return column_at(
        axis_after_stem(name, STEMS("", "points", "point", "pos", "position", "coordinate")),
        axis_after_stem(name, STEMS("v", "u", "vel", "velocity")));
}

// As in x-coordinate, or "Velocity u".
static int by_alias(const char *name) {
    const char *last = strncmp(name, "velocity", 8) == 0 ? name + 8 : "";
    if (*last >= 'u' && *last <= 'w' && !last[1])
        return VELOCITY + *last - 'u';
    return column_at(axis_beside_stem(name, STEMS("pos", "position", "coord", "coords",
                                                  "coordinate", "coordinates")),
                     axis_beside_stem(name, STEMS("vel", "velocity", "velocities")));
}

static const TableForm form = {
    .columns = {COLUMN_COUNT,
                {"x", "y", "z", "velocity_x", "velocity_y", "velocity_z"},
                {AS_LENGTH, AS_LENGTH, AS_LENGTH, AS_SPEED, AS_SPEED, AS_SPEED},
                by_name,
                by_alias},
    .key = POSITION,
    .bare_columns = 3,
    .expected = "x, y and in 3-D z, and may name velocity_x, velocity_y and velocity_z",
};

static double size_of(Unit unit) {
    double size = 1;
    unit_scan(unit, "1", '.', &size);
    return size;
}

static bool has_velocity(const Table *table) {
    return layout_has(&table->layout, VELOCITY) || layout_has(&table->layout, VELOCITY + 1) ||
           layout_has(&table->layout, VELOCITY + 2);
}

static Status take_row(void *context, const Table *table, const TableRow *row, Report *report) {
    const Vec3 velocity = vec3_at(row->value + VELOCITY);
    return collect(context, row->way, vec3_at(row->value + POSITION),
                   has_velocity(table) ? &velocity : NULL, report);
}

static Status check_columns(const Table *table, const char *path, int dimensions, Report *report) {
    const Origin origin = {.path = path, .line = table->layout.header_line};
    const bool moves = has_velocity(table);
    bool has[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        has[column] = layout_has(&table->layout, column);
    for (int first = 0; first < (moves ? COLUMN_COUNT : VELOCITY); first += 3) {
        // A second axis may be y or z. Without a third, a velocity has none.
        const int axes = has[first] + has[first + 1] + has[first + 2];
        if (!has[first] || axes < (first == POSITION ? dimensions : 2))
            return fail_at(report, origin, "the column '%s' is missing; a scene in %d-D needs it",
                           form.columns.names[first + (!has[first]       ? 0
                                                       : !has[first + 1] ? 1
                                                                         : 2)],
                           dimensions);
        if (axes < dimensions)
            remark(report, "%s: there is no column '%s', so it is taken as 0", origin.path,
                   form.columns.names[first + (has[first + 1] ? 2 : 1)]);
    }
    return STATUS_OK;
}

static Status read_csv(Collector *collector, int dimensions, Report *report) {
    Table table;
    TRY(table_read(&table, collector->file, &form, take_row, collector, report));
    collector->cloud->unit = size_of(table.layout.columns[POSITION].unit);
    collector->cloud->numbered_columns = table.layout.is_numbered ? table.layout.width : 0;
    return check_columns(&table, collector->file->path, dimensions, report);
}

static int vector_by_name(const char *name) {
    static const char *const names[] = {"velocity", "velocities", "vel", "v", "u"};
    FOR_EACH (known, names, COUNT_OF(names))
        if (strcmp(name, *known) == 0)
            return VELOCITY;
    return NOT_A_COLUMN;
}

// What the name of an array says, as if it headed a column. A vector counts as its first column.
static Heading heading_of_array(const char *name, size_t components) {
    ColumnSet columns = form.columns;
    if (components > 1)
        columns.by_name = columns.by_alias = vector_by_name;
    Heading heading = heading_read((Cell){name, strlen(name)}, &columns);
    if (heading.column < VELOCITY || components > 3 ||
        (heading.unit.length > 0 && !cell_is_unit(heading.unit, AS_SPEED)))
        heading = (Heading){.column = NOT_A_COLUMN, .match = MATCH_NONE};
    return heading;
}

static bool is_velocity(const void *context, const char *name, size_t components) {
    (void)context;
    return heading_of_array(name, components).match != MATCH_NONE;
}

// One vector, or an array for each axis; NULL where there is none.
typedef struct {
    const StoredArray *of[3];
} Velocities;

// The components of one velocity have names of one length, so that vx does not join an energy u.
static Velocities components_beside(const PointFile *file, const StoredArray *along_x) {
    Velocities found = {{along_x}};
    FOR_EACH (array, file->arrays, file->array_count) {
        const int axis = heading_of_array(array->name, array->components).column - VELOCITY;
        if (array->starts && array->components == 1 && axis > 0 && !found.of[axis] &&
            strlen(array->name) == strlen(along_x->name))
            found.of[axis] = array;
    }
    return found.of[1] || found.of[2] ? found : (Velocities){{NULL}};
}

static Velocities find_velocities(const PointFile *file) {
    Velocities found = {{NULL}};
    Match best = MATCH_NONE;
    FOR_EACH (array, file->arrays, file->array_count) {
        const Heading heading = heading_of_array(array->name, array->components);
        if (!array->starts || heading.column != VELOCITY)
            continue;
        if (array->components > 1 && heading.match < best) {
            found = (Velocities){{array}};
            best = heading.match;
        } else if (array->components == 1 && !found.of[0]) {
            found = components_beside(file, array);
        }
    }
    return found;
}

static void remark_on_velocities(const PointFile *file, Velocities found, int dimensions,
                                 Report *report) {
    if (found.of[0] && found.of[0]->components == 1 && dimensions == 3 &&
        !(found.of[1] && found.of[2]))
        remark(report, "%s: no array gives the velocity along %c, so it is taken as 0", file->path,
               found.of[1] ? 'z' : 'y');
    WordList unread = {0};
    FOR_EACH (array, file->arrays, file->array_count) {
        char name[ARRAY_NAME_SIZE];
        text_lower(memcpy(name, array->name, sizeof name));
        const bool is_vector = (array->components == 2 || array->components == 3) &&
                               !strstr(name, "normal") && !strstr(name, "coord");
        if (array->starts || is_vector || strstr(name, "vel"))
            word_list_add(&unread, array->name);
    }
    if (*file->misplaced)
        word_list_add(&unread, file->misplaced);
    if (!found.of[0] && *unread.text)
        remark(report,
               "%s: no velocity is read, since that must be point data named velocity, or vx, vy "
               "and vz; these arrays are not read: %s",
               file->path, unread.text);
}

// `spare` has room for a piece.
static Status read_velocities(const PointFile *file, Velocities found, size_t piece,
                              Vec3 *velocities, Vec3 *spare, Report *report) {
    for (int axis = 0; axis < 3; axis++) {
        const StoredArray *array = found.of[axis];
        if (!array)
            continue;
        const Cell stated = heading_of_array(array->name, array->components).unit;
        Unit unit = OWN_UNIT;
        if (stated.length > 0)
            TRY(unit_read(&unit, stated.text, stated.length, AS_SPEED, report));
        const double size = size_of(unit);
        TRY(point_file_read(file, array, piece, spare, NULL, report));
        for (size_t k = 0; k < points_in_piece(file->count, piece); k++)
            velocities[k] = array->components == 1
                                ? vec3_with(velocities[k], axis, size * spare[k].x)
                                : vec3_scale(spare[k], size);
    }
    return STATUS_OK;
}

// `room` holds three pieces.
static Status take_pieces(Collector *collector, const PointFile *file, int dimensions, Vec3 *room,
                          Report *report) {
    const Velocities found = find_velocities(file);
    Vec3 *velocities = room + points_in_piece(file->count, 0);
    Vec3 *spare = velocities + points_in_piece(file->count, 0);
    remark_on_velocities(file, found, dimensions, report);
    for (size_t piece = 0; piece < pieces_of(file->count); piece++) {
        TRY(point_file_read(file, &file->positions, piece, room, NULL, report));
        TRY(read_velocities(file, found, piece, velocities, spare, report));
        for (size_t k = 0; k < points_in_piece(file->count, piece); k++)
            TRY(collect(collector, (double)(piece * PIECE_POINTS + k) / (double)file->count,
                        room[k], found.of[0] ? &velocities[k] : NULL, report));
    }
    return STATUS_OK;
}

static Status read_vtk(Collector *collector, int dimensions, Report *report) {
    InputFile *input = collector->file;
    PointFile file;
    Vec3 *room = NULL;
    Status status = point_file_open(&file, input->stream, input->path, is_velocity, NULL, report);
    input->stream = NULL;
    if (status == STATUS_OK && file.count == 0)
        status = fail(report, STATUS_INPUT, "%s: there are no POINTS in it", file.path);
    if (status == STATUS_OK)
        status = NEW(room, 3 * points_in_piece(file.count, 0), report);
    if (status == STATUS_OK)
        status = take_pieces(collector, &file, dimensions, room, report);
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
    *cloud = (Cloud){.bounds = box_empty(), .unit = 1};
    Format format;
    TRY(format_of_file(&format, file, report));
    Collector collector = {.cloud = cloud, .file = file, .ranks = ranks};
    const Status status = format.kind == FORMAT_VTK ? read_vtk(&collector, dimensions, report)
                                                    : read_csv(&collector, dimensions, report);
    TRY(format_explain(status, format, CONTENT_POINTS, file->path, report));
    return dimensions == 2 ? flatten(cloud, file->path, report) : STATUS_OK;
}

double cloud_scale(const Cloud *cloud, double scale, const char *path, Report *report) {
    if (cloud->unit == scale)
        return 1;
    if (cloud->unit != 1 && scale != 1)
        remark(report,
               "%s: its lengths are in a unit of %g m, and 'scale' multiplies them by %g "
               "as well",
               path, cloud->unit, scale);
    return scale;
}

void cloud_free(Cloud *cloud) {
    free(cloud->position);
    free(cloud->velocity);
    *cloud = (Cloud){0};
}
