// A solid's shock equation, and the impacts that a scene's equations cannot serve.
#include "base/memory.h"
#include "kernels/physics/eos/shock.h"
#include "sim/setup/setup.h"

// Over the density at rest. Tillotson's vapour may thin out without end.
#define THINNEST_VAPOR 1e-20
#define DENSEST_SHOCK 10.0

void setup_shock_equation(Setup *setup, BodyParameters *part, const SceneMaterial *material) {
    const bool is_tillotson = material->solid_eos == SOLID_EOS_TILLOTSON;
    const double slope = material->hugoniot_slope;
    setup->model.features |= part->set == SET_FLUID ? WITH_COMPRESSIBLE
                             : is_tillotson         ? WITH_SHOCKS | WITH_VARYING_H
                                                    : WITH_SHOCKS;
    part->solid_eos = material->solid_eos;
    part->hugoniot_slope = slope;
    part->gruneisen = material->gruneisen;
    part->tillotson = material->tillotson;
    part->bulk_modulus =
        is_tillotson ? part->tillotson.modulus : part->density * pow(material->bulk_sound_speed, 2);
    part->least_density = is_tillotson ? THINNEST_VAPOR : LEAST_DENSITY;
    // There the Hugoniot's pressure has no bound.
    part->most_density = slope > 1 ? fmin(slope / (slope - 1), DENSEST_SHOCK) : DENSEST_SHOCK;
    if (part->set == SET_SOLID)
        part->heat_capacity = part->density * material_constant(material, "specific_heat");
}

// A gas at its true stiffness, or a liquid that is given a shock equation.
static bool needs_energy(const BodyParameters *part) {
    return part->set == SET_FLUID &&
           (part->solid_eos != SOLID_EOS_LINEAR || (part->eos == EOS_gas && !is_softened(part)));
}

#define DENSEST_GAS 1e3 // over its density at the start
#define FIRST_SHOCK                                                                                \
    2.0 // over the speed of sound: a jump in the start is steeper than any later one

// A hot gas cools as it expands, so only the first step is set for it.
static Status find_first_sound(Setup *setup, const Scene *scene, Report *report) {
    const HostParticles *host = &setup->particles;
    SolverModel *model = &setup->model;
    model->first_sound_speed = model->sound_speed;
    for (size_t i = 0; i < host->of[SET_FLUID].count; i++) {
        const BodyParameters *gas = &setup->parts[host_words(host, SET_FLUID, FIELD_PART)[i]];
        const double absolute =
            scene->ambient_pressure + host_get(host, SET_FLUID, FIELD_PRESSURE, i, 0);
        if (gas->has_energy && gas->eos == EOS_gas)
            model->first_sound_speed =
                fmax(model->first_sound_speed, sqrt(gamma_of(gas) * absolute / gas->density));
    }
    model->first_sound_speed = FIRST_SHOCK * (model->first_sound_speed + setup->expected_speed);
    return ranks_max(setup->ranks, &model->first_sound_speed, 1, report);
}

Status setup_fluid_shocks(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    double others = 0, coldest = INFINITY;
    FOR_EACH (part, setup->parts, scene->body_count) {
        part->has_energy = needs_energy(part);
        if (part->has_energy && part->eos == EOS_gas)
            coldest = fmin(coldest, part->sound_speed);
        else if (part->set == SET_FLUID)
            others = fmax(others, signal_speed(part));
        model->features |=
            part->has_energy ? WITH_FLUID_SHOCKS | WITH_RESAMPLING | WITH_UNEQUAL_VOLUMES : 0;
    }
    if (!(model->features & WITH_FLUID_SHOCKS))
        return STATUS_OK;
    TRY(find_first_sound(setup, scene, report));
    if (!(model->features & WITH_COUPLING)) // The solids' substeps are counted for the whole run.
        model->sound_speed = fmax(others, isfinite(coldest) ? coldest : 0);
    FOR_EACH (part, setup->parts, scene->body_count) {
        if (!part->has_energy)
            continue;
        part->ambient_pressure = scene->ambient_pressure;
        part->impact_speed = 2 * (setup->expected_speed + model->first_sound_speed);
        if (part->eos == EOS_gas) {
            part->least_density = THINNEST_VAPOR, part->most_density = DENSEST_GAS;
            part->tensile_strength = scene->ambient_pressure;
        }
    }
    return setup_rest_volumes(setup, report);
}

static double impedance(const BodyParameters *part) {
    return sqrt(part->density * part->bulk_modulus);
}

// The highest particle speed of a shock that another part may send into a body, by their acoustic
// impedances. Only a formula can make two parts of one body collide.
static double particle_speed(const Setup *setup, const Scene *scene, int body) {
    const PartSample *own = &setup->samples[body];
    const Formula *formulas = scene->bodies[body].velocity_formula;
    double highest = 0;
    for (int p = 0; p < (int)setup->model.part_count; p++) {
        const PartSample *other = &setup->samples[p];
        const BodyParameters *part = &setup->parts[p];
        if (part->set == SET_FLUID || other->in_all == 0 ||
            (p == body && formulas[0].length + formulas[1].length + formulas[2].length == 0))
            continue;
        const Vec3 ahead = vec3_sub(own->velocities.high, other->velocities.low);
        const Vec3 behind = vec3_sub(other->velocities.high, own->velocities.low);
        const double closing = vec3_length(
            vec3(fmax(ahead.x, behind.x), fmax(ahead.y, behind.y), fmax(ahead.z, behind.z)));
        const double share =
            part->set == SET_WALL || part->is_rigid
                ? 1
                : impedance(part) / (impedance(part) + impedance(&setup->parts[body]));
        highest = fmax(highest, share * (closing + other->driven_speed));
    }
    return highest;
}

// A particle speed over the bulk speed of sound. A metal's shock is then 15% faster than sound.
#define STRONG_SHOCK 0.1
// Likewise. Behind a stronger shock, aluminium keeps the energy at which it begins to boil.
#define BOILING_SHOCK 1.2

static const char *limit_of(const BodyParameters *part, double mach, bool is_sheet) {
    if (mach < STRONG_SHOCK)
        return NULL;
    if (is_sheet)
        return "a sheet in plane stress carries no such shock, since it thickens freely; use "
               "geometry = plane_strain, or 3-D";
    if (part->solid_eos == SOLID_EOS_LINEAR)
        return "its linear equation of state gives far too little pressure for that; give its "
               "material eos = mie_gruneisen or eos = tillotson";
    if (mach > BOILING_SHOCK && part->solid_eos == SOLID_EOS_MIE_GRUNEISEN)
        return "that would boil it, which eos = mie_gruneisen does not model; once the shock is "
               "released, only eos = tillotson serves";
    if (part->spall_strength == 0 && !(part->traits & CRACKS))
        return "as that is released, it will bear far more tension than real matter does; give its "
               "material a spall_strength";
    return NULL;
}

#define STRONG_BLAST 5.0 // the hottest gas's speed of sound, over that of the gas around it

static void warn_of_blast(const Setup *setup, const Scene *scene, int body, Report *report) {
    const BodyParameters *part = &setup->parts[body];
    if (part->has_energy && part->eos == EOS_gas && scene->bodies[body].pressure.length > 0 &&
        setup->model.first_sound_speed >
            FIRST_SHOCK *
                (STRONG_BLAST * sqrt(gamma_of(part) * scene->ambient_pressure / part->density) +
                 setup->expected_speed))
        warn_of_part(scene, body, report,
                     "sets off a strong blast. Its peak is spread over %.2g m, and the pressure "
                     "behind it is over 3%% low until it has run about %.2g m",
                     4 * scene->spacing, 200 * scene->spacing);
}

void warn_of_impact(const Setup *setup, const Scene *scene, int body, Report *report) {
    const BodyParameters *part = &setup->parts[body];
    warn_of_blast(setup, scene, body, report);
    if (part->set != SET_SOLID || part->is_rigid || (part->traits & (GRANULAR | LAGRANGIAN)))
        return;
    const double speed = particle_speed(setup, scene, body);
    const char *limit = limit_of(part, speed * part->density / impedance(part),
                                 setup->model.features & WITH_PLANE_STRESS);
    if (limit)
        warn_of_part(scene, body, report, "may be shocked to a particle speed of %.3g m/s, and %s",
                     speed, limit);
}
