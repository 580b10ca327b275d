// A scene, set up and on a device.
#ifndef SPUME_SIM_RUN_SIMULATION_H
#define SPUME_SIM_RUN_SIMULATION_H

#include "kernels/solver/engine.h"
#include "sim/api/spume.h"
#include "sim/probes/probes.h"

enum { MOST_THREADS = 4096 };

typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_GPU } DeviceChoice;

typedef struct {
    DeviceChoice device;
    Layout layout;
    int threads;  // the most to use; 0 for one on each core
    Isa isa;      // the widest to use
    Ranks *ranks; // NULL for a process that is alone
} Machine;

typedef struct {
    const Scene *scene;
    Ranks *ranks; // as in the machine: all of them make the calls below together
    Setup setup;
    Device device;
    Engine engine;
    bool has_outrun_sound; // and has said so
    double setup_seconds;  // to sample and upload the particles, without the GPU driver's start
} Simulation;

// With DEVICE_AUTO, remarks on why it fell back to the CPU. Ranks all get the same kind of device.
Status machine_open(Device *device, Machine machine, Report *report);
// Remarks on a precision that the device is slow at.
void machine_warn_of_precision(const Device *device, const Scene *scene, Report *report);

// Sets the scene up and uploads it. The scene must outlive the simulation, which must not move.
// Whatever this returns, simulation_close releases it.
Status simulation_open(Simulation *simulation, const Scene *scene, Machine machine, Report *report);
// Remarks on what it holds, and on where it runs.
void simulation_announce(const Simulation *simulation, Report *report);
void simulation_close(Simulation *simulation);

// As engine_advance, with a message that says what became unstable.
Status simulation_advance(Simulation *simulation, uint64_t pause_step, double pause_time,
                          Report *report);
Status simulation_start(Simulation *simulation, Report *report);

const char *simulation_kernel_name(const Simulation *simulation);
// As simulation_advance, but a step at a time if these probes need that.
Status simulation_advance_for(Simulation *simulation, Probes *probes, uint64_t pause_step,
                              double pause_time, Report *report);

#endif
