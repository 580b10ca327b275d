// What limits the step where different kinds of body meet. docs/coupling.md gives the reasons.
#include "kernels/data/clock.h"
#include "sim/setup/setup.h"

// kg/m3: the mass that moves with a body's outermost particles, over their volume.
static double effective_density(const Setup *setup, const BodyParameters *part) {
    if (!part->is_rigid)
        return part->density;
    const RigidBody *rigid = &setup->rigid_bodies[part->rigid];
    const bool fixed = vec3_length(rigid->sliding) + mat3_trace(rigid->turning) == 0;
    return fixed ? INFINITY
                 : rigid->mass / fmax(setup->rigid_properties[part->rigid].surface_layer_volume,
                                      unit_volume(&setup->model));
}

typedef struct {
    double sound_speed, damping_rate;
} StepLimits;

// dt <= 1 / (SPRING_STEPS omega), for a spring of angular frequency omega.
#define SPRING_STEPS 10.0

static StepLimits solid_step_limits(Setup *setup, const Scene *scene) {
    StepLimits limits = {0};
    double modulus = 0, lightest = INFINITY;
    FOR_EACH (part, setup->parts, scene->body_count) {
        if (part->set != SET_SOLID)
            continue;
        limits.sound_speed = fmax(limits.sound_speed, part->sound_speed);
        limits.damping_rate =
            fmax(limits.damping_rate,
                 part->is_rigid ? SPRING_STEPS * rigid_spring_frequency(setup, part->rigid) +
                                      setup->rigid_properties[part->rigid].rate
                                : part->damping);
        if (part->is_rigid)
            lightest = fmin(lightest, effective_density(setup, part));
        else
            modulus = fmax(modulus, 1 / part->compliance);
    }
    // A light rigid body would ring on a stiff solid faster than that solid's own particles do.
    limits.sound_speed = fmax(limits.sound_speed, sqrt(modulus / lightest));
    return limits;
}

// A body lighter than the fluid around it oscillates on that fluid faster than sound crosses a
// particle. With r = the fluid's density over the body's, the step is divided by max(sqrt(r), r /
// DENSITY_RATIO_DIVISOR). The second term is the limit that the fluid's bulk viscosity sets.
#define DENSITY_RATIO_DIVISOR 4.0

static void limit_for_light_bodies(Setup *setup, const Scene *scene) {
    SolverModel *model = &setup->model;
    double densest = 0, density_ratio = 1;
    FOR_EACH (part, setup->parts, scene->body_count)
        densest = fmax(densest, part->set == SET_FLUID ? part->density : 0);
    for (BodyParameters *part = setup->parts; part < setup->parts + scene->body_count; part++) {
        if (part->set != SET_SOLID || part->medium.porosity > 0)
            continue;
        const double ratio = densest / effective_density(setup, part);
        part->constraint_fraction = 1 / (1 + 2 * ratio);
        density_ratio = fmax(density_ratio, ratio);
    }
    const double light_body_factor = setup->light_body_factor =
        fmax(sqrt(density_ratio), density_ratio / DENSITY_RATIO_DIVISOR);
    model->light_body_rate =
        (light_body_factor - 1) * model->sound_speed / (setup->usual_cfl * model->h);
    model->damping_rate = density_ratio * model->damping_rate + model->light_body_rate;
}

// A rigid body has no sound, so a multiple of the expected speed stands in for it. Without a fluid
// that sets the step, which then resolves an impact well; beside one, the step shortens when a
// contact needs it. The stiffness of the contacts follows from the expected speed alone.
#define RIGID_SOUND_FACTOR 2.0
#define RIGID_STEP_FACTOR 6.0

static void set_rigid_stiffness(Setup *setup) {
    SolverModel *model = &setup->model;
    const double speed = setup->expected_speed;
    FOR_EACH (rigid, setup->rigid_bodies, model->rigid_count) {
        BodyParameters *part = &setup->parts[rigid->part];
        rigid->usual_frequency = CONTACT_FREQUENCY * speed / model->spacing;
        part->sound_speed = RIGID_SOUND_FACTOR * speed;
        part->bulk_modulus = part->density * part->sound_speed * part->sound_speed;
        part->compliance = 1 / part->bulk_modulus;
        if (!(model->features & WITH_COUPLING))
            model->sound_speed = RIGID_STEP_FACTOR * speed;
    }
}

// substeps >= dt (SUBSTEP_MARGIN (c + U) / (cfl h) + damping rate), rounded up to an odd number.
#define SUBSTEP_MARGIN 1.2 // for a lattice that stiffens as it deforms
#define MOST_SUBSTEPS 1e5

static Status choose_substeps(Setup *setup, const Scene *scene, StepLimits solids, Report *report) {
    SolverModel *model = &setup->model;
    model->solid_cfl = fmin(model->cfl, SOLID_CFL);
    const double step = setup_step(setup, false); // the fluid's own, so far
    model->solid_sound_speed = solids.sound_speed;
    model->solid_damping_rate = solids.damping_rate;
    const double needed = step * (SUBSTEP_MARGIN * (solids.sound_speed + setup->expected_speed) /
                                      (model->solid_cfl * model->h) +
                                  solids.damping_rate);
    if (!(needed < MOST_SUBSTEPS))
        return fail(report, STATUS_INPUT,
                    "%s: the solids would need %.3g steps in each of the fluid's; make the "
                    "stiffest one rigid, or check its modulus and density",
                    scene->path, needed);
    model->half_substeps = (uint32_t)ceil(fmax(needed - 1, 0) / 2);
    return STATUS_OK;
}

Status setup_step_limits(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    set_rigid_stiffness(setup);
    const StepLimits solids = solid_step_limits(setup, scene);
    if (!(model->features & WITH_COUPLING)) {
        model->sound_speed = fmax(model->sound_speed, solids.sound_speed);
        model->damping_rate = fmax(model->damping_rate, solids.damping_rate);
        return STATUS_OK;
    }
    limit_for_light_bodies(setup, scene);
    return choose_substeps(setup, scene, solids, report);
}
