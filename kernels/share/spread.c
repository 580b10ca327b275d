// At a list build: particles go to their owners, and the halos are made anew.
#include "kernels/share/share.h"

#define NOTABLE_IMBALANCE 1.05 // beyond it, the next build moves the cuts
#define COSTLY_IMBALANCE 1.15  // beyond it, steps with the lists would lose more than a build takes
#define REACH_MARGIN 1.01      // covers a grid's slack
#define WALL_REACH_STEP 0.2    // of the support: still walls keep their halo while the skin varies

enum { ROLE_BORDER, ROLE_INTERIOR, ROLES };

// A step will write the derived fields again. An observer reads the halo's groups.
typedef enum { FOR_STEPPING, FOR_RESUMING, FOR_OBSERVING } Purpose;

static Status deal(Engine *engine, Deal rule, Buffer *list, uint64_t *sizes, Report *report) {
    Share *share = engine->share;
    return share->chores->deal(engine->state.device, &rule, &share->cursors, list, sizes, report);
}

static Status stamp(Engine *engine, void *words, const Route *route, uint32_t word,
                    Report *report) {
    return share_assign(
        engine,
        (Assignment){
            .count = route->count, .to = words, .to_index = route->index.data, .base = word},
        report);
}

static Status count_route(Route *route, int ranks, Report *report) {
    uint64_t count = 0;
    FOR_EACH (size, route->sizes, ranks)
        count += *size;
    route->count = (uint32_t)count;
    return count <= INT32_MAX ? STATUS_OK
                              : fail(report, STATUS_RESOURCE, "a halo has too many particles");
}

// Arrivals fill the places that are vacant, and new ones at the end where those are too few.
static Status find_places(Engine *engine, Class kind, uint32_t staying, Report *report) {
    Holding *holding = &engine->share->of[kind];
    const uint32_t former = engine->state.of[kind].count, needed = staying + holding->in.count;
    if (needed > former) {
        TRY(share_resize(engine, kind, needed, report));
        TRY(share_assign(engine,
                         (Assignment){.count = needed - former,
                                      .to = (uint32_t *)holding->listed.data + former,
                                      .base = GROUP_ABSENT},
                         report));
    }
    const Deal vacant = {.rule = DEAL_VACANT,
                         .count = engine->state.of[kind].count,
                         .buckets = 1,
                         .words = holding->listed.data};
    uint64_t vacancies = 0;
    return holding->in.count > 0 ? deal(engine, vacant, &holding->in.index, &vacancies, report)
                                 : STATUS_OK;
}

static Parcel parcel_of(const Engine *engine, Class kind, Purpose purpose) {
    Parcel parcel = {0};
    parcel_add_fields(&parcel, &engine->state, kind,
                      purpose == FOR_STEPPING ? carried_fields() : ALL_FIELDS);
    parcel_add(&parcel, engine->share->of[kind].listed.data, sizeof(uint32_t));
    return parcel;
}

// Sends the particles that the rule chooses, and leaves the routes that they took. Until the sort,
// `owned` is only an upper bound.
static Status ship(Engine *engine, Class kind, Rule rule, Purpose purpose, Report *report) {
    Share *share = engine->share;
    Holding *holding = &share->of[kind];
    const Deal chosen = {.rule = rule,
                         .count = engine->state.of[kind].count,
                         .buckets = share->ranks->count,
                         .words = holding->listed.data,
                         .anchor = engine->state.of[kind].field[FIELD_ANCHOR],
                         .division = share_division(share),
                         .rank = share->ranks->own,
                         .reach = holding->reach};
    TRY(deal(engine, chosen, &holding->out.index, holding->out.sizes, report));
    TRY(ranks_transpose(share->ranks, holding->out.sizes, holding->in.sizes, report));
    TRY(count_route(&holding->out, share->ranks->count, report));
    TRY(count_route(&holding->in, share->ranks->count, report));

    Parcel parcel = parcel_of(engine, kind, purpose);
    TRY(share_reserve_mail(engine, holding, parcel.record_bytes, report));
    TRY(share_pack(engine, holding, &parcel, STATUS_OK, report));
    if (rule == DEAL_LEAVING) {
        TRY(stamp(engine, holding->listed.data, &holding->out, GROUP_ABSENT, report));
        holding->owned -= holding->out.count;
    }
    TRY(find_places(engine, kind, holding->owned, report));
    holding->owned += rule == DEAL_LEAVING ? holding->in.count : 0;
    share->facts.build_bytes += (double)holding->out.count * parcel.record_bytes;

    parcel = parcel_of(engine, kind, purpose); // The arrays may have moved.
    TRY(ranks_agree(share->ranks, STATUS_OK, report));
    return share_unpack(engine, holding, &parcel,
                        share_post(engine, holding, &parcel, STATUS_OK, report), report);
}

// The routes follow their particles.
static Status sort(Engine *engine, Class kind, Purpose purpose, Report *report) {
    Share *share = engine->share;
    State *state = &engine->state;
    Holding *holding = &share->of[kind];
    const uint32_t count = state->of[kind].count;
    const size_t bytes = ((size_t)count + 1) * sizeof(uint32_t);
    TRY(buffer_reserve(state->device, &share->former, bytes, 0, report));
    TRY(buffer_reserve(state->device, &share->places, bytes, 0, report));
    uint32_t *former = share->former.data, *places = share->places.data;
    TRY(share_assign(engine, (Assignment){.count = count, .to = former, .step = 1}, report));
    const SortExtras extras = {holding->listed.data, former, purpose != FOR_STEPPING};
    TRY(engine_sort(engine, kind, extras, report));
    TRY(cell_index_present(state->device, &state->cells[kind], &state->present[kind], report));
    TRY(share_assign(
        engine, (Assignment){.count = count, .to = places, .to_index = former, .step = 1}, report));
    const Route *const routes[] = {&holding->out, &holding->in};
    for (size_t k = 0; k < COUNT_OF(routes); k++)
        TRY(share_assign(engine,
                         (Assignment){.count = routes[k]->count,
                                      .to = routes[k]->index.data,
                                      .from = places,
                                      .from_index = routes[k]->index.data},
                         report));
    return STATUS_OK;
}

static Status cast_roles(Engine *engine, Class kind, Purpose purpose, Report *report) {
    Holding *holding = &engine->share->of[kind];
    const uint32_t count = engine->state.of[kind].count, present = engine->state.present[kind];
    uint32_t *roles = engine->share->former.data;
    uint32_t *groups = engine->state.of[kind].field[FIELD_GROUP];
    TRY(stamp(engine, holding->listed.data, &holding->in, GROUP_ABSENT, report));
    if (purpose != FOR_OBSERVING)
        TRY(stamp(engine, groups, &holding->in, GROUP_ABSENT, report));
    TRY(share_assign(
        engine,
        (Assignment){.count = count - present, .to = groups + present, .base = GROUP_ABSENT},
        report));
    TRY(share_assign(engine, (Assignment){.count = present, .to = roles, .base = ROLE_INTERIOR},
                     report));
    TRY(stamp(engine, roles, &holding->out, ROLE_BORDER, report));
    TRY(stamp(engine, roles, &holding->in, GROUP_ABSENT, report));
    uint64_t sizes[ROLES];
    TRY(deal(engine,
             (Deal){.rule = DEAL_BY_WORD, .count = present, .buckets = ROLES, .words = roles},
             &holding->rows, sizes, report));
    holding->border = (uint32_t)sizes[ROLE_BORDER];
    holding->owned = (uint32_t)(sizes[ROLE_BORDER] + sizes[ROLE_INTERIOR]);
    return STATUS_OK;
}

// A tally finds a wall's particles by their part.
static Status mask_walls(Engine *engine, Report *report) {
    Share *share = engine->share;
    const uint32_t present = engine->state.present[CLASS_WALL];
    TRY(buffer_reserve(engine->state.device, &share->wall_parts, present * sizeof(uint32_t), 0,
                       report));
    TRY(share_assign(engine,
                     (Assignment){.count = present,
                                  .to = share->wall_parts.data,
                                  .from = engine->state.of[CLASS_WALL].field[FIELD_PART]},
                     report));
    return stamp(engine, share->wall_parts.data, &share->of[CLASS_WALL].in, GROUP_ABSENT, report);
}

// A rigid particle that is another rank's bears nothing here: the roster names the spare place.
static Status clear_roster(Engine *engine, Report *report) {
    const State *state = &engine->state;
    const Particles *solid = &state->of[CLASS_SOLID];
    const size_t bytes = field_bytes(FIELD_BURDEN, state->model.double_precision);
    const RigidBody *last = &engine->model.rigid_bodies[engine->model.rigid_count - 1];
    TRY(state->device->ops->fill(state->device,
                                 (char *)solid->field[FIELD_BURDEN] + solid->count * bytes, 0,
                                 bytes, report));
    return share_assign(engine,
                        (Assignment){.count = last->first_slot + last->particles,
                                     .to = state->roster,
                                     .base = solid->count},
                        report);
}

// A face's address is its place in its owner's arrays, after all the places of the earlier ranks.
static Status address_faces(Engine *engine, Report *report) {
    Share *share = engine->share;
    const State *state = &engine->state;
    const Holding *holding = &share->of[CLASS_SOLID];
    const uint32_t present = state->present[CLASS_SOLID];
    size_t before = 0, total = 0;
    TRY(ranks_place(share->ranks, present, &before, &total, report));
    if (total >= UINT32_MAX)
        return fail(report, STATUS_RESOURCE, "the halos hold too many particles; use fewer ranks");
    share->first_address = (uint32_t)before;
    TRY(buffer_reserve(state->device, &share->aims,
                       ((size_t)state->present[CLASS_FLUID] + 1) * sizeof(uint32_t), 0, report));
    TRY(buffer_reserve(state->device, &share->addresses, present * sizeof(uint32_t), 0, report));
    TRY(share_assign(
        engine,
        (Assignment){
            .count = present, .to = share->addresses.data, .base = share->first_address, .step = 1},
        report));
    Parcel parcel = {0};
    parcel_add(&parcel, share->addresses.data, sizeof(uint32_t));
    TRY(ranks_agree(share->ranks, share_pack(engine, holding, &parcel, STATUS_OK, report), report));
    return share_unpack(engine, holding, &parcel,
                        share_post(engine, holding, &parcel, STATUS_OK, report), report);
}

static Status spread(Engine *engine, Class kind, double reach, Purpose purpose, Report *report) {
    engine->state.of[kind].count = engine->state.present[kind];
    engine->share->of[kind].reach = reach;
    TRY(ship(engine, kind, DEAL_LEAVING, purpose, report));
    TRY(ship(engine, kind, DEAL_NEAR, purpose, report));
    TRY(sort(engine, kind, purpose, report));
    TRY(cast_roles(engine, kind, purpose, report));
    if (kind != CLASS_WALL)
        return STATUS_OK;
    // No pass writes a still wall's place again.
    if (purpose == FOR_STEPPING && state_has_still_walls(&engine->state))
        TRY(engine->driver->pack(&engine->state, kind, report));
    return mask_walls(engine, report);
}

static double reach_for(const Engine *engine, Class kind) {
    const double support = SUPPORT * engine->model.h, step = WALL_REACH_STEP * support;
    const bool still = kind == CLASS_WALL && state_has_still_walls(&engine->state);
    return REACH_MARGIN *
           (support + (still ? step * ceil(engine->clock.skin / step) : engine->clock.skin));
}

// Still walls stay as they are, unless `anew`.
static Status spread_and_list(Engine *engine, Purpose purpose, bool anew, Report *report) {
    Share *share = engine->share;
    State *state = &engine->state;
    const uint32_t *listed[CLASS_COUNT] = {0};
    TRY(stage_begins(engine, STAGE_SORT, report));
    if (anew)
        TRY(buffer_set(state->device, &share->zones, share->division.zones,
                       (size_t)zones_for(share->ranks->count) * sizeof(Zone), report));
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        const bool settled = kind == CLASS_WALL && state_has_still_walls(state) && !anew &&
                             share->of[kind].reach == reach_for(engine, kind);
        if (state->in_all[kind] > 0 && !settled)
            TRY(spread(engine, kind, reach_for(engine, kind), purpose, report));
        listed[kind] = share->of[kind].listed.data;
    }
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        TRY(share_reserve_mail(engine, &share->of[kind], share_record_bytes(engine, kind), report));
    if (engine->model.rigid_count > 0)
        TRY(clear_roster(engine, report));
    if (engine->model.features & WITH_COUPLING)
        TRY(address_faces(engine, report));
    TRY(stage_ends(engine, STAGE_SORT, report));
    TRY(stage_begins(engine, STAGE_LIST, report));
    TRY(engine_list(engine, listed, report));
    TRY(stage_ends(engine, STAGE_LIST, report));
    return share_weigh(engine, report);
}

// The first cuts are a guess, which the lists then put right. Nearly all particles move for them,
// and the mailboxes need never be as large again.
static Status divide_at_first(Engine *engine, Purpose purpose, Report *report) {
    TRY(share_balance(engine, false, report));
    TRY(spread_and_list(engine, purpose, true, report));
    share_release_mail(engine);
    TRY(share_balance(engine, true, report));
    TRY(spread_and_list(engine, purpose, true, report));
    engine->share->facts.build_bytes = 0;
    return STATUS_OK;
}

Status share_rebuild(Engine *engine, Report *report) {
    Share *share = engine->share;
    for (Class kind = 0; kind < CLASS_COUNT; kind++) // This drops the lost ones and the halos.
        TRY(share_assign(engine,
                         (Assignment){.count = engine->state.present[kind],
                                      .to = share->of[kind].listed.data,
                                      .from = engine->state.of[kind].field[FIELD_GROUP]},
                         report));
    const double former = share->imbalance;
    const bool uneven = former > NOTABLE_IMBALANCE, is_first = engine->list_builds == 0;
    if (uneven)
        TRY(share_balance(engine, true, report));
    TRY(share->is_divided ? spread_and_list(engine, FOR_STEPPING, uneven || is_first, report)
                          : divide_at_first(engine, FOR_STEPPING, report));
    // A new skin may take in a whole shell of a lattice. But what the cuts could not mend the last
    // time, as in a scene of few particles, is not tried twice a build.
    if (!is_first && former <= COSTLY_IMBALANCE && share->imbalance > COSTLY_IMBALANCE) {
        TRY(share_balance(engine, true, report));
        TRY(spread_and_list(engine, FOR_STEPPING, true, report));
    }
    share->facts.imbalance = fmax(share->facts.imbalance, share->imbalance);
    return STATUS_OK;
}

Status share_relist(Engine *engine, Report *report) {
    Share *share = engine->share;
    TRY(share->is_divided ? spread_and_list(engine, FOR_RESUMING, true, report)
                          : divide_at_first(engine, FOR_RESUMING, report));
    share->facts.imbalance = fmax(share->facts.imbalance, share->imbalance);
    return STATUS_OK;
}

Status share_widen(Engine *engine, double reach, Report *report) {
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        if (engine->state.in_all[kind] > 0)
            TRY(spread(engine, kind, reach, FOR_OBSERVING, report));
    return STATUS_OK;
}
