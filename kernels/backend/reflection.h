// Copies of particles within their set: images in mirrors, or plain ones.
#ifndef SPUME_KERNELS_BACKEND_REFLECTION_H
#define SPUME_KERNELS_BACKEND_REFLECTION_H

#include "kernels/data/model.h"

typedef enum {
    REFLECT_NUMBERS,  // some change their signs
    REFLECT_POSITION, // three doubles
    REFLECT_POINT,    // three fixed-point coordinates, and a real
    REFLECT_REFERENCE,
    REFLECT_ID,
    REFLECT_GROUP,
} ReflectionRule;

typedef struct {
    void *data;
    uint8_t rule, words; // the second of 32 bits, for a particle
    uint8_t words_in_number;
    uint16_t odd[3]; // for each mirror: a bit for each number whose sign it changes
} ReflectedColumn;

// Particle sources[k] is copied to places[k].
typedef struct {
    ReflectedColumn columns[MAX_COLUMNS];
    uint32_t column_count, count;
    const uint32_t *sources, *places;
    const uint32_t *image; // each place's mirrors; NULL for plain copies
    const uint32_t *part;
    const BodyParameters *parts;
    Mirrors mirrors;
    uint64_t twice[2][3]; // their places doubled, as 64-bit fractions of a Point's two ranges
} Reflection;

HOST_DEVICE_INLINE void reflect_coordinates(const ReflectedColumn *column, const uint64_t *twice,
                                            uint32_t mask, uint32_t *words) {
    for (int a = 0; a < 3; a++) {
        if (!(mask >> a & 1))
            continue;
        if (column->words_in_number == 1) {
            words[a] = (uint32_t)(twice[a] >> 32) - words[a];
            continue;
        }
        uint32_t *two = words + (size_t)2 * (size_t)a;
        const uint64_t image = twice[a] - ((uint64_t)two[1] << 32 | two[0]);
        two[0] = (uint32_t)image, two[1] = (uint32_t)(image >> 32);
    }
}

// A number's sign is the top bit of its last word.
HOST_DEVICE_INLINE void reflect_item(const Reflection *reflection, const ReflectedColumn *column,
                                     uint32_t k) {
    const uint32_t source = reflection->sources[k], place = reflection->places[k];
    const uint32_t mask = reflection->image ? reflection->image[place] : 0;
    const uint32_t *from = (const uint32_t *)column->data + (size_t)source * column->words;
    uint32_t *to = (uint32_t *)column->data + (size_t)place * column->words;
    if (column->rule == REFLECT_POSITION) {
        *(Vec3 *)to = mirrored_point(&reflection->mirrors, *(const Vec3 *)from, mask);
        return;
    }
    for (uint32_t w = 0; w < column->words; w++)
        to[w] = from[w];
    uint32_t odd = 0;
    for (int a = 0; a < 3; a++)
        odd ^= mask >> a & 1 ? column->odd[a] : 0;
    for (uint32_t n = 1; odd; n++, odd >>= 1)
        to[n * column->words_in_number - 1] ^= odd << 31;
    if (column->rule == REFLECT_POINT || column->rule == REFLECT_REFERENCE)
        reflect_coordinates(column, reflection->twice[column->rule == REFLECT_REFERENCE], mask, to);
    if (column->rule == REFLECT_ID)
        *to ^= mask << FIRST_IMAGE_BIT;
    if (column->rule == REFLECT_GROUP && *to != GROUP_ABSENT)
        *to = image_group(&reflection->parts[reflection->part[source]], mask);
}

#endif
