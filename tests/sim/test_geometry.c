// Sites against counts, volumes and surfaces that are known in closed form. The spacing is 1.
#include "sim/setup/setup.h"

#include <omp.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define MATERIALS                                                                                  \
    "[material water]\nmodel = fluid\ndensity = 1\n[material rubber]\nmodel = elastic\ndensity = " \
    "1\nyoungs_modulus = 1\npoisson_ratio = 0\n"
#define SPACE MATERIALS "[simulation]\nspacing = 1\nend_time = 1\n"
#define PLANE SPACE "dimensions = 2\n"
#define BOX(low, high) "shape = box\nmin = " low "\nmax = " high "\n"
#define WATER(name) "[body " name "]\nmaterial = water\n"
// For tests of walls alone, since a scene needs a body.
#define DROP_2D WATER("drop") BOX("0 900", "1 901")
#define DROP_3D WATER("drop") BOX("0 0 900", "1 1 901")

static const double support = 3;

typedef struct {
    Scene scene;
    Sites sites;
    Report report;
    int remarks;
} Sample;

static void count_remark(void *context, const char *remark) {
    assert_non_null(strstr(remark, "thickened"));
    ((Sample *)context)->remarks++;
}

static void release(Sample *sample) {
    sites_free(&sample->sites);
    scene_free(&sample->scene);
}

static void read_text(Sample *sample, const char *text) {
    release(sample);
    *sample = (Sample){.report = {.listener = count_remark, .context = sample}};
    if (scene_read_text(&sample->scene, "s.ini", text, (Overrides){0}, &sample->report) !=
        STATUS_OK)
        fail_msg("%s", sample->report.message);
}

static Status try_sample(Sample *sample, const char *text) {
    read_text(sample, text);
    return sites_sample(&sample->sites, &sample->scene, support, NULL, &sample->report);
}

static Status try_plan(Sample *sample, const char *text) {
    read_text(sample, text);
    Setup setup;
    const Status status = setup_plan(&setup, &sample->scene, NULL, &sample->report);
    setup_free(&setup);
    return status;
}

// The result lasts until the next call.
static const Sites *sample_text(void **state, const char *text) {
    Sample *sample = *state;
    if (try_sample(sample, text) != STATUS_OK)
        fail_msg("%s", sample->report.message);
    return &sample->sites;
}

#define expect_near(value, expected, tolerance) check_near(value, expected, tolerance, __LINE__)

static void check_near(double value, double expected, double tolerance, int line) {
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("line %d: %.12g is not within %g of %.12g", line, value, tolerance, expected);
}

static double distance(Vec3 a, Vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

static Vec3 foot_of(const WallSite *site) {
    return vec3_add_scaled(site->position, site->depth, site->normal);
}

static double volume_of(const WallSites *wall) {
    double volume = 0;
    for (size_t i = 0; i < wall->count; i++)
        volume += wall->site[i].fraction;
    return volume;
}

static Vec3 centroid_of(const WallSites *wall) {
    Vec3 sum = vec3(0, 0, 0);
    for (size_t i = 0; i < wall->count; i++)
        sum = vec3_add_scaled(sum, wall->site[i].fraction, wall->site[i].position);
    return vec3_scale(sum, 1 / volume_of(wall));
}

// NULL if the cell around `point` has no site.
static const WallSite *site_in_cell(const WallSites *wall, Vec3 point) {
    for (size_t i = 0; i < wall->count; i++) {
        const Vec3 at = wall->site[i].position;
        if (floor(at.x) == floor(point.x) && floor(at.y) == floor(point.y) &&
            floor(at.z) == floor(point.z))
            return &wall->site[i];
    }
    return NULL;
}

static void expect_surface(const WallSites *wall, Vec3 cell, Vec3 normal, double depth) {
    const WallSite *site = site_in_cell(wall, cell);
    if (!site || !(distance(site->normal, normal) + fabs(site->depth - depth) < 1e-5))
        fail_msg("the cell at (%g, %g, %g) has no site or another surface", cell.x, cell.y, cell.z);
}

static void the_benchmark_has_the_peer_particles(void **state) {
    Sample *sample = *state;
    release(sample);
    assert_int_equal(
        scene_read_file(&sample->scene, "scenes/kleefsman.ini", (Overrides){0}, &sample->report),
        STATUS_OK);
    assert_int_equal(sites_sample(&sample->sites, &sample->scene, 0.06, NULL, &sample->report),
                     STATUS_OK);
    assert_int_equal(sample->sites.bodies[0].count, 82350);
    const WallSites *tank = &sample->sites.walls[0];
    assert_int_equal(tank->count, 167 * 56 * 53 - 161 * 50 * 50);
    const WallSite *site = tank->site;
    for (int k = -3; k < 50; k++)
        for (int j = -3; j < 53; j++)
            for (int i = -3; i < 164; i++) {
                if (i >= 0 && i < 161 && j >= 0 && j < 50 && k >= 0)
                    continue;
                const Vec3 at = vec3_scale(vec3(i + 0.5, j + 0.5, k + 0.5), 0.02);
                const Vec3 wetted = vec3_min(vec3_max(at, vec3(0, 0, 0)), vec3(3.22, 1, 1));
                assert_true(site->fraction == 1 && distance(site->position, at) == 0);
                // The outer layer and the rim face outward, the rest towards the water.
                const bool outer = i == -3 || i == 163 || j == -3 || j == 52 || k == -3 ||
                                   (k == 49 && distance(at, wetted) > 0.011);
                expect_near(outer ? site->depth : distance(foot_of(site), wetted), outer ? 0.01 : 0,
                            1e-12);
                assert_true((vec3_dot(site->normal, vec3_sub(wetted, at)) > 0) != outer);
                site++;
            }
}

static void fluids_take_the_lattice_sites_inside_them(void **state) {
    const Sites *sites =
        sample_text(state, SPACE WATER("shell") "shape = sphere\ncenter = 0.3 0 0\nradius = 9\n"
                                                "inner_radius = 4\nwhere = x < z\n" WATER("edge")
                                                    BOX("20.5 0 0", "23.5 1 1"));
    size_t count = 0;
    for (double z = -9.5; z < 10; z++)
        for (double y = -9.5; y < 10; y++)
            for (double x = -9.5; x < 10; x++) {
                const double radius = distance(vec3(x, y, z), vec3(0.3, 0, 0));
                if (radius > 4 && radius < 9 && x < z) {
                    assert_true(count < sites->bodies[0].count);
                    expect_near(distance(sites->bodies[0].position[count++], vec3(x, y, z)), 0, 0);
                }
            }
    assert_int_equal(sites->bodies[0].count, count);
    assert_int_equal(sites->bodies[1].count, 2);

    sites = sample_text(
        state, PLANE WATER("bar") "shape = cylinder\nfrom = 0 0\nto = 0 5\nradius = 2\n" WATER(
                   "ell") "shape = polygon\npoints = 10 0 10 6 12 6 12 2 16 2 16 0\n");
    assert_int_equal(sites->bodies[0].count, 20);
    assert_int_equal(sites->bodies[1].count, 20);
}

static void solids_carry_their_own_lattice(void **state) {
    const Sites *sites = sample_text(
        state, PLANE
        "[body b]\nmaterial = rubber\n" BOX("0 0", "4.4 1.6") "angle = 90\n"
                                                              "pivot = 0 0\noffset = 0.123 0\n");
    assert_int_equal(sites->bodies[0].count, 8);
    expect_near(distance(sites->bodies[0].position[0], vec3(0.123 - 0.3, 0.7, 0)), 0, 1e-12);
    expect_near(distance(sites->bodies[0].position[7], vec3(0.123 - 1.3, 3.7, 0)), 0, 1e-12);
}

static void walls_win_and_then_the_later_body(void **state) {
    const Sites *sites = sample_text(
        state,
        PLANE WATER("first") BOX("0 0", "20 10") WATER("second")
            BOX("10 0", "20 10") "where = y < 5\n"
                                 "[wall gate]\n" BOX(
                                     "100 0", "104 10") "move_x = t - 92\n"
                                                        "[wall tank]\n" BOX(
                                                            "0 0", "19 10") "hollow = yes\n");
    assert_int_equal(sites->bodies[0].count, 8 * 10 + 7 * 5);
    assert_int_equal(sites->bodies[1].count, 7 * 5);
    expect_near(centroid_of(&sites->walls[0]).x, 102, 1e-12);
}

static void square_faces_are_cut_exactly(void **state) {
    const char *const texts[] = {
        SPACE DROP_3D "[wall w]\n" BOX("0.3 0.45 -0.8", "7.6 4.9 3.25"), SPACE DROP_3D
        "[wall w]\n" BOX("0.45 -7.6 -0.8", "4.9 -0.3 3.25") "angle = 90\npivot = 0 0 0\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const WallSites *wall = sample_text(state, texts[i])->walls;
        expect_near(volume_of(wall), 7.3 * 4.45 * 4.05, 1e-10);
        expect_near(distance(centroid_of(wall), vec3(3.95, 2.675, 1.225)), 0, 1e-12);
        expect_near(wall->site[0].fraction, 0.7 * 0.55 * 0.8, 1e-12);
        expect_near(distance(wall->site[0].position, vec3(0.65, 0.725, -0.4)), 0, 1e-12);
    }
    const WallSites *ell =
        sample_text(state, PLANE DROP_2D
                    "[wall w]\nshape = polygon\n"
                    "points = 0.1 0.2  12.3 0.2  12.3 3.7  3.4 3.7  3.4 9.9  0.1 9.9\n")
            ->walls;
    expect_near(volume_of(ell), 12.2 * 3.5 + 3.3 * 6.2, 1e-10);
}

// Integrates the part of a cell with normal . point < 0 by columns along z.
static WallSite cut_by_plane(Vec3 corner, Vec3 normal) {
    const int columns = 64;
    WallSite part = {0};
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < columns; i++) {
            const double x = corner.x + (i + 0.5) / columns, y = corner.y + (j + 0.5) / columns;
            const double top = -(normal.x * x + normal.y * y) / normal.z;
            const double height = fmin(fmax(top - corner.z, 0), 1),
                         volume = height / columns / columns;
            part.fraction += volume;
            part.position =
                vec3_add_scaled(part.position, volume, vec3(x, y, corner.z + height / 2));
        }
    part.position = vec3_scale(part.position, 1 / part.fraction);
    return part;
}

static void slopes_are_cut_within_a_hundredth_of_a_cell(void **state) {
    for (int angle = 5; angle < 60; angle += 10)
        for (int skew = 0; skew < 2; skew++) {
            char text[1024];
            (void)snprintf(text, sizeof text,
                           SPACE DROP_3D
                           "[wall w]\n" BOX("-9 -9 -9", "9 9 0") "angle = %d\n"
                                                                 "axis = 1 %d 0\npivot = 0 0 0\n",
                           angle, skew);
            const WallSites *wall = sample_text(state, text)->walls;
            const double sine = sin(angle * PI / 180) / sqrt(1 + skew);
            const Vec3 normal = vec3(skew * sine, -sine, cos(angle * PI / 180));
            for (const WallSite *site = wall->site; site < wall->site + wall->count; site++) {
                const Vec3 at = site->position;
                if (vec3_length(at) > 4)
                    continue;
                const WallSite exact =
                    cut_by_plane(vec3(floor(at.x), floor(at.y), floor(at.z)), normal);
                expect_near(site->fraction, exact.fraction, 0.01);
                expect_near(distance(at, exact.position) * exact.fraction, 0, 0.01);
                expect_near(distance(site->normal, normal), 0, 1e-12);
                expect_near(site->depth, -vec3_dot(at, normal), 1e-12);
            }
        }
}

static void hollow_walls_are_shells_with_two_faces(void **state) {
    const WallSites *wall =
        sample_text(state, SPACE DROP_3D
                    "[wall w]\nshape = sphere\n"
                    "center = 0.2 0.3 0.4\nradius = 12\ninner_radius = 5\nhollow = yes\n")
            ->walls;
    expect_near(volume_of(wall) / (4 * PI / 3 * (3375 - 1728 + 125 - 8)), 1, 1e-3);
    for (const WallSite *site = wall->site; site < wall->site + wall->count; site++) {
        const Vec3 center = vec3(0.2, 0.3, 0.4);
        const double radius = distance(site->position, center);
        expect_near(distance(foot_of(site), center),
                    radius > 14  ? 15
                    : radius > 8 ? 12
                    : radius > 3 ? 5
                                 : 2,
                    1e-12);
    }
    wall = sample_text(state, SPACE DROP_3D "[wall cup]\nshape = cylinder\nfrom = 0 0 10.4\n"
                                            "to = 0 0 0\nradius = 6\nhollow = yes\nopen = z+\n")
               ->walls;
    expect_near(volume_of(wall) / (PI * (81 * 13.4 - 36 * 10.4)), 1, 1e-3);
    expect_surface(wall, vec3(0, 0, -2), vec3(0, 0, 1), 1.5);
    expect_surface(wall, vec3(0, 0, -3), vec3(0, 0, -1), 0.5);
    expect_near(site_in_cell(wall, vec3(7, 0, 10))->fraction, 0.4, 1e-12);
}

static void a_union_counts_no_volume_twice(void **state) {
    const Sites *sites =
        sample_text(state, PLANE DROP_2D "[wall a]\n" BOX("0.2 0.3", "10.6 4.5") "[wall b]\n" BOX(
                               "8.4 0.3", "12.7 9.1"));
    expect_near(volume_of(&sites->walls[0]), 8.2 * 4.2, 1e-10);
    expect_near(volume_of(&sites->walls[1]), 4.3 * 8.8, 1e-10);

#define TILTED "angle = 30\npivot = 0 0\n"
    sites =
        sample_text(state, PLANE DROP_2D "[wall a]\n" BOX("0 0", "40 4") TILTED
                    "move_x = t\n"
                    "[wall b]\n" BOX("20 0", "60 4") TILTED "move_x = t\n"
                                                            "[wall c]\n" BOX("0 0", "60 4") TILTED);
    expect_near(volume_of(&sites->walls[0]), 80, 0.05);
    expect_near(volume_of(&sites->walls[1]), 160, 0.05);
    expect_near(volume_of(&sites->walls[2]), 240, 0.05);
}

static void buried_faces_are_no_surface(void **state) {
    const Sites *sites = sample_text(
        state, PLANE DROP_2D
        "[wall tank]\n" BOX("0 0", "60 40") "hollow = yes\n"
                                            "[wall tall]\n" BOX("10 0", "30 20") "[wall low]\n" BOX(
                                                "30 0", "50 10"));
    const WallSites *tall = &sites->walls[1];
    expect_surface(tall, vec3(11, 0, 0), vec3(-1, 0, 0), 1.5);
    assert_null(site_in_cell(tall, vec3(20, 0, 0)));
    assert_null(site_in_cell(tall, vec3(20, 16, 0)));
    assert_null(site_in_cell(tall, vec3(29, 4, 0)));
    // Water on the low block still feels the tall one below that level.
    expect_surface(tall, vec3(29, 8, 0), vec3(1, 0, 0), 0.5);
}

static void periods_join_without_a_seam(void **state) {
    // Lattice sites fall right on the ends of this period.
    const Sites *sites = sample_text(
        state,
        PLANE "periodic_x = -4.5 4.5\n" WATER("flow") BOX("-4.5 0", "4.5 4") "[wall floor]\n" BOX(
            "-4.5 -10", "4.5 0") "[wall pipe]\n" BOX("-4.5 -20", "4.5 4") "hollow = yes\n");
    assert_int_equal(sites->bodies[0].count, 9 * 4);
    for (int i = 0; i < 2; i++) {
        const WallSites *wall = &sites->walls[i];
        expect_near(volume_of(wall), 9 * 6, 1e-10);
        for (const WallSite *site = wall->site; site < wall->site + wall->count; site++)
            assert_true(fabs(site->position.x) < 4.5 && site->normal.x == 0);
    }
    sites =
        sample_text(state, PLANE "periodic_x = 0 20\n" DROP_2D "[wall w]\n" BOX("-10 0", "10 20"));
    expect_surface(sites->walls, vec3(0, 10, 0), vec3(-1, 0, 0), 0.5);
}

static void thin_walls_are_thickened_and_say_so(void **state) {
    const struct {
        const char *shape;
        double volume;
    } cases[] = {
        {BOX("0 0.2", "20 0.2"), 60},
        {"shape = sphere\ncenter = 0 0\nradius = 10.1\ninner_radius = 9.9\n",
         (10.1 * 10.1 - 7.1 * 7.1) * PI},
        {"shape = sphere\ncenter = 0 0\nradius = 0.1\n", 2.25 * PI},
        {"shape = cylinder\nfrom = 0 0\nto = 16 12\nradius = 0.1\n", 60},
        {"shape = polygon\npoints = 0 0  8 6  16 12\n", 60},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[1024];
        (void)snprintf(text, sizeof text, PLANE DROP_2D "[wall w]\n%s", cases[i].shape);
        expect_near(volume_of(sample_text(state, text)->walls), cases[i].volume, 0.05);
        assert_int_equal(((Sample *)*state)->remarks, 1);
    }
    const Sites *sites = sample_text(
        state, PLANE WATER("pool") BOX("0 -5", "4 5") "[wall w]\n" BOX("-9 0.2", "9 0.2"));
    assert_int_equal(sites->bodies[0].count, 4 * 7);
}

static void discs_cover_a_tilted_plate_up_to_its_edges(void **state) {
    const WallSites *wall =
        sample_text(state,
                    SPACE DROP_3D "[wall w]\n" BOX("-6 -6 0", "6 6 0") "angle = 25\naxis = 1 2 0\n"
                                                                       "material_side = both\n")
            ->walls;
    const Pose *placement = &((Sample *)*state)->scene.walls[0].shape.placement;
    for (double u = -5; u <= 5; u += 0.25)
        for (double v = -0.5; v <= 0.5; v += 0.25) {
            const Vec3 drawn[] = {{u, 10 * v, 1.5}, {10 * v, u, -1.5}, {6, u, v}, {u, -6, v}};
            for (size_t face = 0; face < COUNT_OF(drawn); face++) {
                double nearest = HUGE_VAL;
                for (size_t i = 0; i < wall->count; i++)
                    if (wall->site[i].depth < 1)
                        nearest = fmin(nearest, distance(foot_of(&wall->site[i]),
                                                         pose_apply(placement, drawn[face])));
                expect_near(nearest, 0, 0.75);
            }
        }
}

static void where_opens_a_surface_in_a_wall(void **state) {
    const WallSites *wall =
        sample_text(state,
                    PLANE DROP_2D "[wall bed]\n" BOX("-40 -40", "40 40") "where = y < 0.3 * x\n")
            ->walls;
    const Vec3 normal = vec3_scale(vec3(-0.3, 1, 0), 1 / sqrt(1.09));
    for (double x = -9.5; x < 10; x++)
        for (double y = -9.5; y < 10; y++) {
            const double depth = -vec3_dot(normal, vec3(x, y, 0));
            const WallSite *site = site_in_cell(wall, vec3(x, y, 0));
            if (depth < 0 || depth > support + 0.1) {
                assert_null(site);
            } else if (depth < support - 0.1) {
                assert_true(site && distance(site->normal, normal) < 0.05);
                expect_near(site->depth, depth, 0.01);
            }
        }
}

static void thread_count_changes_nothing(void **state) {
    const char *text =
        SPACE DROP_3D "[wall w]\n" BOX("0 0 0", "30 20 20") "angle = 20\nhollow = yes\n";
    Sample serial = {0};
    omp_set_num_threads(1);
    assert_int_equal(try_sample(&serial, text), STATUS_OK);
    omp_set_num_threads(3);
    const WallSites *wall = sample_text(state, text)->walls;
    assert_int_equal(wall->count, serial.sites.walls[0].count);
    assert_memory_equal(wall->site, serial.sites.walls[0].site, wall->count * sizeof *wall->site);
    release(&serial);
}

static void empty_and_absurd_parts_are_refused(void **state) {
    Sample *sample = *state;
    assert_int_equal(try_sample(sample, PLANE WATER("film") BOX("0 0", "9 0.4")), STATUS_INPUT);
    assert_non_null(strstr(sample->report.message, "s.ini:13: [body film]"));
    assert_int_equal(try_sample(sample, PLANE "[wall w]\n" BOX("0 0", "9 9") "where = 0\n" DROP_2D),
                     STATUS_INPUT);
    assert_non_null(strstr(sample->report.message, "s.ini:13: [wall w]"));
    assert_int_equal(try_plan(sample, PLANE WATER("far") BOX("1e15 0", "1.000000000001e15 9")),
                     STATUS_INPUT);
    assert_non_null(strstr(sample->report.message, "too far"));
    assert_int_equal(try_plan(sample, SPACE WATER("sea") BOX("0 0 0", "1e4 1e4 1e4")),
                     STATUS_RESOURCE);
    assert_non_null(strstr(sample->report.message, "about 1e+12 particles"));
    assert_non_null(strstr(sample->report.message, "e+14 bytes of memory; this machine has"));
}

int main(void) {
    Sample sample = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_benchmark_has_the_peer_particles, &sample),
        cmocka_unit_test_prestate(fluids_take_the_lattice_sites_inside_them, &sample),
        cmocka_unit_test_prestate(solids_carry_their_own_lattice, &sample),
        cmocka_unit_test_prestate(walls_win_and_then_the_later_body, &sample),
        cmocka_unit_test_prestate(square_faces_are_cut_exactly, &sample),
        cmocka_unit_test_prestate(slopes_are_cut_within_a_hundredth_of_a_cell, &sample),
        cmocka_unit_test_prestate(hollow_walls_are_shells_with_two_faces, &sample),
        cmocka_unit_test_prestate(a_union_counts_no_volume_twice, &sample),
        cmocka_unit_test_prestate(buried_faces_are_no_surface, &sample),
        cmocka_unit_test_prestate(periods_join_without_a_seam, &sample),
        cmocka_unit_test_prestate(thin_walls_are_thickened_and_say_so, &sample),
        cmocka_unit_test_prestate(discs_cover_a_tilted_plate_up_to_its_edges, &sample),
        cmocka_unit_test_prestate(where_opens_a_surface_in_a_wall, &sample),
        cmocka_unit_test_prestate(thread_count_changes_nothing, &sample),
        cmocka_unit_test_prestate(empty_and_absurd_parts_are_refused, &sample),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    release(&sample);
    return failures;
}
