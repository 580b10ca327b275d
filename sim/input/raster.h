// Values on a regular horizontal grid, such as the heights of a terrain.
#ifndef SPUME_SIM_INPUT_RASTER_H
#define SPUME_SIM_INPUT_RASTER_H

#include "base/vector.h"
#include "sim/input/bytes.h"

#define MOST_RASTER_CELLS 1e8

enum { EPSG_WEB_MERCATOR = 3857 };

// What a file says of its coordinate system. A zeroed one says nothing.
typedef struct {
    bool is_geographic;       // in degrees of longitude and latitude
    double unit, height_unit; // m, or 0
    int epsg;                 // its number in that registry, or 0
    char *wkt;                // the text of a .prj file, or NULL
} Projection;

// A value belongs to the centre of its cell. A zeroed raster is empty.
typedef struct {
    size_t columns, rows;
    double west, south; // the outer edges
    double dx, dy;      // of a cell
    float *values;      // row by row from the south; NaN where there is no data
    Projection projection;
} Raster;

// Makes a raster without data. It refuses more than MOST_RASTER_CELLS, in the name of `path`.
Status raster_allocate(Raster *raster, double columns, double rows, const char *path,
                       Report *report);
Status raster_check_size(double columns, double rows, const char *path, Report *report);
void raster_free(Raster *raster);

static inline float *raster_cell(const Raster *raster, size_t column, size_t row) {
    return &raster->values[row * raster->columns + column];
}

static inline Vec3 raster_center(const Raster *raster, size_t column, size_t row) {
    return vec3(raster->west + ((double)column + 0.5) * raster->dx,
                raster->south + ((double)row + 0.5) * raster->dy,
                *raster_cell(raster, column, row));
}

// That of the cell which holds the point; NaN outside.
double raster_value(const Raster *raster, double x, double y);
// Around all its cells, with the range of its values as z.
Box raster_bounds(const Raster *raster);

// The marks for no data that files use without declaring them, such as -9999.
bool is_usual_no_data(double value);

// The readers. Whatever they return, raster_free releases the raster.
Status ascii_grid_recognize(InputFile *file, bool *is_one, Report *report);
Status ascii_grid_read(Raster *raster, InputFile *file, Report *report);
Status geotiff_read(Raster *raster, InputFile *file, Report *report);
// From the text of the .prj file that lies beside an ESRI ASCII grid. It takes the text over.
void projection_from_wkt(Projection *projection, char *wkt);

#endif
