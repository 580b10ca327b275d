#include "sim/input/text.h"

#include "base/decimal.h"
#include "base/memory.h"
#include "base/utf8.h"

#include <iconv.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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
    {"\r\n", "\n"},   {"\r", "\n"},     {"\ufeff", ""},   {"\u200b", ""},  {"\u00a0", " "},
    {"\u2007", " "},  {"\u2009", " "},  {"\u202f", " "},  {"\u3000", " "}, {"\u2212", "-"},
    {"\u2010", "-"},  {"\u2011", "-"},  {"\u2013", "-"},  {"\u2018", "'"}, {"\u2019", "'"},
    {"\u201c", "\""}, {"\u201d", "\""}, {"\u201e", "\""}, {"\x1a", ""},
};

// Gives the new length.
static size_t normalise(char *text) {
    char *const start = text, *out = text;
    while (*text) {
        size_t i = *text == '\r' || *text == '\x1a' || (unsigned char)*text > 0x7f
                       ? 0
                       : COUNT_OF(substitutes);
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
    return (size_t)(out - start);
}

Status text_copy(char **text, const char *source, Report *report) {
    const size_t size = strlen(source) + 1;
    TRY(NEW(*text, size, report));
    memcpy(*text, source, size);
    normalise(*text);
    return STATUS_OK;
}

// UTF-16 shows in its byte-order mark, or in the zero half of its first letter.
const char *text_wide_encoding(const Bytes *first) {
    const unsigned char *data = (const unsigned char *)first->data;
    if (first->size >= 2 && ((data[0] == 0xff && data[1] == 0xfe) || (data[0] && !data[1])))
        return "UTF-16LE";
    if (first->size >= 2 && ((data[0] == 0xfe && data[1] == 0xff) || (!data[0] && data[1])))
        return "UTF-16BE";
    return NULL;
}

// NULL for UTF-8.
static const char *narrow_encoding(const Bytes *bytes) {
    for (const char *text = bytes->data; *text;) {
        const int length = utf8_length(text);
        if (length == 0)
            return "WINDOWS-1252";
        text += length;
    }
    return NULL;
}

static Status refuse_binary(const Bytes *bytes, Report *report) {
    return fail_at(report, (Origin){.path = bytes->path, .line = 1},
                   "this is binary data, or text in a rare encoding; save it as UTF-8");
}

static Status convert(Bytes *bytes, const char *encoding, Report *report) {
    char *converted = NULL;
    size_t left = bytes->size, room = 3 * left;
    TRY(NEW(converted, room + 1, report));
    char *in = bytes->data, *out = converted;
    iconv_t converter = iconv_open("UTF-8", encoding);
    const bool opened = (intptr_t)converter != -1;
    const bool whole = opened && iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    if (opened)
        (void)iconv_close(converter);
    free(bytes->data);
    bytes->data = converted;
    bytes->size = (size_t)(out - converted);
    if (!opened)
        return fail(report, STATUS_RESOURCE, "%s: this system cannot read %s; save it as UTF-8",
                    bytes->path, encoding);
    return whole ? STATUS_OK : refuse_binary(bytes, report);
}

Status text_decode(Bytes *bytes, Report *report) {
    return text_decode_from(bytes, text_wide_encoding(bytes), report);
}

Status text_decode_from(Bytes *bytes, const char *wide_encoding, Report *report) {
    const char *encoding = wide_encoding ? wide_encoding : narrow_encoding(bytes);
    if (encoding)
        TRY(convert(bytes, encoding, report));
    if (strlen(bytes->data) < bytes->size)
        return refuse_binary(bytes, report);
    bytes->size = normalise(bytes->data);
    return STATUS_OK;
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

char *text_word(char **rest) {
    char *start = *rest;
    while (is_space(*start))
        start++;
    char *end = start;
    while (*end && !is_space(*end))
        end++;
    *rest = end + (*end != '\0');
    *end = '\0';
    return end > start ? start : NULL;
}

char *text_trim(char *text) {
    while (is_space(*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && is_space(text[length - 1]))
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
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    return text;
}

bool text_is_number(const char *word, double *value) {
    const size_t length = decimal_scan(word, '.', 0, value);
    return length > 0 && !word[length] && fabs(*value) <= LARGEST_NUMBER;
}

bool text_may_group_thousands(const char *text) {
    static const char digits[] = "0123456789";
    text += *text == '+' || *text == '-';
    const size_t before = strspn(text, digits);
    double whole = 0;
    return before >= 1 && before <= 3 && *text != '0' && text[before] == ',' &&
           strspn(text + before + 1, digits) == 3 &&
           decimal_scan(text, ',', 0, &whole) == before + 4;
}

void word_list_add(WordList *list, const char *word) {
    const size_t used = strlen(list->text);
    (void)snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", word);
}
