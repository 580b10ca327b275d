// A fluid particle names the face that it rebounds from by that face's place in its own rank. For
// the face's rank, the name is turned into an address, which is the same everywhere, and back.
#ifndef SPUME_KERNELS_SHARE_TAGS_H
#define SPUME_KERNELS_SHARE_TAGS_H

#include "kernels/physics/guard.h"

#define NO_ADDRESS UINT32_MAX

PAIR void retag_particle(const View *view, const Retagging *retagging, uint32_t k) {
    const uint32_t i = retagging->rows.index[k];
    Quad *rebound = &view->of[CLASS_FLUID].rebound[i];
    if (retagging->has_arrived) {
        const uint32_t aim = retagging->aims[i], place = aim - retagging->first_address;
        const bool is_here = aim != NO_ADDRESS && place < view->of[CLASS_SOLID].present;
        rebound->w = is_here ? face_tag(place) : -1;
        return;
    }
    retagging->aims[i] = NO_ADDRESS;
    if (rebound->x == 0 && rebound->y == 0 && rebound->z == 0)
        return;
    const Row row = row_of(view, CLASS_FLUID, i);
    for (uint32_t n = row.edge[SEGMENT_ACROSS]; n < row.edge[SEGMENT_ACROSS + 1]; n++)
        if (face_tag(row.index[n]) == rebound->w)
            retagging->aims[i] = retagging->addresses[row.index[n]];
}

#endif
