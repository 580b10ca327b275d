// The fluid's passes as stages: one for each combination of terms that is compiled.
#ifndef SPUME_KERNELS_PHYSICS_FLUID_COMBINATIONS_H
#define SPUME_KERNELS_PHYSICS_FLUID_COMBINATIONS_H

#include "kernels/physics/fluid/passes.h"

#define TERM_PACK(name, needs)                                                                     \
    if (IS_IN(compiled, needs))                                                                    \
        to = name##_pack(&lanes->name, to);
#define TERM_UNPACK(name, needs)                                                                   \
    if (IS_IN(compiled, needs))                                                                    \
        from = name##_unpack(from, &sums->name);
#define TERM_DESCRIBE(name, needs)                                                                 \
    if (IS_IN(compiled, needs))                                                                    \
        info = name##_describe(info);
#define COUNT_PLAIN(name, needs) +(IS_IN(PLAIN_TERMS, needs) ? name##_SUM_COUNT : 0)
#define COUNT_CORRECTED(name, needs) +(IS_IN(CORRECTED_TERMS, needs) ? name##_SUM_COUNT : 0)
#define COUNT_SHEARED(name, needs) +(IS_IN(SHEARED_TERMS, needs) ? name##_SUM_COUNT : 0)
#define COUNT_HEATED(name, needs) +(IS_IN(HEATED_TERMS, needs) ? name##_SUM_COUNT : 0)
#define COUNT_CAPILLARY(name, needs) +(IS_IN(CAPILLARY_TERMS, needs) ? name##_SUM_COUNT : 0)
#define COUNT_COMPRESSIBLE(name, needs) +(IS_IN(COMPRESSIBLE_TERMS, needs) ? name##_SUM_COUNT : 0)
#define COUNT_POROUS(name, needs) +(IS_IN(POROUS_TERMS, needs) ? name##_SUM_COUNT : 0)
#define COUNT_GENERAL(name, needs) +name##_SUM_COUNT

// Makes all that a stage over pairs consists of. Its sums are the force's, and then its terms'.
#define COMPOSE(stage, pass, TERMS, COMBINATION)                                                   \
    typedef pass##_Self stage##_Self;                                                              \
    typedef pass##_Lanes stage##_Lanes;                                                            \
    typedef pass##_Sums stage##_Sums;                                                              \
    static inline void stage##_declare(Stage *declared, const SolverModel *model) {                \
        declared->runs = combination_for(model, pass##_FEATURES) == COMBINATION##_TERMS;           \
        pass##_declare(declared, model, COMBINATION##_TERMS);                                      \
    }                                                                                              \
    DEVICE_INLINE pass##_Self stage##_load(const View *view, uint32_t i) {                         \
        return pass##_load(view, i, COMBINATION##_TERMS);                                          \
    }                                                                                              \
    DEVICE_INLINE void stage##_pair(const View *view, const pass##_Self *self, Neighbors j,        \
                                    pass##_Lanes *sums) {                                          \
        pass##_pair(view, self, j, sums, COMBINATION##_TERMS);                                     \
    }                                                                                              \
    DEVICE_INLINE void stage##_finish(const View *view, uint32_t i, const pass##_Sums *sums,       \
                                      Reductions *reductions) {                                    \
        pass##_finish(view, i, sums, reductions, COMBINATION##_TERMS);                             \
    }                                                                                              \
    DEVICE_INLINE wide *stage##_pack(const pass##_Lanes *lanes, wide *to) {                        \
        const Features compiled = COMBINATION##_TERMS;                                             \
        to = pack_Vector(to, lanes->force);                                                        \
        TERMS(TERM_PACK) return to;                                                                \
    }                                                                                              \
    DEVICE_INLINE const real *stage##_unpack(const real *from, pass##_Sums *sums) {                \
        const Features compiled = COMBINATION##_TERMS;                                             \
        UNPACK_SUM(Vector, force) TERMS(TERM_UNPACK) return from;                                  \
    }                                                                                              \
    static inline SumInfo *stage##_describe(SumInfo *info) {                                       \
        const Features compiled = COMBINATION##_TERMS;                                             \
        DESCRIBE_SUM(Vector, force) TERMS(TERM_DESCRIBE) return info;                              \
    }                                                                                              \
    enum { stage##_SUM_COUNT = REALS_IN(Vector) TERMS(COUNT_##COMBINATION) }

COMPOSE(fluid_strain, strain, STRAIN_TERMS, PLAIN);
COMPOSE(corrected_strain, strain, STRAIN_TERMS, CORRECTED);
COMPOSE(sheared_strain, strain, STRAIN_TERMS, SHEARED);
COMPOSE(heated_strain, strain, STRAIN_TERMS, HEATED);
COMPOSE(capillary_strain, strain, STRAIN_TERMS, CAPILLARY);
COMPOSE(compressible_strain, strain, STRAIN_TERMS, COMPRESSIBLE);
COMPOSE(porous_strain, strain, STRAIN_TERMS, POROUS);
COMPOSE(general_strain, strain, STRAIN_TERMS, GENERAL);
COMPOSE(fluid_stress, stress, STRESS_TERMS, PLAIN);
COMPOSE(corrected_stress, stress, STRESS_TERMS, CORRECTED);
COMPOSE(sheared_stress, stress, STRESS_TERMS, SHEARED);
COMPOSE(capillary_stress, stress, STRESS_TERMS, CAPILLARY);
COMPOSE(compressible_stress, stress, STRESS_TERMS, COMPRESSIBLE);
COMPOSE(porous_stress, stress, STRESS_TERMS, POROUS);
COMPOSE(general_stress, stress, STRESS_TERMS, GENERAL);

#endif
