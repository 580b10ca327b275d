#include "sim/scene/fluids.h"

#include "kernels/physics/fluid/keys.h"
#include "sim/scene/solid_eos.h"

#include <string.h>

typedef struct {
    const char *name, *example;
    double fallback;
    int number;
} RowKey;

// A row of one of the tables. Its keys end at one without a name.
typedef struct {
    const RowKey *keys;
    int first_constant;
} TableRow;

#define ROW_KEY(row, name, quantity, range, example, fallback, meaning)                            \
    {#name, example, fallback, row##_##name},
#define ROW(row)                                                                                   \
    ((TableRow){(const RowKey[]){row##_KEYS(ROW_KEY, IGNORED){0}}, row##_FIRST_CONSTANT})

// Otherwise one of the two would never get its value.
static Status check_name_is_free(const char *name, Report *report) {
    int count = 0;
    FOR_EACH_KEY (key, SECTION_MATERIAL)
        count +=
            strcmp(key->name, name) == 0 && (!key->variants || key->variants & BIT(MODEL_FLUID));
    return count > 1 ? fail(report, STATUS_RESOURCE,
                            "this build gives a fluid two keys named '%s'; rename the one in "
                            "kernels/physics/",
                            name)
                     : STATUS_OK;
}

// Gives the first of the row's keys that the section has. With one, the others take their defaults.
static Status take_row(const Reading *reading, const Section *section, TableRow row,
                       SceneMaterial *material, const Entry **given) {
    *given = NULL;
    for (const RowKey *key = row.keys; key->name; key++)
        TRY(check_name_is_free(key->name, reading->report));
    for (const RowKey *key = row.keys; key->name && !*given; key++)
        *given = section_entry(section, key->name);
    for (const RowKey *key = row.keys; key->name && *given; key++) {
        if (section_entry(section, key->name))
            continue;
        if (key->example)
            return fail_at(reading->report, (*given)->origin,
                           "'%s' needs '%s'; add a line such as %s = %s", (*given)->key, key->name,
                           key->name, key->example);
        material->constants[row.first_constant + key->number] = key->fallback;
    }
    return STATUS_OK;
}

// A fluid has one row of such a table: the first, unless it has the keys of another.
static Status choose_row(const Reading *reading, const Section *section, const TableRow *rows,
                         int count, const char *what, SceneMaterial *material, int *chosen) {
    const Entry *earlier = NULL, *given = NULL;
    for (int row = 0; row < count; row++) {
        TRY(take_row(reading, section, rows[row], material, &given));
        if (given && earlier)
            return fail_at(reading->report, given->origin,
                           "'%s' and '%s' belong to different %s; leave one of them out",
                           earlier->key, given->key, what);
        *chosen = given ? row : *chosen;
        earlier = given ? given : earlier;
    }
    return STATUS_OK;
}

static Status check_rules(const Reading *reading, const Section *section,
                          const SceneMaterial *material) {
#define VALUE_OF(row, key) material->constants[row##_FIRST_CONSTANT + row##_##key]
#define RULE(row, key, comparison, other, wording)                                                 \
    if ((section_entry(section, #key) || section_entry(section, #other)) &&                        \
        !(VALUE_OF(row, key) comparison VALUE_OF(row, other)))                                     \
        return fail_at(reading->report, section_origin(section, #key),                             \
                       "'" #key "' is %g, and must be " wording " '" #other "', which is %g",      \
                       VALUE_OF(row, key), VALUE_OF(row, other));
#define RULES(row) row##_KEYS(IGNORED, RULE)
#define TERM_RULES(row, feature) RULES(row)
    (void)reading, (void)section, (void)material;
    EQUATIONS_OF_STATE(RULES)
    RHEOLOGIES(RULES)
    TERMS_WITH_KEYS(TERM_RULES)
    return STATUS_OK;
}

#define AIR_GAMMA 1.4

static void complete_gas(const Section *section, SceneMaterial *material) {
    material->model = MODEL_FLUID;
    material->eos = EOS_gas;
    material->vapor_pressure = 0;
    if (!section_entry(section, "gamma"))
        material->constants[EOS_CONSTANTS + gas_gamma] = AIR_GAMMA;
}

static Status complete_rheology(const Reading *reading, const Section *section,
                                SceneMaterial *material) {
    const double *constants = material->constants + RHEOLOGY_CONSTANTS;
    if (material->rheology == RHEOLOGY_herschel_bulkley &&
        constants[herschel_bulkley_yield_stress] == 0 &&
        constants[herschel_bulkley_flow_index] == 1)
        material->rheology = RHEOLOGY_newtonian;
    if (!has_rheology(material))
        return STATUS_OK;
    if (material->viscosity == 0)
        return fail_at(reading->report, section->origin,
                       "%s has a rheology, which needs a 'viscosity' above 0: the stress for each "
                       "unit of shear rate, once it flows",
                       section->title);
    if (material->is_turbulent)
        return fail_at(reading->report, section_origin(section, "turbulence"),
                       "the eddy viscosity is known only for a fluid of constant viscosity; leave "
                       "'turbulence' out");
    return STATUS_OK;
}

static Status complete_shock_equation(const Reading *reading, const Section *section,
                                      SceneMaterial *material) {
    TRY(solid_eos_read(reading, section, material));
    if (material->solid_eos != SOLID_EOS_LINEAR && is_given(material->sound_speed))
        return fail_at(reading->report, section_origin(section, "sound_speed"),
                       "a shock equation gives the true speed of sound; leave 'sound_speed' out");
    return STATUS_OK;
}

Status fluid_material_complete(const Reading *reading, const Section *section,
                               SceneMaterial *material) {
#define X(row) ROW(row),
    const TableRow equations[] = {EQUATIONS_OF_STATE(X)}, rheologies[] = {RHEOLOGIES(X)};
#undef X
    TRY(choose_row(reading, section, equations, EOS_COUNT, "equations of state", material,
                   &material->eos));
    TRY(choose_row(reading, section, rheologies, RHEOLOGY_COUNT, "rheologies", material,
                   &material->rheology));
    if (material->model == MODEL_GAS)
        complete_gas(section, material);
    TRY(complete_rheology(reading, section, material));
    TRY(complete_shock_equation(reading, section, material));
#define X(row, feature)                                                                            \
    {                                                                                              \
        const Entry *given = NULL;                                                                 \
        TRY(take_row(reading, section, ROW(row), material, &given));                               \
        material->features |= given ? (Features)(feature) : 0;                                     \
        material->diffusivity = fmax(                                                              \
            material->diffusivity, row##_diffusivity(material->constants + row##_FIRST_CONSTANT)); \
    }
    TERMS_WITH_KEYS(X)
#undef X
    return check_rules(reading, section, material);
}
