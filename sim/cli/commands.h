// The commands. Results go to standard output; progress and messages to standard error.
#ifndef SPUME_SIM_CLI_COMMANDS_H
#define SPUME_SIM_CLI_COMMANDS_H

#include "sim/cli/options.h"

Status command_run(const Options *options, Report *report);
Status command_examples(const Options *options, Report *report);
Status command_init(const Options *options, Report *report);
Status command_verify(const Options *options, Simulation *simulation, Report *report);
Status command_bench(const Options *options, Simulation *simulation, Report *report);
Status command_check(const Options *options, Report *report);
Status command_render(const Options *options, Report *report);
Status command_surface(const Options *options, Report *report);
Status command_converge(const Options *options, Report *report);
Status command_compare(const Options *options, Report *report);
Status command_info(const Options *options, Report *report);

// The work of command_run.
Status run_scene(const Options *options, bool *is_finished, Report *report);
// The signal that stopped the run, or 0.
int command_run_signal(void);

#endif
