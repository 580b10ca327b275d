// A fixed rule, from the card's shared memory and what the passes gather. docs/performance.md has
// the measurements behind it.
#include "kernels/backend/tile_shape.h"

enum {
    WALL_ROWS = 256, // walls are thin, so as many rows as a body's would have a long halo
    WALL_BLOCKS = 4,
    FEWEST_WALL_BYTES = 48 << 10,
    FEWEST_SHARING_ROWS = 260, // in each of two tiles on a multiprocessor, or else one is better
    FEWEST_ROWS = 64,
    SMALL_ROWS = 128, // Small tiles run last, and fill the gaps at the end of a pass.
    SMALL_BLOCKS = 8,
};

#define USUAL_TILE_SKIN 0.2 // the thickest of a build, over the support
#define TILE_FILL 0.85      // of a tile's rows, that it gets on average

// Gives false for a field that has no planes, and for too many of them.
static bool add_demand(TileShape *shape, const Stage *stage) {
    if (stage->pass >= MOST_PASSES)
        return false;
    TileDemand *demand = &shape->passes[shape->pass_count++];
    for (SetId set = 0; set < SET_COUNT; set++) {
        size_t planes = 0;
        for (Field f = 0; f < FIELD_COUNT; f++) {
            const size_t bytes = stage->gathers[set] & FIELD_BIT(f) ? field_bytes(f, false) : 0;
            if (bytes > sizeof(uint32_t) && bytes % sizeof(float[4]) != 0)
                return false;
            planes += (bytes + sizeof(float[3])) / sizeof(float[4]);
            demand->slot_bytes[set] = (uint16_t)(demand->slot_bytes[set] + bytes);
        }
        if (planes > MOST_PLANES)
            return false;
    }
    return true;
}

// Of a tile amid particles at rest, whose halo may take `slots`.
static double rows_within(const SolverModel *model, const uint32_t *columns, double slots) {
    const bool is_flat = model->space.dimensions == 2;
    const double cell = (1 + USUAL_TILE_SKIN) * SUPPORT * model->h / model->spacing;
    const double in_column = is_flat ? cell : cell * cell;
    const double halo_columns = (columns[0] + 2) * (is_flat ? 1 : columns[1] + 2);
    const double length = (slots / halo_columns - 2 * OCTET) / in_column - 2 * cell;
    return fmin(length * in_column * columns[0] * columns[1], TILE_ROWS);
}

// Takes the columns that give most rows, and gives those.
static double choose_columns(TileShape *shape, const SolverModel *model, double slots) {
    static const uint32_t solid[][2] = {{2, 2}, {2, 1}, {1, 1}},
                          flat[][2] = {{4, 1}, {2, 1}, {1, 1}};
    double most = -INFINITY;
    for (size_t k = 0; k < COUNT_OF(solid); k++) {
        const uint32_t *columns = model->space.dimensions == 3 ? solid[k] : flat[k];
        const double rows = rows_within(model, columns, fmin(slots, OCTET * MOST_OCTETS));
        if (rows > most) {
            most = rows;
            shape->columns[0] = columns[0], shape->columns[1] = columns[1];
        }
    }
    return most;
}

// So that the last wave of tiles is as full as the others.
static double rows_in_even_waves(double rows, double most, double at_once) {
    const double waves = ceil(rows / (TILE_FILL * most * at_once));
    return waves > 3 ? most : rows / (TILE_FILL * fmax(waves, 1) * at_once);
}

// These two give how many tiles are to share a multiprocessor, or 0 if none can hold its halo.
static int shape_for_walls(TileShape *shape, const Device *device, const SolverModel *model,
                           double slot_bytes) {
    if (choose_columns(shape, model, tile_bytes(device, 1) / slot_bytes) < FEWEST_ROWS)
        return 0;
    int blocks = WALL_BLOCKS;
    while (blocks > 1 && tile_bytes(device, blocks) < FEWEST_WALL_BYTES)
        blocks--;
    shape->rows = shape->small_rows = WALL_ROWS; // The small ones are then the dry ones.
    return blocks;
}

static int shape_for_bodies(TileShape *shape, const Device *device, const SolverModel *model,
                            double slot_bytes, double threads, double rows) {
    const double shared = choose_columns(shape, model, tile_bytes(device, 2) / slot_bytes);
    const int blocks = fmin(shared, threads / 2) < FEWEST_SHARING_ROWS ? 1 : 2;
    if (choose_columns(shape, model, tile_bytes(device, blocks) / slot_bytes) < FEWEST_ROWS)
        return 0;
    const double most = rows_in_even_waves(rows, fmin(TILE_ROWS, threads / blocks),
                                           blocks * device->multiprocessors);
    shape->rows = WARP_ROWS * (uint32_t)ceil(fmax(most, 2 * FEWEST_ROWS) / WARP_ROWS);
    shape->small_rows = SMALL_ROWS;
    shape->small_bytes = tile_bytes(device, SMALL_BLOCKS);
    return blocks;
}

TileShape tile_shape_for(const Device *device, const SolverModel *model, SetId set,
                         const Stage *stages, size_t count, double rows) {
    TileShape shape = {.most_bytes = tile_bytes(device, 1)};
    double slot_bytes = sizeof(float[4]);
    double threads = 2 * TILE_ROWS;
    FOR_EACH (stage, stages, count) {
        if (stage->kind != OVER_PAIRS || stage->over != set)
            continue;
        if (!add_demand(&shape, stage))
            return (TileShape){0};
        threads = fmin(threads, TILE_THREADS_AT_ONCE(set, stage->sum_count));
        for (SetId other = 0; other < SET_WALL; other++)
            if (other == set || (set == SET_WALL && stops_at_halt(stage)))
                slot_bytes = fmax(slot_bytes, shape.passes[stage->pass].slot_bytes[other]);
    }
    const int blocks = set == SET_WALL
                           ? shape_for_walls(&shape, device, model, slot_bytes)
                           : shape_for_bodies(&shape, device, model, slot_bytes, threads, rows);
    if (blocks == 0)
        return (TileShape){0};
    FOR_EACH (stage, stages, count)
        if (stage->kind == OVER_PAIRS && stage->over == set)
            shape.passes[stage->pass].bytes = tile_bytes(device, stops_at_halt(stage) ? blocks : 1);
    return shape;
}
