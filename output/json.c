#include "output/json.h"

#include "base/c_locale.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "output/file.h"
#include "output/number.h"

#include <errno.h>
#include <math.h>
#include <string.h>

json_t *json_text(const char *text) {
    char *valid = calloc(strlen(text) + 1, strlen("\ufffd")), *end = valid;
    for (int length; valid && *text; text += length ? length : 1) {
        length = utf8_length(text);
        end = length ? stpncpy(end, text, (size_t)length) : stpcpy(end, "\ufffd");
    }
    json_t *value = json_string(valid);
    free(valid);
    return value;
}

// A whole number is an integer to whoever reads it, as a count of steps should be.
json_t *json_double(double number) {
    if (fabs(number) < 1e15 && number == trunc(number))
        return json_integer((json_int_t)number);
    return isfinite(number) ? json_real(number) : json_null();
}

void json_put(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new(*object, key, value) != 0)
        json_decref(*object), *object = NULL;
}

void json_append(json_t **array, json_t *value) {
    if (json_array_append_new(*array, value) != 0)
        json_decref(*array), *array = NULL;
}

// Jansson 2.14 writes 0.6 as 0.59999999999999998. A number is always the last word of its line.
static void print_with_short_numbers(FILE *stream, char *text) {
    for (char *rest = NULL, *line; (line = strtok_r(text, "\n", &rest)); text = NULL) {
        char *space = strrchr(line, ' '), *word = space ? space + 1 : line, *end = NULL;
        char digits[NUMBER_SIZE];
        const double number = strtod(word, &end);
        if (end > word && strpbrk(word, ".e") && !strchr(word, '"'))
            (void)fprintf(stream, "%.*s%s%s\n", (int)(word - line), line,
                          number_from_double(digits, number), end);
        else
            (void)fprintf(stream, "%s\n", line);
    }
}

// Not by json_dumps, which overlooks a failure to grow its buffer for a key.
Status json_print(FILE *stream, json_t *value, Report *report) {
    const locale_t before = c_locale_enter();
    const size_t size = json_dumpb(value, NULL, 0, JSON_INDENT(2));
    char *text = size > 0 ? calloc(size + 1, 1) : NULL;
    const bool whole = text && json_dumpb(value, text, size, JSON_INDENT(2)) == size;
    if (whole)
        print_with_short_numbers(stream, text);
    c_locale_leave(before);
    free(text);
    json_decref(value);
    return whole ? STATUS_OK : fail(report, STATUS_RESOURCE, "out of memory for writing JSON");
}

Status json_to_text(char **text, json_t *value, Report *report) {
    size_t size = 0;
    FILE *stream = open_memstream(text, &size);
    const bool printed = stream && json_print(stream, json_incref(value), report) == STATUS_OK;
    json_decref(value);
    if (stream && !(ferror(stream) | fclose(stream)) && printed)
        return STATUS_OK;
    free(*text);
    *text = NULL;
    return fail(report, STATUS_RESOURCE, "out of memory for writing JSON");
}

Status json_write(const char *path, json_t *value, Report *report) {
    AtomicFile file = {0};
    Status status = atomic_file_open(&file, path, report);
    if (status == STATUS_OK)
        status = json_print(file.stream, json_incref(value), report);
    json_decref(value);
    return atomic_file_end(&file, status, report);
}

// Jansson reports most failures to allocate as mistakes in the text, so errno tells them apart.
Status json_parse(json_t **value, const char *text, const char *path, Report *report) {
    const locale_t before = c_locale_enter();
    json_error_t error;
    errno = 0;
    *value = json_loads(text, JSON_DISABLE_EOF_CHECK, &error);
    const bool lacked_memory = errno == ENOMEM;
    c_locale_leave(before);
    if (lacked_memory)
        return fail(report, STATUS_RESOURCE, "out of memory for reading %s", path);
    return *value ? STATUS_OK
                  : fail(report, STATUS_INPUT, "%s:%d: this is not JSON: %s", path, error.line,
                         error.text);
}

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double json_double_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}
