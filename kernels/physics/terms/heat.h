// A fluid's heat: conduction, the heat of its viscosity, and Boussinesq's buoyancy,
//
//     dv/dt = -expansion (T - reference_temperature) g
//
// That approximation leaves out both the work of the buoyancy and the heat that it ends as. So a
// fluid that expands is not warmed by its viscosity.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_HEAT_H
#define SPUME_KERNELS_PHYSICS_TERMS_HEAT_H

#include "kernels/physics/boundary/opening.h"
#include "kernels/physics/heat/conduction.h"
#include "kernels/physics/terms/term.h"

#define TURBULENT_PRANDTL 0.85 // the eddy viscosity over the eddies' diffusivity (Kays 1994)

static inline void heat_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->gathers[SET_FLUID] |= CONDUCTION_GATHERS;
    stage->gathers[SET_SOLID] |= CONDUCTION_GATHERS;
    stage->gathers[SET_WALL] |= WALL_HEAT_GATHERS;
    stage->writes |= BIT_OF(HEATING);
}

#define heat_SUMS(S) S(Scalar, heat) S(Scalar, insulated_fill)
DECLARE_SUMS(heat);

typedef struct {
    Conductor conductor;
    real viscosity; // that warms it
} heat_Self;

DEVICE_INLINE heat_Self heat_load(const View *view, const FluidParticle *particle) {
    const bool expands = parameters_of(view, SET_FLUID, particle->i)->expansion != 0;
    const heat_Self self = {conductor_of(view, SET_FLUID, particle->i),
                            expands ? 0 : fluid_viscosity(view, particle->i, particle->features)};
    return self;
}

// Times the slope and the viscosity. Within the fluid only the radial velocity counts, so that a
// rotation gives none. At a boundary it is all the work of the drag.
DEVICE_INLINE wide viscous_heat(const View *view, const PairTerms *terms) {
    if (!terms->at_boundary)
        return (real)(view->dimensions + 2) * terms->radial_velocity * terms->radial_velocity;
    if (terms->j.with == FLUID_SOLID)
        return 4 * wide3_dot(terms->relative_velocity, terms->relative_velocity);
    if (!(view->features & WITH_NO_SLIP))
        return wide_of(0);
    const WideQuad surface = gather_quad(view, terms->j, FIELD_SURFACE_VELOCITY, 0);
    const Wide3 slip = wide3_minus(surface.v, terms->own_velocity);
    return boundary_drag(view, surface.w, wide3_scale(terms->pair.d, wide_of(-1)),
                         gather_quad(view, terms->j, FIELD_NORMAL, 0), 2 * wide3_dot(slip, slip));
}

DEVICE_INLINE void heat_pair(const View *view, const heat_Self *self, const PairTerms *terms,
                             heat_Lanes *sums) {
    const Pair *pair = &terms->pair;
    const Neighbors j = terms->j;
    const wide slope = pair->slope * terms->fraction * terms->mean_radius *
                       fluid_volume(view, terms->own->i, terms->own->features);
    const HeatFlow flow =
        j.with == FLUID_WALL
            ? gather_wall_heat(view, j, pair, slope, self->conductor)
            : heat_from_body(view, j, slope, self->conductor, j.with == FLUID_FLUID);
    sums->heat += flow.heat + slope * self->viscosity * viscous_heat(view, terms);
    if (j.with != FLUID_FLUID)
        sums->insulated_fill += pair_weight(pair) * terms->fraction * (1 - flow.conducting);
}

DEVICE_INLINE void heat_finish(const View *view, uint32_t i, const heat_Sums *sums,
                               StrainUpdate *update) {
    const Arrays *arrays = &view->of[SET_FLUID];
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real eddies =
        update->features & WITH_TURBULENCE
            ? arrays->turbulence[i].x * (real)fluid->heat_capacity / R(TURBULENT_PRANDTL)
            : 0;
    store_heating(view, SET_FLUID, i,
                  view->gradient / view->h * sums->heat +
                      (fluid->expansion != 0 ? 0 : update->dissipation),
                  (real)fluid->conductivity + eddies,
                  update->concentration - view->peak * sums->insulated_fill / view->lattice_fill);
    const real lightening =
        (real)fluid->expansion * (arrays->temperature[i] - (real)fluid->reference_temperature);
    update->acceleration = real3_add_scaled(update->acceleration, -lightening, view->gravity);
}

static inline void fluid_heating_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_HEAT;
    stage->writes = HEATING_WRITES;
    stage->name = "heating";
}

// An inlet's buffer has the temperature that it is given.
DEVICE_INLINE void fluid_heating_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    apply_heating(view, SET_FLUID, item.i, 0);
    if (!has_opening_flag(view, item.i, IN_BUFFER))
        return;
    const Opening *opening = opening_of(view, view->of[SET_FLUID].opening[item.i]);
    if (is_inlet(opening->kind))
        take_opening_temperature(view, opening, item.i);
}

#endif
