// The line of points that a gauge samples, up its carrier's last axis.
#ifndef SPUME_SIM_PROBES_VERTICAL_H
#define SPUME_SIM_PROBES_VERTICAL_H

#include "sim/probes/fill.h"
#include "sim/probes/method.h"

typedef struct {
    double first, step;
    uint32_t count;
} Vertical;

// From `below` under the lowest particle to a kernel's reach over the highest.
Vertical vertical_of(const Measured *measured, double below);
// As ProbeMethod.aim.
uint32_t vertical_aim(const Measured *measured, Vertical line, Vec3 *points);
// The height at which the material's share falls through a half between point k - 1 and k, or NaN.
double vertical_top(const Measured *measured, Vertical line, int material, uint32_t k);

#endif
