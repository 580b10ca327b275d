// The height at which the fluid's share first falls through a half, going up; or dry ground's.
#include "sim/probes/vertical.h"

static uint32_t aim_level(const Measured *measured, Vec3 *points) {
    return vertical_aim(measured, vertical_of(measured, 0), points);
}

static void read_level(const Measured *measured, double *values) {
    const Engine *engine = measured->engine;
    const bool is_dry = (engine->model.features & WITH_SOIL) && !engine_has(engine, SET_FLUID);
    const Vertical line = vertical_of(measured, 0);
    values[0] = NAN;
    for (uint32_t k = 1; k < measured->sample_count && isnan(values[0]); k++)
        values[0] = vertical_top(measured, line, is_dry ? SAMPLE_SOLID : SAMPLE_FLUID, k);
}

const ProbeMethod level_probe = {"level",           "m", "m", ONE_COLUMN, .aim = aim_level,
                                 .read = read_level};
