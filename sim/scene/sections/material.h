// A [material].
#ifndef SPUME_SIM_SCENE_SECTIONS_MATERIAL_H
#define SPUME_SIM_SCENE_SECTIONS_MATERIAL_H

#include "kernels/data/sets.h"
#include "kernels/data/solid_eos.h"
#include "kernels/data/traits.h"
#include "sim/scene/sections/porous.h"

// The solids come last, in the order of kernels/physics/solid_models/table.h. Once it is read, a
// gas is a fluid with its own equation of state.
enum { MODEL_FLUID, MODEL_GAS, MODEL_RIGID, FIRST_SOLID_MODEL };

typedef struct {
    char name[NAME_SIZE];
    int line;
    int model;
    double density;
    double constants[MOST_CONSTANTS]; // see kernels/data/traits.h
    double conductivity, specific_heat, expansion, reference_temperature; // or AUTOMATIC
    const struct ThermalPreset *thermal_preset; // which a scene with heat takes those from; or NULL
    // fluid
    double viscosity;                                                        // Pa s
    double sound_speed, artificial_viscosity, shifting, background_pressure; // or AUTOMATIC
    double gradient_correction;                                              // likewise
    double vapor_pressure;                                                   // Pa, absolute
    double surface_tension, thermal_thinning;
    bool is_turbulent;
    int eos, rheology;  // rows of their tables
    Features features;  // that its keys switch on
    double diffusivity; // m2/s, the highest of its terms'
    // solid
    unsigned traits;
    double youngs_modulus, poisson_ratio;
    double damping; // 1/s
    int solid_eos;
    Tillotson tillotson;
    double bulk_sound_speed, hugoniot_slope, gruneisen;
    double spall_strength; // 0 for none
    Polyline hardening;
    bool is_rubber_by_preset;
    ScenePores pores;
} SceneMaterial;

// The value of one of the model's own keys, or 0 if it has no such key.
double material_constant(const SceneMaterial *material, const char *key);

static inline bool has_rheology(const SceneMaterial *material) {
    return material->rheology != 0 || material->thermal_thinning != 0;
}

// Fluid and soil share one lattice; any other body has its own.
static inline bool has_own_lattice(const SceneMaterial *material) {
    return material->model != MODEL_FLUID && !(material->traits & GRANULAR);
}

#endif
