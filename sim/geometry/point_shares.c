// Each rank asks one other at a time. In a file of any order, none then holds more than two shares.
#include "sim/geometry/point_shares.h"

#include "base/delivery.h"
#include "base/memory.h"
#include "sim/geometry/solid.h"
#include "sim/mesh/tree.h"

typedef struct {
    const Mesh *share;
    const Vec3 *places;
    size_t count;
    double reach;
    double *distances;
    Box *boxes;   // around each rank's points
    double *told; // for each place
    int asked;    // the rank
} Inquiry;

static void to_asked(const void *context, uint32_t item, Delivery *delivery) {
    const Inquiry *inquiry = context;
    if (box_is_near(&inquiry->boxes[inquiry->asked], inquiry->places[item], inquiry->reach))
        delivery_add(delivery, item, inquiry->asked);
}

static Status answer(const Inquiry *inquiry, const Delivery *delivery, const Vec3 *places,
                     Report *report) {
    double *distances = NULL;
    TRY(NEW(distances, delivery->arrivals, report));
#pragma omp parallel for schedule(static)
    for (size_t k = 0; k < delivery->arrivals; k++) {
        Foot foot;
        const Search search = {.point = places[k], .reach = inquiry->reach};
        distances[k] = tree_nearest(inquiry->share, &search, &foot) ? foot.distance : INFINITY;
    }
    const Status status =
        delivery_answer(delivery, distances, sizeof *distances, inquiry->told, report);
    free(distances);
    return status;
}

static Status ask_one(const Inquiry *inquiry, Ranks *ranks, Report *report) {
    Delivery delivery;
    void *arrived = NULL;
    Status status = delivery_plan(&delivery, ranks, inquiry->count, to_asked, inquiry, report);
    if (status == STATUS_OK)
        status = delivery_send(&delivery, inquiry->places, sizeof(Vec3), &arrived, report);
    if (status == STATUS_OK)
        status = answer(inquiry, &delivery, arrived, report);
    FOR_EACH (item, delivery.items, status == STATUS_OK ? delivery.departures : 0)
        inquiry->distances[*item] = fmin(inquiry->distances[*item], inquiry->told[*item]);
    free(arrived);
    delivery_free(&delivery);
    return status;
}

static Status ask_all(Inquiry *inquiry, Ranks *ranks, Report *report) {
    TRY(NEW(inquiry->boxes, (size_t)ranks->count, report));
    TRY(NEW(inquiry->told, inquiry->count, report));
    inquiry->boxes[ranks->own] = inquiry->share->nodes[0].box;
    TRY(ranks_join_bits(ranks, inquiry->boxes, (size_t)ranks->count * sizeof(Box), report));
    for (int shift = 1; shift < ranks->count; shift++) {
        inquiry->asked = (ranks->own + shift) % ranks->count;
        TRY(ask_one(inquiry, ranks, report));
    }
    return STATUS_OK;
}

Status point_shares_ask(const Mesh *share, Ranks *ranks, const Vec3 *places, size_t count,
                        double reach, double *distances, Report *report) {
    if (!ranks)
        return STATUS_OK;
    Inquiry inquiry = {.share = share, .places = places, .count = count, .reach = reach};
    inquiry.distances = distances;
    const Status status = ask_all(&inquiry, ranks, report);
    free(inquiry.boxes);
    free(inquiry.told);
    return status;
}
