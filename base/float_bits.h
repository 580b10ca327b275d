// Floats as words in the same order, for the maxima that only integers have.
#ifndef SPUME_BASE_FLOAT_BITS_H
#define SPUME_BASE_FLOAT_BITS_H

#include "base/portable.h"

#include <string.h>

HOST_DEVICE_INLINE float float_of_bits(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

HOST_DEVICE_INLINE uint32_t bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Never 0.
HOST_DEVICE_INLINE uint32_t rising_word(float value) {
    const uint32_t bits = bits_of_float(value);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

HOST_DEVICE_INLINE float float_of_rising(uint32_t word) {
    const uint32_t bits = word >> 31 ? word ^ 1U << 31 : ~word;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
