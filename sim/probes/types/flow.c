// The fluid that passes a plane, which the solver sums in every step.
#include "sim/probes/method.h"

static void read_flow(const Measured *measured, double *values) {
    values[0] = measured->flow->flow;
    values[1] = measured->flow->volume;
}

const ProbeMethod flow_probe = {
    "flow",           "m3/s", "m2/s", .planar_columns = {"", ".total"}, .columns = {"", ".total"},
    .read = read_flow};
