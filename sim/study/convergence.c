#include "sim/study/convergence.h"

#include <math.h>

// Where an error is in proportion to a power of the spacing, the two changes of a curve have one
// shape, and their correlation is 1. Where the runs are unrelated it is -0.5.
#define LEAST_CORRELATION 0.3
#define NOTABLE_DIFFERENCE 0.05 // of the curve's size
// Of a result. At a fixed ratio of h to the spacing SPH keeps a small error (Quinlan et al. 2006),
// and so does a fluid whose density may change by 1%. No refinement shows these.
#define LASTING_ERROR 0.005

const char *statistic_name(Statistic statistic) {
    static const char *const names[STATISTIC_COUNT] = {"mean", "peak", "integral", "last"};
    return names[statistic];
}

typedef struct {
    double duration, integrals[LEVELS], lows[LEVELS], highs[LEVELS], lasts[LEVELS];
    double squares[LEVELS - 1], product; // of the changes
    double square, swing;                // of the finest curve: from its origin, and from its start
} Sums;

// The window's ends, and the finest curve's points between them.
static double time_at(const History *finest, Interval times, size_t k) {
    return k == 0               ? times.low
           : k <= finest->count ? fmin(fmax(finest->points[k - 1].x, times.low), times.high)
                                : times.high;
}

// By the trapezoidal rule, over the times at which every run has a reading.
static Sums sum_curves(const History *const curves[LEVELS], Interval times, double origin,
                       double start) {
    const History finest = history_within(curves[LEVELS - 1], times);
    Sums sums = {.lows = {NAN, NAN, NAN}, .highs = {NAN, NAN, NAN}, .lasts = {NAN, NAN, NAN}};
    for (size_t k = 0; k < finest.count + 2; k++) {
        const double weight =
            (time_at(&finest, times, k + 1) - time_at(&finest, times, k - (k > 0))) / 2;
        double values[LEVELS];
        for (int level = 0; level < LEVELS; level++) {
            values[level] = sums.lasts[level] =
                history_at(curves[level], time_at(&finest, times, k));
            sums.lows[level] = fmin(sums.lows[level], values[level]);
            sums.highs[level] = fmax(sums.highs[level], values[level]);
        }
        const double first = values[1] - values[0], second = values[2] - values[1];
        if (isnan(first + second))
            continue;
        sums.duration += weight;
        for (int level = 0; level < LEVELS; level++)
            sums.integrals[level] += weight * values[level];
        sums.squares[0] += weight * first * first, sums.squares[1] += weight * second * second;
        sums.product += weight * first * second;
        sums.square += weight * (values[2] - origin) * (values[2] - origin);
        sums.swing += weight * (values[2] - start) * (values[2] - start);
    }
    return sums;
}

Convergence convergence_of(const History *const curves[LEVELS], const double spacings[LEVELS],
                           Interval times, Datum datum, double negligible) {
    const History *whole = curves[LEVELS - 1];
    times = (Interval){fmax(times.low, whole->points->x),
                       fmin(times.high, whole->points[whole->count - 1].x)};
    double start = NAN;
    for (size_t k = 0; k < whole->count && isnan(start); k++)
        start = whole->points[k].y;
    const double origin = datum == DATUM_START ? start : 0;
    const Sums sums = sum_curves(curves, times, origin, start);
    const double span = times.high - times.low;
    const double size = sqrt(sums.square / sums.duration);
    Convergence found = {.rms_changes = {sqrt(sums.squares[0] / sums.duration),
                                         sqrt(sums.squares[1] / sums.duration)},
                         .missing_share =
                             sums.duration < (1 - 1e-9) * span ? 1 - sums.duration / span : 0};
    // A track follows another particle in each run, and a level steps from row to row.
    const double grain = datum == DATUM_ZERO ? 0 : spacings[1] / 2;
    found.is_chaotic =
        found.rms_changes[1] > fmax(NOTABLE_DIFFERENCE * size, fmax(grain, negligible)) &&
        !(sums.product > LEAST_CORRELATION * sqrt(sums.squares[0] * sums.squares[1]));
    const bool peaks_low = origin - sums.lows[LEVELS - 1] > sums.highs[LEVELS - 1] - origin;
    double values[STATISTIC_COUNT][LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        values[STATISTIC_MEAN][level] = sums.integrals[level] / sums.duration;
        values[STATISTIC_PEAK][level] = (peaks_low ? sums.lows : sums.highs)[level];
        values[STATISTIC_INTEGRAL][level] = sums.duration > 0 ? sums.integrals[level] : NAN;
        values[STATISTIC_LAST][level] = sums.lasts[level];
    }
    for (Statistic s = 0; s < STATISTIC_COUNT; s++) {
        const double scale = s == STATISTIC_INTEGRAL ? sums.duration : 1;
        const double own_size = fmax(scale * fmax(size, negligible / SMALL_CHANGE),
                                     fabs(values[s][LEVELS - 1] - scale * origin));
        // Single readings of unrelated curves agree only by chance.
        const bool is_chance = found.is_chaotic && (s == STATISTIC_PEAK || s == STATISTIC_LAST);
        found.of[s] =
            estimate_error(values[s], spacings, is_chance ? NAN : own_size, found.is_chaotic);
        const double from = datum == DATUM_ZERO ? 0 : start;
        const double usual = datum == DATUM_ZERO ? size : sqrt(sums.swing / sums.duration);
        found.of[s].error +=
            LASTING_ERROR * fmax(fabs(values[s][LEVELS - 1] - scale * from), scale * usual);
    }
    return found;
}
