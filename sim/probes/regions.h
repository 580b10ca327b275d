// Counts the fluid in the probes' regions, on the host.
#ifndef SPUME_SIM_PROBES_REGIONS_H
#define SPUME_SIM_PROBES_REGIONS_H

#include "kernels/solver/engine.h"
#include "sim/geometry/solid.h"

// Gives each probe that has a region its number of particles, over all ranks. `host` keeps its
// arrays from one call to the next.
Status regions_count(const Scene *scene, Engine *engine, HostParticles *host, double *counts,
                     Report *report);

#endif
