// The engine's state, to and from a checkpoint's records. Of ranks, only the leader has the file.
#ifndef SPUME_SIM_RUN_SAVED_STATE_H
#define SPUME_SIM_RUN_SAVED_STATE_H

#include "kernels/state.h"
#include "output/records.h"

#define ITEM(name, type, value) ((StateItem){name, type, &(value), sizeof(value), false})

// Into the item's data, which is on the host.
Status item_read(const RecordReader *reader, StateItem item, Report *report);

// Both take the particles, beside `items`. The second then restores the engine.
Status state_save(RecordWriter *writer, Engine *engine, const StateItem *items, size_t count,
                  Report *report);
Status state_load(const RecordReader *reader, Engine *engine, const StateItem *items, size_t count,
                  Report *report);

#endif
