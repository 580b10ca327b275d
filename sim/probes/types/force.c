// The force on a body, a wall or a grip, without its weight.
#include "sim/probes/method.h"

static void read_force(const Measured *measured, double *values) {
    put_components(measured, values, measured->force);
}

const ProbeMethod force_probe = {"force", "N", "N/m", VECTOR_COLUMNS, .read = read_force};
