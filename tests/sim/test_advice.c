// Puts every key into every section and variant, and then does what the messages say.
#include "sim/scene/advice.h"
#include "sim/scene/values.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

enum { MOST_LINES = 40, MOST_STEPS = 30, TEXT_SIZE = 4096 };

typedef struct {
    SectionKind kind;
    const char *key, *value;
    bool is_advised; // a message asked for it here
} TextLine;

// A scene with up to one section of each kind, and two more bodies for those to name.
typedef struct {
    int dimensions, count;
    TextLine lines[MOST_LINES * SECTION_KINDS];
    char text[TEXT_SIZE];
} Sketch;

static char folder[PATH_SIZE], scene_path[PATH_SIZE];
static Report heard;

static TextLine *line_of(Sketch *sketch, SectionKind kind, const char *key) {
    FOR_EACH (line, sketch->lines, sketch->count)
        if (line->kind == kind && strcmp(line->key, key) == 0)
            return line;
    return NULL;
}

static bool has_section(const Sketch *sketch, SectionKind kind) {
    FOR_EACH (line, sketch->lines, sketch->count)
        if (line->kind == kind)
            return true;
    return false;
}

static void put(Sketch *sketch, TextLine line) {
    TextLine *earlier = line_of(sketch, line.kind, line.key);
    assert_true(sketch->count < (int)COUNT_OF(sketch->lines));
    *(earlier ? earlier : &sketch->lines[sketch->count++]) = line;
}

static int variant_of(Sketch *sketch, SectionKind kind) {
    const Key *selector = key_selector(kind);
    const TextLine *line = selector ? line_of(sketch, kind, selector->name) : NULL;
    return line ? word_index(selector->words->available, line->value) : NONE;
}

static const char *sound_number(const Key *key) {
    static const char *const chosen[][2] = {
        {"inner_radius", "0.01"}, {"smoothing", "1.5"}, {"wave_period", "1"},
        {"wave_gamma", "2"},      {"wave_seed", "2"},   {"segments", "8"},
        {"seabed", "-1"},         {"digits", "3"},      {"gamma", "1.3"}};
    FOR_EACH (pair, chosen, COUNT_OF(chosen))
        if (strcmp(key->name, (*pair)[0]) == 0)
            return (*pair)[1];
    return key->example ? key->example : "0.1";
}

static bool has_plane(Sketch *sketch, SectionKind kind) {
    return kind == SECTION_INLET || kind == SECTION_OUTLET ||
           (kind == SECTION_PROBE && probe_type_is(variant_of(sketch, kind), PROBE_ON_PLANE));
}

// A value with which nothing is wrong.
static const char *sound_value(Sketch *sketch, SectionKind kind, const Key *key) {
    const bool flat = sketch->dimensions == 2;
    const bool is_low = strstr(key->name, "min") || strcmp(key->name, "from") == 0;
    switch (key->kind) {
    case VALUE_SPAN:
        return "0 1";
    case VALUE_LOCATION:
        if (probe_type_is(variant_of(sketch, kind), PROBE_VERTICAL))
            return flat ? "0" : "0 0";
        return flat ? "0 0" : "0 0 0";
    case VALUE_VECTOR:
    case VALUE_DIRECTION:
        if (strcmp(key->name, "to") == 0 || strcmp(key->name, "normal") == 0)
            return flat ? "1 0" : "1 0 0";
        if (strcmp(key->name, "max") == 0 && has_plane(sketch, kind))
            return flat ? "0 1" : "0 1 1";
        return is_low ? (flat ? "0 0" : "0 0 0") : flat ? "1 1" : "1 1 1";
    case VALUE_PLAN:
        return is_low ? (flat ? "0" : "0 0") : flat ? "1" : "1 1";
    case VALUE_SPIN:
        return flat ? "1" : "1 1 1";
    case VALUE_CHOICE:
        return key->words->available[0];
    case VALUE_SWITCH:
        return key->words ? key->words->available[strcmp(key->name, "geometry") != 0] : "yes";
    case VALUE_FACES:
        return "x+";
    case VALUE_LOCKS:
        return "x";
    case VALUE_ARRAYS:
        return "default";
    case VALUE_MATERIAL:
        return has_plane(sketch, kind) ? "wet" : "material";
    case VALUE_OPENING:
        return "feed";
    case VALUE_BODY:
        return kind == SECTION_JOINT ? "float" : "other";
    case VALUE_HOLDER:
        return "ground";
    case VALUE_LINE:
        return "rope";
    case VALUE_JOINT:
        return "rail";
    case VALUE_PART:
    case VALUE_LOADED:
        if (kind == SECTION_PROBE && (probe_type_is(variant_of(sketch, kind), PROBE_OF_SHORE) ||
                                      variant_of(sketch, kind) == PROBE_TYPE_heat))
            return "rock";
        return kind == SECTION_GRIP || kind == SECTION_LOAD ? "other" : "float";
    case VALUE_TEXT:
        return strcmp(key->name, "shape") == 0        ? "box"
               : kind == SECTION_MATERIAL             ? "water"
               : kind == SECTION_OUTPUT               ? "body"
               : strcmp(key->name, "wave_focus") == 0 ? "1 10"
                                                      : "time move_x turn";
    case VALUE_PATH:
        return strcmp(key->name, "motion") == 0            ? "motion.csv"
               : strcmp(key->name, "hardening") == 0       ? "hardening.csv"
               : variant_of(sketch, kind) == SHAPE_TERRAIN ? "ground.xyz"
               : variant_of(sketch, kind) == SHAPE_POINTS  ? "points.csv"
                                                           : "cube.obj";
    default:
        return sound_number(key);
    }
}

static const Key *key_named(const char *name, size_t length) {
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        FOR_EACH_KEY (key, kind)
            if (strlen(key->name) == length && strncmp(key->name, name, length) == 0)
                return key;
    fail_with("this names no key '%.*s': %s", (int)length, name, heard.message);
    return NULL;
}

static void put_key(Sketch *sketch, SectionKind kind, const Key *key, bool is_advised) {
    const Key *own = key_find(kind, key->name, variant_of(sketch, kind));
    key = own ? own : key;
    put(sketch, (TextLine){kind, key->name, sound_value(sketch, kind, key), is_advised});
}

// Replaces the section by the least one of this variant.
static void start_section(Sketch *sketch, SectionKind kind, int variant) {
    int kept = 0;
    FOR_EACH (line, sketch->lines, sketch->count)
        if (line->kind != kind)
            sketch->lines[kept++] = *line;
    sketch->count = kept;
    const Key *selector = key_selector(kind);
    if (selector)
        put(sketch, (TextLine){kind, selector->name, selector->words->available[variant], false});
    FOR_EACH_KEY (key, kind)
        if (key->example && !key->selects && (!key->variants || (key->variants & BIT(variant))) &&
            (!key->needs_3d || sketch->dimensions == 3))
            put_key(sketch, kind, key, false);
    if (kind == SECTION_PROBE && probe_type_is(variant, PROBE_AT_OR_OF))
        put(sketch, (TextLine){kind, "of", "float", false});
    if (has_plane(sketch, kind) ||
        (kind == SECTION_PROBE && probe_type_is(variant, PROBE_IN_REGION))) {
        put_key(sketch, kind, key_find(kind, "min", NONE), false);
        put_key(sketch, kind, key_find(kind, "max", NONE), false);
    }
    if (kind == SECTION_INLET)
        put(sketch, (TextLine){kind, "flow", "1", false});
    if (kind == SECTION_LOAD)
        put(sketch, (TextLine){kind, "pressure", "1", false});
    if (kind == SECTION_SIMULATION)
        put(sketch, (TextLine){kind, "dimensions", sketch->dimensions == 2 ? "2" : "3", false});
}

// Gives the line that the first message is about, or NULL if the scene is sound. A message about a
// whole section gives the line of its first key.
static TextLine *first_mistake(Sketch *sketch) {
    TextLine *at_line[MOST_LINES * SECTION_KINDS + SECTION_KINDS + 1] = {NULL};
    char *end = sketch->text;
    int number = 0;
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        const char *name = section_kind_name(kind);
        if (!has_section(sketch, kind))
            continue;
        end += sprintf(end, "[%s %s]\n", name, section_is_named(kind) ? name : "");
        const int header = ++number;
        FOR_EACH (line, sketch->lines, sketch->count)
            if (line->kind == kind) {
                end += sprintf(end, "%s = %s\n", line->key, line->value);
                at_line[++number] = line;
                at_line[header] = at_line[header + 1];
            }
    }
    const char *centre = sketch->dimensions == 2 ? "0 0" : "0 0 0";
    end += sprintf(
        end,
        "[material firm]\npreset = rubber\n[material wood]\nmodel = rigid\ndensity = 1\n"
        "[body other]\nmaterial = firm\nshape = sphere\nradius = 1\ncenter = %s\n"
        "[body float]\nmaterial = wood\nshape = sphere\nradius = 1\ncenter = %s\n"
        "[wall rock]\nshape = sphere\nradius = 1\ncenter = %s\n[material wet]\npreset = water\n",
        centre, centre, centre);
    if (has_section(sketch, SECTION_PROBE) &&
        probe_type_is(variant_of(sketch, SECTION_PROBE), PROBE_OF_LINE | PROBE_OF_JOINT))
        end += sprintf(
            end,
            "[line rope]\nfrom = %s\nto = %s\nlength = 1\nstiffness = 1\nmass_per_length = 1\n"
            "[joint rail]\ntype = slider\nof = float\naxis = %s\n",
            centre, centre, sketch->dimensions == 2 ? "0 1" : "0 0 1");
    if (has_plane(sketch, SECTION_PROBE) && line_of(sketch, SECTION_PROBE, "of"))
        (void)sprintf(end, "[outlet feed]\nradius = 1\ncenter = %s\nnormal = %s\n", centre,
                      sketch->dimensions == 2 ? "0 1" : "0 0 1");
    Scene scene;
    const Status status = scene_read_text(&scene, scene_path, sketch->text, (Overrides){0}, &heard);
    scene_free(&scene);
    if (status == STATUS_OK)
        return NULL;
    heard.message[strcspn(heard.message, "\n")] = '\0';
    const long line = strtol(heard.message + strlen(scene_path) + 1, NULL, 10);
    if (line < 1 || line > number || !at_line[line])
        fail_with("%s\nis about no key of:\n%s", heard.message, sketch->text);
    return at_line[line];
}

static const char *after(const char *text, const char *words) {
    const char *found = text ? strstr(text, words) : NULL;
    return found ? found + strlen(words) : NULL;
}

static size_t name_length(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyz_0123456789");
}

// The variant whose name `text` begins with.
static int variant_named(SectionKind kind, const char *text) {
    char name[32];
    (void)snprintf(name, sizeof name, "%.*s", (int)name_length(text), text);
    const int variant = word_index(key_selector(kind)->words->available, name);
    assert_int_not_equal(variant, NONE);
    return variant;
}

static void drop(Sketch *sketch, TextLine *line) {
    if (line->is_advised)
        fail_with("a message asked for '%s' here, and now: %s\n%s", line->key, heard.message,
                  sketch->text);
    *line = sketch->lines[--sketch->count];
}

// To the first place named, which is made to meet the conditions stated and no others.
static void move(Sketch *sketch, TextLine *line, const char *place) {
    const Key *key = key_named(line->key, strlen(line->key));
    drop(sketch, line);
    SectionKind kind = 0;
    while (strncmp(place, section_kind_name(kind), strlen(section_kind_name(kind))) != 0)
        kind++;
    const char *rest = strchr(place, ']') + 1;
    if (strncmp(rest, " with ", strlen(" with ")) == 0)
        start_section(sketch, kind, variant_named(kind, after(rest, " = ")));
    else if (!has_section(sketch, kind))
        start_section(sketch, kind, 0);
    if (kind == SECTION_BODY && after(rest, "whose material has model = "))
        start_section(sketch, SECTION_MATERIAL,
                      variant_named(SECTION_MATERIAL, after(rest, "has model = ")));
    if (has_plane(sketch, kind) && !line_of(sketch, kind, key->name) &&
        strstr("width height", key->name)) {
        drop(sketch, line_of(sketch, kind, "min"));
        drop(sketch, line_of(sketch, kind, "max"));
    }
    if (!line_of(sketch, kind, key->name))
        put_key(sketch, kind, key, true);
}

// The key's choice that `text` begins with, or else its first.
static const char *word_at(const Key *key, const char *text) {
    for (const char *const *word = key->words->available; *word; word++)
        if (strlen(*word) == name_length(text) && strncmp(*word, text, strlen(*word)) == 0)
            return *word;
    return key->words->available[0];
}

// Adds the first key after `text` that is in quotes or before " = ", and that the section lacks.
static void add_named(Sketch *sketch, SectionKind kind, const char *text) {
    for (; *text; text += 1 + name_length(text)) {
        const size_t length = name_length(text);
        if (length == 0 || (text[length] != '\'' && strncmp(text + length, " = ", 3) != 0))
            continue;
        const Key *key = key_named(text, length);
        if (!line_of(sketch, kind, key->name)) {
            put_key(sketch, kind, key, true);
            if (key->kind == VALUE_CHOICE && text[length] == ' ')
                line_of(sketch, kind, key->name)->value = word_at(key, text + length + 3);
            return;
        }
    }
    fail_with("%s\nasks for nothing that is missing from:\n%s", heard.message, sketch->text);
}

static void follow(Sketch *sketch, TextLine *line) {
    const char *message = heard.message + strlen(scene_path);
    static const char *const removals[] = {"eave it out", "one of them out",     "' out",
                                           "leave out",   "unknown key",         "either formulas",
                                           "exactly one", "needs dimensions = 2"};
    static const char *const requests[] = {"lacks ", " needs ", "give both ", "without ", "; add "};
    if (after(message, "it belongs in [")) {
        move(sketch, line, after(message, "it belongs in ["));
        return;
    }
    if (after(message, "; set gravity = 0")) {
        add_named(sketch, line->kind, after(message, "; set "));
        line_of(sketch, line->kind, "gravity")->value = "0";
        return;
    }
    if (after(message, "; use shape = ")) {
        start_section(sketch, line->kind, variant_named(line->kind, after(message, "shape = ")));
        return;
    }
    FOR_EACH (words, removals, COUNT_OF(removals))
        if (strstr(message, *words)) {
            drop(sketch, line);
            return;
        }
    FOR_EACH (words, requests, COUNT_OF(requests))
        if (after(message, *words)) {
            add_named(sketch, line->kind, after(message, *words));
            return;
        }
    fail_with("%s\ndoes not say what to do about:\n%s", heard.message, sketch->text);
}

// Whether a list of the keys that the section takes, if the message has one, holds this key.
static bool is_listed(const char *message, const char *name) {
    for (const char *word = after(message, "] takes "); word; word = after(word, ", "))
        if (name_length(word) == strlen(name) && strncmp(word, name, strlen(name)) == 0)
            return true;
    return false;
}

// Sections share keys, such as those of a shape, and one trial serves for all.
static bool is_repeat(const Key *key, SectionKind owner) {
    for (SectionKind kind = 0; kind < owner; kind++)
        FOR_EACH_KEY (other, kind)
            if (other->kind == key->kind && strcmp(other->name, key->name) == 0)
                return true;
    return false;
}

// Gives the number of messages that were followed.
static int walk_keys(const Sketch *start, SectionKind kind, bool is_plain) {
    Sketch sketch = *start;
    if (first_mistake(&sketch))
        fail_with("%s\n%s", heard.message, sketch.text);
    put(&sketch, (TextLine){kind, "qqq", "1", false});
    assert_non_null(first_mistake(&sketch));
    char offer[2048];
    (void)snprintf(offer, sizeof offer, "%.2000s", heard.message);
    int followed = 0;
    for (SectionKind owner = 0; owner < SECTION_KINDS; owner++)
        FOR_EACH_KEY (key, owner) {
            sketch = *start;
            if (line_of(&sketch, kind, key->name) ||
                (is_plain ? is_repeat(key, owner) : owner != kind) ||
                (has_plane(&sketch, kind) &&
                 strcmp(key->name, "periodic_x") == 0)) // along its normal
                continue;
            // What a section offers is advice too, although a key may exclude one that it has.
            put_key(&sketch, kind, key,
                    is_plain && kind != SECTION_PROBE && !has_plane(&sketch, kind) &&
                        is_listed(offer, key->name));
            int steps = 0;
            for (TextLine *line; (line = first_mistake(&sketch)); follow(&sketch, line), followed++)
                if (++steps > MOST_STEPS)
                    fail_with("the advice on '%s' goes round in a circle: %s", key->name,
                              heard.message);
        }
    return followed;
}

static Sketch least_scene(int dimensions) {
    Sketch sketch = {.dimensions = dimensions};
    for (SectionKind kind = 0; kind <= SECTION_BODY; kind++)
        start_section(&sketch, kind, 0);
    return sketch;
}

static int variant_count(SectionKind kind) {
    const Key *selector = key_selector(kind);
    int count = 1;
    while (selector && selector->words->available[count])
        count++;
    return count;
}

static bool can_exist(SectionKind kind, int variant, int dimensions) {
    return key_selector(kind) != key_selector(SECTION_BODY) ||
           ((variant != SHAPE_POLYGON || dimensions == 2) &&
            (variant != SHAPE_TERRAIN || kind == SECTION_WALL) && // Once is enough.
            (variant != SHAPE_POOL || kind == SECTION_BODY) &&
            (variant != SHAPE_POINTS || kind == SECTION_BODY || kind == SECTION_WALL));
}

static void advice_on_any_key_in_any_section_leads_to_a_sound_scene(void **state) {
    skip_under_asan();
    (void)state;
    int followed = 0;
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
            for (int variant = 0; variant < variant_count(kind); variant++) {
                Sketch sketch = least_scene(dimensions);
                start_section(&sketch, kind, variant);
                followed +=
                    can_exist(kind, variant, dimensions) ? walk_keys(&sketch, kind, true) : 0;
            }
        for (int model = 1; model < variant_count(SECTION_MATERIAL); model++) {
            Sketch sketch = least_scene(dimensions);
            start_section(&sketch, SECTION_MATERIAL, model);
            followed += walk_keys(&sketch, SECTION_BODY, true);
        }
    }
    print_message("%d messages were followed.\n", followed);
    assert_true(followed > 5000);
}

static void advice_beside_keys_that_exclude_others_does_too(void **state) {
    (void)state;
    static const struct {
        SectionKind kind;
        const char *keys[2];
    } settings[] = {{SECTION_WALL, {"wave_height", "wave_period"}},
                    {SECTION_WALL, {"motion"}},
                    {SECTION_WALL, {"move_x"}},
                    {SECTION_BODY, {"hinge_at", "hinge_axis"}},
                    {SECTION_BODY, {"lock"}},
                    {SECTION_BODY, {"velocity"}}};
    FOR_EACH (setting, settings, COUNT_OF(settings)) {
        Sketch sketch = least_scene(3);
        start_section(&sketch, SECTION_MATERIAL, MODEL_RIGID);
        start_section(&sketch, setting->kind, 0);
        for (int k = 0; k < 2 && setting->keys[k]; k++)
            put_key(&sketch, setting->kind, key_named(setting->keys[k], strlen(setting->keys[k])),
                    false);
        assert_true(walk_keys(&sketch, setting->kind, false) > 0);
    }
}

static void damping_on_a_rigid_body_has_one_answer(void **state) {
    (void)state;
    for (SectionKind kind = SECTION_MATERIAL; kind <= SECTION_BODY; kind++) {
        Sketch sketch = least_scene(3);
        start_section(&sketch, SECTION_MATERIAL, MODEL_RIGID);
        put(&sketch, (TextLine){kind, "damping", "5", false});
        assert_non_null(first_mistake(&sketch));
        assert_says(heard.message, "'damping' does not apply to model = rigid");
        assert_null(strstr(heard.message, "belongs in"));
    }
}

static int make_files(void **state) {
    (void)state;
    temporary_folder_make(folder);
    assert_ok(path_join(scene_path, folder, "s.ini", &report));
    file_put(folder, "ground.xyz", "0 0 0\n1 0 0\n0 1 0\n1 1 0\n");
    file_put(folder, "motion.csv", "time,move_x,turn\n0,0,0\n1,1,1\n");
    file_put(folder, "hardening.csv", "plastic_strain,stress\n0,4e8\n1,5e8\n");
    file_put(folder, "points.csv", "x,y,z\n0,0,0\n0.1,0,0\n");
    file_put(folder, "cube.obj",
             "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
             "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    return 0;
}

static int remove_files(void **state) {
    (void)state;
    temporary_folder_remove(folder);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advice_on_any_key_in_any_section_leads_to_a_sound_scene),
        cmocka_unit_test(advice_beside_keys_that_exclude_others_does_too),
        cmocka_unit_test(damping_on_a_rigid_body_has_one_answer),
    };
    return cmocka_run_group_tests(tests, make_files, remove_files);
}
