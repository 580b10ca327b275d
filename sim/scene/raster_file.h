// A raster as a scene needs it, from any kind of file that can give one.
#ifndef SPUME_SIM_SCENE_RASTER_FILE_H
#define SPUME_SIM_SCENE_RASTER_FILE_H

#include "sim/input/raster.h"
#include "sim/mesh/mesh.h"

typedef struct {
    int dimensions;
    double spacing;
    double scale; // m: the file's unit of length; 0 if the scene does not say
    bool holds_heights;
    MeshPlane plane;   // in 2-D,
    double section_at; // and its place in m, or NaN for the middle
} RasterUse;

// In metres, and with some data. In 2-D it has one row. Whatever this returns, raster_free releases
// the raster.
Status raster_load(Raster *raster, InputFile *file, RasterUse use, Report *report);

#endif
