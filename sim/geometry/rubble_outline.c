#include "sim/geometry/rubble_outline.h"

#include "base/memory.h"
#include "sim/geometry/tessellation.h"

#include <stdlib.h>

#define FLAT_COSINE 0.9999 // two triangles that are so near to one plane show no edge

static int compare_points(Vec3 a, Vec3 b) {
    for (int axis = 0; axis < 3; axis++)
        if (vec3_get(a, axis) != vec3_get(b, axis))
            return vec3_get(a, axis) < vec3_get(b, axis) ? -1 : 1;
    return 0;
}

static int compare_edges(const void *first, const void *second) {
    const RubbleEdge *a = first, *b = second;
    const int order = compare_points(a->ends[0], b->ends[0]);
    return order != 0 ? order : compare_points(a->ends[1], b->ends[1]);
}

static Status add_edges(RubbleOutline *outline, const Triangle *triangle, uint32_t region,
                        Report *report) {
    const Vec3 *corner = triangle->corner;
    const Vec3 area = vec3_cross(vec3_sub(corner[1], corner[0]), vec3_sub(corner[2], corner[0]));
    for (int k = 0; k < 3 && vec3_length(area) > 0; k++) {
        TRY(MAKE_ROOM(outline->of, outline->count, &outline->capacity, report));
        const Vec3 a = corner[k], b = corner[(k + 1) % 3];
        const bool is_ordered = compare_points(a, b) < 0;
        outline->of[outline->count++] = (RubbleEdge){{is_ordered ? a : b, is_ordered ? b : a},
                                                     vec3_scale(area, 1 / vec3_length(area)),
                                                     region};
    }
    return STATUS_OK;
}

static void drop_flat_edges(RubbleOutline *outline, size_t first) {
    RubbleEdge *edges = outline->of;
    qsort(edges + first, outline->count - first, sizeof *edges, compare_edges);
    size_t kept = first;
    for (size_t k = first; k < outline->count; k++) {
        const bool is_shared =
            k + 1 < outline->count && compare_edges(edges + k, edges + k + 1) == 0;
        if (!is_shared || fabs(vec3_dot(edges[k].normal, edges[k + 1].normal)) < FLAT_COSINE)
            edges[kept++] = edges[k];
        k += is_shared;
    }
    outline->count = kept;
}

Status rubble_outline(RubbleOutline *outline, const Scene *scene, Report *report) {
    Status status = STATUS_OK;
    for (int r = 0; r < scene->porous_count && status == STATUS_OK; r++) {
        const size_t first = outline->count;
        Triangles triangles = {0};
        status = tessellate(&triangles, &scene->porous_regions[r].shape, scene, report);
        FOR_EACH (triangle, triangles.of, triangles.count)
            ATTEMPT(status, add_edges(outline, triangle, (uint32_t)r, report));
        free(triangles.of);
        if (outline->count > first)
            drop_flat_edges(outline, first);
    }
    return status;
}
