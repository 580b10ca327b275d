// A smooth function of time that is given by a table: a uniform cubic B-spline. A wall's
// acceleration enters its pressure, so straight lines between samples would not do.
#ifndef SPUME_BASE_SPLINE_H
#define SPUME_BASE_SPLINE_H

#include "base/vector.h"

// A zeroed one is absent. Any other has at least four points.
typedef struct {
    double *points; // the control points; the second belongs to the time `start`
    uint32_t count;
    uint32_t cycle; // the last intervals, which repeat for ever; with 0 it is level beyond its end
    double start, step;
} Spline;

HOST_DEVICE double spline_at(const Spline *spline, double time) {
    const double intervals = spline->count - 3;
    double place = fmax((time - spline->start) / spline->step, 0.0);
    if (place > intervals && spline->cycle > 0)
        place -= spline->cycle * ceil((place - intervals) / spline->cycle);
    place = fmin(place, intervals);
    const double first = fmin(floor(place), intervals - 1), u = place - first, v = 1 - u;
    const double *p = spline->points + (uint32_t)first;
    return (v * v * v * p[0] + (4 - 3 * u * u * (2 - u)) * p[1] + (4 - 3 * v * v * (2 - v)) * p[2] +
            u * u * u * p[3]) /
           6;
}

#endif
