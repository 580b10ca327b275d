// A step on several ranks. Each pass takes the border first, and the interior while that is sent.
//
// The others wait for a rank's messages until the next vote. So a rank that fails between two votes
// skips its work, but still sends and receives.
#include "kernels/share/share.h"

#define ATTEMPT(status, call) ((status) = (status) == STATUS_OK ? (call) : (status))

// A transport moves only while it is called, so the host takes the interior in pieces.
enum { CPU_PIECES = 8, FEWEST_IN_A_PIECE = 2048 };

static Parcel parcel_after(const Engine *engine, Pass pass) {
    Parcel parcel = {0};
    const FieldSet fields = pass_publishes(&engine->model, pass);
    parcel_add_fields(&parcel, &engine->state, pass_info(pass)->kind, fields);
    if (fields & FIELD_BIT(FIELD_REBOUND))
        parcel_add(&parcel, engine->share->aims.data, sizeof(uint32_t));
    return parcel;
}

size_t share_record_bytes(const Engine *engine, Class kind) {
    size_t most = 0;
    for (Pass pass = 0; pass < STEP_PASSES; pass++) {
        const size_t bytes = parcel_after(engine, pass).record_bytes;
        most = pass_info(pass)->kind == kind && bytes > most ? bytes : most;
    }
    return most;
}

static Status retag(Engine *engine, Pass pass, bool has_arrived, Report *report) {
    const Share *share = engine->share;
    const Holding *holding = &share->of[CLASS_FLUID];
    if (!(pass_publishes(&engine->model, pass) & FIELD_BIT(FIELD_REBOUND)))
        return STATUS_OK;
    const Retagging retagging = {has_arrived ? (Rows){holding->in.index.data, holding->in.count}
                                             : (Rows){holding->rows.data, holding->border},
                                 share->aims.data, share->addresses.data, share->first_address,
                                 has_arrived};
    return engine->driver->retag(&engine->state, &retagging, report);
}

static Status run_in_pieces(Engine *engine, Pass pass, Rows rows, Report *report) {
    Ranks *ranks = engine->share->ranks;
    const uint32_t fewest = FEWEST_IN_A_PIECE * (uint32_t)engine->state.device->threads;
    const int pieces = (int)fmin(rows.count / fewest + 1, CPU_PIECES); // NOLINT: whole pieces
    for (int k = 0; k < pieces; k++) {
        const uint32_t begin = (uint32_t)share_start(rows.count, k, pieces);
        const uint32_t end = (uint32_t)share_start(rows.count, k + 1, pieces);
        TRY(engine_pass_over(engine, pass, (Rows){rows.index + begin, end - begin}, report));
        ranks->transport->nudge(ranks);
    }
    return STATUS_OK;
}

// Gives the halos what the pass has written, and meanwhile runs it over `interior`.
static Status publish(Engine *engine, Pass pass, Rows interior, Status status, Report *report) {
    const Holding *holding = &engine->share->of[pass_info(pass)->kind];
    const bool queues = engine->state.device->is_gpu;
    Parcel parcel = parcel_after(engine, pass);
    ATTEMPT(status, stage_begins(engine, STAGE_HALO, report));
    ATTEMPT(status, retag(engine, pass, false, report));
    status = share_pack(engine, holding, &parcel, status, report);
    if (queues)
        ATTEMPT(status, engine_pass_over(engine, pass, interior, report));
    status = share_post(engine, holding, &parcel, status, report);
    if (!queues && interior.count > 0)
        ATTEMPT(status, run_in_pieces(engine, pass, interior, report));
    status = share_unpack(engine, holding, &parcel, status, report);
    engine->share->facts.step_bytes += (double)holding->out.count * parcel.record_bytes;
    ATTEMPT(status, retag(engine, pass, true, report));
    return ATTEMPT(status, stage_ends(engine, STAGE_HALO, report));
}

// Rigid particles get their velocities only once all ranks have summed their burdens.
static Status move_rigid(Engine *engine, Status status, Report *report) {
    Share *share = engine->share;
    State *state = &engine->state;
    Device *device = state->device;
    const size_t bytes = state->chunk_count * sizeof(Burden);
    ATTEMPT(status, stage_begins(engine, STAGE_RIGID, report));
    ATTEMPT(status, engine->driver->sum_burdens(state, report));
    ATTEMPT(status,
            device->ops->download(device, share->burdens, state->chunk_burdens, bytes, report));
    TRY(ranks_agree(share->ranks, status, report));
    share->ranks->transport->reduce(share->ranks, share->burdens, bytes / sizeof(double),
                                    REDUCE_SUM);
    status = device->ops->upload(device, state->chunk_burdens, share->burdens, bytes, report);
    ATTEMPT(status, engine->driver->move_rigid(state, share_rows(share, CLASS_SOLID), report));
    return ATTEMPT(status, stage_ends(engine, STAGE_RIGID, report));
}

// A timed stage overlaps with nothing.
static Status take_pass(Engine *engine, Pass pass, Status status, Report *report) {
    const Class kind = pass_info(pass)->kind;
    const Rows rows = share_rows(engine->share, kind);
    const bool moves_rigid = pass == PASS_SOLID_STRESS && engine->model.rigid_count > 0;
    const bool publishes = pass_publishes(&engine->model, pass) != 0;
    const uint32_t first =
        publishes && !moves_rigid && !engine->times ? engine->share->of[kind].border : rows.count;
    ATTEMPT(status, stage_begins(engine, (int)pass, report));
    ATTEMPT(status, engine_pass_over(engine, pass, (Rows){rows.index, first}, report));
    ATTEMPT(status, stage_ends(engine, (int)pass, report));
    if (moves_rigid)
        status = move_rigid(engine, status, report);
    if (!publishes || engine->share->ranks->failure != STATUS_OK)
        return status;
    return publish(engine, pass, (Rows){rows.index + first, rows.count - first}, status, report);
}

static Status tick(Engine *engine, Report *report) {
    Extremes extremes;
    TRY(stage_begins(engine, STAGE_TICK, report));
    TRY(engine->driver->read_extremes(&engine->state, &extremes, report));
    TRY(extremes_join(&extremes, engine->share->ranks, report));
    TRY(engine->driver->write_extremes(&engine->state, &extremes, report));
    TRY(engine->driver->tick(&engine->state, report));
    return stage_ends(engine, STAGE_TICK, report);
}

Status share_step(Engine *engine, Report *report) {
    Ranks *ranks = engine->share->ranks;
    Status status = ranks_agree(ranks, STATUS_OK, report);
    for (uint32_t left = engine_substeps(engine); left-- > 0;) {
        engine_enter_substep(engine, left);
        for (Pass pass = 0; pass < STEP_PASSES && ranks->failure == STATUS_OK; pass++)
            if (pass_runs(&engine->state, pass))
                status = take_pass(engine, pass, status, report);
    }
    TRY(status);
    return tick(engine, report);
}
