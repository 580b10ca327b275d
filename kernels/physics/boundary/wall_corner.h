// Which of two walls bears a load in the corner between them. Only probes need it.
//
// The particles of a floor that lie under a side wall are pushed sideways, by pressure that acts on
// the side wall's face. They pass that on. No list pairs walls with walls,
// so they learn of the other wall from the fluid in the corner.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_CORNER_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_CORNER_H

#include "kernels/physics/boundary/non_penetration.h"

static inline void wall_corner_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_LOADS;
    stage->gathers[SET_WALL] = BIT_OF(POINT) | BIT_OF(NORMAL) | BIT_OF(PART) | BIT_OF(ID);
    stage->writes = BIT_OF(NEAREST_WALL) | BIT_OF(SECOND_WALL);
    stage->update_name = "corner_update";
}

#define wall_corner_SUMS(S) S(Scalar, wall_weight)
DECLARE_SUMS(wall_corner);

typedef struct {
    Point at;
} wall_corner_Self;

DEVICE_INLINE wall_corner_Self wall_corner_load(const View *view, uint32_t i) {
    const wall_corner_Self self = {view->of[SET_FLUID].point[i]};
    return self;
}

DEVICE_INLINE void wall_corner_pair(const View *view, const wall_corner_Self *self, Neighbors j,
                                    wall_corner_Lanes *sums) {
    sums->wall_weight += pair_with(view, j, FIELD_POINT, self->at).slope;
}

// Of neighbours at the same distance, the one with the lowest id counts as nearer, so that neither
// their order nor rounding matters.
typedef struct {
    real squared;
    uint32_t id;
} Nearness;

DEVICE_INLINE bool takes_nearer(Nearness *nearest, Real3 offset, uint32_t id) {
    const real squared = real3_dot(offset, offset), tie = R(1e-3);
    if (squared > nearest->squared + tie || (squared > nearest->squared - tie && id > nearest->id))
        return false;
    nearest->squared = squared, nearest->id = id;
    return true;
}

// The way from the nearest wall other than `except` to the particle, over h, and that wall's part.
// Part 0 is a body, so it stands for none.
DEVICE_INLINE Quad nearest_wall(const View *view, uint32_t i, real except) {
    const Point at = view->of[SET_FLUID].point[i];
    NeighborSearch search = search_begin(view, FLUID_WALL, i, FIELD_POINT, at, R(0.99 * SUPPORT));
    Nearness nearest = {R(INFINITY), 0};
    Quad found = {0, 0, 0, 0};
    FOR_EACH_FOUND (j, view, search) {
        const real part = (real)read_word(view, j, FIELD_PART);
        const Real3 offset = read_offset(view, j, FIELD_POINT, at);
        if (part == except || !takes_nearer(&nearest, offset, read_word(view, j, FIELD_ID)))
            continue;
        const Quad normal = read_normal(view, j);
        const real height = real3_dot(offset, xyz(normal)) - normal.w;
        found = quad(real3_scale(xyz(normal), real_max(height, R(0.01))), part);
    }
    return found;
}

DEVICE_INLINE void wall_corner_finish(const View *view, uint32_t i, const wall_corner_Sums *sums,
                                      Reductions *reductions) {
    (void)reductions;
    const Arrays *fluid = &view->of[SET_FLUID];
    const Quad none = {0, 0, 0, 0};
    fluid->nearest_wall[i] = sums->wall_weight > 0 ? nearest_wall(view, i, 0) : none;
    fluid->second_wall[i] =
        sums->wall_weight > 0 ? nearest_wall(view, i, fluid->nearest_wall[i].w) : none;
}

// The other wall that the nearest fluid in a corner knows of: its normal, times the share of this
// particle that lies behind it; and its part.
DEVICE_INLINE Quad wall_across_corner(const View *view, uint32_t i) {
    const Point at = view->of[SET_WALL].point[i];
    const real own = (real)view->of[SET_WALL].part[i];
    NeighborSearch search = search_begin(view, WALL_FLUID, i, FIELD_POINT, at, R(0.99 * SUPPORT));
    Nearness nearest = {R(INFINITY), 0};
    Quad found = {0, 0, 0, 0};
    FOR_EACH_FOUND (j, view, search) {
        const Quad first = read_quad(view, j, FIELD_NEAREST_WALL),
                   second = read_quad(view, j, FIELD_SECOND_WALL);
        const Real3 offset = read_offset(view, j, FIELD_POINT, at);
        if (!(second.w > 0) || !takes_nearer(&nearest, offset, read_word(view, j, FIELD_ID)))
            continue;
        const Quad other = first.w == own ? second : first;
        const real height = REAL(sqrt)(real3_dot(xyz(other), xyz(other)));
        const real depth = -real3_dot(offset, xyz(other)) / height - height;
        const real behind = real_clamp(R(0.5) + depth * view->h / view->spacing, 0, 1);
        found = quad(real3_scale(xyz(other), behind / height), other.w);
    }
    return found;
}

// The part of a force on a wall's particle that lies along the other wall's normal, where the rest
// lies along its own. Walls that are almost in line pass on nothing.
DEVICE_INLINE Real3 passed_on(Real3 force, Real3 own, Real3 across) {
    const Real3 other = real3_scale(across, 1 / REAL(sqrt)(real3_dot(across, across) + R(1e-20)));
    const Real3 aside = real3_add_scaled(other, -real3_dot(other, own), own);
    return real3_scale(across,
                       real3_dot(force, aside) / real_max(real3_dot(aside, aside), R(0.05)));
}

#endif
