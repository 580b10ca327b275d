// The error of a number, from its values at three spacings. docs/convergence.md has the rules.
#ifndef SPUME_SIM_STUDY_RICHARDSON_H
#define SPUME_SIM_STUDY_RICHARDSON_H

#include "base/portable.h"

#define SMALL_CHANGE 0.02 // of a size

enum { LEVELS = 3 }; // from the coarsest to the finest

typedef enum {
    VERDICT_CONVERGES,
    VERDICT_UNEVEN,
    VERDICT_STEADY,
    VERDICT_DIVERGES,
    VERDICT_CHAOTIC,
    VERDICT_MISSING,
} Verdict;

// Each of the last four is NaN where the values do not allow it.
typedef struct {
    double values[LEVELS];
    Verdict verdict;
    double order, extrapolated;
    double spacing_error; // of the finest value, each way
    double error; // the same, until an allowance is added for what does not fall with the spacing
} Estimate;

// `size` is what a change is small against, or NaN if none is. `is_chaotic` tells that the curves
// from which the values come do not approach one another.
Estimate estimate_error(const double values[LEVELS], const double spacings[LEVELS], double size,
                        bool is_chaotic);

const char *verdict_name(Verdict verdict);
const char *verdict_reason(Verdict verdict);

#endif
