#include "sim/input/table.h"

#include "base/decimal.h"
#include "base/spelling.h"
#include "sim/input/blocks.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { MOST_CELLS = 512, MOST_TITLE_ROWS = 100, HEADING_SIZE = 64 };

// A space stands for any run of spaces and tabs.
static const char separators[] = ",;\t| ";

typedef struct {
    const char *text; // trimmed, and without its quotes
    size_t length;
} Cell;

// Without the empty cells at its end, which are a spreadsheet's padding.
typedef struct {
    Cell cells[MOST_CELLS];
    int count;
} Row;

typedef struct {
    const TableForm *form;
    Table *table;
    RowTaker *take;
    void *context;
    Origin origin;
    Report *report;
    char separator;
    Row row;
    int width, column[MOST_CELLS]; // the form's column for each cell, or NOT_A_COLUMN
    Unit unit[MOST_CELLS];
    // The first lines with each kind of decimals, or 0.
    int point_line, comma_line, unsure_line;
    char unsure[HEADING_SIZE];
} Reader;

static Cell trimmed(const char *text, const char *end) {
    while (text < end && is_space(*text))
        text++;
    while (end > text && is_space(end[-1]))
        end--;
    return (Cell){text, (size_t)(end - text)};
}

static bool separates(char c, char separator) {
    return c == separator || (separator == ' ' && c == '\t');
}

// False if the row is too wide.
static bool cut_row(Row *row, const char *line, char separator) {
    row->count = 0;
    for (int count = 0;; count++) {
        while (*line == ' ' || (*line == '\t' && separator != '\t'))
            line++;
        const char *closing = *line == '"' || *line == '\'' ? strchr(line + 1, *line) : NULL;
        const char *end = closing ? closing : line;
        while (*end && !separates(*end, separator))
            end++;
        Cell cell = trimmed(line, end);
        if (closing && cell.text + cell.length == closing + 1)
            cell = trimmed(line + 1, closing);
        if (count < MOST_CELLS)
            row->cells[count] = cell;
        else if (cell.length > 0)
            return false;
        row->count = cell.length > 0 ? count + 1 : row->count;
        if (!*end)
            return true;
        line = end + 1;
    }
}

// Splits "Time (s)" or "x [mm]" into a plain heading and its unit.
static Cell heading_of(Cell cell, char heading[HEADING_SIZE]) {
    size_t used = 0, k = 0;
    for (; k < cell.length && cell.text[k] != '(' && cell.text[k] != '['; k++) {
        const char c = (char)(cell.text[k] | 0x20);
        if ((is_digit(cell.text[k]) || (c >= 'a' && c <= 'z') || c & 0x80) &&
            used < HEADING_SIZE - 1)
            heading[used++] = c;
    }
    heading[used] = '\0';
    return k + 1 < cell.length ? trimmed(cell.text + k + 1, cell.text + cell.length - 1)
                               : (Cell){0};
}

static bool is_number(Cell cell) {
    double value = 0;
    return cell.length > 0 && (decimal_scan(cell.text, '.', 0, &value) == cell.length ||
                               decimal_scan(cell.text, ',', 0, &value) == cell.length);
}

static bool names_the_key(const Reader *reader) {
    for (int k = 0; k < reader->row.count; k++) {
        char heading[HEADING_SIZE];
        heading_of(reader->row.cells[k], heading);
        if (reader->form->column_of(heading) == reader->form->key)
            return true;
    }
    return false;
}

static bool holds_only_numbers(const Row *row) {
    for (int k = 0; k < row->count; k++)
        if (!is_number(row->cells[k]))
            return false;
    return row->count > 0;
}

// Leaves the row cut by the first separator that makes it a header, or a row of numbers. A comma
// goes last for numbers, since it may mark their decimals.
static bool try_separators(Reader *reader, const char *line, bool header) {
    for (size_t k = 0; k < strlen(separators); k++) {
        reader->separator = separators[header ? k : (k + 1) % strlen(separators)];
        if (cut_row(&reader->row, line, reader->separator) && reader->row.count >= 2 &&
            (header ? names_the_key(reader) : holds_only_numbers(&reader->row)) &&
            (header || reader->separator != ' ' || !strstr(line, ", ")))
            return true;
    }
    return false;
}

static Status read_unit(Reader *reader, int k, Cell unit) {
    const int column = reader->column[k];
    if (unit.length > 0 && unit_read(&reader->unit[k], unit.text, unit.length,
                                     reader->form->quantities[column], reader->report) != STATUS_OK)
        return fail_at(reader->report, reader->origin, "%s: %s", reader->form->names[column],
                       reader->report->message);
    return STATUS_OK;
}

// Other columns are skipped, but not one that is a slip away from a known one.
static Status check_heading(const Reader *reader, Cell cell) {
    Guess guess = guess_for(cell.text, cell.length);
    for (int column = 0; column < reader->form->count; column++)
        guess_try(&guess, reader->form->names[column]);
    if (!guess.nearest || guess.distance > 1)
        return STATUS_OK;
    return fail_at(reader->report, reader->origin, "unknown column '%.*s'%s; the header names %s",
                   (int)(cell.length < 60 ? cell.length : 60), cell.text,
                   guess_suggestion(&guess).text, reader->form->expected);
}

static Status read_header(Reader *reader) {
    const TableForm *form = reader->form;
    WordList skipped = {0};
    reader->width = reader->row.count;
    for (int k = 0; k < reader->width; k++) {
        char heading[HEADING_SIZE];
        const Cell cell = reader->row.cells[k], unit = heading_of(cell, heading);
        const int column = reader->column[k] = form->column_of(heading);
        reader->unit[k] = OWN_UNIT;
        if (column == NOT_A_COLUMN) { // One without a heading is a margin, or numbers the rows.
            TRY(check_heading(reader, cell));
            if (*heading)
                word_list_add(&skipped, heading);
            continue;
        }
        if (reader->table->has[column])
            return fail_at(reader->report, reader->origin,
                           "the column '%s' appears twice; keep one", form->names[column]);
        reader->table->has[column] = true;
        TRY(read_unit(reader, k, unit));
    }
    if (*skipped.text)
        remark(reader->report, "%s: these columns are not read: %s", reader->origin.path,
               skipped.text);
    return STATUS_OK;
}

static bool takes_bare_row(Reader *reader, const char *line) {
    const int most = reader->form->bare_columns;
    if (!try_separators(reader, line, false) || reader->row.count > most ||
        reader->row.count < most - 1)
        return false;
    reader->width = reader->row.count;
    for (int k = 0; k < reader->width; k++) {
        reader->column[k] = k;
        reader->unit[k] = OWN_UNIT;
        reader->table->has[k] = true;
    }
    return true;
}

// The header is the last row above the numbers that could be one: a title may hold the key's name.
// Leaves `*text` below it.
static Status find_header(Reader *reader, char **text) {
    char *header = NULL, *line = *text;
    int rows = 0;
    for (int number = 1; line && rows < MOST_TITLE_ROWS; number++) {
        char *end = strchr(line, '\n');
        if (end)
            *end = '\0';
        const bool bare = rows == 0 && takes_bare_row(reader, line);
        const bool numbers = header && try_separators(reader, line, false);
        if (!bare && !numbers && try_separators(reader, line, true) &&
            (!header || reader->separator != ' ')) {
            header = line;
            reader->table->header_line = number;
        }
        rows += line[strspn(line, separators)] != '\0';
        if (end)
            *end = '\n';
        if (bare)
            return STATUS_OK;
        line = end && !numbers ? end + 1 : NULL;
    }
    reader->origin.line = header ? reader->table->header_line : 1;
    if (!header)
        return fail_at(reader->report, reader->origin, "a column is missing; a header must name %s",
                       reader->form->expected);
    *text = header;
    header = text_split(text, '\n');
    try_separators(reader, header + strspn(header, "#"), true); // NumPy writes it as a comment.
    return read_header(reader);
}

static Status read_cell(Reader *reader, int k, double *value) {
    const Cell cell = reader->row.cells[k];
    const bool comma = memchr(cell.text, ',', cell.length) != NULL;
    const bool unsure = comma && text_may_group_thousands(cell.text);
    if (cell.length == 0 ||
        unit_scan(reader->unit[k], cell.text, comma ? ',' : '.', value) != cell.length ||
        !(fabs(*value) <= LARGEST_NUMBER))
        return fail_at(reader->report, reader->origin,
                       "%s is '%.*s'; write a finite number, without thousands separators",
                       reader->form->names[reader->column[k]],
                       (int)(cell.length < 40 ? cell.length : 40), cell.text);
    int *line = unsure ? &reader->unsure_line : comma ? &reader->comma_line : &reader->point_line;
    if (*line == 0 && (comma || memchr(cell.text, '.', cell.length))) {
        *line = reader->origin.line;
        if (unsure)
            (void)snprintf(reader->unsure, sizeof reader->unsure, "%.*s", (int)cell.length,
                           cell.text);
    }
    return STATUS_OK;
}

// Right under the header, a row of nothing but the columns' units.
static bool takes_units_row(Reader *reader) {
    Unit units[MOST_CELLS];
    for (int k = 0; k < reader->width; k++) {
        units[k] = reader->unit[k];
        if (reader->column[k] == NOT_A_COLUMN)
            continue;
        Cell cell = k < reader->row.count ? reader->row.cells[k] : (Cell){0};
        if (cell.length > 2 && *cell.text == '[')
            cell = (Cell){cell.text + 1, cell.length - 2};
        if (cell.length == 1 && *cell.text == '-')
            continue;
        if (cell.length == 0 ||
            unit_read(&units[k], cell.text, cell.length,
                      reader->form->quantities[reader->column[k]], reader->report) != STATUS_OK)
            return false;
    }
    memcpy(reader->unit, units, (size_t)reader->width * sizeof *units);
    return true;
}

static Status read_row(Reader *reader, const char *line, double way) {
    Table *table = reader->table;
    const bool fits = cut_row(&reader->row, line, reader->separator);
    // A spreadsheet's error value also begins with #, but not with a space after it.
    if (reader->row.count == 0 || strncmp(line, "# ", 2) == 0 ||
        (table->count == 0 && takes_units_row(reader)))
        return STATUS_OK;
    int needed = reader->width;
    while (needed > 0 && reader->column[needed - 1] == NOT_A_COLUMN)
        needed--;
    if (!fits || reader->row.count > reader->width)
        return fail_at(reader->report, reader->origin,
                       "this row has too many cells; give %d, as in the header%s", reader->width,
                       reader->separator == ',' ? ", and write decimals with a point" : "");
    if (reader->row.count < needed)
        return fail_at(reader->report, reader->origin,
                       "this row has too few cells, and %s has no value; give %d, as in the header",
                       reader->form->names[reader->column[needed - 1]], reader->width);
    TableRow row = {.line = reader->origin.line, .way = way};
    for (int k = 0; k < needed; k++)
        if (reader->column[k] != NOT_A_COLUMN)
            TRY(read_cell(reader, k, &row.value[reader->column[k]]));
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

// The header must be in the first block.
static Status read_block(Reader *reader, Blocks *blocks) {
    TRY(blocks_next(blocks, reader->report));
    char *text = blocks->text.data;
    if (blocks->start == 0)
        TRY(find_header(reader, &text));
    while (text && *text) {
        const double within = (double)(text - blocks->text.data) / (double)blocks->text.size;
        const double byte = (double)blocks->start + within * (double)(blocks->end - blocks->start);
        reader->origin.line += reader->origin.line < INT_MAX;
        TRY(read_row(reader, text_split(&text, '\n'), byte / (double)blocks->file->size));
    }
    return STATUS_OK;
}

Status table_read(Table *table, InputFile *file, const TableForm *form, RowTaker *take,
                  void *context, Report *report) {
    *table = (Table){0};
    Reader reader = {.form = form,
                     .table = table,
                     .take = take,
                     .context = context,
                     .origin.path = file->path,
                     .report = report};
    Blocks blocks = {.file = file, .usual_size = BLOCK_BYTES};
    Status status = STATUS_OK;
    while (status == STATUS_OK && !blocks.is_last)
        status = read_block(&reader, &blocks);
    blocks_free(&blocks);
    TRY(status);
    if (table->count == 0)
        return fail_at(report, (Origin){.path = file->path, .line = table->header_line},
                       "there are no rows of numbers under this header");
    return check_decimal_marks(&reader);
}
