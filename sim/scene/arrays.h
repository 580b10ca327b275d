// The arrays that a frame can hold, and the list by which a scene chooses among them.
#ifndef SPUME_SIM_SCENE_ARRAYS_H
#define SPUME_SIM_SCENE_ARRAYS_H

#include "sim/scene/scene.h"

// In the order of a frame.
typedef enum {
    ARRAY_ID,
    ARRAY_BODY,
    ARRAY_VELOCITY,
    ARRAY_DENSITY,
    ARRAY_PRESSURE,
    ARRAY_STRESS,
    ARRAY_VON_MISES,
    ARRAY_PLASTIC_STRAIN, // these three in the order of a solid's history
    ARRAY_DAMAGE,
    ARRAY_TEMPERATURE,
    ARRAY_FRAGMENT,
    ARRAY_MASS,
    ARRAY_VORTICITY,
    ARRAY_NEIGHBORS,
    ARRAY_FREE_SURFACE,
    ARRAY_WALL_PRESSURE, // of the walls' particles
    ARRAY_COUNT,
    // A list may also name these sets, which depend on what the scene holds.
    ARRAYS_DEFAULT = ARRAY_COUNT,
    ARRAYS_ALL,
} Array;

#define ARRAY_BIT(array) (1U << (array))

typedef struct {
    const char *name;
    int components;
    bool whole; // it holds integers
} ArrayInfo;

const ArrayInfo *array_info(Array array);

// Finds the `length` bytes at `word` among the first `known` names, or suggests the nearest.
Status array_find(const char *word, size_t length, int known, Array *array, Report *report);
// Gives a bit for each name in `text`.
Status arrays_read(const char *text, unsigned *arrays, Report *report);

// A bit for each array that the scene's frames hold.
unsigned scene_arrays(const Scene *scene);

#endif
