// What probes and totals read off the particles, on the device.
#ifndef SPUME_KERNELS_DATA_MEASURES_H
#define SPUME_KERNELS_DATA_MEASURES_H

#include "kernels/data/fields.h"

// Kernel sums at a point. Pressure and velocity are weighted by their own set's volume fraction.
enum {
    SAMPLE_FLUID, // volume fractions
    SAMPLE_SOLID, // rigid bodies too
    SAMPLE_RIGID,
    SAMPLE_WALL,
    SAMPLE_FLUID_PRESSURE,
    SAMPLE_INTERIOR, // the fluid's interior factor, weighted likewise
    SAMPLE_SOLID_PRESSURE,
    SAMPLE_FLUID_VELOCITY,
    SAMPLE_SOLID_VELOCITY = SAMPLE_FLUID_VELOCITY + 3,
    SAMPLE_SCALARS = SAMPLE_SOLID_VELOCITY + 3, // the fluid's; add SCALAR_ and a field's NAME
    SAMPLE_SUMS = SAMPLE_SCALARS + SCALAR_COUNT,
};

typedef struct {
    double of[SAMPLE_SUMS];
} Sample;

// Sums and then maxima over a part's particles, or over all bodies'.
enum {
    TOTAL_PARTICLES,
    TOTAL_MASS,
    TOTAL_KINETIC,
    TOTAL_INTERNAL,
    TOTAL_COMPRESSED, // fluid particles, beyond NOTABLE_COMPRESSION
    TOTAL_BOILING,    // fluid particles at their vapour pressure
    TOTAL_EXPOSED,    // fluid particles that a free surface is near
    TOTAL_MOMENT,     // mass times position
    TOTAL_MOMENTUM = TOTAL_MOMENT + 3,
    TOTAL_ANGULAR = TOTAL_MOMENTUM + 3,
    TOTAL_FORCE = TOTAL_ANGULAR + 3,
    TOTAL_SCALARS = TOTAL_FORCE + 3, // times the mass; add SCALAR_ and a field's NAME
    TOTAL_SUMS = TOTAL_SCALARS + SCALAR_COUNT,
    TOTAL_SPEED_SQUARED = TOTAL_SUMS,
    TOTAL_COMPRESSION,
    TOTAL_HIGH,
    TOTAL_MINUS_LOW = TOTAL_HIGH + 3,
    TOTAL_COUNT = TOTAL_MINUS_LOW + 3,
};

enum { ALL_BODIES = -1 };

// A run warns of a fluid that is compressed by more: three times what a Mach number of 0.1 gives.
#define NOTABLE_COMPRESSION 0.03

typedef struct {
    double of[TOTAL_COUNT];
} Totals;

// The totals of one slot over one run of a set's particles. Runs count on from set to set.
typedef struct {
    uint32_t slot, run;
    Totals totals;
} PartialTotals;

#define NO_SLOT UINT32_MAX

// Sums of particles into slots, such as one for each probe.
typedef struct {
    const uint32_t *slots; // for each part; NO_SLOT leaves it out
    uint32_t slot_count;
    unsigned sets; // that may add to a slot
    // Takes one for each slot in each run of particles, in any order, as far as there is room.
    PartialTotals *partials;
    uint32_t capacity;
    uint32_t *count; // of all of them; it starts at 0
} TotalsRequest;

HOST_DEVICE_INLINE Totals totals_empty(void) {
    Totals totals;
    UNROLL
    for (int k = 0; k < TOTAL_COUNT; k++)
        totals.of[k] = k < TOTAL_SUMS ? 0 : -(double)INFINITY;
    return totals;
}

HOST_DEVICE_INLINE Totals totals_merge(Totals a, const Totals *b) {
    UNROLL
    for (int k = 0; k < TOTAL_COUNT; k++)
        a.of[k] = k < TOTAL_SUMS ? a.of[k] + b->of[k] : a.of[k] < b->of[k] ? b->of[k] : a.of[k];
    return a;
}

#endif
