#include "sim/input/table.h"

#include "sim/input/blocks.h"
#include "sim/input/table_top.h"
#include "sim/input/unit_notes.h"

#include <math.h>
#include <string.h>

typedef struct {
    Table *table;
    RowTaker *take;
    void *context;
    Blocks blocks;
    Origin origin;
    Report *report;
    Row row;
    size_t clock_times;
    // The first lines with each kind of decimals, or 0.
    int point_line, comma_line, unsure_line;
    char unsure[HEADING_SIZE];
} Reader;

static Status read_cell(Reader *reader, int k, double *value) {
    const Layout *layout = &reader->table->layout;
    const ColumnSet *known = &layout->form->columns;
    const int column = layout->column_at[k];
    const bool is_time = known->quantities[column] == AS_TIME;
    const Cell cell = row_cell(&reader->row, k);
    if (is_time && cell_is_clock_time(cell, value)) {
        reader->clock_times++;
        return STATUS_OK;
    }
    if (layout->form->has_gaps && cell_is_gap(cell)) {
        *value = NAN;
        return STATUS_OK;
    }
    const bool comma = memchr(cell.text, ',', cell.length) != NULL;
    const bool unsure = comma && text_may_group_thousands(cell.text);
    if (cell.length == 0 ||
        unit_scan(layout->columns[column].unit, cell.text, comma ? ',' : '.', value) !=
            cell.length ||
        !(fabs(*value) <= LARGEST_NUMBER || layout->form->has_gaps))
        return fail_at(reader->report, reader->origin,
                       "%s is '%.*s'; write a finite number, without thousands separators%s",
                       known->names[column], CELL_SHOWN(cell),
                       is_time && memchr(cell.text, ':', cell.length)
                           ? ", or a clock time such as 14:03:07.25 or 2024-05-17 14:03:07.25"
                           : "");
    int *line = unsure ? &reader->unsure_line : comma ? &reader->comma_line : &reader->point_line;
    if (*line == 0 && (comma || memchr(cell.text, '.', cell.length))) {
        *line = reader->origin.line;
        if (unsure)
            (void)snprintf(reader->unsure, sizeof reader->unsure, "%.*s", (int)cell.length,
                           cell.text);
    }
    return STATUS_OK;
}

static double way_to(const Blocks *blocks, const char *text) {
    const double within = (double)(text - blocks->text.data) / (double)blocks->text.size;
    return ((double)blocks->start + within * (double)(blocks->end - blocks->start)) /
           (double)blocks->file->size;
}

static Status read_row(Reader *reader, const char *text) {
    Table *table = reader->table;
    Layout *layout = &table->layout;
    if (row_comment(text)) {
        units_note(layout, text, reader->origin.line);
        return STATUS_OK;
    }
    const bool fits = row_cut(&reader->row, text, layout->separator);
    const int needed = layout_needed(layout);
    if (reader->row.count == 0)
        return STATUS_OK;
    if (!fits || reader->row.count > layout->width)
        return fail_at(reader->report, reader->origin,
                       "this row has too many cells; give %d, as on line %d%s", layout->width,
                       layout->header_line,
                       layout->separator == ',' ? ", and write decimals with a point" : "");
    if ((layout->form->has_gaps ? reader->row.written : reader->row.count) < needed)
        return fail_at(reader->report, reader->origin,
                       "this row has too few cells, and %s has no value; give %d, as on line %d%s",
                       layout->form->columns.names[layout->column_at[needed - 1]], layout->width,
                       layout->header_line,
                       cell_is_number(reader->row.cells[0]) ? "" : ", or begin a note with #");
    TableRow row = {.line = reader->origin.line, .way = way_to(&reader->blocks, text)};
    for (int k = 0; k < needed; k++)
        if (layout->column_at[k] != NOT_A_COLUMN)
            TRY(read_cell(reader, k, &row.value[layout->column_at[k]]));
    if (reader->clock_times > 0 && reader->clock_times != table->count + 1)
        return fail_at(reader->report, reader->origin,
                       "some times are plain numbers and some are clock times; keep to one form");
    layout->is_clock |= reader->clock_times > 0;
    TRY(reader->take(reader->context, table, &row, reader->report));
    table->count++;
    return STATUS_OK;
}

// Any one number such as 0,5 shows that 1,000 is one.
static Status check_decimal_marks(Reader *reader) {
    if (reader->comma_line && reader->point_line) {
        reader->origin.line = reader->point_line;
        return fail_at(reader->report, reader->origin,
                       "this row has a point in a number, and line %d a decimal comma; keep to "
                       "one, and write thousands with no separator",
                       reader->comma_line);
    }
    reader->origin.line = reader->unsure_line;
    if (reader->unsure_line && !reader->comma_line)
        return fail_at(reader->report, reader->origin,
                       "%s is ambiguous: the comma may separate thousands or mark decimals; "
                       "write decimals with a point, and thousands with no separator",
                       reader->unsure);
    return STATUS_OK;
}

static Status read_top(Reader *reader, char **text, int *lines) {
    TableTop top = {.path = reader->origin.path};
    table_top_take(&top, text, lines);
    TRY(table_top_read(&top, &reader->table->layout, reader->report));
    for (int row = top.first_data; row < top.count; row++) {
        reader->origin.line = top.rows[row].line;
        TRY(read_row(reader, top.rows[row].text));
    }
    return STATUS_OK;
}

// The header must be in the first block. `lines` counts those that have been read.
static Status read_block(Reader *reader, int *lines) {
    TRY(blocks_next(&reader->blocks, reader->report));
    char *text = reader->blocks.text.data;
    if (reader->blocks.start == 0)
        TRY(read_top(reader, &text, lines));
    for (const char *row; (row = row_take(&text, lines));) {
        reader->origin.line = *lines;
        TRY(read_row(reader, row));
    }
    return STATUS_OK;
}

Status table_read(Table *table, InputFile *file, const TableForm *form, RowTaker *take,
                  void *context, Report *report) {
    *table = (Table){.layout.form = form};
    Reader reader = {.table = table,
                     .take = take,
                     .context = context,
                     .blocks = {.file = file, .usual_size = BLOCK_BYTES},
                     .origin.path = file->path,
                     .report = report};
    Status status = STATUS_OK;
    for (int lines = 0; status == STATUS_OK && !reader.blocks.is_last;)
        status = read_block(&reader, &lines);
    blocks_free(&reader.blocks);
    TRY(status);
    if (table->count == 0)
        return fail_at(report, (Origin){.path = file->path, .line = table->layout.header_line},
                       "there are no rows of numbers under this header");
    TRY(check_decimal_marks(&reader));
    return units_check(&table->layout, file->path, report);
}
