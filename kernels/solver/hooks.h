// The two hooks of the executor. The solver knows timing, `verify` and the ranks only through them.
#ifndef SPUME_KERNELS_SOLVER_HOOKS_H
#define SPUME_KERNELS_SOLVER_HOOKS_H

#include "kernels/data/stage.h"
#include "neighbor/division.h"

typedef struct Engine Engine;

// The work of a step that is no declared stage.
typedef enum { PHASE_TICK, PHASE_SORT, PHASE_LIST, PHASE_HALO, PHASE_COUNT } Phase;

// While an engine has one, it takes a step at a time, and no stage overlaps a halo exchange.
typedef struct Monitor Monitor;
struct Monitor {
    // In place of engine_launch, which it calls as it likes.
    Status (*run)(Monitor *monitor, Engine *engine, const Stage *stage, Rows rows, Report *report);
    Status (*begin)(Monitor *monitor, Engine *engine, Phase phase, Report *report);
    Status (*end)(Monitor *monitor, Engine *engine, Phase phase, Report *report);
};

// Of one rank, since the engine was opened.
typedef struct {
    double imbalance; // the most that the busiest rank's work has been, over the mean
    uint64_t divisions;
    double step_bytes, build_bytes; // sent to other ranks
} SubdomainFacts;

// One rank's part of space.
typedef struct {
    // Follows a stage that has `exchanges`, or sums over chunks. It runs the stage over `interior`
    // while the messages travel. It takes the rank's status so far: see ATTEMPT.
    Status (*exchange)(Engine *engine, const Stage *stage, Rows interior, Status status,
                       Report *report);
    // Once the anchors are set: takes the particles to their owners, makes the halos, sorts and
    // lists.
    Status (*rebuild)(Engine *engine, Report *report);
    // Likewise, but to get the last build's lists back from `listed_groups`, with all the fields.
    Status (*relist)(Engine *engine, Report *report);
    // In place of the lists, gives each rank every field of all particles within `reach` of its
    // box.
    Status (*widen)(Engine *engine, double reach, Report *report);
    void (*close)(Engine *engine);

    Division division;
    bool is_divided;         // the division has been made, or was given
    Buffer zones;            // the division's, on the device
    double reach[SET_COUNT]; // of the halos, m
    SubdomainFacts facts;
} Subdomain;

static inline Division division_on_device(const Subdomain *subdomain) {
    Division division = subdomain->division;
    division.zones = subdomain->zones.data;
    return division;
}

#endif
