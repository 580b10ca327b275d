#include "sim/surface/patch.h"

#include "base/memory.h"

#include <string.h>

Status surface_patch_add_vertex(SurfacePatch *patch, Vertex vertex, Report *report) {
    TRY(MAKE_ROOM(patch->vertices, patch->count, &patch->capacity, report));
    patch->vertices[patch->count++] = vertex;
    return STATUS_OK;
}

Status surface_patch_add_triangle(SurfacePatch *patch, size_t a, size_t b, size_t c,
                                  Report *report) {
    const size_t corners[] = {a, b, c};
    FOR_EACH (corner, corners, 3) {
        TRY(MAKE_ROOM(patch->corners, patch->corner_count, &patch->corner_capacity, report));
        patch->corners[patch->corner_count++] = (uint32_t)*corner;
    }
    return STATUS_OK;
}

enum { DROP_VERTICES = 12 };

// Of an icosahedron whose edges are 2 long.
static Vec3 icosahedron_corner(int k) {
    const double golden = (1 + sqrt(5)) / 2;
    const int axis = k / 4;
    return vec3_with(vec3_with(vec3(0, 0, 0), axis, k & 1 ? 1 : -1), (axis + 1) % 3,
                     k & 2 ? golden : -golden);
}

// Its faces are the triples of neighbours.
static Status add_icosahedron(SurfacePatch *patch, size_t first, Report *report) {
    for (int a = 0; a < DROP_VERTICES; a++)
        for (int b = a + 1; b < DROP_VERTICES; b++)
            for (int c = a + 1; c < DROP_VERTICES; c++) {
                const Vec3 p = icosahedron_corner(a), q = icosahedron_corner(b),
                           r = icosahedron_corner(c);
                if (vec3_dot(p, q) > 0 && vec3_dot(q, r) > 0 && vec3_dot(r, p) > 0 &&
                    vec3_dot(p, vec3_cross(q, r)) > 1)
                    TRY(surface_patch_add_triangle(patch, first + (size_t)a, first + (size_t)b,
                                                   first + (size_t)c, report));
            }
    return STATUS_OK;
}

Status surface_patch_add_drop(SurfacePatch *patch, const SurfaceSource *source, int dimensions,
                              Report *report) {
    const size_t first = patch->count;
    const double size = dimensions == 3 ? cbrt(source->volume / (10 * (3 + sqrt(5)) / 3))
                                        : sqrt(source->volume / 3.0);
    for (int k = 0; k < DROP_VERTICES; k++) {
        const Vec3 way =
            dimensions == 3 ? icosahedron_corner(k) : vec3(cos(k * PI / 6), sin(k * PI / 6), 0);
        TRY(surface_patch_add_vertex(patch,
                                     (Vertex){vec3_add_scaled(source->position, size, way),
                                              {source->phase, .kind = ON_DROP},
                                              source->body},
                                     report));
    }
    if (dimensions == 3)
        return add_icosahedron(patch, first, report);
    for (size_t k = 2; k < DROP_VERTICES; k++)
        TRY(surface_patch_add_triangle(patch, first, first + k - 1, first + k, report));
    return STATUS_OK;
}

typedef struct {
    VertexKey key;
    uint32_t vertex;
} Shared;

static int by_key(const void *a, const void *b) {
    const Shared *first = a, *second = b;
    const int order = memcmp(&first->key, &second->key, sizeof first->key);
    return order ? order : (first->vertex > second->vertex) - (first->vertex < second->vertex);
}

static bool is_between_blocks(const VertexKey *key) {
    return key->kind <= ON_NODE &&
           (key->node[0] % BLOCK_CELLS == 0 || key->node[1] % BLOCK_CELLS == 0 ||
            key->node[2] % BLOCK_CELLS == 0);
}

// Gives each of the patches' vertices the first that is the same.
static Status find_twins(uint32_t *twins, size_t total, const SurfacePatch *patches, size_t count,
                         Report *report) {
    Shared *shared = NULL;
    TRY(NEW(shared, total, report));
    size_t found = 0;
    uint32_t next = 0;
    FOR_EACH (patch, patches, count)
        FOR_EACH (vertex, patch->vertices, patch->count) {
            if (is_between_blocks(&vertex->key))
                shared[found++] = (Shared){vertex->key, next};
            twins[next] = next;
            next++;
        }
    qsort(shared, found, sizeof *shared, by_key);
    for (size_t k = 1; k < found; k++)
        if (memcmp(&shared[k].key, &shared[k - 1].key, sizeof shared->key) == 0)
            twins[shared[k].vertex] = twins[shared[k - 1].vertex];
    free(shared);
    return STATUS_OK;
}

// Turns each twin into a place among the whole's vertices.
static void copy_patches(SurfacePatch *whole, const SurfacePatch *patches, size_t count,
                         size_t width, uint32_t *twins) {
    size_t first = 0;
    FOR_EACH (patch, patches, count) {
        for (size_t v = 0; v < patch->count; v++) {
            if (twins[first + v] != first + v) {
                twins[first + v] = twins[twins[first + v]];
                continue;
            }
            twins[first + v] = (uint32_t)whole->count;
            memcpy(whole->values + whole->count * width, patch->values + v * width,
                   width * sizeof *whole->values);
            whole->vertices[whole->count++] = patch->vertices[v];
        }
        FOR_EACH (corner, patch->corners, patch->corner_count)
            whole->corners[whole->corner_count++] = twins[first + *corner];
        first += patch->count;
    }
}

Status surface_patches_join(SurfacePatch *whole, const SurfacePatch *patches, size_t count,
                            size_t width, Report *report) {
    size_t vertices = 0, corners = 0;
    FOR_EACH (patch, patches, count)
        vertices += patch->count, corners += patch->corner_count;
    if (corners > INT32_MAX / 2)
        return fail(report, STATUS_RESOURCE, "a surface of %zu triangles is too large to write",
                    corners / 3);
    TRY(NEW(whole->vertices, vertices, report));
    TRY(NEW(whole->values, vertices * width, report));
    TRY(NEW(whole->corners, corners, report));
    uint32_t *twins = NULL;
    TRY(NEW(twins, vertices, report));
    const Status status = find_twins(twins, vertices, patches, count, report);
    if (status == STATUS_OK)
        copy_patches(whole, patches, count, width, twins);
    free(twins);
    return status;
}

void surface_patch_free(SurfacePatch *patch) {
    free(patch->vertices);
    free(patch->corners);
    free(patch->values);
    *patch = (SurfacePatch){0};
}
