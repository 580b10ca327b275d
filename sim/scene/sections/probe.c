// [probe]. Its types are listed in sim/scene/probe_types.h.
#include "sim/scene/sections/key_rows.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define TAKES_AT(name, traits) | ((traits)&PROBE_AT ? BIT(PROBE_TYPE_##name) : 0)
#define TAKES_OF(name, traits) | ((traits)&PROBE_OF ? BIT(PROBE_TYPE_##name) : 0)
#define TAKES_EITHER(name, traits) | ((traits)&PROBE_AT_OR_OF ? BIT(PROBE_TYPE_##name) : 0)
enum {
    GAUGES = 0 PROBE_TYPES(TAKES_AT),
    TOTALS = 0 PROBE_TYPES(TAKES_OF),
    TRACK = 0 PROBE_TYPES(TAKES_EITHER),
};

static const Words probes = {(const char *const[]){PROBE_TYPES(PROBE_TYPE_NAME) NULL}};

// clang-format off
static const Key keys[] = {
    {"type", VALUE_CHOICE, AT(variant), .words = &probes, .example = "pressure", .selects = true,
     .meaning = "what it measures"},
    {"at", VALUE_LOCATION, AT(probe.at), AS_LENGTH, .example = "A POINT", .variants = GAUGES,
     .meaning = "a point; that of a level, depth or surface lacks the last axis"},
    {"on", VALUE_PART, AT(probe.on), .variants = GAUGES,
     .meaning = "a wall or body that the probe rides on"},
    {"diameter", VALUE_NUMBER, AT(probe.diameter), AS_LENGTH, &positive, .variants = BIT(PROBE_TYPE_pressure),
     .meaning = "of a sensor's face, over which it takes the mean"},
    {"of", VALUE_PART, AT(probe.of), .example = "THE NAME OF A BODY OR WALL", .variants = TOTALS,
     .meaning = "the body or wall to measure"},
    {"at", VALUE_LOCATION, AT(probe.at), AS_LENGTH, .variants = TRACK,
     .meaning = "follows the material that starts at this point"},
    {"of", VALUE_PART, AT(probe.of), .variants = TRACK,
     .meaning = "or else follows this body's or wall's centre of mass"},
    {0},
};
// clang-format on

static void set_defaults(const Reading *reading, SectionValues *values) {
    (void)reading;
    values->probe.of = values->probe.on = NONE;
}

// Columns are NAME or NAME.letters, so "a.x" could clash with a column of the probe "a".
static bool could_be_other_column(const Document *document, const char *name) {
    const char *dot = strrchr(name, '.');
    if (!dot || !isalpha((unsigned char)dot[1]))
        return false;
    char stem[NAME_SIZE] = {0};
    memcpy(stem, name, (size_t)(dot - name));
    return document_index(document, SECTION_PROBE, stem) != NONE;
}

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    if (strcasecmp(section->name, "time") == 0 ||
        could_be_other_column(reading->document, section->name))
        return fail_at(reading->report, section->origin,
                       "'%s' would clash with another column of probes.csv; choose another name",
                       section->name);
    if (probe_type_is(values->variant, PROBE_AT_OR_OF) &&
        !section_entry(section, "at") == (values->probe.of == NONE))
        return fail_at(reading->report, section_origin(section, "of"),
                       "a track probe takes either 'at' (a point of material) or 'of' (a body or "
                       "wall); give exactly one");
    SceneProbe *probe = &scene->probes[section->position];
    *probe = values->probe;
    probe->type = (ProbeType)values->variant;
    return STATUS_OK;
}

static Status link_to_others(const Reading *reading, const Section *section, Scene *scene) {
    const SceneProbe *probe = &scene->probes[section->position];
    if (!probe_type_is(probe->type, PROBE_OF_RIGID) || probe->of == NONE ||
        (probe->of < scene->body_count &&
         (!scene_body_is_valid(scene, probe->of) ||
          scene->materials[scene->bodies[probe->of].material].model == MODEL_RIGID)))
        return STATUS_OK;
    return fail_at(reading->report, section_origin(section, "of"),
                   "only a rigid body has an orientation; for this one, track two points of it");
}

const SectionType probe_section = {
    .keys = KEY_TABLES(keys), .set_defaults = set_defaults, .add = add, .link = link_to_others};
