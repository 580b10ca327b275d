// The drag of walls that have `slip = law`. Each particle near one finds the friction velocity u*
// from its own slip and height, and takes its share of the stress rho u*^2.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_WALL_FRICTION_H
#define SPUME_KERNELS_PHYSICS_TERMS_WALL_FRICTION_H

#include "kernels/physics/boundary/wall_law.h"
#include "kernels/physics/terms/turbulence.h"

static inline void wall_friction_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->gathers[SET_WALL] |=
        BIT_OF(SURFACE_VELOCITY) | BIT_OF(NORMAL) | BIT_OF(PART) | BIT_OF(ROUGHNESS);
    stage->writes |= BIT_OF(WALL_DRAG);
}

// The others are weighted by the first.
#define wall_friction_SUMS(S)                                                                      \
    S(Scalar, wall_area)                                                                           \
    S(Scalar, wall_height) S(Scalar, roughness) S(Scalar, manning) S(Vector, slip)
DECLARE_SUMS(wall_friction);
DECLARE_NO_SELF(wall_friction);

DEVICE_INLINE void wall_friction_pair(const View *view, const wall_friction_Self *self,
                                      const PairTerms *terms, wall_friction_Lanes *sums) {
    (void)self;
    if (terms->j.with != FLUID_WALL)
        return;
    const WideQuad normal = gather_quad(view, terms->j, FIELD_NORMAL, 0);
    const Wide3 to_fluid = wide3_scale(terms->pair.d, wide_of(-1));
    const wide area = GATHER_PARAMETER(view, terms->j, follows_law) *
                      wall_area(terms->pair.slope * terms->fraction, to_fluid, normal.v);
    const Wide3 surface = gather_quad(view, terms->j, FIELD_SURFACE_VELOCITY, 0).v;
    sums->wall_area += area;
    sums->wall_height += area * (wide3_dot(to_fluid, normal.v) - normal.w);
    const wide rough_area = view->features & WITH_VARYING_ROUGHNESS
                                ? area * gather_real(view, terms->j, FIELD_ROUGHNESS)
                                : area;
    sums->roughness += rough_area * GATHER_PARAMETER(view, terms->j, roughness);
    sums->manning += rough_area * GATHER_PARAMETER(view, terms->j, manning);
    accumulate(&sums->slip, area, along_wall(wide3_minus(surface, terms->own_velocity), normal.v));
}

// The layer's thickness in turbulence.h counts from y_0 under the wall, as its distance does.
DEVICE_INLINE real flow_depth(const View *view, uint32_t i) {
    const Quad layer = view->of[SET_FLUID].last_turbulence[i];
    return real_max(layer.w - layer.y + view->spacing, view->spacing) / R(SURFACE_DISTANCE);
}

// The drag is implicit, so that no roughness is too large for the step.
DEVICE_INLINE void wall_friction_finish(const View *view, uint32_t i,
                                        const wall_friction_Sums *sums, StrainUpdate *update) {
    view->of[SET_FLUID].wall_drag[i] = 0;
    if (!(sums->wall_area > R(1e-12)))
        return;
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real per_area = 1 / sums->wall_area;
    const Real3 slip = real3_scale(sums->slip, per_area);
    const real speed = REAL(sqrt)(real3_dot(slip, slip));
    update->wall_height = view->h * real_max(sums->wall_height * per_area, fluid_clearance(view));
    update->rough_length = sums->roughness * per_area / SAND_GRAIN;
    if (sums->manning > 0)
        update->rough_length += manning_length(sums->manning * per_area, flow_depth(view, i));
    update->friction_velocity = friction_velocity(speed, update->wall_height, update->rough_length,
                                                  (real)(fluid->viscosity / fluid->density));
    const real drag = update->friction_velocity * update->friction_velocity / (speed + R(1e-20));
    const real limited =
        drag / (1 + drag * view->gradient * sums->wall_area * (real)view->clock->dt);
    view->of[SET_FLUID].wall_drag[i] = limited;
    update->acceleration =
        real3_add_scaled(update->acceleration, limited * view->gradient, sums->slip);
}

#endif
