// The back-end interface: what the CPU and CUDA drivers do, each compiled for both precisions.
#ifndef SPUME_KERNELS_BACKEND_DRIVER_H
#define SPUME_KERNELS_BACKEND_DRIVER_H

#include "kernels/backend/ceilings.h"
#include "kernels/data/measures.h"
#include "kernels/data/observation.h"
#include "kernels/data/stage.h"
#include "kernels/data/state.h"

BEGIN_C

// How many GPU threads share a row.
typedef enum {
    LAYOUT_AUTO,
    LAYOUT_TEAM,           // four lanes of a warp
    LAYOUT_BLOCK,          // a whole block
    LAYOUT_WIDE_TEAM,      // sixteen lanes
    LAYOUT_TILE,           // one; a set that its tiles cannot hold takes teams
    LAYOUT_HALF_WIDE_TEAM, // eight; only LAYOUT_AUTO chooses it
} Layout;

// A stage over pairs runs fused. `verify` and the tests also run its halves apart.
typedef enum { RUN_FUSED, RUN_SUMS, RUN_FINISH } PassMode;

typedef struct {
    const Stage *stage;
    Rows rows; // of its particles, chunks or bodies
    PassMode mode;
    Layout layout;
    void *sums;    // real[rows][sum_count]; a fused run needs it only in the block layout
    bool overlaps; // it may run beside the kernel ahead of it
} StageRun;

// The steps that were queued beyond a halt must do nothing.
static inline bool stops_at_halt(const Stage *stage) {
    return stage->rate == EACH_STEP || stage->rate == EACH_SUBSTEP;
}

typedef struct {
    Status (*run)(const State *state, StageRun launch, Report *report);
    Status (*tick)(const State *state, Report *report);
    Status (*clear_reductions)(const State *state, Report *report);
    // Of the step so far. Those written are no lower than those read.
    Status (*read_reductions)(const State *state, Reductions *reductions, Report *report);
    Status (*write_reductions)(const State *state, const Reductions *reductions, Report *report);
    // Once, before a stage runs over tiles. NULL on the CPU.
    Status (*prepare_tiles)(const Device *device, const Stage *stage, Report *report);
} Stepper;

// These change nothing.
typedef struct {
    Status (*sample)(const State *state, const Vec3 *points, uint32_t count, double reach,
                     Sample *samples, Report *report);
    Status (*totals)(const State *state, const TotalsRequest *request, Report *report);
    // `ids` rise. A lost particle's place is left as it was.
    Status (*locate)(const State *state, const uint32_t *ids, uint32_t count, Located *places,
                     Report *report);
    // `answer` takes reals, laid out as observation.h says.
    Status (*observe)(const State *state, const Observation *asked, void *answer, Report *report);
} Instruments;

typedef struct {
    Stepper step;
    Instruments measure;
    CeilingLoads loads;
} Driver;

// NULL if the build has left that precision out.
const Driver *driver_for(const Device *device, bool double_precision);

typedef const Driver *DriverGetter(void);
DriverGetter driver_generic_mixed, driver_generic_double, driver_avx2_mixed, driver_avx2_double,
    driver_avx512_mixed, driver_avx512_double, driver_cuda_mixed, driver_cuda_double;

END_C

#endif
