// The back-end interface: what the CPU and CUDA drivers do, each compiled for both precisions.
#ifndef SPUME_KERNELS_DRIVER_H
#define SPUME_KERNELS_DRIVER_H

#include "kernels/ceilings.h"
#include "kernels/clock.h"
#include "kernels/measures.h"
#include "kernels/observation.h"
#include "neighbor/neighbor.h"

BEGIN_C

// A row's segments. A wall's row holds fluid in the second, and solids in the third if soil's load
// on it is asked for. The last holds a fluid's solids, and a solid's fluid.
enum { SEGMENT_OWN, SEGMENT_OTHER, SEGMENT_WALL, SEGMENT_ACROSS, SEGMENT_SOIL = SEGMENT_WALL };

// A pair pass sums over each row of one class, and then finishes the particle from its sums.
// X(NAME, prefix of its functions in physics/, class, sums, whether it reports extremes)
#define PASSES(X)                                                                                  \
    X(FLUID_STRAIN, fluid_strain, CLASS_FLUID, 5, false)                                           \
    X(REFINED_STRAIN, refined_strain, CLASS_FLUID, 13, false)                                      \
    X(SOLID_STRAIN, solid_strain, CLASS_SOLID, 23, false)                                          \
    X(SOLID_CONTACT, solid_contact, CLASS_SOLID, 9, false)                                         \
    X(WALL_PRESSURE, wall_pressure, CLASS_WALL, 2, true)                                           \
    X(FACE_PRESSURE, face_pressure, CLASS_SOLID, 2, false)                                         \
    X(FLUID_STRESS, fluid_stress, CLASS_FLUID, 4, true)                                            \
    X(REFINED_STRESS, refined_stress, CLASS_FLUID, 12, true)                                       \
    X(FACE_LOAD, face_load, CLASS_SOLID, 6, false)                                                 \
    X(SOLID_STRESS, solid_stress, CLASS_SOLID, 13, true)                                           \
    X(WALL_LOAD, wall_load, CLASS_WALL, 3, false)

typedef enum {
#define X(NAME, ...) PASS_##NAME,
    PASSES(X)
#undef X
        PASS_COUNT,
    STEP_PASSES = PASS_WALL_LOAD, // those before it make a step, in order
} Pass;

enum { MOST_SUMS = 23 };

typedef struct {
    const char *name;
    Class kind;
    int sums;
} PassInfo;

const PassInfo *pass_info(Pass pass);

// How many GPU threads share a row: a few lanes of a warp, half a warp, or a whole block.
typedef enum { LAYOUT_AUTO, LAYOUT_TEAM, LAYOUT_BLOCK, LAYOUT_WIDE_TEAM } Layout;

// The step runs fused. `verify` and the tests also run the halves apart, through an array of sums.
typedef enum { RUN_FUSED, RUN_SUMS, RUN_FINISH } PassMode;

// Some particles of a class: those at `index`, or with NULL the first ones.
typedef struct {
    const uint32_t *index;
    uint32_t count;
} Rows;

HOT uint32_t rows_at(Rows rows, uint32_t k) {
    return rows.index ? rows.index[k] : k;
}

typedef struct {
    Pass pass;
    PassMode mode;
    Layout layout;
    Rows rows;
    void *sums; // real[rows][sums]; a fused run needs it only in the block layout
} PassRun;

// Where a step's extremes collect. On the GPU they are spread over rows, to spread the atomics.
enum { EXTREME_ROWS = 32, EXTREME_ROW_WORDS = 32 };

// All that a driver works on. Pointers are into device memory.
typedef struct {
    Device *device;
    SolverModel model;
    Particles of[CLASS_COUNT];
    uint32_t present[CLASS_COUNT]; // these come first; the rest are lost
    uint32_t in_all[CLASS_COUNT];  // that the scene began with, on all ranks together
    CellIndex cells[CLASS_COUNT];
    NeighborLists lists;
    Clock *clock;
    WallPoses *poses;
    uint32_t substeps_left; // after the one that the solids are in; 0 between steps
    bool moves_fluid;       // and walls: it is the middle substep
    RigidState *rigid_states;
    double *compliances; // for each part, as in Part; a rigid body's changes with its contacts
    uint32_t *roster;    // where each rigid particle is in its class, in the order of the ids
    Burden *chunk_burdens;
    uint32_t chunk_count;
    void *extremes; // uint32_t[EXTREME_ROWS][EXTREME_ROW_WORDS]
} State;

// A fluid takes either the plain or the refined passes, and it and the walls move only in the
// solids' middle substep.
bool pass_runs(const State *state, Pass pass);
// What a step's pass writes, and later passes read of their neighbours.
FieldSet pass_publishes(const SolverModel *model, Pass pass);

// See share/tags.h.
typedef struct {
    Rows rows; // of the fluid
    uint32_t *aims;
    const uint32_t *addresses;
    uint32_t first_address;
    bool has_arrived;
} Retagging;

SHARED bool walls_list_soil(const SolverModel *model) {
    return (model->features & WITH_SOIL) && (model->features & WITH_LOADS);
}

// Once any wall moves, the wall pass reports the extremes of them all.
SHARED bool state_has_still_walls(const State *state) {
    return state->in_all[CLASS_WALL] > 0 && state->model.motion_count == 0;
}

typedef struct {
    // While the clock is halted, the passes of a step and the tick do nothing.
    Status (*pass)(const State *state, PassRun run, Report *report);
    // These follow the solids' stress pass. The first sums the rigid bodies' chunks, and the second
    // moves the bodies and, of `rows`, their particles.
    Status (*sum_burdens)(const State *state, Report *report);
    Status (*move_rigid)(const State *state, Rows rows, Report *report);
    Status (*tick)(const State *state, Report *report);
    Status (*clear_extremes)(const State *state, Report *report);
    // Of the step so far. Those written are no lower than those read.
    Status (*read_extremes)(const State *state, Extremes *extremes, Report *report);
    Status (*write_extremes)(const State *state, const Extremes *extremes, Report *report);
    Status (*retag)(const State *state, const Retagging *retagging, Report *report);
    // Sets anchors `lead` seconds past the middle of the coming step.
    Status (*anchor)(const State *state, Class kind, double lead, Report *report);
    // Sets the fixed-point positions that the next pass reads from `position`.
    Status (*pack)(const State *state, Class kind, Report *report);

    Status (*sample)(const State *state, const Vec3 *points, uint32_t count, double reach,
                     Sample *samples, Report *report);
    // Fills TALLY_SHARES tallies, whose sum in order is the part's.
    Status (*tally)(const State *state, int part, Tally *shares, Report *report);
    // `ids` rise. A lost particle's place is left as it was.
    Status (*locate)(const State *state, const uint32_t *ids, uint32_t count, Vec3 *places,
                     Report *report);
    // `answer` takes reals, laid out as observation.h says.
    Status (*observe)(const State *state, const Observation *asked, void *answer, Report *report);

    CeilingLoads loads;
} Driver;

const Driver *driver_for(const Device *device, bool double_precision);

typedef const Driver *DriverGetter(void);
DriverGetter driver_generic_mixed, driver_generic_double, driver_avx2_mixed, driver_avx2_double,
    driver_avx512_mixed, driver_avx512_double, driver_cuda_mixed, driver_cuda_double;

END_C

#endif
