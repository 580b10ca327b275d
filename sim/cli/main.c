#include "base/launch.h"
#include "output/lettering.h"
#include "sim/bench/bench.h"
#include "sim/cli/commands.h"
#include "sim/scene/reference.h"

#include <fcntl.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_remark(void *context, const char *text) {
    (void)context;
    (void)fprintf(stderr, "%s\n", text);
}

static Status open_and_do(const Options *options, Scene *scene, Simulation *simulation,
                          Report *report) {
    if (options->scene)
        TRY(scene_read_file(scene, options->scene, options_overrides(options), report));
    else
        TRY(bench_scene(scene, options->bench_case, options_overrides(options), report));
    TRY(simulation_open(simulation, scene, options->machine, report));
    simulation_announce(simulation, report);
    if (options->command == COMMAND_VERIFY)
        return command_verify(options, simulation, report);
    return command_bench(options, simulation, report);
}

static void print_licenses(void) {
    int length = 0;
    const char *license = typeface_license(&length);
    printf("Spume uses the libraries inih (BSD licence), Jansson (MIT licence), libpng, libtiff\n"
           "and zlib (their own licences), libdeflate (MIT licence), Zstandard (BSD licence), and\n"
           "stb_truetype (public domain).\n\n"
           "It contains the typeface DejaVu Sans, which comes with this notice.\n\n%.*s\n",
           length, license);
}

static Status dispatch(const Options *options, Report *report) {
    if (options->markdown) {
        reference_print_markdown(stdout);
        return STATUS_OK;
    }
    if (options->topic && strcmp(options->topic, "licenses") == 0) {
        print_licenses();
        return STATUS_OK;
    }
    if (options->topic)
        return reference_print(stdout, options->topic, report);
    if (options->command == COMMAND_HELP || options->command == COMMAND_VERSION) {
        (void)fputs(options->command == COMMAND_HELP ? options_help() : "spume " SPUME_VERSION "\n",
                    stdout);
        return STATUS_OK;
    }
    if (options->command == COMMAND_RUN)
        return command_run(options, report);
    if (options->machine.threads > 0) // The set-up's threads too.
        omp_set_num_threads(options->machine.threads);
    if (options->command == COMMAND_CONVERGE)
        return command_converge(options, report);
    if (options->command == COMMAND_COMPARE)
        return command_compare(options, report);
    if (options->command == COMMAND_SURFACE)
        return command_surface(options, report);
    if (options->command == COMMAND_EXAMPLES)
        return command_examples(options, report);
    if (options->command == COMMAND_INIT)
        return command_init(options, report);
    if (options->command == COMMAND_INFO)
        return command_info(options, report);
    if (options->command == COMMAND_CHECK)
        return command_check(options, report);
    if (options->command == COMMAND_RENDER)
        return command_render(options, report);
    Scene scene = {0};
    Simulation simulation = {0};
    const Status status = open_and_do(options, &scene, &simulation, report);
    simulation_close(&simulation);
    scene_free(&scene);
    return status;
}

static Status perform(const Options *options, Report *report) {
    report->listener = options->quiet ? NULL : print_remark;
    const Status status = dispatch(options, report);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK &&
        options->command != COMMAND_RUN)
        return fail(report, STATUS_RESOURCE, "cannot write to standard output");
    return status;
}

// Gives the exit status.
static int conclude(Status status, int signal_number, bool speaks, const Report *report) {
    if (status != STATUS_OK && speaks)
        print_remark(NULL, report->message);
    return status != STATUS_OK ? (int)status : signal_number ? 128 + signal_number : 0;
}

static Status perform_together(Options *options, Ranks *ranks, Report *report) {
    const double traits[] = {options->command, options->resume, options->no_preview};
    bool alike = true;
    TRY(ranks_alike(ranks, traits, COUNT_OF(traits), &alike, report));
    if (!alike)
        return fail(report, STATUS_INPUT, "the ranks were given different commands or options");
    options->machine.ranks = ranks;
    options->quiet |= !ranks_leads(ranks);
    if (options->machine.threads == 0 && !getenv("OMP_NUM_THREADS"))
        options->machine.threads = ranks->threads;
    return perform(options, report);
}

// The launcher ends all the ranks once one exits with a failure. So the leader speaks before any
// leaves, and where there is no MPI to wait by, the others leave as if all were well.
static int take_part(Launch launch, Options *options, Report *report) {
    Ranks ranks;
    Status status = launch_join(&ranks, report);
    if (status != STATUS_OK)
        return status == STATUS_INPUT && launch.own > 0 ? 0 : conclude(status, 0, true, report);
    status = ranks_settle(&ranks, perform_together(options, &ranks, report), report);
    double signal_number = command_run_signal();
    if (status == STATUS_OK)
        status = ranks_max(&ranks, &signal_number, 1, report);
    const int outcome = conclude(status, (int)signal_number, ranks_leads(&ranks), report);
    launch_leave(&ranks);
    return outcome;
}

static int play(Status parsed, Options *options, Report *report) {
    const Launch launch = launch_find();
    if (launch.count > 1 && parsed == STATUS_OK &&
        (options->command == COMMAND_RUN || options->command == COMMAND_BENCH ||
         options->command == COMMAND_CONVERGE))
        return take_part(launch, options, report);
    if (launch.own > 0) // All else is the first rank's to do, or to refuse.
        return 0;
    const Status status = parsed == STATUS_OK ? perform(options, report) : parsed;
    return conclude(status, command_run_signal(), true, report);
}

int main(int count, char **words) {
    (void)signal(SIGPIPE, SIG_IGN); // A reader that goes away must not end a run.
    (void)signal(SIGXFSZ, SIG_IGN); // A limit on file sizes is then a write that fails.
    // In the place of a closed standard stream, an output file would take in the messages.
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return STATUS_RESOURCE;
    Report report = {0};
    Options options;
    const int outcome = play(options_parse(&options, count, words, &report), &options, &report);
    options_free(&options);
    return outcome;
}
