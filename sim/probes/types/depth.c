// The wet length of a vertical, as a wire gauge reads it.
#include "sim/probes/vertical.h"

static Vertical line_of(const Measured *measured) {
    return vertical_of(measured, SUPPORT * measured->engine->model.h);
}

static uint32_t aim_depth(const Measured *measured, Vec3 *points) {
    return vertical_aim(measured, line_of(measured), points);
}

// The kernel spreads some of the fluid into the floor, and the sum along the line takes that back.
// What it spreads into a wall beside the line is made up for by the most room that is left nearby.
static void read_depth(const Measured *measured, double *values) {
    const Vertical line = line_of(measured);
    const uint32_t reach = (uint32_t)ceil(2 * SUPPORT * measured->engine->model.h / line.step);
    values[0] = 0;
    for (uint32_t k = 0; k < line.count; k++) {
        const double fluid = measured->samples[k].of[SAMPLE_FLUID];
        double room = 0.25; // of a corner
        for (uint32_t n = k > reach ? k - reach : 0; fluid > 0 && n < line.count && n <= k + reach;
             n++)
            room = fmax(room, room_for(&measured->samples[n], SAMPLE_FLUID));
        values[0] += line.step * fluid / room;
    }
}

const ProbeMethod depth_probe = {"depth",           "m", "m", ONE_COLUMN, .aim = aim_depth,
                                 .read = read_depth};
