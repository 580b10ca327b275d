#include "output/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A locale's decimal mark may be several bytes long.
static const char *with_decimal_point(char *text) {
    char *mark = text + strspn(text, "-0123456789");
    const char *fraction = mark + strcspn(mark, "0123456789");
    if (*mark != 'e' && *fraction != '\0') {
        *mark = '.';
        memmove(mark + 1, fraction, strlen(fraction) + 1);
    }
    return text;
}

// DBL_DIG digits survive the trip through a normal number, and %g drops trailing zeros, so
// shorter forms need no trial of their own.
const char *number_from_double(char text[NUMBER_SIZE], double value) {
    for (int digits = isnormal(value) ? DBL_DIG : 1; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, NUMBER_SIZE, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    return with_decimal_point(text);
}

const char *number_from_float(char text[NUMBER_SIZE], float value) {
    for (int digits = isnormal(value) ? FLT_DIG : 1; digits <= FLT_DECIMAL_DIG; digits++) {
        (void)snprintf(text, NUMBER_SIZE, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value)
            break;
    }
    return with_decimal_point(text);
}
