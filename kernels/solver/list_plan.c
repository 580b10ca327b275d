// Lists are built for where the particles will be halfway through the lists' life, which halves
// the skin that a given life needs. The plan is a guess; the clock checks every step against it.
#include "kernels/solver/list_plan.h"

#include "kernels/solver/images.h"

#include "kernels/backend/tile_shape.h"

// Skins, over the support.
#define LEAST_SKIN 0.04 // room for accelerations, which no plan foresees
#define LEAST_LOCAL_SKIN 0.03
#define MOST_SKIN 0.6
#define MOST_GLOBAL_SKIN 1.0 // where the lists take the local one

// Over the most that was planned: a thicker skin has the survey made anew, for a shorter life.
#define MOST_OVERSHOOT 1.25

// The entries that a skin may add to large lists, over those that are needed.
#define MOST_PADDING 0.52
#define MOST_TILE_PADDING 0.25
#define SMALL_LISTS 3e7 // entries

#define SKIN_MARGIN 1.1
#define STEP_GROWTH 1.03    // that the local skin allows for, over the lists' life
#define MOST_LOCAL_STEPS 16 // accelerations seldom let a local skin last longer

// Costs, in a fluid's list entries of a step. docs/performance.md has the measurements.
#define CPU_BUILD_COST 1.1 // for each entry
#define GPU_BUILD_COST 2.2
#define TILE_BUILD_COST 1.2
#define STAGING_COST 0.1 // for each entry that a tile's thickest skin would give
#define SURVEY_COST 6    // for each particle
#define GPU_BUILD_LATENCY 2.5e7
#define GPU_SURVEY_LATENCY 2.5e7 // with the steps that are queued in vain

// Without a new survey, the last one's shares fade, so that the local skin is tried again.
#define SHARE_FADING 0.95

typedef struct {
    uint32_t steps;
    bool is_local;
    double lead;         // s from the middle of the coming step to the anchors' time
    double half_life;    // s
    double spread;       // m by which the fastest two particles part in that time
    double skin;         // m: the global one
    double mean, widest; // m: of those that the rows are expected to get
} ListPlan;

static double support_of(const Engine *engine) {
    return engine_row_reach(engine);
}

static ListPlan plan_for(const Engine *engine, uint32_t steps, bool is_local) {
    // The solids' first substep reads the lists this long before the middle of the step.
    const double early = 0.5 * (1 - 1.0 / substeps_of(&engine->model)) * engine->clock.dt;
    const double half_life = 0.5 * ((steps - 0.5) * engine->clock.dt + early);
    ListPlan plan = {steps, is_local, half_life - early, .half_life = half_life};
    plan.spread = reductions_spread(&engine->clock.reductions, BOX_OF_VELOCITY) * half_life;
    plan.skin = fmax(SKIN_MARGIN * plan.spread, LEAST_SKIN * support_of(engine));
    plan.mean = plan.widest = plan.skin;
    if (is_local) {
        const double least = LEAST_LOCAL_SKIN * support_of(engine);
        plan.mean = fmin(least + engine->mean_skin_share * plan.spread, plan.skin);
        plan.widest = fmin(least + engine->widest_skin_share * plan.spread, plan.skin);
    }
    return plan;
}

// Over that of an entry in a fluid's row.
static double mean_entry_cost(const Engine *engine) {
    double cost = 0;
    for (SetId set = 0; set < SET_WALL; set++)
        cost += engine->sets[set].in_all * set_work(&engine->model, set, 0, 1);
    return cost / fmax(engine_body_particles(engine), 1);
}

static double cost_of_a_step(const Engine *engine, ListPlan plan) {
    const bool is_gpu = engine->state.device->is_gpu, tiles = engine_takes_tiles(engine);
    const double particles = engine_body_particles(engine), support = support_of(engine);
    const double entries = particles * particles_within(&engine->model, support + plan.mean);
    const double staged =
        tiles ? particles * particles_within(&engine->model, support + plan.widest) : 0;
    const double build = entries * (tiles    ? TILE_BUILD_COST
                                    : is_gpu ? GPU_BUILD_COST
                                             : CPU_BUILD_COST) +
                         (plan.is_local ? SURVEY_COST * particles : 0);
    const double latency = plan.is_local ? (GPU_BUILD_LATENCY + GPU_SURVEY_LATENCY) /
                                               fmin(plan.steps, MOST_LOCAL_STEPS)
                                         : GPU_BUILD_LATENCY / plan.steps;
    return mean_entry_cost(engine) * (entries + STAGING_COST * staged) + build / plan.steps +
           (is_gpu ? latency : 0);
}

// A particle must meet only one image of a neighbour.
static double within_periods(const Engine *engine, double skin) {
    const Space *space = &engine->model.space;
    for (int a = 0; a < 3; a++)
        if (space->periodic[a])
            skin = fmin(skin, (0.5 * vec3_get(space->period, a) - engine->clock.reach) / 2);
    return skin;
}

// The most, in metres, that a plan's three skins may be.
typedef struct {
    double global, widest, mean;
} SkinLimits;

static SkinLimits limits_of(const Engine *engine) {
    const SolverModel *model = &engine->model;
    const bool tiles = engine_takes_tiles(engine);
    const double support = support_of(engine);
    const double needed = engine_body_particles(engine) * particles_within(model, support);
    const double growth =
        fmax(1 + (tiles ? MOST_TILE_PADDING : MOST_PADDING), SMALL_LISTS / needed);
    return (SkinLimits){within_periods(engine, MOST_GLOBAL_SKIN * support),
                        (tiles ? MOST_TILE_SKIN : MOST_SKIN) * support,
                        (pow(growth, 1.0 / model->space.dimensions) - 1) * support};
}

static ListPlan cheapest_plan(const Engine *engine, uint32_t most_steps) {
    const SkinLimits most = limits_of(engine);
    ListPlan best = plan_for(engine, 1, false);
    double least_cost = INFINITY;
    // Before the first step no velocity has been reported.
    const bool may_survey = engine->clock.dt > 0;
    for (int is_local = may_survey && engine->model.prefers_local_skin; is_local <= may_survey;
         is_local++)
        for (uint32_t steps = 1; steps <= most_steps; steps++) {
            const ListPlan plan = plan_for(engine, steps, is_local);
            const double cost =
                engine->model.list_steps ? -(double)steps : cost_of_a_step(engine, plan);
            if (cost < least_cost && plan.skin < most.global && plan.widest < most.widest &&
                plan.mean < most.mean) {
                least_cost = cost;
                best = plan;
            }
        }
    return best;
}

// Lists that went stale early plan less.
static uint32_t longest_life(const Engine *engine) {
    if (engine->model.list_steps)
        return engine->model.list_steps;
    const uint64_t lasted = engine->clock.step - engine->listed_at;
    return engine->list_builds > 0 && 2 * lasted + 2 < MOST_PLANNED_STEPS
               ? (uint32_t)(2 * lasted + 2)
               : MOST_PLANNED_STEPS;
}

static Box box_of_anchors(const Engine *engine, SetId set, ListPlan plan) {
    const Box box = engine_box(engine, set == SET_WALL ? BOX_OF_WALLS : BOX_OF_BODIES);
    const double margin = 1.001 * reductions_root(&engine->clock.reductions, MAX_SPEED_SQUARED) *
                              (0.5 * engine->clock.dt + plan.lead) +
                          1e-3 * engine->model.h;
    const Vec3 around = vec3(margin, margin, engine->model.space.dimensions == 3 ? margin : 0);
    return (Box){vec3_sub(box.low, around), vec3_add(box.high, around)};
}

static Box with_images(const Engine *engine, SetId set, Box box) {
    const Mirrors *mirrors = &engine->model.space.mirrors;
    const double reach = engine_image_reach(engine, set);
    const Box whole = mirrors_unfold(mirrors, box, mirrors_near_box(mirrors, box, reach));
    return box_union(box, mirrors_clip(mirrors, whole, 1.001 * reach));
}

// The old lists are done with, and lend their memory.
static SkinRequest skin_request(Engine *engine) {
    State *state = &engine->state;
    const Clock *clock = &engine->clock;
    SkinRequest request = {.lead = 0.5 * clock->dt + state->lead,
                           .half_life = (float)clock->half_life,
                           .least = (float)(LEAST_LOCAL_SKIN * support_of(engine)),
                           .global = (float)clock->skin,
                           .mirrors = engine->model.space.mirrors,
                           .image_reach = clock->reach + 1.5 * clock->skin,
                           .scratch = engine_takes_tiles(engine) ? &state->lists.pool
                                                                 : &state->lists.indices};
    for (SetId set = 0; set < SET_COUNT; set++) {
        void *const *fields = state->of[set].field;
        request.of[set] =
            (SkinSet){fields[FIELD_POSITION], fields[FIELD_ANCHOR], fields[FIELD_GROUP],
                      state->present[set], !engine_moves(engine, set)};
    }
    for (Interaction with = 0; with < INTERACTION_COUNT; with++) {
        const InteractionInfo info = interaction_info(with);
        request.meet[info.set][info.other] |= has_features(engine->model.features, info.needs);
        // In its substeps, a solid meets a wall where that is in the middle or at the end of the
        // step. The lists' life bounds the step.
        if (with == SOLID_WALL && substeps_of(&engine->model) > 1)
            request.lag[info.set][info.other] =
                2 * request.half_life / (float)engine->planned_steps;
    }
    return request;
}

double engine_widest_skin(const Engine *engine) {
    double widest = 0;
    for (SetId set = 0; set < SET_COUNT; set++)
        for (SetId other = 0; other < SET_COUNT; other++)
            widest = fmax(widest, engine_skin(engine, set, other));
    return widest;
}

// Particles in cubes that are not next to one another are further apart than the support and the
// global skin.
static Status survey(Engine *engine, ListPlan plan, Report *report) {
    enum { FEWEST_CUBES = 4096, PARTICLES_PER_CUBE = 2 };
    LocalSkin *local = &engine->state.skin;
    const double cubes = (double)engine_body_particles(engine) / PARTICLES_PER_CUBE;
    local->grid = cube_grid_plan(&engine->model.space, box_of_anchors(engine, SET_FLUID, plan),
                                 1.0001 * (engine->clock.reach + plan.skin),
                                 (uint32_t)fmin(fmax(cubes, FEWEST_CUBES), MOST_CUBES));
    engine->clock.half_life = STEP_GROWTH * plan.half_life;
    const SkinRequest request = skin_request(engine);
    double mean = 0;
    TRY(local_skin_survey(engine->state.device, engine->ranks, local, &request, &mean, report));
    const double spread = fmax(plan.spread, 1e-3 * request.least);
    engine->mean_skin_share = fmax(mean - request.least, 0) / spread;
    engine->widest_skin_share = fmax(engine_widest_skin(engine) - request.least, 0) / spread;
    return STATUS_OK;
}

static Status follow_plan(Engine *engine, ListPlan plan, Report *report) {
    Clock *clock = &engine->clock;
    engine->state.lead = plan.lead;
    engine->planned_steps = plan.steps;
    clock->skin = plan.skin;
    clock->anchor_time = clock->time + 0.5 * clock->dt + plan.lead;
    clock->stale_step = engine->model.list_steps ? clock->step + plan.steps : UINT64_MAX;
    for (SetId set = 0; set < SET_COUNT; set++)
        if (engine_sorts(engine, set))
            TRY(engine_run_over_set(engine, EACH_LIST_BUILD, set, report));
    if (plan.is_local)
        return survey(engine, plan, report);
    engine->state.skin.grid = (CubeGrid){0};
    clock->half_life = 0;
    engine->mean_skin_share *= SHARE_FADING;
    engine->widest_skin_share *= SHARE_FADING;
    return STATUS_OK;
}

// Water and soil overlap. Were their columns of cells out of line, a tile of the one would stage
// half as many more of the other, and so have far fewer rows.
static void share_columns(Engine *engine) {
    ParticleSet *both[] = {&engine->sets[SET_FLUID], &engine->sets[SET_SOLID]};
    const Box all = box_union(both[0]->sorted_box, both[1]->sorted_box);
    const double across = 1.001 * (support_of(engine) + engine_skin(engine, SET_SOLID, SET_FLUID));
    const double radius = fmax(fmax(both[0]->sorted_radius, both[1]->sorted_radius), across);
    for (size_t k = 0; k < COUNT_OF(both); k++)
        both[k]->sorted_box = all, both[k]->sorted_radius = radius;
}

Status engine_plan_lists(Engine *engine, Report *report) {
    const double bond = BOND_GROWTH * BOND_MARGIN * engine->clock.reductions.of[MAX_BOND];
    engine->clock.reach = fmax(SUPPORT * engine->model.h, bond);
    ListPlan plan = cheapest_plan(engine, longest_life(engine));
    TRY(follow_plan(engine, plan, report));
    while (plan.is_local && plan.steps > 1 &&
           engine_widest_skin(engine) > MOST_OVERSHOOT * limits_of(engine).widest) {
        plan = cheapest_plan(engine, plan.steps - 1);
        TRY(follow_plan(engine, plan, report));
    }
    for (SetId set = 0; set < SET_COUNT; set++) {
        if (!engine_sorts(engine, set))
            continue;
        // Still walls are sorted once, for a skin as thick as they are likely to meet.
        const double skin =
            set == SET_WALL ? 0.15 * support_of(engine) : engine_skin(engine, set, set);
        engine->sets[set].sorted_box = with_images(engine, set, box_of_anchors(engine, set, plan));
        engine->sets[set].sorted_radius = 1.001 * (support_of(engine) + skin);
    }
    if ((engine->model.features & WITH_WET_SOIL) && engine_takes_tiles(engine))
        share_columns(engine);
    return STATUS_OK;
}

Status engine_restore_skin(Engine *engine, Report *report) {
    const SkinRequest request = skin_request(engine);
    return cube_count(&engine->state.skin.grid) > 0
               ? local_skin_restore(engine->state.device, &engine->state.skin, &request, report)
               : STATUS_OK;
}
