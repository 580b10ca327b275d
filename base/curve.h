// A function of one number that is given by a table, and a signal: a function of time.
#ifndef SPUME_BASE_CURVE_H
#define SPUME_BASE_CURVE_H

#include "base/formula.h"

typedef struct {
    double x, y;
} Knot;

// Straight between its knots, which rise in x, and level beyond its ends.
typedef struct {
    Knot *knots;
    uint32_t count;
} Polyline;

// The last knot, before the final one, at which x + weight * y is at most `value`; or else the
// first. That sum must rise from knot to knot.
HOST_DEVICE uint32_t curve_segment(Polyline curve, double weight, double value) {
    uint32_t low = 0, high = curve.count - 1;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (curve.knots[middle].x + weight * curve.knots[middle].y <= value)
            low = middle;
        else
            high = middle;
    }
    return low;
}

// The y of the curve where x + weight * y equals `value`.
HOST_DEVICE double curve_solve(Polyline curve, double weight, double value) {
    if (curve.count == 1)
        return curve.knots[0].y;
    const Knot *left = curve.knots + curve_segment(curve, weight, value), *right = left + 1;
    const double from = left->x + weight * left->y, to = right->x + weight * right->y;
    return left->y + fmin(fmax((value - from) / (to - from), 0.0), 1.0) * (right->y - left->y);
}

// A zeroed one is absent, and gives 0.
typedef struct {
    Formula formula;
    Polyline record; // in place of the formula, if it has knots
} Signal;

HOST_DEVICE bool signal_is_given(const Signal *signal) {
    return signal->formula.length > 0 || signal->record.count > 0;
}

// Exact, between two places.
HOST_DEVICE double curve_mean(Polyline curve, double from, double to) {
    uint32_t low = 0, high = curve.count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (curve.knots[middle].x <= from)
            low = middle + 1;
        else
            high = middle;
    }
    Knot last = {from, curve_solve(curve, 0, from)};
    double area = 0;
    for (; low < curve.count && curve.knots[low].x < to; last = curve.knots[low++])
        area += (curve.knots[low].x - last.x) * (curve.knots[low].y + last.y);
    return (area + (to - last.x) * (curve_solve(curve, 0, to) + last.y)) / (2 * (to - from));
}

HOST_DEVICE double signal_at(const Signal *signal, double time) {
    return signal->record.count > 0 ? curve_solve(signal->record, 0, time)
                                    : formula_evaluate(&signal->formula, vec3(0, 0, 0), time);
}

// A record's is exact, so a pulse keeps its impulse however short it is. A formula is sampled.
HOST_DEVICE double signal_mean(const Signal *signal, double from, double to) {
    enum { SAMPLES = 4 };
    if (signal->record.count > 0)
        return curve_mean(signal->record, from, to);
    double sum = 0;
    for (int k = 0; k < SAMPLES; k++)
        sum += signal_at(signal, from + (k + 0.5) / SAMPLES * (to - from));
    return sum / SAMPLES;
}

#endif
