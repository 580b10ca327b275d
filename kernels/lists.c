// A list build: its plan, the sort, and the lists.
#include "kernels/share/share.h"

#define LEAST_SKIN 0.04 // over the support: room for accelerations, which no plan foresees
#define MOST_SKIN 0.6
#define MOST_PADDING 0.52 // the entries that a skin may add to large lists, over those needed
#define SMALL_LISTS 3e7   // entries
#define SKIN_MARGIN 1.1
// Costs, in list entries of a step. docs/performance.md has the measurements.
#define BUILD_COST 1.7 // for each entry
#define GPU_BUILD_LATENCY 2.5e7

// Lists are built for where the particles will be halfway through the lists' life, which halves
// the skin that a given life needs. The plan is a guess; the clock checks every step against it.
typedef struct {
    uint32_t steps;
    double lead; // s from the middle of the coming step to that moment
    double skin; // m
} ListPlan;

static ListPlan plan_for(const Engine *engine, uint32_t steps) {
    const double spread = extremes_spread(&engine->clock.extremes, BOX_OF_VELOCITY);
    // The solids' first substep reads the lists this long before the middle of the step.
    const double early = 0.5 * (1 - 1.0 / substeps_of(&engine->model)) * engine->clock.dt;
    const double half_life = 0.5 * ((steps - 0.5) * engine->clock.dt + early);
    ListPlan plan = {.steps = steps, .lead = half_life - early};
    plan.skin = fmax(SKIN_MARGIN * spread * half_life, LEAST_SKIN * SUPPORT * engine->model.h);
    return plan;
}

static double cost_of_a_step(const Engine *engine, ListPlan plan) {
    const SolverModel *model = &engine->model;
    const double entries =
        engine_body_particles(engine) * particles_within(model, SUPPORT * model->h + plan.skin);
    const double latency = engine->state.device->is_gpu ? GPU_BUILD_LATENCY / plan.steps : 0;
    return entries * (1 + BUILD_COST / plan.steps) + latency;
}

// Memory bounds the skin, and so does a period: a particle must meet one image of a neighbour.
static double thickest_skin(const Engine *engine) {
    const SolverModel *model = &engine->model;
    const double support = SUPPORT * model->h;
    const double needed = engine_body_particles(engine) * particles_within(model, support);
    const double growth = fmax(1 + MOST_PADDING, SMALL_LISTS / needed);
    double skin = fmin(pow(growth, 1.0 / model->space.dimensions) - 1, MOST_SKIN) * support;
    for (int a = 0; a < 3; a++)
        if (model->space.periodic[a])
            skin = fmin(skin, (0.5 * vec3_get(model->space.period, a) - support) / 2);
    return skin;
}

// It does not depend on the number of ranks, since the skin decides the order of a row's sums.
static ListPlan plan_lists(const Engine *engine) {
    const SolverModel *model = &engine->model;
    const double thickest = thickest_skin(engine);
    uint32_t most = model->list_steps ? model->list_steps : MOST_PLANNED_STEPS;
    if (!model->list_steps && engine->list_builds > 0) { // Lists that went stale early plan less.
        const uint64_t lasted = engine->clock.step - engine->listed_at;
        most = 2 * lasted + 2 < most ? (uint32_t)(2 * lasted + 2) : most;
    }
    ListPlan best = plan_for(engine, 1);
    double least_cost = INFINITY;
    for (uint32_t steps = 1; steps <= most; steps++) {
        const ListPlan plan = plan_for(engine, steps);
        const double cost = cost_of_a_step(engine, plan);
        if ((cost < least_cost || model->list_steps) && plan.skin < thickest) {
            least_cost = cost;
            best = plan;
        }
    }
    return best;
}

// All ranks have the cells of one grid, but each keeps a table only for its own part of them.
static Grid grid_for(const Engine *engine, Class kind) {
    const SortFrame *frame = &engine->sorted_in[kind];
    Grid grid =
        grid_plan(&engine->model.space, frame->box, frame->radius, engine->state.in_all[kind]);
    if (engine->share) {
        const Box own = engine->share->division.own;
        const double reach = engine->share->of[kind].reach;
        const Box part = {vec3_step(own.low, -reach, vec3(1, 1, 1)),
                          vec3_step(own.high, reach, vec3(1, 1, 1))};
        grid_narrow(&grid, part, frame->radius, engine->state.of[kind].count);
    }
    return grid;
}

Status engine_sort(Engine *engine, Class kind, SortExtras extras, Report *report) {
    State *state = &engine->state;
    const Particles *particles = &state->of[kind];
    const Grid grid = grid_for(engine, kind);
    Sortable sortable = {.position = particles->field[FIELD_ANCHOR],
                         .group = extras.groups ? extras.groups : particles->field[FIELD_GROUP],
                         .count = particles->count,
                         .id = particles->field[FIELD_ID]};
#define X(NAME, member, element, elements, classes, ...) +(((classes)&OF_SOLID) != 0)
    _Static_assert(2 FIELDS(X) <= MAX_COLUMNS,
                   "a solid, which has most fields, may have to sort all");
#undef X
    for (Field f = 0; f < FIELD_COUNT; f++)
        if (particles->field[f] && (extras.with_derived || field_info(f)->lifetime == CARRIED))
            sortable.columns[sortable.column_count++] = (Column){
                particles->field[f], (uint32_t)field_bytes(f, engine->model.double_precision)};
    if (extras.groups)
        sortable.columns[sortable.column_count++] = (Column){extras.groups, sizeof(uint32_t)};
    if (extras.words)
        sortable.columns[sortable.column_count++] = (Column){extras.words, sizeof(uint32_t)};
    return neighbor_sort(state->device, &state->cells[kind], &grid, &sortable, &state->lists,
                         report);
}

static Status anchor_class(Engine *engine, Class kind, ListPlan plan, Report *report) {
    State *state = &engine->state;
    TRY(engine->driver->anchor(state, kind, plan.lead, report));

    Box box = engine_box(engine, kind == CLASS_WALL ? BOX_OF_WALLS : BOX_OF_BODIES);
    const double margin = 1.001 * extremes_root(&engine->clock.extremes, MOST_SPEED_SQUARED) *
                              (0.5 * engine->clock.dt + plan.lead) +
                          1e-3 * engine->model.h;
    const Vec3 around = vec3(margin, margin, engine->model.space.dimensions == 3 ? margin : 0);
    box = (Box){vec3_sub(box.low, around), vec3_add(box.high, around)};
    // Still walls are sorted once, for a skin as thick as they are likely to meet.
    const double support = SUPPORT * engine->model.h;
    const double radius = kind == CLASS_WALL ? 1.15 * support : support + plan.skin;
    engine->sorted_in[kind] = (SortFrame){box, 1.001 * radius};
    return STATUS_OK;
}

static Status sort_class(Engine *engine, Class kind, Report *report) {
    State *state = &engine->state;
    TRY(engine_sort(engine, kind, (SortExtras){0}, report));
    if (engine->list_builds == 0 || engine->clock.extremes.of[ANY_LOST] > 0)
        TRY(cell_index_present(state->device, &state->cells[kind], &state->present[kind], report));
    // No pass writes a still wall's place again.
    if (kind == CLASS_WALL && state_has_still_walls(state))
        TRY(engine->driver->pack(state, kind, report));
    return STATUS_OK;
}

static RowSet rows_of(const State *state, Class kind) {
    RowSet rows = {.index = &state->cells[kind],
                   .position = state->of[kind].field[FIELD_ANCHOR],
                   .group = state->of[kind].field[FIELD_GROUP]};
    if (kind == CLASS_WALL) {
        rows.segment[SEGMENT_OTHER] = (Sweep){MATCH_ANY, CLASS_FLUID};
        if (walls_list_soil(&state->model))
            rows.segment[SEGMENT_SOIL] = (Sweep){MATCH_ANY, CLASS_SOLID};
        return rows;
    }
    const bool many = state->model.many_groups[kind];
    rows.segment[SEGMENT_OWN] = (Sweep){many ? MATCH_SAME_GROUP : MATCH_ANY, (int)kind};
    rows.segment[SEGMENT_OTHER] = (Sweep){many ? MATCH_OTHER_GROUP : MATCH_NONE, (int)kind};
    rows.segment[SEGMENT_WALL] = (Sweep){MATCH_ANY, CLASS_WALL};
    rows.segment[SEGMENT_ACROSS] =
        (Sweep){MATCH_ANY, kind == CLASS_FLUID ? CLASS_SOLID : CLASS_FLUID};
    return rows;
}

Status engine_list(Engine *engine, const uint32_t *const groups[CLASS_COUNT], Report *report) {
    State *state = &engine->state;
    RowSet sets[CLASS_COUNT];
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        sets[kind] = rows_of(state, kind);
        sets[kind].group = groups ? groups[kind] : sets[kind].group;
    }
    return neighbor_list(state->device, &state->lists, sets, CLASS_COUNT,
                         SUPPORT * engine->model.h + engine->clock.skin, report);
}

static bool moves_in_lists(const Engine *engine, Class kind) {
    const bool still = kind == CLASS_WALL && state_has_still_walls(&engine->state);
    return engine->state.in_all[kind] > 0 && !(still && engine->list_builds > 0);
}

static Status sort_and_list(Engine *engine, Report *report) {
    TRY(stage_begins(engine, STAGE_SORT, report));
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        if (moves_in_lists(engine, kind))
            TRY(sort_class(engine, kind, report));
    TRY(stage_ends(engine, STAGE_SORT, report));
    TRY(stage_begins(engine, STAGE_LIST, report));
    TRY(engine_list(engine, NULL, report));
    return stage_ends(engine, STAGE_LIST, report);
}

Status engine_rebuild(Engine *engine, Report *report) {
    Clock *clock = &engine->clock;
    const ListPlan plan = plan_lists(engine);
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        if (moves_in_lists(engine, kind))
            TRY(anchor_class(engine, kind, plan, report));
    clock->skin = plan.skin;
    TRY(engine->share ? share_rebuild(engine, report) : sort_and_list(engine, report));
    clock->stale_step = engine->model.list_steps ? clock->step + plan.steps : UINT64_MAX;
    clock->halt &= ~(uint32_t)HALT_STALE;
    engine->listed_at = clock->step;
    engine->planned_steps = plan.steps;
    engine->list_builds++;
    return STATUS_OK;
}
