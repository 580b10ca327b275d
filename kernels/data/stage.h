// The declaration of a stage: what it runs over, whom it meets, what it gathers and what it writes.
// The schedule, the halo exchanges, the timings and `verify` all follow from it.
#ifndef SPUME_KERNELS_DATA_STAGE_H
#define SPUME_KERNELS_DATA_STAGE_H

#include "kernels/data/model.h"

typedef enum {
    OVER_PAIRS,      // sums over each particle's neighbours, and then updates it from those sums
    OVER_PARTICLES,  // updates each particle by itself
    OVER_CHUNKS,     // sums the particles of each chunk of a rigid body into a RigidLoad
    OVER_BODIES,     // updates each rigid body
    OVER_LINES,      // a block updates each line
    OVER_MECHANISMS, // a block updates each set of jointed bodies
    OVER_SIGNALS,    // evaluates each signal
    OVER_RECORDS,    // updates each of some records that every rank has, such as an opening's cells
    OVER_NEWCOMERS,  // fills in each particle that is added to its set
    OVER_CELLS,      // updates each cell of the maps
} StageKind;

typedef enum {
    EACH_STEP,       // in the middle substep
    EACH_SUBSTEP,    // which is once a step, unless solids meet a fluid
    EACH_RESAMPLING, // of the fluid, with which a list build begins; it still has the old lists
    EACH_RENEWAL,    // of the openings' lanes, after that
    EACH_SPLIT,      // then, over the two halves of each particle that splits
    EACH_LIST_BUILD, // before the sort
    AT_PLACEMENT,    // when a set's particles are uploaded, or a still set is sorted
    ON_DEMAND,       // between steps, before a measurement or a checkpoint
} Rate;

// What a resampling does to a particle, unless it stays: its FATE is then GROUP_ABSENT.
enum { FATE_SPLIT, FATE_MERGED, FATES };

typedef enum { RECORDS_OF_CELLS, RECORDS_OF_COLUMNS, RECORDS_OF_FLOWS } RecordKind;

// A named run of a stage's sums.
typedef struct {
    const char *name;
    int count;
} SumInfo;

enum { MOST_SUMS = 112, MOST_STAGES = 96 };

typedef struct {
    // From its row in physics/stages.h.
    int id;
    StageKind kind;
    Rate rate;
    SetId over;
    unsigned meets; // MEETS of each interaction that it sums over
    int sum_count;
    SumInfo sums[MOST_SUMS]; // they end at one without a name

    // From its `declare` function, for one scene.
    bool runs;
    FieldSet gathers[SET_COUNT]; // of its neighbours, by their set
    FieldSet writes;             // of its own particle, or of the new one
    FieldSet finish_reads;       // OVER_PAIRS: a hint of what to fetch ahead, of its own particle
    RecordKind records;          // OVER_RECORDS
    bool primes_cells;           // it also runs before the first renewal
    bool rests_alone;            // it always gives a particle without neighbours the same
    bool is_for_maps;            // it changes nothing but the maps
    // It shares no data with the solids' stress pass, nor with any stage between the two, so a GPU
    // may run them side by side.
    bool is_independent;
    bool reduces;                        // it raises the step's reductions
    const char *name;                    // in `bench`, where stages of one name count together
    const char *sums_name, *update_name; // of its two halves in `verify`; the first may be NULL
    // For `bench`, counted by hand: the floating-point operations for a neighbour, and the reals
    // and other bytes of its own particle that it reads or writes. Zeroes where they are unknown.
    double operations, reals, bytes;

    // From the schedule.
    FieldSet exchanges; // what the halos need of `writes`
    uint32_t pass;      // OVER_PAIRS: how many of its set's stages over pairs come before it
} Stage;

// Some items of a stage: those at `index`, or with NULL the first ones.
typedef struct {
    const uint32_t *index;
    uint32_t count;
} Rows;

HOST_DEVICE_INLINE uint32_t rows_at(Rows rows, uint32_t k) {
    return rows.index ? rows.index[k] : k;
}

// What a stage without neighbours is given.
typedef struct {
    SetId set;
    uint32_t i;    // the particle, or the rigid body
    uint32_t turn; // its place among the rows
} StageItem;

#endif
