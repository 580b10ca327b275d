// A point of material, followed by the particles that start around it.
#ifndef SPUME_SIM_PROBES_TRACER_H
#define SPUME_SIM_PROBES_TRACER_H

#include "kernels/data/measures.h"
#include "sim/geometry/box_tree.h"
#include "sim/probes/least_squares.h"
#include "sim/setup/setup.h"

// The particles of all tracers, which are located together. Start from a zeroed one.
typedef struct {
    uint32_t *ids;   // once complete, they rise
    Located *places; // for the engine to fill in
    size_t count, capacity;
    BoxTree runs[SET_WALL]; // of each set's particles at the start, until complete
} Followed;

typedef struct {
    uint32_t count; // 0 if no material is near
    uint32_t *ids;
    uint8_t images[MOST_FITTED]; // the mirrors in which each is seen
    Mirrors mirrors;
    unsigned behind, parting; // those that the point is behind, and those that part the body
    double first_radius;      // of a ring, or -1
    FitWeight *weights, *stress_weights;
    Vec3 offset; // from the weighted sum of their places
    Mat3 rest;   // of the deformation gradient, along directions in which they do not spread
    // For the stress.
    Vec3 normal;          // of a surface nearby, at the start; or else 0
    double lateral_share; // of a stress across it, that comes with it along the surface
    int body;             // of the nearest particle,
    double distance;      // and its distance from the point
    bool is_on_surface;
    bool is_in_sheet; // in plane stress
} Tracer;

// A stress or a strain is fitted to more particles than a place, and only in a deformable solid.
typedef enum { TRACE_PLACE, TRACE_FIELD } TracerUse;

// `body` is NONE for any. Whatever this returns, tracer_free releases the result.
Status tracer_open(Tracer *tracer, Followed *followed, const Setup *setup, TracerUse use, int body,
                   Vec3 at, Report *report);
// These three give NaN where there is no material, or once it is lost.
Vec3 tracer_place(const Tracer *tracer, const Followed *followed);
Mat3 tracer_deformation(const Tracer *tracer, const Followed *followed);
Mat3 tracer_stress(const Tracer *tracer, const Followed *followed);
void tracer_free(Tracer *tracer);

// After the last tracer_open.
Status followed_complete(Followed *followed, Report *report);
void followed_free(Followed *followed);

#endif
