#include "sim/check/check.h"

#include "sim/probes/probes.h"

Status check_make(Check *check, const Scene *scene, Machine machine, Report *report) {
    TRY(setup_from_scene(&check->setup, scene, report));
    Probes probes; // They refuse a point that is in no material of their kind.
    const Status opened = probes_open(&probes, scene, &check->setup, report);
    probes_free(&probes);
    TRY(opened);
    machine.device = DEVICE_CPU;
    TRY(machine_open(&check->cpu, machine, report));
    return survey_make(&check->survey, scene, &check->setup, &check->cpu, report);
}

void check_free(Check *check) {
    survey_free(&check->survey);
    setup_free(&check->setup);
}

static void keep_remark(void *context, const char *text) {
    const Transcript *transcript = context;
    if (transcript->listener)
        transcript->listener(transcript->context, text);
    json_append(transcript->array, json_text(text));
}

void transcript_begin(Transcript *transcript, Report *report, json_t **array) {
    *transcript = (Transcript){report, report->listener, report->context, array};
    report->listener = keep_remark;
    report->context = transcript;
}

void transcript_end(const Transcript *transcript) {
    transcript->report->listener = transcript->listener;
    transcript->report->context = transcript->context;
}
