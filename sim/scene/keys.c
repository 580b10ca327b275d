#include "sim/scene/keys.h"

#include "kernels/materials/table.h"
#include "sim/scene/values.h"

#include <string.h>

#define BIT(index) (1U << (index))
#define AT(member) .offset = offsetof(Draft, member)
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    SIMULATION = BIT(SECTION_SIMULATION),
    OUTPUT = BIT(SECTION_OUTPUT),
    MATERIAL = BIT(SECTION_MATERIAL),
    BODY = BIT(SECTION_BODY),
    WALL = BIT(SECTION_WALL),
    PROBE = BIT(SECTION_PROBE),
    PART = BODY | WALL,
};

enum { FLUID = BIT(MODEL_FLUID), SOLID = (BIT(LAW_COUNT) - 1) << FIRST_SOLID_MODEL };

enum {
    BOX = BIT(SHAPE_BOX),
    SPHERE = BIT(SHAPE_SPHERE),
    CYLINDER = BIT(SHAPE_CYLINDER),
    POLYGON = BIT(SHAPE_POLYGON),
};

enum {
    GAUGES = BIT(PROBE_PRESSURE) | BIT(PROBE_LEVEL) | BIT(PROBE_VELOCITY),
    TOTALS = BIT(PROBE_FORCE) | BIT(PROBE_EXTENT),
    TRACK = BIT(PROBE_TRACK),
};

static const Range any = {-INFINITY, INFINITY, true, true, "that is finite"};
static const Range acute = {0, 90, false, true, "of degrees, from 0 to below 90"};
static const Range positive = {0, INFINITY, true, false, "above 0"};
static const Range not_negative = {0, INFINITY, false, false, "0 or more"};
static const Range share = {0, 1, false, false, "from 0 to 1"};
static const Range smoothing = {1, 3, false, false, "from 1 to 3"};
static const Range courant = {0, 10, true, false, "above 0 and at most 10"};
static const Range poisson = {-1, 0.5, true, true, "above -1 and below 0.5"};

// In the order of the enumeration that each is stored as.
static const Words dimensions = {LIST("3", "2"), NULL};
static const Words precisions = {LIST("mixed", "double"), NULL};
static const Words formats = {LIST("binary", "ascii"), NULL};
static const Words slips = {LIST("free", "no"), NULL};
static const Words equations = {LIST("linear", "mie_gruneisen"), NULL};
#define X(name, traits) #name,
static const Words models = {(const char *const[]){"fluid", LAWS(X) NULL}, LIST("rigid")};
#undef X
static const Words shapes = {LIST("box", "sphere", "cylinder", "polygon"), LIST("mesh", "points")};
static const Words probes = {LIST("pressure", "level", "velocity", "force", "track", "extent"),
                             LIST("orientation")};

// clang-format off
#define LAW_KEY(model, name, range, sample, fallback) \
    {MATERIAL, #name, VALUE_NUMBER, AT(material.constants[model##_##name]), &(range), \
     .example = (sample), .variants = BIT(FIRST_SOLID_MODEL + LAW_##model)},
#define LAW_KEYS(model, traits) model##_KEYS(LAW_KEY, IGNORED)

static const Key keys[] = {
    {SIMULATION, "dimensions",  VALUE_CHOICE,    AT(planar), .words = &dimensions},
    {SIMULATION, "spacing",     VALUE_NUMBER,    AT(scene.spacing), &positive, .example = "0.01"},
    {SIMULATION, "end_time",    VALUE_NUMBER,    AT(scene.end_time), &positive, .example = "2"},
    {SIMULATION, "gravity",     VALUE_GRAVITY,   AT(scene.gravity)},
    {SIMULATION, "smoothing",   VALUE_AUTOMATIC, AT(scene.smoothing), &smoothing},
    {SIMULATION, "cfl",         VALUE_AUTOMATIC, AT(scene.cfl), &courant},
    {SIMULATION, "time_step",   VALUE_AUTOMATIC, AT(scene.time_step), &positive},
    {SIMULATION, "precision",   VALUE_SWITCH,    AT(scene.double_precision), .words = &precisions},
    {SIMULATION, "periodic_x",  VALUE_SPAN,      AT(period[0])},
    {SIMULATION, "periodic_y",  VALUE_SPAN,      AT(period[1])},
    {SIMULATION, "periodic_z",  VALUE_SPAN,      AT(period[2]), .needs_3d = true},
    {SIMULATION, "bounds_min",  VALUE_VECTOR,    AT(scene.bounds_min)},
    {SIMULATION, "bounds_max",  VALUE_VECTOR,    AT(scene.bounds_max)},

    {OUTPUT, "interval",       VALUE_INTERVAL, AT(scene.frame_interval), &positive},
    {OUTPUT, "probe_interval", VALUE_NUMBER,   AT(scene.probe_interval), &positive},
    {OUTPUT, "format",         VALUE_SWITCH,   AT(scene.ascii_frames), .words = &formats},

    {MATERIAL, "model",                VALUE_CHOICE,    AT(variant), .words = &models, .example = "fluid", .selects = true},
    {MATERIAL, "density",              VALUE_NUMBER,    AT(material.density), &positive, .example = "1000"},
    {MATERIAL, "viscosity",            VALUE_NUMBER,    AT(material.viscosity), &not_negative, .variants = FLUID},
    {MATERIAL, "sound_speed",          VALUE_AUTOMATIC, AT(material.sound_speed), &positive, .variants = FLUID},
    {MATERIAL, "artificial_viscosity", VALUE_AUTOMATIC, AT(material.artificial_viscosity), &not_negative, .variants = FLUID},
    {MATERIAL, "shifting",             VALUE_AUTOMATIC, AT(material.shifting), &not_negative, .variants = FLUID},
    {MATERIAL, "gradient_correction",  VALUE_AUTOMATIC, AT(material.gradient_correction), &share, .variants = FLUID},
    {MATERIAL, "background_pressure",  VALUE_AUTOMATIC, AT(material.background_pressure), &not_negative, .variants = FLUID},
    {MATERIAL, "youngs_modulus",       VALUE_NUMBER,    AT(material.youngs_modulus), &positive, .example = "1e7", .variants = SOLID},
    {MATERIAL, "poisson_ratio",        VALUE_NUMBER,    AT(material.poisson_ratio), &poisson, .example = "0.3", .variants = SOLID},
    {MATERIAL, "damping",              VALUE_NUMBER,    AT(material.damping), &not_negative, .variants = SOLID},
    LAWS(LAW_KEYS)
    {MATERIAL, "eos",                  VALUE_SWITCH,    AT(material.mie_gruneisen), .words = &equations, .variants = SOLID},
    {MATERIAL, "bulk_sound_speed",     VALUE_NUMBER,    AT(material.bulk_sound_speed), &positive, .variants = SOLID},
    {MATERIAL, "hugoniot_slope",       VALUE_NUMBER,    AT(material.hugoniot_slope), &not_negative, .variants = SOLID},
    {MATERIAL, "gruneisen",            VALUE_NUMBER,    AT(material.gruneisen), &not_negative, .variants = SOLID},
    {MATERIAL, "spall_strength",       VALUE_NUMBER,    AT(material.spall_strength), &positive, .variants = SOLID},

    {PART, "shape",        VALUE_CHOICE,    AT(variant), .words = &shapes, .example = "box", .selects = true},
    {PART, "min",          VALUE_VECTOR,    AT(shape.min), .example = "ITS LOW CORNER", .variants = BOX},
    {PART, "max",          VALUE_VECTOR,    AT(shape.max), .example = "ITS HIGH CORNER", .variants = BOX},
    {PART, "center",       VALUE_VECTOR,    AT(shape.center), .example = "A POINT", .variants = SPHERE},
    {PART, "from",         VALUE_VECTOR,    AT(shape.from), .example = "ONE END OF ITS AXIS", .variants = CYLINDER},
    {PART, "to",           VALUE_VECTOR,    AT(shape.to), .example = "THE OTHER END OF ITS AXIS", .variants = CYLINDER},
    {PART, "radius",       VALUE_NUMBER,    AT(shape.radius), &positive, .example = "0.1", .variants = SPHERE | CYLINDER},
    {PART, "inner_radius", VALUE_NUMBER,    AT(shape.inner_radius), &not_negative, .variants = SPHERE | CYLINDER},
    {PART, "points",       VALUE_POINTS,    AT(outline), .example = "0 0  1 0  0 1", .variants = POLYGON},
    {PART, "angle",        VALUE_NUMBER,    AT(angle)},
    {PART, "axis",         VALUE_DIRECTION, AT(axis), .needs_3d = true},
    {PART, "pivot",        VALUE_VECTOR,    AT(pivot)},
    {PART, "offset",       VALUE_VECTOR,    AT(offset)},
    {PART, "where",        VALUE_FIELD,     AT(shape.where)},

    {BODY, "material",         VALUE_MATERIAL, AT(body.material), .example = "THE NAME OF A [material]"},
    {BODY, "velocity",         VALUE_VECTOR,   AT(body.velocity)},
    {BODY, "velocity_x",       VALUE_FIELD,    AT(body.velocity_formula[0])},
    {BODY, "velocity_y",       VALUE_FIELD,    AT(body.velocity_formula[1])},
    {BODY, "velocity_z",       VALUE_FIELD,    AT(body.velocity_formula[2]), .needs_3d = true},
    {BODY, "angular_velocity", VALUE_SPIN,     AT(body.angular_velocity)},
    {BODY, "pressure",         VALUE_FIELD,    AT(body.pressure)},
    {BODY, "friction",         VALUE_NUMBER,   AT(body.friction), &not_negative},
    {BODY, "bond",             VALUE_BODY,     AT(body.bond)},
    {BODY, "clamp_min",        VALUE_VECTOR,   AT(body.clamp.low)},
    {BODY, "clamp_max",        VALUE_VECTOR,   AT(body.clamp.high)},

    {WALL, "hollow",           VALUE_SWITCH,    AT(wall.hollow)},
    {WALL, "open",             VALUE_FACES,     AT(wall.open_faces), .variants = BOX | CYLINDER},
    {WALL, "slip",             VALUE_SWITCH,    AT(wall.no_slip), .words = &slips},
    {WALL, "surface_velocity", VALUE_VECTOR,    AT(wall.surface_velocity)},
    {WALL, "move_x",           VALUE_HISTORY,   AT(wall.motion.formula[MOTION_X])},
    {WALL, "move_y",           VALUE_HISTORY,   AT(wall.motion.formula[MOTION_Y])},
    {WALL, "move_z",           VALUE_HISTORY,   AT(wall.motion.formula[MOTION_Z]), .needs_3d = true},
    {WALL, "turn",             VALUE_HISTORY,   AT(wall.motion.formula[MOTION_TURN])},
    {WALL, "turn_axis",        VALUE_DIRECTION, AT(wall.motion.axis), .needs_3d = true},
    {WALL, "turn_pivot",       VALUE_VECTOR,    AT(wall.motion.pivot)},
    {WALL, "motion",           VALUE_PATH,      AT(motion_file)},

    {PROBE, "type", VALUE_CHOICE,   AT(variant), .words = &probes, .example = "pressure", .selects = true},
    {PROBE, "at",   VALUE_LOCATION, AT(probe.at), .example = "A POINT", .variants = GAUGES},
    {PROBE, "on",   VALUE_PART,     AT(probe.on), .variants = GAUGES},
    {PROBE, "of",   VALUE_PART,     AT(probe.of), .example = "THE NAME OF A BODY OR WALL", .variants = TOTALS},
    {PROBE, "at",   VALUE_LOCATION, AT(probe.at), .variants = TRACK},
    {PROBE, "of",   VALUE_PART,     AT(probe.of), .variants = TRACK},
};
// clang-format on

// Keys of the scene format that this version cannot honour.
static const struct {
    unsigned sections;
    const char *const *names;
} unavailable_keys[] = {
    {OUTPUT, LIST("checkpoint_interval", "fields")},
    {MATERIAL, LIST("preset")},
    {PART, LIST("file", "scale")},
    {BODY, LIST("pack", "mass", "center_of_mass", "lock", "hinge_at", "hinge_axis", "spring_to",
                "spring_stiffness")},
    {WALL, LIST("wave_height", "wave_period")},
};

static bool belongs(const Key *key, const Section *section) {
    return key->sections & BIT(section->kind);
}

static bool suits(const Key *key, int variant) {
    return !key->variants || (key->variants & BIT(variant));
}

// Prefers the row for this variant.
static const Key *find_key(const Section *section, const char *name, int variant) {
    const Key *found = NULL;
    for (const Key *key = keys; key < keys + COUNT_OF(keys); key++)
        if (belongs(key, section) && strcmp(key->name, name) == 0 &&
            (!found || suits(key, variant)))
            found = key;
    return found;
}

static const Key *find_selector(const Section *section) {
    for (const Key *key = keys; key < keys + COUNT_OF(keys); key++)
        if (belongs(key, section) && key->selects)
            return key;
    return NULL;
}

// `variant` may be NONE, for the keys of all.
static WordList list_keys(const Reading *reading, const Section *section, int variant) {
    WordList list = {0};
    for (const Key *key = keys; key < keys + COUNT_OF(keys); key++)
        if (belongs(key, section) && (!key->needs_3d || reading->dimensions == 3) &&
            (variant == NONE ? key == find_key(section, key->name, 0) : suits(key, variant)))
            word_list_add(&list, key->name);
    return list;
}

static Status refuse_unknown(const Reading *reading, const Section *section, const Entry *entry,
                             int variant) {
    for (size_t i = 0; i < COUNT_OF(unavailable_keys); i++)
        if ((unavailable_keys[i].sections & BIT(section->kind)) &&
            word_index(unavailable_keys[i].names, entry->key) != NONE)
            return fail_at(reading->report, entry->origin,
                           "'%s' is not available in this version; leave it out", entry->key);
    const WordList known = list_keys(reading, section, variant);
    return fail_at(reading->report, entry->origin, "unknown key '%.60s'; %s takes %s", entry->key,
                   section->title, known.text);
}

static Status refuse_missing(const Reading *reading, const Section *section, const Key *key) {
    if (section->origin.override)
        return fail_at(reading->report, section->origin,
                       "the scene has no %s, and a new one would need '%s'", section->title,
                       key->name);
    return fail_at(reading->report, section->origin, "%s lacks '%s'; add a line such as %s = %s",
                   section->title, key->name, key->name, key->example);
}

// Without the selector nothing can be read, but a misspelling of it is the better message.
static Status read_selector(const Reading *reading, const Section *section, const Key *selector,
                            Draft *draft) {
    const Entry *entry = section_entry(section, selector->name);
    if (entry)
        return value_read(reading, selector, entry, draft);
    for (int i = 0; i < section->entry_count; i++)
        if (!find_key(section, section->entries[i].key, 0))
            return refuse_unknown(reading, section, &section->entries[i], NONE);
    return refuse_missing(reading, section, selector);
}

Status keys_read_section(const Reading *reading, const Section *section, Draft *draft) {
    const Key *selector = find_selector(section);
    if (selector)
        TRY(read_selector(reading, section, selector, draft));
    for (int i = 0; i < section->entry_count; i++) {
        const Entry *entry = &section->entries[i];
        const Key *key = find_key(section, entry->key, draft->variant);
        if (!key)
            return refuse_unknown(reading, section, entry, draft->variant);
        if (selector && !suits(key, draft->variant)) {
            const WordList known = list_keys(reading, section, draft->variant);
            return fail_at(reading->report, entry->origin,
                           "'%s' does not apply to %s = %s; %s takes %s", key->name, selector->name,
                           selector->words->available[draft->variant], section->title, known.text);
        }
        if (key->needs_3d && reading->dimensions == 2)
            return fail_at(reading->report, entry->origin,
                           "'%s' does not apply in 2-D, where the axes are x and y (up) and all "
                           "turns are in that plane",
                           key->name);
        TRY(value_read(reading, key, entry, draft));
    }
    for (const Key *key = keys; key < keys + COUNT_OF(keys); key++)
        if (belongs(key, section) && key->example && suits(key, draft->variant) &&
            !section_entry(section, key->name))
            return refuse_missing(reading, section, key);
    return STATUS_OK;
}

Status keys_read_dimensions(Reading *reading, const Section *simulation) {
    Draft draft = {0};
    const Entry *entry = section_entry(simulation, "dimensions");
    if (entry)
        TRY(value_read(reading, find_key(simulation, entry->key, 0), entry, &draft));
    reading->dimensions = draft.planar ? 2 : 3;
    return STATUS_OK;
}
