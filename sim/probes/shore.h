// Points just over the walls' surfaces, and which of them lie side by side. A run-up probe follows
// the water along them.
#ifndef SPUME_SIM_PROBES_SHORE_H
#define SPUME_SIM_PROBES_SHORE_H

#include "sim/setup/setup.h"

// As drawn.
typedef struct {
    Vec3 surface, at; // the second lies half a spacing out, where a film's particles would
    uint64_t is_own;  // it belongs to the probe's wall; 1 or 0
} ShorePoint;

// The same on every rank, but for the order of the points.
typedef struct {
    ShorePoint *points;
    uint32_t count;
    size_t *starts; // of each point's neighbours, and of the end
    uint32_t *neighbors;
    // Room for a reading, one for each point.
    double *shares;
    uint8_t *marks;
    uint32_t *waiting;
} Shore;

// Of a wall, and if it stands still, of the other still walls, over which water may reach it.
// Whatever this returns, shore_free releases the result.
Status shore_open(Shore *shore, const Setup *setup, int part, Report *report);
void shore_free(Shore *shore);

#endif
