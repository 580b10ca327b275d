// A weighted mean (Shepard 1968) belongs half a spacing inside the surface, where the particles
// are. So the smooth arrays take a linear fit, by moving least squares.
#include "sim/surface/interpolation.h"

#include "base/memory.h"

#define REACH 2.25        // spacings; a block has the particles within 3 cells of it
#define LEAST_SPREAD 0.02 // square spacings: it tames the slope across a sheet of particles

enum { MARGIN_BINS = 2, BINS = BLOCK_CELLS / 3 + 2 * MARGIN_BINS + 1, MOST_NEAR = 256 };

typedef struct {
    const GridBlocks *blocks;
    const GridBlock *block;
    uint32_t starts[BINS * BINS * BINS + 2];
    uint32_t *members;
} Bins;

static int bin_of(const Bins *bins, Vec3 position) {
    const Vec3 place = place_in_block(bins->blocks, bins->block, position);
    int bin = 0;
    for (int a = 3; a-- > 0;)
        bin = bin * BINS + (int)(vec3_get(place, a) * (GRID_CELL / REACH) + MARGIN_BINS);
    return bin;
}

static void fill_bins(Bins *bins) {
    const SurfaceSource *sources = bins->blocks->sources->of;
    const uint32_t *members = bins->blocks->members + bins->block->first;
    FOR_EACH (member, members, bins->block->count)
        if (sources[*member].phase != OBSTACLE)
            bins->starts[bin_of(bins, sources[*member].position) + 2]++;
    for (size_t bin = 1; bin < COUNT_OF(bins->starts); bin++)
        bins->starts[bin] += bins->starts[bin - 1];
    FOR_EACH (member, members, bins->block->count)
        if (sources[*member].phase != OBSTACLE)
            bins->members[bins->starts[bin_of(bins, sources[*member].position) + 1]++] = *member;
}

typedef struct {
    Vec3 offset;
    double weight;
    uint32_t source;
} Near;

static size_t find_near(Near near[MOST_NEAR], const Bins *bins, const Vertex *vertex) {
    const int home = bin_of(bins, vertex->position);
    size_t count = 0;
    for (int row = 0; row < 9; row++) {
        const int middle = home + (row / 3 - 1) * BINS * BINS + (row % 3 - 1) * BINS;
        if (middle < 1 || middle >= BINS * BINS * BINS - 1)
            continue;
        for (uint32_t k = bins->starts[middle - 1];
             k < bins->starts[middle + 2] && count < MOST_NEAR; k++) {
            const SurfaceSource *source = &bins->blocks->sources->of[bins->members[k]];
            const Vec3 offset = vec3_sub(source->position, vertex->position);
            const double rest = 1 - vec3_dot(offset, offset) / (REACH * REACH);
            if (rest > 0 && source->phase == vertex->key.phase)
                near[count++] = (Near){offset, rest * rest * rest, bins->members[k]};
        }
    }
    return count;
}

static void interpolate_at(Vertex *vertex, float *values, const Bins *bins) {
    const SurfaceSources *sources = bins->blocks->sources;
    Near near[MOST_NEAR];
    const size_t count = find_near(near, bins, vertex);
    double total = 0, heaviest = 0;
    Vec3 mean = vec3(0, 0, 0);
    vertex->body = vertex->key.phase;
    FOR_EACH (one, near, count) {
        total += one->weight;
        mean = vec3_add_scaled(mean, one->weight / total, vec3_sub(one->offset, mean));
        if (one->weight > heaviest)
            heaviest = one->weight, vertex->body = sources->of[one->source].body;
    }
    Mat3 spread = mat3_scale(mat3_identity(), LEAST_SPREAD);
    FOR_EACH (one, near, count) {
        const Vec3 offset = vec3_sub(one->offset, mean);
        spread = mat3_add_scaled(spread, one->weight / total, mat3_outer(offset, offset));
    }
    const Mat3 inverse = mat3_inverse(spread);
    const Vec3 slope = mat3_apply(&inverse, mean);
    FOR_EACH (one, near, count) {
        const double plain = one->weight / total;
        const double linear = plain * (1 - vec3_dot(slope, vec3_sub(one->offset, mean)));
        const float *from = sources->values + one->source * sources->width;
        float *to = values;
        FOR_EACH (array, sources->arrays, sources->array_count)
            for (size_t c = 0; c < array->components; c++)
                *to++ += (float)(array->is_smooth ? linear : plain) * *from++;
    }
}

Status interpolate_values(SurfacePatch *patch, const GridBlocks *blocks, const GridBlock *block,
                          Report *report) {
    const size_t width = blocks->sources->width;
    if (patch->count == 0)
        return STATUS_OK;
    Bins bins = {.blocks = blocks, .block = block};
    TRY(NEW(patch->values, patch->count * width, report));
    TRY(NEW(bins.members, block->count, report));
    fill_bins(&bins);
    for (size_t v = 0; v < patch->count; v++)
        interpolate_at(&patch->vertices[v], patch->values + v * width, &bins);
    free(bins.members);
    return STATUS_OK;
}
