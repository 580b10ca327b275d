#include "sim/study/record.h"

#include "sim/input/formats.h"
#include "sim/input/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMN_TIME, COLUMN_VALUE, COLUMN_COUNT };

static int by_alias(const char *name) {
    for (const char *const *alias = STEMS("t", "elapsed", "elapsedtime", "timestamp"); *alias;
         alias++)
        if (strcmp(name, *alias) == 0)
            return COLUMN_TIME;
    return NOT_A_COLUMN;
}

static Quantity quantity_in(const char *unit) {
    static const Quantity quantities[] = {
#define X(name, ...) AS_##name,
        QUANTITIES(X)
#undef X
    };
    FOR_EACH (quantity, quantities, COUNT_OF(quantities))
        if (strcmp(quantity_unit(*quantity), unit) == 0)
            return *quantity;
    return strcmp(unit, "N m/m") == 0 ? AS_FORCE : AS_NUMBER;
}

typedef struct {
    History *history;
    RecordColumn *column;
} Recorder;

static Status keep_row(void *context, const Table *table, const TableRow *row, Report *report) {
    const Recorder *recorder = context;
    History *history = recorder->history;
    const double time = row->value[COLUMN_TIME], value = row->value[COLUMN_VALUE];
    if (!layout_has(&table->layout, COLUMN_VALUE) || !isfinite(time))
        return STATUS_OK;
    if (history->count > 0 && time < history->points[history->count - 1].x &&
        !recorder->column->backward_line)
        recorder->column->backward_line = row->line;
    return history_add(history, (CurvePoint){time, isfinite(value) ? value : NAN}, report);
}

static int by_time(const void *a, const void *b) {
    const CurvePoint *first = a, *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

// Nothing in the file confirms this reading, so the user is told of it.
static Status read_any(Table *table, InputFile *file, TableForm *form, Recorder *recorder,
                       Report *report) {
    const bool is_swapped =
        layout_has(&table->layout, COLUMN_TIME) && table->layout.column_at[1] == COLUMN_TIME;
    form->columns.names[COLUMN_TIME] = "time", form->columns.names[COLUMN_VALUE] = "value";
    form->given = is_swapped ? "value time" : "time value";
    form->given_at = (Origin){.path = file->path, .line = 1};
    const Status status = table_read(table, file, form, keep_row, recorder, report);
    if (status == STATUS_INPUT && table->layout.width != COLUMN_COUNT)
        return fail(report, STATUS_INPUT,
                    "%s has more than two columns, so it needs a header that names %s", file->path,
                    form->expected);
    TRY(status);
    const char *time_unit = table->layout.columns[COLUMN_TIME].unit_text,
               *unit = table->layout.columns[COLUMN_VALUE].unit_text;
    unit = *unit ? unit : recorder->column->unit;
    remark(report, "%s: its %s column is taken for the time in %s, and the other for %s%s%s.",
           file->path, is_swapped ? "second" : "first", *time_unit ? time_unit : "s",
           recorder->column->heading, *unit ? " in " : "", unit);
    return STATUS_OK;
}

static Status read_columns(Recorder *recorder, InputFile *file, Report *report) {
    const RecordColumn *column = recorder->column;
    History *history = recorder->history;
    TableForm form = {.columns = {COLUMN_COUNT,
                                  {column->time_heading, column->heading},
                                  {AS_TIME, quantity_in(column->unit)},
                                  NULL,
                                  by_alias},
                      .key = COLUMN_TIME,
                      .has_gaps = true,
                      .has_others = true,
                      .expected = "the time and the probes; --probe time=HEADING and --probe "
                                  "NAME=HEADING give other headings"};
    Table table;
    Status status = table_read(&table, file, &form, keep_row, recorder, report);
    if (status != STATUS_RESOURCE && column->takes_any &&
        !layout_has(&table.layout, COLUMN_VALUE) && table.layout.width <= COLUMN_COUNT)
        status = read_any(&table, file, &form, recorder, report);
    TRY(status);
    if (history->count == 0)
        return STATUS_OK;
    const double start = table.layout.is_clock ? history->points->x : 0;
    for (size_t k = 0; k < history->count; k++)
        history->points[k].x -= start;
    qsort(history->points, history->count, sizeof *history->points, by_time);
    return STATUS_OK;
}

Status record_read(History *history, const char *path, RecordColumn *column, Report *report) {
    InputFile file;
    Format format = {0};
    Status status = input_open(&file, path, MOST_DATA_BYTES, report);
    ATTEMPT(status, format_of_file(&format, &file, report));
    ATTEMPT(status, read_columns(&(Recorder){history, column}, &file, report));
    input_close(&file);
    return format_explain(status, format, CONTENT_TABLE, path, report);
}
