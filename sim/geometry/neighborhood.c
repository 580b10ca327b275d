#include "sim/geometry/neighborhood.h"

#include <stdlib.h>

Status neighborhood_open(Neighborhood *neighborhood, const Space *space, const Vec3 *places,
                         size_t count, double radius, Report *report) {
    *neighborhood = (Neighborhood){space, places, radius, {0}};
    for (size_t i = 0; i < count; i++)
        TRY(box_tree_add(&neighborhood->tree, (Box){places[i], places[i]}, (int)i, report));
    return box_tree_build(&neighborhood->tree, report);
}

// False for an image along an axis that has neither a period nor a mirror.
static bool find_image(const Space *space, int image, Vec3 *shift, unsigned *mirrors) {
    *shift = vec3(0, 0, 0);
    *mirrors = 0;
    for (int a = 0; a < 3; a++, image /= 3) {
        if (image % 3 == 1 && vec3_get(space->mirrors.side, a) != 0)
            *mirrors |= 1U << a;
        else if (image % 3 != 0 && !space->periodic[a])
            return false;
        *shift =
            vec3_with(*shift, a, (image % 3 == 2 ? -1 : image % 3) * vec3_get(space->period, a));
    }
    return true;
}

bool neighborhood_next(const Neighborhood *neighborhood, Near *near) {
    const Space *space = neighborhood->space;
    const int images = space->periodic[0] || space->periodic[1] || space->periodic[2] ||
                               mirrors_present(&space->mirrors)
                           ? 27
                           : 1;
    for (Vec3 shift; near->image < images; near->image++, near->cursor = 0) {
        if (!find_image(space, near->image, &shift, &near->mirrors))
            continue;
        const Vec3 at = mirrored_point(
            &space->mirrors, vec3_add(neighborhood->places[near->i], shift), near->mirrors);
        const Box box = box_around(at, neighborhood->radius);
        for (int j; (j = box_tree_next(&neighborhood->tree, &box, &near->cursor)) != NONE;) {
            near->j = (size_t)j;
            near->offset = mirrored_vector(vec3_sub(neighborhood->places[j], at), near->mirrors);
            if (vec3_length(near->offset) < neighborhood->radius)
                return true;
        }
    }
    return false;
}

void neighborhood_close(Neighborhood *neighborhood) {
    free(neighborhood->tree.nodes);
}
