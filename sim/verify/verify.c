// `verify` is a monitor on the executor, so it sees just the steps that a run takes.
#include "sim/verify/verify.h"

#include "base/memory.h"
#include "sim/verify/checks.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Monitor monitor;
    const VerifyOptions *options;
    Verdict *verdict;
    uint64_t step;
    Snapshot before, after;
    Reductions reductions; // that the tick takes
    Buffer device_sums;
    double *sums;
    uint32_t *index; // of a stage's rows
    bool is_sorting;
    FieldSet stale[SET_COUNT]; // see Evidence
} Verifier;

// Follows the back end's work on a stage.
static StageResult open_result(const Verifier *verifier, Engine *engine, const char *name,
                               uint32_t substep) {
    const VerifyOptions *options = verifier->options;
    if (options->tamper)
        options->tamper(options->context, verifier->step, name, engine, verifier->device_sums.data);
    return (StageResult){
        verifier->step, name, substep, {.tolerance = verifier->verdict->tolerance}};
}

// Stages that share a name give one result.
static void keep_result(Verdict *verdict, const StageResult *result) {
    StageResult *last = verdict->count > 0 ? &verdict->results[verdict->count - 1] : NULL;
    if (last && last->step == result->step && last->substep == result->substep &&
        strcmp(last->name, result->name) == 0)
        finding_merge(&last->finding, &result->finding);
    else
        verdict->results[verdict->count++] = *result;
}

static Status close_result(Verifier *verifier, const StageResult *result, Report *report) {
    const Comparison *worst = &result->finding.worst;
    keep_result(verifier->verdict, result);
    if (!finding_differs(&result->finding))
        return STATUS_OK;
    char when[32] = "", whose[32] = "";
    if (result->substep > 0)
        (void)snprintf(when, sizeof when, "in substep %u, ", result->substep);
    if (worst->particle != NO_PARTICLE)
        (void)snprintf(whose, sizeof whose, " at particle %u", worst->particle);
    return fail(report, STATUS_DIFFERENT,
                "stage %s of step %llu differs%s: %s%s is %.17g where the reference has %.17g "
                "(error %.3g, tolerance %g)",
                result->name, (unsigned long long)result->step, whose, when, worst->quantity,
                worst->found, worst->expected, worst->error, result->finding.tolerance);
}

static Status download_sums(Verifier *verifier, Engine *engine, size_t count, Report *report) {
    Device *device = engine->state.device;
    free(verifier->sums);
    TRY(NEW(verifier->sums, count, report));
    TRY(device->ops->download(device, verifier->sums, verifier->device_sums.data,
                              count * engine_real_bytes(engine), report));
    for (size_t k = count; k-- > 0 && !engine->model.double_precision;) {
        float sum = 0;
        memcpy(&sum, (const char *)verifier->sums + k * sizeof sum, sizeof sum);
        verifier->sums[k] = sum;
    }
    return STATUS_OK;
}

static Status verify_sums(Verifier *verifier, Engine *engine, Evidence *evidence, Rows rows,
                          uint32_t substep, Report *report) {
    Device *device = engine->state.device;
    const size_t count = (size_t)rows.count * (size_t)evidence->stage->sum_count;
    const size_t bytes = count * engine_real_bytes(engine);
    TRY(buffer_reserve(device, &verifier->device_sums, bytes, 0, report));
    void *sums = verifier->device_sums.data;
    TRY(device->ops->fill(device, sums, 0xff, bytes, report)); // A sum left unwritten is NaN.
    TRY(engine_launch(engine, evidence->stage, rows, RUN_SUMS, sums, report));
    StageResult result = open_result(verifier, engine, evidence->stage->sums_name, substep);
    TRY(download_sums(verifier, engine, count, report));
    evidence->mode = RUN_SUMS;
    evidence->sums = verifier->sums;
    reductions_clear(&evidence->reductions);
    TRY(check_stage(evidence, &result.finding, report));
    return close_result(verifier, &result, report);
}

// Gives the reductions of this stage alone, and leaves them merged with the earlier ones.
static Status launch_apart(Verifier *verifier, Engine *engine, Evidence *evidence, Rows rows,
                           Report *report) {
    const Stepper *stepper = &engine->driver->step;
    Reductions all;
    TRY(stepper->read_reductions(&engine->state, &all, report));
    TRY(stepper->clear_reductions(&engine->state, report));
    TRY(engine_launch(engine, evidence->stage, rows, evidence->mode, verifier->device_sums.data,
                      report));
    TRY(stepper->read_reductions(&engine->state, &evidence->reductions, report));
    reductions_merge(&all, &evidence->reductions);
    return stepper->write_reductions(&engine->state, &all, report);
}

static Status rows_on_host(Verifier *verifier, Engine *engine, Rows *rows, Report *report) {
    Device *device = engine->state.device;
    if (!rows->index)
        return STATUS_OK;
    free(verifier->index);
    TRY(NEW(verifier->index, rows->count, report));
    TRY(device->ops->download(device, verifier->index, rows->index,
                              rows->count * sizeof *rows->index, report));
    rows->index = verifier->index;
    return STATUS_OK;
}

// Solids meet the walls before they move in the first substep, the fluid in the middle one, and the
// next step in the last. The others are like one of those.
static bool is_checked(const Verifier *verifier, const Engine *engine) {
    const uint32_t substeps = engine_substeps(engine), left = engine->state.substeps_left;
    return !verifier->is_sorting && (left == substeps - 1 || left == substeps / 2 || left == 0);
}

static Status verify_maps(Verifier *verifier, Engine *engine, const Evidence *evidence, Rows rows,
                          Report *report) {
    MapArrays before = {0}, after = {0};
    Status status = map_arrays_take(&before, engine, report);
    ATTEMPT(status, engine_launch(engine, evidence->stage, rows, RUN_FUSED, NULL, report));
    StageResult result = open_result(verifier, engine, evidence->stage->update_name, 0);
    ATTEMPT(status, map_arrays_take(&after, engine, report));
    if (status == STATUS_OK)
        check_maps(evidence, &before, &after, &result.finding);
    map_arrays_free(&before);
    map_arrays_free(&after);
    return ATTEMPT(status, close_result(verifier, &result, report));
}

static Status check_launch(Verifier *verifier, Engine *engine, const Stage *stage, Rows rows,
                           Report *report) {
    if (rows.count == 0 || !is_checked(verifier, engine))
        return engine_launch(engine, stage, rows, RUN_FUSED, NULL, report);
    const uint32_t substeps = engine_substeps(engine);
    const uint32_t substep =
        stops_at_halt(stage) && substeps > 1 ? substeps - engine->state.substeps_left : 0;
    Evidence evidence = {stage, RUN_FUSED, rows, &verifier->before, .after = &verifier->after};
    memcpy(evidence.stale, verifier->stale, sizeof evidence.stale);
    TRY(rows_on_host(verifier, engine, &evidence.rows, report));
    TRY(snapshot_take(&verifier->before, engine, report));
    if (stage->is_for_maps)
        return verify_maps(verifier, engine, &evidence, rows, report);
    if (stage->kind == OVER_PAIRS) {
        TRY(verify_sums(verifier, engine, &evidence, rows, substep, report));
        evidence.mode = RUN_FINISH;
    }
    TRY(launch_apart(verifier, engine, &evidence, rows, report));
    StageResult result = open_result(verifier, engine, stage->update_name, substep);
    TRY(snapshot_take(&verifier->after, engine, report));
    TRY(check_stage(&evidence, &result.finding, report));
    // What prepares a list build is told of only if it differs.
    return (stage->rate == EACH_LIST_BUILD || stage->rate == EACH_RENEWAL ||
            stage->rate == EACH_RESAMPLING || stage->rate == EACH_SPLIT) &&
                   !finding_differs(&result.finding)
               ? STATUS_OK
               : close_result(verifier, &result, report);
}

static Status verify_stage(Monitor *monitor, Engine *engine, const Stage *stage, Rows rows,
                           Report *report) {
    Verifier *verifier = (Verifier *)monitor;
    TRY(check_launch(verifier, engine, stage, rows, report));
    verifier->stale[stage->over] &= ~stage->writes;
    return STATUS_OK;
}

static Status begin_phase(Monitor *monitor, Engine *engine, Phase phase, Report *report) {
    Verifier *verifier = (Verifier *)monitor;
    if (phase == PHASE_HALO) // A stale image shows in the next stage that reads it.
        return STATUS_OK;
    verifier->is_sorting = phase == PHASE_SORT;
    if (phase == PHASE_TICK)
        TRY(engine->driver->step.read_reductions(&engine->state, &verifier->reductions, report));
    return phase == PHASE_LIST ? STATUS_OK : snapshot_take(&verifier->before, engine, report);
}

static Status end_phase(Monitor *monitor, Engine *engine, Phase phase, Report *report) {
    Verifier *verifier = (Verifier *)monitor;
    Device *device = engine->state.device;
    if (phase == PHASE_HALO)
        return STATUS_OK;
    verifier->is_sorting = false;
    StageResult result = open_result(verifier, engine,
                                     phase == PHASE_SORT   ? "sort"
                                     : phase == PHASE_LIST ? "lists"
                                                           : "clock",
                                     0);
    Snapshot *after = &verifier->after;
    TRY(snapshot_take(after, engine, report));
    if (phase == PHASE_SORT) {
        TRY(check_sort(engine, &verifier->before, after, &result.finding, report));
    } else if (phase == PHASE_LIST) {
        TRY(check_lists(engine, after, &result.finding, report));
    } else {
        TRY(device->ops->download(device, &after->clock, engine->state.clock, sizeof(Clock),
                                  report));
        if (after->clock.halt & HALT_FAULT) // The run tells of it.
            return STATUS_OK;
        check_clock(&verifier->before, &verifier->reductions, after, &result.finding);
    }
    return close_result(verifier, &result, report);
}

static Status verify_step(Verifier *verifier, Simulation *simulation, uint64_t step,
                          Report *report) {
    Engine *engine = &simulation->engine;
    verifier->step = step;
    FOR_EACH (stale, verifier->stale, SET_COUNT)
        *stale = fields_that_are(DERIVED | IN_FRAMES) & ~fields_that_are(CARRIED);
    engine->monitor = &verifier->monitor;
    engine->clock.halt |= HALT_STALE; // so that the sort and the lists are checked too
    Status status = simulation_advance(simulation, step, INFINITY, report);
    ATTEMPT(status, engine_meet_demand(engine, report));
    engine->monitor = NULL;
    return status;
}

Status verify_simulation(Simulation *simulation, const VerifyOptions *options, Verdict *verdict,
                         Report *report) {
    Engine *engine = &simulation->engine;
    *verdict = (Verdict){.tolerance = verify_tolerance(&engine->model)};
    Verifier verifier = {{verify_stage, begin_phase, end_phase}, options, .verdict = verdict};
    Status status = verify_step(&verifier, simulation, 0, report);
    if (options->step > 1)
        ATTEMPT(status, simulation_advance(simulation, options->step - 1, INFINITY, report));
    if (options->step > 0)
        ATTEMPT(status, verify_step(&verifier, simulation, options->step, report));
    snapshot_free(&verifier.before);
    snapshot_free(&verifier.after);
    buffer_release(engine->state.device, &verifier.device_sums);
    free(verifier.sums);
    free(verifier.index);
    return status;
}
