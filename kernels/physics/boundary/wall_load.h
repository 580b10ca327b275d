// The load on walls: the reaction to their forces on fluid and soil. Only probes need it.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_LOAD_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_LOAD_H

#include "kernels/data/measures.h"
#include "kernels/physics/boundary/boundary_stress.h"
#include "kernels/physics/boundary/soil_boundary.h"
#include "kernels/physics/boundary/viscous_torque.h"
#include "kernels/physics/boundary/wall_corner.h"
#include "kernels/physics/boundary/wall_cover.h"
#include "kernels/physics/boundary/wall_law.h"
#include "kernels/physics/boundary/wetting.h"

static inline void wall_load_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_LOADS;
    stage->gathers[SET_FLUID] =
        BIT_OF(POINT) | BIT_OF(PART) | BIT_OF(VELOCITY) | BIT_OF(VISCOSITY) | BIT_OF(INTERIOR) |
        BIT_OF(WALL_DRAG) | BIT_OF(NEAREST_WALL) | BIT_OF(SECOND_WALL) | BIT_OF(COVER_EXCESS) |
        BIT_OF(ID) | BIT_OF(FLUID_VOLUME) | BIT_OF(SHEAR_STRESS) | BIT_OF(SURFACE_STRESS) |
        BIT_OF(BORNE_TENSION) | BIT_OF(SUMMED_VOLUME);
    if (model->features & WITH_SOIL)
        stage->gathers[SET_SOLID] = BIT_OF(POINT) | BIT_OF(PART) | BIT_OF(TRACTION_X) |
                                    BIT_OF(TRACTION_Y) | BIT_OF(TRACTION_Z) | BIT_OF(SUMMED_VOLUME);
    if (model->features & WITH_WET_SOIL)
        stage->gathers[SET_SOLID] |= BIT_OF(INTERFACE_LOAD) | BIT_OF(REST_VOLUME);
    if (model->features & WITH_SEAMS)
        stage->gathers[SET_SOLID] |=
            BIT_OF(INTERFACE_POINT) | BIT_OF(INTERFACE_VELOCITY) | BIT_OF(LAST_SEAM);
    stage->writes = BIT_OF(LOAD) | BIT_OF(WALL_REACTION) | BIT_OF(FORCES);
    stage->update_name = "load_update";
}

#define wall_load_SUMS(S)                                                                          \
    S(Vector, force)                                                                               \
    S(Vector, torque)                                                                              \
    S(Vector, soil_force) S(Vector, pressure_force) S(Scalar, cover_weight) S(Scalar, cover_excess)
DECLARE_SUMS(wall_load);

typedef struct {
    Point at;
    Quad normal, surface_velocity;
    real seam_pressure, friction;
    bool follows_law;
    Real3 swing, velocity;
    uint32_t i;
} wall_load_Self;

// The velocity of its surface, relative to the axis that the wall turns about.
DEVICE_INLINE Real3 wall_swing(const View *view, uint32_t i) {
    const Arrays *wall = &view->of[SET_WALL];
    const int motion = parameters_of(view, SET_WALL, i)->motion;
    if (motion < 0)
        return real3(0, 0, 0);
    const WallPoses *poses = &view->poses[motion];
    const Quad normal = wall->reference_normal[i];
    const Vec3 arm =
        vec3_add_scaled(vec3_sub(wall->reference_position[i], view->motions[motion].pivot),
                        normal.w * view->h, vec3_of(xyz(normal)));
    const Vec3 way =
        vec3_sub(mat3_apply(&poses->next.rotation, arm), mat3_apply(&poses->now.rotation, arm));
    return real3_of(vec3_scale(way, 1 / view->clock->dt_next));
}

DEVICE_INLINE wall_load_Self wall_load_load(const View *view, uint32_t i) {
    const Arrays *wall = &view->of[SET_WALL];
    const Quad slips = {0, 0, 0, 0};
    const wall_load_Self self = {wall->point[i],
                                 wall->normal[i],
                                 view->features & WITH_NO_SLIP ? wall->surface_velocity[i] : slips,
                                 view->features & WITH_SEAMS ? wall->last_seam[i].x : 0,
                                 (real)parameters_of(view, SET_WALL, i)->friction,
                                 parameters_of(view, SET_WALL, i)->follows_law > 0,
                                 wall_swing(view, i),
                                 xyz(wall->velocity[i]),
                                 i};
    return self;
}

DEVICE_INLINE void add_soil_load(const View *view, const wall_load_Self *self, Neighbors j,
                                 const Pair *pair, Wide3 *force) {
    const WideTensor stress = {{gather_quad(view, j, FIELD_TRACTION_X, 0).v,
                                gather_quad(view, j, FIELD_TRACTION_Y, 0).v,
                                gather_quad(view, j, FIELD_TRACTION_Z, 0).v}};
    const Wide3 normal = wide3_of(xyz(self->normal));
    wide no_slip = wide_of(self->surface_velocity.w);
    if (view->soil_rubs) {
        const wide friction = at_least(GATHER_PARAMETER(view, j, wall_friction), self->friction);
        no_slip = borne_share(no_slip, friction_reserve(&stress, normal, friction));
    }
    accumulate(force, -pair->slope,
               soil_wall_traction(view, &stress, gather_effective_density(view, j),
                                  GATHER_PARAMETER(view, j, per_contact_stress),
                                  wide3_scale(pair->d, wide_of(-1)), normal, no_slip));
}

DEVICE_INLINE void add_fluid_drag(const View *view, const wall_load_Self *self, Neighbors j,
                                  const Pair *pair, wall_load_Lanes *sums) {
    if (self->surface_velocity.w > 0) {
        const Wide3 slip =
            wide3_minus(gather_fluid_motion(view, j).velocity, xyz(self->surface_velocity));
        const Wide3 drag =
            wide3_scale(slip, drag_on_boundary(view, j, pair, self->normal,
                                               GATHER_PARAMETER(view, j, linear_viscosity)));
        accumulate(&sums->force, wide_of(1), drag);
        add_viscous_torque(view, j, pair, drag, slip, self->swing, &sums->torque);
    }
    if (view->features & WITH_RHEOLOGY)
        add_shear_load(view, j, pair, xyz(self->normal),
                       self->follows_law ? 1 : self->surface_velocity.w, &sums->force,
                       &sums->torque);
    if (view->features & WITH_SURFACE_TENSION)
        add_contact_line_load(view, j, pair, xyz(self->normal),
                              wide3_minus(gather_fluid_motion(view, j).velocity, self->velocity),
                              &sums->force);
    if (!self->follows_law)
        return;
    const Wide3 normal = wide3_of(xyz(self->normal));
    accumulate(
        &sums->force,
        GATHER_PARAMETER(view, j, density) * gather_real(view, j, FIELD_WALL_DRAG) *
            wall_area(pair->slope, pair->d, normal),
        along_wall(wide3_minus(gather_fluid_motion(view, j).velocity, xyz(self->surface_velocity)),
                   normal));
}

// Of the water in the seam under a body.
DEVICE_INLINE void add_seam_load(const View *view, const wall_load_Self *self, Neighbors j,
                                 Wide3 *force) {
    const Pair pair = pair_with(view, j, FIELD_INTERFACE_POINT, self->at);
    const wide pressures = gather_quad(view, j, FIELD_LAST_SEAM, 0).v.x + self->seam_pressure;
    accumulate(force, -pair.slope * gather_boundary_motion(view, j).fraction * pressures, pair.d);
}

DEVICE_INLINE void wall_load_pair(const View *view, const wall_load_Self *self, Neighbors j,
                                  wall_load_Lanes *sums) {
    if (j.with == WALL_SOLID && (view->features & WITH_SEAMS))
        add_seam_load(view, self, j, &sums->force);
    if (j.with == WALL_SOLID && !(view->features & WITH_SOIL))
        return;
    const Pair pair = exchanging_pair(view, j, FIELD_POINT, self->at, self->i);
    if (j.with == WALL_SOLID) {
        add_soil_load(view, self, j, &pair, &sums->soil_force);
        return;
    }
    accumulate(&sums->pressure_force,
               -pair.slope * boundary_pressure_sum(view, j, &pair, self->at.w), pair.d);
    const wide weight = cover_weight(view, j, &pair, xyz(self->normal));
    sums->cover_weight += weight;
    sums->cover_excess += weight * gather_real(view, j, FIELD_COVER_EXCESS);
    add_fluid_drag(view, self, j, &pair, sums);
}

DEVICE_INLINE void wall_load_finish(const View *view, uint32_t i, const wall_load_Sums *sums,
                                    Reductions *reductions) {
    (void)reductions;
    const real unit =
        view->gradient * cell_volume(view, SET_WALL, i) * volume_fraction(view, SET_WALL, i);
    const Arrays *wall = &view->of[SET_WALL];
    const real excess = sums->cover_excess / (sums->cover_weight + R(1e-6));
    const Real3 pressure = real3_scale(sums->pressure_force, unit * (1 - excess));
    const Quad other =
        real3_dot(pressure, pressure) > 0 ? wall_across_corner(view, i) : quad(real3(0, 0, 0), 0);
    const Real3 passed = passed_on(pressure, xyz(wall->normal[i]), xyz(other));
    wall->load[i] = quad(real3_add_scaled(real3_add_scaled(pressure, -1, passed), unit,
                                          real3_add_scaled(sums->force, 1, sums->soil_force)),
                         0);
    if (view->features & WITH_FORCE_PARTS) {
        wall->forces[(size_t)2 * i + FORCE_OF_CONTACT] =
            quad(real3_scale(sums->soil_force, unit), 0);
        wall->forces[(size_t)2 * i + FORCE_OTHER] = quad(real3_scale(sums->torque, unit), 0);
    }
    wall->wall_reaction[i] = quad(real3_scale(passed, -1), other.w);
}

#endif
