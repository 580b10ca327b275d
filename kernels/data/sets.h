// The sets of particles, and the table of which sets meet.
#ifndef SPUME_KERNELS_DATA_SETS_H
#define SPUME_KERNELS_DATA_SETS_H

#include "neighbor/neighbor.h"

// What a scene may do without, and then allocates and computes nothing for.
typedef uint64_t Features;

enum {
    ALWAYS = 0,
    WITH_MOVING_WALLS = 1 << 0,
    WITH_NO_SLIP = 1 << 1,
    WITH_LOADS = 1 << 2,           // a probe asks for the force on a wall
    WITH_CORRECTED_FLUID = 1 << 3, // a renormalised gradient
    WITH_HISTORY = 1 << 4,         // a solid that yields or breaks
    WITH_CONTACT = 1 << 5,         // solids that are not all welded together
    WITH_SOIL = 1 << 6,
    WITH_COUPLING = 1 << 7,              // fluid and solids together
    WITH_RIGID = 1 << 8,                 // rigid bodies, whose particles are in the solid set
    WITH_CONSTRAINED_PARTICLES = 1 << 9, // rigid or clamped: their own force does not move them
    WITH_RHEOLOGY = 1 << 10,             // a fluid whose particles carry their shear stress
    WITH_OPENINGS = 1 << 11,             // inlets or outlets, which add and remove fluid particles
    WITH_WALL_LAW = 1 << 12,
    WITH_TURBULENCE = 1 << 13,
    WITH_SEAMS = 1 << 14,           // fluid, and solids other than soil
    WITH_SOLIDS_AT_WALLS = 1 << 15, // that, or soil whose load is asked for
    WITH_HYPERELASTIC = 1 << 16,
    WITH_UNLIKE_SOLIDS = 1 << 17, // welded together, with different moduli
    WITH_GRIPS = 1 << 18,
    WITH_SURFACE_LOADS = 1 << 19,
    WITH_DEFORMATION = 1 << 20,   // those, or a hyperelastic solid
    WITH_CURVED_SOLIDS = 1 << 21, // and walls
    WITH_FORCE_PARTS = 1 << 22, // a probe asks for the force on a solid, or for one part of a force
    WITH_STICKING = 1 << 23,    // a solid other than soil rubs on a wall
    WITH_WALL_PUSH = 1 << 24,   // such a solid, and a wall
    WITH_VARYING_ROUGHNESS = 1 << 25,
    WITH_RIGID_BONDS = 1 << 26,   // of solids to rigid bodies
    FIRST_TERM_FEATURE = 1 << 27, // this bit and the next three are for a fluid's terms
};

// C11 has no enumerators this large.
#define WITH_HEAT ((Features)1 << 32)
#define WITH_SURFACE_TENSION ((Features)1 << 33)
#define WITH_WETTING ((Features)1 << 34)      // that, and a contact angle that is not a right one
#define WITH_COMPRESSIBLE ((Features)1 << 35) // a gas, or a fluid far lighter than another
#define WITH_SHOCKS ((Features)1 << 36)       // a solid whose equation of state is not linear
#define WITH_PLANE_STRESS ((Features)1 << 37)
#define WITH_CRACKS ((Features)1 << 38)    // a brittle solid
#define WITH_REFERENCE ((Features)1 << 39) // that, or a hyperelastic one
#define WITH_MIRRORS ((Features)1 << 40)
#define WITH_RINGS ((Features)1 << 41)           // an axisymmetric scene
#define WITH_UNEQUAL_VOLUMES ((Features)1 << 42) // that, or particles that split
#define WITH_RESAMPLING ((Features)1 << 43)      // fluid particles split and merge
#define WITH_FLUID_SHOCKS ((Features)1 << 44)    // a fluid that has an energy equation
#define WITH_VARYING_H ((Features)1 << 45)       // a solid that can boil

#define WITH_PORES ((Features)1 << 46)    // fluid, and rubble or soil that it can enter
#define WITH_WET_SOIL ((Features)1 << 47) // such soil
#define WITH_RUBBLE ((Features)1 << 48)   // such rubble
// With any of these, solids take the passes of physics/solid/general.h.
#define GENERAL_SOLID_FEATURES                                                                     \
    (WITH_REFERENCE | WITH_UNLIKE_SOLIDS | WITH_GRIPS | WITH_SURFACE_LOADS | WITH_RIGID_BONDS |    \
     WITH_SHOCKS | WITH_PLANE_STRESS | WITH_RINGS)
// Without those but with any of these, they take the passes of physics/solid/porous.h.
#define POROUS_SOLID_FEATURES (WITH_WET_SOIL | WITH_RUBBLE)
#define ALL_FEATURES (~(Features)0)

// With any of these, the fluid gains and loses particles.
#define CHANGING_FLUID_FEATURES (WITH_OPENINGS | WITH_RESAMPLING)

// A set has its own arrays and its own grid. Those that hold bodies come before the walls.
//
// X(NAME, name, whether it takes substeps, cost of a particle, cost of a neighbour). The costs
// share the work among ranks. They are measured, in units of a fluid particle's neighbour.
#define SETS(X)                                                                                    \
    X(FLUID, fluid, false, 60, 1)                                                                  \
    X(SOLID, solid, true, 150, 3)                                                                  \
    X(WALL, wall, false, 5, 1.5)

typedef enum {
#define X(NAME, ...) SET_##NAME,
    SETS(X)
#undef X
        SET_COUNT,
    NO_SET = SET_COUNT,
} SetId;

enum {
#define X(NAME, ...) OF_##NAME = 1 << SET_##NAME,
    SETS(X)
#undef X
        OF_ALL = (1 << SET_COUNT) - 1,
    OF_BODY = OF_WALL - 1,
};

// An interaction gives the particles of one set their neighbours in another, or in the same. A
// group is one continuum: one fluid, or solid bodies that are welded together.
//
// X(NAME, set, the neighbours' set, their group, the features that it needs). The rows of a set
// stand together, and its sums run in their order. The first should have the most neighbours.
#define INTERACTIONS(X)                                                                            \
    X(FLUID_FLUID, FLUID, FLUID, SAME_GROUP, ALWAYS)                                               \
    X(FLUID_OTHER_FLUID, FLUID, FLUID, OTHER_GROUP, ALWAYS)                                        \
    X(FLUID_WALL, FLUID, WALL, ANY, ALWAYS)                                                        \
    X(FLUID_SOLID, FLUID, SOLID, ANY, ALWAYS)                                                      \
    X(SOLID_SOLID, SOLID, SOLID, SAME_GROUP, ALWAYS)                                               \
    X(SOLID_OTHER_SOLID, SOLID, SOLID, OTHER_GROUP, ALWAYS)                                        \
    X(SOLID_WALL, SOLID, WALL, ANY, ALWAYS)                                                        \
    X(SOLID_FLUID, SOLID, FLUID, ANY, ALWAYS)                                                      \
    X(WALL_FLUID, WALL, FLUID, ANY, ALWAYS)                                                        \
    X(WALL_SOLID, WALL, SOLID, ANY, WITH_SOLIDS_AT_WALLS)

typedef enum {
#define X(NAME, ...) NAME,
    INTERACTIONS(X)
#undef X
        INTERACTION_COUNT
} Interaction;

#define MEETS(interaction) (1U << (interaction))

typedef struct {
    SetId set, other;
    Pairing pairing;
    Features needs;
} InteractionInfo;

// The functions below fold to constants, so that a device dispatches at compile time.

HOST_DEVICE_INLINE InteractionInfo interaction_info(Interaction interaction) {
#define X(NAME, set, other, match, needs)                                                          \
    if (interaction == NAME) {                                                                     \
        const InteractionInfo info = {SET_##set, SET_##other, PAIRS_##match, needs};               \
        return info;                                                                               \
    }
    INTERACTIONS(X)
#undef X
    const InteractionInfo none = {NO_SET, NO_SET, PAIRS_NONE, ALWAYS};
    return none;
}

// A particle's neighbour list has a segment for each interaction of its set.
HOST_DEVICE_INLINE int segment_of(Interaction interaction) {
    const SetId own = interaction_info(interaction).set;
#define X(NAME, set, ...) +(SET_##set == own && NAME < interaction)
    return 0 INTERACTIONS(X);
#undef X
}

// Gives INTERACTION_COUNT where the set has fewer segments.
HOST_DEVICE_INLINE Interaction interaction_at(SetId own, int segment) {
#define X(NAME, set, ...) +(SET_##set < own)
    const Interaction found = (Interaction)(segment INTERACTIONS(X));
#undef X
    return interaction_info(found).set == own ? found : INTERACTION_COUNT;
}

HOST_DEVICE_INLINE bool takes_substeps(SetId set) {
#define X(NAME, name, substeps, ...) || (set == SET_##NAME && (substeps))
    return false SETS(X);
#undef X
}

static inline const char *set_name(SetId set) {
#define X(NAME, name, ...) #name,
    static const char *const names[] = {SETS(X)};
#undef X
    return names[set];
}

HOST_DEVICE_INLINE bool has_features(Features features, Features wanted) {
    return (features & wanted) == wanted;
}

#endif
