// probes.csv and totals.csv. A row is interpolated between the states on either side of its time.
#ifndef SPUME_SIM_RUN_TABLES_H
#define SPUME_SIM_RUN_TABLES_H

#include "output/csv.h"
#include "sim/probes/probes.h"
#include "sim/run/simulation.h"

typedef struct {
    Probes probes;
    CsvFile probe_file, total_file;
    // Each holds the time, the probes, the time again and the totals.
    double *earlier, *later, *row;
    size_t width;
    uint64_t measured_step; // of `later`
    bool measured;
} Tables;

// Whatever this returns, tables_close releases the result.
Status tables_open(Tables *tables, const Simulation *simulation, const char *folder,
                   Report *report);
// Measures the present state, unless that is done.
Status tables_measure(Tables *tables, Engine *engine, Report *report);
// `time` lies between the last two states measured.
Status tables_write_row(Tables *tables, double time, Report *report);
Status tables_close(Tables *tables, Report *report);

#endif
