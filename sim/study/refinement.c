#include "sim/study/refinement.h"

#include "base/memory.h"
#include "sim/render/picture_file.h"
#include "sim/study/figure.h"

#include <string.h>

#define NEGLIGIBLE_SHARE 1e-3
#define WARNING_INK ((Colour){190, 40, 45})
#define QUIET_INK ((Colour){100, 106, 116})

static const History *curve_of(const Refinement *study, int level, const char *name) {
    static const History none = {0};
    const History *curve = probe_table_column(&study->tables[level], name);
    return curve ? curve : &none;
}

// Against the spacing for a place, and otherwise against the probe's largest component: one that
// symmetry keeps at zero holds only rounding.
static double negligible_change(const Refinement *study, const char *name, ColumnKind kind) {
    const ProbeTable *table = &study->tables[LEVELS - 1];
    const size_t length = strcspn(name, ".") + 1;
    double largest = 0;
    if (strcmp(kind.unit, "m") == 0)
        return NEGLIGIBLE_SHARE * study->spacings[LEVELS - 1];
    for (size_t c = 0; c < table->count; c++)
        if (strncmp(table->names[c], name, length) == 0 && *kind.unit &&
            strcmp(column_kind(&table->description, table->names[c]).unit, kind.unit) == 0)
            FOR_EACH (point, table->columns[c].points,
                      strcmp(table->names[c], name) ? table->columns[c].count : 0)
                largest = fmax(largest, fabs(point->y));
    return NEGLIGIBLE_SHARE * largest;
}

Status refinement_judge(Refinement *study, Report *report) {
    for (int level = 0; level < LEVELS; level++)
        TRY(probe_table_read(&study->tables[level], study->folders[level], report));
    const ProbeTable *finest = &study->tables[LEVELS - 1];
    TRY(NEW(study->columns, finest->count, report));
    FOR_EACH (name, finest->names, finest->count) {
        if (!selection_heading(&study->selection, *name))
            continue;
        const History *const curves[] = {curve_of(study, 0, *name), curve_of(study, 1, *name),
                                         curve_of(study, 2, *name)};
        if (history_within(curves[2], study->selection.times).count < 2)
            return fail(report, STATUS_INPUT,
                        "the runs have fewer than two readings in those times");
        const ColumnKind kind = column_kind(&finest->description, *name);
        const Datum datum = kind.counts_from_start        ? DATUM_START
                            : strcmp(kind.unit, "m") == 0 ? DATUM_LEVEL
                                                          : DATUM_ZERO;
        study->columns[study->count++] =
            (RefinedColumn){*name, kind,
                            convergence_of(curves, study->spacings, study->selection.times, datum,
                                           negligible_change(study, *name, kind))};
    }
    return STATUS_OK;
}

static int digits_to_show(double value, double step) {
    return value != 0 && step > 0
               ? (int)fmin(fmax(floor(log10(fabs(value))) - floor(log10(step)) + 2, 2), 12)
               : 4;
}

int estimate_digits(const Estimate *estimate) {
    const double *values = estimate->values;
    return (int)fmax(
        digits_to_show(values[2], fmax(fabs(values[2] - values[1]), 1e-7 * fabs(values[2]))), 4);
}

EstimateText estimate_text(const Estimate *estimate) {
    EstimateText text;
    const double value = estimate->values[LEVELS - 1], error = estimate->error;
    if (isnan(error))
        (void)snprintf(text.text, sizeof text.text, "%.4g", value);
    else if (error >= 1e-7 && fmax(fabs(value), error) < 1e8) {
        const int decimals = (int)fmax(1 - floor(log10(error)), 0);
        (void)snprintf(text.text, sizeof text.text, "%.*f +- %.*f", decimals, value, decimals,
                       error);
    } else
        (void)snprintf(text.text, sizeof text.text, "%.*g +- %.2g", digits_to_show(value, error),
                       value, error);
    return text;
}

static void add_notes(StudyRow *row, const Convergence *found) {
    for (Statistic s = 0; s < STATISTIC_COUNT; s++) {
        const Estimate *estimate = &found->of[s];
        study_row_note(row, INK, "%s: %s %s%s", statistic_name(s), estimate_text(estimate).text,
                       row->unit, s == STATISTIC_INTEGRAL ? " s" : "");
        if (estimate->verdict == VERDICT_CONVERGES)
            study_row_note(row, QUIET_INK, "    of order %.1f", estimate->order);
        else
            study_row_note(row, isnan(estimate->error) ? WARNING_INK : QUIET_INK, "    %s",
                           verdict_reason(estimate->verdict));
    }
}

Status refinement_draw(const Refinement *study, const char *path, Report *report) {
    char title[NAME_SIZE + 32], names[LEVELS][32];
    (void)snprintf(title, sizeof title, "%s at three spacings", study->tables->description.title);
    StudyFigure figure = {0};
    Status status = study_figure_open(&figure, title, study->count, report);
    FOR_EACH (column, study->columns, status == STATUS_OK ? study->count : 0) {
        Curve curves[LEVELS];
        for (int level = 0; level < LEVELS; level++) {
            const History part =
                history_within(curve_of(study, level, column->name), study->selection.times);
            (void)snprintf(names[level], sizeof names[level], "%g m", study->spacings[level]);
            curves[level] = (Curve){names[level], part.points, part.count, false};
        }
        StudyRow row = {column->name, column->kind.unit, curves, .curve_count = LEVELS};
        add_notes(&row, &column->found);
        study_figure_add(&figure, &row);
    }
    ATTEMPT(status, picture_save(&figure.canvas, path, report));
    canvas_free(&figure.canvas);
    return status;
}

static json_t *numbers_json(const double *numbers, size_t count) {
    json_t *array = json_array();
    FOR_EACH (number, numbers, count)
        json_append(&array, json_double(*number));
    return array;
}

static json_t *estimate_json(const Estimate *estimate) {
    const double *values = estimate->values,
                 changes[] = {values[1] - values[0], values[2] - values[1]};
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:s, s:s}", "values", numbers_json(values, LEVELS),
        "changes", numbers_json(changes, LEVELS - 1), "order", json_double(estimate->order),
        "value", json_double(values[2]), "error", json_double(estimate->error), "spacing_error",
        json_double(estimate->spacing_error), "extrapolated", json_double(estimate->extrapolated),
        "verdict", verdict_name(estimate->verdict), "reason", verdict_reason(estimate->verdict));
}

json_t *refinement_json(const Refinement *study) {
    json_t *probes = json_array(), *runs = json_array();
    for (int level = 0; level < LEVELS; level++)
        json_append(&runs, json_text(study->folders[level]));
    FOR_EACH (column, study->columns, study->count) {
        json_t *probe = json_pack(
            "{s:o, s:s, s:o, s:b, s:o}", "name", json_text(column->name), "unit", column->kind.unit,
            "rms_changes", numbers_json(column->found.rms_changes, LEVELS - 1), "chaotic",
            column->found.is_chaotic, "missing_share", json_double(column->found.missing_share));
        for (Statistic s = 0; s < STATISTIC_COUNT; s++)
            json_put(&probe, statistic_name(s), estimate_json(&column->found.of[s]));
        json_append(&probes, probe);
    }
    return json_pack("{s:o, s:o, s:o}", "spacings", numbers_json(study->spacings, LEVELS), "runs",
                     runs, "probes", probes);
}

void refinement_free(Refinement *study) {
    for (int level = 0; level < LEVELS; level++)
        probe_table_free(&study->tables[level]);
    free(study->columns);
}
