// Which cell of a table's rows holds which column, and in which unit.
#ifndef SPUME_SIM_INPUT_LAYOUT_H
#define SPUME_SIM_INPUT_LAYOUT_H

#include "sim/input/heading.h"

// What a reader wants of a table.
typedef struct {
    ColumnSet columns;
    int key;          // a header is a row that names this column
    int bare_columns; // without a header, the rows may hold this many of the first, or one less
    bool names_bar_aliases; // beside a column under its own name, only the key may have an alias
    bool has_gaps;          // a cell may say nan or NA, or be empty, and is then NaN
    bool has_others;        // its other columns are passed over in silence
    const char *expected;   // for a message: "time and any of ..."

    // The rest is for a table whose columns a scene can name, with its key 'columns'.
    const char *given;    // that key's value, or NULL
    Origin given_at;      // and its place
    ColumnFinder *likely; // what a heading suggests; NULL if a scene cannot name the columns
    int likeliest;        // the column to propose where nothing suggests one
} TableForm;

enum { UNIT_TEXT_SIZE = 48, LAYOUT_TEXT_SIZE = 2 * MOST_CELLS + 512 };

typedef struct {
    bool is_present, has_alias;
    Unit unit;
    char unit_text[UNIT_TEXT_SIZE]; // empty while none is stated
    // Of a column with no unit: one that a title or a comment mentions, and on which line.
    char hint[UNIT_TEXT_SIZE];
    int hint_line;
    bool hint_is_firm; // as in "lengths in mm", rather than "converted from mm"
} Column;

typedef struct {
    const TableForm *form;
    char separator;
    int width, column_at[MOST_CELLS]; // the form's column for each cell, or NOT_A_COLUMN
    Column columns[MOST_TABLE_COLUMNS];
    bool is_clock;    // its times are to be counted from the first row
    bool is_numbered; // a row 0,1,2 was passed over as its header
    int header_line;  // or that of the first row, if there is no header
} Layout;

static inline bool layout_has(const Layout *layout, int column) {
    return layout->columns[column].is_present;
}

// Forgets all columns.
void layout_reset(Layout *layout, int width);
void layout_place(Layout *layout, int cell, int column);
// The number of cells up to the last one that is read.
int layout_needed(const Layout *layout);
// The message of a failure has no origin.
Status layout_set_unit(Layout *layout, int column, Cell unit, Report *report);

// From the form's `given`.
Status layout_parse(Layout *layout, Report *report);

typedef struct {
    char text[LAYOUT_TEXT_SIZE];
} LayoutText;

// As a value for the key 'columns'. A hint stands in for a unit that is not stated.
LayoutText layout_text(const Layout *layout);

#endif
