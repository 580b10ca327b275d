// The outward area that each particle of a solid has in its equations of motion.
#ifndef SPUME_SIM_SETUP_AREAS_H
#define SPUME_SIM_SETUP_AREAS_H

#include "sim/setup/setup.h"

// m: the radius of the kernel that a solid's gradient is fitted with.
double solid_support(const SolverModel *model, const BodyParameters *part);

// That kernel's slope at a distance in metres, in no particular unit.
double solid_weight(const SolverModel *model, const BodyParameters *part, double distance);

// For the particles of one body at `places`, which must hold all within two such radii of any whose
// area is to be right.
Status solid_areas(const SolverModel *model, const BodyParameters *part, const Vec3 *places,
                   size_t count, Vec3 *areas, Report *report);

#endif
