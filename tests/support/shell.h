// The program that $SPUME names, run in a folder of its own.
#ifndef SPUME_TESTS_SUPPORT_SHELL_H
#define SPUME_TESTS_SUPPORT_SHELL_H

#include "tests/support/folder.h"
#include "tests/support/testing.h"

#include <sys/types.h>

enum { TEXT_SIZE = 1 << 16 };

typedef struct {
    char folder[PATH_SIZE];
    bool sees_gpu;
    const char *launcher; // words that come before the program's name, or NULL
    char out[TEXT_SIZE], err[TEXT_SIZE], file[TEXT_SIZE];
} Shell;

Shell *shell_open(void);
// A teardown for cmocka.
int shell_close(void **state);

// `line` is the arguments, with spaces between them.
pid_t shell_start(const Shell *shell, const char *line);
void assert_exits(Shell *shell, pid_t child, const char *line, int expected);
void spume(Shell *shell, const char *line, int expected);

bool exists(const Shell *shell, const char *name);
// Valid until the next call.
const char *contents(Shell *shell, const char *name);

// What follows the next "key": in JSON, or NULL.
const char *after_key(const char *json, const char *key);
double number_at(const char *json, const char *key);
// A cell of a CSV table.
double last_row(const char *table, int column);

#endif
