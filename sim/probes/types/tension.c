// The tension at the two ends of a line.
#include "sim/probes/method.h"

static void read_tension(const Measured *measured, double *values) {
    for (int side = 0; side < 2; side++)
        values[side] = vec3_length(measured->line->pulls[side]);
}

const ProbeMethod tension_probe = {"tension",
                                   "N",
                                   "N/m",
                                   .planar_columns = {".from", ".to"},
                                   .columns = {".from", ".to"},
                                   .read = read_tension};
