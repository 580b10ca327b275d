// A solid's two passes for scenes with wet soil or rubble. They are the plain ones, except that
// soil which a current carries has no part in its neighbours' sums.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_POROUS_H
#define SPUME_KERNELS_PHYSICS_SOLID_POROUS_H

#include "kernels/physics/solid/strain.h"
#include "kernels/physics/solid/stress.h"

static inline void declare_porous(Stage *stage, const SolverModel *model, const char *name) {
    stage->runs =
        (model->features & POROUS_SOLID_FEATURES) && !(model->features & GENERAL_SOLID_FEATURES);
    stage->name = stage->sums_name = name;
}

// --- The strain pass ---

static inline void porous_solid_strain_declare(Stage *stage, const SolverModel *model) {
    solid_strain_declare(stage, model);
    declare_porous(stage, model, "solid_strain");
}

SHARE_SUMS(porous_solid_strain, solid_strain);

DEVICE_INLINE solid_strain_Self porous_solid_strain_load(const View *view, uint32_t i) {
    solid_strain_Self self = solid_strain_load(view, i);
    self.branches = self.branches && self.bond != SUSPENDED_BOND;
    return self;
}

DEVICE_INLINE void porous_solid_strain_pair(const View *view, const solid_strain_Self *self,
                                            Neighbors j, solid_strain_Lanes *sums) {
    if (j.with == SOLID_WALL) {
        solid_strain_pair(view, self, j, sums);
        return;
    }
    const Pair pair = pair_with(view, j, FIELD_MIDWAY, self->at);
    const SolidMotion other = gather_solid_motion(view, j);
    const wide slope = self->branches
                           ? bonded_slope(view, &pair, j, self->origin, self->bond, other.bond)
                           : pair.slope;
    add_solid_to_fit(sums, unless_either_suspended(self->bond, other.bond, slope), pair.d,
                     wide3_minus(other.velocity, self->velocity), pair.w - self->at.w);
}

DEVICE_INLINE void porous_solid_strain_finish(const View *view, uint32_t i,
                                              const solid_strain_Sums *sums,
                                              Reductions *reductions) {
    (void)reductions;
    if (is_rigid(view, i))
        rigid_drift(view, i);
    else
        strain_by_rate(view, i, sums, 1, POROUS_SOLID_FEATURES);
}

// --- The stress pass ---

static inline void porous_solid_stress_declare(Stage *stage, const SolverModel *model) {
    solid_stress_declare(stage, model);
    declare_porous(stage, model, "solid_stress");
    stage->finish_reads |= BIT_OF(INTERFACE_LOAD) | BIT_OF(FORMER_VELOCITY);
}

SHARE_SUMS(porous_solid_stress, solid_stress);

DEVICE_INLINE solid_stress_Self porous_solid_stress_load(const View *view, uint32_t i) {
    solid_stress_Self self = solid_stress_load(view, i);
    self.branches = self.branches && self.at.w != SUSPENDED_BOND;
    self.features = view->features & POROUS_SOLID_FEATURES;
    return self;
}

DEVICE_INLINE void porous_solid_stress_pair(const View *view, const solid_stress_Self *self,
                                            Neighbors j, solid_stress_Lanes *sums) {
    if (j.with != SOLID_SOLID) {
        solid_stress_pair(view, self, j, sums);
        return;
    }
    const Pair pair = pair_with(view, j, FIELD_POINT, self->at);
    add_tractions(view, self, pair.d,
                  unless_either_suspended(self->at.w, pair.w, traction_slope(view, self, &pair, j)),
                  j, sums);
}

DEVICE_INLINE void porous_solid_stress_finish(const View *view, uint32_t i,
                                              const solid_stress_Sums *sums,
                                              Reductions *reductions) {
    move_solid(view, i, sums, POROUS_SOLID_FEATURES, reductions);
}

#endif
