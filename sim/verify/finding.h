// Comparing the back end's numbers with the reference's, and keeping the one worth telling.
#ifndef SPUME_SIM_VERIFY_FINDING_H
#define SPUME_SIM_VERIFY_FINDING_H

#include "base/vector.h"

// A reference value, and the sum of the sizes of the terms that made it. Errors are relative to
// that scale. It is infinite where rounding decides a branch, and then any finite value passes.
typedef struct {
    double value, scale;
} Scalar;

typedef struct {
    Vec3 value;
    double scale;
} Vector;

static inline void scalar_add(Scalar *sum, double term, double size) {
    sum->value += term;
    sum->scale += size;
}

static inline void vector_add(Vector *sum, double factor, Vec3 term, double size) {
    sum->value = vec3_step(sum->value, factor, term);
    sum->scale += size;
}

#define NO_PARTICLE UINT32_MAX

typedef struct {
    const char *quantity; // NULL before the first comparison
    uint32_t particle;    // its id, or NO_PARTICLE
    double found, expected;
    double error; // infinite for a NaN, and where only equality will do
} Comparison;

// Start from {.tolerance = tolerance}.
typedef struct {
    double tolerance;
    Comparison worst; // the lowest particle's that differs, or else the one with the largest error
    uint64_t rows;
    uint64_t undecided; // values whose scale was infinite
} Finding;

static inline bool finding_differs(const Finding *finding) {
    return finding->worst.error > finding->tolerance;
}

void finding_compare(Finding *finding, uint32_t particle, const char *quantity, double found,
                     Scalar expected);
void finding_equal(Finding *finding, uint32_t particle, const char *quantity, double found,
                   double expected);
void finding_merge(Finding *finding, const Finding *other);

#endif
