// spume examples and spume init
#include "sim/cli/examples.h"

#include "base/quoting.h"
#include "base/spelling.h"
#include "output/json.h"
#include "sim/cli/commands.h"
#include "sim/scene/keys.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { COMMENT_COLUMN = 28, LINE_SIZE = 256 };

typedef struct {
    char text[LINE_SIZE];
} TextLine;

static TextLine line_of(const char *text, size_t length) {
    TextLine line;
    (void)snprintf(line.text, sizeof line.text, "%.*s", (int)length, text);
    return line;
}

// Empty for a file that is no scene.
static TextLine name_of(const ExampleFile *file) {
    const char *suffix = strstr(file->name, ".ini");
    return line_of(file->name, suffix ? (size_t)(suffix - file->name) : 0);
}

// Each scene's first line says what it is.
static TextLine summary_of(const ExampleFile *file) {
    const char *text = file->text + strspn(file->text, "; ");
    return line_of(text, strcspn(text, "\n"));
}

Status command_examples(const Options *options, Report *report) {
    json_t *json = options->json ? json_object() : NULL;
    for (const ExampleFile *file = example_files; file->name; file++)
        if (*name_of(file).text && options->json)
            json_put(&json, name_of(file).text, json_text(summary_of(file).text));
        else if (*name_of(file).text)
            printf("%-15s %s\n", name_of(file).text, summary_of(file).text);
    return options->json ? json_print(stdout, json, report) : STATUS_OK;
}

static const Key *key_of(const char *line, const char *header) {
    const size_t length = strcspn(line, " =\n");
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        FOR_EACH_KEY (key, kind)
            if (strncmp(header, section_kind_name(kind), strlen(section_kind_name(kind))) == 0 &&
                strlen(key->name) == length && strncmp(line, key->name, length) == 0)
                return key;
    return NULL;
}

static bool is_used_before(const char *text, const char *end, const Key *key) {
    const char *header = "";
    for (const char *line = text; line < end; line += strcspn(line, "\n") + 1) {
        header = *line == '[' ? line + 1 : header;
        if (key_of(line, header) == key)
            return true;
    }
    return false;
}

// Each key gets its unit and meaning beside it, the first time that it comes, unless it has a
// comment.
static void print_commented(FILE *stream, const char *text) {
    const char *header = "";
    for (const char *line = text, *above = ""; *line;
         above = line, line += strcspn(line, "\n") + 1) {
        const int length = (int)strcspn(line, "\n");
        header = *line == '[' ? line + 1 : header;
        const Key *key = key_of(line, header);
        if (!key || *above == ';' || memchr(line, ';', (size_t)length) ||
            is_used_before(text, line, key)) {
            (void)fprintf(stream, "%.*s\n", length, line);
            continue;
        }
        const char *unit = quantity_unit(key->quantity);
        (void)fprintf(stream, "%-*.*s ; %s%s%s\n", COMMENT_COLUMN, length, line, unit,
                      *unit ? ": " : "", key->meaning);
    }
    (void)fputs("\n; `spume help keys` lists every key, and `spume check` reports on this scene.\n",
                stream);
}

static Status find_scene(const char *wanted, const ExampleFile **scene, Report *report) {
    const size_t length = strcspn(wanted, ".");
    const TextLine typed = line_of(wanted, length);
    TextLine file;
    (void)snprintf(file.text, sizeof file.text, "%.200s.ini", typed.text);
    Guess guess = guess_for(file.text, strlen(file.text));
    for (*scene = example_files; (*scene)->name; ++*scene) {
        if (strcasecmp((*scene)->name, file.text) == 0)
            return STATUS_OK;
        guess_try(&guess, (*scene)->name);
    }
    return fail(report, STATUS_INPUT, "there is no example '%.60s'%s; spume examples lists them",
                wanted, guess_suggestion(&guess).text);
}

static bool has_same_bytes(const char *path, const char *text, size_t size) {
    FILE *file = regular_file_open(AT_FDCWD, path);
    if (!file)
        return false;
    size_t same = 0;
    while (same < size && fgetc(file) == (unsigned char)text[same])
        same++;
    const bool ends = fgetc(file) == EOF;
    (void)fclose(file);
    return same == size && ends;
}

// A file that differs from the example is the user's work.
static Status put(const char *path, const char *text, size_t size, Report *report) {
    if (has_same_bytes(path, text, size))
        return STATUS_OK;
    AtomicFile target;
    TRY(file_set_aside(AT_FDCWD, "", path, report));
    TRY(atomic_file_open(&target, path, report));
    (void)fwrite(text, 1, size, target.stream); // The commit checks it.
    return atomic_file_commit(&target, report);
}

static Status copy(const ExampleFile *file, const char *path, Report *report) {
    if (!*name_of(file).text)
        return put(path, file->text, strlen(file->text), report);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream)
        print_commented(stream, file->text);
    const Status status = stream && !(ferror(stream) | fclose(stream))
                              ? put(path, text, size, report)
                              : fail(report, STATUS_RESOURCE, "out of memory for %s", path);
    free(text);
    return status;
}

// Nothing is written unless all can be.
Status command_init(const Options *options, Report *report) {
    const ExampleFile *scene = NULL;
    const char *folder = options->words.out ? options->words.out : ".";
    char path[PATH_SIZE];
    TRY(find_scene(options->scene, &scene, report));
    TRY(folder_make(folder, report));
    for (int writing = options->force; writing <= 1; writing++)
        for (const ExampleFile *file = example_files; file->name; file++) {
            if (file != scene && (*name_of(file).text || !strstr(scene->text, file->name)))
                continue;
            TRY(path_join(path, folder, file->name, report));
            if (writing)
                TRY(copy(file, path, report));
            else if (access(path, F_OK) == 0)
                return fail(report, STATUS_INPUT,
                            "%s exists; pass --force to replace it, or --out with another folder",
                            path);
        }
    TRY(path_join(path, folder, scene->name, report));
    remark(report, "Wrote %s. Next: spume run %s", path, shell_path(path).text);
    return STATUS_OK;
}
