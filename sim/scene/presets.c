#include "sim/scene/presets.h"

#include "base/portable.h"

const char *const preset_names[] = {"water",  "steel", "aluminium", "copper",
                                    "rubber", "sand",  NULL};

// clang-format off
static const Preset presets[] = {
    {"at 20 degC", "M. Chaplin's tables of water's properties, London South Bank University",
     {{"model", "fluid"}, {"density", "998.2"}, {"viscosity", "1.002 mPa s"}}},
    {"structural, S355", "EN 1993-1-1, 3.2.6 and table 3.1",
     {{"model", "plastic"}, {"density", "7850"}, {"youngs_modulus", "210 GPa"},
      {"poisson_ratio", "0.3"}, {"yield_stress", "355 MPa"}}},
    {"6061-T6", "the Aluminum Association's typical values, from makers' data sheets",
     {{"model", "plastic"}, {"density", "2700"}, {"youngs_modulus", "68.9 GPa"},
      {"poisson_ratio", "0.33"}, {"yield_stress", "276 MPa"}}},
    {"annealed", "Johnson and Cook's (1983) fit, from the material data of B. Banerjee's Vaango",
     {{"model", "johnson_cook"}, {"density", "8930"}, {"youngs_modulus", "122.7 GPa"},
      {"poisson_ratio", "0.35"}, {"yield_stress", "89.6 MPa"}, {"a", "89.6 MPa"}, {"b", "292 MPa"},
      {"n", "0.31"}, {"c", "0.025"}, {"m", "1.09"}, {"room_temperature", "294"},
      {"melting_temperature", "1356"}, {"specific_heat", "383"}}},
    {"a stiff grade; it is hyperelastic, unless it is given a model, an eos, a spall_strength or a pressure",
     "the gate of Antoci, Gallati and Sibilla (2007), with the moduli of REEF3D's model of it",
     {{"model", "elastic"}, {"density", "1100"}, {"youngs_modulus", "12 MPa"},
      {"poisson_ratio", "0.4"}}},
    {"dry, with the low stiffness of a shallow bed",
     "the granular soil of Project Chrono's examples, whose friction is 0.7",
     {{"model", "soil"}, {"density", "1700"}, {"youngs_modulus", "1 MPa"},
      {"poisson_ratio", "0.3"}, {"friction_angle", "35"}}},
};
// clang-format on

_Static_assert(COUNT_OF(presets) + 1 == COUNT_OF(preset_names), "each name has its preset");

const Preset *preset_at(int position) {
    return &presets[position];
}
