// The values that a scene leaves to Spume. docs/method.md gives each formula and its reason.
#include "kernels/data/clock.h"
#include "kernels/data/stability.h"
#include "kernels/physics/eos/table.h"
#include "kernels/physics/rheology/table.h"
#include "sim/setup/fluids.h"
#include "sim/setup/pores.h"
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
// A light fluid has this in place of the first. The dense one's least noise would stir it
// otherwise.
#define LIGHT_VISCOSITY 0.01

// m/s. An alpha acts as nu = alpha c h / (2 (dimensions + 2)) (Monaghan 2005).
static double viscosity_as_speed(const BodyParameters *part, const SolverModel *model) {
    return 2 * (model->space.dimensions + 2) * (part->viscosity + part->apparent_viscosity) /
           (part->density * model->h);
}

// `sound` is what the flow's own speed asks for, where the fluid's is higher for another reason.
static void choose_viscosity(BodyParameters *part, const SceneMaterial *material,
                             const SolverModel *model, double sound) {
    if (is_given(material->artificial_viscosity)) {
        part->linear_viscosity = material->artificial_viscosity * part->sound_speed;
        return;
    }
    // Only as much is added as the real viscosity falls short by. A shear stress that particles
    // carry does not see the finest motion.
    const double own = viscosity_as_speed(part, model);
    part->linear_viscosity =
        (part->is_light > 0 ? LIGHT_VISCOSITY : LINEAR_VISCOSITY) * sound - own;
    part->quadratic_viscosity = QUADRATIC_VISCOSITY;
    part->fine_viscosity = fmax(FINE_VISCOSITY * sound - (part->consistency > 0 ? 0 : own), 0);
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

// m/s: the speed whose dynamic pressure is the largest shear stress that the scene is likely to
// force on a fluid. Gravity's is within the expected speed, unless it runs along a periodic axis.
#define SHEARED_SHARE 0.25 // of the fluid's depth, over which a wall's speed falls off

static double stress_speed(const BodyParameters *part, const SolverModel *model, const Scene *scene,
                           const Speeds *speeds) {
    const double drive =
        scene->wall_count > 0 ? vec3_length(vec3_sub(model->gravity, model->head_gravity)) : 0;
    const double rate = speeds->pushed / (SHEARED_SHARE * speeds->fluid_depth);
    // Stefan's flow out of a gap is faster by its length, and takes a pressure higher by that
    // again.
    const double gap = fmax(speeds->gap_length, 1);
    const double stress = speeds->pushed > 0 ? gap * flow_stress(part, gap * rate) : 0;
    return sqrt(2 * stress / part->density + drive * speeds->width);
}

static double viscous_rate(const BodyParameters *part, const SolverModel *model) {
    // The lighter of two fluids feels up to twice its own viscosity, and so does a particle in a
    // corner that it sticks to.
    const bool is_doubled =
        model->many_groups[SET_FLUID] || (model->features & WITH_NO_SLIP) || has_interface(model);
    return (is_doubled ? 2 : 1) * part->viscosity /
           (part->density * VISCOUS_STEP * model->h * model->h);
}

// A Newtonian fluid carries its shear stress where that gives a step this many times as long.
#define IMPLICIT_GAIN 3.0

// Morris's sum lacks the transpose of the velocity gradient, which counts where the viscosity
// jumps. That matters once the viscosity, as a speed, is this share of the speed of sound.
#define SHAPING_VISCOSITY 0.05

static bool meets_thinner_fluid(const BodyParameters *part, const Scene *scene,
                                const SolverModel *model, double sound) {
    bool is_thicker = false;
    for (int b = 0; b < scene->body_count; b++) {
        const SceneMaterial *other = scene_material_of(scene, b);
        is_thicker |= other->model == MODEL_FLUID && other->viscosity < 0.5 * part->viscosity;
    }
    return is_thicker && viscosity_as_speed(part, model) > SHAPING_VISCOSITY * sound;
}

// `speed` includes stress_speed. A sound_speed that is given must be high enough for the stress.
static bool carries_stress(const BodyParameters *part, const SceneMaterial *material,
                           const Scene *scene, const SolverModel *model, double speed) {
    const double sound = given_or(material->sound_speed, speed / MACH);
    const double acoustic = sound / (FLUID_CFL * model->h);
    return has_rheology(material) ||
           (!is_given(scene->time_step) && !material->is_turbulent && part->eos != EOS_gas &&
            sound >= 0.5 * speed / MACH &&
            (viscous_rate(part, model) + acoustic > IMPLICIT_GAIN * SHEARED_SOUND * acoustic ||
             meets_thinner_fluid(part, scene, model, sound)));
}

// Over the shear stress that is typical, and over sigma / spacing.
#define SHEARED_COHESION 2.0
#define CAPILLARY_COHESION 2.0

static void carry_stress(BodyParameters *part, SolverModel *model, const Speeds *speeds,
                         double speed) {
    const double most = 0.5 * part->density * speed * speed;
    const double rate = fmax(speeds->of_fluid / speeds->fluid_depth, 1e-12);
    part->apparent_viscosity = flow_stress(part, rate) / rate;
    part->cohesion = SHEARED_COHESION * fmin(flow_stress(part, rate / SHEARED_SHARE), most);
    part->consistency = part->viscosity;
    part->viscosity = 0;
    model->features |= WITH_RHEOLOGY;
}

// A gas that is not trapped has at most this many times the speed of sound of the liquid beside it.
#define GAS_SOUND 2.0
#define MOST_INERTIA 0.06 // that it takes on when it is squeezed, over the liquid's
// Beside trapped gas, a liquid has at least this share of the gas's, or it would be the softer.
#define CUSHIONED_SOUND 0.7

static double true_sound(const BodyParameters *part) {
    return sqrt(part->true_modulus / part->density);
}

// `sound` is the densest fluid's. A light fluid under a dense one bears the dense one's pressure.
static double usual_sound(const Setup *setup, BodyParameters *part, double sound, double densest) {
    if (part->solid_eos != SOLID_EOS_LINEAR)
        return sqrt(part->bulk_modulus / part->density);
    if (part->eos == EOS_gas)
        return fmin(true_sound(part), setup->has_trapped_gas ? INFINITY
                                      : part->is_light > 0   ? GAS_SOUND * sound
                                                           : sound * sqrt(densest / part->density));
    FOR_EACH (gas, setup->parts, setup->has_trapped_gas ? setup->model.part_count : 0)
        if (gas->set == SET_FLUID && gas->eos == EOS_gas)
            sound = fmax(sound, CUSHIONED_SOUND * true_sound(gas));
    sound = fmax(sound, setup->pore_sound);
    if (part->is_light == 0)
        return sound * sqrt(densest / part->density);
    part->true_modulus = densest * sound * sound;
    return setup->has_trapped_gas ? true_sound(part) : GAS_SOUND * sound;
}

static void choose_for_fluid(Setup *setup, BodyParameters *part, const SceneMaterial *material,
                             double speed) {
    SolverModel *model = &setup->model;
    const double densest = densest_fluid(setup);
    part->sound_speed =
        given_or(material->sound_speed, usual_sound(setup, part, speed / MACH, densest));
    if (part->eos == EOS_gas && part->sound_speed >= NEARLY_TRUE_SOUND * true_sound(part))
        part->sound_speed = true_sound(part);
    part->bulk_modulus = part->density * part->sound_speed * part->sound_speed;
    part->most_inertia = part->is_light > 0 ? MOST_INERTIA * densest / part->density : 1;
    part->background_pressure = given_or(material->background_pressure, 0);
    model->raises_sound &= !is_given(material->sound_speed);
    part->shifting = given_or(material->shifting, SHIFTING);
    model->shifted_share = fmin(model->shifted_share, part->shifting / LEAST_SHIFTING);
    const bool gains = part->consistency == 0 && part->is_light == 0;
    part->gradient_correction =
        given_or(material->gradient_correction, gains ? usual_gradient_correction(part, model) : 0);
    if (part->gradient_correction > 0)
        model->features |= WITH_CORRECTED_FLUID;
    choose_viscosity(part, material, model,
                     setup->has_trapped_gas || setup->pore_sound > 0 ||
                             part->solid_eos != SOLID_EOS_LINEAR
                         ? fmin(part->sound_speed, GAS_SOUND * speed / MACH)
                         : part->sound_speed);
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
    const double per_diffusivity = 1 / (VISCOUS_STEP * model->h * model->h);
    const double rate = viscous_rate(part, model) +
                        fmax(part->linear_viscosity, 0) * model->h / 4 * per_diffusivity;
    model->sound_speed = fmax(model->sound_speed, signal_speed(part));
    model->damping_rate =
        fmax(model->damping_rate, fmax(rate, material->diffusivity * per_diffusivity));
}

// The largest gap, as a fraction of its volume, that a splash or a crack remembers. It must close
// before pressure acts again.
#define WIDEST_GAP 0.2

// Over rho U^2, which is twice the pressure that a speed U stands for.
#define STANDING_PRESSURE 4

// Gives the highest stress_speed of those that carry their stress, as the densest fluid's.
static double choose_stresses(Setup *setup, const Scene *scene, const Speeds *speeds) {
    double highest = 0;
    for (int b = 0; b < scene->body_count; b++) {
        BodyParameters *part = &setup->parts[b];
        if (part->set != SET_FLUID)
            continue;
        const double stressed = stress_speed(part, &setup->model, scene, speeds);
        const double speed = hypot(speeds->of_fluid, stressed);
        if (!carries_stress(part, scene_material_of(scene, b), scene, &setup->model, speed))
            continue;
        carry_stress(part, &setup->model, speeds, speed);
        highest = fmax(highest, stressed * sqrt(part->density / densest_fluid(setup)));
    }
    return highest;
}

static void choose_for_bodies(Setup *setup, const Scene *scene, const Speeds *speeds) {
    SolverModel *model = &setup->model;
    const double stressed = choose_stresses(setup, scene, speeds);
    const double standing = hypot(speeds->standing, stressed);
    setup->fluid_speed = hypot(speeds->of_fluid, stressed);
    model->standing_pressure = STANDING_PRESSURE * densest_fluid(setup) * standing * standing;
    setup->pore_sound = sound_for_pores(setup, scene);
    model->standing_pressure =
        fmax(model->standing_pressure,
             STANDING_PRESSURE * densest_fluid(setup) * pow(MACH * setup->pore_sound, 2));
    model->shifted_share = 1;
    model->surface_fade = surface_fade(model);
    model->raises_sound = !is_given(scene->time_step);
    for (int b = 0; b < scene->body_count; b++) {
        BodyParameters *part = &setup->parts[b];
        part->widest_gap = WIDEST_GAP;
        if (part->solid_eos == SOLID_EOS_LINEAR)
            part->least_density = LEAST_DENSITY, part->most_density = MOST_DENSITY;
        else
            part->impact_speed = 2 * speeds->of_scene;
        if (part->set != SET_FLUID)
            continue;
        const SceneMaterial *material = &scene->materials[scene->bodies[b].material];
        choose_for_fluid(setup, part, material, setup->fluid_speed);
        part->tensile_strength = fmax(scene->ambient_pressure - material->vapor_pressure, 0);
        part->cohesion += CAPILLARY_COHESION * part->surface_tension / model->spacing;
        part->surface_strength = part->background_pressure + part->cohesion;
        if (part->eos == EOS_gas) {
            part->tensile_strength =
                scene->ambient_pressure -
                LEAST_GAS_PRESSURE * (scene->ambient_pressure + part->rest_pressure);
            part->widest_gap = 1;
            if (setup->has_trapped_gas)
                model->standing_pressure = fmax(model->standing_pressure, part->true_modulus);
        }
        limit_step_by_fluid(model, part, material);
    }
    // The volume's relaxation moves the pressure in a closed chamber by the modulus times the error
    // of the particles' count. Water that was stiffened to fill a duct must not make that worse.
    model->relaxed_share =
        filling_diffusivity(setup, scene) > 0
            ? fmin(pow(setup->fluid_speed / (MACH * pore_liquid(setup)->sound_speed), 2), 1)
            : 1;
}

// Over the scene's h, for vapour. A Point's range bounds it, and so does a period.
#define MOST_SMOOTHING 4.0

static double most_smoothing(const SolverModel *model) {
    double most = MOST_SMOOTHING;
    for (int a = 0; a < 3; a++)
        if (model->space.periodic[a])
            most = fmin(most,
                        vec3_get(model->space.period, a) / (SHORTEST_PERIOD * SUPPORT * model->h));
    return fmax(most, 1);
}

// Still water on the lattice is stable up to a cfl of 1.32, and that limit falls as the particles
// are crowded. This one is under the limits measured in corners, slots and shafts.
#define CROWDED_CFL 1.27

Status setup_numerics(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    const bool fluid = setup_has_fluid(setup);
    sum_over_lattice(model, fluid);
    Speeds speeds;
    TRY(speeds_measure(&speeds, setup, scene, report));
    setup->expected_speed = speeds.of_scene;
    setup->pushed_speed = speeds.pushed;
    setup->fluid_depth = speeds.fluid_depth;
    choose_for_bodies(setup, scene, &speeds);
    double overfill = 0;
    TRY(measure_overfill(setup, scene, &overfill, report));
    setup->usual_cfl = fluid ? fmin(FLUID_CFL, CROWDED_CFL / (1 + overfill)) : SOLID_CFL;
    model->cfl = given_or(scene->cfl, setup->usual_cfl);
    model->fixed_step = given_or(scene->time_step, 0);
    model->most_smoothing = most_smoothing(model);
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
