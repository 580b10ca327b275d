// What the writers' tests share: a folder to work in, reading a file back, and a full disk.
#ifndef SPUME_TESTS_OUTPUT_SCRATCH_H
#define SPUME_TESTS_OUTPUT_SCRATCH_H

// Before cmocka.h, which defines a macro named like Spume's fail().
#include "output/file.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail

#include <dirent.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

// Writes beyond `bytes` then fail, as on a full disk. Lift the limit before asserting, since
// cmocka's own output may go to a file.
static inline void limit_file_size(rlim_t bytes) {
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

static inline void lift_file_size_limit(void) {
    limit_file_size(RLIM_INFINITY);
}

// Ends with a zero that `size` does not count. The caller frees it.
static inline char *read_whole(const char *path, size_t *size) {
    struct stat found;
    assert_int_equal(stat(path, &found), 0);
    *size = (size_t)found.st_size;
    char *bytes = calloc(*size + 1, 1);
    assert_non_null(bytes);
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    assert_int_equal(fread(bytes, 1, *size, stream), *size);
    assert_int_equal(fclose(stream), 0);
    return bytes;
}

static inline void assert_file_holds(const char *path, const char *expected) {
    size_t size = 0;
    char *text = read_whole(path, &size);
    assert_string_equal(text, expected);
    assert_int_equal(size, strlen(expected));
    free(text);
}

// Gives how many entries the working folder held.
static inline int clear_scratch(void) {
    DIR *folder = opendir(".");
    assert_non_null(folder);
    int count = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            assert_int_equal(remove(entry->d_name), 0);
            count++;
        }
    }
    assert_int_equal(closedir(folder), 0);
    return count;
}

static inline int enter_scratch(void **state) {
    char *path = strdup("/tmp/spume-test-XXXXXX");
    *state = path;
    return path && mkdtemp(path) ? chdir(path) : -1;
}

static inline int leave_scratch(void **state) {
    clear_scratch();
    const int result = chdir("/") == 0 ? rmdir(*state) : -1;
    free(*state);
    return result;
}

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

#endif
