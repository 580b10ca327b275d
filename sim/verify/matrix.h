// The reference's 3x3 matrices.
#ifndef SPUME_SIM_VERIFY_MATRIX_H
#define SPUME_SIM_VERIFY_MATRIX_H

#include "base/vector.h"

static inline Mat3 matrix_identity(void) {
    return (Mat3){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

// From xx yy zz xy yz xz.
static inline Mat3 matrix_symmetric(const double *s) {
    return (Mat3){{{s[0], s[3], s[5]}, {s[3], s[1], s[4]}, {s[5], s[4], s[2]}}};
}

static inline Mat3 matrix_of_rows(const double *m) {
    return (Mat3){{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}}};
}

static inline Mat3 matrix_outer(Vec3 u, Vec3 v) {
    return (Mat3){{vec3_scale(v, u.x), vec3_scale(v, u.y), vec3_scale(v, u.z)}};
}

// a + factor * b
static inline Mat3 matrix_step(Mat3 a, double factor, Mat3 b) {
    for (int k = 0; k < 3; k++)
        a.row[k] = vec3_step(a.row[k], factor, b.row[k]);
    return a;
}

static inline Mat3 matrix_scale(Mat3 a, double factor) {
    return matrix_step((Mat3){0}, factor, a);
}

static inline Mat3 matrix_transpose(Mat3 a) {
    const Vec3 x = a.row[0], y = a.row[1], z = a.row[2];
    return (Mat3){{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}};
}

static inline Mat3 matrix_product(Mat3 a, Mat3 b) {
    for (int k = 0; k < 3; k++)
        a.row[k] = mat3_apply_transposed(&b, a.row[k]);
    return a;
}

// turn * a * turn^T
static inline Mat3 matrix_rotate(Mat3 a, Mat3 turn) {
    return matrix_product(matrix_product(turn, a), matrix_transpose(turn));
}

static inline double matrix_trace(Mat3 a) {
    return a.row[0].x + a.row[1].y + a.row[2].z;
}

static inline double matrix_contract(Mat3 a, Mat3 b) {
    return matrix_trace(matrix_product(a, matrix_transpose(b)));
}

// The length of its longest row.
static inline double matrix_size(Mat3 a) {
    return fmax(vec3_length(a.row[0]), fmax(vec3_length(a.row[1]), vec3_length(a.row[2])));
}

static inline double matrix_determinant(Mat3 a) {
    return vec3_dot(a.row[0], vec3_cross(a.row[1], a.row[2]));
}

static inline Mat3 matrix_inverse(Mat3 a) {
    const Mat3 cofactors = {{vec3_cross(a.row[1], a.row[2]), vec3_cross(a.row[2], a.row[0]),
                             vec3_cross(a.row[0], a.row[1])}};
    return matrix_scale(matrix_transpose(cofactors), 1 / matrix_determinant(a));
}

#endif
