// The ranks' boxes, against brute force.
#include "neighbor/division.h"
#include "tests/support/team.h"
#include "tests/support/testing.h"

enum { POINTS = 3000 };
#define REACH 0.08

typedef struct {
    Space space;
    Weight weights[POINTS], copies[POINTS];
    Division division; // the leader's
} Problem;

static Status divide(Ranks *ranks, void *context, Report *report) {
    Problem *problem = context;
    const size_t first = partition_start(POINTS, ranks->own, ranks->count);
    const size_t count = partition_start(POINTS, ranks->own + 1, ranks->count) - first;
    Division division;
    Status status = division_open(&division, &problem->space, ranks, report);
    if (status == STATUS_OK)
        status = division_balance(&division, ranks, problem->copies + first, count, 3, report);
    if (ranks_leads(ranks))
        problem->division = division;
    else
        division_free(&division);
    return status;
}

static void check(Problem *problem, int ranks) {
    memcpy(problem->copies, problem->weights, sizeof problem->copies);
    assert_ok(team_run((Team){ranks, false}, divide, problem, &report));
    const Division *division = &problem->division;
    double work[MOST_TEAM_RANKS] = {0}, total = 0, copies = 0;
    int owners[POINTS];
    for (int i = 0; i < POINTS; i++) {
        owners[i] = division_owner(division, problem->weights[i].at);
        work[owners[i]] += problem->weights[i].weight;
        total += problem->weights[i].weight;
    }
    for (int r = 0; r < ranks; r++)
        assert_near(work[r] * ranks / total, 1, 0.02);
    for (int i = 0; i < POINTS; i++) {
        const Vec3 at = space_wrap(&problem->space, problem->weights[i].at);
        unsigned near = 0, needed = 0;
        for (int zone = 0, r; (r = division_next_near(division, at, REACH, &zone)) >= 0; copies++)
            near |= 1U << r;
        for (int j = 0; j < POINTS; j++) {
            const Vec3 apart = space_nearest(&problem->space, vec3_sub(at, problem->weights[j].at));
            needed |= (unsigned)(vec3_dot(apart, apart) <= REACH * REACH) << owners[j];
        }
        assert_int_equal(needed & ~near, 0);
        assert_true(!division_is_deep(division, at, REACH) || needed == 1);
    }
    assert_between(copies / POINTS, 1.05, 2.5);
    division_free(&problem->division);
}

// The work is heaped into a corner, far from the origin, and some points lie periods away.
static void boxes_share_the_work_and_miss_no_neighbour(void **state) {
    (void)state;
    const Vec3 corner = {5e5, -3, 0};
    Problem *problem = must_allocate(1, sizeof *problem);
    uint64_t seed = 7;
    for (int periodic = 0; periodic < 2; periodic++) {
        problem->space = (Space){3, {periodic, periodic, false}, corner, .period = {1, 1, 0}};
        for (int i = 0; i < POINTS; i++) {
            const Vec3 at = random_point(&seed, 3);
            const Vec3 heaped = {at.x * at.x + periodic * (i % 3 - 1), at.y, 0.5 * at.z * at.z};
            problem->weights[i] = (Weight){vec3_add(corner, heaped), 1 + 3 * at.y, 0};
        }
        for (int ranks = 2; ranks <= MOST_TEAM_RANKS; ranks += 1 + ranks / 3)
            check(problem, ranks);
    }
    free(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_share_the_work_and_miss_no_neighbour)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
