#include "sim/input/raster.h"

#include "base/decimal.h"
#include "base/memory.h"

#include <string.h>

Status raster_check_size(double columns, double rows, const char *path, Report *report) {
    if (!(columns * rows <= MOST_RASTER_CELLS))
        return fail(report, STATUS_INPUT,
                    "%s: %.0f by %.0f cells are too many; a raster may have %.0f million. Cut out "
                    "the part that is needed, as with gdal_translate -projwin",
                    path, columns, rows, MOST_RASTER_CELLS / 1e6);
    return STATUS_OK;
}

Status raster_allocate(Raster *raster, double columns, double rows, const char *path,
                       Report *report) {
    TRY(raster_check_size(columns, rows, path, report));
    TRY(NEW(raster->values, (size_t)(columns * rows), report));
    raster->columns = (size_t)columns;
    raster->rows = (size_t)rows;
    FOR_EACH (value, raster->values, raster->columns * raster->rows)
        *value = NAN;
    return STATUS_OK;
}

void raster_free(Raster *raster) {
    free(raster->values);
    free(raster->projection.wkt);
    *raster = (Raster){0};
}

double raster_value(const Raster *raster, double x, double y) {
    const double column = (x - raster->west) / raster->dx, row = (y - raster->south) / raster->dy;
    return column >= 0 && column < (double)raster->columns && row >= 0 && row < (double)raster->rows
               ? *raster_cell(raster, (size_t)column, (size_t)row)
               : NAN;
}

Box raster_bounds(const Raster *raster) {
    float low = INFINITY, high = -INFINITY;
    FOR_EACH (value, raster->values, raster->columns * raster->rows) {
        low = *value < low ? *value : low;
        high = *value > high ? *value : high;
    }
    return (Box){vec3(raster->west, raster->south, low),
                 vec3(raster->west + (double)raster->columns * raster->dx,
                      raster->south + (double)raster->rows * raster->dy, high)};
}

bool is_usual_no_data(double value) {
    return !(fabs(value) < 1e30) || value == -9999 || value == -32767 || value == -32768 ||
           value == -99999 || value == -999999;
}

// A projected system names its geographic one inside, and its own unit last.
void projection_from_wkt(Projection *projection, char *wkt) {
    const char *plane = strstr(wkt, "PROJC"), *unit = NULL;
    projection->wkt = wkt;
    projection->is_geographic = !plane && (strstr(wkt, "GEOGC") || strstr(wkt, "GEOGRAPHIC"));
    const char *vertical = strstr(wkt, "VERT");
    for (const char *next = plane; next && (next = strstr(next + 1, "UNIT["));) {
        unit = strchr(next, ',');
        if (unit)
            decimal_scan(unit + 1 + strspn(unit + 1, " "), '.', 0,
                         vertical && next > vertical ? &projection->height_unit
                                                     : &projection->unit);
    }
    if (strstr(wkt, "Pseudo-Mercator") || strstr(wkt, "Web_Mercator"))
        projection->epsg = EPSG_WEB_MERCATOR;
}
