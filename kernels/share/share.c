// A share's memory.
#include "kernels/share/share.h"

#include "base/memory.h"

#define LEEWAY 0.06 // by which a buffer may outgrow its particles before it is made anew

Status share_open(Engine *engine, Ranks *ranks, Report *report) {
    Device *device = engine->state.device;
    TRY(NEW(engine->share, 1, report));
    Share *share = engine->share;
    share->ranks = ranks;
    share->chores = chores_on_cpu();
#if SPUME_CUDA
    share->chores = device->is_gpu ? chores_on_gpu() : share->chores;
#endif
    share->outbox.is_pinned = share->inbox.is_pinned =
        device->is_gpu && !ranks->takes_device_memory;
    device->leeway = LEEWAY;
    FOR_EACH (holding, share->of, CLASS_COUNT) {
        TRY(NEW(holding->out.sizes, (size_t)ranks->count, report));
        TRY(NEW(holding->in.sizes, (size_t)ranks->count, report));
    }
    TRY(NEW(share->burdens, engine->state.chunk_count, report));
    return division_open(&share->division, &engine->model.space, ranks, report);
}

void share_close(Engine *engine) {
    Share *share = engine->share;
    Device *device = engine->state.device;
    if (!share)
        return;
    FOR_EACH (holding, share->of, CLASS_COUNT) {
        Buffer *const buffers[] = {&holding->listed, &holding->rows, &holding->out.index,
                                   &holding->in.index};
        FOR_EACH (buffer, buffers, COUNT_OF(buffers))
            buffer_release(device, *buffer);
        free(holding->out.sizes);
        free(holding->in.sizes);
    }
    Buffer *const buffers[] = {&share->zones,   &share->wall_parts, &share->addresses, &share->aims,
                               &share->cursors, &share->former,     &share->places};
    FOR_EACH (buffer, buffers, COUNT_OF(buffers))
        buffer_release(device, *buffer);
    share_release_mail(engine);
    division_free(&share->division);
    free(share->burdens);
    free(share);
    engine->share = NULL;
}

Status share_resize(Engine *engine, Class kind, uint32_t count, Report *report) {
    State *state = &engine->state;
    const size_t room = (size_t)count + 1;
    if (state->in_all[kind] == 0)
        return STATUS_OK;
    for (Field f = 0; f < FIELD_COUNT; f++) {
        if (!field_is_used(f, kind, state->model.features))
            continue;
        Buffer *buffer = &engine->fields[kind][f];
        TRY(buffer_grow(state->device, buffer, room * field_bytes(f, state->model.double_precision),
                        report));
        state->of[kind].field[f] = buffer->data;
    }
    state->of[kind].count = count;
    return buffer_grow(state->device, &engine->share->of[kind].listed, room * sizeof(uint32_t),
                       report);
}

Status share_fetch(Engine *engine, Class kind, Column column, void *to, Report *report) {
    Share *share = engine->share;
    Device *device = engine->state.device;
    const Rows rows = share_rows(share, kind);
    const size_t bytes = (size_t)rows.count * column.bytes;
    if (bytes == 0)
        return STATUS_OK;
    TRY(buffer_reserve(device, &share->places, bytes, 0, report));
    Parcel parcel = {.count = rows.count, .index = rows.index, .records = share->places.data};
    parcel_add(&parcel, column.data, column.bytes);
    TRY(share->chores->move(device, &parcel, report));
    return device->ops->download(device, to, parcel.records, bytes, report);
}

Division share_division(const Share *share) {
    Division division = share->division;
    division.zones = share->zones.data;
    return division;
}
