// The solid's reference, in SI units. The back end's sums are read in the order that it keeps them.
#include "sim/verify/matrix.h"
#include "sim/verify/reference.h"

enum { GRADIENT, MOMENT = GRADIENT + 9, MEAN_OFFSET = MOMENT + 6, MEAN_SLIP = MEAN_OFFSET + 3 };
enum { STRESS, PUSH = STRESS + 9, ALARM = PUSH + 3 };

#define STIFFENING 0.2 // added to a moment that has no inverse to speak of

typedef struct {
    Mat3 value;
    double scale;
} Matrix;

static void matrix_add(Matrix *sum, double factor, Mat3 term, double size) {
    sum->value = matrix_step(sum->value, factor, term);
    sum->scale += size;
}

static void expect_matrix(Check *check, const char *quantity, Mat3 found, Matrix expected) {
    for (int k = 0; k < 3; k++)
        expect_vector(check, quantity, found.row[k],
                      (Vector){expected.value.row[k], expected.scale});
}

static Mat3 stress_of(Particle p) {
    double six[6];
    for (unsigned k = 0; k < 6; k++)
        six[k] = real_of(p, FIELD_STRESS, k);
    return matrix_symmetric(six);
}

// The corrected stress and the hourglass stress, as the strain pass leaves them.
typedef struct {
    Mat3 stress;
    Vec3 hourglass;
} Traction;

static Traction traction_of(Particle p) {
    double rows[12];
    for (unsigned k = 0; k < 12; k++)
        rows[k] = real_of(p, FIELD_TRACTION, k);
    return (Traction){{{vec3_at(rows), vec3_at(rows + 4), vec3_at(rows + 8)}},
                      {rows[3], rows[7], rows[11]}};
}

typedef struct {
    Mat3 gradient;    // the sum of (v_j - v_i) (x) V grad W
    Mat3 moment;      // the sum of (x_j - x_i) (x) V grad W
    Vec3 mean_offset; // the sum of h V grad W
    Vec3 mean_slip;   // likewise, with the velocity difference in place of the offset
} StrainSums;

static StrainSums strain_sums(const Check *check) {
    const double unit = gradient_unit(check->model), h = check->model->h;
    return (StrainSums){matrix_scale(matrix_of_rows(check->sums + GRADIENT), unit),
                        matrix_scale(matrix_symmetric(check->sums + MOMENT), unit * h),
                        vec3_scale(vec3_at(check->sums + MEAN_OFFSET), unit * h),
                        vec3_scale(vec3_at(check->sums + MEAN_SLIP), unit)};
}

void check_solid_strain(Check *check) {
    const Particle self = check->before;
    const double h = check->model->h;
    Matrix gradient = {0}, moment = {0};
    Vector mean_offset = {0}, mean_slip = {0};
    for (Neighbor n = neighbors_of(self, CLASS_SOLID, FIELD_MIDWAY); next_neighbor(&n);) {
        if (constants_of(n.other)->group != check->part->group)
            continue;
        const Vec3 relative =
            vec3_sub(vector_of(n.other, FIELD_VELOCITY), vector_of(self, FIELD_VELOCITY));
        const double speed = vec3_length(relative), size = n.slope_size * n.distance;
        matrix_add(&gradient, n.slope, matrix_outer(relative, n.offset), size * speed);
        matrix_add(&moment, n.slope, matrix_outer(n.offset, n.offset), size * n.distance);
        vector_add(&mean_offset, h * n.slope, n.offset, h * size);
        vector_add(&mean_slip, h * n.slope, relative, h * n.slope_size * speed);
    }
    const StrainSums found = strain_sums(check);
    expect_matrix(check, "velocity gradient", found.gradient, gradient);
    expect_matrix(check, "kernel moment", found.moment, moment);
    expect_vector(check, "mean offset", found.mean_offset, mean_offset);
    expect_vector(check, "mean slip", found.mean_slip, mean_slip);
}

// The scale of an inverse grows with the matrix's condition.
static Matrix correction_for(const SolverModel *model, Mat3 moment) {
    const bool flat = model->space.dimensions == 2;
    if (flat)
        moment.row[2].z = 1;
    const double margin = matrix_determinant(moment) - (flat ? 0.02 : 0.003);
    if (margin < 0)
        moment = matrix_step(moment, STIFFENING, matrix_identity());
    const Mat3 inverse = matrix_inverse(moment);
    return (Matrix){inverse, fabs(margin) < rounding_band(model)
                                 ? INFINITY
                                 : matrix_size(moment) * pow(matrix_size(inverse), 2)};
}

// Hughes and Winget (1980): (I - W t/2)^-1 (I + W t/2).
static Mat3 turn_by(Mat3 spin, double time) {
    return matrix_product(matrix_inverse(matrix_step(matrix_identity(), -time / 2, spin)),
                          matrix_step(matrix_identity(), time / 2, spin));
}

// A product of scales, where an undecided one stays so beside a zero.
static double times(double a, double b) {
    return isinf(a) || isinf(b) ? INFINITY : a * b;
}

void check_stress_update(Check *check) {
    const Particle self = check->before, after = check->after;
    const Part *part = check->part;
    const double dt = check->clock->dt, shear = part->shear_modulus;
    const double lame = part->bulk_modulus - 2 * shear / 3;
    const StrainSums sums = strain_sums(check);
    const Matrix correction = correction_for(check->model, sums.moment);
    const Mat3 gradient = matrix_product(sums.gradient, correction.value);
    const Mat3 rate = matrix_scale(matrix_step(gradient, 1, matrix_transpose(gradient)), 0.5);
    const Mat3 turn = turn_by(matrix_step(gradient, -1, rate), dt / 2);
    const double rate_size = times(matrix_size(sums.gradient), correction.scale);

    // Hooke's law acts in the frame of the middle of the step.
    const Mat3 earlier = matrix_rotate(stress_of(self), turn);
    const Mat3 later = matrix_step(matrix_step(earlier, 2 * shear * dt, rate),
                                   lame * dt * matrix_trace(rate), matrix_identity());
    const double stress_size =
        matrix_size(earlier) + times(dt * (2 * shear + fabs(lame)), rate_size);
    expect_matrix(check, "stress", stress_of(after),
                  (Matrix){matrix_rotate(later, turn), stress_size});

    const Vec3 misfit = vec3_sub(sums.mean_slip, mat3_apply(&gradient, sums.mean_offset));
    const double offset_size = vec3_length(sums.mean_offset);
    const double misfit_size = vec3_length(sums.mean_slip) + times(rate_size, offset_size);
    const double stiffness = HOURGLASS_STIFFNESS * shear * dt;
    const double viscosity =
        HOURGLASS_VISCOSITY * part->density * part->sound_speed * check->model->h;
    const Vec3 held = mat3_apply(&turn, vector_of(self, FIELD_HOURGLASS));
    const Vec3 holding = vec3_step(held, stiffness, misfit);
    const double holding_size = vec3_length(held) + times(stiffness, misfit_size);
    expect_vector(check, "hourglass stress", vector_of(after, FIELD_HOURGLASS),
                  (Vector){mat3_apply(&turn, holding), holding_size});

    const double swelling = dt * matrix_trace(rate) / 2;
    const double midway_volume = real_of(self, FIELD_VOLUME, 0) / (1 - swelling);
    const double volume = midway_volume * (1 + swelling);
    expect(check, "volume", real_of(after, FIELD_VOLUME, 0),
           (Scalar){volume, volume + times(dt, rate_size)});

    const Vec3 hourglass = vec3_scale(vec3_step(holding, viscosity, misfit), volume);
    const double hourglass_size = volume * (holding_size + viscosity * misfit_size);
    const double energy = real_of(self, FIELD_ENERGY, 0);
    const double power = matrix_contract(matrix_step(earlier, 1, later), rate) / 2 +
                         vec3_dot(vec3_add(held, holding), misfit) / 2 +
                         viscosity * vec3_dot(misfit, misfit);
    const double power_size = stress_size * rate_size + hourglass_size * misfit_size;
    expect(check, "energy", real_of(after, FIELD_ENERGY, 0),
           (Scalar){energy + dt * midway_volume * power, fabs(energy) + times(dt, power_size)});

    const Mat3 corrected = matrix_product(
        matrix_step(matrix_scale(later, volume), -1, matrix_outer(hourglass, sums.mean_offset)),
        correction.value);
    const double corrected_size =
        times(volume * stress_size + times(hourglass_size, offset_size), correction.scale);
    const Traction found = traction_of(after);
    expect_matrix(check, "corrected stress", found.stress,
                  (Matrix){matrix_rotate(corrected, turn), corrected_size});
    expect_vector(check, "hourglass traction", found.hourglass,
                  (Vector){mat3_apply(&turn, hourglass), hourglass_size});
    const double modulus = part->density * part->sound_speed * part->sound_speed;
    expect(check, "contact modulus", fourth_of(after, FIELD_POINT), (Scalar){modulus, modulus});
    check_drift(check);
}

// A spring between particles of two bodies that are closer than the spacing.
static void add_contact(Vector *push, const Check *check, const Neighbor *n) {
    const double spacing = check->model->spacing;
    const double own = fourth_of(check->before, FIELD_POINT);
    const double other = fourth_of(n->other, FIELD_POINT);
    const double stiffness =
        CONTACT_STIFFNESS * 2 * own * other / (own + other) / (spacing * spacing);
    const double overlap = fmax(spacing - n->distance, 0);
    if (n->distance < 1.00001 * spacing)
        vector_add(push, -stiffness * overlap, n->direction,
                   stiffness * (overlap + 0.05 * spacing));
}

void check_solid_stress(Check *check) {
    const Particle self = check->before;
    const double h = check->model->h, unit = gradient_unit(check->model);
    const Traction own = traction_of(self);
    Matrix stress = {0}; // entry (a, b) is the term of the divergence's component a along b
    Vector push = {0};
    Scalar alarm = {0};
    for (Neighbor n = neighbors_of(self, CLASS_SOLID, FIELD_POINT); next_neighbor(&n);) {
        if (constants_of(n.other)->group != check->part->group) {
            add_contact(&push, check, &n);
            continue;
        }
        const Traction other = traction_of(n.other);
        const Mat3 both = matrix_step(own.stress, 1, other.stress);
        const Mat3 along = {{{n.offset.x, 0, 0}, {0, n.offset.y, 0}, {0, 0, n.offset.z}}};
        const Vec3 hourglass = vec3_sub(own.hourglass, other.hourglass);
        matrix_add(&stress, n.slope, matrix_product(both, along),
                   n.slope_size * matrix_size(both) * n.distance);
        vector_add(&push, h * n.slope, hourglass, h * n.slope_size * vec3_length(hourglass));
    }
    for (Neighbor n = neighbors_of(self, CLASS_WALL, FIELD_POINT); next_neighbor(&n);) {
        const Scalar term = guard_alarm_term(check, &n);
        scalar_add(&alarm, term.value, term.scale);
    }
    expect_matrix(check, "stress divergence",
                  matrix_scale(matrix_of_rows(check->sums + STRESS), unit), stress);
    expect_vector(check, "hourglass and contact force",
                  vec3_scale(vec3_at(check->sums + PUSH), unit), push);
    expect(check, "guard's alarm", check->sums[ALARM], alarm);
}

Vector solid_acceleration(const Check *check) {
    const double per_sum = gradient_unit(check->model) / check->part->density;
    const Mat3 along = matrix_transpose(matrix_of_rows(check->sums + STRESS));
    const Vec3 terms[] = {
        check->model->gravity,
        vec3_scale(along.row[0], per_sum),
        vec3_scale(along.row[1], per_sum),
        vec3_scale(along.row[2], per_sum),
        vec3_scale(vec3_at(check->sums + PUSH), per_sum),
        vec3_scale(vector_of(check->before, FIELD_VELOCITY), -check->part->damping),
    };
    Vector acceleration = {0};
    for (size_t k = 0; k < COUNT_OF(terms); k++)
        vector_add(&acceleration, 1, terms[k], vec3_length(terms[k]));
    return acceleration;
}

void check_solid_integration(Check *check) {
    check_kick(check, solid_acceleration(check), check->sums[ALARM] > 0);
    check_midway(check);
    check_bounds(check);
}
