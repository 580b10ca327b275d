// The lists' check: each row against every particle.
#include "base/memory.h"
#include "sim/verify/reference.h"

#define BAND 1e-5 // of a radius: what rounding may add to a list, or leave out of the support

typedef struct {
    uint64_t *offsets;
    uint32_t *splits, *indices;
    uint64_t entries;
    const uint32_t *first_row;
    double radius, slack;
    // Where the step's passes take each particle to be.
    Vec3 *midway[CLASS_COUNT], *arrival[CLASS_COUNT];
    Vec3 *earliest; // solids, in the middle of their first substep
} Lists;

static int compare_indices(const void *a, const void *b) {
    const uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static Class swept_class(Class kind, int segment) {
    if (kind == CLASS_WALL)
        return segment == SEGMENT_SOIL ? CLASS_SOLID : CLASS_FLUID;
    if (segment == SEGMENT_ACROSS)
        return kind == CLASS_FLUID ? CLASS_SOLID : CLASS_FLUID;
    return segment == SEGMENT_WALL ? CLASS_WALL : kind;
}

static bool wall_lists(const SolverModel *model, int segment) {
    return segment == SEGMENT_OTHER || (segment == SEGMENT_SOIL && walls_list_soil(model));
}

static bool belongs(Particle self, int segment, Particle other) {
    if (self.kind == CLASS_WALL)
        return wall_lists(self.state->model, segment);
    if (segment == SEGMENT_WALL || segment == SEGMENT_ACROSS)
        return true;
    if (segment == SEGMENT_OWN && constants_of(self)->is_rigid)
        return false;
    const bool same = word_of(self, FIELD_GROUP) == word_of(other, FIELD_GROUP);
    return other.i != self.i && same == (segment == SEGMENT_OWN);
}

static inline double squared_distance(const Space *space, Vec3 a, Vec3 b) {
    const Vec3 apart = space_nearest(space, vec3_sub(a, b));
    return vec3_dot(apart, apart);
}

static bool meet(const Lists *lists, Particle a, Particle b) {
    const SolverModel *model = a.state->model;
    const Space *space = &model->space;
    const double support = (1 - BAND) * SUPPORT * model->h, squared = support * support;
    return squared_distance(space, lists->midway[a.kind][a.i], lists->midway[b.kind][b.i]) <
               squared ||
           squared_distance(space, lists->arrival[a.kind][a.i], lists->arrival[b.kind][b.i]) <
               squared ||
           (a.kind == CLASS_SOLID && b.kind == CLASS_SOLID &&
            squared_distance(space, lists->earliest[a.i], lists->earliest[b.i]) < squared);
}

// `listed` rises. A difference gives the neighbour's id as the value found or the value expected.
static void check_segment(Check *check, int segment, const uint32_t *listed, uint64_t length) {
    const Lists *lists = check->context;
    const Space *space = &check->model->space;
    const Particle self = check->before;
    const Class kind = swept_class(self.kind, segment);
    const Vec3 *anchors = self.state->host.of[kind].field[FIELD_ANCHOR];
    const Vec3 anchor = vector_of(self, FIELD_ANCHOR);
    const double near = pow(lists->radius, 2);
    const double far = pow((1 + BAND) * lists->radius + 2 * lists->slack, 2);
    const bool sweeps = self.kind != CLASS_WALL || wall_lists(check->model, segment);
    uint64_t k = 0;
    for (uint32_t j = 0; sweeps && j < self.state->present[kind]; j++) {
        const Particle other = {self.state, kind, j};
        const double squared = squared_distance(space, anchor, anchors[j]);
        if (k < length && listed[k] == j) {
            k++;
            if (!(squared <= far) || !belongs(self, segment, other))
                expect_equal(check, "id of a neighbour that does not belong",
                             word_of(other, FIELD_ID), NAN);
        } else if (belongs(self, segment, other) && (squared <= near || meet(lists, self, other))) {
            expect_equal(check, "id of a missing neighbour", NAN, word_of(other, FIELD_ID));
        }
    }
    expect_equal(check, "entries that repeat or name no particle", (double)(length - k), 0);
}

static void check_row(Check *check) {
    const Lists *lists = check->context;
    const size_t row = (size_t)lists->first_row[check->before.kind] + check->before.i;
    uint64_t edge[SEGMENTS + 1] = {row_start(lists->offsets[row]), [SEGMENTS] =
                                                                       lists->offsets[row + 1]};
    for (size_t k = 1; k < SEGMENTS; k++)
        edge[k] = edge[0] + lists->splits[row * (SEGMENTS - 1) + k - 1];
    for (int k = 0; k < SEGMENTS; k++)
        if (edge[k] > edge[k + 1]) {
            expect_equal(check, "segments in order", 0, 1);
            return;
        }
    for (int k = 0; k < SEGMENTS; k++) {
        uint32_t *listed = lists->indices + edge[k];
        qsort(listed, edge[k + 1] - edge[k], sizeof *listed, compare_indices);
        check_segment(check, k, listed, edge[k + 1] - edge[k]);
    }
}

// Over all rows, so that check_row reads within the array and sorts no other row's entries.
static void check_offsets(const Lists *lists, const Snapshot *sorted, Finding *finding) {
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        for (Particle p = {sorted, kind, 0}; p.i < sorted->host.of[kind].count; p.i++) {
            const uint64_t *ends = lists->offsets + lists->first_row[kind] + p.i;
            const bool lost = p.i >= sorted->present[kind];
            const uint64_t begin = row_start(ends[0]);
            if (ends[1] < begin || ends[1] > lists->entries || (lost && ends[1] > begin))
                finding_equal(finding, word_of(p, FIELD_ID), "end of the row", (double)ends[1],
                              NAN);
        }
}

static Status place_particles(Lists *lists, const Snapshot *sorted, Class kind, Report *report) {
    TRY(NEW(lists->midway[kind], sorted->present[kind], report));
    TRY(NEW(lists->arrival[kind], sorted->present[kind], report));
    for (Particle p = {sorted, kind, 0}; p.i < sorted->present[kind]; p.i++) {
        const Vec3 at = vector_of(p, FIELD_POSITION), velocity = transport_velocity(p);
        lists->midway[kind][p.i] = vec3_step(at, sorted->clock.dt / 2, velocity);
        if (kind == CLASS_SOLID)
            lists->earliest[p.i] =
                vec3_step(at, sorted->clock.dt / (2 * substeps_of(sorted->model)), velocity);
        // A solid's substeps may take it elsewhere. A pair missed then shows in their sums.
        lists->arrival[kind][p.i] =
            kind == CLASS_WALL ? arrival_of(p) : vec3_step(at, sorted->clock.dt, velocity);
    }
    return STATUS_OK;
}

static Status download(Lists *lists, Engine *engine, const Snapshot *sorted, Report *report) {
    Device *device = engine->state.device;
    const NeighborLists *built = &engine->state.lists;
    const size_t rows = built->first_row[CLASS_COUNT], splits = rows * (SEGMENTS - 1);
    lists->entries = built->entries;
    lists->first_row = built->first_row;
    lists->radius = SUPPORT * engine->model.h + engine->clock.skin;
    TRY(NEW(lists->earliest, sorted->present[CLASS_SOLID], report));
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        lists->slack = fmax(lists->slack, engine->state.cells[kind].grid.slack);
        TRY(place_particles(lists, sorted, kind, report));
    }
    TRY(NEW(lists->offsets, rows + 1, report));
    TRY(NEW(lists->splits, splits, report));
    TRY(NEW(lists->indices, built->entries, report));
    TRY(device->ops->download(device, lists->offsets, built->offsets.data,
                              (rows + 1) * sizeof *lists->offsets, report));
    TRY(device->ops->download(device, lists->splits, built->splits.data,
                              splits * sizeof *lists->splits, report));
    return device->ops->download(device, lists->indices, built->indices.data,
                                 built->entries * sizeof *lists->indices, report);
}

Status check_lists(Engine *engine, const Snapshot *sorted, Finding *finding, Report *report) {
    Lists lists = {0};
    const Status status = download(&lists, engine, sorted, report);
    if (status == STATUS_OK)
        check_offsets(&lists, sorted, finding);
    const bool readable = status == STATUS_OK && !finding_differs(finding);
    const Evidence evidence = {.before = sorted, .after = sorted, .context = &lists};
    for (Class kind = 0; kind < CLASS_COUNT && readable; kind++)
        check_rows(&evidence, kind, check_row, finding);
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        free(lists.midway[kind]);
        free(lists.arrival[kind]);
    }
    free(lists.earliest);
    free(lists.offsets);
    free(lists.splits);
    free(lists.indices);
    return status;
}
