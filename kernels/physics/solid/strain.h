// A solid's strain pass, from the fitted velocity gradient to the new stress. The equations are
// together in docs/solid_dynamics.md.
//
// It leaves each particle's `traction` for the stress pass: three rows of the stress times the
// fit's correction, each followed by a component of the hourglass stress.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_STRAIN_H
#define SPUME_KERNELS_PHYSICS_SOLID_STRAIN_H

#include "kernels/physics/rigid/particles.h"
#include "kernels/physics/solid/fit.h"
#include "kernels/physics/solid/hydrodynamic.h"
#include "kernels/physics/solid_models/plane_stress.h"

static inline void solid_strain_declare(Stage *stage, const SolverModel *model) {
    stage->gathers[SET_SOLID] = BIT_OF(MIDWAY) | BIT_OF(VELOCITY) | BIT_OF(ORIGIN);
    if (model->features & WITH_SOIL)
        stage->gathers[SET_WALL] = BIT_OF(MIDWAY) | BIT_OF(VELOCITY) | BIT_OF(NORMAL) |
                                   BIT_OF(SURFACE_VELOCITY) | (model->soil_rubs ? BIT_OF(PART) : 0);
    stage->writes = DRIFT_WRITES | BIT_OF(STRESS) | BIT_OF(VOLUME) | BIT_OF(ENERGY) |
                    BIT_OF(HISTORY) | BIT_OF(HOURGLASS) | BIT_OF(TRACTION_X) | BIT_OF(TRACTION_Y) |
                    BIT_OF(TRACTION_Z) | BIT_OF(INTERFACE_NORMAL) | BIT_OF(OVERSTRAIN) |
                    BIT_OF(SURFACE) | BIT_OF(WALL_PUSH);
    stage->finish_reads = BIT_OF(PART) | BIT_OF(POSITION) | BIT_OF(STRESS) | BIT_OF(VOLUME) |
                          BIT_OF(ENERGY) | BIT_OF(HISTORY) | BIT_OF(HOURGLASS) | BIT_OF(SURFACE) |
                          BIT_OF(WALL_PUSH);
    stage->runs = !(model->features & (GENERAL_SOLID_FEATURES | POROUS_SOLID_FEATURES));
    stage->update_name = "stress_update";
    stage->operations = 97, stage->reals = 60, stage->bytes = 52;
}

DEVICE_INLINE SolidState solid_state(const View *view, uint32_t i, Tensor turn) {
    const Arrays *solid = &view->of[SET_SOLID];
    const Quad none = {0, 0, 0, 0};
    const Quad history = view->features & WITH_HISTORY ? solid->history[i] : none;
    const SolidState state = {tensor_rotate(tensor_of_six(solid->stress + (size_t)6 * i), turn),
                              solid->volume[i],
                              solid->energy[i],
                              history.x,
                              history.y,
                              history.z,
                              history.w,
                              0};
    return state;
}

DEVICE_INLINE void solid_store(const View *view, uint32_t i, const SolidState *state, Tensor turn) {
    const Arrays *solid = &view->of[SET_SOLID];
    tensor_to_six(tensor_rotate(state->stress, turn), solid->stress + (size_t)6 * i);
    solid->volume[i] = state->volume;
    solid->energy[i] = state->energy;
    if (view->features & WITH_HISTORY)
        solid->history[i] =
            quad(real3(state->plastic_strain, state->damage, state->temperature), state->gap);
}

// The pressure that spreads a shock over a few particles (von Neumann and Richtmyer 1950), with a
// linear term. For u = -h div v, it is rho u (SHOCK_LINEAR c + SHOCK_QUADRATIC max(u, 0)). The
// values are Spume's own; the plate impact in `make validate` tests them.
#define SHOCK_LINEAR 0.4
#define SHOCK_QUADRATIC 1.0

DEVICE_INLINE real shock_viscosity(const View *view, real h, const Fit *fit, real density,
                                   real sound_speed) {
    const real closing = view->clock->dt > 0 ? -h * tensor_trace(fit->gradient) : 0;
    return density * closing * fit->viscous_share *
           (R(SHOCK_LINEAR) * sound_speed + R(SHOCK_QUADRATIC) * real_max(closing, 0));
}

// Flowing soil evens out its pressure as a fluid does (terms/continuity.h), with the diffusivity
// min(SOIL_DIFFUSION h^2 |D|, 0.1 h c). So soil at rest keeps it. The value is Spume's own; the
// collapse of rods in `make validate` tests it.
#define SOIL_DIFFUSION 30.0
#define MOST_SOIL_DIFFUSION 0.1 // a fluid's delta

// Pa/s
DEVICE_INLINE real soil_pressure_diffusion(const View *view, const BodyParameters *soil,
                                           real density, const solid_strain_Sums *sums,
                                           Tensor strain_rate) {
    const real speed = view->h * REAL(sqrt)(tensor_contract(strain_rate, strain_rate));
    const real head = density * view->h * real3_dot(view->head_gravity, sums->mean_offset);
    return 2 * view->gradient * (sums->pressure_diffusion - head) *
           real_min(R(SOIL_DIFFUSION) * speed, R(MOST_SOIL_DIFFUSION) * (real)soil->sound_speed);
}

DEVICE_INLINE void raise_pressure(const BodyParameters *material, SolidState *state, real rise) {
    state->stress = tensor_add_scaled(state->stress, -rise, tensor_identity());
    state->volume *= REAL(exp)(-rise / (real)material->bulk_modulus);
}

// The hourglass stress resists the misfit, which the gradient cannot see (compare Ganzenmueller
// 2015). It is a spring that yields, so as not to lock plastic flow, beside a dashpot. The form and
// the values are Spume's own; the cantilever and the Taylor bar in `make validate` test them.
#define HOURGLASS_STIFFNESS 2.0  // over the shear modulus
#define HOURGLASS_VISCOSITY 0.05 // over density * c * h
#define HOURGLASS_STRENGTH 0.1   // over the von Mises stress that the material can bear

typedef struct {
    Real3 elastic;    // at the end of the step
    Real3 acting;     // with the viscous part
    real dissipation; // W/m3, in the step
} Hourglass;

// `closed` is 0 across a crack, where no viscosity acts, and otherwise 1. `share` scales the whole.
DEVICE_INLINE Hourglass hourglass_stress(const View *view, uint32_t i, const BodyParameters *solid,
                                         const Fit *fit, Tensor turn, real strength, real closed,
                                         real share, real dt) {
    const real viscosity = share * closed * R(HOURGLASS_VISCOSITY) *
                           (real)(solid->density * solid->sound_speed) * view->h *
                           fit->viscous_share;
    const Real3 before = tensor_apply(turn, xyz(view->of[SET_SOLID].hourglass[i]));
    const Real3 after = real3_within(
        real3_add_scaled(before, share * R(HOURGLASS_STIFFNESS) * (real)solid->shear_modulus * dt,
                         fit->misfit),
        R(HOURGLASS_STRENGTH) * strength);
    const Real3 mean = real3_add_scaled(real3_scale(real3_add_scaled(before, 1, after), R(0.5)),
                                        viscosity, fit->misfit);
    const Hourglass hourglass = {after, real3_add_scaled(after, viscosity, fit->misfit),
                                 real3_dot(mean, fit->misfit)};
    return hourglass;
}

// A particle is in the outermost layer where its neighbours' mean offset is above this share of
// that at a flat face: halfway between the face and the interior.
#define EXPOSED_OFFSET 0.5

// The others have no normal. Its depth is that of the first layer or the second, in spacings.
DEVICE_INLINE Quad interface_normal(const View *view, Real3 offset) {
    const real length = REAL(sqrt)(real3_dot(offset, offset)), spacing = view->spacing / view->h;
    const bool exposed = length > R(EXPOSED_OFFSET) * view->touching_slope * view->h;
    return quad(real3_scale(offset, exposed ? -1 / length : 0),
                (exposed ? R(0.5) : R(1.5)) * spacing);
}

// `stress` and `hourglass` are those that act, in the middle of the step.
DEVICE_INLINE void store_traction(const View *view, uint32_t i, const Fit *fit, Tensor stress,
                                  Real3 hourglass, Tensor turn) {
    const Arrays *solid = &view->of[SET_SOLID];
    if (fit->is_of_ring) // Its third row begins with the first of the correction: see hoop_weight.
        stress.at[2][0] = 1;
    const Tensor corrected = tensor_product(
        tensor_add_scaled(stress, -1, tensor_outer(hourglass, fit->offset)), fit->correction);
    const Tensor traction = tensor_rotate(corrected, turn);
    const Real3 turned = tensor_apply(turn, hourglass);
    solid->traction_x[i] = quad(real3_at(traction.at[0]), turned.x);
    solid->traction_y[i] = quad(real3_at(traction.at[1]), turned.y);
    solid->traction_z[i] = quad(real3_at(traction.at[2]), turned.z);
}

// Of a clamped particle's stress. A clamp would otherwise hold at its first particles, half a
// spacing behind its face. Calibrated on a pulled bar, which it then holds to 0.07 spacing.
#define CLAMP_WEIGHT 3.0

DEVICE_INLINE real clamp_weight(const View *view, uint32_t i) {
    return is_clamped(view, i) ? R(CLAMP_WEIGHT) : 1;
}

// Along an isentrope dT = -Gamma T dV / V, and the viscosity's `heat`, in J/m3, comes on top.
DEVICE_INLINE void heat_by_shock(const View *view, uint32_t i, const BodyParameters *material,
                                 SolidState *state, real gruneisen, real heat) {
    const Arrays *solid = &view->of[SET_SOLID];
    if (!(material->heat_capacity > 0))
        return;
    const bool conducts = view->features & WITH_HEAT;
    const real squeeze = gruneisen * (solid->volume[i] - state->volume);
    const real rise =
        (conducts ? solid->temperature[i] : state->temperature) * REAL(expm1)(squeeze) +
        heat / (real)material->heat_capacity;
    state->temperature += rise;
    if (conducts)
        solid->temperature[i] += rise;
}

// Turns the stress to the middle of the step, strains it there, and turns it on to the end. It
// counts `weight` times. `compiled` is a constant: the features beyond the plain pass's that it is
// to hold. Gives the rate of strain across a sheet.
DEVICE_INLINE real update_stress(const View *view, uint32_t i, const BodyParameters *material,
                                 const solid_strain_Sums *sums, const Fit *fit, real unmixed,
                                 real weight, Features compiled) {
    const bool is_general = compiled == ALL_FEATURES;
    const Arrays *solid = &view->of[SET_SOLID];
    const real dt = (real)step_of(view, SET_SOLID);
    const Tensor strain_rate = tensor_symmetric(fit->gradient);
    const Tensor half_turn =
        rotation_by(tensor_add_scaled(fit->gradient, -1, strain_rate), R(0.5) * dt);

    SolidState state = solid_state(view, i, half_turn);
    if (material->traits & GRANULAR)
        raise_pressure(
            material, &state,
            dt * (1 - unmixed) *
                soil_pressure_diffusion(view, material,
                                        effective_density(view, i, view->features & compiled), sums,
                                        strain_rate));
    const real former_flow = state.plastic_strain;
    Tensor whole_rate = strain_rate;
    if (is_general)
        sheet_respond(material, view->knots, &state, &whole_rate, dt,
                      view->features & WITH_PLANE_STRESS);
    else
        solid_respond(material, view->knots, &state, strain_rate, dt, false);
    if (!(material->traits & GRANULAR))
        note_overstrain(view, i, material, state.stress, state.plastic_strain - former_flow);

    const bool is_narrow = is_general && is_sound_brittle(view, i);
    const bool is_cracking = is_narrow && state.damage > 0 && tensor_trace(strain_rate) > 0;
    const real closed = state.gap > 0 || is_cracking ? 0 : 1;
    const bool bears_shocks = is_general && material->solid_eos != SOLID_EOS_LINEAR;
    const Shocked at_rest = {(real)material->sound_speed, 0};
    const Shocked shocked =
        bears_shocks ? shocked_state(material, state.volume, state.energy) : at_rest;
    // Vapour has no strength that an expansion or an hourglass could work against.
    const bool is_thin = bears_shocks && state.damage >= 1 && state.volume > 1;
    const real density =
        (real)material->density / (bears_shocks && !is_thin ? real_min(state.volume, 1)
                                   : is_thin                ? state.volume
                                                            : 1);
    const real h = view->h * (1 + smoothing_growth(view, i, view->features & compiled));
    const real viscous = closed * (is_narrow ? R(NARROW_KERNEL_VISCOSITY) : 1) *
                         shock_viscosity(view, h, fit, density, shocked.sound_speed);
    const real shock = is_thin ? real_max(viscous, 0) : viscous;
    const Hourglass hourglass =
        hourglass_stress(view, i, material, fit, half_turn, state.strength, closed,
                         is_narrow ? R(1 / NARROW_KERNEL_GAIN)
                         : is_thin ? 1 / state.volume
                                   : 1,
                         dt);
    state.energy += dt * state.volume * (hourglass.dissipation - shock * tensor_trace(strain_rate));
    state.energy += (weight - 1) * (state.energy - solid->energy[i]);
    Tensor acting = tensor_scale(tensor_add_scaled(state.stress, -shock, tensor_identity()),
                                 weight * state.volume);
    if (is_pushing(xyz(wall_push(view, i)))) {
        const Tensor lever = lever_by_rate(view, i, material, state.plastic_strain, strain_rate);
        acting = tensor_add_scaled(acting, 1, lever);
        // heat_by_walls counts the same work.
        state.energy += dt * tensor_contract(lever, strain_rate);
    }

    if (bears_shocks)
        heat_by_shock(view, i, material, &state, shocked.gruneisen,
                      -dt * state.volume * shock * tensor_trace(strain_rate));
    solid_store(view, i, &state, half_turn);
    turn_surface(view, i, half_turn);
    solid->hourglass[i] = quad(tensor_apply(half_turn, hourglass.elastic),
                               fit->frequency_ratio * shocked.sound_speed);
    store_traction(view, i, fit, acting, real3_scale(hourglass.acting, weight * state.volume),
                   half_turn);
    return whole_rate.at[2][2];
}

// `weld_weight` is 1 except beside a stiffer solid: see weld.h. Gives the velocity gradient.
DEVICE_INLINE Tensor strain_by_rate(const View *view, uint32_t i, const solid_strain_Sums *sums,
                                    real weld_weight, Features compiled) {
    const bool is_general = compiled == ALL_FEATURES;
    // Found once: after any store, the compiler would have to look it up again.
    const BodyParameters *material = parameters_of(view, SET_SOLID, i);
    const bool bears_shocks = is_general && has_shock_equation(view, i);
    const real unmixed =
        unmixed_share(view, i) * (bears_shocks ? 1 - view->of[SET_SOLID].hydrodynamic[i] : 1);
    const real volume = view->of[SET_SOLID].volume[i];
    const bool is_smoothed = bears_shocks && smoothing_growth(view, i, view->features) > 0;
    Fit fit = fit_velocities(view, sums, unmixed,
                             is_smoothed    ? volume
                             : bears_shocks ? real_min(volume, 1)
                                            : 1,
                             weld_weight);
    if (is_general && (view->features & WITH_RINGS)) {
        fit.gradient.at[2][2] = hoop_rate(view, SET_SOLID, i, (real)step_of(view, SET_SOLID));
        fit.correction.at[2][2] = 1, fit.is_of_ring = true;
    }
    if (view->features & WITH_COUPLING) // Water passes the surface of porous soil.
        view->of[SET_SOLID].interface_normal[i] = interface_normal(
            view, real3_scale(fit.offset, is_porous(view, i, view->features & compiled) ? 0 : 1));
    Tensor gradient = fit.gradient;
    gradient.at[2][2] = update_stress(view, i, material, sums, &fit, unmixed,
                                      weld_weight * clamp_weight(view, i), compiled);
    if (bears_shocks && (view->features & WITH_VARYING_H))
        stretch_smoothing(view, i, gradient);
    drift(view, SET_SOLID, i, bond_of(view, i));
    return gradient;
}

DEVICE_INLINE void solid_strain_finish(const View *view, uint32_t i, const solid_strain_Sums *sums,
                                       Reductions *reductions) {
    (void)reductions;
    if (is_rigid(view, i))
        rigid_drift(view, i);
    else
        strain_by_rate(view, i, sums, 1, ALWAYS);
}

#endif
