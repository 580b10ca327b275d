// The reference for the solids' models. It takes only the numbers of their keys from the table.
#include "kernels/materials/table.h"
#include "sim/verify/solid.h"

typedef struct {
    double pressure, von_mises, strain_rate;
    double opened;
    double band; // in which rounding decides a comparison with 1
} Trial;

static void flow_to(Trial *trial, MaterialState *state, const Part *part, double strength) {
    state->strength = strength;
    state->plastic_strain += fmax(trial->von_mises - strength, 0) / (3 * part->shear_modulus);
    trial->von_mises = fmin(trial->von_mises, strength);
}

static void cut_tension(Trial *trial, const Part *part, double most) {
    trial->opened += fmax(-most - trial->pressure, 0) / part->bulk_modulus;
    trial->pressure = fmax(trial->pressure, -most);
}

// The stress at which a radial return meets the curve a + b strain^n, by bisection.
static double on_curve(const Trial *trial, const MaterialState *state, const Part *part, double a,
                       double b, double n) {
    double low = a + b * pow(state->plastic_strain, n), high = trial->von_mises;
    for (int halving = 0; halving < 80 && low < high; halving++) {
        const double stress = (low + high) / 2;
        const double flow = (trial->von_mises - stress) / (3 * part->shear_modulus);
        *(stress > a + b * pow(state->plastic_strain + flow, n) ? &high : &low) = stress;
    }
    return low;
}

static void johnson_cook(Trial *trial, MaterialState *state, const Part *part) {
    const double *k = part->constants, room = k[johnson_cook_room_temperature];
    state->temperature = fmax(state->temperature, room);
    const double heat =
        fmin((state->temperature - room) / (k[johnson_cook_melting_temperature] - room), 1);
    const double rate = fmax(log(trial->strain_rate / k[johnson_cook_reference_rate]), 0);
    const double factor = (1 + k[johnson_cook_c] * rate) * (1 - pow(heat, k[johnson_cook_m]));
    const double strength = on_curve(trial, state, part, factor * k[johnson_cook_a],
                                     factor * k[johnson_cook_b], k[johnson_cook_n]);
    const double flow = fmax(trial->von_mises - strength, 0) / (3 * part->shear_modulus);
    flow_to(trial, state, part, strength);
    state->temperature +=
        HEATING_SHARE * strength * flow / (part->density * k[johnson_cook_specific_heat]);
    if (k[johnson_cook_d1] == 0 && k[johnson_cook_d2] == 0)
        return;
    const double triaxiality =
        fmax(fmin(-trial->pressure / strength, MOST_TRIAXIALITY), -MOST_TRIAXIALITY);
    const double limit =
        (k[johnson_cook_d1] + k[johnson_cook_d2] * exp(k[johnson_cook_d3] * triaxiality)) *
        (1 + k[johnson_cook_d4] * rate) * (1 + k[johnson_cook_d5] * heat);
    state->damage_per_strain = 1 / fmax(limit, LEAST_FRACTURE_STRAIN);
    state->damage += flow * state->damage_per_strain;
    state->undecided |= fabs(state->damage - 1) < trial->band;
}

static void drucker_prager(Trial *trial, MaterialState *state, const Part *part) {
    const double *k = part->constants, cohesion = k[soil_cohesion];
    const double friction = tan(k[soil_friction_angle] * PI / 180);
    const double dilation =
        state->volume < LOOSEST_VOLUME ? tan(k[soil_dilation_angle] * PI / 180) : 0;
    state->undecided |= fabs(state->volume - LOOSEST_VOLUME) < trial->band;
    const double root_j2 = trial->von_mises / sqrt(3);
    const double excess = root_j2 - cohesion - friction * trial->pressure;
    const double multiplier =
        excess / (part->shear_modulus + part->bulk_modulus * friction * dilation);
    if (excess > 0)
        trial->pressure +=
            part->bulk_modulus * dilation * fmin(multiplier, root_j2 / part->shear_modulus);
    cut_tension(trial, part, friction > 1 ? cohesion / friction : cohesion);
    flow_to(trial, state, part, sqrt(3) * fmax(cohesion + friction * trial->pressure, 0));
}

static void apply_model(Trial *trial, MaterialState *state, const Part *part) {
    const double *k = part->constants;
    if (part->law == LAW_plastic)
        flow_to(
            trial, state, part,
            on_curve(trial, state, part, k[plastic_yield_stress], k[plastic_hardening_modulus], 1));
    else if (part->law == LAW_johnson_cook)
        johnson_cook(trial, state, part);
    else if (part->law == LAW_soil)
        drucker_prager(trial, state, part);
    else
        state->undecided = part->law != LAW_elastic;
}

// p = p_H + gruneisen (E - E_H), where the step's mean pressure does work on E.
static double mie_gruneisen(const Part *part, const MaterialState *state, double growth) {
    const double squeeze = 1 - state->volume, earlier = -matrix_trace(state->stress) / 3;
    const double hugoniot = part->bulk_modulus * squeeze /
                            (squeeze > 0 ? pow(1 - part->hugoniot_slope * squeeze, 2) : 1);
    const double hugoniot_energy = hugoniot * fmax(squeeze, 0) / 2;
    return (hugoniot + part->gruneisen * (state->energy - hugoniot_energy - earlier * growth / 2)) /
           (1 + part->gruneisen * growth / 2);
}

// From the Lode angle of the deviator.
static double largest_principal(Mat3 deviator, const Trial *trial) {
    const double size = sqrt(1.5 * matrix_contract(deviator, deviator));
    const double lode = size > 0 ? 13.5 * matrix_determinant(matrix_scale(deviator, 1 / size)) : 1;
    return 2 * trial->von_mises / 3 * cos(acos(fmin(fmax(lode, -1), 1)) / 3) - trial->pressure;
}

static Mat3 deviator_of(Mat3 a) {
    return matrix_step(a, -matrix_trace(a) / 3, matrix_identity());
}

MaterialState material_after(const SolverModel *model, const Part *part, MaterialState state,
                             Mat3 strain_rate, double dt) {
    const Mat3 earlier = state.stress, distortion = deviator_of(strain_rate);
    const Mat3 deviator =
        matrix_step(deviator_of(earlier), 2 * part->shear_modulus * dt, distortion);
    const double von_mises = sqrt(1.5 * matrix_contract(deviator, deviator));
    const double swelling = dt * matrix_trace(strain_rate);
    const double midway_volume = state.volume / (1 - swelling / 2);
    state.volume = midway_volume * (1 + swelling / 2);
    state.strength = INFINITY;
    Trial trial = {.pressure = part->mie_gruneisen
                                   ? mie_gruneisen(part, &state, midway_volume * swelling)
                                   : -matrix_trace(earlier) / 3 - part->bulk_modulus * swelling,
                   .von_mises = von_mises,
                   .strain_rate = sqrt(matrix_contract(distortion, distortion) / 1.5),
                   .band = verify_tolerance(model)};
    if (trial.pressure > 0) {
        trial.opened = -fmin(state.gap, trial.pressure / part->bulk_modulus);
        trial.pressure += part->bulk_modulus * trial.opened;
    }
    if (state.damage < 1)
        apply_model(&trial, &state, part);
    if (part->spall_strength > 0 && state.damage < 1) {
        const double load = largest_principal(deviator, &trial) / part->spall_strength;
        state.undecided |= fabs(load - 1) < trial.band;
        state.damage = load >= 1 ? 1 : state.damage;
    }
    if (state.damage >= 1) {
        state.damage = 1;
        state.strength = trial.von_mises = 0;
        cut_tension(&trial, part, 0);
    }
    state.stress =
        matrix_step(matrix_scale(deviator, von_mises > 0 ? trial.von_mises / von_mises : 0),
                    -trial.pressure, matrix_identity());
    state.energy += dt * midway_volume *
                    matrix_contract(matrix_step(earlier, 1, state.stress), strain_rate) / 2;
    state.volume *= exp(-trial.opened);
    state.gap = fmin(state.gap + trial.opened, part->widest_gap);
    return state;
}
