// The solids' models. docs/solids.md shows how to add one.
#ifndef SPUME_KERNELS_MATERIALS_TABLE_H
#define SPUME_KERNELS_MATERIALS_TABLE_H

#include "kernels/materials/elastic.h"
#include "kernels/materials/johnson_cook.h"
#include "kernels/materials/plastic.h"
#include "kernels/materials/soil.h"

// X(name, traits)
#define LAWS(X)                                                                                    \
    X(elastic, 0)                                                                                  \
    X(plastic, YIELDS)                                                                             \
    X(johnson_cook, YIELDS | BREAKS | HEATS)                                                       \
    X(soil, YIELDS | GRANULAR)

enum {
#define X(name, traits) LAW_##name,
    LAWS(X)
#undef X
        LAW_COUNT
};

#endif
