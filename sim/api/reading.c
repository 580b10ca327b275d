// The present state, for the caller.
#include "base/memory.h"
#include "sim/api/handle.h"
#include "sim/run/state_array.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

double spume_time(const spume_simulation *handle) {
    return handle ? handle->simulation.engine.clock.time : 0;
}

double spume_end_time(const spume_simulation *handle) {
    return handle && handle->loaded ? handle->scene.end_time : 0;
}

uint64_t spume_steps_taken(const spume_simulation *handle) {
    return handle ? handle->simulation.engine.clock.step : 0;
}

int spume_dimensions(const spume_simulation *handle) {
    return handle && handle->loaded ? handle->scene.dimensions : 0;
}

// Empties the caller's result, so that it is defined after any failure.
static Status prepare(spume_simulation *handle, void *result, size_t size, const char *what) {
    if (result)
        memset(result, 0, size);
    if (!handle)
        return STATUS_INPUT;
    return result ? STATUS_OK : fail(&handle->report, STATUS_INPUT, "the %s to fill is NULL", what);
}

// Gives the lost particles their rows back.
static Status spread_by_id(Simulation *simulation, const StateArray *present, double **all,
                           Report *report) {
    const size_t width = (size_t)present->components, count = simulation->engine.first_particles;
    StateArray ids;
    TRY(NEW(*all, count * width, report));
    TRY(simulation_array(simulation, "id", &ids, report));
    for (size_t k = 0; k < count * width; k++)
        (*all)[k] = NAN;
    for (size_t row = 0; row < ids.rows; row++)
        memcpy(*all + (size_t)ids.values[row] * width, present->values + row * width,
               width * sizeof **all);
    free(ids.values);
    return STATUS_OK;
}

static Status read_field(spume_simulation *handle, const char *name, spume_array *array) {
    TRY(prepare(handle, array, sizeof *array, "array"));
    Report *report = &handle->report;
    Simulation *simulation = &handle->simulation;
    if (!name)
        return fail(report, STATUS_INPUT, "the field's name is NULL");
    TRY((Status)spume_start(handle));
    free(handle->field);
    handle->field = NULL;
    StateArray present;
    TRY(simulation_array(simulation, name, &present, report));
    const Engine *engine = &simulation->engine;
    // With openings the ids grow without bound, so only the particles that are present have rows.
    const bool is_by_id =
        strncasecmp(name, "wall", 4) != 0 && !(engine->model.features & CHANGING_FLUID_FEATURES);
    const size_t rows = is_by_id ? engine->first_particles : present.rows;
    if (rows == present.rows) {
        handle->field = present.values;
    } else {
        const Status status = spread_by_id(simulation, &present, &handle->field, report);
        free(present.values);
        TRY(status);
    }
    *array = (spume_array){handle->field, rows, (size_t)present.components};
    return STATUS_OK;
}

spume_status spume_field(spume_simulation *handle, const char *name, spume_array *array) {
    return (spume_status)read_field(handle, name, array);
}

// The names are copies, since a run closes the probes and the caller's row must outlast that.
static Status name_columns(spume_simulation *handle, Report *report) {
    const Probes *probes = &handle->probes;
    free(handle->probe_texts);
    free((void *)handle->probe_names);
    free(handle->probe_values);
    handle->probe_texts = NULL;
    handle->probe_names = NULL;
    handle->probe_values = NULL;
    TRY(NEW(handle->probe_texts, probes->columns, report));
    TRY(NEW(handle->probe_names, probes->columns, report));
    TRY(NEW(handle->probe_values, probes->columns, report));
    for (size_t c = 0; c < probes->columns; c++) {
        (void)snprintf(handle->probe_texts[c], sizeof *handle->probe_texts, "%s", probes->names[c]);
        handle->probe_names[c] = handle->probe_texts[c];
    }
    return STATUS_OK;
}

static Status open_probes(spume_simulation *handle, Report *report) {
    probes_free(&handle->probes);
    handle->has_probes = false;
    TRY(probes_open(&handle->probes, &handle->scene, &handle->simulation.setup, report));
    handle->has_probes = true;
    return STATUS_OK;
}

Status handle_follow_means(spume_simulation *handle) {
    bool has_mean = false;
    FOR_EACH (probe, handle->scene.probes, handle->scene.probe_count)
        has_mean |= probe->is_mean;
    spume_row row;
    return has_mean && !handle->has_probes ? (Status)spume_probes(handle, &row) : STATUS_OK;
}

Status handle_adopt_sums(spume_simulation *handle, const Probes *from) {
    TRY(open_probes(handle, &handle->report));
    for (size_t c = 0; c < from->columns; c++)
        handle->probes.impulses[c] = from->impulses[c];
    handle->probes.last_row = from->last_row;
    handle->probes.summed = from->summed;
    return STATUS_OK;
}

static Status read_probes(spume_simulation *handle, spume_row *row) {
    TRY(prepare(handle, row, sizeof *row, "row"));
    TRY((Status)spume_start(handle));
    if (!handle->has_probes)
        TRY(open_probes(handle, &handle->report));
    TRY(name_columns(handle, &handle->report));
    Run *run = handle_run(handle); // Only one of the two can sum the forces.
    TRY(probes_measure(run ? &run->tables.probes : &handle->probes, &handle->simulation.engine,
                       handle->probe_values, &handle->report));
    probes_finish_row(&handle->probes, handle->simulation.engine.clock.time, handle->probe_values);
    *row = (spume_row){handle->probe_names, handle->probe_values, handle->probes.columns};
    return STATUS_OK;
}

spume_status spume_probes(spume_simulation *handle, spume_row *row) {
    return (spume_status)read_probes(handle, row);
}

static Status read_totals(spume_simulation *handle, spume_row *row) {
    TRY(prepare(handle, row, sizeof *row, "row"));
    Engine *engine = &handle->simulation.engine;
    Totals totals;
    TRY((Status)spume_start(handle));
    TRY(engine_totals(engine, ALL_BODIES, &totals, &handle->report));
    totals_from(engine, &totals, handle->total_values);
    *row = (spume_row){handle->total_names, handle->total_values,
                       totals_names(&handle->scene, handle->total_names)};
    return STATUS_OK;
}

spume_status spume_totals(spume_simulation *handle, spume_row *row) {
    return (spume_status)read_totals(handle, row);
}
