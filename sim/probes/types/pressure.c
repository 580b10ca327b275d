// The pressure at a point, or its mean over a sensor's face.
#include "sim/probes/fill.h"
#include "sim/probes/method.h"

#define WET_FILL 0.95 // of the room that walls leave, for a point to count as wholly wet

// A drop of one or two particles is not resolved: its pressure on a wall follows the speed of sound
// that was chosen. This rises from 0 for one to 1 for three, by Kish's effective number of them.
static double resolved_share(const double *of) {
    const double particles = of[SAMPLE_FLUID] * of[SAMPLE_FLUID] / of[SAMPLE_FLUID_SQUARED];
    return fmin(fmax((particles - 1) / 2, 0), 1);
}

static double pressure_at(const Sample *sample) {
    const double *of = sample->of;
    if (!is_wet(sample) && of[SAMPLE_POROUS] > fmax(impermeable_fill(sample), LEAST_FILL))
        return 0; // Its pores hold air.
    if (!is_wet(sample))
        return of[SAMPLE_SOLID_PRESSURE] * per_fill(of[SAMPLE_SOLID] - of[SAMPLE_RIGID]);
    // Like a sensor's face, a point that is partly dry reads the mean over its wet and dry parts.
    const double fill = of[SAMPLE_FLUID], full = WET_FILL * room_for(sample, SAMPLE_FLUID);
    const double wet = fmax(fill < full ? fill / full : 1, of[SAMPLE_INTERIOR] / fill);
    const double pressure = of[SAMPLE_FLUID_PRESSURE] * per_fill(fill) * wet * resolved_share(of);
    // Just above a free surface, the head would go on into suction.
    return pressure < 0 && filled_share(sample, SAMPLE_FLUID) < 0.5 &&
                   of[SAMPLE_INTERIOR] < 0.5 * fill
               ? 0
               : pressure;
}

// A sensor's face is sampled in a cube of points, since its normal is not known beforehand.
typedef struct {
    int side; // points along an edge; an odd number
    uint32_t count;
} Cube;

static Cube cube_for(const Measured *measured) {
    enum { FEWEST = 5, MOST = 13 };
    const double spacings = measured->probe->diameter / measured->scene->spacing;
    const int side = spacings > 0 ? (int)fmin(fmax(spacings, FEWEST), MOST) | 1 : 1;
    return (Cube){side, (uint32_t)pow(side, measured->scene->dimensions)};
}

// In steps between the points, from the middle one.
static Vec3 offset_in(const Measured *measured, Cube cube, uint32_t point) {
    Vec3 offset = {0, 0, 0};
    for (int a = 0, rest = (int)point; a < measured->scene->dimensions; a++, rest /= cube.side)
        offset = vec3_with(offset, a, rest % cube.side - (cube.side - 1) / 2.0);
    return offset;
}

static uint32_t aim_pressure(const Measured *measured, Vec3 *points) {
    const Cube cube = cube_for(measured);
    const double step = measured->probe->diameter / cube.side;
    for (uint32_t k = 0; points && k < cube.count; k++)
        points[k] = pose_apply(&measured->pose, vec3_add_scaled(measured->probe->at, step,
                                                                offset_in(measured, cube, k)));
    return cube.count;
}

// That of the wall or body around the middle points, or 0 where there is none.
static Vec3 normal_of_face(const Measured *measured, Cube cube) {
    Vec3 rise = {0, 0, 0};
    for (uint32_t k = 0; k < cube.count; k++) {
        const Vec3 offset = offset_in(measured, cube, k);
        if (vec3_length(offset) <= cube.side / 2.0)
            rise = vec3_add_scaled(rise, room_for(&measured->samples[k], SAMPLE_FLUID), offset);
    }
    return vec3_scale(rise, vec3_length(rise) > 1e-3 ? 1 / vec3_length(rise) : 0);
}

// The mean over the points in the face, of which the dry ones count as 0. Away from any surface,
// the face is a ball.
static void read_pressure(const Measured *measured, double *values) {
    const Cube cube = cube_for(measured);
    const Vec3 normal = normal_of_face(measured, cube);
    double sum = 0, weights = 0;
    bool is_read = false;
    for (uint32_t k = 0; k < cube.count; k++) {
        const Vec3 offset = offset_in(measured, cube, k);
        const double height = fabs(vec3_dot(offset, normal));
        const double rim =
            cube.side / 2.0 + 0.5 - sqrt(fmax(vec3_dot(offset, offset) - height * height, 0));
        const double weight = fmax(1 - height, 0) * fmin(fmax(rim, 0), 1);
        const double pressure = pressure_at(&measured->samples[k]);
        is_read |= weight > 0 && !isnan(pressure);
        sum += isnan(pressure) ? 0 : weight * pressure;
        weights += weight;
    }
    values[0] = is_read ? sum / weights : NAN;
}

const ProbeMethod pressure_probe = {
    "pressure", "Pa", "Pa", ONE_COLUMN, .aim = aim_pressure, .read = read_pressure};
