// The highest point of a wall that connected water wets.
//
// The wet points of the shore fall into patches. The largest that touches the wall is the sea's,
// and the others are spray and puddles.
#include "sim/probes/fill.h"
#include "sim/probes/method.h"

// A film of one layer fills 0.66 of the room at its middle, and a lone particle 0.33 or less.
#define WET_SHARE 0.5
// A patch is no splash if it lies under three layers somewhere, or is this many spacings across.
#define DEEP_INTERIOR 0.5
#define LEAST_PATCH 12

enum { IS_DEEP = 1, IS_TAKEN = 2 };

// Around the bodies; nothing beyond it can be wet.
static Box reach_of(const Measured *measured) {
    const Box box = engine_box(measured->engine, BOX_OF_BODIES);
    const double margin = 2 * measured->scene->spacing;
    Box reach = {vec3_add_scaled(box.low, -margin, vec3(1, 1, 1)),
                 vec3_add_scaled(box.high, margin, vec3(1, 1, 1))};
    for (int a = 0; a < 3; a++)
        if (measured->scene->periodic[a])
            reach = (Box){vec3_with(reach.low, a, -INFINITY), vec3_with(reach.high, a, INFINITY)};
    return reach;
}

static Vec3 place_of(const Measured *measured, uint32_t point) {
    return pose_apply(&measured->pose, measured->shore->points[point].at);
}

static bool is_within(const Box *box, Vec3 at) {
    return vec3_largest(vec3_max(vec3_sub(box->low, at), vec3_sub(at, box->high))) <= 0;
}

static uint32_t aim_runup(const Measured *measured, Vec3 *points) {
    const Box reach = reach_of(measured);
    uint32_t count = 0;
    for (uint32_t k = 0; k < measured->shore->count; k++) {
        const Vec3 at = place_of(measured, k);
        if (!is_within(&reach, at))
            continue;
        if (points)
            points[count] = at;
        count++;
    }
    return count;
}

static void take_samples(const Measured *measured) {
    const Shore *shore = measured->shore;
    const Box reach = reach_of(measured);
    const Sample dry = {{0}}, *next = measured->samples;
    for (uint32_t k = 0; k < shore->count; k++) {
        const Sample *sample = is_within(&reach, place_of(measured, k)) ? next++ : &dry;
        shore->shares[k] = filled_share(sample, SAMPLE_FLUID);
        shore->marks[k] =
            sample->of[SAMPLE_INTERIOR] > DEEP_INTERIOR * sample->of[SAMPLE_FLUID] ? IS_DEEP : 0;
    }
}

typedef struct {
    uint32_t size;
    bool is_deep;
    double top; // on the probe's wall
} Patch;

// Its edge lies between a wet point and a dry one, where the share passes WET_SHARE.
static Patch flood_from(const Measured *measured, uint32_t first) {
    const Shore *shore = measured->shore;
    const int up = measured->scene->dimensions - 1;
    Patch patch = {0, false, -INFINITY};
    uint32_t count = 0;
    shore->waiting[count++] = first;
    shore->marks[first] |= IS_TAKEN;
    while (count > 0) {
        const uint32_t point = shore->waiting[--count];
        const double height = vec3_get(place_of(measured, point), up), share = shore->shares[point];
        const bool is_own = shore->points[point].is_own;
        patch.size++;
        patch.is_deep |= shore->marks[point] & IS_DEEP;
        patch.top = is_own ? fmax(patch.top, height) : patch.top;
        for (size_t n = shore->starts[point]; n < shore->starts[point + 1]; n++) {
            const uint32_t other = shore->neighbors[n];
            if (shore->shares[other] >= WET_SHARE && !(shore->marks[other] & IS_TAKEN)) {
                shore->marks[other] |= IS_TAKEN;
                shore->waiting[count++] = other;
            } else if (shore->shares[other] < WET_SHARE && is_own) {
                const double rise = vec3_get(place_of(measured, other), up) - height;
                patch.top = fmax(patch.top, height + rise * (share - WET_SHARE) /
                                                         (share - shore->shares[other]));
            }
        }
    }
    return patch;
}

static void read_runup(const Measured *measured, double *values) {
    const Shore *shore = measured->shore;
    const int up = measured->scene->dimensions - 1;
    take_samples(measured);
    Patch sea = {0, false, NAN};
    double crest = -INFINITY;
    for (uint32_t k = 0; k < shore->count; k++) {
        if (!shore->points[k].is_own)
            continue;
        crest = fmax(crest, vec3_get(pose_apply(&measured->pose, shore->points[k].surface), up));
        if (!(shore->shares[k] >= WET_SHARE) || (shore->marks[k] & IS_TAKEN))
            continue;
        const Patch patch = flood_from(measured, k);
        if ((patch.is_deep || patch.size >= pow(LEAST_PATCH, up)) &&
            (patch.size > sea.size || (patch.size == sea.size && patch.top > sea.top)))
            sea = patch;
    }
    values[0] = sea.top > crest ? crest : sea.top;
}

const ProbeMethod runup_probe = {"run-up",          "m", "m", ONE_COLUMN, .aim = aim_runup,
                                 .read = read_runup};
