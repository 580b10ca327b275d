// The benchmark: a run without output, timed whole and then stage by stage.
#ifndef SPUME_SIM_BENCH_BENCH_H
#define SPUME_SIM_BENCH_BENCH_H

#include "kernels/backend/ceilings.h"
#include "sim/run/simulation.h"

enum { MOST_TIMED = MOST_STAGES + PHASE_COUNT };

typedef struct {
    const char *name;
    uint64_t calls;
    double seconds;
    // For a pass, what it must at least move and compute in a call, with the last lists. Else 0.
    double bytes, operations;
} BenchStage;

typedef struct {
    double time, loop_seconds;
    uint64_t steps, list_builds;
    uint32_t particles, wall_particles, lost;
    double listed_neighbors; // for a body's particle, in the last lists
    size_t peak_bytes;       // on all ranks together
    // With ranks: the most that one sent in a step, and in a list build; and the busiest one's time
    // in the passes and the lists, over the mean. The stages are those of the mean rank.
    SubdomainFacts share;
    double timed_imbalance;
    BenchStage stages[MOST_TIMED];
    size_t stage_count;
    Ceilings ceilings;
} Bench;

// A million particles each: scenes/kleefsman.ini to 0.6 s, scenes/taylor_bar.ini to 10 us, the
// first with a hundred crates afloat, and a flume between an inlet and an outlet or made periodic.
// The last is the crates with ten joints and three lines.
typedef enum {
    BENCH_WATER,
    BENCH_SOLID,
    BENCH_FLOATING,
    BENCH_CHANNEL,
    BENCH_PERIODIC,
    BENCH_MOORED,
    BENCH_MUD,
    BENCH_HEAT,
    BENCH_TENSION,
    BENCH_AIR,
    BENCH_WET
} BenchCase;

// Release the scene with scene_free.
Status bench_scene(Scene *scene, BenchCase which, Overrides overrides, Report *report);

// Runs to the scene's end, or for `most_steps`, twice: the second time it waits for every stage.
Status bench_run(Bench *bench, Simulation *simulation, uint64_t most_steps, Report *report);

#endif
