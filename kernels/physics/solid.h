// Solids, in two passes. docs/method.md has the equations and their sources.
//
// The strain pass fits a velocity gradient, and updates the stress and an hourglass stress that
// resists whatever motion the fit cannot see. The stress pass is its exact adjoint, so the forces
// conserve momentum, angular momentum and energy. It reads each neighbour's `traction`: three rows
// of the corrected stress, each followed by a component of the hourglass stress.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_H
#define SPUME_KERNELS_PHYSICS_SOLID_H

#include "kernels/physics/elastic.h"
#include "kernels/physics/guard.h"

enum {
    SOLID_GRADIENT,                          // velocity difference (x) offset, by rows
    SOLID_MOMENT = SOLID_GRADIENT + 9,       // offset (x) offset: xx yy zz xy yz xz
    SOLID_MEAN_OFFSET = SOLID_MOMENT + 6,    // offset
    SOLID_MEAN_SLIP = SOLID_MEAN_OFFSET + 3, // velocity difference
};

typedef struct {
    Point at;
    Real3 velocity;
} solid_strain_Self;

PAIR solid_strain_Self solid_strain_load(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[CLASS_SOLID];
    const solid_strain_Self self = {solid->midway[i], xyz(solid->velocity[i])};
    return self;
}

PAIR void solid_strain_pair(const View *view, const solid_strain_Self *self, int segment,
                            Neighbors j, wide *sums) {
    if (segment != SEGMENT_OWN)
        return;
    const Arrays *solid = &view->of[CLASS_SOLID];
    const Pair pair = pair_with(view, solid->midway, j, self->at);
    const Wide3 relative = wide3_minus(gather_quad(solid->velocity, j, 1).v, self->velocity);
    const Wide3 d = pair.d, g = wide3(pair.slope * d.x, pair.slope * d.y, pair.slope * d.z);
    accumulate(sums + SOLID_GRADIENT, relative.x, g);
    accumulate(sums + SOLID_GRADIENT + 3, relative.y, g);
    accumulate(sums + SOLID_GRADIENT + 6, relative.z, g);
    accumulate_moment(sums + SOLID_MOMENT, pair.slope, d);
    accumulate(sums + SOLID_MEAN_OFFSET, pair.slope, d);
    accumulate(sums + SOLID_MEAN_SLIP, pair.slope, relative);
}

// The inverse of the moment, which makes the gradient of a linear field exact. A particle whose
// neighbours lie in a plane or a line has none, and gets a stiffened one.
PAIR Tensor gradient_correction(const View *view, const real *sums) {
    Tensor moment = tensor_scale(tensor_of_six(sums + SOLID_MOMENT), view->gradient * view->h);
    if (view->dimensions == 2)
        moment.at[2][2] = 1;
    if (tensor_determinant(moment) < (view->dimensions == 2 ? R(0.02) : R(0.003)))
        moment = tensor_step(moment, R(0.2), tensor_identity());
    return tensor_inverse(moment);
}

// The rotation by `spin` over `time`, exactly orthogonal (Hughes and Winget 1980).
PAIR Tensor rotation_by(Tensor spin, real time) {
    const Tensor half = tensor_scale(spin, R(0.5) * time);
    const real factor = 2 / (1 + R(0.5) * tensor_contract(half, half));
    return tensor_step(tensor_identity(), factor, tensor_step(half, 1, tensor_product(half, half)));
}

PAIR void solid_strain_finish(const View *view, uint32_t i, const real *sums, Extremes *extremes) {
    (void)extremes;
    const Arrays *solid = &view->of[CLASS_SOLID];
    const Part *part = part_of(view, CLASS_SOLID, i);
    const real dt = (real)view->clock->dt;

    const Tensor correction = gradient_correction(view, sums);
    const Tensor gradient = tensor_product(
        tensor_scale(tensor_of_nine(sums + SOLID_GRADIENT), view->gradient), correction);
    const Tensor strain_rate =
        tensor_scale(tensor_step(gradient, 1, tensor_transpose(gradient)), R(0.5));
    const Tensor half_turn = rotation_by(tensor_step(gradient, -1, strain_rate), R(0.5) * dt);
    const Real3 offset = real3_scale(real3_at(sums + SOLID_MEAN_OFFSET), view->gradient * view->h);
    const Real3 misfit = real3_step(real3_scale(real3_at(sums + SOLID_MEAN_SLIP), view->gradient),
                                    -1, tensor_apply(gradient, offset));

    // Turn to the middle of the step, strain there, and turn on to its end.
    const Tensor before = tensor_rotate(tensor_of_six(solid->stress + (size_t)6 * i), half_turn);
    const Tensor after = elastic_stress(part, before, tensor_scale(strain_rate, dt));
    const Real3 held = tensor_apply(half_turn, xyz(solid->hourglass[i]));
    const Real3 holding =
        real3_step(held, R(HOURGLASS_STIFFNESS) * (real)part->shear_modulus * dt, misfit);
    const real viscosity =
        R(HOURGLASS_VISCOSITY) * (real)(part->density * part->sound_speed) * view->h;
    const Tensor stress = tensor_rotate(after, half_turn);
    tensor_to_six(stress, solid->stress + (size_t)6 * i);
    solid->hourglass[i] = quad(tensor_apply(half_turn, holding), 0);

    const real swelling = R(0.5) * dt * tensor_trace(strain_rate);
    const real midway_volume = solid->volume[i] / (1 - swelling);
    const real volume = midway_volume * (1 + swelling);
    const real power = R(0.5) * (tensor_contract(tensor_step(before, 1, after), strain_rate) +
                                 real3_dot(real3_step(held, 1, holding), misfit)) +
                       viscosity * real3_dot(misfit, misfit);
    solid->volume[i] = volume;
    solid->energy[i] += dt * midway_volume * power;

    const Real3 hourglass = real3_scale(real3_step(holding, viscosity, misfit), volume);
    const Tensor corrected = tensor_product(
        tensor_step(tensor_scale(after, volume), -1, tensor_outer(hourglass, offset)), correction);
    const Tensor traction = tensor_rotate(corrected, half_turn);
    const Real3 turned = tensor_apply(half_turn, hourglass);
    Quad *rows = solid->traction + (size_t)3 * i;
    rows[0] = quad(real3_at(traction.at[0]), turned.x);
    rows[1] = quad(real3_at(traction.at[1]), turned.y);
    rows[2] = quad(real3_at(traction.at[2]), turned.z);
    drift(view, CLASS_SOLID, i, (real)(part->density * part->sound_speed * part->sound_speed));
}

enum {
    SOLID_STRESS, // component (a, b): the pair's corrected stress (a, b) times the offset along b
    SOLID_PUSH = SOLID_STRESS + 9, // hourglass and contact
    SOLID_ALARM = SOLID_PUSH + 3,
};

typedef struct {
    Point at;
    Quad traction[3];
    uint32_t i;
} solid_stress_Self;

PAIR solid_stress_Self solid_stress_load(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[CLASS_SOLID];
    const Quad *rows = solid->traction + (size_t)3 * i;
    const solid_stress_Self self = {solid->point[i], {rows[0], rows[1], rows[2]}, i};
    return self;
}

PAIR void solid_stress_pair(const View *view, const solid_stress_Self *self, int segment,
                            Neighbors j, wide *sums) {
    const Arrays *other = &view->of[segment == SEGMENT_WALL ? CLASS_WALL : CLASS_SOLID];
    const Pair pair = pair_with(view, other->point, j, self->at);
    if (segment == SEGMENT_OWN) {
        const Wide3 g = wide3(pair.slope * pair.d.x, pair.slope * pair.d.y, pair.slope * pair.d.z);
        UNROLL
        for (int a = 0; a < 3; a++) {
            const WideQuad row = gather_quad(other->traction + a, j, 3);
            const Quad own = self->traction[a];
            sums[SOLID_STRESS + 3 * a] += (row.v.x + own.x) * g.x;
            sums[SOLID_STRESS + 3 * a + 1] += (row.v.y + own.y) * g.y;
            sums[SOLID_STRESS + 3 * a + 2] += (row.v.z + own.z) * g.z;
            sums[SOLID_PUSH + a] += (own.w - row.w) * pair.slope;
        }
    } else if (segment == SEGMENT_OTHER) { // A spring between particles closer than the spacing.
        const real spacing = view->spacing;
        const wide overlap = where_listed(j, at_least(spacing - pair.q * view->h, 0));
        const wide modulus = 2 * self->at.w * (pair.w / (pair.w + self->at.w));
        const real scale = R(CONTACT_STIFFNESS) / (spacing * spacing * view->gradient);
        accumulate(sums + SOLID_PUSH, -scale * modulus * overlap * pair.per_q, pair.d);
    } else {
        const Real3 own = xyz(view->of[CLASS_SOLID].velocity[self->i]);
        const Wide3 relative = wide3_minus(gather_quad(other->velocity, j, 1).v, own);
        sums[SOLID_ALARM] += guard_alarm(view, CLASS_SOLID, &pair, j, relative);
    }
}

PAIR void solid_stress_finish(const View *view, uint32_t i, const real *sums, Extremes *extremes) {
    const Arrays *solid = &view->of[CLASS_SOLID];
    const Part *part = part_of(view, CLASS_SOLID, i);
    const Real3 divergence = tensor_apply(tensor_of_nine(sums + SOLID_STRESS), real3(1, 1, 1));
    const Real3 force = real3_step(divergence, 1, real3_at(sums + SOLID_PUSH));
    const Real3 acceleration =
        real3_step(real3_step(view->gravity, view->gradient / (real)part->density, force),
                   -(real)part->damping, xyz(solid->velocity[i]));
    const Real3 velocity =
        kick(view, CLASS_SOLID, i, acceleration, sums[SOLID_ALARM] > 0, extremes);
    solid->velocity[i] = quad(velocity, 0);

    const Vec3 position = solid->position[i];
    look_ahead(view, CLASS_SOLID, i, position, velocity, 0, extremes);
    check_particle(view, CLASS_SOLID, i, position, 1 / solid->volume[i], extremes);
}

#endif
