// The output folder, and what an earlier run left in it.
#ifndef SPUME_SIM_RUN_FOLDER_H
#define SPUME_SIM_RUN_FOLDER_H

#include "base/status.h"

// Refuses a folder that holds an earlier run's output.
Status folder_check_unused(const char *folder, Report *report);
// Makes the folder, and removes from it those files, and only those, that a run writes.
Status folder_clear(const char *folder, Report *report);

#endif
