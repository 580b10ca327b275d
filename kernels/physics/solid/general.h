// A solid's two passes for scenes with GENERAL_SOLID_FEATURES. They are compiled apart from the
// plain ones, which then pay nothing for those features.
//
// Two welded particles may fit each other with different gradients. The force on each is still the
// adjoint of both fits, so momentum and energy are conserved.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_GENERAL_H
#define SPUME_KERNELS_PHYSICS_SOLID_GENERAL_H

#include "kernels/physics/solid/lagrangian.h"
#include "kernels/physics/solid/stress.h"
#include "kernels/physics/solid/weld.h"

// What the general passes add to a particle's Self.
typedef struct {
    Point reference;
    real modulus;
    bool is_lagrangian;
    bool is_sound, has_failed; // if it is brittle
} SolidKindSelf;

DEVICE_INLINE SolidKindSelf solid_kind_load(const View *view, uint32_t i) {
    SolidKindSelf self = ZEROED;
    if (view->features & WITH_REFERENCE)
        self.reference = view->of[SET_SOLID].reference[i];
    self.modulus = (real)parameters_of(view, SET_SOLID, i)->weld_modulus;
    self.is_lagrangian = is_lagrangian(view, i);
    self.is_sound = is_sound_brittle(view, i);
    self.has_failed = can_crack(view, i) && !self.is_sound;
    return self;
}

// Whether its welded pairs need more than the plain pass gives a particle without bonds. Most of a
// target does not, and a GPU then runs a loop that has none of the rest.
DEVICE_INLINE bool has_general_pairs(const View *view, bool has_bonds, real growth) {
    return has_bonds || growth > 0 ||
           (view->features & (WITH_UNLIKE_SOLIDS | WITH_REFERENCE | WITH_RINGS));
}

// Of neighbours that are rings. A hyperelastic particle weighs them as they began.
DEVICE_INLINE wide gather_section(const View *view, Neighbors j, const SolidKindSelf *self) {
    return (view->features & WITH_RINGS) && !self->is_lagrangian
               ? gather_real(view, j, FIELD_SUMMED_VOLUME)
               : wide_of(1);
}

static inline void declare_general(Stage *stage, const SolverModel *model, const char *name) {
    stage->runs = (model->features & GENERAL_SOLID_FEATURES) != 0;
    stage->gathers[SET_SOLID] |=
        BIT_OF(REFERENCE) | (model->features & WITH_RINGS ? BIT_OF(SUMMED_VOLUME) : 0);
    if (model->features & (WITH_UNLIKE_SOLIDS | WITH_REFERENCE))
        stage->gathers[SET_SOLID] |= BIT_OF(PART);
    stage->writes |= BIT_OF(DEFORMATION);
    stage->name = stage->sums_name = name;
}

// --- The strain pass ---

static inline void general_solid_strain_declare(Stage *stage, const SolverModel *model) {
    solid_strain_declare(stage, model);
    declare_general(stage, model, "solid_strain");
    if (model->features & WITH_SHOCKS)
        stage->writes |= BIT_OF(TEMPERATURE) | BIT_OF(HYDRODYNAMIC) | BIT_OF(NEW_SMOOTHING);
    stage->gathers[SET_SOLID] |= BIT_OF(SMOOTHING);
}

#define general_solid_strain_SUMS(S) S(Scalar, plain_weight)
EXTEND_SUMS(general_solid_strain, solid_strain);

typedef struct {
    solid_strain_Self common;
    SolidKindSelf kind;
    real hydrodynamic, growth;
    bool branches; // it has general pairs
} general_solid_strain_Self;

DEVICE_INLINE general_solid_strain_Self general_solid_strain_load(const View *view, uint32_t i) {
    general_solid_strain_Self self = {solid_strain_load(view, i), solid_kind_load(view, i),
                                      hydrodynamic_share(view, i),
                                      smoothing_growth(view, i, view->features), false};
    self.branches = has_general_pairs(view, self.common.branches, self.growth);
    return self;
}

DEVICE_INLINE void general_solid_strain_pair(const View *view,
                                             const general_solid_strain_Self *self, Neighbors j,
                                             general_solid_strain_Lanes *sums) {
    const solid_strain_Self *own = &self->common;
    if (j.with == SOLID_WALL) {
        solid_strain_pair(view, own, j, &sums->common);
        return;
    }
    if (j.with == SOLID_SOLID && !self->branches) {
        const Pair pair = pair_with(view, j, FIELD_MIDWAY, own->at);
        const SolidMotion other = gather_solid_motion(view, j);
        add_solid_to_fit(&sums->common, unless_suspended(other.bond, pair.slope), pair.d,
                         wide3_minus(other.velocity, own->velocity), pair.w - own->at.w);
        return;
    }
    if (own->bond == SUSPENDED_BOND)
        return;
    if (j.with == SOLID_OTHER_SOLID && !(self->hydrodynamic > 0))
        return;
    const Pair pair = vapor_pair(view, j, FIELD_MIDWAY, own->at, FIELD_SMOOTHING, self->growth);
    const wide section = gather_section(view, j, &self->kind);
    const SolidMotion other = gather_solid_motion(view, j);
    Wide3 relative = wide3_minus(other.velocity, own->velocity), d = pair.d;
    wide slope = pair.slope;
    if (j.with == SOLID_OTHER_SOLID) {
        add_solid_to_fit(&sums->common, slope * section * self->hydrodynamic, d, relative,
                         wide_of(0));
        return;
    }
    if (self->kind.is_lagrangian) {
        const Reference reference = reference_with(view, j, &pair, self->kind.reference);
        // The displacement at the end of the step.
        relative = wide3_scale(relative, wide_of(R(0.5) * (real)step_of(view, SET_SOLID)));
        accumulate(&relative, wide_of(view->h),
                   wide3(d.x - reference.d.x, d.y - reference.d.y, d.z - reference.d.z));
        d = reference.d, slope = reference.slope;
    } else if (self->kind.is_sound) {
        slope = reference_with(view, j, &pair, self->kind.reference).slope * bond_fade(&pair) *
                (1 - gather_soundness(view, j, other.bond).failed);
    } else if (own->branches) {
        slope = bonded_slope(view, &pair, j, own->origin, own->bond, other.bond);
    }
    slope = unless_suspended(other.bond, slope * section);
    if (view->features & WITH_UNLIKE_SOLIDS) {
        sums->plain_weight += slope;
        slope *= weld_share(GATHER_PARAMETER(view, j, weld_modulus), wide_of(self->kind.modulus));
    }
    add_solid_to_fit(&sums->common, slope, d, relative, pair.w - own->at.w);
}

DEVICE_INLINE void general_solid_strain_finish(const View *view, uint32_t i,
                                               const general_solid_strain_Sums *sums,
                                               Reductions *reductions) {
    (void)reductions;
    if (view->features & WITH_SHOCKS)
        view->of[SET_SOLID].hydrodynamic[i] = hydrodynamic_share(view, i);
    if (view->features & WITH_VARYING_H)
        view->of[SET_SOLID].new_smoothing[i] = 0;
    if (is_rigid(view, i)) {
        rigid_drift(view, i);
        return;
    }
    const bool is_weighted = (view->features & WITH_UNLIKE_SOLIDS) &&
                             !(parameters_of(view, SET_SOLID, i)->traits & GRANULAR);
    const real weight = is_weighted ? weld_weight(sums->common.weight, sums->plain_weight) : 1;
    if (is_lagrangian(view, i)) {
        strain_by_deformation(view, i, &sums->common, weight);
        return;
    }
    const Tensor gradient = strain_by_rate(view, i, &sums->common, weight, ALL_FEATURES);
    if ((view->features & WITH_SURFACE_LOADS) && view->of[SET_SOLID].load_share[i] > 0)
        advance_deformation(view, i, gradient);
}

// --- The stress pass ---

static inline void general_solid_stress_declare(Stage *stage, const SolverModel *model) {
    solid_stress_declare(stage, model);
    declare_general(stage, model, "solid_stress");
    if (model->many_groups[SET_SOLID])
        stage->gathers[SET_SOLID] |= BIT_OF(HYDRODYNAMIC);
    stage->gathers[SET_SOLID] |= BIT_OF(NEW_SMOOTHING);
    stage->writes |= BIT_OF(SMOOTHING);
}

// The sum of the sixteenth powers of the bonds' lengths, which bounds the longest.
#define general_solid_stress_SUMS(S) S(Scalar, bond_lengths)
EXTEND_SUMS(general_solid_stress, solid_stress);

typedef struct {
    solid_stress_Self common;
    SolidKindSelf kind;
    real growth;
    real radius;   // of a ring, over h
    bool branches; // it has general pairs
} general_solid_stress_Self;

DEVICE_INLINE general_solid_stress_Self general_solid_stress_load(const View *view, uint32_t i) {
    general_solid_stress_Self self = {
        solid_stress_load(view, i), solid_kind_load(view, i),
        view->features & WITH_VARYING_H ? view->of[SET_SOLID].new_smoothing[i] : 0, 0, false};
    self.branches = has_general_pairs(view, self.common.branches, self.growth);
    self.common.features = view->features;
    if (view->features & WITH_RINGS) {
        self.common.curvature = view->h / hoop_radius(view, i);
        self.radius = (self.kind.is_lagrangian ? first_radius(view, i)
                                               : (real)view->of[SET_SOLID].position[i].x) /
                      view->h;
        self.common.traction[2].x = self.common.traction[2].y = 0;
    }
    return self;
}

// A hyperelastic solid that folds onto itself is held off by a spring between particles that are
// this near, and began at least this far apart. Both are in spacings.
#define FOLD_CLEARANCE 1.0
#define FOLD_DISTANCE 5.0

typedef struct {
    wide slope;
    Wide3 d;
} Gradient;

// Gives the two sides their own gradients, where either may be hyperelastic.
DEVICE_INLINE void take_references(const View *view, const general_solid_stress_Self *self,
                                   const Pair *pair, Neighbors j, Gradient *own, Gradient *other,
                                   general_solid_stress_Lanes *sums) {
    const Reference reference = reference_with(view, j, pair, self->kind.reference);
    const wide theirs = GATHER_PARAMETER(view, j, is_lagrangian);
    other->slope = theirs * reference.slope + (1 - theirs) * other->slope;
    other->d = wide3_scale(other->d, 1 - theirs);
    accumulate(&other->d, theirs, reference.d);
    if (!self->kind.is_lagrangian)
        return;
    own->slope = reference.slope, own->d = reference.d;
    wide power = where_less(wide_of(0), reference.slope, pair->q_squared);
    power *= power, power *= power;
    sums->bond_lengths += power * power;
    const wide modulus = theirs * R(2 * CONTACT_STIFFNESS) /
                         (GATHER_PARAMETER(view, j, compliance) +
                          (real)parameters_of(view, SET_SOLID, self->common.i)->compliance);
    const wide repulsion = core_repulsion(view, pair, j, modulus, R(FOLD_CLEARANCE));
    accumulate(&sums->common.force,
               -where_less(wide_of(R(FOLD_DISTANCE)), reference.spacings, repulsion), pair->d);
}

// Likewise, where either may be brittle. Sound particles that did not begin side by side meet on
// the same spring.
DEVICE_INLINE void take_cracks(const View *view, const general_solid_stress_Self *self,
                               const Pair *pair, Neighbors j, Gradient *own, Gradient *other,
                               Wide3 *force) {
    const Reference reference = reference_with(view, j, pair, self->kind.reference);
    const Soundness theirs = gather_soundness(view, j, pair->w);
    const wide slope = reference.slope * bond_fade(pair);
    other->slope = (1 - theirs.sound) * other->slope +
                   (self->kind.has_failed ? wide_of(0) : theirs.sound * slope);
    if (!self->kind.is_sound)
        return;
    own->slope = slope * (1 - theirs.failed);
    const wide modulus = theirs.sound * R(2 * CONTACT_STIFFNESS) /
                         (GATHER_PARAMETER(view, j, compliance) +
                          (real)parameters_of(view, SET_SOLID, self->common.i)->compliance);
    const wide repulsion = core_repulsion(view, pair, j, modulus, R(FOLD_CLEARANCE));
    accumulate(force, -where_less(wide_of(R(LAGRANGIAN_SUPPORT)), reference.spacings, repulsion),
               pair->d);
}

DEVICE_INLINE void take_welded(const View *view, const general_solid_stress_Self *self,
                               const Pair *pair, Neighbors j, Gradient *own, Gradient *other,
                               general_solid_stress_Lanes *sums) {
    own->slope = other->slope =
        unless_suspended(pair->w, traction_slope(view, &self->common, pair, j));
    if (view->features & WITH_CRACKS)
        take_cracks(view, self, pair, j, own, other, &sums->common.force);
    if (view->features & WITH_HYPERELASTIC)
        take_references(view, self, pair, j, own, other, sums);
    if (view->features & WITH_UNLIKE_SOLIDS) {
        const wide theirs = GATHER_PARAMETER(view, j, weld_modulus);
        own->slope *= weld_share(theirs, wide_of(self->kind.modulus));
        other->slope *= weld_share(wide_of(self->kind.modulus), theirs);
    }
}

DEVICE_INLINE void add_unlike_row(WideQuad theirs, Quad mine, const Gradient *own,
                                  const Gradient *other, Wide3 *stress, wide *force) {
    stress->x += theirs.v.x * (other->slope * other->d.x) + mine.x * (own->slope * own->d.x);
    stress->y += theirs.v.y * (other->slope * other->d.y) + mine.y * (own->slope * own->d.y);
    stress->z += theirs.v.z * (other->slope * other->d.z) + mine.z * (own->slope * own->d.z);
    *force += mine.w * own->slope - theirs.w * other->slope;
}

DEVICE_INLINE void general_solid_stress_pair(const View *view,
                                             const general_solid_stress_Self *self, Neighbors j,
                                             general_solid_stress_Lanes *sums) {
    const solid_stress_Self *common = &self->common;
    const bool is_welded = j.with == SOLID_SOLID;
    if (is_welded && !self->branches) {
        const Pair pair = pair_with(view, j, FIELD_POINT, common->at);
        add_tractions(view, common, pair.d, unless_suspended(pair.w, pair.slope), j, &sums->common);
        return;
    }
    if (is_welded && common->at.w == SUSPENDED_BOND)
        return;
    const bool fits_differ =
        j.with != SOLID_WALL &&
        (self->growth > 0 || (view->features & (is_welded ? WITH_UNLIKE_SOLIDS | WITH_REFERENCE |
                                                                WITH_RINGS | WITH_WET_SOIL
                                                          : WITH_SHOCKS)));
    if (!fits_differ || !is_welded)
        solid_stress_pair(view, common, j, &sums->common);
    if (!fits_differ)
        return;
    const Pair pair =
        vapor_pair(view, j, FIELD_POINT, common->at, FIELD_NEW_SMOOTHING, self->growth);
    Gradient own = {pair.slope, pair.d}, other = own;
    if (is_welded) {
        take_welded(view, self, &pair, j, &own, &other, sums);
    } else {
        own.slope *= view->of[SET_SOLID].hydrodynamic[common->i];
        other.slope *= gather_real(view, j, FIELD_HYDRODYNAMIC);
    }
    Gradient axial = own;
    if (view->features & WITH_RINGS) {
        const wide section = gather_section(view, j, &self->kind), radius = self->radius + own.d.x;
        const wide side = where_less(wide_of(0), radius, wide_of(2)) - 1;
        own.slope *= section;
        other.slope *= section * side * common->curvature *
                       at_least(wide_abs(radius), R(LEAST_RADIUS) * view->spacing / view->h);
        axial.slope = side * own.slope; // The axial forces of a pair then cancel, images' too.
    }
    solid_stress_Lanes *lanes = &sums->common;
    add_unlike_row(gather_quad(view, j, FIELD_TRACTION_X, 0), common->traction[0], &own, &other,
                   &lanes->stress.row[0], &lanes->force.x);
    add_unlike_row(gather_quad(view, j, FIELD_TRACTION_Y, 0), common->traction[1], &axial, &other,
                   &lanes->stress.row[1], &lanes->force.y);
    const WideQuad third = gather_quad(view, j, FIELD_TRACTION_Z, 0);
    if (view->features & WITH_RINGS) // An image's row has the sign of its radius.
        lanes->force.z += wide_abs(other.slope) * wide3_dot(third.v, other.d) * other.d.x;
    else
        add_unlike_row(third, common->traction[2], &own, &other, &lanes->stress.row[2],
                       &lanes->force.z);
}

DEVICE_INLINE void general_solid_stress_finish(const View *view, uint32_t i,
                                               const general_solid_stress_Sums *sums,
                                               Reductions *reductions) {
    move_solid(view, i, &sums->common, ALL_FEATURES, reductions);
    if (view->features & WITH_VARYING_H)
        keep_smoothing(view, i, reductions);
    if (!(sums->bond_lengths > 0))
        return;
    const real longest = REAL(pow)(sums->bond_lengths, R(1.0 / 16));
    reductions_raise(reductions, MAX_BOND, (float)(longest * view->h));
    if (longest > R(LONGEST_BOND))
        reductions_raise(reductions, MAX_EVENT, EVENT_FAULT);
}

#endif
