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
void setup_solid_part(Setup *setup, const Scene *scene, int body);
// Makes one continuum of the bodies that are welded together.
void setup_solid_groups(Setup *setup, const Scene *scene);
Status setup_particles(Setup *setup, const Scene *scene, const Sites *sites, Report *report);
// Loads fluid and soil with their weight, in the bodies that give no pressure.
Status setup_hydrostatics(Setup *setup, const Scene *scene, FreeSurface *surface, Report *report);
Status setup_numerics(Setup *setup, const Scene *scene, FreeSurface surface, Report *report);

// Gives a solid particle a stress, with the volume and energy that go with it.
void prestress_solid(HostParticles *host, const Part *part, size_t i, const double stress[6]);
// Soil under an overburden that has this mass for each square metre.
void load_soil(Setup *setup, const Scene *scene, int body, size_t i, double overburden);

#endif
