// A scene's grids on the host: sampled in the time loop, and written by another thread.
#ifndef SPUME_SIM_RUN_GRIDS_H
#define SPUME_SIM_RUN_GRIDS_H

#include "sim/run/simulation.h"

// A file's title begins so, with the grid's name. It tells Spume's files from others.
#define GRID_TITLE "Spume grid %s, "

typedef struct {
    void *of[NODE_REALS]; // as engine_observe_grid takes them
} GridValues;

typedef struct {
    const Scene *scene;
    GridValues *values;
    int count;
} Grids;

// The grids must have passed budget_check. Whatever this returns, grids_close releases the result.
// Of ranks, only the leader holds the values.
Status grids_open(Grids *grids, const Scene *scene, const Ranks *ranks, Report *report);
// `time` is at most a step before the clock's.
Status grids_sample(Grids *grids, Engine *engine, double time, Report *report);
Status grids_write(const Grids *grids, int grid, const char *path, Report *report);
void grids_close(Grids *grids);

#endif
