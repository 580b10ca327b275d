// The contacts of a rigid body's particles. docs/contact.md has the equations.
//
// Spume's own is that all the contacts of a body share one stiffness among those that touch or are
// about to. So a corner is as hard as a face.
#ifndef SPUME_KERNELS_PHYSICS_RIGID_CONTACT_H
#define SPUME_KERNELS_PHYSICS_RIGID_CONTACT_H

#include "kernels/physics/boundary/non_penetration.h"
#include "kernels/physics/rigid/spring.h"

// Spume's own values. The sliding, rolling and collision tests of rigid bodies hold them.
#define NO_SLIP_FRICTION 10.0   // the coefficient on a no-slip wall
#define CONTACT_LAYER_DEPTH 1.2 // spacings under the surface, within which particles meet walls
#define CONTACT_FORESIGHT 2.0   // over the contacts' frequency: one that is as near in time counts
#define CONTACT_MARGIN 0.02     // spacings: so does one that is as near as this
#define DEEPEST_COMPRESSION 0.8 // spacings into a wall, and twice that into a rigid body
#define FIXED_MOBILITY 1e-3     // to other bodies, one that cannot slide is this much heavier

DEVICE_INLINE const RigidBody *rigid_body_of(const View *view, uint32_t i) {
    return &view->rigid_bodies[parameters_of(view, SET_SOLID, i)->rigid];
}

DEVICE_INLINE const RigidState *rigid_state_of(const View *view, uint32_t i) {
    return &view->rigid.states[parameters_of(view, SET_SOLID, i)->rigid];
}

// From the body's pivot.
DEVICE_INLINE Real3 rigid_arm(const View *view, uint32_t i) {
    return real3_of(mat3_apply(&rigid_state_of(view, i)->rotation, view->of[SET_SOLID].arm[i]));
}

// 1/kg: what a push along `normal` at `arm` feels, or its friction if that is more. `mobility` is
// 1, or less for a body that cannot slide.
DEVICE_INLINE real inverse_mass_at(const View *view, uint32_t i, Real3 arm, Real3 normal,
                                   real mobility) {
    const Mat3 *inverse_inertia = &rigid_state_of(view, i)->inverse_inertia;
    const Real3 directions[4] = {normal, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    real turning[4];
    UNROLL
    for (int k = 0; k < 4; k++) {
        const Vec3 lever = vec3_of(real3_cross(arm, directions[k]));
        turning[k] = (real)vec3_dot(lever, mat3_apply(inverse_inertia, lever));
    }
    const real sliding = mobility / (real)rigid_body_of(view, i)->mass;
    return real_max(sliding + turning[0],
                    R(TANGENTIAL_STIFFNESS) * (sliding + turning[1] + turning[2] + turning[3]));
}

// What a contact adds to its body's sums: see data/rigid_body.h.
typedef struct {
    real inverse_mass, stiffness;
    bool is_too_deep;
} ContactLoad;

// A particle's contact with walls, or that with bodies.
typedef struct {
    Quad *slip, *rest;
    real deepest; // spacings
    Real3 arm;
    real mobility;
} ContactPlace;

// Fills in the rest of `contact`, and gives what compress_spring does.
DEVICE_INLINE Quad press_contact(const View *view, uint32_t i, Contact *contact, ContactPlace place,
                                 ContactLoad *load) {
    contact->frequency = (real)rigid_state_of(view, i)->frequency;
    contact->usual_frequency =
        real_min((real)rigid_body_of(view, i)->usual_frequency, contact->frequency);
    contact->dt = (real)step_of(view, SET_SOLID);
    contact->spacing = view->spacing;
    const Quad first = place.rest[0], second = place.rest[1];
    Spring spring = {xyz(*place.slip), xyz(first), first.w,  place.slip->w,
                     second.x,         second.y,   second.z, second.w};
    const Quad force = compress_spring(&spring, contact);
    *place.slip = quad(spring.slip, spring.forgiven);
    place.rest[0] = quad(spring.relaxing, spring.modulus);
    place.rest[1] = quad(real3(spring.set, spring.impact, spring.compression), spring.closing);

    const real closing = real_max(real3_dot(contact->relative, contact->normal), 0);
    const real foreseen = contact->overlap + closing * R(CONTACT_FORESIGHT) / contact->frequency;
    const real share = real_clamp(1 + foreseen / (R(CONTACT_MARGIN) * view->spacing), 0, 1);
    if (share > 0)
        load->inverse_mass = share * rest_volume(view, SET_SOLID, i, view->features) *
                             inverse_mass_at(view, i, place.arm, contact->normal, place.mobility);
    load->stiffness = load->inverse_mass *
                      (spring.modulus > 0 ? spring.modulus / contact->modulus : 1) *
                      (spring.impact < 0 ? R(1 + RELAXING_STIFFNESS) : 1);
    load->is_too_deep = contact->overlap - spring.forgiven > place.deepest * view->spacing;
    return force;
}

// To a wall, a particle is the largest ball around it that fits in its body. Finds the wall
// particle whose disc that ball is deepest in, or nearest to, and their overlap in metres.
DEVICE_INLINE bool find_nearest_disc(const View *view, uint32_t i, Neighbor *found, real *overlap) {
    const Arrays *solid = &view->of[SET_SOLID];
    const RigidBody *body = rigid_body_of(view, i);
    const real radius = solid->arm_normal[i].w, spacing = view->spacing / view->h;
    if (radius >= R(CONTACT_LAYER_DEPTH) * spacing ||
        (body->hinge_clearance > 0 && rigid_lever(body, solid->arm[i]) < body->hinge_clearance))
        return false;
    const Point own = solid->point[i];
    NeighborSearch search =
        search_begin(view, SOLID_WALL, i, boundary_points(view, SOLID_WALL), own, R(SUPPORT));
    real least = radius + spacing;
    bool is_found = false;
    FOR_EACH_FOUND (j, view, search) {
        const real gap = gap_over_disc(view, j, own);
        if (gap < least) {
            least = gap;
            *found = j;
            is_found = true;
        }
    }
    *overlap = (radius - least) * view->h;
    return is_found;
}

typedef struct {
    Real3 force, torque; // the second about the particle
    ContactLoad load;
    uint32_t wall;
} WallContact;

DEVICE_INLINE WallContact rigid_wall_contact(const View *view, uint32_t i, Real3 arm) {
    const Arrays *solid = &view->of[SET_SOLID];
    WallContact result = ZEROED;
    Neighbor j = no_neighbor(SOLID_WALL);
    Contact contact;
    Quad *rest = solid->wall_contact + (size_t)2 * i;
    if (!find_nearest_disc(view, i, &j, &contact.overlap)) {
        solid->wall_spring[i] = rest[0] = rest[1] = quad(real3(0, 0, 0), 0);
        return result;
    }
    const RigidState *state = rigid_state_of(view, i);
    const Quad surface = read_surface_velocity(view, j);
    contact.normal = xyz(read_normal(view, j));
    const Real3 reach = real3_scale(contact.normal, -solid->arm_normal[i].w * view->h);
    const Real3 spin = real3_of(mat3_apply(&state->inverse_inertia, state->spin));
    const Real3 rolling = real3_cross(spin, reach);
    contact.relative =
        real3_add_scaled(xyz(surface), -1, real3_add_scaled(xyz(solid->velocity[i]), 1, rolling));
    contact.friction = surface.w > 0 ? R(NO_SLIP_FRICTION) : read_wall_friction(view, i, j);
    contact.restitution = (real)fabs(parameters_of(view, SET_SOLID, i)->restitution);
    // A body that rolls sets its particles down one after another. That is no impact of the drawn
    // surface, so it must not make the body hop.
    const real stride = REAL(sqrt)(real3_dot(spin, spin)) * view->spacing, impact = rest[1].y;
    contact.restitution *= real_clamp(impact / (stride + R(1e-30)) - 1, 0, 1);
    contact.modulus = (real)(1 / view->rigid.compliances[solid->part[i]]);

    const ContactPlace place = {solid->wall_spring + i, rest, R(DEEPEST_COMPRESSION),
                                real3_add_scaled(arm, 1, reach), 1};
    const Quad spring = press_contact(view, i, &contact, place, &result.load);
    result.force = real3_scale(real3_add_scaled(xyz(spring), spring.w, contact.normal),
                               volume_at_rest(view, SET_SOLID, i, view->features) /
                                   (view->spacing * view->spacing));
    result.torque = real3_cross(reach, result.force);
    result.wall = read_word(view, j, FIELD_PART);
    return result;
}

#endif
