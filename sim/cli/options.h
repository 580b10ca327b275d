// The command line's words.
#ifndef SPUME_SIM_CLI_OPTIONS_H
#define SPUME_SIM_CLI_OPTIONS_H

#include "output/file.h"
#include "sim/bench/bench.h"

typedef enum {
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_VERIFY,
    COMMAND_BENCH,
    COMMAND_RENDER,
    COMMAND_INIT,
    COMMAND_EXAMPLES,
    COMMAND_INFO,
    COMMAND_HELP,
    COMMAND_VERSION
} Command;

// The options that only spume render takes.
typedef enum {
    WORD_FIELD,
    WORD_VIEW,
    WORD_RANGE,
    WORD_TIME,
    WORD_FRAME,
    WORD_EVERY,
    WORD_MOMENTS,
    WORD_RATE,
    WORD_SIZE,
    WORD_STRETCH,
    WORD_SLICE,
    WORD_BOX,
    WORD_ANIMATE,
    WORD_COUNT
} RenderWord;

const char *render_word_name(RenderWord word);

typedef struct {
    Command command;
    const char *scene, *out,
        *topic; // NULL if not given; render's folder, and init's name, is its scene
    const char *render[WORD_COUNT]; // as typed, or NULL
    Machine machine;
    BenchCase bench_case;
    bool names_case;
    uint64_t steps; // UINT64_MAX if not given
    const char **overrides;
    size_t override_count;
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

const char *options_help(void);

#endif
