#define _GNU_SOURCE // NOLINT: the C library's own name, for strptime and timegm
#include "sim/input/cells.h"

#include "base/decimal.h"

#include <limits.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { MOST_LINES_IN_CELL = 8 };

// The quote that closes the one at `opening`, or NULL. Two together stand for one.
static const char *closing_quote(const char *opening, int line_breaks) {
    for (const char *c = opening + 1; *c && line_breaks >= 0; c++) {
        line_breaks -= *c == '\n';
        if (*c == *opening && *++c != *opening)
            return c - 1;
    }
    return NULL;
}

char *row_take(char **text, int *line) {
    if (!*text || !**text)
        return NULL;
    *line += *line < INT_MAX;
    for (char *c = *text + strcspn(*text, "\"\n"); *c == '"'; c += 1 + strcspn(c + 1, "\"\n")) {
        // A quote at the end of a line is a ditto mark, and one within a cell means inches.
        const bool opens = (c == *text || strchr(CELL_SEPARATORS, c[-1])) && c[1] != '\n';
        const char *closing = opens ? closing_quote(c, MOST_LINES_IN_CELL - 1) : NULL;
        for (; closing && strchr(CELL_SEPARATORS "\n", closing[1]) && c < closing; c++)
            if (*c == '\n') {
                *c = ' ';
                *line += *line < INT_MAX;
            }
    }
    return text_split(text, '\n');
}

// Such as #N/A, #DIV/0! or ####.
static bool is_spreadsheet_error(const char *text) {
    const size_t length = strspn(text, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?");
    return length > 2 && text[1] != '0' && text[length] && strchr(",;\t|", text[length]);
}

const char *row_comment(const char *text) {
    text += strspn(text, " \t");
    if (*text == '#' ? is_spreadsheet_error(text)
                     : strncmp(text, "% ", 2) != 0 && strncmp(text, "//", 2) != 0)
        return NULL;
    return text + strspn(text, "#%/");
}

Cell cell_between(const char *text, const char *end) {
    while (text < end && is_space(*text))
        text++;
    while (end > text && is_space(end[-1]))
        end--;
    return (Cell){text, (size_t)(end - text)};
}

static const char *next_separator(const char *text, char separator) {
    while (*text && *text != separator && (separator != ' ' || *text != '\t'))
        text++;
    return text;
}

// Where spaces separate cells, "x (mm)" and "x / mm" are still one cell each.
static const char *past_unit(const char *text, const char *end) {
    const char *next = end + strspn(end, " \t"), *bracket = text;
    while (bracket < end && *bracket != '(' && *bracket != '[')
        bracket++;
    if (bracket == end && *next == '/' && is_space(next[1]))
        return next_separator(next + 1 + strspn(next + 1, " \t"), ' ');
    bracket = bracket < end ? bracket : next;
    const char *closing = *bracket == '(' || *bracket == '[' ? strpbrk(bracket, ")]") : NULL;
    return closing ? next_separator(closing, ' ') : end;
}

bool row_cut(Row *row, const char *text, char separator) {
    row->count = row->written = 0;
    for (;;) {
        while (*text == ' ' || (*text == '\t' && separator != '\t'))
            text++;
        const char *closing = *text == '"' || *text == '\'' ? closing_quote(text, 0) : NULL;
        const char *end = next_separator(closing ? closing : text, separator);
        if (separator == ' ' && (*text >= 'A' || *text == '(') && !closing)
            end = past_unit(text, end);
        Cell cell = cell_between(text, end);
        if (closing && cell.text + cell.length == closing + 1)
            cell = cell_between(text + 1, closing);
        if (row->written < MOST_CELLS)
            row->cells[row->written++] = cell;
        else if (cell.length > 0)
            return false;
        row->count = cell.length > 0 ? row->written : row->count;
        if (!*end) {
            row->written = separator == ' ' ? row->count : row->written;
            return true;
        }
        text = end + 1;
    }
}

bool cell_is_gap(Cell cell) {
    static const char *const words[] = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "*"};
    FOR_EACH (word, words, is_digit(*cell.text) && cell.length > 0 ? 0 : COUNT_OF(words))
        if (strlen(*word) == cell.length && strncasecmp(cell.text, *word, cell.length) == 0)
            return true;
    return false;
}

bool cell_is_number(Cell cell) {
    double value = 0;
    return cell.length > 0 && (decimal_scan(cell.text, '.', 0, &value) == cell.length ||
                               decimal_scan(cell.text, ',', 0, &value) == cell.length);
}

// Passes over a date whose order cannot be known, such as 05/06/2024 or 5.6.2024, or pandas' "0
// days".
static const char *after_local_date(const char *text) {
    const size_t length = strspn(text, "0123456789/.");
    const char *rest = text + length;
    if (length > 0 && strncmp(rest, " days ", strlen(" days ")) == 0)
        return rest + strlen(" days ");
    const bool is_date = length >= strlen("1/1/24") && *rest == ' ' && strcspn(text, "/.") <= 4;
    return is_date ? rest + 1 : text;
}

// Cuts AM or PM off, and gives what it adds to an hour from 1 to 12 that is taken modulo 12; or -1.
static int take_half_of_day(char *text) {
    const size_t length = strlen(text);
    if (length < 3 ||
        (strcasecmp(text + length - 3, " am") != 0 && strcasecmp(text + length - 3, " pm") != 0))
        return -1;
    text[length - 3] = '\0';
    return (text[length - 2] | 0x20) == 'p' ? 12 : 0;
}

bool cell_is_clock_time(Cell cell, double *seconds) {
    char text[64] = "";
    if (cell.length >= sizeof text || !memchr(cell.text, ':', cell.length))
        return false;
    memcpy(text, cell.text, cell.length);
    const int half_of_day = take_half_of_day(text);
    static const char *const forms[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%H:%M:%S",
                                        "%M:%S"};
    for (size_t k = 0; k < COUNT_OF(forms); k++) {
        struct tm moment = {.tm_year = 70, .tm_mday = 1};
        const char *rest = strptime(after_local_date(text), forms[k], &moment);
        double fraction = 0;
        if (rest && (*rest == '.' || *rest == ','))
            rest += decimal_scan(rest, *rest, 0, &fraction);
        else if (k + 1 == COUNT_OF(forms))
            return false; // 14:03 may as well be hours and minutes.
        rest = rest && *rest ? strptime(rest, "%z", &moment) : rest;
        if (rest && !*rest && fraction < 1) {
            const long offset = moment.tm_gmtoff;
            moment.tm_hour = half_of_day < 0 ? moment.tm_hour : moment.tm_hour % 12 + half_of_day;
            *seconds = (double)(timegm(&moment) - offset) + fraction;
            return true;
        }
    }
    return false;
}
