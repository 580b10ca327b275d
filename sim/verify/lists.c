// The lists' check: each row against every particle.
#include "base/memory.h"
#include "base/order.h"
#include "kernels/solver/list_plan.h"
#include "sim/verify/checks.h"

#define BAND 1e-5      // of a radius: what rounding may add to a list, or leave out of the support
#define TILE_BAND 0.07 // likewise, in the half precision of a long tile's search

// Where the coming step's passes take a particle to be.
typedef struct {
    Vec3 midway, arrival;
    Vec3 earliest; // the middle of its first substep
} Path;

typedef struct {
    const Snapshot *sorted;
    HostRows rows; // of the set that is checked
    double support, slack;
    double global_skin;
    bool has_extra_reach;
    double excess;           // m that rounding may add to a radius
    const CubeGrid *cubes;   // of the local skin,
    float *skins[SET_COUNT]; // and that set's for each other; NULL without one
    Path *paths[SET_COUNT];
} Lists;

static bool belongs(Particle self, Interaction with, Particle other) {
    const Pairing pairing = interaction_info(with).pairing;
    const uint32_t group = word_of(self, FIELD_GROUP);
    if ((self.set == other.set && self.i == other.i) || image_of(self))
        return false;
    if (pairing == PAIRS_ANY)
        return true;
    const uint32_t theirs =
        image_of(other)
            ? image_group(&other.state->model->parts[word_of(other, FIELD_PART)], image_of(other))
            : word_of(other, FIELD_GROUP);
    return pairing == PAIRS_SAME_GROUP ? group == theirs && group < FIRST_RIGID_GROUP
                                       : group != theirs;
}

static inline double squared_distance(const Space *space, Vec3 a, Vec3 b) {
    const Vec3 apart = space_nearest(space, vec3_sub(a, b));
    return vec3_dot(apart, apart);
}

static bool meet(const Lists *lists, Particle first, Particle second) {
    const Space *space = &lists->sorted->model->space;
    const Path *a = &lists->paths[first.set][first.i], *b = &lists->paths[second.set][second.i];
    const double support = (1 - BAND) * SUPPORT * lists->sorted->model->h;
    const double squared = support * support;
    return squared_distance(space, a->midway, b->midway) < squared ||
           squared_distance(space, a->arrival, b->arrival) < squared ||
           (first.set == second.set && squared_distance(space, a->earliest, b->earliest) < squared);
}

// `listed` rises. A difference gives the neighbour's id as the value found or the value expected.
static void check_segment(const Lists *lists, Particle self, Interaction with,
                          const uint32_t *listed, uint64_t length, Finding *finding) {
    const SolverModel *model = lists->sorted->model;
    const InteractionInfo info = interaction_info(with);
    const bool is_on = with != INTERACTION_COUNT && has_features(model->features, info.needs);
    const Particles *others = is_on ? &lists->sorted->host.of[info.other] : &(Particles){0};
    const Vec3 *anchors = others->field[FIELD_ANCHOR], anchor = vector_of(self, FIELD_ANCHOR);
    const float *skins = is_on ? lists->skins[info.other] : NULL;
    const float *extra = lists->has_extra_reach && info.other == self.set
                             ? lists->sorted->host.of[self.set].field[FIELD_EXTRA_REACH]
                             : NULL;
    const double radius = lists->support + (extra ? extra[self.i] : 0) +
                          (skins ? skins[cube_of(lists->cubes, anchor)] : lists->global_skin);
    const double near = pow(radius, 2);
    const double far = pow(radius + lists->excess + 4 * lists->slack, 2);
    const uint32_t id = word_of(self, FIELD_ID);
    uint64_t k = 0;
    for (Particle other = {self.state, info.other, 0}; other.i < others->count; other.i++) {
        const double squared = squared_distance(&model->space, anchor, anchors[other.i]);
        if (k < length && listed[k] == other.i) {
            k++;
            if (!(squared <= far) || !belongs(self, with, other))
                finding_equal(finding, id, "id of a neighbour that does not belong",
                              word_of(other, FIELD_ID), NAN);
        } else if (belongs(self, with, other) && (squared <= near || meet(lists, self, other))) {
            finding_equal(finding, id, "id of a missing neighbour", NAN, word_of(other, FIELD_ID));
        }
    }
    finding_equal(finding, id, "entries that repeat or name no particle", (double)(length - k), 0);
}

static void check_row(const Lists *lists, Particle self, Finding *finding) {
    const size_t row = self.i;
    uint64_t edge[SEGMENTS + 1] = {row_start(lists->rows.offsets[row])};
    for (size_t k = 1; k < SEGMENTS; k++)
        edge[k] = edge[0] + lists->rows.splits[row * (SEGMENTS - 1) + k - 1];
    edge[SEGMENTS] = lists->rows.offsets[row + 1];
    for (int k = 0; k < SEGMENTS; k++)
        if (edge[k] > edge[k + 1]) {
            finding_equal(finding, word_of(self, FIELD_ID), "segments in order", 0, 1);
            return;
        }
    for (int k = 0; k < SEGMENTS; k++) {
        uint32_t *listed = lists->rows.indices + edge[k];
        qsort(listed, edge[k + 1] - edge[k], sizeof *listed, compare_words);
        check_segment(lists, self, interaction_at(self.set, k), listed, edge[k + 1] - edge[k],
                      finding);
    }
}

static Status check_rows(const Lists *lists, SetId set, Finding *finding, Report *report) {
    Rows rows;
    TRY(rows_to_check((Rows){NULL, lists->sorted->host.of[set].count}, &rows, report));
#pragma omp parallel for schedule(dynamic, 16)
    for (uint32_t k = 0; k < rows.count; k++) {
        Finding own = {.tolerance = verify_tolerance(lists->sorted->model), .rows = 1};
        check_row(lists, (Particle){lists->sorted, set, rows.index[k]}, &own);
#pragma omp critical
        finding_merge(finding, &own);
    }
    free((void *)rows.index);
    return STATUS_OK;
}

// Over all rows, so that check_row reads within the array and sorts no other row's entries.
static void check_offsets(const Lists *lists, SetId set, Finding *finding) {
    for (Particle p = {lists->sorted, set, 0}; p.i < lists->rows.count; p.i++) {
        const bool is_gone = p.i >= lists->sorted->host.of[set].count;
        const uint64_t begin = row_start(lists->rows.offsets[p.i]),
                       end = lists->rows.offsets[p.i + 1];
        if (end < begin || end > lists->rows.entries || (is_gone && end > begin))
            finding_equal(finding, is_gone ? NO_PARTICLE : word_of(p, FIELD_ID), "end of the row",
                          (double)end, NAN);
    }
}

// A solid's substeps may take it elsewhere. A pair that is missed then shows in their sums.
static Path path_of(Particle p) {
    const SolverModel *model = p.state->model;
    const Vec3 at = vector_of(p, FIELD_POSITION), velocity = vector_of(p, FIELD_VELOCITY);
    const double dt = p.state->clock.dt, substeps = takes_substeps(p.set) ? substeps_of(model) : 1;
    const int motion = p.set == SET_WALL ? model->parts[word_of(p, FIELD_PART)].motion : -1;
    return (Path){vec3_add_scaled(at, dt / 2, velocity),
                  motion < 0 ? vec3_add_scaled(at, dt, velocity)
                             : pose_apply(&p.state->state.poses[motion].now,
                                          vector_of(p, FIELD_REFERENCE_POSITION)),
                  vec3_add_scaled(at, dt / (2 * substeps), velocity)};
}

static Status find_paths(Lists *lists, const Engine *engine, Report *report) {
    for (SetId set = 0; set < SET_COUNT; set++) {
        lists->slack = fmax(lists->slack, engine->state.cells[set].grid.slack);
        TRY(NEW(lists->paths[set], lists->sorted->host.of[set].count, report));
        for (Particle p = {lists->sorted, set, 0}; p.i < p.state->host.of[set].count; p.i++)
            lists->paths[set][p.i] = path_of(p);
    }
    return STATUS_OK;
}

static Status check_set(Lists *lists, Engine *engine, SetId set, Finding *finding, Report *report) {
    Device *device = engine->state.device;
    const size_t cubes = cube_count(lists->cubes);
    for (SetId other = 0; other < SET_COUNT; other++) {
        const float *skins = local_skin_table(&engine->state.skin, (int)set, (int)other);
        if (!skins)
            continue;
        TRY(NEW(lists->skins[other], cubes, report));
        TRY(device->ops->download(device, lists->skins[other], skins, cubes * sizeof *skins,
                                  report));
    }
    lists->excess = (engine->state.lists.of[set].is_tiled ? TILE_BAND : BAND) *
                    (lists->support + engine_widest_skin(engine));
    TRY(engine_download_rows(engine, set, &lists->rows, report));
    check_offsets(lists, set, finding);
    return finding_differs(finding) ? STATUS_OK : check_rows(lists, set, finding, report);
}

Status check_lists(Engine *engine, const Snapshot *sorted, Finding *finding, Report *report) {
    Lists lists = {.sorted = sorted,
                   .support = engine_row_reach(engine),
                   .has_extra_reach = engine_row_reach(engine) < engine->clock.reach,
                   .global_skin = engine->clock.skin,
                   .cubes = &engine->state.skin.grid};
    Status status = find_paths(&lists, engine, report);
    for (SetId set = 0; set < SET_COUNT; set++) {
        ATTEMPT(status, check_set(&lists, engine, set, finding, report));
        host_rows_free(&lists.rows);
        FOR_EACH (skins, lists.skins, SET_COUNT) {
            free(*skins);
            *skins = NULL;
        }
    }
    FOR_EACH (paths, lists.paths, SET_COUNT)
        free(*paths);
    return status;
}
