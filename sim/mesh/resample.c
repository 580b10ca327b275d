#include "sim/mesh/resample.h"

#include "base/memory.h"
#include "sim/mesh/mesh.h"

#define ROUNDING 1e-9 // of a cell or a triangle

static double cells_over(double length, double cell) {
    return fmax(ceil(length / cell - ROUNDING), 1);
}

// The cells whose centres lie from `low` to `high`, which are in cells from the raster's edge.
static void span_of(double low, double high, size_t count, size_t span[2]) {
    span[0] = (size_t)fmin(fmax(ceil(low - 0.5 - ROUNDING), 0), (double)count);
    span[1] = (size_t)fmin(fmax(floor(high + 0.5 + ROUNDING), 0), (double)count);
}

// Row by row, between the places where its edges cross the row.
static void draw_triangle(Raster *raster, const Triangle *triangle) {
    const Box box = triangle_box(triangle);
    size_t rows[2], columns[2];
    span_of((box.low.y - raster->south) / raster->dy, (box.high.y - raster->south) / raster->dy,
            raster->rows, rows);
    for (size_t j = rows[0]; j < rows[1]; j++) {
        const double y = fmin(fmax(raster_center(raster, 0, j).y, box.low.y), box.high.y);
        Vec3 left = {INFINITY, 0, 0}, right = {-INFINITY, 0, 0};
        for (int k = 0; k < 3; k++) {
            const Vec3 a = triangle->corner[k], b = triangle->corner[(k + 1) % 3];
            if (y < fmin(a.y, b.y) || y > fmax(a.y, b.y) || a.y == b.y)
                continue;
            const Vec3 at = vec3_add_scaled(a, (y - a.y) / (b.y - a.y), vec3_sub(b, a));
            left = at.x < left.x ? at : left;
            right = at.x > right.x ? at : right;
        }
        span_of((left.x - raster->west) / raster->dx, (right.x - raster->west) / raster->dx,
                raster->columns, columns);
        for (size_t i = columns[0]; i < columns[1] && right.x > left.x; i++) {
            const double share = (raster_center(raster, i, j).x - left.x) / (right.x - left.x);
            float *height = raster_cell(raster, i, j);
            *height =
                fmaxf(*height, (float)(left.z + fmin(fmax(share, 0), 1) * (right.z - left.z)));
        }
    }
}

Status raster_from_triangles(Raster *raster, const Triangles *triangles, double cell,
                             double section, const char *path, Report *report) {
    Box bounds = box_empty();
    FOR_EACH (triangle, triangles->of, triangles->count)
        bounds = box_union(bounds, triangle_box(triangle));
    const Vec3 size = box_size(bounds);
    *raster = (Raster){0};
    if (!(size.x > 1e-30 && size.y > 1e-30))
        return fail(report, STATUS_INPUT, "%s: seen from above, it covers no ground", path);
    const double columns = cells_over(size.x, cell);
    const double rows = isnan(section) ? cells_over(size.y, cell) : 1;
    if (!(columns * rows <= MOST_RASTER_CELLS))
        return fail(report, STATUS_INPUT,
                    "%s: %.4g by %.4g m is too much ground for this spacing; cut out the part that "
                    "is needed, or if its lengths are not in metres, give their unit as 'scale'",
                    path, size.x, size.y);
    raster->dx = size.x / columns;
    raster->dy = isnan(section) ? size.y / rows : raster->dx;
    raster->west = bounds.low.x;
    raster->south = isnan(section) ? bounds.low.y : section - raster->dy / 2;
    TRY(raster_allocate(raster, columns, rows, path, report));
    FOR_EACH (triangle, triangles->of, triangles->count)
        draw_triangle(raster, triangle);
    return STATUS_OK;
}

Status raster_from_profile(Raster *raster, const Vec3 *points, size_t count, double cell,
                           const char *path, Report *report) {
    const double length = points[count - 1].x - points[0].x;
    *raster = (Raster){.west = fmin(points[0].x, points[count - 1].x)};
    for (size_t k = 1; k < count; k++)
        if ((points[k].x - points[k - 1].x) * (length < 0 ? -1 : 1) < 0)
            return fail(report, STATUS_INPUT,
                        "%s: x turns back from %.10g to %.10g. List a profile's points in order, "
                        "or for an overhang use shape = polygon",
                        path, points[k - 1].x, points[k].x);
    if (!(fabs(length) > 1e-30))
        return fail(report, STATUS_INPUT, "%s: a profile needs points at two places or more", path);
    const double columns = cells_over(fabs(length), cell);
    raster->dx = raster->dy = fabs(length) / columns;
    raster->south = -raster->dy / 2;
    TRY(raster_allocate(raster, columns, 1, path, report));
    for (size_t k = 1; k < count; k++) {
        const Vec3 a = points[length > 0 ? k - 1 : k], b = points[length > 0 ? k : k - 1];
        size_t span[2];
        span_of((a.x - raster->west) / raster->dx, (b.x - raster->west) / raster->dx,
                raster->columns, span);
        for (size_t i = span[0]; i < span[1] && b.x > a.x; i++) {
            const double share = (raster_center(raster, i, 0).x - a.x) / (b.x - a.x);
            raster->values[i] = (float)(a.z + fmin(fmax(share, 0), 1) * (b.z - a.z));
        }
    }
    return STATUS_OK;
}

static void replace(Raster *raster, Raster *made) {
    made->projection = raster->projection;
    free(raster->values);
    *raster = *made;
}

Status raster_cut(Raster *raster, int axis, double place, bool blends, const char *path,
                  Report *report) {
    const double step = axis ? raster->dy : raster->dx;
    Raster row = {.west = axis ? raster->south : raster->west, .dx = step, .dy = step};
    row.south = -step / 2;
    TRY(raster_allocate(&row, (double)(axis ? raster->rows : raster->columns), 1, path, report));
    const double last = (double)(axis ? raster->columns : raster->rows) - 1;
    const double across =
        axis ? (place - raster->west) / raster->dx : (place - raster->south) / raster->dy;
    const double at = fmin(fmax(across - 0.5, 0), last), share = at - floor(at);
    const size_t below = (size_t)at, above = (size_t)ceil(at);
    for (size_t k = 0; k < row.columns; k++) {
        const double a = *(axis ? raster_cell(raster, below, k) : raster_cell(raster, k, below));
        const double b = *(axis ? raster_cell(raster, above, k) : raster_cell(raster, k, above));
        row.values[k] = (float)(blends && !isnan(a + b) ? a + share * (b - a)
                                : share < 0.5           ? a
                                                        : b);
    }
    replace(raster, &row);
    return STATUS_OK;
}

// Over a rectangle, in cells from the raster's corner. NaN if most of that has no data.
static double mean_over(const Raster *raster, double left, double right, double low, double high) {
    double sum = 0, area = 0;
    for (size_t j = (size_t)low; j < raster->rows && (double)j < high; j++) {
        const double height = fmin((double)j + 1, high) - fmax((double)j, low);
        for (size_t i = (size_t)left; i < raster->columns && (double)i < right; i++) {
            const double from = (double)i, value = *raster_cell(raster, i, j);
            const double weight =
                height * ((from + 1 < right ? from + 1 : right) - (from > left ? from : left));
            if (!isnan(value))
                sum += weight * value, area += weight;
        }
    }
    return 2 * area >= (right - left) * (high - low) ? sum / area : NAN;
}

static double coarser_count(size_t count, double step, double cell) {
    return 2 * step > cell ? (double)count : cells_over((double)count * step, cell);
}

Status raster_coarsen(Raster *raster, double cell, const char *path, Report *report) {
    const double columns = coarser_count(raster->columns, raster->dx, cell);
    const double rows = coarser_count(raster->rows, raster->dy, cell);
    const double wide = (double)raster->columns / columns, tall = (double)raster->rows / rows;
    if (wide == 1 && tall == 1)
        return STATUS_OK;
    Raster coarse = {.west = raster->west,
                     .south = raster->south,
                     .dx = wide * raster->dx,
                     .dy = tall * raster->dy};
    TRY(raster_allocate(&coarse, columns, rows, path, report));
#pragma omp parallel for schedule(static)
    for (size_t j = 0; j < coarse.rows; j++)
        for (size_t i = 0; i < coarse.columns; i++)
            *raster_cell(&coarse, i, j) =
                (float)mean_over(raster, (double)i * wide, (double)(i + 1) * wide, (double)j * tall,
                                 (double)(j + 1) * tall);
    replace(raster, &coarse);
    return STATUS_OK;
}

typedef struct {
    float sum, weight; // a weight below 0 marks a gap that reaches the edge
} Guess;

// Along one line, each gap between two values is bridged straight. Short bridges count most.
static void bridge(const float *values, Guess *guesses, size_t count, size_t stride) {
    for (size_t k = 0, last = SIZE_MAX; k < count; k++) {
        if (isnan(values[k * stride]))
            continue;
        for (size_t n = last + 1; n < k && last != SIZE_MAX; n++) {
            const float share = (float)(n - last) / (float)(k - last);
            const float weight = 1 / ((float)(n - last) * (float)(k - n));
            Guess *guess = &guesses[n * stride];
            if (guess->weight >= 0) {
                guess->sum +=
                    weight * ((1 - share) * values[last * stride] + share * values[k * stride]);
                guess->weight += weight;
            }
        }
        last = k;
    }
}

// A profile's edge is only its two ends.
static void mark_outside(const Raster *raster, Guess *guesses, uint32_t *queue) {
    const size_t columns = raster->columns, cells = columns * raster->rows;
    size_t end = 0;
    if (columns == 0)
        return;
    for (size_t k = 0; k < cells; k++)
        if (isnan(raster->values[k]) &&
            (k % columns == 0 || k % columns == columns - 1 ||
             (raster->rows > 1 && (k < columns || k + columns >= cells))))
            guesses[k].weight = -1, queue[end++] = (uint32_t)k;
    for (size_t next = 0; next < end; next++) {
        const size_t k = queue[next];
        const size_t around[] = {k % columns > 0 ? k - 1 : k, (k + 1) % columns > 0 ? k + 1 : k,
                                 k - columns, k + columns};
        FOR_EACH (other, around, COUNT_OF(around))
            if (*other < cells && isnan(raster->values[*other]) && guesses[*other].weight == 0)
                guesses[*other].weight = -1, queue[end++] = (uint32_t)*other;
    }
}

Status raster_fill_gaps(Raster *raster, size_t *filled, Report *report) {
    const size_t columns = raster->columns, cells = columns * raster->rows;
    Guess *guesses = NULL;
    uint32_t *queue = NULL;
    TRY(NEW(guesses, cells, report));
    const Status status = NEW(queue, cells, report);
    *filled = 0;
    if (status == STATUS_OK) {
        mark_outside(raster, guesses, queue);
        for (size_t j = 0; j < raster->rows; j++)
            bridge(raster->values + j * columns, guesses + j * columns, columns, 1);
        for (size_t i = 0; i < columns; i++)
            bridge(raster->values + i, guesses + i, raster->rows, columns);
        for (size_t k = 0; k < cells; k++)
            if (guesses[k].weight > 0)
                raster->values[k] = guesses[k].sum / guesses[k].weight, ++*filled;
    }
    free(guesses);
    free(queue);
    return status;
}
