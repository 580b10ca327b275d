// Indented JSON, written as it comes. The stream's owner checks it for errors.
#ifndef SPUME_OUTPUT_JSON_H
#define SPUME_OUTPUT_JSON_H

#include "base/portable.h"

#include <stdio.h>

// Start from {.stream = stream}.
typedef struct {
    FILE *stream;
    int depth;
    bool needs_comma;
} Json;

// `key` is NULL at the top and inside an array.
void json_begin_object(Json *json, const char *key);
void json_end_object(Json *json);
void json_begin_array(Json *json, const char *key);
void json_end_array(Json *json);
void json_text(Json *json, const char *key, const char *text);
void json_number(Json *json, const char *key, double value); // null unless finite
void json_integer(Json *json, const char *key, int64_t value);
void json_bool(Json *json, const char *key, bool value);

#endif
