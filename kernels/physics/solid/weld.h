// The weld between solids of unlike stiffness. It is Spume's own.
//
// If a stiff particle's fit took in a soft neighbour, the soft one's strain would stress it. That
// locks a sandwich, and shakes a light neighbour faster than the step can follow. So each neighbour
// counts by
//
//     2 G_j / (G_i + G_j)
//
// The stiff side then has a free surface, and the soft side meets it as it would a wall.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_WELD_H
#define SPUME_KERNELS_PHYSICS_SOLID_WELD_H

#include "kernels/physics/pair.h"

DEVICE_INLINE wide weld_share(wide neighbor_modulus, wide modulus) {
    return 2 * neighbor_modulus / (neighbor_modulus + modulus);
}

// The soft side's fit reaches into the stiff one, and so finds too little strain. Its stress counts
// more to make up for that, by this power of what the shares add to its weights. The value is
// calibrated on a layer in shear between two stiff plates.
#define WELD_POWER 3.0

DEVICE_INLINE real weld_weight(real shared_weight, real plain_weight) {
    return shared_weight > plain_weight ? REAL(pow)(shared_weight / plain_weight, R(WELD_POWER))
                                        : 1;
}

#endif
