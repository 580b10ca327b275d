// The layout of the reference: no lists, and every particle is tried. It also catches a stage that
// reads what it does not declare, which on several ranks would be a stale halo.
#ifndef SPUME_KERNELS_ACCESS_ALL_PAIRS_H
#define SPUME_KERNELS_ACCESS_ALL_PAIRS_H

#include "kernels/access/indexed.h"
#include "kernels/data/stage.h"

// Fixed point wraps, so the positions first rule out what is further than this many supports.
#define NEARBY_SUPPORTS 2

// The physics is handed its `view`.
typedef struct {
    View view;
    const State *state;
    const Stage *stage;
    FieldSet *undeclared; // for each set; of this thread
} AllPairsView;

DEVICE_INLINE const void *array_of(const View *view, Interaction with, Field field) {
    const AllPairsView *all = (const AllPairsView *)view;
    const SetId set = interaction_info(with).other;
    all->undeclared[set] |= FIELD_BIT(field) & ~all->stage->gathers[set];
    return view->of[set].field[field];
}

// Unlike space_nearest, in any rounding mode.
static inline Vec3 nearest_image(const Space *space, Vec3 apart) {
    for (int a = 0; a < 3; a++)
        if (space->periodic[a]) {
            const double x = vec3_get(apart, a), period = vec3_get(space->period, a);
            apart = vec3_with(apart, a, x - period * floor(x / period + 0.5));
        }
    return apart;
}

// Gives the first particle from `j` on that may be a neighbour of particle i, or UINT32_MAX. A
// particle's own group may be absent by now, so the groups are those of the parts.
static inline uint32_t next_candidate(const View *view, Interaction with, uint32_t i, uint32_t j) {
    const SolverModel *model = &((const AllPairsView *)view)->state->model;
    const InteractionInfo info = interaction_info(with);
    const Arrays *own = &view->of[info.set], *other = &view->of[info.other];
    const uint32_t group = view->parts[own->part[i]].group;
    const double nearby = NEARBY_SUPPORTS * view->clock->reach;
    if (!has_features(model->features, info.needs) ||
        (info.pairing == PAIRS_SAME_GROUP && group >= FIRST_RIGID_GROUP))
        return UINT32_MAX;
    for (; j < other->present; j++) {
        const Vec3 apart =
            nearest_image(&model->space, vec3_sub(other->position[j], own->position[i]));
        if (vec3_dot(apart, apart) > nearby * nearby || (own == other && i == j))
            continue;
        const uint32_t theirs =
            image_group(&view->parts[other->part[j]], other->image ? other->image[j] : 0);
        if (info.pairing == PAIRS_ANY || (theirs == group) == (info.pairing == PAIRS_SAME_GROUP))
            return j;
    }
    return UINT32_MAX;
}

typedef struct {
    Interaction with;
    Field field;
    Point from;
    real reach;
    uint32_t i, next;
} NeighborSearch;

DEVICE_INLINE NeighborSearch search_begin(const View *view, Interaction with, uint32_t i,
                                          Field field, Point from, real reach) {
    (void)view;
    return (NeighborSearch){with, field, from, reach, i, 0};
}

// All are in one batch.
DEVICE_INLINE bool search_next_batch(const View *view, const NeighborSearch *search) {
    (void)view;
    return search->next != UINT32_MAX;
}

DEVICE_INLINE bool search_next(const View *view, NeighborSearch *search, Neighbor *found) {
    for (;;) {
        const Neighbor j = {next_candidate(view, search->with, search->i, search->next),
                            search->with};
        search->next = j.index == UINT32_MAX ? UINT32_MAX : j.index + 1;
        if (j.index == UINT32_MAX)
            return false;
        const Real3 d = read_offset(view, j, search->field, search->from);
        if (real3_dot(d, d) < search->reach * search->reach) {
            *found = j;
            return true;
        }
    }
}

#endif
