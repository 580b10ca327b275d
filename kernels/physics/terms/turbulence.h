// The eddy viscosity of `turbulence = les`:
//
//     nu = max( (C h)^2 S,  min( l^2 min(S, Omega),  l u* ) ),    l = kappa y (1 - y / 2 delta)^1.5
//
// The first is Smagorinsky's (1963), for eddies below the kernel's size. The second is Prandtl's
// mixing length, for a wall's boundary layer, whose eddies the particles seldom resolve. It levels
// off at 0.14 delta, as Nikuradse measured. S is the shear rate and Omega the vorticity, so it
// spares both waves and fluid that turns as one. u* is the friction velocity of the walls nearby,
// so it acts only where those follow the wall law.
//
// The distance y from such a wall, its largest value delta, and u* spread from particle to
// particle. That way of finding them, and the way the two models are joined, are Spume's own.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_TURBULENCE_H
#define SPUME_KERNELS_PHYSICS_TERMS_TURBULENCE_H

#include "kernels/physics/boundary/wall_law.h"
#include "kernels/physics/terms/term.h"

#define SMAGORINSKY 0.12 // C, as Dalrymple and Rogers (2006) take it
#define VAN_DRIEST                                                                                 \
    26.0 // y u* / nu within which viscosity shortens the mixing length (van Driest 1956)

// Over h: how far the distance spreads in a step. The mean over the neighbours keeps that stable.
#define DISTANCE_STEP 0.3

static inline void turbulence_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->gathers[SET_FLUID] |= BIT_OF(LAST_TURBULENCE);
    stage->writes |= BIT_OF(TURBULENCE);
}

#define turbulence_SUMS(S) S(Vector, distance_gradient) S(Vector, layer) S(Scalar, layer_weight)
DECLARE_SUMS(turbulence);

typedef struct {
    real distance;
} turbulence_Self;

DEVICE_INLINE turbulence_Self turbulence_load(const View *view, const FluidParticle *particle) {
    const turbulence_Self self = {view->of[SET_FLUID].last_turbulence[particle->i].y};
    return self;
}

DEVICE_INLINE void turbulence_pair(const View *view, const turbulence_Self *self,
                                   const PairTerms *terms, turbulence_Lanes *sums) {
    if (terms->at_boundary)
        return;
    const WideQuad theirs = gather_quad(view, terms->j, FIELD_LAST_TURBULENCE, 0);
    // A particle that has just been added knows no layer yet, and has no thickness.
    const wide slope = where_less(wide_of(0), theirs.w, terms->pair.slope);
    sums->layer_weight += slope;
    accumulate(&sums->distance_gradient, slope * (theirs.v.y - self->distance), terms->pair.d);
    accumulate(&sums->layer, slope, wide3(theirs.v.y, theirs.v.z, theirs.w));
}

typedef struct {
    real distance, friction_velocity, thickness; // y, u* and delta
} BoundaryLayer;

// In simple shear S, the quadratic artificial viscosity is a linear one of this times S h.
#define RADIAL_SHEAR 0.42

// m2/s, less what the artificial viscosity already gives.
DEVICE_INLINE real eddy_diffusivity(const View *view, uint32_t i, const StrainUpdate *update,
                                    BoundaryLayer layer) {
    const real distance = layer.distance, friction = layer.friction_velocity;
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real h = view->h, shear = update->shear_rate;
    const real own = (real)(fluid->viscosity / fluid->density);
    const real scale = real_max(friction, REAL(sqrt)(own * shear));
    const real damping = own > 0 ? 1 - REAL(exp)(-distance * scale / (R(VAN_DRIEST) * own)) : 1;
    const real filter = R(SMAGORINSKY) * h * damping, rest = 1 - distance / (2 * layer.thickness);
    const real mixing = R(KARMAN) * distance * damping * rest * REAL(sqrt)(rest);
    const real per_speed = h / (real)(2 * view->dimensions + 4);
    const real prandtl = mixing * real_min(mixing * real_min(shear, update->vorticity), friction) -
                         (real)fluid->quadratic_viscosity * R(RADIAL_SHEAR) * shear * h * per_speed;
    const real eddy = real_max(filter * filter * shear, prandtl) -
                      real_max((real)fluid->linear_viscosity, 0) * per_speed;
    return fluid->is_turbulent ? real_max(eddy, 0) : 0;
}

// Of delta: the distance at a free surface. It keeps both within bounds in water that has left its
// wall.
#define SURFACE_DISTANCE 0.8
// Over (h / delta)^2: what delta loses in a step, so that it can follow a layer that gets thinner.
#define THICKNESS_DECAY 0.02

// The distance relaxes towards |grad y| = 1.
DEVICE_INLINE BoundaryLayer spread_layer(const View *view, uint32_t i, const turbulence_Sums *sums,
                                         const StrainUpdate *update) {
    const Real3 gradient =
        tensor_apply(update->fit, real3_scale(sums->distance_gradient, view->gradient));
    const Real3 mean = real3_scale(sums->layer, 1 / (sums->layer_weight + R(1e-20)));
    const bool is_new = view->of[SET_FLUID].last_turbulence[i].w == 0;
    BoundaryLayer layer = {mean.x + (is_new ? 0
                                            : R(DISTANCE_STEP) * view->h *
                                                  (1 - REAL(sqrt)(real3_dot(gradient, gradient)))),
                           mean.y,
                           mean.z - R(THICKNESS_DECAY) * view->h * view->h / (mean.z + view->h)};
    if (view->of[SET_FLUID].interior[i] < 0)
        layer.distance = real_min(layer.distance, R(SURFACE_DISTANCE) * mean.z);
    if (update->wall_height > 0 && update->wall_height < R(1.75) * view->spacing)
        layer.distance = update->wall_height + update->rough_length;
    if (update->wall_height > 0 && update->wall_height < view->spacing)
        layer.friction_velocity = update->friction_velocity;
    layer.distance = real_max(layer.distance, 0);
    layer.thickness = real_max(layer.thickness, real_max(layer.distance, view->spacing));
    return layer;
}

DEVICE_INLINE void turbulence_finish(const View *view, uint32_t i, const turbulence_Sums *sums,
                                     StrainUpdate *update) {
    const BoundaryLayer layer = spread_layer(view, i, sums, update);
    view->of[SET_FLUID].turbulence[i] = quad(
        real3(eddy_diffusivity(view, i, update, layer), layer.distance, layer.friction_velocity),
        layer.thickness);
}

#endif
