#include "sim/study/convergence.h"

#include <math.h>

// Where an error is in proportion to a power of the spacing, the two changes of a curve have one
// shape, and their correlation is 1. Where the runs are unrelated it is -0.5.
#define LEAST_CORRELATION 0.3
#define NOTABLE_DIFFERENCE 0.05 // of the curve's size

const char *statistic_name(Statistic statistic) {
    static const char *const names[STATISTIC_COUNT] = {"mean", "peak", "integral", "last"};
    return names[statistic];
}

typedef struct {
    double duration, integrals[LEVELS], lows[LEVELS], highs[LEVELS], lasts[LEVELS];
    double squares[LEVELS - 1], product; // of the changes
    double square;                       // of the finest curve, from its origin
} Sums;

// By the trapezoidal rule, over the times at which every run has a reading.
static Sums sum_curves(const History *const curves[LEVELS], const History *finest, double origin) {
    Sums sums = {.lows = {NAN, NAN, NAN}, .highs = {NAN, NAN, NAN}, .lasts = {NAN, NAN, NAN}};
    for (size_t k = 0; k < finest->count; k++) {
        const CurvePoint *point = &finest->points[k];
        const double weight =
            finest->count == 1 ? 1 : (point[k + 1 < finest->count].x - point[-(k > 0)].x) / 2;
        double values[LEVELS];
        for (int level = 0; level < LEVELS; level++) {
            values[level] = sums.lasts[level] = history_at(curves[level], point->x);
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
        sums.square += weight * (point->y - origin) * (point->y - origin);
    }
    return sums;
}

Convergence convergence_of(const History *const curves[LEVELS], const double spacings[LEVELS],
                           Interval times, bool counts_from_start) {
    const History *whole = curves[LEVELS - 1], finest = history_within(whole, times);
    const double origin =
        counts_from_start && whole->count > 0 && !isnan(whole->points->y) ? whole->points->y : 0;
    const Sums sums = sum_curves(curves, &finest, origin);
    const double span = finest.count > 1 ? finest.points[finest.count - 1].x - finest.points->x : 0;
    const double size = sqrt(sums.square / sums.duration);
    Convergence found = {.rms_changes = {sqrt(sums.squares[0] / sums.duration),
                                         sqrt(sums.squares[1] / sums.duration)},
                         .missing_share = span > 0 && sums.duration < (1 - 1e-9) * span
                                              ? 1 - sums.duration / span
                                              : 0};
    found.is_chaotic =
        found.rms_changes[1] > NOTABLE_DIFFERENCE * size &&
        !(sums.product > LEAST_CORRELATION * sqrt(sums.squares[0] * sums.squares[1]));
    const bool peaks_low = origin - sums.lows[LEVELS - 1] > sums.highs[LEVELS - 1] - origin;
    double values[STATISTIC_COUNT][LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        values[STATISTIC_MEAN][level] = sums.integrals[level] / sums.duration;
        values[STATISTIC_PEAK][level] = (peaks_low ? sums.lows : sums.highs)[level];
        values[STATISTIC_INTEGRAL][level] =
            sums.duration > 0 && span > 0 ? sums.integrals[level] : NAN;
        values[STATISTIC_LAST][level] = sums.lasts[level];
    }
    for (Statistic s = 0; s < STATISTIC_COUNT; s++) {
        const bool is_instant = s == STATISTIC_PEAK || s == STATISTIC_LAST;
        // Single readings of unrelated curves agree only by chance.
        const double own_size = found.is_chaotic && is_instant ? 0
                                : s == STATISTIC_INTEGRAL      ? size * sums.duration
                                                               : size;
        found.of[s] = estimate_error(values[s], spacings, own_size, found.is_chaotic);
    }
    return found;
}
