// What a scene will need, told before anything is allocated or sampled.
#ifndef SPUME_SIM_SETUP_BUDGET_H
#define SPUME_SIM_SETUP_BUDGET_H

#include "base/ranks.h"
#include "kernels/data/kernel.h"
#include "sim/scene/scene.h"

#define MOST_PARTICLES INT32_MAX

// Bytes. A run on the CPU takes the first two from the host.
typedef struct {
    double host, device;
    double gpu;   // in place of `device`, with tiles if it is likely to get them
    double state; // of the particles alone, as in a checkpoint
} Demand;

Demand demand_of(const SolverModel *model, const double counts[SET_COUNT]);

// What so many processes may take together: the machine's memory, or less where a limit is set.
double host_memory(int processes);

// Refuses a scene that the host could not set up, or if `device` is given, that it could not run.
Status budget_check(const Scene *scene, const SolverModel *model, const Device *device,
                    const Ranks *ranks, Report *report);

// Whether a part's file seems to be in millimetres, and if so, what to say.
bool budget_doubts_scale(const Scene *scene, int part, char *hint, size_t size);

#endif
