#include "tests/support/shell.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 48 };

bool exists(const Shell *shell, const char *name) {
    char path[PATH_SIZE];
    assert_ok(path_join(path, shell->folder, name, &report));
    return access(path, F_OK) == 0;
}

static const char *read_into(const Shell *shell, const char *name, char *text) {
    char path[PATH_SIZE];
    assert_ok(path_join(path, shell->folder, name, &report));
    FILE *stream = fopen(path, "r");
    assert_non_null(stream);
    text[fread(text, 1, TEXT_SIZE - 1, stream)] = 0;
    assert_int_equal(fclose(stream), 0);
    return text;
}

const char *contents(Shell *shell, const char *name) {
    return read_into(shell, name, shell->file);
}

Shell *shell_open(void) {
    Shell *shell = must_allocate(1, sizeof *shell);
    temporary_folder_make(shell->folder);
    return shell;
}

int shell_close(void **state) {
    temporary_folder_remove(((Shell *)*state)->folder);
    free(*state);
    return 0;
}

static bool redirect(int descriptor, const char *name) {
    const int file = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    return file >= 0 && dup2(file, descriptor) >= 0;
}

static size_t split(char *line, char **words, size_t count) {
    for (char *rest = NULL; (words[count] = strtok_r(line, " ", &rest)); line = NULL)
        assert_true(++count < MOST_WORDS);
    return count;
}

pid_t shell_start(const Shell *shell, const char *line) {
    char *program = getenv("SPUME");
    assert_non_null(program);
    char before[256], after[1024], *words[MOST_WORDS + 1] = {0};
    (void)snprintf(before, sizeof before, "%s", shell->launcher ? shell->launcher : "");
    (void)snprintf(after, sizeof after, "%s", line);
    size_t count = split(before, words, 0);
    words[count++] = program;
    split(after, words, count);
    assert_int_equal(shell->sees_gpu ? 0 : setenv("CUDA_VISIBLE_DEVICES", "", 1), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0)
        return child;
    if (chdir(shell->folder) == 0 && redirect(STDOUT_FILENO, "stdout") &&
        redirect(STDERR_FILENO, "stderr"))
        execvp(words[0], words);
    _exit(127);
}

void assert_exits(Shell *shell, pid_t child, const char *line, int expected) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    read_into(shell, "stdout", shell->out);
    read_into(shell, "stderr", shell->err);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected)
        fail_with("spume %s: exit status %d (signal %d), not %d\n%s", line, WEXITSTATUS(status),
                  WIFSIGNALED(status) ? WTERMSIG(status) : 0, expected, shell->err);
}

void spume(Shell *shell, const char *line, int expected) {
    assert_exits(shell, shell_start(shell, line), line, expected);
}

const char *after_key(const char *json, const char *key) {
    char quoted[64];
    const int length = snprintf(quoted, sizeof quoted, "\"%s\":", key);
    const char *found = strstr(json, quoted);
    return found ? found + length : NULL;
}

double number_at(const char *json, const char *key) {
    const char *value = after_key(json, key);
    return value ? strtod(value, NULL) : NAN;
}

double last_row(const char *table, int column) {
    const char *cell = table + strlen(table) - 1;
    while (cell > table && cell[-1] != '\n')
        cell--;
    for (; column > 0; column--)
        cell += strcspn(cell, ",") + 1;
    return strtod(cell, NULL);
}
