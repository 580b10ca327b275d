// Runs against measured records, or against one another.
#ifndef SPUME_SIM_STUDY_COMPARISON_H
#define SPUME_SIM_STUDY_COMPARISON_H

#include "output/json.h"
#include "sim/study/probe_table.h"

// Each path is a run's folder or a record's file. It draws the picture, and adds to the JSON array
// `differences` an object for each column, run and reference.
Status compare_runs(const char *const *paths, size_t count, const ProbeSelection *selection,
                    const char *picture, json_t **differences, Report *report);

#endif
