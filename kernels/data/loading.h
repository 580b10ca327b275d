// What holds, drives and loads bodies. Each refers to its signals by their places in the model.
#ifndef SPUME_KERNELS_DATA_LOADING_H
#define SPUME_KERNELS_DATA_LOADING_H

#include "base/curve.h"

// The first of the model's signals is absent, and stands for any that is not given.
enum { NO_SIGNAL };

// At the end of the coming substep.
typedef struct {
    double value;
    double rate; // over the substep after it
} SignalValue;

typedef struct {
    uint32_t move[3];
} Grip;

// One load's share of one particle. A particle's shares stand together.
typedef struct {
    Vec3 area;   // outward, at the start; see sim/setup/loads.c
    Vec3 normal; // of the surface there
    double size; // m2, for a traction
    uint32_t pressure, traction[3];
    uint32_t is_last; // of the particle's
} LoadShare;

#endif
