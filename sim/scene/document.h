// The sections and `key = value` entries of a scene, still as text, each with its origin.
#ifndef SPUME_SIM_SCENE_DOCUMENT_H
#define SPUME_SIM_SCENE_DOCUMENT_H

#include "sim/input/problems.h"
#include "sim/input/text.h"
#include "sim/scene/scene.h"

typedef enum {
#define X(NAME, ...) SECTION_##NAME,
    SINGLE_SECTIONS(X) NAMED_SECTIONS(X)
#undef X
        SECTION_KINDS,
} SectionKind;

static inline bool section_is_named(SectionKind kind) {
    return kind >= SECTION_MATERIAL;
}

const char *section_kind_name(SectionKind kind);

enum { MOST_ENTRIES = 100 }; // in a section

typedef struct {
    const char *key; // in lower case
    const char *value;
    Origin origin;
} Entry;

typedef struct {
    SectionKind kind;
    char name[NAME_SIZE];
    char title[NAME_SIZE + 16]; // "[wall tank]"
    Origin origin;
    Entry *entries;
    int entry_count;
    bool is_region;    // a probe's keys of a shape, which are read as an absorber's are
    bool has_bad_line; // which may have been meant as any key
    int position;      // among those of its kind
    int link;          // to the next section in its bucket
} Section;

typedef struct {
    int *indices;
    int count;
    size_t capacity;
} SectionList;

// No section appears twice, and no key twice in a section.
typedef struct {
    const char *path;
    Section *sections;
    int section_count;
    size_t capacity;
    SectionList of_kind[SECTION_KINDS];
    int *buckets;        // by the hash of a name, a link: a section's index plus 1, or 0 for none
    bool has_bad_header; // which may have been meant as any section
} Document;

// Borrows `path` and the overrides, and leaves out the lines with mistakes. Whatever this returns,
// document_free releases the document.
Status document_parse(Document *document, const char *path, const char *text, Overrides overrides,
                      Problems *problems);
void document_free(Document *document);

int document_count(const Document *document, SectionKind kind);
const Section *document_at(const Document *document, SectionKind kind, int position);
// NULL if there is none. A name in other letter case will do, if it fits only one.
const Section *document_find(const Document *document, SectionKind kind, const char *name);
// The position of that section among those of its kind, or NONE.
int document_index(const Document *document, SectionKind kind, const char *name);

// NULL if the key is not given.
const Entry *section_entry(const Section *section, const char *key);
// Of the key, or else of the section.
Origin section_origin(const Section *section, const char *key);

#endif
