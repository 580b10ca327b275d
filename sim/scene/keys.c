#include "sim/scene/keys.h"

#include "base/spelling.h"
#include "sim/scene/advice.h"
#include "sim/scene/presets.h"
#include "sim/scene/values.h"

#include <string.h>

// The reading of one section.
typedef struct {
    const Reading *reading;
    const Section *section;
    SectionValues *values;
    const Key *selector;             // or NULL
    int variant;                     // NONE while it is not known
    const Preset *preset;            // or NULL
    const char *meant[MOST_ENTRIES]; // the keys that misspelt ones were taken for
    int meant_count;
} SectionReader;

#define X(NAME, name, ...) extern const SectionType name##_section;
SINGLE_SECTIONS(X)
NAMED_SECTIONS(X)
#undef X

const SectionType *section_type(SectionKind kind) {
#define X(NAME, name, ...) &name##_section,
    static const SectionType *const types[] = {SINGLE_SECTIONS(X) NAMED_SECTIONS(X)};
#undef X
    return types[kind];
}

static bool suits(const Key *key, int variant) {
    return !key->variants || variant == NONE || (key->variants & BIT(variant));
}

const Key *key_find(SectionKind kind, const char *name, int variant) {
    const Key *found = NULL;
    FOR_EACH_KEY (key, kind)
        if (strcmp(key->name, name) == 0 && (!found || suits(key, variant)))
            found = key;
    return found;
}

static bool is_offered(const SectionReader *reader, const Key *key) {
    return (!key->needs_3d || reader->reading->dimensions == 3) && suits(key, reader->variant) &&
           key == key_find(reader->section->kind, key->name, reader->variant);
}

// A body takes only the keys that suit its material.
static bool is_advisable(const SectionReader *reader, const Key *key) {
    return is_offered(reader, key) && (reader->reading->dimensions == 2 || !key->needs_2d) &&
           (!key->models ||
            body_key_suits(key->name, section_model(reader->reading, reader->section)));
}

static WordList list_keys(const SectionReader *reader) {
    WordList list = {0};
    FOR_EACH_KEY (key, reader->section->kind)
        if (is_advisable(reader, key))
            word_list_add(&list, key->name);
    return list;
}

static Status refuse_unknown(SectionReader *reader, const Entry *entry) {
    Report *report = reader->reading->report;
    const Section *section = reader->section;
    TRY(refuse_misplaced(reader->reading, section, entry));
    Guess guess = guess_for(entry->key, strlen(entry->key));
    FOR_EACH_KEY (key, reader->section->kind)
        if (is_advisable(reader, key))
            guess_try(&guess, key->name);
    if (!guess.nearest)
        return fail_at(report, entry->origin, "unknown key '%.60s'; %s takes %s", entry->key,
                       section->title, list_keys(reader).text);
    reader->meant[reader->meant_count++] = guess.nearest;
    return fail_at(report, entry->origin, "unknown key '%.60s' in %s%s", entry->key, section->title,
                   guess_suggestion(&guess).text);
}

static Status read_entry(SectionReader *reader, const Entry *entry) {
    const Reading *reading = reader->reading;
    const Key *key = key_find(reader->section->kind, entry->key, reader->variant);
    if (!key)
        return refuse_unknown(reader, entry);
    if (key->needs_3d && reading->dimensions == 2)
        return refuse_in_plane(reading, entry);
    if (!suits(key, reader->variant) && reader->section->kind == SECTION_MATERIAL &&
        strcmp(key->name, "porosity") == 0)
        return fail_at(
            reading->report, entry->origin,
            "water enters only a soil of model = mohr_coulomb, and %s has model = %s; give it "
            "that model, or leave 'porosity' out",
            reader->section->title, reader->selector->words->available[reader->variant]);
    if (!suits(key, reader->variant))
        return fail_at(reading->report, entry->origin,
                       "'%s' does not apply to %s = %s; leave it out. %s takes %s", key->name,
                       reader->selector->name, reader->selector->words->available[reader->variant],
                       reader->section->title, list_keys(reader).text);
    const bool depends_on_variant = key->kind == VALUE_LOCATION;
    return depends_on_variant && reader->variant == NONE
               ? STATUS_OK
               : value_read(reading, key, entry, reader->values);
}

// What the section gives for a key, or else its preset. The value is NULL if neither does.
static Entry entry_for(const SectionReader *reader, const char *name) {
    const Entry *given = section_entry(reader->section, name);
    if (given)
        return *given;
    for (size_t k = 0; reader->preset && reader->preset->entries[k][0]; k++)
        if (strcmp(reader->preset->entries[k][0], name) == 0)
            return (Entry){name, reader->preset->entries[k][1],
                           section_origin(reader->section, "preset")};
    return (Entry){0};
}

// Reads the keys that tell what the others mean. Their mistakes are reported with the others'.
static void look_ahead(SectionReader *reader) {
    const Entry preset = entry_for(reader, "preset");
    if (preset.value && reader->section->kind == SECTION_MATERIAL &&
        read_entry(reader, &preset) == STATUS_OK)
        reader->preset = preset_at(reader->values->preset);
    reader->selector = key_selector(reader->section->kind);
    const Entry choice = reader->selector ? entry_for(reader, reader->selector->name) : (Entry){0};
    if (choice.value && read_entry(reader, &choice) == STATUS_OK)
        reader->variant = reader->values->variant;
}

static bool was_attempted(const SectionReader *reader, const Key *key) {
    for (int k = 0; k < reader->meant_count; k++)
        if (reader->meant[k] == key->name || strcmp(reader->meant[k], "preset") == 0)
            return true;
    return reader->section->has_bad_line ||
           (!reader->preset && section_entry(reader->section, "preset"));
}

static bool is_replaced(const Section *section, const Key *key) {
    FOR_EACH_KEY (other, section->kind)
        if (other->replaces && strcmp(other->replaces, key->name) == 0 &&
            section_entry(section, other->name))
            return true;
    return false;
}

static Status fill_in(SectionReader *reader, const Key *key) {
    const Section *section = reader->section;
    const Entry entry = entry_for(reader, key->name);
    if (entry.value)
        return read_entry(reader, &entry);
    if (!key->example || was_attempted(reader, key) || is_replaced(section, key))
        return STATUS_OK;
    if (section->origin.override)
        return fail_at(reader->reading->report, section->origin,
                       "the scene has no %s, and a new one would need '%s'", section->title,
                       key->name);
    return fail_at(reader->reading->report, section->origin,
                   "%s lacks '%s'; add a line such as %s = %s", section->title, key->name,
                   key->name, key->example);
}

Status keys_read_section(const Reading *reading, const Section *section, SectionValues *values) {
    SectionReader reader = {
        .reading = reading, .section = section, .values = values, .variant = NONE};
    look_ahead(&reader);
    const bool reads_region =
        section->kind == SECTION_PROBE && probe_type_is(reader.variant, PROBE_IN_REGION);
    FOR_EACH (entry, section->entries, reads_region ? 0 : section->entry_count)
        TRY(problems_take(reading->problems, entry->origin.line, read_entry(&reader, entry)));
    FOR_EACH_KEY (key, section->kind)
        if (is_offered(&reader, key) && !(key->variants && reader.variant == NONE) &&
            !section_entry(section, key->name))
            TRY(problems_take(reading->problems, section->origin.line, fill_in(&reader, key)));
    return STATUS_OK;
}

bool keys_read_dimensions(Reading *reading, const Section *simulation) {
    SectionValues values = {0};
    const Key *key = key_find(SECTION_SIMULATION, "dimensions", NONE);
    bool known = true;
    FOR_EACH (entry, simulation->entries, simulation->entry_count) {
        Guess guess = guess_for(entry->key, strlen(entry->key));
        guess_try(&guess, key->name);
        if (guess.nearest) // A misspelt one is an error, but need not make one of every vector.
            known = value_read(reading, key, entry, &values) == STATUS_OK;
    }
    const Entry *end = section_entry(simulation, "end_time");
    if (end && value_read(reading, key_find(SECTION_SIMULATION, end->key, NONE), end, &values) ==
                   STATUS_OK)
        reading->end_time = values.scene.end_time;
    reading->dimensions = values.planar ? 2 : 3;
    return known;
}
