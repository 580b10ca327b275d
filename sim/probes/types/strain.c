// The true strain at a point of a solid, which is Hencky's: half the logarithm of F F^T.
#include "sim/probes/method.h"

// The iteration of Denman and Beavers (1976).
static Mat3 square_root(Mat3 a) {
    enum { ROUNDS = 12 };
    Mat3 inverse = mat3_identity();
    for (int round = 0; round < ROUNDS; round++) {
        const Mat3 next = mat3_scale(mat3_add_scaled(a, 1, mat3_inverse(inverse)), 0.5);
        inverse = mat3_scale(mat3_add_scaled(inverse, 1, mat3_inverse(a)), 0.5);
        a = next;
    }
    return a;
}

// Near the identity, the logarithm is 2 (s + s^3 / 3) with s = (a - I) / (a + I). Roots take it
// there.
static Mat3 logarithm(Mat3 a) {
    enum { ROOTS = 7 };
    for (int root = 0; root < ROOTS; root++)
        a = square_root(a);
    const Mat3 s = mat3_product(mat3_add_scaled(a, -1, mat3_identity()),
                                mat3_inverse(mat3_add_scaled(a, 1, mat3_identity())));
    return mat3_scale(mat3_add_scaled(s, 1.0 / 3, mat3_product(s, mat3_product(s, s))), 2 << ROOTS);
}

static void read_strain(const Measured *measured, double *values) {
    const Mat3 deformation = tracer_deformation(measured->tracer, measured->followed);
    put_tensor(measured, values,
               mat3_scale(logarithm(mat3_product(deformation, mat3_transpose(deformation))), 0.5));
}

const ProbeMethod strain_probe = {"true strain", "", "", TENSOR_COLUMNS, .read = read_strain};
