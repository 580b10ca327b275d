// The soil's side of the water in its pores. Its stress is the effective one, and the water adds
// buoyancy and the seepage force.
#ifndef SPUME_KERNELS_PHYSICS_PORES_WET_SOIL_H
#define SPUME_KERNELS_PHYSICS_PORES_WET_SOIL_H

#include "kernels/physics/boundary/interface.h"
#include "kernels/physics/pores/erosion.h"
#include "kernels/physics/solid/bonds.h"

// --- What the water gathers ---

static inline void grains_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_WET_SOIL;
    stage->writes = BIT_OF(GRAINS);
}

// Over that at rest, with its cracks.
DEVICE_INLINE real bulk_volume(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    return solid->volume[i] * (1 + solid->history[i].w);
}

DEVICE_INLINE real soil_porosity(const View *view, uint32_t i) {
    const real first = (real)parameters_of(view, SET_SOLID, i)->medium.porosity;
    return real_max(1 - (1 - first) / bulk_volume(view, i), real_min(first, R(LEAST_POROSITY)));
}

// The resistances follow the porosity as Ergun's do.
DEVICE_INLINE void grains_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const uint32_t i = item.i;
    const BodyParameters *soil = parameters_of(view, SET_SOLID, i);
    Quad *stored = &view->of[SET_SOLID].grains[i];
    if (!is_porous(view, i, WITH_WET_SOIL)) {
        *stored = quad(real3(0, 0, 0), 0);
        return;
    }
    const real cells = summed_volume(view, SET_SOLID, i, WITH_UNEQUAL_VOLUMES);
    const real first = (real)soil->medium.porosity, now = soil_porosity(view, i);
    const real packing = (1 - now) / (1 - first),
               closing = first * first * first / (now * now * now);
    *stored = is_suspended(view, i, WITH_WET_SOIL)
                  ? quad(real3((1 - first) * cells, 0,
                               cells * (real)soil->density * settling_rate(view, i)),
                         0)
                  : quad(real3((1 - first) * cells, cells * bulk_volume(view, i),
                               (real)soil->medium.viscous * packing * packing * closing),
                         (real)soil->medium.inertial * packing * closing);
}

// --- What the soil gathers ---

static inline void seepage_load_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_WET_SOIL;
    stage->gathers[SET_FLUID] = BIT_OF(POINT) | BIT_OF(SEEPAGE_FORCE) | BIT_OF(BED_STATE) |
                                BIT_OF(VELOCITY) | BIT_OF(MATRIX_VELOCITY);
    stage->gathers[SET_WALL] = BIT_OF(POINT) | BIT_OF(VELOCITY);
    stage->writes = BIT_OF(INTERFACE_LOAD) | BIT_OF(FORMER_VELOCITY) | BIT_OF(POROSITY) |
                    BIT_OF(PORE_PRESSURE) | BIT_OF(SHIELDS) | BIT_OF(STRESS) | BIT_OF(VOLUME) |
                    BIT_OF(HISTORY) | BIT_OF(HOURGLASS) |
                    (has_interface(model) ? 0 : BIT_OF(INTERFACE_POINT));
    stage->finish_reads = BIT_OF(VELOCITY) | BIT_OF(FORMER_VELOCITY) | BIT_OF(VOLUME) |
                          BIT_OF(HISTORY) | BIT_OF(REST_VOLUME);
    stage->update_name = "seepage_update";
}

// Only a suspended particle sums the last four.
// clang-format off
#define seepage_load_SUMS(S) \
    S(Vector, force) S(Scalar, added_density) S(Scalar, water) S(Scalar, pressure) S(Scalar, wall) \
    S(Scalar, ground) S(Scalar, area) S(Scalar, stress) \
    S(Vector, gradient) S(Vector, ground_gradient) S(Vector, current) S(Vector, bed_velocity)
// clang-format on
DECLARE_SUMS(seepage_load);

typedef struct {
    Point at;
    Real3 head;    // the hydrostatic rise in pressure over an offset of h
    bool branches; // it is suspended
} seepage_load_Self;

DEVICE_INLINE seepage_load_Self seepage_load_load(const View *view, uint32_t i) {
    const seepage_load_Self self = {interface_point(view, i, 0),
                                    real3_scale(view->head_gravity, view->fluid_density * view->h),
                                    is_suspended(view, i, WITH_WET_SOIL)};
    return self;
}

DEVICE_INLINE void seepage_load_pair(const View *view, const seepage_load_Self *self, Neighbors j,
                                     seepage_load_Lanes *sums) {
    const Pair pair = pair_with(view, j, FIELD_POINT, self->at);
    const wide weight = pair_weight(&pair);
    if (j.with == SOLID_WALL) {
        const wide fraction = gather_boundary_motion(view, j).fraction;
        sums->wall += weight * fraction;
        accumulate(&sums->gradient, pair.slope * fraction, pair.d);
        accumulate(&sums->ground_gradient, pair.slope * fraction, pair.d);
        return;
    }
    const WideQuad seepage = gather_quad(view, j, FIELD_SEEPAGE_FORCE, 0);
    const BedState bed = gather_bed_state(view, j);
    const wide water = weight * bed.cells, area = water * bed.area;
    accumulate(&sums->force, weight, seepage.v);
    sums->added_density += weight * seepage.w;
    sums->water += water;
    sums->pressure += water * (pair.w - wide3_along(pair.d, self->head));
    sums->ground += water * bed.ground;
    sums->area += area;
    sums->stress += area * bed.stress;
    if (!self->branches)
        return;
    accumulate(&sums->gradient, pair.slope * bed.cells, pair.d);
    accumulate(&sums->ground_gradient, pair.slope * bed.cells * bed.ground, pair.d);
    accumulate(&sums->current, water, gather_fluid_motion(view, j).velocity);
    accumulate(&sums->bed_velocity, water * bed.ground,
               gather_quad(view, j, FIELD_MATRIX_VELOCITY, 0).v);
}

DEVICE_INLINE Surroundings surroundings_of(const View *view, const seepage_load_Sums *sums) {
    const real tiny = R(1e-12);
    Surroundings around;
    around.wetness = view->peak * sums->water;
    around.ground = (sums->ground + sums->wall) / (sums->water + sums->wall + tiny);
    around.stress = sums->stress / (sums->area + R(1e-3) / view->spacing);
    const Real3 outward =
        real3_add_scaled(real3_scale(sums->gradient, around.ground), -1, sums->ground_gradient);
    around.normal = real3_scale(outward, 1 / REAL(sqrt)(real3_dot(outward, outward) + tiny));
    around.current = real3_scale(sums->current, 1 / (sums->water + tiny));
    around.bed = real3_scale(sums->bed_velocity, 1 / (sums->ground + sums->wall + tiny));
    return around;
}

// It will land as fresh soil, which has no bonds with those that it began beside.
DEVICE_INLINE void loosen(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    tensor_to_six(tensor_scale(tensor_identity(), 0), solid->stress + (size_t)6 * i);
    solid->volume[i] = 1;
    solid->history[i].x = real_max(solid->history[i].x, R(SOIL_MIXING));
    solid->history[i].w = 0;
    solid->hourglass[i] = quad(real3(0, 0, 0), solid->hourglass[i].w);
}

// The water that the drag holds follows the soil a step late, which is stable only while it is the
// lighter of the two. So the soil takes on what it has beyond this share of the soil's own mass as
// inertia, and gets back what that took in the last step.
#define LAGGING_WATER 0.5

DEVICE_INLINE void seepage_load_finish(const View *view, uint32_t i, const seepage_load_Sums *sums,
                                       Reductions *reductions) {
    (void)reductions;
    const Arrays *solid = &view->of[SET_SOLID];
    const Surroundings around = surroundings_of(view, sums);
    const real pressure = around.wetness > R(LEAST_WETNESS) ? sums->pressure / sums->water : 0;
    const bool is_wet_soil = is_porous(view, i, WITH_WET_SOIL);
    solid->pore_pressure[i] =
        is_wet_soil
            ? (around.wetness + view->peak * sums->wall < R(0.5) ? real_max(pressure, 0) : pressure)
            : 0;
    solid->porosity[i] = is_wet_soil ? soil_porosity(view, i) : 0;
    solid->shields[i] = 0;
    if (!is_wet_soil)
        return;
    if (!view->has_interface)
        solid->interface_point[i] = interface_point(view, i, pressure);
    const BodyParameters *soil = parameters_of(view, SET_SOLID, i);
    const Real3 velocity = xyz(solid->velocity[i]);
    const Quad former = solid->former_velocity[i];
    const real mass = mass_of(view, SET_SOLID, i);
    const real left = former.w != 0 ? travel_on(view, i, &around) : 0;
    if (around.ground < R(SHELTERED_GROUND) && soil->sediment.shields_stress > 0)
        solid->shields[i] = around.stress / (real)soil->sediment.shields_stress;
    if (left != 0) {
        const Real3 acceleration = suspended_acceleration(view, i, &around, left == LANDING);
        solid->interface_load[i] =
            quad(real3_scale(real3_add_scaled(acceleration, -1, view->gravity), mass), 0);
        solid->former_velocity[i] = quad(velocity, left);
        return;
    }
    const bool leaves = former.w == 0 && leaves_bed(view, i, &around);
    const real volume = volume_at_rest(view, SET_SOLID, i, WITH_UNEQUAL_VOLUMES) *
                        (former.w == 0 ? bulk_volume(view, i) : 0);
    const real added = real_max(volume * sums->added_density - R(LAGGING_WATER) * mass, 0);
    solid->interface_load[i] =
        quad(real3_add_scaled(real3_scale(sums->force, volume), added / kick_time(view, SET_FLUID),
                              real3_add_scaled(velocity, -1, xyz(former))),
             added);
    solid->former_velocity[i] =
        quad(velocity, leaves ? step_length(&soil->sediment, around.stress) : 0);
    if (leaves)
        loosen(view, i);
}

#endif
