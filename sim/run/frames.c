#include "sim/run/frames.h"

#include "base/memory.h"
#include "base/timer.h"
#include "kernels/solver/observing.h"
#include "sim/run/cloud_file.h"
#include "sim/run/output_names.h"

#include <unistd.h>

// A long series is written anew only this often, or its cost would grow with its square.
enum { SHORT_SERIES = 256 };
#define LISTING_SECONDS 1.0

static FileName name_in(const FrameSeries *series, size_t number) {
    return frame_name(series->name, number, series->extension);
}

static Status write_points(const PointArrays *made, const Frames *frames, const char *name,
                           Report *report) {
    const VtkCloud cloud = {.count = made->count,
                            .points = (const double *)made->points,
                            .arrays = made->arrays,
                            .array_count = made->array_count};
    char path[PATH_SIZE];
    TRY(folder_stage(frames->folder, name, path, report));
    TRY(cloud_write(path, cloud, frames->capture.simulation->scene, frames->ranks, report));
    return manifest_publish(frames->folder, name, report);
}

// Each frame replaces the table.
static Status write_fragments(const Fragments *fragments, const Frames *frames, Report *report) {
    char path[PATH_SIZE];
    TRY(folder_stage(frames->folder, FRAGMENTS_NAME, path, report));
    TRY(fragments_write(fragments, &frames->capture, path, report));
    return manifest_publish(frames->folder, FRAGMENTS_NAME, report);
}

static Status write_particles(PointArrays *made, const Frames *frames, size_t number,
                              Report *report) {
    const Scene *scene = frames->capture.simulation->scene;
    TRY(point_arrays_of_bodies(made, &frames->capture, report));
    if (made->fragments.of)
        TRY(write_fragments(&made->fragments, frames, report));
    point_arrays_reduce(made, scene);
    if (number == 0 && scene->has_frame_box) {
        double kept = (double)made->count;
        TRY(ranks_sum(frames->ranks, &kept, 1, report));
        if (kept == 0)
            remark(report,
                   "The frames are empty until particles enter the box that [output] gives.");
    }
    TRY(write_points(made, frames, name_in(frames->series, number).text, report));
    const bool first = number == frames->series->first;
    if (scene->wall_count == 0 || !(frames->walls || first))
        return STATUS_OK;
    point_arrays_free(made);
    TRY(point_arrays_of_walls(made, &frames->capture, report));
    point_arrays_reduce(made, scene);
    if (first)
        TRY(write_points(made, frames, walls_name(frames->series->extension).text, report));
    return frames->walls ? write_points(made, frames, name_in(frames->walls, number).text, report)
                         : STATUS_OK;
}

static Status write_figures(const Frames *frames, size_t number, Report *report) {
    for (FigureKind kind = 0; kind < FIGURE_KINDS && frames->figures.simulation; kind++) {
        if (!scene_has_figure(frames->capture.simulation->scene, kind))
            continue;
        char path[PATH_SIZE];
        const FileName name = frame_name(figure_name(kind), number, frames->series->extension);
        TRY(folder_stage(frames->folder, name.text, path, report));
        TRY(figures_write(&frames->figures, kind, path, report));
        TRY(manifest_publish(frames->folder, name.text, report));
    }
    return STATUS_OK;
}

static Status write_frame(const Frames *frames, size_t number, Report *report) {
    PointArrays made = {0};
    const Status status = write_particles(&made, frames, number, report);
    point_arrays_free(&made);
    TRY(status);
    for (int g = 0; g < frames->grids.count && ranks_leads(frames->ranks); g++) {
        char path[PATH_SIZE];
        const FileName name = name_in(&frames->series[1 + g], number);
        TRY(folder_stage(frames->folder, name.text, path, report));
        TRY(grids_write(&frames->grids, g, path, report));
        TRY(manifest_publish(frames->folder, name.text, report));
    }
    return write_figures(frames, number, report);
}

static Status write_series(Frames *frames, Report *report) {
    if (!ranks_leads(frames->ranks))
        return STATUS_OK;
    for (size_t s = 0; s < frames->series_count && frames->listed < frames->count; s++) {
        const FrameSeries *series = &frames->series[s];
        char path[PATH_SIZE];
        char prefix[FILE_NAME_SIZE];
        const FileName name = series_name(series->name, series->extension);
        (void)snprintf(prefix, sizeof prefix, FRAMES_FOLDER "/%s_", series->name);
        TRY(folder_stage(frames->folder, name.text, path, report));
        TRY(vtk_write_series(
            path, prefix, series->extension,
            (VtkSeries){series->first, frames->count, frames->interval, frames->last}, report));
        TRY(manifest_publish(frames->folder, name.text, report));
    }
    frames->listed = frames->count;
    frames->listed_at = wall_seconds();
    return STATUS_OK;
}

// The frame goes first, so that a series never lists one that is not there.
static Status write_captured(void *context, Report *report) {
    Frames *frames = context;
    double wrecked = (double)capture_drop_wrecked(&frames->capture);
    TRY(ranks_sum(frames->ranks, &wrecked, 1, report));
    if (wrecked > 0)
        remark(report,
               "The last frame leaves out %.0f particles whose values are no longer finite.",
               wrecked);
    TRY(write_frame(frames, frames->count, report));
    frames->count++;
    frames->last = frames->capture.time;
    const bool due =
        frames->count <= SHORT_SERIES || wall_seconds() - frames->listed_at > LISTING_SECONDS;
    return due ? write_series(frames, report) : STATUS_OK;
}

// The copies take their memory now, so a run that lacks it fails before it starts.
static Status start_writer(Frames *frames, Report *report) {
    if (ranks_leads(frames->ranks))
        TRY(folder_begin_frames(frames->folder, report));
    const Simulation *simulation = frames->capture.simulation;
    if (ranks_leads(frames->ranks) && (scene_has_figure(simulation->scene, FIGURE_RIGID) ||
                                       scene_has_figure(simulation->scene, FIGURE_LINES) ||
                                       scene_has_figure(simulation->scene, FIGURE_POROUS)))
        TRY(figures_open(&frames->figures, simulation, report));
    TRY(capture_reserve(&frames->capture, report));
    if (!frames->ranks)
        TRY(background_start(&frames->writer, report));
    frames->started = true;
    return STATUS_OK;
}

static Status wait_for_writer(const Frames *frames, Report *report) {
    return frames->writer ? background_wait(frames->writer, report) : STATUS_OK;
}

// It lists the unbroken run of frames that ends with the last one written.
static Status add_series(Frames *frames, const char *name, const char *extension, Report *report) {
    FrameSeries *series = &frames->series[frames->series_count++];
    *series = (FrameSeries){name, extension, frames->count};
    for (char path[PATH_SIZE]; series->first > 0 && ranks_leads(frames->ranks); series->first--) {
        TRY(path_join(path, frames->folder->path, name_in(series, series->first - 1).text, report));
        if (access(path, F_OK) != 0) {
            remark(report, "%s is missing, so the series begins after it.", path);
            break;
        }
    }
    return ranks_broadcast(frames->ranks, &series->first, sizeof series->first, 0, report);
}

static Status plan_series(Frames *frames, const Simulation *simulation, Report *report) {
    const Scene *scene = simulation->scene;
    TRY(NEW(frames->series, (size_t)frames->grids.count + 2 + FIGURE_KINDS, report));
    TRY(add_series(frames, "particles", cloud_extension(scene), report));
    for (int g = 0; g < frames->grids.count; g++)
        TRY(add_series(frames, scene->grids[g].name, "vtk", report));
    for (FigureKind kind = 0; kind < FIGURE_KINDS; kind++)
        if (scene_has_figure(scene, kind))
            TRY(add_series(frames, figure_name(kind), cloud_extension(scene), report));
    if (frames->grids.count < scene->grid_count)
        remark(report, "No grid is written, since the interval is none.");
    const bool pressed = frames->capture.arrays & ARRAY_BIT(ARRAY_WALL_PRESSURE);
    if (pressed && scene->wall_count == 0)
        remark(report, "No wall_pressure is written, since the scene has no walls.");
    if (scene->wall_count == 0 ||
        !(pressed || simulation->setup.model.features & WITH_MOVING_WALLS))
        return STATUS_OK;
    frames->walls = &frames->series[frames->series_count];
    return add_series(frames, "walls", cloud_extension(scene), report);
}

Status frames_open(Frames *frames, Simulation *simulation, const Folder *folder, size_t written,
                   Report *report) {
    const Scene *scene = simulation->scene;
    *frames = (Frames){.folder = folder,
                       .interval = scene->frame_interval,
                       .ranks = simulation->ranks,
                       .capture = {.simulation = simulation,
                                   .arrays = scene_arrays(scene),
                                   .term_fields = term_fields_of(&simulation->setup.model)},
                       .count = written,
                       .last = ((double)written - 1) * scene->frame_interval,
                       .synced = written};
    TRY(grids_open(&frames->grids, scene, frames->ranks, report));
    TRY(plan_series(frames, simulation, report));
    TRY(write_series(frames, report));
    return frames->interval > 0 ? start_writer(frames, report) : STATUS_OK;
}

Status frames_write(Frames *frames, Engine *engine, double time, Report *report) {
    const bool observes = capture_observes(&frames->capture) || frames->grids.count > 0;
    TRY(frames->started ? wait_for_writer(frames, report) : start_writer(frames, report));
    if (observes)
        TRY(engine_begin_observing(engine, time, report));
    TRY(capture_take(&frames->capture, engine, time, report));
    TRY(grids_sample(&frames->grids, engine, time, report));
    if (frames->figures.simulation)
        TRY(figures_take(&frames->figures, engine, time, report));
    if (observes)
        TRY(engine_end_observing(engine, report));
    return frames->writer ? background_submit(frames->writer, write_captured, frames, report)
                          : write_captured(frames, report);
}

static Status sync_file(const Frames *frames, const char *name, Report *report) {
    char path[PATH_SIZE];
    TRY(path_join(path, frames->folder->path, name, report));
    return access(path, F_OK) == 0 ? path_sync(path, report) : STATUS_OK; // A user may tidy up.
}

Status frames_sync(Frames *frames, Report *report) {
    if (!frames->started || !ranks_leads(frames->ranks))
        return STATUS_OK;
    TRY(wait_for_writer(frames, report));
    for (; frames->synced < frames->count; frames->synced++)
        FOR_EACH (series, frames->series, frames->series_count)
            TRY(sync_file(frames, name_in(series, frames->synced).text, report));
    TRY(sync_file(frames, walls_name(frames->series->extension).text, report));
    return sync_file(frames, FRAMES_FOLDER, report);
}

Status frames_close(Frames *frames, Report *report) {
    Status status = wait_for_writer(frames, report);
    if (frames->started && status == STATUS_OK)
        status = write_series(frames, report);
    background_stop(frames->writer);
    capture_free(&frames->capture);
    figures_free(&frames->figures);
    grids_close(&frames->grids);
    free(frames->series);
    *frames = (Frames){0};
    return status;
}
