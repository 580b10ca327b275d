// Text as people save it: encodings, lines and words, and messages that point into it.
#ifndef SPUME_SIM_INPUT_TEXT_H
#define SPUME_SIM_INPUT_TEXT_H

#include "sim/input/bytes.h"

// Leaves room to square any input in double, and to hold it in float.
#define LARGEST_NUMBER 1e30

// Where something was written: a line of a file, or a setting on the command line.
typedef struct {
    const char *path;
    int line;
    const char *override; // or NULL
} Origin;

// Fails with STATUS_INPUT and "FILE:LINE: message".
Status fail_at(Report *report, Origin origin, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Both leave UTF-8 without a byte-order mark, with \n for every line end, and with ASCII for the
// spaces, minus signs and quotes that word processors substitute. The first takes UTF-8, UTF-16 or
// Windows-1252, and may replace bytes->data. The second gives a new string for free().
Status text_decode(Bytes *bytes, Report *report);
Status text_copy(char **text, const char *source, Report *report);
// For a part of a file, whose first bytes tell which UTF-16 it is in; or NULL if in neither.
const char *text_wide_encoding(const Bytes *first);
Status text_decode_from(Bytes *bytes, const char *wide_encoding, Report *report);

// Cuts off the text before the next `separator`, in place. Gives NULL once `*rest` is used up.
char *text_split(char **rest, char separator);
// Likewise for the next run of characters between spaces; NULL if there is none.
char *text_word(char **rest);
// These three work in place too.
char *text_trim(char *text);
char *text_unquote(char *text); // also trims
char *text_lower(char *text);

static inline bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

// Whether all of `word` is a number with a decimal point, up to LARGEST_NUMBER in size.
bool text_is_number(const char *word, double *value);
// Whether the number at `text` has a comma that may as well separate thousands, as in 1,000.
bool text_may_group_thousands(const char *text);

// A list for a message, which is cut short when full.
typedef struct {
    char text[640];
} WordList;

void word_list_add(WordList *list, const char *word);

#endif
