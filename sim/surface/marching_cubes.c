// There is no table of cases. Each face of a cell joins its own crossings, and those lines close
// into loops. Two cells see the same lines on the face that they share, so the surface has no hole.
#include "sim/surface/marching_cubes.h"

#include <string.h>

#define NEAREST_TO_NODE 0.02 // of an edge, so that no two vertices coincide

// Bit a of a corner's number is its step along axis a. An edge is 3 times its lower corner, plus
// its axis.
enum { EDGE_NUMBERS = 8 * 3, LONGEST_LOOP = 12, LONGEST_FAN = 5 };

typedef struct {
    SurfacePatch *patch;
    LevelGrid *grid;
    const GridBlock *block;
    Vec3 origin; // of the block, in cells
    int32_t phase;
    int cell[3];
    unsigned inside; // a bit for each corner
    Report *report;
} Marcher;

static Levels levels_at(const Marcher *marcher, int corner) {
    const int *cell = marcher->cell;
    return marcher->grid
        ->levels[cell[2] + (corner >> 2)][cell[1] + (corner >> 1 & 1)][cell[0] + (corner & 1)];
}

static int edge_between(int a, int b) {
    return 3 * (a & b) + (a ^ b) / 2;
}

static double crossing(float inside, float outside) {
    return outside > 0 ? 1 : inside / (inside - outside);
}

static double place_on_edge(const Marcher *marcher, int corner, int axis) {
    const bool leaves = marcher->inside >> corner & 1;
    const Levels inside = levels_at(marcher, leaves ? corner : corner | 1 << axis);
    const Levels outside = levels_at(marcher, leaves ? corner | 1 << axis : corner);
    const double share = fmin(crossing(inside.free_surface, outside.free_surface),
                              crossing(inside.contact, outside.contact));
    return fmin(fmax(leaves ? share : 1 - share, NEAREST_TO_NODE), 1 - NEAREST_TO_NODE);
}

// Makes it if no earlier cell has.
static Status find_vertex(Marcher *marcher, int corner, int kind, uint32_t *vertex) {
    Vertex made = {.key = {marcher->phase, .kind = kind}};
    int node[3];
    for (int a = 0; a < 3; a++) {
        node[a] = marcher->cell[a] + (corner >> a & 1);
        made.key.node[a] = marcher->block->corner[a] + node[a];
    }
    uint32_t *known = &marcher->grid->vertices[node[2]][node[1]][node[0]][kind];
    if (!*known) {
        Vec3 place = vec3(node[0], node[1], node[2]);
        if (kind != ON_NODE)
            place = vec3_with(place, kind, node[kind] + place_on_edge(marcher, corner, kind));
        made.position = vec3_scale(vec3_add(marcher->origin, place), GRID_CELL);
        TRY(surface_patch_add_vertex(marcher->patch, made, marcher->report));
        *known = (uint32_t)marcher->patch->count;
    }
    *vertex = *known - 1;
    return STATUS_OK;
}

static Status add_fan(Marcher *marcher, const uint32_t *loop, int length) {
    for (int k = 2; k < length; k++)
        TRY(surface_patch_add_triangle(marcher->patch, loop[0], loop[k - 1], loop[k],
                                       marcher->report));
    return STATUS_OK;
}

// A long loop may cross a face twice. A fan's edge could then lie in that face, and be the next
// cell's too.
static Status add_loop(Marcher *marcher, const uint32_t *loop, int length) {
    if (length <= LONGEST_FAN)
        return add_fan(marcher, loop, length);
    SurfacePatch *patch = marcher->patch;
    const Vec3 first = patch->vertices[*loop].position;
    Vertex middle = {first, .key = {marcher->phase, .kind = IN_CELL}};
    FOR_EACH (vertex, loop, length)
        middle.position = vec3_add_scaled(middle.position, 1.0 / length,
                                          vec3_sub(patch->vertices[*vertex].position, first));
    TRY(surface_patch_add_vertex(patch, middle, marcher->report));
    for (int k = 0; k < length; k++)
        TRY(surface_patch_add_triangle(patch, patch->count - 1, loop[k], loop[(k + 1) % length],
                                       marcher->report));
    return STATUS_OK;
}

// The corners are anticlockwise from outside the cell. Gives how many from `first` on are inside,
// if the one before it is not.
static int run_inside(const Marcher *marcher, const int corners[4], int first) {
    int length = 0;
    while (!(marcher->inside >> corners[(first + 3) % 4] & 1) &&
           marcher->inside >> corners[(first + length) % 4] & 1)
        length++;
    return length;
}

static Status march_cube(Marcher *marcher) {
    int next[EDGE_NUMBERS];
    memset(next, NONE, sizeof next);
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, side = face % 2, base = side << axis;
        const int u = 1 << (axis + 2 - side) % 3, v = 1 << (axis + 1 + side) % 3;
        const int corners[] = {base, base | u, base | u | v, base | v};
        for (int k = 0; k < 4; k++) {
            const int end = k + run_inside(marcher, corners, k);
            if (end > k)
                next[edge_between(corners[(k + 3) % 4], corners[k])] =
                    edge_between(corners[(end + 3) % 4], corners[end % 4]);
        }
    }
    for (int start = 0; start < EDGE_NUMBERS; start++) {
        uint32_t loop[LONGEST_LOOP];
        int length = 0;
        for (int edge = start, after; next[edge] != NONE; edge = after) {
            TRY(find_vertex(marcher, edge / 3, edge % 3, &loop[length++]));
            after = next[edge], next[edge] = NONE;
        }
        TRY(add_loop(marcher, loop, length));
    }
    return STATUS_OK;
}

static Status fill_square(Marcher *marcher) {
    static const int corners[] = {0, 1, 3, 2};
    const bool is_full = marcher->inside == 15;
    for (int first = 0; first < (is_full ? 1 : 4); first++) {
        const int end = first + (is_full ? 4 : run_inside(marcher, corners, first));
        uint32_t loop[LONGEST_FAN];
        int length = 0;
        for (int k = first; k < end; k++)
            TRY(find_vertex(marcher, corners[k % 4], ON_NODE, &loop[length++]));
        const int ends[] = {end, first};
        FOR_EACH (k, ends, is_full || end == first ? 0 : 2) {
            const int edge = edge_between(corners[(*k + 3) % 4], corners[*k % 4]);
            TRY(find_vertex(marcher, edge / 3, edge % 3, &loop[length++]));
        }
        TRY(add_fan(marcher, loop, length));
    }
    return STATUS_OK;
}

Status march(SurfacePatch *patch, LevelGrid *grid, const GridBlocks *blocks, const GridBlock *block,
             int32_t phase, Report *report) {
    const bool is_flat = blocks->sources->dimensions == 2;
    const Vec3 origin =
        vec3_add(blocks->origin, vec3(block->corner[0], block->corner[1], block->corner[2]));
    Marcher marcher = {patch, grid, block, origin, phase, .report = report};
    memset(grid->vertices, 0, is_flat ? sizeof *grid->vertices : sizeof grid->vertices);
    int *cell = marcher.cell;
    for (cell[2] = 0; cell[2] < (is_flat ? 1 : BLOCK_CELLS); cell[2]++)
        for (cell[1] = 0; cell[1] < BLOCK_CELLS; cell[1]++)
            for (cell[0] = 0; cell[0] < BLOCK_CELLS; cell[0]++) {
                marcher.inside = 0;
                for (int corner = 0; corner < (is_flat ? 4 : 8); corner++) {
                    const Levels levels = levels_at(&marcher, corner);
                    marcher.inside |= (unsigned)(levels.free_surface > 0 && levels.contact > 0)
                                      << corner;
                }
                if (marcher.inside != 0 && marcher.inside != 255)
                    TRY(is_flat ? fill_square(&marcher) : march_cube(&marcher));
            }
    return STATUS_OK;
}
