#include "sim/scene/raster_file.h"

#include "base/memory.h"
#include "sim/input/formats.h"
#include "sim/input/text.h"
#include "sim/input/xyz.h"
#include "sim/mesh/delaunay.h"
#include "sim/mesh/resample.h"

#include <string.h>
#include <unistd.h>

// Over the width: no land has so much relief, unless its width is in degrees.
#define MOST_RELIEF 5

// What is not a raster becomes one with cells of this size.
static double cell_for(RasterUse use) {
    return use.spacing / (use.dimensions == 3 ? 2 : 8);
}

static double scale_of(RasterUse use) {
    return use.scale > 0 ? use.scale : 1;
}

static Status refuse_degrees(const char *path, bool is_sure, Report *report) {
    return fail(report, STATUS_INPUT,
                "%s: its places %s degrees of longitude and latitude, and Spume needs metres. "
                "Project it first, such as to its UTM zone with gdalwarp -t_srs EPSG:326ZZ%s",
                path, is_sure ? "are" : "seem to be",
                is_sure ? "" : "; or if they are metres, add scale = 1");
}

// A third or a ninth of a second of arc, or a whole number of them, that is no round length.
static bool is_arc(double cell) {
    const double ninths = cell * 9 * 3600, round_length = cell * 1e5;
    return cell < 0.1 && rint(ninths) > 0 && fabs(ninths / rint(ninths) - 1) < 2e-6 &&
           fabs(round_length - rint(round_length)) > 1e-3;
}

// `cell` is 0 for points that lie on no grid.
static Status check_for_degrees(Box bounds, double cell, RasterUse use, const char *path,
                                Report *report) {
    const Vec3 size = box_size(bounds);
    const double width = fmax(size.x, size.y);
    const bool is_on_globe =
        bounds.low.x >= -181 && bounds.high.x <= 361 && bounds.low.y >= -91 && bounds.high.y <= 91;
    const bool is_remote = fmax(fabs(bounds.low.x), fabs(bounds.low.y)) > 2 * width;
    return use.scale == 0 && use.holds_heights && is_on_globe &&
                   (size.z > MOST_RELIEF * width || (is_remote && is_arc(cell)))
               ? refuse_degrees(path, false, report)
               : STATUS_OK;
}

// Where a 2-D scene cuts ground that reaches from `low` to `high` on the other axis.
static Status choose_section(double *place, double low, double high, RasterUse use,
                             const char *path, Report *report) {
    const char axis = "yzyx"[use.plane];
    *place = isnan(use.section_at) ? (low + high) / 2 : use.section_at;
    if (*place < low || *place > high)
        return fail(report, STATUS_INPUT,
                    "%s: 'section_at' is %.10g, but %c runs only from %.10g to %.10g m", path,
                    *place, axis, low, high);
    if (isnan(use.section_at))
        remark(
            report,
            "%s: the 2-D scene takes its section at %c = %.10g m. Confirm that with section_at = "
            "%.10g, or choose another with 'section' and 'section_at'",
            path, axis, *place, *place);
    return STATUS_OK;
}

static Status draw_triangles(Raster *raster, Triangles *triangles, RasterUse use, const char *path,
                             Report *report) {
    Box bounds = box_empty();
    FOR_EACH (triangle, triangles->of, triangles->count) {
        FOR_EACH (corner, triangle->corner, 3) {
            const Vec3 at = vec3_scale(*corner, scale_of(use));
            *corner = use.plane == PLANE_XY   ? vec3(at.x, at.z, at.y)
                      : use.plane == PLANE_YZ ? vec3(at.y, at.x, at.z)
                                              : at;
        }
        bounds = box_union(bounds, triangle_box(triangle));
    }
    double section = NAN;
    if (use.dimensions == 2)
        TRY(choose_section(&section, bounds.low.y, bounds.high.y, use, path, report));
    return raster_from_triangles(raster, triangles, cell_for(use), section, path, report);
}

static Status read_mesh(Raster *raster, const char *path, RasterUse use, Report *report) {
    Bytes bytes;
    Triangles triangles = {0};
    Status status = bytes_read(&bytes, path, MOST_DATA_BYTES, report);
    ATTEMPT(status, triangles_read(&triangles, &bytes, report));
    free(bytes.data);
    ATTEMPT(status, draw_triangles(raster, &triangles, use, path, report));
    free(triangles.of);
    return status;
}

static void remark_on_no_data(double value, const char *path, Report *report) {
    if (!isnan(value))
        remark(report, "%s: the value %g is taken to mean that there is no data", path, value);
}

// A grid's file gives lengths in its own unit, and the heights perhaps in another.
static Status scale_grid(Raster *raster, RasterUse use, const char *path, Report *report) {
    const Projection *projection = &raster->projection;
    const double unit = projection->unit > 0 ? projection->unit : 1, scale = scale_of(use);
    if (projection->is_geographic)
        return refuse_degrees(path, true, report);
    if (use.scale == 0 && unit != 1)
        return fail(report, STATUS_INPUT,
                    "%s: its unit of length is %.10g m. Add scale = %.10g to the terrain, which "
                    "applies to the heights too unless the file gives them a unit",
                    path, unit, unit);
    if (projection->epsg == EPSG_WEB_MERCATOR)
        remark(report,
               "%s is in Web Mercator, which stretches lengths by 1 / cos(latitude), so slopes and "
               "volumes are wrong; project it to its UTM zone with gdalwarp",
               path);
    const double factor = !use.holds_heights            ? 1
                          : projection->height_unit > 0 ? scale * projection->height_unit / unit
                                                        : scale;
    double undeclared = NAN;
    FOR_EACH (value, raster->values, raster->columns * raster->rows) {
        const bool is_mark = is_usual_no_data(*value) && !isnan(*value);
        undeclared = is_mark ? *value : undeclared;
        *value = is_mark ? NAN : (float)(factor * *value);
    }
    remark_on_no_data(undeclared, path, report);
    TRY(check_for_degrees(raster_bounds(raster), raster->dx, use, path, report));
    raster->west *= scale, raster->south *= scale, raster->dx *= scale, raster->dy *= scale;
    return STATUS_OK;
}

static Status complete_grid(Raster *raster, RasterUse use, const char *path, Report *report) {
    TRY(scale_grid(raster, use, path, report));
    if (use.plane == PLANE_XY)
        return fail(report, STATUS_INPUT,
                    "%s: a raster's heights are its z, so take section = xz or yz", path);
    if (use.dimensions == 3)
        return STATUS_OK;
    const int axis =
        use.plane == PLANE_YZ || (use.plane == PLANE_AUTOMATIC && raster->columns == 1);
    const Box bounds = raster_bounds(raster);
    double place = 0;
    if ((axis ? raster->columns : raster->rows) > 1 || !isnan(use.section_at))
        TRY(choose_section(&place, vec3_get(bounds.low, 1 - axis), vec3_get(bounds.high, 1 - axis),
                           use, path, report));
    return raster_cut(raster, axis, place, use.holds_heights, path, report);
}

static Status join_points(Raster *raster, const Xyz *xyz, RasterUse use, const char *path,
                          Report *report) {
    Triangles triangles = {0};
    Status status = delaunay_triangulate(&triangles, xyz->points, xyz->count, xyz->bounds, report);
    if (status == STATUS_OK && triangles.count == 0)
        status = fail(report, STATUS_INPUT,
                      "%s: its points lie along one line, and cover no ground; a profile for a 2-D "
                      "scene has two columns, the distance and the height",
                      path);
    ATTEMPT(status, draw_triangles(raster, &triangles, use, path, report));
    if (status == STATUS_OK)
        remark(report,
               "%s: its points lie on no regular grid, so they are joined by triangles, out to "
               "their convex hull",
               path);
    free(triangles.of);
    return status;
}

static Status take_points(Raster *raster, Xyz *xyz, RasterUse use, const char *path,
                          Report *report) {
    use.scale = xyz->has_unit ? 1 : use.scale;
    double undeclared = NAN;
    Box bounds = box_empty();
    FOR_EACH (point, xyz->points, xyz->count)
        if (is_usual_no_data(point->z))
            undeclared = isnan(point->z) ? undeclared : point->z, point->z = NAN;
        else
            bounds = box_with(bounds, *point);
    remark_on_no_data(undeclared, path, report);
    if (box_size(xyz->bounds).y > 0) {
        TRY(xyz_to_raster(xyz, raster, path, report));
        if (raster->values)
            return complete_grid(raster, use, path, report);
        TRY(check_for_degrees(bounds, 0, use, path, report));
        return join_points(raster, xyz, use, path, report);
    }
    if (use.dimensions == 3)
        return fail(report, STATUS_INPUT,
                    "%s: this is a profile along x, which needs dimensions = 2; in 3-D, give x, y "
                    "and z all over the ground",
                    path);
    if (use.holds_heights && (use.plane != PLANE_AUTOMATIC || !isnan(use.section_at)))
        return fail(report, STATUS_INPUT,
                    "%s: this is a profile already, so leave 'section' and 'section_at' out", path);
    FOR_EACH (point, xyz->points, xyz->count)
        *point = vec3_times(*point, vec3(scale_of(use), 1, use.holds_heights ? scale_of(use) : 1));
    return raster_from_profile(raster, xyz->points, xyz->count, cell_for(use), path, report);
}

static Status read_points(Raster *raster, InputFile *file, RasterUse use, Report *report) {
    Xyz xyz;
    Status status = xyz_read(&xyz, file, report);
    ATTEMPT(status, take_points(raster, &xyz, use, file->path, report));
    free(xyz.points);
    return status;
}

static Status read_prj(Projection *projection, const char *path, Report *report) {
    const char *slash = strrchr(path, '/'), *dot = strrchr(slash ? slash : path, '.');
    const size_t stem = dot ? (size_t)(dot - path) : strlen(path);
    char *name = NULL;
    TRY(NEW(name, stem + sizeof ".prj", report));
    memcpy(name, path, stem);
    memcpy(name + stem, ".prj", sizeof ".prj");
    Bytes text = {0};
    const Status status =
        access(name, F_OK) == 0 ? bytes_read(&text, name, MOST_SCENE_BYTES, report) : STATUS_OK;
    if (text.data)
        projection_from_wkt(projection, text.data);
    free(name);
    return status;
}

static Status read_any(Raster *raster, InputFile *file, Format format, RasterUse use,
                       Report *report) {
    if (format.kind == FORMAT_TIFF) {
        TRY(geotiff_read(raster, file, report));
        return complete_grid(raster, use, file->path, report);
    }
    bool is_grid = false;
    TRY(ascii_grid_recognize(file, &is_grid, report));
    if (!is_grid)
        return read_points(raster, file, use, report);
    TRY(ascii_grid_read(raster, file, report));
    TRY(read_prj(&raster->projection, file->path, report));
    return complete_grid(raster, use, file->path, report);
}

Status raster_load(Raster *raster, InputFile *file, RasterUse use, Report *report) {
    *raster = (Raster){0};
    Format format;
    TRY(format_of_file(&format, file, report));
    TRY(use.holds_heights && (format.read_for & CONTENT_SURFACE)
            ? read_mesh(raster, file->path, use, report)
            : format_explain(read_any(raster, file, format, use, report), format, CONTENT_RASTER,
                             file->path, report));
    const Box bounds = raster_bounds(raster);
    if (bounds.low.z > bounds.high.z)
        return fail(report, STATUS_INPUT, "%s: no cell has data%s", file->path,
                    use.dimensions == 2 ? " along this section" : "");
    if (!(vec3_length(bounds.low) + vec3_length(bounds.high) <= LARGEST_NUMBER &&
          fmin(raster->dx, raster->dy) > 1e-12 * vec3_length(bounds.low) &&
          fmin(raster->dx, raster->dy) > 1e-20 * box_size(bounds).z + 1e-30))
        return fail(report, STATUS_INPUT,
                    "%s: its cells are too small for its places or its heights, or those are too "
                    "large; check its header and 'scale'",
                    file->path);
    return STATUS_OK;
}
