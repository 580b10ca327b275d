// The tables are Spume's own, and may be wide, long and still growing, so they are streamed.
#include "sim/render/readings.h"

#include "base/decimal.h"
#include "base/memory.h"
#include "sim/input/text.h"
#include "sim/render/column_kind.h"

#include <errno.h>
#include <string.h>

typedef struct {
    Readings *readings;
    const Description *description;
    FILE *file;
    char *line;
    size_t line_size, first_plot, width;
    size_t rows, rows_in_a_stretch;
    double *cells;
} Reader;

typedef void Sorter(Reader *reader, const char *heading, size_t column);

static void add_trace(Reader *reader, const char *title, const char *unit, const char *name,
                      size_t column, bool from_start) {
    Readings *readings = reader->readings;
    Plot *plot = readings->plots + reader->first_plot;
    while (plot < readings->plots + readings->count &&
           (strcmp(plot->title, title) != 0 || plot->count == MOST_CURVES))
        plot++;
    if (plot == readings->plots + MOST_CHARTS) {
        readings->left_out++;
        return;
    }
    readings->count += plot == readings->plots + readings->count;
    (void)snprintf(plot->title, sizeof plot->title, "%s", title);
    plot->unit = unit;
    Trace *trace = &plot->traces[plot->count++];
    *trace = (Trace){.column = column, .from_start = from_start, .start = NAN};
    (void)snprintf(trace->name, sizeof trace->name, "%s", name);
}

// Probes of one column share a chart with their like.
static void sort_probe(Reader *reader, const char *heading, size_t column) {
    const ColumnKind kind = column_kind(reader->description, heading);
    const size_t length = strcspn(heading, ".");
    const bool is_total = kind.type == PROBE_TYPE_flow && heading[length];
    const bool alone = kind.type == NONE || (heading[length] && !is_total);
    if (kind.type == PROBE_TYPE_joint && strcmp(heading + length, ".speed") == 0)
        return;
    char title[NAME_SIZE + 32];
    (void)snprintf(title, sizeof title, "%.*s%s%s", alone ? (int)length : 0, heading,
                   alone && kind.type != NONE ? ": " : "", kind.quantity);
    add_trace(reader, title, kind.unit,
              heading[length] && !is_total ? heading + length + 1 : heading, column,
              kind.counts_from_start);
}

static void sort_total(Reader *reader, const char *heading, size_t column) {
    const char *unit = is_per_metre(reader->description) ? "J/m" : "J";
    if (strcmp(heading, "kinetic_energy") == 0)
        add_trace(reader, "energy", unit, "kinetic", column, false);
    else if (strcmp(heading, "potential_energy") == 0)
        add_trace(reader, "energy", unit, "potential gained", column, true);
    else if (strcmp(heading, "internal_energy") == 0)
        add_trace(reader, "energy", unit, "internal", column, false);
    else if (strcmp(heading, "max_speed") == 0 && reader->first_plot == 0)
        add_trace(reader, "speed", "m/s", "fastest particle", column, false);
}

// A row that is still being written has no line end.
static bool take_line(Reader *reader) {
    const ssize_t length = getline(&reader->line, &reader->line_size, reader->file);
    if (length <= 0 || reader->line[length - 1] != '\n')
        return false;
    reader->line[strcspn(reader->line, "\r\n")] = '\0';
    return true;
}

static Stretch joined(Stretch a, Stretch b) {
    return (Stretch){isnan(a.low.y) || b.low.y < a.low.y ? b.low : a.low,
                     isnan(a.high.y) || b.high.y > a.high.y ? b.high : a.high};
}

static void add_reading(Trace *trace, const Reader *reader, bool halve) {
    for (size_t k = 0; halve && k < MOST_STRETCHES / 2; k++)
        trace->stretches[k] = joined(trace->stretches[2 * k], trace->stretches[2 * k + 1]);
    const double value = reader->cells[trace->column];
    trace->start = isnan(trace->start) ? value : trace->start;
    const CurvePoint point = {reader->cells[0], trace->from_start ? value - trace->start : value};
    Stretch *last = &trace->stretches[reader->rows / reader->rows_in_a_stretch];
    const Stretch own = {point, point};
    *last = reader->rows % reader->rows_in_a_stretch ? joined(*last, own) : own;
}

static void take_row(Reader *reader) {
    Readings *readings = reader->readings;
    char *rest = reader->line;
    FOR_EACH (cell, reader->cells, reader->width) {
        const char *text = text_split(&rest, ',');
        if (!text || !text_is_number(text, cell))
            *cell = NAN;
    }
    if (!(reader->cells[0] >= 0))
        return;
    const bool halve = reader->rows == MOST_STRETCHES * reader->rows_in_a_stretch;
    reader->rows_in_a_stretch *= halve ? 2 : 1;
    for (size_t p = reader->first_plot; p < readings->count; p++)
        FOR_EACH (trace, readings->plots[p].traces, readings->plots[p].count)
            add_reading(trace, reader, halve);
    readings->end_time = fmax(readings->end_time, reader->cells[0]);
    reader->rows++;
}

static Curve curve_of(Trace *trace, size_t stretches) {
    size_t count = 0;
    FOR_EACH (stretch, trace->stretches, stretches) {
        const bool rises = stretch->low.x < stretch->high.x;
        trace->points[count++] = rises ? stretch->low : stretch->high;
        if (stretch->low.x != stretch->high.x)
            trace->points[count++] = rises ? stretch->high : stretch->low;
    }
    return (Curve){trace->name, trace->points, count, false};
}

static void drop_plots(Readings *readings, size_t kept) {
    while (readings->count > kept) {
        Plot *plot = &readings->plots[--readings->count];
        FOR_EACH (trace, plot->traces, plot->count) {
            free(trace->stretches);
            free(trace->points);
        }
        *plot = (Plot){0};
    }
}

static Status take_table(Reader *reader, Sorter *sort, Report *report) {
    Readings *readings = reader->readings;
    if (!take_line(reader))
        return STATUS_OK;
    char *rest = reader->line;
    for (const char *heading; (heading = text_split(&rest, ',')); reader->width++)
        if (reader->width > 0)
            sort(reader, heading, reader->width);
    if (readings->count == reader->first_plot || reader->width == 0)
        return STATUS_OK;
    TRY(NEW(reader->cells, reader->width, report));
    for (size_t p = reader->first_plot; p < readings->count; p++)
        FOR_EACH (trace, readings->plots[p].traces, readings->plots[p].count) {
            TRY(NEW(trace->stretches, MOST_STRETCHES, report));
            TRY(NEW(trace->points, 2 * MOST_STRETCHES, report));
        }
    while (take_line(reader))
        take_row(reader);
    if (reader->rows < 2 || readings->end_time == 0)
        drop_plots(readings, reader->first_plot);
    const size_t used = (reader->rows + reader->rows_in_a_stretch - 1) / reader->rows_in_a_stretch;
    for (size_t p = reader->first_plot; p < readings->count; p++)
        for (size_t k = 0; k < readings->plots[p].count; k++)
            readings->plots[p].curves[k] = curve_of(&readings->plots[p].traces[k], used);
    return STATUS_OK;
}

static Status read_table(Readings *readings, const char *folder, const char *name,
                         const Description *description, Sorter *sort, Report *report) {
    char path[PATH_SIZE];
    TRY(path_join(path, folder, name, report));
    Reader reader = {.readings = readings,
                     .description = description,
                     .file = fopen(path, "rb"),
                     .first_plot = readings->count,
                     .rows_in_a_stretch = 1};
    if (!reader.file)
        return errno == ENOENT ? STATUS_OK : file_failure(report, "read", path, errno);
    Status status = take_table(&reader, sort, report);
    if (status == STATUS_OK && ferror(reader.file))
        status = file_failure(report, "read", path, errno);
    (void)fclose(reader.file);
    free(reader.line);
    free(reader.cells);
    return status;
}

Status readings_read(Readings *readings, const char *folder, const Description *description,
                     Report *report) {
    *readings = (Readings){0};
    TRY(read_table(readings, folder, "probes.csv", description, sort_probe, report));
    const bool has_room = readings->count < 3 || readings->count == 5;
    return has_room ? read_table(readings, folder, "totals.csv", description, sort_total, report)
                    : STATUS_OK;
}

void readings_free(Readings *readings) {
    drop_plots(readings, 0);
}
