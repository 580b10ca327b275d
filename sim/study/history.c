#include "sim/study/history.h"

#include "base/memory.h"

#include <math.h>

Status history_add(History *history, CurvePoint point, Report *report) {
    TRY(MAKE_ROOM(history->points, history->count, &history->capacity, report));
    history->points[history->count++] = point;
    return STATUS_OK;
}

static size_t points_before(const History *history, double time) {
    size_t low = 0, high = history->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (history->points[middle].x < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double history_at(const History *history, double time) {
    const size_t k = points_before(history, time);
    if (k < history->count && history->points[k].x == time)
        return history->points[k].y;
    if (k == 0 || k == history->count)
        return NAN;
    const CurvePoint a = history->points[k - 1], b = history->points[k];
    return a.y + (b.y - a.y) * (time - a.x) / (b.x - a.x);
}

// A row's time may be a rounding away from the one that was typed.
History history_within(const History *history, Interval times) {
    const size_t first = points_before(history, times.low - 1e-12 * fabs(times.low));
    const size_t end =
        points_before(history, nextafter(times.high + 1e-12 * fabs(times.high), INFINITY));
    return end > first ? (History){history->points + first, end - first, 0} : (History){0};
}
