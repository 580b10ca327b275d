// The checks of `verify`. Each starts from the back end's own inputs, so a difference lies in the
// stage that it checks and in no earlier one.
#ifndef SPUME_SIM_VERIFY_CHECKS_H
#define SPUME_SIM_VERIFY_CHECKS_H

#include "sim/verify/finding.h"
#include "sim/verify/snapshot.h"

// These hold the sort, the lists and their reach to checks that share no code with them.
Status check_sort(Engine *engine, const Snapshot *before, const Snapshot *after, Finding *finding,
                  Report *report);
Status check_lists(Engine *engine, const Snapshot *sorted, Finding *finding, Report *report);
// `reductions` are those of the step, as the tick took them.
void check_clock(const Snapshot *before, const Reductions *reductions, const Snapshot *after,
                 Finding *finding);

// What the back end made of a stage, or of one half of a stage over pairs.
typedef struct {
    const Stage *stage;
    PassMode mode;
    Rows rows; // in host memory
    const Snapshot *before, *after;
    const double *sums;    // for each row: those that it made, or that it finished
    Reductions reductions; // that it raised
    // What the step has yet to write, and no checkpoint or sort keeps. The reference gets zeroes
    // there, so a stage that depends on the last step's values differs.
    FieldSet stale[SET_COUNT];
} Evidence;

// Against the same physics in double, over all pairs; and against the stage's declaration.
Status check_stage(const Evidence *evidence, Finding *finding, Report *report);

// Copies the maps to the host. Whatever this returns, map_arrays_free releases them.
Status map_arrays_take(MapArrays *maps, Engine *engine, Report *report);
void map_arrays_free(MapArrays *maps);
// Runs the reference on the arrays of `before`, which it changes.
void check_maps(const Evidence *evidence, const MapArrays *before, const MapArrays *after,
                Finding *finding);

#endif
