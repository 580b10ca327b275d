// The keys of a section that are signals: a number, a formula in t, or a file.
#ifndef SPUME_SIM_SCENE_SIGNALS_H
#define SPUME_SIM_SCENE_SIGNALS_H

#include "sim/scene/keys.h"

// Reads the files that they name into `stored`, which is the section's struct in the scene. That
// struct lies `offset` bytes into SectionValues.
Status signals_complete(const Reading *reading, const Section *section, void *stored,
                        size_t offset);
// Likewise for one key.
Status signal_complete(const Reading *reading, const Section *section, const Key *key,
                       Signal *signal);
void signals_free(Signal *signals, size_t count);

// The first of these keys that the section gives, or NULL.
const Entry *first_signal(const Section *section);

#endif
