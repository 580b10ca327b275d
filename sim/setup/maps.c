// The grids on which the maps are kept.
#include "base/memory.h"
#include "sim/geometry/solid.h"
#include "sim/setup/budget.h"
#include "sim/setup/setup.h"

// For each cell: two sums and the peaks on the device, and a copy of the peaks and a raster here.
#define CELL_BYTES (2 * sizeof(MapSum) + 2 * sizeof(MapPeaks) + sizeof(float))

static bool covers_a_part(const Scene *scene, const SceneMap *map) {
    for (int part = 0; part < scene->body_count + scene->wall_count; part++) {
        const Solid solid = solid_from_shape(scene_part_shape(scene, part), scene, NULL);
        const Box box = solid_bounds(&solid);
        if (box.low.x < map->max.x && box.high.x > map->min.x &&
            (scene->dimensions == 2 || (box.low.y < map->max.y && box.high.y > map->min.y)))
            return true;
    }
    return false;
}

static void warn_of_map(const Scene *scene, const SceneMap *map, Report *report) {
    if (map->spacing < (1 - SAME_PLACE) * scene->spacing)
        remark(report,
               "%s:%d: [map %s] has cells of %g m, but the particles are %g m apart, so it is "
               "interpolated and shows nothing finer than that",
               scene->path, map->line, map->name, map->spacing, scene->spacing);
    if (map->wet_depth < scene->spacing / 2)
        remark(report,
               "%s:%d: [map %s] has a wet_depth under half a spacing, so a single drop of spray "
               "sets a cell's speed and arrival time",
               scene->path, map->line, map->name);
    if (!covers_a_part(scene, map))
        remark(report,
               "%s:%d: [map %s] lies over no body and no wall; give its corners in the scene's "
               "coordinates",
               scene->path, map->line, map->name);
}

Status setup_maps(Setup *setup, const Scene *scene, Report *report) {
    SolverModel *model = &setup->model;
    TRY(NEW(setup->maps, (size_t)scene->map_count, report));
    bool has_fluid = false;
    FOR_EACH (material, scene->materials, scene->material_count)
        has_fluid |= material->model == MODEL_FLUID;
    if (scene->map_count > 0 && !has_fluid)
        return fail(report, STATUS_INPUT,
                    "%s:%d: [map %s] shows only fluid, and the scene has none; for other materials "
                    "use a [grid]",
                    scene->path, scene->maps->line, scene->maps->name);
    double cells = 0;
    FOR_EACH (map, scene->maps, scene->map_count) {
        const double cell = fmax(map->spacing, scene->spacing), rim = scene->dimensions == 3;
        const double columns = ceil((double)map->columns * map->spacing / cell - SAME_PLACE) + 2;
        const double rows =
            rim ? ceil((double)map->rows * map->spacing / cell - SAME_PLACE) + 2 : 1;
        setup->maps[map - scene->maps] =
            (MapGrid){model->space,   map->min.x - cell, map->min.y - rim * cell, cell,
                      map->wet_depth, (uint32_t)columns, (uint32_t)rows,          (uint32_t)cells};
        cells += columns * rows;
        const int on_node = setup->ranks ? setup->ranks->on_node : 1;
        if (cells > INT32_MAX || cells * CELL_BYTES * on_node > host_memory(on_node))
            return fail(
                report, STATUS_RESOURCE,
                "%s:%d: with [map %s], the maps have %.3g cells, and need %.3g bytes of "
                "memory; this machine has %.3g. Give it a larger spacing, or make it smaller",
                scene->path, map->line, map->name, cells, cells * CELL_BYTES * on_node,
                host_memory(on_node));
        warn_of_map(scene, map, report);
    }
    model->maps = setup->maps;
    model->map_count = (uint32_t)scene->map_count;
    model->map_cells = (uint32_t)cells;
    return STATUS_OK;
}
