#include "sim/mesh/tree.h"

#include "base/memory.h"

enum { LEAF_FACES = 4, UNEVEN_DEPTH = TREE_DEPTH - 32 };

typedef struct {
    float center[3]; // from the middle of the mesh
    MeshFace face;
} Item;

typedef struct {
    Mesh *mesh;
    Item *items;
    uint32_t node_count;
} Builder;

// At the middle of the centres' longest side. Gives where the second half begins.
static uint32_t split(Item *items, uint32_t first, uint32_t end) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t k = first; k < end; k++)
        for (int a = 0; a < 3; a++) {
            low[a] = items[k].center[a] < low[a] ? items[k].center[a] : low[a];
            high[a] = items[k].center[a] > high[a] ? items[k].center[a] : high[a];
        }
    int axis = 0;
    for (int a = 1; a < 3; a++)
        axis = high[a] - low[a] > high[axis] - low[axis] ? a : axis;
    const float middle = low[axis] / 2 + high[axis] / 2;
    for (uint32_t k = first; k < end; k++) {
        const Item item = items[k];
        items[k] = items[first];
        items[first] = item;
        first += item.center[axis] < middle;
    }
    return first;
}

static Box build_node(Builder *builder, uint32_t first, uint32_t end, int depth) {
    Mesh *mesh = builder->mesh;
    MeshNode *node = &mesh->nodes[builder->node_count++];
    if (end - first <= LEAF_FACES) {
        *node = (MeshNode){box_empty(), first, end - first};
        for (uint32_t k = first; k < end; k++) {
            mesh->faces[k] = builder->items[k].face;
            for (int c = 0; c < 3; c++)
                node->box = box_with(node->box, mesh->vertices[mesh->faces[k].vertex[c]]);
        }
        return node->box;
    }
    uint32_t half = depth < UNEVEN_DEPTH ? split(builder->items, first, end) : first;
    if (half == first || half == end)
        half = first + (end - first) / 2;
    const Box left = build_node(builder, first, half, depth + 1);
    node->first = builder->node_count;
    return node->box = box_union(left, build_node(builder, half, end, depth + 1));
}

static Dipole joined(Dipole a, Dipole b) {
    const double size = a.size + b.size;
    return (Dipole){
        vec3_add_scaled(a.center, size > 0 ? b.size / size : 0, vec3_sub(b.center, a.center)),
        vec3_add(a.area, b.area), size, 0};
}

static Status add_dipoles(Mesh *mesh, uint32_t node_count, Report *report) {
    TRY(NEW(mesh->dipoles, node_count, report));
    for (uint32_t n = node_count; n-- > 0;) {
        const MeshNode *node = &mesh->nodes[n];
        Dipole dipole = node->count ? (Dipole){.center = box_center(node->box)}
                                    : joined(mesh->dipoles[n + 1], mesh->dipoles[node->first]);
        for (uint32_t k = 0; k < node->count; k++) {
            const Triangle t = mesh_triangle(mesh, node->first + k);
            const Vec3 area = triangle_area(&t);
            dipole = joined(dipole, (Dipole){triangle_center(&t), area, vec3_length(area), 0});
        }
        dipole.radius = vec3_length(vec3_max(vec3_sub(node->box.high, dipole.center),
                                             vec3_sub(dipole.center, node->box.low)));
        mesh->dipoles[n] = dipole;
    }
    return STATUS_OK;
}

Status tree_build(Mesh *mesh, Report *report) {
    Builder builder = {.mesh = mesh};
    TRY(NEW(mesh->nodes, 2 * mesh->face_count + 1, report));
    TRY(NEW(builder.items, mesh->face_count, report));
    const Vec3 middle = box_center(mesh->bounds);
    for (size_t face = 0; face < mesh->face_count; face++) {
        const Triangle t = mesh_triangle(mesh, face);
        const Vec3 center = vec3_sub(triangle_center(&t), middle);
        builder.items[face] =
            (Item){{(float)center.x, (float)center.y, (float)center.z}, mesh->faces[face]};
    }
    build_node(&builder, 0, (uint32_t)mesh->face_count, 0);
    free(builder.items);
    return mesh->form == MESH_CRACKED ? add_dipoles(mesh, builder.node_count, report) : STATUS_OK;
}

HOST_DEVICE_INLINE double squared_gap(const Box *box, Vec3 point) {
    const Vec3 gap =
        vec3_max(vec3_max(vec3_sub(box->low, point), vec3_sub(point, box->high)), vec3(0, 0, 0));
    return vec3_dot(gap, gap);
}

// Straight down onto the face, or else onto the nearest of the edges that the point lies beyond.
// Leaves the distance squared, and the normal as long as the area.
HOST_DEVICE_INLINE ClosestPoint foot_on(const Triangle t, size_t face, uint32_t rim, Vec3 point) {
    const Vec3 area = triangle_area(&t);
    ClosestPoint closest = {.normal = area, .distance = INFINITY, .face = face};
    for (int k = 0; k < 3; k++) {
        const Vec3 edge = vec3_sub(t.corner[(k + 1) % 3], t.corner[k]);
        const Vec3 offset = vec3_sub(point, t.corner[k]);
        if (vec3_dot(vec3_cross(edge, offset), area) > 0)
            continue;
        const double along = vec3_dot(offset, edge), length = vec3_dot(edge, edge);
        const double fraction = along <= 0 ? 0 : along >= length ? 1 : along / length;
        const Vec3 gap = vec3_add_scaled(offset, -fraction, edge);
        if (vec3_dot(gap, gap) < closest.distance) {
            const int bit = fraction == 0 ? 3 + k : fraction == 1 ? 3 + (k + 1) % 3 : k;
            closest = (ClosestPoint){vec3_sub(point, gap), area, vec3_dot(gap, gap), face,
                                     rim >> bit & 1};
        }
    }
    if (isinf(closest.distance)) {
        const double height = vec3_dot(vec3_sub(point, t.corner[0]), area);
        closest.at = vec3_add_scaled(point, -height / vec3_dot(area, area), area);
        closest.distance = height * height / vec3_dot(area, area);
    }
    return closest;
}

Vec3 triangle_nearest(const Triangle *triangle, Vec3 point) {
    return foot_on(*triangle, 0, 0, point).at;
}

// `best` is a squared distance, raised a little for a face that is seen at a slant.
static bool try_face(const Mesh *mesh, const Search *search, size_t face, double *best,
                     ClosestPoint *found) {
    ClosestPoint closest =
        foot_on(mesh_triangle(mesh, face), face, mesh->faces[face].rim, search->point);
    if (!(closest.distance < *best))
        return false;
    const double area = vec3_length(closest.normal);
    closest.normal = vec3_scale(closest.normal, area > 0 ? 1 / area : 0);
    const double height = vec3_dot(vec3_sub(search->point, closest.at), closest.normal);
    const double score = closest.distance + 1e-7 * (closest.distance - height * height);
    closest.distance = sqrt(closest.distance);
    if (!(score < *best) || (search->accepts && !search->accepts(search->context, &closest)))
        return false;
    *best = score;
    *found = closest;
    return true;
}

bool tree_nearest(const Mesh *mesh, const Search *search, ClosestPoint *closest) {
    struct {
        uint32_t node;
        double gap;
    } stack[TREE_DEPTH + 1];
    double best = search->reach * search->reach;
    bool found = false;
    stack[0].node = 0;
    stack[0].gap = squared_gap(&mesh->nodes[0].box, search->point);
    for (int top = 1; top > 0 && !(found && search->any);) {
        if (!(stack[--top].gap < best))
            continue;
        const uint32_t index = stack[top].node;
        const MeshNode *node = &mesh->nodes[index];
        for (uint32_t k = 0; k < node->count; k++)
            found |= try_face(mesh, search, node->first + k, &best, closest);
        if (node->count > 0)
            continue;
        const double left = squared_gap(&node[1].box, search->point);
        const double right = squared_gap(&mesh->nodes[node->first].box, search->point);
        const int nearer = left < right; // It goes on top.
        stack[top + nearer].node = index + 1;
        stack[top + nearer].gap = left;
        stack[top + 1 - nearer].node = node->first;
        stack[top + 1 - nearer].gap = right;
        top += 2;
    }
    return found;
}

void mesh_sample_surface(const Mesh *mesh, SurfacePoint *surface_points, size_t count) {
    double total = 0, passed = 0;
    for (size_t face = 0; face < mesh->face_count; face++) {
        const Triangle t = mesh_triangle(mesh, face);
        total += vec3_length(triangle_area(&t));
    }
    size_t made = 0;
    for (size_t face = 0; face < mesh->face_count; face++) {
        const Triangle t = mesh_triangle(mesh, face);
        const double area = vec3_length(triangle_area(&t));
        passed += area;
        for (; made < count && passed > total * ((double)made + 0.5) / (double)count; made++) {
            // Roberts' sequence spreads points evenly over a square, which folds onto the face.
            double u = fmod(0.3 + 0.7548776662 * (double)made, 1);
            double v = fmod(0.3 + 0.5698402910 * (double)made, 1);
            if (u + v > 1)
                u = 1 - u, v = 1 - v;
            const Vec3 at =
                vec3_add_scaled(vec3_add_scaled(t.corner[0], u, vec3_sub(t.corner[1], t.corner[0])),
                                v, vec3_sub(t.corner[2], t.corner[0]));
            surface_points[made] = (SurfacePoint){at, vec3_scale(triangle_area(&t), 1 / area)};
        }
    }
    while (made < count) // It has no area.
        surface_points[made++] = (SurfacePoint){mesh->vertices[0], {1, 0, 0}};
}
