// All that a simulation needs to go on from between two steps, as named arrays.
#ifndef SPUME_KERNELS_STATE_H
#define SPUME_KERNELS_STATE_H

#include "kernels/engine.h"

typedef struct {
    char name[48];
    const char *type; // of its elements: see docs/checkpoints.md
    void *data;
    size_t bytes;
    bool on_device;
} StateItem;

enum { MOST_STATE_ITEMS = 24 };

// What is not per particle; gives their number. They depend on neither the back end, the layout nor
// the number of ranks.
size_t engine_state_items(Engine *engine, StateItem items[MOST_STATE_ITEMS]);
// An array of a class, with the bytes of one particle. Its name is empty if the scene has none.
StateItem engine_field_item(const Engine *engine, Class kind, Field field);

// An axis and a coordinate for each zone of the ranks' division, which is not needed to go on.
size_t engine_cut_numbers(const Engine *engine);
void engine_get_cuts(const Engine *engine, double *cuts);
// Passes over those that make no sense.
void engine_set_cuts(Engine *engine, const double *cuts);

// Prepares to take `count` particles of a class, in place of those that it has. The first `listed`
// of them were not lost at the last list build.
Status engine_expect(Engine *engine, Class kind, uint32_t count, uint32_t listed, Report *report);
Status engine_upload_field(Engine *engine, Class kind, Field field, const void *from,
                           Report *report);

// Once the items and the fields are filled in, builds the very lists that the saved engine had, in
// place of engine_start.
Status engine_restore(Engine *engine, Report *report);

#endif
