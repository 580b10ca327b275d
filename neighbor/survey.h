// The survey that gives the local skin. Each part is written once, for one particle or one cube.
#ifndef SPUME_NEIGHBOR_SURVEY_H
#define SPUME_NEIGHBOR_SURVEY_H

#include "base/float_bits.h"
#include "neighbor/skin.h"

#define SKIN_STEPS 4096.0F // in a global skin: integers make the mean the same in any order

#define NEARBY_SHARE 0.35F // see drift_of_cube; tuned on dam breaks

// The highest velocity along each axis, and then minus the lowest, as words that rise with them.
enum { BOX_WORDS = 6 };

typedef struct {
    unsigned long long skin_steps, particles; // sums over this rank's particles
    uint32_t widest[MAX_SETS][MAX_SETS];      // the bits of floats that are not negative
} SurveySummary;

// The tables are NULL for a set that the scene lacks.
typedef struct {
    CubeGrid grid;
    SkinRequest request;
    uint32_t *boxes[MAX_SETS];  // [cube][BOX_WORDS]; zeroes where it is empty
    uint32_t *counts[MAX_SETS]; // [cube], of this rank's particles
    CubeDrift *drifts[MAX_SETS];
    float *skins[MAX_SETS][MAX_SETS];
    SurveySummary *summary;
} Survey;

typedef enum { SURVEY_VELOCITIES, SURVEY_DRIFTS, SURVEY_SKINS } SurveyPart;

BEGIN_C
Status survey_on_cpu(Device *device, const Survey *survey, SurveyPart part, Report *report);
Status survey_on_gpu(Device *device, const Survey *survey, SurveyPart part, Report *report);
END_C

// Gives the particle's cube, or UINT32_MAX if it is absent; and the box of its velocity, which
// holds its images' too.
HOST_DEVICE_INLINE uint32_t survey_particle(const Survey *survey, int set, uint32_t i,
                                            uint32_t *box) {
    const SkinSet *of = &survey->request.of[set];
    const Vec3 anchor = of->anchor[i];
    const Vec3 way = of->is_still ? vec3(0, 0, 0) : vec3_sub(anchor, of->position[i]);
    const float per_lead = 1 / (float)survey->request.lead;
    const unsigned mirrored =
        mirrors_near(&survey->request.mirrors, anchor, survey->request.image_reach);
    UNROLL
    for (int a = 0; a < 3; a++) {
        const float velocity = (float)vec3_get(way, a) * per_lead;
        const bool has_image = mirrored >> a & 1;
        box[a] = rising_word(has_image ? fabsf(velocity) : velocity);
        box[3 + a] = rising_word(has_image ? fabsf(velocity) : -velocity);
    }
    return of->group[i] == GROUP_ABSENT ? UINT32_MAX : cube_of(&survey->grid, anchor);
}

// The first cube of each row, layer and place that is next to one cube's, or is its own. Beyond an
// edge that is not periodic, its own stands in.
typedef struct {
    uint32_t along[3][3];
} Adjacent;

HOST_DEVICE_INLINE Adjacent adjacent_to(const CubeGrid *grid, uint32_t cube) {
    Adjacent around;
    uint32_t stride = 1;
    UNROLL
    for (int a = 0; a < 3; a++) {
        const uint32_t last = grid->count[a] - 1, k = cube / stride % grid->count[a];
        around.along[a][0] = stride * k;
        around.along[a][1] = stride * (k > 0 ? k - 1 : grid->periodic[a] ? last : k);
        around.along[a][2] = stride * (k < last ? k + 1 : grid->periodic[a] ? 0 : k);
        stride *= grid->count[a];
    }
    return around;
}

enum { ADJACENT_CUBES = 27 };

HOST_DEVICE_INLINE uint32_t adjacent_cube(const Adjacent *around, int n) {
    return around->along[0][n % 3] + around->along[1][n / 3 % 3] + around->along[2][n / 9];
}

HOST_DEVICE_INLINE float length_of_three(float x, float y, float z) {
    return sqrtf(x * x + y * y + z * z);
}

// Half the diagonal of a box.
HOST_DEVICE_INLINE float box_radius(const uint32_t *box) {
    return 0.5F * length_of_three(float_of_rising(box[0]) + float_of_rising(box[3]),
                                  float_of_rising(box[1]) + float_of_rising(box[4]),
                                  float_of_rising(box[2]) + float_of_rising(box[5]));
}

// The allowance is a ball around the box of the cube's velocities, in which most particles have
// room to speed up. A lone drop has none, and so gets a share of the box of the cubes around.
HOST_DEVICE_INLINE CubeDrift drift_of_cube(const Survey *survey, int set, uint32_t cube) {
    const SkinRequest *request = &survey->request;
    const uint32_t *own = survey->boxes[set] + (size_t)BOX_WORDS * cube;
    CubeDrift drift = {{0, 0, 0}, own[0] ? 0.0F : -1.0F};
    if (!own[0] || request->of[set].is_still)
        return drift;
    const Adjacent around = adjacent_to(&survey->grid, cube);
    uint32_t nearby[BOX_WORDS] = {0};
    UNROLL
    for (int n = 0; n < ADJACENT_CUBES; n++) {
        const uint32_t *box = survey->boxes[set] + (size_t)BOX_WORDS * adjacent_cube(&around, n);
        UNROLL
        for (int k = 0; k < BOX_WORDS; k++)
            nearby[k] = box[k] > nearby[k] ? box[k] : nearby[k];
    }
    UNROLL
    for (int a = 0; a < 3; a++)
        drift.velocity[a] = 0.5F * (float_of_rising(own[a]) - float_of_rising(own[3 + a]));
    const float spread = fmaxf(box_radius(own), NEARBY_SHARE * box_radius(nearby));
    drift.allowance = 0.5F * request->least + request->half_life * spread;
    return drift;
}

// The most that a drift in this cube can differ from one of the other set in a cube next to it.
HOST_DEVICE_INLINE float skin_of_cube(const Survey *survey, int set, int other, uint32_t cube) {
    const SkinRequest *request = &survey->request;
    const CubeDrift own = survey->drifts[set][cube];
    if (own.allowance < 0 || !request->meet[set][other])
        return 0;
    const Adjacent around = adjacent_to(&survey->grid, cube);
    const float lag = request->lag[set][other];
    float skin = 0;
    UNROLL
    for (int n = 0; n < ADJACENT_CUBES; n++) {
        const CubeDrift theirs = survey->drifts[other][adjacent_cube(&around, n)];
        const float *u = own.velocity, *v = theirs.velocity;
        float apart = own.allowance + theirs.allowance +
                      request->half_life * length_of_three(u[0] - v[0], u[1] - v[1], u[2] - v[2]);
        if (lag > 0)
            apart +=
                lag * fminf(length_of_three(u[0], u[1], u[2]), length_of_three(v[0], v[1], v[2]));
        skin = theirs.allowance >= 0 && apart > skin ? apart : skin;
    }
    return fminf(1.0001F * skin, request->global);
}

HOST_DEVICE_INLINE unsigned long long skin_steps(const Survey *survey, float skin) {
    return (unsigned long long)(SKIN_STEPS * skin / survey->request.global);
}

#endif
