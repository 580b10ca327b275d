// The particles' first state.
#include "base/memory.h"
#include "sim/geometry/solid.h"
#include "sim/setup/budget.h"
#include "sim/setup/setup.h"

static const FieldSet FIRST_FIELDS =
    FIELD_BIT(FIELD_ID) | FIELD_BIT(FIELD_PART) | FIELD_BIT(FIELD_GROUP) |
    FIELD_BIT(FIELD_POSITION) | FIELD_BIT(FIELD_VELOCITY) | FIELD_BIT(FIELD_PRESSURE) |
    FIELD_BIT(FIELD_STRESS) | FIELD_BIT(FIELD_VOLUME) | FIELD_BIT(FIELD_ENERGY) |
    FIELD_BIT(FIELD_NORMAL) | FIELD_BIT(FIELD_SURFACE_VELOCITY) |
    FIELD_BIT(FIELD_REFERENCE_POSITION) | FIELD_BIT(FIELD_REFERENCE_NORMAL) |
    FIELD_BIT(FIELD_INTERFACE_VELOCITY) | FIELD_BIT(FIELD_ARM) | FIELD_BIT(FIELD_ARM_NORMAL) |
    BIT_OF(OWN_KERNEL) | BIT_OF(SURFACE) | BIT_OF(GRIP) | BIT_OF(LOAD_SHARE) | BIT_OF(ROUGHNESS) |
    BIT_OF(BOND_SLOT) | BIT_OF(TEMPERATURE) | BIT_OF(CONDUCTIVITY) | BIT_OF(FLUID_VOLUME);

// Where this rank's particles of a part start in their set, and their first id.
typedef struct {
    size_t index, id;
} Slot;

static void name_particle(Setup *setup, int part, Slot first, size_t k, Vec3 position) {
    HostParticles *host = &setup->particles;
    const SetId set = setup->parts[part].set;
    const size_t i = first.index + k;
    host_words(host, set, FIELD_ID)[i] = (uint32_t)(first.id + k);
    host_words(host, set, FIELD_PART)[i] = (uint32_t)part;
    host_words(host, set, FIELD_GROUP)[i] = setup->parts[part].group;
    host_set_vector(host, set, FIELD_POSITION, i, position);
}

static bool is_clamped(const SceneBody *body, Vec3 at, double tolerance) {
    return body->clamped && box_is_near(&body->clamp, at, tolerance);
}

// The ranks sum in turn, so that their number does not change the rounding.
static Status find_center(Ranks *ranks, const BodySites *sites, Vec3 *center, Report *report) {
    Vec3 first = sites->count > 0 ? sites->position[0] : vec3(0, 0, 0), sum = {0, 0, 0};
    TRY(ranks_best(ranks, sites->count > 0, &first, sizeof first, report));
    for (int turn = 0; turn < ranks_count(ranks); turn++) {
        for (size_t k = 0; k < sites->count && turn == ranks_own(ranks); k++)
            sum = vec3_add(sum, vec3_sub(sites->position[k], first));
        TRY(ranks_broadcast(ranks, &sum, sizeof sum, turn, report));
    }
    *center = vec3_add_scaled(first, 1 / (double)sites->portion.in_all, sum);
    return STATUS_OK;
}

static Vec3 initial_velocity(const SceneBody *body, const BodySites *sites, size_t k, Vec3 center) {
    const Vec3 at = sites->position[k];
    Vec3 velocity =
        vec3_add(body->velocity, vec3_cross(body->angular_velocity, vec3_sub(at, center)));
    velocity = vec3_add(velocity, vec3(formula_evaluate(&body->velocity_formula[0], at, 0),
                                       formula_evaluate(&body->velocity_formula[1], at, 0),
                                       formula_evaluate(&body->velocity_formula[2], at, 0)));
    if (sites->velocity)
        velocity = vec3_add(velocity, sites->velocity[k]);
    return velocity;
}

static void set_body_state(Setup *setup, const BodyParameters *part, size_t i, Vec3 velocity,
                           double pressure, bool clamped) {
    HostParticles *host = &setup->particles;
    host_set_vector(host, part->set, FIELD_VELOCITY, i, velocity);
    if (part->set == SET_FLUID)
        host_set(host, SET_FLUID, FIELD_PRESSURE, i, 0, pressure);
    else if (!part->is_rigid)
        prestress_solid(host, part, i,
                        (double[6]){0 - pressure, 0 - pressure,
                                    setup->model.features & WITH_PLANE_STRESS ? 0 : 0 - pressure});
    if (part->traits & CRACKS) // Its bonds are whole.
        host_set(host, SET_SOLID, FIELD_VELOCITY, i, 3, 1);
    if (clamped) {
        host_set_vector(host, SET_SOLID, FIELD_VELOCITY, i, vec3(0, 0, 0));
        host_set(host, SET_SOLID, FIELD_VELOCITY, i, 3, -1);
    }
    if (field_is_used(FIELD_INTERFACE_VELOCITY, part->set, setup->model.features)) {
        host_set_vector(host, SET_SOLID, FIELD_INTERFACE_VELOCITY, i,
                        host_get_vector(host, SET_SOLID, FIELD_VELOCITY, i));
        host_set(host, SET_SOLID, FIELD_INTERFACE_VELOCITY, i, 3, part->medium.porosity == 0);
    }
}

// On this rank, `held` particles are clamped, and `undefined` is the first at which a formula gave
// no number, or SIZE_MAX.
static Status check_body(const Setup *setup, const Scene *scene, const SceneBody *body,
                         const BodySites *sites, size_t held, size_t undefined, Report *report) {
    enum { HELD, UNDEFINED };
    double any[] = {[HELD] = held > 0, [UNDEFINED] = undefined != SIZE_MAX};
    TRY(ranks_max(setup->ranks, any, COUNT_OF(any), report));
    if (body->clamped && any[HELD] == 0)
        return fail(report, STATUS_INPUT,
                    "%s:%d: the clamp of [body %s] holds no particle; make 'clamp_min' and "
                    "'clamp_max' enclose a few layers of the body, as it is placed",
                    scene->path, body->line, body->name);
    if (any[UNDEFINED] == 0)
        return STATUS_OK;
    Vec3 at = undefined != SIZE_MAX ? sites->position[undefined] : vec3(0, 0, 0);
    TRY(ranks_best(setup->ranks, undefined != SIZE_MAX, &at, sizeof at, report));
    return fail(report, STATUS_INPUT,
                "%s:%d: a formula of [body %s] gives no finite number at x = %g, y = %g, z = %g",
                scene->path, body->line, body->name, at.x, at.y, at.z);
}

static Status place_body(Setup *setup, const Scene *scene, int b, const BodySites *sites,
                         Slot first, Report *report) {
    const SceneBody *body = &scene->bodies[b];
    const BodyParameters *part = &setup->parts[b];
    Vec3 center = {0, 0, 0};
    if (vec3_length(body->angular_velocity) > 0)
        TRY(find_center(setup->ranks, sites, &center, report));

    size_t undefined = SIZE_MAX, held = 0;
#pragma omp parallel for schedule(static) reduction(min : undefined) reduction(+ : held)
    for (size_t k = 0; k < sites->count; k++) {
        const Vec3 at = sites->position[k];
        const Vec3 velocity = initial_velocity(body, sites, k, center);
        const double pressure = formula_evaluate(&body->pressure, at, 0);
        if (!isfinite(vec3_dot(velocity, velocity) + pressure) && k < undefined)
            undefined = k;
        name_particle(setup, b, first, k, at);
        const bool clamped = is_clamped(body, at, SAME_PLACE * scene->spacing);
        set_body_state(setup, part, first.index + k, velocity, pressure, clamped);
        held += clamped;
    }
    if (part->is_rigid)
        TRY(setup_rigid_body(setup, scene, b, sites, first.id - sites->portion.before, report));
    setup_curved_surface(setup, scene, b);
    return check_body(setup, scene, body, sites, held, undefined, report);
}

static void place_wall(Setup *setup, const Scene *scene, int w, const WallSites *sites,
                       Slot first) {
    const SceneWall *wall = &scene->walls[w];
    HostParticles *host = &setup->particles;
    const Features features = setup->model.features;
    const double instant = 1e-9 * scene->planned_end;
    const Pose pose = motion_pose(&wall->motion, 0), soon = motion_pose(&wall->motion, instant);
    const Vec3 surface_velocity = mat3_apply(&pose.rotation, wall->surface_velocity);
#pragma omp parallel for schedule(static)
    for (size_t k = 0; k < sites->count; k++) {
        const WallSite *site = &sites->site[k];
        const size_t i = first.index + k;
        const Vec3 at = pose_apply(&pose, site->position);
        const Vec3 normal = mat3_apply(&pose.rotation, site->normal);
        const Vec3 velocity =
            vec3_scale(vec3_sub(pose_apply(&soon, site->position), at), 1 / instant);
        const double depth = site->depth / setup->model.h;
        name_particle(setup, scene->body_count + w, first, k, at);
        host_set_vector(host, SET_WALL, FIELD_VELOCITY, i, velocity);
        host_set(host, SET_WALL, FIELD_VELOCITY, i, 3, site->fraction);
        host_set_vector(host, SET_WALL, FIELD_NORMAL, i, normal);
        host_set(host, SET_WALL, FIELD_NORMAL, i, 3, depth);
        if (features & WITH_NO_SLIP) {
            host_set_vector(host, SET_WALL, FIELD_SURFACE_VELOCITY, i,
                            vec3_add_scaled(vec3_add(velocity, surface_velocity),
                                            -vec3_dot(surface_velocity, normal), normal));
            host_set(host, SET_WALL, FIELD_SURFACE_VELOCITY, i, 3, wall->slip == SLIP_NO);
        }
        if (features & WITH_MOVING_WALLS) {
            host_set_vector(host, SET_WALL, FIELD_REFERENCE_POSITION, i, site->position);
            host_set_vector(host, SET_WALL, FIELD_REFERENCE_NORMAL, i, site->normal);
            host_set(host, SET_WALL, FIELD_REFERENCE_NORMAL, i, 3, depth);
        }
    }
}

static Status allocate_sets(Setup *setup, const Scene *scene, const Sites *sites, Report *report) {
    size_t counts[SET_COUNT] = {0}, *in_all = setup->in_all;
    for (int b = 0; b < scene->body_count; b++) {
        counts[setup->parts[b].set] += sites->bodies[b].count;
        in_all[setup->parts[b].set] += sites->bodies[b].portion.in_all;
    }
    for (int w = 0; w < scene->wall_count; w++) {
        counts[SET_WALL] += sites->walls[w].count;
        in_all[SET_WALL] += sites->walls[w].portion.in_all;
    }
    if (in_all[SET_FLUID] + in_all[SET_SOLID] + in_all[SET_WALL] > MOST_PARTICLES)
        return fail(report, STATUS_RESOURCE, "%s: more than %d particles; use a larger spacing",
                    scene->path, MOST_PARTICLES);
    setup->particles.double_precision = scene->double_precision;
    for (SetId set = 0; set < SET_COUNT; set++)
        TRY(host_particles_allocate(&setup->particles, set, (uint32_t)counts[set],
                                    setup->model.features, FIRST_FIELDS, report));
    return STATUS_OK;
}

Status setup_particles(Setup *setup, const Scene *scene, const Sites *sites, Report *report) {
    TRY(allocate_sets(setup, scene, sites, report));
    TRY(NEW(setup->samples, setup->model.part_count, report));
    size_t placed[SET_COUNT] = {0}, id = 0;
    for (int part = 0; part < scene->body_count + scene->wall_count; part++) {
        const Solid solid = solid_from_shape(scene_part_shape(scene, part), scene, NULL);
        const int w = part - scene->body_count;
        const Portion portion = w < 0 ? sites->bodies[part].portion : sites->walls[w].portion;
        const Slot first = {placed[setup->parts[part].set], id + portion.before};
        const size_t count = w < 0 ? sites->bodies[part].count : sites->walls[w].count;
        setup->samples[part] =
            (PartSample){first.index, count, portion.in_all, solid.kind->measure(&solid).volume,
                         .off_lattice = w < 0 && sites->bodies[part].off_lattice};
        if (solid.shape.kind == SHAPE_POOL)
            setup->samples[part].drawn_volume = sites->bodies[part].pool_volume;
        if (w < 0)
            TRY(place_body(setup, scene, part, &sites->bodies[part], first, report));
        else
            place_wall(setup, scene, w, &sites->walls[w], first);
        placed[setup->parts[part].set] += count;
        id += portion.in_all;
    }
    const bool has_first = sites->bodies[0].count > 0;
    setup->model.origin = has_first ? sites->bodies[0].position[0] : vec3(0, 0, 0);
    return ranks_best(setup->ranks, has_first, &setup->model.origin, sizeof(Vec3), report);
}
