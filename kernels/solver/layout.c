// The rule by which a GPU's passes get their layout. docs/performance.md has the measurements. It
// times nothing, so it makes the same choice in every run.
#include "kernels/backend/tile_shape.h"
#include "kernels/solver/engine.h"

// For each multiprocessor.
enum { MOST_ROWS_FOR_WIDE_TEAMS = 64, FEWEST_ROWS_FOR_TEAMS = 128, FEWEST_PAIRS_FOR_TILES = 44000 };

static double row_length(const Engine *engine) {
    return particles_within(&engine->model, SUPPORT * engine->model.h);
}

// As many lanes as let all the rows run at once.
static Layout team_for(const Engine *engine, double rows) {
    const double share = rows / engine->state.device->multiprocessors;
    return share < MOST_ROWS_FOR_WIDE_TEAMS ? LAYOUT_WIDE_TEAM
           : share < FEWEST_ROWS_FOR_TEAMS  ? LAYOUT_HALF_WIDE_TEAM
                                            : LAYOUT_TEAM;
}

// It counts all the ranks' rows, since the layout decides the order of the sums.
static Layout layout_of_rows(const Engine *engine) {
    const double rows = engine_body_particles(engine) + engine->model.fluid_to_come;
    return rows / engine->state.device->multiprocessors < row_length(engine) / 16
               ? LAYOUT_BLOCK
               : team_for(engine, rows);
}

static TileShape tiles_for(const Engine *engine, SetId set) {
    const Device *device = engine->state.device;
    const double to_come = set == SET_FLUID ? engine->model.fluid_to_come : 0;
    const double rows = (engine->sets[set].in_all + to_come) / ranks_count(engine->ranks);
    const bool is_small =
        set != SET_WALL &&
        rows * row_length(engine) < (double)FEWEST_PAIRS_FOR_TILES * device->multiprocessors;
    return !engine_has(engine, set) || (is_small && engine->asked_layout == LAYOUT_AUTO)
               ? (TileShape){0}
               : tile_shape_for(device, &engine->model, set, engine->schedule.stages,
                                (size_t)engine->schedule.count, rows);
}

// Gives whether any body gets them. The walls do only then.
static bool give_tiles(Engine *engine) {
    bool any = false;
    for (SetId set = 0; set < SET_COUNT; set++)
        if (set != SET_WALL || any) {
            engine->sets[set].tiles = tiles_for(engine, set);
            any = any || engine->sets[set].tiles.rows > 0;
        }
    return any;
}

Status engine_choose_layout(Engine *engine, Report *report) {
    const Device *device = engine->state.device;
    const bool is_free = engine->asked_layout == LAYOUT_AUTO || engine->asked_layout == LAYOUT_TILE;
    const bool may_tile = is_free && device->shared_bytes > 0 && !engine->model.double_precision;
    // The ranks plan their lists alike, and so all take tiles or none, whatever their cards.
    double takes_rows = !(may_tile && give_tiles(engine));
    TRY(ranks_max(engine->ranks, &takes_rows, 1, report));
    engine->layout = takes_rows == 0  ? LAYOUT_TILE
                     : !is_free       ? engine->asked_layout
                     : device->is_gpu ? layout_of_rows(engine)
                                      : LAYOUT_AUTO;
    FOR_EACH (set, engine->sets, takes_rows > 0 ? SET_COUNT : 0)
        set->tiles = (TileShape){0};
    FOR_EACH (stage, engine->schedule.stages, engine->schedule.count)
        if (stage->kind == OVER_PAIRS && engine->sets[stage->over].tiles.rows > 0)
            TRY(engine->driver->step.prepare_tiles(device, stage, report));
    return STATUS_OK;
}

// A build that tries tiles in vain takes longer, and its lists were planned for a shorter life.
Status engine_review_layout(Engine *engine, Report *report) {
    enum { FLAT_BUILDS = 32 };
    if (engine->flat_builds > 0) {
        engine->flat_builds--;
        return STATUS_OK;
    }
    if (engine->layout != LAYOUT_TILE || engine->asked_layout != LAYOUT_AUTO ||
        engine->list_builds == 0)
        return STATUS_OK;
    double misfits = 0;
    for (SetId set = 0; set < SET_WALL; set++)
        if (engine->sets[set].tiles.rows > 0 && !engine->state.lists.of[set].is_tiled)
            misfits += engine_held(engine, set);
    TRY(ranks_sum(engine->ranks, &misfits, 1, report));
    engine->flat_builds = 2 * misfits > engine_body_particles(engine) ? FLAT_BUILDS : 0;
    return STATUS_OK;
}

Layout engine_layout_of(const Engine *engine, SetId set) {
    if (engine->layout != LAYOUT_TILE || engine->state.lists.of[set].is_tiled)
        return engine->layout;
    return team_for(engine, engine_held(engine, set));
}
