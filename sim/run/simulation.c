#include "sim/run/simulation.h"

#include "base/launch.h"
#include "base/timer.h"
#include "kernels/ranks/subdomain.h"
#include "sim/run/diagnosis.h"
#include "sim/scene/arrays.h"
#include "sim/setup/budget.h"

#include <string.h>
#include <zlib.h>

// If a rank has none, the message says why.
static Status open_gpus(Device *device, Ranks *ranks, bool *all_have_one, Report *report) {
    const int turn = ranks ? ranks->place_on_node : launch_node_allocation().place;
    *all_have_one = device_open_gpu(device, turn, report) == STATUS_OK;
    double lacking = !*all_have_one;
    TRY(ranks_max(ranks, &lacking, 1, report));
    if (lacking == 0)
        return STATUS_OK;
    device_close(device);
    const double merit = !*all_have_one;
    *all_have_one = false;
    return ranks_best(ranks, merit, report->message, sizeof report->message, report);
}

Status machine_open(Device *device, Machine machine, Report *report) {
    if (machine.device != DEVICE_CPU) {
        bool found = false;
        TRY(open_gpus(device, machine.ranks, &found, report));
        if (found)
            return STATUS_OK;
        if (machine.device == DEVICE_GPU)
            return fail(report, STATUS_RESOURCE, "--device gpu: %s; --device cpu runs without one",
                        report->message);
        remark(report, "Using the CPU (%s).", report->message);
    }
    double narrowness = -fmin(machine.isa, isa_best());
    TRY(ranks_max(machine.ranks, &narrowness, 1, report));
    device_open_cpu(device, machine.threads, (Isa)-narrowness);
    return STATUS_OK;
}

// GeForce cards take 32 or 64 times as long over a double, and those made for computing twice.
void machine_warn_of_precision(const Device *device, const Scene *scene, Report *report) {
    if (scene->double_precision && device->double_cost > 4)
        remark(report,
               "Warning: precision = double is slow on this GPU (%s), which like all GeForce cards "
               "has few units for it: its arithmetic takes %d times as long. The default, mixed, "
               "keeps the positions in double and suits most scenes.",
               device->name, device->double_cost);
}

// Ranks that differ in these would wait for one another at different places.
static Status compare_ranks(const Scene *scene, Machine machine, Report *report) {
    const double traits[] = {
        (double)crc32_z(0, (const Bytef *)scene->settings, strlen(scene->settings)),
        scene->end_time,
        scene->frame_interval,
        scene->probe_interval,
        scene->checkpoint_interval,
        scene->frame_format,
        scene->frame_digits,
        scene->has_rigid_surfaces,
        scene_arrays(scene),
        machine.device};
    bool alike = true;
    TRY(ranks_alike(machine.ranks, traits, COUNT_OF(traits), &alike, report));
    return alike ? STATUS_OK
                 : fail(report, STATUS_INPUT,
                        "%s: the ranks have different scenes or devices; give all the same files "
                        "and options, or set SPUME_ALONE=1 for each to run its own",
                        scene->path);
}

Status simulation_open(Simulation *simulation, const Scene *scene, Machine machine,
                       Report *report) {
    *simulation = (Simulation){.scene = scene, .ranks = machine.ranks};
    Setup *setup = &simulation->setup;
    Device *device = &simulation->device;
    TRY(compare_ranks(scene, machine, report));
    TRY(setup_plan(setup, scene, machine.ranks, report));
    TRY(machine_open(device, machine, report));
    machine_warn_of_precision(device, scene, report);
    TRY(budget_check(scene, &setup->model, device, machine.ranks, report));
    const double started = wall_seconds();
    TRY(setup_sample(setup, scene, report));
    TRY(engine_open_shared(&simulation->engine, device, machine.ranks, &setup->model,
                           &setup->particles, machine.layout, report));
    if (!device->is_gpu) { // Linux ends a process that runs out, without a word.
        const int sharers = machine.ranks ? machine.ranks->on_node : 1;
        simulation->engine.most_bytes = host_memory(sharers) / sharers;
    }
    TRY(device->ops->wait(device, report));
    simulation->setup_seconds = wall_seconds() - started;
    return STATUS_OK;
}

void simulation_announce(const Simulation *simulation, Report *report) {
    const Scene *scene = simulation->scene;
    const Device *device = &simulation->device;
    const Engine *engine = &simulation->engine;
    remark(report, "%s: %u particles and %u in walls, on the %s (%s), %s kernel, %s precision",
           scene->path, engine_body_particles(engine), engine->sets[SET_WALL].in_all,
           device->is_gpu ? "GPU" : "CPU", device->name, simulation_kernel_name(simulation),
           scene->double_precision ? "double" : "mixed");
    if (simulation->ranks)
        remark(report, "%d ranks share the scene, each with %s.", simulation->ranks->count,
               !device->is_gpu ? "its own threads"
               : simulation->ranks->takes_device_memory
                   ? "a GPU whose memory MPI reads itself"
                   : "a GPU whose messages pass through the host");
    enum { MOST_TOLD = 5 };
    const Setup *setup = &simulation->setup;
    for (uint32_t r = 0; r < setup->model.rigid_count && r < MOST_TOLD; r++)
        remark(report, "%s has a mass of %.6g kg, %s",
               scene_part_title(scene, (int)setup->rigid_bodies[r].part).text,
               setup->rigid_bodies[r].mass, rigid_text(&setup->rigid_properties[r], scene).text);
    if (setup->model.rigid_count > MOST_TOLD)
        remark(report, "spume check tells of all %u rigid bodies.", setup->model.rigid_count);
}

void simulation_close(Simulation *simulation) {
    engine_close(&simulation->engine);
    device_close(&simulation->device);
    setup_free(&simulation->setup);
}

const char *simulation_kernel_name(const Simulation *simulation) {
    if (!simulation->device.is_gpu)
        return "simd";
    if (simulation->engine.layout == LAYOUT_TILE)
        return "tile";
    return simulation->engine.layout == LAYOUT_BLOCK ? "block" : "team"; // of either width
}

// The fluid then compresses by about 5%.
#define NOTABLE_MACH 0.3

static void remark_on_sound(Simulation *simulation, Report *report) {
    const Engine *engine = &simulation->engine;
    if (engine->model.raises_sound || simulation->has_outrun_sound ||
        engine->clock.highest_mach < NOTABLE_MACH)
        return;
    simulation->has_outrun_sound = true;
    remark(report,
           "%s: by t = %.4g s the flow has reached %.2g of the fluid's speed of sound, so it "
           "compresses by "
           "far more than 1%%; unless that speed is the real one, leave %s out, or set sound_speed "
           "= %.3g",
           simulation->scene->path, engine->clock.time, engine->clock.highest_mach,
           is_given(simulation->scene->time_step) ? "time_step and sound_speed" : "sound_speed",
           10 * engine->clock.highest_mach * engine->model.sound_speed);
}

Status simulation_advance(Simulation *simulation, uint64_t pause_step, double pause_time,
                          Report *report) {
    TRY(device_enter(&simulation->device, report));
    const Status status = engine_advance(&simulation->engine, pause_step, pause_time, report);
    if (status == STATUS_OK)
        remark_on_sound(simulation, report);
    return status == STATUS_UNSTABLE ? diagnose(simulation, report) : status;
}

Status simulation_advance_for(Simulation *simulation, Probes *probes, uint64_t pause_step,
                              double pause_time, Report *report) {
    const Clock *clock = &simulation->engine.clock;
    if (!probes->sums_every_step)
        return simulation_advance(simulation, pause_step, pause_time, report);
    do {
        TRY(simulation_advance(simulation, clock->step + 1, pause_time, report));
        TRY(probes_follow_step(probes, &simulation->engine, report));
    } while (clock->step < pause_step && clock->time + clock->dt < pause_time);
    return STATUS_OK;
}

Status simulation_start(Simulation *simulation, Report *report) {
    const Status status = engine_start(&simulation->engine, report);
    return status == STATUS_UNSTABLE ? diagnose(simulation, report) : status;
}
