#include "sim/cli/options.h"

#include "base/memory.h"
#include "base/spelling.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static Status choose(const char *what, const char *word, const char *const *choices, int count,
                     int *choice, Report *report) {
    char list[128] = "";
    Guess guess = guess_for(word, strlen(word));
    for (*choice = 0; *choice < count; ++*choice) {
        if (strcasecmp(word, choices[*choice]) == 0)
            return STATUS_OK;
        guess_try(&guess, choices[*choice]);
        const size_t used = strlen(list);
        (void)snprintf(list + used, sizeof list - used, "%s%s",
                       *choice == 0          ? ""
                       : *choice + 1 < count ? ", "
                                             : " or ",
                       choices[*choice]);
    }
    return fail(report, STATUS_INPUT, "%s is %s, not '%s'%s", what, list, word,
                guess_suggestion(&guess).text);
}

static Status whole_number(const char *what, const char *word, uint64_t least, uint64_t most,
                           uint64_t *number, Report *report) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(word, &end, 10);
    if (word[0] < '0' || word[0] > '9' || *end || errno || *number < least || *number > most)
        return fail(report, STATUS_INPUT, "%s takes a whole number from %llu to %llu, not '%s'",
                    what, (unsigned long long)least, (unsigned long long)most, word);
    return STATUS_OK;
}

typedef enum {
    OUT,
    SET,
    STEPS,
    DEVICE,
    KERNEL,
    THREADS,
    ISA,
    CASE,
    SPACINGS,
    PROBE,
    FORCE,
    RESUME,
    NO_PREVIEW,
    JSON,
    QUIET,
    MARKDOWN,
    FIRST_WORD,
    OPTION_COUNT = FIRST_WORD + WORD_COUNT
} Option;

enum {
    RUN = 1 << COMMAND_RUN | 1 << COMMAND_CONVERGE,
    SIMULATING = RUN | 1 << COMMAND_VERIFY | 1 << COMMAND_BENCH,
    CHECK = 1 << COMMAND_CHECK,
    RENDER = 1 << COMMAND_RENDER,
    SURFACE = 1 << COMMAND_SURFACE,
    STUDY = 1 << COMMAND_CONVERGE | 1 << COMMAND_COMPARE,
    INIT = 1 << COMMAND_INIT,
    WITH_OPERAND = SIMULATING | CHECK | RENDER | SURFACE | STUDY | INIT
};

static const struct {
    const char *name;
    bool takes_value;
    unsigned commands;
} OPTIONS[OPTION_COUNT] = {{"--out", true, RUN | CHECK | RENDER | SURFACE | STUDY | INIT},
                           {"--set", true, SIMULATING | CHECK},
                           {"--steps", true, SIMULATING},
                           {"--device", true, ~0U},
                           {"--kernel", true, SIMULATING},
                           {"--threads", true, ~0U},
                           {"--isa", true, ~0U},
                           {"--case", true, 1 << COMMAND_BENCH},
                           {"--spacings", true, 1 << COMMAND_CONVERGE},
                           {"--probe", true, STUDY},
                           {"--force", false, RUN | CHECK | INIT},
                           {"--resume", false, RUN},
                           {"--no-preview", false, RUN},
                           {"--json", false, ~0U},
                           {"--quiet", false, ~0U},
                           {"--markdown", false, 1 << COMMAND_HELP},
#define X(word, name, takes_value, users)                                                          \
    {name, takes_value,                                                                            \
     ((users)&FOR_RENDER ? RENDER : 0) | ((users)&FOR_SURFACE ? SURFACE : 0) |                     \
         ((users)&FOR_STUDY ? STUDY : 0)},
                           OPTION_WORDS(X)
#undef X
};

static Status apply(Options *options, Option option, const char *value, Report *report) {
    static const char *const devices[] = {"auto", "cpu", "gpu"};
    static const char *const kernels[] = {"auto", "team", "block", "wide", "tile"};
    static const char *const cases[] = {"water",    "solid",  "floating", "channel",
                                        "periodic", "moored", "mud",      "heat",
                                        "tension",  "air",    "wet"};
    const char *const sets[] = {isa_name(ISA_GENERIC), isa_name(ISA_AVX2), isa_name(ISA_AVX512)};
    const char *name = OPTIONS[option].name;
    int choice = 0;
    uint64_t number = 0;
    if (option >= FIRST_WORD) {
        options->words.of[option - FIRST_WORD] = value;
        return STATUS_OK;
    }
    switch (option) {
    case OUT:
        options->words.out = value;
        break;
    case SPACINGS:
        options->spacings = value;
        break;
    case PROBE:
        if (strncmp(value, "time=", strlen("time=")) == 0)
            options->time_heading = value + strlen("time=");
        else
            options->probes[options->probe_count++] = value;
        break;
    case SET:
        options->overrides[options->override_count++] = value;
        break;
    case STEPS:
        return whole_number(name, value, 0, INT64_MAX, &options->steps, report);
    case DEVICE:
        TRY(choose(name, value, devices, COUNT_OF(devices), &choice, report));
        options->machine.device = (DeviceChoice)choice;
        break;
    case KERNEL:
        TRY(choose(name, value, kernels, COUNT_OF(kernels), &choice, report));
        options->machine.layout = (Layout)choice;
        break;
    case THREADS:
        TRY(whole_number(name, value, 1, MOST_THREADS, &number, report));
        options->machine.threads = (int)number;
        break;
    case ISA:
        TRY(choose(name, value, sets, COUNT_OF(sets), &choice, report));
        options->machine.isa = (Isa)choice;
        break;
    case CASE:
        TRY(choose(name, value, cases, COUNT_OF(cases), &choice, report));
        options->bench_case = (BenchCase)choice;
        options->names_case = true;
        break;
    default: {
        bool *const flags[] = {&options->force, &options->resume, &options->no_preview,
                               &options->json,  &options->quiet,  &options->markdown};
        *flags[option - FORCE] = true;
    }
    }
    return STATUS_OK;
}

// getopt_long's answers. An option's code lies beyond all characters.
enum { OPERAND = 1, LACKS_VALUE = ':', MISTAKE = '?', FIRST_CODE = 256 };

// getopt_long also takes abbreviations. They are refused, since --f would replace a run's output,
// and since a new option could change what one means.
static Status take_option(Options *options, const char *command, const char *word, int code,
                          Report *report) {
    const int option = (code == LACKS_VALUE || code == MISTAKE ? optopt : code) - FIRST_CODE;
    const size_t length = strcspn(word, "=");
    if (option < 0 || strlen(OPTIONS[option].name) != length) {
        Guess guess = guess_for(word, length);
        FOR_EACH (known, OPTIONS, OPTION_COUNT)
            guess_try(&guess, known->name);
        return fail(report, STATUS_INPUT,
                    "this version has no option %s%s; spume --help lists them", word,
                    guess_suggestion(&guess).text);
    }
    const char *name = OPTIONS[option].name;
    if (!(OPTIONS[option].commands >> options->command & 1))
        return fail(report, STATUS_INPUT, "%s does not apply to spume %s", name, command);
    if (code == MISTAKE)
        return fail(report, STATUS_INPUT, "%s takes no value", name);
    if (code == LACKS_VALUE || (optarg && !*optarg))
        return fail(report, STATUS_INPUT, "%s needs a value", name);
    return apply(options, (Option)option, optarg ? optarg : "", report);
}

static Status take_operand(Options *options, const char *command, const char *word,
                           Report *report) {
    if (options->command == COMMAND_HELP && !options->topic)
        options->topic = word;
    else if ((!options->scene || options->command == COMMAND_COMPARE) &&
             WITH_OPERAND >> options->command & 1)
        options->operands[options->operand_count++] = word;
    else
        return fail(report, STATUS_INPUT, "spume %s has no use for '%s'", command, word);
    options->scene = *options->operands;
    return STATUS_OK;
}

// The first word is the command.
static Status take_words(Options *options, int count, char **words, Report *report) {
    struct option known[OPTION_COUNT + 1] = {0};
    for (int k = 0; k < OPTION_COUNT; k++)
        known[k] = (struct option){OPTIONS[k].name + strlen("--"),
                                   OPTIONS[k].takes_value ? required_argument : no_argument, NULL,
                                   FIRST_CODE + k};
    // With "-" the words come in their order, whatever POSIXLY_CORRECT says. With ":" it is silent.
    for (int at = 1, code; (code = getopt_long(count, words, "-:", known, NULL)) != -1; at = optind)
        TRY(code == OPERAND ? take_operand(options, words[0], words[at], report)
                            : take_option(options, words[0], words[at], code, report));
    for (int at = optind; at < count; at++) // Those after "--".
        TRY(take_operand(options, words[0], words[at], report));
    return STATUS_OK;
}

Status options_parse(Options *options, int count, char **words, Report *report) {
    static const char *const commands[] = {"run",   "check",    "converge", "verify",
                                           "bench", "render",   "surface",  "compare",
                                           "init",  "examples", "info",     "help"};
    *options = (Options){.machine = {.isa = ISA_AVX512}, .steps = UINT64_MAX};
    for (int k = 1; k < count; k++) {
        const bool help = strcmp(words[k], "--help") == 0 || strcmp(words[k], "-h") == 0;
        if (help || strcmp(words[k], "--version") == 0) {
            options->command = help ? COMMAND_HELP : COMMAND_VERSION;
            return STATUS_OK;
        }
    }
    if (count < 2)
        return fail(report, STATUS_INPUT,
                    "give a command, as in: spume run SCENE; see spume --help");
    int command = 0;
    TRY(choose("the command", words[1], commands, COUNT_OF(commands), &command, report));
    options->command = (Command)command;
    TRY(NEW(options->overrides, (size_t)count, report));
    TRY(NEW(options->operands, (size_t)count, report));
    TRY(NEW(options->probes, (size_t)count, report));
    TRY(take_words(options, count - 1, words + 1, report));
    if (options->scene && options->names_case)
        return fail(report, STATUS_INPUT, "give either a scene or --case, not both");
    if (!options->scene && command == COMMAND_INIT)
        return fail(
            report, STATUS_INPUT,
            "give an example's name, as in: spume init dam_break_2d; spume examples lists them");
    if (!options->scene && command >= COMMAND_RENDER && command <= COMMAND_COMPARE)
        return fail(report, STATUS_INPUT, "give a run's folder, as in: spume %s out/dam_break_2d",
                    commands[command]);
    if (!options->scene && command <= COMMAND_VERIFY)
        return fail(report, STATUS_INPUT, "give a scene, as in: spume %s dam_break_2d.ini",
                    words[1]);
    return STATUS_OK;
}

Status options_folder(const Options *options, char folder[PATH_SIZE], Report *report) {
    const char *slash = strrchr(options->scene, '/');
    const char *name = slash ? slash + 1 : options->scene, *dot = strrchr(name, '.');
    const int stem = (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name));
    const int length = options->words.out ? snprintf(folder, PATH_SIZE, "%s", options->words.out)
                                          : snprintf(folder, PATH_SIZE, "out/%.*s", stem, name);
    return length < PATH_SIZE ? STATUS_OK
                              : fail(report, STATUS_INPUT, "the output folder's name is too long");
}

Status options_selection(const Options *options, ProbeSelection *selection, Report *report) {
    const char *times = options->words.of[WORD_TIME];
    FrameChoice choice;
    if (words_take_frames(&choice, &options->words, report) != STATUS_OK ||
        !(choice.first_time < choice.last_time))
        return fail(report, STATUS_INPUT, "--time takes FROM:TO in seconds, as in 2:6, not '%s'",
                    times);
    *selection = (ProbeSelection){options->probes,
                                  options->probe_count,
                                  {choice.first_time, choice.last_time},
                                  options->time_heading ? options->time_heading : "time"};
    return STATUS_OK;
}

void options_free(Options *options) {
    free((void *)options->operands);
    free((void *)options->probes);
    free((void *)options->overrides);
    *options = (Options){0};
}
