// A scene's check, for the command and for the library.
#ifndef SPUME_SIM_CHECK_CHECK_H
#define SPUME_SIM_CHECK_CHECK_H

#include "sim/check/findings.h"
#include "sim/run/simulation.h"

typedef struct {
    Setup setup;
    Device cpu;
    Survey survey;
} Check;

// Start from a zeroed one. Whatever this returns, check_free releases the result.
Status check_make(Check *check, const Scene *scene, Machine machine, Report *report);
void check_free(Check *check);

// Between these two, the report's remarks are passed on and also added to a JSON array.
typedef struct {
    Report *report;
    void (*listener)(void *context, const char *remark);
    void *context;
    json_t **array;
} Transcript;

void transcript_begin(Transcript *transcript, Report *report, json_t **array);
void transcript_end(const Transcript *transcript);

#endif
