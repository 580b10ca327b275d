#include "sim/scene/text.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FILE_BYTES = 64 << 20 };

// Leaves room to square any input in double, and to hold it in float.
static const double largest_number = 1e30;

Status fail_at(Report *report, Origin origin, const char *format, ...) {
    char problem[sizeof report->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    if (origin.override)
        return fail(report, STATUS_INPUT, "--set %.200s: %s", origin.override, problem);
    return fail(report, STATUS_INPUT, "%s:%d: %s", origin.path, origin.line, problem);
}

// No replacement is longer than what it replaces.
static const struct {
    const char *found, *meant;
} substitutes[] = {
    {"\r\n", "\n"},  {"\r", "\n"},     {"\ufeff", ""},   {"\u200b", ""},
    {"\u00a0", " "}, {"\u2009", " "},  {"\u202f", " "},  {"\u2212", "-"},
    {"\u2013", "-"}, {"\u201c", "\""}, {"\u201d", "\""},
};

static void normalise(char *text) {
    char *out = text;
    while (*text) {
        size_t i = *text == '\r' || (unsigned char)*text > 0x7f ? 0 : COUNT_OF(substitutes);
        while (i < COUNT_OF(substitutes) &&
               strncmp(text, substitutes[i].found, strlen(substitutes[i].found)) != 0)
            i++;
        if (i == COUNT_OF(substitutes)) {
            *out++ = *text++;
            continue;
        }
        text += strlen(substitutes[i].found);
        for (const char *meant = substitutes[i].meant; *meant; meant++)
            *out++ = *meant;
    }
    *out = '\0';
}

Status text_copy(char **text, const char *source, Report *report) {
    const size_t size = strlen(source) + 1;
    TRY(NEW(*text, size, report));
    memcpy(*text, source, size);
    normalise(*text);
    return STATUS_OK;
}

// Grows the buffer as it goes, because a pipe does not tell its size.
static Status read_stream(char **text, FILE *file, const char *path, Report *report) {
    size_t length = 0;
    for (size_t capacity = 1 << 12;; capacity *= 2) {
        char *grown = reallocate(*text, capacity + 1, 1, report);
        if (!grown)
            return STATUS_RESOURCE;
        *text = grown;
        length += fread(grown + length, 1, capacity - length, file);
        grown[length] = '\0';
        if (ferror(file))
            return fail(report, STATUS_INPUT, "%s: cannot be read: %s", path, strerror(errno));
        if (strlen(grown) < length)
            return fail_at(report, (Origin){.path = path, .line = 1},
                           "this is UTF-16 or binary data; save it as plain text in UTF-8");
        if (length < capacity)
            break;
        if (capacity >= MAX_FILE_BYTES)
            return fail(report, STATUS_INPUT, "%s: too large; it must be under %d MiB", path,
                        MAX_FILE_BYTES >> 20);
    }
    normalise(*text);
    return STATUS_OK;
}

Status text_read_file(char **text, const char *path, Report *report) {
    *text = NULL;
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail(report, STATUS_INPUT, "%s: cannot be opened: %s", path, strerror(errno));
    const Status status = read_stream(text, file, path, report);
    (void)fclose(file);
    if (status != STATUS_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}

char *text_split(char **rest, char separator) {
    char *start = *rest;
    if (!start)
        return NULL;
    *rest = strchr(start, separator);
    if (*rest)
        *(*rest)++ = '\0';
    return start;
}

char *text_trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

char *text_unquote(char *text) {
    text = text_trim(text);
    if (*text != '"' && *text != '\'')
        return text;
    char *closing = strchr(text + 1, *text);
    if (!closing || closing[1])
        return text;
    *closing = '\0';
    return text_trim(text + 1);
}

char *text_lower(char *text) {
    for (char *c = text; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return text;
}

bool text_take_number(const char **text, double *value) {
    // strtod alone would also take hexadecimal, "nan" and "inf".
    const size_t length = strspn(*text, "0123456789.eE+-");
    char *end = NULL;
    *value = strtod(*text, &end);
    if (length == 0 || end != *text + length || (*end && !isspace((unsigned char)*end)) ||
        !(fabs(*value) <= largest_number))
        return false;
    while (isspace((unsigned char)*end))
        end++;
    *text = end;
    return true;
}

const char *text_number_advice(const char *text) {
    if (strchr(text, ','))
        return "write numbers without commas, such as 0.02 or 1000";
    return "write plain finite numbers (up to 1e30) in SI units, such as 0.02 or 1e-3";
}

void word_list_add(WordList *list, const char *word) {
    const size_t used = strlen(list->text);
    (void)snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", word);
}
