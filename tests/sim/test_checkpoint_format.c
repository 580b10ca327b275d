// What a checkpoint holds, and that it opens in a Spume with other fields than the one that saved
// it.
#include "base/memory.h"
#include "kernels/data/fields.h"
#include "sim/run/checkpoint.h"
#include "tests/support/runs.h"
#include "tests/support/shell.h"

static const char SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 0.02\n"
    "[material water]\npreset = water\n[material wood]\nmodel = rigid\ndensity = 600\n"
    "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.15 0.12\nhollow = yes\nmotion = sway.csv\n"
    "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.15 0.06\n"
    "[body block]\nmaterial = wood\nshape = box\nmin = 0.05 0.04\nmax = 0.1 0.08\n";

#define RUN "run s.ini --threads 1 --no-preview --out "

static int open_shell(void **state) {
    Shell *shell = *state = shell_open();
    file_put(shell->folder, "s.ini", SCENE);
    file_put(shell->folder, "sway.csv", "time,x\n0,0\n1,0.05\n");
    spume(shell, RUN "broken --steps 9", 0);
    return 0;
}

static RecordReader open_checkpoint(const Shell *shell) {
    char path[PATH_SIZE];
    RecordReader reader = {0};
    assert_ok(path_join(path, shell->folder, "broken/checkpoint", &report));
    assert_ok(records_open(&reader, path, &report));
    return reader;
}

// Saves it again without one record, and with one that this Spume does not know.
static void drop_record(const Shell *shell, const char *name) {
    char previous[PATH_SIZE];
    RecordReader reader = open_checkpoint(shell);
    RecordWriter writer = {0};
    assert_non_null(records_find(&reader, name));
    assert_ok(records_begin(&writer, reader.path, reader.version, &report));
    records_add(&writer, "fluid.unknown", "f64", &(double){1}, sizeof(double));
    FOR_EACH (record, reader.records, reader.count) {
        const RecordHeader *header = &record->header;
        char *data = NULL;
        assert_ok(NEW(data, header->bytes + 1, &report));
        assert_ok(records_read(&reader, record, 0, data, header->bytes, &report));
        if (strcmp(header->name, name) != 0 && strcmp(header->name, "end") != 0)
            records_add(&writer, header->name, header->type, data, header->bytes);
        free(data);
    }
    assert_ok(path_join(previous, shell->folder, "original", &report));
    assert_ok(records_finish(&writer, previous, &report));
    records_close(&reader);
}

static void assert_ends_unbroken(Shell *shell) {
    char whole[PATH_SIZE], broken[PATH_SIZE];
    spume(shell, RUN "whole", 0);
    assert_ok(path_join(whole, shell->folder, "whole", &report));
    assert_ok(path_join(broken, shell->folder, "broken", &report));
    assert_same_outputs(whole, broken);
}

static void no_derived_field_is_saved(void **state) {
    RecordReader reader = open_checkpoint(*state);
    assert_non_null(records_find(&reader, "fluid.pressure"));
    assert_non_null(records_find(&reader, "rigid.rotation"));
    for (SetId set = 0; set < SET_COUNT; set++)
        for (Field f = 0; f < FIELD_COUNT; f++) {
            char name[RECORD_NAME_SIZE];
            (void)snprintf(name, sizeof name, "%s.%s", set_name(set), field_info(f)->name);
            assert_false((field_info(f)->lifetime & DERIVED) && records_find(&reader, name));
        }
    records_close(&reader);
}

// Both are still zero in this scene, which is what a missing one starts from.
static void a_field_or_reduction_may_be_missing(void **state) {
    Shell *shell = *state;
    drop_record(shell, "solid.wall_spring");
    drop_record(shell, "reductions.max_sound_speed");
    spume(shell, RUN "broken --resume", 0);
    assert_says(shell->err, "step 9, from broken/checkpoint.");
    assert_null(strstr(shell->err, "corrected method"));
    assert_ends_unbroken(shell);
}

static void positions_may_not_be_missing(void **state) {
    Shell *shell = *state;
    drop_record(shell, "fluid.position");
    spume(shell, RUN "broken --resume", 2);
    assert_says(shell->err, "'fluid.position' is missing");
}

static void a_correction_since_then_is_told_once(void **state) {
    Shell *shell = *state;
    drop_record(shell, "method.revision");
    spume(shell, RUN "broken --resume --steps 1", 0);
    assert_says(shell->err, "under a corrected method: files of motions");
    spume(shell, RUN "broken --resume --steps 1", 0);
    assert_null(strstr(shell->err, "corrected method"));
}

#define shell_test(test) cmocka_unit_test_setup_teardown(test, open_shell, shell_close)

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(no_derived_field_is_saved),
        shell_test(a_field_or_reduction_may_be_missing),
        shell_test(positions_may_not_be_missing),
        shell_test(a_correction_since_then_is_told_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
