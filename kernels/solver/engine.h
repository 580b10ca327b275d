// A simulation on a device: its sets of particles, its lists, and the executor that steps them.
#ifndef SPUME_KERNELS_SOLVER_ENGINE_H
#define SPUME_KERNELS_SOLVER_ENGINE_H

#include "kernels/backend/driver.h"
#include "kernels/backend/indexing.h"
#include "kernels/solver/hooks.h"
#include "kernels/solver/schedule.h"

enum { MOST_PLANNED_STEPS = 32 };

// Some particles of a set, and the places of their copies in it.
typedef struct {
    Buffer sources, places;
    uint32_t count;
} Copies;

// A set's memory and counts. The device's view of it is in the State.
typedef struct {
    Buffer fields[FIELD_COUNT]; // with room for VECTOR_SPARE particles more than it has
    Rows owned;                 // those that this process steps
    uint32_t border;            // the first of them, which other ranks have copies of
    Buffer listed_groups;       // where the lists are built from other groups than the particles'
    Buffer rows;                // what `owned` points to, if there are halos or images
    Copies images;
    // On all ranks together.
    uint32_t in_all; // that have come and have not been removed; the lost ones count
    uint32_t listed; // that were not lost at the last list build
    // What its grid was planned for.
    Box sorted_box;
    double sorted_radius;
    TileShape tiles; // without rows, unless it is to have tiles
} ParticleSet;

typedef struct {
    double is_on, value;
} HeldSignal;

struct Engine {
    State state;
    const Driver *driver;
    Layout layout, asked_layout; // the first is never LAYOUT_AUTO on a GPU
    SolverModel model;           // with the host's pointers
    Clock clock;                 // the host's copy, current between calls
    PaddleState *paddle_states;  // likewise
    WallSteering *steered_walls; // for each motion: see steering.h
    HeldSignal *held_signals;    // for each signal
    StageSchedule schedule;
    ParticleSet sets[SET_COUNT];
    Box first_box;            // around all particles and walls at the start
    uint32_t first_particles; // of all bodies
    double resampled;         // what splitting and merging have added to those
    uint32_t next_id;
    uint32_t is_demand_met; // the stages on demand have run since the last step

    uint32_t sound_rises;      // in the fluids' speed of sound, so far
    BodyParameters *own_parts; // the model's, after the first

    uint64_t listed_at;     // the step of the last list build
    uint32_t planned_steps; // that those lists were meant to last
    uint64_t list_builds;
    uint32_t flat_builds; // that are left before tiles are tried again
    // What the last survey found the local skin to add to its least, over the global spread.
    double mean_skin_share, widest_skin_share;

    double most_bytes;     // that the device may hold, where it would not refuse more; or 0
    double bytes_at_trial; // that it held when it was last found to have room
    bool is_out_of_room;   // a renewal was refused, and the state is as the last step left it

    Ranks *ranks;         // NULL for a process that is alone,
    Subdomain *subdomain; // as is this
    Monitor *monitor;     // NULL unless the steps are timed or verified

    Buffer *held; // what `state` points to, besides the sets and the lists
    size_t held_count, held_capacity;
    Buffer sums;             // for the block layout
    Buffer question, answer; // of a measurement
    Buffer scratch;
    Buffer cursors, former, places; // of selections and sorts
    Copies halves;                  // of the particles that split
};

// --- engine.c ---

// Copies the particles to the device. The model's parts and motions must outlive the engine; the
// particles need not. Whatever this returns, engine_close releases the engine.
//
// With ranks, each brings any share of the particles, and all make the calls below together. They
// first need a subdomain: see ranks/subdomain.h.
Status engine_open(Engine *engine, Device *device, Ranks *ranks, const SolverModel *model,
                   const HostParticles *particles, Layout layout, Report *report);
void engine_close(Engine *engine);

Status reductions_join(Reductions *reductions, Ranks *ranks, Report *report);
// One of the clock's boxes of positions, in metres, a little generous.
Box engine_box(const Engine *engine, int which);

static inline bool engine_has(const Engine *engine, SetId set) {
    return engine->model.sets >> set & 1;
}

static inline bool engine_moves(const Engine *engine, SetId set) {
    return engine->schedule.moving_sets >> set & 1;
}

static inline size_t engine_real_bytes(const Engine *engine) {
    return engine->model.double_precision ? sizeof(double) : sizeof(float);
}

// --- sound_speed.c ---

// Before a list build: raises the fluids' speed of sound, if the last step's flow outran it.
Status engine_follow_flow(Engine *engine, Report *report);
// Repeats the rises that a checkpoint has counted.
Status engine_restore_sound_speed(Engine *engine, Report *report);

// --- paddles.c ---

// Brings the host's copy of their states up to date.
Status engine_read_paddles(Engine *engine, Report *report);
// Before a tick: sums their gauges over the ranks.
Status engine_join_gauges(Engine *engine, Report *report);
// Of any wall, at most a step before the clock's time.
Pose engine_wall_pose(const Engine *engine, uint32_t part, double time);

// --- layout.c ---

// Settles `layout` and the sets' tiles.
Status engine_choose_layout(Engine *engine, Report *report);
// Before a list build. Where the last one could not fit tiles, LAYOUT_AUTO leaves them for a while.
Status engine_review_layout(Engine *engine, Report *report);

// m that every row of the lists reaches, without the skin. Those of vapour go on to the clock's.
static inline double engine_row_reach(const Engine *engine) {
    return (engine->model.features & (WITH_VARYING_H | WITH_HYPERELASTIC)) == WITH_VARYING_H
               ? SUPPORT * engine->model.h
               : engine->clock.reach;
}

static inline bool engine_takes_tiles(const Engine *engine) {
    return engine->layout == LAYOUT_TILE && engine->flat_builds == 0 &&
           engine_row_reach(engine) == engine->clock.reach;
}

// That of a set's passes, until the next list build.
Layout engine_layout_of(const Engine *engine, SetId set);

// --- step.c ---

// Builds the first lists and computes the first forces. The time stays 0.
Status engine_start(Engine *engine, Report *report);
// Takes at least one step, and goes on to `pause_step`, or until the next step would reach
// `pause_time`. Stops early, with STATUS_UNSTABLE and no message, at a fault.
Status engine_advance(Engine *engine, uint64_t pause_step, double pause_time, Report *report);
// Its first part: rebuilds lists that are stale, and lifts the clock's halt.
Status engine_resume(Engine *engine, uint64_t pause_step, double pause_time, Report *report);

// At the start no time passes, and one substep gives the first forces.
static inline uint32_t engine_substeps(const Engine *engine) {
    return engine->clock.dt > 0 ? substeps_of(&engine->model) : 1;
}

// Between steps: runs the stages of one rate, with their exchanges.
Status engine_take_stages(Engine *engine, Rate rate, Report *report);
// Runs the stages on demand, unless they have run since the last step.
Status engine_meet_demand(Engine *engine, Report *report);

// All that a stage runs over on this rank.
Rows engine_rows_of(const Engine *engine, const Stage *stage);
// Hands a stage to the back end. `sums` is needed only where its halves run apart.
Status engine_launch(Engine *engine, const Stage *stage, Rows rows, PassMode mode, void *sums,
                     Report *report);
// Through the monitor, if there is one.
Status engine_run(Engine *engine, const Stage *stage, Rows rows, Report *report);
// Runs the stages of one rate that are over the particles of a set, the halos' too.
Status engine_run_over_set(Engine *engine, Rate rate, SetId set, Report *report);
Status phase_begins(Engine *engine, Phase phase, Report *report);
Status phase_ends(Engine *engine, Phase phase, Report *report);

// --- sets.c ---

// Makes room for `count` particles and the spare ones, and keeps those that the set has.
Status engine_reserve(Engine *engine, SetId set, uint32_t count, Report *report);
// Says that the first `count` particles are present, and are all this process's own.
void engine_own_all(Engine *engine, SetId set, uint32_t count);

// The Indexer's, on the engine's device.
Status engine_select(Engine *engine, Selection rule, Buffer *list, uint64_t *sizes, Report *report);
Status engine_assign(Engine *engine, Assignment assignment, Report *report);

// Refuses to add more particles than there are ids left for.
Status engine_check_ids(const Engine *engine, size_t more, Report *report);
// Between steps: adds what a stage has reported to the clock's reductions, so that the plan of the
// lists and their grids cover new particles.
Status engine_adopt_reductions(Engine *engine, Report *report);

// The particles that a download gives: a rank's own. Those that the last step lost are among them.
static inline uint32_t engine_held(const Engine *engine, SetId set) {
    return engine->sets[set].owned.count;
}

// Of all bodies, the lost ones and those in buffers too.
uint32_t engine_body_particles(const Engine *engine);
// Those particles' part of an array that has an element for each place in the set.
Status engine_fetch(Engine *engine, SetId set, ParticleColumn column, void *to, Report *report);
Status engine_fetch_rows(Engine *engine, Rows rows, ParticleColumn column, void *to,
                         Report *report);
Status engine_download_field(Engine *engine, SetId set, Field field, void *to, Report *report);
// Allocates in `host` what it lacks of `fields`. A particle that is lost, or is in a buffer, has an
// absent group.
Status engine_download(Engine *engine, HostParticles *host, unsigned sets, FieldSet fields,
                       Report *report);

// --- openings.c ---

// Each record is made of doubles.
typedef struct {
    double *numbers;
    size_t width;
    uint32_t count;
} Records;

Records engine_records(const State *state, RecordKind kind);
Status engine_read_records(Engine *engine, RecordKind kind, void *to, Report *report);
// Before a stage over records that reads what the particles have summed. See ATTEMPT for `status`.
Status engine_join_sums(Engine *engine, const Stage *stage, Status status, Report *report);
// Before a list build that may add particles: stops the run while it can still be saved.
Status engine_check_room(Engine *engine, Report *report);
// Before a list build: removes and adds the buffers' particles.
Status engine_renew_lanes(Engine *engine, Report *report);
// Adds TOTAL_ENTERED and TOTAL_LEFT.
Status engine_count_crossings(Engine *engine, Totals *totals, Report *report);

// From the totals of all bodies.
static inline double engine_lost(const Engine *engine, const Totals *totals) {
    const double *of = totals->of;
    return engine->first_particles + engine->resampled + of[TOTAL_ENTERED] - of[TOTAL_LEFT] -
           of[TOTAL_PARTICLES];
}

// --- resampling.c ---

// Before a list build: merges the fluid's small particles, and chooses the large ones to split.
Status engine_resample(Engine *engine, Report *report);
// Splits those. No stage can run over the set's rows after it, until the build.
Status engine_split(Engine *engine, Report *report);

// --- lists.c ---

Status engine_rebuild(Engine *engine, Report *report);
// Arrays that a sort reorders beside the carried fields. Either may be NULL.
typedef struct {
    uint32_t *groups; // stand in for the particles' own
    uint32_t *words;
    bool with_all_fields;
} SortExtras;

// The halves of a rebuild, on the anchors as they are. The second can take `listed_groups`.
Status engine_sort(Engine *engine, SetId set, SortExtras extras, Report *report);
// Likewise, and the set's images follow their particles. So does any list of places that is then
// given to the second.
Status engine_sort_tracked(Engine *engine, SetId set, SortExtras extras, Report *report);
Status engine_follow_sort(Engine *engine, Buffer *list, uint32_t count, Report *report);
// For a process that is alone: sorts the set, with new images, and owns all else that is present.
Status engine_sort_with_images(Engine *engine, SetId set, SortExtras extras, Report *report);
Status engine_list(Engine *engine, bool by_listed_groups, Report *report);
// Whatever this returns, host_rows_free follows it.
Status engine_download_rows(Engine *engine, SetId set, HostRows *rows, Report *report);
// In this rank's rows of a set. Flat lists count the gaps between them too.
Status engine_entries(Engine *engine, SetId set, double *entries, Report *report);

// --- maps.c ---

// Within a step: gives every rank the sums of all. It passes on a failure, to all of them.
Status engine_join_map_sums(Engine *engine, Status status, Report *report);
// Between steps: of all the cells of one map.
Status engine_map_peaks(Engine *engine, uint32_t map, MapPeaks *peaks, Report *report);

// --- measuring.c: between steps ---

Status engine_sample(Engine *engine, const Vec3 *points, uint32_t count, Sample *samples,
                     Report *report);
// Of a part, or of ALL_BODIES.
Status engine_totals(Engine *engine, int part, Totals *totals, Report *report);
// Of distinct parts, in one pass. Grips count on after the parts.
Status engine_totals_of_parts(Engine *engine, const int *parts, uint32_t count, ForceQuery force,
                              Totals *totals, Report *report);
// Only probes read them: see ForceSpan.
Status engine_clear_impulses(Engine *engine, Report *report);
// `ids` rise. A lost particle's place is NaN.
Status engine_locate(Engine *engine, const uint32_t *ids, uint32_t count, Located *places,
                     Report *report);
// Of an array of the State that every rank has whole.
Status engine_read(Engine *engine, void *to, const void *array, size_t bytes, Report *report);
#define ENGINE_READ(engine, to, member, count, report)                                             \
    engine_read(engine, to, (engine)->state.member, (count) * sizeof *(engine)->state.member,      \
                report)
// Of all the rigid bodies.
Status engine_rigid_states(Engine *engine, RigidState *states, Report *report);

// Zeroes for a process that is alone.
static inline SubdomainFacts engine_subdomain_facts(const Engine *engine) {
    return engine->subdomain ? engine->subdomain->facts : (SubdomainFacts){0};
}

#endif
