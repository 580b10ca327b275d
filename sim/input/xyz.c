#include "sim/input/xyz.h"

#include "base/memory.h"
#include "sim/input/table.h"

#include <string.h>

#define OFF_GRID 0.05    // cells by which a rounded coordinate may miss
#define SPARSEST_GRID 50 // cells for each point

enum { X, Y, Z, FORECAST_ROWS = 100000 };

static int by_name(const char *name) {
    return axis_after_stem(name, STEMS("", "points", "point", "pos", "position", "coordinate"));
}

static bool is_among(const char *name, const char *const *words) {
    while (*words && strcmp(name, *words) != 0)
        words++;
    return *words != NULL;
}

// Degrees are read too, so that they are refused as such.
static int by_alias(const char *name) {
    if (is_among(name, STEMS("east", "easting", "lon", "long", "longitude", "distance", "station",
                             "chainage")))
        return X;
    if (is_among(name, STEMS("north", "northing", "lat", "latitude")))
        return Y;
    if (is_among(name, STEMS("height", "elevation", "elev", "altitude", "level", "bed", "value",
                             "manning", "roughness")))
        return Z;
    return axis_beside_stem(name, STEMS("coord", "coords", "coordinate", "coordinates"));
}

static const TableForm form = {
    .columns = {3, {"x", "y", "z"}, {AS_LENGTH, AS_LENGTH, AS_LENGTH}, by_name, by_alias},
    .key = X,
    .bare_columns = 3,
    .has_gaps = true,
    .expected = "x, y and z, or x and z for a profile",
};

typedef struct {
    Xyz *xyz;
    const char *path;
} Collector;

static Status take_row(void *context, const Table *table, const TableRow *row, Report *report) {
    Xyz *xyz = ((Collector *)context)->xyz;
    const Origin origin = {.path = ((Collector *)context)->path, .line = row->line};
    const Layout *layout = &table->layout;
    if (!layout_has(layout, Y) && !layout_has(layout, Z))
        return fail_at(report, origin, "there is no column of heights; the header must name %s",
                       form.expected);
    const double count = (double)xyz->count;
    if (count >= MOST_XYZ_POINTS ||
        (count > FORECAST_ROWS && count > 2 * MOST_XYZ_POINTS * row->way))
        return fail(
            report, STATUS_INPUT,
            "%s: about %.2g points are too many; an XYZ file may have %.0f million. Cut out "
            "the part that is needed, or convert it to GeoTIFF",
            origin.path, count / row->way, MOST_XYZ_POINTS / 1e6);
    xyz->is_profile = !layout_has(layout, Y) || !layout_has(layout, Z);
    const Vec3 place = vec3(row->value[X], xyz->is_profile ? 0 : row->value[Y], 0);
    if (!(fabs(place.x) + fabs(place.y) <= LARGEST_NUMBER))
        return fail_at(report, origin,
                       "this row has no finite place; only its height may be missing");
    TRY(MAKE_ROOM(xyz->points, xyz->count, &xyz->capacity, report));
    xyz->points[xyz->count++] = vec3(place.x, place.y, row->value[layout_has(layout, Z) ? Z : Y]);
    xyz->bounds = box_with(xyz->bounds, place);
    return STATUS_OK;
}

Status xyz_read(Xyz *xyz, InputFile *file, Report *report) {
    *xyz = (Xyz){.bounds = box_empty()};
    Table table;
    TRY(table_read(&table, file, &form, take_row, &(Collector){xyz, file->path}, report));
    xyz->has_unit = *table.layout.columns[X].unit_text != '\0';
    return STATUS_OK;
}

// The distance between a grid's lines along an axis, or 0 if there is only one. The least gap is
// only as exact as the coordinates were rounded, so ever longer ones refine it.
static double grid_step(const Xyz *xyz, int axis) {
    const double low = vec3_get(xyz->bounds.low, axis);
    const double length = vec3_get(xyz->bounds.high, axis) - low, same = 1e-9 * length;
    double step = length, last = low;
    FOR_EACH (point, xyz->points, xyz->count) {
        const double at = vec3_get(*point, axis), gap = fabs(at - last);
        step = gap > same && gap < step ? gap : step;
        step = at - low > same && at - low < step ? at - low : step;
        last = at;
    }
    for (double reach = step; reach < length;) {
        reach *= 6;
        double longest = 0;
        FOR_EACH (point, xyz->points, xyz->count) {
            const double offset = vec3_get(*point, axis) - low;
            longest = offset <= reach && offset > longest ? offset : longest;
        }
        step = longest >= step ? longest / round(longest / step) : step;
    }
    return step;
}

// Scattered points with few digits lie on a fine grid too, but seldom in cells side by side.
static bool is_dense(const Raster *raster) {
    size_t cells = 0, joined = 0;
    for (size_t j = 0; j < raster->rows; j++)
        for (size_t i = 0; i < raster->columns; i++) {
            const bool is_held = !isnan(*raster_cell(raster, i, j));
            cells += is_held;
            joined += is_held && (i == 0 || !isnan(*raster_cell(raster, i - 1, j))) &&
                      (j == 0 || !isnan(*raster_cell(raster, i, j - 1)));
        }
    return 5 * joined >= 3 * cells;
}

Status xyz_to_raster(const Xyz *xyz, Raster *raster, const char *path, Report *report) {
    const Vec3 low = xyz->bounds.low, size = box_size(xyz->bounds);
    const double dx = grid_step(xyz, X), dy = size.y > 0 ? grid_step(xyz, Y) : dx;
    const double columns = round(size.x / dx) + 1, rows = round(size.y / dy) + 1;
    *raster = (Raster){0};
    if (!(columns * rows <= fmin(SPARSEST_GRID * (double)xyz->count, MOST_RASTER_CELLS)))
        return STATUS_OK;
    FOR_EACH (point, xyz->points, xyz->count) {
        const double i = (point->x - low.x) / dx, j = (point->y - low.y) / dy;
        if (fabs(i - rint(i)) > OFF_GRID || fabs(j - rint(j)) > OFF_GRID)
            return STATUS_OK;
    }
    *raster = (Raster){.west = low.x - dx / 2, .south = low.y - dy / 2, .dx = dx, .dy = dy};
    TRY(raster_allocate(raster, columns, rows, path, report));
    FOR_EACH (point, xyz->points, xyz->count) {
        float *cell = raster_cell(raster, (size_t)rint((point->x - low.x) / dx),
                                  (size_t)rint((point->y - low.y) / dy));
        if (fabsf(*cell - (float)point->z) > 0)
            return fail(report, STATUS_INPUT,
                        "%s: the place (%.10g, %.10g) has two heights, %g and %g; keep one", path,
                        point->x, point->y, *cell, point->z);
        *cell = isnan(point->z) ? *cell : (float)point->z;
    }
    if (!is_dense(raster))
        raster_free(raster);
    return STATUS_OK;
}
