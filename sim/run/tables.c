#include "sim/run/tables.h"

#include "base/memory.h"

#include <string.h>

static size_t totals_start(const Tables *tables) {
    return 1 + tables->probes.columns;
}

Status tables_prepare(Tables *tables, const Simulation *simulation, Report *report) {
    *tables = (Tables){0};
    TRY(probes_open(&tables->probes, simulation->scene, &simulation->setup, report));
    const size_t split = totals_start(tables), most = split + 1 + MOST_TOTALS;
    TRY(NEW(tables->earlier, most, report));
    TRY(NEW(tables->later, most, report));
    TRY(NEW(tables->row, most, report));
    TRY(NEW(tables->names, most, report));
    tables->names[0] = tables->names[split] = "time";
    for (size_t c = 0; c < tables->probes.columns; c++)
        tables->names[1 + c] = tables->probes.names[c];
    tables->width = split + 1 + totals_names(simulation->scene, tables->names + split + 1);
    tables->files[TABLE_PROBES] =
        (TableFile){.name = PROBES_NAME, .columns = tables->names, .column_count = split};
    tables->files[TABLE_TOTALS] = (TableFile){.name = TOTALS_NAME,
                                              .columns = tables->names + split,
                                              .column_count = tables->width - split};
    return STATUS_OK;
}

Status tables_measure(Tables *tables, Engine *engine, Report *report) {
    if (tables->measured && tables->later[0] == engine->clock.time)
        return STATUS_OK;
    memcpy(tables->earlier, tables->later, tables->width * sizeof *tables->later);
    const size_t split = totals_start(tables);
    tables->later[0] = tables->later[split] = engine->clock.time;
    TRY(probes_measure(&tables->probes, engine, tables->later + 1, report));
    TRY(engine_totals(engine, ALL_BODIES, &tables->totals, report));
    totals_from(engine, &tables->totals, tables->later + split + 1);
    tables->measured = true;
    return STATUS_OK;
}

void tables_make_row(Tables *tables, double time) {
    const size_t split = totals_start(tables);
    const double *earlier = tables->earlier, *later = tables->later;
    const double back = time < later[0] ? (later[0] - time) / (later[0] - earlier[0]) : 0;
    for (size_t c = 0; c < tables->width; c++) {
        const bool counts = c > split && total_is_counted(tables->names[c]);
        if (back == 0 || counts || isnan(earlier[c]) || isnan(later[c]))
            tables->row[c] = back > 0.5 && !counts ? earlier[c] : later[c];
        else
            tables->row[c] = later[c] + back * (earlier[c] - later[c]);
    }
    tables->row[0] = tables->row[split] = time;
    probes_finish_row(&tables->probes, time, tables->row + 1);
}

Status tables_write_row(Tables *tables, Report *report) {
    TRY(table_file_write_row(&tables->files[TABLE_PROBES], tables->row, report));
    return table_file_write_row(&tables->files[TABLE_TOTALS], tables->row + totals_start(tables),
                                report);
}

Status tables_sync(Tables *tables, uint64_t bytes[TABLE_COUNT], Report *report) {
    for (int t = 0; t < TABLE_COUNT; t++) {
        TRY(table_file_sync(&tables->files[t], report));
        bytes[t] = tables->files[t].copy.bytes;
    }
    return STATUS_OK;
}

Status tables_close(Tables *tables, Report *report) {
    const Status probes = table_file_close(&tables->files[TABLE_PROBES], report);
    const Status totals = table_file_close(&tables->files[TABLE_TOTALS], report);
    probes_free(&tables->probes);
    free(tables->earlier);
    free(tables->later);
    free(tables->row);
    free((void *)tables->names);
    *tables = (Tables){0};
    return probes != STATUS_OK ? probes : totals;
}
