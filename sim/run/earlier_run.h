// What an earlier run left in a claimed folder, and what may become of it.
#ifndef SPUME_SIM_RUN_EARLIER_RUN_H
#define SPUME_SIM_RUN_EARLIER_RUN_H

#include "sim/run/checkpoint.h"
#include "sim/run/folder.h"

// Refuses a folder that holds a run's output, or any file with an output's name.
Status earlier_run_refuse_any(const Folder *folder, const Scene *scene, Report *report);
// Refuses output that a run of this scene would neither continue nor write again.
Status earlier_run_refuse_other(const Folder *folder, const Simulation *simulation,
                                bool has_checkpoint, Report *report);

// Puts the folder back to where the checkpoint was saved, or without one clears it, and opens the
// tables. Only files that are provably Spume's are removed, and others in the way are set aside.
// Where it refuses, because the scene reads a file that would go or a table cannot be made whole,
// it has touched nothing.
Status earlier_run_replace(const Folder *folder, const Simulation *simulation,
                           const Checkpoint *from, const Progress *progress, Tables *tables,
                           Report *report);

// Moves a staged checkpoint into place, and the one that was there to the previous one's name.
Status earlier_checkpoint_replace(const Folder *folder, Report *report);

#endif
