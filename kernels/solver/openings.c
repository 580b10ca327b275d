// The host's part in inlets and outlets: it joins the ranks' sums, and adds the particles that the
// lanes ask for.
#include "base/memory.h"
#include "kernels/backend/indexing.h"
#include "kernels/solver/engine.h"

Records engine_records(const State *state, RecordKind kind) {
#define RECORDS(array, count)                                                                      \
    (Records) {                                                                                    \
        (double *)(array), sizeof *(array) / sizeof(double), count                                 \
    }
    const OpeningArrays *arrays = &state->opening;
    return kind == RECORDS_OF_CELLS ? RECORDS(arrays->cells, state->model.opening_cell_count)
           : kind == RECORDS_OF_COLUMNS
               ? RECORDS(arrays->columns, state->model.opening_column_count)
               : RECORDS(arrays->flows, state->model.flow_count);
}

// They are whole numbers that doubles hold exactly, so the ranks' order does not count.
static Status add_up_ranks(Engine *engine, int64_t *on_device, size_t count, Status status,
                           Report *report) {
    Device *device = engine->state.device;
    union {
        int64_t whole;
        double number;
    } *sums = NULL;
    ATTEMPT(status, NEW(sums, count, report));
    ATTEMPT(status, device->ops->download(device, sums, on_device, count * sizeof *sums, report));
    status = ranks_agree(engine->ranks, status, report);
    FOR_EACH (sum, sums, status == STATUS_OK ? count : 0)
        sum->number = (double)sum->whole;
    ATTEMPT(status, ranks_sum(engine->ranks, (double *)sums, count, report));
    FOR_EACH (sum, sums, status == STATUS_OK ? count : 0)
        sum->whole = (int64_t)sum->number;
    ATTEMPT(status, device->ops->upload(device, on_device, sums, count * sizeof *sums, report));
    free(sums);
    return status;
}

Status engine_join_sums(Engine *engine, const Stage *stage, Status status, Report *report) {
    const OpeningArrays *arrays = &engine->state.opening;
    if (!engine->ranks || stage->kind != OVER_RECORDS || stage->records == RECORDS_OF_CELLS)
        return status;
    return stage->records == RECORDS_OF_COLUMNS
               ? add_up_ranks(engine, arrays->sums, opening_sum_count(&engine->model), status,
                              report)
               : add_up_ranks(engine, arrays->flow_sums,
                              (size_t)FLOW_SUMS * engine->model.flow_count, status, report);
}

// The first lanes need the cells' state, which otherwise only a step gives.
static Status prime_cells(Engine *engine, Report *report) {
    FOR_EACH (stage, engine->schedule.stages, engine->schedule.count) {
        if (!stage->primes_cells)
            continue;
        TRY(engine_join_sums(engine, stage, STATUS_OK, report));
        stage->rate = EACH_RENEWAL; // A step's stages do nothing while the clock is halted.
        const Status status = engine_run(engine, stage, engine_rows_of(engine, stage), report);
        stage->rate = EACH_STEP;
        TRY(status);
    }
    return STATUS_OK;
}

// `words` has room for the lanes' ends and for the count of the particles that were removed.
static Status join_survey(Engine *engine, uint32_t *words, Report *report) {
    Device *device = engine->state.device;
    const size_t cells = engine->model.opening_cell_count, first = engine->ranks ? 0 : cells;
    uint32_t *ends = engine->state.opening.lane_ends;
    TRY(device->ops->download(device, words + first, ends + first,
                              (cells + 1 - first) * sizeof *words, report));
    double removed = words[cells];
    TRY(ranks_sum(engine->ranks, &removed, 1, report));
    engine->sets[SET_FLUID].in_all -= (uint32_t)removed;
    if (!engine->ranks)
        return STATUS_OK;
    TRY(ranks_max_words(engine->ranks, words, cells, report));
    return device->ops->upload(device, ends, words, cells * sizeof *words, report);
}

// Appends particles that are zero in all but their ids, which count on from `first_id`.
static Status append(Engine *engine, uint32_t first_id, uint32_t count, Report *report) {
    State *state = &engine->state;
    Device *device = state->device;
    const uint32_t first = state->first_new = state->present[SET_FLUID];
    TRY(engine_reserve(engine, SET_FLUID, first + count, report));
    state->present[SET_FLUID] += count;
    engine->sets[SET_FLUID].owned.count += count;
    for (Field f = 0; f < FIELD_COUNT; f++) {
        const size_t bytes = field_bytes(f, engine->model.double_precision);
        char *data = state->of[SET_FLUID].field[f];
        if (data)
            TRY(device->ops->fill(device, data + first * bytes, 0, count * bytes, report));
    }
    const Assignment ids = {.count = count,
                            .to = (uint32_t *)state->of[SET_FLUID].field[FIELD_ID] + first,
                            .base = first_id,
                            .step = 1};
    return indexer_for(device)->assign(device, &ids, report);
}

// Ids follow the order of the lanes. Each rank makes an equal share, which then goes to its owners.
static Status add_particles(Engine *engine, const Stage *stage, const uint32_t *items,
                            uint32_t total, Report *report) {
    const int own = ranks_own(engine->ranks), ranks = ranks_count(engine->ranks);
    const uint32_t first = (uint32_t)partition_start(total, own, ranks);
    const uint32_t count = (uint32_t)partition_start(total, own + 1, ranks) - first;
    TRY(engine_check_ids(engine, total, report));
    if (count > 0) {
        TRY(append(engine, engine->next_id + first, count, report));
        TRY(buffer_set(engine->state.device, &engine->question, items + first,
                       count * sizeof *items, report));
        TRY(engine_run(engine, stage, (Rows){engine->question.data, count}, report));
    }
    engine->next_id += total;
    engine->sets[SET_FLUID].in_all += total;
    return engine_adopt_reductions(engine, report);
}

static Status fill_lanes(Engine *engine, const Stage *stage, uint32_t *additions, Report *report) {
    Device *device = engine->state.device;
    const uint32_t cells = engine->model.opening_cell_count;
    uint32_t *items = NULL, total = 0;
    TRY(device->ops->download(device, additions, engine->state.opening.lane_additions,
                              cells * sizeof *additions, report));
    FOR_EACH (count, additions, cells)
        total += *count;
    TRY(NEW(items, total, report));
    for (uint32_t lane = 0, next = 0; lane < cells; lane++)
        for (uint32_t turn = 0; turn < additions[lane]; turn++)
            items[next++] = lane * MOST_IN_A_LANE + turn;
    const Status status = add_particles(engine, stage, items, total, report);
    free(items);
    return status;
}

static Status run_renewal(Engine *engine, uint32_t *words, Report *report) {
    Device *device = engine->state.device;
    TRY(device->ops->fill(device, engine->state.opening.lane_ends, 0,
                          (engine->model.opening_cell_count + 1) * sizeof *words, report));
    FOR_EACH (stage, engine->schedule.stages, engine->schedule.count) {
        if (stage->rate != EACH_RENEWAL)
            continue;
        TRY(stage->kind == OVER_NEWCOMERS
                ? fill_lanes(engine, stage, words, report)
                : engine_run(engine, stage, engine_rows_of(engine, stage), report));
        if (stage->kind == OVER_PARTICLES)
            TRY(join_survey(engine, words, report));
    }
    return STATUS_OK;
}

#define HEADROOM 0.35        // of what is held: for thicker lists, a frame and a checkpoint
#define BYTES_FOR_A_LANE 6e3 // that a renewal may add, with its particles' lists
#define LEAST_HEADROOM 16e6  // bytes
#define GROWTH_BETWEEN_TRIALS 1.03

// A list build that fails leaves no state to save. So a run that is still filling stops before the
// one that might.
Status engine_check_room(Engine *engine, Report *report) {
    Device *device = engine->state.device;
    const double held = (double)device->bytes;
    const double more =
        HEADROOM * held + BYTES_FOR_A_LANE * engine->model.opening_cell_count + LEAST_HEADROOM;
    double is_full = 0;
    if (engine->list_builds > 0 && held > GROWTH_BETWEEN_TRIALS * engine->bytes_at_trial) {
        void *trial = NULL;
        is_full = (engine->most_bytes > 0 && held + more > engine->most_bytes) ||
                  device->ops->allocate(device, &trial, (size_t)more, &(Report){0}) != STATUS_OK;
        if (trial)
            device->ops->release(device, trial);
        engine->bytes_at_trial = is_full > 0 ? 0 : held;
    }
    TRY(ranks_max(engine->ranks, &is_full, 1, report));
    engine->is_out_of_room = is_full > 0;
    return is_full == 0
               ? STATUS_OK
               : fail(report, STATUS_RESOURCE,
                      "at t = %g s the scene holds %u particles, and the %s has no memory for more",
                      engine->clock.time, engine_body_particles(engine),
                      device->is_gpu ? "GPU" : "machine");
}

Status engine_renew_lanes(Engine *engine, Report *report) {
    if (!(engine->model.features & WITH_OPENINGS))
        return STATUS_OK;
    if (engine->list_builds == 0)
        TRY(prime_cells(engine, report));
    uint32_t *words = NULL;
    TRY(NEW(words, engine->model.opening_cell_count + 1, report));
    const Status status = run_renewal(engine, words, report);
    free(words);
    return status;
}

Status engine_read_records(Engine *engine, RecordKind kind, void *to, Report *report) {
    Device *device = engine->state.device;
    const Records records = engine_records(&engine->state, kind);
    const size_t bytes = records.count * records.width * sizeof(double);
    return bytes > 0 ? device->ops->download(device, to, records.numbers, bytes, report)
                     : STATUS_OK;
}

Status engine_count_crossings(Engine *engine, Totals *totals, Report *report) {
    ColumnState *columns = NULL;
    TRY(NEW(columns, engine->model.opening_column_count, report));
    const Status status = engine_read_records(engine, RECORDS_OF_COLUMNS, columns, report);
    FOR_EACH (column, columns, engine->model.opening_column_count) {
        totals->of[TOTAL_ENTERED] += column->entered;
        totals->of[TOTAL_LEFT] += column->left;
    }
    free(columns);
    return status;
}
