// Where a probe of stress or strain cannot be trusted.
#ifndef SPUME_SIM_PROBES_FIT_WARNINGS_H
#define SPUME_SIM_PROBES_FIT_WARNINGS_H

#include "sim/probes/tracer.h"

void warn_of_fit(const Scene *scene, const SceneProbe *probe, const Tracer *tracer, Report *report);

#endif
