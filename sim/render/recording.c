#include "sim/render/recording.h"

#include "base/memory.h"
#include "output/file.h"
#include "sim/render/quantile.h"
#include "sim/run/surface_folder.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SPACING_SAMPLES = 31 };

static Status frame_path(char path[PATH_SIZE], const Recording *recording, const char *stem,
                         long number, Report *report) {
    return path_join(path, recording->folder,
                     frame_name(stem, (uint64_t)number, recording->extension).text, report);
}

// A user may have deleted some to save space.
static Status list_frames(Recording *recording, const json_t *files, Report *report) {
    TRY(NEW(recording->frames, json_array_size(files), report));
    for (size_t k = 0; k < json_array_size(files); k++) {
        const char *stem = strrchr(json_text_at(json_array_get(files, k), "name"), '_');
        const long number = stem ? strtol(stem + 1, NULL, 10) : NONE;
        const double time = json_double_at(json_array_get(files, k), "time");
        if (number < 0 || isnan(time))
            continue;
        char path[PATH_SIZE];
        TRY(frame_path(path, recording, "particles", number, report));
        if (access(path, F_OK) == 0)
            recording->frames[recording->frame_count++] = (Frame){number, time};
    }
    return STATUS_OK;
}

Status recording_open(Recording *recording, const char *folder, Report *report) {
    *recording = (Recording){.folder = folder};
    struct stat found;
    const int error = stat(folder, &found) != 0 ? errno : S_ISDIR(found.st_mode) ? 0 : ENOTDIR;
    if (error)
        return fail(report, STATUS_INPUT, "%s: %s; give the output folder of a run", folder,
                    strerror(error));
    TRY(description_read(&recording->description, folder, report));
    char path[PATH_SIZE];
    TRY(path_join(path, folder, series_name("particles", "vtu").text, report));
    recording->extension = access(path, F_OK) == 0 ? "vtu" : "vtk";
    TRY(path_join(path, folder, series_name("particles", recording->extension).text, report));
    if (access(path, F_OK) != 0)
        return STATUS_OK;
    Bytes bytes;
    json_t *series = NULL;
    Status status = bytes_read(&bytes, path, MOST_DATA_BYTES, report);
    if (status == STATUS_OK)
        status = json_parse(&series, bytes.data, path, report);
    if (status == STATUS_OK)
        status = list_frames(recording, json_object_get(series, "files"), report);
    json_decref(series);
    free(bytes.data);
    return status;
}

Status recording_load_walls(Recording *recording, long number, Report *report) {
    static const char *const wanted[] = {"wall", "normal", "fraction", NULL};
    char path[PATH_SIZE];
    TRY(frame_path(path, recording, "walls", number, report));
    const bool still = access(path, F_OK) != 0;
    if (still && recording->still_walls)
        return STATUS_OK;
    recording->still_walls = still;
    recording->wall_loads++;
    points_close(&recording->walls);
    recording->walls.mirrors = recording->description.mirrors;
    if (still)
        TRY(path_join(path, recording->folder, walls_name(recording->extension).text, report));
    return access(path, F_OK) == 0 ? points_open(&recording->walls, path, wanted, report)
                                   : STATUS_OK;
}

// A grid may have the same name, but has no such array.
static Status load_figure(Recording *recording, const Frame *frame, FigureKind kind,
                          Report *report) {
    const char *const wanted[] = {figure_owner(kind), NULL};
    Points *points = &recording->figures[kind];
    char path[PATH_SIZE];
    TRY(frame_path(path, recording, figure_name(kind), frame->number, report));
    points_close(points);
    const Status status =
        access(path, F_OK) == 0 ? points_open(points, path, wanted, report) : STATUS_OK;
    if (status != STATUS_OK || !point_data_array(&points->piece, *wanted))
        points_close(points);
    return status == STATUS_INPUT ? STATUS_OK : status;
}

static Status load_surface(Recording *recording, const Frame *frame, const char *const *wanted,
                           Report *report) {
    char path[PATH_SIZE];
    points_close(&recording->surface);
    TRY(path_join(path, recording->folder, SURFACE_FOLDER, report));
    TRY(path_join(path, path, surface_name((uint64_t)frame->number, SURFACE_VTK).text, report));
    if (!recording->shows_surface || access(path, F_OK) != 0)
        return STATUS_OK;
    TRY(points_open(&recording->surface, path, wanted, report));
    if (*recording->extra_array &&
        !point_data_array(&recording->surface.piece, recording->extra_array))
        points_close(&recording->surface);
    return STATUS_OK;
}

// The median distance to a nearest neighbour.
static Status find_spacing(Points *points, double *spacing, Report *report) {
    Vec3 samples[SPACING_SAMPLES];
    double gaps[SPACING_SAMPLES];
    for (size_t k = 0; k < SPACING_SAMPLES && points->count > 0; k++) {
        const size_t index = k * points->count / SPACING_SAMPLES;
        TRY(points_fetch(points, index / PIECE_POINTS, report));
        samples[k] = points->piece.position[index % PIECE_POINTS];
        gaps[k] = INFINITY;
    }
    for (size_t piece = 0; piece < pieces_of(points->count); piece++) {
        TRY(points_fetch(points, piece, report));
        for (size_t k = 0; k < SPACING_SAMPLES; k++)
            FOR_EACH (other, points->piece.position, points->piece.count) {
                const double gap = vec3_length(vec3_sub(*other, samples[k]));
                gaps[k] = gap > 0 && gap < gaps[k] ? gap : gaps[k];
            }
    }
    const double median = points->count > 0 ? quantile(gaps, SPACING_SAMPLES, 0.5) : INFINITY;
    *spacing = median < 1e30 ? median : 1;
    return STATUS_OK;
}

static Status find_dimensions(Points *points, int *dimensions, Report *report) {
    *dimensions = 2;
    for (size_t piece = 0; piece < pieces_of(points->count) && *dimensions == 2; piece++) {
        TRY(points_fetch(points, piece, report));
        FOR_EACH (point, points->piece.position, points->piece.count)
            *dimensions = point->z != 0 ? 3 : *dimensions;
    }
    return STATUS_OK;
}

Status recording_load(Recording *recording, const Frame *frame, Report *report) {
    const char *const wanted[] = {"body",
                                  "velocity",
                                  "pressure",
                                  "von_mises",
                                  "plastic_strain",
                                  "normal",
                                  recording->extra_array,
                                  NULL};
    if (frame == recording->loaded)
        return STATUS_OK;
    recording->loaded = NULL;
    char path[PATH_SIZE];
    TRY(frame_path(path, recording, "particles", frame->number, report));
    points_close(&recording->particles);
    TRY(recording->grid ? recording_load_grid(recording, frame, report)
                        : points_open(&recording->particles, path,
                                      recording->loads_every_array ? NULL : wanted, report));
    if (!recording->grid)
        recording->particles.mirrors = recording->description.mirrors;
    TRY(load_surface(recording, frame, wanted, report));
    TRY(recording_load_walls(recording, frame->number, report));
    for (FigureKind kind = 0; kind < FIGURE_KINDS; kind++)
        TRY(load_figure(recording, frame, kind, report));
    recording->loaded = frame;
    Description *description = &recording->description;
    if (description->spacing == 0)
        TRY(find_spacing(recording->walls.count > 1 ? &recording->walls : &recording->particles,
                         &description->spacing, report));
    if (description->dimensions == 0)
        TRY(find_dimensions(&recording->particles, &description->dimensions, report));
    return STATUS_OK;
}

void recording_close(Recording *recording) {
    description_free(&recording->description);
    free(recording->frames);
    points_close(&recording->particles);
    points_close(&recording->walls);
    points_close(&recording->surface);
    FOR_EACH (figure, recording->figures, FIGURE_KINDS)
        points_close(figure);
    *recording = (Recording){0};
}
