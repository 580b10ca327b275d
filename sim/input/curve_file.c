#include "sim/input/curve_file.h"

#include "base/memory.h"
#include "sim/input/formats.h"
#include "sim/input/table.h"

#include <string.h>

enum { COLUMN_X, COLUMN_Y, COLUMN_COUNT };

static int among(const char *name, const char *const *names, int column) {
    for (; *names; names++)
        if (strcmp(name, *names) == 0)
            return column;
    return NOT_A_COLUMN;
}

static int signal_by_name(const char *name) {
    return strcmp(name, "value") == 0 ? COLUMN_Y : among(name, STEMS("time", "t"), COLUMN_X);
}

static int signal_by_alias(const char *name) {
    const char *const *stems =
        STEMS("", "force", "f", "load", "torque", "moment", "m", "pressure", "p", "traction",
              "stress", "move", "displacement", "disp", "u", "d", "position", "flow", "flowrate",
              "inflow", "discharge", "q", "level", "waterlevel", "stage", "tide", "elevation",
              "height", "h", "eta");
    if (*name && among(name, stems, COLUMN_Y) == COLUMN_Y)
        return COLUMN_Y;
    return axis_beside_stem(name, stems) != NOT_A_COLUMN
               ? COLUMN_Y
               : among(name, STEMS("elapsed", "elapsedtime"), COLUMN_X);
}

static int hardening_by_name(const char *name) {
    return strcmp(name, "stress") == 0 ? COLUMN_Y : among(name, STEMS("plasticstrain"), COLUMN_X);
}

static int hardening_by_alias(const char *name) {
    if (among(name, STEMS("truestress", "yieldstress", "flowstress", "yield", "sigma", "sig"),
              COLUMN_Y) == COLUMN_Y)
        return COLUMN_Y;
    return among(name,
                 STEMS("strain", "trueplasticstrain", "equivalentplasticstrain",
                       "effectiveplasticstrain", "peeq", "eps", "epsp", "epspl", "ep", "epsilon",
                       "epsilonp"),
                 COLUMN_X);
}

typedef struct {
    Polyline *curve;
    size_t capacity;
    const char *path;
    int first_line;
} Recorder;

static Status keep_row(void *context, const Table *table, const TableRow *row, Report *report) {
    Recorder *recorder = context;
    Polyline *curve = recorder->curve;
    const TableForm *form = table->layout.form;
    const Origin origin = {.path = recorder->path, .line = row->line};
    const Knot knot = {row->value[COLUMN_X], row->value[COLUMN_Y]};
    const Knot *last = curve->count > 0 ? &curve->knots[curve->count - 1] : NULL;
    if (!layout_has(&table->layout, COLUMN_Y))
        return fail_at(report, (Origin){.path = recorder->path, .line = table->layout.header_line},
                       "a column is missing; a header must name %s", form->expected);
    if (last && knot.x == last->x && knot.y == last->y)
        return STATUS_OK;
    if (last && knot.x <= last->x)
        return fail_at(report, origin, "%s %.15g follows %.15g; it must rise from row to row",
                       form->columns.names[COLUMN_X], knot.x, last->x);
    recorder->first_line = last ? recorder->first_line : row->line;
    TRY(MAKE_ROOM(curve->knots, curve->count, &recorder->capacity, report));
    curve->knots[curve->count++] = knot;
    return STATUS_OK;
}

// `first` is set to the place of the first row.
static Status curve_read(Polyline *curve, InputFile *file, const TableForm *form, Origin *first,
                         Report *report) {
    Format format;
    TRY(format_of_file(&format, file, report));
    Table table;
    Recorder recorder = {.curve = curve, .path = file->path};
    const Status status = table_read(&table, file, form, keep_row, &recorder, report);
    *first = (Origin){.path = file->path, .line = recorder.first_line};
    return format_explain(status, format, CONTENT_TABLE, file->path, report);
}

Status signal_read(Polyline *curve, InputFile *file, const char *key, Quantity quantity,
                   Report *report) {
    const TableForm form = {.columns = {COLUMN_COUNT,
                                        {"time", "value"},
                                        {AS_TIME, quantity},
                                        signal_by_name,
                                        signal_by_alias},
                            .key = COLUMN_X,
                            .bare_columns = COLUMN_COUNT,
                            .expected = "time and value"};
    Origin first;
    TRY(curve_read(curve, file, &form, &first, report));
    if (curve->knots[0].x > 0 && curve->knots[0].y != 0)
        remark(report,
               "%s:%d: the times begin at %.15g s, so until then '%s' keeps this row's value",
               first.path, first.line, curve->knots[0].x, key);
    return STATUS_OK;
}

Status hardening_read(Polyline *curve, InputFile *file, Report *report) {
    const TableForm form = {.columns = {COLUMN_COUNT,
                                        {"plastic_strain", "stress"},
                                        {AS_NUMBER, AS_PRESSURE},
                                        hardening_by_name,
                                        hardening_by_alias},
                            .key = COLUMN_X,
                            .bare_columns = COLUMN_COUNT,
                            .expected = "plastic_strain and stress"};
    Origin first;
    TRY(curve_read(curve, file, &form, &first, report));
    if (curve->knots[0].x != 0 || curve->knots[0].y <= 0)
        return fail_at(report, first,
                       "the first row must hold a plastic strain of 0, and then the stress at "
                       "which it first yields. "
                       "If these are total strains, take stress / youngs_modulus off each, and "
                       "leave out the elastic rows");
    FOR_EACH (knot, curve->knots, curve->count)
        if (knot->y <= 0)
            return fail_at(report, first, "the stress at a plastic strain of %g is not above 0",
                           knot->x);
    return STATUS_OK;
}
