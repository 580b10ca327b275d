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

static Status keep_row(void *history, const Table *table, const TableRow *row, Report *report) {
    const CurvePoint point = {row->value[COLUMN_TIME], row->value[COLUMN_VALUE]};
    return layout_has(&table->layout, COLUMN_VALUE) && isfinite(point.x)
               ? history_add(history, (CurvePoint){point.x, isfinite(point.y) ? point.y : NAN},
                             report)
               : STATUS_OK;
}

static int by_time(const void *a, const void *b) {
    const CurvePoint *first = a, *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

static Status read_columns(History *history, InputFile *file, TableForm *form, bool takes_any,
                           Report *report) {
    Table table;
    Status status = table_read(&table, file, form, keep_row, history, report);
    if (status != STATUS_RESOURCE && takes_any && !layout_has(&table.layout, COLUMN_VALUE) &&
        table.layout.width <= COLUMN_COUNT) {
        form->columns.names[COLUMN_VALUE] = "value";
        form->given = "time value";
        form->given_at = (Origin){.path = file->path, .line = 1};
        status = table_read(&table, file, form, keep_row, history, report);
        if (status == STATUS_INPUT && table.layout.width != COLUMN_COUNT)
            return fail(
                report, STATUS_INPUT,
                "%s has more than two columns, so it needs a header that names time and the probes",
                file->path);
    }
    TRY(status);
    const double start = table.layout.is_clock && history->count > 0 ? history->points->x : 0;
    for (size_t k = 0; k < history->count; k++)
        history->points[k].x -= start;
    if (history->count > 0) // Points that were read off a figure come in any order.
        qsort(history->points, history->count, sizeof *history->points, by_time);
    return STATUS_OK;
}

Status record_read(History *history, const char *path, const char *heading, const char *unit,
                   bool takes_any, Report *report) {
    TableForm form = {
        .columns = {COLUMN_COUNT, {"time", heading}, {AS_TIME, quantity_in(unit)}, NULL, by_alias},
        .key = COLUMN_TIME,
        .has_gaps = true,
        .has_others = true,
        .expected = "time and the probes, unless the file has two columns and --probe names one"};
    InputFile file;
    Format format = {0};
    Status status = input_open(&file, path, MOST_DATA_BYTES, report);
    ATTEMPT(status, format_of_file(&format, &file, report));
    ATTEMPT(status, read_columns(history, &file, &form, takes_any, report));
    input_close(&file);
    return format_explain(status, format, CONTENT_TABLE, path, report);
}
