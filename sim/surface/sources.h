// A frame's particles and walls, held whole, as the sources of a colour field.
#ifndef SPUME_SIM_SURFACE_SOURCES_H
#define SPUME_SIM_SURFACE_SOURCES_H

#include "sim/render/recording.h"

enum { OBSTACLE = -1, MOST_VALUES = 32 };

typedef struct {
    Vec3 position; // in spacings
    float volume;  // likewise
    // A phase is what has one surface: a solid body, or all of one fluid or soil. It is known by
    // its first body. Walls and rigid bodies are obstacles, and get none.
    int32_t phase;
    int32_t body;
    bool is_fluid;
} SurfaceSource;

typedef struct {
    char name[ARRAY_NAME_SIZE];
    size_t components;
    bool is_smooth; // so that it can be extrapolated
} SourceArray;

typedef struct {
    int dimensions;
    double spacing;
    SurfaceSource *of;
    size_t count, phases; // the second is past the last
    SourceArray arrays[MOST_VALUES];
    size_t array_count, width;
    float *values; // `width` for each but the walls, which come last
} SurfaceSources;

// Of the loaded frame, with all its arrays. Whatever this returns, sources_free releases them.
Status sources_read(SurfaceSources *sources, Recording *recording, Report *report);
void sources_free(SurfaceSources *sources);

#endif
