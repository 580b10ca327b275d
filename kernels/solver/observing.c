#include "kernels/solver/observing.h"

#include "kernels/solver/images.h"

#include "base/memory.h"

#include <string.h>

// A grid passes through the device in batches, so that it needs room only on the host.
enum { BATCH_NODES = 1 << 18 };

#define STRAY_MARGIN 0.04 // over h: for accelerations within a step
#define DEEPEST_WALL 1.5  // over the support: from a wall's particle to its surface

// The search follows the particles' common drift from their anchors, which has no bound.
static Observation observation_at(const Engine *engine, Subject subject, double time) {
    const Clock *clock = &engine->clock;
    const float *sides = clock->reductions.of + BOX_OF_DRIFT;
    Observation asked = {.subject = subject, .back = time - clock->time};
    // A wreck's reductions could send every search through all the particles.
    if ((clock->halt & HALT_FAULT) || sides[0] == NO_MAXIMUM) {
        asked.stray = SUPPORT * engine->model.h;
        return asked;
    }
    const Box box = {{-sides[3], -sides[4], -sides[5]}, {sides[0], sides[1], sides[2]}};
    asked.drift = box_center(box);
    asked.stray =
        0.5 * vec3_length(box_size(box)) + STRAY_MARGIN * engine->model.h +
        reductions_root(&clock->reductions, MAX_SPEED_SQUARED) * (clock->dt + fabs(asked.back));
    return asked;
}

Status engine_begin_observing(Engine *engine, double time, Report *report) {
    if (!engine->subdomain)
        return STATUS_OK;
    const Observation asked = observation_at(engine, OBSERVE_WALLS, time);
    const double drift = engine->state.has_still_set ? vec3_length(asked.drift) : 0;
    return engine->subdomain->widen(
        engine, (1 + DEEPEST_WALL) * SUPPORT * engine->model.h + 2 * asked.stray + drift, report);
}

Status engine_end_observing(Engine *engine, Report *report) {
    return engine->subdomain ? engine->subdomain->relist(engine, report) : STATUS_OK;
}

// Leaves the answer on the device.
static Status observe(Engine *engine, const Observation *asked, size_t reals, Report *report) {
    Device *device = engine->state.device;
    const size_t bytes = (reals + 1) * engine_real_bytes(engine);
    if (engine->list_builds == 0)
        return fail(report, STATUS_INPUT, "neighbours are not known before the simulation starts");
    TRY(buffer_reserve(device, &engine->answer, bytes, 0, report));
    TRY(device->ops->fill(device, engine->answer.data, 0, bytes, report));
    TRY(engine_show_images(engine, report));
    TRY(engine->driver->measure.observe(&engine->state, asked, engine->answer.data, report));
    return engine_hide_images(engine, report);
}

static Status fetch(Engine *engine, void *to, size_t first, size_t reals, Report *report) {
    Device *device = engine->state.device;
    const size_t size = engine_real_bytes(engine);
    return device->ops->download(device, to, (const char *)engine->answer.data + first * size,
                                 reals * size, report);
}

// Each node is zero on all ranks but one. `joined` is NULL, or has room for a batch.
static Status observe_batches(Engine *engine, Observation asked, void *const arrays[NODE_REALS],
                              char *joined, Report *report) {
    const uint32_t nodes = asked.grid.nodes[0] * asked.grid.nodes[1] * asked.grid.nodes[2];
    const size_t size = engine_real_bytes(engine);
    for (; asked.first < nodes; asked.first += asked.count) {
        asked.count = nodes - asked.first < BATCH_NODES ? nodes - asked.first : BATCH_NODES;
        const size_t reals = (size_t)asked.count * NODE_REALS;
        TRY(observe(engine, &asked, reals, report));
        if (joined) {
            TRY(fetch(engine, joined, 0, reals, report));
            TRY(ranks_join_bits(engine->ranks, joined, reals * size, report));
        }
        for (int r = 0; r < NODE_REALS; r++) {
            if (!arrays[r])
                continue;
            const size_t components = (size_t)node_array_components(r);
            const size_t start = node_array_start(r, asked.count);
            char *to = (char *)arrays[r] + asked.first * components * size;
            if (joined)
                memcpy(to, joined + start * size, asked.count * components * size);
            else
                TRY(fetch(engine, to, start, asked.count * components, report));
        }
    }
    return STATUS_OK;
}

Status engine_observe_grid(Engine *engine, double time, const NodeGrid *grid,
                           void *const arrays[NODE_REALS], Report *report) {
    Observation asked = observation_at(engine, OBSERVE_NODES, time);
    char *joined = NULL;
    asked.grid = *grid;
    if (engine->subdomain) {
        asked.division = division_on_device(engine->subdomain);
        asked.rank = engine->ranks->own;
        TRY(NEW(joined, engine_real_bytes(engine) * BATCH_NODES * NODE_REALS, report));
    }
    const Status status = observe_batches(engine, asked, arrays, joined, report);
    free(joined);
    return status;
}

Status engine_observe_set(Engine *engine, double time, SetId set, void *reals, Report *report) {
    Observation asked =
        observation_at(engine, set == SET_WALL ? OBSERVE_WALLS : OBSERVE_BODIES, time);
    asked.set = set;
    asked.count = engine->state.present[set];
    TRY(observe(engine, &asked, asked.count * observed_reals(set), report));
    const size_t bytes = observed_reals(set) * engine_real_bytes(engine);
    return engine_fetch(engine, set, (ParticleColumn){engine->answer.data, (uint32_t)bytes}, reals,
                        report);
}
