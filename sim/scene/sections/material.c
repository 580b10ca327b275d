// [material]. The keys of each solid model, rheology and term come from its own file in kernels/.
#include "kernels/physics/fluid/keys.h"
#include "kernels/physics/solid_models/table.h"
#include "sim/scene/fluids.h"
#include "sim/scene/heat.h"
#include "sim/scene/presets.h"
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/solids.h"

#include <stdlib.h>

#define WATER_VAPOR_PRESSURE 2339 // Pa, at 20 degC

static const Range poisson = {-1, 0.5, true, true, "above -1 and below 0.5"};
static const Range adiabatic = {1, 3, true, false, "above 1 and at most 3"};
static const Words equations = {LIST("linear", "mie_gruneisen", "tillotson")};
static const Words turbulences = {LIST("none", "les")};
static const Words presets = {preset_names};
#define X(name, traits) #name,
static const Words models = {(const char *const[]){"fluid", "gas", "rigid", SOLID_MODELS(X) NULL}};
#undef X

// clang-format off
#define SOLID_KEY(model, name, measures, range, sample, value, text) \
    {#name, VALUE_NUMBER, AT(material.constants[model##_##name]), AS_##measures, &(range), \
     .example = (sample), .fallback = #value, .variants = BIT(FIRST_SOLID_MODEL + SOLID_MODEL_##model), .meaning = (text)},
#define SOLID_KEYS(model, traits) model##_KEYS(SOLID_KEY, IGNORED)

// Any fluid may give these, and so none has an example here. sim/scene/fluids.c asks for those.
#define KEY_OF(models, row, name, measures, range, sample, value, text) \
    {#name, VALUE_NUMBER, AT(material.constants[row##_FIRST_CONSTANT + row##_##name]), AS_##measures, &(range), \
     .fallback = #value, .variants = (models), .meaning = (text)},
#define FLUID_KEY(...) KEY_OF(FLUID, __VA_ARGS__)
#define LIQUID_KEY(...) KEY_OF(LIQUID, __VA_ARGS__)
#define LIQUID_KEYS(row) row##_KEYS(LIQUID_KEY, IGNORED)
#define FLUID_KEYS(row) row##_KEYS(FLUID_KEY, IGNORED)
#define TERM_KEYS(row, feature) FLUID_KEYS(row)

static const Key keys[] = {
    {"preset", VALUE_CHOICE, AT(preset), .words = &presets, .fallback = "", .may_change = true,
     .meaning = "fills in the keys that are not given"},
    {"model", VALUE_CHOICE, AT(variant), .words = &models, .example = "fluid", .selects = true,
     .meaning = "the kind of material"},
    {"density", VALUE_NUMBER, AT(material.density), AS_DENSITY, &positive, .example = "1000",
     .meaning = "at rest"},
    {"viscosity", VALUE_NUMBER, AT(material.viscosity), AS_VISCOSITY, &not_negative, .fallback = "0", .variants = FLUID,
     .meaning = "dynamic viscosity"},
    {"turbulence", VALUE_SWITCH, AT(material.is_turbulent), .words = &turbulences, .variants = FLUID,
     .meaning = "les adds the viscosity of the eddies that the particles do not resolve"},
    {"vapor_pressure", VALUE_NUMBER, AT(material.vapor_pressure), AS_PRESSURE, &not_negative, .fallback = "2339", .variants = LIQUID,
     .meaning = "the absolute pressure at which it boils, which limits its suction"},
    {"surface_tension", VALUE_NUMBER, AT(material.surface_tension), AS_TENSION, &not_negative, .fallback = "0", .variants = FLUID,
     .meaning = "of its free surface; between two fluids, the larger of theirs counts"},
    {"gamma", VALUE_NUMBER, AT(material.constants[EOS_CONSTANTS + gas_gamma]), AS_NUMBER, &adiabatic, .fallback = "1.4", .variants = GAS,
     .meaning = "the ratio of its specific heats"},
    {"conductivity", VALUE_NUMBER, AT(material.conductivity), AS_CONDUCTIVITY, &not_negative, .fallback = "0, or its preset's",
     .meaning = "of heat"},
    {"specific_heat", VALUE_NUMBER, AT(material.specific_heat), AS_SPECIFIC_HEAT, &positive, .fallback = "its preset's",
     .variants = INT32_MAX - BIT(FIRST_SOLID_MODEL + SOLID_MODEL_johnson_cook), .meaning = "the heat that warms a kilogram by one kelvin"},
    {"expansion", VALUE_NUMBER, AT(material.expansion), AS_PER_KELVIN, &any, .fallback = "0, or a fluid preset's", .variants = FLUID | RATE_FORM,
     .meaning = "of its volume as it warms: a fluid becomes buoyant, and a solid is stressed"},
    {"reference_temperature", VALUE_NUMBER, AT(material.reference_temperature), AS_TEMPERATURE, &any, .fallback = "its mean at the start, or 293.15",
     .meaning = "at which its density and viscosity are as given, and at which its bodies start unless they say otherwise"},
    {"thermal_thinning", VALUE_NUMBER, AT(material.thermal_thinning), AS_PER_KELVIN, &any, .fallback = "0", .variants = LIQUID,
     .meaning = "b, by which the viscosity goes with exp(-b (T - reference_temperature))"},
    {"sound_speed", VALUE_AUTOMATIC, AT(material.sound_speed), AS_SPEED, &positive, .variants = FLUID,
     .meaning = "numerical: about ten times the fastest flow"},
    {"artificial_viscosity", VALUE_AUTOMATIC, AT(material.artificial_viscosity), AS_NUMBER, &not_negative, .variants = FLUID,
     .meaning = "Monaghan's alpha"},
    {"shifting", VALUE_AUTOMATIC, AT(material.shifting), AS_NUMBER, &not_negative, .variants = FLUID,
     .meaning = "keeps the particles evenly spread"},
    {"gradient_correction", VALUE_AUTOMATIC, AT(material.gradient_correction), AS_NUMBER, &fraction, .variants = FLUID,
     .meaning = "makes the gradients of a smooth flow exact"},
    {"background_pressure", VALUE_AUTOMATIC, AT(material.background_pressure), AS_PRESSURE, &not_negative, .variants = FLUID,
     .meaning = "pushes the particles towards an even spread"},
    EQUATIONS_OF_STATE(LIQUID_KEYS)
    RHEOLOGIES(LIQUID_KEYS)
    TERMS_WITH_KEYS(TERM_KEYS)
    {"youngs_modulus", VALUE_NUMBER, AT(material.youngs_modulus), AS_PRESSURE, &positive, .example = "1e7", .variants = SOLID,
     .meaning = "elastic stiffness"},
    {"poisson_ratio", VALUE_NUMBER, AT(material.poisson_ratio), AS_NUMBER, &poisson, .example = "0.3", .variants = SOLID,
     .meaning = "elastic narrowing over stretch"},
    {"damping", VALUE_NUMBER, AT(material.damping), AS_RATE, &not_negative, .fallback = "0", .variants = SOLID,
     .meaning = "the rate at which its velocity decays"},
    {"eos", VALUE_CHOICE, AT(material.solid_eos), .words = &equations, .variants = RATE_FORM | LIQUID,
     .meaning = "equation of state; the second needs the next three keys, and the third the key tillotson"},
    {"bulk_sound_speed", VALUE_NUMBER, AT(material.bulk_sound_speed), AS_SPEED, &positive, .variants = RATE_FORM | LIQUID,
     .meaning = "the speed of a weak shock"},
    {"hugoniot_slope", VALUE_NUMBER, AT(material.hugoniot_slope), AS_NUMBER, &not_negative, .variants = RATE_FORM | LIQUID,
     .meaning = "of shock speed against particle speed"},
    {"gruneisen", VALUE_NUMBER, AT(material.gruneisen), AS_NUMBER, &not_negative, .variants = RATE_FORM | LIQUID,
     .meaning = "Gruneisen's gamma at rest"},
    {"tillotson", VALUE_TEXT, .variants = RATE_FORM | LIQUID,
     .meaning = "aluminium, iron, copper, basalt, granite, ice or water; or rho0, A, B, a, b, alpha, beta, E0, Eiv and Ecv in SI units"},
    {"spall_strength", VALUE_NUMBER, AT(material.spall_strength), AS_PRESSURE, &positive, .variants = RATE_FORM,
     .meaning = "the principal stress at which it fails"},
    SOLID_MODELS(SOLID_KEYS)
    {"hardening", VALUE_PATH, .variants = BIT(FIRST_SOLID_MODEL + SOLID_MODEL_plastic), .replaces = "yield_stress",
     .meaning = "a CSV file of plastic strain and true stress, in place of the two keys above"},
    {0},
};
// clang-format on

static void set_defaults(const Reading *reading, SectionValues *values) {
    (void)reading;
    SceneMaterial *material = &values->material;
    material->sound_speed = material->artificial_viscosity = material->shifting = AUTOMATIC;
    material->vapor_pressure = WATER_VAPOR_PRESSURE;
    material->conductivity = material->specific_heat = AUTOMATIC;
    material->expansion = material->reference_temperature = AUTOMATIC;
    material->gradient_correction = material->background_pressure = AUTOMATIC;
}

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    SceneMaterial *material = &scene->materials[section->position];
    *material = values->material;
    material->model = values->variant;
    if (section_entry(section, "preset"))
        material->thermal_preset = &preset_at(values->preset)->thermal;
    if (material->model == MODEL_FLUID || material->model == MODEL_GAS)
        return fluid_material_complete(reading, section, material);
    return material->model < FIRST_SOLID_MODEL
               ? STATUS_OK
               : solid_material_complete(reading, section, material);
}

static void release(Scene *scene, int position) {
    free(scene->materials[position].hardening.knots);
}

const SectionType material_section = {.keys = KEY_TABLES(keys),
                                      .set_defaults = set_defaults,
                                      .add = add,
                                      .link = heat_link_material,
                                      .release = release};
