// How much of a sample's kernel each material fills.
#ifndef SPUME_SIM_PROBES_FILL_H
#define SPUME_SIM_PROBES_FILL_H

#include "kernels/data/measures.h"

#define LEAST_FILL 0.05  // of the kernel, for a point to count as in the material
#define BURIED_FILL 0.75 // of solids, for a point to count as inside them though fluid is near

// To a fluid, these solids are walls.
static inline double impermeable_fill(const Sample *sample) {
    return sample->of[SAMPLE_SOLID] - sample->of[SAMPLE_POROUS];
}

static inline double room_for(const Sample *sample, int material) {
    return 1 - sample->of[SAMPLE_WALL] - (material == SAMPLE_FLUID ? impermeable_fill(sample) : 0);
}

// Of the room that walls leave, so that a gauge can stand against one.
static inline double filled_share(const Sample *sample, int material) {
    return sample->of[material] / fmax(room_for(sample, material), 0.5);
}

// On a wet solid, a probe reads the fluid.
static inline bool is_wet(const Sample *sample) {
    return sample->of[SAMPLE_FLUID] >= LEAST_FILL && impermeable_fill(sample) < BURIED_FILL;
}

static inline double per_fill(double fill) {
    return fill >= LEAST_FILL ? 1 / fill : NAN;
}

#endif
