#include "sim/run/regroup.h"

#include "base/memory.h"

#include <string.h>

typedef struct {
    const uint32_t *ids;
    size_t first, each;
} Ranges;

static void route(const void *context, uint32_t item, Delivery *delivery) {
    const Ranges *ranges = context;
    delivery_add(delivery, item, (int)((ranges->ids[item] - ranges->first) / ranges->each));
}

size_t number_present(uint32_t *marks, size_t ids) {
    uint32_t count = 0;
    for (size_t id = 0; id < ids; id++) {
        const uint32_t present = marks[id];
        marks[id] = count;
        count += present;
    }
    return count;
}

Status regrouping_plan(Regrouping *regrouping, Ranks *ranks, const uint32_t *ids, size_t count,
                       IdRange all, Report *report) {
    const Ranges ranges = {ids, all.first, all.count / (size_t)ranks->count + 1};
    const size_t own_first = all.first + (size_t)ranks->own * ranges.each;
    *regrouping = (Regrouping){.range = ranges.each};
    const Delivery *delivery = &regrouping->delivery;
    TRY(delivery_plan(&regrouping->delivery, ranks, count, route, &ranges, report));
    void *arrived = NULL;
    const Status status = delivery_send(delivery, ids, sizeof *ids, &arrived, report);
    uint32_t *marks = NULL, *rows = regrouping->rows = arrived;
    TRY(status);
    TRY(NEW(marks, ranges.each, report));
    for (size_t k = 0; k < delivery->arrivals; k++)
        marks[rows[k] - own_first] = 1;
    const size_t distinct = number_present(marks, ranges.each);
    for (size_t k = 0; k < delivery->arrivals; k++)
        rows[k] = marks[rows[k] - own_first];
    free(marks);
    return distinct == delivery->arrivals
               ? STATUS_OK
               : fail(report, STATUS_RESOURCE, "two ranks hold the same particle");
}

Status regrouping_apply(const Regrouping *regrouping, void **values, size_t row_bytes,
                        Report *report) {
    void *arrived = NULL;
    const Status status =
        delivery_send(&regrouping->delivery, *values, row_bytes, &arrived, report);
    free(*values);
    char *ordered = *values =
        status == STATUS_OK ? allocate(regrouping->range, row_bytes, report) : NULL;
    for (size_t k = 0; ordered && k < regrouping->delivery.arrivals; k++)
        memcpy(ordered + regrouping->rows[k] * row_bytes, (char *)arrived + k * row_bytes,
               row_bytes);
    free(arrived);
    TRY(status);
    return ordered ? STATUS_OK : STATUS_RESOURCE;
}

void regrouping_free(Regrouping *regrouping) {
    delivery_free(&regrouping->delivery);
    free(regrouping->rows);
    *regrouping = (Regrouping){0};
}
