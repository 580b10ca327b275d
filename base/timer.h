// Wall time, for progress and benchmarks. It never steers a simulation.
#ifndef SPUME_BASE_TIMER_H
#define SPUME_BASE_TIMER_H

#include <time.h>

static inline double wall_seconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
