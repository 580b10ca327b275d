// A study of three finished runs that differ only in their spacing.
#ifndef SPUME_SIM_STUDY_REFINEMENT_H
#define SPUME_SIM_STUDY_REFINEMENT_H

#include "output/json.h"
#include "sim/study/convergence.h"
#include "sim/study/probe_table.h"

typedef struct {
    const char *name;
    ColumnKind kind;
    Convergence found;
} RefinedColumn;

// Start from a zeroed one with the first three members, and end with refinement_free.
typedef struct {
    double spacings[LEVELS];
    char folders[LEVELS][PATH_SIZE];
    ProbeSelection selection;

    ProbeTable tables[LEVELS];
    RefinedColumn *columns;
    size_t count;
} Refinement;

Status refinement_judge(Refinement *study, Report *report);
Status refinement_draw(const Refinement *study, const char *path, Report *report);
json_t *refinement_json(const Refinement *study);
void refinement_free(Refinement *study);

typedef struct {
    char text[96];
} EstimateText;

// As in "0.1234 +- 0.0012", to the digits that the error bears.
EstimateText estimate_text(const Estimate *estimate);
// The digits that tell its values apart.
int estimate_digits(const Estimate *estimate);

#endif
