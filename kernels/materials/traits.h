// What the rest of Spume needs to know about a solid's model.
#ifndef SPUME_KERNELS_MATERIALS_TRAITS_H
#define SPUME_KERNELS_MATERIALS_TRAITS_H

enum { MOST_CONSTANTS = 16 }; // a model's own keys

enum {
    YIELDS = 1 << 0, // frames get `plastic_strain`
    BREAKS = 1 << 1, // `damage`
    HEATS = 1 << 2,  // `temperature`
    // It lies on the global lattice, starts geostatic, and leans on walls. See physics/seating.h.
    GRANULAR = 1 << 3,
};

#endif
