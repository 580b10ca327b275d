// A cell is first split along every face that is at right angles to an axis, which makes those
// exact. Pieces that another surface crosses are then halved a few times, and the smallest take
// the surface for a plane.
#include "sim/geometry/cut_cell.h"

#include "sim/geometry/period.h"

// More walls or faces than this in one cell are far below what the lattice resolves.
enum { MAX_RIVALS = 32, MAX_PLANES = 32 };

enum { HALVINGS_2D = 4, HALVINGS_3D = 2 };

static const double sliver = 0.005;

// In spacings: how closely a mesh must follow a plane through a cell to be taken for that plane.
static const double flatness = 0.02;

// Lengths are in spacings, from the cell's centre.
typedef struct {
    const Scene *scene;
    Vec3 center;
    const Wall *wall;
    const Wall *rivals[MAX_RIVALS]; // later walls that reach into the cell
    int rival_count;
    bool is_flat; // its own wall is then the plane `surface`, as seen from the centre
    Surface surface;
    double planes[3][MAX_PLANES]; // rising, from one side of the cell to the other
    int plane_count[3];
    double volume;
    Vec3 moment;
} Cell;

// How much of a piece lies in a wall.
typedef struct {
    double fraction;
    Vec3 normal;
    bool certain;
} Fill;

static Surface plane_from(const Cell *cell, Vec3 offset) {
    const Surface *plane = &cell->surface;
    return (Surface){plane->distance + cell->scene->spacing * vec3_dot(plane->normal, offset),
                     plane->normal};
}

static bool is_slow_to_ask(const Wall *wall) {
    return wall->outer.shape.mesh || wall->outer.shape.terrain;
}

// Of a slow wall, every other corner of the cell is asked in place of all its pieces.
static void look_for_plane(Cell *cell) {
    static const Vec3 corners[] = {{1, 1, 1}, {-1, -1, 1}, {1, -1, -1}, {-1, 1, -1}};
    const double spacing = cell->scene->spacing;
    cell->is_flat = is_slow_to_ask(cell->wall);
    if (!cell->is_flat)
        return;
    cell->surface = wall_nearest(cell->wall, cell->center);
    if (fabs(cell->surface.distance) >= (0.5 - SAME_PLACE) * spacing) // It can cut only corners.
        return;
    for (size_t k = 0; k < COUNT_OF(corners) && cell->is_flat; k++) {
        const Vec3 offset =
            vec3_times(corners[k], vec3(0.5, 0.5, cell->scene->dimensions == 3 ? 0.5 : 0));
        const double found =
            wall_distance(cell->wall, vec3_add_scaled(cell->center, spacing, offset));
        cell->is_flat = fabs(found - plane_from(cell, offset).distance) < flatness * spacing;
    }
}

static Fill fill_of(const Cell *cell, const Wall *wall, Vec3 middle, Vec3 size) {
    const double spacing = cell->scene->spacing;
    const Vec3 point = vec3_add_scaled(cell->center, spacing, middle);
    if (wall->square) {
        const bool inside = box_is_near(&wall->bounds, point, 0) &&
                            !(wall->hollow && box_is_near(&wall->cavity_bounds, point, 0));
        return (Fill){.fraction = inside, .certain = true};
    }
    const Surface surface =
        wall == cell->wall && cell->is_flat ? plane_from(cell, middle) : wall_nearest(wall, point);
    const double distance = surface.distance / spacing;
    if (4 * distance * distance >= vec3_dot(size, size))
        return (Fill){distance < 0, surface.normal, true};
    // The height of the plane over the middle of the piece, along the axis that it is flattest to.
    const Vec3 rise = vec3_times(surface.normal, size),
               steep = vec3_max(rise, vec3_scale(rise, -1));
    const double fraction = 0.5 - distance / fmax(fmax(steep.x, steep.y), steep.z);
    return (Fill){fraction < 0 ? 0 : fraction > 1 ? 1 : fraction, surface.normal, false};
}

// The fraction of a piece that is in both: nested if they face the same way, apart if they face
// each other, and independent at right angles.
static double overlap(Fill a, Fill b) {
    const double cosine = vec3_dot(a.normal, b.normal), independent = a.fraction * b.fraction;
    const double parallel =
        cosine > 0 ? fmin(a.fraction, b.fraction) : fmax(0, a.fraction + b.fraction - 1);
    return independent + fabs(cosine) * (parallel - independent);
}

static void add_piece(Cell *cell, Vec3 middle, Vec3 size, int halvings);

static void add_halves(Cell *cell, Vec3 middle, Vec3 size, int halvings) {
    for (int corner = 0; corner < 1 << cell->scene->dimensions; corner++) {
        const Vec3 side = vec3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
        add_piece(cell, vec3_add_scaled(middle, 0.25, vec3_times(side, size)),
                  vec3_scale(size, 0.5), halvings - 1);
    }
}

static void add_piece(Cell *cell, Vec3 middle, Vec3 size, int halvings) {
    const Fill own = fill_of(cell, cell->wall, middle, size);
    if (own.certain && own.fraction == 0)
        return;
    Fill taken = {.certain = true};
    for (int i = 0; i < cell->rival_count; i++) {
        const Fill competing = fill_of(cell, cell->rivals[i], middle, size);
        if (competing.certain && competing.fraction == 1)
            return;
        taken = (Fill){taken.fraction + competing.fraction - overlap(taken, competing),
                       competing.fraction > taken.fraction ? competing.normal : taken.normal,
                       taken.certain && competing.certain};
    }
    if (halvings > 0 && !(own.certain && taken.certain)) {
        add_halves(cell, middle, size, halvings);
        return;
    }
    const double fraction = taken.fraction > 0 ? own.fraction - overlap(own, taken) : own.fraction;
    const double volume = fraction * size.x * size.y * (cell->scene->dimensions == 3 ? size.z : 1);
    // What is left lies away from the wall's own surface, and away from its rivals.
    Vec3 lean =
        vec3_add_scaled(vec3_scale(own.normal, own.fraction - 1), taken.fraction, taken.normal);
    lean = vec3_max(vec3(-1, -1, -1), vec3_min(lean, vec3(1, 1, 1)));
    cell->volume += volume;
    cell->moment =
        vec3_add_scaled(cell->moment, volume, vec3_add_scaled(middle, 0.5, vec3_times(lean, size)));
}

static void add_plane(Cell *cell, int axis, double at) {
    double *planes = cell->planes[axis];
    int *count = &cell->plane_count[axis], place = 0;
    while (place < *count && planes[place] < at - SAME_PLACE)
        place++;
    if (place == 0 || place == *count || planes[place] < at + SAME_PLACE || *count == MAX_PLANES)
        return;
    for (int i = (*count)++; i > place; i--)
        planes[i] = planes[i - 1];
    planes[place] = at;
}

static void add_planes_of_solid(Cell *cell, const Solid *solid) {
    const double spacing = cell->scene->spacing;
    if (fabs(solid_distance(solid, cell->center)) >= cell_radius(cell->scene))
        return;
    for (size_t i = 0, count = solid->kind->face_count(solid); i < count; i++) {
        const Face face = solid_face(solid, i, cell->center);
        const double distance = face.surface.distance / spacing;
        const int axis = fabs(distance) < 0.5 ? aligned_axis(face.surface.normal) : NONE;
        if (axis != NONE && vec3_length(face.aside) < spacing)
            add_plane(cell, axis, -distance * vec3_get(face.surface.normal, axis));
    }
}

static void add_planes_of_box(Cell *cell, const Box *box) {
    const double scale = 1 / cell->scene->spacing;
    const Vec3 low = vec3_scale(vec3_sub(box->low, cell->center), scale);
    const Vec3 high = vec3_scale(vec3_sub(box->high, cell->center), scale);
    const double sides[6] = {low.x, high.x, low.y, high.y, low.z, high.z};
    for (int face = 0; face < 2 * cell->scene->dimensions; face++)
        if (fabs(sides[face]) < 0.5 - SAME_PLACE)
            add_plane(cell, face / 2, sides[face]);
}

// Square walls hold most of a scene's cells, and their faces are simply their bounds.
static void add_planes_of_wall(Cell *cell, const Wall *wall) {
    if (wall->square) {
        add_planes_of_box(cell, &wall->bounds);
        if (wall->hollow)
            add_planes_of_box(cell, &wall->cavity_bounds);
    } else {
        add_planes_of_solid(cell, &wall->outer);
        if (wall->hollow)
            add_planes_of_solid(cell, &wall->cavity);
    }
}

// The cell's own sides, or the seam of a period that crosses it.
static void set_sides(Cell *cell) {
    const Scene *scene = cell->scene;
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        double reach = axis < scene->dimensions ? 0.5 : 0;
        if (scene->periodic[axis]) {
            const double seam = -period_seam(scene, face, cell->center).distance / scene->spacing;
            reach = seam < reach - SAME_PLACE ? seam : reach;
        }
        cell->planes[axis][face % 2] = face % 2 ? reach : -reach;
        cell->plane_count[axis] = 2;
    }
}

// Keeps the latest walls, with the latest first.
static void add_rival(Cell *cell, const Wall *competing) {
    int place = cell->rival_count;
    cell->rival_count += cell->rival_count < MAX_RIVALS;
    for (; place > 0 && cell->rivals[place - 1] < competing; place--)
        if (place < MAX_RIVALS)
            cell->rivals[place] = cell->rivals[place - 1];
    if (place < MAX_RIVALS)
        cell->rivals[place] = competing;
}

// False if one of them fills the cell.
static bool find_rivals(Cell *cell, const WallUnion *walls) {
    const double radius = cell_radius(cell->scene);
    cell->rival_count = 0;
    const Box near = box_around(cell->center, radius);
    size_t cursor = 0;
    for (int other; (other = box_tree_next(&walls->others, &near, &cursor)) != NONE;) {
        const Wall *competing = &walls->all[other];
        if (competing < walls->wall)
            continue;
        const double distance = wall_distance(competing, cell->center);
        if (distance >= radius || !solid_where_holds(&competing->outer, cell->center))
            continue;
        if (distance <= -radius)
            return false;
        add_rival(cell, competing);
    }
    return true;
}

static void add_pieces(Cell *cell) {
    const bool slow = is_slow_to_ask(cell->wall) && !cell->is_flat;
    const int halvings = cell->scene->dimensions == 2 ? HALVINGS_2D : HALVINGS_3D - slow;
    const double *x = cell->planes[0], *y = cell->planes[1], *z = cell->planes[2];
    for (int k = 1; k < cell->plane_count[2]; k++)
        for (int j = 1; j < cell->plane_count[1]; j++)
            for (int i = 1; i < cell->plane_count[0]; i++) {
                const Vec3 low = vec3(x[i - 1], y[j - 1], z[k - 1]), high = vec3(x[i], y[j], z[k]);
                add_piece(cell, vec3_scale(vec3_add(low, high), 0.5), vec3_sub(high, low),
                          halvings);
            }
}

bool cut_cell(const WallUnion *walls, Vec3 center, WallSite *site) {
    Cell cell; // its arrays are too large to zero for every cell
    cell.scene = walls->scene;
    cell.center = center;
    cell.wall = walls->wall;
    cell.volume = 0;
    cell.moment = vec3(0, 0, 0);
    if (!find_rivals(&cell, walls))
        return false;
    set_sides(&cell);
    look_for_plane(&cell);
    if (!cell.is_flat)
        add_planes_of_wall(&cell, cell.wall);
    for (int i = 0; i < cell.rival_count; i++)
        add_planes_of_wall(&cell, cell.rivals[i]);
    add_pieces(&cell);
    if (cell.volume < sliver)
        return false;
    const bool whole = cell.volume > 1 - SAME_PLACE;
    site->fraction = whole ? 1 : cell.volume;
    site->position =
        whole ? center : vec3_add_scaled(center, cell.scene->spacing / cell.volume, cell.moment);
    return true;
}
