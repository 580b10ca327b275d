// The constants of rubble and of soil that water can enter. docs/wet_ground.md has the formulas.
#include "sim/setup/pores.h"

#include "sim/geometry/solid.h"
#include "sim/setup/fluids.h"

#include <float.h>

#define STANDARD_GRAVITY 9.81  // in a hydraulic conductivity
#define WATER_DIFFUSIVITY 1e-6 // m2/s: the kinematic viscosity of a fluid that is given none

const BodyParameters *pore_liquid(const Setup *setup) {
    FOR_EACH (part, setup->parts, setup->model.part_count)
        if (part->set == SET_FLUID && part->density == densest_fluid(setup))
            return part;
    return NULL;
}

static double ergun_viscous(double porosity) {
    return ERGUN_VISCOUS * pow(1 - porosity, 2) / pow(porosity, 3);
}

static PorousMedium medium_of(const ScenePores *pores, const BodyParameters *liquid) {
    const double n = pores->porosity, size = pores->grain_size;
    return (PorousMedium){n,
                          pores->hydraulic_conductivity > 0
                              ? liquid->density * STANDARD_GRAVITY /
                                    (liquid->pore_viscosity * pores->hydraulic_conductivity)
                              : ergun_viscous(n) / (size * size),
                          size > 0 ? ERGUN_INERTIAL * (1 - n) / (pow(n, 3) * size) : 0};
}

double hydraulic_conductivity(const PorousMedium *medium, const BodyParameters *liquid) {
    return liquid->density * STANDARD_GRAVITY / (liquid->pore_viscosity * medium->viscous);
}

double grain_size_of(const Setup *setup, const Scene *scene, int body) {
    const ScenePores *pores = &scene_material_of(scene, body)->pores;
    return pores->grain_size > 0
               ? pores->grain_size
               : sqrt(ergun_viscous(pores->porosity) / setup->parts[body].medium.viscous);
}

double grain_density(const BodyParameters *soil) {
    return soil->density / (1 - soil->medium.porosity);
}

// A particle travels the longer of these, in grains (Einstein 1950) and in spacings.
#define STEP_IN_GRAINS 100.0
#define STEP_IN_SPACINGS 4.0
// The bed stress that a soil's cohesion adds to its threshold (Leonard and Richard 2004).
#define COHESIVE_THRESHOLD 2.6e-4

// Grains that flow fill at most the first share of the volume, and jam at the second.
#define FLOWING_PACKING 0.57
#define DENSEST_PACKING 0.635

// A suspension's viscosity over its liquid's (Eilers 1941).
static double suspension_factor(double porosity) {
    const double packing = fmin(1 - porosity, FLOWING_PACKING);
    return pow(1 + 1.25 * packing / (1 - packing / DENSEST_PACKING), 2);
}

// The threshold is Soulsby and Whitehouse's (1997), and the settling speed Soulsby's (1997).
static Sediment sediment_of(const Setup *setup, const Scene *scene, int body) {
    const BodyParameters *soil = &setup->parts[body], *liquid = pore_liquid(setup);
    const double size = grain_size_of(setup, scene, body),
                 diffusivity = liquid->pore_viscosity / liquid->density;
    const double weight = (grain_density(soil) - liquid->density) * vec3_length(scene->gravity);
    Sediment sediment = {
        .step_length = fmax(STEP_IN_GRAINS * size, STEP_IN_SPACINGS * scene->spacing),
        .settling_rate = 18 * liquid->pore_viscosity / (grain_density(soil) * size * size)};
    sediment.viscosity = liquid->pore_viscosity * suspension_factor(soil->medium.porosity);
    if (!(weight > 0))
        return sediment;
    const double number = size * cbrt(weight / (liquid->density * diffusivity * diffusivity));
    const double archimedes = 1.049 * pow(number, 3);
    const double settling =
        diffusivity / size * archimedes / (sqrt(10.36 * 10.36 + archimedes) + 10.36);
    sediment.shields_stress = weight * size;
    sediment.critical_stress =
        sediment.shields_stress * (0.3 / (1 + 1.2 * number) - 0.055 * expm1(-0.02 * number)) +
        COHESIVE_THRESHOLD * material_constant(scene_material_of(scene, body), "cohesion");
    sediment.pickup = 8 / (sqrt(liquid->density) * weight * sediment.step_length *
                           (1 - soil->medium.porosity) * scene->spacing);
    sediment.turbulent_stress =
        liquid->density * pow(TURBULENT_SPACING * diffusivity / scene->spacing, 2);
    sediment.per_suspending_stress = 1 / (liquid->density * settling * settling);
    sediment.settling_rate = weight / (grain_density(soil) * settling);
    return sediment;
}

static Status describe_soil(Setup *setup, const Scene *scene, int body, Report *report) {
    const SceneMaterial *material = scene_material_of(scene, body);
    BodyParameters *soil = &setup->parts[body];
    if (material->pores.grain_size == 0 && material->pores.hydraulic_conductivity == 0)
        return fail(
            report, STATUS_INPUT,
            "%s:%d: [material %s] has a 'porosity', so the scene's fluid can enter it; give "
            "it a 'grain_size' or a 'hydraulic_conductivity' too",
            scene->path, material->line, material->name);
    soil->medium = medium_of(&material->pores, pore_liquid(setup));
    soil->sediment = sediment_of(setup, scene, body);
    setup->model.features |= WITH_WET_SOIL;
    setup->model.lightest_grains = fmin(setup->model.lightest_grains, grain_density(soil));
    return STATUS_OK;
}

Status setup_pores(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    const BodyParameters *liquid = pore_liquid(setup);
    if (!liquid && scene->porous_count > 0)
        return fail(report, STATUS_INPUT,
                    "%s:%d: [porous %s] acts only on a fluid, and the scene has none; for what "
                    "solids can rest on, use a [wall]",
                    scene->path, scene->porous_regions[0].line, scene->porous_regions[0].name);
    model->lightest_grains = FLT_MAX;
    if (!liquid)
        return STATUS_OK;
    bool has_impermeable = false;
    FOR_EACH (part, setup->parts, scene->body_count)
        if (part->set == SET_FLUID)
            part->pore_viscosity =
                part->viscosity > 0 ? part->viscosity : WATER_DIFFUSIVITY * part->density;
    for (int b = 0; b < scene->body_count; b++)
        if (scene_is_porous(scene, b))
            TRY(describe_soil(setup, scene, b, report));
        else
            has_impermeable |= setup->parts[b].set == SET_SOLID;
    if (scene->porous_count == 0 && !(model->features & WITH_WET_SOIL))
        return STATUS_OK;
    model->features |= WITH_PORES | WITH_UNEQUAL_VOLUMES | WITH_RESAMPLING |
                       (scene->porous_count > 0 ? WITH_RUBBLE : 0);
    model->all_solids_porous = !has_impermeable;
    model->fluid_density = liquid->density;
    return STATUS_OK;
}

void setup_rubble(Setup *setup, const Scene *scene, Sites *sites) {
    SolverModel *model = &setup->model;
    setup->rubble = sites->rubble;
    sites->rubble = (RubbleSites){0};
    for (int r = 0; r < scene->porous_count; r++)
        setup->rubble.regions[r].medium =
            medium_of(&scene->porous_regions[r].pores, pore_liquid(setup));
    model->porous_regions = setup->rubble.regions;
    model->porous_shares = setup->rubble.shares;
    model->porous_count = (uint32_t)scene->porous_count;
    model->porous_share_count = setup->rubble.share_count;
}

double undrained_stiffness(const BodyParameters *soil, const BodyParameters *liquid,
                           double lightest_grains) {
    const double n = soil->medium.porosity;
    return liquid->density / (n + (1 - n) * liquid->density / lightest_grains);
}

// How rubble or soil stands before an opening.
typedef struct {
    const PorousMedium *medium;
    double length; // along the flow
    double head;   // Pa at which the water goes over it; infinite in a duct
} Obstacle;

// An opening that is set in a tank's wall has a roof too, but the water stands higher than that.
static bool is_in_duct(const Setup *setup, const Scene *scene, const Opening *opening) {
    const int up = scene->dimensions - 1;
    const double roof = vec3_get(plane_bounds(&opening->plane, 0, 0, scene->dimensions).high, up);
    bool is_ducted = opening->has_roof;
    for (int b = 0; b < scene_first_opening(scene) && is_ducted; b++) {
        const Solid solid = solid_from_shape(&scene->bodies[b].shape, scene, NULL);
        is_ducted = setup->parts[b].set != SET_FLUID ||
                    vec3_get(solid_bounds(&solid).high, up) < roof + 2 * scene->spacing;
    }
    return is_ducted;
}

// `k` counts the regions of rubble, and then the bodies. A soil is in the way only where it fills a
// duct's whole section.
static Obstacle obstacle_before(const Setup *setup, const Scene *scene, const Opening *opening,
                                int k) {
    const int body = k - scene->porous_count;
    const PorousMedium *medium =
        body < 0 ? &setup->rubble.regions[k].medium : &setup->parts[body].medium;
    if (medium->porosity == 0)
        return (Obstacle){medium, 0, 0};
    const Plane *plane = &opening->plane;
    const Solid solid = solid_from_shape(
        body < 0 ? &scene->porous_regions[k].shape : &scene->bodies[body].shape, scene, NULL);
    const Box drawn = solid_bounds(&solid);
    Box seen = box_empty();
    for (int corner = 0; corner < 8; corner++)
        seen = box_with(
            seen, plane_coordinates(plane, vec3_sub(box_corner(drawn, corner), plane->center)));
    const double top = vec3_get(drawn.high, scene->dimensions - 1);
    const bool can_rise =
        opening->gravity > 0 && opening->row_rise > 0 && !is_in_duct(setup, scene, opening);
    const bool spans = fmin(-seen.low.y, seen.high.y) > plane->half_height - scene->spacing &&
                       (scene->dimensions == 2 ||
                        fmin(-seen.low.x, seen.high.x) > plane->half_width - scene->spacing);
    if (body >= 0 && (can_rise || !spans))
        return (Obstacle){medium, 0, 0};
    return (Obstacle){medium, fmax(fmin(seen.high.z, opening->length) - fmax(seen.low.z, 0), 0),
                      can_rise ? setup->parts[opening->part].density * opening->gravity *
                                     fmax(top - opening->bottom, 0)
                               : INFINITY};
}

double seepage_loss(const Setup *setup, const Scene *scene, const Opening *opening, double speed) {
    const BodyParameters *fluid = &setup->parts[opening->part];
    double loss = 0;
    for (int k = 0; k < scene->porous_count + scene->body_count && is_inlet(opening->kind); k++) {
        const Obstacle obstacle = obstacle_before(setup, scene, opening, k);
        loss += fmin(obstacle.head, (obstacle.medium->viscous * fluid->pore_viscosity +
                                     obstacle.medium->inertial * fluid->density * speed) *
                                        speed * obstacle.length);
    }
    return loss;
}

double filling_diffusivity(const Setup *setup, const Scene *scene) {
    double highest = 0;
    FOR_EACH (opening, setup->openings, setup->model.opening_count) {
        const BodyParameters *fluid = &setup->parts[opening->part];
        double sum = 0;
        for (int k = 0; k < scene->porous_count + scene->body_count; k++) {
            const Obstacle obstacle = obstacle_before(setup, scene, opening, k);
            sum += isinf(obstacle.head) ? obstacle.medium->viscous * obstacle.length : 0;
        }
        highest = fmax(highest, sum * opening->length * fluid->pore_viscosity / fluid->density);
    }
    return highest;
}

// Whether a solid or a moving wall starts against a soil.
static bool presses_on(const Setup *setup, int part, int soil) {
    const BodyParameters *own = &setup->parts[part];
    const RigidBody *rigid = own->is_rigid ? &setup->rigid_bodies[own->rigid] : NULL;
    const bool moves = own->set == SET_WALL ? own->motion != NONE
                       : rigid ? vec3_length(rigid->sliding) + mat3_trace(rigid->turning) > 0 ||
                                     setup->samples[part].driven_speed > 0
                               : own->set == SET_SOLID && own->medium.porosity == 0;
    const Box near = box_grown(setup->samples[soil].bounds, 2 * setup->model.spacing),
              other = setup->samples[part].bounds;
    const Vec3 gap = vec3_max(vec3_sub(other.low, near.high), vec3_sub(near.low, other.high));
    return moves && vec3_largest(gap) <= 0;
}

bool is_loaded_soil(const Setup *setup, const Scene *scene, int body) {
    bool is_loaded = scene->bodies[body].pressure.length > 0;
    FOR_EACH (load, scene->loads, scene->load_count)
        is_loaded |= load->body == body;
    FOR_EACH (grip, scene->grips, scene->grip_count)
        is_loaded |= grip->body == body;
    for (int part = 0; part < (int)setup->model.part_count; part++)
        is_loaded |= presses_on(setup, part, body);
    return is_loaded;
}

// The water is this many times as stiff as the skeleton, and so takes 97% of a sudden load.
#define UNDRAINED_RATIO 30.0

double undrained_sound(const Setup *setup, int body) {
    const BodyParameters *soil = &setup->parts[body], *liquid = pore_liquid(setup);
    return fmin(
        sqrt(UNDRAINED_RATIO /
             (soil->compliance * undrained_stiffness(soil, liquid, setup->model.lightest_grains))),
        WATER_SOUND);
}

double undrained_share(const Setup *setup, int body) {
    const BodyParameters *soil = &setup->parts[body], *liquid = pore_liquid(setup);
    const double ratio = soil->compliance * liquid->sound_speed * liquid->sound_speed *
                         undrained_stiffness(soil, liquid, setup->model.lightest_grains);
    return ratio / (1 + ratio);
}

#define TIME_FACTOR 0.848 // Terzaghi's, for 90%

double consolidation_time(const Setup *setup, int body) {
    const BodyParameters *soil = &setup->parts[body];
    const double thickness = setup->model.spacing + vec3_get(box_size(setup->samples[body].bounds),
                                                             setup->model.space.dimensions - 1);
    return TIME_FACTOR * thickness * thickness * soil->medium.viscous *
           pore_liquid(setup)->pore_viscosity * soil->compliance / undrained_share(setup, body);
}

#define FILLING_SHARE 0.05 // of the run, that a duct may take to reach its pressure

double sound_for_pores(const Setup *setup, const Scene *scene) {
    double sound =
        fmin(sqrt(filling_diffusivity(setup, scene) / (FILLING_SHARE * scene->planned_end)),
             WATER_SOUND);
    for (int b = 0; b < scene->body_count; b++)
        if (setup->parts[b].medium.porosity > 0 && is_loaded_soil(setup, scene, b))
            sound = fmax(sound, undrained_sound(setup, b));
    return sound;
}
