// Saving a run, and finding it again. docs/checkpoints.md has the format.
#ifndef SPUME_SIM_RUN_CHECKPOINT_H
#define SPUME_SIM_RUN_CHECKPOINT_H

#include "output/records.h"
#include "sim/run/simulation.h"
#include "sim/run/tables.h"

#define CHECKPOINT_NAME "checkpoint"
#define PREVIOUS_CHECKPOINT_NAME "checkpoint.previous"

enum { CHECKPOINT_VERSION = 3 };

// How far a run's output has come.
typedef struct {
    uint64_t rows, frames;
    uint64_t table_bytes[TABLE_COUNT];
    double loop_seconds;
} Progress;

// The files that `progress` counts must be safe on the disk.
Status checkpoint_save(const char *folder, Simulation *simulation, Tables *tables,
                       Progress progress, Report *report);

typedef struct {
    RecordReader reader; // the leading rank's
    bool found;
    bool is_previous; // the newer one is damaged or absent
} Checkpoint;

// Whether the folder has one, sound or not.
bool checkpoint_is_in(const char *folder);
// Opens the newest sound checkpoint of a folder, if there is one, and refuses a scene that is not
// the one saved. The scene takes over the run's intervals, its first steering, and the end that its
// automatic values were chosen for. Whatever this returns, checkpoint_close releases the
// checkpoint.
Status checkpoint_find(Checkpoint *checkpoint, const char *folder, Scene *scene, Ranks *ranks,
                       Report *report);
// Into a simulation of that scene which has not started.
Status checkpoint_load(const Checkpoint *checkpoint, Simulation *simulation, Tables *tables,
                       Progress *progress, Report *report);
void checkpoint_close(Checkpoint *checkpoint);

#endif
