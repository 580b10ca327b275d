// The maxima over all particles that a step reports. A maximum is the same in any order, so they
// cost no determinism.
#ifndef SPUME_KERNELS_DATA_REDUCTIONS_H
#define SPUME_KERNELS_DATA_REDUCTIONS_H

#include "base/vector.h"

// X(NAME, name, numbers). A box takes six: its high corner, and then minus its low one.
#define REDUCTIONS(X)                                                                              \
    X(MAX_SPEED_SQUARED, max_speed_squared, 1)                                                     \
    X(MAX_ACCELERATION_SQUARED, max_acceleration_squared, 1) /* a solid's over substeps^4 */       \
    X(MAX_SIGNAL_SPEED, max_signal_speed, 1) /* in a solid, where it may outrun sound */           \
    X(MAX_SOUND_SPEED, max_sound_speed, 1)   /* in a fluid that stiffens or has eddies */          \
    X(MAX_MACH, max_mach, 1)        /* in a fluid; halved near its surface, and 0 for spray */     \
    X(MAX_BOND, max_bond, 1)        /* m, in rubber or vapour */                                   \
    X(MAX_EVENT, any_set_change, 1) /* an Event */                                                 \
    X(MAX_EXCESS_DRIFT, max_excess_drift, 1) /* m beyond the allowance of the local skin */        \
    X(BOX_OF_DRIFT, drift_box, 6)            /* from the anchors, through the next step */         \
    X(BOX_OF_VELOCITY, velocity_box, 6)      /* in the next step */                                \
    X(BOX_OF_BODIES, bodies_box, 6)          /* from the origin */                                 \
    X(BOX_OF_WALLS, walls_box, 6)            /* likewise, if any wall moves */

enum {
#define X(NAME, name, numbers) NAME, NAME##_END = NAME + (numbers)-1,
    REDUCTIONS(X)
#undef X
        REDUCTION_COUNT
};

// The first is for a particle that is lost, or for a lane that must be renewed.
typedef enum { EVENT_SET_CHANGE = 1, EVENT_FAULT } Event;

typedef struct {
    float of[REDUCTION_COUNT];
} Reductions;

#define NO_MAXIMUM (-3e38F)

HOST_DEVICE_INLINE void reductions_clear(Reductions *reductions) {
    UNROLL
    for (int k = 0; k < REDUCTION_COUNT; k++)
        reductions->of[k] = NO_MAXIMUM;
}

HOST_DEVICE_INLINE void reductions_raise(Reductions *reductions, int which, float value) {
    reductions->of[which] = value > reductions->of[which] ? value : reductions->of[which];
}

HOST_DEVICE_INLINE void reductions_enclose(Reductions *reductions, int box, float x, float y,
                                           float z) {
    const float corner[3] = {x, y, z};
    UNROLL
    for (int a = 0; a < 3; a++) {
        reductions_raise(reductions, box + a, corner[a]);
        reductions_raise(reductions, box + 3 + a, -corner[a]);
    }
}

// Makes a box hold its vectors' images across an axis too.
HOST_DEVICE_INLINE void reductions_mirror(Reductions *reductions, int box, int axis) {
    reductions_raise(reductions, box + axis, reductions->of[box + 3 + axis]);
    reductions_raise(reductions, box + 3 + axis, reductions->of[box + axis]);
}

// The most that two vectors in a box differ by.
HOST_DEVICE double reductions_spread(const Reductions *reductions, int box) {
    double squared = 0;
    for (int a = 0; a < 3; a++) {
        const double side = (double)reductions->of[box + a] + (double)reductions->of[box + 3 + a];
        squared += side > 0 ? side * side : 0;
    }
    return sqrt(squared);
}

// The root of one of the squared reductions.
HOST_DEVICE double reductions_root(const Reductions *reductions, int which) {
    return reductions->of[which] > 0 ? sqrt((double)reductions->of[which]) : 0;
}

HOST_DEVICE_INLINE void reductions_merge(Reductions *reductions, const Reductions *other) {
    for (int k = 0; k < REDUCTION_COUNT; k++)
        reductions_raise(reductions, k, other->of[k]);
}

#endif
