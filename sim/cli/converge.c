// spume converge
#include "base/decimal.h"
#include "base/memory.h"
#include "output/number.h"
#include "sim/check/check.h"
#include "sim/cli/commands.h"
#include "sim/probes/probes.h"
#include "sim/study/refinement.h"

#include <string.h>

#define LEAST_RATIO 1.2      // of two spacings; nearer ones differ mostly by the lattice's chance
#define NOTABLE_MISFIT 0.005 // of a body's volume

typedef struct {
    Options options; // of each run: the last override is its spacing
    char setting[32 + NUMBER_SIZE], folder[PATH_SIZE];
    Scene scene;
    Refinement study;
    json_t *warnings;
} Job;

static Status read_scene(Job *job, Report *report) {
    scene_free(&job->scene);
    return scene_read_file(&job->scene, job->options.scene, options_overrides(&job->options),
                           report);
}

static void set_level(Job *job, int level) {
    char number[NUMBER_SIZE];
    (void)snprintf(job->setting, sizeof job->setting, "simulation.spacing=%s",
                   number_from_double(number, job->study.spacings[level]));
    job->options.words.out = job->study.folders[level];
}

static int by_falling(const void *a, const void *b) {
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

// Each is read as the scene's own would be, so it may have a unit.
static Status take_spacings(Job *job, const char *text, Report *report) {
    double *spacings = job->study.spacings;
    const bool has_units = !is_digit(text[strlen(text) - 1]);
    for (int level = 0; level < LEVELS; level++) {
        const size_t length = strcspn(text, ",");
        if (length == 0 || length >= NUMBER_SIZE || (text[length] == ',') != (level + 1 < LEVELS) ||
            is_digit(text[length - 1]) == has_units)
            return fail(
                report, STATUS_INPUT,
                "--spacings takes three, with commas between them, and a unit on each or on none, "
                "as in 0.02,0.01,0.005 or 2cm,1cm,5mm");
        (void)snprintf(job->setting, sizeof job->setting, "simulation.spacing=%.*s", (int)length,
                       text);
        TRY(read_scene(job, report));
        spacings[level] = job->scene.spacing;
        text += length + 1;
    }
    qsort(spacings, LEVELS, sizeof *spacings, by_falling);
    return fmin(spacings[0] / spacings[1], spacings[1] / spacings[2]) >= LEAST_RATIO
               ? STATUS_OK
               : fail(report, STATUS_INPUT, "each spacing must be at least %g times the next",
                      LEAST_RATIO);
}

static Status check_scene(const Scene *scene, const ProbeSelection *selection, Report *report) {
    if (scene->probe_count == 0)
        return fail(report, STATUS_INPUT,
                    "%s has no probes, and a study compares their readings; add a [probe] for the "
                    "number that you want",
                    scene->path);
    for (int part = 0; part < scene->body_count + scene->wall_count; part++)
        if (scene_part_shape(scene, part)->kind == SHAPE_POINTS)
            return fail(report, STATUS_INPUT,
                        "%s is given as points, which cannot follow the spacing; run each spacing "
                        "with its own file, and use spume compare",
                        scene_part_title(scene, part).text);
    if (selection->times.low >= scene->end_time)
        return fail(report, STATUS_INPUT, "--time begins at or after the scene's end, %g s",
                    scene->end_time);
    if (!isnan(scene->time_step))
        remark(report,
               "Warning: the scene fixes time_step, so the error bars leave out the step's error.");
    return STATUS_OK;
}

static Status plan(Job *job, const char *spacings, Report *report) {
    Report silent = {0}; // Each run repeats the scene's warnings.
    Status status = read_scene(job, &silent);
    for (int level = 0; level < LEVELS; level++)
        job->study.spacings[level] = ldexp(job->scene.spacing, 1 - level);
    job->options.overrides[job->options.override_count++] = job->setting;
    if (spacings)
        ATTEMPT(status, take_spacings(job, spacings, &silent));
    TRY(fail(report, status, "%s", silent.message));
    TRY(check_scene(&job->scene, &job->study.selection, report));
    for (int level = 0; level < LEVELS; level++) {
        char name[16 + NUMBER_SIZE], number[NUMBER_SIZE];
        (void)snprintf(name, sizeof name, "spacing_%s",
                       number_from_double(number, job->study.spacings[level]));
        TRY(path_join(job->study.folders[level], job->folder, name, report));
    }
    return STATUS_OK;
}

static Status check_selection(const ProbeSelection *selection, const Probes *probes,
                              Report *report) {
    const char **names = NULL;
    TRY(NEW(names, probes->columns, report));
    for (size_t c = 0; c < probes->columns; c++)
        names[c] = probes->names[c];
    const Status status = selection_check(selection, names, probes->columns, report);
    free((void *)names);
    return status;
}

static Status survey_coarsest(Job *job, Check *check, Probes *probes, Report *report) {
    Report silent = {0};
    set_level(job, 0);
    Status status = read_scene(job, &silent);
    ATTEMPT(status, check_make(check, &job->scene, job->options.machine, &silent));
    ATTEMPT(status, probes_open(probes, &job->scene, &check->setup, &silent));
    if (status != STATUS_OK)
        return fail(
            report, status,
            "%s\nThat was at spacing %g m, the study's coarsest; --spacings gives other ones",
            silent.message, job->study.spacings[0]);
    TRY(check_selection(&job->study.selection, probes, report));
    for (int b = 0; b < job->scene.body_count; b++) {
        const PartSurvey *body = &check->survey.parts[b];
        const double misfit = body->sampled_volume / body->drawn_volume - 1;
        const Shape *shape = &job->scene.bodies[b].shape;
        if (shape->kind == SHAPE_BOX && !mirrors_present(&job->scene.mirrors) && !body->rigid &&
            !job->scene.bodies[b].opening && !shape->where.length &&
            fabs(misfit) > NOTABLE_MISFIT &&
            overlaps_of_body(check->setup.overlaps, check->setup.overlap_count, b).count == 0)
            remark(report,
                   "Warning: at spacing %g m, %s is sampled %+.1f%% off its volume. That error is "
                   "not smooth in the spacing, and "
                   "blurs the study; --spacings that divide its sides avoid it.",
                   job->study.spacings[0], scene_part_title(&job->scene, b).text, 100 * misfit);
    }
    return STATUS_OK;
}

// So that a mistake shows before any run.
static Status prepare(Job *job, const char *spacings, Report *report) {
    Check check = {0};
    Probes probes = {0};
    Transcript transcript;
    transcript_begin(&transcript, report, &job->warnings);
    Status status = plan(job, spacings, report);
    ATTEMPT(status, survey_coarsest(job, &check, &probes, report));
    transcript_end(&transcript);
    probes_free(&probes);
    check_free(&check);
    return status;
}

static void print_column(const Refinement *study, const RefinedColumn *column) {
    const Convergence *found = &column->found;
    printf(*column->kind.unit ? "\n%s (%s)\n  %-8s" : "\n%s%s\n  %-8s", column->name,
           column->kind.unit, "spacing");
    FOR_EACH (spacing, study->spacings, LEVELS)
        printf(" %13g", *spacing);
    printf(" %11s %6s  %s\n", "last change", "order", "result");
    for (Statistic s = 0; s < STATISTIC_COUNT; s++) {
        const Estimate *estimate = &found->of[s];
        printf("  %-8s", statistic_name(s));
        FOR_EACH (value, estimate->values, LEVELS)
            printf(isnan(*value) ? "             -" : " %13.*g", estimate_digits(estimate), *value);
        const double change = estimate->values[2] - estimate->values[1];
        printf(isnan(change) ? "           -" : " %+11.2g", change);
        printf(isnan(estimate->order) ? "      -  " : " %6.1f  ", estimate->order);
        if (!isnan(estimate->error))
            printf("%s%s", estimate_text(estimate).text,
                   estimate->verdict == VERDICT_CONVERGES ? "" : "; ");
        printf("%s\n",
               estimate->verdict == VERDICT_CONVERGES ? "" : verdict_reason(estimate->verdict));
    }
    if (found->is_chaotic)
        printf(
            "  The curves differ by %.2g and then by %.2g rms, in unrelated ways. The flow is "
            "chaotic\n"
            "  or noisy here, or the spacings are too coarse. --time can pick an earlier part.\n",
            found->rms_changes[0], found->rms_changes[1]);
    if (found->missing_share > 0)
        printf("  For %.3g%% of the time some run has no reading, and the mean and the integral "
               "leave that out.\n",
               100 * found->missing_share);
}

static Status conclude(Job *job, const Options *options, Report *report) {
    char picture[PATH_SIZE];
    TRY(refinement_judge(&job->study, report));
    TRY(path_join(picture, job->folder, "converge.png", report));
    TRY(refinement_draw(&job->study, picture, report));
    if (options->json) {
        json_t *json = refinement_json(&job->study);
        json_put(&json, "warnings", json_incref(job->warnings));
        json_put(&json, "picture", json_text(picture));
        TRY(json_print(stdout, json, report));
    } else if (!options->quiet) {
        FOR_EACH (column, job->study.columns, job->study.count)
            print_column(&job->study, column);
        printf("\nEach result is the finest run's. Its bar has the error of the spacing, and half "
               "a percent for\n"
               "SPH's other numerical errors. It leaves out what the scene or the model gets "
               "wrong.\n");
        for (size_t k = 0; k < json_array_size(job->warnings); k++)
            printf("%s\n", json_string_value(json_array_get(job->warnings, k)));
    }
    remark(report, "Drew %s", picture);
    return STATUS_OK;
}

static Status run_study(Job *job, const Options *options, Report *report) {
    TRY(options_selection(options, &job->study.selection, report));
    TRY(options_folder(options, job->folder, report));
    if (!options->words.out)
        TRY(path_join(job->folder, job->folder, "converge", report));
    TRY(ranks_settle(options->machine.ranks, prepare(job, options->spacings, report), report));
    for (int level = 0; level < LEVELS; level++) {
        bool is_finished = false;
        set_level(job, level);
        remark(report, "Run %d of %d, at spacing %g m, in %s", level + 1, LEVELS,
               job->study.spacings[level], job->study.folders[level]);
        const Status status = run_scene(&job->options, &is_finished, report);
        static const char of_run[] = " in place of --resume"; // A study always resumes.
        char *advice = status == STATUS_OK ? NULL : strstr(report->message, of_run);
        if (advice)
            memmove(advice, advice + strlen(of_run), strlen(advice + strlen(of_run)) + 1);
        if (status != STATUS_OK)
            return fail(report, status, "%s\nThat was the study's run at spacing %g m",
                        report->message, job->study.spacings[level]);
        if (!is_finished) {
            remark(report, "The study is not complete. The same command goes on from here, if it "
                           "is given without --force.");
            return STATUS_OK;
        }
    }
    return ranks_leads(options->machine.ranks) ? conclude(job, options, report) : STATUS_OK;
}

Status command_converge(const Options *options, Report *report) {
    Job *job = NULL;
    TRY(NEW(job, 1, report));
    job->options = *options; // The overrides have room for one more.
    job->options.resume = !options->force;
    job->options.json = false;
    job->warnings = json_array();
    const Status status = run_study(job, options, report);
    json_decref(job->warnings);
    refinement_free(&job->study);
    scene_free(&job->scene);
    free(job);
    return status;
}
