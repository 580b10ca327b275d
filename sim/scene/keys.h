// What describes a key and a kind of section, and the reading of one section by that description.
#ifndef SPUME_SIM_SCENE_KEYS_H
#define SPUME_SIM_SCENE_KEYS_H

#include "sim/input/units.h"
#include "sim/scene/document.h"

#define BIT(index) (1U << (index))
_Static_assert(SECTION_KINDS <= 32, "a mask has a bit for each kind of section");

// Where the keys of one section land. Those that a scene stores as typed go straight into its
// structs; the others wait here to be combined.
typedef struct {
    Scene scene;
#define X(NAME, name, Type, array) Type name;
    NAMED_SECTIONS(X)
#undef X

    int variant; // the section's model, ShapeKind or ProbeType
    int preset;
    int planar; // dimensions = 2
    double period[3][2];

    Shape shape;    // owned
    int mesh_plane; // a MeshPlane
    double section_at;
    bool fills_gaps;
    double angle;
    Vec3 axis, pivot, offset;
    PlaneKeys plane;
} SectionValues;

// Each kind with the type that it is stored as.
typedef enum {
    VALUE_NUMBER,    // double
    VALUE_AUTOMATIC, // double; "automatic" is AUTOMATIC
    VALUE_INTERVAL,  // double; "none" is 0
    VALUE_SCALE,     // double; a unit alone is one of it
    VALUE_SPAN,      // double[2]: low, high
    VALUE_VECTOR,    // Vec3
    VALUE_DIRECTION, // Vec3, made a unit vector
    VALUE_GRAVITY,   // Vec3; one number points down
    VALUE_SPIN,      // Vec3; in 2-D one number, about z
    VALUE_LOCATION,  // Vec3; a level probe's lacks the last axis
    VALUE_PLAN,      // Vec3, without the last axis
    VALUE_POINTS,    // Shape: its points
    VALUE_CHOICE,    // int: the position of the word
    VALUE_SWITCH,    // bool: whether it is the second word, or with no words, "yes"
    VALUE_FACES,     // unsigned
    VALUE_LOCKS,     // unsigned
    VALUE_ARRAYS,    // unsigned
    VALUE_FIELD,     // Formula in x, y, z
    VALUE_CHANGING,  // Formula in x, y, z, t
    VALUE_HISTORY,   // Formula in t
    VALUE_SIGNAL,    // Signal; signals_complete reads its file, if it names one
    VALUE_MATERIAL,  // int
    VALUE_BODY,      // int
    VALUE_HOLDER,    // int: a body, or NONE for the ground
    VALUE_JOINT,     // int
    VALUE_LINE,      // int
    VALUE_OPENING,   // int: among the inlets, and then the outlets
    VALUE_PART,      // int
    VALUE_LOADED,    // int: a part, or a grip or a joint, which count on after the parts
    VALUE_PATH,      // not stored: the section's rules read the entry, and add it to the settings
    VALUE_TEXT,      // likewise
} ValueKind;

typedef struct {
    double low, high;
    bool excludes_low, excludes_high;
    const char *wording;
} Range;

typedef struct {
    const char *const *available; // ends in NULL
} Words;

typedef struct {
    const char *name;
    ValueKind kind;
    size_t offset; // in SectionValues
    Quantity quantity;
    const Range *range;
    const Words *words;
    const char *example;  // marks a key that must be given wherever it applies
    const char *replaces; // such a key, which need not be given beside this one
    unsigned variants;    // a bit for each variant that it applies to; 0 for all
    unsigned models;      // in a [body]: likewise for the model of its material
    bool selects;         // its value is the section's variant
    bool needs_3d, needs_2d;
    bool may_name_raster;           // in place of its number; the section's rules then read that
    bool may_change;                // when a run is resumed, or else is compared by itself
    const char *fallback, *meaning; // for people; the first only where the kind does not tell it
} Key;

typedef struct {
    char *of;
    size_t length, capacity;
} Text;

// What reading a value depends on.
typedef struct {
    const Document *document;
    int dimensions;
    double end_time; // or 0 if it is wrong
    Report *report;
    Problems *problems;
    Text *settings, *files; // for the scene
    const Ranks *ranks;
} Reading;

static inline Quantity key_quantity(const Key *key, const Reading *reading) {
    return key->quantity == AS_FLOW && reading->dimensions == 2 ? AS_PLANAR_FLOW : key->quantity;
}

// Only `keys` and `add` must be given. A section with a mistake keeps its place in the scene's
// array, zeroed; `link` and `release` are called for it too.
typedef struct {
    const Key *const *keys; // tables, up to NULL, each of which ends in a zeroed row
    void (*set_defaults)(const Reading *reading, SectionValues *values);
    // Applies the rules that join its keys, and stores it in the scene, at section->position.
    Status (*add)(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene);
    // Applies the rules that join it to other sections, once all have been added.
    Status (*link)(const Reading *reading, const Section *section, Scene *scene);
    void (*release)(Scene *scene, int position);
} SectionType;

const SectionType *section_type(SectionKind kind);

#define FOR_EACH_KEY(key, kind)                                                                    \
    for (const Key *const *key##_table = section_type(kind)->keys; *key##_table; key##_table++)    \
        for (const Key *key = *key##_table; key->name; key++)

// NULL if this kind of section has no such key. Prefers the row for `variant`, which may be NONE.
const Key *key_find(SectionKind kind, const char *name, int variant);

// Stores every entry of `section` in `values`, which holds the defaults. Keys that are unknown,
// missing, wrong or out of place go to the problems.
Status keys_read_section(const Reading *reading, const Section *section, SectionValues *values);

// Reads the keys that other sections depend on. False if the value of 'dimensions' is wrong.
bool keys_read_dimensions(Reading *reading, const Section *simulation);

#endif
