#include "sim/scene/signals.h"

#include "base/memory.h"
#include "sim/input/curve_file.h"
#include "sim/scene/shape_file.h"
#include "sim/scene/values.h"

Status signal_complete(const Reading *reading, const Section *section, const Key *key,
                       Signal *signal) {
    const Entry *entry = section_entry(section, key->name);
    if (!entry || !value_names_file(entry->value))
        return STATUS_OK;
    InputFile file;
    Status status = file_fetch(&file, reading, section, key->name);
    if (status == STATUS_OK)
        status = signal_read(&signal->record, &file, key->name, key_quantity(key, reading),
                             reading->report);
    file_release(&file);
    return status;
}

Status signals_complete(const Reading *reading, const Section *section, void *stored,
                        size_t offset) {
    FOR_EACH_KEY (key, section->kind)
        if (key->kind == VALUE_SIGNAL)
            TRY(signal_complete(reading, section, key,
                                (Signal *)((char *)stored + (key->offset - offset))));
    return STATUS_OK;
}

void signals_free(Signal *signals, size_t count) {
    FOR_EACH (signal, signals, count)
        free(signal->record.knots);
}

const Entry *first_signal(const Section *section) {
    FOR_EACH_KEY (key, section->kind)
        if (key->kind == VALUE_SIGNAL && section_entry(section, key->name))
            return section_entry(section, key->name);
    return NULL;
}
