// What follows from the pores of a scene's rubble and soil.
#ifndef SPUME_SIM_SETUP_PORES_H
#define SPUME_SIM_SETUP_PORES_H

#include "sim/setup/setup.h"

#define WATER_SOUND 1480.0 // m/s

// The densest fluid, for which hydraulic conductivities are given; or NULL.
const BodyParameters *pore_liquid(const Setup *setup);

// m/s, at a slow flux.
double hydraulic_conductivity(const PorousMedium *medium, const BodyParameters *liquid);

// As it is given, or as Ergun's equation has it for the soil's conductivity.
double grain_size_of(const Setup *setup, const Scene *scene, int body);
double grain_density(const BodyParameters *soil);

// What the water adds to a soil's modulus while it cannot drain, over its speed of sound squared.
double undrained_stiffness(const BodyParameters *soil, const BodyParameters *liquid,
                           double lightest_grains);

// Pa that it takes to drive an inlet's flow through the rubble and soil in front of it.
double seepage_loss(const Setup *setup, const Scene *scene, const Opening *opening, double speed);

// m2/s. Soft water in a duct takes this over c^2 to build up the pressure that rubble needs.
double filling_diffusivity(const Setup *setup, const Scene *scene);

// Whether anything but its own weight and the water loads a soil. It needs the parts' bounds.
bool is_loaded_soil(const Setup *setup, const Scene *scene, int body);

// The speed of sound at which the water in a soil takes nearly all of a sudden load.
double undrained_sound(const Setup *setup, int body);

// Of a sudden load on a confined soil, what its water takes at the scene's speed of sound.
double undrained_share(const Setup *setup, int body);
// s, until a layer as thick as the body, which drains through its top, has settled by 90%.
double consolidation_time(const Setup *setup, int body);
#define DRAINED_SHARE 0.1 // a soil that takes less of the run than this counts as drained
// The highest undrained_sound among the soils that are loaded, or what rubble in a duct needs; or
// 0.
double sound_for_pores(const Setup *setup, const Scene *scene);

// --- pore_warnings.c ---

void warn_of_pores(const Setup *setup, const Scene *scene, Report *report);
// Then a wall's `slip = no` is meant for the soil.
bool wet_soil_covers_floor(const Setup *setup, const Scene *scene);

#endif
