// A whole picture: the heading, panels for some moments, the legend, the maps and the charts.
#ifndef SPUME_SIM_RENDER_SHEET_H
#define SPUME_SIM_RENDER_SHEET_H

#include "sim/render/maps.h"
#include "sim/render/panel.h"
#include "sim/render/readings.h"

typedef struct {
    Recording *recording;
    Framing framing;
    Colouring colouring;
    Readings readings;
    ShownMaps maps;

    size_t moments, columns;
    int legend_top, maps_top, charts_top;
    int first_left, first_top, column_width, row_height; // of the panels
    bool drawn_on;
    Canvas canvas;
    Panel panel;
} Sheet;

// Lays out a sheet whose first five members are filled. A height of 0 is chosen to fit.
Status sheet_open(Sheet *sheet, size_t moments, int width, int height, Report *report);
// `frames` are places in the recording, one for each moment.
Status sheet_draw(Sheet *sheet, const size_t *frames, Report *report);
// Also takes one that was never opened.
void sheet_close(Sheet *sheet);

#endif
