// probes.csv and totals.csv. A row is interpolated between the states on either side of its time.
#ifndef SPUME_SIM_RUN_TABLES_H
#define SPUME_SIM_RUN_TABLES_H

#include "sim/probes/probes.h"
#include "sim/run/simulation.h"
#include "sim/run/table_file.h"

enum { TABLE_PROBES, TABLE_TOTALS, TABLE_COUNT };

typedef struct {
    Probes probes;
    TableFile files[TABLE_COUNT]; // named here, and opened once the folder is ready
    // Each holds the time, the probes, the time again and the totals.
    const char **names;
    double *earlier, *later, *row;
    size_t width;
    Totals totals; // of all bodies, as last measured
    bool measured;
} Tables;

// Whatever this returns, tables_close releases the result.
Status tables_prepare(Tables *tables, const Simulation *simulation, Report *report);
// Measures the present state, unless that is done.
Status tables_measure(Tables *tables, Engine *engine, Report *report);
// `time` lies between the last two states measured.
void tables_make_row(Tables *tables, double time);
Status tables_write_row(Tables *tables, Report *report);
// Makes the files safe on the disk, and gives their sizes.
Status tables_sync(Tables *tables, uint64_t bytes[TABLE_COUNT], Report *report);
Status tables_close(Tables *tables, Report *report);

#endif
