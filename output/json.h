// JSON, built and parsed by Jansson. A value for which there was no memory is NULL. That spreads
// to whatever the value is put in, so that only the call that writes the whole need be checked.
#ifndef SPUME_OUTPUT_JSON_H
#define SPUME_OUTPUT_JSON_H

#include "base/status.h"

#include <jansson.h>
#include <stdio.h>

// Unlike json_string and json_real, these take any value. A byte that is not UTF-8, as in a
// file's name, becomes U+FFFD, and a number that is not finite becomes null.
json_t *json_text(const char *text);
json_t *json_double(double number);

// Each of these takes over `value`.
void json_put(json_t **object, const char *key, json_t *value);
void json_append(json_t **array, json_t *value);
// Indented. The stream's owner checks it for errors.
Status json_print(FILE *stream, json_t *value, Report *report);
// The text is NULL at first, and after a failure. The caller frees it.
Status json_to_text(char **text, json_t *value, Report *report);
// The file is whole or absent.
Status json_write(const char *path, json_t *value, Report *report);

// Reads the object or array that begins `text`, which is from the file `path`. Whatever this
// returns, json_decref releases the result.
Status json_parse(json_t **value, const char *text, const char *path, Report *report);
// These give "" and NaN unless `object` has such a member.
const char *json_text_at(const json_t *object, const char *key);
double json_double_at(const json_t *object, const char *key);

#endif
