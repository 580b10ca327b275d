// Which field colours each kind of matter, and on what scale.
#ifndef SPUME_SIM_RENDER_COLOURING_H
#define SPUME_SIM_RENDER_COLOURING_H

#include "output/chart.h"
#include "sim/render/recording.h"

enum { MAGNITUDE = -1 };

typedef struct {
    char array[ARRAY_NAME_SIZE]; // empty for one plain colour
    int component;               // or MAGNITUDE
    char title[2 * ARRAY_NAME_SIZE];
    const char *unit;
    bool present;
    Interval span, extremes;
    Ramp ramp;
} Shading;

typedef struct {
    Shading of[MATTER_COUNT];
    bool by_body; // each has a colour of its own
} Colouring;

// Cuts the component off a field such as "velocity.x".
void field_array(char array[ARRAY_NAME_SIZE], const char *field);

// From the loaded frame, which should be the last. `field` may be NULL.
Status colouring_choose(Colouring *colouring, Recording *recording, const char *field,
                        Report *report);
// Widens the scales to the loaded frame.
Status colouring_survey(Colouring *colouring, Recording *recording, Report *report);
// Keeps the extremes, but leaves the scales to later frames.
void colouring_forget_spans(Colouring *colouring);
// `range` is NaN to take what the survey found.
void colouring_settle(Colouring *colouring, Interval range);

Ramp matter_ramp(Matter matter);
Colour plain_colour(Matter matter);

// The colouring, bound to whichever piece of some points is held.
typedef struct {
    const Colouring *colouring;
    const Description *description;
    const PointArray *bodies, *arrays[MATTER_COUNT];
} Brush;

Brush brush_for(const Colouring *colouring, const Recording *recording, const Points *points);
Colour brush_colour(const Brush *brush, size_t i);

#endif
