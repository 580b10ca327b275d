// What lies behind the public header's spume_simulation.
#ifndef SPUME_SIM_API_HANDLE_H
#define SPUME_SIM_API_HANDLE_H

#include "sim/api/spume.h"
#include "sim/probes/probes.h"
#include "sim/run/run.h"

#include <stdatomic.h>

typedef struct RunJob RunJob;

struct spume_simulation {
    Report report;
    Machine machine;
    char **settings;
    size_t setting_count, setting_capacity;
    spume_watcher *watcher;
    void *watcher_context;
    atomic_bool stopping;

    bool loaded, started;
    Scene scene;
    json_t *scene_warnings;
    double frame_interval, probe_interval; // as loaded: resuming changes the scene's
    Simulation simulation;
    Report fault; // why no step can be taken, if `broken`
    Status broken;
    Warned warned;
    Probes probes;
    bool has_probes;
    RunJob *job;           // NULL unless it is writing to a folder
    bool has_ended_output; // at the scene's end, and has not stepped since
    char *summary;         // of the last run

    // What it has given out. Each lasts until it is asked for again, or a scene is loaded.
    char given_message[sizeof((Report){0}.message)];
    char *given_summary; // may be `summary` itself
    char *given_check;
    char given_picture[PATH_SIZE], given_surfaces[PATH_SIZE];
    double *field;
    char (*probe_texts)[COLUMN_NAME_SIZE];
    const char **probe_names;
    double *probe_values;
    const char *total_names[MOST_TOTALS];
    double total_values[MOST_TOTALS];
};

// Reading and set-up take OpenMP's default, which belongs to the caller. Gives what it was.
int handle_lend_threads(const spume_simulation *handle);
// Refuses NULL too.
Status handle_require_scene(spume_simulation *handle);
// Sets the scene up on its device, without the first forces.
Status handle_open(spume_simulation *handle);
// Back to a loaded scene that has not started.
void handle_close(spume_simulation *handle);
// Frees the last run's summary, unless the caller has been given it.
void handle_drop_summary(spume_simulation *handle);
// Passes the status on. After a failure, no step is taken again.
Status handle_note(spume_simulation *handle, Status status);
// Passes on an earlier failure.
Status handle_require_whole(spume_simulation *handle);
// Before a step: opens the probes, if any of them gives a mean over the steps.
Status handle_follow_means(spume_simulation *handle);
// Opens the probes, and lets them go on from the sums of a run's.
Status handle_adopt_sums(spume_simulation *handle, const Probes *from);

// --- running.c ---

// NULL unless it is writing to a folder. A child of a fork leaves that to its parent.
Run *handle_run(spume_simulation *handle);
// Steps that run, which ends at the scene's end or at a failure.
Status handle_advance_run(spume_simulation *handle, uint64_t steps, double time);
// Ends any such run without a preview. A failure is only a remark.
void handle_leave_run(spume_simulation *handle);

#endif
