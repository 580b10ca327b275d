// Shapes as signed distance functions, with one descriptor for each kind.
#ifndef SPUME_SIM_GEOMETRY_SOLID_H
#define SPUME_SIM_GEOMETRY_SOLID_H

#include "sim/mesh/octree.h"
#include "sim/scene/scene.h"

// Lengths that differ by less than this many spacings are equal.
#define SAME_PLACE 1e-6
// A gap narrower than this many spacings between two walls is a joint.
#define JOINT 1e-3

// A surface as seen from a point.
typedef struct {
    double distance; // negative inside
    Vec3 normal;     // outward, unit
} Surface;

// One face as seen from a point, whose foot on it is point - distance * normal + aside.
typedef struct {
    Surface surface; // continued beyond the face's ends
    Vec3 aside;      // zero unless the point lies beyond those ends
} Face;

// In 2-D, an area and a perimeter.
typedef struct {
    double volume, area;
} Measure;

typedef struct Solid Solid;

// Everything here is in the frame that the shape is drawn in.
typedef struct {
    void (*prepare)(Solid *solid); // or NULL
    Box (*bounds)(const Solid *solid);
    Measure (*measure)(const Solid *solid);
    Surface (*nearest)(const Solid *solid, Vec3 point);
    size_t (*face_count)(const Solid *solid);
    Face (*face)(const Solid *solid, size_t index, Vec3 point);
    // Moves the faces outward: those in the mask `open` by `open_margin`, the others by `margin`.
    void (*grow)(Solid *solid, double margin, unsigned open, double open_margin);
    // Brings what is thinner up to `thickness`, about its middle. Tells whether anything was.
    bool (*thicken)(Solid *solid, double thickness);
    // Spreads samples evenly over the surface. NULL for a shape of one thickness.
    void (*spread)(const Solid *solid, SurfacePoint *surface_points, size_t count);
} SolidKind;

struct Solid {
    const SolidKind *kind;
    Shape shape; // a copy to resize, which borrows its points and its mesh
    int dimensions;
    double tolerance;  // m
    Vec3 axis, across; // a cylinder's: unit vectors along it and at right angles
    double winding;    // a polygon's: 1 anticlockwise, -1 clockwise
    double margin;     // how far a polygon or a mesh has grown
    // A mesh's:
    double reach;         // how far from its surface distances are needed
    bool is_lining;       // it is a sheet with a wall behind it
    const Octree *octree; // may be built after the solid is
};

extern const SolidKind solid_box, solid_sphere, solid_cylinder, solid_polygon, solid_mesh,
    solid_terrain;

// `octree` may be NULL.
Solid solid_from_shape(const Shape *shape, const Scene *scene, const Octree *octree);

// These take and give placed coordinates.
Box solid_bounds(const Solid *solid);
Surface solid_nearest(const Solid *solid, Vec3 point);
Face solid_face(const Solid *solid, size_t index, Vec3 point);
// Of a terrain: its surface alone, and its upright sides alone.
Surface terrain_surface(const Solid *solid, Vec3 point);
Surface terrain_edge(const Solid *solid, Vec3 point);

static inline double solid_distance(const Solid *solid, Vec3 point) {
    return solid->kind->nearest(solid, pose_undo(&solid->shape.placement, point)).distance;
}

static inline bool solid_where_holds(const Solid *solid, Vec3 point) {
    const Formula *where = &solid->shape.where;
    return where->length == 0 || formula_is_true(formula_evaluate(where, point, 0));
}

static inline Vec3 axis_direction(int axis, double sign) {
    return vec3_with(vec3(0, 0, 0), axis, sign);
}

// The coordinate axis that a unit vector lies along, or NONE.
static inline int aligned_axis(Vec3 direction) {
    for (int axis = 0; axis < 3; axis++)
        if (fabs(vec3_get(direction, (axis + 1) % 3)) + fabs(vec3_get(direction, (axis + 2) % 3)) <
            1e-12)
            return axis;
    return NONE;
}

static inline Box box_grown(Box box, double margin) {
    return (Box){vec3_add_scaled(box.low, -margin, vec3(1, 1, 1)),
                 vec3_add_scaled(box.high, margin, vec3(1, 1, 1))};
}

static inline Box box_around(Vec3 point, double reach) {
    return box_grown((Box){point, point}, reach);
}

// The bounds of a box that has been moved and turned.
static inline Box box_placed(Box box, const Pose *placement) {
    Box placed = box_empty();
    for (int corner = 0; corner < 8; corner++)
        placed = box_with(placed, pose_apply(placement, box_corner(box, corner)));
    return placed;
}

static inline int longest_axis(Vec3 size) {
    return size.x == vec3_largest(size) ? 0 : size.y >= size.z ? 1 : 2;
}

// The `k`th of points that are spread evenly through a box, by Roberts' sequence.
static inline Vec3 box_sample(Box box, int k) {
    const Vec3 within = vec3(fmod(0.5 + 0.8191725134 * k, 1), fmod(0.5 + 0.6710436067 * k, 1),
                             fmod(0.5 + 0.5497004779 * k, 1));
    return vec3_add(box.low, vec3_times(within, box_size(box)));
}

static inline bool box_is_near(const Box *box, Vec3 point, double reach) {
    return point.x >= box->low.x - reach && point.x <= box->high.x + reach &&
           point.y >= box->low.y - reach && point.y <= box->high.y + reach &&
           point.z >= box->low.z - reach && point.z <= box->high.z + reach;
}

#endif
