// [map]
#include "sim/scene/sections/key_rows.h"

#include <strings.h>

#define ROUNDING 1e-6 // of a cell

// In spacings. A lone drop counts for at most half a spacing, and a layer of particles for one.
#define USUAL_WET_DEPTH 0.55

// clang-format off
static const Key keys[] = {
    {"min", VALUE_PLAN, AT(map.min), AS_LENGTH, .example = "ITS LOW CORNER",
     .meaning = "its south-west corner: x y, or in 2-D x alone"},
    {"max", VALUE_PLAN, AT(map.max), AS_LENGTH, .example = "ITS HIGH CORNER",
     .meaning = "the corner up to which its cells reach"},
    {"spacing", VALUE_NUMBER, AT(map.spacing), AS_LENGTH, &positive, .fallback = "the simulation's",
     .meaning = "the size of a cell"},
    {"wet_depth", VALUE_NUMBER, AT(map.wet_depth), AS_LENGTH, &positive, .fallback = "0.55 spacings",
     .meaning = "a cell counts only while it is deeper than this"},
    {0},
};
// clang-format on

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    SceneMap *map = &values->map;
    // A name is also that of files, and some file systems ignore letter case.
    for (const Section *other = reading->document->sections; other < section; other++)
        if (other->kind == SECTION_MAP && strcasecmp(other->name, section->name) == 0)
            return fail_at(reading->report, section->origin,
                           "%s differs from %s only in letter case, so their files could clash; "
                           "choose another name",
                           section->title, other->title);
    map->spacing = section_entry(section, "spacing") ? map->spacing : scene->spacing;
    map->wet_depth =
        section_entry(section, "wet_depth") ? map->wet_depth : USUAL_WET_DEPTH * scene->spacing;
    double cells[2] = {1, 1};
    for (int axis = 0; axis < 2 && axis < reading->dimensions - 1; axis++) {
        const double low = vec3_get(map->min, axis), high = vec3_get(map->max, axis);
        if (low >= high)
            return fail_at(reading->report, section_origin(section, "max"),
                           "'max' must be above 'min' on every axis, but %c runs from %.9g to %.9g",
                           'x' + axis, low, high);
        if (map->spacing > 0)
            cells[axis] = fmax(ceil((high - low) / map->spacing - ROUNDING), 1);
    }
    if (cells[0] * cells[1] > MOST_RASTER_CELLS)
        return fail_at(
            reading->report, section->origin,
            "%s has %.0f by %.0f cells at spacing %g, and a raster may have %.0f million; "
            "give it a larger spacing, or make it smaller",
            section->title, cells[0], cells[1], map->spacing, MOST_RASTER_CELLS / 1e6);
    map->columns = (size_t)cells[0];
    map->rows = (size_t)cells[1];
    scene->maps[section->position] = *map;
    return STATUS_OK;
}

const SectionType map_section = {.keys = KEY_TABLES(keys), .add = add};
