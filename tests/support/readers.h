// What must hold when a reader is given any bytes at all. The fuzzer and a seeded test share it.
#ifndef SPUME_TESTS_SUPPORT_READERS_H
#define SPUME_TESTS_SUPPORT_READERS_H

#include "sim/input/cloud.h"

enum { READER_COUNT = 8 };
extern const char *const READER_NAMES[READER_COUNT];

// Gives the rule that was broken, or NULL. `accepted`, if given, counts the readings that succeed.
const char *reader_try(const char *name, const char *data, size_t size, size_t *accepted);

// Bytes as a file, for input_close. Its stream is NULL if memory ran out.
InputFile input_of(const Bytes *bytes);
Status cloud_of(Cloud *cloud, const Bytes *bytes, int dimensions, Report *report);

// Adds each remark to the text, on a line of its own.
enum { REMARKS_SIZE = 4096 };
Report report_into(char remarks[REMARKS_SIZE]);

#endif
