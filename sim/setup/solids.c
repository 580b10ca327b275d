// A solid body's constants, and its first stress.
#include "base/memory.h"
#include "kernels/physics/solid_models/table.h"
#include "neighbor/neighbor.h"
#include "sim/geometry/solid.h"
#include "sim/setup/setup.h"

// Sand has no weld to lack: two heaps of it are one heap.
static bool is_sand(const SceneMaterial *material) {
    return (material->traits & GRANULAR) && material_constant(material, "cohesion") == 0;
}

// While groups are being joined, a body's `group` names another body of it, or itself if it leads.
static uint32_t leader_of(BodyParameters *parts, uint32_t body) {
    while (parts[body].group != body)
        body = parts[body].group = parts[parts[body].group].group;
    return body;
}

static void join(BodyParameters *parts, int first, int second) {
    const uint32_t a = leader_of(parts, (uint32_t)first), b = leader_of(parts, (uint32_t)second);
    parts[a > b ? a : b].group = a > b ? b : a;
}

// Soils mix, and then fit with plain gradients, which the weld's shares would spoil. So those of
// one continuum count as alike.
static void find_weld_moduli(Setup *setup, const Scene *scene) {
    FOR_EACH (part, setup->parts, scene->body_count)
        if (part->set == SET_SOLID)
            part->weld_modulus = part->is_rigid ? 1 : part->shear_modulus;
    FOR_EACH (part, setup->parts, scene->body_count)
        FOR_EACH (other, setup->parts, part->traits & GRANULAR ? scene->body_count : 0)
            if ((other->traits & GRANULAR) && other->group == part->group)
                part->weld_modulus = fmax(part->weld_modulus, other->weld_modulus);
    FOR_EACH (part, setup->parts, scene->body_count)
        if (part->set == SET_SOLID && !part->is_rigid &&
            part->weld_modulus != setup->parts[part->group].weld_modulus)
            setup->model.features |= WITH_UNLIKE_SOLIDS;
}

void setup_solid_groups(Setup *setup, const Scene *scene) {
    BodyParameters *parts = setup->parts;
    for (int b = 0; b < scene->body_count; b++)
        parts[b].group = parts[b].set == SET_SOLID ? (uint32_t)b : parts[b].group;
    int sand = NONE;
    for (int b = 0; b < scene->body_count; b++) {
        const int bond = scene->bodies[b].bond;
        if (bond != NONE && (parts[b].is_rigid || parts[bond].is_rigid))
            setup->model.features |= WITH_RIGID_BONDS;
        else if (bond != NONE)
            join(parts, b, bond);
        if (is_sand(scene_material_of(scene, b)))
            join(parts, b, sand = sand == NONE ? b : sand);
    }
    for (int b = 0; b < scene->body_count; b++)
        if (parts[b].set == SET_SOLID)
            parts[b].group =
                parts[b].is_rigid ? (uint32_t)b + FIRST_RIGID_GROUP : leader_of(parts, (uint32_t)b);
    find_weld_moduli(setup, scene);
}

Status setup_hardening(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    for (int b = 0; b < scene->body_count; b++) {
        setup->parts[b].first_knot = model->knot_count;
        model->knot_count += setup->parts[b].knots = scene_material_of(scene, b)->hardening.count;
    }
    TRY(NEW(setup->knots, model->knot_count, report));
    model->knots = setup->knots;
    for (int b = 0; b < scene->body_count; b++)
        for (uint32_t k = 0; k < setup->parts[b].knots; k++)
            setup->knots[setup->parts[b].first_knot + k] =
                scene_material_of(scene, b)->hardening.knots[k];
    return STATUS_OK;
}

static bool may_be_curved(const Scene *scene, int body) {
    const ShapeKind kind = scene->bodies[body].shape.kind;
    const SceneMaterial *material = scene_material_of(scene, body);
    return kind != SHAPE_BOX && kind != SHAPE_POINTS && material->model >= FIRST_SOLID_MODEL &&
           !(material->traits & GRANULAR) && scene->wall_count > 0 && !scene->bodies[body].pack;
}

// A flat face along the lattice is where its cells end, as the volume is theirs. All is as drawn.
static bool follows_lattice(const Solid *solid, Vec3 at, Vec3 normal, double step) {
    const int axis = aligned_axis(normal);
    for (int a = 0; a < solid->dimensions && axis != NONE; a++) {
        const Vec3 aside = axis_direction(a, step);
        if (a != axis &&
            aligned_axis(solid->kind->nearest(solid, vec3_add(at, aside)).normal) != axis &&
            aligned_axis(solid->kind->nearest(solid, vec3_sub(at, aside)).normal) != axis)
            return false;
    }
    return axis != NONE;
}

#define DEEPEST_TOUCHING 1.2 // spacings under the surface

void setup_curved_surface(Setup *setup, const Scene *scene, int body) {
    if (!may_be_curved(scene, body))
        return;
    const PartSample *sample = &setup->samples[body];
    Solid solid = solid_from_shape(&scene->bodies[body].shape, scene, NULL);
    solid.reach = fmax(solid.reach, 2 * DEEPEST_TOUCHING * scene->spacing);
    const Pose *placement = &solid.shape.placement;
#pragma omp parallel for schedule(dynamic, 1024)
    for (size_t i = sample->first; i < sample->first + sample->count; i++) {
        const Vec3 at =
            pose_undo(placement, host_get_vector(&setup->particles, SET_SOLID, FIELD_POSITION, i));
        const Surface surface = solid.kind->nearest(&solid, at);
        const double depth = -surface.distance / scene->spacing;
        if (depth > DEEPEST_TOUCHING ||
            follows_lattice(&solid, at, surface.normal, scene->spacing / 4))
            continue;
        host_set_vector(&setup->particles, SET_SOLID, FIELD_SURFACE, i,
                        mat3_apply(&placement->rotation, surface.normal));
        host_set(&setup->particles, SET_SOLID, FIELD_SURFACE, i, 3, depth - 0.5);
    }
}

static double friction_of(const SceneMaterial *material) {
    return tan(material_constant(material, "friction_angle") * PI / 180);
}

// Soil is in full contact with a wall once it presses on it with the weight of FULL_CONTACT_DEPTH
// spacings of itself or, without gravity, with the stress of FULL_CONTACT_STRAIN.
#define FULL_CONTACT_DEPTH 2.0
#define FULL_CONTACT_STRAIN 1e-8

static double full_contact_stress(const Scene *scene, double density, double stiffness) {
    const double weight = density * vec3_length(scene->gravity) * scene->spacing;
    return fmax(FULL_CONTACT_DEPTH * weight, FULL_CONTACT_STRAIN * stiffness);
}

#define FRICTION_MEMORY 1.0 // times that a wave of shear takes to cross the body

static void remember_friction(Setup *setup, const Scene *scene, int body) {
    BodyParameters *part = &setup->parts[body];
    const Solid solid = solid_from_shape(&scene->bodies[body].shape, scene, NULL);
    part->friction_memory = FRICTION_MEMORY * vec3_largest(box_size(solid.kind->bounds(&solid))) /
                            sqrt(part->shear_modulus / part->density);
    FOR_EACH (wall, scene->walls, scene->wall_count)
        if (wall->slip != SLIP_NO && (wall->friction > 0 || part->wall_friction > 0))
            setup->model.features |= WITH_STICKING;
}

void setup_solid_part(Setup *setup, const Scene *scene, int body) {
    const SceneMaterial *material = scene_material_of(scene, body);
    const double young = material->youngs_modulus, poisson = material->poisson_ratio;
    const double friction = scene->bodies[body].friction;
    BodyParameters *part = &setup->parts[body];
    part->solid_model = material->model - FIRST_SOLID_MODEL;
    part->traits = material->traits;
    part->spall_strength = material->spall_strength;
    part->damping = material->damping;
    part->bulk_modulus = young / (3 * (1 - 2 * poisson));
    if (material->solid_eos != SOLID_EOS_LINEAR)
        setup_shock_equation(setup, part, material);
    setup->model.features |= scene->geometry == PLANE_STRESS ? WITH_PLANE_STRESS : 0;
    part->shear_modulus = young / (2 * (1 + poisson));
    const double stiffness = part->bulk_modulus + 4 * part->shear_modulus / 3;
    part->sound_speed = sqrt(stiffness / part->density);
    part->compliance = 1 / stiffness;
    part->friction = is_given(friction) ? friction : friction_of(material);
    part->is_lagrangian = (part->traits & LAGRANGIAN) != 0;
    if (part->traits)
        setup->model.features |= part->traits & LAGRANGIAN
                                     ? WITH_HYPERELASTIC | WITH_REFERENCE | WITH_DEFORMATION
                                     : WITH_HISTORY;
    part->cracks = (part->traits & CRACKS) != 0;
    part->spacing = scene->spacing;
    setup->model.features |= part->traits & CRACKS ? WITH_CRACKS | WITH_REFERENCE : 0;
    setup->model.features |= may_be_curved(scene, body) ? WITH_CURVED_SOLIDS : 0;
    part->wall_friction = is_given(friction) ? friction : 0;
    if (!(part->traits & GRANULAR)) {
        remember_friction(setup, scene, body);
        if (scene->wall_count > 0 && !scene->has_early_solids)
            setup->model.features |= WITH_WALL_PUSH;
        return;
    }
    setup->model.soil_rubs |= part->wall_friction > 0;
    setup->model.features |= WITH_SOIL;
    part->per_contact_stress = 1 / full_contact_stress(scene, part->density, stiffness);
}

void prestress_solid(HostParticles *host, const BodyParameters *part, size_t i,
                     const double stress[6]) {
    const double mean = (stress[0] + stress[1] + stress[2]) / 3;
    double j2 = 0;
    for (unsigned k = 0; k < 6; k++) {
        host_set(host, SET_SOLID, FIELD_STRESS, i, k, stress[k]);
        j2 += k < 3 ? 0.5 * (stress[k] - mean) * (stress[k] - mean) : stress[k] * stress[k];
    }
    // A soil has its given porosity as it lies.
    host_set(host, SET_SOLID, FIELD_VOLUME, i, 0,
             part->medium.porosity > 0 ? 1 : exp(mean / part->bulk_modulus));
    host_set(host, SET_SOLID, FIELD_ENERGY, i, 0,
             0.5 * (mean * mean / part->bulk_modulus + j2 / part->shear_modulus));
}

// Pa by which the lateral stress falls short of the `weight`, for the soil to bear a `shear` too.
// The cone bears most with none. The hexagon bears tan(friction angle) only with more lateral
// stress than vertical.
static double lateral_relief(const SceneMaterial *material, double weight, double shear) {
    enum { TRIES = 20 };
    const double margin = 1.05;
    const double friction = friction_of(material),
                 cohesion = material_constant(material, "cohesion");
    const double secant = hypot(1, friction), at_rest = weight * friction / secant;
    const bool is_hexagon = material->model == FIRST_SOLID_MODEL + SOLID_MODEL_mohr_coulomb;
    const double least = is_hexagon ? -2 * friction * (cohesion + friction * weight) : 0;
    for (int k = 0; k < TRIES; k++) {
        const double relief = at_rest + (least - at_rest) * k / TRIES;
        if (is_hexagon
                ? hypot(relief / 2, margin * shear) * secant <=
                      cohesion + friction * (weight - relief / 2)
                : hypot(relief / sqrt(3), shear) <= cohesion + friction * (weight - 2 * relief / 3))
            return relief;
    }
    return least;
}

// The lateral stress is K0 times the vertical one, with K0 = 1 - sin(friction angle) (Jaky 1944).
// On an endless slope the layers also carry shear, and K0 rises until the soil can bear that.
void load_soil(Setup *setup, const Scene *scene, int body, size_t i, double overburden,
               double dragging) {
    const Vec3 gravity = setup->model.head_gravity;
    const Vec3 down = vec3_scale(gravity, 1 / vec3_length(gravity));
    const Vec3 drag = vec3_scale(vec3_sub(scene->gravity, gravity), dragging);
    const double weight = overburden * vec3_length(gravity);
    const double relief = lateral_relief(scene_material_of(scene, body), weight, vec3_length(drag));
    static const int rows[6] = {0, 1, 2, 0, 1, 0}, columns[6] = {0, 1, 2, 1, 2, 2};
    double stress[6];
    for (int k = 0; k < 6; k++) {
        const double down_a = vec3_get(down, rows[k]), down_b = vec3_get(down, columns[k]);
        stress[k] = (k < 3 ? relief - weight : 0) - relief * down_a * down_b -
                    vec3_get(drag, rows[k]) * down_b - down_a * vec3_get(drag, columns[k]);
    }
    prestress_solid(&setup->particles, &setup->parts[body], i, stress);
}
