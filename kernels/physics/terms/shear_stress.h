// The shear stress of a fluid that has a rheology, or whose viscosity would set the step.
//
// Just as the fluid is weakly compressible, it is weakly elastic: a spring of modulus G = K / 4
// lies in series with its rheology, as in Saramito's (2007) model. With the strain rate D,
//
//     d(stress)/dt = 2 G (D - D_flow),    |stress| = yield stress + viscosity(rate) rate
//
// where rate = sqrt(2 D_flow : D_flow). Each particle solves that by the backward Euler method, so
// no viscosity shortens the step, and under the yield stress nothing creeps. The spring's strain is
// about 1%. The force is the divergence of the stress, which leaves a free surface without
// traction:
//
//     dv/dt = (1 / rho) sum V (stress_i M_i^-1 + stress_j M_j^-1) grad W
//
// M^-1 makes the velocity gradient exact, and the force is the adjoint of that fit, as in a solid.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_SHEAR_STRESS_H
#define SPUME_KERNELS_PHYSICS_TERMS_SHEAR_STRESS_H

#include "kernels/physics/boundary/boundary_stress.h"
#include "kernels/physics/rheology/table.h"
#include "kernels/physics/terms/term.h"

// Over rho c h: a dashpot beside the spring, which damps waves of shear. Spume's own.
#define SHEAR_DAMPING 0.1

// The density diffusion lets fluid seep down the steep pressures of a creeping flow, and through a
// heap at rest. So it halves where the apparent viscosity is rho c h over this. Spume's own.
#define SEEPING_VISCOSITY 30.0

// The weight of a neighbour in another fluid, by which the two viscosities have their harmonic
// mean.
DEVICE_INLINE wide viscous_share(wide theirs, wide own) {
    return 2 * theirs / (theirs + own + R(1e-30));
}

// 1 where the fluid sticks to the wall, which it also does under the wall law.
DEVICE_INLINE wide gather_no_slip(const View *view, Neighbors j, WideQuad surface_velocity) {
    return view->features & WITH_WALL_LAW
               ? surface_velocity.w + GATHER_PARAMETER(view, j, follows_law)
               : surface_velocity.w;
}

// --- In the strain pass ---

static inline void shear_stress_declare(Stage *stage, const SolverModel *model) {
    stage->writes |= BIT_OF(SHEAR_RATE) | BIT_OF(ELASTIC_STRESS) | BIT_OF(SHEAR_STRESS);
    stage->gathers[SET_WALL] |= BIT_OF(NORMAL);
    if (model->features & WITH_RIGID)
        stage->gathers[SET_SOLID] |= BIT_OF(PART);
}

#define shear_stress_SUMS(S)                                                                       \
    S(Matrix, stretching)                                                                          \
    S(Symmetric, sheared_moment)                                                                   \
    S(Vector, mean_velocity) S(Vector, mean_offset) S(Vector, wall_offset)
DECLARE_SUMS(shear_stress);
DECLARE_NO_SELF(shear_stress);

// The velocity goes on linearly through a wall's surface. Where the fluid slips, only its normal
// part does.
DEVICE_INLINE void add_wall_shear(const View *view, const PairTerms *terms,
                                  shear_stress_Lanes *sums) {
    const Pair *pair = &terms->pair;
    const WideQuad normal = gather_quad(view, terms->j, FIELD_NORMAL, 0);
    WideQuad surface = {terms->velocity, wide_of(0)};
    if (view->features & WITH_NO_SLIP)
        surface = gather_quad(view, terms->j, FIELD_SURFACE_VELOCITY, 0);
    const wide slope = pair->slope * terms->fraction,
               sticks = gather_no_slip(view, terms->j, surface);
    const wide across = wide3_dot(pair->d, normal.v), slips = slope - slope * sticks;
    const wide beyond = normal.w / at_least(-across - normal.w, R(0.5) * view->spacing / view->h);
    const Wide3 difference = wide3_minus(surface.v, terms->own_velocity);
    Wide3 gradient = pair->d;
    accumulate(&gradient, beyond * across, normal.v);
    accumulate_outer(&sums->stretching, difference, wide3_scale(gradient, slope * sticks));
    accumulate_outer(
        &sums->stretching, normal.v,
        wide3_scale(normal.v, slips * (1 + beyond) * across * wide3_dot(difference, normal.v)));
    accumulate(&sums->wall_offset, slope * (1 + beyond) * across, normal.v);
    accumulate_moment(&sums->sheared_moment, slope * sticks, pair->d);
    accumulate_moment(&sums->sheared_moment, slips * across * across, normal.v);
}

// A body's particle mirrors the fluid's slip against the body.
DEVICE_INLINE void add_body_shear(const View *view, const PairTerms *terms,
                                  shear_stress_Lanes *sums) {
    const Pair *pair = &terms->pair;
    const wide slope = pair->slope * terms->fraction;
    Wide3 difference = wide3_scale(terms->relative_velocity, wide_of(2));
    if (view->features & WITH_RIGID)
        accumulate(&difference, wide_of(-view->h),
                   wide3_cross(gather_angular_velocity(view, terms->j), pair->d));
    accumulate_outer(&sums->stretching, difference, wide3_scale(pair->d, slope));
    accumulate(&sums->wall_offset, 2 * slope, pair->d);
    accumulate_moment(&sums->sheared_moment, slope, pair->d);
}

DEVICE_INLINE void shear_stress_pair(const View *view, const shear_stress_Self *self,
                                     const PairTerms *terms, shear_stress_Lanes *sums) {
    (void)self;
    const Pair *pair = &terms->pair;
    if (terms->j.with == FLUID_WALL)
        add_wall_shear(view, terms, sums);
    if (terms->j.with == FLUID_SOLID)
        add_body_shear(view, terms, sums);
    if (terms->at_boundary)
        return;
    wide slope = pair->slope;
    if (terms->j.with == FLUID_OTHER_FLUID)
        slope *= viscous_share(
            GATHER_PARAMETER(view, terms->j, apparent_viscosity),
            wide_of((real)parameters_of(view, SET_FLUID, terms->own->i)->apparent_viscosity));
    accumulate(&sums->mean_velocity, slope, terms->relative_velocity);
    accumulate(&sums->mean_offset, slope, pair->d);
    accumulate_outer(&sums->stretching, terms->relative_velocity, wide3_scale(pair->d, slope));
    accumulate_moment(&sums->sheared_moment, slope, pair->d);
}

// 1/s: the root of (viscosity(rate) + resistance) rate = excess. One step of Newton's method on the
// logarithms is enough, since it starts from the last step's root.
DEVICE_INLINE real flow_rate(const BodyParameters *fluid, real consistency, real resistance,
                             real excess, real last) {
    const real most = excess / resistance, guess = real_clamp(last, R(1e-6) * most, most);
    const real viscosity = rheology_viscosity(fluid, consistency, guess);
    const real doubled = rheology_viscosity(fluid, consistency, 2 * guess);
    const real secant = excess / (viscosity + resistance);
    if (doubled == viscosity)
        return secant;
    const real power = 1 + REAL(log2)(doubled / viscosity) * viscosity / (viscosity + resistance);
    return real_min(guess * REAL(pow)(secant / guess, 1 / real_max(power, R(0.05))), most);
}

// As in simple shear: sqrt(s : s / 2).
DEVICE_INLINE real shear_size(Tensor s) {
    return REAL(sqrt)(R(0.5) * tensor_contract(s, s));
}

typedef struct {
    Tensor deviator;
    Real3 hourglass;
} ShearState;

DEVICE_INLINE ShearState shear_state_at(const Quad *two) {
    const real six[6] = {two[0].x, two[0].y, -two[0].x - two[0].y, two[0].z, two[0].w, two[1].w};
    const ShearState state = {tensor_of_six(six), xyz(two[1])};
    return state;
}

DEVICE_INLINE void store_shear_state(Quad *two, ShearState state) {
    const Tensor *s = &state.deviator;
    two[0] = quad(real3(s->at[0][0], s->at[1][1], s->at[0][1]), s->at[1][2]);
    two[1] = quad(state.hourglass, s->at[0][2]);
}

// a + factor * b
DEVICE_INLINE ShearState shear_add_scaled(ShearState a, real factor, ShearState b) {
    const ShearState sum = {tensor_add_scaled(a.deviator, factor, b.deviator),
                            real3_add_scaled(a.hourglass, factor, b.hourglass)};
    return sum;
}

// The gradient does not see neighbours that move against each other by turns. As in a solid, an
// hourglass stress resists that misfit, with these shares of the modulus, the viscosity and the
// yield stress. The second makes up for the shear that the kernel smooths out of a curved profile.
#define FLUID_HOURGLASS 0.35
#define VISCOUS_HOURGLASS 1.1
#define RESTING_HOURGLASS 0.05

// As flow_rate, for the hourglass stress, with the viscosity that the fluid has at `rate`.
DEVICE_INLINE Real3 hourglass_flow(const BodyParameters *fluid, real consistency, real resistance,
                                   Real3 trial, real rate) {
    const real size = REAL(sqrt)(real3_dot(trial, trial)) + R(1e-30);
    const real excess = real_max(size - R(RESTING_HOURGLASS) * rheology_strength(fluid), 0);
    const real viscosity = rheology_viscosity(fluid, consistency, rate + R(1e-12));
    return real3_scale(trial, excess / size / (viscosity + resistance));
}

typedef struct {
    ShearState rate; // what the modulus multiplies
    Tensor spin, correction;
    Real3 offset;   // the neighbours' mean
    real hourglass; // its viscosity over the fluid's, and over FLUID_HOURGLASS
    real firmness;  // the share of the modulus that the step can bear, where neighbours are few
} ShearFit;

#define FIRM_FIT 4.0 // the size of the fit's coefficients up to which it can bear all

DEVICE_INLINE ShearFit fit_shear(const View *view, uint32_t i, const shear_stress_Sums *sums,
                                 Features features) {
    const real unit = view->gradient * view->h;
    const Tensor moment = tensor_scale(tensor_of_six(sums->sheared_moment.of), unit);
    ShearFit fit;
    fit.correction = moment_inverse(view, moment, tensor_trace(moment));
    fit.offset = real3_scale(sums->mean_offset, unit);
    Tensor gradient =
        tensor_product(tensor_scale(sums->stretching, view->gradient), fit.correction);
    if (features & WITH_RINGS) {
        gradient.at[2][2] = hoop_rate(view, SET_FLUID, i, (real)view->clock->dt);
        fit.correction.at[2][2] = 1;
    }
    const Tensor strain_rate = tensor_symmetric(gradient);
    const Real3 misfit = real3_add_scaled(real3_scale(sums->mean_velocity, view->gradient), -1,
                                          tensor_apply(gradient, fit.offset));
    const Real3 own =
        tensor_apply(fit.correction, real3_add_scaled(fit.offset, unit, sums->wall_offset));
    const real size = tensor_contract(fit.correction, tensor_product(moment, fit.correction)) *
                          tensor_trace(moment) / (real)view->dimensions +
                      2 * real3_dot(own, own);
    // Beside a boundary, the misfit is summed over only a part of the kernel.
    const real beside = unit * REAL(sqrt)(real3_dot(sums->wall_offset, sums->wall_offset));
    fit.hourglass = R(VISCOUS_HOURGLASS / FLUID_HOURGLASS) * (1 + beside);
    fit.firmness = R(FIRM_FIT) / real_max(size, R(FIRM_FIT));
    fit.rate.deviator = tensor_scale(tensor_deviator(strain_rate), 2);
    fit.rate.hourglass = real3_scale(misfit, R(FLUID_HOURGLASS));
    fit.spin = tensor_add_scaled(gradient, -1, strain_rate);
    return fit;
}

DEVICE_INLINE void store_shear_traction(Quad *rows, const ShearFit *fit, ShearState acting) {
    const Tensor traction = tensor_product(
        tensor_add_scaled(acting.deviator, -1, tensor_outer(acting.hourglass, fit->offset)),
        fit->correction);
    rows[0] = quad(real3_at(traction.at[0]), acting.hourglass.x);
    rows[1] = quad(real3_at(traction.at[1]), acting.hourglass.y);
    rows[2] = quad(real3_at(traction.at[2]), acting.hourglass.z);
}

DEVICE_INLINE void shear_stress_finish(const View *view, uint32_t i, const shear_stress_Sums *sums,
                                       StrainUpdate *update) {
    const Arrays *arrays = &view->of[SET_FLUID];
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    Quad *elastic = arrays->elastic_stress + (size_t)2 * i,
         *acting = arrays->shear_stress + (size_t)3 * i;
    if (!(fluid->consistency > 0)) {
        acting[0] = acting[1] = acting[2] = quad(real3(0, 0, 0), 0);
        return;
    }
    const real dt = (real)view->clock->dt, c = (real)fluid->sound_speed;
    const ShearFit fit = fit_shear(view, i, sums, update->features);
    const ShearState last = shear_state_at(elastic);
    const Tensor turn = rotation_by(fit.spin, dt);
    const ShearState turned = {tensor_rotate(last.deviator, turn),
                               tensor_apply(turn, last.hourglass)};

    const real spring = fit.firmness * R(SHEAR_MODULUS) * (real)fluid->bulk_modulus * dt;
    const real resistance =
        spring + fit.firmness * R(SHEAR_DAMPING) * (real)fluid->density * c * view->h;
    const ShearState trial = shear_add_scaled(turned, resistance, fit.rate);
    const real size = shear_size(trial.deviator), excess = size - rheology_strength(fluid);
    const real consistency =
        (real)fluid->consistency *
        (update->features & WITH_HEAT ? thinning_factor(fluid, arrays->temperature[i]) : 1);
    const real rate = excess > R(1e-20)
                          ? flow_rate(fluid, consistency, resistance, excess, arrays->shear_rate[i])
                          : 0;
    const real relief = rate / (size + R(1e-30)), kept = 1 - resistance * relief;
    const ShearState flow = {
        tensor_scale(trial.deviator, relief),
        hourglass_flow(
            fluid, fit.hourglass * consistency, resistance, trial.hourglass,
            real_max(rate, REAL(sqrt)(real3_dot(fit.rate.hourglass, fit.rate.hourglass))))};
    store_shear_state(elastic,
                      shear_add_scaled(shear_add_scaled(turned, spring, fit.rate), -spring, flow));
    store_shear_traction(acting, &fit, shear_add_scaled(trial, -resistance, flow));
    arrays->shear_rate[i] = rate;
    update->dissipation = kept * size * rate;
    const real viscous = R(SEEPING_VISCOSITY) * kept * size + R(1e-30);
    update->withheld_diffusion = viscous / (viscous + (real)fluid->density * c * view->h * rate);
}

// --- In the stress pass ---

static inline void shear_force_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->gathers[SET_FLUID] |= BIT_OF(SHEAR_STRESS);
}

#define shear_force_SUMS(S) S(Vector, tapered_offset) S(Scalar, tapers)
DECLARE_SUMS(shear_force);

typedef struct {
    Quad rows[3];
} shear_force_Self;

DEVICE_INLINE shear_force_Self shear_force_load(const View *view, const FluidParticle *particle) {
    const Quad *rows = view->of[SET_FLUID].shear_stress + (size_t)3 * particle->i;
    const shear_force_Self self = {{rows[0], rows[1], rows[2]}};
    return self;
}

DEVICE_INLINE void add_boundary_shear(const View *view, const shear_force_Self *self,
                                      const PairTerms *terms) {
    const Neighbors j = terms->j;
    const WideTensor own = {
        {wide3_of(xyz(self->rows[0])), wide3_of(xyz(self->rows[1])), wide3_of(xyz(self->rows[2]))}};
    const wide no_slip =
        j.with == FLUID_SOLID ? wide_of(1)
        : view->features & WITH_NO_SLIP
            ? gather_no_slip(view, j, gather_quad(view, j, FIELD_SURFACE_VELOCITY, 0))
            : wide_of(0);
    accumulate(terms->force, -terms->pair.slope * terms->fraction * terms->mean_radius,
               boundary_traction(own, terms->pair.d, terms->normal.v, no_slip));
}

DEVICE_INLINE wide traction_row(const View *view, Neighbors j, unsigned row,
                                const shear_force_Self *self, Wide3 d, wide own_share, wide share) {
    const WideQuad theirs = gather_quad(view, j, FIELD_SHEAR_STRESS, row);
    const Quad own = self->rows[row];
    return own_share * (own.w + wide3_along(d, xyz(own))) +
           share * (wide3_dot(d, theirs.v) - theirs.w);
}

DEVICE_INLINE void shear_force_pair(const View *view, const shear_force_Self *self,
                                    const PairTerms *terms, shear_force_Lanes *sums) {
    const Neighbors j = terms->j;
    sums->tapers += terms->pair.taper;
    accumulate(&sums->tapered_offset, terms->pair.taper, terms->pair.d);
    if (terms->at_boundary) {
        add_boundary_shear(view, self, terms);
        return;
    }
    wide own = wide_of(1), other = own;
    if (j.with == FLUID_OTHER_FLUID) {
        const wide theirs = GATHER_PARAMETER(view, j, apparent_viscosity);
        const wide mine =
            wide_of((real)parameters_of(view, SET_FLUID, terms->own->i)->apparent_viscosity);
        own = viscous_share(theirs, mine), other = viscous_share(mine, theirs);
    }
    other *= 2 * terms->mean_radius - 1;
    const Wide3 d = terms->pair.d;
    const Wide3 traction = wide3(traction_row(view, j, 0, self, d, own, other),
                                 traction_row(view, j, 1, self, d, own, other),
                                 traction_row(view, j, 2, self, d, own, other));
    accumulate(terms->force, -terms->pair.slope * terms->fraction, traction);
}

#define LAYER_OFFSET                                                                               \
    0.08 // h: the neighbours' mean offset from which a particle is in the outer layers

// A run raises the speed of sound at these strains: of the spring, and of the volume under the
// pressure that drives the fluid through a gap. A pressure of more than LONGEST_GAP times the shear
// stress is taken for an impact's.
#define MOST_SHEAR_STRAIN 0.25
#define MOST_DRIVEN_STRAIN 0.01
#define LONGEST_GAP 30.0

DEVICE_INLINE void shear_force_finish(const View *view, uint32_t i, const shear_force_Sums *sums,
                                      StressUpdate *update) {
    const Arrays *arrays = &view->of[SET_FLUID];
    const real lack = REAL(sqrt)(real3_dot(sums->tapered_offset, sums->tapered_offset)) + R(1e-20);
    const real layer = real_min(lack / (R(LAYER_OFFSET) * (sums->tapers + 1)), 1);
    update->surface_normal =
        quad(real3_scale(sums->tapered_offset, -1 / lack), (1 - interior_of(view, i)) * layer);
    update->shear_strain = arrays->shear_rate[i] * (real)view->clock->dt;
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real stress = shear_size(shear_state_at(arrays->elastic_stress + (size_t)2 * i).deviator);
    const real driving = real_min(REAL(fabs)(limited_pressure(view, i)),
                                  R(LONGEST_GAP) * real_max(stress - rheology_strength(fluid), 0));
    const real strain =
        real_max(stress / R(SHEAR_MODULUS * MOST_SHEAR_STRAIN), driving / R(MOST_DRIVEN_STRAIN));
    update->mach = R(MOST_MACH) * REAL(sqrt)(strain / (real)fluid->bulk_modulus);
}

#endif
