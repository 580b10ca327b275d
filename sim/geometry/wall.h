// The space that a wall fills: its shape thickened, or the shell around it.
#ifndef SPUME_SIM_GEOMETRY_WALL_H
#define SPUME_SIM_GEOMETRY_WALL_H

#include "sim/geometry/box_tree.h"
#include "sim/geometry/lining.h"
#include "sim/mesh/sheets.h"

// What a wall that is a sheet, a thin mesh or a thin polygon owns.
typedef struct {
    Mesh outline; // a polygon's
    MeshSheets sheets;
    Lining lining;
} LinedShape;

// As drawn, and before it is cut to the period.
typedef struct {
    const SceneWall *source;
    Solid outer;
    Solid cavity; // taken out of `outer` if the wall is hollow
    bool hollow;
    const Lining *lining; // or NULL; it then tells the distances, and the solids only their faces
    LinedShape *lined;
    Octree octree; // of its mesh
    Box bounds, cavity_bounds;
    bool square; // every face is at right angles to a coordinate axis
    Pose start;  // at time 0
} Wall;

// A wall among the others of its union, that is, those which move as it does and come near it.
typedef struct {
    const Scene *scene;
    double support;
    const Wall *wall;
    const Wall *all; // the scene's
    BoxTree others;  // their places in `all`
} WallUnion;

// Of a hollow wall: the support, in whole spacings.
static inline double shell_thickness(const Scene *scene, double support) {
    return ceil(support / scene->spacing - SAME_PLACE) * scene->spacing;
}

// A wall begins as its drawn shape in `outer`. It may then become the shell around that shape, or
// the lining in `lined`, before it is completed.
void wall_make_shell(Wall *wall, double thickness);
void wall_take_lining(Wall *wall);
void wall_complete(Wall *wall);
void wall_free(Wall *wall);

// `tree` holds the bounds of all the walls. Whatever this returns, the caller frees others.nodes.
Status wall_union(WallUnion *walls, const Scene *scene, double support, const Wall *all,
                  const BoxTree *tree, int index, Report *report);

// Terrain has particles only near its surface, and none down its sides; unless its `where` depends
// on the height, and so may cut new surfaces anywhere.
bool wall_is_skin(const Wall *wall);

// Both surfaces of a hollow wall.
Surface wall_cavity(const Wall *wall, Vec3 point, Surface *outer);

// Outside a hollow wall, the distance may be too small. `where` plays no part.
Surface wall_nearest(const Wall *wall, Vec3 point);
double wall_distance(const Wall *wall, Vec3 point);

// Counts the surface as inside, and heeds `where`.
bool wall_contains(const Wall *wall, Vec3 point);

#endif
