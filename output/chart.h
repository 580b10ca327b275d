// Labelled scales on a canvas: colour bars, and charts of curves.
#ifndef SPUME_OUTPUT_CHART_H
#define SPUME_OUTPUT_CHART_H

#include "output/palette.h"

typedef struct {
    double low, high;
} Interval;

// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least);
// Widened to round numbers, and never empty.
Interval interval_rounded(Interval interval);

typedef struct {
    const char *text;
    double factor; // by which a value is shown
} Prefix;

// A unit that begins with m, s, N, J or Pa takes one where numbers of this size would be long.
Prefix prefix_for(const char *unit, double size);

typedef struct {
    const char *title, *unit;
    Interval span;
} Axis;

// The title goes above `bar` and the numbers below. An end with values beyond it is pointed.
void chart_colour_bar(Canvas *canvas, Rectangle bar, Axis axis, Ramp ramp, bool goes_lower,
                      bool goes_higher);

typedef struct {
    double x, y; // a y of NaN breaks the curve
} CurvePoint;

typedef struct {
    const char *name;
    const CurvePoint *points;
    size_t count;
    bool is_dotted; // its points are not joined
} Curve;

typedef struct {
    Axis x, y; // the span of y comes from the curves
    const Curve *curves;
    size_t curve_count;
    const double *marks; // places along x
    size_t mark_count;
} Chart;

// All of it, with the labels, within `area`.
void chart_draw(Canvas *canvas, Rectangle area, const Chart *chart);

#endif
