// The surfaces of a saved run, as files.
#ifndef SPUME_SIM_SURFACE_SURFACES_H
#define SPUME_SIM_SURFACE_SURFACES_H

#include "sim/render/words.h"

typedef struct {
    char series[PATH_SIZE];
    size_t frames, most_triangles;
    double volume_error; // the greatest, as a share
} SurfacesMade;

// The run may still be going. It takes the words `format`, `out`, `time`, `frame` and `every`.
Status surfaces_make(const char *folder, const OptionWords *words, SurfacesMade *made,
                     Report *report);

#endif
