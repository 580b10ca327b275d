// Arrays pass between the device and the file one at a time, through a `transit` on the host.
#include "sim/run/saved_state.h"

#include "base/memory.h"
#include "sim/run/migration.h"

#include <stdio.h>
#include <string.h>

// Without these there are no particles to go on with.
#define ESSENTIAL_FIELDS                                                                           \
    (BIT_OF(ID) | BIT_OF(PART) | BIT_OF(GROUP) | BIT_OF(POSITION) | BIT_OF(VELOCITY))

static Status misfit(const RecordReader *reader, const char *name, Report *report) {
    return fail(report, STATUS_INPUT, "%s does not fit this scene: its '%s' is %s", reader->path,
                name, slice_named(reader, name).record ? "of another size or type" : "missing");
}

static bool fits(Slice slice, const StateItem *item) {
    return slice.record && strcmp(slice.record->header.type, item->type) == 0 &&
           slice.record->header.bytes == item->count * (slice.stride ? slice.stride : item->bytes);
}

Status item_read(const RecordReader *reader, StateItem item, Report *report) {
    const Slice slice = slice_named(reader, item.name);
    if (!fits(slice, &item))
        return misfit(reader, item.name, report);
    for (size_t k = 0; k < item.count; k++)
        TRY(records_read(reader, slice.record,
                         slice.offset + k * (slice.stride ? slice.stride : item.bytes),
                         (char *)item.data + k * item.stride, item.bytes, report));
    return STATUS_OK;
}

// From its first value to the end of its last.
static size_t span_of(const StateItem *item) {
    return (item->count - 1) * item->stride + item->bytes;
}

static StateItem cuts_item(const Engine *engine, void *cuts) {
    const size_t bytes = engine_cut_numbers(engine) * sizeof(double);
    return (StateItem){"ranks.cuts", "f64", cuts, bytes, 1, bytes, false};
}

static StateItem count_item(SetId set, uint32_t *count) {
    StateItem item = ITEM("", "u32", *count);
    (void)snprintf(item.name, sizeof item.name, "%s.count", set_name(set));
    return item;
}

static Status allocate_transit(void **transit, const Engine *engine, const StateItem *items,
                               size_t count, Report *report) {
    size_t most = MOST_CUBES * sets_before(engine->model.sets, MAX_SETS) * sizeof(CubeDrift);
    most += cuts_item(engine, NULL).bytes;
    FOR_EACH (item, items, count)
        most = span_of(item) > most ? span_of(item) : most;
    for (SetId set = 0; set < SET_COUNT; set++)
        for (Field f = 0; f < FIELD_COUNT; f++) {
            const size_t bytes = engine_field_item(engine, set, f).bytes * engine_held(engine, set);
            most = bytes > most ? bytes : most;
        }
    *transit = allocate(most, 1, report);
    return *transit ? STATUS_OK : STATUS_RESOURCE;
}

// Leaves an item that is on the device in the transit.
static Status bring_to_host(Engine *engine, StateItem *item, void *transit, Report *report) {
    Device *device = engine->state.device;
    if (!item->on_device)
        return STATUS_OK;
    TRY(device->ops->download(device, transit, item->data, span_of(item), report));
    item->data = transit;
    return STATUS_OK;
}

static Status save_item(RecordWriter *writer, Engine *engine, StateItem item, void *transit,
                        Report *report) {
    TRY(bring_to_host(engine, &item, transit, report));
    records_announce(writer, item.name, item.type, item.count * item.bytes);
    for (size_t k = 0; k < item.count; k++)
        records_put(writer, (char *)item.data + k * item.stride, item.bytes);
    return STATUS_OK;
}

static Status save_set(RecordWriter *writer, Engine *engine, SetId set, void *transit,
                       Report *report) {
    const bool leads = ranks_leads(engine->ranks);
    const size_t held = engine_held(engine, set);
    size_t before = 0, total = 0;
    TRY(ranks_place(engine->ranks, held, &before, &total, report));
    uint32_t count = (uint32_t)total;
    if (leads)
        TRY(save_item(writer, engine, count_item(set, &count), transit, report));
    for (Field f = 0; f < FIELD_COUNT; f++) {
        const StateItem item = engine_field_item(engine, set, f);
        if (!*item.name || (field_info(f)->lifetime & DERIVED))
            continue;
        TRY(engine_download_field(engine, set, f, transit, report));
        if (leads)
            records_announce(writer, item.name, item.type, total * item.bytes);
        TRY(ranks_collect(engine->ranks, transit, held * item.bytes, records_put, writer, report));
    }
    return STATUS_OK;
}

static Status save_all(RecordWriter *writer, Engine *engine, const StateItem *items, size_t count,
                       void *transit, Report *report) {
    FOR_EACH (item, items, ranks_leads(engine->ranks) ? count : 0)
        TRY(save_item(writer, engine, *item, transit, report));
    StateItem drifts;
    TRY(engine_drifts_item(engine, &drifts, report));
    if (drifts.bytes > 0 && ranks_leads(engine->ranks))
        TRY(save_item(writer, engine, drifts, transit, report));
    engine_get_cuts(engine, transit);
    if (engine->ranks && ranks_leads(engine->ranks))
        TRY(save_item(writer, engine, cuts_item(engine, transit), NULL, report));
    for (SetId set = 0; set < SET_COUNT; set++)
        if (engine_has(engine, set))
            TRY(save_set(writer, engine, set, transit, report));
    return STATUS_OK;
}

Status state_save(RecordWriter *writer, Engine *engine, const StateItem *items, size_t count,
                  Report *report) {
    TRY(engine_meet_demand(engine, report)); // It needs derived fields, which are not saved.
    void *transit = NULL;
    TRY(allocate_transit(&transit, engine, items, count, report));
    const Status status = save_all(writer, engine, items, count, transit, report);
    free(transit);
    return status;
}

// What the leader finds in the file, for all ranks to know.
typedef struct {
    uint32_t counts[SET_COUNT]; // an early version may hold lost particles after these
    FieldSet fields[SET_COUNT];
    bool has_cuts; // for this number of ranks
} Census;

static Status survey_set(const RecordReader *reader, const Engine *engine, SetId set,
                         Census *census, Report *report) {
    const StateItem count = count_item(set, &census->counts[set]);
    TRY(item_read(reader, count, report));
    if (census->counts[set] > engine->sets[set].in_all &&
        !(engine->model.features & CHANGING_FLUID_FEATURES))
        return misfit(reader, count.name, report);
    for (Field f = 0; f < FIELD_COUNT; f++) {
        const StateItem item = engine_field_item(engine, set, f);
        const Record *record = *item.name ? slice_named(reader, item.name).record : NULL;
        if (record ? strcmp(record->header.type, item.type) != 0 ||
                         record->header.bytes < census->counts[set] * item.bytes
                   : (ESSENTIAL_FIELDS & FIELD_BIT(f)) != 0)
            return misfit(reader, item.name, report);
        census->fields[set] |= record ? FIELD_BIT(f) : 0;
    }
    return STATUS_OK;
}

static Status take_census(const RecordReader *reader, const Engine *engine, Census *census,
                          Report *report) {
    for (SetId set = 0; set < SET_COUNT; set++)
        if (engine_has(engine, set))
            TRY(survey_set(reader, engine, set, census, report));
    const StateItem cuts = cuts_item(engine, NULL);
    census->has_cuts = engine->ranks && fits(slice_named(reader, cuts.name), &cuts);
    return STATUS_OK;
}

static Status load_item(const RecordReader *reader, Engine *engine, StateItem item, void *transit,
                        Report *report) {
    Device *device = engine->state.device;
    void *place = item.data;
    TRY(bring_to_host(engine, &item, transit, report));
    if (ranks_leads(engine->ranks) && slice_named(reader, item.name).record)
        TRY(item_read(reader, item, report));
    TRY(ranks_broadcast(engine->ranks, item.data, span_of(&item), 0, report));
    return item.on_device ? device->ops->upload(device, place, transit, span_of(&item), report)
                          : STATUS_OK;
}

typedef struct {
    const RecordReader *reader;
    const char *name;
    size_t done;
} Cursor;

static Status read_on(void *context, void *piece, size_t bytes, Report *report) {
    Cursor *cursor = context;
    cursor->done += bytes;
    return records_read(cursor->reader, slice_named(cursor->reader, cursor->name).record,
                        cursor->done - bytes, piece, bytes, report);
}

static Status load_fields(const RecordReader *reader, Engine *engine, SetId set, FieldSet fields,
                          void *transit, Report *report) {
    for (Field f = 0; f < FIELD_COUNT; f++) {
        if (!(fields & FIELD_BIT(f)))
            continue;
        const StateItem item = engine_field_item(engine, set, f);
        TRY(ranks_scatter(engine->ranks, transit, item.bytes * engine_held(engine, set), read_on,
                          &(Cursor){reader, item.name, 0}, report));
        TRY(engine_upload_field(engine, set, f, transit, report));
    }
    return STATUS_OK;
}

static Status load_drifts(const RecordReader *reader, Engine *engine, void *transit,
                          Report *report) {
    Device *device = engine->state.device;
    StateItem item;
    TRY(engine_drifts_item(engine, &item, report));
    if (item.bytes == 0)
        return STATUS_OK;
    void *place = item.data;
    item.data = transit;
    if (ranks_leads(engine->ranks))
        TRY(item_read(reader, item, report));
    TRY(ranks_broadcast(engine->ranks, transit, item.bytes, 0, report));
    return device->ops->upload(device, place, transit, item.bytes, report);
}

static Status load_all(const RecordReader *reader, Engine *engine, const Census *census,
                       const StateItem *items, size_t count, void *transit, Report *report) {
    FOR_EACH (item, items, count)
        TRY(load_item(reader, engine, *item, transit, report));
    TRY(load_drifts(reader, engine, transit, report));
    if (census->has_cuts) {
        TRY(load_item(reader, engine, cuts_item(engine, transit), NULL, report));
        engine_set_cuts(engine, transit);
    }
    for (SetId set = 0; set < SET_COUNT; set++)
        TRY(load_fields(reader, engine, set, census->fields[set], transit, report));
    return STATUS_OK;
}

Status state_load(const RecordReader *reader, Engine *engine, const StateItem *items, size_t count,
                  Report *report) {
    const int own = ranks_own(engine->ranks), ranks = ranks_count(engine->ranks);
    Census census = {0};
    if (ranks_leads(engine->ranks))
        TRY(take_census(reader, engine, &census, report));
    TRY(ranks_broadcast(engine->ranks, &census, sizeof census, 0, report));
    // Ranks take equal shares of the particles, and send them on to their owners later.
    for (SetId set = 0; set < SET_COUNT; set++)
        TRY(engine_expect(engine, set,
                          (uint32_t)(partition_start(census.counts[set], own + 1, ranks) -
                                     partition_start(census.counts[set], own, ranks)),
                          report));
    void *transit = NULL;
    TRY(allocate_transit(&transit, engine, items, count, report));
    const Status status = load_all(reader, engine, &census, items, count, transit, report);
    free(transit);
    TRY(status);
    return engine_restore(engine, report);
}
