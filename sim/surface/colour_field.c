#include "sim/surface/colour_field.h"

#include "base/memory.h"

#include <string.h>

// The Gaussian's standard deviation. A narrower one shows single particles in still water, and a
// wider one loses a sheet that is one particle thick.
#define KERNEL_WIDTH 0.78
#define FARTHEST_CELL 1e9 // from the origin, so that a node's number fits in 32 bits

enum { NODES_BEFORE = KERNEL_NODES / 2 - 1 };

// A hash table of places among the blocks, each plus 1.
typedef struct {
    GridBlocks *blocks;
    uint32_t *slots;
    size_t size;
} Directory;

static uint32_t *slot_of(const Directory *directory, const int32_t corner[3]) {
    uint64_t hash = 0;
    for (int a = 0; a < 3; a++)
        hash = (hash + (uint32_t)corner[a]) * 0x9e3779b97f4a7c15U;
    size_t k = (hash >> 32) & (directory->size - 1);
    while (directory->slots[k] && memcmp(directory->blocks->of[directory->slots[k] - 1].corner,
                                         corner, sizeof(int32_t[3])) != 0)
        k = (k + 1) & (directory->size - 1);
    return &directory->slots[k];
}

static Status widen(Directory *directory, Report *report) {
    free(directory->slots);
    directory->size = directory->size ? 4 * directory->size : 64;
    TRY(NEW(directory->slots, directory->size, report));
    for (uint32_t b = 0; b < directory->blocks->count; b++)
        *slot_of(directory, directory->blocks->of[b].corner) = b + 1;
    return STATUS_OK;
}

static Status add_block(Directory *directory, const int32_t corner[3], Report *report) {
    GridBlocks *blocks = directory->blocks;
    TRY(MAKE_ROOM(blocks->of, blocks->count, &blocks->capacity, report));
    blocks->of[blocks->count] = (GridBlock){.corner = {corner[0], corner[1], corner[2]}};
    *slot_of(directory, corner) = (uint32_t)++blocks->count;
    return 2 * blocks->count > directory->size ? widen(directory, report) : STATUS_OK;
}

typedef enum { MAKE_BLOCKS, COUNT_MEMBERS, LIST_MEMBERS } Pass;

static int32_t block_before(double node) {
    return BLOCK_CELLS * (int32_t)floor(node / BLOCK_CELLS);
}

static Status visit_blocks(Directory *directory, uint32_t i, Pass pass, Report *report) {
    GridBlocks *blocks = directory->blocks;
    const Vec3 place = place_in_block(blocks, &(GridBlock){0}, blocks->sources->of[i].position);
    if (!(vec3_dot(place, place) < FARTHEST_CELL * FARTHEST_CELL))
        return STATUS_OK;
    int32_t low[3] = {0}, high[3] = {0}, corner[3];
    for (int a = 0; a < blocks->sources->dimensions; a++) {
        low[a] = block_before(vec3_get(place, a) - NODES_BEFORE - 1);
        high[a] = block_before(vec3_get(place, a) - NODES_BEFORE + KERNEL_NODES - 1);
    }
    for (corner[2] = low[2]; corner[2] <= high[2]; corner[2] += BLOCK_CELLS)
        for (corner[1] = low[1]; corner[1] <= high[1]; corner[1] += BLOCK_CELLS)
            for (corner[0] = low[0]; corner[0] <= high[0]; corner[0] += BLOCK_CELLS) {
                const uint32_t found = *slot_of(directory, corner);
                if (pass == MAKE_BLOCKS && !found)
                    TRY(add_block(directory, corner, report));
                if (pass == MAKE_BLOCKS || !found)
                    continue;
                GridBlock *block = &blocks->of[found - 1];
                if (pass == LIST_MEMBERS)
                    blocks->members[block->first + block->count] = i;
                block->count++;
            }
    return STATUS_OK;
}

static Status list_members(Directory *directory, Report *report) {
    GridBlocks *blocks = directory->blocks;
    TRY(widen(directory, report));
    for (Pass pass = MAKE_BLOCKS; pass <= LIST_MEMBERS; pass++) {
        size_t total = 0;
        for (GridBlock *block = blocks->of;
             pass == LIST_MEMBERS && block < blocks->of + blocks->count; block++)
            block->first = total, total += block->count, block->count = 0;
        if (pass == LIST_MEMBERS)
            TRY(NEW(blocks->members, total, report));
        for (uint32_t i = 0; i < blocks->sources->count; i++)
            if (pass != MAKE_BLOCKS || blocks->sources->of[i].phase != OBSTACLE)
                TRY(visit_blocks(directory, i, pass, report));
    }
    return STATUS_OK;
}

// The nodes stay in the same places from frame to frame.
Status grid_blocks_find(GridBlocks *blocks, const SurfaceSources *sources, Report *report) {
    *blocks = (GridBlocks){.sources = sources};
    for (int a = 0; a < sources->dimensions && sources->count > 0; a++)
        blocks->origin =
            vec3_with(blocks->origin, a,
                      floor(vec3_get(sources->of[sources->count - 1].position, a) / GRID_CELL));
    Directory directory = {.blocks = blocks};
    const Status status = list_members(&directory, report);
    free(directory.slots);
    return status;
}

void grid_blocks_free(GridBlocks *blocks) {
    free(blocks->of);
    free(blocks->members);
    *blocks = (GridBlocks){0};
}

typedef struct {
    int first; // node, in the block
    float of[KERNEL_NODES];
} Weights;

#define WIDTH_IN_CELLS (KERNEL_WIDTH / GRID_CELL)

// They add up to one spacing. Of exp(-(k - d)^2 / 2 s^2), `bell` has the factor that is free of d.
static Weights weights_along(double place, int32_t corner, const float *bell) {
    const double node = floor(place);
    const float ratio = expf((float)((place - node) / (WIDTH_IN_CELLS * WIDTH_IN_CELLS)));
    Weights weights = {.first = (int)node - NODES_BEFORE - corner};
    float power = 1, sum = 0;
    for (int k = 0; k < KERNEL_NODES; k++) {
        sum += weights.of[k] = bell[k] * power;
        power *= ratio;
    }
    const float scale = 1 / ((float)GRID_CELL * sum);
    for (int k = 0; k < KERNEL_NODES; k++)
        weights.of[k] *= scale;
    return weights;
}

static void spread(ColourField *field, const Weights along[3], int layers, float volume) {
    const Weights row = along[0];
    const int y0 = along[1].first, z0 = along[2].first;
    for (int z = z0 > 0 ? z0 : 0; z < z0 + layers && z < BLOCK_NODES; z++)
        for (int y = y0 > 0 ? y0 : 0; y < y0 + KERNEL_NODES && y < BLOCK_NODES; y++) {
            const float weight = volume * along[2].of[z - z0] * along[1].of[y - y0];
            float *to = &field->at[z][y][KERNEL_NODES + row.first];
            for (int k = 0; k < KERNEL_NODES; k++)
                to[k] += weight * row.of[k];
        }
}

void colour_field_sum(ColourField *field, const GridBlocks *blocks, const GridBlock *block,
                      ColourKind kind, int32_t phase) {
    const int dimensions = blocks->sources->dimensions;
    float bell[KERNEL_NODES];
    for (int k = 0; k < KERNEL_NODES; k++)
        bell[k] = (float)exp(-0.5 * pow((k - NODES_BEFORE) / WIDTH_IN_CELLS, 2));
    memset(field, 0, dimensions == 3 ? sizeof field->at : sizeof *field->at);
    FOR_EACH (member, blocks->members + block->first, block->count) {
        const SurfaceSource *source = &blocks->sources->of[*member];
        if (kind == COLOUR_OF_PHASE ? source->phase != phase
                                    : source->is_fluid != (kind == COLOUR_OF_FLUIDS))
            continue;
        const Vec3 place = place_in_block(blocks, &(GridBlock){0}, source->position);
        Weights along[3] = {[2] = {0, {1}}};
        for (int a = 0; a < dimensions; a++)
            along[a] = weights_along(vec3_get(place, a), block->corner[a], bell);
        spread(field, along, dimensions == 3 ? KERNEL_NODES : 1, source->volume);
    }
}
