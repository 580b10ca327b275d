#include "sim/verify/verify.h"

#include "base/memory.h"
#include "sim/verify/reference.h"

#include <stdio.h>

const char *verify_stage_name(VerifyStage stage) {
    static const char *const names[VERIFY_STAGES] = {
        [VERIFY_SORT] = "sort",
        [VERIFY_LISTS] = "lists",
        [VERIFY_FLUID_STRAIN] = "fluid_strain",
        [VERIFY_PRESSURE_UPDATE] = "pressure_update",
        [VERIFY_SOLID_STRAIN] = "solid_strain",
        [VERIFY_STRESS_UPDATE] = "stress_update",
        [VERIFY_SOLID_CONTACT] = "solid_contact",
        [VERIFY_CONTACT_UPDATE] = "contact_update",
        [VERIFY_WALL_PRESSURE] = "wall_pressure",
        [VERIFY_WALL_UPDATE] = "wall_update",
        [VERIFY_FACE_PRESSURE] = "face_pressure",
        [VERIFY_FACE_UPDATE] = "face_update",
        [VERIFY_FLUID_STRESS] = "fluid_stress",
        [VERIFY_FLUID_INTEGRATION] = "fluid_integration",
        [VERIFY_FACE_LOAD] = "face_load",
        [VERIFY_FACE_LOAD_UPDATE] = "face_load_update",
        [VERIFY_SOLID_STRESS] = "solid_stress",
        [VERIFY_SOLID_INTEGRATION] = "solid_integration",
        [VERIFY_RIGID_MOTION] = "rigid_motion",
        [VERIFY_CLOCK] = "clock",
        [VERIFY_WALL_LOAD] = "wall_load",
        [VERIFY_LOAD_UPDATE] = "load_update",
    };
    return names[stage];
}

static const struct {
    VerifyStage stage; // of the sums; the next is the finish
    void (*sums)(Check *check);
    void (*finish)(Check *check);
    Vector (*acceleration)(const Check *check); // if it kicks
} REFERENCES[PASS_COUNT] = {
    [PASS_FLUID_STRAIN] = {VERIFY_FLUID_STRAIN, check_fluid_strain, check_pressure_update, NULL},
    [PASS_REFINED_STRAIN] = {VERIFY_FLUID_STRAIN, check_fluid_strain, check_pressure_update, NULL},
    [PASS_SOLID_STRAIN] = {VERIFY_SOLID_STRAIN, check_solid_strain, check_stress_update, NULL},
    [PASS_SOLID_CONTACT] = {VERIFY_SOLID_CONTACT, check_solid_contact, check_contact_update, NULL},
    [PASS_WALL_PRESSURE] = {VERIFY_WALL_PRESSURE, check_wall_pressure, check_wall_update, NULL},
    [PASS_FACE_PRESSURE] = {VERIFY_FACE_PRESSURE, check_face_pressure, check_face_update, NULL},
    [PASS_FLUID_STRESS] = {VERIFY_FLUID_STRESS, check_fluid_stress, check_fluid_integration,
                           fluid_acceleration},
    [PASS_REFINED_STRESS] = {VERIFY_FLUID_STRESS, check_fluid_stress, check_fluid_integration,
                             fluid_acceleration},
    [PASS_FACE_LOAD] = {VERIFY_FACE_LOAD, check_face_load, check_face_load_update, NULL},
    [PASS_SOLID_STRESS] = {VERIFY_SOLID_STRESS, check_solid_stress, check_solid_integration,
                           solid_acceleration},
    [PASS_WALL_LOAD] = {VERIFY_WALL_LOAD, check_wall_load, check_load_update, NULL},
};

typedef struct {
    Engine *engine;
    const VerifyOptions *options;
    Verdict *verdict;
    uint64_t step;
    uint32_t substep; // as in a StageResult
    Snapshot before, after;
    Buffer device_sums;
    void *sums;
    Scalar acceleration; // the step's largest
} Verifier;

// Follows the back end's work on a stage, and gives the place for the result.
static Finding *open_stage(Verifier *verifier, VerifyStage stage) {
    const VerifyOptions *options = verifier->options;
    Verdict *verdict = verifier->verdict;
    if (options->tamper)
        options->tamper(options->context, verifier->step, stage, verifier->engine,
                        verifier->device_sums.data);
    StageResult *result = &verdict->results[verdict->count++];
    *result =
        (StageResult){verifier->step, stage, verifier->substep, {.tolerance = verdict->tolerance}};
    return &result->finding;
}

static Status close_stage(const Verifier *verifier, Report *report) {
    const StageResult *result = &verifier->verdict->results[verifier->verdict->count - 1];
    const Comparison *worst = &result->finding.worst;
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
                verify_stage_name(result->stage), (unsigned long long)result->step, whose, when,
                worst->quantity, worst->found, worst->expected, worst->error,
                result->finding.tolerance);
}

// What was `after` becomes `before`.
static Status take_next_snapshot(Verifier *verifier, Report *report) {
    const Snapshot spare = verifier->before;
    verifier->before = verifier->after;
    verifier->after = spare;
    return snapshot_take(&verifier->after, verifier->engine, report);
}

static Status verify_rebuild(Verifier *verifier, Report *report) {
    Engine *engine = verifier->engine;
    TRY(take_next_snapshot(verifier, report));
    TRY(engine_rebuild(engine, report));
    TRY(engine_resume(engine, verifier->step, INFINITY, report));
    Finding *finding = open_stage(verifier, VERIFY_SORT);
    TRY(take_next_snapshot(verifier, report));
    TRY(check_sort(engine, &verifier->before, &verifier->after, finding, report));
    TRY(close_stage(verifier, report));
    TRY(check_lists(engine, &verifier->after, open_stage(verifier, VERIFY_LISTS), report));
    return close_stage(verifier, report);
}

static void note_accelerations(Verifier *verifier, Pass pass, const Evidence *evidence) {
    const Class kind = pass_info(pass)->kind;
    if (kind == CLASS_SOLID && evidence->before->substeps_left > 0)
        return;
    const double share = kind == CLASS_SOLID ? pow(substeps_of(evidence->before->model), -2) : 1;
    Scalar *most = &verifier->acceleration;
    for (uint32_t i = 0; i < evidence->before->present[kind]; i++) {
        const Check check = check_of(evidence, kind, i);
        const Vector one = REFERENCES[pass].acceleration(&check);
        *most = (Scalar){fmax(most->value, share * vec3_length(one.value)),
                         fmax(most->scale, share * one.scale)};
    }
}

static Status verify_pass(Verifier *verifier, Pass pass, Report *report) {
    Engine *engine = verifier->engine;
    Device *device = engine->state.device;
    const PassInfo *info = pass_info(pass);
    const size_t bytes = (size_t)engine->state.present[info->kind] * (size_t)info->sums *
                         (engine->model.double_precision ? sizeof(double) : sizeof(float));
    if (bytes == 0 || !pass_runs(&engine->state, pass))
        return STATUS_OK;
    free(verifier->sums);
    verifier->sums = allocate(bytes, 1, report);
    if (!verifier->sums)
        return STATUS_RESOURCE;
    TRY(buffer_reserve(device, &verifier->device_sums, bytes, 0, report));
    void *sums = verifier->device_sums.data;
    TRY(device->ops->fill(device, sums, 0xff, bytes, report)); // A sum left unwritten is NaN.

    TRY(engine_pass(engine, pass, RUN_SUMS, sums, report));
    Finding *finding = open_stage(verifier, REFERENCES[pass].stage);
    TRY(device->ops->download(device, verifier->sums, sums, bytes, report));
    Evidence evidence = {&verifier->after, &verifier->after, verifier->sums, info->sums, NULL};
    check_rows(&evidence, info->kind, REFERENCES[pass].sums, finding);
    TRY(close_stage(verifier, report));

    TRY(engine_pass(engine, pass, RUN_FINISH, sums, report));
    finding = open_stage(verifier, REFERENCES[pass].stage + 1);
    TRY(take_next_snapshot(verifier, report));
    evidence.before = &verifier->before;
    check_rows(&evidence, info->kind, REFERENCES[pass].finish, finding);
    if (REFERENCES[pass].acceleration)
        note_accelerations(verifier, pass, &evidence);
    return close_stage(verifier, report);
}

static Status verify_rigid_motion(Verifier *verifier, Report *report) {
    Engine *engine = verifier->engine;
    TRY(engine_move_rigid(engine, report));
    Finding *finding = open_stage(verifier, VERIFY_RIGID_MOTION);
    TRY(take_next_snapshot(verifier, report));
    TRY(check_rigid_motion(engine, &verifier->before, &verifier->after, finding, report));
    return close_stage(verifier, report);
}

// Solids meet the walls before they move in the first, the fluid in the middle one, and the next
// step in the last. The others are like one of those, and run whole.
static Status verify_substep(Verifier *verifier, uint32_t left, Report *report) {
    Engine *engine = verifier->engine;
    const uint32_t substeps = engine_substeps(engine);
    if (left != substeps - 1 && left != substeps / 2 && left != 0)
        return engine_substep(engine, left, report);
    engine_enter_substep(engine, left);
    if (substeps > 1) {
        verifier->substep = substeps - left;
        TRY(take_next_snapshot(verifier, report));
    }
    for (Pass pass = 0; pass < STEP_PASSES; pass++)
        TRY(verify_pass(verifier, pass, report));
    return engine->model.rigid_count > 0 ? verify_rigid_motion(verifier, report) : STATUS_OK;
}

static Status verify_step(Verifier *verifier, uint64_t step, Report *report) {
    verifier->step = step;
    verifier->acceleration = (Scalar){0};
    TRY(verify_rebuild(verifier, report));
    for (uint32_t left = engine_substeps(verifier->engine); left-- > 0;)
        TRY(verify_substep(verifier, left, report));
    verifier->substep = 0;

    const Status ticked = engine_tick(verifier->engine, report);
    if (ticked == STATUS_UNSTABLE)
        return fail(report, ticked, "the simulation became unstable in step %llu",
                    (unsigned long long)step);
    TRY(ticked);
    Finding *finding = open_stage(verifier, VERIFY_CLOCK);
    TRY(take_next_snapshot(verifier, report));
    check_clock(&verifier->before, &verifier->after, verifier->acceleration, finding);
    TRY(close_stage(verifier, report));
    return verifier->engine->model.features & WITH_LOADS
               ? verify_pass(verifier, PASS_WALL_LOAD, report)
               : STATUS_OK;
}

Status verify_simulation(Simulation *simulation, const VerifyOptions *options, Verdict *verdict,
                         Report *report) {
    Engine *engine = &simulation->engine;
    *verdict = (Verdict){.tolerance = verify_tolerance(&engine->model)};
    Verifier verifier = {.engine = engine, .options = options, .verdict = verdict};
    Status status = verify_step(&verifier, 0, report);
    if (status == STATUS_OK && options->step > 1)
        status = simulation_advance(simulation, options->step - 1, INFINITY, report);
    if (status == STATUS_OK && options->step > 0)
        status = verify_step(&verifier, options->step, report);
    snapshot_free(&verifier.before);
    snapshot_free(&verifier.after);
    buffer_release(engine->state.device, &verifier.device_sums);
    free(verifier.sums);
    return status;
}
