// Where inlets and outlets meet the walls: which way they face, and what is open of them.
#ifndef SPUME_SIM_GEOMETRY_OPENING_H
#define SPUME_SIM_GEOMETRY_OPENING_H

#include "sim/geometry/pool.h"
#include "sim/geometry/sampling.h"
#include "sim/geometry/wall.h"

// What lies around the openings. Walls that move neither hold nor block one.
typedef struct {
    const Scene *scene;
    double support;
    Ranks *ranks;
    const Solid *bodies;
    const Box *body_bounds;
    const Wall *walls;
    const BoxTree *wall_tree;
    const Pool *pools; // one for each body
} Surroundings;

bool is_in_fixed_wall(const Surroundings *around, Vec3 point);

// Whether fluid can stand just to one side of a point of the plane, which is given in the plane's
// coordinates. `side` is 1 for its front.
bool opening_is_free(const Surroundings *around, const Plane *plane, double x, double y,
                     double side);

// Turns the plane to face inward, and finds the length of the scene in front of it. It refuses an
// opening that lies in a wall, or whose inside is in doubt.
Status opening_orient(OpeningSites *sites, const Surroundings *around, int body, Report *report);

// Cuts the plane down to what is open of it, and divides that into cells.
Status opening_divide(OpeningSites *sites, const Surroundings *around, int body, Report *report);

// Continues a wall that ends at the opening along its buffer, and takes out what is in the way.
Status opening_fit_wall(const OpeningSites *opening, const Surroundings *around, WallSites *sites,
                        Report *report);

#endif
