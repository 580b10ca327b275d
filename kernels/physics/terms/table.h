// The terms that the fluid's two passes are composed of. docs/contributing.md shows how to add one.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_TABLE_H
#define SPUME_KERNELS_PHYSICS_TERMS_TABLE_H

#include "kernels/physics/terms/continuity.h"
#include "kernels/physics/terms/free_surface.h"
#include "kernels/physics/terms/gradient_correction.h"
#include "kernels/physics/terms/heat.h"
#include "kernels/physics/terms/light_interface.h"
#include "kernels/physics/terms/pores.h"
#include "kernels/physics/terms/pressure_force.h"
#include "kernels/physics/terms/ring.h"
#include "kernels/physics/terms/shear_rate.h"
#include "kernels/physics/terms/shear_stress.h"
#include "kernels/physics/terms/shifting.h"
#include "kernels/physics/terms/shock.h"
#include "kernels/physics/terms/surface_stress.h"
#include "kernels/physics/terms/surface_tension.h"
#include "kernels/physics/terms/turbulence.h"
#include "kernels/physics/terms/viscosity.h"
#include "kernels/physics/terms/wall_friction.h"

// X(name, the features that switch it on)
#define STRAIN_TERMS(X)                                                                            \
    X(free_surface, ALWAYS)                                                                        \
    X(light_interface, WITH_COMPRESSIBLE)                                                          \
    X(volume_correction, ALWAYS)                                                                   \
    X(shear_rate, WITH_TURBULENCE)                                                                 \
    X(wall_friction, WITH_WALL_LAW)                                                                \
    X(pores, WITH_PORES)                                                                           \
    X(turbulence, WITH_TURBULENCE)                                                                 \
    X(surface_stress, WITH_CORRECTED_FLUID)                                                        \
    X(shear_stress, WITH_RHEOLOGY)                                                                 \
    X(surface_normal, WITH_SURFACE_TENSION)                                                        \
    X(heat, WITH_HEAT)                                                                             \
    X(continuity, ALWAYS)                                                                          \
    X(viscosity, ALWAYS)                                                                           \
    X(hoop_viscosity, WITH_RINGS)                                                                  \
    X(shock, WITH_FLUID_SHOCKS)

#define STRESS_TERMS(X)                                                                            \
    X(interface_drag, ALWAYS)                                                                      \
    X(pressure_force, ALWAYS)                                                                      \
    X(shear_force, WITH_RHEOLOGY)                                                                  \
    X(hoop_force, WITH_RINGS)                                                                      \
    X(surface_force, WITH_SURFACE_TENSION)                                                         \
    X(gradient_correction, WITH_CORRECTED_FLUID)                                                   \
    X(shifting, ALWAYS)

// X(name, its feature): the terms that have keys in a fluid's [material]. Any of those keys gives a
// scene the feature. Each has a function `name_diffusivity(constants)`, which limits the step.
#define TERMS_WITH_KEYS(X)

#endif
