#include "neighbor/grid.h"

#include <float.h>

#define MOST_SLACK 1e-3 // over the radius, that floats may add

enum {
    CELLS_PER_RADIUS_IN_X = 6,
    CELLS_PER_PARTICLE = 4,
    FEWEST_CELLS = 1 << 14,
    PERIOD_FOLDS = 16, // that a long period's cells allow, for the ranks that share it
    MOST_CELLS = 1 << 30,
    MOST_CELLS_IN_RANGE = 1 << 28, // keeps the products in grid_cell inside 64 bits
};

static GridAxis plan_axis(const Space *space, Box box, int a, double radius) {
    const double cell_size = a == 0 ? radius / CELLS_PER_RADIUS_IN_X : radius;
    GridAxis axis = {.periodic = space->periodic[a]};
    const double extent = fmax(vec3_get(box.high, a) - vec3_get(box.low, a), 0);
    // The margin keeps a searching point's distance to any particle within half the range.
    const double range = axis.periodic ? vec3_get(space->period, a) : 2 * extent + 64 * radius;
    axis.origin = vec3_get(axis.periodic ? space->low : box.low, a);
    axis.per_range = 1 / range;
    axis.unit = (float)(range / GRID_RANGE);
    axis.cells = (uint32_t)fmin(fmax(floor(range / cell_size), 1), MOST_CELLS_IN_RANGE);
    if (axis.periodic && axis.cells >= PERIOD_FOLDS * PERIOD_FOLDS)
        axis.cells -= axis.cells % PERIOD_FOLDS;
    axis.used = axis.periodic ? axis.cells : (uint32_t)(extent / range * axis.cells + 1e-3) + 1;
    axis.fold = axis.used;
    return axis;
}

static double cell_count(const Grid *grid) {
    return (double)grid->axis[0].fold * grid->axis[1].fold * grid->axis[2].fold;
}

static void fold_longest_axis(Grid *grid, Vec3 core) {
    GridAxis *longest = NULL;
    double most = 0;
    for (int a = 0; a < 3; a++) {
        GridAxis *axis = &grid->axis[a];
        const double length = axis->fold / (axis->per_range * axis->cells) / vec3_get(core, a);
        if (axis->fold > 1 && length > most) {
            most = length;
            longest = axis;
        }
    }
    if (!longest)
        return;
    if (longest->periodic) { // The folds must tile the period.
        const uint32_t folds = 2 * (longest->cells / longest->fold);
        longest->fold /= 2;
        longest->used = longest->cells = longest->fold * folds;
    } else {
        longest->fold = (longest->fold + 1) / 2;
    }
}

Grid grid_plan(const Space *space, Box box, double radius, uint32_t count) {
    return grid_plan_around(space, box, radius, count, vec3(1, 1, 1));
}

Grid grid_plan_around(const Space *space, Box box, double radius, uint32_t count, Vec3 core) {
    Grid grid = {0};
    for (int a = 0; a < 3; a++)
        grid.axis[a] = plan_axis(space, box, a, radius);
    const double budget = fmin(fmax((double)CELLS_PER_PARTICLE * count, FEWEST_CELLS), MOST_CELLS);
    grid.is_folded = cell_count(&grid) > budget;
    while (cell_count(&grid) > budget)
        fold_longest_axis(&grid, core);
    grid.cell_count = (uint32_t)cell_count(&grid);
    for (int a = 0; a < 3; a++) {
        GridAxis *axis = &grid.axis[a];
        axis->cell_size = (float)(1 / (axis->per_range * axis->cells));
        grid.slack += 2 * axis->unit;
    }
    const double rounding = 2 * FLT_EPSILON * (vec3_length(vec3_sub(box.high, box.low)) + radius);
    grid.fits_floats = !space->periodic[0] && !space->periodic[1] && !space->periodic[2] &&
                       rounding < MOST_SLACK * radius;
    if (grid.fits_floats)
        grid.slack += (float)rounding;
    return grid;
}

static double cells_in(const GridAxis *axis, double length) {
    return length * axis->per_range * axis->cells;
}

// To no fewer cells than a walk spans. The folds of a period must tile it.
static void fold_to(GridAxis *axis, double cells, double radius) {
    const double least = fmax(cells, cells_in(axis, 2.5 * radius) + 3);
    if (least >= axis->fold)
        return;
    uint32_t folds = axis->cells / (uint32_t)least;
    while (axis->periodic && axis->cells % folds != 0)
        folds--;
    const uint32_t fold = axis->periodic ? axis->cells / folds : (uint32_t)least;
    axis->fold = fold < axis->fold ? fold : axis->fold;
}

void grid_narrow(Grid *grid, Box part, double radius, uint32_t count) {
    for (int a = 0; a < 3; a++) {
        GridAxis *axis = &grid->axis[a];
        const uint32_t former = axis->fold;
        const double low = fmax(cells_in(axis, vec3_get(part.low, a) - axis->origin), 0);
        const double high = fmin(cells_in(axis, vec3_get(part.high, a) - axis->origin), axis->used);
        // A periodic part may reach over the seam, by as much as it was cut off here.
        fold_to(axis, high - low + 2 + (axis->periodic ? cells_in(axis, 2 * radius) : 0), radius);
        axis->first = axis->fold < former ? (int32_t)fmin(low, axis->used) : 0;
        grid->is_folded |= axis->periodic && axis->fold < former;
    }
    const double budget = fmax((double)CELLS_PER_PARTICLE * count, FEWEST_CELLS);
    grid->is_folded |= cell_count(grid) > budget;
    for (double former = INFINITY; cell_count(grid) > budget && cell_count(grid) < former;) {
        former = cell_count(grid);
        for (int a = 0; a < 3 && cell_count(grid) > budget; a++)
            fold_to(&grid->axis[a], 0.75 * grid->axis[a].fold, radius);
    }
    grid->cell_count = (uint32_t)cell_count(grid);
}
