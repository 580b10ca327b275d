#include "sim/scene/advice.h"

#include "sim/scene/presets.h"
#include "sim/scene/values.h"

#include <stdio.h>
#include <string.h>

static unsigned body_key_models(const char *name) {
    const Key *key = key_find(SECTION_BODY, name, NONE);
    return key && key->models ? key->models : ~0U;
}

bool body_key_suits(const char *name, int model) {
    return model == NONE || (body_key_models(name) & BIT(model));
}

const Key *key_selector(SectionKind kind) {
    FOR_EACH_KEY (key, kind)
        if (key->selects)
            return key;
    return NULL;
}

WordList variant_names(SectionKind kind, unsigned variants) {
    const Key *selector = key_selector(kind);
    WordList list = {0};
    for (int k = 0; selector && selector->words->available[k]; k++)
        if (variants & BIT(k))
            word_list_add(&list, selector->words->available[k]);
    return list;
}

static const Section *material_of(const Reading *reading, const Section *section) {
    const Entry *named = section->kind == SECTION_BODY ? section_entry(section, "material") : NULL;
    return named ? document_find(reading->document, SECTION_MATERIAL, named->value)
           : section->kind == SECTION_MATERIAL ? section
                                               : NULL;
}

int section_model(const Reading *reading, const Section *section) {
    const Section *material = material_of(reading, section);
    const Entry *model = material ? section_entry(material, "model") : NULL;
    const Entry *preset = material ? section_entry(material, "preset") : NULL;
    const int place = preset ? word_index(preset_names, preset->value) : NONE;
    const char *name = model ? model->value : "";
    for (size_t k = 0; !model && place != NONE && preset_at(place)->entries[k][0]; k++)
        if (strcmp(preset_at(place)->entries[k][0], "model") == 0)
            name = preset_at(place)->entries[k][1];
    return word_index(key_selector(SECTION_MATERIAL)->words->available, name);
}

// What the rows of one name say together.
typedef struct {
    unsigned sections, variants[SECTION_KINDS]; // all bits where a row has no limit
    bool needs_3d, needs_2d;
} KeyScope;

// Its sections are those that take it in this many dimensions, if any do.
static KeyScope scope_of(const char *name, int dimensions) {
    KeyScope scope = {.needs_3d = true, .needs_2d = true};
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        FOR_EACH_KEY (key, kind)
            if (strcmp(key->name, name) == 0)
                scope.needs_3d &= key->needs_3d, scope.needs_2d &= key->needs_2d;
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        FOR_EACH_KEY (key, kind) {
            if (strcmp(key->name, name) != 0 ||
                (dimensions == 2 && key->needs_3d && !scope.needs_3d))
                continue;
            scope.sections |= BIT(kind);
            scope.variants[kind] |= key->variants ? key->variants : ~0U;
        }
    return scope;
}

// As in "[body] whose material has model = rigid", or "[wall] with shape = box, mesh".
static WordList describe(const KeyScope *scope, const char *name) {
    WordList all = {0};
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        if (!(scope->sections & BIT(kind)))
            continue;
        const unsigned models = kind == SECTION_BODY ? body_key_models(name) : ~0U;
        const bool has_limit = scope->variants[kind] != ~0U;
        const size_t used = strlen(all.text);
        (void)snprintf(all.text + used, sizeof all.text - used, "%s[%s]%s%s%s%.200s%s%.200s",
                       used ? " or " : "", section_kind_name(kind), has_limit ? " with " : "",
                       has_limit ? key_selector(kind)->name : "", has_limit ? " = " : "",
                       has_limit ? variant_names(kind, scope->variants[kind]).text : "",
                       models != ~0U ? " whose material has model = " : "",
                       models != ~0U ? variant_names(SECTION_MATERIAL, models).text : "");
    }
    return all;
}

Status refuse_in_plane(const Reading *reading, const Entry *entry) {
    return fail_at(reading->report, entry->origin,
                   "'%s' does not apply in 2-D, where the axes are x and y (up) and all turns are "
                   "in that plane; leave it out",
                   entry->key);
}

Status refuse_misplaced(const Reading *reading, const Section *section, const Entry *entry) {
    const KeyScope scope = scope_of(entry->key, reading->dimensions);
    if (!scope.sections || strlen(entry->key) == 1) // One letter is more likely a slip.
        return STATUS_OK;
    if (section->kind == SECTION_JOINT &&
        (strcmp(entry->key, "torque") == 0 || strcmp(entry->key, "force") == 0))
        return fail_at(reading->report, entry->origin,
                       "a joint's motor takes a 'speed'. For a given load, leave it out, and give "
                       "the [body] force_x, torque_z or their like");
    if (scope.needs_3d && reading->dimensions == 2)
        return refuse_in_plane(reading, entry);
    if (scope.needs_2d && reading->dimensions == 3)
        return fail_at(reading->report, entry->origin, "'%s' does not apply in 3-D; leave it out",
                       entry->key);
    // A body and its material describe one thing, so its model decides for both.
    const int model = section_model(reading, section);
    const SectionKind other = section->kind == SECTION_BODY ? SECTION_MATERIAL : SECTION_BODY;
    const unsigned models =
        other == SECTION_BODY ? body_key_models(entry->key) : scope.variants[other];
    const bool is_paired = model != NONE && (scope.sections & BIT(other));
    if (is_paired && !(models & BIT(model)))
        return fail_at(reading->report, entry->origin,
                       "'%s' does not apply to model = %s, in %s or elsewhere; it is only for "
                       "model = %s. Leave it out",
                       entry->key, variant_names(SECTION_MATERIAL, BIT(model)).text, section->title,
                       variant_names(SECTION_MATERIAL, models).text);
    if (is_paired && other == SECTION_MATERIAL)
        return fail_at(reading->report, entry->origin,
                       "'%s' is no key of %s; it belongs in [material], here %s", entry->key,
                       section->title, material_of(reading, section)->title);
    const bool is_walls_speed =
        section->kind == SECTION_WALL && strstr(entry->key, "velocity") != NULL;
    return fail_at(reading->report, entry->origin, "'%s' is no key of %s; it belongs in %s%s",
                   entry->key, section->title, describe(&scope, entry->key).text,
                   is_walls_speed ? ". A wall moves by formulas, such as move_x = 0.5 * t" : "");
}

// What a rigid body has in place of a key that it refuses.
static const char *substitute_for(const Section *section, const char *key) {
    const bool hinged = section_entry(section, "hinge_at") != NULL;
    if (strcmp(key, "pressure") == 0)
        return "it has no stress";
    if (strncmp(key, "velocity", strlen("velocity")) == 0)
        return hinged ? "on a hinge it starts with 'angular_velocity'"
                      : "it starts with 'velocity' and 'angular_velocity'";
    return hinged ? "its hinge holds it" : "hold it with 'lock', a hinge or a spring";
}

static const char *substitute_in_solid(const char *key) {
    if (strcmp(key, "restitution") == 0)
        return ". A solid rebounds as its material makes it";
    return key_find(SECTION_BODY, key, NONE)->kind == VALUE_SIGNAL
               ? ". A solid takes a [load] or a [grip]"
               : "";
}

Status body_keys_check(const Reading *reading, const Section *section, int model) {
    FOR_EACH (entry, section->entries, section->entry_count) {
        if (body_key_suits(entry->key, model))
            continue;
        if (model == MODEL_RIGID)
            return fail_at(reading->report, entry->origin,
                           "'%s' does not apply to a rigid body, so leave it out; %s", entry->key,
                           substitute_for(section, entry->key));
        if (body_key_suits(entry->key, FIRST_SOLID_MODEL))
            return fail_at(reading->report, entry->origin,
                           "'%s' applies to solids, and %s is a fluid; leave it out", entry->key,
                           section->title);
        return fail_at(reading->report, entry->origin,
                       "'%s' applies to rigid bodies; leave it out, or give %s a material with "
                       "model = rigid%s",
                       entry->key, section->title,
                       model == MODEL_FLUID ? "" : substitute_in_solid(entry->key));
    }
    return STATUS_OK;
}
