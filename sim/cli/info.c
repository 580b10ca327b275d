// spume info
#include "output/json.h"
#include "sim/cli/commands.h"

Status command_info(const Options *options, Report *report) {
    Machine machine = options->machine;
    machine.device = DEVICE_CPU;
    Device cpu, gpu;
    TRY(machine_open(&cpu, machine, report));
    Report why = {0};
    const bool has_gpu = device_open_gpu(&gpu, 0, &why) == STATUS_OK;
    if (options->json) {
        Json json = {.stream = stdout};
        json_begin_object(&json, NULL);
        json_text(&json, "version", SPUME_VERSION);
        json_bool(&json, "cuda", SPUME_CUDA);
        json_bool(&json, "mpi", SPUME_MPI);
        json_text(&json, "instruction_set", isa_name(cpu.isa));
        json_integer(&json, "threads", cpu.threads);
        json_begin_array(&json, "gpus");
        if (has_gpu) {
            json_begin_object(&json, NULL);
            json_text(&json, "name", gpu.name);
            json_integer(&json, "multiprocessors", gpu.multiprocessors);
            json_integer(&json, "memory_bytes", (int64_t)gpu.memory);
            json_end_object(&json);
        }
        json_end_array(&json);
        json_end_object(&json);
    } else {
        printf("Spume %s, built %s CUDA and %s MPI\nCPU: %s\n", SPUME_VERSION,
               SPUME_CUDA ? "with" : "without", SPUME_MPI ? "with" : "without", cpu.name);
        if (has_gpu)
            printf("GPU: %s, %d multiprocessors, %.1f GiB\n", gpu.name, gpu.multiprocessors,
                   (double)gpu.memory / (1 << 30));
        else
            printf("GPU: none (%s)\n", why.message);
    }
    device_close(&gpu);
    device_close(&cpu);
    return STATUS_OK;
}
