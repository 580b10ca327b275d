// Text as people save it: files, encodings, lines and numbers, and messages that point into it.
#ifndef SPUME_SIM_SCENE_TEXT_H
#define SPUME_SIM_SCENE_TEXT_H

#include "base/status.h"

// Where something was written: a line of a file, or a setting on the command line.
typedef struct {
    const char *path;
    int line;
    const char *override; // or NULL
} Origin;

// Fails with STATUS_INPUT and "FILE:LINE: message".
Status fail_at(Report *report, Origin origin, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Both give a new string for free(): without a byte-order mark, with \n for every line end, and
// with ASCII for the spaces, minus signs and quotes that word processors substitute.
Status text_read_file(char **text, const char *path, Report *report);
Status text_copy(char **text, const char *source, Report *report);

// Cuts off the text before the next `separator`, in place. Gives NULL once `*rest` is used up.
char *text_split(char **rest, char separator);
// These three work in place too.
char *text_trim(char *text);
char *text_unquote(char *text); // also trims
char *text_lower(char *text);

// Reads a decimal number that ends at a space or at the end, and moves past it and the spaces.
bool text_take_number(const char **text, double *value);
// What to tell someone whose number text_take_number refused.
const char *text_number_advice(const char *text);

// A list for a message, which is cut short when full.
typedef struct {
    char text[640];
} WordList;

void word_list_add(WordList *list, const char *word);

#endif
