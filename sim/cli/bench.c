// spume bench
#include "sim/bench/bench.h"

#include "output/json.h"
#include "sim/cli/commands.h"

static double bytes_per_particle(const Bench *bench) {
    return (double)bench->peak_bytes / ((double)bench->particles + bench->wall_particles);
}

// How much of a ceiling a stage reaches.
static double share(const BenchStage *stage, double amount, double ceiling) {
    return amount * (double)stage->calls / stage->seconds / ceiling;
}

static void print_json(const Bench *bench, const Simulation *simulation) {
    Json json = {.stream = stdout};
    json_begin_object(&json, NULL);
    json_text(&json, "device", simulation->device.is_gpu ? "gpu" : "cpu");
    json_text(&json, "device_name", simulation->device.name);
    json_text(&json, "kernel", simulation_kernel_name(simulation));
    json_text(&json, "precision", simulation->scene->double_precision ? "double" : "mixed");
    json_number(&json, "spacing", simulation->scene->spacing);
    json_integer(&json, "particles", bench->particles);
    json_integer(&json, "wall_particles", bench->wall_particles);
    json_integer(&json, "lost", bench->lost);
    json_number(&json, "neighbors_per_particle", bench->listed_neighbors);
    json_number(&json, "time", bench->time);
    json_integer(&json, "steps", (int64_t)bench->steps);
    json_integer(&json, "list_builds", (int64_t)bench->list_builds);
    json_number(&json, "setup_seconds", simulation->setup_seconds);
    json_number(&json, "loop_seconds", bench->loop_seconds);
    json_integer(&json, "peak_bytes", (int64_t)bench->peak_bytes);
    json_number(&json, "bytes_per_particle", bytes_per_particle(bench));
    json_integer(&json, "ranks", ranks_count(simulation->ranks));
    if (simulation->ranks) {
        json_number(&json, "imbalance", bench->share.imbalance);
        json_number(&json, "timed_imbalance", bench->timed_imbalance);
        json_integer(&json, "divisions", (int64_t)bench->share.divisions);
        json_number(&json, "sent_bytes_per_step", bench->share.step_bytes);
        json_number(&json, "sent_bytes_per_build", bench->share.build_bytes);
    }
    json_number(&json, "ceiling_bytes_per_second", bench->ceilings.bytes_per_second);
    json_number(&json, "ceiling_operations_per_second", bench->ceilings.operations_per_second);
    json_begin_array(&json, "stages");
    for (const BenchStage *stage = bench->stages; stage < bench->stages + bench->stage_count;
         stage++) {
        json_begin_object(&json, NULL);
        json_text(&json, "name", stage->name);
        json_integer(&json, "calls", (int64_t)stage->calls);
        json_number(&json, "seconds", stage->seconds);
        if (stage->bytes > 0) {
            json_number(&json, "share_of_memory_ceiling",
                        share(stage, stage->bytes, bench->ceilings.bytes_per_second));
            json_number(&json, "share_of_arithmetic_ceiling",
                        share(stage, stage->operations, bench->ceilings.operations_per_second));
        }
        json_end_object(&json);
    }
    json_end_array(&json);
    json_text(&json, "version", SPUME_VERSION);
    json_end_object(&json);
}

static void print_table(const Bench *bench, const Simulation *simulation) {
    printf("particles   %u, and %u in walls; %u lost\n", bench->particles, bench->wall_particles,
           bench->lost);
    printf("neighbours  %.1f listed for a particle, at the end\n", bench->listed_neighbors);
    printf("steps       %llu to t = %.4g s, with %llu list builds\n",
           (unsigned long long)bench->steps, bench->time, (unsigned long long)bench->list_builds);
    printf("set-up      %.3g s\n", simulation->setup_seconds);
    printf("time loop   %.4g s, %.4g ms a step\n", bench->loop_seconds,
           1e3 * bench->loop_seconds / fmax((double)bench->steps, 1));
    printf("memory      %.0f bytes a particle\n", bytes_per_particle(bench));
    if (simulation->ranks)
        printf(
            "ranks       %d, divided %llu times; the busiest had at most %.3f times the mean work, "
            "and took %.3f times the mean time\n"
            "messages    %.3g bytes a step and %.3g a list build, from the rank that sent most\n",
            simulation->ranks->count, (unsigned long long)bench->share.divisions,
            bench->share.imbalance, bench->timed_imbalance, bench->share.step_bytes,
            bench->share.build_bytes);
    printf("ceilings    %.0f GB/s, %.0f GFLOP/s\n\n", 1e-9 * bench->ceilings.bytes_per_second,
           1e-9 * bench->ceilings.operations_per_second);
    printf("stage            calls  ms a call   seconds  of memory ceiling  of arithmetic\n");
    for (const BenchStage *stage = bench->stages; stage < bench->stages + bench->stage_count;
         stage++) {
        printf("%-14s %7llu %10.4f %9.4f", stage->name, (unsigned long long)stage->calls,
               1e3 * stage->seconds / (double)stage->calls, stage->seconds);
        if (stage->bytes > 0)
            printf(" %17.0f%% %13.0f%%",
                   100 * share(stage, stage->bytes, bench->ceilings.bytes_per_second),
                   100 * share(stage, stage->operations, bench->ceilings.operations_per_second));
        printf("\n");
    }
}

Status command_bench(const Options *options, Simulation *simulation, Report *report) {
    Bench bench;
    TRY(bench_run(&bench, simulation, options->steps, report));
    if (!ranks_leads(simulation->ranks))
        return STATUS_OK;
    if (options->json)
        print_json(&bench, simulation);
    else
        print_table(&bench, simulation);
    return STATUS_OK;
}
