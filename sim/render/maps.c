#include "sim/render/maps.h"

#include "base/memory.h"
#include "output/camera.h"
#include "output/chart.h"
#include "sim/input/text.h"

#include <string.h>

// In pixels: the margins around each plan, and the height of a 2-D scene's charts.
enum { LEFT = 84, RIGHT = 36, ABOVE = 92, BELOW = 56, TALLEST = 420, WIDEST_BAR = 300 };
enum { CHART_HEIGHT = 210, MOST_CHART_POINTS = 2000 };

static const struct {
    const char *name, *title, *unit;
    Ramp ramp;
} LAYERS[LAYER_COUNT] = {{"depth", "greatest depth", "m", RAMP_SEA},
                         {"speed", "greatest speed", "m/s", RAMP_FIRE},
                         {"arrival", "arrival", "s", RAMP_LEAF}};

static Status read_layer(Raster *raster, const char *path, Report *report) {
    InputFile file;
    Status status = input_open(&file, path, MOST_DATA_BYTES, report);
    ATTEMPT(status, ascii_grid_read(raster, &file, report));
    input_close(&file);
    return status;
}

static void free_layers(ShownMap *map) {
    FOR_EACH (layer, map->layers, LAYER_COUNT)
        raster_free(layer);
}

static Status read_map(ShownMaps *maps, const Recording *recording, const char *name,
                       Report *report) {
    ShownMap *map = &maps->of[maps->count];
    *map = (ShownMap){name, .shown_layers = LAYER_COUNT, .tallest = TALLEST};
    Status status = STATUS_OK;
    for (MapLayer layer = 0; layer < LAYER_COUNT && status == STATUS_OK; layer++) {
        char path[PATH_SIZE];
        status =
            path_join(path, recording->folder, map_file_name(name, layer, ".asc").text, report);
        ATTEMPT(status, read_layer(&map->layers[layer], path, report));
    }
    if (status != STATUS_OK)
        free_layers(map);
    maps->count += status == STATUS_OK;
    return status;
}

// A user may have deleted a map's file, or put another in its place.
Status shown_maps_read(ShownMaps *maps, const Recording *recording, Report *report) {
    const Items *names = &recording->description.maps;
    for (size_t m = 0; m < names->count && maps->count < MOST_SHOWN_MAPS; m++)
        if (read_map(maps, recording, names->of[m].name, report) == STATUS_RESOURCE)
            return STATUS_RESOURCE;
    return STATUS_OK;
}

Status shown_map_read(ShownMaps *maps, const Recording *recording, const char *name,
                      const char *layer, Report *report) {
    WordList known = {0};
    bool is_known = false;
    FOR_EACH (map, recording->description.maps.of, recording->description.maps.count) {
        word_list_add(&known, map->name);
        is_known |= strcmp(map->name, name) == 0;
    }
    if (!is_known)
        return fail(report, STATUS_INPUT, "%s has no map '%s'; it has: %s", recording->folder, name,
                    *known.text ? known.text : "none");
    TRY(read_map(maps, recording, name, report));
    ShownMap *map = maps->of;
    if (!layer)
        return STATUS_OK;
    for (map->shown_layers = 1; map->first_layer < LAYER_COUNT; map->first_layer++)
        if (strcmp(LAYERS[map->first_layer].name, layer) == 0)
            return STATUS_OK;
    return fail(report, STATUS_INPUT, "a map's field is depth, speed or arrival, not '%s'", layer);
}

// A long map's three plans lie under one another.
static int plans_in_row(const ShownMap *map, int width) {
    const Vec3 size = box_size(raster_bounds(&map->layers[LAYER_DEPTH]));
    return size.x > 3.5 * size.y || width < 3 * (LEFT + RIGHT + 100) ? 1 : map->shown_layers;
}

static int plan_height(const ShownMap *map, int width) {
    const Vec3 size = box_size(raster_bounds(&map->layers[LAYER_DEPTH]));
    const double wide = (double)width / plans_in_row(map, width) - LEFT - RIGHT;
    return (int)ceil(fmin(wide * size.y / size.x, map->tallest));
}

static int map_height(const ShownMap *map, const Recording *recording, int width) {
    if (recording->description.dimensions == 2)
        return CHART_HEIGHT;
    return map->shown_layers / plans_in_row(map, width) * (ABOVE + plan_height(map, width) + BELOW);
}

int shown_maps_height(const ShownMaps *maps, const Recording *recording, int width) {
    int height = 0;
    FOR_EACH (map, maps->of, maps->count)
        height += map_height(map, recording, width);
    return height;
}

int shown_maps_fit(ShownMaps *maps, const Recording *recording, int width, int height) {
    ShownMap *map = maps->of;
    const int rows = map->shown_layers / plans_in_row(map, width);
    map->tallest = height ? (int)fmax(height - rows * (ABOVE + BELOW), 16 * rows) / rows : width;
    return height ? height : shown_maps_height(maps, recording, width);
}

static Rectangle area_of(const Camera *camera, Box box) {
    const Pixel low = camera_pixel(camera, vec3_max(box.low, camera->box.low));
    const Pixel high = camera_pixel(camera, vec3_min(box.high, camera->box.high));
    return (Rectangle){low.x, high.y, high.x, low.y};
}

// The relief of the walls that face up, lit from the north-west.
static Status draw_ground(Canvas *canvas, const Camera *camera, Recording *recording,
                          Report *report) {
    const PointData *data = &recording->walls.piece;
    const PointArray *normals = point_data_array(data, "normal");
    const double half = fmax(0.6 * recording->description.spacing, 0.5 / camera->scale);
    for (size_t piece = 0; piece < points_pieces(&recording->walls); piece++) {
        TRY(points_fetch(&recording->walls, piece, report));
        for (size_t i = 0; normals && normals->components == 3 && i < data->count; i++) {
            const float *normal = &normals->values[3 * i];
            const Vec3 at = data->position[i];
            const Rectangle area = area_of(camera, (Box){vec3(at.x - half, at.y - half, 0),
                                                         vec3(at.x + half, at.y + half, 0)});
            const double light = 0.5 * (normal[1] - normal[0]) + 0.7 * normal[2];
            if (normal[2] > 0.2 && area.left < area.right && area.top < area.bottom)
                canvas_fill(canvas, area,
                            colour_blend((Colour){110, 110, 108}, (Colour){250, 249, 245},
                                         fmin(fmax(light, 0), 1)));
        }
    }
    return STATUS_OK;
}

static bool is_wet(const ShownMap *map, double x, double y) {
    return raster_value(&map->layers[LAYER_DEPTH], x, y) > 0;
}

static Status draw_plan(const ShownMap *map, MapLayer layer, Axis axis, Recording *recording,
                        Canvas *canvas, Rectangle panel, Report *report) {
    const Raster *raster = &map->layers[layer];
    Box box = raster_bounds(&map->layers[LAYER_DEPTH]);
    box.low.z = box.high.z = 0;
    const Camera camera = camera_fit(box, vec3(0, 0, 1), vec3(0, 1, 0), panel);
    TRY(draw_ground(canvas, &camera, recording, report));
    const Rectangle area = area_of(&camera, box);
    const double dot = 1.0 / CANVAS_FINE;
    for (int j = 0; area.top + j * dot < area.bottom; j++)
        for (int i = 0; area.left + i * dot < area.right; i++) {
            const double x = box.low.x + (i + 0.5) * dot / camera.scale;
            const double y = box.high.y - (j + 0.5) * dot / camera.scale;
            const double value = raster_value(raster, x, y);
            const Pixel at = {area.left + i * dot, area.top + j * dot};
            if (is_wet(map, x, y) && !isnan(value))
                canvas_fill(canvas, (Rectangle){at.x, at.y, at.x + dot, at.y + dot},
                            ramp_colour(LAYERS[layer].ramp, value / axis.span.high));
        }
    camera_axes(&camera, canvas);
    chart_colour_bar(canvas,
                     (Rectangle){panel.left, panel.top - 62,
                                 fmin(panel.right, panel.left + WIDEST_BAR), panel.top - 48},
                     axis, LAYERS[layer].ramp, false, false);
    return STATUS_OK;
}

// Of a long row, each point is the greatest of its stretch.
static void draw_profile(const char *name, const Raster *raster, Axis axis, Canvas *canvas,
                         Rectangle area) {
    CurvePoint points[MOST_CHART_POINTS];
    const size_t each =
        raster->columns > MOST_CHART_POINTS ? raster->columns / MOST_CHART_POINTS + 1 : 1;
    for (size_t i = 0; i < raster->columns; i++) {
        const Vec3 at = raster_center(raster, i, 0);
        if (i % each == 0 || !(points[i / each].y >= at.z))
            points[i / each] = (CurvePoint){at.x, at.z};
    }
    const Box box = raster_bounds(raster);
    const Curve curve = {name, points, (raster->columns + each - 1) / each, false};
    const Chart chart = {
        .x = {"x", "m", {box.low.x, box.high.x}}, .y = axis, .curves = &curve, .curve_count = 1};
    chart_draw(canvas, area, &chart);
}

Status shown_maps_draw(const ShownMaps *maps, Recording *recording, Canvas *canvas, int top,
                       Report *report) {
    FOR_EACH (map, maps->of, maps->count) {
        const bool is_flat = recording->description.dimensions == 2;
        const int in_row = is_flat ? map->shown_layers : plans_in_row(map, canvas->width);
        const int wide = canvas->width / in_row, tall = plan_height(map, canvas->width);
        for (int k = 0; k < map->shown_layers; k++) {
            const int layer = map->first_layer + k;
            char title[NAME_SIZE + 32];
            (void)snprintf(title, sizeof title, "%s: %s", map->name, LAYERS[layer].title);
            const double highest = raster_bounds(&map->layers[layer]).high.z;
            const Axis axis = {
                title,
                LAYERS[layer].unit,
                {0, interval_rounded((Interval){0, highest > 0 && highest < 1e30 ? highest : 1})
                        .high}};
            const int left = k % in_row * wide, y = top + k / in_row * (ABOVE + tall + BELOW);
            if (is_flat)
                draw_profile(map->name, &map->layers[layer], axis, canvas,
                             (Rectangle){left + 6, top, left + wide - 8, top + CHART_HEIGHT});
            else
                TRY(draw_plan(
                    map, (MapLayer)layer, axis, recording, canvas,
                    (Rectangle){left + LEFT, y + ABOVE, left + wide - RIGHT, y + ABOVE + tall},
                    report));
        }
        top += map_height(map, recording, canvas->width);
    }
    return STATUS_OK;
}

void shown_maps_free(ShownMaps *maps) {
    FOR_EACH (map, maps->of, maps->count)
        free_layers(map);
    maps->count = 0;
}
