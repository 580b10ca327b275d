// How a probe's curve changes from one spacing to the next.
#ifndef SPUME_SIM_STUDY_CONVERGENCE_H
#define SPUME_SIM_STUDY_CONVERGENCE_H

#include "sim/study/history.h"
#include "sim/study/richardson.h"

typedef enum {
    STATISTIC_MEAN,
    STATISTIC_PEAK,
    STATISTIC_INTEGRAL,
    STATISTIC_LAST,
    STATISTIC_COUNT
} Statistic;

typedef struct {
    Estimate of[STATISTIC_COUNT];
    double rms_changes[LEVELS - 1];
    bool is_chaotic;
    double missing_share; // of the time, in which some run has no reading
} Convergence;

// Over the finest curve's points within the times.
Convergence convergence_of(const History *const curves[LEVELS], const double spacings[LEVELS],
                           Interval times, bool counts_from_start);
const char *statistic_name(Statistic statistic);

#endif
