// The sections and `key = value` entries of a scene, still as text, each with its origin.
#ifndef SPUME_SIM_SCENE_DOCUMENT_H
#define SPUME_SIM_SCENE_DOCUMENT_H

#include "sim/scene/scene.h"
#include "sim/scene/text.h"

typedef enum {
    SECTION_SIMULATION,
    SECTION_OUTPUT,
    SECTION_MATERIAL, // from here on, sections have names
    SECTION_BODY,
    SECTION_WALL,
    SECTION_PROBE,
    SECTION_KINDS,
} SectionKind;

typedef struct {
    char *key; // in lower case
    char *value;
    Origin origin;
} Entry;

typedef struct {
    SectionKind kind;
    char name[NAME_SIZE];
    char title[NAME_SIZE + 16]; // "[wall tank]"
    Origin origin;
    Entry *entries;
    int entry_count;
} Section;

// No section appears twice, and no key twice in a section.
typedef struct {
    const char *path;
    Section *sections;
    int section_count;
} Document;

// Borrows `path` and the overrides. Whatever this returns, document_free releases the document.
Status document_parse(Document *document, const char *path, const char *text, Overrides overrides,
                      Report *report);
void document_free(Document *document);

int document_count(const Document *document, SectionKind kind);
// The position of the named section among those of its kind, or NONE.
int document_index(const Document *document, SectionKind kind, const char *name);

// NULL if the key is not given.
const Entry *section_entry(const Section *section, const char *key);
// Of the key, or else of the section.
Origin section_origin(const Section *section, const char *key);

#endif
