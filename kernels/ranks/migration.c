// At a list build: particles go to their owners, and the halos are made anew.
#include "kernels/ranks/subdomain.h"
#include "kernels/solver/images.h"
#include "kernels/solver/list_plan.h"

#define NOTABLE_IMBALANCE 1.05 // beyond it, the next build moves the cuts
#define COSTLY_IMBALANCE 1.15  // beyond it, steps with the lists would lose more than a build takes
#define REACH_MARGIN 1.01      // covers a grid's slack
#define WALL_REACH_STEP 0.2    // of the support: still walls keep their halo while the skin varies

enum { ROLE_BORDER, ROLE_INTERIOR, ROLES };

// A step will write the derived fields again. An observer reads the halo's groups.
typedef enum { FOR_STEPPING, FOR_RESUMING, FOR_OBSERVING } Purpose;

static Status fill_along(Engine *engine, void *words, const Route *route, uint32_t word,
                         Report *report) {
    return engine_assign(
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
static Status find_places(Engine *engine, SetId set, uint32_t staying, Report *report) {
    LocalSet *local = &rank_state(engine)->of[set];
    const uint32_t former = engine->state.of[set].count, needed = staying + local->in.count;
    if (needed > former) {
        TRY(engine_reserve(engine, set, needed, report));
        TRY(engine_assign(
            engine,
            (Assignment){.count = needed - former,
                         .to = (uint32_t *)engine->sets[set].listed_groups.data + former,
                         .base = GROUP_ABSENT},
            report));
    }
    const Selection vacant = {.rule = SELECT_VACANT,
                              .count = engine->state.of[set].count,
                              .buckets = 1,
                              .words = engine->sets[set].listed_groups.data};
    uint64_t vacancies = 0;
    return local->in.count > 0 ? engine_select(engine, vacant, &local->in.index, &vacancies, report)
                               : STATUS_OK;
}

static Packing whole_particles(const Engine *engine, SetId set, Purpose purpose) {
    Packing packing = packing_of(&engine->state, set,
                                 purpose == FOR_STEPPING ? fields_that_are(CARRIED) : ALL_FIELDS);
    packing_add(&packing, engine->sets[set].listed_groups.data, sizeof(uint32_t));
    return packing;
}

// Sends the particles that the rule chooses, and leaves the routes that they took. Until the sort,
// `owned` is only an upper bound.
static Status send_particles(Engine *engine, SetId set, SelectionRule rule, Purpose purpose,
                             Report *report) {
    RankState *rank = rank_state(engine);
    LocalSet *local = &rank->of[set];
    const Selection chosen = {.rule = rule,
                              .count = engine->state.of[set].count,
                              .buckets = engine->ranks->count,
                              .words = engine->sets[set].listed_groups.data,
                              .anchor = engine->state.of[set].field[FIELD_ANCHOR],
                              .division = division_on_device(engine->subdomain),
                              .rank = engine->ranks->own,
                              .reach = engine->subdomain->reach[set]};
    TRY(engine_select(engine, chosen, &local->out.index, local->out.sizes, report));
    TRY(ranks_transpose(engine->ranks, local->out.sizes, local->in.sizes, report));
    TRY(count_route(&local->out, engine->ranks->count, report));
    TRY(count_route(&local->in, engine->ranks->count, report));

    Packing packing = whole_particles(engine, set, purpose);
    TRY(messages_reserve(engine, local, packing.record_bytes, report));
    TRY(messages_pack(engine, local, &packing, STATUS_OK, report));
    if (rule == SELECT_LEAVING) {
        TRY(fill_along(engine, engine->sets[set].listed_groups.data, &local->out, GROUP_ABSENT,
                       report));
        engine->sets[set].owned.count -= local->out.count;
    }
    TRY(find_places(engine, set, engine->sets[set].owned.count, report));
    engine->sets[set].owned.count += rule == SELECT_LEAVING ? local->in.count : 0;
    engine->subdomain->facts.build_bytes += (double)local->out.count * packing.record_bytes;

    packing = whole_particles(engine, set, purpose); // The arrays may have moved.
    TRY(ranks_agree(engine->ranks, STATUS_OK, report));
    return messages_unpack(engine, local, &packing,
                           messages_post(engine, local, &packing, STATUS_OK, report), report);
}

// The routes follow their particles.
static Status sort(Engine *engine, SetId set, Purpose purpose, Report *report) {
    LocalSet *local = &rank_state(engine)->of[set];
    const SortExtras extras = {engine->sets[set].listed_groups.data, NULL, purpose != FOR_STEPPING};
    TRY(engine_sort_tracked(engine, set, extras, report));
    TRY(engine_follow_sort(engine, &local->out.index, local->out.count, report));
    return engine_follow_sort(engine, &local->in.index, local->in.count, report);
}

static Status find_border(Engine *engine, SetId set, Purpose purpose, Report *report) {
    LocalSet *local = &rank_state(engine)->of[set];
    const uint32_t count = engine->state.of[set].count, present = engine->state.present[set];
    uint32_t *roles = engine->former.data;
    uint32_t *groups = engine->state.of[set].field[FIELD_GROUP];
    TRY(fill_along(engine, engine->sets[set].listed_groups.data, &local->in, GROUP_ABSENT, report));
    if (purpose != FOR_OBSERVING)
        TRY(fill_along(engine, groups, &local->in, GROUP_ABSENT, report));
    TRY(engine_assign(
        engine,
        (Assignment){.count = count - present, .to = groups + present, .base = GROUP_ABSENT},
        report));
    TRY(engine_assign(engine, (Assignment){.count = present, .to = roles, .base = ROLE_INTERIOR},
                      report));
    TRY(fill_along(engine, roles, &local->out, ROLE_BORDER, report));
    TRY(fill_along(engine, roles, &local->in, GROUP_ABSENT, report));
    void *const marked[] = {engine->sets[set].listed_groups.data, groups, roles};
    FOR_EACH (words, marked, COUNT_OF(marked))
        TRY(engine_mark_images(engine, set, *words, report));
    uint64_t sizes[ROLES];
    TRY(engine_select(
        engine,
        (Selection){.rule = SELECT_BY_WORD, .count = present, .buckets = ROLES, .words = roles},
        &engine->sets[set].rows, sizes, report));
    engine->sets[set].border = (uint32_t)sizes[ROLE_BORDER];
    engine->sets[set].owned =
        (Rows){engine->sets[set].rows.data, (uint32_t)(sizes[ROLE_BORDER] + sizes[ROLE_INTERIOR])};
    return STATUS_OK;
}

// A rigid particle that is another rank's bears nothing here: its place is the spare one.
static Status clear_rigid_places(Engine *engine, Report *report) {
    const State *state = &engine->state;
    const Particles *solid = &state->of[SET_SOLID];
    static const Field loads[] = {FIELD_BODY_LOAD, FIELD_INTERFACE_LOAD};
    FOR_EACH (field, loads, COUNT_OF(loads)) {
        const size_t bytes = field_bytes(*field, state->model.double_precision);
        char *array = solid->field[*field];
        if (array)
            TRY(state->device->ops->fill(state->device, array + solid->count * bytes, 0, bytes,
                                         report));
    }
    return engine_assign(engine,
                         (Assignment){.count = state->rigid.particle_count,
                                      .to = state->rigid.places,
                                      .base = solid->count},
                         report);
}

static Status distribute(Engine *engine, SetId set, double reach, Purpose purpose, Report *report) {
    engine->state.of[set].count = engine->state.present[set];
    engine->subdomain->reach[set] = reach;
    TRY(send_particles(engine, set, SELECT_LEAVING, purpose, report));
    TRY(send_particles(engine, set, SELECT_NEAR, purpose, report));
    TRY(engine_add_images(engine, set, true, report));
    TRY(sort(engine, set, purpose, report));
    TRY(find_border(engine, set, purpose, report));
    // No stage of a step writes a still particle's points again.
    return purpose == FOR_STEPPING && !engine_moves(engine, set)
               ? engine_run_over_set(engine, AT_PLACEMENT, set, report)
               : STATUS_OK;
}

static double reach_for(const Engine *engine, SetId set) {
    const double support = engine->clock.reach, step = WALL_REACH_STEP * support;
    const bool still = !engine_moves(engine, set);
    const double skin = engine_widest_skin(engine);
    return REACH_MARGIN * (support + (still ? step * ceil(skin / step) : skin));
}

// Still walls stay as they are, unless `anew`.
static Status distribute_and_list(Engine *engine, Purpose purpose, bool anew, Report *report) {
    RankState *rank = rank_state(engine);
    State *state = &engine->state;
    TRY(phase_begins(engine, PHASE_SORT, report));
    if (anew)
        TRY(buffer_set(state->device, &engine->subdomain->zones, engine->subdomain->division.zones,
                       (size_t)zones_for(engine->ranks->count) * sizeof(Zone), report));
    for (SetId set = 0; set < SET_COUNT; set++) {
        const bool settled = !engine_moves(engine, set) && !anew &&
                             engine->subdomain->reach[set] == reach_for(engine, set);
        if (engine_has(engine, set) && !settled)
            TRY(distribute(engine, set, reach_for(engine, set), purpose, report));
    }
    for (SetId set = 0; set < SET_COUNT; set++)
        TRY(messages_reserve(engine, &rank->of[set], halo_record_bytes(engine, set), report));
    if (engine->model.rigid_count > 0)
        TRY(clear_rigid_places(engine, report));
    TRY(phase_ends(engine, PHASE_SORT, report));
    TRY(phase_begins(engine, PHASE_LIST, report));
    TRY(engine_list(engine, true, report));
    TRY(phase_ends(engine, PHASE_LIST, report));
    return subdomain_weigh(engine, report);
}

// The first cuts are a guess, which the lists then put right. Nearly all particles move for them,
// and the message buffers need never be as large again.
static Status divide_at_first(Engine *engine, Purpose purpose, Report *report) {
    TRY(subdomain_balance(engine, false, report));
    TRY(distribute_and_list(engine, purpose, true, report));
    messages_release(engine);
    TRY(subdomain_balance(engine, true, report));
    TRY(distribute_and_list(engine, purpose, true, report));
    engine->subdomain->facts.build_bytes = 0;
    return STATUS_OK;
}

Status subdomain_rebuild(Engine *engine, Report *report) {
    RankState *rank = rank_state(engine);
    for (SetId set = 0; set < SET_COUNT; set++) // This drops the lost ones and the halos.
        TRY(engine_assign(engine,
                          (Assignment){.count = engine->state.present[set],
                                       .to = engine->sets[set].listed_groups.data,
                                       .from = engine->state.of[set].field[FIELD_GROUP]},
                          report));
    const double former = rank->imbalance;
    const bool uneven = former > NOTABLE_IMBALANCE, is_first = engine->list_builds == 0;
    if (uneven)
        TRY(subdomain_balance(engine, true, report));
    TRY(engine->subdomain->is_divided
            ? distribute_and_list(engine, FOR_STEPPING, uneven || is_first, report)
            : divide_at_first(engine, FOR_STEPPING, report));
    // A new skin may take in a whole shell of a lattice. But what the cuts could not mend the last
    // time, as in a scene of few particles, is not tried twice a build.
    if (!is_first && former <= COSTLY_IMBALANCE && rank->imbalance > COSTLY_IMBALANCE) {
        TRY(subdomain_balance(engine, true, report));
        TRY(distribute_and_list(engine, FOR_STEPPING, true, report));
    }
    engine->subdomain->facts.imbalance = fmax(engine->subdomain->facts.imbalance, rank->imbalance);
    return STATUS_OK;
}

Status subdomain_relist(Engine *engine, Report *report) {
    RankState *rank = rank_state(engine);
    TRY(engine->subdomain->is_divided ? distribute_and_list(engine, FOR_RESUMING, true, report)
                                      : divide_at_first(engine, FOR_RESUMING, report));
    engine->subdomain->facts.imbalance = fmax(engine->subdomain->facts.imbalance, rank->imbalance);
    return STATUS_OK;
}

Status subdomain_widen(Engine *engine, double reach, Report *report) {
    for (SetId set = 0; set < SET_COUNT; set++)
        if (engine_has(engine, set))
            TRY(distribute(engine, set, reach, FOR_OBSERVING, report));
    return STATUS_OK;
}
