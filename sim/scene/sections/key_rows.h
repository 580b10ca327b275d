// What a table of keys is written with. Parsing, `spume help` and docs/keys.md follow from the
// rows.
#ifndef SPUME_SIM_SCENE_SECTIONS_KEY_ROWS_H
#define SPUME_SIM_SCENE_SECTIONS_KEY_ROWS_H

#include "kernels/physics/solid_models/table.h"
#include "sim/scene/keys.h"

#define AT(member) .offset = offsetof(SectionValues, member)
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define KEY_TABLES(...) ((const Key *const[]){__VA_ARGS__, NULL})

// Masks of the models of a material, and of the kinds of shape.
enum {
    LIQUID = BIT(MODEL_FLUID),
    GAS = BIT(MODEL_GAS),
    FLUID = LIQUID | GAS,
    RIGID = BIT(MODEL_RIGID),
    SOLID = INT32_MAX - FLUID - RIGID
};
// The solids whose stress is summed from its rate.
enum { RATE_FORM = SOLID - BIT(FIRST_SOLID_MODEL + SOLID_MODEL_hyperelastic) };
enum {
    BOX = BIT(SHAPE_BOX),
    SPHERE = BIT(SHAPE_SPHERE),
    CYLINDER = BIT(SHAPE_CYLINDER),
    POLYGON = BIT(SHAPE_POLYGON),
    MESH = BIT(SHAPE_MESH),
    POINTS = BIT(SHAPE_POINTS),
    TERRAIN = BIT(SHAPE_TERRAIN),
    POOL = BIT(SHAPE_POOL),
    DRAWN = BOX | SPHERE | CYLINDER | POLYGON | MESH,
};

static const Range any = {-INFINITY, INFINITY, true, true, "that is finite"};
static const Range acute = {0, 90, false, true, "of degrees, from 0 to below 90"};
static const Range contact_angles = {0, 180, false, false, "of degrees, from 0 to 180"};
static const Range positive = {0, INFINITY, true, false, "above 0"};
static const Range not_negative = {0, INFINITY, false, false, "0 or more"};
static const Range open_fraction = {0, 1, true, true, "above 0 and below 1"};
static const Range fraction = {0, 1, false, false, "from 0 to 1"};

#endif
