// A frame from memory, for a run that writes none or a simulation that a program steps.
#include "base/memory.h"
#include "base/order.h"
#include "kernels/physics/eos/table.h"
#include "sim/render/recording.h"
#include "sim/run/figures.h"
#include "sim/run/state_array.h"

static const FieldSet PLACES = FIELD_BIT(FIELD_PART) | FIELD_BIT(FIELD_POSITION);

enum { BODY, VELOCITY, PRESSURE, VON_MISES, PLASTIC_STRAIN };
enum { WALL, NORMAL };

// It starts without points.
static Status make_room_for(PointData *data, size_t most, const PointArray *arrays, size_t count,
                            Report *report) {
    TRY(NEW(data->position, most, report));
    FOR_EACH (array, arrays, count)
        TRY(point_data_add(data, array->name, array->components, most, report));
    return STATUS_OK;
}

static void put(PointData *data, int array, double value) {
    data->arrays[array].values[data->count] = (float)value;
}

static void put_vector(PointData *data, int array, Vec3 value) {
    for (int a = 0; a < 3; a++)
        data->arrays[array].values[3 * data->count + (size_t)a] = (float)vec3_get(value, a);
}

static void put_solid(PointData *data, const HostParticles *host, size_t i) {
    double s[6], shear = 0;
    for (unsigned c = 0; c < 6; c++)
        s[c] = host_get(host, SET_SOLID, FIELD_STRESS, i, c);
    for (int a = 0; a < 3; a++)
        shear += 0.5 * (s[a] - s[(a + 1) % 3]) * (s[a] - s[(a + 1) % 3]) + 3 * s[3 + a] * s[3 + a];
    put(data, PRESSURE, -(s[0] + s[1] + s[2]) / 3);
    put(data, VON_MISES, sqrt(shear));
    if (host->of[SET_SOLID].field[FIELD_HISTORY])
        put(data, PLASTIC_STRAIN, host_get(host, SET_SOLID, FIELD_HISTORY, i, 0));
}

static Status capture_bodies(PointData *data, Engine *engine, HostParticles *host, Report *report) {
    static const PointArray arrays[] = {{"body", 1, NULL},
                                        {"velocity", 3, NULL},
                                        {"pressure", 1, NULL},
                                        {"von_mises", 1, NULL},
                                        {"plastic_strain", 1, NULL}};
    TRY(engine_download(engine, host, OF_BODY,
                        PLACES | FIELD_BIT(FIELD_GROUP) | FIELD_BIT(FIELD_VELOCITY) |
                            FIELD_BIT(FIELD_PRESSURE) | FIELD_BIT(FIELD_POINT) |
                            FIELD_BIT(FIELD_STRESS) | FIELD_BIT(FIELD_HISTORY),
                        report));
    TRY(make_room_for(data, (size_t)host->of[SET_FLUID].count + host->of[SET_SOLID].count, arrays,
                      COUNT_OF(arrays), report));
    for (SetId set = 0; set < SET_WALL; set++)
        for (size_t i = 0; i < host->of[set].count; i++) {
            if (host_words(host, set, FIELD_GROUP)[i] == GROUP_ABSENT)
                continue;
            data->position[data->count] =
                space_wrap(&engine->model.space, host_get_vector(host, set, FIELD_POSITION, i));
            put(data, BODY, host_words(host, set, FIELD_PART)[i]);
            put_vector(data, VELOCITY, host_get_vector(host, set, FIELD_VELOCITY, i));
            if (set == SET_SOLID)
                put_solid(data, host, i);
            else
                put(data, PRESSURE,
                    shown_pressure(host_get(host, set, FIELD_PRESSURE, i, 0),
                                   host_get(host, set, FIELD_POINT, i, 3)));
            data->count++;
        }
    return STATUS_OK;
}

// The named array comes in the order of the ids. `rows` has room for each particle's.
static Status add_by_id(PointData *data, const char *name, const StateArray *array,
                        const HostParticles *host, uint32_t *rows, Report *report) {
    size_t count = 0;
    for (SetId set = 0; set < SET_WALL; set++)
        for (size_t i = 0; i < host->of[set].count; i++)
            if (host_words(host, set, FIELD_GROUP)[i] != GROUP_ABSENT)
                rows[count++] = host_words(host, set, FIELD_ID)[i];
    if (array->rows != count)
        return fail(report, STATUS_INPUT, "not every particle has a value of %s to draw", name);
    const size_t width = (size_t)array->components;
    TRY(rank_words(rows, count, report));
    TRY(point_data_add(data, name, width, count, report));
    for (size_t k = 0; k < count * width; k++)
        data->arrays[data->array_count - 1].values[k] =
            (float)array->values[rows[k / width] * width + k % width];
    return STATUS_OK;
}

static Status capture_extra(PointData *data, const char *name, Simulation *simulation,
                            HostParticles *host, Report *report) {
    if (!*name || point_data_array(data, name))
        return STATUS_OK;
    StateArray array;
    uint32_t *rows = NULL;
    Status status = simulation_array(simulation, name, &array, report);
    ATTEMPT(status, engine_download(&simulation->engine, host, OF_BODY,
                                    FIELD_BIT(FIELD_ID) | FIELD_BIT(FIELD_GROUP), report));
    ATTEMPT(status, NEW(rows, data->count, report));
    ATTEMPT(status, add_by_id(data, name, &array, host, rows, report));
    free(rows);
    free(array.values);
    return status;
}

static Status capture_walls(PointData *data, Simulation *simulation, HostParticles *host,
                            Report *report) {
    static const PointArray arrays[] = {{"wall", 1, NULL}, {"normal", 3, NULL}};
    Engine *engine = &simulation->engine;
    TRY(engine_download(engine, host, OF_WALL, PLACES | FIELD_BIT(FIELD_NORMAL), report));
    TRY(make_room_for(data, host->of[SET_WALL].count, arrays, COUNT_OF(arrays), report));
    for (size_t i = 0; i < host->of[SET_WALL].count; i++, data->count++) {
        data->position[i] =
            space_wrap(&engine->model.space, host_get_vector(host, SET_WALL, FIELD_POSITION, i));
        put(data, WALL,
            (int)host_words(host, SET_WALL, FIELD_PART)[i] - simulation->scene->body_count);
        put_vector(data, NORMAL, host_get_vector(host, SET_WALL, FIELD_NORMAL, i));
    }
    return STATUS_OK;
}

static Status copy_figure(Points *points, const Figure *figure, const char *array, Report *report) {
    PointData *data = &points->own;
    TRY(NEW(data->position, figure->count, report));
    TRY(point_data_add(data, array, 1, figure->count, report));
    for (; data->count < figure->count; data->count++) {
        data->position[data->count] = figure->points[data->count];
        put(data, 0, figure->owners[data->count]);
    }
    return points_share(points, 0, NULL, report);
}

static Status capture_figures(Recording *recording, Simulation *simulation, Report *report) {
    Figures figures;
    Status status = figures_open(&figures, simulation, report);
    ATTEMPT(status,
            figures_take(&figures, &simulation->engine, simulation->engine.clock.time, report));
    for (FigureKind kind = 0; kind < FIGURE_KINDS; kind++)
        ATTEMPT(status, copy_figure(&recording->figures[kind], &figures.of[kind],
                                    figure_owner(kind), report));
    figures_free(&figures);
    return status;
}

Status recording_capture(Recording *recording, Simulation *simulation, Report *report) {
    free(recording->frames);
    recording->frame_count = 0;
    TRY(NEW(recording->frames, 1, report));
    const double time = simulation->engine.clock.time;
    recording->frames[recording->frame_count++].time =
        recording->folder ? fmin(time, simulation->scene->end_time) : time;
    if (!recording->folder && ranks_leads(simulation->ranks)) {
        recording->folder = simulation->scene->path;
        TRY(description_of(&recording->description, simulation, report));
    }
    recording->loaded = recording->frames;
    recording->wall_loads++;
    recording->description.spacing = simulation->scene->spacing;
    recording->description.dimensions = simulation->scene->dimensions;
    HostParticles host = {0};
    Status status = capture_bodies(&recording->particles.own, &simulation->engine, &host, report);
    ATTEMPT(status, capture_extra(&recording->particles.own, recording->extra_array, simulation,
                                  &host, report));
    if (status == STATUS_OK)
        status = capture_walls(&recording->walls.own, simulation, &host, report);
    host_particles_free(&host);
    TRY(status);
    Ranks *ranks = simulation->ranks;
    Points *const sets[] = {&recording->particles, &recording->walls};
    for (int label = 0; label < (int)COUNT_OF(sets); label++) {
        sets[label]->mirrors = simulation->scene->mirrors;
        TRY(points_share(sets[label], label, ranks, report));
    }
    return ranks_leads(ranks) ? capture_figures(recording, simulation, report)
                              : points_serve(sets, ranks, report);
}
