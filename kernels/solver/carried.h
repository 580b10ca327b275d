// All that a simulation needs to go on from between two steps, as named arrays.
#ifndef SPUME_KERNELS_SOLVER_CARRIED_H
#define SPUME_KERNELS_SOLVER_CARRIED_H

#include "kernels/solver/engine.h"

// `count` values of `bytes` each, which lie `stride` apart, as one member of many structs does.
typedef struct {
    char name[48];
    const char *type; // of its numbers: see docs/checkpoints.md
    void *data;
    size_t bytes, count, stride;
    bool on_device;
} StateItem;

enum { MOST_STATE_ITEMS = 112 };

// What is not per particle; gives their number. They depend on neither the back end, the layout nor
// the number of ranks.
size_t engine_state_items(Engine *engine, StateItem items[MOST_STATE_ITEMS]);
// The local skin's drifts, for which it makes room. Their size, perhaps 0, follows from those
// items.
Status engine_drifts_item(Engine *engine, StateItem *item, Report *report);
// An array of a set, with the bytes of one particle. Its name is empty if the scene has none.
StateItem engine_field_item(const Engine *engine, SetId set, Field field);

// An axis and a coordinate for each zone of the ranks' division, which is not needed to go on.
size_t engine_cut_numbers(const Engine *engine);
void engine_get_cuts(const Engine *engine, double *cuts);
// Passes over those that make no sense.
void engine_set_cuts(Engine *engine, const double *cuts);

// Prepares to take `count` particles of a set, in place of those that it has. They start as zeroes.
Status engine_expect(Engine *engine, SetId set, uint32_t count, Report *report);
Status engine_upload_field(Engine *engine, SetId set, Field field, const void *from,
                           Report *report);

// Once the items and the fields are filled in, builds the very lists that the saved engine had, in
// place of engine_start.
Status engine_restore(Engine *engine, Report *report);

#endif
