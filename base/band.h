// A symmetric band matrix that is positive semidefinite, solved by a block as L D L^T.
#ifndef SPUME_BASE_BAND_H
#define SPUME_BASE_BAND_H

#include "base/block.h"

typedef struct {
    uint32_t rows, width; // the second counts the diagonal
    double *entries;
    // Before the factoring, the least pivot of a row that does not follow from the earlier ones.
    double *least_pivots;
    double *inverse_pivots; // after it; 0 for a row that does
} Band;

// In a column, `below` rows under the diagonal.
HOST_DEVICE_INLINE double *band_entry(const Band *band, uint32_t column, uint32_t below) {
    return band->entries + (size_t)column * band->width + below;
}

// How many rows after row k share its band.
HOST_DEVICE_INLINE uint32_t band_reach(const Band *band, uint32_t k) {
    return (band->rows - k < band->width ? band->rows - k : band->width) - 1;
}

// The columns are left as L D. A row that follows from the earlier ones gets the unknown 0.
HOST_DEVICE_INLINE void band_factor(const Band *band, Block block) {
    const uint32_t across = block.lanes < 12 ? 1 : 12, down = block.lanes / across;
    for (uint32_t k = 0; k < band->rows; k++) {
        const double *column = band_entry(band, k, 0);
        const double inverse = *column > band->least_pivots[k] ? 1 / *column : 0;
        const uint32_t reach = block.lane < across * down ? band_reach(band, k) : 0;
        if (block.lane == 0)
            band->inverse_pivots[k] = inverse;
        for (uint32_t j = 1 + block.lane / across; j <= reach; j += down)
            for (uint32_t i = j + block.lane % across; i <= reach; i += across)
                *band_entry(band, k + j, i - j) -= column[i] * column[j] * inverse;
        block_wait();
    }
}

// Turns the right-hand side into the unknowns.
HOST_DEVICE_INLINE void band_solve(const Band *band, double *values, Block block) {
    for (uint32_t k = 0; k < band->rows; k++) {
        FOR_LANES (i, block, band_reach(band, k))
            values[k + 1 + i] -= *band_entry(band, k, 1 + i) * band->inverse_pivots[k] * values[k];
        block_wait();
    }
    for (uint32_t k = band->rows; k-- > 0;) {
        FOR_LANES (i, block, band_reach(band, band->rows - 1 - k))
            values[k - 1 - i] -=
                *band_entry(band, k - 1 - i, 1 + i) * band->inverse_pivots[k] * values[k];
        block_wait();
    }
    FOR_LANES (k, block, band->rows)
        values[k] *= band->inverse_pivots[k];
    block_wait();
}

#endif
