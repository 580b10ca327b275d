// Names a rigid body that is crushed, and what crushes it.
#ifndef SPUME_SIM_RUN_CRUSHING_H
#define SPUME_SIM_RUN_CRUSHING_H

#include "sim/run/simulation.h"

// Fails with STATUS_UNSTABLE if one is. `host` has this rank's particles.
Status refuse_crushing(Simulation *simulation, const HostParticles *host, Report *report);

#endif
