// The heat of solids and rigid bodies: conduction, plastic work, friction and thermal stress.
#ifndef SPUME_KERNELS_PHYSICS_HEAT_SOLIDS_H
#define SPUME_KERNELS_PHYSICS_HEAT_SOLIDS_H

#include "kernels/physics/heat/conduction.h"
#include "kernels/physics/solid/contact.h"
#include "kernels/physics/solid_models/johnson_cook.h"

// It runs where the fluid's strain pass does, and on the same positions.
static inline void solid_conduction_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_HEAT;
    stage->gathers[SET_FLUID] =
        BIT_OF(MIDWAY) | CONDUCTION_GATHERS | BIT_OF(FLUID_VOLUME) | BIT_OF(SUMMED_VOLUME);
    stage->gathers[SET_SOLID] = BIT_OF(MIDWAY) | CONDUCTION_GATHERS | BIT_OF(SUMMED_VOLUME);
    if (model->features & WITH_CONTACT)
        stage->gathers[SET_SOLID] |= BIT_OF(VELOCITY) | BIT_OF(PART) | BIT_OF(CONTACT_STRESS);
    if (model->features & WITH_RIGID_BONDS)
        stage->gathers[SET_SOLID] |= BIT_OF(ARM_NORMAL);
    stage->gathers[SET_WALL] =
        BIT_OF(MIDWAY) | BIT_OF(VELOCITY) | BIT_OF(SURFACE_VELOCITY) | WALL_HEAT_GATHERS;
    stage->writes = BIT_OF(HEATING) | BIT_OF(WALL_SLIP);
    stage->update_name = "conduction_update";
}

#define solid_conduction_SUMS(S)                                                                   \
    S(Scalar, heat) S(Scalar, conducting_fill) S(Scalar, wall_weight) S(Vector, wall_slip)
DECLARE_SUMS(solid_conduction);

typedef struct {
    Point at;
    Conductor conductor;
    Real3 velocity;
    real fraction; // with which it counts for a fluid
    uint32_t i;
} solid_conduction_Self;

DEVICE_INLINE solid_conduction_Self solid_conduction_load(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    const solid_conduction_Self self = {
        solid->midway[i], conductor_of(view, SET_SOLID, i), xyz(solid->velocity[i]),
        view->features & WITH_COUPLING ? volume_fraction(view, SET_SOLID, i) /
                                             summed_volume(view, SET_SOLID, i, view->features)
                                       : 1,
        i};
    return self;
}

// Each of two bodies that rub gets half of the work.
DEVICE_INLINE wide friction_heat(const View *view, const solid_conduction_Self *self, Neighbors j,
                                 const Pair *pair) {
    const BodyParameters *part = parameters_of(view, SET_SOLID, self->i);
    const ContactModuli moduli = contact_moduli(view, part, j);
    const Wide3 slip = wide3_minus(gather_solid_motion(view, j).velocity, self->velocity);
    const wide power =
        moduli.own * wide3_along(slip, xyz(view->of[SET_SOLID].contact_stress[self->i])) -
        moduli.other * wide3_dot(slip, gather_quad(view, j, FIELD_CONTACT_STRESS, 0).v);
    return R(0.5) * view->h * power *
           contact_weight(view, pair, can_touch(view, self->i, j, part->contact_row));
}

DEVICE_INLINE void solid_conduction_pair(const View *view, const solid_conduction_Self *self,
                                         Neighbors j, solid_conduction_Lanes *sums) {
    const Pair pair = exchanging_pair(view, j, FIELD_MIDWAY, self->at, self->i);
    wide volume = wide_of(1);
    HeatFlow flow;
    if (j.with == SOLID_WALL) {
        const BoundaryMotion wall = gather_boundary_motion(view, j);
        const Wide3 surface = view->features & WITH_NO_SLIP
                                  ? gather_quad(view, j, FIELD_SURFACE_VELOCITY, 0).v
                                  : wall.velocity;
        volume = wall.fraction;
        flow = gather_wall_heat(view, j, &pair, pair.slope * volume, self->conductor);
        sums->wall_weight += pair.slope * volume;
        accumulate(&sums->wall_slip, pair.slope * volume,
                   along_wall(wide3_minus(surface, self->velocity),
                              gather_quad(view, j, FIELD_NORMAL, 0).v));
    } else {
        if (j.with == SOLID_FLUID)
            volume = self->fraction * gather_fluid_volume(view, j, view->features);
        flow = heat_from_body(view, j, pair.slope * volume, self->conductor, false);
    }
    if (j.with == SOLID_OTHER_SOLID && (view->features & WITH_CONTACT))
        flow.heat += friction_heat(view, self, j, &pair);
    sums->heat += flow.heat;
    // Its own body counts in full, or its surface's higher conductivity would feed on itself.
    sums->conducting_fill +=
        pair_weight(&pair) * volume *
        (j.with == SOLID_SOLID ? -wide_max(-2 * flow.conducting, wide_of(-1)) : flow.conducting);
}

DEVICE_INLINE void solid_conduction_finish(const View *view, uint32_t i,
                                           const solid_conduction_Sums *sums,
                                           Reductions *reductions) {
    (void)reductions;
    store_heating(view, SET_SOLID, i, view->gradient / view->h * sums->heat,
                  (real)parameters_of(view, SET_SOLID, i)->conductivity,
                  view->peak *
                      (summed_volume(view, SET_SOLID, i, view->features) + sums->conducting_fill) /
                      view->lattice_fill);
    if (view->features & WITH_LOADS)
        view->of[SET_SOLID].wall_slip[i] =
            quad(real3_scale(sums->wall_slip, 1 / (sums->wall_weight + R(1e-20))), 0);
}

static inline void solid_heating_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_HEAT;
    stage->writes = HEATING_WRITES | BIT_OF(HEATED_STRAIN) | BIT_OF(HISTORY) | BIT_OF(STRESS);
    stage->name = "heating";
}

// J/m3, since the last step.
DEVICE_INLINE real plastic_heat(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    const Tensor deviator = tensor_deviator(tensor_of_six(solid->stress + (size_t)6 * i));
    const real flow = solid->history[i].x - solid->heated_strain[i];
    solid->heated_strain[i] = solid->history[i].x;
    return R(HEATING_SHARE) * flow * REAL(sqrt)(R(1.5) * tensor_contract(deviator, deviator));
}

// A body gets all the heat of its friction on a wall. A model that softens takes this temperature.
DEVICE_INLINE void solid_heating_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Arrays *solid = &view->of[SET_SOLID];
    const uint32_t i = item.i;
    const bool has_history = (view->features & WITH_HISTORY) && !is_rigid(view, i);
    real heat = has_history ? plastic_heat(view, i) : 0;
    if (view->features & WITH_LOADS)
        heat += real3_dot(xyz(solid->wall_reaction[i]), xyz(solid->wall_slip[i])) *
                (real)view->clock->dt / volume_at_rest(view, SET_SOLID, i, view->features);
    const real rise = apply_heating(view, SET_SOLID, i, heat);
    const BodyParameters *part = parameters_of(view, SET_SOLID, i);
    for (size_t a = 0; a < 3 && part->expansion != 0; a++)
        solid->stress[(size_t)6 * i + a] -= (real)(part->bulk_modulus * part->expansion) * rise;
    if (has_history)
        solid->history[i].z = solid->temperature[i];
}

#endif
