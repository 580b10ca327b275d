// There are three ways to learn the columns: a header names them, the scene does, or the reader
// takes bare numbers in a fixed order. Failing all, the message proposes names for the scene.
#define _GNU_SOURCE // NOLINT: the C library's own name, for strcasestr
#include "sim/input/table_top.h"

#include "base/spelling.h"
#include "sim/input/unit_notes.h"

#include <string.h>
#include <strings.h>

enum { NO_ROW = -1 };

typedef struct {
    TableTop *top;
    Layout *layout;
    const TableForm *form;
    Report *report;
    Row row; // the one that was cut last
} Reader;

void table_top_take(TableTop *top, char **text, int *line) {
    while (top->count < MOST_TOP_ROWS) {
        top->rows[top->count].line = *line + 1;
        const char *row = row_take(text, line);
        if (!row)
            return;
        if (row[strspn(row, CELL_SEPARATORS "\"")])
            top->rows[top->count++].text = row;
    }
}

static const char *text_of(const Reader *reader, int row) {
    return reader->top->rows[row].text;
}

static Origin origin_of(const Reader *reader, int row) {
    const bool exists = row >= 0 && row < reader->top->count;
    return (Origin){.path = reader->top->path, .line = exists ? reader->top->rows[row].line : 1};
}

// What follows Tecplot's "variables =", or NULL.
static const char *tecplot_variables(const char *text) {
    text += strspn(text, " \t");
    if (strncasecmp(text, "variables", strlen("variables")) != 0)
        return NULL;
    text += strlen("variables");
    text += strspn(text, " \t");
    return *text == '=' ? text + 1 : NULL;
}

// NumPy and others write the header as a comment.
static bool cut_header(Reader *reader, int row, char separator) {
    const char *text = text_of(reader, row);
    const char *variables = tecplot_variables(text), *comment = row_comment(text);
    text = variables ? variables : comment ? comment : text;
    return row_cut(&reader->row, text, separator) && reader->row.count >= 2;
}

static bool is_value(Cell cell) {
    return cell_is_number(cell) || cell_is_clock_time(cell, &(double){0});
}

typedef struct {
    char separator; // 0 if none gives two numbers
    int numbers, words;
} LineCounts;

// Leaves the row cut by the separator that gives two numbers or more and the fewest other cells. A
// comma goes last, since it may mark decimals.
static LineCounts cut_numbers(Reader *reader, int row) {
    LineCounts best = {0};
    const char *text = text_of(reader, row);
    for (const char *separator = ";\t| ,"; *separator && !row_comment(text); separator++) {
        LineCounts counts = {.separator = *separator};
        const bool fits = row_cut(&reader->row, text, *separator);
        FOR_EACH (cell, reader->row.cells, fits ? reader->row.count : 0)
            if (cell->length > 0)
                ++*(is_value(*cell) ? &counts.numbers : &counts.words);
        if (counts.numbers >= 2 && (!best.separator || counts.words < best.words))
            best = counts;
    }
    if (best.separator)
        row_cut(&reader->row, text, best.separator);
    return best;
}

static bool holds_only_numbers(Reader *reader, int row) {
    const LineCounts counts = cut_numbers(reader, row);
    return counts.separator && counts.words == 0;
}

// Whether the row that was cut last has a number wherever the layout reads one.
static bool fits_layout(const Reader *reader) {
    for (int k = 0; k < reader->layout->width; k++)
        if (reader->layout->column_at[k] != NOT_A_COLUMN && !is_value(row_cell(&reader->row, k)))
            return false;
    return true;
}

typedef struct {
    int row;
    char separator;
    int width, known; // its cells, and how many of them name a column
} Header;

// Cut by the first separator that makes a cell name the key.
static Header as_header(Reader *reader, int row) {
    for (const char *separator = CELL_SEPARATORS; *separator; separator++) {
        if (!cut_header(reader, row, *separator))
            continue;
        Header header = {row, *separator, reader->row.count, 0};
        bool names_key = false;
        FOR_EACH (cell, reader->row.cells, reader->row.count) {
            const int column = heading_read(*cell, &reader->form->columns).column;
            header.known += column != NOT_A_COLUMN;
            names_key |= column == reader->form->key;
        }
        if (names_key)
            return header;
    }
    return (Header){.row = NO_ROW};
}

// A comment or a row cut at spaces may be a sentence. It has to suit the numbers better than the
// earlier row does, or to say at least as much.
static bool supersedes(const Reader *reader, Header next, Header earlier, int width) {
    if (next.separator != ' ' && !row_comment(text_of(reader, next.row)))
        return true;
    if ((next.width == width) != (earlier.width == width))
        return next.width == width && next.known > 1;
    return next.known > earlier.known ||
           (next.known == earlier.known && next.width <= earlier.width);
}

// The last row above the numbers that names the key, since a title may do so too.
static Header find_header(Reader *reader) {
    const int count = reader->top->count;
    Header found = {.row = NO_ROW};
    int end = 0;
    for (; end < count && found.row == NO_ROW; end++)
        found = as_header(reader, end);
    // A time of day may be part of a title.
    while (end < count && (strchr(text_of(reader, end), ':') || !holds_only_numbers(reader, end)))
        end++;
    const int width = end < count ? reader->row.count : 0;
    for (int row = found.row + 1; row < end && found.row != NO_ROW; row++) {
        const Header next = as_header(reader, row);
        if (next.row != NO_ROW && supersedes(reader, next, found, width))
            found = next;
    }
    return found;
}

// Other columns are skipped, but not one that is a slip away from a known one.
static Status check_heading(const Reader *reader, Cell cell, int row) {
    const TableForm *form = reader->form;
    Guess guess = guess_for(cell.text, cell.length);
    for (int column = 0; column < form->columns.count; column++)
        guess_try(&guess, form->columns.names[column]);
    if (!guess.nearest || guess.distance > 1)
        return STATUS_OK;
    return fail_at(reader->report, origin_of(reader, row),
                   "unknown column '%.*s'%s; the header names %s", CELL_SHOWN(cell),
                   guess_suggestion(&guess).text, form->expected);
}

// The best match that each column has among the headings of the row that was cut last.
static void rank_headings(const Reader *reader, Match best[MOST_TABLE_COLUMNS]) {
    const TableForm *form = reader->form;
    bool has_name = false;
    for (int column = 0; column < MOST_TABLE_COLUMNS; column++)
        best[column] = MATCH_NONE;
    FOR_EACH (cell, reader->row.cells, reader->row.count) {
        const Heading heading = heading_read(*cell, &form->columns);
        if (heading.match != MATCH_NONE && heading.match < best[heading.column])
            best[heading.column] = heading.match;
        has_name |= heading.match < MATCH_ALIAS && heading.column != form->key;
    }
    for (int column = 0; column < MOST_TABLE_COLUMNS && has_name && form->names_bar_aliases;
         column++)
        if (column != form->key && best[column] == MATCH_ALIAS)
            best[column] = MATCH_NONE;
}

static Status read_header(Reader *reader, Header header, WordList *skipped) {
    Layout *layout = reader->layout;
    const ColumnSet *known = &reader->form->columns;
    const Origin origin = origin_of(reader, header.row);
    Match best[MOST_TABLE_COLUMNS];
    cut_header(reader, header.row, header.separator);
    rank_headings(reader, best);
    layout_reset(layout, header.width);
    layout->separator = header.separator;
    layout->header_line = origin.line;
    for (int k = 0; k < header.width; k++) {
        const Heading heading = heading_read(reader->row.cells[k], known);
        if (heading.match == MATCH_NONE && !reader->form->has_others)
            TRY(check_heading(reader, reader->row.cells[k], header.row));
        if (heading.match == MATCH_NONE || heading.match != best[heading.column]) {
            if (*heading.name) // One without a heading is a margin, or numbers the rows.
                word_list_add(skipped, heading.name);
            continue;
        }
        const char *name = known->names[heading.column];
        if (layout_has(layout, heading.column))
            return fail_at(reader->report, origin, "the column '%s' appears twice; keep one", name);
        layout_place(layout, k, heading.column);
        layout->columns[heading.column].has_alias = heading.match == MATCH_ALIAS;
        layout->is_clock |= strcmp(heading.name, "clock") == 0;
        if (layout_set_unit(layout, heading.column, heading.unit, reader->report) != STATUS_OK)
            return fail_at(reader->report, origin, "%s: %s", name, reader->report->message);
    }
    return STATUS_OK;
}

// Takes what the rows from `first` up to `end` say about units.
static Status read_notes(Reader *reader, int first, int end) {
    for (int row = first; row < end; row++) {
        const char *text = text_of(reader, row);
        if (strcasestr(text, "=block") || strcasestr(text, "= block"))
            return fail_at(reader->report, origin_of(reader, row),
                           "this Tecplot zone is packed in blocks; save it with POINT packing");
        if (!units_take_row(reader->layout, text, false))
            units_note(reader->layout, text, origin_of(reader, row).line);
    }
    return STATUS_OK;
}

// Between a header and its numbers there may be units, comments, a rule, or Tecplot's zone.
static Status read_around_header(Reader *reader, Header header) {
    TableTop *top = reader->top;
    Layout *layout = reader->layout;
    const bool is_tecplot = tecplot_variables(text_of(reader, header.row)) != NULL;
    int row = header.row + 1;
    for (; row < top->count && !holds_only_numbers(reader, row); row++) {
        const char *text = text_of(reader, row);
        if (units_take_row(layout, text, true))
            continue;
        if (!is_tecplot && !row_comment(text) && text[strspn(text, "-=+:" CELL_SEPARATORS)])
            break;
        TRY(read_notes(reader, row, row + 1));
    }
    top->first_data = row;
    // Some programs separate the numbers in another way than the headings.
    if (row < top->count &&
        !(row_cut(&reader->row, text_of(reader, row), layout->separator) && fits_layout(reader))) {
        const LineCounts counts = cut_numbers(reader, row);
        if (counts.separator && reader->row.count == layout->width && fits_layout(reader))
            layout->separator = counts.separator;
    }
    return read_notes(reader, 0, header.row);
}

// Whether the row that was cut last is 0,1,2 and so on, perhaps after an empty cell.
static bool counts_columns(const Reader *reader) {
    const int margin = reader->row.cells[0].length == 0;
    for (int k = margin; k < reader->row.count; k++) {
        char number[16];
        const Cell cell = reader->row.cells[k];
        if ((size_t)snprintf(number, sizeof number, "%d", k - margin) != cell.length ||
            strncmp(number, cell.text, cell.length) != 0)
            return false;
    }
    return true;
}

// Whether the rows from `first` on write some value with neither a decimal mark nor an exponent.
static bool has_whole_numbers(Reader *reader, int first) {
    for (int row = first; row < reader->top->count; row++) {
        row_cut(&reader->row, text_of(reader, row), reader->layout->separator);
        FOR_EACH (cell, reader->row.cells, reader->row.count)
            if (cell->length > 0 && strspn(cell->text, "+-0123456789") >= cell->length)
                return true;
    }
    return first == reader->top->count;
}

// pandas heads unnamed columns 0,1,2, and writes every real number with a point. Gives the number
// of columns on the left that only count the rows.
static int pass_numbered_header(Reader *reader) {
    TableTop *top = reader->top;
    const Origin origin = origin_of(reader, top->first_data);
    const char *text = text_of(reader, top->first_data);
    row_cut(&reader->row, text, reader->layout->separator);
    const bool has_index = reader->row.cells[0].length == 0;
    if (!counts_columns(reader))
        return 0;
    const bool is_header = has_index || !has_whole_numbers(reader, top->first_data + 1);
    if (!has_index)
        remark(reader->report,
               is_header ? "%s:%d: '%.40s' is taken for the numbers of the columns, as pandas "
                           "writes them; if it is data, write its numbers with a point"
                         : "%s:%d: '%.40s' is read as data; if it numbers the columns, as pandas "
                           "does, delete it or name the columns there",
               origin.path, origin.line, text);
    top->first_data += is_header && top->first_data + 1 < top->count;
    return has_index;
}

// The first row of numbers, where no header shows the way. A row with words in it has to suit the
// layout, if there is one, or else be like the last row.
static bool find_data(Reader *reader, bool has_layout) {
    const LineCounts last = cut_numbers(reader, reader->top->count - 1);
    for (int row = 0; row < reader->top->count; row++) {
        const LineCounts counts = cut_numbers(reader, row);
        const bool is_like_last =
            last.words > 0 && last.separator == counts.separator && last.numbers == counts.numbers;
        if (counts.separator &&
            (counts.words == 0 || (has_layout ? fits_layout(reader) : is_like_last))) {
            reader->top->first_data = row;
            reader->layout->separator = counts.separator;
            reader->layout->header_line = origin_of(reader, row).line;
            return true;
        }
    }
    return false;
}

static int data_width(Reader *reader) {
    row_cut(&reader->row, text_of(reader, reader->top->first_data), reader->layout->separator);
    return reader->row.count;
}

// The last row above the data that has a heading for each column, and is no row of units. It is
// left cut.
static int find_headings(Reader *reader, int width) {
    for (int row = reader->top->first_data - 1; row >= 0; row--) {
        Layout trial = *reader->layout;
        if (layout_needed(&trial) > 0 && units_take_row(&trial, text_of(reader, row), false))
            continue;
        for (const char *separator = CELL_SEPARATORS; *separator; separator++)
            if (cut_header(reader, row, *separator) && reader->row.count == width &&
                !is_value(reader->row.cells[width - 1]))
                return row;
    }
    return NO_ROW;
}

static Status refuse_header(const Reader *reader, int row) {
    return fail_at(reader->report, origin_of(reader, row),
                   "a column is missing; a header must name %s", reader->form->expected);
}

static Status read_bare(Reader *reader) {
    Layout *layout = reader->layout;
    const int first = reader->top->first_data, most = reader->form->bare_columns;
    const int margin = pass_numbered_header(reader), width = data_width(reader) - margin;
    if (width > most || width < most - 1)
        return refuse_header(reader, first);
    layout_reset(layout, margin + width);
    layout->is_numbered = margin == 0 && reader->top->first_data > first;
    for (int k = 0; k < width; k++)
        layout_place(layout, margin + k, k);
    for (int row = 0; row < first; row++)
        if (!units_take_row(layout, text_of(reader, row), false) &&
            !row_comment(text_of(reader, row)))
            return refuse_header(reader, row);
    const int headings = find_headings(reader, width);
    if (headings != NO_ROW)
        remark(reader->report, "%s:%d: this names no known column, so the first is taken for %s",
               reader->top->path, origin_of(reader, headings).line, reader->form->columns.names[0]);
    return read_notes(reader, 0, first);
}

static int first_free_cell(Reader *reader, int from) {
    data_width(reader);
    while (from < reader->layout->width &&
           (reader->layout->column_at[from] != NOT_A_COLUMN || !is_value(reader->row.cells[from])))
        from++;
    return from;
}

static void note_headings(Reader *reader, int row) {
    Layout *layout = reader->layout;
    for (const char *separator = CELL_SEPARATORS; *separator; separator++)
        if (cut_header(reader, row, *separator) && reader->row.count == layout->width)
            break;
    for (int k = 0; k < layout->width; k++)
        if (layout->column_at[k] != NOT_A_COLUMN)
            units_note_heading(layout, layout->column_at[k], row_cell(&reader->row, k),
                               origin_of(reader, row).line);
}

// Adds a line for the scene to the message that is in the report.
static Status propose_columns(Reader *reader) {
    Layout *layout = reader->layout;
    const TableForm *form = reader->form;
    if (!find_data(reader, false))
        return STATUS_INPUT;
    const int margin = pass_numbered_header(reader);
    layout_reset(layout, data_width(reader));
    const int headings = find_headings(reader, layout->width);
    bool has_other = false;
    for (int k = 0; headings != NO_ROW && k < layout->width; k++) {
        const Heading heading = heading_read(reader->row.cells[k], &form->columns);
        const int column =
            heading.match == MATCH_NONE ? form->likely(heading.name) : heading.column;
        if (column != NOT_A_COLUMN && !layout_has(layout, column)) {
            layout_place(layout, k, column);
            has_other |= column != form->key;
        }
    }
    if (!layout_has(layout, form->key) && first_free_cell(reader, margin) < layout->width)
        layout_place(layout, first_free_cell(reader, margin), form->key);
    if (!has_other && first_free_cell(reader, margin) < layout->width)
        layout_place(layout, first_free_cell(reader, margin), form->likeliest);
    if (headings != NO_ROW)
        note_headings(reader, headings);
    char problem[1024];
    (void)snprintf(problem, sizeof problem, "%.1000s", reader->report->message);
    return fail(reader->report, STATUS_INPUT,
                "%s. The wall can name the columns instead, with - for one to skip. Give it this "
                "line, after correcting any name that is wrong, and adding in brackets any unit "
                "but s, m and deg that the file does not show: columns = %s",
                problem, layout_text(layout).text);
}

// A first row with a flaw is data all the same, so that it is reported and not passed over. One
// whose key is no number may as well be a title, such as "samples,300".
static void include_flawed_rows(Reader *reader) {
    TableTop *top = reader->top;
    const Layout *layout = reader->layout;
    for (; top->first_data > 0; top->first_data--) {
        const char *text = text_of(reader, top->first_data - 1);
        if (row_comment(text) || !row_cut(&reader->row, text, layout->separator) ||
            reader->row.written != layout->width)
            return;
        bool has_key = false, has_value = false;
        for (int k = 0; k < layout->width; k++) {
            const bool is_read =
                layout->column_at[k] != NOT_A_COLUMN && is_value(reader->row.cells[k]);
            has_value |= is_read;
            has_key |= is_read && layout->column_at[k] == reader->form->key;
        }
        if (has_value && !has_key)
            remark(reader->report, "%s:%d: '%.60s' is passed over, since its %s is no number",
                   top->path, origin_of(reader, top->first_data - 1).line, text,
                   reader->form->columns.names[reader->form->key]);
        if (!has_key)
            return;
    }
}

// Where the scene and a heading disagree, the scene wins, with a remark.
static Status take_heading_unit(Reader *reader, int k, int row) {
    Layout *layout = reader->layout;
    const int at = layout->column_at[k];
    const Quantity quantity = reader->form->columns.quantities[at];
    const Cell cell = reader->row.cells[k], unit = heading_unit(cell, quantity);
    const Column given = layout->columns[at];
    const Origin origin = origin_of(reader, row);
    const Heading heading = heading_read(cell, &reader->form->columns);
    if (heading.match < MATCH_ALIAS && heading.column != at)
        remark(reader->report, "%s:%d: '%.*s' is read as %s, as 'columns' says", origin.path,
               origin.line, CELL_SHOWN(cell), reader->form->columns.names[at]);
    const Status status = layout_set_unit(layout, at, unit, reader->report);
    const Unit stated = layout->columns[at].unit;
    if (*given.unit_text)
        layout->columns[at] = given;
    else if (status != STATUS_OK)
        return fail_at(reader->report, origin,
                       "'columns' takes '%.*s' for %s: %s. If that is the right column, write its "
                       "unit in 'columns', as in %s (%s)",
                       CELL_SHOWN(cell), reader->form->columns.names[at], reader->report->message,
                       reader->form->columns.names[at], quantity_unit(quantity));
    if (*given.unit_text &&
        (stated.shift != given.unit.shift || stated.factor != given.unit.factor))
        remark(reader->report, "%s:%d: '%.*s' is read in %s, as 'columns' says", origin.path,
               origin.line, CELL_SHOWN(cell), given.unit_text);
    return STATUS_OK;
}

static Status read_as_given(Reader *reader) {
    TableTop *top = reader->top;
    Layout *layout = reader->layout;
    TRY(layout_parse(layout, reader->report));
    if (!find_data(reader, true) && !find_data(reader, false))
        return fail_at(reader->report, origin_of(reader, 0), "there are no rows of numbers in it");
    const int first = top->first_data;
    pass_numbered_header(reader);
    const int width = data_width(reader), named = layout->width;
    if (width > named || width < layout_needed(layout)) {
        layout->width = width;
        return fail_at(
            reader->report, reader->form->given_at,
            "'columns' names %d columns, but line %d of %s has %d; name each, with - for "
            "one to skip%s%s",
            named, origin_of(reader, top->first_data).line, top->path, width,
            width > named ? ", as in: columns = " : "",
            width > named ? layout_text(layout).text : "");
    }
    if (top->first_data == first)
        include_flawed_rows(reader);
    const int headings = find_headings(reader, named);
    for (int k = 0; headings != NO_ROW && k < named; k++)
        if (layout->column_at[k] != NOT_A_COLUMN)
            TRY(take_heading_unit(reader, k, headings));
    if (headings != NO_ROW)
        note_headings(reader, headings);
    TRY(read_notes(reader, headings + 1, top->first_data));
    return read_notes(reader, 0, headings);
}

static int columns_found(const Layout *layout) {
    int found = 0;
    FOR_EACH (column, layout->columns, MOST_TABLE_COLUMNS)
        found += column->is_present;
    return found;
}

Status table_top_read(TableTop *top, Layout *layout, Report *report) {
    const TableForm *form = layout->form;
    Reader reader = {.top = top, .layout = layout, .form = form, .report = report};
    if (top->count == 0)
        return fail_at(report, origin_of(&reader, 0), "the file is empty");
    if (form->given)
        return read_as_given(&reader);
    const Header header = find_header(&reader);
    WordList skipped = {0};
    if (header.row == NO_ROW && !form->likely)
        return find_data(&reader, false) ? read_bare(&reader) : refuse_header(&reader, 0);
    Status status = header.row == NO_ROW ? STATUS_OK : read_header(&reader, header, &skipped);
    if (status == STATUS_OK && form->likely && columns_found(layout) < 2)
        status = refuse_header(&reader, header.row);
    if (status != STATUS_OK)
        return form->likely ? propose_columns(&reader) : status;
    TRY(read_around_header(&reader, header));
    if (form->likely && top->first_data + 1 < top->count &&
        !strpbrk(text_of(&reader, top->first_data), "0123456789"))
        return fail_at(
            report, origin_of(&reader, top->first_data),
            "this row has neither numbers nor units that Spume knows. To pass over it, give the "
            "wall this line, after adding in brackets any unit but s, m and deg: columns = %s",
            layout_text(layout).text);
    if (*skipped.text && !form->has_others)
        remark(report, "%s: these columns are not read: %s", top->path, skipped.text);
    return STATUS_OK;
}
