// The lines of a table, cut into cells.
#ifndef SPUME_SIM_INPUT_CELLS_H
#define SPUME_SIM_INPUT_CELLS_H

#include "sim/input/text.h"

enum { MOST_CELLS = 512 };

// A space stands for any run of spaces and tabs.
#define CELL_SEPARATORS ",;\t| "

typedef struct {
    const char *text; // trimmed, and without its quotes
    size_t length;
} Cell;

typedef struct {
    Cell cells[MOST_CELLS];
    int count;   // without the empty cells at its end, which are a spreadsheet's padding
    int written; // with them
} Row;

// Cuts the next row off `*text`, in place, and adds its lines to `*line`. A row has several where a
// quoted cell holds a line break. Gives NULL once `*text` is used up.
char *row_take(char **text, int *line);
// What follows the mark, if the row is a comment; otherwise NULL.
const char *row_comment(const char *text);
// False if the row is too wide.
bool row_cut(Row *row, const char *text, char separator);

// An empty one, beyond the row's end.
static inline Cell row_cell(const Row *row, int k) {
    return k < row->count ? row->cells[k] : (Cell){"", 0};
}

Cell cell_between(const char *text, const char *end);
// With a decimal point or a decimal comma.
bool cell_is_number(Cell cell);
// Empty, or one of the words that programs write for a missing number, such as nan.
bool cell_is_gap(Cell cell);
// Reads 14:03:07.25 or 03:07.25, perhaps after a date such as 2024-05-17, as seconds. Any other
// form of date is left out, so the time falls back at midnight.
bool cell_is_clock_time(Cell cell, double *seconds);

// For %.*s in a message.
#define CELL_SHOWN(cell) (int)((cell).length < 60 ? (cell).length : 60), (cell).text

#endif
