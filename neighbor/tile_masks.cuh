// The distance tests of a build of tiles: a warp's 32 rows against the octets that lie near them.
//
// Tensor cores test 16 rows against an octet at once, in half precision and with slack for its
// rounding. A hit's place in its octet is its class, which decides its banks in shared memory.
#ifndef SPUME_NEIGHBOR_TILE_MASKS_CUH
#define SPUME_NEIGHBOR_TILE_MASKS_CUH

#include "base/cuda.cuh"
#include "base/float_bits.h"
#include "neighbor/search_position.cuh"
#include "neighbor/tile_search.h"

#include <cfloat>
#include <cuda_fp16.h>

namespace {

constexpr int MOST_SURPLUS = 24; // entries of a row that do not find a place of their class

// Where a row takes a class in each round. It is its own inverse.
__device__ __forceinline__ uint32_t place_of_class(uint32_t of_class, uint32_t row) {
    return of_class ^ row % OCTET;
}

// A warp's shared memory, for 32 octets to each of WORDS.
template <int WORDS> struct Candidates {
    // For each place and row, a bit for each octet that is tried. Word 0 stays empty.
    uint32_t masks[1 + WORDS][OCTET][WARP];
    union __attribute__((aligned(16))) {
        uint32_t particles[WARP * WORDS];     // the first of each octet, in rising order
        uint16_t surplus[MOST_SURPLUS][WARP]; // once the masks are made
    };
    // The first slot of the octet for bit b of word w is at 1 + 32 w + b. At 0 is the padding's.
    uint16_t slots[1 + WARP * (1 + WORDS)];
};

// A lane's row, and the box around all of the warp's.
struct WarpRows {
    uint32_t particle, group; // the group is absent where there is no row
    uint32_t cube;
    float3 at;   // m, from the centre
    float3 half; // of the box's sides
    Vec3 center;
};

// Called by a whole warp.
__device__ __forceinline__ float warp_highest(float value) {
    return float_of_rising(warp_max(rising_word(value)));
}

// Called by a whole warp.
__device__ __forceinline__ WarpRows rows_of(const SearchSet &own, const Tile &tile, uint32_t warp) {
    const uint32_t row = warp * WARP + threadIdx.x, count = tile_rows(&tile);
    WarpRows rows;
    rows.particle = tile_particle(&tile, min(row, count - 1));
    const Vec3 anchor = own.position[rows.particle];
    const bool is_taken =
        row < count &&
        (!own.grid.is_folded || layer_of(&own.grid, anchor) == layer_of(&own.grid, tile.center));
    rows.group = is_taken ? own.group[rows.particle] : GROUP_ABSENT;
    rows.cube = cube_count(&own.cubes) > 0 ? cube_of(&own.cubes, anchor) : 0;
    const Vec3 offset = grid_offset(&own.grid, tile.center, anchor);
    float at[3], half[3];
    double center[3];
#pragma unroll
    for (int a = 0; a < 3; a++) {
        const float x = float(vec3_get(offset, a));
        const float high = warp_highest(is_taken ? x : -FLT_MAX);
        const float low = -warp_highest(is_taken ? -x : -FLT_MAX), middle = 0.5f * (low + high);
        at[a] = is_taken ? x - middle : 0, half[a] = 0.5f * (high - low);
        center[a] = vec3_get(tile.center, a) + middle;
    }
    rows.at = make_float3(at[0], at[1], at[2]);
    rows.half = make_float3(half[0], half[1], half[2]);
    rows.center = vec3_at(center);
    return rows;
}

// One segment's search.
struct Quest {
    const Sweep *sweep;
    const SearchSet *other;
    uint4 center;   // the warp's, as a search position among the other set
    float reach;    // m, of this lane's row; 0 if it has none
    float furthest; // of all the rows
    uint32_t group; // of all the rows that search, or MIXED_GROUPS
};

// Called by a whole warp.
__device__ __forceinline__ Quest quest_of(const Search &search, int set, int segment,
                                          const WarpRows &rows) {
    Quest quest;
    quest.sweep = &search.set[set].segment[segment];
    quest.other = &search.set[quest.sweep->set];
    quest.center = search_position(&quest.other->grid, rows.center, 0);
    const bool searches = segment_is_swept(&search.set[set], segment, rows.group);
    const float skin =
        quest.sweep->skins ? __ldg(quest.sweep->skins + rows.cube) : quest.sweep->thickest_skin;
    quest.reach = searches ? 1.00002f * (search.radius + skin) + 2 * quest.other->grid.slack : 0;
    quest.furthest = warp_highest(quest.reach);
    quest.group = warp_max(searches ? rows.group : 0);
    if (__any_sync(WHOLE_WARP, searches && rows.group != quest.group))
        quest.group = MIXED_GROUPS;
    return quest;
}

struct Octets {
    int count;
    bool has_other_groups; // than the segment is for
};

// Called by a whole warp. It counts them all, and keeps those that there is room for.
template <int WORDS>
__device__ __forceinline__ Octets choose_octets(Candidates<WORDS> &found, const Quest &quest,
                                                const WarpRows &rows, const uint32_t *octets,
                                                int count, const OctetBox *boxes) {
    const Grid copy = quest.other->grid, *grid = &copy;
    const int lane = int(threadIdx.x);
    const Pairing pairing = quest.sweep->pairing;
    Octets chosen = {0, false};
    const auto choose = [&](int k, uint32_t particle, uint4 center, uint4 half) {
        const auto gap = [&](int a, uint32_t at, uint32_t from, uint32_t side, float own) {
            return fmaxf(fabsf(search_offset(grid, a, at, from)) - __uint_as_float(side) - own, 0);
        };
        const float x = gap(0, center.x, quest.center.x, half.x, rows.half.x);
        const float y = gap(1, center.y, quest.center.y, half.y, rows.half.y);
        const float z = gap(2, center.z, quest.center.z, half.z, rows.half.z);
        bool is_tried = (k < count) & (x * x + y * y + z * z <= quest.furthest * quest.furthest);
        if (pairing != PAIRS_ANY) {
            const bool is_mixed = center.w == MIXED_GROUPS || quest.group == MIXED_GROUPS;
            chosen.has_other_groups |= is_tried & is_mixed;
            is_tried &= is_mixed | ((center.w == quest.group) == (pairing == PAIRS_SAME_GROUP));
        }
        const uint32_t all = __ballot_sync(WHOLE_WARP, is_tried);
        const int place = chosen.count + __popc(all & ((1u << lane) - 1));
        if (is_tried && place < WARP * WORDS) {
            found.particles[place] = particle;
            found.slots[1 + WARP + place] = uint16_t(OCTET * k);
        }
        chosen.count += __popc(all);
    };
    // A batch's boxes are read together, and its octets a batch ahead.
    constexpr int BATCH = 4;
    uint32_t coming[BATCH];
    const auto read = [&](int first) {
#pragma unroll
        for (int b = 0; b < BATCH; b++)
            coming[b] = __ldg(octets + min(first + WARP * b + lane, count - 1));
    };
    read(1);
#pragma unroll 1
    for (int first = 1; first < count; first += BATCH * WARP) {
        uint32_t particles[BATCH];
        uint4 centers[BATCH], halves[BATCH];
#pragma unroll
        for (int b = 0; b < BATCH; b++) {
            particles[b] = coming[b];
            const uint4 *box = reinterpret_cast<const uint4 *>(boxes + particles[b] / OCTET);
            centers[b] = __ldg(box), halves[b] = __ldg(box + 1);
        }
        read(first + BATCH * WARP);
#pragma unroll
        for (int b = 0; b < BATCH; b++)
            choose(first + WARP * b + lane, particles[b], centers[b], halves[b]);
    }
    // They are tried eight at a time.
    if (chosen.count + lane < min((chosen.count + 7) / 8 * 8, WARP * WORDS))
        found.particles[chosen.count + lane] = 0;
    chosen.has_other_groups = __any_sync(WHOLE_WARP, chosen.has_other_groups);
    __syncwarp();
    return chosen;
}

__device__ __forceinline__ uint32_t two_halves(float low, float high) {
    const __half2 both = __floats2half2_rn(low, high);
    uint32_t word;
    memcpy(&word, &both, sizeof word);
    return word;
}

// A 16 by 8 matrix times an 8 by 8 one, in the fragments of PTX's mma.m16n8k8.
__device__ __forceinline__ float4 multiply_halves(uint32_t a0, uint32_t a1, uint32_t b) {
#if __CUDA_ARCH__ >= 750
    float4 d;
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%7,%8,%9,%10};"
        : "=f"(d.x), "=f"(d.y), "=f"(d.z), "=f"(d.w)
        : "r"(a0), "r"(a1), "r"(b), "f"(0.0f), "f"(0.0f), "f"(0.0f), "f"(0.0f));
    return d;
#else
    (void)a0, (void)a1, (void)b;
    __trap(); // Such a card is given no tiles.
    return {};
#endif
}

// In units of the furthest reach, a candidate v is a hit of the row at p where
//
//     the sum over the axes of (-2 p v + v^2)  +  p^2 - reach^2  <  0
//
// Lane l holds axis l % 4 of the rows l / 4 + 8 n: the factors (-2 p, 1). Along a fourth axis v is
// 1, and the factors are the last two terms, rounded, and what that rounding left out.
struct RowFactors {
    uint32_t of[4];
};

// Called by a whole warp. What rounding moves p by is added to the reach. A hit has |v| <= |p| +
// reach, so rounding v and v^2 to 11 bits changes the sum by less than the slack.
__device__ __forceinline__ RowFactors factors_of(const Quest &quest, const WarpRows &rows) {
    const float scale = 1 / quest.furthest, exact[3] = {rows.at.x, rows.at.y, rows.at.z};
    float p[3], squared = 0, moved = 0;
#pragma unroll
    for (int a = 0; a < 3; a++) {
        p[a] = __half2float(__float2half(exact[a] * scale));
        squared += p[a] * p[a];
        moved += (p[a] - exact[a] * scale) * (p[a] - exact[a] * scale);
    }
    const float far = sqrtf(squared), reach = quest.reach * scale + sqrtf(moved);
    const float slack = (reach + far) * (reach + 3 * far) * (1.0f / 2030);
    const float rest = quest.reach > 0 ? squared - reach * reach - slack : 6e4f;
    const uint32_t last = two_halves(rest, rest - __half2float(__float2half(rest)));
    const int axis = threadIdx.x % 4;
    RowFactors all;
#pragma unroll
    for (int n = 0; n < 4; n++) {
        const int row = threadIdx.x / 4 + 8 * n;
        const float x = __shfl_sync(WHOLE_WARP, p[0], row), y = __shfl_sync(WHOLE_WARP, p[1], row);
        const float z = __shfl_sync(WHOLE_WARP, p[2], row);
        const uint32_t w = __shfl_sync(WHOLE_WARP, last, row);
        all.of[n] = axis == 3 ? w : two_halves(-2 * (axis == 0 ? x : axis == 1 ? y : z), 1);
    }
    return all;
}

// Called by a whole warp. A lane reads one word of an octet's search positions, and `scaled` makes
// that a coordinate v.
template <int WORDS, typename Scaled>
__device__ __forceinline__ void test_octets(Candidates<WORDS> &found, int count,
                                            const uint4 *positions, const RowFactors &rows,
                                            Scaled scaled) {
    const int lane = int(threadIdx.x);
    const uint4 *own_words =
        reinterpret_cast<const uint4 *>(reinterpret_cast<const uint32_t *>(positions) + lane);
    uint32_t words[8]; // of the next eight octets, which are read ahead
    const auto read = [&](int first) {
        const uint4 *eight = reinterpret_cast<const uint4 *>(found.particles + first);
        const uint4 a = eight[0], b = eight[1];
        const uint32_t particles[8] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
#pragma unroll
        for (int k = 7; k >= 0; k--)
            words[k] = __ldg(reinterpret_cast<const uint32_t *>(own_words + particles[k]));
    };
    int first = (count - 1) / 8 * 8;
    read(first);
#pragma unroll 1
    for (int word = first / WARP; word >= 0; word--) {
        const int tried = min(count - WARP * word, WARP);
        uint32_t hits[8] = {}; // for rows lane / 4 + 8 (h / 2), and classes 2 (lane % 4) + h % 2
#pragma unroll 1
        for (; first >= WARP * word; first -= 8) {
            uint32_t candidates[8];
#pragma unroll
            for (int k = 7; k >= 0; k--) {
                const float v = scaled(words[k]);
                candidates[k] = two_halves(v, v * v);
            }
            if (first > 0)
                read(first - 8);
#pragma unroll
            for (int k = 7; k >= 0; k--) {
#pragma unroll
                for (int n = 0; n < 4; n += 2) {
                    const float4 d = multiply_halves(rows.of[n], rows.of[n + 1], candidates[k]);
                    const float sums[4] = {d.x, d.y, d.z, d.w};
#pragma unroll
                    for (int h = 0; h < 4; h++) // The sign is shifted in.
                        hits[2 * n + h] =
                            __funnelshift_l(__float_as_uint(sums[h]), hits[2 * n + h], 1);
                }
            }
        }
#pragma unroll
        for (int h = 0; h < 8; h++)
            found.masks[1 + word][place_of_class(2 * (lane % 4) + h % 2, lane / 4)]
                       [lane / 4 + 8 * (h / 2)] = hits[h] & WHOLE_WARP >> (WARP - tried);
    }
    __syncwarp();
}

// Called by a whole warp. Its rows have few groups, and take them in turn.
template <int WORDS>
__device__ void clear_other_groups(Candidates<WORDS> &found, int count, const Quest &quest,
                                   uint32_t own_group) {
    const uint4 *positions = static_cast<const uint4 *>(quest.other->search_positions);
    const uint32_t flip = quest.sweep->pairing == PAIRS_SAME_GROUP ? 0 : WHOLE_WARP;
    const int lane = int(threadIdx.x);
    for (int word = 0; WARP * word < count; word++) {
        const uint32_t first = found.particles[min(WARP * word + lane, count - 1)];
        uint32_t groups[OCTET];
#pragma unroll
        for (int c = 0; c < OCTET; c++)
            groups[c] = __ldg(&positions[first + c].w);
        for (uint32_t left = __ballot_sync(WHOLE_WARP, quest.reach > 0); left;) {
            const uint32_t group = __shfl_sync(WHOLE_WARP, own_group, __ffs(int(left)) - 1);
#pragma unroll
            for (int c = 0; c < OCTET; c++) {
                const uint32_t same = __ballot_sync(WHOLE_WARP, groups[c] == group);
                if (own_group == group)
                    found.masks[1 + word][place_of_class(c, lane)][lane] &= same ^ flip;
            }
            left &= ~__ballot_sync(WHOLE_WARP, own_group == group);
        }
    }
}

// Takes a particle out of this lane's row, if its octet was tried.
template <int WORDS>
__device__ __forceinline__ void clear_particle(Candidates<WORDS> &found, int count,
                                               uint32_t particle) {
    int k = 0;
#pragma unroll
    for (int step = WORDS > 8 ? 256 : 128; step > 0; step /= 2)
        k += k + step < count && found.particles[k + step] <= particle ? step : 0;
    if (particle - found.particles[k] < OCTET)
        found.masks[1 + k / WARP][place_of_class(particle % OCTET, threadIdx.x)][threadIdx.x] &=
            ~(1u << k % WARP);
}

// Called by a whole warp, for some octets that it has chosen.
template <int WORDS>
__device__ __forceinline__ void make_masks(Candidates<WORDS> &found, Octets octets,
                                           const Quest &quest, const WarpRows &rows,
                                           bool is_own_set) {
    const SearchSet &other = *quest.other;
    const uint4 *positions = static_cast<const uint4 *>(other.search_positions);
    const RowFactors factors = factors_of(quest, rows);
    const int axis = threadIdx.x % 4;
    const uint32_t from = axis == 0 ? quest.center.x : axis == 1 ? quest.center.y : quest.center.z;
    const float scale = axis == 3 ? 0 : 1 / quest.furthest;
    if (other.grid.fits_floats) {
        const float shift = axis == 3 ? 1 : -scale * __uint_as_float(from);
        test_octets(found, octets.count, positions, factors,
                    [=](uint32_t word) { return __uint_as_float(word) * scale + shift; });
    } else {
        const float unit = scale * other.grid.axis[min(axis, 2)].unit, shift = axis == 3 ? 1 : 0;
        test_octets(found, octets.count, positions, factors,
                    [=](uint32_t word) { return float(int(word - from)) * unit + shift; });
    }
    if (octets.has_other_groups)
        clear_other_groups(found, octets.count, quest, rows.group);
    if (is_own_set)
        clear_particle(found, octets.count, rows.particle);
    const uint32_t present = __ldg(other.starts + other.grid.cell_count);
    for (uint32_t j = present; j < found.particles[octets.count - 1] + OCTET; j++)
        clear_particle(found, octets.count, j);
    __syncwarp();
}

} // namespace

#endif
