#include "sim/verify/finding.h"

// Floats underflow, and a state at rest is full of such numbers.
#define NEGLIGIBLE 1e-25

static void keep_worse(Finding *finding, const Comparison *next) {
    const Comparison *kept = &finding->worst;
    const bool worse = finding_differs(finding)
                           ? next->error > finding->tolerance && next->particle < kept->particle
                           : next->error > kept->error ||
                                 (next->error == kept->error && next->particle < kept->particle);
    if (next->quantity && (worse || !kept->quantity))
        finding->worst = *next;
}

void finding_compare(Finding *finding, uint32_t particle, const char *quantity, double found,
                     Scalar expected) {
    const double difference = fabs(found - expected.value);
    const double error = difference <= NEGLIGIBLE ? 0 : difference / expected.scale;
    const Comparison next = {quantity, particle, found, expected.value,
                             isnan(error) ? INFINITY : error};
    finding->undecided += isinf(expected.scale) != 0;
    keep_worse(finding, &next);
}

void finding_equal(Finding *finding, uint32_t particle, const char *quantity, double found,
                   double expected) {
    finding_compare(finding, particle, quantity, found, (Scalar){expected, 0});
}

void finding_merge(Finding *finding, const Finding *other) {
    keep_worse(finding, &other->worst);
    finding->rows += other->rows;
    finding->undecided += other->undecided;
}
