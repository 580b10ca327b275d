// [line]
#include "kernels/data/line.h"
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/solids.h"

#include <strings.h>

static const Range segment_counts = {2, MOST_SEGMENTS, false, false, "from 2 to 400"};

// clang-format off
static const Key keys[] = {
    {"from", VALUE_VECTOR, AT(line.ends[0]), AS_LENGTH, .example = "A POINT",
     .meaning = "where one end is at the start"},
    {"to", VALUE_VECTOR, AT(line.ends[1]), AS_LENGTH, .example = "A POINT",
     .meaning = "where the other end is"},
    {"from_body", VALUE_HOLDER, AT(line.bodies[0]), .fallback = "ground",
     .meaning = "the rigid body that holds the first end"},
    {"to_body", VALUE_HOLDER, AT(line.bodies[1]), .fallback = "ground",
     .meaning = "the rigid body that holds the other"},
    {"length", VALUE_NUMBER, AT(line.length), AS_LENGTH, &positive, .example = "2",
     .meaning = "without tension"},
    {"stiffness", VALUE_NUMBER, AT(line.stiffness), AS_FORCE, &positive, .example = "1e5",
     .meaning = "EA: the tension over the strain"},
    {"mass_per_length", VALUE_NUMBER, AT(line.mass_per_length), AS_LINE_DENSITY, &positive, .example = "0.1",
     .meaning = "in air"},
    {"diameter", VALUE_NUMBER, AT(line.diameter), AS_LENGTH, &not_negative, .fallback = "0",
     .meaning = "of a rod that displaces as much water; it gives the buoyancy and the drag"},
    {"drag", VALUE_NUMBER, AT(line.drag), AS_NUMBER, &not_negative, .fallback = "1.2",
     .meaning = "the coefficient across the line, on its diameter"},
    {"added_mass", VALUE_NUMBER, AT(line.added_mass), AS_NUMBER, &not_negative, .fallback = "1",
     .meaning = "across the line, over the mass of the water that it displaces"},
    {"seabed", VALUE_NUMBER, AT(line.seabed), AS_LENGTH, &any,
     .meaning = "the height of a level bed that it can lie on; it passes through walls"},
    {"water_level", VALUE_NUMBER, AT(line.water_level), AS_LENGTH, &any, .fallback = "that of the scene's fluid",
     .meaning = "the height of the still water that it lies in"},
    {"water_density", VALUE_NUMBER, AT(line.water_density), AS_DENSITY, &not_negative, .fallback = "that of the scene's fluid",
     .meaning = "of that water"},
    {"segments", VALUE_NUMBER, AT(line.segments), AS_NUMBER, &segment_counts, .fallback = "32",
     .meaning = "into which it is divided"},
    {0},
};
// clang-format on

static void set_defaults(const Reading *reading, SectionValues *values) {
    (void)reading;
    SceneLine *line = &values->line;
    line->bodies[0] = line->bodies[1] = NONE;
    line->drag = 1.2, line->added_mass = 1, line->segments = 32;
    line->seabed = line->water_level = line->water_density = AUTOMATIC;
}

#define MOST_STRAIN 0.2 // a nylon rope breaks near this

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    const SceneLine *line = &values->line;
    const double distance = vec3_length(vec3_sub(line->ends[1], line->ends[0]));
    if (distance > (1 + MOST_STRAIN) * line->length)
        return fail_at(reading->report, section_origin(section, "length"),
                       "%s cannot reach: it is %g m long, and its ends are %.6g m apart. Make it "
                       "longer, or move an end",
                       section->title, line->length, distance);
    if (line->segments != floor(line->segments))
        return fail_at(reading->report, section_origin(section, "segments"),
                       "'segments' must be a whole number");
    for (int side = 0; side < 2; side++)
        if (vec3_get(line->ends[side], reading->dimensions - 1) <
            line->seabed - 1e-6 * line->length)
            return fail_at(
                reading->report, section_origin(section, side ? "to" : "from"),
                "this end lies under the seabed, which is at %g m; raise it onto the bed",
                line->seabed);
    scene->lines[section->position] = *line;
    return STATUS_OK;
}

static Status link_to_others(const Reading *reading, const Section *section, Scene *scene) {
    const SceneLine *line = &scene->lines[section->position];
    if (!*line->name)
        return STATUS_OK;
    FOR_EACH (grid, scene->grids, section->position == 0 ? scene->grid_count : 0)
        if (strcasecmp(grid->name, "lines") == 0)
            return fail_at(reading->report, section->origin,
                           "the files of the lines would clash with those of [grid %s]; give that "
                           "another name",
                           grid->name);
    TRY(require_rigid(reading, section, scene, "from_body", line->bodies[0]));
    return require_rigid(reading, section, scene, "to_body", line->bodies[1]);
}

const SectionType line_section = {
    .keys = KEY_TABLES(keys), .set_defaults = set_defaults, .add = add, .link = link_to_others};
