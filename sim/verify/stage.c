// The check of any stage, by the same physics in double over all pairs.
//
// An error is first measured against the size of the value, or for a sum against the sizes of its
// terms. But a difference of large numbers, or a branch, can magnify rounding without bound. So for
// the rows that seem to differ, the reference runs again on inputs that are perturbed at random, as
// in Monte Carlo arithmetic. A value may then be off by twice as much as it moves in those trials.
#include "base/memory.h"
#include "kernels/backend/reference.h"
#include "sim/verify/outputs.h"

#include <fenv.h>
#include <float.h>
#include <string.h>

// A threshold that several neighbours must cross together, such as the gaps to a wall's particles,
// is missed by the usual trials about once in a hundred. So the last few rows get more.
enum { USUAL_TRIALS = 24, MOST_TRIALS = 128, FEW_ROWS = 16, EXACT = MOST_TRIALS };

// Trials come in opposite pairs, coarse and fine by turns. A coarse one changes the inputs by a
// tenth of the tolerance, which crosses any threshold that rounding could. A fine one changes them
// by a few roundings of a double, and rounds all up or all down. What that moves, magnified to the
// coarse size, shows the rounding inside a stage, as of a force that a constraint then cancels.
#define FINE_SIZE (4 * DBL_EPSILON)

static Perturbation perturbation_of(unsigned trial, double tolerance) {
    const bool is_fine = trial / 2 % 2;
    return (Perturbation){trial, is_fine ? FINE_SIZE : 0.1 * tolerance, !is_fine};
}

// Rigid bodies, lines, joints, signals and records are in double on every back end.
static int rounding_of(const Stage *stage, unsigned trial) {
    if (trial == EXACT || trial / 2 % 2 == 0 || stage->kind == OVER_BODIES ||
        stage->kind == OVER_LINES || stage->kind == OVER_MECHANISMS ||
        stage->kind == OVER_SIGNALS || stage->kind == OVER_RECORDS)
        return FE_TONEAREST;
    return trial % 2 ? FE_UPWARD : FE_DOWNWARD;
}

typedef struct {
    Output expected;
    double found;
    double spread; // of the trials from `expected`
} Value;

typedef struct {
    const Evidence *evidence;
    double tolerance;
    Rows turns;       // the evidence's rows that are checked
    size_t width;     // values in a row
    Value *values;    // for each of them
    uint32_t *doubts; // those, as places among `turns`, that the next run is for
    uint32_t doubt_count;
    Value reductions[REDUCTION_COUNT];
    bool is_whole; // no row is left out, so the reductions must be equal, and not just cover

    // The reference's.
    Snapshot work;
    uint32_t *index;
    double *sums, *sizes;
    FieldSet undeclared[SET_COUNT];
} Check;

static double scale_of(const Check *check, const Value *value) {
    return value->expected.scale + 2 * value->spread / check->tolerance;
}

static bool agrees(const Check *check, const Value *value) {
    return relative_error(value->found, value->expected.value, scale_of(check, value)) <=
           check->tolerance;
}

static bool all_agree(const Check *check, const Value *values, size_t count) {
    FOR_EACH (value, values, count)
        if (!agrees(check, value))
            return false;
    return true;
}

static void take_outputs(const Check *check, Value *values, const Output *outputs, size_t count,
                         unsigned trial) {
    const double gain = 0.1 * check->tolerance / perturbation_of(trial, check->tolerance).size;
    for (size_t k = 0; k < count; k++) {
        if (trial == EXACT)
            values[k].expected = outputs[k];
        const double change = fabs(outputs[k].value - values[k].expected.value);
        values[k].spread = fmax(values[k].spread, outputs[k].is_real ? gain * change : change);
    }
}

// A row's turn gives the place of its new particle, so those rows all run.
static Rows rows_in_doubt(Check *check, unsigned trial) {
    const Evidence *evidence = check->evidence;
    const size_t count = (size_t)evidence->stage->sum_count;
    if (evidence->stage->kind == OVER_NEWCOMERS)
        return evidence->rows;
    for (uint32_t d = 0; d < check->doubt_count; d++) {
        const uint32_t turn = check->turns.index[check->doubts[d]];
        check->index[d] = rows_at(evidence->rows, turn);
        for (size_t k = 0; k < count; k++) {
            const double sum = evidence->sums[turn * count + k];
            check->sums[d * count + k] =
                trial == EXACT
                    ? sum
                    : perturbed(sum, perturbation_of(trial, check->tolerance), turn * count + k);
        }
    }
    return (Rows){check->index, check->doubt_count};
}

static void zero_stale_fields(Snapshot *state, const FieldSet *stale) {
    for (SetId set = 0; set < SET_COUNT; set++)
        for (Field f = 0; f < FIELD_COUNT; f++)
            if ((stale[set] & FIELD_BIT(f)) && state->host.of[set].field[f])
                memset(state->host.of[set].field[f], 0,
                       state->host.of[set].count * field_bytes(f, true));
}

static Status run_reference(Check *check, unsigned trial, Report *report) {
    const Evidence *evidence = check->evidence;
    const size_t count = (size_t)evidence->stage->sum_count;
    TRY(snapshot_copy(&check->work, evidence->before, report));
    zero_stale_fields(&check->work, evidence->stale);
    if (trial != EXACT)
        snapshot_perturb(&check->work, perturbation_of(trial, check->tolerance));
    ReferenceResult result = {.sizes = check->sizes};
    reductions_clear(&result.reductions);
    const StageRun launch = {evidence->stage, rows_in_doubt(check, trial), evidence->mode,
                             .sums = check->sums};
    reference_run(&check->work.state, launch, rounding_of(evidence->stage, trial), &result);

    Output outputs[MOST_OUTPUTS];
    for (uint32_t d = 0; d < check->doubt_count; d++) {
        const uint32_t turn = check->turns.index[check->doubts[d]];
        if (evidence->mode == RUN_SUMS)
            outputs_of_sums(evidence, turn, check->sums + d * count, check->sizes + d * count,
                            outputs);
        else
            outputs_of_row(evidence, &check->work, turn, outputs);
        take_outputs(check, check->values + check->doubts[d] * check->width, outputs, check->width,
                     trial);
    }
    if (check->doubt_count == check->turns.count)
        take_outputs(check, check->reductions, outputs,
                     outputs_of_reductions(evidence->before->model, &result.reductions, outputs),
                     trial);
    if (trial == EXACT)
        memcpy(check->undeclared, result.undeclared, sizeof check->undeclared);
    return STATUS_OK;
}

static size_t outputs_of_evidence(const Evidence *evidence, const Snapshot *state, uint32_t turn,
                                  Output *outputs) {
    const size_t first = turn * (size_t)evidence->stage->sum_count;
    return evidence->mode == RUN_SUMS
               ? outputs_of_sums(evidence, turn, evidence->sums + first, NULL, outputs)
               : outputs_of_row(evidence, state, turn, outputs);
}

static bool is_stale(const Evidence *evidence, const char *quantity) {
    for (Field f = 0; f < FIELD_COUNT; f++)
        if (quantity == field_info(f)->name)
            return evidence->stale[evidence->stage->over] & FIELD_BIT(f);
    return false;
}

// A value that the stage leaves alone may be NaN from the start, or stale, and that is no fault.
static void take_found(Check *check) {
    const Evidence *evidence = check->evidence;
    Output found[MOST_OUTPUTS], former[MOST_OUTPUTS];
    for (uint32_t t = 0; t < check->turns.count; t++) {
        outputs_of_evidence(evidence, evidence->after, check->turns.index[t], found);
        outputs_of_evidence(evidence, evidence->before, check->turns.index[t], former);
        for (size_t k = 0; k < check->width; k++) {
            Value *value = &check->values[t * check->width + k];
            value->found = found[k].value;
            const bool stays_nan =
                isnan(value->found) && isnan(value->expected.value) && isnan(former[k].value);
            const bool stays_stale = value->found == former[k].value &&
                                     value->expected.value == 0 &&
                                     is_stale(evidence, value->expected.quantity);
            if ((stays_nan || stays_stale) && evidence->mode != RUN_SUMS)
                value->found = value->expected.value = 0;
        }
    }
    for (int k = 0; k < REDUCTION_COUNT; k++) {
        const double found_most = evidence->reductions.of[k];
        Value *value = &check->reductions[k];
        value->found = check->is_whole ? found_most : fmin(found_most, value->expected.value);
    }
}

// The reductions are of all rows.
static void list_doubts(Check *check) {
    check->doubt_count = 0;
    for (uint32_t t = 0; t < check->turns.count; t++)
        if (!all_agree(check, check->values + t * check->width, check->width))
            check->doubts[check->doubt_count++] = t;
    if (!all_agree(check, check->reductions, REDUCTION_COUNT))
        for (check->doubt_count = 0; check->doubt_count < check->turns.count; check->doubt_count++)
            check->doubts[check->doubt_count] = check->doubt_count;
}

static void tell_values(const Check *check, const Value *values, size_t count, Finding *finding) {
    FOR_EACH (value, values, count) {
        finding_compare(finding, value->expected.particle, value->expected.quantity, value->found,
                        value->expected.value, scale_of(check, value));
        finding->undecided += value->spread > 0.01 * value->expected.scale;
    }
}

static Status compare_values(Check *check, Finding *finding, Report *report) {
    const Evidence *evidence = check->evidence;
    TRY(rows_to_check(evidence->rows, &check->turns, report));
    const size_t rows = check->turns.count, sums = rows * (size_t)evidence->stage->sum_count;
    Output outputs[MOST_OUTPUTS];
    check->width = outputs_of_evidence(evidence, evidence->after, 0, outputs);
    check->is_whole = rows == evidence->rows.count;
    TRY(NEW(check->values, rows * check->width, report));
    TRY(NEW(check->doubts, rows, report));
    TRY(NEW(check->index, rows, report));
    TRY(NEW(check->sums, sums, report));
    TRY(NEW(check->sizes, sums, report));
    for (; check->doubt_count < rows; check->doubt_count++)
        check->doubts[check->doubt_count] = check->doubt_count;

    TRY(run_reference(check, EXACT, report));
    take_found(check);
    list_doubts(check);
    for (unsigned trial = 0; trial < MOST_TRIALS && check->doubt_count > 0; trial++) {
        if (trial == USUAL_TRIALS && check->doubt_count > FEW_ROWS)
            break;
        TRY(run_reference(check, trial, report));
        list_doubts(check);
    }
    finding->rows = rows;
    tell_values(check, check->values, rows * check->width, finding);
    tell_values(check, check->reductions, REDUCTION_COUNT, finding);
    return STATUS_OK;
}

// Where it has changed a field that it does not declare, the halos would not get that.
static void check_writes(const Evidence *evidence, Finding *finding) {
    const Stage *stage = evidence->stage;
    for (SetId set = 0; set < SET_COUNT; set++) {
        const FieldSet allowed = set == stage->over ? stage->writes : 0;
        for (Field f = 0; f < FIELD_COUNT; f++) {
            const char *was = evidence->before->host.of[set].field[f];
            const char *now = evidence->after->host.of[set].field[f];
            const size_t bytes = field_bytes(f, true);
            if (!was || (allowed & FIELD_BIT(f)))
                continue;
            for (Particle p = {evidence->before, set, 0}; p.i < p.state->host.of[set].count; p.i++)
                if (memcmp(was + p.i * bytes, now + p.i * bytes, bytes) != 0)
                    finding_undeclared(finding, word_of(p, FIELD_ID), f, false);
        }
    }
}

Status check_stage(const Evidence *evidence, Finding *finding, Report *report) {
    Check check = {.evidence = evidence, .tolerance = finding->tolerance};
    const Status status = compare_values(&check, finding, report);
    for (SetId set = 0; set < SET_COUNT; set++)
        for (Field f = 0; f < FIELD_COUNT; f++)
            if (check.undeclared[set] & FIELD_BIT(f))
                finding_undeclared(finding, NO_PARTICLE, f, true);
    if (evidence->mode != RUN_SUMS)
        check_writes(evidence, finding);
    void *const arrays[] = {(void *)check.turns.index,
                            check.values,
                            check.doubts,
                            check.index,
                            check.sums,
                            check.sizes};
    FOR_EACH (array, arrays, COUNT_OF(arrays))
        free(*array);
    snapshot_free(&check.work);
    return status;
}
