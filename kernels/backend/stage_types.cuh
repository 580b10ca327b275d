// Each stage as a type, which the GPU's kernel templates take as their parameter.
#ifndef SPUME_KERNELS_BACKEND_STAGE_TYPES_CUH
#define SPUME_KERNELS_BACKEND_STAGE_TYPES_CUH

#include "kernels/physics/stages.h"

#include <type_traits>

namespace {

constexpr int THREADS = 256;

// A lambda that is called would take its copy of the view out of registers, and be five times
// slower.
#define INLINE_LAMBDA __attribute__((always_inline))

// A loop's index would keep the arrays that it picks from out of registers.
template <int N> struct Constant {
    __device__ constexpr operator int() const {
        return N;
    }
};

template <int END, int N = 0, typename Visit>
__device__ __forceinline__ void each_below(Visit visit) {
    if constexpr (N < END) {
        visit(Constant<N>());
        each_below<END, N + 1>(visit);
    }
}

// Whether a pass's Self has the member `branches`.
template <typename Self, typename = void> constexpr bool MAY_BRANCH = false;
template <typename Self>
constexpr bool MAY_BRANCH<Self, std::void_t<decltype(Self::branches)>> = true;

#define MEMBERS_OF_PAIRS(name)                                                                     \
    using Self = name##_Self;                                                                      \
    using Lanes = name##_Lanes;                                                                    \
    static constexpr int sums = name##_SUM_COUNT;                                                  \
    DEVICE_INLINE Self load(const View *view, uint32_t i) {                                        \
        return name##_load(view, i);                                                               \
    }                                                                                              \
    DEVICE_INLINE void pair(const View *view, const Self *self, Neighbors j, Lanes *lanes) {       \
        name##_pair(view, self, j, lanes);                                                         \
    }                                                                                              \
    DEVICE_INLINE void pack(const Lanes *lanes, real *packed) {                                    \
        name##_pack(lanes, packed);                                                                \
    }                                                                                              \
    DEVICE_INLINE void finish(const View *view, uint32_t i, const real *packed,                    \
                              Reductions *reductions) {                                            \
        name##_Sums unpacked;                                                                      \
        name##_unpack(packed, &unpacked);                                                          \
        name##_finish(view, i, &unpacked, reductions);                                             \
    }

#define MEMBERS_OF_EACH(name, block)                                                               \
    static constexpr int threads = block;                                                          \
    DEVICE_INLINE void apply(const View *view, StageItem item, Reductions *reductions) {           \
        name##_apply(view, item, reductions);                                                      \
    }
#define MEMBERS_OF_PARTICLES(name) MEMBERS_OF_EACH(name, THREADS)
#define MEMBERS_OF_NEWCOMERS(name) MEMBERS_OF_EACH(name, THREADS)
#define MEMBERS_OF_RECORDS(name) MEMBERS_OF_EACH(name, WARP)
#define MEMBERS_OF_CELLS(name) MEMBERS_OF_EACH(name, THREADS)
#define MEMBERS_OF_BODIES(name) MEMBERS_OF_EACH(name, WARP) // a body takes many registers
#define MEMBERS_OF_SIGNALS(name) MEMBERS_OF_EACH(name, WARP)

#define MEMBERS_OF_LINES(name)                                                                     \
    DEVICE_INLINE void work(const View *view, uint32_t item, Block block,                          \
                            Reductions *reductions) {                                              \
        name##_work(view, item, block, reductions);                                                \
    }
#define MEMBERS_OF_MECHANISMS MEMBERS_OF_LINES

#define MEMBERS_OF_CHUNKS(name)                                                                    \
    DEVICE_INLINE RigidLoad share(const View *view, uint32_t chunk, uint32_t lane,                 \
                                  uint32_t lanes) {                                                \
        return name##_share(view, chunk, lane, lanes);                                             \
    }

template <SetId SET, unsigned INTERACTIONS> struct StageRow {
    static constexpr SetId set = SET;
    static constexpr unsigned meets = INTERACTIONS;
};

#define X(name, kind, rate, set, meets)                                                            \
    struct name##_stage : StageRow<set, meets> {                                                   \
        MEMBERS_OF_##kind(name)                                                                    \
    };
STAGES(X)
#undef X

} // namespace

#endif
