// The ranks that mpirun or srun has started.
#ifndef SPUME_BASE_LAUNCH_H
#define SPUME_BASE_LAUNCH_H

#include "base/ranks.h"

typedef struct {
    int own, count;
} Launch;

// As the launcher's environment tells it, without MPI. A process that is alone, or has
// SPUME_ALONE=1, is rank 0 of 1.
Launch launch_find(void);

// Loads the MPI library, and joins the other ranks. A process can do so once. Where it succeeds,
// launch_leave must follow.
Status launch_join(Ranks *ranks, Report *report);
// Waits for all the others.
void launch_leave(Ranks *ranks);

#endif
