#include "sim/surface/surfaces.h"

#include "base/memory.h"
#include "base/timer.h"
#include "output/mesh_file.h"
#include "sim/run/surface_folder.h"
#include "sim/surface/reconstruction.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#define NOTABLE_VOLUME_ERROR 0.02
#define FARTHEST_FOR_FLOATS 1e5 // spacings, at which a float is a hundredth of one out
#define PROGRESS_SECONDS 5.0

typedef struct {
    Recording recording;
    size_t *chosen, count;
    SurfaceFormat format;
    Vec3 origin; // of the files' coordinates
    Folder folder;
    Manifest own;
    SurfacesMade *made;
} Job;

// The arrays of a file, each by itself.
typedef struct {
    Vec3 *points;
    float *normals, *values;
    int32_t *bodies;
    VtkArray arrays[MOST_VALUES + 1];
} Columns;

static Status make_columns(Columns *columns, const Reconstruction *surface,
                           const SurfaceSources *sources, Vec3 origin, Report *report) {
    const SurfacePatch *patch = &surface->patch;
    TRY(NEW(columns->points, patch->count, report));
    TRY(NEW(columns->normals, 3 * patch->count, report));
    TRY(NEW(columns->values, sources->width * patch->count, report));
    TRY(NEW(columns->bodies, patch->count, report));
    for (size_t v = 0; v < patch->count; v++) {
        columns->points[v] =
            vec3_sub(vec3_scale(patch->vertices[v].position, sources->spacing), origin);
        columns->bodies[v] = patch->vertices[v].body;
        for (size_t a = 0; a < 3; a++)
            columns->normals[3 * v + a] = (float)vec3_get(surface->normals[v], (int)a);
    }
    columns->arrays[0] = (VtkArray){"body", VTK_INT32, 1, columns->bodies};
    float *to = columns->values;
    for (size_t a = 0, first = 0; a < sources->array_count;
         first += sources->arrays[a++].components) {
        const SourceArray *array = &sources->arrays[a];
        columns->arrays[1 + a] = (VtkArray){array->name, VTK_FLOAT, (int)array->components, to};
        for (size_t v = 0; v < patch->count; v++)
            for (size_t c = 0; c < array->components; c++)
                *to++ = patch->values[v * sources->width + first + c];
    }
    return STATUS_OK;
}

static Status write_columns(const Job *job, const Columns *columns, const SurfacePatch *patch,
                            const SurfaceSources *sources, Report *report) {
    const VtkCloud mesh = {.title = "Spume " SPUME_VERSION,
                           .count = patch->count,
                           .points = (const double *)columns->points,
                           .resolution = 1e-3 * sources->spacing,
                           .arrays = columns->arrays,
                           .array_count = 1 + sources->array_count,
                           .cells = VTK_TRIANGLES,
                           .corners = patch->corners,
                           .corner_count = patch->corner_count,
                           .normals = sources->dimensions == 3 ? columns->normals : NULL};
    char path[PATH_SIZE];
    const FileName name = surface_name((uint64_t)job->recording.loaded->number, job->format);
    TRY(folder_stage(&job->folder, name.text, path, report));
    TRY(job->format == SURFACE_VTK
            ? vtk_write(path, &mesh, NULL, report)
            : (job->format == SURFACE_STL ? stl_write : ply_write)(path, &mesh, report));
    return manifest_publish(&job->folder, name.text, report);
}

static Status make_frame(Job *job, const Frame *frame, Report *report) {
    SurfaceSources sources = {0};
    Reconstruction surface = {0};
    Columns columns = {0};
    Status status = recording_load(&job->recording, frame, report);
    ATTEMPT(status, sources_read(&sources, &job->recording, report));
    ATTEMPT(status, reconstruct(&surface, &sources, report));
    ATTEMPT(status, make_columns(&columns, &surface, &sources, job->origin, report));
    ATTEMPT(status, write_columns(job, &columns, &surface.patch, &sources, report));
    SurfacesMade *made = job->made;
    made->frames++;
    if (surface.patch.corner_count / 3 > made->most_triangles)
        made->most_triangles = surface.patch.corner_count / 3;
    if (fabs(surface.volume_error) > fabs(made->volume_error))
        made->volume_error = surface.volume_error;
    free(columns.points);
    free(columns.normals);
    free(columns.values);
    free(columns.bodies);
    reconstruction_free(&surface);
    sources_free(&sources);
    return status;
}

static Status write_series(const Job *job, Report *report) {
    json_t *files = json_array();
    FOR_EACH (frame, job->recording.frames, job->recording.frame_count) {
        char path[sizeof SURFACE_FOLDER + FILE_NAME_SIZE];
        const FileName name = surface_name((uint64_t)frame->number, job->format);
        (void)snprintf(path, sizeof path, SURFACE_FOLDER "/%s", name.text);
        if (manifest_has(&job->own, name.text))
            vtk_series_add(&files, path, frame->time);
    }
    return vtk_series_write(job->made->series, files, report);
}

static Status choose_format(Job *job, const char *word, Report *report) {
    for (job->format = 0; job->format < SURFACE_FORMATS; job->format++)
        if (!word || strcasecmp(word, SURFACE_EXTENSIONS[job->format]) == 0)
            return STATUS_OK;
    return fail(report, STATUS_INPUT, "the format of surfaces is vtk, stl or ply, not '%s'", word);
}

// The programs that read STL and PLY hold floats, so a scene at map coordinates is moved for them.
static Status choose_origin(Job *job, Report *report) {
    Recording *recording = &job->recording;
    TRY(recording_load(recording, recording->frames, report));
    Points *points = recording->walls.count > 0 ? &recording->walls : &recording->particles;
    if (points->count == 0)
        return STATUS_OK;
    TRY(points_fetch(points, 0, report));
    const double spacing = recording->description.spacing, step = pow(10, ceil(log10(spacing)) + 3);
    const Vec3 at = *points->piece.position;
    if (!(vec3_length(at) > FARTHEST_FOR_FLOATS * spacing))
        return STATUS_OK;
    job->origin =
        vec3_scale(vec3(round(at.x / step), round(at.y / step), round(at.z / step)), step);
    remark(report,
           "These files count from (%.12g, %.12g, %.12g) m, since their readers keep too few "
           "digits for the scene's own coordinates.",
           job->origin.x + 0.0, job->origin.y + 0.0, job->origin.z + 0.0);
    return STATUS_OK;
}

// Pictures of that run would show these surfaces.
static Status refuse_other_run(const char *out, const char *folder, Report *report) {
    char path[PATH_SIZE];
    struct stat own, other;
    TRY(path_join(path, out, "totals.csv", report));
    return access(path, F_OK) != 0 ||
                   (stat(out, &other) == 0 && stat(folder, &own) == 0 && same_file(&own, &other))
               ? STATUS_OK
               : fail(report, STATUS_INPUT,
                      "%s holds another run; pass --out with a folder that holds none", out);
}

static Status open_job(Job *job, const char *folder, const OptionWords *words, Report *report) {
    FrameChoice choice;
    TRY(choose_format(job, words->of[WORD_FORMAT], report));
    TRY(words_take_frames(&choice, words, report));
    TRY(recording_open(&job->recording, folder, report));
    job->recording.loads_every_array = true;
    TRY(frames_choose(&job->chosen, &job->count, &job->recording, &choice, report));
    const Items *bodies = &job->recording.description.bodies;
    bool deforms = bodies->count == 0;
    FOR_EACH (body, bodies->of, bodies->count)
        deforms |= body->kind != MATTER_RIGID;
    if (!deforms)
        return fail(report, STATUS_INPUT,
                    "%s has only rigid bodies, whose surfaces the run writes itself", folder);
    const char *parent = words->out ? words->out : folder;
    TRY(refuse_other_run(parent, folder, report));
    if (job->format != SURFACE_VTK)
        TRY(choose_origin(job, report));
    char *series = job->made->series;
    TRY(path_join(series, parent, series_name(SURFACE_SERIES, SURFACE_EXTENSIONS[job->format]).text,
                  report));
    if (access(series, F_OK) == 0 && !is_surface_series(series))
        return fail(report, STATUS_INPUT,
                    "%s is in the way, perhaps as a grid's series; pass --out with another folder",
                    series);
    TRY(surface_folder_open(&job->folder, &job->own, parent, report));
    if (words->out) // Those that are there may be another run's.
        job->own.count = 0;
    return STATUS_OK;
}

static Status make_all(Job *job, const char *folder, const OptionWords *words, Report *report) {
    TRY(open_job(job, folder, words, report));
    double told_at = wall_seconds();
    FOR_EACH (chosen, job->chosen, job->count) {
        const Frame *frame = &job->recording.frames[*chosen];
        TRY(folder_explain(&job->folder, make_frame(job, frame, report), report));
        TRY(manifest_add(&job->own, surface_name((uint64_t)frame->number, job->format).text,
                         report));
        if (wall_seconds() < told_at + PROGRESS_SECONDS)
            continue;
        remark(report, "Made the surfaces of %zu of %zu frames.", job->made->frames, job->count);
        told_at = wall_seconds();
    }
    if (fabs(job->made->volume_error) > NOTABLE_VOLUME_ERROR)
        remark(report,
               "Warning: in one frame a surface misses its particles' volume by %+.1f%%. Matter "
               "that is "
               "scattered, or only a particle or two thick, needs a finer spacing.",
               100 * job->made->volume_error);
    if (job->made->most_triangles == 0)
        remark(report,
               "Warning: the surfaces are empty, since these frames hold no fluid, solid or soil.");
    return write_series(job, report);
}

Status surfaces_make(const char *folder, const OptionWords *words, SurfacesMade *made,
                     Report *report) {
    Job *job = NULL;
    *made = (SurfacesMade){0};
    TRY(NEW(job, 1, report));
    job->made = made;
    const Status status = make_all(job, folder, words, report);
    folder_release(&job->folder);
    recording_close(&job->recording);
    free(job->own.of);
    free(job->chosen);
    free(job);
    return status;
}
