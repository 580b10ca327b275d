// The keys of a [wall] that make it a wave paddle, and their rules.
#ifndef SPUME_SIM_SCENE_SECTIONS_PADDLE_KEYS_H
#define SPUME_SIM_SCENE_SECTIONS_PADDLE_KEYS_H

#include "sim/scene/keys.h"

extern const Key paddle_keys[];

ScenePaddle paddle_defaults(void);
// The first of those keys that the section has, or NULL.
const Entry *paddle_entry(const Section *section);
// After the wall's own motion has been read.
Status paddle_complete(const Reading *reading, const Section *section, ScenePaddle *paddle,
                       Motion *motion);

#endif
