// The contacts of a rigid body's particles. docs/contact.md has the equations.
//
// A contact is a damped spring with Coulomb's friction (Cundall and Strack 1979). Spume's own is
// that all the contacts of a body share one stiffness, the most that the step can bear, in
// proportion to how deep each is about to be. So a corner is as hard as a face.
#ifndef SPUME_KERNELS_PHYSICS_RIGID_CONTACT_H
#define SPUME_KERNELS_PHYSICS_RIGID_CONTACT_H

#include "kernels/physics/boundary/non_penetration.h"

// Spume's own values. The sliding, rolling and collision tests of rigid bodies hold them.
#define CONTACT_DAMPING 0.36      // of the critical
#define TANGENTIAL_STIFFNESS 0.25 // over the normal one
#define NO_SLIP_FRICTION 10.0     // the coefficient on a no-slip wall
#define CONTACT_LAYER_DEPTH 1.2   // spacings under the surface, within which particles meet walls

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

// 1/kg: what a push along `normal` at `arm` feels, or its friction if that is more.
DEVICE_INLINE real inverse_mass_at(const View *view, uint32_t i, Real3 arm, Real3 normal) {
    const Mat3 *inverse_inertia = &rigid_state_of(view, i)->inverse_inertia;
    const Real3 directions[4] = {normal, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    real turning[4];
    UNROLL
    for (int k = 0; k < 4; k++) {
        const Vec3 lever = vec3_of(real3_cross(arm, directions[k]));
        turning[k] = (real)vec3_dot(lever, mat3_apply(inverse_inertia, lever));
    }
    const real sliding = (real)(1 / rigid_body_of(view, i)->mass);
    return real_max(sliding + turning[0],
                    R(TANGENTIAL_STIFFNESS) * (sliding + turning[1] + turning[2] + turning[3]));
}

// With something that a particle touches, or is about to.
typedef struct {
    real overlap;   // m; negative while they are apart
    Real3 normal;   // in which it pushes the particle
    Real3 relative; // its velocity, less the particle's
    real friction;
} Contact;

// Gives the spring's shear and its compression, in metres and times its share. `spring` holds its
// slip and its share from one step to the next.
DEVICE_INLINE Quad compress_spring(const View *view, uint32_t i, const Contact *contact,
                                   Quad *spring) {
    const real damping = R(2 * CONTACT_DAMPING) / (real)rigid_state_of(view, i)->frequency;
    const real closing = real3_dot(contact->relative, contact->normal), share = spring->w;
    const real compression = real_max(contact->overlap + damping * closing, 0);
    const real most = contact->friction * compression / R(TANGENTIAL_STIFFNESS);
    const Real3 sliding = real3_add_scaled(contact->relative, -closing, contact->normal);
    const Real3 held =
        real3_add_scaled(xyz(*spring), -real3_dot(xyz(*spring), contact->normal), contact->normal);
    const Real3 slip =
        real3_within(real3_add_scaled(held, (real)step_of(view, SET_SOLID), sliding), most);
    const real coming =
        contact->overlap + (damping + (real)next_step_of(view, SET_SOLID)) * closing;
    *spring = quad(slip, real_max(coming, 0) / view->spacing);
    return quad(real3_scale(real3_within(real3_add_scaled(slip, damping, sliding), most),
                            R(TANGENTIAL_STIFFNESS) * share),
                compression * share);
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

// A body that is drawn slightly into a wall starts at rest too. Gives the overlap that counts.
DEVICE_INLINE real forgive_first_overlap(const View *view, uint32_t i, real overlap) {
    real *forgiven = &view->of[SET_SOLID].rest_overlap[i];
    const real depth = real_max(overlap, 0);
    *forgiven = view->clock->dt == 0 ? depth : real_min(*forgiven, depth);
    return overlap - *forgiven;
}

typedef struct {
    Real3 force, torque; // the second about the particle
    real inverse_mass;   // times the contact's share
    uint32_t wall;
} WallContact;

DEVICE_INLINE WallContact rigid_wall_contact(const View *view, uint32_t i, Real3 arm) {
    const Arrays *solid = &view->of[SET_SOLID];
    WallContact result = ZEROED;
    Neighbor j = no_neighbor(SOLID_WALL);
    Contact contact;
    if (!find_nearest_disc(view, i, &j, &contact.overlap)) {
        solid->wall_spring[i] = quad(real3(0, 0, 0), 0);
        solid->rest_overlap[i] = 0;
        return result;
    }
    const RigidState *state = rigid_state_of(view, i);
    const Quad surface = read_surface_velocity(view, j);
    contact.overlap = forgive_first_overlap(view, i, contact.overlap);
    contact.normal = xyz(read_normal(view, j));
    const Real3 reach = real3_scale(contact.normal, -solid->arm_normal[i].w * view->h);
    const Real3 rolling =
        real3_cross(real3_of(mat3_apply(&state->inverse_inertia, state->spin)), reach);
    contact.relative =
        real3_add_scaled(xyz(surface), -1, real3_add_scaled(xyz(solid->velocity[i]), 1, rolling));
    contact.friction = surface.w > 0 ? R(NO_SLIP_FRICTION) : read_wall_friction(view, i, j);

    const Quad spring = compress_spring(view, i, &contact, &solid->wall_spring[i]);
    const real stiffness = view->volume / (view->spacing * view->spacing *
                                           (real)view->rigid.compliances[solid->part[i]]);
    result.force = real3_scale(real3_add_scaled(xyz(spring), spring.w, contact.normal), stiffness);
    result.torque = real3_cross(reach, result.force);
    result.inverse_mass = solid->wall_spring[i].w *
                          inverse_mass_at(view, i, real3_add_scaled(arm, 1, reach), contact.normal);
    result.wall = read_word(view, j, FIELD_PART);
    return result;
}

#endif
