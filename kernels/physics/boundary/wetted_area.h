// What a body's load lacks because fluid particles do not cover its surface evenly. It is Spume's
// own, and docs/coupling.md has the equations.
//
// The fluid's forces on a body hold its whole standing pressure times the area that the particles
// happen to cover. A body that weighs 2% more than water would feel mostly that. So a body's
// particle leaves out the same terms as the fluid's interior does: see terms/pressure_force.h.
//
// Where a body rests on a wall or on another body, the seam between them is too narrow for
// particles, but real water seeps in. Its pressure there is relayed to and fro across the seam, a
// little further in each step, which solves Laplace's equation between the seam's wet and dry
// edges.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_WETTED_AREA_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_WETTED_AREA_H

#include "kernels/physics/boundary/fluid_boundary.h"
#include "kernels/physics/rigid/contact.h"

// Adds the neighbours' seams, with their pressures carried to the particle. Those that neither
// water nor air has reached yet have no say, so a seam is whole as soon as both sides have met.
DEVICE_INLINE void add_seam(const View *view, Neighbors j, Field field, const Pair *pair,
                            wide weight, Wide3 *sum, wide *weights) {
    const WideQuad seam = gather_quad(view, j, field, 0);
    const wide head = seam.v.y * view->h * wide3_along(pair->d, view->head_gravity);
    accumulate(sum, weight, wide3(seam.v.x - head, seam.v.y, seam.v.z));
    *weights += weight * seam.w;
}

// Water does not rise in a seam above its own level.
DEVICE_INLINE Quad mean_seam(Real3 sum, real weight) {
    const real known = weight + R(1e-4);
    return quad(real3_scale(sum, sum.x > 0 ? 1 / known : 0), weight / known);
}

// --- The wall's side of a seam ---

static inline void wall_seam_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_SEAMS;
    stage->gathers[SET_SOLID] = BIT_OF(INTERFACE_POINT) | BIT_OF(LAST_SEAM);
    stage->writes = BIT_OF(LAST_SEAM);
    stage->update_name = "wall_seam_update";
}

#define wall_seam_SUMS(S) S(Scalar, weight) S(Vector, seam)
DECLARE_SUMS(wall_seam);

typedef struct {
    Point at;
} wall_seam_Self;

DEVICE_INLINE wall_seam_Self wall_seam_load(const View *view, uint32_t i) {
    const wall_seam_Self self = {view->of[SET_WALL].point[i]};
    return self;
}

DEVICE_INLINE void wall_seam_pair(const View *view, const wall_seam_Self *self, Neighbors j,
                                  wall_seam_Lanes *sums) {
    const Pair pair = pair_with(view, j, FIELD_INTERFACE_POINT, self->at);
    add_seam(view, j, FIELD_LAST_SEAM, &pair, pair_weight(&pair), &sums->seam, &sums->weight);
}

DEVICE_INLINE void wall_seam_finish(const View *view, uint32_t i, const wall_seam_Sums *sums,
                                    Reductions *reductions) {
    (void)reductions;
    view->of[SET_WALL].last_seam[i] = mean_seam(sums->seam, sums->weight);
}

// --- The body's side ---

static inline void wetted_area_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_SEAMS;
    stage->gathers[SET_FLUID] = boundary_pressure_gathers(model) | BIT_OF(INTERIOR) |
                                BIT_OF(SQUEEZE) | BIT_OF(SUMMED_VOLUME);
    stage->gathers[SET_SOLID] =
        BIT_OF(INTERFACE_POINT) | BIT_OF(INTERFACE_VELOCITY) | BIT_OF(LAST_SEAM);
    stage->gathers[SET_WALL] = BIT_OF(POINT) | BIT_OF(VELOCITY) | BIT_OF(LAST_SEAM);
    stage->writes = BIT_OF(INTERFACE_LOAD) | BIT_OF(SEAM);
    stage->update_name = "wetted_area_update";
}

// The gradient and the head are over its own body and the fluid. A wall or another body is `across`
// a seam.
#define wetted_area_SUMS(S)                                                                        \
    S(Vector, gradient)                                                                            \
    S(Vector, fluid_gradient)                                                                      \
    S(Vector, head)                                                                                \
    S(Scalar, own)                                                                                 \
    S(Scalar, fluid)                                                                               \
    S(Scalar, squeezed)                                                                            \
    S(Scalar, interior)                                                                            \
    S(Scalar, density)                                                                             \
    S(Scalar, across) S(Vector, across_gradient) S(Scalar, seam_weight) S(Vector, seam)
DECLARE_SUMS(wetted_area);

typedef struct {
    Point at;
    bool branches; // there are several fluids
} wetted_area_Self;

DEVICE_INLINE wetted_area_Self wetted_area_load(const View *view, uint32_t i) {
    const wetted_area_Self self = {view->of[SET_SOLID].interface_point[i], view->many_fluids};
    return self;
}

// Fluid that is squeezed this far, as squeeze.h measures it, has no say in a seam's pressure. If it
// had, it would keep up its own.
#define FIRST_SQUEEZE 0.125

DEVICE_INLINE void wetted_area_pair(const View *view, const wetted_area_Self *self, Neighbors j,
                                    wetted_area_Lanes *sums) {
    const bool is_fluid = j.with == SOLID_FLUID;
    const Pair pair =
        pair_with(view, j, is_fluid ? FIELD_POINT : boundary_field(j.with, FIELD_POINT), self->at);
    const wide fraction = is_fluid ? gather_summed_volume(view, j, view->features)
                                   : gather_boundary_motion(view, j).fraction;
    const wide slope = pair.slope * fraction, weight = pair_weight(&pair) * fraction;
    if (!is_fluid && j.with != SOLID_SOLID) {
        sums->across += weight;
        accumulate(&sums->across_gradient, slope, pair.d);
        add_seam(view, j, FIELD_LAST_SEAM, &pair, weight, &sums->seam, &sums->seam_weight);
        return;
    }
    accumulate(&sums->gradient, slope, pair.d);
    accumulate(&sums->head, slope * wide3_along(pair.d, view->head_gravity), pair.d);
    if (!is_fluid) {
        sums->own += weight;
        return;
    }
    const wide loose =
        weight * at_least(1 - gather_quad(view, j, FIELD_SQUEEZE, 0).w * R(1 / FIRST_SQUEEZE), 0);
    sums->fluid += loose;
    sums->squeezed += weight - loose;
    accumulate(&sums->fluid_gradient, slope, pair.d);
    sums->interior += loose * gather_interior(view, j);
    sums->density += loose * gather_density(view, j, self->branches);
}

// Unless it conducts heat, no list holds a rigid body's own pairs, so the set-up has summed them.
DEVICE_INLINE void add_rigid_pairs(const View *view, uint32_t i, wetted_area_Sums *sums) {
    const Quad *own = view->of[SET_SOLID].own_kernel + (size_t)3 * i;
    const Mat3 *rotation = &rigid_state_of(view, i)->rotation;
    const real six[6] = {own[1].x, own[1].y, own[1].z, own[2].x, own[2].y, own[2].z};
    const Real3 gravity = real3_of(mat3_apply_transposed(rotation, vec3_of(view->head_gravity)));
    const Real3 head = tensor_apply(tensor_of_six(six), gravity);
    sums->gradient =
        real3_add_scaled(sums->gradient, 1, real3_of(mat3_apply(rotation, vec3_of(xyz(own[0])))));
    sums->head = real3_add_scaled(sums->head, 1, real3_of(mat3_apply(rotation, vec3_of(head))));
    sums->own += own[0].w;
}

// N/m3: what the sum over the fluid lacks, if fluid of this pressure and density is all around.
DEVICE_INLINE Real3 lacking_force(const View *view, const wetted_area_Sums *sums, real pressure,
                                  real density) {
    const Real3 weight =
        real3_add_scaled(view->head_gravity, -view->gradient * view->h, sums->head);
    return real3_add_scaled(real3_scale(weight, -density),
                            2 * standing_part(view, pressure) * view->gradient, sums->gradient);
}

DEVICE_INLINE Real3 direction_of(Real3 v) {
    return real3_scale(v, 1 / REAL(sqrt)(real3_dot(v, v) + R(1e-30)));
}

// In a thick body, the kernel's share beyond the body falls towards the inside at over twice this
// rate, in units of 1 / h. In a thin plate, part of that share lies on the side away from the
// fluid.
#define THICK_SLOPE 1.0

// How far all that lies beyond the particle's own body is on the fluid's side.
DEVICE_INLINE real wet_side(const View *view, const wetted_area_Sums *sums, real beyond) {
    const Real3 own = real3_add_scaled(sums->gradient, -1, sums->fluid_gradient);
    const real slope =
        -view->gradient * view->h * real3_dot(own, direction_of(sums->fluid_gradient));
    return real_clamp(slope / (R(THICK_SLOPE) * view->peak * beyond), 0, 1);
}

#define TOUCHING_COVER 0.05 // of the kernel beyond the body, that a wall fills across a seam

// A seam drains where it opens sideways to the air, and not where it merely gapes.
DEVICE_INLINE real open_side(Real3 gradient, Real3 normal) {
    const real along = real3_dot(gradient, normal), size = real3_dot(gradient, gradient);
    return real_clamp(4 * (1 - along * along / (size + R(1e-20))) - R(0.5), 0, 1);
}

DEVICE_INLINE void wetted_area_finish(const View *view, uint32_t i, const wetted_area_Sums *listed,
                                      Reductions *reductions) {
    (void)reductions;
    const Arrays *solid = &view->of[SET_SOLID];
    solid->seam[i] = quad(real3(0, 0, 0), 0);
    if (!(listed->fluid + listed->across > 0) ||
        (parameters_of(view, SET_SOLID, i)->traits & GRANULAR))
        return;
    wetted_area_Sums sums = *listed;
    if (is_rigid(view, i) && solid->group[i] >= FIRST_RIGID_GROUP)
        add_rigid_pairs(view, i, &sums);
    const real fraction = volume_fraction(view, SET_SOLID, i),
               pressure = solid->interface_point[i].w;
    const real beyond = real_max(view->lattice_fill / view->peak - fraction - sums.own, R(1e-4));
    const real per_fluid = 1 / (sums.fluid + R(1e-20));
    const real immersed = view->shifted_share * sums.interior /
                          (sums.fluid + sums.squeezed + R(1e-20)) * wet_side(view, &sums, beyond);
    Real3 force =
        real3_scale(lacking_force(view, &sums, pressure, sums.density * per_fluid), immersed);

    const Real3 normal = direction_of(sums.across_gradient);
    const real air = open_side(sums.gradient, normal) *
                     real_max(beyond - sums.fluid - sums.squeezed - sums.across, 0);
    const Quad seam = mean_seam(
        real3_add_scaled(sums.seam, 1, real3(sums.fluid * pressure, sums.density, sums.fluid)),
        sums.fluid + sums.seam_weight + 4 * air);
    const real touching = real_min(sums.across / (R(TOUCHING_COVER) * beyond), 1);
    force = real3_add_scaled(force,
                             (1 - immersed) * touching *
                                 real3_dot(lacking_force(view, &sums, seam.x, seam.y), normal),
                             normal);
    solid->seam[i] = seam;
    solid->interface_load[i] =
        quad(real3_add_scaled(xyz(solid->interface_load[i]),
                              fraction * cell_volume(view, SET_SOLID, i), force),
             0);
}

#endif
