// Points that come a piece at a time, from a file or from the ranks.
#include "sim/render/points.h"

#include "base/memory.h"
#include "output/vtk.h"
#include "tests/support/folder.h"
#include "tests/support/readers.h"
#include "tests/support/team.h"
#include "tests/support/testing.h"

#include <unistd.h>

enum { COUNT = 2 * PIECE_POINTS + 1001 };

static const size_t ORDER[] = {2, 0, 0, 1, 2};

// Floats hold all of these exactly.
static Vec3 place_of(size_t index) {
    return vec3((double)index, -0.5 * (double)index, (double)(index % 7));
}

static float velocity_of(size_t index, size_t component) {
    return (float)(2 * index + component);
}

static Status fill(PointData *data, size_t first, size_t count) {
    Report own = {0};
    TRY(NEW(data->position, count, &own));
    TRY(point_data_add(data, "velocity", 2, count, &own));
    data->count = count;
    for (size_t i = 0; i < count; i++) {
        data->position[i] = place_of(first + i);
        for (size_t c = 0; c < 2; c++)
            data->arrays[0].values[2 * i + c] = velocity_of(first + i, c);
    }
    return STATUS_OK;
}

static Status check_pieces(Points *points, Report *own) {
    const PointArray *velocity = point_data_array(&points->piece, "velocity");
    if (points->count != COUNT || !velocity)
        return fail(own, STATUS_INPUT, "%zu points", points->count);
    FOR_EACH (piece, ORDER, COUNT_OF(ORDER)) {
        TRY(points_fetch(points, *piece, own));
        size_t right = 0;
        for (size_t i = 0, index = *piece * PIECE_POINTS; i < points->piece.count; i++, index++)
            right += vec3_length(vec3_sub(points->piece.position[i], place_of(index))) == 0 &&
                     velocity->values[2 * i] == velocity_of(index, 0) &&
                     velocity->values[2 * i + 1] == velocity_of(index, 1);
        if (right != (*piece == 2 ? 1001 : PIECE_POINTS))
            return fail(own, STATUS_INPUT, "piece %zu has %zu right points", *piece, right);
    }
    return STATUS_OK;
}

static void write_file(const char *path, bool ascii, double resolution) {
    Points made = {0};
    assert_ok(fill(&made.own, 0, COUNT));
    const VtkArray arrays[] = {{"passed_over", VTK_FLOAT, 1, made.own.arrays[0].values},
                               {"velocity", VTK_FLOAT, 2, made.own.arrays[0].values}};
    const VtkCloud cloud = {.count = COUNT,
                            .points = (const double *)made.own.position,
                            .resolution = resolution,
                            .arrays = arrays,
                            .array_count = COUNT_OF(arrays),
                            .ascii = ascii};
    assert_ok(vtk_write(path, &cloud, NULL, &report));
    points_close(&made);
}

static void check_as_particle_file(const char *path) {
    Bytes bytes;
    Cloud cloud;
    assert_ok(bytes_read(&bytes, path, MOST_DATA_BYTES, &report));
    assert_ok(cloud_of(&cloud, &bytes, 3, &report));
    assert_int_equal(cloud.count, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const Vec3 velocity = vec3(velocity_of(i, 0), velocity_of(i, 1), 0);
        assert_near(vec3_length(vec3_sub(cloud.position[i], place_of(i))), 0, 0);
        assert_near(vec3_length(vec3_sub(cloud.velocity[i], velocity)), 0, 0);
    }
    cloud_free(&cloud);
    free(bytes.data);
}

static void a_file_gives_its_pieces_in_any_order(void **state) {
    static const char *const wanted[] = {"velocity", NULL};
    (void)state;
    char folder[PATH_SIZE], path[PATH_SIZE];
    temporary_folder_make(folder);
    assert_ok(path_join(path, folder, "points.vtk", &report));
    enum { FLOATS, DOUBLES, TEXT };
    for (int form = FLOATS; form <= TEXT; form++) {
        write_file(path, form == TEXT, form == DOUBLES ? 0 : 1);
        check_as_particle_file(path);
        Points points = {0};
        assert_ok(points_open(&points, path, wanted, &report));
        assert_null(point_data_array(&points.piece, "passed_over"));
        assert_ok(check_pieces(&points, &report));

        assert_int_equal(truncate(path, 1000), 0);
        Report report = {0};
        assert_int_equal(points_fetch(&points, 0, &report), STATUS_INPUT);
        assert_non_null(strstr(report.message, "cut short"));
        points_close(&points);
    }
    temporary_folder_remove(folder);
}

// The leader has none, one rank lies within a piece, and one reaches over three.
static const size_t FIRSTS[] = {0, 0, 40000, 40003, COUNT};

static Status share_and_check(Points *sets, Ranks *ranks, bool leader_fails, Report *own) {
    const size_t first = FIRSTS[ranks->own];
    TRY(fill(&sets[0].own, 7, 5));
    TRY(fill(&sets[1].own, first, FIRSTS[ranks->own + 1] - first));
    for (int label = 0; label < 2; label++)
        TRY(points_share(&sets[label], label, ranks, own));
    if (!ranks_leads(ranks))
        return points_serve((Points *[]){&sets[0], &sets[1]}, ranks, own);
    TRY(points_fetch(&sets[0], 0, own));
    TRY(check_pieces(&sets[1], own));
    return leader_fails ? fail(own, STATUS_RESOURCE, "no room") : points_dismiss(ranks, own);
}

static Status work(Ranks *ranks, void *leader_fails, Report *own) {
    Points sets[2] = {0};
    const Status status = share_and_check(sets, ranks, *(bool *)leader_fails, own);
    points_close(&sets[0]);
    points_close(&sets[1]);
    return ranks_settle(ranks, status, own);
}

static void ranks_serve_pieces_until_the_leader_ends(void **state) {
    (void)state;
    const Team team = {.ranks = COUNT_OF(FIRSTS) - 1};
    assert_ok(team_run(team, work, &(bool){false}, &report));
    Report report = {0};
    assert_int_equal(team_run(team, work, &(bool){true}, &report), STATUS_RESOURCE);
    assert_string_equal(report.message, "no room");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_gives_its_pieces_in_any_order),
        cmocka_unit_test(ranks_serve_pieces_until_the_leader_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
