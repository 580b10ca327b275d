#include "sim/run/maps.h"

#include "base/c_locale.h"
#include "base/memory.h"
#include "output/number.h"
#include "sim/scene/terrain.h"

#include <string.h>

#define NO_DATA "-9999"

#define SHALLOW_FLOOD 2.0 // spacings
#define NOTABLE_SHARE 0.2 // of the wet cells

FileName map_file_name(const char *map, MapLayer layer, const char *suffix) {
    static const char *const layers[LAYER_COUNT] = {"depth", "speed", "arrival"};
    FileName name;
    (void)snprintf(name.text, sizeof name.text, "%s_%s%s", map, layers[layer], suffix);
    return name;
}

static bool keeps_its_place(const Shape *shape) {
    const Pose *pose = &shape->placement;
    return shape->scale == 1 && pose->offset.x == 0 && pose->offset.y == 0 &&
           mat3_trace(pose->rotation) == 3;
}

// The first terrain that names its coordinate system, or NULL.
static const Shape *projected_terrain(const Scene *scene) {
    for (int part = 0; part < scene->body_count + scene->wall_count; part++) {
        const Shape *shape = scene_part_shape(scene, part);
        if (scene->dimensions == 3 && shape->terrain &&
            (shape->terrain->projection.wkt || shape->terrain->projection.epsg))
            return shape;
    }
    return NULL;
}

// WGS 84's zones have the EPSG numbers 326ZZ in the north, and 327ZZ in the south. Otherwise 0.
static int utm_zone(int epsg) {
    return (epsg / 100 == 326 || epsg / 100 == 327) && epsg % 100 <= 60 ? epsg % 100 : 0;
}

// An ESRI ASCII grid takes its coordinate system only as text. One that is known just by its number
// is named in a GDAL virtual raster.
static const char *sidecar_suffix(const Scene *scene) {
    const Shape *shape = projected_terrain(scene);
    if (!shape || !keeps_its_place(shape))
        return NULL;
    const Projection *projection = &shape->terrain->projection;
    return projection->wkt || utm_zone(projection->epsg) ? ".prj" : ".vrt";
}

bool maps_include(const Scene *scene, const char *name) {
    const char *sidecar = sidecar_suffix(scene);
    FOR_EACH (map, scene->maps, scene->map_count)
        for (MapLayer layer = 0; layer < LAYER_COUNT; layer++)
            if (strcmp(name, map_file_name(map->name, layer, ".asc").text) == 0 ||
                (sidecar && strcmp(name, map_file_name(map->name, layer, sidecar).text) == 0))
                return true;
    return false;
}

typedef struct {
    const Scene *scene;
    const SceneMap *map;
    const MapGrid *grid;
    const MapPeaks *peaks;
} Sheet;

// NaN where it stayed dry. A map that is finer than its grid blends the wet cells around.
static double value_at(const Sheet *sheet, MapLayer layer, size_t column, size_t row) {
    const MapGrid *grid = sheet->grid;
    const double ratio = sheet->map->spacing / grid->cell;
    const double x = ((double)column + 0.5) * ratio + 0.5;
    const double y = grid->rows > 1 ? ((double)row + 0.5) * ratio + 0.5 : 0;
    if (sheet->peaks[(size_t)(y + 0.5) * grid->columns + (size_t)(x + 0.5)].depth == 0)
        return NAN;
    double sum = 0, weights = 0;
    for (size_t j = (size_t)y; (double)j < y + 1; j++)
        for (size_t i = (size_t)x; (double)i < x + 1; i++) {
            const MapPeaks *own = &sheet->peaks[j * grid->columns + i];
            const double weight =
                (1 - fabs(x - (double)i)) * (1 - fabs(y - (double)j)) * (own->depth > 0);
            const float values[LAYER_COUNT] = {own->depth, own->speed, own->arrival};
            sum += weight * values[layer];
            weights += weight;
        }
    return sum / weights;
}

// The commit checks the writes.
static void print_layer(FILE *stream, const Sheet *sheet, MapLayer layer) {
    const SceneMap *map = sheet->map;
    char numbers[3][NUMBER_SIZE];
    (void)fprintf(stream,
                  "ncols %zu\nnrows %zu\nxllcorner %s\nyllcorner %s\ncellsize %s\n"
                  "NODATA_value " NO_DATA "\n",
                  map->columns, map->rows, number_from_double(numbers[0], map->min.x),
                  number_from_double(numbers[1], map->min.y),
                  number_from_double(numbers[2], map->spacing));
    const locale_t before = c_locale_enter();
    for (size_t row = map->rows; row-- > 0;)
        for (size_t column = 0; column < map->columns; column++) {
            const double value = value_at(sheet, layer, column, row);
            if (isnan(value))
                (void)fputs(layer == LAYER_ARRIVAL ? NO_DATA : "0", stream);
            else
                (void)fprintf(stream, "%.6g", value);
            (void)fputc(column + 1 < map->columns ? ' ' : '\n', stream);
        }
    c_locale_leave(before);
}

static void print_utm(FILE *stream, int epsg) {
    const bool is_south = epsg / 100 == 327;
    (void)fprintf(stream,
                  "PROJCS[\"WGS_1984_UTM_Zone_%d%c\",GEOGCS[\"GCS_WGS_1984\",DATUM[\"D_WGS_1984\","
                  "SPHEROID[\"WGS_1984\",6378137,298.257223563]],PRIMEM[\"Greenwich\",0],"
                  "UNIT[\"Degree\",0.0174532925199433]],PROJECTION[\"Transverse_Mercator\"],"
                  "PARAMETER[\"False_Easting\",500000],PARAMETER[\"False_Northing\",%d],"
                  "PARAMETER[\"Central_Meridian\",%d],PARAMETER[\"Scale_Factor\",0.9996],"
                  "PARAMETER[\"Latitude_Of_Origin\",0],UNIT[\"Meter\",1]]\n",
                  utm_zone(epsg), is_south ? 'S' : 'N', is_south ? 10000000 : 0,
                  6 * utm_zone(epsg) - 183);
}

static void print_virtual_raster(FILE *stream, const SceneMap *map, MapLayer layer, int epsg) {
    char west[NUMBER_SIZE], north[NUMBER_SIZE], cell[NUMBER_SIZE];
    number_from_double(west, map->min.x);
    number_from_double(north, map->min.y + (double)map->rows * map->spacing);
    number_from_double(cell, map->spacing);
    (void)fprintf(stream,
                  "<VRTDataset rasterXSize=\"%zu\" rasterYSize=\"%zu\">\n"
                  "  <SRS>EPSG:%d</SRS>\n"
                  "  <GeoTransform>%s, %s, 0, %s, 0, -%s</GeoTransform>\n"
                  "  <VRTRasterBand dataType=\"Float32\" band=\"1\">\n"
                  "    <NoDataValue>" NO_DATA "</NoDataValue>\n"
                  "    <SimpleSource>\n"
                  "      <SourceFilename relativeToVRT=\"1\">%s</SourceFilename>\n"
                  "    </SimpleSource>\n"
                  "  </VRTRasterBand>\n"
                  "</VRTDataset>\n",
                  map->columns, map->rows, epsg, west, cell, north, cell,
                  map_file_name(map->name, layer, ".asc").text);
}

static Status write_file(const Sheet *sheet, MapLayer layer, const char *sidecar,
                         const Folder *folder, Report *report) {
    const FileName name = map_file_name(sheet->map->name, layer, sidecar ? sidecar : ".asc");
    const Projection *projection =
        sidecar ? &projected_terrain(sheet->scene)->terrain->projection : NULL;
    char path[PATH_SIZE];
    AtomicFile file;
    TRY(folder_stage(folder, name.text, path, report));
    TRY(atomic_file_open(&file, path, report));
    if (!projection)
        print_layer(file.stream, sheet, layer);
    else if (projection->wkt)
        (void)fputs(projection->wkt, file.stream);
    else if (utm_zone(projection->epsg))
        print_utm(file.stream, projection->epsg);
    else
        print_virtual_raster(file.stream, sheet->map, layer, projection->epsg);
    TRY(atomic_file_commit(&file, report));
    return manifest_publish(folder, name.text, report);
}

static void remark_on_depths(const Sheet *sheet, Report *report) {
    const double shallow_depth = SHALLOW_FLOOD * sheet->scene->spacing;
    double wet = 0, shallow = 0;
    FOR_EACH (cell, sheet->peaks, (size_t)sheet->grid->columns * sheet->grid->rows) {
        wet += cell->depth > 0;
        shallow += cell->depth > 0 && cell->depth < shallow_depth;
    }
    if (wet == 0)
        remark(report, "Warning: no cell of [map %s] was ever over %.3g m deep, so it is empty.",
               sheet->map->name, sheet->map->wet_depth);
    else if (shallow > NOTABLE_SHARE * wet)
        remark(report,
               "Warning: in %.0f%% of the wet cells of [map %s], the water was never two particles "
               "(%.3g m) deep. There its depth is uncertain by about half, its speed and arrival "
               "time are rough, and a real flood reaches further; a smaller spacing narrows that "
               "fringe.",
               100 * shallow / wet, sheet->map->name, shallow_depth);
}

static Status write_map(const Sheet *sheet, const Folder *folder, Report *report) {
    const char *sidecar = sidecar_suffix(sheet->scene);
    for (MapLayer layer = 0; layer < LAYER_COUNT; layer++) {
        TRY(write_file(sheet, layer, NULL, folder, report));
        if (sidecar)
            TRY(write_file(sheet, layer, sidecar, folder, report));
    }
    remark_on_depths(sheet, report);
    return STATUS_OK;
}

Status maps_write(Simulation *simulation, const Folder *folder, Report *report) {
    const Scene *scene = simulation->scene;
    for (int m = 0; m < scene->map_count; m++) {
        const MapGrid *grid = &simulation->engine.model.maps[m];
        MapPeaks *peaks = NULL;
        TRY(NEW(peaks, (size_t)grid->columns * grid->rows, report));
        Status status = engine_map_peaks(&simulation->engine, (uint32_t)m, peaks, report);
        ATTEMPT(status, write_map(&(Sheet){scene, &scene->maps[m], grid, peaks}, folder, report));
        free(peaks);
        TRY(status);
    }
    if (scene->map_count > 0 && projected_terrain(scene) && !sidecar_suffix(scene))
        remark(report, "Warning: the terrain is moved, turned or scaled, so the maps are in the "
                       "scene's coordinates, and a GIS will not lay them over the terrain's file.");
    return STATUS_OK;
}
