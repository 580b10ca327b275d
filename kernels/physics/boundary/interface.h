// The solids' side of the fluid-structure interface. docs/coupling.md has the equations.
//
// To a fluid, the particles of a solid or rigid body are those of a moving wall. One stage gives
// them their pressure, and another takes the exact reaction to the fluid's stress pass.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_INTERFACE_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_INTERFACE_H

#include "kernels/physics/boundary/boundary_stress.h"
#include "kernels/physics/boundary/viscous_torque.h"
#include "kernels/physics/boundary/wetting.h"
#include "kernels/physics/rigid/contact.h"

// Where the particle is at the end of the fluid's step, if it keeps its velocity.
DEVICE_INLINE Point interface_point(const View *view, uint32_t i, real pressure) {
    const Arrays *solid = &view->of[SET_SOLID];
    return point_at(view,
                    vec3_add_scaled(solid->position[i], view->time_left * view->clock->dt,
                                    vec3_of(xyz(solid->velocity[i]))),
                    pressure);
}

static inline void interface_pressure_declare(Stage *stage, const SolverModel *model) {
    stage->runs = has_interface(model);
    stage->gathers[SET_FLUID] = boundary_pressure_gathers(model);
    stage->writes = BIT_OF(INTERFACE_POINT) | BIT_OF(LAST_SEAM);
    stage->name = stage->sums_name = "face_pressure";
    stage->update_name = "face_update";
}

#define interface_pressure_SUMS(S) S(Scalar, weight) S(Scalar, pressure)
DECLARE_SUMS(interface_pressure);

typedef boundary_pressure_Self interface_pressure_Self;

// Unlike a wall's, the head leaves out its own acceleration, whose lag would unsettle a light body.
DEVICE_INLINE interface_pressure_Self interface_pressure_load(const View *view, uint32_t i) {
    const interface_pressure_Self self = {
        interface_point(view, i, 0), real3_scale(view->head_gravity, view->h), view->many_fluids};
    return self;
}

DEVICE_INLINE void interface_pressure_pair(const View *view, const interface_pressure_Self *self,
                                           Neighbors j, interface_pressure_Lanes *sums) {
    boundary_pressure_pair(view, self, j, &sums->weight, &sums->pressure);
}

DEVICE_INLINE void interface_pressure_finish(const View *view, uint32_t i,
                                             const interface_pressure_Sums *sums,
                                             Reductions *reductions) {
    (void)reductions;
    view->of[SET_SOLID].interface_point[i] =
        interface_point(view, i, boundary_pressure(sums->weight, sums->pressure));
    if (view->features & WITH_SEAMS)
        view->of[SET_SOLID].last_seam[i] = view->of[SET_SOLID].seam[i];
}

static inline void interface_load_declare(Stage *stage, const SolverModel *model) {
    stage->runs = has_interface(model);
    stage->gathers[SET_FLUID] = BIT_OF(POINT) | BIT_OF(PART) | BIT_OF(INTERIOR) |
                                BIT_OF(INTERFACE_REACTION) | BIT_OF(INTERFACE_PARTNER) |
                                BIT_OF(FLUID_VOLUME) | BIT_OF(SUMMED_VOLUME) | BIT_OF(SHEAR_STRESS);
    if (model->features & WITH_SURFACE_TENSION)
        stage->gathers[SET_FLUID] |=
            BIT_OF(VELOCITY) | BIT_OF(SURFACE_STRESS) | BIT_OF(BORNE_TENSION);
    if (model->viscous)
        stage->gathers[SET_FLUID] |= BIT_OF(VELOCITY) | BIT_OF(ACCELERATION) | BIT_OF(VISCOSITY);
    stage->writes = BIT_OF(INTERFACE_LOAD) | BIT_OF(VISCOUS_TORQUE);
    stage->name = stage->sums_name = "face_load";
    stage->update_name = "face_load_update";
}

#define interface_load_SUMS(S) S(Vector, force) S(Vector, constraint_force) S(Vector, torque)
DECLARE_SUMS(interface_load);

typedef struct {
    Point at;
    Quad normal;
    Real3 velocity; // of the surface
    uint32_t i, id;
    Real3 swing; // that velocity, less its pivot's
} interface_load_Self;

DEVICE_INLINE interface_load_Self interface_load_load(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    interface_load_Self self = {solid->interface_point[i],
                                solid->interface_normal[i],
                                xyz(solid->interface_velocity[i]),
                                i,
                                solid->id[i],
                                real3(0, 0, 0)};
    if (view->viscous && is_rigid(view, i)) {
        const Real3 rate = real3_of(view->rigid.angular_velocities[solid->part[i]]);
        const Real3 gain =
            real3_scale(real3_cross(rate, xyz(self.normal)), self.normal.w * view->h);
        self.velocity = real3_add_scaled(self.velocity, 1, gain);
        self.swing = real3_add_scaled(real3_cross(rate, rigid_arm(view, i)), 1, gain);
    }
    return self;
}

DEVICE_INLINE void interface_load_pair(const View *view, const interface_load_Self *self,
                                       Neighbors j, interface_load_Lanes *sums) {
    const Pair pair = exchanging_pair(view, j, FIELD_POINT, self->at, self->i);
    const wide pressures = 2 * GATHER_PARAMETER(view, j, background_pressure) +
                           boundary_pressure_sum(view, j, &pair, self->at.w);
    accumulate(&sums->force, -pair.slope * pressures, pair.d);
    accumulate(&sums->constraint_force,
               where_word_is(view, j, FIELD_INTERFACE_PARTNER, self->id, wide_of(-1)),
               gather_quad(view, j, FIELD_INTERFACE_REACTION, 0).v);
    if (view->features & WITH_RHEOLOGY)
        add_shear_load(view, j, &pair, xyz(self->normal), 1, &sums->force, &sums->torque);
    if (view->features & WITH_SURFACE_TENSION)
        add_contact_line_load(view, j, &pair, xyz(self->normal),
                              wide3_minus(gather_fluid_motion(view, j).velocity, self->velocity),
                              &sums->force);
    if (!view->viscous)
        return;
    // The fluid felt the drag with the velocity that it had before its kick.
    Wide3 slip = wide3_minus(gather_fluid_motion(view, j).velocity, self->velocity);
    accumulate(&slip, wide_of(-kick_time(view, SET_FLUID)),
               gather_quad(view, j, FIELD_ACCELERATION, 0).v);
    const Wide3 drag =
        wide3_scale(slip, drag_on_boundary(view, j, &pair, self->normal, wide_of(0)));
    accumulate(&sums->force, wide_of(1), drag);
    add_viscous_torque(view, j, &pair, drag, slip, self->swing, &sums->torque);
}

DEVICE_INLINE void interface_load_finish(const View *view, uint32_t i,
                                         const interface_load_Sums *sums, Reductions *reductions) {
    (void)reductions;
    const real unit =
        view->gradient * cell_volume(view, SET_SOLID, i) * volume_fraction(view, SET_SOLID, i);
    view->of[SET_SOLID].interface_load[i] =
        quad(real3_add_scaled(sums->constraint_force, unit, sums->force), 0);
    if (view->features & WITH_RIGID)
        view->of[SET_SOLID].viscous_torque[i] = quad(real3_scale(sums->torque, unit), 0);
}

#endif
