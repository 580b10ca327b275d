// A quantity over time, from a run's probes or from a measured record.
#ifndef SPUME_SIM_STUDY_HISTORY_H
#define SPUME_SIM_STUDY_HISTORY_H

#include "output/chart.h"

// In the order of time. A value is NaN where there was nothing to measure. The points are for
// free().
typedef struct {
    CurvePoint *points;
    size_t count, capacity;
} History;

Status history_add(History *history, CurvePoint point, Report *report);
// Between its points; NaN beyond its ends.
double history_at(const History *history, double time);
// The part that lies within the times. It borrows the points.
History history_within(const History *history, Interval times);

#endif
