// A solid's stress pass, from the tractions to the new velocity:
//
//     dv/dt = (1 / rho) sum V (J_i sigma_i M_i^-1 + J_j sigma_j M_j^-1) grad W
//             + hourglass + contact + g
//
// J is the volume over that at rest. The sum is the exact adjoint of the strain pass, and so
// conserves momentum and energy. It conserves angular momentum unless particles are mixed.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_STRESS_H
#define SPUME_KERNELS_PHYSICS_SOLID_STRESS_H

#include "kernels/physics/boundary/soil_boundary.h"
#include "kernels/physics/pores/erosion.h"
#include "kernels/physics/pores/rubble.h"
#include "kernels/physics/solid/contact.h"
#include "kernels/physics/solid/cracks.h"
#include "kernels/physics/solid/loading.h"
#include "kernels/physics/solid/rigid_bond.h"

static inline void solid_stress_declare(Stage *stage, const SolverModel *model) {
    stage->gathers[SET_SOLID] = BIT_OF(POINT) | BIT_OF(ORIGIN) | BIT_OF(TRACTION_X) |
                                BIT_OF(TRACTION_Y) | BIT_OF(TRACTION_Z);
    if (model->many_groups[SET_SOLID])
        stage->gathers[SET_SOLID] |= BIT_OF(PART) | BIT_OF(CONTACT_STRESS);
    if (model->features & WITH_RIGID_BONDS)
        stage->gathers[SET_SOLID] |= BIT_OF(ARM_NORMAL);
    stage->finish_reads = KICK_READS | BIT_OF(PART) | BIT_OF(STRESS) | BIT_OF(VOLUME) |
                          BIT_OF(HOURGLASS) | BIT_OF(HISTORY) | BIT_OF(WALL_PUSH);
    stage->gathers[SET_WALL] = WALL_DISC_FIELDS | BIT_OF(MIDWAY);
    stage->writes = KICK_WRITES | BIT_OF(INTERFACE_VELOCITY) | BIT_OF(ENERGY) |
                    BIT_OF(WALL_REACTION) | BIT_OF(BODY_LOAD) | BIT_OF(WALL_SPRING) |
                    BIT_OF(WALL_CONTACT) | BIT_OF(SPARE_FRICTION) | BIT_OF(WALL_PUSH) |
                    FORCE_RECORD_WRITES;
    stage->runs = !(model->features & (GENERAL_SOLID_FEATURES | POROUS_SOLID_FEATURES));
    stage->reduces = true;
    stage->update_name = "solid_integration";
    stage->operations = 87, stage->reals = 45, stage->bytes = 52;
}

// Component (a, b) of the first is the pair's traction (a, b) times the offset along b. The second
// has the hourglass stress, contact, and the walls' stress on soil.
#define solid_stress_SUMS(S) S(Matrix, stress) S(Vector, force) S(Scalar, penetration_risk)
DECLARE_SUMS(solid_stress);

typedef struct {
    Point at, origin;
    Quad traction[3];
    Approach approach;
    uint32_t i;
    bool branches; // it has bonds
    // Those that only the general pass has.
    Features features;
    real curvature; // of a ring
} solid_stress_Self;

DEVICE_INLINE solid_stress_Self solid_stress_load(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    const Point at = solid->point[i];
    const solid_stress_Self self = {
        at,
        solid->origin[i],
        {solid->traction_x[i], solid->traction_y[i], solid->traction_z[i]},
        approach_of(view, SET_SOLID, i),
        i,
        at.w > 0,
        ALWAYS,
        0};
    return self;
}

DEVICE_INLINE void add_traction_row(WideQuad other, Quad own, wide slope, Wide3 gradient,
                                    Wide3 *stress, wide *force) {
    stress->x += (other.v.x + own.x) * gradient.x;
    stress->y += (other.v.y + own.y) * gradient.y;
    stress->z += (other.v.z + own.z) * gradient.z;
    *force += (own.w - other.w) * slope;
}

DEVICE_INLINE wide traction_slope(const View *view, const solid_stress_Self *self, const Pair *pair,
                                  Neighbors j) {
    return self->branches ? bonded_slope(view, pair, j, self->origin, self->at.w, pair->w)
                          : pair->slope;
}

DEVICE_INLINE void add_tractions(const View *view, const solid_stress_Self *self, Wide3 d,
                                 wide slope, Neighbors j, solid_stress_Lanes *sums) {
    const Wide3 gradient = wide3_scale(d, slope);
    add_traction_row(gather_quad(view, j, FIELD_TRACTION_X, 0), self->traction[0], slope, gradient,
                     &sums->stress.row[0], &sums->force.x);
    add_traction_row(gather_quad(view, j, FIELD_TRACTION_Y, 0), self->traction[1], slope, gradient,
                     &sums->stress.row[1], &sums->force.y);
    add_traction_row(gather_quad(view, j, FIELD_TRACTION_Z, 0), self->traction[2], slope, gradient,
                     &sums->stress.row[2], &sums->force.z);
}

DEVICE_INLINE void add_wall_to_solid(const View *view, const solid_stress_Self *self,
                                     const Pair *pair, Neighbors j, solid_stress_Lanes *sums) {
    const BoundaryMotion wall = gather_boundary_motion(view, j);
    const WideQuad normal = gather_quad(view, j, FIELD_NORMAL, 0);
    sums->penetration_risk +=
        penetration_risk(view, SET_SOLID, pair, normal, wall.velocity, &self->approach);
    if (!(view->features & WITH_SOIL))
        return;
    const BodyParameters *soil = parameters_of(view, SET_SOLID, self->i);
    const WideTensor stress = {{wide3_of(xyz(self->traction[0])), wide3_of(xyz(self->traction[1])),
                                wide3_of(xyz(self->traction[2]))}};
    wide no_slip = view->features & WITH_NO_SLIP ? gather_quad(view, j, FIELD_SURFACE_VELOCITY, 0).w
                                                 : wide_of(0);
    if (view->soil_rubs)
        no_slip = borne_share(
            no_slip, friction_reserve(&stress, normal.v, gather_wall_friction(view, self->i, j)));
    const wide slope = self->features & WITH_RINGS
                           ? pair->slope * mean_radius(self->curvature, pair->d)
                           : pair->slope;
    accumulate(
        &sums->force, slope * wall.fraction,
        soil_wall_traction(view, &stress, wide_of(effective_density(view, self->i, self->features)),
                           wide_of((real)soil->per_contact_stress), pair->d, normal.v, no_slip));
}

DEVICE_INLINE void solid_stress_pair(const View *view, const solid_stress_Self *self, Neighbors j,
                                     solid_stress_Lanes *sums) {
    const Pair pair = pair_with(
        view, j, j.with == SOLID_WALL ? boundary_points(view, j.with) : FIELD_POINT, self->at);
    if (j.with == SOLID_SOLID)
        add_tractions(view, self, pair.d, traction_slope(view, self, &pair, j), j, sums);
    else if (j.with == SOLID_OTHER_SOLID)
        add_contact_force(view, self->i, &pair, j, self->features, &sums->force);
    else
        add_wall_to_solid(view, self, &pair, j, sums);
}

// The work of the walls' constraint becomes the particle's internal energy.
DEVICE_INLINE void heat_by_walls(const View *view, uint32_t i, const Kick *kick) {
    const Arrays *solid = &view->of[SET_SOLID];
    if (!(real3_dot(kick->reaction, kick->reaction) > 0))
        return;
    const Real3 mean =
        real3_scale(real3_add_scaled(kick->velocity, 1, xyz(solid->velocity[i])), R(0.5));
    solid->energy[i] -=
        (real)parameters_of(view, SET_SOLID, i)->density * kick_time(view, SET_SOLID) *
        real3_dot(kick->reaction, real3_add_scaled(mean, -1, kick->surface_velocity));
}

// `hold` is its grips'. Gives the kick, and the acceleration that they add.
DEVICE_INLINE Kick solid_kick(const View *view, uint32_t i, Real3 unheld, const Hold *hold,
                              bool may_penetrate, Real3 *gripping, Reductions *reductions) {
    const bool clamped = is_clamped(view, i);
    Real3 free = real3_scale(unheld, clamped ? 0 : 1), driven = {0, 0, 0};
    if (hold->is_held) {
        const Real3 lack =
            real3_add_scaled(hold->velocity, -1, xyz(view->of[SET_SOLID].velocity[i]));
        free = real3_add_scaled(free, -1, real3_times(free, hold->held));
        driven = real3_scale(real3_times(lack, hold->held), 1 / kick_time(view, SET_SOLID));
    }
    *gripping = real3_times(real3_add_scaled(driven, -1, unheld), hold->held);
    report_acceleration(view, SET_SOLID, free, reductions);
    const Kick kick = kick_within_walls(view, SOLID_WALL, i,
                                        hold->is_held ? real3_add_scaled(free, 1, driven) : free,
                                        may_penetrate && !clamped && !hold->is_held, reductions);
    heat_by_walls(view, i, &kick);
    return kick;
}

// m: where a ring's hoop stress acts. A hyperelastic one's is that of Piola and Kirchhoff.
DEVICE_INLINE real hoop_radius(const View *view, uint32_t i) {
    return is_lagrangian(view, i) ? first_radius(view, i) : ring_radius(view, SET_SOLID, i, 0);
}

// A ring sums its layer's share as its third force. Soil has no stress at its surface.
DEVICE_INLINE real hoop_weight(const View *view, uint32_t i, const solid_stress_Sums *sums) {
    return parameters_of(view, SET_SOLID, i)->traits & GRANULAR
               ? 1
               : (real)layer_hoop_weight((float)(view->gradient * view->h * sums->force.z),
                                         (float)(hoop_radius(view, i) / view->spacing));
}

// `compiled` is a constant: the features beyond the plain pass's that it is to hold.
DEVICE_INLINE void move_solid(const View *view, uint32_t i, const solid_stress_Sums *sums,
                              Features compiled, Reductions *reductions) {
    const bool is_general = compiled == ALL_FEATURES;
    const Arrays *solid = &view->of[SET_SOLID];
    const BodyParameters *material = parameters_of(view, SET_SOLID, i);
    const Real3 none = {0, 0, 0};
    const Features features = view->features & compiled;
    const real own_volume = volume_at_rest(view, SET_SOLID, i, features);
    Real3 touch =
        real3_scale(real3_add_scaled(tensor_apply(sums->stress, real3(1, 1, 1)), 1, sums->force),
                    view->gradient * own_volume);
    if (features & WITH_RINGS)
        touch.z = 0;
    if ((features & WITH_RINGS) && !is_rigid(view, i))
        touch.x -=
            hoop_weight(view, i, sums) * own_volume * solid->traction_z[i].z / hoop_radius(view, i);
    Real3 force = touch;
    if (view->features & WITH_COUPLING)
        force = real3_add_scaled(force, 1, xyz(solid->interface_load[i]));
    if (is_rigid(view, i)) {
        store_rigid_load(view, i, force);
        return;
    }
    const Real3 bond = is_general ? rigid_bond_force(view, i) : none;
    if (is_general)
        force = real3_add_scaled(
            real3_add_scaled(force, own_volume / view->volume, surface_load(view, i)), 1, bond);
    const bool clamped = is_clamped(view, i), lagrangian = is_general && is_lagrangian(view, i);
    if (clamped)
        solid->body_load[(size_t)2 * i] = quad(force, 0);
    const real mass = (real)material->density * own_volume;
    force = real3_add_scaled(force, clamped ? 0 : -mass * (real)material->damping,
                             xyz(solid->velocity[i]));
    Real3 unheld = real3_add_scaled(view->gravity, 1 / mass, force);
    if (is_porous(view, i, features))
        unheld = real3_scale(unheld, mass / (mass + solid->interface_load[i].w));
    if (features & WITH_RINGS)
        unheld.x *= radial_mobility(view, SET_SOLID, i);
    if (features & WITH_RUBBLE)
        unheld = rest_on_rubble(view, i, unheld);
    const Hold loose = {none, none, false}, hold = is_general ? hold_of(view, i) : loose;
    Real3 gripping;
    const Kick kick =
        solid_kick(view, i, unheld, &hold, sums->penetration_risk > 0, &gripping, reductions);
    record_forces(view, i, real3_add_scaled(force, mass, kick.reaction),
                  real3_add_scaled(touch, mass, kick.reaction),
                  real3_add_scaled(real3_scale(gripping, -mass), -1, bond));
    if (!(material->traits & GRANULAR))
        store_wall_push(view, i, kick.push);
    set_solid_velocity(view, i, kick.velocity,
                       clamped                           ? -1
                       : lagrangian                      ? 1
                       : is_suspended(view, i, features) ? SUSPENDED_BOND
                       : is_general && can_crack(view, i)
                           ? (real)(solid->history[i].y < 1)
                           : bond_strength(view, i) * (is_general && (view->features & WITH_SHOCKS)
                                                           ? 1 - solid->hydrodynamic[i]
                                                           : 1));

    const Vec3 position = solid->position[i];
    if (reports_reductions(view, SET_SOLID))
        reductions_raise(reductions, MAX_SIGNAL_SPEED, (float)solid->hourglass[i].w);
    // The tip of a crease in rubber may be squeezed further, and springs back.
    const real volume = solid->volume[i];
    check_density(lagrangian && volume > 0 ? real_min(1 / volume, 1) : 1 / volume,
                  is_general ? (real)material->least_density : R(LEAST_DENSITY),
                  is_general ? (real)material->most_density : R(MOST_DENSITY), reductions);
    predict_midway(view, SET_SOLID, i, position, kick.velocity, solid_pressure(view, i),
                   reductions);
    lose_if_outside(view, SET_SOLID, i, position, reductions);
}

DEVICE_INLINE void solid_stress_finish(const View *view, uint32_t i, const solid_stress_Sums *sums,
                                       Reductions *reductions) {
    move_solid(view, i, sums, ALWAYS, reductions);
}

#endif
