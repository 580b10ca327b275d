// The layout of tiles: a neighbour is a slot in shared memory, where its fields were staged.
//
// Each Quad or word of a field has a plane there, with an element for each slot. Points that move
// with their particles are staged as floats over h from the tile's centre, so that an offset is one
// subtraction. A row is padded with slots that lie far away.
#ifndef SPUME_KERNELS_ACCESS_TILE_CUH
#define SPUME_KERNELS_ACCESS_TILE_CUH

#include "base/cuda.cuh"
#include "kernels/access/view.h"

static_assert(sizeof(Quad) == sizeof(uint4), "tiles are for mixed precision");

// For each field of a set: the words of a slot that come before its first plane.
struct PlaneTable {
    uint8_t before[SET_COUNT][FIELD_COUNT];
};

// Where a block has put its tile's halo.
struct Halo {
    const PlaneTable *planes;
    uint32_t start[SET_COUNT], slots[SET_COUNT]; // the first is an address in shared memory
    Point center;
};

// All that a block knows of its tile once that is staged. A search is given no more than a view.
struct StagedTile {
    Halo halo;
    TileWarp warps[TILE_ROWS / WARP];
    const uint32_t *pool;
};

extern __shared__ uint4 halo_memory[];
static __shared__ StagedTile staged_tile;

constexpr uint32_t SLOT_BYTES = sizeof(Quad);

typedef struct {
    uint32_t place; // its slot times SLOT_BYTES
    Interaction with;
    const Halo *halo;
} Neighbors;

DEVICE_INLINE uint32_t plane_at(const Halo *halo, SetId set, uint32_t words_before) {
    return opaque(halo->start[set] + words_before * uint32_t(sizeof(uint32_t)) * halo->slots[set]);
}

DEVICE_INLINE uint32_t plane_of(Neighbors j, Field field, unsigned element) {
    const SetId set = interaction_info(j.with).other;
    uint32_t before = 0; // A field that is chosen at run time must not index a copy of the table.
#define X(NAME, ...)                                                                               \
    before = field == FIELD_##NAME ? j.halo->planes->before[set][FIELD_##NAME] : before;
    FIELDS(X)
#undef X
    return plane_at(j.halo, set, before + 4 * element);
}

DEVICE_INLINE uint32_t staged_word(Neighbors j, Field field) {
    return *in_shared_memory<uint32_t>(plane_of(j, field, 0) + j.place / 4);
}

DEVICE_INLINE Real3 from_center(const View *view, const Halo *halo, Point at) {
    return real3(__fmul_rn(real(signed_fixed(at.x - halo->center.x)), view->unit.x),
                 __fmul_rn(real(signed_fixed(at.y - halo->center.y)), view->unit.y),
                 __fmul_rn(real(signed_fixed(at.z - halo->center.z)), view->unit.z));
}

// The padding is so far away that all that is passed here is zero for it already.
DEVICE_INLINE wide where_listed(Neighbors, wide value) {
    return value;
}

DEVICE_INLINE WideQuad gather_quad(const View *, Neighbors j, Field field, unsigned element) {
    const float4 all = *in_shared_memory<float4>(plane_of(j, field, element) + j.place);
    return {wide3(all.x, all.y, all.z), all.w};
}

DEVICE_INLINE WideQuad gather_offset(const View *view, Neighbors j, Field field, Point from) {
    const WideQuad at = gather_quad(view, j, field, 0);
    if (FIELD_BIT(field) & MOVING_POINTS)
        return {wide3_minus(at.v, from_center(view, j.halo, from)), at.w};
    return {wide3(fixed_difference(at.v.x, from.x) * view->unit.x,
                  fixed_difference(at.v.y, from.y) * view->unit.y,
                  fixed_difference(at.v.z, from.z) * view->unit.z),
            at.w};
}

DEVICE_INLINE wide gather_real(const View *, Neighbors j, Field field) {
    return __uint_as_float(staged_word(j, field));
}

DEVICE_INLINE wide gather_by_part(const View *, Neighbors j, const double *table, size_t stride) {
    return wide(__ldg(table + staged_word(j, FIELD_PART) * stride));
}

DEVICE_INLINE wide where_word_is(const View *, Neighbors j, Field field, uint32_t word,
                                 wide value) {
    return staged_word(j, field) == word && j.place >= OCTET * SLOT_BYTES ? value : 0;
}

typedef struct {
    uint32_t place;
    Interaction with;
} Neighbor;

DEVICE_INLINE Neighbor no_neighbor(Interaction with) {
    return {0, with};
}

DEVICE_INLINE Neighbors in_staged_tile(Neighbor j) {
    return {j.place, j.with, &staged_tile.halo};
}

DEVICE_INLINE Quad read_quad(const View *view, Neighbor j, Field field) {
    const WideQuad found = gather_quad(view, in_staged_tile(j), field, 0);
    return {found.v.x, found.v.y, found.v.z, found.w};
}

DEVICE_INLINE uint32_t read_word(const View *, Neighbor j, Field field) {
    return staged_word(in_staged_tile(j), field);
}

DEVICE_INLINE Real3 read_offset(const View *view, Neighbor j, Field field, Point own) {
    const Wide3 to = gather_offset(view, in_staged_tile(j), field, own).v;
    return real3(-to.x, -to.y, -to.z);
}

// This thread's first word in a line.
DEVICE_INLINE const uint32_t *own_word(const uint32_t *pool, uint32_t line) {
    return pool + (size_t(line) * LINE_WORDS + threadIdx.x % WARP);
}

// They are read once, and so need not stay in a cache.
DEVICE_INLINE Round load_round(const uint32_t *first) {
    return {{__ldcs(first), __ldcs(first + LINE_WORDS), __ldcs(first + 2 * LINE_WORDS)}};
}

// Likewise for a boundary's, which a search may read again.
DEVICE_INLINE Round load_round_to_keep(const uint32_t *first) {
    return {{__ldg(first), __ldg(first + LINE_WORDS), __ldg(first + 2 * LINE_WORDS)}};
}

// Its slot times SLOT_BYTES, in one shift.
DEVICE_INLINE uint32_t place_of_entry(Round round, int entry) {
    constexpr int SCALE_BITS = 4;
    const int bit = 32 + entry * ENTRY_BITS - SCALE_BITS;
    const uint32_t low = bit < 32   ? 0
                         : bit < 64 ? round.word[0]
                         : bit < 96 ? round.word[1]
                                    : round.word[2];
    const uint32_t high = bit < 32 ? round.word[0] : bit < 64 ? round.word[1] : round.word[2];
    return __funnelshift_r(low, high, bit % 32) & ((1u << ENTRY_BITS) - 1) << SCALE_BITS;
}

constexpr uint32_t ROUND_WORDS = ROUND_LINES * LINE_WORDS;

typedef struct {
    Interaction with;
    Field field;
    Point from;
    real reach;
    const uint32_t *next;
    uint32_t rounds; // that are left
    Round round, coming;
    uint32_t near; // a bit for each of its entries that is still to be given
} NeighborSearch;

// A thread can only search for its own particle.
DEVICE_INLINE NeighborSearch search_begin(const View *, Interaction with, uint32_t, Field field,
                                          Point from, real reach) {
    const TileWarp *warp = staged_tile.warps + threadIdx.x / WARP;
    const int segment = segment_of(with);
    const uint32_t *first = own_word(staged_tile.pool, warp->line[segment]);
    const uint32_t rounds = warp->rounds[segment];
    return {with,  field,  from, reach,
            first, rounds, {},   rounds > 0 ? load_round_to_keep(first) : Round{},
            0};
}

DEVICE_INLINE bool search_next_batch(const View *view, NeighborSearch *search) {
    if (search->rounds == 0)
        return false;
    search->round = search->coming;
    search->next += ROUND_WORDS;
    if (--search->rounds > 0)
        search->coming = load_round_to_keep(search->next);
#pragma unroll
    for (int place = 0; place < ROUND_ENTRIES; place++) {
        const Neighbor j = {place_of_entry(search->round, place), search->with};
        const Real3 d = read_offset(view, j, search->field, search->from);
        search->near |= uint32_t(real3_dot(d, d) < search->reach * search->reach) << place;
    }
    return true;
}

DEVICE_INLINE bool search_next(const View *, NeighborSearch *search, Neighbor *found) {
    if (!search->near)
        return false;
    *found = {place_of_entry(search->round, int(lowest_bit(search->near))), search->with};
    search->near &= search->near - 1;
    return true;
}

#endif
