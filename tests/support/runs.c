#include "tests/support/runs.h"

typedef struct {
    Scene scene;
    Simulation simulation;
    Folder folder;
    Checkpoint checkpoint;
} Held;

static Status run(const Job *job, Held *held, RunSummary *summary, Report *report) {
    const char *settings[COUNT_OF(job->settings) + 1] = {job->backend.double_precision
                                                             ? "simulation.precision=double"
                                                             : "simulation.precision=mixed"};
    size_t count = 1;
    for (; count < COUNT_OF(settings) && job->settings[count - 1]; count++)
        settings[count] = job->settings[count - 1];
    Ranks *ranks = job->backend.machine.ranks;
    TRY(scene_read_text(&held->scene, "job.ini", job->scene, (Overrides){settings, count, ranks},
                        report));
    TRY(path_copy(held->folder.path, job->folder, report));
    if (ranks_leads(ranks))
        TRY(folder_claim(&held->folder, report));
    if (job->resume)
        TRY(checkpoint_find(&held->checkpoint, job->folder, &held->scene, ranks, report));
    TRY(simulation_open(&held->simulation, &held->scene, job->backend.machine, report));
    if (job->tamper)
        job->tamper(&held->simulation);
    const RunOptions options = {.folder = &held->folder,
                                .from = held->checkpoint.found ? &held->checkpoint : NULL,
                                .most_steps = job->steps ? job->steps : UINT64_MAX};
    TRY(ranks_agree(ranks, STATUS_OK, report));
    return run_simulation(&held->simulation, &options, summary, report);
}

Status job_run(const Job *job, RunSummary *summary, Report *report) {
    Held held = {0};
    const Status status = run(job, &held, summary, report);
    checkpoint_close(&held.checkpoint);
    folder_release(&held.folder);
    simulation_close(&held.simulation);
    scene_free(&held.scene);
    return status;
}

typedef struct {
    const Job *job;
    RunSummary *summary;
} Errand;

static Status run_errand(Ranks *ranks, void *context, Report *report) {
    const Errand *errand = context;
    Job job = *errand->job;
    RunSummary unread;
    job.backend.machine.ranks = ranks;
    return job_run(&job, ranks_leads(ranks) ? errand->summary : &unread, report);
}

Status job_run_by(Team team, const Job *job, RunSummary *summary, Report *report) {
    return team.ranks > 0 ? team_run(team, run_errand, &(Errand){job, summary}, report)
                          : job_run(job, summary, report);
}
