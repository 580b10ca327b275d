// From a scene to what the solver starts from: its constants and its particles.
#ifndef SPUME_SIM_SETUP_SETUP_H
#define SPUME_SIM_SETUP_SETUP_H

#include "kernels/model.h"
#include "sim/geometry/sampling.h"

typedef struct {
    SolverModel model;
    Part *parts;     // the bodies, then the walls
    Motion *motions; // their records stay the scene's
    // Ids count through the bodies and then the walls, in the scene's order.
    HostParticles particles;
} Setup;

// The scene must outlive the set-up. Whatever this returns, setup_free releases the result.
Status setup_from_scene(Setup *setup, const Scene *scene, Report *report);
void setup_free(Setup *setup);

// What the fluid's free surface is like at the start.
typedef enum { SURFACE_NONE, SURFACE_LEVEL, SURFACE_STEEP } FreeSurface;

// The stages of setup_from_scene, in order.
Status setup_particles(Setup *setup, const Scene *scene, const Sites *sites, Report *report);
// Fills the pressure of the fluid bodies that give none.
Status setup_hydrostatics(Setup *setup, const Scene *scene, FreeSurface *surface, Report *report);
Status setup_numerics(Setup *setup, const Scene *scene, FreeSurface surface, Report *report);

#endif
