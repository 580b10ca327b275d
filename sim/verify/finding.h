// Comparing the back end's numbers with the reference's, and keeping the one worth telling.
#ifndef SPUME_SIM_VERIFY_FINDING_H
#define SPUME_SIM_VERIFY_FINDING_H

#include "kernels/data/stage.h"

#define NO_PARTICLE UINT32_MAX

typedef struct {
    const char *quantity; // NULL before the first comparison
    uint32_t particle;    // its id, or NO_PARTICLE
    double found, expected;
    double error; // relative to the scale; infinite for a NaN, and where only equality will do
} Comparison;

// Start from {.tolerance = tolerance}.
typedef struct {
    double tolerance;
    Comparison worst; // the lowest particle's that differs, or else the one with the largest error
    uint64_t rows;
    uint64_t undecided; // values that jump when the inputs change by about their rounding
} Finding;

#define SINGLE_TOLERANCE 1e-4

static inline double verify_tolerance(const SolverModel *model) {
    return model->double_precision ? 1e-10 : SINGLE_TOLERANCE;
}

// The scale that allows for rounding a position in double, which matters far from zero.
double position_scale(const SolverModel *model, Vec3 position);

static inline bool finding_differs(const Finding *finding) {
    return finding->worst.error > finding->tolerance;
}

double relative_error(double found, double expected, double scale);
void finding_compare(Finding *finding, uint32_t particle, const char *quantity, double found,
                     double expected, double scale);
void finding_equal(Finding *finding, uint32_t particle, const char *quantity, double found,
                   double expected);
// A stage has gathered, or else written, a field against its declaration.
void finding_undeclared(Finding *finding, uint32_t particle, Field field, bool is_gathered);
void finding_merge(Finding *finding, const Finding *other);

// The places of all of `rows`, or of an even sample where they are many. Free the result's index.
Status rows_to_check(Rows rows, Rows *turns, Report *report);

#endif
