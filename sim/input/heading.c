#include "sim/input/heading.h"

#include "base/decimal.h"

#include <string.h>

static void spell_plainly(char name[HEADING_SIZE], const char *text, size_t length) {
    size_t used = 0;
    for (size_t k = 0; k < length && used < HEADING_SIZE - 1; k++) {
        const char c = (char)(text[k] | 0x20);
        if (is_digit(text[k]) || (c >= 'a' && c <= 'z') || c & 0x80)
            name[used++] = c;
    }
    name[used] = '\0';
}

static size_t before_bracket(Cell cell) {
    size_t length = 0;
    while (length < cell.length && cell.text[length] != '(' && cell.text[length] != '[')
        length++;
    return length;
}

// "(-)" is a way to write that there is no unit, and "(hh:mm:ss)" is a form.
static Cell in_brackets(Cell cell) {
    const size_t start = before_bracket(cell) + 1;
    const Cell none = {"", 0};
    const Cell unit =
        start < cell.length ? cell_between(cell.text + start, cell.text + cell.length - 1) : none;
    return (unit.length == 1 && *unit.text == '-') || memchr(unit.text, ':', unit.length) ? none
                                                                                          : unit;
}

bool cell_is_unit(Cell cell, Quantity quantity) {
    Unit unit;
    Report unheard;
    return cell.length > 0 &&
           unit_read(&unit, cell.text, cell.length, quantity, &unheard) == STATUS_OK;
}

// What follows the character at `k`, if that may join a name to a unit.
static Cell suffix_at(Cell cell, size_t k) {
    return cell_between(cell.text + (strchr("_/ -.,:", cell.text[k]) ? k + 1 : cell.length),
                        cell.text + cell.length);
}

static int among_names(const char *name, const ColumnSet *columns) {
    for (int column = 0; column < columns->count; column++) {
        char own[HEADING_SIZE];
        spell_plainly(own, columns->names[column], strlen(columns->names[column]));
        if (strcmp(own, name) == 0)
            return column;
    }
    return NOT_A_COLUMN;
}

static Heading look_up(Cell name, Cell unit, const ColumnSet *columns, Match as_name) {
    Heading heading = {.unit = unit, .match = as_name};
    spell_plainly(heading.name, name.text, name.length);
    heading.column =
        columns->by_name ? columns->by_name(heading.name) : among_names(heading.name, columns);
    if (heading.column == NOT_A_COLUMN) {
        heading.column = columns->by_alias(heading.name);
        heading.match = heading.column == NOT_A_COLUMN ? MATCH_NONE : MATCH_ALIAS;
    }
    return heading;
}

Heading heading_read(Cell cell, const ColumnSet *columns) {
    const Cell name = {cell.text, before_bracket(cell)};
    Heading whole = look_up(name, in_brackets(cell), columns, MATCH_NAME);
    if (whole.match == MATCH_ALIAS && cell_is_unit(cell, columns->quantities[whole.column]))
        whole.unit = cell; // as for a column called "radians"
    if (whole.match != MATCH_NONE && memchr(name.text, '%', name.length) &&
        columns->quantities[whole.column] == AS_NUMBER)
        whole.unit = (Cell){"%", 1};
    const bool may_end_in_unit =
        whole.match == MATCH_NONE && name.length == cell.length && cell.length < HEADING_SIZE;
    for (size_t k = 1; may_end_in_unit && k < cell.length; k++) {
        const Cell unit = suffix_at(cell, k);
        if (unit.length == 0)
            continue;
        const bool says_in =
            k > 3 && strchr(" _", cell.text[k - 3]) && strncmp(cell.text + k - 2, "in", 2) == 0;
        const Heading heading =
            look_up((Cell){cell.text, says_in ? k - 3 : k}, unit, columns, MATCH_NAME_AND_UNIT);
        if (heading.match != MATCH_NONE && cell_is_unit(unit, columns->quantities[heading.column]))
            return heading;
    }
    return whole;
}

Cell heading_unit(Cell cell, Quantity quantity) {
    if (before_bracket(cell) < cell.length)
        return in_brackets(cell);
    if (cell.length > 1 && cell_is_unit(cell, quantity)) // One letter, such as h, is a symbol.
        return cell;
    for (size_t k = 1; k < cell.length; k++)
        if (cell_is_unit(suffix_at(cell, k), quantity))
            return suffix_at(cell, k);
    return (Cell){"", 0};
}

static bool is_stem(const char *text, size_t length, const char *const *stems) {
    while (*stems && (strlen(*stems) != length || strncmp(*stems, text, length) != 0))
        stems++;
    return *stems != NULL;
}

int axis_after_stem(const char *name, const char *const *stems) {
    const size_t length = strlen(name);
    if (length == 0 || !is_stem(name, length - 1, stems))
        return NOT_A_COLUMN;
    const char last = name[length - 1];
    const int axis = last >= 'x' ? last - 'x' : length > 1 ? last - '0' : NOT_A_COLUMN;
    return axis >= 0 && axis < 3 ? axis : NOT_A_COLUMN;
}

int axis_beside_stem(const char *name, const char *const *stems) {
    if (*name >= 'x' && *name <= 'z' && is_stem(name + 1, strlen(name + 1), stems))
        return *name - 'x';
    return axis_after_stem(name, stems);
}
