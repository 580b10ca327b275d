#include "sim/geometry/packing_points.h"

#include "base/memory.h"

#include <string.h>

static void to_neighbours(const void *context, uint32_t item, Delivery *delivery) {
    const PackingPoints *points = context;
    for (int zone = 0, rank; (rank = division_next_near(&points->division, points->of[item].at,
                                                        points->halo_reach, &zone)) >= 0;)
        if (rank != points->ranks->own)
            delivery_add(delivery, item, rank);
}

static Status plan_halo(PackingPoints *points, double radius, Report *report) {
    double strayed = 0;
    FOR_EACH (point, points->of, points->count)
        for (int a = 0; a < 3; a++)
            strayed = fmax(strayed, division_gap(&points->division.space, &points->division.own,
                                                 point->at, a));
    TRY(ranks_max(points->ranks, &strayed, 1, report));
    points->halo_reach = 1.01 * radius + sqrt(3) * strayed;
    delivery_free(&points->halo);
    TRY(delivery_plan(&points->halo, points->ranks, points->count, to_neighbours, points, report));
    PackingPoint *room =
        reallocate(points->of, points->count + points->halo.arrivals, sizeof *room, report);
    points->of = room ? room : points->of;
    return room ? STATUS_OK : STATUS_RESOURCE;
}

static Status refresh_halo(PackingPoints *points, Report *report) {
    if (!points->ranks)
        return STATUS_OK;
    void *arrived = NULL;
    const Status status =
        delivery_send(&points->halo, points->of, sizeof(PackingPoint), &arrived, report);
    if (status == STATUS_OK)
        memcpy(points->of + points->count, arrived, points->halo.arrivals * sizeof(PackingPoint));
    free(arrived);
    return status;
}

static void free_columns(PackingPoints *points) {
    free(points->positions);
    free(points->volumes);
    free(points->order);
    points->positions = NULL;
    points->volumes = NULL;
    points->order = NULL;
}

static Status fill_columns(PackingPoints *points, Box *box, Report *report) {
    const size_t count = points->listed = points->count + points->halo.arrivals;
    free_columns(points);
    TRY(NEW(points->positions, count, report));
    TRY(NEW(points->volumes, count, report));
    TRY(NEW(points->order, 3 * count, report));
    points->ids = points->order + count;
    points->groups = points->ids + count;
    *box = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        *box = box_with(*box, points->positions[i] = points->of[i].at);
        points->volumes[i] = points->of[i].volume;
        points->ids[i] = points->of[i].id;
        points->order[i] = i;
    }
    return ranks_join_boxes(points->ranks, box, report);
}

// All ranks have the cells of one grid, so a row's order does not depend on their number.
Status packing_points_list(PackingPoints *points, double radius, Report *report) {
    Box box;
    if (points->ranks)
        TRY(plan_halo(points, radius, report));
    TRY(refresh_halo(points, report));
    TRY(fill_columns(points, &box, report));
    const uint32_t count = (uint32_t)points->listed;
    const Space space = {.dimensions = points->dimensions};
    Grid grid = grid_plan(&space, box, radius, (uint32_t)points->in_all);
    const Box own = points->division.own;
    const Vec3 reach = vec3_scale(vec3(1, 1, 1), points->halo_reach);
    if (points->ranks)
        grid_narrow(&grid, (Box){vec3_sub(own.low, reach), vec3_add(own.high, reach)}, radius,
                    count);
    const Sortable sortable = {points->positions,
                               points->groups,
                               count,
                               {{points->positions, sizeof(Vec3)},
                                {points->groups, sizeof(uint32_t)},
                                {points->volumes, sizeof(double)},
                                {points->order, sizeof(uint32_t)}},
                               4,
                               .id = points->ids};
    TRY(neighbor_sort(&points->device, &points->cells, &grid, &sortable, &points->lists, report));
    const RowSet rows = {&points->cells, points->positions, points->groups,
                         .segment = {{.pairing = PAIRS_ANY}}};
    return neighbor_list(&points->device, &points->lists, &rows, 1, radius, report);
}

Status packing_points_update(PackingPoints *points, Report *report) {
    TRY(refresh_halo(points, report));
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < points->listed; i++)
        points->positions[i] = points->of[points->order[i]].at;
    return STATUS_OK;
}

static Status divide(PackingPoints *points, Report *report) {
    const Space space = {.dimensions = points->dimensions};
    Weight *weights = NULL;
    TRY(division_open(&points->division, &space, points->ranks, report));
    TRY(NEW(weights, points->count, report));
    for (size_t i = 0; i < points->count; i++)
        weights[i] = (Weight){points->of[i].at, 1, 0};
    const Status status = division_balance(&points->division, points->ranks, weights, points->count,
                                           space.dimensions, report);
    free(weights);
    return status;
}

static void to_owner(const void *context, uint32_t item, Delivery *delivery) {
    const PackingPoints *points = context;
    delivery_add(delivery, item, division_owner(&points->division, points->of[item].at));
}

// The ranks have sampled layers, which they trade for boxes and back.
Status packing_points_distribute(PackingPoints *points, PackingWork *work, void *context,
                                 Report *report) {
    if (!points->ranks)
        return work(context, report);
    TRY(divide(points, report));
    PackingPoint *sampled = points->of;
    const size_t count = points->count;
    Delivery trade;
    void *arrived = NULL;
    Status status = delivery_plan(&trade, points->ranks, count, to_owner, points, report);
    if (status == STATUS_OK)
        status = delivery_send(&trade, sampled, sizeof(PackingPoint), &arrived, report);
    points->of = arrived;
    points->count = trade.arrivals;
    if (status == STATUS_OK)
        status = work(context, report);
    if (status == STATUS_OK)
        status = delivery_answer(&trade, points->of, sizeof(PackingPoint), sampled, report);
    free(points->of);
    points->of = sampled;
    points->count = count;
    delivery_free(&trade);
    return status;
}

void packing_points_free(PackingPoints *points) {
    cell_index_free(&points->device, &points->cells);
    neighbor_lists_free(&points->device, &points->lists);
    device_close(&points->device);
    division_free(&points->division);
    delivery_free(&points->halo);
    free_columns(points);
    free(points->of);
}
