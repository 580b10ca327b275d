// A study's picture: a row for each column, with its curves and some lines of text.
#ifndef SPUME_SIM_STUDY_FIGURE_H
#define SPUME_SIM_STUDY_FIGURE_H

#include "sim/study/history.h"

enum { MOST_STUDY_ROWS = 24, MOST_NOTES = 10, NOTE_SIZE = 192 };

typedef struct {
    char text[NOTE_SIZE];
    Colour colour;
} Note;

typedef struct {
    const char *column, *unit;
    const Curve *curves;
    size_t curve_count;
    Note notes[MOST_NOTES];
    size_t note_count;
} StudyRow;

// Start from a zeroed one, and free its canvas.
typedef struct {
    Canvas canvas;
    size_t rows, drawn;
} StudyFigure;

// Those beyond the most are left out.
void study_row_note(StudyRow *row, Colour colour, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Likewise.
Status study_figure_open(StudyFigure *figure, const char *title, size_t rows, Report *report);
void study_figure_add(StudyFigure *figure, const StudyRow *row);

#endif
