#include "sim/run/recognition.h"

#include "base/decimal.h"
#include "base/memory.h"
#include "output/vtu.h"
#include "sim/render/description.h"
#include "sim/render/picture_file.h"
#include "sim/run/checkpoint.h"
#include "sim/run/grids.h"
#include "sim/run/output_names.h"
#include "sim/scene/series.h"

#include <string.h>
#include <zlib.h>

#define VTK_HEADER "# vtk DataFile Version 3.0\n"
#define POINTS_START VTK_HEADER "Spume 0."
#define SUMMARY_START "{\n  \"status\": \""
#define SCRIPT_START "# Spume wrote this."
#define TOTALS_START "time,particles,lost,mass,momentum_x,"

static const char *const EXTENSIONS[] = {"vtk", "vtu"};

// From here on, every view.py of one release has the same text. These are their CRC-32s, in order.
#define SCRIPT_BODY "\nRAMPS = {"
static const uint32_t SCRIPT_BODY_CHECKSUMS[] = {0xec47cf65, 0xe92893fa, 0x241ad690, 0x6e6062b3,
                                                 0x7fc9a596};

// The text is NULL unless the file begins with `start`. Whatever this returns, the caller frees it.
static Status read_text(char **text, const Folder *folder, const char *name, const char *start,
                        Report *report) {
    *text = NULL;
    if (!folder_file_begins(folder, name, start))
        return STATUS_OK;
    char path[PATH_SIZE];
    TRY(path_join(path, folder->path, name, report));
    Bytes bytes;
    const Status status = bytes_read(&bytes, path, MOST_DATA_BYTES, report);
    *text = bytes.data;
    return status;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool is_script(const char *text) {
    const char *body = strstr(text, SCRIPT_BODY);
    FOR_EACH (checksum, SCRIPT_BODY_CHECKSUMS, body ? COUNT_OF(SCRIPT_BODY_CHECKSUMS) : 0)
        if (crc32_z(0, (const Bytef *)body, strlen(body)) == *checksum)
            return true;
    return false;
}

static bool is_summary(const char *text) {
    return strstr(text, "\n  \"list_builds\": ") && ends_with(text, "]\n}\n");
}

static Status add_text(Manifest *own, const Folder *folder, const char *name, const char *start,
                       bool (*is_own)(const char *), Report *report) {
    char *text = NULL;
    Status status = read_text(&text, folder, name, start, report);
    if (status == STATUS_OK && text && is_own(text))
        status = manifest_add(own, name, report);
    free(text);
    return status;
}

// The columns are `time`, and then each probe's name alone or with its components.
static bool names_the_probes(const char *header, const Items *probes) {
    header += strlen("time");
    FOR_EACH (probe, probes->of, probes->count) {
        const size_t length = strlen(probe->name);
        const char *before = header;
        while (*header == ',' && strncmp(header + 1, probe->name, length) == 0 &&
               strchr(".,\n", header[1 + length]))
            header += 1 + strcspn(header + 1, ",\n");
        if (header == before)
            return false;
    }
    return *header == '\n';
}

// A run that came to an end has its last row at that time. A kill may have cut the last line short.
static bool has_only_written_rows(const char *table, const Description *run) {
    size_t columns = 1;
    double time = NAN;
    for (; *table && *table != '\n'; table++)
        columns += *table == ',';
    for (const char *next; *table && (next = strchr(table + 1, '\n')); table = next)
        if (!table_row_is_as_written(table + 1, columns) || !decimal_scan(table + 1, '.', 0, &time))
            return false;
    if (!*table || !*run->status)
        return *table && !table[1 + strspn(table + 1, "0123456789+-.e,")];
    return !table[1] && (time == run->time || strcmp(run->status, "unstable") == 0);
}

// The probes' row is written first, so they may be one ahead.
static bool has_same_times(const char *probes, const char *totals) {
    for (;;) {
        probes += strcspn(probes, "\n"), totals += strcspn(totals, "\n");
        probes += *probes != '\0', totals += *totals != '\0';
        if (!strchr(totals, '\n'))
            return strchr(probes, '\n') == strrchr(probes, '\n');
        const size_t length = strcspn(totals, ",");
        if (strcspn(probes, ",\n") != length || strncmp(probes, totals, length) != 0)
            return false;
    }
}

static Status add_tables(Manifest *own, const Folder *folder, char *tables[2],
                         Description *description, Report *report) {
    TRY(read_text(&tables[0], folder, TOTALS_NAME, TOTALS_START, report));
    if (!tables[0])
        return STATUS_OK;
    const Status described = description_read(description, folder->path, report);
    if (described == STATUS_RESOURCE)
        return described;
    if (!strstr(tables[0], ",max_speed\n") || !has_only_written_rows(tables[0], description))
        return STATUS_OK;
    TRY(manifest_add(own, TOTALS_NAME, report));
    TRY(read_text(&tables[1], folder, PROBES_NAME, "time", report));
    return tables[1] && names_the_probes(tables[1], &description->probes) &&
                   has_only_written_rows(tables[1], description) &&
                   has_same_times(tables[1], tables[0])
               ? manifest_add(own, PROBES_NAME, report)
               : STATUS_OK;
}

// The files that a kill left half written.
static Status add_partial(Manifest *own, const Folder *folder, const char *name, const char *start,
                          Report *report) {
    char partial[FILE_NAME_SIZE + sizeof PARTIAL_SUFFIX];
    (void)snprintf(partial, sizeof partial, "%s" PARTIAL_SUFFIX, name);
    return folder_file_begins(folder, partial, start) ? manifest_add(own, partial, report)
                                                      : STATUS_OK;
}

// Gives the number that follows the last frame listed, or 0.
static Status add_series(Manifest *own, const Folder *folder, const char *series,
                         const char *extension, uint64_t *next, Report *report) {
    char start[sizeof SERIES_START + FILE_NAME_SIZE], *text = NULL;
    (void)snprintf(start, sizeof start, SERIES_START "frames/%s_", series);
    Status status = read_text(&text, folder, series_name(series, extension).text, start, report);
    *next = 0;
    if (status == STATUS_OK && text) {
        *next = strtoull(strrchr(text, '_') + 1, NULL, 10) + 1;
        status = manifest_add(own, series_name(series, extension).text, report);
    }
    free(text);
    return status;
}

typedef struct {
    FrameName *of;
    size_t count, capacity;
} FrameNames;

static int by_series(const FrameName *first, const FrameName *second) {
    const int order = strcmp(first->series, second->series);
    return order ? order : strcmp(first->extension, second->extension);
}

static int by_series_and_number(const void *a, const void *b) {
    const FrameName *first = a, *second = b;
    const int order = by_series(first, second);
    return order ? order : (first->number > second->number) - (first->number < second->number);
}

static const char *cloud_start(const char *extension) {
    return strcmp(extension, "vtu") == 0 ? VTU_START "0." : POINTS_START;
}

// A grid may have a figure's name.
static bool is_figure(const Folder *folder, const FrameName *frame) {
    bool has_name = false;
    for (FigureKind kind = 0; kind < FIGURE_KINDS; kind++)
        has_name |= strcmp(frame->series, figure_name(kind)) == 0;
    return has_name && folder_file_begins(
                           folder, frame_name(frame->series, frame->number, frame->extension).text,
                           cloud_start(frame->extension));
}

// Under a number that the run did not reach, a frame is a copy that someone has kept. The series
// may lag behind the frames, so those that follow it without a gap count too.
static Status add_listed_frames(Manifest *own, const Folder *folder, const FrameNames *frames,
                                Report *report) {
    uint64_t next = 0;
    FOR_EACH (frame, frames->of, frames->count) {
        char start[sizeof VTK_HEADER + FILE_NAME_SIZE];
        (void)snprintf(start, sizeof start, "%s", cloud_start(frame->extension));
        if (strcmp(frame->series, "particles") != 0 && strcmp(frame->series, "walls") != 0 &&
            !is_figure(folder, frame))
            (void)snprintf(start, sizeof start, VTK_HEADER GRID_TITLE, frame->series);
        if (frame == frames->of || by_series(frame - 1, frame) != 0)
            TRY(add_series(own, folder, frame->series, frame->extension, &next, report));
        const FileName name = frame_name(frame->series, frame->number, frame->extension);
        if (frame->partial) {
            TRY(add_partial(own, folder, name.text, start, report));
        } else if (own->count > 0 && frame->number <= next &&
                   folder_file_begins(folder, name.text, start)) {
            TRY(manifest_add(own, name.text, report));
            next += frame->number == next;
        }
    }
    return STATUS_OK;
}

static Status gather_frame(const FrameName *frame, void *context, Report *report) {
    FrameNames *frames = context;
    TRY(MAKE_ROOM(frames->of, frames->count, &frames->capacity, report));
    frames->of[frames->count++] = *frame;
    return STATUS_OK;
}

static Status add_frames(Manifest *own, const Folder *folder, Report *report) {
    FrameNames frames = {0};
    Status status = visit_frames(folder, gather_frame, &frames, report);
    if (status == STATUS_OK && frames.count > 0) {
        qsort(frames.of, frames.count, sizeof *frames.of, by_series_and_number);
        status = add_listed_frames(own, folder, &frames, report);
    }
    free(frames.of);
    TRY(status);
    uint64_t next = 0; // A user may have deleted all the frames to save space.
    FOR_EACH (extension, EXTENSIONS, COUNT_OF(EXTENSIONS)) {
        TRY(add_series(own, folder, "particles", *extension, &next, report));
        TRY(add_series(own, folder, "walls", *extension, &next, report));
    }
    return STATUS_OK;
}

Status recognize_output(Manifest *own, const Folder *folder, Report *report) {
    TRY(add_text(own, folder, VIEW_SCRIPT_NAME, SCRIPT_START, is_script, report));
    TRY(add_text(own, folder, SUMMARY_NAME, SUMMARY_START, is_summary, report));
    char *tables[2] = {0};
    Description description = {0};
    const Status status = add_tables(own, folder, tables, &description, report);
    free(tables[0]);
    free(tables[1]);
    description_free(&description);
    TRY(status);
    TRY(add_frames(own, folder, report));
    if (own->count == 0) // Without a run around them, the rest are someone's copies.
        return STATUS_OK;
    FOR_EACH (extension, EXTENSIONS, COUNT_OF(EXTENSIONS))
        if (folder_file_begins(folder, walls_name(*extension).text, cloud_start(*extension)))
            TRY(manifest_add(own, walls_name(*extension).text, report));
    if (picture_looks_like_spumes(folder->descriptor, PREVIEW_NAME))
        TRY(manifest_add(own, PREVIEW_NAME, report));
    TRY(add_partial(own, folder, walls_name("vtk").text, POINTS_START, report));
    return add_partial(own, folder, CHECKPOINT_NAME, RECORDS_MAGIC, report);
}

Status recognize_scene(const Folder *folder, const Simulation *simulation, bool *same,
                       Report *report) {
    json_t *earlier = NULL, *own = json_object();
    description_put(&own, simulation);
    Status status =
        own ? STATUS_OK : fail(report, STATUS_RESOURCE, "out of memory for a description");
    if (status == STATUS_OK && folder_file_begins(folder, VIEW_SCRIPT_NAME, SCRIPT_START))
        status = description_in_script(&earlier, folder->path, report);
    if (!json_object_get(earlier, "materials")) // Release 0.1.0 does not list them.
        (void)json_object_del(own, "materials");
    *same = status == STATUS_OK && json_equal(earlier, own);
    json_decref(earlier);
    json_decref(own);
    return status;
}
