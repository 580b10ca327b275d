// The local skin's survey on the host. Its atomics are maxima and sums of integers.
#include "neighbor/survey.h"

enum { PARTICLES_PER_TASK = 1024, CUBES_PER_TASK = 256 };

static void raise_word(uint32_t *word, uint32_t value) {
    uint32_t former = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (value > former && !__atomic_compare_exchange_n(word, &former, value, true,
                                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        ;
}

// Consecutive particles that share a cube.
typedef struct {
    uint32_t cube, count, box[BOX_WORDS];
} CubeRun;

static void add_run(const Survey *survey, int set, const CubeRun *run) {
    if (run->cube == UINT32_MAX)
        return;
    for (size_t k = 0; k < BOX_WORDS; k++)
        raise_word(survey->boxes[set] + (size_t)BOX_WORDS * run->cube + k, run->box[k]);
    if (survey->request.meet[set][set])
        __atomic_fetch_add(survey->counts[set] + run->cube, run->count, __ATOMIC_RELAXED);
}

static void enclose_velocities(const Survey *survey, int set) {
    const uint32_t count = survey->request.of[set].count;
    CubeRun run = {.cube = UINT32_MAX};
#pragma omp for schedule(static, PARTICLES_PER_TASK) nowait
    for (uint32_t i = 0; i < count; i++) {
        uint32_t box[BOX_WORDS];
        const uint32_t cube = survey_particle(survey, set, i, box);
        if (cube != run.cube) {
            add_run(survey, set, &run);
            run = (CubeRun){.cube = cube};
        }
        run.count++;
        for (int k = 0; k < BOX_WORDS; k++)
            run.box[k] = box[k] > run.box[k] ? box[k] : run.box[k];
    }
    add_run(survey, set, &run);
}

static void give_drifts(const Survey *survey, int set) {
#pragma omp for schedule(static, CUBES_PER_TASK) nowait
    for (uint32_t cube = 0; cube < cube_count(&survey->grid); cube++)
        survey->drifts[set][cube] = drift_of_cube(survey, set, cube);
}

static void give_skins(const Survey *survey, int set, int other) {
    unsigned long long steps = 0, particles = 0;
    float widest = 0;
#pragma omp for schedule(static, CUBES_PER_TASK) nowait
    for (uint32_t cube = 0; cube < cube_count(&survey->grid); cube++) {
        const float skin = survey->skins[set][other][cube] = skin_of_cube(survey, set, other, cube);
        const uint32_t count = set == other ? survey->counts[set][cube] : 0;
        widest = skin > widest ? skin : widest;
        steps += count * skin_steps(survey, skin);
        particles += count;
    }
    raise_word(&survey->summary->widest[set][other], bits_of_float(widest));
    __atomic_fetch_add(&survey->summary->skin_steps, steps, __ATOMIC_RELAXED);
    __atomic_fetch_add(&survey->summary->particles, particles, __ATOMIC_RELAXED);
}

Status survey_on_cpu(Device *device, const Survey *survey, SurveyPart part, Report *report) {
    (void)report;
#pragma omp parallel num_threads(device->threads)
    for (int set = 0; set < MAX_SETS; set++) {
        if (survey->drifts[set] && part == SURVEY_VELOCITIES)
            enclose_velocities(survey, set);
        if (survey->drifts[set] && part == SURVEY_DRIFTS)
            give_drifts(survey, set);
        for (int other = 0; other < MAX_SETS && part == SURVEY_SKINS; other++)
            if (survey->drifts[set] && survey->drifts[other])
                give_skins(survey, set, other);
    }
    return STATUS_OK;
}
