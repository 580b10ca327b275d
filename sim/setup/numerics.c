// The values that a scene leaves to Spume. docs/method.md gives each formula and its reason.
#include "kernels/data/clock.h"
#include "kernels/data/stability.h"
#include "sim/setup/speeds.h"

enum { MOTION_SAMPLES = 4096 }; // times in a run at which a wall's motion is evaluated

static double given_or(double given, double automatic) {
    return is_given(given) ? given : automatic;
}

// The three parts of the artificial viscosity in kernels/physics/terms/viscosity.h, the first and
// the last two as Monaghan's alpha. Spume's own values. The still tanks of `make validate` bound
// them from below, and its standing wave from above.
#define LINEAR_VISCOSITY 0.001
#define QUADRATIC_VISCOSITY 0.5
#define FINE_VISCOSITY 0.02

// m/s. An alpha acts as nu = alpha c h / (2 (dimensions + 2)) (Monaghan 2005).
static double viscosity_as_speed(const BodyParameters *part, const SolverModel *model) {
    return 2 * (model->space.dimensions + 2) * part->viscosity / (part->density * model->h);
}

static void choose_viscosity(BodyParameters *part, const SceneMaterial *material,
                             const SolverModel *model) {
    if (is_given(material->artificial_viscosity)) {
        part->linear_viscosity = material->artificial_viscosity * part->sound_speed;
        return;
    }
    // Only as much is added as the real viscosity falls short by, which a rheology may thin away.
    const double real = part->rheology ? 0 : viscosity_as_speed(part, model);
    part->linear_viscosity = LINEAR_VISCOSITY * part->sound_speed - real;
    part->quadratic_viscosity = QUADRATIC_VISCOSITY;
    part->fine_viscosity = fmax(FINE_VISCOSITY * part->sound_speed - real, 0);
}

// c = U / MACH keeps the density within about 1% (Monaghan 1994).
#define MACH 0.1

// The default of the key, for terms/shifting.h. Spume's own; the Taylor-Green vortex tests it.
#define SHIFTING 80
#define LEAST_SHIFTING 20 // that keeps the particles in order alone

// The error that the correction removes counts once the fluid's own viscosity, and not the
// artificial one, shapes the flow. Below this share of the two it is left out, and costs nothing.
#define LEAST_VISCOUS_SHARE 0.1

static double usual_gradient_correction(const BodyParameters *part, const SolverModel *model) {
    const double own = viscosity_as_speed(part, model);
    const double share = own / (own + LINEAR_VISCOSITY * part->sound_speed);
    return fmin(fmax(1.25 * (share - LEAST_VISCOUS_SHARE), 0), 1);
}

static void choose_for_fluid(BodyParameters *part, const SceneMaterial *material,
                             SolverModel *model, double speed) {
    part->sound_speed = given_or(material->sound_speed, speed / MACH);
    part->bulk_modulus = part->density * part->sound_speed * part->sound_speed;
    part->background_pressure = given_or(material->background_pressure, 0);
    model->raises_sound &= !is_given(material->sound_speed);
    part->shifting = given_or(material->shifting, SHIFTING);
    model->shifted_share = fmin(model->shifted_share, part->shifting / LEAST_SHIFTING);
    part->gradient_correction =
        given_or(material->gradient_correction, usual_gradient_correction(part, model));
    if (part->gradient_correction > 0)
        model->features |= WITH_CORRECTED_FLUID;
    choose_viscosity(part, material, model);
}

static double lowest_displacement(const SolverModel *model, const Scene *scene, int up) {
    double lowest = 0;
    for (uint32_t m = 0; m < model->motion_count; m++)
        for (int k = 0; k <= MOTION_SAMPLES; k++)
            lowest = fmin(lowest, motion_channel(&model->motions[m], up,
                                                 k * scene->end_time / MOTION_SAMPLES));
    return lowest;
}

// Without bounds, a particle is lost a scene's diagonal below the lowest wall.
static void choose_bounds(SolverModel *model, const Scene *scene, const Speeds *speeds) {
    const int up = scene->dimensions - 1;
    if (scene->wall_count > 0 && isinf(vec3_get(model->bounds.low, up))) {
        const Box all = box_with(box_with(speeds->bodies, speeds->walls.low), speeds->walls.high);
        model->bounds.low =
            vec3_with(model->bounds.low, up,
                      vec3_get(speeds->walls.low, up) - vec3_length(vec3_sub(all.high, all.low)));
        // A wall that travels down takes the limit with it.
        double lowest = lowest_displacement(model, scene, up);
        FOR_EACH (line, scene->lines, scene->line_count) // A body may hang from it, and stretch it.
            lowest -= 2 * line->length;
        model->bounds.low =
            vec3_with(model->bounds.low, up, vec3_get(model->bounds.low, up) + lowest);
    }
    FOR_EACH (opening, model->openings, model->opening_count)
        model->bounds = box_union(
            model->bounds, plane_bounds(&opening->plane, 2 * opening->depth, 0, scene->dimensions));
    for (int a = 0; a < 3; a++)
        if (scene->periodic[a] || a >= scene->dimensions) {
            model->bounds.low = vec3_with(model->bounds.low, a, -INFINITY);
            model->bounds.high = vec3_with(model->bounds.high, a, INFINITY);
        }
}

// Sums the kernel W and its gradient over a perfect lattice, and over the half of it beyond a
// plane. For Wendland's (1995) C2 kernel, -(dW/dq) / W(0) = 5 q (1 - q/2)^3.
static void sum_over_lattice(SolverModel *model, bool has_fluid) {
    const int reach = (int)(SUPPORT * model->h / model->spacing);
    const int reach_z = model->space.dimensions == 3 ? reach : 0;
    double fill = 0, slope = 0, beyond = 0, rise = 0, narrow = 0;
    for (int z = -reach_z; z <= reach_z; z++)
        for (int y = -reach; y <= reach; y++)
            for (int x = -reach; x <= reach; x++) {
                const double q = vec3_length(vec3(x, y, z)) * model->spacing / model->h;
                fill += kernel_shape(q);
                slope += 5 * pow(fmax(1 - q / 2, 0), 3) * q * q / model->space.dimensions;
                narrow +=
                    lagrangian_taper(vec3_length(vec3(x, y, z))) * q * q / model->space.dimensions;
                beyond += x > 0 ? kernel_shape(q) : 0;
                rise += x > 0 ? 5 * pow(fmax(1 - q / 2, 0), 3) * x * model->spacing : 0;
            }
    model->lattice_fill = kernel_peak(model) * fill;
    model->lattice_moment = kernel_peak(model) * slope;
    model->touching_fill = kernel_peak(model) * beyond;
    model->touching_slope = kernel_peak(model) * rise / (model->h * model->h);
    // A solid corrects its gradients particle by particle.
    model->lattice_slope = has_fluid ? model->lattice_moment : 1;
    model->lagrangian_slope = model->lattice_slope / (5 * kernel_peak(model) * narrow);
}

// The interior begins under the third layer of particles. If it began higher, the shifting would
// reach particles that the surface leaves lopsided, and feed waves; if lower, the layer that
// resists waves would be thicker. Still tanks and the standing wave test it.
#define USUAL_SURFACE_FADE 1.5

static double surface_fade(const SolverModel *model) {
    const double reach = SUPPORT * model->h / model->spacing, least = 0.05;
    double third_layer = 0; // the sum of 1 - q/2 over a line of particles two spacings away
    for (int x = -(int)reach; x <= (int)reach; x++)
        third_layer += fmax(1 - hypot(x, 2) / reach, 0);
    return fmax(USUAL_SURFACE_FADE, 1.4 / fmax(third_layer, least));
}

static void limit_step_by_fluid(SolverModel *model, const BodyParameters *part,
                                const SceneMaterial *material) {
    // The lighter of two fluids feels up to twice its own viscosity, and so does a particle in a
    // corner that it sticks to.
    const bool is_doubled =
        model->many_groups[SET_FLUID] || (model->features & (WITH_NO_SLIP | WITH_COUPLING));
    const double viscosity = (is_doubled ? 2 : 1) * part->viscosity;
    const double diffusivity =
        fmax(viscosity / part->density + fmax(part->linear_viscosity, 0) * model->h / 4,
             material->diffusivity);
    model->sound_speed = fmax(model->sound_speed, part->sound_speed);
    model->damping_rate =
        fmax(model->damping_rate, diffusivity / (VISCOUS_STEP * model->h * model->h));
}

static Status find_densest_fluid(const Setup *setup, const Scene *scene, double *density,
                                 Report *report) {
    double densest = 0, lightest = INFINITY;
    for (int b = 0; b < scene->body_count; b++) {
        if (setup->parts[b].set != SET_FLUID)
            continue;
        densest = fmax(densest, setup->parts[b].density);
        lightest = fmin(lightest, setup->parts[b].density);
    }
    if (densest > 10 * lightest)
        return fail(report, STATUS_INPUT,
                    "%s: the fluids' densities, %g and %g, differ more than tenfold, which this "
                    "method cannot hold; leave the lighter one out",
                    scene->path, lightest, densest);
    *density = densest;
    return STATUS_OK;
}

// The largest gap, as a fraction of its volume, that a splash or a crack remembers. It must close
// before pressure acts again.
#define WIDEST_GAP 0.2

// Over rho U^2, which is twice the pressure that a speed U stands for.
#define STANDING_PRESSURE 4

static Status choose_for_bodies(Setup *setup, const Scene *scene, const Speeds *speeds,
                                Report *report) {
    SolverModel *model = &setup->model;
    double densest = 0;
    TRY(find_densest_fluid(setup, scene, &densest, report));
    model->standing_pressure = STANDING_PRESSURE * densest * speeds->standing * speeds->standing;
    model->shifted_share = 1;
    model->surface_fade = surface_fade(model);
    model->raises_sound = !is_given(scene->time_step);
    for (int b = 0; b < scene->body_count; b++) {
        BodyParameters *part = &setup->parts[b];
        part->widest_gap = WIDEST_GAP;
        if (part->set != SET_FLUID)
            continue;
        // A light fluid under a dense one bears the dense one's pressure.
        const SceneMaterial *material = &scene->materials[scene->bodies[b].material];
        choose_for_fluid(part, material, model, speeds->of_fluid * sqrt(densest / part->density));
        part->tensile_strength = fmax(scene->ambient_pressure - material->vapor_pressure, 0);
        limit_step_by_fluid(model, part, material);
    }
    return STATUS_OK;
}

Status setup_numerics(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    const bool fluid = setup_has_fluid(setup);
    sum_over_lattice(model, fluid);
    Speeds speeds;
    TRY(speeds_measure(&speeds, setup, scene, report));
    setup->expected_speed = speeds.of_scene;
    setup->fluid_speed = speeds.of_fluid;
    setup->fluid_depth = speeds.fluid_depth;
    TRY(choose_for_bodies(setup, scene, &speeds, report));
    setup->usual_cfl = fluid ? FLUID_CFL : SOLID_CFL;
    model->cfl = given_or(scene->cfl, setup->usual_cfl);
    model->fixed_step = given_or(scene->time_step, 0);
    choose_bounds(model, scene, &speeds);
    if (scene->wall_count == 0) // Everything falls freely.
        model->head_gravity = vec3(0, 0, 0);
    return STATUS_OK;
}

double setup_step(const Setup *setup, bool usual) {
    SolverModel model = setup->model;
    if (usual) {
        model.cfl = setup->usual_cfl;
        model.fixed_step = 0;
    }
    Reductions reductions;
    reductions_clear(&reductions);
    reductions.of[MAX_SPEED_SQUARED] = (float)(setup->expected_speed * setup->expected_speed);
    return stable_step(&model, &reductions, vec3_length(model.gravity));
}
