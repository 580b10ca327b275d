#define _DEFAULT_SOURCE // NOLINT: the C library's own name, for realpath
#include "sim/run/earlier_run.h"

#include "base/decimal.h"
#include "base/memory.h"
#include "output/number.h"
#include "sim/render/description.h"
#include "sim/run/maps.h"
#include "sim/run/output_names.h"
#include "sim/run/recognition.h"
#include "sim/run/surface_folder.h"
#include "sim/scene/series.h"
#include "sim/scene/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A line with the end time and the two intervals, and then the scene's settings.
#define SCENE_NAME PRIVATE_FOLDER "/scene"

// The previous one first: if a run is cut off between the two, the newer one still fits the rest.
static const char *const CHECKPOINTS[] = {PREVIOUS_CHECKPOINT_NAME, CHECKPOINT_NAME};
static const char *const OUTPUTS[] = {SUMMARY_NAME, PROBES_NAME, TOTALS_NAME, VIEW_SCRIPT_NAME,
                                      PREVIEW_NAME};

enum { FIXED_NAMES = COUNT_OF(OUTPUTS) + 3 };

// The files that any run of this format may write.
static FileName fixed_name(size_t k, const Scene *scene) {
    const char *extension = cloud_extension(scene);
    FileName name =
        k == 0 ? walls_name(extension) : series_name(k == 1 ? "particles" : "walls", extension);
    if (k >= 3)
        (void)snprintf(name.text, sizeof name.text, "%s", OUTPUTS[k - 3]);
    return name;
}

static bool is_among(const char *name, const char *const *names, size_t count) {
    FOR_EACH (other, names, count)
        if (strcmp(*other, name) == 0)
            return true;
    return false;
}

// Lists the files that are provably a run's, but for checkpoints, which prove themselves.
static Status find_own(Manifest *own, const Folder *folder, bool *is_listed, Report *report) {
    static const char *const tables[] = {PROBES_NAME, TOTALS_NAME};
    TRY(manifest_read(own, folder, report));
    const bool cut_off = !manifest_has(own, SUMMARY_NAME);
    FOR_EACH (table, tables, COUNT_OF(tables))
        if (table_is_unchanged(folder, *table, cut_off))
            TRY(manifest_add(own, *table, report));
    *is_listed = own->count > 0;
    return *is_listed ? STATUS_OK : recognize_output(own, folder, report);
}

Status earlier_run_refuse_any(const Folder *folder, const Scene *scene, Report *report) {
    Manifest own = {0};
    bool is_listed = false;
    const Status status = find_own(&own, folder, &is_listed, report);
    free(own.of);
    TRY(status);
    if (own.count > 0 || folder_file_begins(folder, CHECKPOINTS[0], RECORDS_MAGIC) ||
        folder_file_begins(folder, CHECKPOINTS[1], RECORDS_MAGIC))
        return fail(report, STATUS_INPUT,
                    "%s holds an earlier run's output; pass --resume to go on with it, --force "
                    "to replace it, or --out with another folder",
                    folder->path);
    for (size_t k = 0; k < FIXED_NAMES; k++)
        if (folder_holds(folder, fixed_name(k, scene).text))
            return fail(report, STATUS_INPUT,
                        "%s holds a %s, and the run needs that name; pass --force to have it kept "
                        "as %s" KEPT_SUFFIX ", or --out with another folder",
                        folder->path, fixed_name(k, scene).text, fixed_name(k, scene).text);
    return STATUS_OK;
}

static Status write_scene(const Folder *folder, const Scene *scene, Report *report) {
    char staged[PATH_SIZE], numbers[3][NUMBER_SIZE];
    AtomicFile file;
    TRY(folder_stage(folder, SCENE_NAME, staged, report));
    TRY(atomic_file_open(&file, staged, report));
    (void)fprintf(file.stream, "%s %s %s\n%s", number_from_double(numbers[0], scene->end_time),
                  number_from_double(numbers[1], scene->frame_interval),
                  number_from_double(numbers[2], scene->probe_interval), scene->settings);
    TRY(atomic_file_commit(&file, report));
    return folder_place(folder, SCENE_NAME, report);
}

// A run from the beginning must get as far as the earlier one was to, and write as much.
static Status compare_scene(const char *text, const Scene *scene, bool has_checkpoint,
                            Report *report) {
    double was[3] = {0};
    for (size_t k = 0; k < COUNT_OF(was); k++) {
        text += decimal_scan(text, '.', 0, &was[k]);
        text += *text != '\0';
    }
    TRY(settings_compare(text, scene->settings, "that run", report));
    const bool longer = scene->end_time > was[0];
    const struct {
        const char *key;
        double value;
        bool may_differ;
    } now[] = {
        {"simulation.end_time", scene->end_time, longer},
        {"output.interval", scene->frame_interval, longer && !scene->gives_frame_interval},
        {"output.probe_interval", scene->probe_interval, longer && !scene->gives_probe_interval}};
    for (size_t k = 0; k < COUNT_OF(now) && !has_checkpoint; k++)
        if (now[k].value != was[k] && !now[k].may_differ)
            return fail(report, STATUS_INPUT, "%s is %.12g, but was %.12g in that run", now[k].key,
                        now[k].value, was[k]);
    return STATUS_OK;
}

// A refusal's message is only the reason.
static Status compare_run(Manifest *own, const Folder *folder, const Simulation *simulation,
                          bool has_checkpoint, Report *report) {
    bool is_listed = false, same = false;
    TRY(find_own(own, folder, &is_listed, report));
    if (is_listed && folder_holds(folder, SCENE_NAME)) {
        char path[PATH_SIZE];
        Bytes record;
        TRY(path_join(path, folder->path, SCENE_NAME, report));
        Status status = bytes_read(&record, path, MOST_DATA_BYTES, report);
        if (status == STATUS_OK)
            status = compare_scene(record.data, simulation->scene, has_checkpoint, report);
        free(record.data);
        return status;
    }
    if (own->count == 0 || has_checkpoint)
        return STATUS_OK;
    if (!folder_holds(folder, SUMMARY_NAME)) // It was cut off before its first checkpoint.
        TRY(recognize_scene(folder, simulation, &same, report));
    return same ? STATUS_OK : fail(report, STATUS_INPUT, "nothing shows that it is of this scene");
}

Status earlier_run_refuse_other(const Folder *folder, const Simulation *simulation,
                                bool has_checkpoint, Report *report) {
    Manifest own = {0};
    const Status status = compare_run(&own, folder, simulation, has_checkpoint, report);
    free(own.of);
    if (status != STATUS_INPUT)
        return status;
    return fail(report, status,
                "cannot resume: %s holds another run's output, which would be lost (%s). Pass "
                "--out with another folder, or --force in place of --resume to replace it",
                folder->path, report->message);
}

typedef struct {
    const Folder *folder;
    const Scene *scene;
    bool resumes;
    bool has_finished; // so that it writes its last frame again as it was
    uint64_t kept_frames;
    Manifest own;
} Clearing;

// Whether the resumed run counts on the file.
static bool stays(const Clearing *clearing, const char *name) {
    FrameName frame;
    return clearing->resumes &&
           (frame_name_parse(&frame, name)
                ? !frame.partial && frame.number < clearing->kept_frames
                : strcmp(name, walls_name(cloud_extension(clearing->scene)).text) == 0);
}

static bool is_of_series(const char *name, const FrameName *frame, const char *series,
                         const char *extension) {
    return frame ? strcmp(frame->series, series) == 0 && strcmp(frame->extension, extension) == 0
                 : strcmp(name, series_name(series, extension).text) == 0;
}

// Whether the run may come to write a file of this name.
static bool is_needed(const Clearing *clearing, const char *name) {
    const Scene *scene = clearing->scene;
    const char *extension = cloud_extension(scene);
    FrameName frame = {0};
    const bool is_frame = frame_name_parse(&frame, name) && !frame.partial;
    const FrameName *parsed = is_frame ? &frame : NULL;
    bool needed = is_of_series(name, parsed, "particles", extension) ||
                  is_of_series(name, parsed, "walls", extension) ||
                  is_among(name, CHECKPOINTS, COUNT_OF(CHECKPOINTS));
    for (size_t k = 0; k < FIXED_NAMES; k++)
        needed |= strcmp(name, fixed_name(k, scene).text) == 0;
    FOR_EACH (grid, scene->grids, scene_written_grids(scene))
        needed |= is_of_series(name, parsed, grid->name, "vtk");
    for (FigureKind kind = 0; kind < FIGURE_KINDS; kind++)
        needed |= is_of_series(name, parsed, figure_name(kind), extension) &&
                  scene_has_figure(scene, kind);
    needed |= maps_include(scene, name);
    const double last =
        scene->frame_interval > 0 ? ceil(scene->end_time / scene->frame_interval) : 0;
    return needed && (!is_frame || (double)frame.number <= last);
}

// Setting it aside would not do: the scene's next run would read this run's file in its place.
static Status spare_input(const Clearing *clearing, const char *path, Report *report) {
    static const char *const places[] = {"", FRAMES_FOLDER};
    const char *slash = strrchr(path, '/'), *last = slash ? slash + 1 : path;
    char parent[PATH_SIZE], name[PATH_SIZE];
    (void)snprintf(parent, sizeof parent, "%.*s.", (int)(last - path), path);
    struct stat home, found;
    if (stat(parent, &home) != 0 || access(path, F_OK) != 0)
        return STATUS_OK;
    FOR_EACH (place, places, COUNT_OF(places)) {
        TRY(path_join(name, *place, last, report));
        if (fstatat(clearing->folder->descriptor, **place ? *place : ".", &found, 0) == 0 &&
            same_file(&home, &found) && !stays(clearing, name) &&
            (is_needed(clearing, name) || manifest_has(&clearing->own, name)))
            return fail(report, STATUS_INPUT,
                        "%s needs %s, which a run in %s would replace; pass --out with another "
                        "folder, or copy the file elsewhere and use the copy",
                        clearing->scene->path, path, clearing->folder->path);
    }
    return STATUS_OK;
}

static Status spare_inputs(const Clearing *clearing, Report *report) {
    const Scene *scene = clearing->scene;
    char resolved[PATH_SIZE];
    TRY(spare_input(clearing, scene->path, report));
    if (realpath(scene->path, resolved))
        TRY(spare_input(clearing, resolved, report));
    for (size_t at = 0; at < scene->files_length; at += strlen(scene->files + at) + 1)
        TRY(spare_input(clearing, scene->files + at, report));
    return STATUS_OK;
}

static Status spare_false_checkpoints(const Folder *folder, Report *report) {
    FOR_EACH (name, CHECKPOINTS, COUNT_OF(CHECKPOINTS))
        if (!folder_file_begins(folder, *name, RECORDS_MAGIC))
            TRY(folder_set_aside(folder, *name, report));
    return STATUS_OK;
}

// From the last to the first, so that a run which is cut off here leaves the rest provable.
static Status remove_own(Clearing *clearing, Report *report) {
    Manifest *own = &clearing->own;
    for (size_t k = own->count; k-- > 0;)
        if (!stays(clearing, own->of[k].name)) {
            TRY(folder_remove(clearing->folder, own->of[k].name, report));
            own->of[k] = own->of[--own->count];
        }
    return STATUS_OK;
}

static Status make_way(const Clearing *clearing, const char *name, Report *report) {
    return is_needed(clearing, name) && !stays(clearing, name)
               ? folder_set_aside(clearing->folder, name, report)
               : STATUS_OK;
}

static Status make_way_for_frame(const FrameName *frame, void *clearing, Report *report) {
    return frame->partial
               ? STATUS_OK
               : make_way(clearing, frame_name(frame->series, frame->number, frame->extension).text,
                          report);
}

static Status replace(Clearing *clearing, const Checkpoint *from, const Progress *progress,
                      Tables *tables, Report *report) {
    const Folder *folder = clearing->folder;
    const Scene *scene = clearing->scene;
    bool is_listed = false;
    TRY(find_own(&clearing->own, folder, &is_listed, report));
    TRY(spare_inputs(clearing, report));
    TRY(folder_begin_staging(folder, report));
    TableLength lengths[TABLE_COUNT];
    for (int t = 0; t < TABLE_COUNT; t++) {
        tables->files[t].folder = folder;
        lengths[t] = (TableLength){progress->table_bytes[t], progress->rows, scene->probe_interval};
        TRY(table_file_recover(&tables->files[t], &lengths[t], report));
    }

    TRY(folder_check(folder, report));
    TRY(surface_folder_clear(folder->path, from ? progress->frames + clearing->has_finished : 0,
                             report));
    TRY(folder_add_subfolder(folder, PRIVATE_FOLDER, report));
    TRY(spare_false_checkpoints(folder, report));
    if (!from)
        TRY(folder_remove(folder, PREVIOUS_CHECKPOINT_NAME, report));
    if (!from || from->is_previous) // A damaged one must not replace it as the previous.
        TRY(folder_remove(folder, CHECKPOINT_NAME, report));
    TRY(remove_own(clearing, report));
    for (size_t k = 0; k < FIXED_NAMES; k++)
        TRY(make_way(clearing, fixed_name(k, scene).text, report));
    TRY(visit_frames(folder, make_way_for_frame, clearing, report));

    TRY(write_scene(folder, scene, report));
    TRY(manifest_write(&clearing->own, folder, report));
    for (int t = 0; t < TABLE_COUNT; t++)
        TRY(table_file_open(&tables->files[t], lengths[t].bytes, report));
    return STATUS_OK;
}

Status earlier_run_replace(const Folder *folder, const Simulation *simulation,
                           const Checkpoint *from, const Progress *progress, Tables *tables,
                           Report *report) {
    const Scene *scene = simulation->scene;
    Clearing clearing = {folder,           scene,
                         from != NULL,     simulation->engine.clock.time >= scene->end_time,
                         progress->frames, {0}};
    const Status status = replace(&clearing, from, progress, tables, report);
    free(clearing.own.of);
    return status;
}

Status earlier_checkpoint_replace(const Folder *folder, Report *report) {
    const int at = folder->descriptor;
    TRY(folder_check(folder, report));
    TRY(spare_false_checkpoints(folder, report));
    if (renameat(at, CHECKPOINT_NAME, at, PREVIOUS_CHECKPOINT_NAME) != 0 && errno != ENOENT)
        return folder_failure(folder, "write", PREVIOUS_CHECKPOINT_NAME, errno, report);
    TRY(folder_place(folder, CHECKPOINT_NAME, report));
    return path_sync(folder->path, report);
}
