// Ranks as threads of this process, so that tests reach inside them and need no MPI. A wait that
// never ends, or a call that the others do not make, ends the program with a message.
#ifndef SPUME_TESTS_SUPPORT_TEAM_H
#define SPUME_TESTS_SUPPORT_TEAM_H

#include "base/ranks.h"

enum { MOST_TEAM_RANKS = 8 };

typedef struct {
    int ranks;
    bool takes_device_memory; // as a CUDA-aware MPI does; it needs a GPU
} Team;

// It may not assert, since cmocka knows only the main thread.
typedef Status TeamWork(Ranks *ranks, void *context, Report *report);

// Fails the test unless all end with the same status and message. The leader has `report`.
Status team_run(Team team, TeamWork *work, void *context, Report *report);
// The calling thread's rank, or -1.
int team_rank(void);

#endif
