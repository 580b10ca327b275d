// The files of a [map], against flows whose depth, speed and arrival are known.
#include "sim/input/raster.h"
#include "tests/support/folder.h"
#include "tests/support/rig.h"
#include "tests/support/runs.h"

#define WATER "[material water]\nmodel = fluid\ndensity = 1000\n"
#define TERRAIN "wall.ground.file=tests/fuzz/seeds/raster/"

typedef struct {
    char folder[PATH_SIZE];
    Raster depth, speed, arrival;
} Maps;

static void read_layer(Raster *raster, const char *folder, const char *name) {
    char path[PATH_SIZE];
    InputFile file;
    assert_ok(path_join(path, folder, name, &report));
    assert_ok(input_open(&file, path, MOST_DATA_BYTES, &report));
    assert_ok(ascii_grid_read(raster, &file, &report));
    input_close(&file);
}

// The scene's map is called m.
static Maps maps_of(Job job, int ranks) {
    Maps maps;
    RunSummary summary;
    temporary_folder_make(maps.folder);
    job.folder = maps.folder;
    assert_ok(job_run_by((Team){.ranks = ranks}, &job, &summary, &report));
    read_layer(&maps.depth, maps.folder, "m_depth.asc");
    read_layer(&maps.speed, maps.folder, "m_speed.asc");
    read_layer(&maps.arrival, maps.folder, "m_arrival.asc");
    return maps;
}

static void maps_close(Maps *maps) {
    raster_free(&maps->depth);
    raster_free(&maps->speed);
    raster_free(&maps->arrival);
    temporary_folder_remove(maps->folder);
}

// It crosses the middle of the map between the run's only two frames.
static void a_block_in_flight_leaves_its_track(void **state) {
    static const char scene[] =
        "[simulation]\nspacing = 1\nend_time = 10\ngravity = 0\n"
        "[output]\ninterval = 10\n" WATER
        "[body block]\nmaterial = water\nshape = box\nmin = 500000 5200002 0\n"
        "max = 500006 5200008 4\nvelocity = 2 0 0.5\n"
        "[map m]\nmin = 500000 5200000\nmax = 500030 5200016\n";
    const Backend backend = backend_of(state);
    for (int ranks = 0; ranks <= 2; ranks += 2) {
        Maps maps = maps_of((Job){backend, .scene = scene}, ranks);
        assert_near(raster_value(&maps.depth, 500013.5, 5200005), 4, 0.01);
        assert_near(raster_value(&maps.speed, 500013.5, 5200005), 2, 0.01);
        assert_near(raster_value(&maps.arrival, 500013.5, 5200005), (13.5 - 6) / 2, 0.25);
        assert_true(raster_value(&maps.arrival, 500003, 5200005) == 0);
        assert_true(raster_value(&maps.depth, 500013.5, 5200011) == 0);
        assert_true(isnan(raster_value(&maps.arrival, 500013.5, 5200011)));
        assert_true(isnan(raster_value(&maps.arrival, 500028, 5200005)));
        maps_close(&maps);
    }
}

// Ritter (1892): the depth d travels at 2 sqrt(g H) - 3 sqrt(g d). It holds once the wave is long.
static void a_dam_break_arrives_as_ritter_has_it(void **state) {
    static const char scene[] =
        "[simulation]\ndimensions = 2\nspacing = 0.125\nend_time = 2.5\n" WATER
        "[wall flume]\nshape = box\nmin = -8 0\nmax = 20 2\nhollow = yes\n"
        "[body lake]\nmaterial = water\nshape = pool\nat = -1 0.5\nlevel = 1\nwhere = x < 0\n"
        "[map m]\nmin = -8\nmax = 8\nwet_depth = 0.2\n";
    Maps maps = maps_of((Job){backend_of(state), .scene = scene}, 0);
    const double celerity = sqrt(9.81), travel = 2 * celerity - 3 * sqrt(9.81 * 0.2);
    assert_near(raster_value(&maps.depth, -4, 0.01), 1, 0.03);
    assert_near(raster_value(&maps.arrival, 4, 0.01) * travel / 4, 1, 0.15);
    assert_near(raster_value(&maps.speed, 4, 0.01) / (2 * (celerity + travel) / 3), 1, 0.1);
    assert_near(raster_value(&maps.depth, 2, 0.01), pow(2 * celerity - 2 / 2.5, 2) / 9 / 9.81,
                0.05);
    maps_close(&maps);
}

static void a_map_names_the_coordinate_system_of_its_terrain(void **state) {
    static const char scene[] =
        "[simulation]\nspacing = 1\nend_time = 0.01\n" WATER "[wall ground]\nshape = terrain\n"
        "[body drop]\nmaterial = water\nshape = box\nmin = 500000 5200000 120\n"
        "max = 500002 5200002 122\n[map m]\nmin = 500000 5200000\nmax = 500008 5200006\n";
    static const char *const cases[][4] = {
        {TERRAIN "tiles.tif", "m_speed.prj", "UTM_Zone_33N", "\"Central_Meridian\",15]"},
        {TERRAIN "etrs89.tif", "m_speed.vrt", "EPSG:25832", "500000, 1, 0, 5200006, 0, -1<"}};
    const Backend backend = backend_of(state);
    FOR_EACH (one, cases, COUNT_OF(cases)) {
        Maps maps = maps_of((Job){backend, scene, .settings = {(*one)[0]}}, 0);
        char path[PATH_SIZE];
        Bytes text;
        assert_ok(path_join(path, maps.folder, (*one)[1], &report));
        assert_ok(bytes_read(&text, path, MOST_SCENE_BYTES, &report));
        assert_says(text.data, (*one)[2]);
        assert_says(text.data, (*one)[3]);
        free(text.data);
        maps_close(&maps);
    }
}

// A sheet of water slides over a bed whose raster is rough under it, and smooth elsewhere.
static void a_roughness_raster_drags_as_its_value_does(void **state) {
    static const char scene[] =
        "[simulation]\ndimensions = 2\nspacing = 0.1\nend_time = 0.5\nperiodic_x = 0 1\n" WATER
        "[wall bed]\nshape = box\nmin = -1 -0.5\nmax = 2 0\n"
        "[body sheet]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 1 0.5\nvelocity = 2 0\n"
        "[probe drag]\ntype = force\nof = bed\n";
    const Backend backend = backend_of(state);
    char folder[PATH_SIZE], raster[PATH_SIZE + 32];
    temporary_folder_make(folder);
    file_put(folder, "n.asc",
             "ncols 3\nnrows 1\nxllcorner -6\nyllcorner 0\ncellsize 4\n.01 .04 .01");
    (void)snprintf(raster, sizeof raster, "wall.bed.manning=%s/n.asc", folder);
    const char *const beds[] = {raster, "wall.bed.manning=0.04", "wall.bed.manning=0.02"};
    for (int is_turbulent = 0; is_turbulent < 2; is_turbulent++) {
        double drag[3];
        for (int k = 0; k < 3; k++) {
            Rig *rig =
                rig_open(backend, scene, beds[k],
                         is_turbulent ? "material.water.turbulence=les" : (char *)NULL, NULL);
            drag[k] = rig_read_mean(rig, 0.05, 0.1).probes[0];
            rig_close(rig);
        }
        assert_near(drag[0] / drag[1], 1, 1e-3);
        assert_true(drag[1] > 1.5 * drag[2] && drag[2] > 0);
    }
    temporary_folder_remove(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH(a_block_in_flight_leaves_its_track),
        ON_BOTH(a_dam_break_arrives_as_ritter_has_it),
        WIDEST_CPU_CASE(a_map_names_the_coordinate_system_of_its_terrain),
        ON_BOTH_AND_TILES(a_roughness_raster_drags_as_its_value_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
