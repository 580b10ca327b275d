// Sheets and thin walls lie behind the surface that material touches. The spacing is 1, and a wall
// must be 3 thick.
#include "tests/support/shapes.h"

#define BOX(low, high) "shape = box\nmin = " low "\nmax = " high "\n"
#define WALL "[wall w]\n"

enum { SIDES = 24 };

static Vec3 on_lathe(Vec3 profile, int k) {
    const double turn = 2 * PI * (k % SIDES) / SIDES;
    return vec3(profile.x * cos(turn), profile.x * sin(turn), profile.z);
}

// Turns a profile in x and z about the z axis.
static void add_lathe(Bench *bench, const Vec3 *profile, size_t count) {
    FOR_EACH (point, profile, count - 1)
        for (int k = 0; k < SIDES; k++)
            add_quad(bench, on_lathe(point[0], k), on_lathe(point[0], k + 1),
                     on_lathe(point[1], k + 1), on_lathe(point[1], k));
}

static size_t wall_count(const Bench *bench) {
    return bench->setup.particles.of[SET_WALL].count;
}

static Vec3 wall_at(const Bench *bench, size_t i) {
    return vector_of(bench, SET_WALL, FIELD_POSITION, i);
}

// Along a sharp edge, cells are cut only roughly.
static bool is_sliver(const Bench *bench, size_t i) {
    return host_get(&bench->setup.particles, SET_WALL, FIELD_VELOCITY, i, 3) < 0.03;
}

// Of the points of the wall's surface that its particles stand for.
static Box surface_bounds(const Bench *bench) {
    Box box = box_empty();
    for (size_t i = 0; i < wall_count(bench); i++)
        box = box_with(box, foot_of(bench, i));
    return box;
}

static void assert_spans(const Bench *bench, int axis, double low, double high) {
    assert_near(vec3_get(surface_bounds(bench).low, axis), low, 0.02);
    assert_near(vec3_get(surface_bounds(bench).high, axis), high, 0.02);
}

static bool doubts(const Bench *bench) {
    return strstr(bench->remarks, "say so with material_side") != NULL;
}

static void a_sheet_has_its_wall_away_from_the_material(void **state) {
    Bench *bench = *state;
    const struct {
        const char *scene;
        double low;
        bool doubtful;
    } cases[] = {
        {SPACE WATER BOX("2 2 5", "5 5 8") WALL MESH, -2.75, false},
        {SPACE WATER BOX("2 2 5", "5 5 8") WALL MESH "hollow = yes\n", -2.75, false},
        {SPACE WATER BOX("2 2 -8", "5 5 -5") WALL MESH "hollow = yes\n", 0.25, false},
        {SPACE WATER BOX("20 2 5", "25 5 8") WALL MESH, -2.75, false},
        {SPACE WATER BOX("0 0 -1", "9 7 9") WALL MESH, -2.75, false}, // drawn a little through it
        {SPACE WATER BOX("0 0 -9", "9 7 9") WALL MESH, -1.25, true},
        {SPACE WATER BOX("0 0 -9", "9 7 9") WALL MESH "material_side = z-\n", 0.25, false},
        {SPACE WATER BOX("2 2 5", "5 5 8") WALL MESH "material_side = both\n", -1.25, false},
        {SPACE WATER BOX("2 2 5", "5 5 8") WALL MESH "move_z = 20\n", 20.25, false},
        {SPACE WATER BOX("2 2 5", "5 5 8") WALL MESH "angle = 180\naxis = 1 0 0\n", -2.75, false},
    };
    add_quad(bench, vec3(0, 0, 0.25), vec3(9, 0, 0.25), vec3(9, 7, 0.25), vec3(0, 7, 0.25));
    for (int turned = 0; turned < 2; turned++) {
        flip_faces(bench, 0, 1);
        save_mesh(bench);
        FOR_EACH (one, cases, COUNT_OF(cases)) {
            sample_scene(bench, one->scene);
            assert_spans(bench, 2, one->low, one->low + 3);
            assert_int_equal(doubts(bench), one->doubtful);
        }
    }
    assert_int_equal(try_scene_text(bench, SPACE DROP WALL MESH "material_side = x+\n"),
                     STATUS_INPUT);
    assert_says(bench->report.message, "has no side 'x+'");
}

static double hill_height(double x, double y) {
    return 3 * sin(x / 4) * cos(y / 5) + 4 * exp(-((x - 12) * (x - 12) + (y - 8) * (y - 8)) / 60);
}

static void hills_get_no_roof(void **state) {
    Bench *bench = *state;
    uint64_t seed = 4;
    for (int k = 0; k < 24 * 16; k++) {
        Vec3 corners[4];
        for (int c = 0; c < 4; c++) { // The pieces do not quite meet, and every third is turned.
            const int x = k % 24 + (c == 1 || c == 2), y = k / 24 + (c > 1);
            corners[k % 3 ? c : 3 - c] =
                vec3_add_scaled(vec3(x, y, hill_height(x, y)), 1e-4, random_point(&seed, 3));
        }
        add_quad(bench, corners[0], corners[1], corners[2], corners[3]);
    }
    save_mesh(bench);
    static const char *const scenes[] = {SPACE WATER BOX("2 2 9", "4 4 11") WALL MESH
                                         "hollow = yes\n",
                                         SPACE WATER BOX("0 0 -9", "24 16 9") WALL MESH};
    FOR_EACH (scene, scenes, COUNT_OF(scenes)) {
        sample_scene(bench, *scene);
        assert_between(wall_volume(bench), 3 * 24 * 16, 4 * 24 * 16);
        for (size_t i = 0; i < wall_count(bench); i++) {
            const Vec3 at = wall_at(bench, i);
            assert_true(is_sliver(bench, i) || at.z < hill_height(at.x, at.y) + 0.05);
        }
    }
}

static void a_pot_is_empty_of_wall(void **state) {
    Bench *bench = *state;
    add_lathe(bench, (Vec3[]){{2.5, 0, 5.5}, {2.5, 0, 16}}, 2); // a spout that reaches into it
    FOR_EACH (t, bench->triangles.of, bench->triangles.count)
        FOR_EACH (corner, t->corner, 3)
            *corner = vec3(corner->z, corner->x, corner->y + 7);
    add_lathe(bench, (Vec3[]){{0, 0, 0}, {7.5, 0, 0}, {7.5, 0, 7}, {7.5, 0, 15}}, 4);
    save_mesh(bench);
    assert_int_equal(
        sample_scene(bench, SPACE WATER BOX("-4 -4 1", "4 4 9") WALL MESH "hollow = yes\n"), 512);
    for (size_t i = 0; i < wall_count(bench); i++) {
        const Vec3 at = wall_at(bench, i);
        assert_true(at.z < 0 || hypot(at.x, at.y) > 6.9);
    }
}

// The funnel's inside has this radius.
#define IN_FUNNEL "hypot(x, y) < 0.99 * (3 + max(z, 0))"

static void a_funnel_keeps_its_capacity_and_its_throat(void **state) {
    Bench *bench = *state;
    const Vec3 profile[] = {{3, 0, -5},  {3, 0, 0},    {11, 0, 8}, {11.3, 0, 8},
                            {3.3, 0, 0}, {3.3, 0, -5}, {3, 0, -5}};
#define FILLED SPACE WATER BOX("-12 -12 -5", "12 12 8") "where = " IN_FUNNEL "\n"
    const size_t drawn = sample_scene(bench, FILLED);
    const double capacity = PI * (9 * 5 + (11 * 11 * 11 - 27) / 3.0);
    for (size_t points = 3; points <= COUNT_OF(profile); points += 4) { // a sheet, and a thin solid
        bench->triangles.count = 0;
        add_lathe(bench, profile, points);
        save_mesh(bench);
        assert_int_equal(sample_scene(bench, FILLED WALL MESH), drawn);
        assert_says(bench->remarks, "keeps its capacity of about 1.5e+03 m3");
        assert_near(capacity, 1500, 50);
        sample_scene(bench, SPACE DROP WALL MESH); // It is poured into from above.
        for (size_t i = 0; i < wall_count(bench); i++) {
            const Vec3 at = wall_at(bench, i);
            assert_true(is_sliver(bench, i) ||
                        hypot(at.x, at.y) > 0.98 * (3 + fmin(fmax(at.z, 0), 8)));
        }
    }
    const double kept = (double)sample_scene(bench, FILLED WALL MESH "material_side = both\n");
    const char *loss = strstr(bench->remarks, "loses ");
    assert_non_null(loss);
    assert_near(strtod(loss + 6, NULL) / 100, 1 - kept / (double)drawn, 0.05);
    assert_says(bench->remarks, "Its opening at (0, 0, -5) narrows from 5.95 m to 3.");
}

static void a_drain_keeps_its_width(void **state) {
    Bench *bench = *state;
    const Vec3 profile[] = {{2.2, 0, 0},   {9, 0, 0},      {9, 0, 8},  {10, 0, 8},
                            {10, 0, -1.5}, {2.2, 0, -1.5}, {2.2, 0, 0}};
    add_lathe(bench, profile, COUNT_OF(profile));
    save_mesh(bench);
    sample_scene(bench, SPACE WATER BOX("-5 -5 0", "5 5 4") WALL MESH);
    assert_says(bench->remarks, "stays 4.36 m wide, but that is only 4.4 spacings");
    assert_spans(bench, 2, -3, 8);
    double floor = 0;
    size_t guards = 0;
    for (size_t i = 0; i < wall_count(bench); i++) {
        const Vec3 at = wall_at(bench, i), foot = foot_of(bench, i);
        if (at.z < 0 && fmax(fabs(at.x), fabs(at.y)) < 4)
            floor += host_get(&bench->setup.particles, SET_WALL, FIELD_VELOCITY, i, 3);
        guards += at.z < -1.5 && foot.z > -2.9 && fabs(hypot(foot.x, foot.y) - 2.19) < 0.05;
    }
    assert_near(64 - floor / 3, PI * 2.19 * 2.19, 0.5);
    const size_t count = wall_count(bench);
    sample_scene(bench, SPACE WATER BOX("-5 -5 0", "5 5 4") WALL MESH "hollow = yes\n");
    assert_int_equal(wall_count(bench), count);
    assert_true(guards >= 12); // The hole has a surface below the drawn floor too.
}

static void drawn_shapes_are_thickened_away_from_the_material(void **state) {
#define PIPE WALL "shape = cylinder\nfrom = 0 0 0\nto = 20 0 0\nradius = 5.2\ninner_radius = 5\n"
#define LEFT PLANE WATER BOX("-9 0", "-2 9") WALL
    Bench *bench = *state;
    const struct {
        const char *scene;
        int axis;
        double low, high;
    } cases[] = {
        {LEFT BOX("0 0", "0.4 9"), 0, 0, 3},
        {LEFT BOX("-12 0", "-11.6 9"), 0, -14.6, -11.6},
        {LEFT BOX("-5.2 0", "-5 9"), 0, -6.6, -3.6},
        {LEFT "shape = cylinder\nfrom = 0 0\nto = 0 9\nradius = 0.2\n", 0, -0.2, 2.8},
        {LEFT "shape = cylinder\nfrom = 0.5 4\nto = 0 4\nradius = 6\n", 0, 0, 3},
        {LEFT "shape = polygon\npoints = 0 0  0.3 0  0.3 9  0 9\n", 0, 0, 3},
        {LEFT "shape = polygon\npoints = 0 0  0 5  0 9\n", 0, 0, 3},
        {LEFT "shape = sphere\ncenter = -5 4\nradius = 8.1\ninner_radius = 8\n", 0, -16, 6},
        {LEFT "shape = sphere\ncenter = 20 4\nradius = 8.1\ninner_radius = 8\n", 0, 11.9, 28.1},
        {SPACE WATER BOX("2 -2 -2", "9 2 2") PIPE, 1, -8, 8},
        {SPACE WATER BOX("-9 -9 -9", "0 9 9") PIPE, 1, -8, 8}, // It will flow in.
        {SPACE WATER BOX("2 -9 -9", "9 9 9") "where = hypot(y, z) > 5.2\n" PIPE, 1, -5.2, 5.2},
    };
    FOR_EACH (one, cases, COUNT_OF(cases)) {
        sample_scene(bench, one->scene);
        assert_near(vec3_get(surface_bounds(bench).low, one->axis), one->low, 0.05);
        assert_near(vec3_get(surface_bounds(bench).high, one->axis), one->high, 0.05);
    }
    assert_says(bench->remarks, "narrows from 10 m to 4.4 m");
    sample_scene(bench, LEFT "shape = polygon\npoints = 1 5  2 0  6 2  3.72 1.43\n"); // two prongs
    assert_says(bench->remarks, "away from the material");
    sample_scene(bench, LEFT BOX("0 0", "9 9") "where = abs(x - y) < 0.5\n");
    assert_says(bench->remarks, "cut so thin by its 'where'");
}

static void a_baffle_reaches_its_floor(void **state) {
    Bench *bench = *state;
    assert_int_equal(
        sample_scene(bench, PLANE WATER BOX("0 0", "30 6") WALL
                     "shape = polygon\npoints = -0.2 -0.2  30.2 -0.2  30.2 12  30 12  30 0  15.2 0 "
                     " 15.2 9  15 9  15 0  0 0  0 12  -0.2 12\n"),
        27 * 6);
    assert_says(bench->remarks, "Any baffle in it takes 2.8 m");

    add_box(bench, vec3(0, 0, 0), vec3(16, 8, 9));
    bench->triangles.count -= 2;
    add_quad(bench, vec3(8, 0, 0), vec3(8, 8, 0), vec3(8, 8, 7), vec3(8, 0, 7));
    save_mesh(bench);
    assert_int_equal(sample_scene(bench, SPACE WATER BOX("0 0 0", "16 8 5") WALL MESH), 13 * 8 * 5);
}

static void a_tank_of_overlapping_plates_holds_what_is_drawn(void **state) {
    Bench *bench = *state;
    add_box(bench, vec3(-0.5, -0.5, -0.5), vec3(10.5, 10.5, 0));
    add_box(bench, vec3(-0.5, -0.5, -0.5), vec3(0, 10.5, 8));
    add_box(bench, vec3(10, -0.5, -0.5), vec3(10.5, 10.5, 8));
    add_box(bench, vec3(-0.5, -0.5, -0.5), vec3(10.5, 0, 8));
    add_box(bench, vec3(-0.5, 10, -0.5), vec3(10.5, 10.5, 8));
    save_mesh(bench);
    assert_int_equal(sample_scene(bench, SPACE WATER BOX("0 0 0", "10 10 6") WALL MESH), 600);
    assert_spans(bench, 0, -3, 13);
    assert_spans(bench, 2, -3, 8);
}

static void a_mound_without_a_bottom_is_ground(void **state) {
    Bench *bench = *state;
    add_lathe(bench, (Vec3[]){{7, 0, 0}, {4, 0, 9}, {0, 0, 9}}, 3);
    save_mesh(bench);
    sample_scene(bench, SPACE DROP WALL MESH "hollow = yes\n");
    assert_spans(bench, 2, 0, 9);
    sample_scene(bench, SPACE WATER BOX("-2 -2 1", "2 2 4") WALL MESH "hollow = yes\n");
    assert_spans(bench, 2, -3, 12);
}

// Its profile is a triangle in x and z, 20 long and 10 high, and it is 7 deep in y.
static void save_dike(Bench *bench) {
    const Vec3 profile[] = {{0, 0, 0}, {20, 0, 0}, {20, 0, 10}, {0, 0, 0}}, depth = {0, 7, 0};
    Vec3 behind[4];
    for (int k = 0; k < 4; k++)
        behind[k] = vec3_add(profile[k], depth);
    for (int k = 0; k < 3; k++)
        add_quad(bench, profile[k], behind[k], behind[k + 1], profile[k + 1]);
    add_quad(bench, profile[0], profile[1], profile[2], profile[2]);
    add_quad(bench, behind[2], behind[1], behind[0], behind[0]);
    save_mesh(bench);
}

static void a_section_is_chosen_aloud_or_named(void **state) {
    Bench *bench = *state;
    save_dike(bench);
    assert_int_equal(sample_scene(bench, PLANE WATER MESH), 100);
    assert_says(bench->remarks, "takes the xz section of its mesh, at y = 3.5 m");
    assert_true(vector_of(bench, SET_FLUID, FIELD_POSITION, 99).x > 19); // its crest
    assert_int_equal(sample_scene(bench, PLANE WATER MESH "section = xy\n"), 10 * 7);
    assert_int_equal(sample_scene(bench, PLANE WATER MESH "section = yz\n"), 7 * 5);
    assert_string_equal(bench->remarks, "");
    assert_int_equal(try_scene_text(bench, SPACE WATER MESH "section = xz\n"), STATUS_INPUT);
    assert_says(bench->report.message, "needs dimensions = 2");

    bench->triangles.count = 0;
    add_ball(bench, 5, 8);
    save_mesh(bench);
    sample_scene(bench, PLANE WATER MESH);
    assert_says(bench->remarks, "takes the xy section");
}

static size_t sample_early(Bench *bench, const char *text) {
    sample_scene(bench, text);
    setup_free(&bench->setup);
    assert_ok(scene_keep_early_geometry(&bench->scene, NULL, &report));
    assert_ok(setup_from_scene(&bench->setup, &bench->scene, &report));
    return bench->setup.samples[0].count;
}

static void an_early_checkpoint_keeps_its_geometry(void **state) {
    Bench *bench = *state;
    save_dike(bench);
    assert_int_equal(sample_early(bench, PLANE WATER MESH "angle = 180\n"), 10 * 7);
    assert_near(vector_of(bench, SET_FLUID, FIELD_POSITION, 0).x, 10.5, 1e-9);
    sample_early(bench, LEFT BOX("0 0", "0.4 9"));
    assert_spans(bench, 0, -1.3, 1.7);
}

static void what_a_wall_loses_far_from_the_origin_or_behind_it_is_told(void **state) {
    Bench *bench = *state;
    add_quad(bench, vec3(0, 5e6, 0), vec3(9, 5e6, 0), vec3(9, 5e6 + 7, 0), vec3(0, 5e6 + 7, 0));
    save_mesh(bench);
    sample_scene(bench, SPACE WATER BOX("2 5000002 5", "5 5000005 8") WALL MESH);
    assert_says(bench->remarks, "only to the nearest 0.5 m");
    assert_says(bench->remarks, "the other moves out by 3 m");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bench_test(a_sheet_has_its_wall_away_from_the_material),
        bench_test(hills_get_no_roof),
        bench_test(a_pot_is_empty_of_wall),
        bench_test(a_funnel_keeps_its_capacity_and_its_throat),
        bench_test(a_drain_keeps_its_width),
        bench_test(drawn_shapes_are_thickened_away_from_the_material),
        bench_test(a_baffle_reaches_its_floor),
        bench_test(a_tank_of_overlapping_plates_holds_what_is_drawn),
        bench_test(a_mound_without_a_bottom_is_ground),
        bench_test(a_section_is_chosen_aloud_or_named),
        bench_test(an_early_checkpoint_keeps_its_geometry),
        bench_test(what_a_wall_loses_far_from_the_origin_or_behind_it_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
