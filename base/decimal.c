#include "base/decimal.h"

#include "base/c_locale.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A double written out in full has up to 1,074 decimals.
enum { LONGEST_MANTISSA = 1500, MOST_EXPONENT = 100000, EXACT_DIGITS = 15 };

static const char *after_sign(const char *text) {
    return text + (*text == '+' || *text == '-');
}

static const char *after_digits(const char *text) {
    while (is_digit(*text))
        text++;
    return text;
}

// Spells the number as strtod takes it: with a point, an e, and the shift in its exponent.
static size_t scan_respelled(const char *text, char mark, int shift, double *value) {
    const char *point = after_digits(after_sign(text));
    const bool has_mark = *point == mark && (mark == '.' || is_digit(point[1]));
    const char *decimals = point + has_mark, *end = after_digits(decimals);
    if (end - text > LONGEST_MANTISSA)
        return 0;
    char *after = (char *)end, spelled[LONGEST_MANTISSA + 32];
    long exponent = 0;
    if (*end && strchr("eEdD", *end) && is_digit(*after_sign(end + 1)))
        exponent = strtol(end + 1, &after, 10);
    if (exponent > -MOST_EXPONENT && exponent < MOST_EXPONENT)
        exponent += shift;
    (void)snprintf(spelled, sizeof spelled, "%.*s.%.*se%ld", (int)(point - text), text,
                   (int)(end - decimals), decimals, exponent);
    *value = strtod(spelled, NULL);
    return (size_t)(after - text);
}

// A number of few digits and no exponent is the quotient of two exact doubles, which rounds as
// strtod does (Clinger 1990) in a fraction of its time. Gives 0 for any other number.
static size_t scan_short(const char *text, double *value) {
    const char *next = after_sign(text), *point = after_digits(next);
    const char *end = *point == '.' ? after_digits(point + 1) : point;
    if (end - next > EXACT_DIGITS || *end == 'e' || *end == 'E' || *end == 'd' || *end == 'D')
        return 0;
    double digits = 0, divisor = 1;
    for (; next < end; next++) {
        digits = next == point ? digits : 10 * digits + (*next - '0');
        divisor *= next > point ? 10 : 1;
    }
    *value = (*text == '-' ? -digits : digits) / divisor;
    return (size_t)(end - text);
}

size_t decimal_scan(const char *text, char mark, int shift, double *value) {
    const char *first = after_sign(text);
    if (!is_digit(first[*first == mark]))
        return 0;
    const size_t short_length = mark == '.' && shift == 0 ? scan_short(text, value) : 0;
    if (short_length > 0)
        return short_length;
    const locale_t before = c_locale_enter();
    char *end = NULL;
    // strtod would take 0x10 for a hexadecimal number.
    if (mark == '.' && shift == 0 && first[1] != 'x' && first[1] != 'X')
        *value = strtod(text, &end);
    const size_t length = end && *end != 'd' && *end != 'D'
                              ? (size_t)(end - text)
                              : scan_respelled(text, mark, shift, value);
    c_locale_leave(before);
    return length;
}
