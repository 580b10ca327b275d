#include "sim/study/probe_table.h"

#include "base/memory.h"
#include "sim/input/text.h"

#include <string.h>

static Status take_header(ProbeTable *table, char *line, const char *path, Report *report) {
    size_t commas = 0;
    for (const char *next = line; (next = strchr(next, ',')); next++)
        commas++;
    if (strcmp(text_split(&line, ','), "time") != 0)
        return fail(report, STATUS_INPUT,
                    "%s is not as the run wrote it; .spume/ in its folder has a copy", path);
    TRY(NEW(table->names, commas, report));
    TRY(NEW(table->columns, commas, report));
    while (table->count < commas)
        table->names[table->count++] = text_split(&line, ',');
    return STATUS_OK;
}

static Status take_row(ProbeTable *table, char *line, Origin origin, Report *report) {
    CurvePoint point;
    bool is_whole = text_is_number(text_split(&line, ','), &point.x);
    for (size_t c = 0; c < table->count && is_whole; c++) {
        const char *cell = text_split(&line, ',');
        is_whole = cell != NULL;
        if (!cell || !text_is_number(cell, &point.y) || !isfinite(point.y))
            point.y = NAN;
        TRY(history_add(&table->columns[c], point, report));
    }
    return is_whole && !line
               ? STATUS_OK
               : fail_at(report, origin,
                         "this row is not as the run wrote it; .spume/ in its folder has a copy");
}

// A row that is still being written has no line end.
Status probe_table_read(ProbeTable *table, const char *folder, Report *report) {
    char path[PATH_SIZE];
    Bytes bytes;
    *table = (ProbeTable){0};
    TRY(description_read(&table->description, folder, report));
    TRY(path_join(path, folder, "probes.csv", report));
    Status status = bytes_read(&bytes, path, MOST_DATA_BYTES, report);
    table->text = bytes.data;
    Origin origin = {.path = path, .line = 1};
    for (char *line = bytes.data, *end; status == STATUS_OK && (end = strchr(line, '\n'));
         line = end + 1, origin.line++) {
        line[strcspn(line, "\r\n")] = '\0';
        status = origin.line == 1 ? take_header(table, line, path, report)
                                  : take_row(table, line, origin, report);
    }
    return status;
}

const History *probe_table_column(const ProbeTable *table, const char *name) {
    for (size_t c = 0; c < table->count; c++)
        if (strcmp(table->names[c], name) == 0)
            return &table->columns[c];
    return NULL;
}

void probe_table_free(ProbeTable *table) {
    FOR_EACH (column, table->columns, table->count)
        free(column->points);
    free(table->columns);
    free((void *)table->names);
    free(table->text);
    description_free(&table->description);
    *table = (ProbeTable){0};
}

static bool selects(const char *probe, const char *column) {
    const size_t length = strcspn(probe, "=");
    return strncmp(probe, column, length) == 0 &&
           (!column[length] || (column[length] == '.' && !probe[length]));
}

const char *selection_heading(const ProbeSelection *selection, const char *column) {
    FOR_EACH (probe, selection->probes, selection->probe_count)
        if (selects(*probe, column))
            return strchr(*probe, '=') ? strchr(*probe, '=') + 1 : column;
    return selection->probe_count == 0 ? column : NULL;
}

Status selection_check(const ProbeSelection *selection, const char *const *columns, size_t count,
                       Report *report) {
    FOR_EACH (probe, selection->probes, selection->probe_count) {
        WordList known = {0};
        bool is_found = false;
        FOR_EACH (column, columns, count) {
            word_list_add(&known, *column);
            is_found |= selects(*probe, *column);
        }
        if (!is_found)
            return fail(report, STATUS_INPUT, "there is no probe or column '%.*s'; there are: %s",
                        (int)strcspn(*probe, "="), *probe, count ? known.text : "none");
    }
    return STATUS_OK;
}
