// A measured record: a table of time and readings, as a logger or a spreadsheet saves it.
#ifndef SPUME_SIM_STUDY_RECORD_H
#define SPUME_SIM_STUDY_RECORD_H

#include "sim/study/history.h"

// Reads the column with this heading, into `unit`. The history stays empty if there is none, unless
// `takes_any` and the file has just two columns. Whatever this returns, the caller frees the
// points.
Status record_read(History *history, const char *path, const char *heading, const char *unit,
                   bool takes_any, Report *report);

#endif
