// Refuses a scene that is too large to sample, before anything is allocated or visited.
#ifndef SPUME_SIM_GEOMETRY_BUDGET_H
#define SPUME_SIM_GEOMETRY_BUDGET_H

#include "sim/geometry/wall.h"

Status budget_check(const Scene *scene, const Solid *bodies, const Wall *walls, double support,
                    Report *report);

#endif
