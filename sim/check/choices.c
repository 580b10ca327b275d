// The values that sim/setup chose, each with its reason.
#include "base/memory.h"
#include "kernels/physics/eos/table.h"
#include "sim/check/survey.h"
#include "sim/setup/pores.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    Survey *survey;
    char section[NAME_SIZE + 16];
    Status status; // the first failure
    Report *report;
} Writer;

// Unless the scene has given the key.
__attribute__((format(printf, 6, 7))) static void add(Writer *writer, const char *key, double given,
                                                      double value, const char *unit,
                                                      const char *reason, ...) {
    Survey *survey = writer->survey;
    if (is_given(given) || writer->status != STATUS_OK)
        return;
    writer->status =
        MAKE_ROOM(survey->choices, survey->choice_count, &survey->choice_capacity, writer->report);
    if (writer->status != STATUS_OK)
        return;
    Choice *choice = &survey->choices[survey->choice_count++];
    *choice = (Choice){.value = value, .unit = unit};
    (void)snprintf(choice->key, sizeof choice->key, "%s.%s", writer->section, key);
    va_list arguments;
    va_start(arguments, reason);
    (void)vsnprintf(choice->reason, sizeof choice->reason, reason, arguments);
    va_end(arguments);
}

static void explain_gas(Writer *writer, const SceneMaterial *material, const BodyParameters *part) {
    add(writer, "sound_speed", material->sound_speed, part->sound_speed, "m/s",
        !is_softened(part) ? "its true one"
        : part->is_light > 0
            ? "nothing can squeeze it at the start, so it is soft for the first 3%% of its volume "
              "and stiff beyond; for a thin cushion or for sound, give it its true %.4g m/s"
            : "nothing can squeeze it, so it is weakly compressible; for sound, give it its true "
              "%.4g m/s",
        sqrt(part->true_modulus / part->density));
}

static void explain_fluid(Writer *writer, const SceneMaterial *material,
                          const BodyParameters *part) {
    const double speed = writer->survey->setup->fluid_speed;
    if (part->eos == EOS_gas || part->is_light > 0)
        explain_gas(writer, material, part);
    else if (writer->survey->setup->has_trapped_gas)
        add(writer, "sound_speed", material->sound_speed, part->sound_speed, "m/s",
            "it must be far stiffer than the gas that it can squeeze");
    else if (part->sound_speed <= writer->survey->setup->pore_sound)
        add(writer, "sound_speed", material->sound_speed, part->sound_speed, "m/s",
            "in pores, it must be stiff enough to take a soil's load, or to fill a duct soon");
    else
        add(writer, "sound_speed", material->sound_speed, part->sound_speed, "m/s",
            "%.3g times the %.3g m/s that its start, its fall and the walls can give%s; it then "
            "compresses by about 1%%, and the run raises this if the flow gets faster",
            part->sound_speed / speed, speed,
            part->cohesion > 0 ? ", or that its stresses stand for" : "");
    if (part->consistency > 0)
        add(writer, "shear_modulus", AUTOMATIC, SHEAR_MODULUS * part->bulk_modulus, "Pa",
            "its viscosity is implicit, and never sets the step; it springs back by about 1%% "
            "once a load is gone");
    add(writer, "artificial_viscosity", material->artificial_viscosity,
        fmax(part->linear_viscosity, 0) / part->sound_speed, "",
        part->linear_viscosity > 0
            ? "the least that keeps it smooth, less its own viscosity; impacts get more"
            : "its own viscosity keeps it smooth; only impacts get more");
    add(writer, "shifting", material->shifting, part->shifting, "",
        "it keeps its particles in order");
    add(writer, "gradient_correction", material->gradient_correction, part->gradient_correction, "",
        part->gradient_correction > 0
            ? "its own viscosity keeps it smooth enough to gain from exact gradients"
        : part->consistency > 0 || part->is_light > 0
            ? "it is for a dense fluid whose viscosity is explicit"
            : "it gains only where its own viscosity outweighs the artificial one");
}

static void explain_conductivity(Writer *writer, const ScenePores *pores,
                                 const PorousMedium *medium) {
    const BodyParameters *liquid = pore_liquid(writer->survey->setup);
    if (pores->hydraulic_conductivity == 0)
        add(writer, "hydraulic_conductivity", AUTOMATIC, hydraulic_conductivity(medium, liquid),
            "m/s",
            "by Ergun's equation, at a viscosity of %.3g Pa s; above a flux of %.2g m/s, inertia "
            "resists more than that",
            liquid->pore_viscosity,
            medium->viscous * liquid->pore_viscosity / (medium->inertial * liquid->density));
}

static void explain_wet_soil(Writer *writer, int body) {
    const Scene *scene = writer->survey->scene;
    const Setup *setup = writer->survey->setup;
    const BodyParameters *soil = &setup->parts[body];
    (void)snprintf(writer->section, sizeof writer->section, "body.%s", scene->bodies[body].name);
    explain_conductivity(writer, &scene_material_of(scene, body)->pores, &soil->medium);
    const double time = consolidation_time(setup, body), runs = time / scene->planned_end;
    add(writer, "consolidation_time", AUTOMATIC, time, "s",
        "to 90%%, draining through its top; that is %.2g times the run, so it %s", runs,
        runs > 10              ? "stays undrained"
        : runs > DRAINED_SHARE ? "partly drains"
                               : "drains");
    add(writer, "undrained_share", AUTOMATIC, undrained_share(setup, body), "",
        "of a sudden load, its water takes this, since a sound_speed of %.3g m/s makes it softer "
        "than real water; that matters if it is loaded faster than it consolidates",
        pore_liquid(setup)->sound_speed);
    if (soil->sediment.shields_stress > 0)
        add(writer, "critical_stress", AUTOMATIC, soil->sediment.critical_stress, "Pa",
            "a current erodes it beyond this, a Shields number of %.3g for grains of %.3g m",
            soil->sediment.critical_stress / soil->sediment.shields_stress,
            grain_size_of(setup, scene, body));
}

static void explain_pores(Writer *writer) {
    const Scene *scene = writer->survey->scene;
    const Setup *setup = writer->survey->setup;
    for (int r = 0; r < scene->porous_count; r++) {
        const ScenePorous *region = &scene->porous_regions[r];
        (void)snprintf(writer->section, sizeof writer->section, "porous.%s", region->name);
        explain_conductivity(writer, &region->pores, &setup->rubble.regions[r].medium);
    }
    for (int body = 0; body < scene->body_count; body++)
        if (setup->parts[body].medium.porosity > 0)
            explain_wet_soil(writer, body);
}

Status survey_choices(Survey *survey, Report *report) {
    const Scene *scene = survey->scene;
    const Setup *setup = survey->setup;
    const SolverModel *model = &setup->model;
    const bool fluid = setup_has_fluid(setup);
    Writer writer = {survey, "simulation", STATUS_OK, report};
    add(&writer, "smoothing", scene->smoothing, model->h / scene->spacing, "",
        "flow draws neighbours apart, and the kernel must still hold them");
    if (!is_given(scene->time_step))
        add(&writer, "cfl", scene->cfl, model->cfl, "", "the longest step that is safe for %s",
            !fluid                   ? "a solid"
            : model->cfl < FLUID_CFL ? "a fluid that is crowded by surfaces off the lattice"
                                     : "a fluid");
    add(&writer, "time_step", scene->time_step, survey->time_step, "s",
        setup->light_body_factor > 1
            ? "a body lighter than the fluid shortens it from what sound at %.4g "
              "m/s allows; it adapts in the run"
        : model->conduction_rate * survey->time_step > 0.99
            ? "the conduction of heat sets it, and not sound at %.4g m/s"
        : model->damping_rate * survey->time_step > 0.5
            ? "viscosity, damping, a spring, a motor or a line sets it, more than sound at %.4g "
              "m/s; it adapts in the run"
            : "cfl times h, over sound at %.4g m/s plus the flow; it adapts in the run",
        model->sound_speed);
    if (model->half_substeps > 0)
        add(&writer, "substeps", AUTOMATIC, substeps_of(model), "",
            "the solids' steps in each of the fluid's, for their sound at %.4g m/s",
            model->solid_sound_speed);
    for (int w = 0; w < scene->wall_count; w++) {
        (void)snprintf(writer.section, sizeof writer.section, "wall.%s", scene->walls[w].name);
        PaddleFact facts[MOST_PADDLE_FACTS];
        const size_t count = wavemaker_facts(&setup->wavemakers[w], facts);
        FOR_EACH (fact, facts, count)
            add(&writer, fact->name, AUTOMATIC, fact->value, fact->unit, "%s", fact->reason);
    }
    (void)snprintf(writer.section, sizeof writer.section, "simulation");
    const int up = scene->dimensions - 1;
    if (isinf(vec3_get(scene->bounds_min, up)) && isfinite(vec3_get(model->bounds.low, up)))
        add(&writer, "bounds_min", AUTOMATIC, vec3_get(model->bounds.low, up), "m",
            "in %c: a particle that falls the scene's diagonal below the walls is lost", 'x' + up);
    for (int m = 0; m < scene->material_count; m++) {
        int body = 0;
        while (body < scene->body_count && scene->bodies[body].material != m)
            body++;
        if (body == scene->body_count)
            continue;
        const SceneMaterial *material = &scene->materials[m];
        (void)snprintf(writer.section, sizeof writer.section, "material.%s", material->name);
        if (material->model == MODEL_FLUID)
            explain_fluid(&writer, material, &setup->parts[body]);
        if (model->features & WITH_HEAT)
            add(&writer, "reference_temperature", material->reference_temperature,
                setup->parts[body].reference_temperature, "K",
                "the middle of those that it starts with, or else room temperature");
    }
    explain_pores(&writer);
    return writer.status;
}
