// A simulation on a device: its arrays, its lists, and the loop that steps them.
#ifndef SPUME_KERNELS_ENGINE_H
#define SPUME_KERNELS_ENGINE_H

#include "base/ranks.h"
#include "kernels/driver.h"

// Seconds and calls, for `bench`. Timing a stage waits for the device.
enum { STAGE_RIGID = STEP_PASSES, STAGE_TICK, STAGE_SORT, STAGE_LIST, STAGE_HALO, STAGE_COUNT };

typedef struct {
    double seconds[STAGE_COUNT];
    uint64_t calls[STAGE_COUNT];
} StageTimes;

enum { MOST_PLANNED_STEPS = 32 };

// What a class's grid was planned for.
typedef struct {
    Box box;
    double radius;
} SortFrame;

// Of one rank, since the engine was opened.
typedef struct {
    double imbalance; // the most that the busiest rank's work has been, over the mean
    uint64_t divisions;
    double step_bytes, build_bytes; // sent to other ranks
} ShareFacts;

typedef struct Share Share; // in share/share.h

typedef struct {
    State state;
    Ranks *ranks; // NULL for a process that is alone,
    Share *share; // as is this
    const Driver *driver;
    SolverModel model; // with the host's pointers
    Clock clock;       // the host's copy, current between calls
    Layout layout;
    uint64_t listed_at;     // the step of the last list build
    uint32_t planned_steps; // that those lists were meant to last
    uint64_t list_builds;
    SortFrame sorted_in[CLASS_COUNT];
    StageTimes *times; // NULL unless timing

    Buffer fields[CLASS_COUNT][FIELD_COUNT];
    Buffer parts, motions, records, poses, clock_memory, extremes;
    Buffer rigid_bodies, rigid_states, compliances, roster, chunk_burdens, absorbers;
    Buffer sums;             // for the block layout
    Buffer question, answer; // of a measurement
} Engine;

// Copies the particles to the device. The model's parts and motions must outlive the engine; the
// particles need not. Whatever this returns, engine_close releases the engine.
//
// With ranks, each brings any share of the particles, and all make the calls below together.
Status engine_open(Engine *engine, Device *device, Ranks *ranks, const SolverModel *model,
                   const HostParticles *particles, Layout layout, Report *report);
void engine_close(Engine *engine);

// Builds the first lists and computes the first forces. The time stays 0.
Status engine_start(Engine *engine, Report *report);

// Takes at least one step, and goes on to `pause_step`, or until the next step would reach
// `pause_time`. Stops early, with STATUS_UNSTABLE and no message, at a fault.
Status engine_advance(Engine *engine, uint64_t pause_step, double pause_time, Report *report);

// The stages of a step, one at a time.
Status engine_rebuild(Engine *engine, Report *report);
// Arrays that a sort reorders beside the carried fields. Either may be NULL.
typedef struct {
    uint32_t *groups; // stand in for the particles' own
    uint32_t *words;
    bool with_derived;
} SortExtras;

// Its halves, on the anchors as they are.
Status engine_sort(Engine *engine, Class kind, SortExtras extras, Report *report);
Status engine_list(Engine *engine, const uint32_t *const groups[CLASS_COUNT], Report *report);
Status engine_resume(Engine *engine, uint64_t pause_step, double pause_time, Report *report);
Status engine_pass(Engine *engine, Pass pass, PassMode mode, void *sums, Report *report);
Status engine_pass_over(Engine *engine, Pass pass, Rows rows, Report *report);
Status engine_move_rigid(Engine *engine, Report *report);
// A step has this many substeps, each known by how many are left after it.
uint32_t engine_substeps(const Engine *engine);
void engine_enter_substep(Engine *engine, uint32_t left);
Status engine_substep(Engine *engine, uint32_t left, Report *report);
Status engine_tick(Engine *engine, Report *report);
// Around a stage. They do nothing unless it is timed.
Status stage_begins(Engine *engine, int stage, Report *report);
Status stage_ends(Engine *engine, int stage, Report *report);
Status extremes_join(Extremes *extremes, Ranks *ranks, Report *report);

// The particles that a download gives: a rank's own. Lost ones may be among them.
uint32_t engine_held(const Engine *engine, Class kind);
// Those that were not lost at the last list build, on all ranks.
uint32_t engine_listed(const Engine *engine, Class kind);
// In this rank's rows of a class, with the gaps between them.
Status engine_entries(Engine *engine, Class kind, double *entries, Report *report);
// Zeroes for a process that is alone.
ShareFacts engine_share_facts(const Engine *engine);

Status engine_download_field(Engine *engine, Class kind, Field field, void *to, Report *report);
// Allocates in `host` what it lacks of `fields`. A lost particle has an absent group.
Status engine_download(Engine *engine, HostParticles *host, unsigned classes, FieldSet fields,
                       Report *report);

// Measurements, between steps.
Status engine_sample(Engine *engine, const Vec3 *points, uint32_t count, Sample *samples,
                     Report *report);
Status engine_tally(Engine *engine, int part, Tally *tally, Report *report);
// `ids` rise. A lost particle's place is NaN.
Status engine_locate(Engine *engine, const uint32_t *ids, uint32_t count, Vec3 *places,
                     Report *report);

Status engine_rigid_state(Engine *engine, uint32_t rigid, RigidState *state, Report *report);

// Of all bodies, the lost ones too.
static inline uint32_t engine_body_particles(const Engine *engine) {
    return engine->state.in_all[CLASS_FLUID] + engine->state.in_all[CLASS_SOLID];
}

// One of the clock's boxes of positions, in metres, a little generous.
Box engine_box(const Engine *engine, int which);

#endif
