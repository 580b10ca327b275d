#include "neighbor/grid.h"

#include <float.h>

#define MOST_SLACK 1e-3 // over the radius, that floats may add

enum {
    CELLS_PER_RADIUS_IN_X = 6,
    CELLS_PER_PARTICLE = 4,
    FEWEST_CELLS = 1 << 14,
    MOST_CELLS = 1 << 30,
    MOST_CELLS_IN_RANGE = 1 << 28, // keeps the products in grid_cell inside 64 bits
};

static GridAxis plan_axis(const Space *space, Box box, int a, double cell_size) {
    GridAxis axis = {.periodic = space->periodic[a]};
    const double extent = fmax(vec3_get(box.high, a) - vec3_get(box.low, a), 0);
    // The margin keeps a searching point's distance to any particle within half the range.
    const double range = axis.periodic ? vec3_get(space->period, a) : 2 * extent + 64 * cell_size;
    axis.origin = vec3_get(axis.periodic ? space->low : box.low, a);
    axis.per_range = 1 / range;
    axis.unit = (float)(range / GRID_RANGE);
    axis.cells = (uint32_t)fmin(fmax(floor(range / cell_size), 1), MOST_CELLS_IN_RANGE);
    axis.used = axis.periodic ? axis.cells : (uint32_t)(extent / range * axis.cells + 1e-3) + 1;
    axis.fold = axis.used;
    return axis;
}

static double cell_count(const Grid *grid) {
    return (double)grid->axis[0].fold * grid->axis[1].fold * grid->axis[2].fold;
}

static void fold_longest_axis(Grid *grid) {
    GridAxis *longest = NULL;
    double most = 0;
    for (int a = 0; a < 3; a++) {
        GridAxis *axis = &grid->axis[a];
        const double length = axis->fold / (axis->per_range * axis->cells);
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
    Grid grid = {0};
    for (int a = 0; a < 3; a++)
        grid.axis[a] = plan_axis(space, box, a, a == 0 ? radius / CELLS_PER_RADIUS_IN_X : radius);
    const double budget = fmin(fmax((double)CELLS_PER_PARTICLE * count, FEWEST_CELLS), MOST_CELLS);
    while (cell_count(&grid) > budget)
        fold_longest_axis(&grid);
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
