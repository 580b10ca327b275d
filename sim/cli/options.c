#include "sim/cli/options.h"

#include "base/memory.h"
#include "base/spelling.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *options_help(void) {
    return "Spume simulates water, solids and soil by smoothed particle hydrodynamics.\n"
           "\n"
           "Usage\n"
           "  spume examples       list the scenes that come with Spume\n"
           "  spume init NAME      copy one here, with comments, to start from\n"
           "  spume run SCENE      simulate, and write frames for ParaView\n"
           "  spume check SCENE    report on the particles and the cost, and draw the set-up\n"
           "  spume verify SCENE   compare each stage of a step with a plain reference\n"
           "  spume bench [SCENE]  time a built-in benchmark, or a scene, and each stage\n"
           "  spume render DIR     draw a run as an overview, stills or an animation\n"
           "  spume info           show the version, the devices and the instruction set\n"
           "  spume help keys      list a scene's keys; or name one key or section\n"
           "  spume help licenses  show the licences of what is built into Spume\n"
           "\n"
           "Options\n"
           "  --out DIR                 where to write (default: out/ and the scene's name)\n"
           "  --force                   replace an earlier run's output\n"
           "  --resume                  go on from the folder's checkpoint, or start if it has "
           "none\n"
           "  --no-preview              end a run without drawing preview.png\n"
           "  --set SECTION.KEY=VALUE   change a key of the scene; may be repeated\n"
           "  --steps N                 stop after N more steps; for verify, the step to check\n"
           "  --device auto|cpu|gpu     auto takes a GPU where there is one\n"
           "  --kernel auto|tile|block|team|wide\n"
           "                            on a GPU: tiles, or a block, 4 lanes or 16 for a particle\n"
           "  --threads N               the most CPU threads to use (default: all free cores)\n"
           "  --isa generic|avx2|avx512 the widest CPU instructions to use (default: the best)\n"
           "  --case water|solid|floating|channel|periodic|moored\n"
           "                            for bench: a dam break, a Taylor bar, crates afloat, a\n"
           "                            flume with open or periodic ends, or the crates moored\n"
           "  --json                    print the result as JSON on standard output\n"
           "  --quiet                   print errors only\n"
           "  --markdown                for help: write the manual's page of keys\n"
           "  --help, --version\n"
           "\n"
           "Options of render\n"
           "  --field NAME              speed, body, or any array, as in pressure or stress.xy\n"
           "  --range LOW:HIGH          the ends of the colour scale\n"
           "  --time T, --frame N       stills: of one, of FROM:TO, the last or all\n"
           "  --every N                 take every Nth frame\n"
           "  --moments N               an overview of so many frames (default: 4)\n"
           "  --animate, --rate N       an animated PNG, at N frames a second (default: 20)\n"
           "  --view NAME|AZ,EL         front, back, left, right, top, bottom, oblique; degrees\n"
           "  --slice y=0.4             a section; with an oblique --view, a cutaway\n"
           "  --box X,Y,Z:X,Y,Z         the part of space to show\n"
           "  --size WIDTH[xHEIGHT]     in pixels (default: 1200)\n"
           "  --stretch N               exaggerate heights; 1 keeps a long flume true\n"
           "  --out FILE.png|DIR        (default: pictures/ in the run's folder)\n"
           "\n"
           "Examples\n"
           "  spume init dam_break_2d && spume run dam_break_2d.ini\n"
           "  spume run kleefsman.ini --set simulation.spacing=0.01 --out fine\n"
           "  spume run rubber_rings.ini --device gpu --kernel block --force\n"
           "  mpirun -n 4 spume run kleefsman.ini    (a GPU or some cores for each rank)\n"
           "  spume verify dam_break_3d.ini --set simulation.precision=double\n"
           "  spume render out/dam_break_2d --field pressure --animate\n"
           "  spume bench --set simulation.spacing=0.02 --json\n"
           "\n"
           "Exit status\n"
           "  0 done; 1 verify found a difference; 2 bad usage or input; 3 unstable;\n"
           "  4 out of memory or disk, or a device fault; 128 + N stopped by signal N\n";
}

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
    FORCE,
    RESUME,
    NO_PREVIEW,
    JSON,
    QUIET,
    MARKDOWN,
    FIRST_OF_RENDER,
    OPTION_COUNT = FIRST_OF_RENDER + WORD_COUNT
} Option;

enum {
    RUN = 1 << COMMAND_RUN,
    SIMULATING = RUN | 1 << COMMAND_VERIFY | 1 << COMMAND_BENCH,
    CHECK = 1 << COMMAND_CHECK,
    RENDER = 1 << COMMAND_RENDER,
    INIT = 1 << COMMAND_INIT
};

static const struct {
    const char *name;
    bool takes_value;
    unsigned commands;
} OPTIONS[OPTION_COUNT] = {
    {"--out", true, RUN | CHECK | RENDER | INIT},
    {"--set", true, SIMULATING | CHECK},
    {"--steps", true, SIMULATING},
    {"--device", true, ~0U},
    {"--kernel", true, SIMULATING},
    {"--threads", true, ~0U},
    {"--isa", true, ~0U},
    {"--case", true, 1 << COMMAND_BENCH},
    {"--force", false, RUN | CHECK | INIT},
    {"--resume", false, RUN},
    {"--no-preview", false, RUN},
    {"--json", false, ~0U},
    {"--quiet", false, ~0U},
    {"--markdown", false, 1 << COMMAND_HELP},
    {"--field", true, RENDER},
    {"--view", true, RENDER},
    {"--range", true, RENDER},
    {"--time", true, RENDER},
    {"--frame", true, RENDER},
    {"--every", true, RENDER},
    {"--moments", true, RENDER},
    {"--rate", true, RENDER},
    {"--size", true, RENDER},
    {"--stretch", true, RENDER},
    {"--slice", true, RENDER},
    {"--box", true, RENDER},
    {"--animate", false, RENDER},
};

const char *render_word_name(RenderWord word) {
    return OPTIONS[FIRST_OF_RENDER + word].name;
}

static Status apply(Options *options, Option option, const char *value, Report *report) {
    static const char *const devices[] = {"auto", "cpu", "gpu"};
    static const char *const kernels[] = {"auto", "team", "block", "wide", "tile"};
    static const char *const cases[] = {"water",   "solid",    "floating",
                                        "channel", "periodic", "moored"};
    const char *const sets[] = {isa_name(ISA_GENERIC), isa_name(ISA_AVX2), isa_name(ISA_AVX512)};
    const char *name = OPTIONS[option].name;
    int choice = 0;
    uint64_t number = 0;
    if (option >= FIRST_OF_RENDER) {
        options->render[option - FIRST_OF_RENDER] = value;
        return STATUS_OK;
    }
    switch (option) {
    case OUT:
        options->out = value;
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
    else if (!options->scene && (SIMULATING | CHECK | RENDER | INIT) >> options->command & 1)
        options->scene = word;
    else
        return fail(report, STATUS_INPUT, "spume %s has no use for '%s'", command, word);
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
    static const char *const commands[] = {"run",  "check",    "verify", "bench", "render",
                                           "init", "examples", "info",   "help"};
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
    TRY(take_words(options, count - 1, words + 1, report));
    if (options->scene && options->names_case)
        return fail(report, STATUS_INPUT, "give either a scene or --case, not both");
    if (!options->scene && command == COMMAND_INIT)
        return fail(
            report, STATUS_INPUT,
            "give an example's name, as in: spume init dam_break_2d; spume examples lists them");
    if (!options->scene && command == COMMAND_RENDER)
        return fail(report, STATUS_INPUT,
                    "give a run's folder, as in: spume render out/dam_break_2d");
    if (!options->scene && command <= COMMAND_VERIFY)
        return fail(report, STATUS_INPUT, "give a scene, as in: spume %s dam_break_2d.ini",
                    words[1]);
    return STATUS_OK;
}

Status options_folder(const Options *options, char folder[PATH_SIZE], Report *report) {
    const char *slash = strrchr(options->scene, '/');
    const char *name = slash ? slash + 1 : options->scene, *dot = strrchr(name, '.');
    const int stem = (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name));
    const int length = options->out ? snprintf(folder, PATH_SIZE, "%s", options->out)
                                    : snprintf(folder, PATH_SIZE, "out/%.*s", stem, name);
    return length < PATH_SIZE ? STATUS_OK
                              : fail(report, STATUS_INPUT, "the output folder's name is too long");
}

void options_free(Options *options) {
    free((void *)options->overrides);
    *options = (Options){0};
}
