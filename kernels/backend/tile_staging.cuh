// What a pass over tiles copies into shared memory, and the copying.
#ifndef SPUME_KERNELS_BACKEND_TILE_STAGING_CUH
#define SPUME_KERNELS_BACKEND_TILE_STAGING_CUH

#include "kernels/access/neighbors.h"
#include "kernels/backend/tile_shape.h"

#include <cuda_pipeline_primitives.h>

namespace {

struct Plane {
    const char *from;
    uint32_t stride; // in bytes
};

// The planes of a set, in their order: moving Points, other Quads, and then words.
struct Staging {
    Plane planes[MOST_PLANES];
    uint32_t points, quads, words; // the second counts the first too
};

struct Stagings {
    Staging of[SET_COUNT];
    PlaneTable table;
};

void add_planes(Stagings *all, const State *state, SetId set, FieldSet fields) {
    Staging *staging = &all->of[set];
    for (int f = 0; f < FIELD_COUNT; f++) {
        if (!(fields & FIELD_BIT(f)))
            continue;
        const char *from = static_cast<const char *>(state->of[set].field[f]);
        const uint32_t bytes = uint32_t(field_bytes(Field(f), false));
        all->table.before[set][f] = uint8_t(4 * staging->quads + staging->words);
        for (uint32_t at = 0; at < bytes; at += SLOT_BYTES) {
            staging->planes[staging->quads + staging->words] = {from + at, bytes};
            ++(bytes < SLOT_BYTES ? staging->words : staging->quads);
        }
    }
}

Stagings stagings_of(const State *state, const Stage *stage) {
    Stagings all = {};
    FieldSet words = 0;
    for (int f = 0; f < FIELD_COUNT; f++)
        words |= field_bytes(Field(f), false) < SLOT_BYTES ? FIELD_BIT(f) : 0;
    for (int s = 0; s < SET_COUNT; s++) {
        const SetId set = SetId(s);
        add_planes(&all, state, set, stage->gathers[set] & MOVING_POINTS);
        all.of[set].points = all.of[set].quads;
        add_planes(&all, state, set, stage->gathers[set] & ~MOVING_POINTS & ~words);
        add_planes(&all, state, set, stage->gathers[set] & words);
    }
    return all;
}

// Starts this thread's copies of one set's halo. The padding gets some particle's fields, which are
// at least finite.
__device__ __forceinline__ void begin_staging(const Halo &halo, SetId set, const Staging &staging,
                                              const uint32_t *octets, uint32_t present) {
    constexpr int BATCH = 8;
    const uint32_t slots = halo.slots[set];
#pragma unroll 1
    for (uint32_t first = threadIdx.x; first < slots; first += BATCH * blockDim.x) {
        uint32_t slot[BATCH], particles[BATCH];
#pragma unroll
        for (int b = 0; b < BATCH; b++) {
            slot[b] = first + b * blockDim.x;
            particles[b] =
                min(__ldg(octets + min(slot[b], slots - 1) / OCTET) + first % OCTET, present - 1);
        }
        const auto copy = [&](Plane plane, uint32_t to, auto element) {
#pragma unroll
            for (int b = 0; b < BATCH; b++)
                if (slot[b] < slots)
                    __pipeline_memcpy_async(
                        in_shared_memory<void>(to + slot[b] * uint32_t(sizeof element)),
                        plane.from + size_t(particles[b]) * plane.stride, sizeof element);
        };
#pragma unroll 1
        for (uint32_t p = 0; p < staging.quads; p++)
            copy(staging.planes[p], plane_at(&halo, set, 4 * p), Quad());
#pragma unroll 1
        for (uint32_t p = 0; p < staging.words; p++)
            copy(staging.planes[staging.quads + p], plane_at(&halo, set, 4 * staging.quads + p),
                 uint32_t());
    }
}

// Once its own copies have arrived, a thread turns the moving Points among them into floats.
__device__ __forceinline__ void end_staging(const View &view, const Halo &halo, SetId set,
                                            const Staging &staging) {
    constexpr real FAR = 128; // over h: beyond the range of a Point
#pragma unroll 1
    for (uint32_t p = 0; p < staging.points; p++) {
        Point *points = in_shared_memory<Point>(plane_at(&halo, set, 4 * p));
#pragma unroll 2
        for (uint32_t slot = threadIdx.x; slot < halo.slots[set]; slot += blockDim.x) {
            const Point at = points[slot];
            const Real3 d = from_center(&view, &halo, at);
            points[slot] = {__float_as_uint(slot < OCTET ? FAR : d.x), __float_as_uint(d.y),
                            __float_as_uint(d.z), at.w};
        }
    }
}

} // namespace

#endif
