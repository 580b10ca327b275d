// What lies behind the public header's spume_simulation.
#ifndef SPUME_SIM_API_HANDLE_H
#define SPUME_SIM_API_HANDLE_H

#include "sim/api/spume.h"
#include "sim/probes/probes.h"
#include "sim/run/simulation.h"
#include "sim/run/warnings.h"

#include <stdatomic.h>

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
    double frame_interval, probe_interval; // as loaded: resuming changes the scene's
    SceneWall *drawn_walls; // the scene's own, while it holds walls steered before the start
    Simulation simulation;
    Report fault; // why no step can be taken, if `broken`
    Status broken;
    Warned warned;
    Probes probes;
    bool has_probes;
    char *summary; // of the last run

    // What it has given out. Each lasts until it is asked for again, or a scene is loaded.
    char given_message[sizeof((Report){0}.message)];
    char *given_summary; // may be `summary` itself
    double *field;
    char (*probe_texts)[COLUMN_NAME_SIZE];
    const char **probe_names;
    double *probe_values;
    const char *total_names[MOST_TOTALS];
    double total_values[MOST_TOTALS];
};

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
// Gives the walls that were steered before the start their scene's motion back.
void handle_unsteer(spume_simulation *handle);
// Before a step: opens the probes, if any of them gives a mean over the steps.
Status handle_follow_means(spume_simulation *handle);

#endif
