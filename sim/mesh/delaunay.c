// Points go in one at a time, and edges are flipped until no circle holds a point (Lawson 1977).
// The places are rounded to integers, which makes both tests exact.
#include "sim/mesh/delaunay.h"

#include "base/memory.h"

// The points lie within 2^BITS, and the three corners that enclose them within 2^30.
enum { BITS = 20, CORNERS = 3, FAR = 1 << 29 };
#define NO_FACE UINT32_MAX

__extension__ typedef __int128 Exact;

typedef struct {
    int64_t x, y;
    uint64_t order;
    size_t source;
} Node;

// Anticlockwise. Neighbour k lies across from corner k.
typedef struct {
    uint32_t corner[3], neighbor[3];
} Face;

typedef struct {
    Node *nodes;
    Face *faces;
    uint32_t *pending; // faces whose corner 0 is the new point
    uint32_t face_count;
} Triangulation;

// Twice the area; positive if anticlockwise.
static int64_t turn(const Node *a, const Node *b, const Node *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool is_in_circle(const Node *nodes, const Face *face, const Node *point) {
    Exact sum = 0;
    for (int k = 0; k < 3; k++) {
        const Node *a = &nodes[face->corner[k]];
        const int64_t x = a->x - point->x, y = a->y - point->y;
        sum += (Exact)(x * x + y * y) *
               turn(point, &nodes[face->corner[(k + 1) % 3]], &nodes[face->corner[(k + 2) % 3]]);
    }
    return sum > 0;
}

static void relink(Triangulation *work, uint32_t face, uint32_t from, uint32_t to) {
    for (int k = 0; k < 3 && face != NO_FACE; k++)
        if (work->faces[face].neighbor[k] == from)
            work->faces[face].neighbor[k] = to;
}

// Walks towards the point, which in a Delaunay triangulation cannot go round in a circle.
static uint32_t locate(const Triangulation *work, uint32_t face, const Node *point) {
    for (int k = 0; k < 3; k++) {
        const Face *own = &work->faces[face];
        if (turn(&work->nodes[own->corner[(k + 1) % 3]], &work->nodes[own->corner[(k + 2) % 3]],
                 point) < 0)
            face = own->neighbor[k], k = -1;
    }
    return face;
}

// Flips the edge across from the face's corner 0 if need be, and gives the other face or NO_FACE.
static uint32_t flip(Triangulation *work, uint32_t face) {
    const Face near = work->faces[face];
    const uint32_t other = near.neighbor[0];
    if (other == NO_FACE ||
        !is_in_circle(work->nodes, &work->faces[other], &work->nodes[near.corner[0]]))
        return NO_FACE;
    const Face far = work->faces[other];
    const int k = far.neighbor[0] == face ? 0 : far.neighbor[1] == face ? 1 : 2;
    work->faces[face] = (Face){{near.corner[0], near.corner[1], far.corner[k]},
                               {far.neighbor[(k + 1) % 3], other, near.neighbor[2]}};
    work->faces[other] = (Face){{near.corner[0], far.corner[k], near.corner[2]},
                                {far.neighbor[(k + 2) % 3], near.neighbor[1], face}};
    relink(work, far.neighbor[(k + 1) % 3], other, face);
    relink(work, near.neighbor[1], face, other);
    return other;
}

// A point on an edge leaves a face without area there, which the first flip takes away.
static void insert(Triangulation *work, uint32_t face, uint32_t point) {
    const Face old = work->faces[face];
    const uint32_t parts[3] = {face, work->face_count, work->face_count + 1};
    size_t pending = 0;
    work->face_count += 2;
    for (int k = 0; k < 3; k++) {
        work->faces[parts[k]] = (Face){{point, old.corner[(k + 1) % 3], old.corner[(k + 2) % 3]},
                                       {old.neighbor[k], parts[(k + 1) % 3], parts[(k + 2) % 3]}};
        relink(work, old.neighbor[k], face, parts[k]);
        work->pending[pending++] = parts[k];
    }
    while (pending > 0) {
        const uint32_t other = flip(work, work->pending[pending - 1]);
        if (other == NO_FACE)
            pending--;
        else
            work->pending[pending++] = other;
    }
}

// Rounds of growing size, each along Morton's curve, keep both the walks and the flips few (Amenta,
// Choi and Rote 2003). A place's round follows from its hash, so that twins come together.
static uint64_t order_of(uint64_t x, uint64_t y) {
    uint64_t curve = 0;
    for (int bit = 0; bit <= BITS; bit++)
        curve |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    uint64_t hash = (curve + 1) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
    return (uint64_t)(32 - __builtin_clzll(hash | 1) / 2) << (2 * BITS + 2) | curve;
}

static int compare_nodes(const void *first, const void *second) {
    const Node *a = first, *b = second;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->source > b->source) - (a->source < b->source);
}

static Status triangulate(Triangulation *work, Triangles *triangles, const Vec3 *points,
                          size_t count, Box bounds, Report *report) {
    TRY(NEW(work->nodes, count + CORNERS, report));
    TRY(NEW(work->faces, 2 * count + 1, report));
    TRY(NEW(work->pending, count + CORNERS, report));
    Node *nodes = work->nodes;
    nodes[0] = (Node){.x = -FAR, .y = -FAR / 2};
    nodes[1] = (Node){.x = FAR, .y = -FAR / 2};
    nodes[2] = (Node){.x = 0, .y = FAR};
    const double scale = (1 << BITS) / fmax(vec3_largest(box_size(bounds)), 1e-100);
    uint32_t end = CORNERS;
    for (size_t k = 0; k < count; k++) {
        const int64_t x = llround((points[k].x - bounds.low.x) * scale);
        const int64_t y = llround((points[k].y - bounds.low.y) * scale);
        if (!isnan(points[k].z))
            nodes[end++] = (Node){x, y, order_of((uint64_t)x, (uint64_t)y), k};
    }
    qsort(nodes + CORNERS, end - CORNERS, sizeof *nodes, compare_nodes);
    work->faces[work->face_count++] = (Face){{0, 1, 2}, {NO_FACE, NO_FACE, NO_FACE}};
    for (uint32_t n = CORNERS; n < end; n++)
        if (nodes[n].order != nodes[n - 1].order)
            insert(work, locate(work, work->face_count - 1, &nodes[n]), n);
    FOR_EACH (face, work->faces, work->face_count) {
        const uint32_t *c = face->corner;
        if (c[0] >= CORNERS && c[1] >= CORNERS && c[2] >= CORNERS)
            TRY(triangles_add(triangles,
                              (Triangle){{points[nodes[c[0]].source], points[nodes[c[1]].source],
                                          points[nodes[c[2]].source]}},
                              report));
    }
    return STATUS_OK;
}

Status delaunay_triangulate(Triangles *triangles, const Vec3 *points, size_t count, Box bounds,
                            Report *report) {
    Triangulation work = {0};
    const Status status = triangulate(&work, triangles, points, count, bounds, report);
    free(work.nodes);
    free(work.faces);
    free(work.pending);
    return status;
}
