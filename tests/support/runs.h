// A whole run in this process, as the command line makes it.
#ifndef SPUME_TESTS_SUPPORT_RUNS_H
#define SPUME_TESTS_SUPPORT_RUNS_H

#include "sim/run/run.h"
#include "tests/support/backends.h"
#include "tests/support/team.h"

typedef struct {
    Backend backend;
    const char *scene; // its text
    const char *settings[6];
    const char *folder;
    bool resume;
    uint64_t steps;                         // 0 for all
    void (*tamper)(Simulation *simulation); // before it runs; or NULL
} Job;

Status job_run(const Job *job, RunSummary *summary, Report *report);
// With a team of no ranks, it is job_run.
Status job_run_by(Team team, const Job *job, RunSummary *summary, Report *report);

#endif
