// What probes and totals read off the particles, on the device.
#ifndef SPUME_KERNELS_DATA_MEASURES_H
#define SPUME_KERNELS_DATA_MEASURES_H

#include "kernels/data/fields.h"

// Kernel sums at a point. Pressure and velocity are weighted by their own set's volume fraction.
enum {
    SAMPLE_FLUID, // volume fractions
    SAMPLE_LIGHT, // the part of that which gauges of water pass over, such as air
    SAMPLE_SOLID, // rigid bodies too
    SAMPLE_RIGID,
    SAMPLE_POROUS, // the part of the solids that water can enter
    SAMPLE_WALL,
    SAMPLE_FLUID_SQUARED, // of each particle's share
    SAMPLE_FLUID_PRESSURE,
    SAMPLE_INTERIOR, // the fluid's interior factor, weighted likewise
    SAMPLE_SOLID_PRESSURE,
    SAMPLE_TEMPERATURE, // of fluid and solids together
    SAMPLE_OFFSET,      // theirs from the point, with heat
    SAMPLE_FLUID_VELOCITY = SAMPLE_OFFSET + 3,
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
    TOTAL_HEAT,       // J above 0 K; for a wall, W into the material
    TOTAL_COMPRESSED, // fluid particles, beyond NOTABLE_COMPRESSION
    TOTAL_BOILING,    // fluid particles at their vapour pressure
    TOTAL_RAREFIED,   // particles of gas at the least pressure that they can have
    TOTAL_SUSPENDED,  // particles of soil that a current carries
    TOTAL_EXPOSED,    // fluid particles that a free surface is near
    TOTAL_ENTERED,    // through openings so far; only all bodies together have these two
    TOTAL_LEFT,
    TOTAL_MOMENT, // mass times position
    TOTAL_MOMENTUM = TOTAL_MOMENT + 3,
    TOTAL_ANGULAR = TOTAL_MOMENTUM + 3,
    TOTAL_FORCE = TOTAL_ANGULAR + 3,
    TOTAL_TORQUE = TOTAL_FORCE + 3,    // of that force, about the model's origin
    TOTAL_PRESSING = TOTAL_TORQUE + 3, // the sizes of a wall's rough impulses
    TOTAL_SCALARS,                     // times the mass; add SCALAR_ and a field's NAME
    TOTAL_SUMS = TOTAL_SCALARS + SCALAR_COUNT,
    TOTAL_SPEED_SQUARED = TOTAL_SUMS,
    TOTAL_COMPRESSION,
    TOTAL_TORN, // the last body that has an overstrain of 1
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

typedef enum { BY_ALL, BY_FLUID, BY_CONTACT, FORCE_SOURCES } ForceSource;

// What TOTAL_FORCE is to hold. Solids sum their impulses over their substeps, in IMPULSES and
// WALL_IMPULSE, until the host clears those. Other forces are known only between steps.
typedef enum {
    FORCE_NOW,
    STEP_IMPULSE,  // exact, if they were cleared one step ago
    ROUGH_IMPULSE, // since they were cleared: a wall has its pressure times its area, and no drag
} ForceSpan;

typedef struct {
    ForceSource by;
    ForceSpan span;
} ForceQuery;

// The Quads of FORCES and IMPULSES. Only the second has the total. A wall has the first, for soil,
// and as its other the torque of physics/boundary/viscous_torque.h.
enum { FORCE_OF_CONTACT, FORCE_OTHER, FORCE_IN_ALL };

// A particle that is followed.
typedef struct {
    Vec3 place;
    double stress[6], volume; // a solid's; the second is over that at rest
} Located;

// Sums of particles into slots, such as one for each probe.
typedef struct {
    const uint32_t *slots; // for each part, and then each grip; NO_SLOT leaves it out
    uint32_t first_grip;   // among those
    ForceQuery force;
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
