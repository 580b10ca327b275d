// Plans the cubes, and runs the parts of their survey on the CPU or in CUDA.
#include "base/memory.h"
#include "neighbor/survey.h"

// So that the outermost cubes, which take in all the walls beyond, are next to no body.
enum { GUARD_CUBES = 2 };

static double cubes_along(const Space *space, Box box, double size, int a) {
    if (a >= space->dimensions)
        return 1;
    return space->periodic[a] ? fmax(floor(vec3_get(space->period, a) / size), 1)
                              : floor(vec3_get(box_size(box), a) / size) + 1 + 2 * GUARD_CUBES;
}

CubeGrid cube_grid_plan(const Space *space, Box box, double size, uint32_t most) {
    while (cubes_along(space, box, size, 0) * cubes_along(space, box, size, 1) *
               cubes_along(space, box, size, 2) >
           most)
        size *= 1.05;
    CubeGrid grid = {0};
    for (int a = 0; a < 3; a++) {
        grid.count[a] = (uint32_t)cubes_along(space, box, size, a);
        grid.periodic[a] = space->periodic[a];
        grid.origin[a] = vec3_get(box.low, a) - GUARD_CUBES * size;
        grid.per_size[a] = grid.periodic[a] ? grid.count[a] / vec3_get(space->period, a) : 1 / size;
    }
    return grid;
}

static size_t survey_bytes(const LocalSkin *skin) {
    return sizeof(SurveySummary) +
           local_skin_drift_count(skin) * (BOX_WORDS + 1) * sizeof(uint32_t);
}

Status local_skin_reserve(Device *device, LocalSkin *skin, Report *report) {
    const size_t drifts = local_skin_drift_count(skin);
    const size_t bytes[] = {drifts * sizeof(CubeDrift),
                            drifts * sets_before(skin->sets, MAX_SETS) * sizeof(float)};
    Buffer *const buffers[] = {&skin->drifts, &skin->skins};
    for (size_t k = 0; k < COUNT_OF(buffers); k++)
        TRY(buffer_reserve(device, buffers[k], bytes[k], bytes[k] / 4, report));
    return STATUS_OK;
}

static uint32_t *all_boxes(const Survey *survey) {
    return (uint32_t *)(survey->summary + 1);
}

static Status survey_begin(Device *device, Survey *survey, const LocalSkin *skin,
                           const SkinRequest *request, Report *report) {
    TRY(buffer_reserve(device, request->scratch, survey_bytes(skin), 0, report));
    *survey = (Survey){skin->grid, *request, .summary = request->scratch->data};
    for (int set = 0; set < MAX_SETS; set++) {
        survey->drifts[set] = local_skin_drifts(skin, set);
        if (!survey->drifts[set])
            continue;
        const size_t first = sets_before(skin->sets, set) * cube_count(&skin->grid);
        survey->boxes[set] = all_boxes(survey) + BOX_WORDS * first;
        survey->counts[set] = all_boxes(survey) + BOX_WORDS * local_skin_drift_count(skin) + first;
        for (int other = 0; other < MAX_SETS; other++)
            survey->skins[set][other] = local_skin_table(skin, set, other);
    }
    return device->ops->fill(device, request->scratch->data, 0, survey_bytes(skin), report);
}

static Status survey_run(Device *device, const Survey *survey, SurveyPart part, Report *report) {
#if SPUME_CUDA
    if (device->is_gpu)
        return survey_on_gpu(device, survey, part, report);
#endif
    return survey_on_cpu(device, survey, part, report);
}

static Status join_boxes(Device *device, Ranks *ranks, const LocalSkin *skin, const Survey *survey,
                         Report *report) {
    const size_t count = BOX_WORDS * local_skin_drift_count(skin), bytes = count * sizeof(uint32_t);
    if (!device->is_gpu)
        return ranks_max_words(ranks, all_boxes(survey), count, report);
    uint32_t *words = NULL;
    TRY(NEW(words, count, report));
    Status status = device->ops->download(device, words, all_boxes(survey), bytes, report);
    if (status == STATUS_OK)
        status = ranks_max_words(ranks, words, count, report);
    if (status == STATUS_OK)
        status = device->ops->upload(device, all_boxes(survey), words, bytes, report);
    free(words);
    return status;
}

static Status give_skins(Device *device, LocalSkin *skin, const Survey *survey,
                         SurveySummary *summary, Report *report) {
    TRY(survey_run(device, survey, SURVEY_SKINS, report));
    TRY(device->ops->download(device, summary, survey->summary, sizeof *summary, report));
    memcpy(skin->widest, summary->widest, sizeof skin->widest);
    return STATUS_OK;
}

Status local_skin_survey(Device *device, Ranks *ranks, LocalSkin *skin, const SkinRequest *request,
                         double *mean, Report *report) {
    Survey survey;
    SurveySummary summary;
    TRY(local_skin_reserve(device, skin, report));
    TRY(survey_begin(device, &survey, skin, request, report));
    TRY(survey_run(device, &survey, SURVEY_VELOCITIES, report));
    if (ranks)
        TRY(join_boxes(device, ranks, skin, &survey, report));
    TRY(survey_run(device, &survey, SURVEY_DRIFTS, report));
    TRY(give_skins(device, skin, &survey, &summary, report));
    double sums[] = {(double)summary.skin_steps, (double)summary.particles};
    TRY(ranks_sum(ranks, sums, COUNT_OF(sums), report));
    *mean = request->global / SKIN_STEPS * sums[0] / fmax(sums[1], 1);
    return STATUS_OK;
}

Status local_skin_restore(Device *device, LocalSkin *skin, const SkinRequest *request,
                          Report *report) {
    Survey survey;
    SurveySummary summary;
    TRY(survey_begin(device, &survey, skin, request, report));
    return give_skins(device, skin, &survey, &summary, report);
}

void local_skin_free(Device *device, LocalSkin *skin) {
    buffer_release(device, &skin->drifts);
    buffer_release(device, &skin->skins);
}
