#include "sim/run/checkpoint.h"

#include "base/memory.h"
#include "sim/run/corrections.h"
#include "sim/run/first_steering.h"
#include "sim/run/saved_state.h"
#include "sim/scene/settings.h"

#include <string.h>
#include <unistd.h>

enum { MOST_ITEMS = MOST_STATE_ITEMS + 10 };

// The rows are the last two readings. Tables only ever gain columns, at their end.
static size_t list_items(StateItem *items, Simulation *simulation, Tables *tables, size_t columns,
                         Progress *progress) {
    size_t count = engine_state_items(&simulation->engine, items);
    const size_t row = columns * sizeof(double);
    items[count++] = ITEM("output.rows", "u64", progress->rows);
    items[count++] = ITEM("output.frames", "u64", progress->frames);
    items[count++] = ITEM("output.probes_bytes", "u64", progress->table_bytes[TABLE_PROBES]);
    items[count++] = ITEM("output.totals_bytes", "u64", progress->table_bytes[TABLE_TOTALS]);
    items[count++] = ITEM("output.loop_seconds", "f64", progress->loop_seconds);
    items[count++] = (StateItem){"output.earlier_row", "f64", tables->earlier, row, 1, row, false};
    items[count++] = (StateItem){"output.later_row", "f64", tables->later, row, 1, row, false};
    Probes *probes = &tables->probes;
    const size_t impulses = probes->columns * sizeof *probes->impulses;
    items[count++] = ITEM("output.last_row", "f64", probes->last_row);
    items[count++] = ITEM("output.summed", "f64", probes->summed);
    if (impulses > 0)
        items[count++] =
            (StateItem){"output.impulses", "f64", probes->impulses, impulses, 1, impulses, false};
    return count;
}

static Status begin_file(RecordWriter *writer, const char *folder, const Scene *scene,
                         Report *report) {
    char path[PATH_SIZE];
    TRY(path_join(path, folder, CHECKPOINT_NAME, report));
    TRY(records_begin(writer, path, CHECKPOINT_VERSION, report));
    records_add(writer, "written_by", "text", SPUME_VERSION, strlen(SPUME_VERSION));
    records_add(writer, "scene.settings", "text", scene->settings, strlen(scene->settings));
    // What the scene left to its end time, which may since have moved.
    records_add(writer, "scene.planned_end", "f64", &scene->planned_end, sizeof(double));
    records_add(writer, "scene.frame_interval", "f64", &scene->frame_interval, sizeof(double));
    records_add(writer, "scene.probe_interval", "f64", &scene->probe_interval, sizeof(double));
    records_add(writer, "scene.end_time", "f64", &scene->end_time, sizeof scene->end_time);
    records_add(writer, "method.revision", "u32", &(uint32_t){method_revision()}, sizeof(uint32_t));
    // Without this record, the walls were sampled as scene_keep_early_geometry says.
    if (!scene->has_early_geometry)
        records_add(writer, "scene.geometry", "u32", &(uint32_t){2}, sizeof(uint32_t));
    // Likewise for scene_keep_early_solids.
    if (!scene->has_early_solids)
        records_add(writer, "scene.solids", "u32", &(uint32_t){2}, sizeof(uint32_t));
    if (!scene->has_early_waves)
        records_add(writer, "scene.waves", "u32", &(uint32_t){2}, sizeof(uint32_t));
    first_steering_save(writer, scene);
    return STATUS_OK;
}

Status checkpoint_save(const char *folder, Simulation *simulation, Tables *tables,
                       Progress progress, Report *report) {
    const bool leads = ranks_leads(simulation->ranks);
    char previous[PATH_SIZE];
    TRY(path_join(previous, folder, PREVIOUS_CHECKPOINT_NAME, report));
    StateItem items[MOST_ITEMS];
    const size_t count = list_items(items, simulation, tables, tables->width, &progress);
    RecordWriter writer = {0};
    Status status = leads ? begin_file(&writer, folder, simulation->scene, report) : STATUS_OK;
    if (status == STATUS_OK)
        status = state_save(&writer, &simulation->engine, items, count, report);
    if (status == STATUS_OK && leads)
        return records_finish(&writer, previous, report);
    atomic_file_abandon(&writer.file);
    return status;
}

static Status compare_settings(const RecordReader *reader, const Scene *scene, Report *report) {
    const Record *record = records_find(reader, "scene.settings");
    const size_t bytes = record ? record->header.bytes : 0;
    char *saved = NULL;
    TRY(NEW(saved, bytes + 1, report));
    Status status = item_read(
        reader, (StateItem){"scene.settings", "text", saved, bytes, 1, bytes, false}, report);
    if (status == STATUS_OK)
        status = settings_compare(saved, scene->settings, reader->path, report);
    free(saved);
    return status;
}

static Status keep_interval(const char *key, double *interval, bool given, double saved,
                            const char *path, Report *report) {
    if (given && *interval != saved)
        return fail(report, STATUS_INPUT, "output.%s is %.12g, but was %.12g in %s", key, *interval,
                    saved, path);
    *interval = saved;
    return STATUS_OK;
}

static Status adopt(const RecordReader *reader, Scene *scene, Report *report) {
    double planned_end = 0, frame_interval = 0, probe_interval = 0, end = 0, time = 0;
    TRY(compare_settings(reader, scene, report));
    TRY(item_read(reader, ITEM("scene.planned_end", "f64", planned_end), report));
    TRY(item_read(reader, ITEM("scene.frame_interval", "f64", frame_interval), report));
    TRY(item_read(reader, ITEM("scene.probe_interval", "f64", probe_interval), report));
    TRY(item_read(reader, ITEM("scene.end_time", "f64", end), report));
    TRY(item_read(reader, ITEM("clock.time", "f64", time), report));
    if (scene->end_time < end && scene->end_time <= time)
        return fail(report, STATUS_INPUT, "simulation.end_time is %g, but %s is at t = %g already",
                    scene->end_time, reader->path, fmin(end, time));
    scene->planned_end = planned_end;
    TRY(keep_interval("interval", &scene->frame_interval, scene->gives_frame_interval,
                      frame_interval, reader->path, report));
    return keep_interval("probe_interval", &scene->probe_interval, scene->gives_probe_interval,
                         probe_interval, reader->path, report);
}

static const char *const names[] = {CHECKPOINT_NAME, PREVIOUS_CHECKPOINT_NAME};

bool checkpoint_is_in(const char *folder) {
    Report ignored = {0};
    char path[PATH_SIZE];
    FOR_EACH (name, names, COUNT_OF(names))
        if (path_join(path, folder, *name, &ignored) == STATUS_OK && access(path, F_OK) == 0)
            return true;
    return false;
}

static Status find_file(Checkpoint *checkpoint, const char *folder, Scene *scene, Report *report) {
    RecordReader *reader = &checkpoint->reader;
    for (size_t k = 0; k < COUNT_OF(names) && !checkpoint->found; k++) {
        char path[PATH_SIZE];
        TRY(path_join(path, folder, names[k], report));
        if (access(path, F_OK) != 0)
            continue;
        records_close(reader);
        const Status status = records_open(reader, path, report);
        if (status == STATUS_INPUT)
            remark(report, "%s; %s.", report->message,
                   k == 0 ? "trying the previous one" : "it cannot be used");
        else
            TRY(status);
        checkpoint->found = status == STATUS_OK;
        checkpoint->is_previous = k > 0;
    }
    if (!checkpoint->found)
        return STATUS_OK;
    if (reader->version > CHECKPOINT_VERSION)
        return fail(report, STATUS_INPUT,
                    "%s has format version %u, and needs a later Spume than " SPUME_VERSION,
                    reader->path, reader->version);
    const Status status = adopt(reader, scene, report);
    if (status != STATUS_INPUT)
        return status;
    return fail(
        report, status,
        "%s: cannot resume: %s. Put it back, or start anew with --force in place of --resume",
        scene->path, report->message);
}

static Status tell_corrections(const RecordReader *reader, const Scene *scene, Report *report) {
    uint32_t revision = 0;
    if (records_find(reader, "method.revision"))
        TRY(item_read(reader, ITEM("method.revision", "u32", revision), report));
    corrections_remark(scene, revision, reader->path, report);
    return STATUS_OK;
}

Status checkpoint_find(Checkpoint *checkpoint, const char *folder, Scene *scene, Ranks *ranks,
                       Report *report) {
    *checkpoint = (Checkpoint){0};
    if (ranks_leads(ranks))
        TRY(find_file(checkpoint, folder, scene, report));
    const RecordReader *reader = &checkpoint->reader;
    double news[] = {checkpoint->found,
                     checkpoint->is_previous,
                     scene->planned_end,
                     scene->frame_interval,
                     scene->probe_interval,
                     checkpoint->found && !records_find(reader, "scene.geometry"),
                     checkpoint->found && !records_find(reader, "scene.solids"),
                     checkpoint->found && !records_find(reader, "scene.waves")};
    TRY(ranks_broadcast(ranks, news, sizeof news, 0, report));
    checkpoint->found = news[0] != 0;
    checkpoint->is_previous = news[1] != 0;
    if (checkpoint->found) {
        scene->planned_end = news[2];
        scene->frame_interval = news[3];
        scene->probe_interval = news[4];
        TRY(first_steering_load(reader, scene, ranks, report));
    }
    if (news[5] != 0)
        TRY(scene_keep_early_geometry(scene, ranks, report));
    if (news[6] != 0)
        scene_keep_early_solids(scene);
    scene->has_early_waves = news[7] != 0;
    return checkpoint->found && ranks_leads(ranks) ? tell_corrections(reader, scene, report)
                                                   : STATUS_OK;
}

Status checkpoint_load(const Checkpoint *checkpoint, Simulation *simulation, Tables *tables,
                       Progress *progress, Report *report) {
    StateItem items[MOST_ITEMS];
    const Record *row = records_find(&checkpoint->reader, "output.later_row");
    double columns = row ? (double)row->header.bytes / sizeof(double) : 0;
    TRY(ranks_max(simulation->ranks, &columns, 1, report));
    const size_t saved = (size_t)fmin(columns, (double)tables->width);
    for (size_t c = saved; c < tables->width; c++)
        tables->earlier[c] = tables->later[c] = NAN;
    const size_t count = list_items(items, simulation, tables, saved, progress);
    tables->measured = true;
    return state_load(&checkpoint->reader, &simulation->engine, items, count, report);
}

void checkpoint_close(Checkpoint *checkpoint) {
    records_close(&checkpoint->reader);
    checkpoint->found = false;
}
