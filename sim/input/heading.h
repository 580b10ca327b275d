// What the heading of a column or the name of an array says: a name, and perhaps a unit.
#ifndef SPUME_SIM_INPUT_HEADING_H
#define SPUME_SIM_INPUT_HEADING_H

#include "sim/input/cells.h"
#include "sim/input/units.h"

enum { MOST_TABLE_COLUMNS = 6, NOT_A_COLUMN = -1, HEADING_SIZE = 64 };

// A name arrives without its unit, in lower case, and as letters and digits alone.
typedef int ColumnFinder(const char *name);

// The columns that a reader knows.
typedef struct {
    int count;
    const char *names[MOST_TABLE_COLUMNS];
    Quantity quantities[MOST_TABLE_COLUMNS];
    // Without the first, the names themselves count. An alias is what other programs call a column.
    ColumnFinder *by_name, *by_alias;
} ColumnSet;

// Where two headings mean the same column, the one that comes first here is read.
typedef enum { MATCH_NAME, MATCH_NAME_AND_UNIT, MATCH_ALIAS, MATCH_NONE } Match;

typedef struct {
    char name[HEADING_SIZE];
    int column; // or NOT_A_COLUMN
    Match match;
    Cell unit; // perhaps empty; one in brackets has not been checked
} Heading;

// Takes a unit in brackets, as in "x (mm)", or at the end, as in "x_mm", "x/mm" and "x in mm".
Heading heading_read(Cell cell, const ColumnSet *columns);
// The unit in the heading of a column that is known to hold `quantity`, whatever its name.
Cell heading_unit(Cell cell, Quantity quantity);
bool cell_is_unit(Cell cell, Quantity quantity);

// The axis, from 0 to 2, in a name such as "posx", "pos0" or "xpos" whose other part is one of the
// stems; or NOT_A_COLUMN. The stems end in NULL.
int axis_after_stem(const char *name, const char *const *stems);
int axis_beside_stem(const char *name, const char *const *stems);

#define STEMS(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
