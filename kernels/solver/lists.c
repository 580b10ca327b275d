// A list build: the sort, and the lists.
#include "kernels/solver/images.h"
#include "kernels/solver/list_plan.h"

// Tiles are fuller in a grid that is seldom folded, and so get the cells of more particles. A scene
// that fills the card has no memory for many more.
static uint32_t particles_for_cells(const Engine *engine, double count) {
    const double more = engine_takes_tiles(engine) ? fmin(3 * count + (1 << 14), 1 << 24) : 0;
    return (uint32_t)fmin(count + more, UINT32_MAX);
}

// All ranks have the cells of one grid, but each keeps a table only for its own part of them.
static Grid grid_for(const Engine *engine, SetId set) {
    const ParticleSet *own = &engine->sets[set];
    // It is spray that widens a box, and the bulk stays about where the scene was drawn.
    const Vec3 core =
        vec3_add_scaled(vec3_min(box_size(engine->first_box), box_size(own->sorted_box)),
                        own->sorted_radius, vec3(1, 1, 1));
    Grid grid = grid_plan_around(&engine->model.space, own->sorted_box, own->sorted_radius,
                                 particles_for_cells(engine, own->in_all), core);
    if (engine->subdomain) {
        const Box box = engine->subdomain->division.own;
        const double reach = engine->subdomain->reach[set];
        const Box part = {vec3_add_scaled(box.low, -reach, vec3(1, 1, 1)),
                          vec3_add_scaled(box.high, reach, vec3(1, 1, 1))};
        // The folds shape the tiles, so a resumed run must find the same ones.
        const double count = engine_takes_tiles(engine) ? 2.0 * own->in_all / engine->ranks->count
                                                        : engine->state.of[set].count;
        grid_narrow(&grid, part, own->sorted_radius, particles_for_cells(engine, count));
    }
    return grid;
}

// Between steps, a derived field that no stage gathers holds nothing. Gives FIELD_COUNT if the set
// has none that could hold its search positions.
static Field idle_field(const Engine *engine, SetId set) {
    FieldSet idle = fields_that_are(DERIVED);
    FOR_EACH (stage, engine->schedule.stages, engine->schedule.count)
        idle &= ~stage->gathers[set];
    Field f = 0;
    while (f < FIELD_COUNT && !((idle & FIELD_BIT(f)) && engine->state.of[set].field[f] &&
                                field_bytes(f, false) >= SEARCH_POSITION_BYTES))
        f++;
    return f;
}

Status engine_sort(Engine *engine, SetId set, SortExtras extras, Report *report) {
    State *state = &engine->state;
    const Particles *particles = &state->of[set];
    const Grid grid = grid_for(engine, set);
    const Field idle = idle_field(engine, set);
    Sortable sortable = {.position = particles->field[FIELD_ANCHOR],
                         .group = extras.groups ? extras.groups : particles->field[FIELD_GROUP],
                         .count = particles->count,
                         .id = particles->field[FIELD_ID],
                         .lent = idle < FIELD_COUNT ? particles->field[idle] : NULL,
                         .has_tiles = engine_takes_tiles(engine)};
#define X(NAME, name, element, elements, sets, ...) +(((sets)&OF_SOLID) != 0)
    _Static_assert(2 FIELDS(X) <= MAX_COLUMNS, "a solid, which has most fields, may sort them all");
#undef X
    for (Field f = 0; f < FIELD_COUNT; f++)
        if (particles->field[f] && f != idle &&
            (extras.with_all_fields || (field_info(f)->lifetime & CARRIED)))
            sortable.columns[sortable.column_count++] = (ParticleColumn){
                particles->field[f], (uint32_t)field_bytes(f, engine->model.double_precision)};
    if (extras.groups)
        sortable.columns[sortable.column_count++] =
            (ParticleColumn){extras.groups, sizeof(uint32_t)};
    if (extras.words)
        sortable.columns[sortable.column_count++] =
            (ParticleColumn){extras.words, sizeof(uint32_t)};
    return neighbor_sort(state->device, &state->cells[set], &grid, &sortable, &state->lists,
                         report);
}

Status engine_follow_sort(Engine *engine, Buffer *list, uint32_t count, Report *report) {
    return engine_assign(engine,
                         (Assignment){.count = count,
                                      .to = list->data,
                                      .from = engine->places.data,
                                      .from_index = list->data},
                         report);
}

Status engine_sort_tracked(Engine *engine, SetId set, SortExtras extras, Report *report) {
    State *state = &engine->state;
    Copies *images = &engine->sets[set].images;
    const uint32_t count = state->of[set].count;
    const size_t bytes = ((size_t)count + 1) * sizeof(uint32_t);
    TRY(buffer_reserve(state->device, &engine->former, bytes, 0, report));
    TRY(buffer_reserve(state->device, &engine->places, bytes, 0, report));
    extras.words = engine->former.data;
    TRY(engine_assign(engine, (Assignment){.count = count, .to = extras.words, .step = 1}, report));
    TRY(engine_sort(engine, set, extras, report));
    TRY(cell_index_present(state->device, &state->cells[set], &state->present[set], report));
    TRY(engine_assign(
        engine,
        (Assignment){
            .count = count, .to = engine->places.data, .to_index = extras.words, .step = 1},
        report));
    TRY(engine_follow_sort(engine, &images->sources, images->count, report));
    return engine_follow_sort(engine, &images->places, images->count, report);
}

Status engine_sort_with_images(Engine *engine, SetId set, SortExtras extras, Report *report) {
    State *state = &engine->state;
    ParticleSet *own = &engine->sets[set];
    TRY(engine_add_images(engine, set, extras.groups != NULL, report));
    extras.groups = extras.groups ? own->listed_groups.data : NULL; // It may have moved.
    TRY(engine_sort_tracked(engine, set, extras, report));
    TRY(engine_mark_images(engine, set, state->of[set].field[FIELD_GROUP], report));
    if (extras.groups)
        TRY(engine_mark_images(engine, set, extras.groups, report));
    const Selection by_image = {.rule = SELECT_BY_WORD,
                                .count = state->present[set],
                                .buckets = ALL_MIRRORS + 1,
                                .words = state->of[set].field[FIELD_IMAGE]};
    uint64_t sizes[ALL_MIRRORS + 1];
    TRY(engine_select(engine, by_image, &own->rows, sizes, report));
    own->owned = (Rows){own->rows.data, (uint32_t)sizes[0]};
    return STATUS_OK;
}

// Those that were gone at the last sort drop off the end.
static Status sort_set(Engine *engine, SetId set, Report *report) {
    State *state = &engine->state;
    uint32_t present = state->of[set].count = state->present[set];
    if (engine->model.features & WITH_MIRRORS) {
        TRY(engine_sort_with_images(engine, set, (SortExtras){0}, report));
    } else {
        TRY(engine_sort(engine, set, (SortExtras){0}, report));
        if (engine->list_builds == 0 ||
            (set == SET_FLUID && (engine->model.features & CHANGING_FLUID_FEATURES)) ||
            engine->clock.reductions.of[MAX_EVENT] >= EVENT_SET_CHANGE)
            TRY(cell_index_present(state->device, &state->cells[set], &present, report));
        engine_own_all(engine, set, present);
    }
    engine->sets[set].listed = engine_held(engine, set);
    // No stage of a step writes a still particle's points again.
    return engine_moves(engine, set) ? STATUS_OK
                                     : engine_run_over_set(engine, AT_PLACEMENT, set, report);
}

// Within a set that is all one group, no group needs testing.
static Sweep sweep_for(const Engine *engine, Interaction with) {
    const SolverModel *model = &engine->model;
    const InteractionInfo info = interaction_info(with);
    Sweep sweep = {info.pairing,
                   (int)info.other,
                   info.pairing == PAIRS_SAME_GROUP,
                   local_skin_table(&engine->state.skin, (int)info.set, (int)info.other),
                   (float)engine_skin(engine, info.set, info.other),
                   info.set == info.other};
    if (info.pairing != PAIRS_ANY && !model->many_groups[info.other])
        sweep.pairing = info.pairing == PAIRS_SAME_GROUP ? PAIRS_ANY : PAIRS_NONE;
    return has_features(model->features, info.needs) ? sweep : (Sweep){PAIRS_NONE};
}

// A tile's particles must stay within half a Point's range of its centre, however they drift.
static TileShape tiles_of(const Engine *engine, SetId set) {
    TileShape shape = engine_takes_tiles(engine) ? engine->sets[set].tiles : (TileShape){0};
    for (int a = 0; a < 3; a++)
        shape.room[a] =
            fixed_range(&engine->model, a) - 2 * engine->clock.skin - engine->model.h / 2;
    return shape;
}

static void describe_rows(Engine *engine, bool by_listed_groups, RowSet *sets) {
    State *state = &engine->state;
    for (SetId set = 0; set < SET_COUNT; set++)
        sets[set] = (RowSet){.index = &state->cells[set],
                             .position = state->of[set].field[FIELD_ANCHOR],
                             .group = by_listed_groups ? engine->sets[set].listed_groups.data
                                                       : state->of[set].field[FIELD_GROUP],
                             .cubes = state->skin.grid,
                             .extra_reach = engine_row_reach(engine) < engine->clock.reach
                                                ? state->of[set].field[FIELD_EXTRA_REACH]
                                                : NULL,
                             .tiles = tiles_of(engine, set),
                             .keeps_lengths = engine->ranks != NULL};
    for (Interaction with = 0; with < INTERACTION_COUNT; with++)
        sets[interaction_info(with).set].segment[segment_of(with)] = sweep_for(engine, with);
}

Status engine_download_rows(Engine *engine, SetId set, HostRows *rows, Report *report) {
    RowSet sets[SET_COUNT];
    describe_rows(engine, false, sets);
    return neighbor_download(engine->state.device, &engine->state.lists, sets, (int)set, rows,
                             report);
}

Status engine_list(Engine *engine, bool by_listed_groups, Report *report) {
    State *state = &engine->state;
    RowSet sets[SET_COUNT];
    describe_rows(engine, by_listed_groups, sets);
    state->has_new_lists = true;
    return neighbor_list(state->device, &state->lists, sets, SET_COUNT, engine_row_reach(engine),
                         report);
}

static Status sort_and_list(Engine *engine, Report *report) {
    TRY(phase_begins(engine, PHASE_SORT, report));
    for (SetId set = 0; set < SET_COUNT; set++)
        if (engine_sorts(engine, set))
            TRY(sort_set(engine, set, report));
    TRY(phase_ends(engine, PHASE_SORT, report));
    TRY(phase_begins(engine, PHASE_LIST, report));
    TRY(engine_list(engine, false, report));
    return phase_ends(engine, PHASE_LIST, report);
}

Status engine_rebuild(Engine *engine, Report *report) {
    Clock *clock = &engine->clock;
    if (engine->model.features & CHANGING_FLUID_FEATURES)
        TRY(engine_check_room(engine, report));
    TRY(engine_resample(engine, report));
    TRY(engine_renew_lanes(engine, report));
    TRY(engine_split(engine, report));
    TRY(engine_follow_flow(engine, report));
    TRY(engine_review_layout(engine, report));
    TRY(engine_plan_lists(engine, report));
    TRY(engine->subdomain ? engine->subdomain->rebuild(engine, report)
                          : sort_and_list(engine, report));
    clock->halt &= ~(uint32_t)HALT_STALE;
    engine->listed_at = clock->step;
    engine->list_builds++;
    return STATUS_OK;
}

Status engine_entries(Engine *engine, SetId set, double *entries, Report *report) {
    const NeighborLists *lists = &engine->state.lists;
    Device *device = engine->state.device;
    uint64_t ends[2] = {0, lists->of[set].is_tiled ? lists->of[set].entries : 0};
    for (unsigned k = 0; k < 2 && lists->first_row[set + 1] > lists->first_row[set]; k++)
        TRY(device->ops->download(device, &ends[k],
                                  (const uint64_t *)lists->offsets.data + lists->first_row[set + k],
                                  sizeof ends[k], report));
    *entries = (double)(ends[1] - ends[0]);
    return STATUS_OK;
}
