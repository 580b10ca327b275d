// A copy on the host of what a frame is made from, so that another thread can convert it.
#ifndef SPUME_SIM_RUN_CAPTURE_H
#define SPUME_SIM_RUN_CAPTURE_H

#include "sim/run/simulation.h"
#include "sim/scene/arrays.h"

// Start from a zeroed one with a simulation and arrays, and end with capture_free.
typedef struct {
    const Simulation *simulation;
    unsigned arrays; // an ARRAY_BIT for each
    double time;     // that it shows
    Clock clock;
    HostParticles bodies;
    void *around, *wall_pressures; // as kernels/observing.h gives them; NULL unless needed
                                   // (with ranks, the second is of this rank's range of ids)
} Capture;

// Takes the memory that every capture_take will use.
Status capture_reserve(Capture *capture, Report *report);
// Whether it must be taken while the engine is observing.
bool capture_observes(const Capture *capture);
// `time` is at most a step before the clock's.
Status capture_take(Capture *capture, Engine *engine, double time, Report *report);
// After an instability, marks as lost the particles that hold what no frame should, and counts
// them.
size_t capture_drop_wrecked(Capture *capture);
void capture_free(Capture *capture);

// An element of `around` or `wall_pressures`.
static inline double capture_real(const Capture *capture, const void *reals, size_t index) {
    return capture->simulation->scene->double_precision ? ((const double *)reals)[index]
                                                        : ((const float *)reals)[index];
}

#endif
