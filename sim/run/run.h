// A whole run: the time loop with its rows, frames and summary.
#ifndef SPUME_SIM_RUN_RUN_H
#define SPUME_SIM_RUN_RUN_H

#include "output/json.h"
#include "sim/run/checkpoint.h"
#include "sim/run/folder.h"
#include "sim/run/frames.h"
#include "sim/run/schedule.h"
#include "sim/run/warnings.h"

#include <stdio.h>

typedef enum { RUN_FINISHED, RUN_STOPPED, RUN_UNSTABLE } Ending;

typedef struct {
    Ending ending;
    double time, loop_seconds;
    uint64_t steps;
    uint32_t particles, lost;
    size_t peak_bytes; // of the rank that has most
    double imbalance;  // see SubdomainFacts
    Warned warned;
} RunSummary;

typedef struct {
    Folder
        *folder; // claimed for this call, unless it is; what an earlier run wrote there is replaced
    const Checkpoint *from; // or NULL
    uint64_t most_steps;    // to take in this call
    // Called several times a second, if given. False stops the run.
    bool (*watch)(void *context, const Clock *clock, double seconds);
    void *context;
    bool has_started; // the simulation has its first forces, and has taken no step
} RunOptions;

typedef struct {
    Simulation *simulation;
    RunOptions options;
    Ranks *ranks;
    Folder *folder;
    bool was_claimed;
    Tables tables;
    Frames frames;
    Schedule rows, pictures;
    uint64_t first_step, saved_step;
    double started, saved_at, earlier_seconds; // wall time
    Warned warned;
} Run;

// The summary is filled, and summary.json written, for STATUS_UNSTABLE too. Ranks must all come
// here, and all get the same status. Only their leader touches the folder, and any may stop them.
Status run_simulation(Simulation *simulation, const RunOptions *options, RunSummary *summary,
                      Report *report);

// The same in pieces, between which a program may steer. The run must not move. run_close ends it
// with the status of the last piece, whatever that was.
Status run_open(Run *run, Simulation *simulation, const RunOptions *options, Report *report);
// Until it has taken the steps, or has reached the time or the scene's end.
Status run_advance(Run *run, uint64_t steps, double time, Report *report);
// A checkpoint, unless the scene wants none.
Status run_save(Run *run, Report *report);
Status run_close(Run *run, Status status, RunSummary *summary, Report *report);

// Its next checkpoint then differs from the last, even without a step.
static inline void run_note_steering(Run *run) {
    run->saved_step = UINT64_MAX;
}

// What summary.json holds.
json_t *summary_json(const Simulation *simulation, const RunSummary *summary);

#endif
