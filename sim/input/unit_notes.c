#include "sim/input/unit_notes.h"

#include "base/decimal.h"

#include <string.h>
#include <strings.h>

static Quantity quantity_of(const Layout *layout, int column) {
    return layout->form->columns.quantities[column];
}

static bool is_word(Cell cell, const char *word) {
    return cell.length == strlen(word) && strncasecmp(cell.text, word, cell.length) == 0;
}

// Without brackets; empty for a dash.
static Cell unit_in(Cell cell) {
    const bool enclosed =
        cell.length >= 2 && strchr("([", *cell.text) && strchr(")]", cell.text[cell.length - 1]);
    if (enclosed)
        cell = cell_between(cell.text + 1, cell.text + cell.length - 1);
    return cell.length == 1 && *cell.text == '-' ? (Cell){"", 0} : cell;
}

static bool holds_units(const Layout *layout, const Row *row) {
    for (int k = 0; k < layout->width; k++) {
        const int column = layout->column_at[k];
        const Cell unit = unit_in(row_cell(row, k));
        if (column != NOT_A_COLUMN && unit.length > 0 &&
            !cell_is_unit(unit, quantity_of(layout, column)))
            return false;
    }
    return true;
}

static const char *after_label(const char *text) {
    const char *word = text + strspn(text, " \t");
    if (strncasecmp(word, "unit", 4) != 0)
        return text;
    word += 4 + (word[4] == 's' || word[4] == 'S');
    return word + strspn(word, ":= ");
}

static bool cuts_into_units(const Layout *layout, Row *row, const char *text, char separator) {
    if (!row_cut(row, text, separator) || row->written < layout_needed(layout) ||
        row->count > layout->width || !holds_units(layout, row))
        return false;
    bool has_unit = false, has_in = false, has_other = false;
    for (int k = 0; k < row->count; k++) {
        const bool is_read = layout->column_at[k] != NOT_A_COLUMN;
        has_unit |= is_read && unit_in(row->cells[k]).length > 0;
        has_other |= !is_read && unit_in(row->cells[k]).length > 0;
        has_in |= is_word(row->cells[k], "in");
    }
    return has_unit && !(separator == ' ' && has_in && has_other); // "time in s" has no inches.
}

bool units_take_row(Layout *layout, const char *text, bool under_header) {
    const char *comment = row_comment(text);
    const bool overrules = under_header && !comment;
    Row row;
    bool found = overrules && row_cut(&row, text, layout->separator) && holds_units(layout, &row);
    text = comment ? comment : text;
    for (const char *separator = CELL_SEPARATORS; *separator && !found; separator++)
        found = cuts_into_units(layout, &row, text, *separator) ||
                cuts_into_units(layout, &row, after_label(text), *separator);
    for (int k = 0; found && k < layout->width; k++) {
        const int column = layout->column_at[k];
        Report unheard;
        if (column != NOT_A_COLUMN && (overrules || !*layout->columns[column].unit_text))
            (void)layout_set_unit(layout, column, unit_in(row_cell(&row, k)), &unheard);
    }
    return found;
}

// Some units are also ordinary words, and capitals may be somebody's initials.
static bool reads_as_unit(Cell word) {
    return word.length > 1 && !is_word(word, "in") && !is_word(word, "us") &&
           !is_word(word, "min") && !is_word(word, "day") &&
           (word.length > 2 || (*word.text & 0x20) || (*word.text & 0x80));
}

static bool is_own_unit(Unit unit) {
    return unit.shift == 0 && unit.factor == 1;
}

// `only` is the one column that it is for, or NOT_A_COLUMN for all.
static void take_hint(Layout *layout, int only, Cell word, bool is_firm, int line) {
    for (int k = 0; k < layout->form->columns.count; k++) {
        Column *column = &layout->columns[k];
        Unit unit;
        Report unheard;
        if ((only != NOT_A_COLUMN && k != only) || !column->is_present || *column->unit_text ||
            column->hint_is_firm || (*column->hint && !is_firm) ||
            unit_read(&unit, word.text, word.length, quantity_of(layout, k), &unheard) !=
                STATUS_OK ||
            is_own_unit(unit))
            continue;
        (void)snprintf(column->hint, sizeof column->hint, "%.*s", (int)word.length, word.text);
        column->hint_line = line;
        column->hint_is_firm = is_firm;
    }
}

void units_note(Layout *layout, const char *text, int line) {
    static const char gaps[] = " \t,;|:=_()[]{}#%\"'.";
    Cell before = {text, 0};
    for (const char *next = text + strspn(text, gaps); *next; next += strspn(next, gaps)) {
        Cell word = {next, strcspn(next, gaps)};
        const Cell gap = cell_between(before.text + before.length, next);
        const bool after_number = before.length > 0 && is_digit(*before.text);
        const bool is_firm = !after_number && (is_word(before, "in") || before.length == 0 ||
                                               (gap.length > 0 && *gap.text != '.'));
        next += word.length;
        // "600 mm" measures something, and says nothing of the columns.
        if (reads_as_unit(word) && !(after_number && gap.length == 0))
            take_hint(layout, NOT_A_COLUMN, word, is_firm, line);
        const char *slash = memchr(word.text, '/', word.length);
        if (slash && !is_digit(*word.text) && !after_number &&
            reads_as_unit(cell_between(slash + 1, next)))
            take_hint(layout, NOT_A_COLUMN, cell_between(slash + 1, next), false, line);
        before = word;
    }
}

void units_note_heading(Layout *layout, int column, Cell heading, int line) {
    const char *end = heading.text + heading.length;
    for (const char *next = heading.text; next < end; next++) {
        Cell word = {next, 0};
        for (; next < end && !strchr("_ -.,:", *next); next++)
            word.length++;
        if (reads_as_unit(word))
            take_hint(layout, column, word, true, line);
    }
}

// A column that shares its quantity with this one, and states another unit than the default.
static int sibling_with_unit(const Layout *layout, int column) {
    for (int k = 0; k < layout->form->columns.count; k++)
        if (quantity_of(layout, k) == quantity_of(layout, column) &&
            !is_own_unit(layout->columns[k].unit))
            return k;
    return NOT_A_COLUMN;
}

Status units_check(const Layout *layout, const char *path, Report *report) {
    const TableForm *form = layout->form;
    int remarked = 0;
    for (int k = 0; k < form->columns.count; k++) {
        const Column *column = &layout->columns[k];
        const char *name = form->columns.names[k], *own = quantity_unit(quantity_of(layout, k));
        const int sibling = sibling_with_unit(layout, k);
        if (!column->is_present || *column->unit_text)
            continue;
        if (column->hint_is_firm && form->likely)
            return fail_at(report, (Origin){.path = path, .line = column->hint_line},
                           "this line speaks of %s, but %s has no unit and would be read in %s. "
                           "Give the wall this line, after correcting any unit that is wrong: "
                           "columns = %s",
                           column->hint, name, own, layout_text(layout).text);
        if (*column->hint && column->hint_line != remarked)
            remark(report,
                   "%s:%d: this line speaks of %s, but %s has no unit and is read in %s%s; to "
                   "settle it, head the column %s (%s) or %s (%s)",
                   path, remarked = column->hint_line, column->hint, name, own,
                   form->likely || form->columns.count == 2 ? "" : ", or as 'scale' says", name,
                   column->hint, name, own);
        else if (!*column->hint && sibling != NOT_A_COLUMN)
            remark(report, "%s:%d: %s is in %s, but %s has no unit and is read in %s", path,
                   layout->header_line, form->columns.names[sibling],
                   layout->columns[sibling].unit_text, name, own);
    }
    return STATUS_OK;
}
