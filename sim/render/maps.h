// A run's maps on an overview: for each, a row with its depth, its speed and its arrival time.
#ifndef SPUME_SIM_RENDER_MAPS_H
#define SPUME_SIM_RENDER_MAPS_H

#include "output/canvas.h"
#include "sim/render/recording.h"
#include "sim/run/maps.h"

enum { MOST_SHOWN_MAPS = 3 };

typedef struct {
    const char *name;
    Raster layers[LAYER_COUNT];
    int first_layer, shown_layers;
    int tallest; // pixels, of a plan
} ShownMap;

typedef struct {
    ShownMap of[MOST_SHOWN_MAPS];
    size_t count;
} ShownMaps;

// Those whose files are missing are left out. Whatever this returns, shown_maps_free releases them.
Status shown_maps_read(ShownMaps *maps, const Recording *recording, Report *report);
// One map, and of that the layer "depth", "speed" or "arrival", or with NULL all.
Status shown_map_read(ShownMaps *maps, const Recording *recording, const char *name,
                      const char *layer, Report *report);
// Lets that map fill a picture, and gives the picture's height. A `height` of 0 suits the map.
int shown_maps_fit(ShownMaps *maps, const Recording *recording, int width, int height);
// In pixels, on a sheet of this width.
int shown_maps_height(const ShownMaps *maps, const Recording *recording, int width);
// Over the walls of the loaded frame.
Status shown_maps_draw(const ShownMaps *maps, Recording *recording, Canvas *canvas, int top,
                       Report *report);
void shown_maps_free(ShownMaps *maps);

#endif
