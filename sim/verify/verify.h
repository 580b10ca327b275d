// Runs a step one stage at a time, and compares each stage with a plain reference in double.
#ifndef SPUME_SIM_VERIFY_VERIFY_H
#define SPUME_SIM_VERIFY_VERIFY_H

#include "sim/run/simulation.h"
#include "sim/verify/finding.h"

// In the order that they run. Each pass is two stages: its sums, and what it does with them.
typedef enum {
    VERIFY_SORT,
    VERIFY_LISTS,
    VERIFY_FLUID_STRAIN,
    VERIFY_PRESSURE_UPDATE,
    VERIFY_SOLID_STRAIN,
    VERIFY_STRESS_UPDATE,
    VERIFY_SOLID_CONTACT,
    VERIFY_CONTACT_UPDATE,
    VERIFY_WALL_PRESSURE,
    VERIFY_WALL_UPDATE,
    VERIFY_FLUID_STRESS,
    VERIFY_FLUID_INTEGRATION,
    VERIFY_SOLID_STRESS,
    VERIFY_SOLID_INTEGRATION,
    VERIFY_CLOCK,
    VERIFY_WALL_LOAD,
    VERIFY_LOAD_UPDATE,
    VERIFY_STAGES,
} VerifyStage;

const char *verify_stage_name(VerifyStage stage);

typedef struct {
    uint64_t step; // to check after the start, which is step 0
    // If given, called between the back end's work on a stage and the reading of its results, so
    // that a test can plant an error. `sums` is a pass's array of sums, in device memory.
    void (*tamper)(void *context, uint64_t step, VerifyStage stage, Engine *engine, void *sums);
    void *context;
} VerifyOptions;

typedef struct {
    uint64_t step;
    VerifyStage stage;
    Finding finding;
} StageResult;

typedef struct {
    double tolerance;
    StageResult results[2 * VERIFY_STAGES]; // they end at the first that differs
    size_t count;
} Verdict;

// Takes a simulation that has not started. Gives STATUS_DIFFERENT, with a message that names the
// stage, the quantity and the particle, at the first stage that differs.
Status verify_simulation(Simulation *simulation, const VerifyOptions *options, Verdict *verdict,
                         Report *report);

#endif
