#include "sim/surface/reconstruction.h"

#include "base/memory.h"
#include "sim/surface/interpolation.h"
#include "sim/surface/marching_cubes.h"

#include <string.h>

// A particle is a drop if it lies so many spacings outside, by the level and its slope. One at the
// corner of a box lies about 0.25 outside.
#define DROP_DISTANCE 0.33
#define FARTHEST_OFFSET 0.5 // spacings

enum { OFFSET_ROUNDS = 4 };

typedef struct {
    ColourField fluids, rest, own;
    LevelGrid grid;
    Report report;
} Workspace;

// The free surface is where the phase fills half of what obstacles leave, so it stays level up to a
// wall. To a fluid, solids are obstacles too, and all fluids share one free surface.
static void find_levels(Workspace *work, const ColourField *own, bool is_fluid, int layers) {
    for (int z = 0; z < layers; z++)
        for (int y = 0; y < BLOCK_NODES; y++)
            for (int x = 0; x < BLOCK_NODES; x++) {
                const float colour = colour_at(own, x, y, z);
                const float shared = is_fluid ? colour_at(&work->fluids, x, y, z) : colour;
                const float blocked = colour_at(&work->rest, x, y, z) - (is_fluid ? 0 : colour);
                const float room = 0.5F - blocked, majority = 2 * colour - shared;
                work->grid.levels[z][y][x] =
                    (Levels){shared - (1 - blocked) / 2, room < majority ? room : majority};
            }
}

// False unless the place is in one of the block's cells.
static bool is_drop(const LevelGrid *grid, Vec3 place, int dimensions) {
    if (!(fmin(fmin(place.x, place.y), place.z) >= 0 && vec3_largest(place) < BLOCK_CELLS))
        return false;
    double level = 0, slope[3] = {0};
    for (int corner = 0; corner < 1 << dimensions; corner++) {
        int node[3] = {0};
        double weight = 1;
        for (int a = 0; a < dimensions; a++) {
            node[a] = (int)vec3_get(place, a) + (corner >> a & 1);
            weight *= 1 - fabs(vec3_get(place, a) - node[a]);
        }
        const double own = grid->levels[node[2]][node[1]][node[0]].free_surface;
        level += weight * own;
        for (int a = 0; a < dimensions; a++)
            slope[a] += (corner >> a & 1 ? own : -own) / (GRID_CELL * (1 << (dimensions - 1)));
    }
    return level < 0 && -level > DROP_DISTANCE * vec3_length(vec3_at(slope));
}

// The block's least phase beyond `former`, as one of its particles; or NULL.
static const SurfaceSource *next_phase(const GridBlocks *blocks, const GridBlock *block,
                                       int32_t former) {
    const SurfaceSource *found = NULL;
    FOR_EACH (member, blocks->members + block->first, block->count) {
        const SurfaceSource *source = &blocks->sources->of[*member];
        if (source->phase > former && (!found || source->phase < found->phase))
            found = source;
    }
    return found;
}

static Status reconstruct_block(SurfacePatch *patch, Workspace *work, const GridBlocks *blocks,
                                const GridBlock *block) {
    const SurfaceSources *sources = blocks->sources;
    colour_field_sum(&work->fluids, blocks, block, COLOUR_OF_FLUIDS, 0);
    colour_field_sum(&work->rest, blocks, block, COLOUR_OF_THE_REST, 0);
    const SurfaceSource *first = next_phase(blocks, block, OBSTACLE);
    for (const SurfaceSource *sample = first, *next; sample; sample = next) {
        next = next_phase(blocks, block, sample->phase);
        const bool is_all_fluid = sample == first && !next && sample->is_fluid;
        if (!is_all_fluid)
            colour_field_sum(&work->own, blocks, block, COLOUR_OF_PHASE, sample->phase);
        find_levels(work, is_all_fluid ? &work->fluids : &work->own, sample->is_fluid,
                    sources->dimensions == 3 ? BLOCK_NODES : 1);
        TRY(march(patch, &work->grid, blocks, block, sample->phase, &work->report));
        FOR_EACH (member, blocks->members + block->first, block->count) {
            const SurfaceSource *source = &sources->of[*member];
            if (source->phase == sample->phase &&
                is_drop(&work->grid, place_in_block(blocks, block, source->position),
                        sources->dimensions))
                TRY(surface_patch_add_drop(patch, source, sources->dimensions, &work->report));
        }
    }
    return interpolate_values(patch, blocks, block, &work->report);
}

static Status reconstruct_blocks(SurfacePatch *patches, const GridBlocks *blocks, Report *report) {
    int failures = 0;
#pragma omp parallel reduction(+ : failures)
    {
        Workspace *work = calloc(1, sizeof *work);
#pragma omp for schedule(dynamic)
        for (size_t b = 0; b < blocks->count; b++)
            failures +=
                !work || reconstruct_block(&patches[b], work, blocks, &blocks->of[b]) != STATUS_OK;
        free(work);
    }
    return failures ? fail(report, STATUS_RESOURCE, "out of memory for a surface") : STATUS_OK;
}

typedef struct {
    double wanted, volume, area, offset, step;
} PhaseVolume;

// Also leaves the unit normals. Each vertex's is the gradient of the volume by its position.
static void measure(Reconstruction *surface, PhaseVolume *phases, const SurfaceSources *sources) {
    const SurfacePatch *patch = &surface->patch;
    memset(surface->normals, 0, patch->count * sizeof *surface->normals);
    for (size_t p = 0; p < sources->phases; p++)
        phases[p].volume = phases[p].area = 0;
    for (size_t k = 0; k < patch->corner_count; k += 3) {
        const uint32_t *corners = &patch->corners[k];
        Vec3 at[3];
        for (int c = 0; c < 3; c++)
            at[c] = vec3_sub(patch->vertices[corners[c]].position, patch->vertices->position);
        const Vec3 twice_area = vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0]));
        phases[patch->vertices[*corners].key.phase].volume +=
            sources->dimensions == 3 ? vec3_dot(at[0], twice_area) / 6 : twice_area.z / 2;
        for (int c = 0; c < 3; c++) {
            const Vec3 gradient =
                sources->dimensions == 3
                    ? vec3_scale(twice_area, 1.0 / 6)
                    : vec3_cross(vec3(0, 0, 0.5), vec3_sub(at[(c + 2) % 3], at[(c + 1) % 3]));
            surface->normals[corners[c]] = vec3_add(surface->normals[corners[c]], gradient);
        }
    }
    for (size_t v = 0; v < patch->count; v++) {
        const VertexKey *key = &patch->vertices[v].key;
        const double area = key->kind == ON_NODE ? 0 : vec3_length(surface->normals[v]);
        surface->normals[v] = vec3_scale(surface->normals[v], area > 0 ? 1 / area : 0);
        phases[key->phase].area += key->kind == ON_DROP ? 0 : area;
    }
}

// Smoothing rounds edges off and thins sheets. So each phase's surface is offset evenly, by
// Newton's method, until it holds its particles' volume.
static void restore_volumes(Reconstruction *surface, PhaseVolume *phases,
                            const SurfaceSources *sources) {
    FOR_EACH (source, sources->of, sources->count)
        if (source->phase != OBSTACLE)
            phases[source->phase].wanted += source->volume;
    measure(surface, phases, sources);
    for (int round = 0; round < OFFSET_ROUNDS; round++) {
        for (PhaseVolume *phase = phases; phase < phases + sources->phases; phase++) {
            const double step = phase->area > 0 ? (phase->wanted - phase->volume) / phase->area : 0;
            phase->step =
                fmin(fmax(phase->offset + step, -FARTHEST_OFFSET), FARTHEST_OFFSET) - phase->offset;
            phase->offset += phase->step;
        }
        for (size_t v = 0; v < surface->patch.count; v++) {
            Vertex *vertex = &surface->patch.vertices[v];
            if (vertex->key.kind != ON_DROP)
                vertex->position = vec3_add_scaled(vertex->position, phases[vertex->key.phase].step,
                                                   surface->normals[v]);
        }
        measure(surface, phases, sources);
    }
    FOR_EACH (phase, phases, sources->phases)
        if (phase->wanted > 0 &&
            fabs(phase->volume / phase->wanted - 1) > fabs(surface->volume_error))
            surface->volume_error = phase->volume / phase->wanted - 1;
}

Status reconstruct(Reconstruction *surface, const SurfaceSources *sources, Report *report) {
    *surface = (Reconstruction){0};
    GridBlocks blocks;
    SurfacePatch *patches = NULL;
    PhaseVolume *phases = NULL;
    Status status = grid_blocks_find(&blocks, sources, report);
    ATTEMPT(status, NEW(patches, blocks.count, report));
    ATTEMPT(status, reconstruct_blocks(patches, &blocks, report));
    ATTEMPT(status,
            surface_patches_join(&surface->patch, patches, blocks.count, sources->width, report));
    for (size_t b = 0; patches && b < blocks.count; b++)
        surface_patch_free(&patches[b]);
    free(patches);
    grid_blocks_free(&blocks);
    TRY(status);
    TRY(NEW(surface->normals, surface->patch.count, report));
    TRY(NEW(phases, sources->phases, report));
    restore_volumes(surface, phases, sources);
    free(phases);
    return STATUS_OK;
}

void reconstruction_free(Reconstruction *surface) {
    surface_patch_free(&surface->patch);
    free(surface->normals);
    *surface = (Reconstruction){0};
}
