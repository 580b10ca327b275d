// Takes the items of arrays in host memory to the ranks that need them.
#ifndef SPUME_BASE_DELIVERY_H
#define SPUME_BASE_DELIVERY_H

#include "base/ranks.h"

typedef struct {
    Ranks *ranks;
    uint64_t *sent, *received, *next; // for each rank
    uint32_t *items;                  // that leave, by destination
    size_t departures, arrivals;
} Delivery;

// Calls delivery_add for each rank that the item goes to, which may be its own.
typedef void Router(const void *context, uint32_t item, Delivery *delivery);

static inline void delivery_add(Delivery *delivery, uint32_t item, int rank) {
    if (delivery->items)
        delivery->items[delivery->next[rank]++] = item;
    else
        delivery->sent[rank]++;
}

// `ranks` is not NULL. Whatever this returns, delivery_free releases the result.
Status delivery_plan(Delivery *delivery, Ranks *ranks, size_t count, Router *router,
                     const void *context, Report *report);
// Items arrive in the order of their ranks, and then of their places. `*arrived` is for free(),
// whatever this returns.
Status delivery_send(const Delivery *delivery, const void *items, size_t size, void **arrived,
                     Report *report);
// Takes an answer for each arrival back to its item's place.
Status delivery_answer(const Delivery *delivery, const void *answers, size_t size, void *items,
                       Report *report);
void delivery_free(Delivery *delivery);

#endif
