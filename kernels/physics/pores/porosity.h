// The stage with which a fluid particle's step begins, in a scene with pores. It finds the porosity
// n, the matrix's velocity v and the drag
//
//     du/dt = -beta (u - v),    beta = n (viscous mu / rho + inertial n |u - v|)
//
// which the kick then takes implicitly. The particle's size is its water's volume over n.
#ifndef SPUME_KERNELS_PHYSICS_PORES_POROSITY_H
#define SPUME_KERNELS_PHYSICS_PORES_POROSITY_H

#include "kernels/physics/boundary/opening.h"
#include "kernels/physics/pores/bed_layer.h"
#include "kernels/physics/pores/rubble.h"
#include "kernels/physics/ring.h"
#include "kernels/physics/terms/continuity.h"

static inline void porosity_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_PORES;
    if (model->features & WITH_WET_SOIL) {
        stage->gathers[SET_WALL] = BIT_OF(MIDWAY) | BIT_OF(VELOCITY);
        stage->gathers[SET_SOLID] = BIT_OF(MIDWAY) | BIT_OF(INTERFACE_VELOCITY) | BIT_OF(GRAINS);
    }
    stage->writes = BIT_OF(POROSITY) | BIT_OF(REST_VOLUME) | BIT_OF(SUMMED_VOLUME) |
                    BIT_OF(VELOCITY) | BIT_OF(MIXTURE_VELOCITY) | BIT_OF(MATRIX_VELOCITY) |
                    BIT_OF(PORE_STATE) | BIT_OF(BED_LAYER) | BIT_OF(BED_NORMAL) |
                    BIT_OF(SEEPAGE_FORCE) | BIT_OF(BED_STATE);
    stage->finish_reads =
        BIT_OF(VELOCITY) | BIT_OF(MATRIX_VELOCITY) | BIT_OF(REST_VOLUME) | BIT_OF(OPENING);
    stage->update_name = "porosity_update";
}

// `bed` weighs the four after it, and `suspended` its flux.
#define porosity_SUMS(S)                                                                           \
    S(Scalar, boundary)                                                                            \
    S(Scalar, bed)                                                                                 \
    S(Vector, velocity)                                                                            \
    S(Scalar, grains)                                                                              \
    S(Scalar, viscous)                                                                             \
    S(Scalar, inertial)                                                                            \
    S(Vector, gradient) S(Scalar, suspended) S(Vector, suspended_flux) S(Scalar, suspended_drag)
DECLARE_SUMS(porosity);

typedef struct {
    Point at;
    bool branches; // the scene has wet soil
} porosity_Self;

DEVICE_INLINE porosity_Self porosity_load(const View *view, uint32_t i) {
    const porosity_Self self = {view->of[SET_FLUID].midway[i],
                                (view->features & WITH_WET_SOIL) != 0};
    return self;
}

DEVICE_INLINE void porosity_pair(const View *view, const porosity_Self *self, Neighbors j,
                                 porosity_Lanes *sums) {
    if (!self->branches)
        return;
    const Pair pair = pair_with(view, j, FIELD_MIDWAY, self->at);
    const BoundaryMotion motion = gather_boundary_motion(view, j);
    const wide weight = pair_weight(&pair);
    sums->boundary += weight * motion.fraction;
    if (j.with != FLUID_SOLID)
        return;
    const Grains grains = gather_grains(view, j);
    const wide bed = weight * grains.bed, in_bed = where_less(wide_of(0), grains.bed, weight);
    sums->bed += bed;
    accumulate(&sums->velocity, bed, motion.velocity);
    sums->grains += in_bed * grains.volume;
    sums->viscous += bed * grains.viscous;
    sums->inertial += bed * grains.inertial;
    accumulate(&sums->gradient, pair.slope * grains.bed, pair.d);
    const wide suspended = weight - in_bed;
    sums->suspended += suspended * grains.volume;
    accumulate(&sums->suspended_flux, suspended * grains.volume, motion.velocity);
    sums->suspended_drag += suspended * grains.viscous;
}

// `unit` turns a sum of weights into a share.
DEVICE_INLINE Matrix matrix_around(const View *view, uint32_t i, const porosity_Sums *sums,
                                   real unit) {
    Matrix matrix = {unit * sums->bed,
                     unit * sums->grains,
                     unit * sums->viscous,
                     unit * sums->inertial,
                     real3_scale(sums->velocity, unit),
                     real3_scale(sums->gradient, view->gradient)};
    const Vec3 position = position_outside_buffer(view, i);
    for (uint32_t r = 0; r < view->porous_count; r++) {
        const PorousRegion *region = &view->porous_regions[r];
        const Vec3 at = place_in_rubble(view, region, position);
        const real share = rubble_share(view, region, at);
        matrix.share += share;
        matrix.grains += share * (1 - (real)region->medium.porosity);
        matrix.viscous += share * (real)region->medium.viscous;
        matrix.inertial += share * (real)region->medium.inertial;
        if (share > 0 && share < R(0.5))
            matrix.gradient =
                real3_add_scaled(matrix.gradient, 1, rubble_gradient(view, region, at));
    }
    const real per_share = 1 / (matrix.share + R(1e-20));
    matrix.viscous *= per_share, matrix.inertial *= per_share;
    matrix.velocity = real3_scale(matrix.velocity, per_share);
    return matrix;
}

// Of a kick's slip, the share that a drag of this rate takes away.
DEVICE_INLINE real dragged_share(real rate, real time) {
    return rate * time / (1 + rate * time);
}

// The density diffusion over the diffusion of pressure that seepage gives, at a drag of this rate.
DEVICE_INLINE real false_seepage(const View *view, uint32_t i, real rate) {
    return R(DENSITY_DIFFUSION) * rate * view->h /
           (real)parameters_of(view, SET_FLUID, i)->sound_speed;
}

#define TOLERATED_SEEPAGE 0.01 // of the true one, that the volume's relaxation may add

// Particles start one to a cell, and so with only the water that its pores hold.
DEVICE_INLINE void take_pore_volume(const View *view, uint32_t i, real porosity) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const real cell = cell_volume(view, SET_FLUID, i) / view->unit_volume;
    if (view->clock->dt == 0)
        fluid->rest_volume[i] = porosity * cell;
    fluid->porosity[i] = porosity;
    fluid->summed_volume[i] = fluid->rest_volume[i] / (porosity * cell);
}

#define LEAST_ROOM_LEFT 0.1 // of a kernel, in a corner of three walls

DEVICE_INLINE void porosity_finish(const View *view, uint32_t i, const porosity_Sums *sums,
                                   Reductions *reductions) {
    (void)reductions;
    const Arrays *arrays = &view->of[SET_FLUID];
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real dt = (real)view->clock->dt, density = (real)fluid->density;
    const real per_fill = view->peak / view->lattice_fill;
    const real unit = per_fill / real_max(1 - per_fill * sums->boundary, R(LEAST_ROOM_LEFT));
    const Matrix matrix = matrix_around(view, i, sums, unit);

    const real all_grains = matrix.grains + unit * sums->suspended;
    const real counted = all_grains > 0 ? real_min(R(1 - LEAST_POROSITY) / all_grains, 1) : 0;
    const real porosity = 1 - counted * all_grains;
    take_pore_volume(view, i, porosity);

    // The last kick dragged it towards a velocity that the soil has since left.
    const bool is_free = !has_opening_flag(view, i, HAS_GIVEN_VELOCITY);
    const Quad former = arrays->velocity[i], last = arrays->matrix_velocity[i];
    const real held = is_free ? dragged_share(last.w, dt) : 0;
    Real3 kick = real3_scale(real3_add_scaled(matrix.velocity, -1, xyz(last)), held);
    const Real3 slip =
        real3_add_scaled(real3_add_scaled(xyz(former), 1, kick), -1, matrix.velocity);
    const BedFriction friction = bed_friction(view, i, &matrix, slip);
    kick = real3_add_scaled(kick, is_free ? 1 : 0, friction.kick);
    Real3 velocity = real3_add_scaled(xyz(former), 1, kick);
    if (is_free && sums->suspended > 0)
        velocity = real3_add_scaled(
            velocity, dragged_share(unit * sums->suspended_drag / (porosity * density), dt),
            real3_add_scaled(real3_scale(sums->suspended_flux, 1 / sums->suspended), -1, velocity));
    arrays->velocity[i] = quad(velocity, former.w);

    const real inside = inside_share(matrix.share);
    const real rate = porosity * (matrix.viscous * (real)(fluid->pore_viscosity / fluid->density) +
                                  matrix.inertial * porosity * REAL(sqrt)(real3_dot(slip, slip)));
    const Real3 grain_flux =
        real3_add_scaled(real3_scale(matrix.velocity, matrix.grains), unit, sums->suspended_flux);
    arrays->matrix_velocity[i] = quad(matrix.velocity, inside * rate);
    arrays->mixture_velocity[i] =
        quad(real3_add_scaled(real3_scale(velocity, porosity), counted, grain_flux), matrix.share);
    arrays->bed_layer[i] = friction.layer;
    arrays->bed_normal[i] = quad(friction.normal, 0);
    // Grains that move would quicken the sound in the pores. The water is that much softer there.
    const real storage = porosity + (1 - porosity) * density / view->lightest_grains;
    const real per_soil = unit / (matrix.share + R(1e-12));
    arrays->pore_state[i] = quad(real3(matrix.grains, per_soil, storage),
                                 view->relaxed_share / (1 + false_seepage(view, i, inside * rate) *
                                                                R(1 / TOLERATED_SEEPAGE)));
    if (!(view->features & WITH_WET_SOIL))
        return;
    const real cells = fluid_cells(view, i, view->features);
    const real mass = per_soil * density * porosity * arrays->summed_volume[i];
    arrays->seepage_force[i] =
        quad(real3_scale(kick, -mass / kick_time(view, SET_FLUID)), mass * held);
    arrays->bed_state[i] = quad(real3(1 - per_fill / unit * (1 - matrix.share),
                                      is_light(view, i) ? 0 : cells, friction.area),
                                density * friction.layer.z * friction.layer.z);
}

#endif
