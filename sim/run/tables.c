#include "sim/run/tables.h"

#include "base/memory.h"

#include <string.h>

static size_t totals_start(const Tables *tables) {
    return 1 + tables->probes.columns;
}

static Status open_files(Tables *tables, int dimensions, const char *folder, const char **names,
                         Report *report) {
    const size_t split = totals_start(tables);
    names[0] = names[split] = "time";
    for (size_t c = 0; c < tables->probes.columns; c++)
        names[1 + c] = tables->probes.names[c];
    tables->width = split + 1 + totals_names(dimensions, names + split + 1);
    char path[PATH_SIZE];
    TRY(path_join(path, folder, "probes.csv", report));
    TRY(csv_open(&tables->probe_file, path, names, split, report));
    TRY(path_join(path, folder, "totals.csv", report));
    return csv_open(&tables->total_file, path, names + split, tables->width - split, report);
}

Status tables_open(Tables *tables, const Simulation *simulation, const char *folder,
                   Report *report) {
    *tables = (Tables){0};
    TRY(probes_open(&tables->probes, simulation->scene, &simulation->setup, report));
    const size_t most = totals_start(tables) + 1 + MOST_TOTALS;
    TRY(NEW(tables->earlier, most, report));
    TRY(NEW(tables->later, most, report));
    TRY(NEW(tables->row, most, report));
    const char **names = NULL;
    TRY(NEW(names, most, report));
    const Status status = open_files(tables, simulation->scene->dimensions, folder, names, report);
    free((void *)names);
    return status;
}

Status tables_measure(Tables *tables, Engine *engine, Report *report) {
    if (tables->measured && tables->measured_step == engine->clock.step)
        return STATUS_OK;
    memcpy(tables->earlier, tables->later, tables->width * sizeof *tables->later);
    const size_t split = totals_start(tables);
    tables->later[0] = tables->later[split] = engine->clock.time;
    TRY(probes_measure(&tables->probes, engine, tables->later + 1, report));
    TRY(totals_measure(engine, tables->later + split + 1, report));
    tables->measured = true;
    tables->measured_step = engine->clock.step;
    return STATUS_OK;
}

Status tables_write_row(Tables *tables, double time, Report *report) {
    const size_t split = totals_start(tables);
    const double *earlier = tables->earlier, *later = tables->later;
    const double back = time < later[0] ? (later[0] - time) / (later[0] - earlier[0]) : 0;
    for (size_t c = 0; c < tables->width; c++) {
        const bool counts = c > split && c <= split + TOTALS_THAT_COUNT;
        if (back == 0 || counts || isnan(earlier[c]) || isnan(later[c]))
            tables->row[c] = back > 0.5 && !counts ? earlier[c] : later[c];
        else
            tables->row[c] = later[c] + back * (earlier[c] - later[c]);
    }
    tables->row[0] = tables->row[split] = time;
    TRY(csv_write_row(&tables->probe_file, tables->row, report));
    return csv_write_row(&tables->total_file, tables->row + split, report);
}

Status tables_close(Tables *tables, Report *report) {
    const Status probes = csv_close(&tables->probe_file, report);
    const Status totals = csv_close(&tables->total_file, report);
    probes_free(&tables->probes);
    free(tables->earlier);
    free(tables->later);
    free(tables->row);
    *tables = (Tables){0};
    return probes != STATUS_OK ? probes : totals;
}
