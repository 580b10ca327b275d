// spume run: the progress line and signals, around the library's spume_run.
#include "base/timer.h"
#include "sim/api/handle.h"
#include "sim/cli/commands.h"

#include <signal.h>
#include <unistd.h>

#define TERMINAL_SECONDS 0.2
#define LOG_SECONDS 5.0

static volatile sig_atomic_t caught, caught_at;

// A second Ctrl-C ends the program at once. Job managers send their signal twice in a moment.
static void catch_signal(int number) {
    const sig_atomic_t tenths = (sig_atomic_t)((int64_t)(10 * wall_seconds()) % 1000000);
    if (caught && number == SIGINT && (tenths < caught_at || tenths > caught_at + 5))
        _exit(128 + number);
    if (!caught)
        caught_at = tenths;
    caught = number;
}

int command_run_signal(void) {
    return caught;
}

typedef struct {
    bool quiet, terminal, shown, started;
    double shown_at;
    spume_progress first;
} Ticker;

static void clear_line(const Ticker *ticker) {
    if (ticker->terminal && ticker->shown)
        (void)fputs("\033[K", stderr);
}

static void print_remark(void *context, const char *text) {
    clear_line(context);
    (void)fprintf(stderr, "%s\n", text);
}

// Until the set-up is done there is nothing to save, and a signal ends the program as usual.
// SIGUSR1 is for job managers, which unlike the others do not follow it with SIGKILL.
static void catch_signals(void) {
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESTART};
    if (sigemptyset(&action.sa_mask) != 0 || sigaction(SIGINT, &action, NULL) != 0 ||
        sigaction(SIGTERM, &action, NULL) != 0 || sigaction(SIGUSR1, &action, NULL) != 0)
        (void)fputs("Signals cannot be caught, so a stop will leave no checkpoint.\n", stderr);
}

static int show_progress(void *context, const spume_progress *now) {
    Ticker *ticker = context;
    if (!ticker->started)
        catch_signals();
    if (ticker->first.seconds == 0)
        ticker->first = *now;
    ticker->started = true;
    const double steps = (double)(now->steps - ticker->first.steps);
    const double wait = ticker->terminal ? TERMINAL_SECONDS : ticker->shown ? LOG_SECONDS : 1;
    if (!ticker->quiet && steps > 0 && now->seconds >= ticker->shown_at + wait) {
        const long left = lround(fmin(
            now->seconds * (now->end_time - now->time) / (now->time - ticker->first.time), 1e9));
        (void)fprintf(stderr,
                      "%st = %.4g of %g s (%.0f%%), step %llu, %.3g M particle-steps/s, "
                      "%ld:%02ld:%02ld left%s",
                      ticker->terminal ? "\r" : "", now->time, now->end_time,
                      floor(100 * now->time / now->end_time), (unsigned long long)now->steps,
                      1e-6 * (double)now->particles * steps / now->seconds, left / 3600,
                      left / 60 % 60, left % 60, ticker->terminal ? "\033[K\r" : "\n");
        ticker->shown = true;
        ticker->shown_at = now->seconds;
    }
    return caught;
}

static spume_status load(spume_simulation *simulation, const Options *options) {
    const Machine *machine = &options->machine;
    const int choices[] = {[SPUME_DEVICE] = (int)machine->device,
                           [SPUME_KERNEL] = (int)machine->layout,
                           [SPUME_THREADS] = machine->threads,
                           [SPUME_ISA] = (int)machine->isa};
    spume_status status = SPUME_OK;
    simulation->machine.ranks = machine->ranks;
    for (size_t k = 0; k < COUNT_OF(choices) && status == SPUME_OK; k++)
        status = spume_choose(simulation, (spume_choice)k, choices[k]);
    for (size_t k = 0; k < options->override_count && status == SPUME_OK; k++)
        status = spume_set(simulation, options->overrides[k]);
    return status == SPUME_OK ? spume_load(simulation, options->scene) : status;
}

Status run_scene(const Options *options, bool *is_finished, Report *report) {
    char folder[PATH_SIZE];
    TRY(options_folder(options, folder, report));
    spume_simulation *simulation = spume_create();
    if (!simulation)
        return fail(report, STATUS_RESOURCE, "out of memory for a simulation");
    Ticker ticker = {.quiet = options->quiet, .terminal = isatty(STDERR_FILENO)};
    spume_listen(simulation, options->quiet ? NULL : print_remark, &ticker);
    spume_watch(simulation, show_progress, &ticker);
    spume_status status = load(simulation, options);
    if (status == SPUME_OK)
        status =
            spume_run(simulation, folder,
                      (options->force ? SPUME_FORCE : 0) | (options->resume ? SPUME_RESUME : 0) |
                          (options->no_preview ? SPUME_NO_PREVIEW : 0),
                      options->steps);
    clear_line(&ticker);
    if (options->json && ranks_leads(options->machine.ranks) && spume_summary(simulation))
        (void)fputs(spume_summary(simulation), stdout);
    *is_finished = spume_time(simulation) >= spume_end_time(simulation);
    const Status outcome = fail(report, status == SPUME_STOPPED ? STATUS_OK : (Status)status, "%s",
                                spume_message(simulation));
    spume_destroy(simulation);
    return outcome;
}

Status command_run(const Options *options, Report *report) {
    bool is_finished = false;
    const Status status = run_scene(options, &is_finished, report);
    caught = is_finished ? 0 : caught;
    return status;
}
