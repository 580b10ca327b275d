// The fluid whose particles' centres are in a region, at its density of rest.
#include "sim/probes/method.h"

static void read_volume(const Measured *measured, double *values) {
    values[0] = measured->particles_in_region * unit_volume(&measured->setup->model);
}

const ProbeMethod volume_probe = {"volume", "m3", "m2", ONE_COLUMN, .read = read_volume};
