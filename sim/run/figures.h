// What a frame shows beside particles: the rigid bodies' surfaces, the lines, and rubble's edges.
#ifndef SPUME_SIM_RUN_FIGURES_H
#define SPUME_SIM_RUN_FIGURES_H

#include "sim/run/simulation.h"
#include "sim/scene/series.h"

// Triangles or segments, which share no points.
typedef struct {
    Vec3 *points;
    int32_t *owners; // each point's body, line or region
    float *tensions; // of the lines
    size_t count;
} Figure;

typedef struct {
    const Simulation *simulation;
    Triangles surfaces; // at the start
    size_t *ends;       // of each rigid body's among them
    RigidState *states;
    LineNode *nodes;
    LineState *lines;
    Figure of[FIGURE_KINDS];
} Figures;

// Whatever this returns, figures_free releases the result.
Status figures_open(Figures *figures, const Simulation *simulation, Report *report);
// `time` is at most a step before the clock's. A rank can do this alone.
Status figures_take(Figures *figures, Engine *engine, double time, Report *report);
Status figures_write(const Figures *figures, FigureKind kind, const char *path, Report *report);
void figures_free(Figures *figures);

#endif
