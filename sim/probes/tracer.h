// A material point, followed as a fixed blend of particles.
#ifndef SPUME_SIM_PROBES_TRACER_H
#define SPUME_SIM_PROBES_TRACER_H

#include "kernels/engine.h"
#include "sim/setup/setup.h"

typedef struct {
    uint32_t count; // 0 where no material starts near the point
    uint32_t *ids;
    double *weights;
    Vec3 *places; // scratch
    Vec3 offset;
} Tracer;

// Follows the point of `body`, or with NONE of any body, that starts at `at`.
Status tracer_open(Tracer *tracer, const Setup *setup, int body, Vec3 at, Report *report);
// NaN if there is no such point, or it is lost.
Status tracer_locate(Tracer *tracer, Engine *engine, Vec3 *at, Report *report);
void tracer_free(Tracer *tracer);

#endif
