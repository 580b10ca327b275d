// The grid convergence index (Roache 1994), with the limits on the order and the factors of safety
// of Oberkampf and Roy (2010, section 8.6), and for unequal ratios (Celik et al. 2008).
#include "sim/study/richardson.h"

#include <math.h>

#define FORMAL_ORDER 2.0
#define LEAST_ORDER 0.5
#define MOST_ORDER 4.0  // beyond which the last two values agree by chance
#define NEAR_FORMAL 0.1 // of that order
#define SMALL_SAFETY 1.25
#define LARGE_SAFETY 3.0

static const char *const VERDICTS[][2] = {
    {"converges", "by Richardson's method"},
    {"uneven", "it settles unevenly, so the bar is only its spread"},
    {"steady", "it hardly changes, so the bar is only its spread"},
    {"diverges", "no estimate: its changes do not shrink; go finer"},
    {"chaotic", "no estimate: the curves do not close in"},
    {"missing", "no estimate: a run has no readings"}};

const char *verdict_name(Verdict verdict) {
    return VERDICTS[verdict][0];
}

const char *verdict_reason(Verdict verdict) {
    return VERDICTS[verdict][1];
}

// The first change over the second, if the error goes as this power of the spacing.
static double ratio_of_changes(const double *spacings, double order) {
    return (pow(spacings[0] / spacings[1], order) - 1) /
           (1 - pow(spacings[2] / spacings[1], order));
}

// By bisection. NaN unless it is positive.
static double observed_order(const double *spacings, double ratio) {
    double low = 1e-3, high = 50;
    if (!(ratio > ratio_of_changes(spacings, low)) || !isfinite(ratio))
        return NAN;
    for (int round = 0; round < 60; round++)
        *(ratio_of_changes(spacings, (low + high) / 2) < ratio ? &low : &high) = (low + high) / 2;
    return low;
}

Estimate estimate_error(const double values[LEVELS], const double spacings[LEVELS], double size,
                        bool is_chaotic) {
    Estimate estimate = {{values[0], values[1], values[2]}, VERDICT_MISSING, NAN, NAN, NAN, NAN};
    const double first = values[1] - values[0], second = values[2] - values[1];
    if (!isfinite(first) || !isfinite(second))
        return estimate;
    estimate.order = is_chaotic ? NAN : observed_order(spacings, first / second);
    if (estimate.order >= LEAST_ORDER && estimate.order <= MOST_ORDER) {
        const double order = fmin(estimate.order, FORMAL_ORDER);
        const double growth = pow(spacings[1] / spacings[2], order) - 1;
        // A higher order is luck, and the second change is then too small to go by.
        const double expected = fabs(first) / ratio_of_changes(spacings, order);
        const bool is_formal = fabs(estimate.order / FORMAL_ORDER - 1) <= NEAR_FORMAL;
        estimate.verdict = VERDICT_CONVERGES;
        estimate.extrapolated = values[2] + second / growth;
        estimate.error = estimate.spacing_error =
            (is_formal ? SMALL_SAFETY : LARGE_SAFETY) * expected / growth;
        return estimate;
    }
    const double larger = fmax(fabs(first), fabs(second));
    if (larger <= SMALL_CHANGE * size)
        estimate.verdict = VERDICT_STEADY, estimate.error = LARGE_SAFETY * larger;
    else if (!is_chaotic && fabs(second) < fabs(first) &&
             (first * second <= 0 || estimate.order > MOST_ORDER))
        estimate.verdict = VERDICT_UNEVEN,
        estimate.error = fmax(larger, LARGE_SAFETY * fabs(second));
    else
        estimate.verdict = is_chaotic ? VERDICT_CHAOTIC : VERDICT_DIVERGES;
    estimate.spacing_error = estimate.error;
    return estimate;
}
