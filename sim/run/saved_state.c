// Arrays pass between the device and the file one at a time, through a `transit` on the host.
#include "sim/run/saved_state.h"

#include "base/memory.h"

#include <string.h>

#define LISTED_NAME "lists.present"
#define CUTS_NAME "ranks.cuts"

static Status misfit(const RecordReader *reader, const char *name, Report *report) {
    return fail(report, STATUS_INPUT, "%s does not fit this scene: its '%s' is %s", reader->path,
                name, records_find(reader, name) ? "of another size or type" : "missing");
}

// NULL unless it has the item's type and size.
static const Record *record_for(const RecordReader *reader, const StateItem *item) {
    const Record *record = records_find(reader, item->name);
    return record && record->header.bytes == item->bytes &&
                   strcmp(record->header.type, item->type) == 0
               ? record
               : NULL;
}

Status item_read(const RecordReader *reader, StateItem item, Report *report) {
    const Record *record = record_for(reader, &item);
    return record ? records_read(reader, record, 0, item.data, item.bytes, report)
                  : misfit(reader, item.name, report);
}

static Status allocate_transit(void **transit, const Engine *engine, const StateItem *items,
                               size_t count, Report *report) {
    size_t most = engine_cut_numbers(engine) * sizeof(double);
    FOR_EACH (item, items, count)
        most = item->bytes > most ? item->bytes : most;
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        for (Field f = 0; f < FIELD_COUNT; f++) {
            const StateItem item = engine_field_item(engine, kind, f);
            const size_t bytes = *item.name ? item.bytes * engine->state.of[kind].count : 0;
            most = bytes > most ? bytes : most;
        }
    *transit = allocate(most, 1, report);
    return *transit ? STATUS_OK : STATUS_RESOURCE;
}

static Status save_items(RecordWriter *writer, Engine *engine, const StateItem *items, size_t count,
                         void *transit, Report *report) {
    Device *device = engine->state.device;
    FOR_EACH (item, items, count) {
        if (item->on_device)
            TRY(device->ops->download(device, transit, item->data, item->bytes, report));
        records_add(writer, item->name, item->type, item->on_device ? transit : item->data,
                    item->bytes);
    }
    const uint32_t listed[CLASS_COUNT] = {engine_listed(engine, CLASS_FLUID),
                                          engine_listed(engine, CLASS_SOLID),
                                          engine_listed(engine, CLASS_WALL)};
    records_add(writer, LISTED_NAME, "u32", listed, sizeof listed);
    engine_get_cuts(engine, transit);
    if (engine->ranks)
        records_add(writer, CUTS_NAME, "f64", transit, engine_cut_numbers(engine) * sizeof(double));
    return STATUS_OK;
}

static Status save_class(RecordWriter *writer, Engine *engine, Class kind, void *transit,
                         Report *report) {
    const size_t held = engine_held(engine, kind);
    size_t before = 0, total = 0;
    TRY(ranks_place(engine->ranks, held, &before, &total, report));
    for (Field f = 0; f < FIELD_COUNT; f++) {
        const StateItem item = engine_field_item(engine, kind, f);
        if (!*item.name)
            continue;
        TRY(engine_download_field(engine, kind, f, transit, report));
        if (ranks_leads(engine->ranks))
            records_announce(writer, item.name, item.type, total * item.bytes);
        TRY(ranks_collect(engine->ranks, transit, held * item.bytes, records_put, writer, report));
    }
    return STATUS_OK;
}

Status state_save(RecordWriter *writer, Engine *engine, const StateItem *items, size_t count,
                  Report *report) {
    void *transit = NULL;
    Status status = allocate_transit(&transit, engine, items, count, report);
    if (status == STATUS_OK && ranks_leads(engine->ranks))
        status = save_items(writer, engine, items, count, transit, report);
    for (Class kind = 0; kind < CLASS_COUNT && status == STATUS_OK; kind++)
        status = save_class(writer, engine, kind, transit, report);
    free(transit);
    return status;
}

// Of each class: the particles in the file, and how many at their head are in the lists.
typedef struct {
    uint32_t saved[CLASS_COUNT], listed[CLASS_COUNT];
    bool has_cuts; // for this number of ranks
} Census;

static StateItem cuts_item(const Engine *engine, void *cuts) {
    return (StateItem){CUTS_NAME, "f64", cuts, engine_cut_numbers(engine) * sizeof(double), false};
}

static Status take_census(const RecordReader *reader, const Engine *engine, Census *census,
                          Report *report) {
    TRY(item_read(reader, ITEM(LISTED_NAME, "u32", census->listed), report));
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        const StateItem ids = engine_field_item(engine, kind, FIELD_ID);
        const Record *record = *ids.name ? records_find(reader, ids.name) : NULL;
        const uint64_t saved = record ? record->header.bytes / ids.bytes : 0;
        if (saved > engine->state.in_all[kind] || census->listed[kind] > saved)
            return misfit(reader, *ids.name ? ids.name : LISTED_NAME, report);
        census->saved[kind] = (uint32_t)saved;
    }
    const StateItem cuts = cuts_item(engine, NULL);
    census->has_cuts = engine->ranks && record_for(reader, &cuts);
    return STATUS_OK;
}

// Ranks take equal shares of the listed particles, and send them on to their owners later.
static Status expect_particles(Engine *engine, const Census *census, Report *report) {
    const int own = ranks_own(engine->ranks), ranks = ranks_count(engine->ranks);
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        const uint32_t listed = (uint32_t)(share_start(census->listed[kind], own + 1, ranks) -
                                           share_start(census->listed[kind], own, ranks));
        TRY(engine_expect(engine, kind, engine->ranks ? listed : census->saved[kind], listed,
                          report));
    }
    return STATUS_OK;
}

static Status load_item(const RecordReader *reader, Engine *engine, StateItem item, void *transit,
                        Report *report) {
    Device *device = engine->state.device;
    void *place = item.data;
    item.data = item.on_device ? transit : place;
    if (ranks_leads(engine->ranks))
        TRY(item_read(reader, item, report));
    TRY(ranks_broadcast(engine->ranks, item.data, item.bytes, 0, report));
    return item.on_device ? device->ops->upload(device, place, transit, item.bytes, report)
                          : STATUS_OK;
}

typedef struct {
    const RecordReader *reader;
    StateItem item;
    size_t done;
} Cursor;

static Status read_on(void *context, void *piece, size_t bytes, Report *report) {
    Cursor *cursor = context;
    const Record *record = record_for(cursor->reader, &cursor->item);
    if (!record)
        return misfit(cursor->reader, cursor->item.name, report);
    cursor->done += bytes;
    return records_read(cursor->reader, record, cursor->done - bytes, piece, bytes, report);
}

static Status load_class(const RecordReader *reader, Engine *engine, Class kind, uint32_t saved,
                         void *transit, Report *report) {
    for (Field f = 0; f < FIELD_COUNT; f++) {
        Cursor cursor = {reader, engine_field_item(engine, kind, f), 0};
        const size_t own = cursor.item.bytes * engine->state.of[kind].count;
        if (!*cursor.item.name)
            continue;
        cursor.item.bytes *= saved;
        TRY(ranks_hand_out(engine->ranks, transit, own, read_on, &cursor, report));
        TRY(engine_upload_field(engine, kind, f, transit, report));
    }
    return STATUS_OK;
}

static Status load_all(const RecordReader *reader, Engine *engine, const Census *census,
                       const StateItem *items, size_t count, void *transit, Report *report) {
    FOR_EACH (item, items, count)
        TRY(load_item(reader, engine, *item, transit, report));
    if (census->has_cuts) {
        TRY(load_item(reader, engine, cuts_item(engine, transit), NULL, report));
        engine_set_cuts(engine, transit);
    }
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        TRY(load_class(reader, engine, kind, census->saved[kind], transit, report));
    return STATUS_OK;
}

Status state_load(const RecordReader *reader, Engine *engine, const StateItem *items, size_t count,
                  Report *report) {
    Census census = {0};
    if (ranks_leads(engine->ranks))
        TRY(take_census(reader, engine, &census, report));
    TRY(ranks_broadcast(engine->ranks, &census, sizeof census, 0, report));
    TRY(expect_particles(engine, &census, report));
    void *transit = NULL;
    TRY(allocate_transit(&transit, engine, items, count, report));
    const Status status = load_all(reader, engine, &census, items, count, transit, report);
    free(transit);
    TRY(status);
    return engine_restore(engine, report);
}
