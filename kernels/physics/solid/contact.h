// Penalty contact between solid bodies. Its measure of overlap is Spume's own.
//
// A particle feels how much of its kernel other bodies fill. Beyond what a flat surface one spacing
// away would fill, that gives it a pressure. The fill is smooth along a surface, so bodies slide
// without catching in each other's lattice. Friction is a spring that slips at Coulomb's limit
// (Cundall and Strack 1979).
#ifndef SPUME_KERNELS_PHYSICS_SOLID_CONTACT_H
#define SPUME_KERNELS_PHYSICS_SOLID_CONTACT_H

#include "kernels/physics/rigid/particles.h"
#include "kernels/physics/solid_models/shock.h"

// Over density * c^2 / spacing: half as stiff as the material itself, so it never sets the step.
#define CONTACT_STIFFNESS 0.5
#define FRICTION_STIFFNESS 0.5 // over the contact's, about as a shear modulus is to a normal one
#define CONTACT_CORE 0.5       // spacings within which any two bodies' particles repel

static inline void solid_contact_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_CONTACT;
    stage->gathers[SET_SOLID] =
        BIT_OF(POINT) | BIT_OF(VELOCITY) | BIT_OF(PART) | BIT_OF(SUMMED_VOLUME);
    if (model->features & WITH_RIGID_BONDS)
        stage->gathers[SET_SOLID] |= BIT_OF(ARM_NORMAL);
    stage->writes = BIT_OF(CONTACT_STRESS) | BIT_OF(REST_FILL) | BIT_OF(SPARE_SHEAR) |
                    BIT_OF(BODY_SPRING) | BIT_OF(BODY_CONTACT) | BIT_OF(BODY_LOAD);
    if (model->features & WITH_SHOCKS)
        stage->writes |= BIT_OF(ENERGY) | BIT_OF(HOURGLASS);
    stage->update_name = "contact_update";
}

#define solid_contact_SUMS(S)                                                                      \
    S(Scalar, fill)                                                                                \
    S(Scalar, weight)                                                                              \
    S(Scalar, friction)                                                                            \
    S(Vector, offset)                                                                              \
    S(Vector, slip)                                                                                \
    S(Scalar, compliance)                                                                          \
    S(Scalar, rigid_share) S(Scalar, restitution) S(Scalar, closing) S(Scalar, power)
DECLARE_SUMS(solid_contact);

typedef struct {
    Point at;
    Real3 velocity;
    real friction, restitution;
    bool is_rigid;
    uint32_t i, contact_row;
} solid_contact_Self;

DEVICE_INLINE solid_contact_Self solid_contact_load(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    const BodyParameters *part = parameters_of(view, SET_SOLID, i);
    const solid_contact_Self self = {solid->point[i],      xyz(solid->velocity[i]),
                                     (real)part->friction, (real)part->restitution,
                                     is_rigid(view, i),    i,
                                     part->contact_row};
    return self;
}

// 1, or 0 for the neighbours that a joint or a bond holds in place of contact.
DEVICE_INLINE wide can_touch(const View *view, uint32_t i, Neighbors j, uint32_t contact_row) {
    const wide touches =
        contact_row == 0
            ? wide_of(1)
            : gather_by_part(
                  view, j, view->joints.contacts + (size_t)(contact_row - 1) * view->part_count, 1);
    if (!(view->features & WITH_RIGID_BONDS))
        return touches;
    if (is_rigid(view, i))
        return where_less(wide_of(R(-0.75)), gather_quad(view, j, FIELD_ARM_NORMAL, 0).w, touches);
    return view->of[SET_SOLID].bond_slot[i] > 0 ? 1 - GATHER_PARAMETER(view, j, rigid_share)
                                                : touches;
}

// What turns each side's contact stress into pascals, and the modulus of the two together.
typedef struct {
    wide own, other, both;
} ContactModuli;

// To a deformable body, a rigid one's is in pascals.
DEVICE_INLINE ContactModuli contact_moduli(const View *view, const BodyParameters *part,
                                           Neighbors j) {
    const wide compliance = GATHER_PARAMETER(view, j, compliance);
    const wide both = R(2 * CONTACT_STIFFNESS) / (compliance + (real)part->compliance);
    ContactModuli moduli = {R(0.5) * both, R(0.5) * both, both};
    if (!(view->features & WITH_RIGID))
        return moduli;
    const wide rigid = GATHER_PARAMETER(view, j, rigid_share);
    if (part->is_rigid) {
        moduli.own = wide_of(1);
        moduli.other = rigid + (1 - rigid) * R(CONTACT_STIFFNESS) / compliance;
    } else {
        moduli.own =
            (1 - rigid) * moduli.own + rigid * (real)(CONTACT_STIFFNESS / part->compliance);
        moduli.other = (1 - rigid) * moduli.other + rigid;
    }
    return moduli;
}

DEVICE_INLINE wide contact_weight(const View *view, const Pair *pair, wide touches) {
    const real steepness = view->touching_slope * view->spacing;
    return touches * pair->slope * (1 / (steepness * steepness));
}

// W over h |grad W| / q. A ring that widens fills less, since its cross-section shrinks.
DEVICE_INLINE wide fill_over_slope(const View *view, const Pair *pair) {
    return pair->taper * (1 + 2 * pair->q) * (view->peak / (view->gradient * view->h));
}

DEVICE_INLINE void solid_contact_pair(const View *view, const solid_contact_Self *self, Neighbors j,
                                      solid_contact_Lanes *sums) {
    Pair pair = weighed_pair(view, j, FIELD_POINT, self->at, view->features);
    const wide touches = can_touch(view, self->i, j, self->contact_row);
    sums->fill += touches * pair_weight(&pair);
    pair.slope *= touches;
    sums->weight += pair.slope;
    sums->friction += pair.slope * at_least(GATHER_PARAMETER(view, j, friction), self->friction);
    accumulate(&sums->offset, pair.slope, pair.d);
    const Wide3 slip = wide3_minus(gather_solid_motion(view, j).velocity, self->velocity);
    accumulate(&sums->slip, pair.slope, slip);
    if (view->features & WITH_SHOCKS) {
        const wide closing = -wide3_dot(slip, pair.d);
        sums->closing += pair.slope * closing;
        wide filling = closing;
        if (view->features & WITH_RINGS) {
            const wide radius = (real)view->of[SET_SOLID].position[self->i].x / view->h + pair.d.x;
            const real least = R(LEAST_RADIUS) * view->spacing / view->h;
            filling -= fill_over_slope(view, &pair) * (slip.x + self->velocity.x) * radius /
                       at_least(radius * radius, least * least);
        }
        sums->power += contact_weight(view, &pair, filling) *
                       contact_moduli(view, parameters_of(view, SET_SOLID, self->i), j).own;
    }
    if (!self->is_rigid)
        return;
    sums->compliance += pair.slope * gather_by_part(view, j, view->rigid.compliances, 1);
    sums->rigid_share += pair.slope * GATHER_PARAMETER(view, j, rigid_share);
    sums->restitution +=
        pair.slope * wide_abs(at_least(GATHER_PARAMETER(view, j, restitution), self->restitution));
}

// The other bodies, as a particle feels them.
typedef struct {
    real excess_fill; // negative while they are apart
    Real3 offset;     // their mean, over h
    real distance;    // its length
    real per_weight;
} OtherBodies;

DEVICE_INLINE Quad deformable_contact_stress(const View *view, uint32_t i,
                                             const solid_contact_Sums *sums,
                                             const OtherBodies *other) {
    const real dt = (real)step_of(view, SET_SOLID), pressure = real_max(other->excess_fill, 0);
    const real distance = other->distance;
    const real stiffness = R(FRICTION_STIFFNESS) * view->touching_slope * distance;
    const Real3 stretched = real3_add_scaled(xyz(view->of[SET_SOLID].contact_stress[i]),
                                             stiffness * dt * other->per_weight, sums->slip);
    const Real3 shear = real3_add_scaled(
        stretched, -real3_dot(stretched, other->offset) / (distance * distance), other->offset);
    // As at a wall (boundary/non_penetration.h), the impulse of friction that it has not used stays
    // at hand.
    const real memory = (real)parameters_of(view, SET_SOLID, i)->friction_memory;
    const bool is_near =
        other->excess_fill > -R(STICKING_GAP) * view->touching_slope * view->spacing;
    real *spare = &view->of[SET_SOLID].spare_shear[i];
    const real most = sums->friction * other->per_weight * pressure * distance +
                      (is_near && dt > 0 ? *spare * memory / ((memory + dt) * dt) : 0);
    *spare = real_max(most - REAL(sqrt)(real3_dot(shear, shear)), 0) * dt;
    return quad(real3_within(shear, most), pressure);
}

// The same pressure and shear, but times a modulus, from the springs of rigid/spring.h. Between
// rigid bodies each side has such springs, and so takes half of the stiffness.
DEVICE_INLINE Quad rigid_contact_stress(const View *view, uint32_t i,
                                        const solid_contact_Sums *sums, const OtherBodies *other) {
    const Arrays *solid = &view->of[SET_SOLID];
    const real slope = view->touching_slope;
    const bool meets_rigid = sums->rigid_share * other->per_weight > R(0.5);
    Contact contact;
    contact.overlap = other->excess_fill / slope;
    contact.normal = real3_scale(other->offset, -1 / other->distance);
    contact.relative = real3_scale(sums->slip, other->per_weight);
    contact.friction = sums->friction * other->per_weight;
    contact.restitution = meets_rigid ? sums->restitution * other->per_weight : -1;
    contact.modulus = R(0.5) / ((real)view->rigid.compliances[solid->part[i]] +
                                (meets_rigid ? 1 : R(1 + RELAXING_STIFFNESS)) * sums->compliance *
                                    other->per_weight);
    const ContactPlace place = {
        solid->body_spring + i, solid->body_contact + (size_t)2 * i,
        meets_rigid ? R(2 * DEEPEST_COMPRESSION) : R(INFINITY), rigid_arm(view, i),
        vec3_largest(rigid_body_of(view, i)->sliding) > 0 ? 1 : R(FIXED_MOBILITY)};
    ContactLoad load = ZEROED;
    const Quad spring = press_contact(view, i, &contact, place, &load);
    store_contact_load(solid->body_load + (size_t)2 * i, load);
    return quad(real3_scale(xyz(spring), slope * other->distance), spring.w * slope);
}

// Bodies that meet at near the speed of sound would pass through that spring. So a solid with a
// shock equation adds the viscous pressure rho u^2 of von Neumann and Richtmyer (1950), where u is
// the speed at which they close. The spring fades as the solid's own pressure takes over (see
// hydrodynamic.h), and the contact's work heats it. The values are Spume's own; the plates at 2 to
// 15 km/s in `make validate` test them.
#define IMPACT_VISCOSITY 1.0
#define IMPACT_ONSET 0.1  // spacings of overlap, at which it is whole
#define IMPACT_SIGNAL 4.0 // over u: the step must resolve the impact

// Gives the pressure, as an excess of fill.
DEVICE_INLINE real bear_impact(const View *view, uint32_t i, const solid_contact_Sums *sums,
                               const OtherBodies *other, real elastic) {
    const Arrays *solid = &view->of[SET_SOLID];
    const real per_spacing = view->touching_slope * view->spacing;
    const real closing = real_max(sums->closing * other->per_weight, 0) /
                         real_max(other->distance, R(0.5) * view->spacing / view->h);
    const real mach = closing / (real)parameters_of(view, SET_SOLID, i)->sound_speed;
    const real pressure =
        (1 - hydrodynamic_ramp(solid_pressure(view, i) /
                               (real)parameters_of(view, SET_SOLID, i)->bulk_modulus)) *
            elastic +
        R(IMPACT_VISCOSITY / CONTACT_STIFFNESS) * mach * mach *
            real_min(elastic * R(1 / IMPACT_ONSET), per_spacing);
    solid->energy[i] += (real)step_of(view, SET_SOLID) * view->gradient * sums->power * R(0.5) *
                        (solid->contact_stress[i].w + pressure);
    solid->hourglass[i].w = real_max(solid->hourglass[i].w, R(IMPACT_SIGNAL) * closing);
    return pressure;
}

DEVICE_INLINE void solid_contact_finish(const View *view, uint32_t i,
                                        const solid_contact_Sums *sums, Reductions *reductions) {
    (void)reductions;
    const Arrays *solid = &view->of[SET_SOLID];
    const real fill = view->peak * sums->fill;
    // Bodies that are drawn closer, or around one another, start at rest too.
    if ((real)step_of(view, SET_SOLID) == 0)
        solid->rest_fill[i] = real_max(fill, view->touching_fill);
    OtherBodies other;
    other.excess_fill = fill - solid->rest_fill[i];
    other.per_weight = 1 / (sums->weight + R(1e-20));
    other.offset = real3_scale(sums->offset, other.per_weight);
    other.distance = REAL(sqrt)(real3_dot(other.offset, other.offset)) + R(1e-10);
    Quad stress = is_rigid(view, i) ? rigid_contact_stress(view, i, sums, &other)
                                    : deformable_contact_stress(view, i, sums, &other);
    if ((view->features & WITH_SHOCKS) &&
        parameters_of(view, SET_SOLID, i)->solid_eos != SOLID_EOS_LINEAR)
        stress.w = bear_impact(view, i, sums, &other, stress.w);
    solid->contact_stress[i] = stress;
}

// Grains too few to fill a kernel still meet this spring, once they are nearer than `core`
// spacings.
DEVICE_INLINE wide core_repulsion(const View *view, const Pair *pair, Neighbors j, wide modulus,
                                  real core) {
    const real spacing = view->spacing;
    const wide overlap = where_listed(j, at_least(core * spacing - pair->q * view->h, 0));
    return modulus * overlap * pair->per_q * (1 / (spacing * spacing * view->gradient));
}

// In the stress pass: adds the force of other bodies' particles on particle i.
DEVICE_INLINE void add_contact_force(const View *view, uint32_t i, const Pair *pair, Neighbors j,
                                     Features features, Wide3 *force) {
    const Quad own = view->of[SET_SOLID].contact_stress[i];
    const WideQuad other = gather_quad(view, j, FIELD_CONTACT_STRESS, 0);
    const BodyParameters *part = parameters_of(view, SET_SOLID, i);
    const ContactModuli moduli = contact_moduli(view, part, j);
    wide touches = can_touch(view, i, j, part->contact_row), theirs = moduli.other,
         both = moduli.both;
    if (features & WITH_RINGS) { // The force is the slope of the energy, or the axis would flutter.
        const real curvature = ring_curvature(view, SET_SOLID, i, features);
        const wide radii = wide_abs(1 + curvature * pair->d.x);
        touches *= gather_real(view, j, FIELD_SUMMED_VOLUME);
        theirs *= radii, both *= R(0.5) * (1 + radii);
        force->x += contact_weight(view, pair, touches) * theirs * other.w * curvature *
                    fill_over_slope(view, pair);
    }
    const wide weight = contact_weight(view, pair, touches);
    accumulate(force,
               -weight * (theirs * other.w + moduli.own * own.w) -
                   core_repulsion(view, pair, j, touches * both, R(CONTACT_CORE)),
               pair->d);
    accumulate(force, -weight * theirs, other.v);
    accumulate(force, weight * moduli.own, wide3_of(xyz(own)));
}

#endif
