// The walls' side of heat: their temperatures and fluxes, and what a probe reads of them.
#ifndef SPUME_KERNELS_PHYSICS_HEAT_WALLS_H
#define SPUME_KERNELS_PHYSICS_HEAT_WALLS_H

#include "kernels/physics/heat/conduction.h"

static inline void wall_heat_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_HEAT;
    stage->writes = BIT_OF(WALL_HEAT);
    stage->name = "heating";
}

// A wall's formula holds on its surface, in the middle of the step.
DEVICE_INLINE void wall_heat_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Arrays *wall = &view->of[SET_WALL];
    const Formula *formula = &view->temperatures[wall->part[item.i]];
    Real3 heat = {0, 0, 0};
    if (formula->length > 0) {
        const Quad normal = wall->normal[item.i];
        const Vec3 at =
            vec3_add_scaled(wall->position[item.i], normal.w * view->h, vec3_of(xyz(normal)));
        const real value = (real)formula_evaluate(formula, space_wrap(&view->space, at),
                                                  view->clock->time + 0.5 * view->clock->dt);
        heat = parameters_of(view, SET_WALL, item.i)->has_heat_flux ? real3(0, 0, value)
                                                                    : real3(value, 1, 0);
    }
    wall->wall_heat[item.i] = quad(heat, 0);
}

static inline void heat_flow_declare(Stage *stage, const SolverModel *model) {
    stage->runs = has_features(model->features, WITH_HEAT | WITH_LOADS);
    stage->gathers[SET_FLUID] =
        BIT_OF(POINT) | CONDUCTION_GATHERS | BIT_OF(FLUID_VOLUME) | BIT_OF(SUMMED_VOLUME);
    stage->gathers[SET_SOLID] = BIT_OF(POINT) | CONDUCTION_GATHERS | BIT_OF(SUMMED_VOLUME);
    stage->writes = BIT_OF(HEAT_FLOW);
    stage->update_name = "heat_flow_update";
}

#define heat_flow_SUMS(S) S(Scalar, heat)
DECLARE_SUMS(heat_flow);

typedef struct {
    Point at;
    Quad normal, heat;
    uint32_t i;
} heat_flow_Self;

DEVICE_INLINE heat_flow_Self heat_flow_load(const View *view, uint32_t i) {
    const Arrays *wall = &view->of[SET_WALL];
    const heat_flow_Self self = {wall->point[i], wall->normal[i], wall->wall_heat[i], i};
    return self;
}

DEVICE_INLINE void heat_flow_pair(const View *view, const heat_flow_Self *self, Neighbors j,
                                  heat_flow_Lanes *sums) {
    const Pair pair = exchanging_pair(view, j, FIELD_POINT, self->at, self->i);
    const WideQuad normal = {wide3_of(xyz(self->normal)), wide_of(self->normal.w)};
    const wide volume = gather_fluid_volume(view, j, j.with == WALL_FLUID ? view->features : 0);
    sums->heat += heat_from_wall(view, pair.slope * volume, pair.d, normal,
                                 wide3_of(xyz(self->heat)), gather_real(view, j, FIELD_TEMPERATURE),
                                 gather_real(view, j, FIELD_CONDUCTIVITY));
}

DEVICE_INLINE void heat_flow_finish(const View *view, uint32_t i, const heat_flow_Sums *sums,
                                    Reductions *reductions) {
    (void)reductions;
    view->of[SET_WALL].heat_flow[i] = view->gradient / view->h * cell_volume(view, SET_WALL, i) *
                                      volume_fraction(view, SET_WALL, i) * sums->heat;
}

#endif
