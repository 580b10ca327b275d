#include "sim/study/comparison.h"

#include "base/memory.h"
#include "sim/input/text.h"
#include "sim/render/picture_file.h"
#include "sim/study/figure.h"
#include "sim/study/record.h"

#include <string.h>

enum { MOST_DOTS = 200, LABEL_SIZE = 96 };

typedef struct {
    const char *path;
    char label[LABEL_SIZE];
    bool is_run;
    ProbeTable table;
    History *measured; // a record's, for each of the comparison's columns
} DataSet;

typedef struct {
    const ProbeSelection *selection;
    DataSet *sets;
    size_t count, records;
    const char **columns;
    size_t column_count, capacity;
    Curve *curves; // room for one from each set
    StudyFigure figure;
    json_t **differences;
    bool has_compared;
} Comparison;

// The last part of its path, unless another set ends likewise.
static void label_set(DataSet *set, const char *const *paths, size_t count) {
    size_t end = strlen(set->path);
    while (end > 1 && set->path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start > 0 && set->path[start - 1] != '/')
        start--;
    (void)snprintf(set->label, LABEL_SIZE, "%.*s", (int)(end - start), set->path + start);
    int alike = 0;
    FOR_EACH (path, paths, count) {
        const char *found = strstr(*path, set->label);
        alike += found && !found[end - start + strspn(found + end - start, "/")];
    }
    if (alike > 1)
        (void)snprintf(set->label, LABEL_SIZE, "%s", set->path);
}

static const History *history_of(const Comparison *comparison, const DataSet *set, size_t column) {
    if (set->is_run)
        return probe_table_column(&set->table, comparison->columns[column]);
    return set->measured[column].count > 0 ? &set->measured[column] : NULL;
}

static const char *unit_of(const Comparison *comparison, const char *column) {
    FOR_EACH (set, comparison->sets, comparison->count)
        if (probe_table_column(&set->table, column))
            return column_kind(&set->table.description, column).unit;
    return "";
}

static Status add_columns(Comparison *comparison, const ProbeTable *table, Report *report) {
    FOR_EACH (name, table->names, table->count) {
        bool is_new = true;
        FOR_EACH (known, comparison->columns, comparison->column_count)
            is_new &= strcmp(*known, *name) != 0;
        TRY(MAKE_ROOM(comparison->columns, comparison->column_count, &comparison->capacity,
                      report));
        if (is_new)
            comparison->columns[comparison->column_count++] = *name;
    }
    return STATUS_OK;
}

static Status read_runs(Comparison *comparison, const char *const *paths, Report *report) {
    for (size_t s = 0; s < comparison->count; s++) {
        DataSet *set = &comparison->sets[s];
        struct stat found;
        if (stat(paths[s], &found) != 0)
            return fail_to_open(paths[s], report);
        *set = (DataSet){paths[s], .is_run = S_ISDIR(found.st_mode)};
        label_set(set, paths, comparison->count);
        comparison->records += !set->is_run;
        if (!set->is_run)
            continue;
        TRY(probe_table_read(&set->table, set->path, report));
        TRY(add_columns(comparison, &set->table, report));
        if (set->table.count == 0)
            return fail(report, STATUS_INPUT,
                        "%s has no probes to compare; add a [probe] to its scene", set->path);
        if (strcmp(set->table.description.status, "unstable") == 0)
            remark(report, "Warning: %s became unstable at t = %g s.", set->path,
                   set->table.description.time);
    }
    if (comparison->records == comparison->count)
        return fail(report, STATUS_INPUT, "give at least one run's folder, beside the records");
    TRY(selection_check(comparison->selection, comparison->columns, comparison->column_count,
                        report));
    size_t kept = 0;
    FOR_EACH (column, comparison->columns, comparison->column_count)
        if (selection_heading(comparison->selection, *column))
            comparison->columns[kept++] = *column;
    comparison->column_count = kept;
    return STATUS_OK;
}

static Status read_record(const Comparison *comparison, DataSet *set, Report *report) {
    WordList headings = {0};
    RecordColumn wanted = {.time_heading = comparison->selection->time_heading};
    bool has_any = false;
    TRY(NEW(set->measured, comparison->column_count, report));
    for (size_t c = 0; c < comparison->column_count; c++) {
        const char *column = comparison->columns[c],
                   *heading = selection_heading(comparison->selection, column);
        wanted.heading = heading, wanted.unit = unit_of(comparison, column);
        wanted.takes_any = comparison->column_count == 1 && heading == column;
        TRY(record_read(&set->measured[c], set->path, &wanted, report));
        word_list_add(&headings, heading);
        has_any |= set->measured[c].count > 0;
        if (heading != column && set->measured[c].count == 0)
            remark(report, "Warning: %s has no column '%s'.", set->path, heading);
    }
    if (wanted.backward_line)
        remark(report,
               "Warning: %s:%d: the time goes back here. All the rows are taken as one record, in "
               "the order of their times.",
               set->path, wanted.backward_line);
    return has_any
               ? STATUS_OK
               : fail(report, STATUS_INPUT,
                      "%s has no column for any of: %s. Head its columns so, or pair "
                      "each with its probe, as in --probe '%s=ITS HEADING'",
                      set->path, headings.text, comparison->columns ? *comparison->columns : "");
}

// At the reference's own times, since nothing is known between them.
static void add_difference(Comparison *comparison, StudyRow *row, size_t column, const DataSet *run,
                           const DataSet *reference, Report *report) {
    const History *own = history_of(comparison, run, column);
    const History other =
        history_within(history_of(comparison, reference, column), comparison->selection->times);
    double count = 0, sum = 0, squares = 0, own_squares = 0, largest = NAN;
    Interval times = {NAN, NAN};
    FOR_EACH (point, other.points, other.count) {
        const double difference = history_at(own, point->x) - point->y;
        if (isnan(difference))
            continue;
        count++, sum += difference, squares += difference * difference,
            own_squares += point->y * point->y;
        largest = fmax(largest, fabs(difference));
        times = (Interval){fmin(times.low, point->x), point->x};
    }
    comparison->has_compared |= count > 0;
    if (count == 0)
        remark(report, "Warning: %s and %s have no readings of %s at the same times.", run->path,
               reference->path, row->column);
    else
        study_row_note(row, INK, "%.40s - %.40s: rms %.3g %s", run->label, reference->label,
                       sqrt(squares / count), row->unit);
    json_append(comparison->differences,
                json_pack("{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:I, s:o, s:o}", "probe",
                          json_text(row->column), "unit", row->unit, "run", json_text(run->path),
                          "reference", json_text(reference->path), "rms",
                          json_double(sqrt(squares / count)), "relative_rms",
                          json_double(sqrt(squares / own_squares)), "mean",
                          json_double(sum / count), "largest", json_double(largest), "samples",
                          (json_int_t)count, "from", json_double(times.low), "to",
                          json_double(times.high)));
}

// The records are the references. Where none has the column, the first run that does is.
static void compare_column(Comparison *comparison, size_t column, Report *report) {
    StudyRow row = {comparison->columns[column], unit_of(comparison, comparison->columns[column]),
                    .curves = comparison->curves};
    const DataSet *first_run = NULL;
    Interval shown = {INFINITY, -INFINITY};
    bool is_measured = false;
    FOR_EACH (set, comparison->sets, comparison->count) {
        const History *history = history_of(comparison, set, column);
        is_measured |= history && !set->is_run;
        if (!history || !set->is_run || history->count == 0)
            continue;
        first_run = first_run ? first_run : set;
        shown = (Interval){fmin(shown.low, history->points->x),
                           fmax(shown.high, history->points[history->count - 1].x)};
    }
    shown = (Interval){fmax(shown.low, comparison->selection->times.low),
                       fmin(shown.high, comparison->selection->times.high)};
    FOR_EACH (set, comparison->sets, comparison->count) {
        if (!history_of(comparison, set, column))
            continue;
        const History part = history_within(history_of(comparison, set, column), shown);
        comparison->curves[row.curve_count++] =
            (Curve){set->label, part.points, part.count, !set->is_run && part.count <= MOST_DOTS};
        FOR_EACH (reference, comparison->sets, set->is_run ? comparison->count : 0)
            if (reference != set && history_of(comparison, reference, column) &&
                (is_measured ? !reference->is_run : reference == first_run))
                add_difference(comparison, &row, column, set, reference, report);
    }
    study_figure_add(&comparison->figure, &row);
}

static Status compare_all(Comparison *comparison, const char *const *paths, size_t count,
                          const char *picture, Report *report) {
    TRY(NEW(comparison->sets, count, report));
    comparison->count = count;
    TRY(NEW(comparison->curves, count, report));
    TRY(read_runs(comparison, paths, report));
    for (size_t s = 0; s < count; s++)
        if (!comparison->sets[s].is_run)
            TRY(read_record(comparison, &comparison->sets[s], report));
    TRY(study_figure_open(&comparison->figure, comparison->records ? "Runs and records" : "Runs",
                          comparison->column_count, report));
    for (size_t c = 0; c < comparison->column_count; c++)
        compare_column(comparison, c, report);
    if (count > 1 && !comparison->has_compared)
        return fail(report, STATUS_INPUT,
                    "nothing can be compared: no two of these have readings of the same probe at "
                    "the same times");
    return picture_save(&comparison->figure.canvas, picture, report);
}

Status compare_runs(const char *const *paths, size_t count, const ProbeSelection *selection,
                    const char *picture, json_t **differences, Report *report) {
    Comparison comparison = {selection, .differences = differences};
    const Status status = compare_all(&comparison, paths, count, picture, report);
    for (DataSet *set = comparison.sets; set < comparison.sets + comparison.count; set++) {
        FOR_EACH (history, set->measured, set->measured ? comparison.column_count : 0)
            free(history->points);
        free(set->measured);
        probe_table_free(&set->table);
    }
    free(comparison.sets);
    free((void *)comparison.columns);
    free(comparison.curves);
    canvas_free(&comparison.figure.canvas);
    return status;
}
