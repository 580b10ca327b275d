// Asks an engine that has started for what only frames show. None of it changes the simulation.
// `time` is at most a step before the clock's, and answers are reals of the working precision.
#ifndef SPUME_KERNELS_OBSERVING_H
#define SPUME_KERNELS_OBSERVING_H

#include "kernels/engine.h"

// Ranks observe only between these two, and take no step there.
Status engine_begin_observing(Engine *engine, double time, Report *report);
Status engine_end_observing(Engine *engine, Report *report);

// Fills those of `arrays` that are not NULL. Each is at the index of its first real: NODE_FLUID ...
Status engine_observe_grid(Engine *engine, double time, const NodeGrid *grid,
                           void *const arrays[NODE_REALS], Report *report);
// AROUND_REALS for each body's particle, by id. A rank gets those that it holds, in the order of a
// download, with the fluid first.
Status engine_observe_bodies(Engine *engine, double time, void *reals, Report *report);
// A pressure for each wall's particle, in the order of the ids; or of a rank's download.
Status engine_observe_walls(Engine *engine, double time, void *pressures, Report *report);

static inline size_t engine_real_bytes(const Engine *engine) {
    return engine->model.double_precision ? sizeof(double) : sizeof(float);
}

#endif
