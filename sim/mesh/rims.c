#include "sim/mesh/rims.h"

#include "base/memory.h"

// A loop is an opening if no face comes nearer to its centre than this fraction of its mean radius.
#define CLEAR 0.3

enum { RIM_BITS = 0x3f, MOST_ENDS = 256 };

static Vec3 edge_middle(const Mesh *mesh, uint32_t half) {
    const OpenEdge edge = half_edge(mesh, half);
    return vec3_scale(vec3_add(mesh->vertices[edge.from], mesh->vertices[edge.to]), 0.5);
}

bool is_edge(const Mesh *mesh, Seams seams, uint32_t half) {
    const OpenEdge edge = half_edge(mesh, half);
    return !seams.extruded || mesh->vertices[edge.from].z != mesh->vertices[edge.to].z;
}

typedef struct {
    const Mesh *mesh;
    uint32_t face;
    Vec3 normal, outward; // in the face's plane, across the edge
} Beyond;

// The next face in the same plane does not count if it lies on this side of the edge.
static bool lies_beyond(const void *context, const ClosestPoint *closest) {
    const Beyond *beyond = context;
    const Triangle t = mesh_triangle(beyond->mesh, closest->face);
    const Vec3 way = vec3_sub(triangle_center(&t), closest->at);
    return closest->face != beyond->face && vec3_length(closest->normal) > 0 &&
           (fabs(vec3_dot(closest->normal, beyond->normal)) < 0.9 ||
            vec3_dot(way, beyond->outward) > 0);
}

// The two sides of a crack may overlap a little.
static bool is_near_rim(const Mesh *mesh, const ClosestPoint *closest, double gap) {
    const Triangle t = mesh_triangle(mesh, closest->face);
    for (int k = 0; k < 3; k++) {
        const Vec3 edge = vec3_sub(t.corner[(k + 1) % 3], t.corner[k]);
        if (mesh->faces[closest->face].rim >> k & 1 &&
            vec3_length(vec3_cross(edge, vec3_sub(closest->at, t.corner[k]))) <
                gap * vec3_length(edge))
            return true;
    }
    return false;
}

bool edge_neighbor(const Mesh *mesh, Seams seams, uint32_t half, ClosestPoint *closest) {
    const Triangle t = mesh_triangle(mesh, half / 3);
    const Vec3 along = vec3_sub(t.corner[(half + 1) % 3], t.corner[half % 3]);
    const Vec3 normal = triangle_normal(&t);
    const Beyond beyond = {mesh, half / 3, normal, vec3_cross(along, normal)};
    const Search search = {edge_middle(mesh, half), fmin(seams.gap, vec3_length(along) / 4), false,
                           lies_beyond, &beyond};
    if (!tree_nearest(mesh, &search, closest))
        return false;
    closest->on_rim = closest->on_rim || is_near_rim(mesh, closest, search.reach);
    return true;
}

static Status mark_rims(Mesh *rims, Mesh *mesh, Seams seams, const uint32_t *mates, bool *on_rim,
                        Report *report) {
    size_t capacity = 0;
    for (size_t face = 0; face < mesh->face_count; face++)
        mesh->faces[face].rim &= ~(uint32_t)RIM_BITS;
    for (uint32_t half = 0; half < 3 * mesh->face_count; half++) {
        ClosestPoint closest;
        if (mates[half] != NO_INDEX || !is_edge(mesh, seams, half) ||
            edge_neighbor(mesh, seams, half, &closest))
            continue;
        const OpenEdge edge = half_edge(mesh, half);
        mesh->faces[half / 3].rim |= 1U << half % 3;
        on_rim[edge.from] = on_rim[edge.to] = true;
        TRY(MAKE_ROOM(rims->faces, rims->face_count, &capacity, report));
        rims->faces[rims->face_count++] = (MeshFace){{edge.from, edge.to, edge.to}, 0};
    }
    FOR_EACH (face, mesh->faces, mesh->face_count)
        for (int k = 0; k < 3; k++)
            face->rim |= (uint32_t)on_rim[face->vertex[k]] << (3 + k);
    return tree_build(rims, report);
}

Status rims_find(Mesh *rims, Mesh *mesh, Seams seams, Report *report) {
    *rims = (Mesh){.form = MESH_POINTS, .vertices = mesh->vertices, .bounds = mesh->bounds};
    uint32_t *mates = NULL;
    bool *on_rim = NULL;
    Status status = topology_mates(mesh, &mates, report);
    if (status == STATUS_OK)
        status = NEW(on_rim, mesh->vertex_count, report);
    if (status == STATUS_OK)
        status = mark_rims(rims, mesh, seams, mates, on_rim, report);
    free(mates);
    free(on_rim);
    return status;
}

void submesh_free(Mesh *mesh) {
    mesh->vertices = NULL;
    mesh_free(mesh);
}

static bool is_rim(const Mesh *mesh, uint32_t half) {
    return mesh->faces[half / 3].rim >> half % 3 & 1;
}

// Edges of a rim that hang together. The sums are weighted by their lengths.
typedef struct {
    Vec3 center;
    double length, radius, facing;
} Loop;

static void measure_edge(Loop *loop, const Mesh *mesh, uint32_t half, double length) {
    const Triangle t = mesh_triangle(mesh, half / 3);
    const Vec3 way = vec3_sub(loop->center, edge_middle(mesh, half));
    loop->radius += length * vec3_length(way);
    if (vec3_length(way) > 0)
        loop->facing += length * vec3_dot(triangle_normal(&t), way) / vec3_length(way);
}

// Infinite if a face comes too near.
static double clear_radius(const Mesh *mesh, const Loop *loop) {
    ClosestPoint closest;
    const bool found =
        tree_nearest(mesh, &(Search){.point = loop->center, .reach = INFINITY}, &closest);
    return found && closest.distance * loop->length > CLEAR * loop->radius ? closest.distance
                                                                           : INFINITY;
}

static Status add_opening(Openings *openings, const Mesh *mesh, const Loop *loop, Report *report) {
    const double radius = loop->length > 0 ? clear_radius(mesh, loop) : INFINITY;
    if (isinf(radius))
        return STATUS_OK;
    TRY(MAKE_ROOM(openings->of, openings->count, &openings->capacity, report));
    openings->of[openings->count++] =
        (RimOpening){loop->center, radius, loop->facing / loop->length};
    return STATUS_OK;
}

// Each loop is kept at the vertex that leads it.
static void measure_loops(Loop *loops, uint32_t *leader, const Mesh *mesh) {
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        leader[v] = v;
    for (int round = 0; round < 3; round++)
        for (uint32_t half = 0; half < 3 * mesh->face_count; half++) {
            if (!is_rim(mesh, half))
                continue;
            const OpenEdge edge = half_edge(mesh, half);
            const uint32_t first = leader_of(leader, edge.from);
            const double length =
                vec3_length(vec3_sub(mesh->vertices[edge.to], mesh->vertices[edge.from]));
            Loop *loop = &loops[first];
            if (round == 0) {
                leader[first] = leader_of(leader, edge.to);
            } else if (round == 1) {
                loop->length += length;
                loop->center = vec3_add_scaled(loop->center, length / loop->length,
                                               vec3_sub(edge_middle(mesh, half), loop->center));
            } else {
                measure_edge(loop, mesh, half, length);
            }
        }
}

// In 2-D an opening lies between an end of the outline and the nearest other across free space.
static Status pair_ends(Openings *openings, const Mesh *mesh, Report *report) {
    uint32_t ends[MOST_ENDS];
    size_t count = 0;
    for (uint32_t half = 0; half < 3 * mesh->face_count && count < MOST_ENDS; half++)
        if (is_rim(mesh, half))
            ends[count++] = half;
    FOR_EACH (end, ends, count) {
        Loop best = {.radius = INFINITY};
        FOR_EACH (other, ends, count) {
            Loop pair = {.length = 2,
                         .center = vec3_scale(
                             vec3_add(edge_middle(mesh, *end), edge_middle(mesh, *other)), 0.5)};
            measure_edge(&pair, mesh, *end, 1);
            measure_edge(&pair, mesh, *other, 1);
            if (pair.radius > 0 && pair.radius < best.radius && isfinite(clear_radius(mesh, &pair)))
                best = pair;
        }
        TRY(add_opening(openings, mesh, &best, report));
    }
    return STATUS_OK;
}

Status openings_find(Openings *openings, const Mesh *mesh, Seams seams, Report *report) {
    if (seams.extruded)
        return pair_ends(openings, mesh, report);
    uint32_t *leader = NULL;
    Loop *loops = NULL;
    TRY(NEW(leader, mesh->vertex_count, report));
    Status status = NEW(loops, mesh->vertex_count, report);
    if (status == STATUS_OK)
        measure_loops(loops, leader, mesh);
    for (size_t v = 0; v < mesh->vertex_count && status == STATUS_OK; v++)
        status = add_opening(openings, mesh, &loops[v], report);
    free(leader);
    free(loops);
    return status;
}
