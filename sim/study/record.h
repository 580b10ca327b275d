// A measured record: a table of time and readings, as a logger or a spreadsheet saves it.
#ifndef SPUME_SIM_STUDY_RECORD_H
#define SPUME_SIM_STUDY_RECORD_H

#include "sim/study/history.h"

typedef struct {
    const char *time_heading, *heading;
    const char *unit;  // to read it into
    bool takes_any;    // of a file with just two columns, whatever their headings
    int backward_line; // gets the first whose time lies before an earlier row's, or stays 0
} RecordColumn;

// The history stays empty if there is no such column. Whatever this returns, the caller frees the
// points.
Status record_read(History *history, const char *path, RecordColumn *column, Report *report);

#endif
