#include "sim/study/figure.h"

#include "output/lettering.h"

#include <math.h>
#include <stdarg.h>

enum { WIDTH = 1200, HEAD = 50, ROW_HEIGHT = 250, CHART_WIDTH = 760, NOTE_HEIGHT = 20 }; // pixels

void study_row_note(StudyRow *row, Colour colour, const char *format, ...) {
    if (row->note_count == MOST_NOTES)
        return;
    Note *note = &row->notes[row->note_count++];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(note->text, sizeof note->text, format, arguments);
    va_end(arguments);
    note->colour = colour;
}

Status study_figure_open(StudyFigure *figure, const char *title, size_t rows, Report *report) {
    figure->rows = rows < MOST_STUDY_ROWS ? rows : MOST_STUDY_ROWS;
    if (rows > figure->rows)
        remark(report, "The picture shows the first %zu of %zu columns; --probe chooses others.",
               figure->rows, rows);
    TRY(canvas_open_flat(&figure->canvas, WIDTH, HEAD + ROW_HEIGHT * (int)figure->rows, report));
    canvas_text(&figure->canvas, (Pixel){24, 24}, (Lettering){14, 0, INK}, "%s", title);
    return STATUS_OK;
}

void study_figure_add(StudyFigure *figure, const StudyRow *row) {
    if (figure->drawn == figure->rows)
        return;
    const double top = HEAD + ROW_HEIGHT * (double)figure->drawn++;
    Interval times = {INFINITY, -INFINITY};
    FOR_EACH (curve, row->curves, row->curve_count)
        FOR_EACH (point, curve->points, curve->count)
            times = (Interval){fmin(times.low, point->x), fmax(times.high, point->x)};
    const Chart chart = {
        .x = {"time", "s", times.high > times.low ? times : interval_rounded(times)},
        .y = {row->column, row->unit},
        .curves = row->curves,
        .curve_count = row->curve_count};
    chart_draw(&figure->canvas, (Rectangle){10, top, CHART_WIDTH, top + ROW_HEIGHT - 6}, &chart);
    for (size_t k = 0; k < row->note_count; k++)
        canvas_text(&figure->canvas, (Pixel){CHART_WIDTH + 10, top + 40 + NOTE_HEIGHT * (double)k},
                    (Lettering){9.5, 0, row->notes[k].colour}, "%s", row->notes[k].text);
}
