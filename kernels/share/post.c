// Messages between the ranks' devices. Where the transport cannot take device memory, the device
// packs straight into pinned host memory, and unpacks from it.
#include "kernels/share/share.h"

void parcel_add_fields(Parcel *parcel, const State *state, Class kind, FieldSet fields) {
    for (Field f = 0; f < FIELD_COUNT; f++)
        if ((fields & FIELD_BIT(f)) && state->of[kind].field[f])
            parcel_add(parcel, state->of[kind].field[f],
                       field_bytes(f, state->model.double_precision));
}

static void release(Device *device, Mailbox *mailbox) {
    if (!mailbox->is_pinned)
        buffer_release(device, &mailbox->buffer);
    else if (mailbox->buffer.data)
        device->ops->release_pinned(device, mailbox->buffer.data);
    mailbox->buffer = (Buffer){0};
}

void share_release_mail(Engine *engine) {
    release(engine->state.device, &engine->share->outbox);
    release(engine->state.device, &engine->share->inbox);
}

// Pinning is slow, so it takes a quarter more.
static Status reserve(Device *device, Mailbox *mailbox, size_t bytes, Report *report) {
    if (!mailbox->is_pinned || bytes <= mailbox->buffer.bytes)
        return buffer_reserve(device, &mailbox->buffer, bytes, 0, report);
    release(device, mailbox);
    TRY(device->ops->allocate_pinned(device, &mailbox->buffer.data, bytes + bytes / 4, report));
    mailbox->buffer.bytes = bytes + bytes / 4;
    return STATUS_OK;
}

Status share_reserve_mail(Engine *engine, const Holding *holding, size_t record_bytes,
                          Report *report) {
    Device *device = engine->state.device;
    TRY(reserve(device, &engine->share->outbox, holding->out.count * record_bytes, report));
    return reserve(device, &engine->share->inbox, holding->in.count * record_bytes, report);
}

static Status move(Engine *engine, const Route *route, const Mailbox *mailbox, Parcel *parcel,
                   Report *report) {
    parcel->count = route->count;
    parcel->index = route->index.data;
    parcel->records = mailbox->buffer.data;
    parcel->unpacks = mailbox == &engine->share->inbox;
    return engine->share->chores->move(engine->state.device, parcel, report);
}

Status share_pack(Engine *engine, const Holding *holding, Parcel *parcel, Status status,
                  Report *report) {
    TRY(status);
    TRY(move(engine, &holding->out, &engine->share->outbox, parcel, report));
    return engine->state.device->ops->mark(engine->state.device, report);
}

// By the mark, the device has also unpacked the message before this one.
Status share_post(Engine *engine, const Holding *holding, const Parcel *parcel, Status status,
                  Report *report) {
    Share *share = engine->share;
    if (status == STATUS_OK)
        status = engine->state.device->ops->wait_for_mark(engine->state.device, report);
    ranks_begin_trade(share->ranks, share->outbox.buffer.data, holding->out.sizes,
                      share->inbox.buffer.data, holding->in.sizes, parcel->record_bytes);
    return status;
}

Status share_unpack(Engine *engine, const Holding *holding, Parcel *parcel, Status status,
                    Report *report) {
    Ranks *ranks = engine->share->ranks;
    ranks->transport->finish(ranks);
    TRY(status);
    return move(engine, &holding->in, &engine->share->inbox, parcel, report);
}
