#include "sim/scene/solids.h"

#include "base/memory.h"
#include "kernels/physics/solid_models/table.h"
#include "sim/input/curve_file.h"
#include "sim/scene/pores.h"
#include "sim/scene/shape_file.h"
#include "sim/scene/solid_eos.h"

#include <string.h>
#include <strings.h>

#define X(model, traits)                                                                           \
    _Static_assert((int)model##_KEY_COUNT <= (int)MOST_CONSTANTS, #model " has too many keys");
SOLID_MODELS(X)
#undef X

static const struct {
    const char *name;
    double fallback;
    int row, number;
} model_keys[] = {
#define KEY(model, name, quantity, range, example, fallback, meaning)                              \
    {#name, fallback, SOLID_MODEL_##model, model##_##name},
#define X(model, traits) model##_KEYS(KEY, IGNORED)
    SOLID_MODELS(X)
#undef X
#undef KEY
};

double material_constant(const SceneMaterial *material, const char *key) {
    for (size_t k = 0; k < COUNT_OF(model_keys); k++)
        if (model_keys[k].row == material->model - FIRST_SOLID_MODEL &&
            strcmp(model_keys[k].name, key) == 0)
            return material->constants[model_keys[k].number];
    return 0;
}

static Status check_rules(const Reading *reading, const Section *section, int row,
                          const double *constants) {
#define RULE(model, key, comparison, other, wording)                                               \
    if (row == SOLID_MODEL_##model &&                                                              \
        !(constants[model##_##key] comparison constants[model##_##other]))                         \
        return fail_at(reading->report, section_origin(section, #key),                             \
                       "'" #key "' is %g, and must be " wording " '" #other "', which is %g",      \
                       constants[model##_##key], constants[model##_##other]);
#define X(model, traits) model##_KEYS(IGNORED, RULE)
    SOLID_MODELS(X)
#undef X
#undef RULE
    return STATUS_OK;
}

#define STIFFEST_SOLID 1e6 // Young's modulus over the yield stress; a metal's is near 1e3

static Status check_hardening(const Reading *reading, const Section *section,
                              const SceneMaterial *material) {
    const Polyline *curve = &material->hardening;
    const Origin origin = section_origin(section, "hardening");
    if (material->youngs_modulus > STIFFEST_SOLID * curve->knots[0].y)
        return fail_at(reading->report, origin,
                       "this curve yields at only %g Pa; if that is in MPa, head its columns with "
                       "plastic_strain, stress (MPa)",
                       curve->knots[0].y);
    FOR_EACH (knot, curve->knots + 1, curve->count - 1)
        if (knot[-1].y - knot->y >= material->youngs_modulus * (knot->x - knot[-1].x))
            return fail_at(
                reading->report, origin,
                "at a plastic strain of %g, this curve falls more steeply than Young's modulus",
                knot->x);
    return STATUS_OK;
}

// A preset's yield stress gives way to the curve.
static Status read_hardening(const Reading *reading, const Section *section,
                             SceneMaterial *material) {
    if (!section_entry(section, "hardening"))
        return STATUS_OK;
    const Entry *other = section_entry(section, "hardening_modulus");
    if (other)
        return fail_at(reading->report, other->origin,
                       "the curve in 'hardening' takes the place of 'hardening_modulus'; leave one "
                       "of them out");
    InputFile file;
    Status status = file_fetch(&file, reading, section, "hardening");
    if (status == STATUS_OK)
        status = hardening_read(&material->hardening, &file, reading->report);
    file_release(&file);
    TRY(status);
    const double given = material->constants[plastic_yield_stress],
                 first = material->hardening.knots[0].y;
    if (section_entry(section, "yield_stress") && fabs(given - first) > 1e-6 * first)
        return fail_at(
            reading->report, section_origin(section, "yield_stress"),
            "the curve in 'hardening' yields at %g Pa, and not at %g; leave 'yield_stress' out",
            first, given);
    material->constants[plastic_yield_stress] = first;
    return check_hardening(reading, section, material);
}

// A checkpoint's settings still call it elastic, as they did before there was another model for it.
static bool is_rubber_by_preset(const Section *section, const SceneMaterial *material) {
    const Entry *preset = section_entry(section, "preset");
    return preset && strcasecmp(preset->value, "rubber") == 0 && !section_entry(section, "model") &&
           material->solid_eos == SOLID_EOS_LINEAR && material->spall_strength == 0;
}

void solid_material_keep_elastic(SceneMaterial *material) {
    if (!material->is_rubber_by_preset)
        return;
    material->model = FIRST_SOLID_MODEL + SOLID_MODEL_elastic;
    material->traits = 0;
}

Status require_solid(const Reading *reading, const Section *section, const Scene *scene, int body) {
    if (!scene_body_is_valid(scene, body) ||
        scene_material_of(scene, body)->model >= FIRST_SOLID_MODEL)
        return STATUS_OK;
    return fail_at(reading->report, section_origin(section, "of"),
                   "%s acts on a deformable solid, and [body %s] is %s", section->title,
                   scene->bodies[body].name,
                   scene_material_of(scene, body)->model == MODEL_RIGID
                       ? "rigid; give that body 'force_x', 'move_x' or 'lock' instead"
                       : "a fluid; push it with a wall instead");
}

Status solid_material_complete(const Reading *reading, const Section *section,
                               SceneMaterial *material) {
    static const unsigned traits_of[SOLID_MODEL_COUNT] = {
#define X(model, traits) traits,
        SOLID_MODELS(X)
#undef X
    };
    material->is_rubber_by_preset = is_rubber_by_preset(section, material);
    if (material->is_rubber_by_preset)
        material->model = FIRST_SOLID_MODEL + SOLID_MODEL_hyperelastic;
    const int row = material->model - FIRST_SOLID_MODEL;
    material->traits =
        traits_of[row] |
        (material->spall_strength > 0 || material->solid_eos == SOLID_EOS_TILLOTSON ? BREAKS : 0);
    for (size_t k = 0; k < COUNT_OF(model_keys); k++)
        if (model_keys[k].row == row && model_keys[k].fallback != 0 &&
            !section_entry(section, model_keys[k].name))
            material->constants[model_keys[k].number] = model_keys[k].fallback;
    TRY(check_rules(reading, section, row, material->constants));
    TRY(read_hardening(reading, section, material));
    TRY(pores_complete_soil(reading, section, material));
    return solid_eos_read(reading, section, material);
}

Status require_rigid(const Reading *reading, const Section *section, const Scene *scene,
                     const char *key, int body) {
    if (body == NONE || !scene_body_is_valid(scene, body) ||
        scene_material_of(scene, body)->model == MODEL_RIGID)
        return STATUS_OK;
    return fail_at(reading->report, section_origin(section, key),
                   "%s holds only rigid bodies, and [body %s] is none%s", section->title,
                   scene->bodies[body].name,
                   scene_material_of(scene, body)->model == MODEL_FLUID
                       ? ""
                       : "; bond it to a small rigid body, and hold that");
}
