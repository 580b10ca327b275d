// A subdomain's memory.
#include "kernels/ranks/subdomain.h"

#include "base/memory.h"

static void subdomain_close(Engine *engine) {
    RankState *rank = rank_state(engine);
    Device *device = engine->state.device;
    FOR_EACH (local, rank->of, SET_COUNT) {
        Buffer *const buffers[] = {&local->out.index, &local->in.index};
        FOR_EACH (buffer, buffers, COUNT_OF(buffers))
            buffer_release(device, *buffer);
        free(local->out.sizes);
        free(local->in.sizes);
    }
    buffer_release(device, &rank->subdomain.zones);
    messages_release(engine);
    division_free(&rank->subdomain.division);
    free(rank->chunk_loads);
    free(rank);
    engine->subdomain = NULL;
}

Status engine_open_shared(Engine *engine, Device *device, Ranks *ranks, const SolverModel *model,
                          const HostParticles *particles, Layout layout, Report *report) {
    TRY(engine_open(engine, device, ranks, model, particles, layout, report));
    if (!ranks)
        return STATUS_OK;
    RankState *rank = NULL;
    TRY(NEW(rank, 1, report));
    rank->subdomain = (Subdomain){.exchange = halo_exchange,
                                  .rebuild = subdomain_rebuild,
                                  .relist = subdomain_relist,
                                  .widen = subdomain_widen,
                                  .close = subdomain_close};
    engine->subdomain = &rank->subdomain;
    rank->sending.is_pinned = rank->receiving.is_pinned =
        device->is_gpu && !ranks->takes_device_memory;
    FOR_EACH (local, rank->of, SET_COUNT) {
        TRY(NEW(local->out.sizes, (size_t)ranks->count, report));
        TRY(NEW(local->in.sizes, (size_t)ranks->count, report));
    }
    TRY(NEW(rank->chunk_loads, engine->state.rigid.chunk_count, report));
    return division_open(&rank->subdomain.division, &engine->model.space, ranks, report);
}
