// The constants of heat, and the first temperatures.
#include "sim/scene/heat.h"

#include "base/memory.h"
#include "sim/setup/setup.h"

#define ROOM_TEMPERATURE 293.15

// A solid that rubs on a wall needs the wall's force for its heat.
static bool has_wall_friction(const Setup *setup, const Scene *scene) {
    bool has_solid = false, rubs = setup->model.features & WITH_NO_SLIP;
    FOR_EACH (part, setup->parts, setup->model.part_count) {
        has_solid |= part->set == SET_SOLID;
        rubs |= part->friction > 0;
    }
    return has_solid && rubs && scene->wall_count > 0;
}

Status setup_heat_parts(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    if (!scene_has_heat(scene))
        return STATUS_OK;
    model->features |= WITH_HEAT | (has_wall_friction(setup, scene) ? WITH_LOADS : 0);
    FOR_EACH (probe, scene->probes, scene->probe_count)
        model->features |= probe->type == PROBE_TYPE_heat ? WITH_LOADS | WITH_SOLIDS_AT_WALLS : 0;
    model->features |=
        has_features(model->features, WITH_SOIL | WITH_LOADS) ? WITH_SOLIDS_AT_WALLS : 0;
    TRY(NEW(setup->temperatures, model->part_count, report));
    model->temperatures = setup->temperatures;
    for (int p = 0; p < (int)model->part_count; p++) {
        BodyParameters *part = &setup->parts[p];
        setup->temperatures[p] = *part_temperature(scene, p);
        if (part->set == SET_WALL) {
            part->has_heat_flux = scene->walls[p - scene->body_count].heat_flux.length > 0;
            continue;
        }
        const SceneMaterial *material = scene_material_of(scene, p);
        part->conductivity = material->conductivity;
        part->heat_capacity = material->density * material->specific_heat;
        part->expansion = material->expansion;
        part->thermal_thinning = material->thermal_thinning;
        if (part->is_rigid && part->conductivity > 0) // Its particles then need each other.
            part->group -= FIRST_RIGID_GROUP;
    }
    return STATUS_OK;
}

// Of a part's formula, as maxima that ranks can join.
typedef struct {
    double high, minus_low, is_undefined;
} Extremes;

static void take_value(Extremes *extremes, double value) {
    extremes->high = fmax(extremes->high, value);
    extremes->minus_low = fmax(extremes->minus_low, -value);
    extremes->is_undefined = fmax(extremes->is_undefined, !isfinite(value));
}

// A wall's or an opening's is followed through the run, at some of its points.
static void sample_in_time(Extremes *extremes, const Formula *formula, Vec3 at,
                           const Scene *scene) {
    enum { TIMES = 64 };
    for (int k = 0; k <= TIMES; k++)
        take_value(extremes, formula_evaluate(formula, at, k * scene->planned_end / TIMES));
}

static Status measure_part(Setup *setup, const Scene *scene, int p, Report *report) {
    enum { EVERY = 97 };
    const Formula *formula = &setup->temperatures[p];
    PartSample *sample = &setup->samples[p];
    const SetId set = setup->parts[p].set;
    const HostParticles *host = &setup->particles;
    Extremes extremes = {-INFINITY, -INFINITY, 0};
    for (size_t i = sample->first; i < sample->first + sample->count && formula->length; i++) {
        const Vec3 at = host_get_vector(host, set, FIELD_POSITION, i);
        take_value(&extremes, formula_evaluate(formula, at, 0));
        if (set == SET_WALL && host_words(host, set, FIELD_ID)[i] % EVERY == 0)
            sample_in_time(&extremes, formula, at, scene);
    }
    if (p >= scene_first_opening(scene) && p < scene->body_count && formula->length)
        sample_in_time(&extremes, formula,
                       setup->openings[p - scene_first_opening(scene)].plane.center, scene);
    TRY(ranks_max(setup->ranks, &extremes.high, 3, report));
    if (extremes.is_undefined > 0)
        return fail(report, STATUS_INPUT, "%s:%d: the '%s' of %s gives no finite number somewhere",
                    scene->path, scene_part_line(scene, p),
                    setup->parts[p].has_heat_flux ? "heat_flux" : "temperature",
                    scene_part_title(scene, p).text);
    sample->coldest = -extremes.minus_low, sample->hottest = extremes.high;
    return STATUS_OK;
}

// Halfway between the extremes of its bodies, or else of its openings.
static double reference_of(const Setup *setup, const Scene *scene, int body) {
    const SceneMaterial *material = scene_material_of(scene, body);
    if (is_given(material->reference_temperature))
        return material->reference_temperature;
    double low = INFINITY, high = -INFINITY;
    for (int b = 0; b < scene->body_count && (b != scene_first_opening(scene) || low > high); b++)
        if (scene_material_of(scene, b) == material) {
            low = fmin(low, setup->samples[b].coldest);
            high = fmax(high, setup->samples[b].hottest);
        }
    return low <= high                ? (low + high) / 2
           : material->traits & HEATS ? material_constant(material, "room_temperature")
                                      : ROOM_TEMPERATURE;
}

// A solid is free of thermal stress as it starts, unless its material says at what temperature.
static void start_body(Setup *setup, const Scene *scene, int body) {
    const BodyParameters *part = &setup->parts[body];
    const PartSample *sample = &setup->samples[body];
    HostParticles *host = &setup->particles;
    const bool is_stressed =
        part->set == SET_SOLID && is_given(scene_material_of(scene, body)->reference_temperature);
    // A sheet thickens freely, which relieves it.
    const bool is_sheet = setup->model.features & WITH_PLANE_STRESS;
    const double shear = part->shear_modulus, bulk = part->bulk_modulus;
    const double modulus = is_sheet ? 6 * bulk * shear / (3 * bulk + 4 * shear) : bulk;
    for (size_t i = sample->first; i < sample->first + sample->count; i++) {
        const double temperature = formula_evaluate(
            &setup->temperatures[body], host_get_vector(host, part->set, FIELD_POSITION, i), 0);
        host_set(host, part->set, FIELD_TEMPERATURE, i, 0, temperature);
        host_set(host, part->set, FIELD_CONDUCTIVITY, i, 0, part->conductivity);
        for (unsigned a = 0; a < (is_sheet ? 2 : 3) && is_stressed; a++)
            host_set(host, SET_SOLID, FIELD_STRESS, i, a,
                     host_get(host, SET_SOLID, FIELD_STRESS, i, a) -
                         modulus * part->expansion * (temperature - part->reference_temperature));
    }
}

// Beside a better conductor or a wall, a particle conducts up to this many times as readily.
#define MOST_CONDUCTION 2.0

Status setup_temperatures(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    if (!(model->features & WITH_HEAT))
        return STATUS_OK;
    for (int p = 0; p < (int)model->part_count; p++)
        TRY(measure_part(setup, scene, p, report));
    for (int b = 0; b < scene->body_count; b++)
        setup->parts[b].reference_temperature = reference_of(setup, scene, b);
    double low = INFINITY, high = -INFINITY;
    for (int p = 0; p < (int)model->part_count; p++) {
        BodyParameters *part = &setup->parts[p];
        PartSample *sample = &setup->samples[p];
        if (part->set != SET_WALL && setup->temperatures[p].length == 0) {
            setup->temperatures[p] =
                (Formula){1, {FORMULA_CONSTANT}, {part->reference_temperature}};
            sample->coldest = sample->hottest = part->reference_temperature;
        }
        if (!part->has_heat_flux)
            low = fmin(low, sample->coldest), high = fmax(high, sample->hottest);
        if (part->set == SET_WALL)
            continue;
        if (part->is_rigid) // Its particles share its mass.
            part->heat_capacity *=
                setup->rigid_bodies[part->rigid].mass /
                (part->density * setup->rigid_properties[part->rigid].cells_volume);
        start_body(setup, scene, p);
        if (part->conductivity > 0)
            model->conduction_rate = fmax(
                model->conduction_rate, MOST_CONDUCTION * part->conductivity / part->heat_capacity /
                                            (VISCOUS_STEP * model->h * model->h));
    }
    setup->hottest = high;
    setup->temperature_span = high - low;
    return STATUS_OK;
}
