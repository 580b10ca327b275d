#include "sim/probes/vertical.h"

#define STEP 0.5 // spacings between the points
enum { MOST_POINTS = 1 << 16 };

Vertical vertical_of(const Measured *measured, double below) {
    const Box box = engine_box(measured->engine, BOX_OF_BODIES);
    double low = INFINITY, high = -INFINITY;
    for (int c = 0; c < 8; c++) {
        const double level = vec3_get(pose_undo(&measured->pose, box_corner(box, c)),
                                      measured->scene->dimensions - 1);
        low = fmin(low, level);
        high = fmax(high, level);
    }
    const double step = STEP * measured->scene->spacing, first = floor((low - below) / step) * step;
    const double count =
        fmin((high + SUPPORT * measured->engine->model.h - first) / step, MOST_POINTS);
    return (Vertical){first, step, high >= low ? (uint32_t)count + 1 : 0};
}

uint32_t vertical_aim(const Measured *measured, Vertical line, Vec3 *points) {
    for (uint32_t k = 0; points && k < line.count; k++)
        points[k] = pose_apply(&measured->pose,
                               vec3_with(measured->probe->at, measured->scene->dimensions - 1,
                                         line.first + k * line.step));
    return line.count;
}

double vertical_top(const Measured *measured, Vertical line, int material, uint32_t k) {
    const double below = filled_share(&measured->samples[k - 1], material);
    const double above = filled_share(&measured->samples[k], material);
    return below >= 0.5 && above < 0.5
               ? line.first + (k - (0.5 - above) / (below - above)) * line.step
               : NAN;
}
