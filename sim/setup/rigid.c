// A rigid body's constants and first state, from its keys and the moments of its shape.
#include "sim/geometry/solid.h"
#include "sim/setup/setup.h"

#include <stdio.h>

// For a unit of mass, from its mean offset (x) offset.
static Mat3 inertia_of(Mat3 spread) {
    return mat3_add_scaled(mat3_scale(mat3_identity(), mat3_trace(spread)), -1, spread);
}

static Vec3 free_axes(unsigned locks) {
    return vec3(!(locks & 1), !(locks & 2), !(locks & 4));
}

// A body that goes on beyond a mirror can neither leave it nor tilt. A ring moves along the axis.
static unsigned locks_of(const Scene *scene, const SceneBody *body) {
    unsigned locks = body->rigid.locks | (scene->dimensions == 2 ? LOCK_Z | LOCK_RX | LOCK_RY : 0);
    const unsigned mirrors = body->mirrors | (scene->geometry == AXISYMMETRIC);
    for (unsigned mirror = 1; mirror <= LOCK_Z; mirror *= 2)
        locks |= mirrors & mirror ? mirror | (ALL_MIRRORS & ~mirror) * LOCK_RX : 0;
    return locks;
}

static void constrain(RigidBody *rigid, const SceneRigid *source, unsigned locks) {
    rigid->sliding = source->hinged ? vec3(0, 0, 0) : free_axes(locks);
    for (int a = 0; a < 3; a++)
        if (signal_is_given(&source->move[a]))
            rigid->sliding = vec3_with(rigid->sliding, a, 0);
    rigid->turning = source->hinged ? mat3_outer(source->hinge_axis, source->hinge_axis)
                                    : mat3_diagonal(free_axes(locks >> 3));
}

// Of the shape as it is drawn, for which its mass and its loads are given.
static double simulated_share(const Scene *scene, const SceneBody *body) {
    const Solid solid = solid_from_shape(&body->shape, scene, NULL);
    return mirrors_share(&scene->mirrors, solid_bounds(&solid),
                         body->mirrors & scene_halving_mirrors(scene), scene->spacing / 2);
}

// A given centre of mass leaves the shape's radii of gyration as they are.
static void set_mass_properties(RigidBody *rigid, RigidProperties *properties, const Scene *scene,
                                int b, const Moments *moments) {
    const SceneBody *body = &scene->bodies[b];
    const SceneRigid *source = &body->rigid;
    const Pose *placement = &body->shape.placement;
    const double share = rigid->share = simulated_share(scene, body);
    rigid->mass = source->mass > 0 ? share * source->mass
                                   : moments->volume * scene->materials[body->material].density;
    rigid->placement = placement->rotation;
    rigid->inertia = source->inertia.z > 0 ? mat3_diagonal(vec3_scale(source->inertia, share))
                                           : mat3_scale(inertia_of(moments->spread), rigid->mass);
    if (scene->dimensions == 2)
        rigid->inertia = mat3_scale(mat3_identity(), rigid->inertia.row[2].z);
    properties->volume = moments->volume;
    properties->inertia = rigid_inertia(rigid, placement->rotation);
    properties->center =
        pose_apply(placement, source->has_center ? source->center : moments->center);
    for (int a = 0; a < 3; a++) // That of the whole body.
        if (body->mirrors >> a & 1)
            properties->center = vec3_with(properties->center, a, vec3_get(scene->mirrors.at, a));
    rigid->center = source->hinged ? vec3_sub(properties->center, source->hinge_at) : vec3(0, 0, 0);
    rigid->inertia = mat3_add_scaled(properties->inertia, rigid->mass,
                                     inertia_of(mat3_outer(rigid->center, rigid->center)));
}

static void set_initial_state(RigidState *state, const RigidBody *rigid, const Scene *scene, int b,
                              Vec3 center, Report *report) {
    const SceneBody *body = &scene->bodies[b];
    *state = (RigidState){.pivot = body->rigid.hinged ? body->rigid.hinge_at : center,
                          .rotation = mat3_identity(),
                          .inverse_inertia = rigid_inverse_inertia(rigid, mat3_identity()),
                          .frequency = 1 / scene->planned_end,
                          .velocity = vec3_times(body->velocity, rigid->sliding),
                          .center = center,
                          .angular_velocity = mat3_apply(&rigid->turning, body->angular_velocity)};
    state->spin = mat3_apply(&rigid->turning, mat3_apply(&rigid->inertia, state->angular_velocity));
    if (vec3_length(vec3_sub(state->velocity, body->velocity)) > 0 ||
        vec3_length(vec3_sub(state->angular_velocity, body->angular_velocity)) >
            1e-3 * vec3_length(body->angular_velocity))
        remark(report,
               "%s:%d: [body %s] is given a velocity that its %s does not allow; that part of it "
               "is dropped",
               scene->path, body->line, body->name,
               body->rigid.hinged                 ? "hinge"
               : body->rigid.locks                ? "lock"
               : mirrors_present(&scene->mirrors) ? "symmetry"
                                                  : "driven axis");
    for (int a = 0; a < 3; a++)
        state->velocity =
            vec3_add(state->velocity, axis_direction(a, first_rate(&body->rigid.move[a], scene)));
}

void setup_rigid_velocities(Setup *setup, uint32_t r) {
    const RigidState *state = &setup->rigid_starts[r];
    const PartSample *sample = &setup->samples[setup->rigid_bodies[r].part];
    HostParticles *host = &setup->particles;
    for (size_t i = sample->first; i < sample->first + sample->count; i++) {
        const Vec3 arm = host_get_vector(host, SET_SOLID, FIELD_ARM, i);
        const Vec3 velocity = vec3_add(state->velocity, vec3_cross(state->angular_velocity, arm));
        host_set_vector(host, SET_SOLID, FIELD_VELOCITY, i, velocity);
        if (setup->model.features & WITH_COUPLING)
            host_set_vector(host, SET_SOLID, FIELD_INTERFACE_VELOCITY, i, velocity);
    }
}

// To a unit volume. Until they are summed, two volumes count in those, which round alike on any
// ranks.
#define VOLUME_STEPS 1024.0

static void place_particles(Setup *setup, int b, const BodySites *sites) {
    const BodyParameters *part = &setup->parts[b];
    const RigidState *state = &setup->rigid_starts[part->rigid];
    RigidProperties *properties = &setup->rigid_properties[part->rigid];
    HostParticles *host = &setup->particles;
    for (size_t k = 0, i = setup->samples[b].first; k < sites->count; k++, i++) {
        const WallSite *boundary = &sites->boundary[k];
        const Vec3 arm = vec3_sub(boundary->position, state->pivot);
        host_set_vector(host, SET_SOLID, FIELD_ARM, i, arm);
        host_set_vector(host, SET_SOLID, FIELD_ARM_NORMAL, i, boundary->normal);
        host_set(host, SET_SOLID, FIELD_ARM_NORMAL, i, 3, boundary->depth / setup->model.h);
        host_set(host, SET_SOLID, FIELD_VOLUME, i, 0, 1);
        if (setup->model.features & WITH_COUPLING)
            host_set(host, SET_SOLID, FIELD_INTERFACE_VELOCITY, i, 3, boundary->fraction);
        properties->reach = fmax(properties->reach, vec3_length(arm));
        const double rest = rest_volume_at(&setup->model, boundary->position);
        properties->sampled_volume += boundary->fraction * rest * unit_volume(&setup->model);
        properties->cells_volume += round(VOLUME_STEPS * rest) / VOLUME_STEPS;
        properties->surface_layer_volume +=
            boundary->depth < setup->model.spacing ? round(VOLUME_STEPS * rest) / VOLUME_STEPS : 0;
    }
}

// Walls do not stop the particles within this fraction of the longest lever from the hinge. A flap
// is drawn from the floor, where its corners would jam it.
#define HINGE_CLEARANCE 0.3

Status setup_longest_lever(const Setup *setup, const RigidBody *rigid, double *longest,
                           Report *report) {
    const PartSample *sample = &setup->samples[rigid->part];
    *longest = 0;
    for (size_t i = sample->first; i < sample->first + sample->count; i++)
        *longest =
            fmax(*longest,
                 rigid_lever(rigid, host_get_vector(&setup->particles, SET_SOLID, FIELD_ARM, i)));
    return ranks_max(setup->ranks, longest, 1, report);
}

Status setup_hinge_clearance(const Setup *setup, RigidBody *rigid, Report *report) {
    TRY(setup_longest_lever(setup, rigid, &rigid->hinge_clearance, report));
    rigid->hinge_clearance *= HINGE_CLEARANCE;
    return STATUS_OK;
}

Attachment setup_attachment(const Setup *setup, int body, Vec3 at) {
    if (body == NONE)
        return (Attachment){GROUND, at};
    const uint32_t r = setup->parts[body].rigid;
    return (Attachment){r, vec3_sub(at, setup->rigid_starts[r].pivot)};
}

void warn_of_seam(const Setup *setup, const Scene *scene, const Attachment *held, int line,
                  Report *report) {
    const Vec3 periods = vec3_sub(scene->period_high, scene->period_low);
    for (int a = 0; a < 3 && held->body != GROUND; a++)
        if (scene->periodic[a] && fabs(vec3_get(held->arm, a)) > vec3_get(periods, a) / 2)
            remark(report,
                   "%s:%d: this holds %s on an arm of %.3g m along %c, and not across the periodic "
                   "seam; if that is meant, draw the body beside the point, past the seam",
                   scene->path, line,
                   scene_part_title(scene, (int)setup->rigid_bodies[held->body].part).text,
                   fabs(vec3_get(held->arm, a)), 'x' + a);
}

Status setup_rigid_body(Setup *setup, const Scene *scene, int b, const BodySites *sites,
                        size_t first_id, Report *report) {
    BodyParameters *part = &setup->parts[b];
    const SceneRigid *source = &scene->bodies[b].rigid;
    RigidBody *rigid = &setup->rigid_bodies[part->rigid];
    RigidProperties *properties = &setup->rigid_properties[part->rigid];
    RigidState *state = &setup->rigid_starts[part->rigid];
    *rigid = (RigidBody){.hinge_axis = source->hinge_axis,
                         .spring_to = source->spring_to,
                         .spring_stiffness =
                             simulated_share(scene, &scene->bodies[b]) * source->spring_stiffness,
                         .spring_length = source->spring_length,
                         .part = (uint32_t)b,
                         .first_id = (uint32_t)first_id,
                         .particles = (uint32_t)sites->portion.in_all};
    constrain(rigid, source, locks_of(scene, &scene->bodies[b]));
    set_mass_properties(rigid, properties, scene, b, &sites->moments);
    set_initial_state(state, rigid, scene, b, properties->center, report);
    const Vec3 tied = source->has_spring_from
                          ? pose_apply(&scene->bodies[b].shape.placement, source->spring_from)
                          : properties->center;
    rigid->spring_arm = vec3_sub(tied, state->pivot);
    part->density = rigid->mass / properties->volume;
    place_particles(setup, b, sites);
    setup_rigid_velocities(setup, part->rigid);
    if (setup->model.features & WITH_SEAMS)
        TRY(setup_rigid_kernels(setup, b, sites, report));
    if (source->hinged)
        TRY(setup_hinge_clearance(setup, rigid, report));
    TRY(ranks_max(setup->ranks, &properties->reach, 1, report));
    TRY(ranks_sum(setup->ranks, &properties->sampled_volume, 1, report));
    TRY(ranks_sum(setup->ranks, &properties->surface_layer_volume, 1, report));
    TRY(ranks_sum(setup->ranks, &properties->cells_volume, 1, report));
    properties->cells_volume *= unit_volume(&setup->model);
    properties->surface_layer_volume *= unit_volume(&setup->model);
    return STATUS_OK;
}

// Rounding leaves a trace where there should be nothing.
static double tidy(double value, double scale) {
    return fabs(value) < 1e-9 * scale ? 0 : value;
}

RigidText rigid_text(const RigidProperties *properties, const Scene *scene) {
    const Vec3 c = vec3(tidy(properties->center.x, properties->reach),
                        tidy(properties->center.y, properties->reach),
                        tidy(properties->center.z, properties->reach));
    const Vec3 *row = properties->inertia.row;
    const double size = mat3_trace(properties->inertia);
    // More at map coordinates.
    const int digits = (int)fmin(fmax(log10(1 + vec3_length(c) / properties->reach) + 4, 6), 15);
    RigidText text;
    if (scene->geometry == AXISYMMETRIC)
        (void)snprintf(text.text, sizeof text.text, "centre of mass at y = %.*g m", digits, c.y);
    else if (scene->dimensions == 2)
        (void)snprintf(text.text, sizeof text.text,
                       "centre of mass (%.*g, %.*g) m, inertia %.6g kg m2 per metre", digits, c.x,
                       digits, c.y, row[2].z);
    else
        (void)snprintf(text.text, sizeof text.text,
                       "centre of mass (%.*g, %.*g, %.*g) m, inertia xx %.6g yy %.6g zz %.6g xy "
                       "%.4g yz %.4g xz %.4g kg m2",
                       digits, c.x, digits, c.y, digits, c.z, row[0].x, row[1].y, row[2].z,
                       tidy(row[0].y, size), tidy(row[1].z, size), tidy(row[0].z, size));
    return text;
}

double rigid_mobility(const Setup *setup, uint32_t r, Vec3 arm) {
    double mobility = 1 / setup->rigid_bodies[r].mass;
    for (int a = 0; a < 3; a++) {
        const Vec3 torque = vec3_cross(arm, axis_direction(a, 1));
        mobility += vec3_dot(torque, mat3_apply(&setup->rigid_starts[r].inverse_inertia, torque));
    }
    return mobility;
}

static double spring_mobility(const Setup *setup, uint32_t r) {
    return rigid_mobility(setup, r, setup->rigid_bodies[r].spring_arm);
}

double rigid_spring_frequency(const Setup *setup, uint32_t r) {
    return sqrt(setup->rigid_bodies[r].spring_stiffness * spring_mobility(setup, r));
}

// 2 g (2 reach) for a fall about a hinge, and F^2 / (k m) for the energy in a spring.
double rigid_speed_squared(const Setup *setup, uint32_t r) {
    const RigidBody *rigid = &setup->rigid_bodies[r];
    const Vec3 pull =
        rigid_spring_force(rigid, vec3_add(setup->rigid_starts[r].pivot, rigid->spring_arm));
    const RigidProperties *properties = &setup->rigid_properties[r];
    const double swing =
        2 * vec3_length(setup->model.gravity) *
        (vec3_length(rigid->center) > 0 ? 2 * properties->reach : properties->swing);
    return swing + (rigid->spring_stiffness > 0
                        ? vec3_dot(pull, pull) / rigid->spring_stiffness * spring_mobility(setup, r)
                        : 0);
}
