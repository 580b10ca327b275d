#define _DEFAULT_SOURCE // NOLINT: the C library's own name, for realpath
#include "sim/scene/settings.h"

#include "base/memory.h"
#include "output/number.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

typedef struct {
    char text[4 * NUMBER_SIZE + NAME_SIZE];
} Value;

static Status append(const Reading *reading, const char *text) {
    Text *all = reading->settings;
    for (; *text; text++) {
        TRY(MAKE_ROOM(all->of, all->length + 1, &all->capacity, reading->report));
        all->of[all->length++] = *text;
        all->of[all->length] = '\0';
    }
    return STATUS_OK;
}

Status settings_add_line(const Reading *reading, const Section *section, const char *key,
                         const char *value) {
    const char *const pieces[] = {
        section_kind_name(section->is_region ? SECTION_PROBE : section->kind),
        *section->name ? "." : "",
        section->name,
        *key ? "." : "",
        key,
        " = ",
        value,
        "\n"};
    for (size_t k = 0; k < COUNT_OF(pieces); k++)
        TRY(append(reading, pieces[k]));
    return STATUS_OK;
}

static Value numbers_text(const double *numbers, int count) {
    Value value = {""};
    char *end = value.text, number[NUMBER_SIZE];
    for (int k = 0; k < count; k++)
        end = stpcpy(k ? stpcpy(end, " ") : end, number_from_double(number, numbers[k] + 0.0));
    return value;
}

static Value digest_text(size_t bytes, unsigned long checksum) {
    Value value;
    (void)snprintf(value.text, sizeof value.text, "%zu bytes with the checksum %08lx", bytes,
                   checksum);
    return value;
}

// In lower case and without spaces; by its checksum if it is long.
static Value formula_text(const char *text) {
    Value value = {""};
    unsigned long checksum = 0;
    size_t length = 0;
    for (; *text; text++) {
        char letter[2] = {*text};
        if (is_space(*text))
            continue;
        checksum = crc32_z(checksum, (const unsigned char *)text_lower(letter), 1);
        if (++length < sizeof value.text)
            value.text[length - 1] = *letter;
    }
    if (length >= sizeof value.text)
        (void)snprintf(value.text, sizeof value.text, "a formula with the checksum %08lx",
                       checksum);
    return value;
}

// A part counts on from the bodies into the walls, the grips and the joints.
static const char *name_at(const Document *document, SectionKind kind, int position) {
    for (; kind <= SECTION_LINE && position >= 0; position -= document_count(document, kind++))
        if (position < document_count(document, kind))
            return document_at(document, kind, position)->name;
    return "";
}

static Value value_text(const Reading *reading, const Section *section, const Key *key,
                        const SectionValues *values) {
    const void *stored = (const char *)values + key->offset;
    const Shape *shape = stored;
    const char *word = "";
    switch (key->kind) {
    case VALUE_NUMBER:
    case VALUE_AUTOMATIC:
    case VALUE_INTERVAL:
    case VALUE_SCALE:
    case VALUE_SPAN:
        return numbers_text(stored, key->kind == VALUE_SPAN ? 2 : 1);
    case VALUE_VECTOR:
    case VALUE_DIRECTION:
    case VALUE_GRAVITY:
    case VALUE_LOCATION:
    case VALUE_PLAN:
    case VALUE_SPIN:
        return numbers_text(stored, key->kind == VALUE_SPIN ? 3 : reading->dimensions);
    case VALUE_POINTS: {
        const size_t bytes = shape->point_count * sizeof *shape->points;
        return digest_text(bytes, crc32_z(0, (const Bytef *)shape->points, bytes));
    }
    case VALUE_FACES:
    case VALUE_LOCKS:
    case VALUE_ARRAYS:
        return numbers_text((double[]){*(const unsigned *)stored}, 1);
    case VALUE_FIELD:
    case VALUE_CHANGING:
    case VALUE_HISTORY:
    case VALUE_SIGNAL: { // which begins with its Formula. Two keys may share one.
        const Entry *entry = section_entry(section, key->name);
        return formula_text(entry && ((const Formula *)stored)->length ? entry->value : "");
    }
    case VALUE_CHOICE:
        word = key->words->available[*(const int *)stored];
        break;
    case VALUE_SWITCH:
        word = key->words              ? key->words->available[*(const bool *)stored]
               : *(const bool *)stored ? "yes"
                                       : "no";
        break;
    case VALUE_MATERIAL:
    case VALUE_BODY:
    case VALUE_HOLDER:
    case VALUE_JOINT:
    case VALUE_LINE:
    case VALUE_OPENING:
    case VALUE_PART:
    case VALUE_LOADED:
        word = name_at(reading->document,
                       key->kind == VALUE_MATERIAL  ? SECTION_MATERIAL
                       : key->kind == VALUE_OPENING ? SECTION_INLET
                       : key->kind == VALUE_JOINT   ? SECTION_JOINT
                       : key->kind == VALUE_LINE    ? SECTION_LINE
                                                    : SECTION_BODY,
                       *(const int *)stored);
        break;
    case VALUE_PATH:
    case VALUE_TEXT:
        break;
    }
    Value value;
    (void)snprintf(value.text, sizeof value.text, "%s", word);
    return value;
}

Status settings_add_section(const Reading *reading, const Section *section,
                            const SectionValues *values, const SectionValues *defaults) {
    if (section->kind > SECTION_MATERIAL &&
        !section->is_region) { // Their order sets the ids and the columns.
        char place[32];
        (void)snprintf(place, sizeof place, "number %d", section->position + 1);
        TRY(settings_add_line(reading, section, "", place));
    }
    FOR_EACH_KEY (key, section->kind) {
        if (key->may_change || (key->variants && !(key->variants & BIT(values->variant))))
            continue;
        const Value value = value_text(reading, section, key, values);
        // A pivot's default is no fixed point, and a model's defaults are filled in later.
        const bool given = section_entry(section, key->name) != NULL;
        const bool is_default =
            key->example ? false
            : given && strstr(key->name, "pivot")
                ? false
                : strcmp(value.text, value_text(reading, section, key, defaults).text) == 0 ||
                      (key->fallback && strcmp(value.text, key->fallback) == 0);
        if (!is_default && *value.text)
            TRY(settings_add_line(reading, section, key->name, value.text));
    }
    return STATUS_OK;
}

static Status add_path(const Reading *reading, const char *path) {
    Text *all = reading->files;
    for (size_t k = 0, size = strlen(path) + 1; k < size; k++) {
        TRY(MAKE_ROOM(all->of, all->length, &all->capacity, reading->report));
        all->of[all->length++] = path[k];
    }
    return STATUS_OK;
}

Status settings_add_file(const Reading *reading, const Section *section, const char *key,
                         const InputFile *file) {
    unsigned long checksum = 0;
    char resolved[PATH_MAX];
    TRY(add_path(reading, file->path));
    if (realpath(file->path, resolved))
        TRY(add_path(reading, resolved));
    TRY(input_checksum(file, &checksum, reading->report));
    return settings_add_line(reading, section, key, digest_text(file->size, checksum).text);
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

// The value on the line of `lines` that has the same key as `line`, or NULL. Begins at `*hint`.
static const char *value_in(const char *lines, const char **hint, const char *line) {
    const size_t length = strcspn(line, "=") + 2;
    for (int round = 0; round < 2; round++, *hint = lines)
        for (; **hint; *hint = next_line(*hint))
            if (strncmp(*hint, line, length) == 0)
                return *hint + length;
    return NULL;
}

Status settings_compare(const char *earlier, const char *now, const char *then, Report *report) {
    static const char absent[] = "not given";
    for (int side = 0; side < 2; side++) {
        const char *others = side ? now : earlier, *hint = others;
        for (const char *line = side ? earlier : now; *line; line = next_line(line)) {
            const size_t key = strcspn(line, " \n");
            const char *own = line + key + strspn(line + key, " ="),
                       *other = value_in(others, &hint, line);
            if (other && strncmp(own, other, strcspn(own, "\n") + 1) == 0)
                continue;
            const char *was = side    ? own
                              : other ? other
                                      : absent,
                       *is = !side   ? own
                             : other ? other
                                     : absent;
            return fail(report, STATUS_INPUT, "%.*s is %.*s, but was %.*s in %s", (int)key, line,
                        (int)strcspn(is, "\n"), is, (int)strcspn(was, "\n"), was, then);
        }
    }
    return STATUS_OK;
}
