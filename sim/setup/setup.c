#include "sim/setup/setup.h"

#include "base/memory.h"
#include "sim/setup/budget.h"

#include <string.h>

static SetId set_of_body(const Scene *scene, int body) {
    return scene->materials[scene->bodies[body].material].model == MODEL_FLUID ? SET_FLUID
                                                                               : SET_SOLID;
}

// h / spacing. Flow draws neighbours apart, and the support must still hold them. The second is for
// runs that began with it, which had only elastic solids and rigid bodies.
#define SMOOTHING 1.5
#define EARLY_SMOOTHING 1.3

static double default_smoothing(const Scene *scene) {
    for (int b = 0; b < scene->body_count; b++)
        if (set_of_body(scene, b) == SET_FLUID || (scene_material_of(scene, b)->traits & YIELDS))
            return SMOOTHING;
    return scene->has_early_solids ? EARLY_SMOOTHING : SMOOTHING;
}

static void describe_space(SolverModel *model, const Scene *scene) {
    *model = (SolverModel){
        .space = {.dimensions = scene->dimensions, .mirrors = scene->mirrors},
        .lattice_origin = scene->lattice_origin,
        .spacing = scene->spacing,
        .h = scene->spacing *
             (is_given(scene->smoothing) ? scene->smoothing : default_smoothing(scene)),
        .gravity = scene->gravity,
        .head_gravity = scene->gravity,
        .bounds = {scene->bounds_min, scene->bounds_max},
        .double_precision = scene->double_precision,
    };
}

static Status describe_periods(SolverModel *model, const Scene *scene, Report *report) {
    for (int a = 0; a < 3; a++) {
        if (!scene->periodic[a])
            continue;
        const double low = vec3_get(scene->period_low, a);
        const double period = vec3_get(scene->period_high, a) - low;
        const double shortest = ceil(SHORTEST_PERIOD * SUPPORT * model->h / scene->spacing);
        if (period < (shortest - 0.5) * scene->spacing)
            return fail(report, STATUS_INPUT,
                        "%s: periodic_%c is %g spacings long; it needs at least %g", scene->path,
                        'x' + a, period / scene->spacing, shortest);
        model->space.periodic[a] = true;
        model->space.low = vec3_with(model->space.low, a, low);
        model->space.period = vec3_with(model->space.period, a, period);
        model->head_gravity = vec3_with(model->head_gravity, a, 0);
    }
    return STATUS_OK;
}

#define USUAL_RESTITUTION 0.3

static void describe_body(Setup *setup, const Scene *scene, int b) {
    const SceneMaterial *material = &scene->materials[scene->bodies[b].material];
    BodyParameters *part = &setup->parts[b];
    *part = (BodyParameters){
        .set = set_of_body(scene, b), .density = material->density, .motion = NONE};
    memcpy(part->constants, material->constants, sizeof part->constants);
    if (part->set == SET_FLUID) { // Bodies of one fluid flow together.
        part->group = (uint32_t)scene->bodies[b].material;
        part->viscosity = material->viscosity;
        part->eos = material->eos;
        part->rheology = material->rheology;
        setup->model.features |= material->features;
        setup->model.viscous |= material->viscosity > 0 || material->is_turbulent;
        part->is_turbulent = material->is_turbulent;
        setup->model.features |= material->is_turbulent ? WITH_TURBULENCE : 0;
        setup->model.fluid_density = material->density;
        if (material->solid_eos != SOLID_EOS_LINEAR)
            setup_shock_equation(setup, part, material);
    } else if (material->model == MODEL_RIGID) {
        part->is_rigid = true;
        part->rigid_share = 1;
        part->restitution = is_given(scene->bodies[b].rigid.restitution)
                                ? scene->bodies[b].rigid.restitution
                                : -USUAL_RESTITUTION;
        part->rigid = setup->model.rigid_count++;
        part->friction = part->wall_friction =
            is_given(scene->bodies[b].friction) ? scene->bodies[b].friction : 0;
        setup->model.features |= WITH_RIGID | WITH_CONSTRAINED_PARTICLES;
    } else {
        setup->model.features |= scene->bodies[b].clamped ? WITH_CONSTRAINED_PARTICLES : 0;
        setup_solid_part(setup, scene, b);
    }
}

static void describe_wall(Setup *setup, const Scene *scene, int w) {
    SolverModel *model = &setup->model;
    const SceneWall *wall = &scene->walls[w];
    BodyParameters *part = &setup->parts[scene->body_count + w];
    *part = (BodyParameters){.set = SET_WALL,
                             .no_slip = wall->slip == SLIP_NO,
                             .follows_law = wall->slip == SLIP_LAW,
                             .friction = wall->friction,
                             .roughness = wall->roughness,
                             .surface_velocity = wall->surface_velocity,
                             .motion = wall->motion.moves ? (int)model->motion_count : NONE};
    if (wall->manning > 0 && (model->features & WITH_TURBULENCE))
        part->manning = wall->manning, part->roughness = 0;
    model->features |= wall->roughness_raster.values ? WITH_VARYING_ROUGHNESS : 0;
    model->soil_rubs |= wall->friction > 0 && (model->features & WITH_SOIL);
    bool is_belt = false; // Friction needs its surface's velocity too.
    FOR_EACH (body, setup->parts, vec3_length(wall->surface_velocity) > 0 ? scene->body_count : 0)
        is_belt |= body->set == SET_SOLID;
    if (wall->slip != SLIP_FREE || is_belt)
        model->features |= WITH_NO_SLIP | (wall->slip == SLIP_LAW ? WITH_WALL_LAW : 0);
    if (wall->motion.moves) {
        model->features |= WITH_MOVING_WALLS;
        setup->motions[model->motion_count++] = wall->motion;
    }
}

// Finds whether fluid meets solids, and whether separate solids can touch.
static void describe_interactions(Setup *setup, const Scene *scene) {
    SolverModel *model = &setup->model;
    const BodyParameters *last[SET_COUNT] = {0};
    FOR_EACH (part, setup->parts, scene->body_count) {
        model->many_groups[part->set] |= last[part->set] && last[part->set]->group != part->group;
        last[part->set] = part;
    }
    if (last[SET_FLUID] && last[SET_SOLID])
        model->features |= WITH_COUPLING;
    FOR_EACH (part, setup->parts, last[SET_FLUID] ? scene->body_count : 0)
        if (part->set == SET_SOLID && !(part->traits & GRANULAR))
            model->features |= WITH_SEAMS | WITH_SOLIDS_AT_WALLS;
    if (model->many_groups[SET_SOLID])
        model->features |= WITH_CONTACT;
}

static Features features_for_force(const Setup *setup, const SceneProbe *probe) {
    if (probe->of == NONE) // It is of a joint.
        return 0;
    const SetId set =
        probe->of < (int)setup->model.part_count ? setup->parts[probe->of].set : SET_SOLID;
    return (set == SET_WALL ? WITH_LOADS : 0) |
           (set == SET_SOLID || probe->by != 0 || probe->type == PROBE_TYPE_moment
                ? WITH_FORCE_PARTS
                : 0);
}

static Status describe_parts(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    model->part_count = (uint32_t)(scene->body_count + scene->wall_count);
    TRY(NEW(setup->parts, model->part_count, report));
    TRY(NEW(setup->motions, (size_t)scene->wall_count, report));
    model->parts = setup->parts;
    model->motions = setup->motions;
    for (int b = 0; b < scene->body_count; b++)
        describe_body(setup, scene, b);
    TRY(NEW(setup->rigid_bodies, model->rigid_count, report));
    TRY(NEW(setup->rigid_starts, model->rigid_count, report));
    TRY(NEW(setup->rigid_properties, model->rigid_count, report));
    model->rigid_bodies = setup->rigid_bodies;
    model->rigid_starts = setup->rigid_starts;
    setup_solid_groups(setup, scene);
    setup_mirrors(setup, scene);
    describe_interactions(setup, scene);
    for (int w = 0; w < scene->wall_count; w++)
        describe_wall(setup, scene, w);
    FOR_EACH (probe, scene->probes, scene->probe_count)
        model->features |=
            probe_type_is(probe->type, PROBE_OF_LOAD) ? features_for_force(setup, probe) : 0;
    model->features |= scene_opening_count(scene) > 0 ? WITH_OPENINGS : 0;
    model->features |= scene->grip_count > 0 ? WITH_GRIPS | WITH_CONSTRAINED_PARTICLES : 0;
    model->features |= scene->load_count > 0 ? WITH_SURFACE_LOADS | WITH_DEFORMATION : 0;
    if (has_features(model->features, WITH_SOIL | WITH_LOADS))
        model->features |= WITH_SOLIDS_AT_WALLS;
    setup_fluid_parts(setup, scene);
    TRY(setup_pores(setup, scene, report));
    TRY(setup_heat_parts(setup, scene, report));
    return setup_hardening(setup, scene, report);
}

Status setup_plan(Setup *setup, const Scene *scene, Ranks *ranks, Report *report) {
    *setup = (Setup){.ranks = ranks};
    describe_space(&setup->model, scene);
    TRY(describe_periods(&setup->model, scene, report));
    TRY(describe_parts(setup, scene, report));
    TRY(setup_maps(setup, scene, report));
    return budget_check(scene, &setup->model, NULL, ranks, report);
}

Status setup_sample(Setup *setup, const Scene *scene, Report *report) {
    warn_of_scales(scene, report);
    Sites sites;
    Status status = sites_sample(&sites, scene, SUPPORT * setup->model.h, setup->ranks, report);
    if (status == STATUS_OK)
        status = setup_particles(setup, scene, &sites, report);
    if (status == STATUS_OK)
        status = setup_openings(setup, scene, &sites, report);
    if (status == STATUS_OK)
        setup_rubble(setup, scene, &sites);
    setup->overlaps = sites.overlaps;
    setup->overlap_count = sites.overlap_count;
    sites.overlaps = NULL;
    sites_free(&sites);
    TRY(status);
    TRY(setup_rest_volumes(setup, report));
    TRY(setup_temperatures(setup, scene, report));
    TRY(setup_roughness(setup, scene, report));
    TRY(setup_drives(setup, scene, report));
    TRY(setup_joints(setup, scene, report));
    TRY(setup_inflows(setup, scene, report));
    TRY(setup_lines(setup, scene, report));
    TRY(setup_grips(setup, scene, report));
    TRY(setup_rigid_bonds(setup, scene, report));
    TRY(setup_loads(setup, scene, report));
    TRY(setup_hydrostatics(setup, scene, report));
    TRY(setup_paddles(setup, scene, report));
    TRY(setup_gases(setup, scene, report));
    TRY(setup_numerics(setup, scene, report));
    TRY(setup_fluid_shocks(setup, scene, report));
    setup_opening_drive(setup);
    TRY(setup_step_limits(setup, scene, report));
    TRY(setup_absorbers(setup, scene, report));
    warn_of_pulses(setup, scene, report);
    warn_of_openings(setup, scene, report);
    warn_of_mirrors(setup, scene, report);
    warn_of_lines(setup, scene, report);
    warn_of_fluids(setup, scene, report);
    return warn_of_parts(setup, scene, report);
}

Status setup_from_scene(Setup *setup, const Scene *scene, Report *report) {
    TRY(setup_plan(setup, scene, NULL, report));
    return setup_sample(setup, scene, report);
}

void setup_free(Setup *setup) {
    free(setup->parts);
    free(setup->temperatures);
    free(setup->motions);
    free(setup->rigid_bodies);
    free(setup->rigid_starts);
    free(setup->rigid_properties);
    free(setup->lines);
    free(setup->line_starts);
    free(setup->line_nodes);
    free(setup->joints);
    free(setup->joint_starts);
    free(setup->mechanisms);
    free(setup->mechanism_members);
    free(setup->joint_contacts);
    free(setup->absorbers);
    free(setup->rubble.regions);
    free(setup->rubble.shares);
    free(setup->maps);
    free(setup->signals);
    free(setup->grips);
    free(setup->load_shares);
    free(setup->knots);
    free(setup->openings);
    free(setup->opening_columns);
    free(setup->opening_cells);
    free(setup->flow_planes);
    free(setup->inflows);
    free(setup->loaded_areas);
    wavemakers_free(setup->wavemakers);
    free(setup->paddles);
    free(setup->samples);
    free(setup->overlaps);
    host_particles_free(&setup->particles);
    *setup = (Setup){0};
}
