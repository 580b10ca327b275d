// A run into a folder: whole, or as the caller steps it.
#include "base/memory.h"
#include "base/quoting.h"
#include "sim/api/handle.h"
#include "sim/render/description.h"
#include "sim/render/render.h"
#include "sim/render/view_script.h"
#include "sim/run/earlier_run.h"
#include "sim/run/first_steering.h"
#include "sim/run/output_names.h"

#include <stdlib.h>
#include <unistd.h>

struct RunJob {
    spume_simulation *handle;
    unsigned flags;
    bool is_stepped; // by the caller
    pid_t process;
    Folder folder;
    Checkpoint checkpoint;
    Run run;
    bool is_stopped; // on request
    bool has_view_script;
};

void spume_watch(spume_simulation *handle, spume_watcher *watcher, void *context) {
    if (!handle)
        return;
    handle->watcher = watcher;
    handle->watcher_context = context;
}

static Status write_view_script(const RunJob *job, Report *report) {
    char path[PATH_SIZE];
    TRY(folder_stage(&job->folder, VIEW_SCRIPT_NAME, path, report));
    TRY(view_script_write(&job->handle->simulation, job->folder.path, path, report));
    return manifest_publish(&job->folder, VIEW_SCRIPT_NAME, report);
}

static Status write_preview(const RunJob *job, Report *report) {
    char path[PATH_SIZE];
    TRY(folder_stage(&job->folder, PREVIEW_NAME, path, report));
    TRY(preview_write(&job->handle->simulation, job->folder.path, path, report));
    return manifest_publish(&job->folder, PREVIEW_NAME, report);
}

// The run is worth more than its pictures, so a failure here is only a remark.
static void write_views(RunJob *job, bool with_preview) {
    Ranks *ranks = job->handle->simulation.ranks;
    Report own = {.listener = job->handle->report.listener, .context = job->handle->report.context};
    if (!job->has_view_script && ranks_leads(ranks) &&
        folder_explain(&job->folder, write_view_script(job, &own), &own) != STATUS_OK)
        remark(&own, "Warning: there is no " VIEW_SCRIPT_NAME ": %s", own.message);
    job->has_view_script = true;
    if (!with_preview)
        return;
    if (folder_explain(&job->folder, ranks_settle(ranks, write_preview(job, &own), &own), &own) ==
        STATUS_OK)
        remark(&own, "Drew %s/" PREVIEW_NAME, job->folder.path);
    else
        remark(&own, "Warning: there is no " PREVIEW_NAME ": %s", own.message);
}

static void ask_watcher(RunJob *job, const Clock *clock, double seconds) {
    spume_simulation *handle = job->handle;
    const spume_progress progress = {clock->time, handle->scene.end_time, clock->step, seconds,
                                     engine_body_particles(&handle->simulation.engine)};
    job->is_stopped |= (handle->watcher && handle->watcher(handle->watcher_context, &progress)) ||
                       handle->stopping;
}

static bool goes_on(void *context, const Clock *clock, double seconds) {
    RunJob *job = context;
    if (job->is_stepped)
        job->is_stopped = job->handle->stopping;
    else
        ask_watcher(job, clock, seconds);
    write_views(job, false); // Not sooner: the run begins by clearing its folder.
    return !job->is_stopped;
}

static void tell_ending(const RunJob *job, const RunSummary *summary, Report *report) {
    const Scene *scene = &job->handle->scene;
    const bool finished = summary->ending == RUN_FINISHED;
    remark(report, "%s at t = %g s: %llu steps in %.3g s, %u particles lost.%s",
           finished ? "Finished" : "Stopped", summary->time, (unsigned long long)summary->steps,
           summary->loop_seconds, summary->lost,
           finished || scene->checkpoint_interval == 0 ? "" : " --resume goes on from here.");
    if (scene->frame_interval > 0)
        remark(report, "To see it: paraview --script=%s/view.py",
               shell_path(job->folder.path).text);
    else
        remark(report, "The readings are in %s.", job->folder.path);
}

static Status finish(RunJob *job, Status status, Report *report) {
    spume_simulation *handle = job->handle;
    RunSummary summary;
    if (job->is_stepped)
        ATTEMPT(status, handle_adopt_sums(handle, &job->run.tables.probes));
    status = handle_note(handle, run_close(&job->run, status, &summary, report));
    if (status != STATUS_OK && status != STATUS_UNSTABLE)
        return status;
    handle->warned = summary.warned;
    write_views(job, !(job->flags & SPUME_NO_PREVIEW));
    TRY(json_to_text(&handle->summary, summary_json(&handle->simulation, &summary), report));
    TRY(status);
    TRY(ranks_settle(handle->machine.ranks, folder_check(&job->folder, report), report));
    tell_ending(job, &summary, report);
    return STATUS_OK;
}

static Status claim(RunJob *job, Report *report) {
    if (!ranks_leads(job->handle->machine.ranks))
        return STATUS_OK;
    TRY(folder_claim(&job->folder, report));
    return job->flags & (SPUME_FORCE | SPUME_RESUME)
               ? STATUS_OK
               : earlier_run_refuse_any(&job->folder, &job->handle->scene, report);
}

// With both flags and no checkpoint, the run is to replace whatever is there.
static Status claim_for_simulation(RunJob *job, Report *report) {
    TRY(claim(job, report));
    const bool replaces = !job->checkpoint.found && (job->flags & SPUME_FORCE);
    if (!ranks_leads(job->handle->machine.ranks) || !(job->flags & SPUME_RESUME) || replaces)
        return STATUS_OK;
    return earlier_run_refuse_other(&job->folder, &job->handle->simulation, job->checkpoint.found,
                                    report);
}

// A caller who steps it keeps what it has steered so far, unless a checkpoint takes its place.
static Status set_up(RunJob *job, bool *has_started, Report *report) {
    spume_simulation *handle = job->handle;
    const bool resumes = (job->flags & SPUME_RESUME) && checkpoint_is_in(job->folder.path);
    if (job->is_stepped && handle->started && !resumes) {
        *has_started = true;
        TRY(handle_require_whole(handle));
        return spume_steps_taken(handle) == 0
                   ? device_enter(&handle->simulation.device, report)
                   : fail(report, STATUS_INPUT, "the output must be opened before the first step");
    }
    handle_close(handle);
    if (!job->is_stepped)
        scene_unsteer(&handle->scene);
    handle->scene.planned_end = handle->scene.end_time;
    handle->scene.frame_interval = handle->frame_interval;
    handle->scene.probe_interval = handle->probe_interval;
    if (job->flags & SPUME_RESUME)
        TRY(checkpoint_find(&job->checkpoint, job->folder.path, &handle->scene,
                            handle->machine.ranks, report));
    return handle_open(handle);
}

static Status open_run(RunJob *job, bool has_started, Report *report) {
    spume_simulation *handle = job->handle;
    TRY(ranks_agree(handle->machine.ranks, claim_for_simulation(job, report), report));
    if ((job->flags & SPUME_RESUME) && !job->checkpoint.found)
        remark(report,
               "There is no checkpoint to resume from in %s, so the run starts from the beginning.",
               job->folder.path);
    const RunOptions options = {&job->folder, job->checkpoint.found ? &job->checkpoint : NULL,
                                .watch = goes_on, .context = job, .has_started = has_started};
    if (!job->is_stepped)
        ask_watcher(job, &handle->simulation.engine.clock, 0);
    Status status = run_open(&job->run, &handle->simulation, &options, report);
    if (job->is_stepped)
        ATTEMPT(status, handle_adopt_sums(handle, &job->run.tables.probes));
    return status == STATUS_OK ? status : finish(job, status, report);
}

// A folder that exists is claimed before any work is done, and a new one is made only after it.
static Status begin(RunJob *job, const char *folder, Report *report) {
    if (!folder || !*folder)
        return fail(report, STATUS_INPUT, "a run needs a folder to write to");
    TRY(path_copy(job->folder.path, folder, report));
    if (access(folder, F_OK) == 0)
        TRY(claim(job, report));
    bool has_started = false;
    TRY(set_up(job, &has_started, report));
    const Status status = open_run(job, has_started, report);
    if (status != STATUS_OK && status != STATUS_UNSTABLE && !has_started)
        handle_close(job->handle); // It may not even have started.
    return status;
}

static void release_job(spume_simulation *handle) {
    checkpoint_close(&handle->job->checkpoint);
    folder_release(&handle->job->folder);
    free(handle->job);
    handle->job = NULL;
}

static Status open_job(spume_simulation *handle, const char *folder, unsigned flags,
                       bool is_stepped) {
    TRY(handle_require_scene(handle));
    handle_leave_run(handle);
    handle->stopping = false;
    handle_drop_summary(handle);
    TRY(NEW(handle->job, 1, &handle->report));
    *handle->job = (RunJob){handle, flags, is_stepped, .process = getpid()};
    const Status status = begin(handle->job, folder, &handle->report);
    if (status != STATUS_OK)
        release_job(handle);
    return status;
}

static Status close_job(spume_simulation *handle, Status status) {
    ATTEMPT(status, device_enter(&handle->simulation.device, &handle->report));
    status = finish(handle->job, status, &handle->report);
    release_job(handle);
    return status;
}

Run *handle_run(spume_simulation *handle) {
    if (handle->job && handle->job->process != getpid())
        handle->job = NULL; // Its writer's thread is not in this process, so it cannot be freed.
    return handle->job ? &handle->job->run : NULL;
}

Status handle_advance_run(spume_simulation *handle, uint64_t steps, double time) {
    const Status status = run_advance(&handle->job->run, steps, time, &handle->report);
    handle->has_ended_output = spume_time(handle) >= handle->scene.end_time;
    return status != STATUS_OK || handle->has_ended_output ? close_job(handle, status) : STATUS_OK;
}

void handle_leave_run(spume_simulation *handle) {
    if (!handle_run(handle))
        return;
    handle->job->flags |= SPUME_NO_PREVIEW;
    if (close_job(handle, handle_require_whole(handle)) != STATUS_OK)
        remark(&handle->report, "Warning: the output is not complete: %s", handle->report.message);
}

spume_status spume_write_to(spume_simulation *handle, const char *folder, unsigned flags) {
    return (spume_status)open_job(handle, folder, flags, true);
}

static Status save(spume_simulation *handle) {
    TRY(handle_require_scene(handle));
    if (!handle_run(handle) || handle->scene.checkpoint_interval == 0)
        return fail(
            &handle->report, STATUS_INPUT,
            "a checkpoint needs an open output folder, and a checkpoint_interval other than none");
    TRY(handle_require_whole(handle));
    TRY(device_enter(&handle->simulation.device, &handle->report));
    const Status status = run_save(&handle->job->run, &handle->report);
    return status == STATUS_OK ? status : close_job(handle, status);
}

spume_status spume_save(spume_simulation *handle) {
    return (spume_status)save(handle);
}

spume_status spume_finish(spume_simulation *handle) {
    if (!handle)
        return SPUME_BAD_INPUT;
    return handle_run(handle) ? (spume_status)close_job(handle, handle_require_whole(handle))
                              : SPUME_OK;
}

static spume_status run_whole(spume_simulation *handle, uint64_t steps) {
    Status status = run_advance(&handle->job->run, steps, INFINITY, &handle->report);
    const bool is_stopped = handle->job->is_stopped;
    status = close_job(handle, status);
    if (handle->broken != STATUS_OK && handle->broken != STATUS_UNSTABLE)
        handle_close(handle);
    if (status != STATUS_OK || !is_stopped)
        return (spume_status)status;
    (void)fail(&handle->report, STATUS_OK, "stopped on request at t = %g s", spume_time(handle));
    return SPUME_STOPPED;
}

spume_status spume_run(spume_simulation *handle, const char *folder, unsigned flags,
                       uint64_t steps) {
    const Status status = open_job(handle, folder, flags, false);
    return status == STATUS_OK ? run_whole(handle, steps) : (spume_status)status;
}

const char *spume_summary(const spume_simulation *handle) {
    if (!handle)
        return NULL;
    spume_simulation *own = (spume_simulation *)handle;
    if (own->given_summary != own->summary)
        free(own->given_summary);
    own->given_summary = own->summary;
    return own->summary;
}
