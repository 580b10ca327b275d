// A line's shape at rest.
#ifndef SPUME_SIM_SETUP_CATENARY_H
#define SPUME_SIM_SETUP_CATENARY_H

#include "kernels/data/model.h"

// Fills in the pulls for the state's ends, and the nodes' places unless `nodes` is NULL. Only the
// part of gravity along the last axis counts.
void catenary_solve(const Line *line, const SolverModel *model, LineState *state, LineNode *nodes);

#endif
