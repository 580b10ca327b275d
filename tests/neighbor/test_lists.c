// The sort and the lists against brute force, on seeded random clouds.
#include "neighbor/neighbor.h"
#include "tests/support/backends.h"

#define BAND 1e-5      // of the radius, beyond it, in which a pair may be listed or not
#define TILE_BAND 0.07 // likewise, in the half precision of a long tile

enum { SETS = 3 };
enum { COLUMN_POSITION, COLUMN_GROUP, COLUMN_ID, COLUMNS };

typedef struct {
    uint32_t count;
    Vec3 *position;
    uint32_t *group, *id;
    Sweep segment[SEGMENTS];
} Cloud;

typedef struct {
    Space space;
    double radius;
    Cloud set[SETS];
    uint64_t seed;
    bool overflows_tiles; // so its first set must fall back to flat lists
} Problem;

typedef struct {
    HostRows of[SETS];
    double slack, band;
} Lists;

// Uniform in a cube. Rows hold the cloud's own particles, in their first segment.
static Cloud *scatter(Problem *problem, int set, uint32_t count, Vec3 corner, double side) {
    Cloud *cloud = &problem->set[set];
    *cloud = (Cloud){count,
                     must_allocate(count, sizeof(Vec3)),
                     must_allocate(count, sizeof(uint32_t)),
                     must_allocate(count, sizeof(uint32_t)),
                     {{.pairing = PAIRS_ANY, .set = set}}};
    for (uint32_t i = 0; i < count; i++)
        cloud->position[i] =
            vec3_add_scaled(corner, side, random_point(&problem->seed, problem->space.dimensions));
    return cloud;
}

static void *downloaded(Device *device, const void *from, size_t bytes) {
    void *copy = must_allocate(bytes, 1);
    if (bytes > 0)
        assert_ok(device->ops->download(device, copy, from, bytes, &report));
    return copy;
}

static Box box_of(const Cloud *cloud) {
    Box box = {cloud->position[0], cloud->position[0]};
    for (uint32_t i = 1; i < cloud->count; i++)
        box = (Box){vec3_min(box.low, cloud->position[i]), vec3_max(box.high, cloud->position[i])};
    return box;
}

// Leaves the cloud in its sorted order, on the host too.
static void sort_cloud(Device *device, const Problem *problem, Cloud *cloud, Buffer *buffers,
                       CellIndex *index, NeighborLists *lists) {
    const void *arrays[COLUMNS] = {cloud->position, cloud->group, cloud->id};
    const uint32_t sizes[COLUMNS] = {sizeof(Vec3), sizeof(uint32_t), sizeof(uint32_t)};
    const size_t count = cloud->count;
    for (uint32_t i = 0; i < count; i++)
        cloud->id[i] = i;
    Sortable sortable = {.count = cloud->count, .column_count = COLUMNS};
    for (int c = 0; c < COLUMNS; c++) {
        assert_ok(buffer_set(device, &buffers[c], arrays[c], count * sizes[c], &report));
        sortable.columns[c] = (ParticleColumn){buffers[c].data, sizes[c]};
    }
    sortable.position = buffers[COLUMN_POSITION].data;
    sortable.group = buffers[COLUMN_GROUP].data;
    sortable.id = buffers[COLUMN_ID].data;
    const Grid grid = grid_plan(&problem->space, box_of(cloud), problem->radius, cloud->count);
    assert_true(grid.cell_count <= 16384 + 4 * count); // Memory follows the particles.
    assert_ok(neighbor_sort(device, index, &grid, &sortable, lists, &report));

    Cloud was = *cloud;
    cloud->position = downloaded(device, sortable.position, count * sizeof(Vec3));
    cloud->group = downloaded(device, sortable.group, count * sizeof(uint32_t));
    cloud->id = downloaded(device, buffers[COLUMN_ID].data, count * sizeof(uint32_t));
    uint32_t present = 0;
    assert_ok(cell_index_present(device, index, &present, &report));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = cloud->id[i];
        assert_true(id < count && was.id[id] == id);
        was.id[id] = UINT32_MAX;
        assert_memory_equal(&cloud->position[i], &was.position[id], sizeof(Vec3));
        assert_int_equal(cloud->group[i], was.group[id]);
        assert_int_equal(cloud->group[i] != GROUP_ABSENT, i < present);
    }
    free(was.position);
    free(was.group);
    free(was.id);
}

// As a fluid's on a card with 99 KB.
static TileShape tiles_for(const Problem *problem) {
    TileShape shape = {
        TILE_ROWS, {2, 2}, 32, 8 << 10, {{{32, 32, 32}, 48 << 10}}, 1, .most_bytes = 99 << 10};
    for (int a = 0; a < 3; a++)
        shape.room[a] =
            fmin(14 * problem->radius,
                 problem->space.periodic[a] ? vec3_get(problem->space.period, a) : INFINITY);
    return shape;
}

static Lists build_lists(Machine machine, Problem *problem) {
    Device device;
    machine.threads = 2;
    assert_ok(machine_open(&device, machine, &report));
    Buffer buffers[SETS][COLUMNS] = {0};
    CellIndex indices[SETS] = {0};
    NeighborLists built = {0};
    RowSet sets[SETS];
    const bool has_tiles = machine.layout == LAYOUT_TILE;
    Lists lists = {.band = has_tiles ? TILE_BAND : BAND};
    for (int s = 0; s < SETS; s++) {
        Cloud *cloud = &problem->set[s];
        if (cloud->count > 0)
            sort_cloud(&device, problem, cloud, buffers[s], &indices[s], &built);
        sets[s] = (RowSet){.index = &indices[s],
                           .position = buffers[s][COLUMN_POSITION].data,
                           .group = buffers[s][COLUMN_GROUP].data,
                           .tiles = has_tiles ? tiles_for(problem) : (TileShape){0}};
        memcpy(sets[s].segment, cloud->segment, sizeof cloud->segment);
        lists.slack = fmax(lists.slack, indices[s].grid.slack);
    }
    assert_ok(neighbor_list(&device, &built, sets, SETS, problem->radius, &report));
    assert_int_equal(built.of[0].is_tiled, has_tiles && !problem->overflows_tiles);
    for (int s = 0; s < SETS; s++)
        assert_ok(neighbor_download(&device, &built, sets, s, &lists.of[s], &report));

    for (int s = 0; s < SETS; s++) {
        for (int c = 0; c < COLUMNS; c++)
            buffer_release(&device, &buffers[s][c]);
        cell_index_free(&device, &indices[s]);
    }
    neighbor_lists_free(&device, &built);
    device_close(&device);
    return lists;
}

static void release(Problem *problem, Lists *lists) {
    for (int s = 0; s < SETS; s++) {
        free(problem->set[s].position);
        free(problem->set[s].group);
        free(problem->set[s].id);
    }
    FOR_EACH (rows, lists->of, SETS)
        host_rows_free(rows);
}

static uint64_t segment_start(const HostRows *lists, size_t row, size_t k) {
    if (k == SEGMENTS)
        return lists->offsets[row + 1];
    return row_start(lists->offsets[row]) +
           (k > 0 ? lists->splits[row * (SEGMENTS - 1) + k - 1] : 0);
}

static double distance_between(const Space *space, Vec3 a, Vec3 b) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double apart = vec3_get(a, axis) - vec3_get(b, axis);
        const double nearest =
            space->periodic[axis] ? remainder(apart, vec3_get(space->period, axis)) : apart;
        squared += nearest * nearest;
    }
    return sqrt(squared);
}

static bool matches(Pairing pairing, uint32_t group, uint32_t other) {
    return pairing != PAIRS_NONE && group != GROUP_ABSENT && other != GROUP_ABSENT &&
           (pairing == PAIRS_ANY || (group == other) == (pairing == PAIRS_SAME_GROUP));
}

static void check_segment(const Problem *problem, const Lists *lists, int set, uint32_t i,
                          size_t k) {
    const HostRows *rows = &lists->of[set];
    const Cloud *own = &problem->set[set];
    const Sweep sweep = own->segment[k];
    const Cloud *swept = &problem->set[sweep.set];
    const uint64_t begin = segment_start(rows, i, k), end = segment_start(rows, i, k + 1);
    assert_true(begin <= end && end <= rows->entries);
    if (sweep.pairing == PAIRS_NONE) {
        assert_int_equal(end - begin, 0);
        return;
    }
    uint32_t *times = must_allocate(swept->count, sizeof *times);
    for (uint64_t entry = begin; entry < end; entry++) {
        assert_true(rows->indices[entry] < swept->count);
        times[rows->indices[entry]]++;
    }
    const double furthest = (1 + lists->band) * problem->radius + 4 * lists->slack;
    for (uint32_t j = 0; j < swept->count; j++) {
        const double distance =
            distance_between(&problem->space, own->position[i], swept->position[j]);
        const bool eligible =
            matches(sweep.pairing, own->group[i], swept->group[j]) && (own != swept || i != j);
        if (times[j] < (eligible && distance <= problem->radius) ||
            times[j] > (eligible && distance <= furthest))
            fail_with("set %d, row %u, segment %zu holds %u, at %.9g radii, %u times", set, i, k, j,
                      distance / problem->radius, times[j]);
    }
    free(times);
}

// Gives the length of the longest row, and releases the problem.
static uint64_t assert_equal_to_brute_force(Backend backend, Problem *problem) {
    Lists lists = build_lists(backend.machine, problem);
    uint64_t longest = 0;
    for (int s = 0; s < SETS; s++)
        for (uint32_t i = 0; i < problem->set[s].count; i++) {
            for (size_t k = 0; k < SEGMENTS; k++)
                check_segment(problem, &lists, s, i, k);
            const uint64_t length = lists.of[s].offsets[i + 1] - segment_start(&lists.of[s], i, 0);
            longest = length > longest ? length : longest;
        }
    assert_true(longest > 0);
    release(problem, &lists);
    return longest;
}

static Problem problem_in(int dimensions, double radius) {
    return (Problem){.space = {.dimensions = dimensions}, .radius = radius, .seed = 11};
}

static void uniform_clouds(void **state) {
    const Backend backend = backend_of(state);
    const Vec3 corners[] = {{-0.5, -0.3, 0}, {512345.678, 6123456.789, 0}}; // and on a map
    for (int dimensions = 2; dimensions <= 3; dimensions++)
        for (size_t c = 0; c < COUNT_OF(corners); c++) {
            Problem problem = problem_in(dimensions, dimensions == 2 ? 0.08 : 0.2);
            scatter(&problem, 0, 1000, corners[c], 1);
            assert_equal_to_brute_force(backend, &problem);
        }
}

static void clumped_and_coincident_points(void **state) {
    const Backend backend = backend_of(state);
    Problem problem = problem_in(3, 0.05);
    Cloud *cloud = scatter(&problem, 0, 1200, vec3(0, 0, 0), 1);
    for (uint32_t i = 20; i < cloud->count; i++) {
        const double spread = i % 3 ? pow(random_unit(&problem.seed), 3) * 0.2 : 0;
        cloud->position[i] = vec3_add_scaled(cloud->position[i % 20], spread, cloud->position[i]);
    }
    assert_equal_to_brute_force(backend, &problem);

    problem = problem_in(3, 0.05);
    scatter(&problem, 0, 70, vec3(1, 2, 3), 0);
    assert_int_equal(assert_equal_to_brute_force(backend, &problem), 69);
}

static void pairs_exactly_a_radius_apart(void **state) {
    const Backend backend = backend_of(state);
    Problem problem = problem_in(3, 0.25);
    Cloud *cloud = scatter(&problem, 0, 512, vec3(0, 0, 0), 1);
    for (uint32_t i = 0; i < cloud->count; i++)
        cloud->position[i] = vec3_scale(vec3(i & 7, i >> 3 & 7, i >> 6), 0.125);
    assert_int_equal(assert_equal_to_brute_force(backend, &problem), 32);
}

static void rows_of_over_1100_entries(void **state) {
    const Backend backend = backend_of(state);
    Problem problem = problem_in(3, 0.8);
    scatter(&problem, 0, 1300, vec3(0, 0, 0), 1);
    assert_true(assert_equal_to_brute_force(backend, &problem) > 1100);
}

// The points lie in several images of the period.
static void periodic_axes(void **state) {
    const Backend backend = backend_of(state);
    static const struct {
        int dimensions;
        Vec3 period;   // 0 where there is none
        bool is_short; // for a tile and its halo
    } spaces[] = {{2, {1, 1, 0}, false},        {3, {0.9, 0, 0}, false}, {3, {0, 1.1, 0.7}, true},
                  {3, {0.41, 0.5, 0.62}, true}, {2, {0.41, 0, 0}, true}, {3, {900, 700, 0}, false},
                  {3, {0.5, 0.82, 1.05}, false}};
    for (size_t s = 0; s < COUNT_OF(spaces); s++) {
        const Vec3 period = spaces[s].period;
        Problem problem = problem_in(spaces[s].dimensions, 0.2);
        problem.space.low = vec3(0.1, -0.2, 0);
        problem.space.period = period;
        problem.overflows_tiles = spaces[s].is_short;
        for (int a = 0; a < 3; a++)
            problem.space.periodic[a] = vec3_get(period, a) > 0;
        Cloud *cloud = scatter(&problem, 0, 400, vec3(-0.4, -0.7, 0), 1);
        cloud->position[0] = problem.space.low;
        for (uint32_t i = 0; i < cloud->count; i++)
            cloud->position[i] = vec3_add_scaled(cloud->position[i], (double)(i % 5) - 2, period);
        assert_equal_to_brute_force(backend, &problem);
    }
}

static void two_clouds_a_kilometre_apart(void **state) {
    const Backend backend = backend_of(state);
    const Vec3 gaps[] = {{1000, 0, 0}, {577, -577, 577}};
    for (size_t g = 0; g < COUNT_OF(gaps); g++) {
        Problem problem = problem_in(3, 0.03);
        Cloud *cloud = scatter(&problem, 0, 1000, vec3(0, 0, 0), 0.12);
        for (uint32_t i = 0; i < cloud->count; i += 2)
            cloud->position[i] = vec3_add(cloud->position[i], gaps[g]);
        assert_equal_to_brute_force(backend, &problem);
    }
}

// The grid folds, and so drops share the cloud's cells. Some are in pairs, and some by a wall.
static void spray_around_a_cloud(void **state) {
    const Backend backend = backend_of(state);
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        Problem problem = problem_in(dimensions, 0.05);
        Cloud *cloud = scatter(&problem, 0, 2000, vec3(0, 0, 0), dimensions == 2 ? 0.8 : 0.3);
        Cloud *wall = scatter(&problem, 1, 400, vec3(0, 0, 0), 0.06);
        for (uint32_t i = 0; i < 600; i += 2) {
            const Vec3 far = vec3_scale(random_point(&problem.seed, dimensions), 20);
            cloud->position[i] = vec3_add_scaled(far, 0.1, cloud->position[i]);
            cloud->position[i + 1] = vec3_add_scaled(far, 0.1, cloud->position[i + 1]);
            wall->position[i / 2] = vec3_add(far, wall->position[i / 2]);
        }
        cloud->segment[1] = (Sweep){.pairing = PAIRS_ANY, .set = 1};
        wall->segment[0].set = 0;
        assert_equal_to_brute_force(backend, &problem);
    }
}

// As in a scene: a body with groups, an empty set, and a wall that reaches far beyond the body.
static void sets_groups_and_absent_particles(void **state) {
    const Backend backend = backend_of(state);
    Problem problem = problem_in(3, 0.15);
    Cloud *body = scatter(&problem, 0, 701, vec3(0, 0, 0), 0.6);
    Cloud *wall = scatter(&problem, 2, 903, vec3(-0.4, -0.4, -0.4), 1.2);
    wall->position[0] = vec3(300, -200, 100);
    for (uint32_t i = 0; i < body->count; i++)
        body->group[i] = i % 7 == 0 ? GROUP_ABSENT : i % 3;
    body->segment[0] = (Sweep){.pairing = PAIRS_SAME_GROUP};
    body->segment[1] = (Sweep){.pairing = PAIRS_OTHER_GROUP};
    body->segment[2] = (Sweep){.pairing = PAIRS_ANY, .set = 2};
    wall->segment[0] = (Sweep){.pairing = PAIRS_ANY, .set = 1};
    wall->segment[1] = (Sweep){.pairing = PAIRS_ANY, .set = 0};
    assert_equal_to_brute_force(backend, &problem);
}

// One CPU thread is still at the first set's last rows when the other is free for the next set.
static void short_rows_follow_long_ones(void **state) {
    const Backend backend = backend_of(state);
    Problem problem = problem_in(3, 0.8);
    Cloud *first = scatter(&problem, 0, 768, vec3(0, 0, 0), 1);
    first->segment[1] = (Sweep){.pairing = PAIRS_ANY, .set = 2};
    problem.overflows_tiles = true;
    scatter(&problem, 1, 100, vec3(0, 0, 0), 3);
    scatter(&problem, 2, 8000, vec3(0, 0, 0), 1)->segment[0].pairing = PAIRS_NONE;
    assert_equal_to_brute_force(backend, &problem);
}

// A rank holds only some of the rows, and the order of a row decides the rounding of its sums.
static void a_row_does_not_depend_on_other_rows(void **state) {
    enum { ROWS = 1500 };
    const Backend backend = backend_of(state);
    const Vec3 periods[] = {
        {0, 0, 0}, {0.45, 0, 0}, {0.65, 0.45, 0}, {0, 0.85, 0.65}, {0.85, 1.05, 1.25}};
    for (size_t p = 0; p < COUNT_OF(periods); p++) {
        Problem problems[2];
        Lists lists[2];
        for (int m = 0; m < 2; m++) {
            problems[m] = problem_in(3, 0.2);
            problems[m].space.period = periods[p];
            for (int a = 0; a < 3; a++)
                problems[m].space.periodic[a] = vec3_get(periods[p], a) > 0;
            scatter(&problems[m], 1, 1000, vec3(0, 0, 0), 1)->segment[0].pairing = PAIRS_NONE;
            Cloud *rows = scatter(&problems[m], 0, ROWS, vec3(0, 0, 0), 1);
            rows->segment[0].set = 1;
            for (uint32_t i = 0; i < ROWS; i++)
                rows->group[i] = m == 1 && i % 5 != 0 ? GROUP_ABSENT : 0;
            lists[m] = build_lists(backend.machine, &problems[m]);
        }
        size_t few = 0;
        for (size_t all = 0; all < ROWS; all++) {
            if (problems[0].set[0].id[all] % 5 != 0)
                continue;
            const uint64_t begin[] = {segment_start(&lists[0].of[0], all, 0),
                                      segment_start(&lists[1].of[0], few, 0)};
            const uint64_t length = lists[0].of[0].offsets[all + 1] - begin[0];
            assert_int_equal(lists[1].of[0].offsets[++few] - begin[1], length);
            assert_memory_equal(lists[0].of[0].indices + begin[0],
                                lists[1].of[0].indices + begin[1], length * sizeof(uint32_t));
        }
        assert_int_equal(few, ROWS / 5);
        for (int m = 0; m < 2; m++)
            release(&problems[m], &lists[m]);
    }
}

static int by_value(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

// More rows than the GPU lists in one batch. On a coarse lattice no pair is near the radius.
static void many_rows_equal_the_cpus(void **state) {
    enum { COUNT = 330001 };
    const Machine machines[] = {backend_of(state).machine,
                                {.device = DEVICE_CPU, .isa = isa_best()}};
    Problem problems[2];
    Lists lists[2];
    for (int m = 0; m < 2; m++) {
        problems[m] = problem_in(3, sqrt(30.5));
        Cloud *cloud = scatter(&problems[m], 0, COUNT, vec3(0, 0, 0), 200);
        for (Vec3 *at = cloud->position; at < cloud->position + COUNT; at++)
            *at = vec3(floor(at->x), floor(at->y), floor(at->z));
        lists[m] = build_lists(machines[m], &problems[m]);
    }
    assert_true(lists[1].of[0].offsets[COUNT] > 20 * (uint64_t)COUNT);
    for (size_t row = 0; row < COUNT; row++) {
        const uint64_t begin = segment_start(&lists[1].of[0], row, 0),
                       end = lists[1].of[0].offsets[row + 1];
        assert_int_equal(problems[0].set[0].id[row], problems[1].set[0].id[row]);
        if (lists[0].of[0].offsets[row + 1] != end)
            fail_with("row %zu ends at %llu, not %llu", row,
                      (unsigned long long)lists[0].of[0].offsets[row + 1], (unsigned long long)end);
        for (int m = 0; m < 2; m++) // Each device has its own order within a row.
            qsort(lists[m].of[0].indices + begin, end - begin, sizeof(uint32_t), by_value);
        for (uint64_t k = begin; k < end; k++)
            if (lists[0].of[0].indices[k] != lists[1].of[0].indices[k])
                fail_with("row %zu holds %u, not %u", row, lists[0].of[0].indices[k],
                          lists[1].of[0].indices[k]);
    }
    for (int m = 0; m < 2; m++)
        release(&problems[m], &lists[m]);
}

// Lists know neither the precision nor the lanes of a team.
#define ON_THE_GPU(test) GPU_CASE(test, "GPU", LAYOUT_AUTO, false)
#define ON_EVERY_DEVICE(test) CPU_CASES(test, "CPU", true), ON_THE_GPU(test), TILE_CASE(test)

// An argument is a pattern for the cases to run.
int main(int count, char **arguments) {
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    sanitizes_every_isa = true;
    const struct CMUnitTest tests[] = {
        ON_EVERY_DEVICE(uniform_clouds),
        ON_EVERY_DEVICE(clumped_and_coincident_points),
        ON_EVERY_DEVICE(pairs_exactly_a_radius_apart),
        ON_EVERY_DEVICE(rows_of_over_1100_entries),
        ON_EVERY_DEVICE(periodic_axes),
        ON_EVERY_DEVICE(two_clouds_a_kilometre_apart),
        ON_EVERY_DEVICE(spray_around_a_cloud),
        ON_EVERY_DEVICE(sets_groups_and_absent_particles),
        ON_EVERY_DEVICE(short_rows_follow_long_ones),
        CPU_CASES(a_row_does_not_depend_on_other_rows, "CPU", true),
        ON_THE_GPU(many_rows_equal_the_cpus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
