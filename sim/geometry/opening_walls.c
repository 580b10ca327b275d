// Fluid at an opening must find the same walls behind the plane as in front of it, and none in its
// way.
#include "base/memory.h"
#include "sim/geometry/opening.h"

#define FLUSH 1.5    // spacings behind the plane, within which a wall ends at it
#define STEEPEST 0.7 // the sine of a wall's angle to the lanes, up to which it runs along them

typedef struct {
    const Surroundings *around;
    const Plane *plane;
    double spacing, reach; // the second is the support, in whole spacings
    bool ends;             // the wall ends at the plane
} Fitting;

// Its last component is infinite for a point that is far from the rim.
static Vec3 coordinates_of(const Fitting *fitting, Vec3 point) {
    Vec3 at = plane_coordinates(fitting->plane, vec3_sub(point, fitting->plane->center));
    at.z = plane_covers(fitting->plane, at, fitting->reach + fitting->spacing) ? at.z : INFINITY;
    return at;
}

// Nearer to a wall's end, its sites look towards that end.
static bool is_copied(const Fitting *fitting, const WallSite *site) {
    const double ahead = coordinates_of(fitting, site->position).z - SAME_PLACE * fitting->spacing;
    return ahead > fitting->reach && ahead <= fitting->reach + fitting->spacing &&
           fabs(vec3_dot(site->normal, fitting->plane->normal)) < STEEPEST;
}

static Status find_end(Fitting *fitting, const WallSites *sites, Report *report) {
    enum { BEHIND, AT_PLANE, COPIED, KINDS };
    double counts[KINDS] = {0};
    FOR_EACH (site, sites->site, sites->count) {
        const double ahead = coordinates_of(fitting, site->position).z / fitting->spacing;
        counts[BEHIND] += ahead < -FLUSH && ahead >= -FLUSH - 1;
        counts[AT_PLANE] += fabs(ahead) <= FLUSH;
        counts[COPIED] += is_copied(fitting, site);
    }
    TRY(ranks_sum(fitting->around->ranks, counts, KINDS, report));
    fitting->ends =
        counts[BEHIND] < 0.1 * counts[COPIED] && counts[AT_PLANE] > 0.5 * counts[COPIED];
    return STATUS_OK;
}

// A wall across the whole of a buffer is taken out, as far as it is drawn.
static bool is_in_the_way(const Fitting *fitting, Vec3 point) {
    const Vec3 at = coordinates_of(fitting, point);
    return at.z < 0 &&
           at.z > -lane_depth(fitting->around->support, fitting->spacing) - fitting->reach &&
           opening_is_free(fitting->around, fitting->plane, at.x, at.y, 1);
}

// Gives the number of sites that take its place, and unless `to` is NULL, those. The copies follow
// the wall's slope.
static size_t replace_site(const Fitting *fitting, const WallSite *site, WallSite *to) {
    const Vec3 normal = fitting->plane->normal;
    const double ahead = coordinates_of(fitting, site->position).z;
    if (fitting->ends && ahead > -FLUSH * fitting->spacing &&
        ahead - SAME_PLACE * fitting->spacing <= fitting->reach)
        return 0;
    const int copies = fitting->ends && is_copied(fitting, site)
                           ? 2 * (int)round(fitting->reach / fitting->spacing)
                           : 0;
    const Vec3 along = vec3_add_scaled(normal, -vec3_dot(normal, site->normal), site->normal);
    size_t count = 0;
    for (int k = 0; k <= copies; k++) {
        WallSite copy = *site;
        if (k > 0)
            copy.position = vec3_add_scaled(site->position,
                                            -k * fitting->spacing / vec3_dot(along, normal), along);
        if (k == 0 && is_in_the_way(fitting, copy.position))
            continue;
        if (to)
            to[count] = copy;
        count++;
    }
    return count;
}

// The copies stand right after their site, so that the order is the same on any number of ranks.
Status opening_fit_wall(const OpeningSites *opening, const Surroundings *around, WallSites *sites,
                        Report *report) {
    const double spacing = around->scene->spacing;
    Fitting fitting = {around, &opening->plane, spacing,
                       shell_thickness(around->scene, around->support), false};
    TRY(find_end(&fitting, sites, report));
    size_t count = 0;
    FOR_EACH (site, sites->site, sites->count)
        count += replace_site(&fitting, site, NULL);
    WallSite *fitted = NULL, *next = NULL;
    TRY(NEW(fitted, count, report));
    next = fitted;
    FOR_EACH (site, sites->site, sites->count)
        next += replace_site(&fitting, site, next);
    free(sites->site);
    sites->site = fitted, sites->count = count;
    return ranks_place(around->ranks, count, &sites->portion.before, &sites->portion.in_all,
                       report);
}
