// The pair pass over tiles: a block stages a tile's halo, and a thread sums and finishes a row.
#define SPUME_DOUBLE 0
#define SPUME_TILES 1
#include "kernels/backend/publish.cuh"
#include "kernels/backend/stage_types.cuh"
#include "kernels/backend/tile_staging.cuh"

namespace {

struct TilePass {
    const Tile *tiles;
    uint32_t large_count, room; // see tile_place
    const uint32_t *pool;
    Stagings stagings;
    // The arrays of which the finish reads its own particle's element.
    Plane finish_reads[MOST_FINISH_READS];
    uint32_t finish_read_count;
    PassMode mode;
    real *stored;          // the sums, where the halves run apart
    const uint32_t *turns; // each particle's place among those; null if it is its index
};

// Images lie among the particles and have no rows, and the rows are then listed in no fixed order.
__global__ void find_turns(Rows rows, uint32_t *turns) {
    if (global_thread() < rows.count)
        turns[rows.index[global_thread()]] = global_thread();
}

// The segment that is longest for a pass. Water and soil overlap, and so have whole kernels of the
// other.
template <typename Physics> constexpr int LONG_SEGMENT = 0;
template <> constexpr int LONG_SEGMENT<porosity_stage> = FLUID_SOLID - FLUID_FLUID;
template <> constexpr int LONG_SEGMENT<seepage_load_stage> = SOLID_FLUID - SOLID_SOLID;

// The loop for particles with bonds gives the others the same bits. So a warp that has both kinds
// runs only that loop, and not each in turn.
template <typename Self>
constexpr bool BRANCH_SERVES_ALL =
    std::is_same_v<Self, solid_strain_Self> || std::is_same_v<Self, solid_stress_Self>;

// Calls visit(segment, interaction) for those that a stage meets.
template <typename Physics, typename Visit>
__device__ __forceinline__ void each_segment(Visit visit) {
    each_below<SEGMENTS>([&](auto segment) INLINE_LAMBDA {
        if (Physics::meets & MEETS(interaction_at(Physics::set, segment)))
            visit(segment, interaction_at(Physics::set, segment));
    });
}

// A set that no row of the tile meets is not staged.
template <typename Physics>
__device__ __forceinline__ Halo halo_of(const Tile &tile, const Stagings &stagings) {
    Halo halo = {&stagings.table, {}, {}, {}};
    uint32_t next = shared_address(halo_memory);
    each_below<SET_COUNT>([&](auto set) {
        uint32_t segments = 0;
        each_segment<Physics>([&](int segment, Interaction with) {
            segments |= uint32_t(interaction_info(with).other == int(set)) << segment;
        });
        const Staging &staging = stagings.of[set];
        halo.start[set] = next;
        halo.slots[set] =
            (tile.segments & segments) && staging.quads > 0 ? OCTET * tile.octets[set] : 0;
        next += halo.slots[set] * (SLOT_BYTES * staging.quads + 4 * staging.words);
    });
    return halo;
}

// The centre follows the tile's pivot, so that no common motion takes the rest far from
// it. No other block writes that particle.
__device__ __forceinline__ Point center_of(const View &view, SetId set, const Tile &tile) {
    const Point first = view.of[set].midway[tile.pivot];
    const auto way = [&](int a, real unit) {
        return fixed(signed_fixed(__fdividef(tile.to_center[a], unit * view.h)));
    };
    return {first.x + way(0, view.unit.x), first.y + way(1, view.unit.y),
            first.z + way(2, view.unit.z), 0};
}

// Each round is read one ahead. The segments that are short or rare are unrolled less, which keeps
// the code small.
template <int UNROLLED, typename Add>
__device__ __forceinline__ void walk(const uint32_t *next, uint32_t rounds, Round coming, Add add) {
#pragma unroll 1
    for (; rounds > 0; rounds--) {
        Round now = coming;
        next += ROUND_WORDS;
        if (rounds > 1)
            coming = UNROLLED == ROUND_ENTRIES ? load_round(next) : load_round_to_keep(next);
#pragma unroll 1
        for (int done = 0; done < ROUND_ENTRIES; done += UNROLLED) {
#pragma unroll
            for (int place = 0; place < UNROLLED; place++)
                add(place_of_entry(now, place));
            constexpr int BITS = UNROLLED % ROUND_ENTRIES * ENTRY_BITS;
            static_assert(BITS < 32, "the rest of a round is shifted down by one funnel shift");
            now = {{__funnelshift_r(now.word[0], now.word[1], BITS),
                    __funnelshift_r(now.word[1], now.word[2], BITS), now.word[2] >> BITS}};
        }
    }
}

// Called by a whole warp. `first` is the first round of the long segment. It works on copies of
// the kernel's parameters: the compiler would leave what it computes from the parameters themselves
// inside the loops. Each segment reads anew where it lies, so that the others hold no registers
// meanwhile.
template <typename Physics>
__device__ __forceinline__ void sum_row(const View view, const PlaneTable planes, Round first,
                                        const typename Physics::Self &self, real *sums) {
    typename Physics::Lanes lanes = {};
    each_segment<Physics>([&](auto segment, Interaction with) INLINE_LAMBDA {
        Halo halo = staged_tile.halo;
        halo.planes = &planes;
        // The compiler then knows that all lanes agree, and adds a plane's address within the load.
        const SetId set = interaction_info(with).other;
        halo.start[set] = __shfl_sync(WHOLE_WARP, halo.start[set], 0);
        halo.slots[set] = __shfl_sync(WHOLE_WARP, halo.slots[set], 0);
        const TileWarp *warp = &staged_tile.warps[threadIdx.x / WARP];
        const uint32_t rounds = __shfl_sync(WHOLE_WARP, uint32_t(warp->rounds[segment]), 0);
        if (rounds == 0 || halo.slots[set] == 0)
            return;
        const uint32_t *next = own_word(staged_tile.pool, warp->line[segment]);
        const auto add = [&](uint32_t place) INLINE_LAMBDA {
            Physics::pair(&view, &self, {place, with, &halo}, &lanes);
        };
        constexpr bool IS_LONG = int(segment) == LONG_SEGMENT<Physics>;
        constexpr int UNROLLED = IS_LONG ? ROUND_ENTRIES : 2;
        const Round coming = IS_LONG ? first : load_round_to_keep(next);
        // Each copy of the loop knows the answer, and has no branch between its gathers.
        if constexpr (MAY_BRANCH<typename Physics::Self>)
            if (IS_LONG && self.branches)
                return walk<UNROLLED>(next, rounds, coming, add);
        walk<UNROLLED>(next, rounds, coming, add);
    });
    Physics::pack(&lanes, sums);
}

template <typename Physics>
__global__ void __launch_bounds__(TILE_THREADS_AT_ONCE(Physics::set, Physics::sums), 1)
    tile_pass(const __grid_constant__ View view, const __grid_constant__ TilePass pass,
              Control control) {
    // No pass changes the lists, so this need not wait.
    const Tile tile = pass.tiles[tile_place(blockIdx.x, pass.large_count, pass.room)];
    await_earlier_kernels();
    if (view.clock->halt & control.halts)
        return;
    const TileWarp *warps =
        reinterpret_cast<const TileWarp *>(pass.pool + size_t(tile.line) * LINE_WORDS);
    TileWarp warp = warps[min(threadIdx.x / WARP, tile_warps(&tile) - 1)];
    const uint32_t i = tile_particle(&tile, min(threadIdx.x, tile_rows(&tile) - 1));
    Halo halo = halo_of<Physics>(tile, pass.stagings);
    prefetch(view.of[Physics::set].part + i);

    each_below<SET_COUNT>([&](auto set) {
        begin_staging(halo, SetId(int(set)), pass.stagings.of[set],
                      pass.pool + tile_octets_at(&tile, set), view.of[set].present);
    });
    __pipeline_commit();
    halo.center = center_of(view, Physics::set, tile);
    Round first = {};
    constexpr int LONG = LONG_SEGMENT<Physics>;
    if ((Physics::meets & MEETS(interaction_at(Physics::set, LONG))) && warp.rounds[LONG] > 0)
        first = load_round(own_word(pass.pool, warp.line[LONG]));
    typename Physics::Self self = Physics::load(&view, i);
    if constexpr (BRANCH_SERVES_ALL<typename Physics::Self>)
        self.branches = __any_sync(WHOLE_WARP, self.branches);
    if (threadIdx.x == 0)
        staged_tile.halo = halo, staged_tile.pool = pass.pool;
    if (threadIdx.x % WARP == 0)
        staged_tile.warps[threadIdx.x / WARP] = warp;
    __pipeline_wait_prior(0);
    each_below<SET_COUNT>(
        [&](auto set) { end_staging(view, halo, SetId(int(set)), pass.stagings.of[set]); });
    __syncthreads();
    if (threadIdx.x / WARP >= tile_warps(&tile) || !warp.listed)
        return;

#pragma unroll 1
    for (uint32_t k = 0; k < pass.finish_read_count; k++)
        prefetch(pass.finish_reads[k].from + size_t(i) * pass.finish_reads[k].stride);
    real sums[Physics::sums];
    sum_row<Physics>(view, pass.stagings.table, first, self, sums);
    const bool is_listed = staged_tile.warps[threadIdx.x / WARP].listed >> threadIdx.x % WARP & 1;
    if (pass.mode != RUN_FUSED && is_listed) {
        real *stored = pass.stored + size_t(pass.turns ? pass.turns[i] : i) * Physics::sums;
#pragma unroll
        for (int k = 0; k < Physics::sums; k++)
            if (pass.mode == RUN_SUMS)
                stored[k] = sums[k];
            else
                sums[k] = stored[k];
    }
    if (pass.mode == RUN_SUMS)
        return;
    Reductions reductions;
    reductions_clear(&reductions);
    if (is_listed)
        Physics::finish(&view, i, sums, &reductions);
    if (control.reduction_rows)
        publish(reductions, control.reduction_rows);
}

using TileKernel = void (*)(View, TilePass, Control);

template <typename Physics, StageKind KIND> constexpr TileKernel kernel_of() {
    if constexpr (KIND == OVER_PAIRS)
        return tile_pass<Physics>;
    else
        return nullptr;
}

const TileKernel KERNELS[STAGE_COUNT] = {
#define X(name, kind, ...) kernel_of<name##_stage, OVER_##kind>(),
    STAGES(X)
#undef X
};

} // namespace

Status tile_pass_prepare(const Device *device, const Stage *stage, Report *report) {
    TRY_CUDA(cudaFuncSetAttribute(KERNELS[stage->id], cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  int(tile_bytes(device, 1))),
             report);
    return STATUS_OK;
}

Status tile_pass_run(const State *state, StageRun launch, Report *report) {
    static_assert(sizeof(StagedTile) <= TILE_RESERVE, "raise TILE_RESERVE");
    const Stage *stage = launch.stage;
    const TileSet *own = &state->lists.of[stage->over];
    TilePass pass = {static_cast<const Tile *>(own->tiles.data),
                     own->large_count,
                     own->room,
                     static_cast<const uint32_t *>(state->lists.pool.data),
                     stagings_of(state, stage),
                     {},
                     0,
                     launch.mode,
                     static_cast<real *>(launch.sums),
                     nullptr};
    for (int f = 0; f < FIELD_COUNT && pass.finish_read_count < MOST_FINISH_READS; f++)
        if ((stage->finish_reads & FIELD_BIT(f)) && state->of[stage->over].field[f])
            pass.finish_reads[pass.finish_read_count++] = {
                static_cast<const char *>(state->of[stage->over].field[f]),
                uint32_t(field_bytes(Field(f), false))};
    // Small tiles that have no halo have no neighbours either.
    const bool skips_small = own->shape.small_bytes == 0 && stage->rests_alone &&
                             !state->has_new_lists && launch.mode == RUN_FUSED;
    const auto run = [&] {
        return launch_early(
            state->device, report, KERNELS[stage->id],
            {skips_small ? own->large_count : own->count, own->shape.rows, own->bytes[stage->pass]},
            view_of(state), pass, control_of(state, stage));
    };
    if (launch.mode == RUN_FUSED || !launch.rows.index)
        return run();
    Buffer turns = {};
    Status status = buffer_reserve(state->device, &turns,
                                   state->present[stage->over] * sizeof(uint32_t), 0, report);
    pass.turns = static_cast<uint32_t *>(turns.data);
    ATTEMPT(status,
            ::launch(state->device, report, find_turns, blocks_for(launch.rows.count, THREADS),
                     THREADS, launch.rows, static_cast<uint32_t *>(turns.data)));
    ATTEMPT(status, run());
    ATTEMPT(status, state->device->ops->wait(state->device, report));
    buffer_release(state->device, &turns);
    return status;
}
