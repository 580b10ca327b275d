// The boundary layer on a matrix's surface.
//
// Water above the matrix meets it as a rough wall: see terms/wall_friction.h. But to the particles,
// the surface has bumps of a spacing, and still water right under it. A current would lose far more
// to those than to the true grains. So where the layer is turbulent, it slides along the surface
// down to a little depth, and its nearest particles are drawn towards the wall law of the water
// beyond them. Immersed boundaries are treated alike (Tessicini et al. 2002).
#ifndef SPUME_KERNELS_PHYSICS_PORES_BED_LAYER_H
#define SPUME_KERNELS_PHYSICS_PORES_BED_LAYER_H

#include "kernels/physics/boundary/wall_law.h"
#include "kernels/physics/pores/state.h"

// The matrix around a fluid particle.
typedef struct {
    real share;  // of the room in its kernel that boundaries leave
    real grains; // likewise
    real viscous, inertial;
    Real3 velocity;
    Real3 gradient; // of the share, 1/m
} Matrix;

// A flat bed fills 1 / (1 + exp(this y / h)) of a kernel at the height y.
#define SHARE_STEEPNESS 3.1
#define NEAR_SHARE 0.02 // two layers above a bed have more
#define BURIED_SHARE 0.8
#define GRAIN_ROUGHNESS 2.5 // Nikuradse's roughness over the grain size (Engelund 1970)

typedef struct {
    real area;  // of the matrix's surface, 1/m
    Quad layer; // for BED_LAYER
    Real3 normal;
    Real3 kick; // m/s that its friction gives the particle
} BedFriction;

DEVICE_INLINE BedFriction bed_friction(const View *view, uint32_t i, const Matrix *matrix,
                                       Real3 slip) {
    BedFriction friction = ZEROED;
    if (!(matrix->share > R(1e-4)))
        return friction;
    const real share = real_min(matrix->share, R(0.5));
    const real height = real_max(view->h * R(1 / SHARE_STEEPNESS) * REAL(log)(1 / share - 1),
                                 R(0.25) * view->spacing);
    const real grains = real_min(matrix->grains / matrix->share, R(1 - LEAST_POROSITY)),
               pores = 1 - grains;
    const real size = matrix->inertial > 0
                          ? R(ERGUN_INERTIAL) * grains / (pores * pores * pores * matrix->inertial)
                          : 0;
    const real rough_length = real_min(R(GRAIN_ROUGHNESS / SAND_GRAIN) * size, 4 * view->h);
    if (matrix->share >= R(BURIED_SHARE)) {
        friction.layer = quad(real3(height, rough_length, 0), 0);
        return friction;
    }
    const real slope = REAL(sqrt)(real3_dot(matrix->gradient, matrix->gradient));
    friction.normal = real3_scale(matrix->gradient, slope > 0 ? -1 / slope : 0);
    slip = real3_add_scaled(slip, -real3_dot(slip, friction.normal), friction.normal);
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real speed = REAL(sqrt)(real3_dot(slip, slip));
    const real found = friction_velocity(speed, height, rough_length,
                                         (real)(fluid->pore_viscosity / fluid->density));
    friction.area = 2 * slope * (1 - inside_share(matrix->share));
    friction.layer =
        quad(real3(height, rough_length, found),
             real_min(matrix->share * R(1 / NEAR_SHARE), 1) * (1 - inside_share(matrix->share)));
    const real rate = friction.area * found * found / (speed + R(1e-20)) * (real)view->clock->dt;
    friction.kick = real3_scale(slip, -rate / (1 + rate));
    return friction;
}

DEVICE_INLINE Real3 slip_along_matrix(const View *view, uint32_t i, Real3 velocity) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const Real3 normal = xyz(fluid->bed_normal[i]),
                slip = real3_add_scaled(velocity, -1, xyz(fluid->matrix_velocity[i]));
    return real3_add_scaled(slip, -real3_dot(slip, normal), normal);
}

// The first two are calibrated on a uniform flow over an eroding bed, whose stress and speeds are
// known.
#define FORCING_RATE 0.15 // over the outer speed / spacing
#define LAG_GAIN 0.8      // of the lag that remains, what the bed's stress makes up for
#define FORCED_SHARE 5e-4 // of the matrix; the forcing fades out below it
#define OWN_WEIGHT 0.05   // so that the particle itself counts where there is no water beyond
#define FILM_WEIGHT 0.5   // less water than this is no current

typedef struct {
    real friction_of_eddies, friction_of_bed; // velocities
    real current;                             // from 0 to 1: a turbulent one passes
    Real3 forcing;                            // m/s2
} OuterFlow;

// From sums over the neighbours that are further from the matrix. The first weighs the others.
DEVICE_INLINE OuterFlow outer_flow(const View *view, uint32_t i, real weight, real rise,
                                   Real3 relative_velocity) {
    const Arrays *fluid = &view->of[SET_FLUID];
    OuterFlow flow = ZEROED;
    if (fluid->mixture_velocity[i].w >= R(BURIED_SHARE))
        return flow;
    const BodyParameters *part = parameters_of(view, SET_FLUID, i);
    const real diffusivity = (real)(part->pore_viscosity / part->density);
    const Quad layer = fluid->bed_layer[i];
    const real per_weight = 1 / (weight + R(OWN_WEIGHT));
    const Real3 velocity = xyz(fluid->velocity[i]), own = slip_along_matrix(view, i, velocity);
    const Real3 outer =
        slip_along_matrix(view, i, real3_add_scaled(velocity, per_weight, relative_velocity));
    const real speed = REAL(sqrt)(real3_dot(outer, outer)), per_speed = 1 / (speed + R(1e-20));
    const real height = layer.x + view->h * per_weight * rise;
    flow.friction_of_eddies = friction_velocity(speed, height, layer.y, diffusivity);
    const real law =
        real_min(law_speed(flow.friction_of_eddies, layer.x, layer.y, diffusivity), speed);
    const real lag = real_max(law - real_max(real3_dot(own, outer) * per_speed, 0), 0);
    flow.friction_of_bed =
        friction_velocity(speed + R(LAG_GAIN) * lag, height, layer.y, diffusivity);
    const real unresolved =
        flow.friction_of_eddies * view->spacing / (R(TURBULENT_SPACING) * diffusivity);
    flow.current = real_clamp(weight - R(FILM_WEIGHT), 0, 1) * real_clamp(2 * unresolved - 1, 0, 1);
    const real near = real_min(fluid->mixture_velocity[i].w * R(1 / FORCED_SHARE), 1) *
                      (1 - inside_matrix(view, i));
    flow.forcing = real3_scale(real3_add_scaled(real3_scale(outer, law * per_speed), -1, own),
                               R(FORCING_RATE) * flow.current * near * speed / view->spacing);
    return flow;
}

// Under a current, the drag along the surface sets in this much deeper than that across it.
#define SLIDING_SHARE 0.2

// m/s2, over a kick of `time` that would otherwise end in `slip`.
DEVICE_INLINE Real3 drag_by_surface(const View *view, uint32_t i, Real3 slip, real time) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const Quad normal = fluid->bed_normal[i];
    const real rate = fluid->matrix_velocity[i].w;
    const real sliding =
        normal.w > 0
            ? rate * inside_share(fluid->mixture_velocity[i].w - R(SLIDING_SHARE) * normal.w) /
                  (inside_matrix(view, i) + R(1e-20))
            : rate;
    const real across = rate / (1 + rate * time), along = sliding / (1 + sliding * time);
    return real3_add_scaled(real3_scale(slip, -along),
                            (along - across) * real3_dot(slip, xyz(normal)), xyz(normal));
}

#endif
