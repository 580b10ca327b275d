// All that a stage works on. Pointers are into the device's memory.
#ifndef SPUME_KERNELS_DATA_STATE_H
#define SPUME_KERNELS_DATA_STATE_H

#include "kernels/data/clock.h"

typedef struct {
    RigidState *states;
    RigidLoad *loads;         // for each body: what moves it, once it is constrained
    RigidLoad *chunk_loads;   // what its particles bear
    double *compliances;      // for each part; a rigid body's changes with its contacts
    Vec3 *angular_velocities; // for each part, in the middle of the coming step
    Vec6 *pushes;             // for each body: what a program applies, at its centre of mass
    uint32_t *places;         // where each rigid particle is in its set, in the order of the ids
    uint32_t chunk_count, particle_count;
} RigidArrays;

// Where a step's reductions collect. On the GPU they are spread over rows, to spread the atomics.
enum { REDUCTION_ROWS = 32, REDUCTION_ROW_WORDS = 32 };

typedef struct {
    Device *device;
    SolverModel model;
    Particles of[SET_COUNT];     // a count is that of the last sort,
    uint32_t present[SET_COUNT]; // which put these first, and those that are gone after them
    CellIndex cells[SET_COUNT];
    NeighborLists lists;
    LocalSkin skin;
    Clock *clock;
    WallPoses *poses;
    PaddleState *paddle_states;
    SignalValue *signal_values;
    RigidArrays rigid;
    LineArrays lines;
    JointArrays joints;
    OpeningArrays opening;
    MapArrays maps;
    void *reductions; // uint32_t[REDUCTION_ROWS][REDUCTION_ROW_WORDS]

    // Where the executor is.
    uint32_t substeps_left; // after the present one; 0 between steps
    double lead;            // in a list build: s from the middle of the step to the anchors' time
    uint32_t first_new;     // in a renewal: the first new particle's place in its set
    bool has_new_lists;     // no step has been queued since they were built
    bool has_still_set;     // some particles never move, and so report no reductions
} State;

static inline size_t opening_sum_count(const SolverModel *model) {
    return (size_t)CELL_SUMS * model->opening_cell_count +
           (size_t)COLUMN_SUMS * model->opening_column_count;
}

#endif
