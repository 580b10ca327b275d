// Files as people save and type them give what the clean file gives, or a message with the cause.
#include "base/decimal.h"
#include "sim/input/motion_file.h"
#include "sim/scene/reference.h"
#include "sim/scene/scene.h"
#include "tests/support/folder.h"
#include "tests/support/readers.h"
#include "tests/support/testing.h"

#include <locale.h>
#include <unistd.h>

#define SIMULATION "[simulation]\nspacing = 0.1\nend_time = 2\n"
#define REST "[material m]\npreset = copper\n[body b]\nmaterial = m\nshape = sphere\nradius = 1\n"
#define SPACE SIMULATION REST "center = 0 0 0\n"
#define PLANE SIMULATION "dimensions = 2\n" REST "center = 0 0\n"

static Report report_of_scene;

static Status read_with(Scene *scene, const char *text, const char *setting) {
    return scene_read_text(scene, "s.ini", text, (Overrides){&setting, setting != NULL, NULL},
                           &report_of_scene);
}

static Scene scene_with(const char *text, const char *setting) {
    Scene scene;
    if (read_with(&scene, text, setting) != STATUS_OK)
        fail_with("%s", report_of_scene.message);
    return scene;
}

static const char *refusal_of(const char *text, const char *setting) {
    Scene scene;
    assert_int_equal(read_with(&scene, text, setting), STATUS_INPUT);
    scene_free(&scene);
    return report_of_scene.message;
}

static Bytes bytes_of(const char *data, size_t size) {
    return (Bytes){"s.ini", memcpy(must_allocate(size, 1), data, size), size};
}

static void decimals_round_as_the_c_library_does(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int k = 0; k < 20000; k++) {
        char text[64];
        const double exact = (random_unit(&seed) - 0.5) * pow(10, 80 * random_unit(&seed) - 40);
        const int length = snprintf(text, sizeof text, k % 2 ? "%.*g" : "%.*e", 1 + k % 19, exact);
        double value = 0;
        assert_int_equal(decimal_scan(text, '.', 0, &value), length);
        assert_near(value, strtod(text, NULL), 0);
    }
}

static void numbers_and_units_give_the_clean_bits(void **state) {
    (void)state;
#define AT(member) offsetof(SceneMaterial, member)
    static const struct {
        const char *setting;
        size_t offset;
        double value;
    } cases[] = {
        {"youngs_modulus=117 GPa", AT(youngs_modulus), 117e9},
        {"youngs_modulus=117GPA", AT(youngs_modulus), 117e9},
        {"youngs_modulus=0,3 mpa", AT(youngs_modulus), 3e5},
        {"youngs_modulus=2.1D5 N/mm\u00b2", AT(youngs_modulus), 2.1e11},
        {"youngs_modulus=\"+1.5 bar\"", AT(youngs_modulus), 1.5e5},
        {"density=2.7 g/cm3", AT(density), 2700},
        {"density=2.7\u00a0g\u00b7cm\u207b\u00b3", AT(density), 2700},
        {"density=1,1 t/m^3", AT(density), 1100},
        {"density=1,2345", AT(density), 1.2345},
        {"density=0,007", AT(density), 0.007},
        {"poisson_ratio=\u22120,25", AT(poisson_ratio), -0.25},
        {"poisson_ratio=30 %", AT(poisson_ratio), 0.3},
        {"damping=5 1/ms", AT(damping), 5000},
        {"damping=.5 s-1", AT(damping), 0.5},
    };
#undef AT
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char setting[96];
        (void)snprintf(setting, sizeof setting, "Material.M.%s", cases[k].setting);
        Scene scene = scene_with(SPACE, setting);
        assert_near(*(const double *)((const char *)scene.materials + cases[k].offset),
                    cases[k].value, 0);
        scene_free(&scene);
    }
    Scene scene =
        scene_with(SPACE "angle = 0.5 rad\nangular_velocity = 0 0 30 rpm\npressure = 2 kPa\n"
                         "[material hot]\npreset = copper\nroom_temperature = 20 \u00b0C\n"
                         "specific_heat = 0.4 J/(g K)\n",
                   "simulation.end_time=80 \u00b5s");
    assert_near(scene.end_time, 80e-6, 0);
    assert_near(scene.bodies[0].shape.placement.rotation.row[1].x, sin(0.5), 1e-15);
    assert_near(scene.bodies[0].angular_velocity.z, PI, 1e-15);
    assert_near(formula_evaluate(&scene.bodies[0].pressure, vec3(0, 0, 0), 0), 2000, 0);
    assert_near(material_constant(&scene.materials[1], "room_temperature"), 293.15, 1e-12);
    assert_near(material_constant(&scene.materials[1], "specific_heat"), 400, 0);
    scene_free(&scene);
}

static void vectors_take_any_separators(void **state) {
    (void)state;
    static const char *const forms[] = {
        "0.5, 0, -2",       "0.5,0,-2",       "(0.5, 0, -2)",     "[0.5 0 -2]",   "(0,5; 0; -2)",
        "0,5 0 -2,0",       "0,5, 0, -2",     "50 0 -200 cm",     "500mm 0 -2 m", "{5d-1\t0\t-2.}",
        "(50, 0, -200) cm", "'0.5 0 -2' # x", "0.5 0 \u20132 ; 7"};
    for (size_t k = 0; k < COUNT_OF(forms); k++) {
        char text[512];
        (void)snprintf(text, sizeof text, SIMULATION REST "center = %s\n", forms[k]);
        Scene scene = scene_with(text, NULL);
        assert_memory_equal(&scene.bodies[0].shape.center, &((Vec3){0.5, 0, -2}), sizeof(Vec3));
        scene_free(&scene);
    }
    Scene scene = scene_with(PLANE "[wall w]\nshape = polygon\npoints = 0,0 4,0 4,2\nslip = off\n",
                             "body.b.center=1,5");
    assert_near(scene.bodies[0].shape.center.y, 5, 0);
    assert_true(scene.walls[0].shape.point_count == 3 && scene.walls[0].slip == SLIP_NO);
    scene_free(&scene);
}

static void what_is_ambiguous_or_wrong_names_its_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"material.m.density=1,000", "may separate thousands"},
        {"material.m.density=1,000,000", "thousands"},
        {"material.m.density=1.000,5", "commas are unclear"},
        {"material.m.density=1 000", "expected 1 number"},
        {"material.m.density=5 mm", "this is a density"},
        {"material.m.density=5 kg/m2", "this is a density"},
        {"material.m.youngs_modulus=5 GPs", "did you mean 'GPa'"},
        {"material.m.poisson_ratio=0.3 m", "plain number"},
        {"simulation.gravity=9,81", "comma is ambiguous"},
        {"simulation.spacing=0x10", "not a known unit"},
        {"simulation.spacing=1e999", "finite"},
        {"simulation.spacing=1.2.3", "not a number"},
        {"body.b.center=0,02", "commas are unclear"},
        {"body.b.center=10 mm 5", "only some"},
        {"body.b.velocity_x=0,5", "decimals with a point"},
        {"simulation.spaceing=1", "did you mean 'spacing'"},
        {"material.m.poisson=0.3", "did you mean 'poisson_ratio'"},
        {"body.b.density=1", "belongs in [material]"},
        {"materail.m.density=1", "did you mean 'material'"},
        {"body.b.shape=shpere", "did you mean 'sphere'"},
        {"material.m.preset=steal", "did you mean 'steel'"},
        {"body.b.velocity_x=sqr(x)", "did you mean 'sqrt'"},
        {"simulation.cfl=automatc", "did you mean 'automatic'"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_says(refusal_of(PLANE, cases[k][0]), cases[k][1]);
    assert_says(refusal_of(PLANE "[material oil]\npreset = water\nviscosity = 1 mpa s\n", NULL),
                "ambiguous");
    assert_says(refusal_of(PLANE "[material water]\npreset = water\n", "body.b.material=watr"),
                "did you mean 'water'");
}

static void every_mistake_is_reported_once_and_in_order(void **state) {
    (void)state;
    const char *message =
        refusal_of("[bdy b]\nmaterial = m\nshape = box\nmin = 0 0\nmax = 1 1 1\n"
                   "[simulation]\nspacng = 1\nend_time = 1 kg\n"
                   "[material m]\nmodel = fluid\ndensity 1000\n"
                   "[wall w]\nshape = sphere\ncenter = 0 0 0\nradius = 1\ninner_radius = 2\n",
                   NULL);
    static const int lines[] = {1, 4, 7, 8, 11, 16};
    for (size_t k = 0; k < COUNT_OF(lines); k++) {
        assert_non_null(message);
        assert_int_equal(strtol(message + strlen("s.ini:") + (k > 0), NULL, 10), lines[k]);
        message = strchr(message + 1, '\n');
    }
    assert_null(message);
}

static void a_preset_fills_what_the_scene_leaves_out(void **state) {
    (void)state;
    Scene scene = scene_with(SPACE "[material a]\ndensity = 1\npreset = Aluminum\n"
                                   "[material s]\npreset = steel\nmodel = elastic\n"
                                   "[material w]\npreset = water\n[material r]\npreset = rubber\n"
                                   "[material g]\npreset = sand\n",
                             NULL);
    const SceneMaterial *m = scene.materials;
    assert_true(m[1].density == 1 && m[1].youngs_modulus == 68.9e9 && (m[1].traits & YIELDS));
    assert_true(m[2].density == 7850 && m[2].traits == 0);
    assert_true(m[3].model == MODEL_FLUID && m[3].viscosity == 1.002e-3);
    assert_true(m[4].poisson_ratio == 0.4 && material_constant(&m[5], "friction_angle") == 35);
    assert_near(material_constant(&m[0], "reference_rate"), 1, 0);
    scene_free(&scene);
    assert_says(refusal_of(SPACE, "material.m.model=soil"), "lacks 'friction_angle'");
}

static void every_encoding_and_locale_gives_the_same_scene(void **state) {
    (void)state;
    static const char latin[] = SPACE "velocity_x = 0.12345678901234567\r[probe d\xe9"
                                      "but]\rtype = track\rof = B";
    const bool german = setlocale(LC_ALL, "de_DE.UTF-8") != NULL;
    print_message("The locale is %s.\n", german ? "German" : "C");
    for (int form = 0; form < 5;
         form++) { // Windows-1252; then UTF-16 either way round, and marked or not
        const size_t mark = form > 2 ? 2 : 0, step = form ? 2 : 1, high = form && form % 2 == 0;
        Bytes bytes = {"s.ini", must_allocate(2 * sizeof latin, 1), mark + step * strlen(latin)};
        memcpy(bytes.data, high ? "\xfe\xff" : "\xff\xfe", mark);
        for (size_t k = 0; k < strlen(latin); k++)
            bytes.data[mark + step * k + high] = latin[k];
        Scene scene;
        assert_ok(scene_read_bytes(&scene, &bytes, (Overrides){0}, &report));
        assert_string_equal(scene.probes[0].name, "d\u00e9but");
        assert_near(scene.bodies[0].velocity_formula[0].constants[0], 0.12345678901234567, 0);
        scene_free(&scene);
        free(bytes.data);
    }
    assert_non_null(setlocale(LC_ALL, "C"));
}

static Status read_motion(Motion *motion, const char *text, Report *report) {
    Bytes bytes = bytes_of(text, strlen(text));
    *motion = (Motion){0};
    InputFile file = input_of(&bytes);
    const Status status =
        motion_read(motion, &file, (MotionUse){.dimensions = 3}, &(LayoutText){""}, report);
    input_close(&file);
    free(bytes.data);
    return status;
}

static void tables_are_read_as_spreadsheets_save_them(void **state) {
    (void)state;
    static const char *const forms[] = {
        "time,move_x\n0,0\n1.5,-0.25\n",
        "\ufeffPaddle, time series\r\n\r\n\"Move X\";\"Time\"\r\n0;0\r\n;\r\n-0,25;1,500\r\n",
        "sep=;\ntime and place\ntime\tmove_x\t\r0\t0\t\r1,5\t\u22120,25\t",
        "time,move_x\n\"0\",\"0,0\"\n\"1,5\",\"-0,25\"\n",
        ",t (ms),move_x [cm]\n1,0,0\n2,1.5D3,-25\n",
        "time, move_x\ns, mm\n0, 0\n# a note\n1.5, -250\n",
        "# time   move_x\n  0  0\n  1.5 -0.25\n",
    };
    for (size_t k = 0; k < COUNT_OF(forms); k++) {
        Motion motion;
        assert_ok(read_motion(&motion, forms[k], &report));
        assert_int_equal(motion.record_rows, 2);
        assert_memory_equal(&motion.record[1], &((MotionRow){1.5, {-0.25}}), sizeof(MotionRow));
        free(motion.record);
    }
    static const char *const wrong[][2] = {
        {"time,mov_x\n0,0\n", ":1: unknown column 'mov_x' (did you mean 'move_x'?)"},
        {"move_x,turn\n0,0\n", ":1: a column is missing"},
        {"time,turn,turn\n", ":1: the column 'turn' appears twice"},
        {"time,turn\n", ":1: there are no rows"},
        {"time,turn\n0,0\n\n0,1\n", ":4: time 0 follows 0"},
        {"time,turn\n0,0\n#N/A,1\n", ":3: time is '#N/A'"},
        {"time,turn\n0,nan\n", ":2: turn is 'nan'"},
        {"time,turn,move_x\n0,,1\n", ":2: turn is ''"},
        {"time,turn\n0,1,5\n", ":2: this row has too many"},
        {"time,turn\n0\n", ":2: this row has too few cells, and turn has no value"},
        {"time;turn\n0;1,000\n", ":2: 1,000 is ambiguous"},
        {"time;turn\n0,5;1\n1;1.000\n", ":3: this row has a point"},
        {"time (m),turn\n0,1\n", ":1: time: this is a time"},
    };
    for (size_t k = 0; k < COUNT_OF(wrong); k++) {
        Motion motion;
        Report report = {0};
        assert_int_equal(read_motion(&motion, wrong[k][0], &report), STATUS_INPUT);
        assert_says(report.message, wrong[k][1]);
        free(motion.record);
    }
}

static void files_are_found_beside_the_scene(void **state) {
    (void)state;
    char folder[PATH_SIZE], path[PATH_SIZE];
    temporary_folder_make(folder);
    assert_ok(path_join(path, folder, "donn\u00e9es", &report));
    assert_ok(folder_make(path, &report));
    file_put(path, "Piston run.csv", "time,move_x\n0,3\n");
    file_put(folder, "s.ini",
             SPACE "[wall w]\nshape = sphere\ncenter = 0 0 0\nradius = 1\n"
                   "motion = 'donn\u00e9es\\piston RUN.csv'\n");
    assert_ok(path_join(path, folder, "s.ini", &report));
    Scene scene;
    assert_ok(scene_read_file(&scene, path, (Overrides){0}, &report));
    assert_near(motion_channel(&scene.walls[0].motion, MOTION_X, 1), 3, 0);
    scene_free(&scene);
    const char *setting = "wall.w.motion=donn\u00e9es/Piston rn.csv";
    assert_int_equal(
        scene_read_file(&scene, path, (Overrides){&setting, 1, NULL}, &report_of_scene),
        STATUS_INPUT);
    assert_says(report_of_scene.message, "did you mean 'Piston run.csv'");
    scene_free(&scene);
    assert_int_equal(truncate(path, (off_t)MOST_SCENE_BYTES + 1), 0);
    assert_int_equal(scene_read_file(&scene, path, (Overrides){0}, &report_of_scene), STATUS_INPUT);
    assert_says(report_of_scene.message, "too large");
    temporary_folder_remove(folder);
}

static void the_page_of_keys_is_current(void **state) {
    (void)state;
    char *made = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&made, &size);
    assert_non_null(stream);
    reference_print_markdown(stream);
    assert_int_equal(fclose(stream), 0);
    Bytes page;
    assert_ok(bytes_read(&page, "docs/keys.md", MOST_SCENE_BYTES, &report));
    if (strcmp(page.data, made) != 0)
        fail_with("docs/keys.md differs from the table of keys; run make docs");
    free(page.data);
    free(made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_round_as_the_c_library_does),
        cmocka_unit_test(numbers_and_units_give_the_clean_bits),
        cmocka_unit_test(vectors_take_any_separators),
        cmocka_unit_test(what_is_ambiguous_or_wrong_names_its_cause),
        cmocka_unit_test(every_mistake_is_reported_once_and_in_order),
        cmocka_unit_test(a_preset_fills_what_the_scene_leaves_out),
        cmocka_unit_test(every_encoding_and_locale_gives_the_same_scene),
        cmocka_unit_test(tables_are_read_as_spreadsheets_save_them),
        cmocka_unit_test(files_are_found_beside_the_scene),
        cmocka_unit_test(the_page_of_keys_is_current),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
