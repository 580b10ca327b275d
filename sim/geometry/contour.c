// Surface nets (Gibson 1998): a vertex in each cell that the surface crosses, and a face around
// each edge of the lattice that it crosses.
#include "base/memory.h"
#include "sim/geometry/tessellation.h"

enum { BISECTIONS = 8 };

typedef struct {
    const Solid *solid;
    Vec3 origin;
    double cell;
    size_t strides[4]; // the last is the number of nodes
    bool *is_inside;
} Net;

static bool holds(const Solid *solid, Vec3 point) {
    return solid_where_holds(solid, point) && solid_distance(solid, point) < 0;
}

static Vec3 node_at(const Net *net, size_t node) {
    const size_t *strides = net->strides;
    const size_t x = node % strides[1], y = node % strides[2] / strides[1], z = node / strides[2];
    return vec3_add_scaled(net->origin, net->cell, vec3((double)x, (double)y, (double)z));
}

static Vec3 crossing(const Net *net, size_t node, int axis) {
    Vec3 at = vec3_add(node_at(net, node), axis_direction(axis, net->cell / 2));
    double step = net->cell / 4;
    for (int round = 0; round < BISECTIONS; round++, step /= 2)
        at = vec3_add(
            at, axis_direction(axis, holds(net->solid, at) == net->is_inside[node] ? step : -step));
    return at;
}

// Of the cell whose lowest node this is.
static Vec3 vertex_of(const Net *net, size_t lowest) {
    const int dimensions = net->solid->dimensions;
    Vec3 sum = {0, 0, 0};
    int count = 0;
    for (int corner = 0; corner < 1 << dimensions; corner++) {
        size_t node = lowest;
        for (int a = 0; a < dimensions; a++)
            node += corner >> a & 1 ? net->strides[a] : 0;
        for (int a = 0; a < dimensions; a++)
            if (!(corner >> a & 1) &&
                net->is_inside[node] != net->is_inside[node + net->strides[a]])
                sum = vec3_add(sum, crossing(net, node, a)), count++;
    }
    return vec3_scale(sum, 1.0 / count);
}

static Status add_face(Triangles *triangles, const Net *net, size_t node, int axis,
                       Report *report) {
    const int dimensions = net->solid->dimensions, turn = net->is_inside[node] ? 1 : 2;
    const Vec3 first = vertex_of(net, node);
    if (dimensions == 2)
        return triangles_add(
            triangles, (Triangle){{first, vertex_of(net, node - net->strides[1 - axis])}}, report);
    const size_t u = net->strides[(axis + turn) % 3], v = net->strides[(axis + 3 - turn) % 3];
    const Vec3 far = vertex_of(net, node - u - v);
    TRY(triangles_add(triangles, (Triangle){{first, vertex_of(net, node - u), far}}, report));
    return triangles_add(triangles, (Triangle){{first, far, vertex_of(net, node - v)}}, report);
}

Status contour(Triangles *triangles, const Solid *solid, double cell, Report *report) {
    const Box bounds = solid_bounds(solid);
    Net net = {solid, bounds.low, cell, .strides = {1}};
    for (int a = 0; a < 3; a++) { // The outermost nodes lie outside.
        const bool is_flat = a == solid->dimensions;
        net.origin = vec3_add(net.origin, axis_direction(a, is_flat ? 0 : -cell / 2));
        net.strides[a + 1] =
            net.strides[a] * (is_flat ? 1 : (size_t)(vec3_get(box_size(bounds), a) / cell) + 3);
    }
    TRY(NEW(net.is_inside, net.strides[3], report));
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t node = 0; node < net.strides[3]; node++) {
        const Vec3 at = node_at(&net, node);
        net.is_inside[node] = box_is_near(&bounds, at, 0) && holds(solid, at);
    }
    Status status = STATUS_OK;
    for (int a = 0; a < solid->dimensions; a++)
        for (size_t node = 0; node + net.strides[a] < net.strides[3]; node++)
            if (net.is_inside[node] != net.is_inside[node + net.strides[a]])
                ATTEMPT(status, add_face(triangles, &net, node, a, report));
    free(net.is_inside);
    return status;
}
