#include "sim/scene/reference.h"

#include "base/spelling.h"
#include "sim/scene/advice.h"
#include "sim/scene/presets.h"

#include <string.h>
#include <strings.h>

static WordList form_of(const Key *key) {
    WordList list = {0};
    for (const char *const *word = key->words ? key->words->available : NULL; word && *word; word++)
        word_list_add(&list, *word);
    if (key->kind == VALUE_SWITCH && !key->words)
        word_list_add(&list, "no, yes");
    if (key->kind == VALUE_FIELD || key->kind == VALUE_HISTORY)
        word_list_add(&list, key->kind == VALUE_FIELD ? "formula in x y z" : "formula in t");
    if (key->kind == VALUE_CHANGING)
        word_list_add(&list, "formula in x y z t");
    if (key->kind == VALUE_SIGNAL)
        word_list_add(&list, "formula in t, or CSV file");
    if (key->kind == VALUE_VECTOR || key->kind == VALUE_DIRECTION)
        word_list_add(&list, "vector");
    if (key->quantity != AS_NUMBER)
        word_list_add(&list, quantity_unit(key->quantity));
    if (key->range && isfinite(key->range->low))
        word_list_add(&list, key->range->wording +
                                 (key->quantity == AS_ANGLE ? strlen("of degrees, ") : 0));
    if (key->needs_3d)
        word_list_add(&list, "3-D only");
    return list;
}

static const char *default_of(const Key *key) {
    if (key->example)
        return "required";
    if (key->fallback)
        return key->fallback;
    if (key->words)
        return key->words->available[0];
    return key->kind == VALUE_SWITCH ? "no" : key->kind == VALUE_AUTOMATIC ? "automatic" : "";
}

static void print_title(FILE *stream, unsigned sections, bool markdown) {
    (void)fputs(markdown ? "\n##" : "\n", stream);
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        if (sections & BIT(kind))
            (void)fprintf(stream, markdown ? " `[%s%s]`" : "[%s%s] ", section_kind_name(kind),
                          section_is_named(kind) ? " NAME" : "");
    (void)fputs(markdown ? "\n\n| key | for | value | default | meaning |\n"
                           "| --- | --- | --- | --- | --- |\n"
                         : "\n",
                stream);
}

static void print_key(FILE *stream, SectionKind kind, const Key *key, bool markdown) {
    const WordList variants = variant_names(kind, key->variants), form = form_of(key);
    const char *fallback = default_of(key);
    if (markdown) {
        (void)fprintf(stream, "| `%s` | %s | %s | %s | %s |\n", key->name, variants.text, form.text,
                      fallback, key->meaning);
        return;
    }
    (void)fprintf(stream, "  %-21s %s\n", key->name, key->meaning);
    if (*form.text || *fallback || *variants.text)
        (void)fprintf(stream, "%24s%s%s%s%s%s%s\n", "", form.text,
                      *form.text && *fallback ? "; " : "",
                      *fallback && !key->example ? "default " : "", fallback,
                      !*variants.text           ? ""
                      : *form.text || *fallback ? "; for "
                                                : "for ",
                      variants.text);
}

static void print_presets(FILE *stream, bool markdown) {
    (void)fputs(
        markdown ? "\n## Presets\n\nA key that the section gives wins. With another `model`, the "
                   "keys that do not apply to it are left out.\n\n"
                   "| `preset` | is | gives | source |\n| --- | --- | --- | --- |\n"
                 : "\nPresets\n",
        stream);
    for (int p = 0; preset_names[p]; p++) {
        const Preset *preset = preset_at(p);
        (void)fprintf(stream, markdown ? "| `%s` | %s |" : "  %s: %s\n   ", preset_names[p],
                      preset->what);
        for (size_t k = 0; preset->entries[k][0]; k++)
            (void)fprintf(stream, "%s %s = %s", k ? "," : "", preset->entries[k][0],
                          preset->entries[k][1]);
        (void)fprintf(stream, markdown ? " | %s |\n" : "\n    Source: %s\n", preset->source);
    }
}

static unsigned sections_with(const Key *table) {
    unsigned sections = 0;
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        FOR_EACH_KEY (key, kind)
            sections |= key == table ? BIT(kind) : 0;
    return sections;
}

// Of the sections in the mask, and any other of this name. Tells whether there was any.
static bool print_keys(FILE *stream, unsigned sections, const char *name, bool markdown) {
    unsigned titled = 0;
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        FOR_EACH_KEY (key, kind) {
            const unsigned users = sections_with(*key_table);
            const bool is_repeat = users & (BIT(kind) - 1); // of a table that sections share
            if (is_repeat || (!(users & sections) && strcasecmp(key->name, name) != 0))
                continue;
            if (users != titled)
                print_title(stream, users, markdown);
            titled = users;
            print_key(stream, kind, key, markdown);
        }
    return titled != 0;
}

Status reference_print(FILE *stream, const char *topic, Report *report) {
    const bool all = strcasecmp(topic, "keys") == 0, presets = strncasecmp(topic, "preset", 6) == 0;
    unsigned sections = all ? ~0U : 0;
    Guess guess = guess_for(topic, strlen(topic));
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        sections |= strcasecmp(topic, section_kind_name(kind)) == 0 ? BIT(kind) : 0;
        guess_try(&guess, section_kind_name(kind));
    }
    const bool found = print_keys(stream, sections, topic, false);
    if (all || presets)
        print_presets(stream, false);
    if (found || presets)
        return STATUS_OK;
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        FOR_EACH_KEY (key, kind)
            guess_try(&guess, key->name);
    return fail(report, STATUS_INPUT,
                "there is no help on '%.60s'%s; name a section or a key, or try: spume help keys",
                topic, guess_suggestion(&guess).text);
}

void reference_print_markdown(FILE *stream) {
    (void)fputs(
        "# Keys\n\nEvery key of a [scene](scenes.md). `spume help KEY`, `spume help SECTION` and "
        "`spume help keys` print the same.\nA unit in the column *value* is the one assumed "
        "when none is written. [Method](method.md) tells how each\nautomatic value is chosen. "
        "`make docs` writes this page from `sim/scene/sections/`.\n",
        stream);
    print_keys(stream, ~0U, "", true);
    print_presets(stream, true);
}
