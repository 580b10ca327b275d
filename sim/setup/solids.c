// A solid body's constants, and its first stress.
#include "neighbor/neighbor.h"
#include "sim/setup/setup.h"

static const SceneMaterial *material_of(const Scene *scene, int body) {
    return &scene->materials[scene->bodies[body].material];
}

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

void setup_solid_groups(Setup *setup, const Scene *scene) {
    BodyParameters *parts = setup->parts;
    for (int b = 0; b < scene->body_count; b++)
        parts[b].group = parts[b].set == SET_SOLID ? (uint32_t)b : parts[b].group;
    int sand = NONE;
    for (int b = 0; b < scene->body_count; b++) {
        const int bond = scene->bodies[b].bond;
        if (parts[b].set == SET_SOLID && bond != NONE && parts[bond].set == SET_SOLID)
            join(parts, b, bond);
        if (is_sand(material_of(scene, b)))
            join(parts, b, sand = sand == NONE ? b : sand);
    }
    for (int b = 0; b < scene->body_count; b++)
        if (parts[b].set == SET_SOLID)
            parts[b].group =
                parts[b].is_rigid ? (uint32_t)b + FIRST_RIGID_GROUP : leader_of(parts, (uint32_t)b);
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

void setup_solid_part(Setup *setup, const Scene *scene, int body) {
    const SceneMaterial *material = material_of(scene, body);
    const double young = material->youngs_modulus, poisson = material->poisson_ratio;
    const double friction = scene->bodies[body].friction;
    BodyParameters *part = &setup->parts[body];
    part->solid_model = material->model - FIRST_SOLID_MODEL;
    part->traits = material->traits;
    part->mie_gruneisen = material->mie_gruneisen;
    part->hugoniot_slope = material->hugoniot_slope;
    part->gruneisen = material->gruneisen;
    part->spall_strength = material->spall_strength;
    part->damping = material->damping;
    part->bulk_modulus = material->mie_gruneisen
                             ? part->density * pow(material->bulk_sound_speed, 2)
                             : young / (3 * (1 - 2 * poisson));
    part->shear_modulus = young / (2 * (1 + poisson));
    const double stiffness = part->bulk_modulus + 4 * part->shear_modulus / 3;
    part->sound_speed = sqrt(stiffness / part->density);
    part->compliance = 1 / stiffness;
    part->friction = is_given(friction) ? friction : friction_of(material);
    if (part->traits)
        setup->model.features |= WITH_HISTORY;
    part->wall_friction = is_given(friction) ? friction : 0;
    if (!(part->traits & GRANULAR))
        return;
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
    host_set(host, SET_SOLID, FIELD_VOLUME, i, 0, exp(mean / part->bulk_modulus));
    host_set(host, SET_SOLID, FIELD_ENERGY, i, 0,
             0.5 * (mean * mean / part->bulk_modulus + j2 / part->shear_modulus));
}

// The lateral stress is K0 times the vertical one, with K0 = 1 - sin(friction angle) (Jaky 1944).
// On an endless slope the layers also carry shear, and K0 rises until the soil can bear that.
void load_soil(Setup *setup, const Scene *scene, int body, size_t i, double overburden) {
    enum { TRIES = 20 };
    const SceneMaterial *material = material_of(scene, body);
    const Vec3 gravity = setup->model.head_gravity;
    const Vec3 down = vec3_scale(gravity, 1 / vec3_length(gravity));
    const Vec3 drag = vec3_scale(vec3_sub(scene->gravity, gravity), overburden);
    const double weight = overburden * vec3_length(gravity), friction = friction_of(material);
    const double cohesion = material_constant(material, "cohesion");
    const double at_rest = weight * friction / hypot(1, friction);
    double relief = at_rest; // of the lateral stress
    for (int k = 1; k <= TRIES && hypot(relief / sqrt(3), vec3_length(drag)) >
                                      cohesion + friction * (weight - 2 * relief / 3);
         k++)
        relief = at_rest * (TRIES - k) / TRIES;

    static const int rows[6] = {0, 1, 2, 0, 1, 0}, columns[6] = {0, 1, 2, 1, 2, 2};
    double stress[6];
    for (int k = 0; k < 6; k++) {
        const double down_a = vec3_get(down, rows[k]), down_b = vec3_get(down, columns[k]);
        stress[k] = (k < 3 ? relief - weight : 0) - relief * down_a * down_b -
                    vec3_get(drag, rows[k]) * down_b - down_a * vec3_get(drag, columns[k]);
    }
    prestress_solid(&setup->particles, &setup->parts[body], i, stress);
}
