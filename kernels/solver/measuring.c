// What probes and totals ask of an engine.
#include "base/memory.h"
#include "kernels/solver/images.h"

Status engine_sample(Engine *engine, const Vec3 *points, uint32_t count, Sample *samples,
                     Report *report) {
    if (count == 0)
        return STATUS_OK;
    Device *device = engine->state.device;
    const Reductions *reductions = &engine->clock.reductions;
    double strayed = 0;
    for (int k = 0; k < 6; k++)
        strayed = fmax(strayed, reductions->of[BOX_OF_DRIFT + k]);
    const double reach = SUPPORT * engine->model.h + sqrt(3) * strayed +
                         reductions_root(reductions, MAX_SPEED_SQUARED) * engine->clock.dt;
    const size_t asked = count * sizeof *points, answered = count * sizeof *samples;
    TRY(buffer_reserve(device, &engine->question, asked, asked, report));
    TRY(buffer_reserve(device, &engine->answer, answered, answered, report));
    TRY(buffer_set(device, &engine->question, points, asked, report));
    TRY(engine_show_images(engine, report));
    TRY(engine->driver->measure.sample(&engine->state, engine->question.data, count, reach,
                                       engine->answer.data, report));
    TRY(engine_hide_images(engine, report));
    TRY(device->ops->download(device, samples, engine->answer.data, answered, report));
    return ranks_sum(engine->ranks, samples->of, (size_t)count * SAMPLE_SUMS, report);
}

static int compare_partials(const void *first, const void *second) {
    const PartialTotals *a = first, *b = second;
    return a->slot != b->slot ? (a->slot > b->slot) - (a->slot < b->slot)
                              : (a->run > b->run) - (a->run < b->run);
}

// The count follows the slots on the device. The partials' buffer grows until it holds them all.
static Status collect_partials(Engine *engine, TotalsRequest *request, uint32_t *count,
                               Report *report) {
    Device *device = engine->state.device;
    const size_t parts = engine->model.part_count + engine->model.grip_count;
    TRY(buffer_set(device, &engine->question, request->slots, (parts + 1) * sizeof(uint32_t),
                   report));
    request->slots = engine->question.data;
    request->count = (uint32_t *)engine->question.data + parts;
    for (;;) {
        request->partials = engine->answer.data;
        request->capacity =
            (uint32_t)fmin((double)engine->answer.bytes / sizeof(PartialTotals), INT32_MAX);
        TRY(engine->driver->measure.totals(&engine->state, request, report));
        TRY(device->ops->download(device, count, request->count, sizeof *count, report));
        if (*count <= request->capacity)
            return STATUS_OK;
        const size_t bytes = *count * sizeof(PartialTotals);
        TRY(buffer_reserve(device, &engine->answer, bytes, bytes / 4, report));
        TRY(device->ops->fill(device, request->count, 0, sizeof *count, report));
    }
}

static Status join_totals(Ranks *ranks, Totals *totals, uint32_t count, Report *report) {
    Totals *maxima = NULL;
    if (!ranks)
        return STATUS_OK;
    TRY(NEW(maxima, count, report));
    for (uint32_t k = 0; k < count; k++) {
        maxima[k] = totals[k];
        for (int t = TOTAL_SUMS; t < TOTAL_COUNT; t++)
            totals[k].of[t] = 0;
    }
    Status status = ranks_sum(ranks, (double *)totals, (size_t)count * TOTAL_COUNT, report);
    ATTEMPT(status, ranks_max(ranks, (double *)maxima, (size_t)count * TOTAL_COUNT, report));
    for (uint32_t k = 0; k < count; k++)
        for (int t = TOTAL_SUMS; t < TOTAL_COUNT; t++)
            totals[k].of[t] = maxima[k].of[t];
    free(maxima);
    return status;
}

// The partials come in any order, and are added in that of their runs.
static Status sum_slots(Engine *engine, TotalsRequest request, Totals *totals, Report *report) {
    Device *device = engine->state.device;
    uint32_t count = 0;
    PartialTotals *partials = NULL;
    if ((request.sets & OF_WALL) && request.force.span != ROUGH_IMPULSE)
        TRY(engine_meet_demand(engine, report));
    TRY(collect_partials(engine, &request, &count, report));
    TRY(NEW(partials, count, report));
    const Status status = count > 0 ? device->ops->download(device, partials, request.partials,
                                                            count * sizeof *partials, report)
                                    : STATUS_OK;
    qsort(partials, count, sizeof *partials, compare_partials);
    FOR_EACH (own, totals, request.slot_count)
        *own = totals_empty();
    FOR_EACH (partial, partials, status == STATUS_OK ? count : 0)
        totals[partial->slot] = totals_merge(totals[partial->slot], &partial->totals);
    free(partials);
    TRY(status);
    return join_totals(engine->ranks, totals, request.slot_count, report);
}

Status engine_totals_of_parts(Engine *engine, const int *parts, uint32_t count, ForceQuery force,
                              Totals *totals, Report *report) {
    const SolverModel *model = &engine->model;
    if (count == 0)
        return STATUS_OK;
    uint32_t *slots = NULL;
    TRY(NEW(slots, (size_t)model->part_count + model->grip_count + 1, report));
    const bool of_all = parts[0] == ALL_BODIES;
    TotalsRequest request = {.slots = slots,
                             .first_grip = model->part_count,
                             .force = force,
                             .slot_count = count,
                             .sets = of_all ? OF_BODY : 0};
    for (uint32_t p = 0; p < model->part_count + model->grip_count; p++)
        slots[p] = of_all && p < model->part_count && model->parts[p].set != SET_WALL ? 0 : NO_SLOT;
    for (uint32_t k = 0; k < count && !of_all; k++) {
        const SetId set =
            parts[k] < (int)model->part_count ? model->parts[parts[k]].set : SET_SOLID;
        slots[parts[k]] = k;
        request.sets |= set == SET_WALL && (model->features & WITH_LOADS) ? OF_ALL : 1U << set;
    }
    const Status status = sum_slots(engine, request, totals, report);
    free(slots);
    return status;
}

Status engine_totals(Engine *engine, int part, Totals *totals, Report *report) {
    TRY(engine_totals_of_parts(engine, &part, 1, (ForceQuery){BY_ALL, FORCE_NOW}, totals, report));
    return part == ALL_BODIES ? engine_count_crossings(engine, totals, report) : STATUS_OK;
}

Status engine_clear_impulses(Engine *engine, Report *report) {
    Device *device = engine->state.device;
    for (SetId set = 0; set < SET_COUNT; set++)
        for (int k = 0; k < 2; k++) {
            const Buffer *field =
                &engine->sets[set].fields[k ? FIELD_IMPULSES : FIELD_WALL_IMPULSE];
            if (field->data)
                TRY(device->ops->fill(device, field->data, 0, field->bytes, report));
        }
    const size_t bytes = engine->model.joint_count * sizeof(Vec6);
    return bytes > 0 ? device->ops->fill(device, engine->state.joints.impulses, 0, bytes, report)
                     : STATUS_OK;
}

Status engine_read(Engine *engine, void *to, const void *array, size_t bytes, Report *report) {
    Device *device = engine->state.device;
    return bytes > 0 ? device->ops->download(device, to, array, bytes, report) : STATUS_OK;
}

Status engine_rigid_states(Engine *engine, RigidState *states, Report *report) {
    return ENGINE_READ(engine, states, rigid.states, engine->model.rigid_count, report);
}

Status engine_locate(Engine *engine, const uint32_t *ids, uint32_t count, Located *places,
                     Report *report) {
    if (count == 0)
        return STATUS_OK;
    Device *device = engine->state.device;
    const size_t numbers = count * sizeof *places / sizeof(double);
    FOR_EACH (number, (double *)places, numbers)
        *number = -INFINITY;
    TRY(buffer_set(device, &engine->question, ids, count * sizeof *ids, report));
    TRY(buffer_set(device, &engine->answer, places, count * sizeof *places, report));
    TRY(engine->driver->measure.locate(&engine->state, engine->question.data, count,
                                       engine->answer.data, report));
    TRY(device->ops->download(device, places, engine->answer.data, count * sizeof *places, report));
    TRY(ranks_max(engine->ranks, (double *)places, numbers, report));
    FOR_EACH (number, (double *)places, numbers)
        *number = *number > -INFINITY ? *number : NAN;
    return STATUS_OK;
}
