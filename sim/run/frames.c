#include "sim/run/frames.h"

#include "base/memory.h"
#include "output/file.h"
#include "output/vtk.h"

static const FieldSet FRAME_FIELDS =
    FIELD_BIT(FIELD_ID) | FIELD_BIT(FIELD_PART) | FIELD_BIT(FIELD_GROUP) |
    FIELD_BIT(FIELD_POSITION) | FIELD_BIT(FIELD_VELOCITY) | FIELD_BIT(FIELD_ACCELERATION) |
    FIELD_BIT(FIELD_PRESSURE) | FIELD_BIT(FIELD_POINT) | FIELD_BIT(FIELD_STRESS) |
    FIELD_BIT(FIELD_VOLUME) | FIELD_BIT(FIELD_HISTORY);

// The first components of a solid's history, each shown if some model has the trait.
static const struct {
    const char *name;
    unsigned trait;
} HISTORY[] = {{"plastic_strain", YIELDS}, {"damage", BREAKS}, {"temperature", HEATS}};

enum { ID, BODY, VELOCITY, DENSITY, PRESSURE, STRESS, VON_MISES, FIRST_HISTORY };
enum { ARRAY_COUNT = FIRST_HISTORY + COUNT_OF(HISTORY) };

// A frame's arrays, in the order of the ids.
typedef struct {
    size_t count;
    Vec3 *points;
    uint32_t *rows; // of each id
    VtkArray arrays[ARRAY_COUNT];
    void *values[ARRAY_COUNT];
    size_t array_count;
    unsigned traits; // of all the bodies
} Picture;

static Status picture_allocate(Picture *picture, const VtkArray *arrays, size_t array_count,
                               Report *report) {
    TRY(NEW(picture->points, picture->count, report));
    picture->array_count = array_count;
    for (size_t a = 0; a < array_count; a++) {
        const size_t bytes = arrays[a].type == VTK_DOUBLE ? sizeof(double) : sizeof(float);
        picture->values[a] = allocate(picture->count, bytes * (size_t)arrays[a].components, report);
        if (!picture->values[a])
            return STATUS_RESOURCE;
        picture->arrays[a] = arrays[a];
        picture->arrays[a].values = picture->values[a];
    }
    return STATUS_OK;
}

static void picture_free(Picture *picture) {
    free(picture->points);
    free(picture->rows);
    for (size_t a = 0; a < ARRAY_COUNT; a++)
        free(picture->values[a]);
    *picture = (Picture){0};
}

static void put(Picture *picture, int array, size_t row, int component, double value) {
    const size_t at = row * (size_t)picture->arrays[array].components + (size_t)component;
    if (picture->arrays[array].type == VTK_INT32)
        ((int32_t *)picture->values[array])[at] = (int32_t)value;
    else if (picture->arrays[array].type == VTK_FLOAT)
        ((float *)picture->values[array])[at] = (float)value;
    else
        ((double *)picture->values[array])[at] = value;
}

static void put_stress(Picture *picture, size_t row, const HostParticles *host, size_t i) {
    double s[6], shear = 0;
    for (unsigned c = 0; c < 6; c++) {
        s[c] = host_get(host, CLASS_SOLID, FIELD_STRESS, i, c);
        put(picture, STRESS, row, (int)c, s[c]);
    }
    for (int a = 0; a < 3; a++)
        shear += 0.5 * (s[a] - s[(a + 1) % 3]) * (s[a] - s[(a + 1) % 3]) + 3 * s[3 + a] * s[3 + a];
    put(picture, PRESSURE, row, 0, 0 - (s[0] + s[1] + s[2]) / 3);
    put(picture, VON_MISES, row, 0, sqrt(shear));
}

static void put_particle(Picture *picture, const Frames *frames, Class kind, size_t i) {
    const HostParticles *host = &frames->copy;
    const SolverModel *model = &frames->simulation->setup.model;
    const uint32_t id = host_words(host, kind, FIELD_ID)[i], row = picture->rows[id];
    const uint32_t body = host_words(host, kind, FIELD_PART)[i];
    const Part *part = &model->parts[body];
    const Vec3 acceleration = host_get_vector(host, kind, FIELD_ACCELERATION, i);
    const Vec3 velocity = vec3_step(host_get_vector(host, kind, FIELD_VELOCITY, i),
                                    -0.5 * frames->clock.dt, acceleration);
    const double back = frames->times[frames->count - 1] - frames->clock.time;
    picture->points[row] =
        space_wrap(&model->space, vec3_step(host_get_vector(host, kind, FIELD_POSITION, i), back,
                                            vec3_step(velocity, 0.5 * back, acceleration)));
    put(picture, ID, row, 0, id);
    put(picture, BODY, row, 0, body);
    for (int a = 0; a < 3; a++)
        put(picture, VELOCITY, row, a, vec3_get(velocity, a));
    if (kind == CLASS_SOLID) {
        put(picture, DENSITY, row, 0, part->density / host_get(host, kind, FIELD_VOLUME, i, 0));
        put_stress(picture, row, host, i);
        int array = FIRST_HISTORY;
        for (unsigned k = 0; k < COUNT_OF(HISTORY); k++)
            if (picture->traits & HISTORY[k].trait)
                put(picture, array++, row, 0, host_get(host, kind, FIELD_HISTORY, i, k));
        return;
    }
    const double pressure = shown_pressure(host_get(host, kind, FIELD_PRESSURE, i, 0),
                                           host_get(host, kind, FIELD_POINT, i, 3));
    put(picture, DENSITY, row, 0, part->density * (1 + pressure / part->bulk_modulus));
    put(picture, PRESSURE, row, 0, pressure);
}

static Status picture_bodies(Picture *picture, const Frames *frames, Report *report) {
    const HostParticles *host = &frames->copy;
    const size_t ids = (size_t)host->of[CLASS_FLUID].count + host->of[CLASS_SOLID].count;
    TRY(NEW(picture->rows, ids, report));
    for (Class kind = 0; kind < CLASS_WALL; kind++)
        for (size_t i = 0; i < host->of[kind].count; i++)
            picture->rows[host_words(host, kind, FIELD_ID)[i]] =
                host_words(host, kind, FIELD_GROUP)[i] != GROUP_ABSENT;
    for (size_t id = 0; id < ids; id++) {
        const uint32_t present = picture->rows[id];
        picture->rows[id] = (uint32_t)picture->count;
        picture->count += present;
    }

    const VtkType real = host->double_precision ? VTK_DOUBLE : VTK_FLOAT;
    VtkArray arrays[ARRAY_COUNT] = {{"id", VTK_INT32, 1, NULL},  {"body", VTK_INT32, 1, NULL},
                                    {"velocity", real, 3, NULL}, {"density", real, 1, NULL},
                                    {"pressure", real, 1, NULL}, {"stress", real, 6, NULL},
                                    {"von_mises", real, 1, NULL}};
    size_t array_count = host->of[CLASS_SOLID].count ? FIRST_HISTORY : STRESS;
    for (int b = 0; b < frames->simulation->scene->body_count; b++)
        picture->traits |= frames->simulation->setup.parts[b].traits;
    for (size_t k = 0; k < COUNT_OF(HISTORY); k++)
        if (picture->traits & HISTORY[k].trait)
            arrays[array_count++] = (VtkArray){HISTORY[k].name, real, 1, NULL};
    TRY(picture_allocate(picture, arrays, array_count, report));
    for (Class kind = 0; kind < CLASS_WALL; kind++)
        for (size_t i = 0; i < host->of[kind].count; i++)
            if (host_words(host, kind, FIELD_GROUP)[i] != GROUP_ABSENT)
                put_particle(picture, frames, kind, i);
    return STATUS_OK;
}

static Status picture_walls(Picture *picture, const Frames *frames, Report *report) {
    static const VtkArray arrays[] = {{"wall", VTK_INT32, 1, NULL},
                                      {"normal", VTK_FLOAT, 3, NULL},
                                      {"fraction", VTK_FLOAT, 1, NULL}};
    const Scene *scene = frames->simulation->scene;
    const Setup *setup = &frames->simulation->setup;
    const HostParticles *host = &setup->particles;
    const bool moving = setup->model.features & WITH_MOVING_WALLS;
    picture->count = host->of[CLASS_WALL].count;
    TRY(picture_allocate(picture, arrays, COUNT_OF(arrays), report));
    Pose pose = {0};
    int posed = NONE;
    for (size_t i = 0; i < picture->count; i++) {
        const int wall = (int)host_words(host, CLASS_WALL, FIELD_PART)[i] - scene->body_count;
        if (wall != posed)
            pose = motion_pose(&scene->walls[wall].motion, frames->times[frames->count - 1]);
        posed = wall;
        const Vec3 drawn =
            host_get_vector(host, CLASS_WALL, moving ? FIELD_DRAWN : FIELD_POSITION, i);
        const Vec3 normal = mat3_apply(
            &pose.rotation,
            host_get_vector(host, CLASS_WALL, moving ? FIELD_DRAWN_NORMAL : FIELD_NORMAL, i));
        picture->points[i] = space_wrap(&setup->model.space, pose_apply(&pose, drawn));
        put(picture, 0, i, 0, wall);
        for (int a = 0; a < 3; a++)
            put(picture, 1, i, a, vec3_get(normal, a));
        put(picture, 2, i, 0, host_get(host, CLASS_WALL, FIELD_VELOCITY, i, 3));
    }
    return STATUS_OK;
}

static Status write_picture(const Picture *picture, const Frames *frames, const char *name,
                            Report *report) {
    const Scene *scene = frames->simulation->scene;
    // A run in double keeps every digit; otherwise floats do while they resolve the spacing well.
    const VtkCloud cloud = {.title = "Spume " SPUME_VERSION,
                            .count = picture->count,
                            .points = (const double *)picture->points,
                            .resolution = scene->double_precision ? 0 : 1e-3 * scene->spacing,
                            .arrays = picture->arrays,
                            .array_count = picture->array_count,
                            .ascii = scene->ascii_frames};
    char path[PATH_SIZE];
    TRY(path_join(path, frames->folder, name, report));
    return vtk_write(path, &cloud, report);
}

// The frame goes first, so that the series never lists one that is not there.
static Status add_to_series(const Picture *picture, const Frames *frames, const char *series,
                            Report *report) {
    char prefix[32], name[64], path[PATH_SIZE];
    (void)snprintf(prefix, sizeof prefix, "frames/%s_", series);
    (void)snprintf(name, sizeof name, "%s%05zu.vtk", prefix, frames->count - 1);
    TRY(write_picture(picture, frames, name, report));
    (void)snprintf(name, sizeof name, "%s.vtk.series", series);
    TRY(path_join(path, frames->folder, name, report));
    return vtk_write_series(path, prefix, frames->times, frames->count, report);
}

static Status write_pictures(Picture *picture, const Frames *frames, Report *report) {
    TRY(picture_bodies(picture, frames, report));
    TRY(add_to_series(picture, frames, "particles", report));
    const bool moving = frames->simulation->setup.model.features & WITH_MOVING_WALLS;
    const bool first = frames->count == 1;
    if (frames->simulation->scene->wall_count == 0 || !(moving || first))
        return STATUS_OK;
    picture_free(picture);
    TRY(picture_walls(picture, frames, report));
    if (first)
        TRY(write_picture(picture, frames, "walls.vtk", report));
    return moving ? add_to_series(picture, frames, "walls", report) : STATUS_OK;
}

static Status write_in_background(void *context, Report *report) {
    Picture picture = {0};
    const Status status = write_pictures(&picture, context, report);
    picture_free(&picture);
    return status;
}

Status frames_open(Frames *frames, Simulation *simulation, const char *folder, Report *report) {
    *frames = (Frames){.simulation = simulation, .folder = folder};
    if (simulation->scene->frame_interval == 0)
        return STATUS_OK;
    char path[PATH_SIZE];
    TRY(path_join(path, folder, "frames", report));
    TRY(folder_make(path, report));
    // A first copy takes the memory, so a run that lacks it fails before it starts.
    TRY(engine_download(&simulation->engine, &frames->copy, OF_BODY, FRAME_FIELDS, report));
    return background_start(&frames->writer, report);
}

Status frames_write(Frames *frames, Engine *engine, double time, Report *report) {
    TRY(background_wait(frames->writer, report));
    if (frames->count == frames->capacity) {
        double *times = reallocate(frames->times, 2 * frames->capacity + 64, sizeof *times, report);
        if (!times)
            return STATUS_RESOURCE;
        frames->times = times;
        frames->capacity = 2 * frames->capacity + 64;
    }
    frames->times[frames->count++] = time;
    frames->clock = engine->clock;
    TRY(engine_download(engine, &frames->copy, OF_BODY, FRAME_FIELDS, report));
    return background_submit(frames->writer, write_in_background, frames, report);
}

Status frames_close(Frames *frames, Report *report) {
    const Status status = frames->writer ? background_wait(frames->writer, report) : STATUS_OK;
    background_stop(frames->writer);
    host_particles_free(&frames->copy);
    free(frames->times);
    *frames = (Frames){0};
    return status;
}
