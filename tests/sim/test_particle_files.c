// Particle files are read in blocks, and each rank keeps its share.
#include "sim/input/blocks.h"
#include "tests/support/folder.h"
#include "tests/support/readers.h"
#include "tests/support/runs.h"

enum { ROWS = 90000, SIDE = 12, CUBE = SIDE * SIDE * SIDE, TEXT_SIZE = 4096 };

static void check_blocks(const Bytes *bytes, size_t size, const char *meant) {
    InputFile file = input_of(bytes);
    Blocks blocks = {.file = &file, .usual_size = size};
    while (!blocks.is_last) {
        assert_ok(blocks_next(&blocks, &report));
        assert_true(blocks.text.size <= strlen(meant));
        assert_memory_equal(blocks.text.data, meant, blocks.text.size);
        meant += blocks.text.size;
        assert_true(blocks.is_last || meant[-1] == '\n');
    }
    assert_string_equal(meant, "");
    blocks_free(&blocks);
    input_close(&file);
}

static void blocks_of_any_size_give_the_text_in_every_encoding(void **state) {
    (void)state;
    static const char latin[] = "x;d\xe9"
                                "but\r\n\r\n1;2\r3;4\n\n5\xa0;6\r\na long last line";
    for (int form = 0; form < 3; form++) { // Windows-1252; then UTF-16 either way round
        const size_t step = form ? 2 : 1;
        Bytes bytes = {"input", must_allocate(2 * sizeof latin, 1), step * strlen(latin)};
        for (size_t k = 0; k < strlen(latin); k++)
            bytes.data[step * k + (form == 2)] = latin[k];
        for (size_t size = 2; size < bytes.size + 2; size++)
            check_blocks(&bytes, size, "x;d\u00e9but\n\n1;2\n3;4\n\n5 ;6\na long last line");
        free(bytes.data);
    }
}

// In the x-z plane, which a 2-D scene turns into x-y.
static Bytes many_rows(bool as_vtk, const char *last) {
    Bytes bytes = {"input", must_allocate(ROWS, 64), 0};
    char *end = bytes.data;
    end += sprintf(end,
                   as_vtk ? "# vtk DataFile Version 3.0\n\nASCII\nPOINTS %d double\n"
                          : "%d points\r\nx,y,z,vx,vz\r\n",
                   ROWS);
    for (int k = 0; k < ROWS; k++)
        end += sprintf(end, as_vtk ? "%d 7 -%d.5\n" : "%06d,7,-%06d.5,1,%06d\r\n", k, k, 2 * k);
    if (as_vtk)
        end += sprintf(end, "POINT_DATA %d\nVECTORS v double\n", ROWS);
    for (int k = 0; k < ROWS && as_vtk; k++)
        end += sprintf(end, "1 0 %d\n", 2 * k);
    bytes.size = (size_t)(stpcpy(end, last) - bytes.data);
    assert_true(bytes.size > 2 * (size_t)BLOCK_BYTES);
    return bytes;
}

static void the_shares_of_a_file_are_even_and_make_up_all_of_it(void **state) {
    (void)state;
    for (int as_vtk = 0; as_vtk < 2; as_vtk++) {
        const Bytes bytes = many_rows(as_vtk, "");
        size_t next = 0;
        for (Ranks ranks = {.count = 3}; ranks.own < ranks.count; ranks.own++) {
            InputFile file = input_of(&bytes);
            Cloud cloud;
            assert_ok(cloud_read(&cloud, &file, 2, &ranks, &report));
            assert_near((double)cloud.count, ROWS / 3.0, 2);
            assert_true(cloud.portion.before == next && cloud.portion.in_all == ROWS);
            assert_true(cloud.bounds.high.x == ROWS - 1 && cloud.bounds.low.y == 0.5 - ROWS);
            for (size_t i = 0; i < cloud.count; i++, next++) {
                const double k = (double)next;
                assert_near(vec3_length(vec3_sub(cloud.position[i], vec3(k, -k - 0.5, 0))), 0, 0);
                assert_near(vec3_length(vec3_sub(cloud.velocity[i], vec3(1, 2 * k, 0))), 0, 0);
            }
            cloud_free(&cloud);
            input_close(&file);
        }
        assert_int_equal(next, ROWS);
        free(bytes.data);
    }
}

static void a_mistake_in_a_late_block_has_its_line(void **state) {
    (void)state;
    const Bytes bytes = many_rows(false, "\r\n1,7,oops,1,1");
    Report failure = {0};
    Cloud cloud;
    assert_int_equal(cloud_of(&cloud, &bytes, 2, &failure), STATUS_INPUT);
    assert_says(failure.message, "input:90004: z is 'oops'");
    cloud_free(&cloud);
    free(bytes.data);
}

// A cube in scattered order, so that a point's neighbours are on other ranks; and then one point
// beside the 200th.
static void put_scattered_cube(const char *folder) {
    char *text = must_allocate(CUBE, 32), *end = stpcpy(text, "x,y,z\n");
    for (int k = 0; k <= CUBE; k++) {
        const int site = (k < CUBE ? k : 200) * 1019 % CUBE;
        end += sprintf(end, "%d.%d,%d.5,%d.5\n", site % SIDE, k < CUBE ? 5 : 6, site / SIDE % SIDE,
                       site / (SIDE * SIDE));
    }
    file_put(folder, "cube.csv", text);
    free(text);
}

static void keep_warning(void *context, const char *remark) {
    char *warnings = context;
    const size_t used = strlen(warnings);
    if (strstr(remark, "[body"))
        (void)snprintf(warnings + used, TEXT_SIZE - used, "%s\n", remark);
}

static void refuse_more_than_a_share(Simulation *simulation) {
    if (simulation->scene->bodies[1].shape.mesh->vertex_count > CUBE / 4)
        abort(); // A rank's thread cannot fail a test in any other way.
}

static void ranks_take_sites_and_warn_as_one_process_does(void **state) {
    char folder[PATH_SIZE], out[2][PATH_SIZE], scene[TEXT_SIZE], warnings[2][TEXT_SIZE] = {""};
    temporary_folder_make(folder);
    put_scattered_cube(folder);
    file_put(folder, "pair.csv", "x,y,z\n0.145,0.005,0.005\n0.145,0.015,0.005\n");
    (void)snprintf(scene, sizeof scene,
                   "[simulation]\nspacing = 0.01\nend_time = 1\n"
                   "[material water]\nmodel = fluid\ndensity = 1000\n"
                   "[body pool]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 0.2 0.12 0.06\n"
                   "[body cube]\nmaterial = water\nshape = points\nfile = %.200s/cube.csv\n"
                   "scale = 0.01\nangle = 90\naxis = 0 0 1\noffset = 0.03 0 0\nwhere = x > 0.05\n"
                   "[body pair]\nmaterial = water\nshape = points\nfile = %.200s/pair.csv\n",
                   folder, folder);
    for (int shared = 0; shared < 2; shared++) {
        assert_ok(path_join(out[shared], folder, shared ? "shared" : "alone", &report));
        const Job job = {.backend = backend_of(state),
                         .scene = scene,
                         .folder = out[shared],
                         .steps = 2,
                         .tamper = shared ? refuse_more_than_a_share : NULL};
        Report heard = {.listener = keep_warning, .context = warnings[shared]};
        RunSummary summary;
        assert_int_equal(job_run_by((Team){5 * shared, false}, &job, &summary, &heard), STATUS_OK);
        // The cube is cut to 10 layers, and takes as many from the pool. The pair takes two.
        assert_int_equal(summary.particles, (20 - 10) * SIDE * 6 + 10 * SIDE * SIDE + 1);
    }
    assert_says(warnings[0], "overlaps [body pair], which takes 2 of");
    assert_says(warnings[0], "has 2 points that overlap another, such as point 200 at");
    assert_string_equal(warnings[0], warnings[1]);
    assert_same_frames(out[0], out[1]);
    temporary_folder_remove(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_of_any_size_give_the_text_in_every_encoding),
        cmocka_unit_test(the_shares_of_a_file_are_even_and_make_up_all_of_it),
        cmocka_unit_test(a_mistake_in_a_late_block_has_its_line),
        ON_BOTH(ranks_take_sites_and_warn_as_one_process_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
