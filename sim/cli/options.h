// The command line's words.
#ifndef SPUME_SIM_CLI_OPTIONS_H
#define SPUME_SIM_CLI_OPTIONS_H

#include "output/file.h"
#include "sim/bench/bench.h"
#include "sim/render/words.h"
#include "sim/study/probe_table.h"

typedef enum {
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_CONVERGE,
    COMMAND_VERIFY,
    COMMAND_BENCH,
    COMMAND_RENDER,
    COMMAND_SURFACE,
    COMMAND_COMPARE,
    COMMAND_INIT,
    COMMAND_EXAMPLES,
    COMMAND_INFO,
    COMMAND_HELP,
    COMMAND_VERSION
} Command;

typedef struct {
    Command command;
    // NULL if not given. The scene is the first operand, which may also be a folder or a name.
    const char *scene, *topic, *spacings, *time_heading;
    OptionWords words;
    Machine machine;
    BenchCase bench_case;
    bool names_case;
    uint64_t steps;                               // UINT64_MAX if not given
    const char **overrides, **operands, **probes; // each with room for one more
    size_t override_count, operand_count, probe_count;
    bool force, resume, no_preview, quiet, json, markdown;
} Options;

// Whatever this returns, options_free releases the result.
Status options_parse(Options *options, int count, char **words, Report *report);
void options_free(Options *options);

static inline Overrides options_overrides(const Options *options) {
    return (Overrides){options->overrides, options->override_count, options->machine.ranks};
}

// Where the output goes.
Status options_folder(const Options *options, char folder[PATH_SIZE], Report *report);

// What a study takes of the probes.
Status options_selection(const Options *options, ProbeSelection *selection, Report *report);

const char *options_help(void);

#endif
