// A table of numbers in CSV, as programs and spreadsheets save it.
#ifndef SPUME_SIM_INPUT_TABLE_H
#define SPUME_SIM_INPUT_TABLE_H

#include "sim/input/text.h"
#include "sim/input/units.h"

enum { MOST_TABLE_COLUMNS = 6, NOT_A_COLUMN = -1 };

// The columns that a reader knows. Others are skipped, with a remark.
typedef struct {
    int count;
    const char *names[MOST_TABLE_COLUMNS];
    Quantity quantities[MOST_TABLE_COLUMNS];
    // A heading arrives without its unit, in lower case, and as letters and digits alone.
    int (*column_of)(const char *heading);
    int key;              // the header is the first row that names this column and another
    int bare_columns;     // without a header, the rows may hold this many of the first, or one less
    const char *expected; // for a message: "time and any of ..."
} TableForm;

typedef struct {
    double value[MOST_TABLE_COLUMNS]; // in each quantity's own unit; 0 where there is no column
    int line;
    double way; // how far through the file it is, in [0, 1)
} TableRow;

typedef struct {
    bool has[MOST_TABLE_COLUMNS];
    size_t count;
    int header_line;
} Table;

// Is handed each row as it is read, when `table` has the header and counts the earlier rows.
typedef Status RowTaker(void *context, const Table *table, const TableRow *row, Report *report);

Status table_read(Table *table, InputFile *file, const TableForm *form, RowTaker *take,
                  void *context, Report *report);

#endif
