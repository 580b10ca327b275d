// A run's readings, and which of them a study takes.
#ifndef SPUME_SIM_STUDY_PROBE_TABLE_H
#define SPUME_SIM_STUDY_PROBE_TABLE_H

#include "sim/render/column_kind.h"
#include "sim/study/history.h"

// All of a run's probes.csv.
typedef struct {
    Description description;
    char *text; // which holds the names
    const char **names;
    History *columns; // without the time
    size_t count;
} ProbeTable;

// The run may still be going. Whatever this returns, probe_table_free releases the result.
Status probe_table_read(ProbeTable *table, const char *folder, Report *report);
// NULL if it has none of that name.
const History *probe_table_column(const ProbeTable *table, const char *name);
void probe_table_free(ProbeTable *table);

// Which columns a study takes, and when.
typedef struct {
    const char *const
        *probes; // each a column or a probe, perhaps with =HEADING; none stands for all
    size_t probe_count;
    Interval times;
    const char *time_heading; // in a record
} ProbeSelection;

// What a record would call the column, or NULL if it is not selected.
const char *selection_heading(const ProbeSelection *selection, const char *column);
// Fails for a name that selects none of the columns.
Status selection_check(const ProbeSelection *selection, const char *const *columns, size_t count,
                       Report *report);

#endif
