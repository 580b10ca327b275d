// A paddle's displacement through time, and the level that its gauge should read meanwhile.
#ifndef SPUME_SIM_WAVES_STROKE_H
#define SPUME_SIM_WAVES_STROKE_H

#include "sim/waves/sea.h"
#include "sim/waves/theory.h"

// What turns the units of theory.h into metres and seconds.
typedef struct {
    double length, time;
} WaveUnits;

// In metres and seconds. It owns the splines' points.
typedef struct {
    Spline place, level;  // the second is absent without a gauge
    double ahead, behind; // the furthest that it goes, at the still level
    double usual_speed;   // about the highest; it does not depend on the run's length
    double second_share;  // of the second-order terms: 1, unless they outgrow the theory
} Stroke;

// The most that a second harmonic may be, over the first. Beyond it a trough gets a second crest.
#define MOST_HARMONIC 0.25

// An irregular sea comes to rest soon after `until`, and up to then does not depend on it. `strip`
// is the gauge's length, or 0. Whatever this returns, stroke_free releases the result.
Status stroke_make(Stroke *stroke, const Sea *sea, PaddleForm form, double strip, double until,
                   WaveUnits units, Report *report);
void stroke_free(Stroke *stroke);

#endif
