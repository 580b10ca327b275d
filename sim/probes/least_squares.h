// A polynomial that is fitted to values at scattered points, as weights on those values.
#ifndef SPUME_SIM_PROBES_LEAST_SQUARES_H
#define SPUME_SIM_PROBES_LEAST_SQUARES_H

#include "base/vector.h"

enum { MOST_FITTED = 256 };

typedef struct {
    double value; // at the origin
    Vec3 slope;   // of the gradient there
} FitWeight;

// The points are within a few units of the origin. A term that they
// cannot tell from the earlier ones is left out.
void least_squares(const Vec3 *points, size_t count, int degree, FitWeight *weights);

#endif
