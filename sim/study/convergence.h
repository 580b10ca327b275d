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

// What a reading counts from. A level is compared as it stands, but its lasting error is a share of
// how far it moves.
typedef enum { DATUM_ZERO, DATUM_LEVEL, DATUM_START } Datum;

// The finest curve must have two points or more within the times. A change below `negligible`
// counts as none.
Convergence convergence_of(const History *const curves[LEVELS], const double spacings[LEVELS],
                           Interval times, Datum datum, double negligible);
const char *statistic_name(Statistic statistic);

#endif
