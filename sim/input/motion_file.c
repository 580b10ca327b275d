#include "sim/input/motion_file.h"

#include "base/memory.h"
#include "sim/input/table.h"

#include <string.h>

enum { COLUMN_TIME = MOTION_CHANNELS, COLUMN_COUNT };

#define CHANNEL_NAMES "move_x", "move_y", "move_z", "turn"
const char *const motion_channel_names[MOTION_CHANNELS] = {CHANNEL_NAMES};

static int column_of(const char *heading) {
    static const char *const headings[COLUMN_COUNT] = {"movex", "movey", "movez", "turn", "time"};
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (strcmp(heading, headings[column]) == 0)
            return column;
    return strcmp(heading, "t") == 0 ? COLUMN_TIME : NOT_A_COLUMN;
}

typedef struct {
    TableRow *of;
    size_t capacity;
} TableRows;

static Status keep_row(void *context, const Table *table, const TableRow *row, Report *report) {
    TableRows *rows = context;
    TRY(MAKE_ROOM(rows->of, table->count, &rows->capacity, report));
    rows->of[table->count] = *row;
    return STATUS_OK;
}

static Status take_rows(Motion *motion, const Table *table, const TableRow *rows, Origin origin,
                        int dimensions, Report *report) {
    origin.line = table->header_line;
    if (!table->has[MOTION_X] && !table->has[MOTION_Y] && !table->has[MOTION_Z] &&
        !table->has[MOTION_TURN])
        return fail_at(report, origin, "a column is missing; add one such as move_x");
    TRY(NEW(motion->record, table->count, report));
    for (size_t k = 0; k < table->count; k++) {
        const double *values = rows[k].value;
        MotionRow *row = &motion->record[k];
        row->time = values[COLUMN_TIME];
        memcpy(row->value, values, sizeof row->value);
        origin.line = rows[k].line;
        if (k > 0 && row->time <= row[-1].time)
            return fail_at(report, origin,
                           "time %.12g follows %.12g; time must rise from row to row", row->time,
                           row[-1].time);
        if (dimensions == 2 && row->value[MOTION_Z] != 0)
            return fail_at(report, origin, "move_z does not apply in 2-D, where y is up");
    }
    motion->record_rows = (uint32_t)table->count;
    return STATUS_OK;
}

Status motion_read(Motion *motion, InputFile *file, int dimensions, Report *report) {
    const TableForm form = {
        .count = COLUMN_COUNT,
        .names = {CHANNEL_NAMES, "time"},
        .quantities = {AS_LENGTH, AS_LENGTH, AS_LENGTH, AS_ANGLE, AS_TIME},
        .column_of = column_of,
        .key = COLUMN_TIME,
        .expected = dimensions == 3 ? "time and any of move_x, move_y, move_z, turn"
                                    : "time and any of move_x, move_y, turn",
    };
    Table table;
    TableRows rows = {0};
    Status status = table_read(&table, file, &form, keep_row, &rows, report);
    if (status == STATUS_OK)
        status =
            take_rows(motion, &table, rows.of, (Origin){.path = file->path}, dimensions, report);
    free(rows.of);
    return status;
}
