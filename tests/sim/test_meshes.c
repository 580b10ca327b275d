// Shapes from files, and packing, against shapes that are known in closed form. The spacing is 1.
#include "sim/setup/setup.h"
#include "tests/support/folder.h"
#include "tests/support/readers.h"
#include "tests/support/testing.h"

#define SPACE                                                                                      \
    "[material water]\nmodel = fluid\ndensity = 1\n[material rubber]\npreset = rubber\n"           \
    "[simulation]\nspacing = 1\nend_time = 1\ngravity = 1\n"
#define PLANE SPACE "dimensions = 2\n"
#define WATER "[body b]\nmaterial = water\n"
#define MESH "shape = mesh\nfile = input\n"
#define DROP "[body drop]\nmaterial = water\nshape = box\nmin = 0 0 90\nmax = 1 1 91\n"

typedef struct {
    char folder[PATH_SIZE], remarks[4096];
    Triangles triangles;
    Scene scene;
    Setup setup;
    Report report;
} Bench;

static void keep_remark(void *context, const char *remark) {
    char *remarks = ((Bench *)context)->remarks;
    (void)snprintf(remarks + strlen(remarks), 4096 - strlen(remarks), "%s\n", remark);
}

static int open_bench(void **state) {
    Bench *bench = *state = must_allocate(1, sizeof *bench);
    temporary_folder_make(bench->folder);
    bench->report = (Report){.listener = keep_remark, .context = bench};
    return 0;
}

static int close_bench(void **state) {
    Bench *bench = *state;
    setup_free(&bench->setup);
    scene_free(&bench->scene);
    temporary_folder_remove(bench->folder);
    free(bench->triangles.of);
    free(bench);
    return 0;
}

static Status try_scene(Bench *bench, const char *text) {
    char path[PATH_SIZE];
    setup_free(&bench->setup);
    scene_free(&bench->scene);
    *bench->remarks = '\0';
    assert_ok(path_join(path, bench->folder, "s.ini", &report));
    TRY(scene_read_text(&bench->scene, path, text, (Overrides){0}, &bench->report));
    return setup_from_scene(&bench->setup, &bench->scene, &bench->report);
}

// Gives the number of the first body's particles.
static size_t sample(Bench *bench, const char *text) {
    if (try_scene(bench, text) != STATUS_OK)
        fail_with("%s", bench->report.message);
    return bench->setup.samples[0].count;
}

static Vec3 vector_of(const Bench *bench, Class kind, Field field, size_t i) {
    return host_get_vector(&bench->setup.particles, kind, field, i);
}

static void add_quad(Bench *bench, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    assert_ok(triangles_add(&bench->triangles, (Triangle){{a, b, c}}, &report));
    assert_ok(triangles_add(&bench->triangles, (Triangle){{a, c, d}}, &report));
}

// Its faces in the order x- x+ y- y+ z- z+, two triangles each.
static void add_box(Bench *bench, Vec3 low, Vec3 high) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const Box box = {low, high};
    for (int f = 0; f < 6; f++)
        add_quad(bench, box_corner(box, faces[f][0]), box_corner(box, faces[f][1]),
                 box_corner(box, faces[f][2]), box_corner(box, faces[f][3]));
}

static Vec3 on_ball(double radius, int i, int k, int rings) {
    const double polar = PI * i / rings, around = PI * (k % (2 * rings)) / rings;
    const double girth = i % rings ? radius * sin(polar) : 0;
    return vec3(girth * cos(around), girth * sin(around), radius * cos(polar));
}

static void add_ball(Bench *bench, double radius, int rings) {
    for (int i = 0; i < rings; i++)
        for (int k = 0; k < 2 * rings; k++)
            add_quad(bench, on_ball(radius, i, k, rings), on_ball(radius, i + 1, k, rings),
                     on_ball(radius, i + 1, k + 1, rings), on_ball(radius, i, k + 1, rings));
}

static void flip(Bench *bench, size_t first, size_t stride) {
    for (size_t k = first; k < bench->triangles.count; k += stride) {
        Triangle *t = &bench->triangles.of[k];
        *t = (Triangle){{t->corner[0], t->corner[2], t->corner[1]}};
    }
}

// As binary STL whose header says "solid", for a little-endian host.
static void save(const Bench *bench) {
    char path[PATH_SIZE];
    assert_ok(path_join(path, bench->folder, "input", &report));
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    const uint32_t count = (uint32_t)bench->triangles.count;
    assert_true(fprintf(file, "%-80s", "solid") == 80 &&
                fwrite(&count, sizeof count, 1, file) == 1);
    FOR_EACH (t, bench->triangles.of, count) {
        float record[13] = {0};
        for (int k = 0; k < 9; k++)
            record[3 + k] = (float)vec3_get(t->corner[k / 3], k % 3);
        assert_int_equal(fwrite(record, 50, 1, file), 1);
    }
    assert_int_equal(fclose(file), 0);
}

static void every_format_gives_the_same_prism(void **state) {
    Bench *bench = *state;
    // An L of 27 cells, 2 high. A fan from its first corner would leave it.
    file_put(bench->folder, "input",
             "# L\r\nv 6 3 0\r\nv 3 3 0\r\nv 3 6 0\r\nv 0 6 0\r\nv 0 0 0\r\nv 6 0 0\r\nvn 0 0 1\r\n"
             "f 6/1 5/1 4/1 3/1 2/1 1/1\r\nv 6 3 2\nv 3 3 2\nv 3 6 2\nv 0 6 2\nv 0 0 2\nv 6,0 0 2\n"
             "f -6//1 -5//1 -4//1 \\\n -3//1 -2//1 -1//1\n"
             "f 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 10\nf 5 6 12 11\nf 6 1 7 12\n");
    assert_int_equal(sample(bench, SPACE WATER MESH), 54);
    const Mesh *mesh = bench->scene.bodies[0].shape.mesh;
    assert_near(mesh->volume, 54, 1e-12);
    assert_near(mesh->area, 2 * 27 + 2 * 24, 1e-12);
    char text[8192] = "";
    for (size_t f = 0; f < mesh->face_count; f++) {
        const Triangle t = mesh_triangle(mesh, f);
        const Vec3 *c = t.corner;
        assert_ok(triangles_add(&bench->triangles, t, &report));
        (void)snprintf(
            text + strlen(text), sizeof text - strlen(text),
            "SOLID vertex %zu\nfacet normal 0 0 0\nouter loop\nvertex %g %g %g\nVERTEX %g %g %g\n"
            "\tvertex %g %g %g\nendloop\nendfacet\nendsolid\n",
            f, c[0].x, c[0].y, c[0].z, c[1].x, c[1].y, c[1].z, c[2].x, c[2].y, c[2].z);
    }
    file_put(bench->folder, "input", text);
    assert_int_equal(sample(bench, SPACE WATER MESH), 54);
    save(bench);
    assert_int_equal(sample(bench, SPACE WATER MESH "scale = 200 cm\nangle = 90\n"), 8 * 54);
    assert_int_equal(sample(bench, PLANE WATER MESH), 27);
    file_put(bench->folder, "input", "v 0 0 0\nv 0 4 0\nv 5 4 0\nv 5 0 0\nf 1 2 3 4\n");
    assert_int_equal(sample(bench, PLANE WATER MESH), 20);
}

static void a_flawed_ball_fills_like_a_whole_one(void **state) {
    Bench *bench = *state;
    const size_t exact =
        sample(bench, SPACE WATER "shape = sphere\ncenter = 0 0 0\nradius = 6.1\n");
    add_ball(bench, 6.1, 40);
    uint64_t seed = 5;
    for (int flaw = 0; flaw < 5; flaw++) { // none, inside out, some faces turned, holes, cracks
        Triangles *triangles = &bench->triangles;
        if (flaw == 1 || flaw == 2 || flaw == 4)
            flip(bench, 0, flaw == 1 ? 1 : 7);
        for (size_t k = 0; flaw == 3 && k < 30; k++)
            triangles->of[7 * 29 * k + 200] = (Triangle){0};
        for (size_t k = 0; flaw == 4 && k < 3 * triangles->count; k++) {
            Vec3 *corner = &triangles->of[k / 3].corner[k % 3];
            *corner = vec3_step(*corner, 1e-4, random_point(&seed, 3));
        }
        save(bench);
        assert_int_equal(sample(bench, SPACE WATER MESH), exact);
        assert_int_equal(strstr(bench->remarks, "open edges") != NULL, flaw >= 3);
    }
}

static void overlaps_unite_and_cavities_stay(void **state) {
    Bench *bench = *state;
    add_box(bench, vec3(0, 0, 0), vec3(4.5, 6, 6));
    add_box(bench, vec3(4.5, 0, 0), vec3(8, 6, 6)); // Sites lie on the face between them.
    add_box(bench, vec3(6, 2, 2), vec3(12, 4, 9));
    flip(bench, 24, 1); // inside out by itself
    add_box(bench, vec3(1, 1, 1), vec3(3, 3, 3));
    flip(bench, 36, 1); // a cavity
    save(bench);
    assert_int_equal(sample(bench, SPACE WATER MESH), 8 * 36 + 6 * 2 * 7 - 2 * 2 * 4 - 8);
}

static double wall_volume(const Bench *bench) {
    double volume = 0;
    for (size_t i = 0; i < bench->setup.particles.of[CLASS_WALL].count; i++)
        volume += host_get(&bench->setup.particles, CLASS_WALL, FIELD_VELOCITY, i, 3);
    return volume;
}

static Vec3 foot_of(const Bench *bench, size_t i) {
    const double depth =
        host_get(&bench->setup.particles, CLASS_WALL, FIELD_NORMAL, i, 3) * bench->setup.model.h;
    return vec3_step(vector_of(bench, CLASS_WALL, FIELD_POSITION, i), depth,
                     vector_of(bench, CLASS_WALL, FIELD_NORMAL, i));
}

static void a_mesh_wall_acts_at_its_outer_surface(void **state) {
    Bench *bench = *state;
    add_ball(bench, 6.3, 24);
    add_box(bench, vec3(-4, -1, -1), vec3(4, 1, 4)); // buried
    save(bench);
    sample(bench, SPACE DROP "[wall w]\nshape = sphere\ncenter = 0 0 0\nradius = 6.28\n");
    const double exact = wall_volume(bench);
    sample(bench, SPACE DROP "[wall w]\n" MESH);
    assert_near(wall_volume(bench), exact, 0.01 * exact);
    for (size_t i = 0; i < bench->setup.particles.of[CLASS_WALL].count; i++)
        assert_between(vec3_length(foot_of(bench, i)), 6.26, 6.301);

    assert_true(sample(bench, SPACE WATER "shape = box\nmin = -8 -8 -8\nmax = 8 8 8\nwhere = x*x + "
                                          "y*y + z*z < 64\n[wall w]\nhollow = yes\n" MESH) > 1000);
    assert_near(wall_volume(bench), 4 * PI / 3 * (pow(9.28, 3) - pow(6.28, 3)), 25);
    assert_near((double)bench->setup.samples[0].count, 4 * PI / 3 * pow(6.28, 3), 35);
}

static void a_sheet_is_a_wall_and_no_body(void **state) {
    Bench *bench = *state;
    add_quad(bench, vec3(0, 0, 0), vec3(9, 0, 0), vec3(9, 7, 0), vec3(0, 7, 0));
    save(bench);
    assert_int_equal(try_scene(bench, SPACE WATER MESH), STATUS_INPUT);
    assert_says(bench->report.message,
                "bounds are (0, 0, 0) to (9, 7, 0) m, and it has 4 open edges");
    sample(bench, SPACE DROP "[wall w]\n" MESH);
    assert_says(bench->remarks, "thickened to 3 m");
    assert_near(wall_volume(bench), 63 * 3 + 32 * PI / 2 * 2.25 + 4 * PI / 3 * 3.375, 6);

    // An open tank holds its water inside the drawn surface, and has no lid.
    static const char *const tanks[] = {
        SPACE WATER
        "shape = box\nmin = -2 -2 -2\nmax = 8 8 9\n[wall w]\nhollow = yes\nopen = z+\n" MESH,
        SPACE WATER "shape = box\nmin = -2 -2 -2\nmax = 8 8 9\n[wall w]\nhollow = yes\n" MESH};
    bench->triangles.count = 0;
    add_box(bench, vec3(0, 0, 0), vec3(6, 6, 5));
    for (size_t k = 0; k < COUNT_OF(tanks); k++, bench->triangles.count = 10) {
        save(bench);
        assert_int_equal(sample(bench, tanks[k]), 6 * 6 * 5 + 10 * 10 * 4);
        for (size_t i = 0; i < bench->setup.particles.of[CLASS_WALL].count; i++)
            assert_true(vector_of(bench, CLASS_WALL, FIELD_POSITION, i).z < 5);
    }
}

static void broken_and_doubtful_meshes_say_so(void **state) {
    Bench *bench = *state;
    add_box(bench, vec3(0, 0, 0), vec3(48000, 11000, 42000));
    save(bench);
    assert_int_equal(try_scene(bench, SPACE WATER MESH), STATUS_RESOURCE);
    assert_says(bench->report.message, "in millimetres, add scale = 0.001");
    assert_int_equal(sample(bench, SPACE WATER MESH "scale = mm\n"), 48 * 11 * 42);
    assert_string_equal(bench->remarks, "");

    bench->triangles.count = 0;
    add_box(bench, vec3(0, 0, 0), vec3(6, 6, 6));
    add_box(bench, vec3(6, 0, 3.1), vec3(12, 6, 3.4)); // a fin
    save(bench);
    sample(bench, SPACE WATER MESH);
    assert_says(bench->remarks, "[body b] is thinner than 1 spacing");
    sample(bench, SPACE DROP "[wall w]\n" MESH);
    assert_says(bench->remarks, "may leak");
    sample(bench, SPACE "[body b]\nmaterial = rubber\nshape = box\nmin = 0 0 0\nmax = 9 2 2\n");
    assert_says(bench->remarks, "three particles across");

    char claim[84 + 50 + 1] = "";
    memset(claim + 80, 0xf0, 4);
    Bytes bytes = {"huge.stl", claim, sizeof claim - 1};
    Triangles triangles;
    assert_int_equal(triangles_read(&triangles, &bytes, &bench->report), STATUS_INPUT);
    assert_says(bench->report.message, "claims 4042322160 triangles");
    assert_null(triangles.of);
    static const char *const wrong[][2] = {{"v 0 0 0\nf 1 2 3\n", "input:2: '2' is not one"},
                                           {"solid\nvertex 0 0 nan\n", "input:2: a vertex needs"},
                                           {"solid\nvertex 0 0 0\n", "cut short"},
                                           {"hello\n", "no triangles"}};
    for (size_t k = 0; k < COUNT_OF(wrong); k++) {
        file_put(bench->folder, "input", wrong[k][0]);
        assert_int_equal(try_scene(bench, SPACE WATER MESH), STATUS_INPUT);
        assert_says(bench->report.message, wrong[k][1]);
    }
}

static void points_keep_their_order_and_velocities(void **state) {
    Bench *bench = *state;
    file_put(bench->folder, "input",
             "\"p\",\"v:0\",\"v:1\",\"Points:0\",\"Points:1\",\"Points:2\"\n"
             "7,1,0,20,0,0\n7,2,0,10,0,0\n7,3,0,0,0,0\n");
    assert_int_equal(sample(bench, PLANE WATER
                            "shape = points\nfile = input\nscale = 0.1\nangle = 90\npivot = 0 0\n"
                            "velocity = 5 0\nwhere = y > 0.5\n"),
                     2);
    assert_near(vector_of(bench, CLASS_FLUID, FIELD_POSITION, 0).y, 2, 1e-12);
    assert_near(
        vec3_length(vec3_sub(vector_of(bench, CLASS_FLUID, FIELD_VELOCITY, 1), vec3(5, 2, 0))), 0,
        1e-6);
    assert_says(bench->remarks, "not read: p");

    static const char *const seeds[] = {"tests/fuzz/seeds/vtk/text.vtk",
                                        "tests/fuzz/seeds/vtk/binary.vtk"};
    for (size_t k = 0; k < COUNT_OF(seeds); k++) {
        Bytes bytes;
        Cloud cloud;
        assert_ok(bytes_read(&bytes, seeds[k], MOST_DATA_BYTES, &report));
        assert_ok(cloud_of(&cloud, &bytes, 3, &report));
        assert_true(cloud.count == 2 && cloud.position[1].x == 1 && cloud.velocity[1].z == 6);
        cloud_free(&cloud);
        bytes.size -= 5;
        assert_int_equal(cloud_of(&cloud, &bytes, 3, &bench->report), STATUS_INPUT);
        assert_says(bench->report.message, "cut short");
        cloud_free(&cloud);
        free(bytes.data);
    }
}

static void scattered_points_start_hydrostatic_and_displace_a_lattice(void **state) {
    Bench *bench = *state;
    char text[8192] = "x y\n";
    uint64_t seed = 2;
    for (int k = 0; k < 200; k++) {
        const Vec3 jitter = random_point(&seed, 2);
        const int row = k % 20, column = k / 20;
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "%.3f %.3f\n",
                       column + 0.3 + 0.4 * jitter.x, 19.3 - row + 0.4 * jitter.y);
    }
    file_put(bench->folder, "input", text);
    assert_int_equal(sample(bench, PLANE WATER "shape = points\nfile = input\n"), 200);
    assert_string_equal(bench->remarks, "");
    for (size_t i = 0; i < 200; i++)
        assert_near(host_get(&bench->setup.particles, CLASS_FLUID, FIELD_PRESSURE, i, 0),
                    20 - vector_of(bench, CLASS_FLUID, FIELD_POSITION, i).y, 0.21);
    assert_between(
        (double)sample(bench, PLANE
                       "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 15 20\n" WATER
                       "shape = points\nfile = input\n"),
        90, 100);
    sample(bench, PLANE WATER "shape = points\nfile = input\nscale = 0.2\n");
    assert_says(bench->remarks, "set 'spacing' or 'scale'");
    assert_says(bench->remarks, "200 points that overlap");
}

// How unevenly far the particles reach, over all directions.
static double roughness(const Bench *bench) {
    double least = INFINITY, most = 0;
    uint64_t seed = 3;
    for (int k = 0; k < 300; k++) {
        const Vec3 way = vec3_sub(random_point(&seed, 3), vec3(0.5, 0.5, 0.5));
        double reach = 0;
        for (size_t i = 0; i < bench->setup.samples[0].count; i++)
            reach = fmax(reach, vec3_dot(vector_of(bench, CLASS_SOLID, FIELD_POSITION, i), way) /
                                    vec3_length(way));
        least = fmin(least, reach);
        most = fmax(most, reach);
    }
    return most - least;
}

static void packing_smooths_a_sphere_and_leaves_a_box(void **state) {
#define RUBBER SPACE "[body b]\nmaterial = rubber\n"
    Bench *bench = *state;
    const size_t count = sample(bench, RUBBER "shape = sphere\ncenter = 0 0 0\nradius = 6\n");
    assert_true(roughness(bench) > 0.25);
    add_ball(bench, 6, 30);
    save(bench);
    static const char *const packed[] = {RUBBER
                                         "shape = sphere\ncenter = 0 0 0\nradius = 6\npack = yes\n",
                                         RUBBER MESH "pack = yes\n"};
    for (size_t k = 0; k < COUNT_OF(packed); k++) {
        assert_int_equal(sample(bench, packed[k]), count);
        assert_true(roughness(bench) < 0.08);
        for (size_t i = 0; i < count; i++) {
            const Vec3 at = vector_of(bench, CLASS_SOLID, FIELD_POSITION, i);
            assert_true(vec3_length(at) < 5.51);
            for (size_t j = 0; j < i; j++)
                assert_true(vec3_length(vec3_sub(
                                at, vector_of(bench, CLASS_SOLID, FIELD_POSITION, j))) > 0.7);
        }
    }
    assert_int_equal(sample(bench, RUBBER "shape = box\nmin = 0 0 0\nmax = 5 4 3\npack = yes\n"),
                     60);
    for (size_t i = 0; i < 60; i++)
        assert_near(vector_of(bench, CLASS_SOLID, FIELD_POSITION, i).x, (double)(i % 5) + 0.5,
                    1e-3);
}

#define bench_test(test) cmocka_unit_test_setup_teardown(test, open_bench, close_bench)

int main(void) {
    const struct CMUnitTest tests[] = {
        bench_test(every_format_gives_the_same_prism),
        bench_test(a_flawed_ball_fills_like_a_whole_one),
        bench_test(overlaps_unite_and_cavities_stay),
        bench_test(a_mesh_wall_acts_at_its_outer_surface),
        bench_test(a_sheet_is_a_wall_and_no_body),
        bench_test(broken_and_doubtful_meshes_say_so),
        bench_test(points_keep_their_order_and_velocities),
        bench_test(scattered_points_start_hydrostatic_and_displace_a_lattice),
        bench_test(packing_smooths_a_sphere_and_leaves_a_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
