#include "kernels/driver.h"

const PassInfo *pass_info(Pass pass) {
    static const PassInfo table[PASS_COUNT] = {
#define X(NAME, prefix, kind, sums, reports) {#prefix, kind, sums},
        PASSES(X)
#undef X
    };
    return &table[pass];
}

bool pass_runs(const State *state, Pass pass) {
    const Class kind = pass_info(pass)->kind;
    const bool refines = pass == PASS_REFINED_STRAIN || pass == PASS_REFINED_STRESS;
    if (kind == CLASS_FLUID && refines != ((state->model.features & WITH_REFINED_FLUID) != 0))
        return false;
    const bool wets = pass == PASS_FACE_PRESSURE || pass == PASS_FACE_LOAD;
    if (wets && !(state->model.features & WITH_COUPLING))
        return false;
    if ((wets || kind != CLASS_SOLID) && pass < STEP_PASSES && !state->moves_fluid)
        return false;
    if (pass == PASS_SOLID_CONTACT && !(state->model.features & WITH_CONTACT))
        return false;
    // Solids take no pressure from walls, so for them this pass only moves the walls.
    if (pass == PASS_WALL_PRESSURE && state->in_all[CLASS_FLUID] == 0 &&
        state_has_still_walls(state))
        return false;
    return state->in_all[kind] > 0;
}

FieldSet pass_publishes(const SolverModel *model, Pass pass) {
    const FieldSet point = FIELD_BIT(FIELD_POINT);
    const FieldSet motion = FIELD_BIT(FIELD_VELOCITY) | FIELD_BIT(FIELD_MIDWAY);
    const FieldSet pose = motion | FIELD_BIT(FIELD_NORMAL) | FIELD_BIT(FIELD_BELT);
    const FieldSet reaction =
        FIELD_BIT(FIELD_REBOUND) | (model->viscous ? FIELD_BIT(FIELD_ACCELERATION) : 0);
    switch (pass) {
    case PASS_FLUID_STRAIN:
    case PASS_REFINED_STRAIN:
        return point | FIELD_BIT(FIELD_CORRECTION);
    case PASS_SOLID_STRAIN:
        return point | FIELD_BIT(FIELD_TRACTION_X) | FIELD_BIT(FIELD_TRACTION_Y) |
               FIELD_BIT(FIELD_TRACTION_Z) | FIELD_BIT(FIELD_FACE_NORMAL);
    case PASS_SOLID_CONTACT:
        return FIELD_BIT(FIELD_TOUCH);
    case PASS_WALL_PRESSURE:
        return point | (model->features & WITH_MOVING_WALLS ? pose : 0);
    case PASS_FACE_PRESSURE:
        return FIELD_BIT(FIELD_FACE_POINT);
    case PASS_FLUID_STRESS:
    case PASS_REFINED_STRESS:
        return motion | (model->features & WITH_COUPLING ? reaction : 0);
    case PASS_SOLID_STRESS:
        return motion | FIELD_BIT(FIELD_FACE_VELOCITY);
    default:
        return 0;
    }
}

const Driver *driver_for(const Device *device, bool double_precision) {
#if SPUME_CUDA
    if (device->is_gpu)
        return double_precision ? driver_cuda_double() : driver_cuda_mixed();
#endif
#ifdef __x86_64__
    if (device->isa == ISA_AVX512)
        return double_precision ? driver_avx512_double() : driver_avx512_mixed();
    if (device->isa == ISA_AVX2)
        return double_precision ? driver_avx2_double() : driver_avx2_mixed();
#endif
    (void)device;
    return double_precision ? driver_generic_double() : driver_generic_mixed();
}
