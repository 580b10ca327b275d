// The plan of a list build: how long the lists are to last, and what skin that needs.
#ifndef SPUME_KERNELS_SOLVER_LIST_PLAN_H
#define SPUME_KERNELS_SOLVER_LIST_PLAN_H

#include "kernels/solver/engine.h"

// Chooses the plan, and gives the sets that are to be sorted their anchors and their grids' boxes.
// It sets the clock's skin and the local one, and does not depend on the number of ranks.
Status engine_plan_lists(Engine *engine, Report *report);
// Makes the local skin again from its cubes' drifts, as a checkpoint holds them.
Status engine_restore_skin(Engine *engine, Report *report);

// m: the thickest skin in the rows of one set for their neighbours in another.
static inline double engine_skin(const Engine *engine, SetId set, SetId other) {
    const LocalSkin *local = &engine->state.skin;
    return cube_count(&local->grid) > 0 ? local->widest[set][other] : engine->clock.skin;
}

// Likewise, for any two sets.
double engine_widest_skin(const Engine *engine);

static inline bool engine_sorts(const Engine *engine, SetId set) {
    return engine_moves(engine, set) || (engine_has(engine, set) && engine->list_builds == 0);
}

#endif
