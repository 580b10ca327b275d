// [porous]. Its shape is the region that the rubble fills.
#include "sim/scene/pores.h"
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/shape.h"

// clang-format off
static const Key keys[] = {
    {"porosity", VALUE_NUMBER, AT(porous.pores.porosity), AS_NUMBER, &open_fraction, .example = "0.4",
     .meaning = "the pores' share of its volume"},
    {"grain_size", VALUE_NUMBER, AT(porous.pores.grain_size), AS_LENGTH, &positive, .example = "0.02",
     .meaning = "the median diameter of its stones; hydraulic_conductivity may stand in its place"},
    {"hydraulic_conductivity", VALUE_NUMBER, AT(porous.pores.hydraulic_conductivity), AS_SPEED, &positive,
     .replaces = "grain_size", .meaning = "the flux of the scene's liquid at a hydraulic gradient of 1; alone, it gives Darcy's law"},
    {0},
};
// clang-format on

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    TRY(pores_check(reading, section, &values->porous.pores));
    TRY(region_complete(reading, section, values, &values->porous.shape));
    scene->porous_regions[section->position] = values->porous;
    return STATUS_OK;
}

static void release(Scene *scene, int position) {
    shape_free(&scene->porous_regions[position].shape);
}

const SectionType porous_section = {
    .keys = KEY_TABLES(shape_keys, keys), .add = add, .release = release};
