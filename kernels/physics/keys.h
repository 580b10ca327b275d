// How a row of a table of physics declares its keys, which scenes then accept.
//
// It lists them in `name_KEYS(KEY, RULE)`. A key is KEY(name, key, quantity, range, example,
// default, meaning), where one with an example must be given. A rule is RULE(name, key, comparison,
// other key, wording). The quantities are in sim/input/units.h, the ranges in
// sim/scene/sections/key_rows.h.
#ifndef SPUME_KERNELS_PHYSICS_KEYS_H
#define SPUME_KERNELS_PHYSICS_KEYS_H

#include "kernels/data/sets.h"
#include "kernels/data/traits.h"

// Numbers the keys, so that `constants[name_key]` is a key's value.
#define NUMBER_KEYS(name) enum { name##_KEYS(KEY_NUMBER, IGNORED) name##_KEY_COUNT }
#define KEY_NUMBER(name, key, ...) name##_##key,
#define IGNORED(...)

// Where the constants of a fluid's term begin. Each feature from FIRST_TERM_FEATURE up has a place.
#define FIRST_CONSTANT_OF(feature)                                                                 \
    (TERM_CONSTANTS + CONSTANTS_OF_A_TERM * (((feature) > FIRST_TERM_FEATURE) +                    \
                                             ((feature) > 2 * FIRST_TERM_FEATURE) +                \
                                             ((feature) > 4 * FIRST_TERM_FEATURE)))

#endif
