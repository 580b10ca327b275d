#include "sim/scene/motion_file.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { COLUMN_TIME = MOTION_CHANNELS, MAX_COLUMNS };

const char *const motion_channel_names[MOTION_CHANNELS] = {"move_x", "move_y", "move_z", "turn"};

typedef struct {
    char separator;
    int column[MAX_COLUMNS]; // a channel, or COLUMN_TIME
    int column_count;
    Origin origin;
    Report *report;
} Table;

static const char *column_name(int column) {
    return column == COLUMN_TIME ? "time" : motion_channel_names[column];
}

static Status read_header(Table *table, char *line, int dimensions) {
    const char *expected = dimensions == 3 ? "time and any of move_x, move_y, move_z, turn"
                                           : "time and any of move_x, move_y, turn";
    const char *separator = strpbrk(line, ",;");
    table->separator = *(separator ? separator : "\t");
    bool seen[MAX_COLUMNS] = {false};
    while (line) {
        const char *name = text_lower(text_unquote(text_split(&line, table->separator)));
        int column = 0;
        while (column < MAX_COLUMNS && strcmp(name, column_name(column)) != 0)
            column++;
        if (column == MAX_COLUMNS || (column == MOTION_Z && dimensions == 2))
            return fail_at(
                table->report, table->origin,
                "unknown column '%.60s'; the first row must name %s, with commas between", name,
                expected);
        if (seen[column])
            return fail_at(table->report, table->origin, "the column '%s' appears twice; keep one",
                           name);
        seen[column] = true;
        table->column[table->column_count++] = column;
    }
    if (!seen[COLUMN_TIME] || table->column_count < 2)
        return fail_at(table->report, table->origin,
                       "a column is missing; the first row must name %s", expected);
    return STATUS_OK;
}

static Status read_row(const Table *table, char *line, MotionRow *row) {
    int count = 0;
    for (; line && count < table->column_count; count++) {
        const int column = table->column[count];
        const char *cell = text_unquote(text_split(&line, table->separator)), *rest = cell;
        double *value = column == COLUMN_TIME ? &row->time : &row->value[column];
        if (!text_take_number(&rest, value) || *rest)
            return fail_at(table->report, table->origin, "%s is '%.40s'; %s", column_name(column),
                           cell, text_number_advice(cell));
    }
    if (line || count < table->column_count)
        return fail_at(table->report, table->origin,
                       "this row has too %s cells; give %d, as in the header, and write decimals "
                       "with a point",
                       line ? "many" : "few", table->column_count);
    return STATUS_OK;
}

static Status append_row(const Table *table, char *line, Motion *motion) {
    const uint32_t count = motion->record_rows;
    MotionRow row = {0};
    TRY(read_row(table, line, &row));
    if (count > 0 && row.time <= motion->record[count - 1].time)
        return fail_at(table->report, table->origin,
                       "time %.12g follows %.12g; time must rise from row to row", row.time,
                       motion->record[count - 1].time);
    // The record is full whenever its length is a power of two.
    if ((count & (count - 1)) == 0) {
        MotionRow *grown =
            reallocate(motion->record, count ? 2 * (size_t)count : 1, sizeof row, table->report);
        if (!grown)
            return STATUS_RESOURCE;
        motion->record = grown;
    }
    motion->record[motion->record_rows++] = row;
    return STATUS_OK;
}

static Status read_table(Motion *motion, const char *path, char *text, int dimensions,
                         Report *report) {
    Table table = {.origin.path = path, .report = report};
    while (text) {
        char *line = text_split(&text, '\n');
        table.origin.line++;
        // Empty cells at the end of a row are a spreadsheet's padding.
        size_t length = strlen(line);
        while (length > 0 && strchr(" \t,;", line[length - 1]))
            line[--length] = '\0';
        // Below the header, # begins a spreadsheet's error value and not a comment.
        if (length == 0 || (*line == '#' && table.column_count == 0))
            continue;
        TRY(table.column_count ? append_row(&table, line, motion)
                               : read_header(&table, line, dimensions));
    }
    if (motion->record_rows == 0)
        return fail_at(report, (Origin){.path = path, .line = 1},
                       "there is no motion here; give a header such as time,move_x and rows of "
                       "numbers below it");
    return STATUS_OK;
}

Status motion_read_file(Motion *motion, const char *name, Origin mention, int dimensions,
                        Report *report) {
    const char *slash = strrchr(mention.path, '/');
    const int folder_length = slash && *name != '/' ? (int)(slash - mention.path) + 1 : 0;
    const size_t size = (size_t)folder_length + strlen(name) + 1;
    char *path = NULL, *text = NULL;
    TRY(NEW(path, size, report));
    (void)snprintf(path, size, "%.*s%s", folder_length, mention.path, name);

    Status status = text_read_file(&text, path, report);
    if (status == STATUS_OK)
        status = read_table(motion, path, text, dimensions, report);
    else if (status == STATUS_INPUT)
        fail_at(report, mention, "%s ('motion' names a CSV file, relative to the scene)",
                report->message);
    free(text);
    free(path);
    return status;
}
