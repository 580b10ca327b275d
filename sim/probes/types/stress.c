// Cauchy's stress at a point of a solid, fitted to the particles that start around it.
#include "sim/probes/method.h"

static void read_stress(const Measured *measured, double *values) {
    put_tensor(measured, values, tracer_stress(measured->tracer, measured->followed));
}

const ProbeMethod stress_probe = {"stress", "Pa", "Pa", TENSOR_COLUMNS, .read = read_stress};
