// Shapes from files, and packing, against shapes that are known in closed form. The spacing is 1.
#include "tests/support/readers.h"
#include "tests/support/shapes.h"

static void every_format_gives_the_same_prism(void **state) {
    Bench *bench = *state;
    // An L of 27 cells, 2 high. A fan from its first corner would leave it.
    file_put(bench->folder, "input",
             "# L\r\nv 6 3 0\r\nv 3 3 0\r\nv 3 6 0\r\nv 0 6 0\r\nv 0 0 0\r\nv 6 0 0\r\nvn 0 0 1\r\n"
             "f 6/1 5/1 4/1 3/1 2/1 1/1\r\nv 6 3 2\nv 3 3 2\nv 3 6 2\nv 0 6 2\nv 0 0 2\nv 6,0 0 2\n"
             "f -6//1 -5//1 -4//1 \\\n -3//1 -2//1 -1//1\n"
             "f 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 10\nf 5 6 12 11\nf 6 1 7 12\n");
    assert_int_equal(sample_scene(bench, SPACE WATER MESH), 54);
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
    assert_int_equal(sample_scene(bench, SPACE WATER MESH), 54);
    save_mesh(bench);
    assert_int_equal(sample_scene(bench, SPACE WATER MESH "scale = 200 cm\nangle = 90\n"), 8 * 54);
    assert_int_equal(sample_scene(bench, PLANE WATER MESH), 27);
    file_put(bench->folder, "input", "v 0 0 0\nv 0 4 0\nv 5 4 0\nv 5 0 0\nf 1 2 3 4\n");
    assert_int_equal(sample_scene(bench, PLANE WATER MESH), 20);
}

static void a_flawed_ball_fills_like_a_whole_one(void **state) {
    Bench *bench = *state;
    const size_t exact =
        sample_scene(bench, SPACE WATER "shape = sphere\ncenter = 0 0 0\nradius = 6.1\n");
    add_ball(bench, 6.1, 40);
    uint64_t seed = 5;
    for (int flaw = 0; flaw < 5; flaw++) { // none, inside out, some faces turned, holes, cracks
        Triangles *triangles = &bench->triangles;
        if (flaw == 1 || flaw == 2 || flaw == 4)
            flip_faces(bench, 0, flaw == 1 ? 1 : 7);
        for (size_t k = 0; flaw == 3 && k < 30; k++)
            triangles->of[7 * 29 * k + 200] = (Triangle){0};
        for (size_t k = 0; flaw == 4 && k < 3 * triangles->count; k++) {
            Vec3 *corner = &triangles->of[k / 3].corner[k % 3];
            *corner = vec3_add_scaled(*corner, 1e-4, random_point(&seed, 3));
        }
        save_mesh(bench);
        assert_int_equal(sample_scene(bench, SPACE WATER MESH), exact);
        assert_int_equal(strstr(bench->remarks, "open edges") != NULL, flaw >= 3);
    }
}

static void overlaps_unite_and_cavities_stay(void **state) {
    Bench *bench = *state;
    add_box(bench, vec3(0, 0, 0), vec3(4.5, 6, 6));
    add_box(bench, vec3(4.5, 0, 0), vec3(8, 6, 6)); // Sites lie on the face between them.
    add_box(bench, vec3(6, 2, 2), vec3(12, 4, 9));
    flip_faces(bench, 24, 1); // inside out by itself
    add_box(bench, vec3(1, 1, 1), vec3(3, 3, 3));
    flip_faces(bench, 36, 1); // a cavity
    save_mesh(bench);
    assert_int_equal(sample_scene(bench, SPACE WATER MESH), 8 * 36 + 6 * 2 * 7 - 2 * 2 * 4 - 8);
}

static void a_mesh_wall_acts_at_its_outer_surface(void **state) {
    Bench *bench = *state;
    add_ball(bench, 6.3, 24);
    add_box(bench, vec3(-4, -1, -1), vec3(4, 1, 4)); // buried
    save_mesh(bench);
    sample_scene(bench, SPACE DROP "[wall w]\nshape = sphere\ncenter = 0 0 0\nradius = 6.28\n");
    const double exact = wall_volume(bench);
    sample_scene(bench, SPACE DROP "[wall w]\n" MESH);
    assert_near(wall_volume(bench), exact, 0.01 * exact);
    for (size_t i = 0; i < bench->setup.particles.of[SET_WALL].count; i++)
        assert_between(vec3_length(foot_of(bench, i)), 6.26, 6.301);

    assert_true(sample_scene(bench,
                             SPACE WATER "shape = box\nmin = -8 -8 -8\nmax = 8 8 8\nwhere = x*x + "
                                         "y*y + z*z < 64\n[wall w]\nhollow = yes\n" MESH) > 1000);
    assert_near(wall_volume(bench), 4 * PI / 3 * (pow(9.28, 3) - pow(6.28, 3)), 25);
    assert_near((double)bench->setup.samples[0].count, 4 * PI / 3 * pow(6.28, 3), 35);
}

static void a_sheet_is_a_wall_and_no_body(void **state) {
    Bench *bench = *state;
    add_quad(bench, vec3(0, 0, 0), vec3(9, 0, 0), vec3(9, 7, 0), vec3(0, 7, 0));
    save_mesh(bench);
    assert_int_equal(try_scene_text(bench, SPACE WATER MESH), STATUS_INPUT);
    assert_says(bench->report.message,
                "bounds are (0, 0, 0) to (9, 7, 0) m, and it has 4 open edges");
    sample_scene(bench, SPACE DROP "[wall w]\n" MESH);
    assert_says(bench->remarks, "thickened to 3 m");
    assert_near(wall_volume(bench), 63 * 3, 1e-6);

    // An open tank holds its water inside the drawn surface, and has no lid.
    static const char *const tanks[] = {
        SPACE WATER
        "shape = box\nmin = -2 -2 -2\nmax = 8 8 9\n[wall w]\nhollow = yes\nopen = z+\n" MESH,
        SPACE WATER "shape = box\nmin = -2 -2 -2\nmax = 8 8 9\n[wall w]\nhollow = yes\n" MESH};
    bench->triangles.count = 0;
    add_box(bench, vec3(0, 0, 0), vec3(6, 6, 5));
    for (size_t k = 0; k < COUNT_OF(tanks); k++, bench->triangles.count = 10) {
        save_mesh(bench);
        assert_int_equal(sample_scene(bench, tanks[k]), 6 * 6 * 5 + 10 * 10 * 4);
        for (size_t i = 0; i < bench->setup.particles.of[SET_WALL].count; i++)
            assert_true(vector_of(bench, SET_WALL, FIELD_POSITION, i).z < 5);
    }
}

static void broken_and_doubtful_meshes_say_so(void **state) {
    Bench *bench = *state;
    add_box(bench, vec3(0, 0, 0), vec3(48000, 11000, 42000));
    save_mesh(bench);
    assert_int_equal(try_scene_text(bench, SPACE WATER MESH), STATUS_RESOURCE);
    assert_says(bench->report.message, "in millimetres, add scale = 0.001");
    assert_int_equal(sample_scene(bench, SPACE WATER MESH "scale = mm\n"), 48 * 11 * 42);
    assert_string_equal(bench->remarks, "");

    bench->triangles.count = 0;
    add_box(bench, vec3(0, 0, 0), vec3(6, 6, 6));
    add_box(bench, vec3(6, 0, 3.1), vec3(12, 6, 3.4)); // a fin
    save_mesh(bench);
    sample_scene(bench, SPACE WATER MESH);
    assert_says(bench->remarks, "[body b] is thinner than 1 spacing");
    sample_scene(bench, SPACE DROP "[wall w]\n" MESH);
    assert_says(bench->remarks, "may leak");
    sample_scene(bench,
                 SPACE "[body b]\nmaterial = rubber\nshape = box\nmin = 0 0 0\nmax = 9 2 2\n");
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
        assert_int_equal(try_scene_text(bench, SPACE WATER MESH), STATUS_INPUT);
        assert_says(bench->report.message, wrong[k][1]);
    }
}

static void points_keep_their_order_and_velocities(void **state) {
    Bench *bench = *state;
    file_put(bench->folder, "input",
             "\"p\",\"v:0\",\"v:1\",\"Points:0\",\"Points:1\",\"Points:2\"\n"
             "7,1,0,20,0,0\n7,2,0,10,0,0\n7,3,0,0,0,0\n");
    assert_int_equal(
        sample_scene(bench, PLANE WATER
                     "shape = points\nfile = input\nscale = 0.1\nangle = 90\npivot = 0 0\n"
                     "velocity = 5 0\nwhere = y > 0.5\n"),
        2);
    assert_near(vector_of(bench, SET_FLUID, FIELD_POSITION, 0).y, 2, 1e-12);
    assert_near(
        vec3_length(vec3_sub(vector_of(bench, SET_FLUID, FIELD_VELOCITY, 1), vec3(5, 2, 0))), 0,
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
    assert_int_equal(sample_scene(bench, PLANE WATER "shape = points\nfile = input\n"), 200);
    assert_string_equal(bench->remarks, "");
    for (size_t i = 0; i < 200; i++) // With nothing to rest on, they fall freely.
        assert_near(host_get(&bench->setup.particles, SET_FLUID, FIELD_PRESSURE, i, 0), 0, 0);
    assert_int_equal(
        sample_scene(
            bench, PLANE WATER
            "shape = points\nfile = input\n[wall floor]\nshape = box\nmin = -5 -4\nmax = 15 -1\n"),
        200);
    for (size_t i = 0; i < 200; i++)
        assert_near(host_get(&bench->setup.particles, SET_FLUID, FIELD_PRESSURE, i, 0),
                    20 - vector_of(bench, SET_FLUID, FIELD_POSITION, i).y, 0.21);
    assert_between((double)sample_scene(
                       bench, PLANE
                       "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 15 20\n" WATER
                       "shape = points\nfile = input\n"),
                   90, 100);
    sample_scene(bench, PLANE WATER "shape = points\nfile = input\nscale = 0.2\n");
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
            reach = fmax(reach, vec3_dot(vector_of(bench, SET_SOLID, FIELD_POSITION, i), way) /
                                    vec3_length(way));
        least = fmin(least, reach);
        most = fmax(most, reach);
    }
    return most - least;
}

static void packing_smooths_a_sphere_and_leaves_a_box(void **state) {
#define RUBBER SPACE "[body b]\nmaterial = rubber\n"
    Bench *bench = *state;
    const size_t count = sample_scene(bench, RUBBER "shape = sphere\ncenter = 0 0 0\nradius = 6\n");
    assert_true(roughness(bench) > 0.25);
    add_ball(bench, 6, 30);
    save_mesh(bench);
    static const char *const packed[] = {RUBBER
                                         "shape = sphere\ncenter = 0 0 0\nradius = 6\npack = yes\n",
                                         RUBBER MESH "pack = yes\n"};
    for (size_t k = 0; k < COUNT_OF(packed); k++) {
        assert_int_equal(sample_scene(bench, packed[k]), count);
        assert_true(roughness(bench) < 0.08);
        for (size_t i = 0; i < count; i++) {
            const Vec3 at = vector_of(bench, SET_SOLID, FIELD_POSITION, i);
            assert_true(vec3_length(at) < 5.51);
            for (size_t j = 0; j < i; j++)
                assert_true(vec3_length(vec3_sub(
                                at, vector_of(bench, SET_SOLID, FIELD_POSITION, j))) > 0.7);
        }
    }
    assert_int_equal(
        sample_scene(bench, RUBBER "shape = box\nmin = 0 0 0\nmax = 5 4 3\npack = yes\n"), 60);
    for (size_t i = 0; i < 60; i++)
        assert_near(vector_of(bench, SET_SOLID, FIELD_POSITION, i).x, (double)(i % 5) + 0.5, 1e-3);
}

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
