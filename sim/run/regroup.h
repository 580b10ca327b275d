// Puts rows that lie on any rank in the order of their ids: each rank gets an equal range of them.
#ifndef SPUME_SIM_RUN_REGROUP_H
#define SPUME_SIM_RUN_REGROUP_H

#include "base/delivery.h"

typedef struct {
    Delivery delivery;
    uint32_t *rows; // of the arrivals
    size_t range;   // how many ids are this rank's, present or not
} Regrouping;

typedef struct {
    size_t first, count;
} IdRange;

// `ids` lie in `all`, each on one rank at most. Whatever this returns, regrouping_free releases the
// result.
Status regrouping_plan(Regrouping *regrouping, Ranks *ranks, const uint32_t *ids, size_t count,
                       IdRange all, Report *report);
// Replaces an array from allocate() with one of this rank's rows, and zeroes for the absent ids.
Status regrouping_apply(const Regrouping *regrouping, void **values, size_t row_bytes,
                        Report *report);
void regrouping_free(Regrouping *regrouping);

// Turns a 1 for each id that is present into its row, and counts them.
size_t number_present(uint32_t *marks, size_t ids);

#endif
