#include "kernels/observing.h"

#include "base/memory.h"
#include "kernels/share/share.h"

#include <string.h>

// A grid passes through the device in batches, so that it needs room only on the host.
enum { BATCH_NODES = 1 << 18 };

#define STRAY_MARGIN 0.04 // over h: for accelerations within a step
#define DEEPEST_WALL 1.5  // over the support: from a wall's particle to its surface

// The search follows the particles' common drift from their anchors, which has no bound.
static Observation observation_at(const Engine *engine, Subject subject, double time) {
    const Clock *clock = &engine->clock;
    const float *sides = clock->extremes.of + BOX_OF_DRIFT;
    Observation asked = {.subject = subject, .back = time - clock->time};
    // A wreck's extremes could send every search through all the particles.
    if ((clock->halt & HALT_FAULT) || sides[0] == NO_EXTREME) {
        asked.stray = SUPPORT * engine->model.h;
        return asked;
    }
    const Box box = {{-sides[3], -sides[4], -sides[5]}, {sides[0], sides[1], sides[2]}};
    asked.drift = box_center(box);
    asked.stray =
        0.5 * vec3_length(box_size(box)) + STRAY_MARGIN * engine->model.h +
        extremes_root(&clock->extremes, MOST_SPEED_SQUARED) * (clock->dt + fabs(asked.back));
    return asked;
}

Status engine_begin_observing(Engine *engine, double time, Report *report) {
    if (!engine->share)
        return STATUS_OK;
    const Observation asked = observation_at(engine, OBSERVE_WALLS, time);
    const double drift = state_has_still_walls(&engine->state) ? vec3_length(asked.drift) : 0;
    return share_widen(
        engine, (1 + DEEPEST_WALL) * SUPPORT * engine->model.h + 2 * asked.stray + drift, report);
}

Status engine_end_observing(Engine *engine, Report *report) {
    return engine->share ? share_relist(engine, report) : STATUS_OK;
}

// An answer goes by id, so a rank's particles are given their places as ids, class after class.
static Status number_places(Engine *engine, State *state, Report *report) {
    const uint32_t fluid = state->present[CLASS_FLUID];
    const uint32_t count =
        (uint32_t)fmax(fluid + state->present[CLASS_SOLID], state->present[CLASS_WALL]);
    Buffer *places = &engine->share->former;
    TRY(buffer_reserve(state->device, places, ((size_t)count + 1) * sizeof(uint32_t), 0, report));
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        state->of[kind].field[FIELD_ID] =
            (uint32_t *)places->data + (kind == CLASS_SOLID ? fluid : 0);
    return share_assign(engine, (Assignment){.count = count, .to = places->data, .step = 1},
                        report);
}

// Leaves the answer on the device. A lost particle's part of it is zero.
static Status observe(Engine *engine, const Observation *asked, size_t reals, Report *report) {
    Device *device = engine->state.device;
    const size_t bytes = (reals + 1) * engine_real_bytes(engine);
    if (engine->list_builds == 0)
        return fail(report, STATUS_INPUT, "neighbours are not known before the simulation starts");
    TRY(buffer_reserve(device, &engine->answer, bytes, 0, report));
    TRY(device->ops->fill(device, engine->answer.data, 0, bytes, report));
    State state = engine->state;
    if (engine->share && asked->subject != OBSERVE_NODES)
        TRY(number_places(engine, &state, report));
    return engine->driver->observe(&state, asked, engine->answer.data, report);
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
    if (engine->share) {
        asked.division = share_division(engine->share);
        asked.rank = engine->ranks->own;
        TRY(NEW(joined, engine_real_bytes(engine) * BATCH_NODES * NODE_REALS, report));
    }
    const Status status = observe_batches(engine, asked, arrays, joined, report);
    free(joined);
    return status;
}

Status engine_observe_bodies(Engine *engine, double time, void *reals, Report *report) {
    const uint32_t fluid = engine->state.present[CLASS_FLUID];
    Observation asked = observation_at(engine, OBSERVE_BODIES, time);
    asked.count = fluid + engine->state.present[CLASS_SOLID];
    const size_t total =
        (size_t)(engine->share ? asked.count : engine_body_particles(engine)) * AROUND_REALS;
    TRY(observe(engine, &asked, total, report));
    if (!engine->share)
        return fetch(engine, reals, 0, total, report);
    const uint32_t bytes = (uint32_t)(AROUND_REALS * engine_real_bytes(engine));
    char *answer = engine->answer.data;
    TRY(share_fetch(engine, CLASS_FLUID, (Column){answer, bytes}, reals, report));
    return share_fetch(engine, CLASS_SOLID, (Column){answer + (size_t)fluid * bytes, bytes},
                       (char *)reals + (size_t)engine_held(engine, CLASS_FLUID) * bytes, report);
}

Status engine_observe_walls(Engine *engine, double time, void *pressures, Report *report) {
    Observation asked = observation_at(engine, OBSERVE_WALLS, time);
    asked.count = engine->state.present[CLASS_WALL];
    asked.first = engine->share ? 0 : engine_body_particles(engine);
    if (asked.count == 0)
        return STATUS_OK;
    TRY(observe(engine, &asked, asked.count, report));
    if (!engine->share)
        return fetch(engine, pressures, 0, asked.count, report);
    return share_fetch(engine, CLASS_WALL,
                       (Column){engine->answer.data, (uint32_t)engine_real_bytes(engine)},
                       pressures, report);
}
