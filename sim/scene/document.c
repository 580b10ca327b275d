// inih splits `key = value`. It has a short line buffer, takes indentation for a continuation and
// reports neither line numbers nor empty sections, so it is fed one cleaned line at a time.
#include "sim/scene/document.h"

#include "base/memory.h"

#include <ctype.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SECTIONS = 10000, MAX_ENTRIES = 100 };

static const char *const kind_names[SECTION_KINDS] = {"simulation", "output", "material",
                                                      "body",       "wall",   "probe"};
static const char *const unavailable_kinds[] = {"absorber", "grid"};

static Section *find_section(const Document *document, SectionKind kind, const char *name) {
    for (int i = 0; i < document->section_count; i++)
        if (document->sections[i].kind == kind && strcmp(document->sections[i].name, name) == 0)
            return &document->sections[i];
    return NULL;
}

static Entry *find_entry(const Section *section, const char *key) {
    for (int i = 0; i < section->entry_count; i++)
        if (strcmp(section->entries[i].key, key) == 0)
            return &section->entries[i];
    return NULL;
}

// The bytes of the letter at `text`, or 0. Well-formed UTF-8 from U+00C0 on counts as letters.
static int letter_length(const char *text) {
    const unsigned char lead = (unsigned char)*text;
    if (lead < 0xc3 || lead > 0xf4)
        return lead < 0x80 && isalpha(lead);
    const int length = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    for (int i = 1; i < length; i++)
        if (((unsigned char)text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

// Names reach CSV headers and JSON, where these characters need no quoting.
static bool is_plain_name(const char *name) {
    if (!letter_length(name))
        return false;
    while (*name) {
        const int length = strchr("0123456789_-.", *name) ? 1 : letter_length(name);
        if (!length)
            return false;
        name += length;
    }
    return true;
}

static Status identify_section(SectionKind *kind, char *word, const char *name, Origin origin,
                               Report *report) {
    text_lower(word);
    for (size_t i = 0; i < COUNT_OF(unavailable_kinds); i++)
        if (strcmp(word, unavailable_kinds[i]) == 0)
            return fail_at(report, origin, "[%s] sections are not available in this version", word);
    *kind = SECTION_SIMULATION;
    while (*kind < SECTION_KINDS && strcmp(word, kind_names[*kind]) != 0)
        ++*kind;
    if (*kind == SECTION_KINDS)
        return fail_at(report, origin,
                       "unknown section [%.60s]; use [simulation], [output], [material NAME], "
                       "[body NAME], [wall NAME] or [probe NAME]",
                       word);
    if (*kind < SECTION_MATERIAL)
        return *name ? fail_at(report, origin, "[%s] takes no name", word) : STATUS_OK;
    if (!*name)
        return fail_at(report, origin,
                       origin.override ? "a %s needs a name, as in %s.NAME.KEY=VALUE"
                                       : "a %s needs a name, as in [%s NAME]",
                       word, word);
    if (strlen(name) >= NAME_SIZE)
        return fail_at(report, origin, "the name is too long; use at most %d bytes", NAME_SIZE - 1);
    if (!is_plain_name(name))
        return fail_at(report, origin,
                       "'%s' cannot be a name; begin with a letter, and use only letters (in "
                       "UTF-8), digits, '_', '-' and '.'",
                       name);
    return STATUS_OK;
}

static Status add_section(Document *document, SectionKind kind, const char *name, Origin origin,
                          Report *report) {
    if (document->section_count == MAX_SECTIONS)
        return fail_at(report, origin, "too many sections; a scene may have %d", MAX_SECTIONS);
    Section *grown =
        reallocate(document->sections, (size_t)document->section_count + 1, sizeof *grown, report);
    if (!grown)
        return STATUS_RESOURCE;
    document->sections = grown;
    Section *section = &grown[document->section_count++];
    *section = (Section){.kind = kind, .origin = origin};
    (void)snprintf(section->name, sizeof section->name, "%s", name);
    (void)snprintf(section->title, sizeof section->title, "[%s%s%s]", kind_names[kind],
                   *name ? " " : "", name);
    return STATUS_OK;
}

// An override replaces an earlier value; a line of the file may not.
static Status set_entry(Section *section, char *key, char *value, Origin origin, Report *report) {
    Entry *entry = find_entry(section, text_lower(key));
    if (entry && !origin.override)
        return fail_at(report, origin, "'%.60s' is already set on line %d; give it once in %s", key,
                       entry->origin.line, section->title);
    if (!entry) {
        if (section->entry_count == MAX_ENTRIES)
            return fail_at(report, origin, "%s has too many keys; no section takes over %d",
                           section->title, MAX_ENTRIES);
        Entry *grown =
            reallocate(section->entries, (size_t)section->entry_count + 1, sizeof *grown, report);
        if (!grown)
            return STATUS_RESOURCE;
        section->entries = grown;
        entry = &grown[section->entry_count++];
        *entry = (Entry){0};
        TRY(text_copy(&entry->key, key, report));
    }
    entry->origin = origin;
    free(entry->value);
    return text_copy(&entry->value, text_unquote(value), report);
}

typedef struct {
    Document *document;
    char *rest;    // the text that is still to be read
    char *pending; // the whole of the line that inih is parsing, until it yields an entry
    Origin origin;
    Status status;
    Report *report;
} Reader;

static char *strip_comment(char *line) {
    for (char *c = line; *c; c++) {
        char *closing = *c == '"' ? strchr(c + 1, '"') : NULL;
        if (closing) {
            c = closing;
        } else if (*c == ';' || *c == '#') {
            *c = '\0';
            break;
        }
    }
    return text_trim(line);
}

static Status read_header(Reader *reader, char *line) {
    char *closing = strchr(line, ']');
    if (!closing || closing[1])
        return fail_at(reader->report, reader->origin,
                       "a section header stands alone between brackets, as in [body drop]");
    *closing = '\0';
    char *word = text_trim(line + 1), *name = word + strcspn(word, " \t");
    if (*name)
        *name++ = '\0';
    name = text_unquote(name);
    SectionKind kind = SECTION_SIMULATION;
    TRY(identify_section(&kind, word, name, reader->origin, reader->report));
    const Section *earlier = find_section(reader->document, kind, name);
    if (earlier)
        return fail_at(reader->report, reader->origin,
                       "%s already begins on line %d; give each section once", earlier->title,
                       earlier->origin.line);
    return add_section(reader->document, kind, name, reader->origin, reader->report);
}

static char *feed_line(char *buffer, int size, void *context) {
    Reader *reader = context;
    if (reader->pending)
        reader->status = fail_at(reader->report, reader->origin,
                                 "expected 'key = value' or a [section], not '%.60s'; a value "
                                 "stays on one line, and a comment begins with ; or #",
                                 reader->pending);
    while (reader->status == STATUS_OK && reader->rest) {
        char *line = strip_comment(text_split(&reader->rest, '\n'));
        reader->origin.line++;
        if (*line == '[') {
            reader->status = read_header(reader, line);
        } else if (*line) {
            reader->pending = line;
            (void)snprintf(buffer, (size_t)size, "%.*s\n", size - 3, line);
            return buffer;
        }
    }
    return NULL;
}

static int take_entry(void *context, const char *section, const char *key, const char *cut_value) {
    (void)section;
    (void)cut_value;
    Reader *reader = context;
    Document *document = reader->document;
    // The value comes from our own line, since inih saw only as much as fits its buffer.
    char *line = reader->pending, *separator = strpbrk(line + strlen(key), "=:");
    if (!*key || !separator)
        return 0;
    reader->pending = NULL;
    line[strlen(key)] = '\0';
    if (document->section_count == 0)
        reader->status =
            fail_at(reader->report, reader->origin,
                    "'%.60s' is in no section; put a header such as [simulation] above it", line);
    else
        reader->status = set_entry(&document->sections[document->section_count - 1], line,
                                   separator + 1, reader->origin, reader->report);
    return reader->status == STATUS_OK;
}

// `text` is "kind.key=value" or "kind.name.key=value", where the name may hold dots.
static Status apply_override(Document *document, char *text, Origin origin, Report *report) {
    char *value = text, *word = text_trim(text_split(&value, '='));
    char *first_dot = strchr(word, '.'), *last_dot = strrchr(word, '.');
    if (!value || !first_dot || !last_dot)
        return fail_at(report, origin,
                       "expected SECTION.KEY=VALUE, such as simulation.spacing=0.01 or "
                       "material.water.density=998");
    *first_dot = *last_dot = '\0';
    const char *name = first_dot == last_dot ? "" : first_dot + 1;
    SectionKind kind = SECTION_SIMULATION;
    TRY(identify_section(&kind, word, name, origin, report));
    Section *section = find_section(document, kind, name);
    if (!section) {
        TRY(add_section(document, kind, name, origin, report));
        section = &document->sections[document->section_count - 1];
    }
    return set_entry(section, last_dot + 1, value, origin, report);
}

Status document_parse(Document *document, const char *path, const char *text, Overrides overrides,
                      Report *report) {
    *document = (Document){.path = path};
    char *copy = NULL;
    TRY(text_copy(&copy, text, report));
    Reader reader = {.document = document, .rest = copy, .origin.path = path, .report = report};
    const int outcome = ini_parse_stream(feed_line, &reader, take_entry, &reader);
    free(copy);
    TRY(reader.status);
    if (outcome != 0)
        return fail_at(report, reader.origin, "expected 'key = value' or a [section]");

    for (size_t i = 0; i < overrides.count; i++) {
        TRY(text_copy(&copy, overrides.items[i], report));
        const Origin origin = {.path = path, .override = overrides.items[i]};
        const Status status = apply_override(document, copy, origin, report);
        free(copy);
        TRY(status);
    }
    return STATUS_OK;
}

void document_free(Document *document) {
    for (int i = 0; i < document->section_count; i++) {
        Section *section = &document->sections[i];
        for (int k = 0; k < section->entry_count; k++) {
            free(section->entries[k].key);
            free(section->entries[k].value);
        }
        free(section->entries);
    }
    free(document->sections);
    *document = (Document){0};
}

int document_count(const Document *document, SectionKind kind) {
    int count = 0;
    for (int i = 0; i < document->section_count; i++)
        count += document->sections[i].kind == kind;
    return count;
}

int document_index(const Document *document, SectionKind kind, const char *name) {
    int index = 0;
    for (int i = 0; i < document->section_count; i++) {
        if (document->sections[i].kind != kind)
            continue;
        if (strcmp(document->sections[i].name, name) == 0)
            return index;
        index++;
    }
    return NONE;
}

const Entry *section_entry(const Section *section, const char *key) {
    return find_entry(section, key);
}

Origin section_origin(const Section *section, const char *key) {
    const Entry *entry = find_entry(section, key);
    return entry ? entry->origin : section->origin;
}
