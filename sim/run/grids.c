#include "sim/run/grids.h"

#include "base/memory.h"
#include "kernels/solver/observing.h"
#include "output/vtk.h"

#include <stdio.h>

Status grids_open(Grids *grids, const Scene *scene, const Ranks *ranks, Report *report) {
    const size_t real_bytes = scene->double_precision ? sizeof(double) : sizeof(float);
    *grids = (Grids){.scene = scene};
    TRY(NEW(grids->values, (size_t)scene_written_grids(scene), report));
    grids->count = scene_written_grids(scene);
    for (int g = 0; g < grids->count && ranks_leads(ranks); g++)
        for (int first = 0; first < NODE_REALS; first++) {
            if (!grid_array_name(scene, first))
                continue;
            grids->values[g].of[first] =
                allocate((size_t)grid_node_count(&scene->grids[g]),
                         real_bytes * (size_t)node_array_components(first), report);
            if (!grids->values[g].of[first])
                return STATUS_RESOURCE;
        }
    return STATUS_OK;
}

Status grids_sample(Grids *grids, Engine *engine, double time, Report *report) {
    for (int g = 0; g < grids->count; g++) {
        const SceneGrid *grid = &grids->scene->grids[g];
        const NodeGrid nodes = {
            grid->min,
            grid->spacing,
            {(uint32_t)grid->nodes.x, (uint32_t)grid->nodes.y, (uint32_t)grid->nodes.z}};
        TRY(engine_observe_grid(engine, time, &nodes, grids->values[g].of, report));
    }
    return STATUS_OK;
}

Status grids_write(const Grids *grids, int grid, const char *path, Report *report) {
    const Scene *scene = grids->scene;
    const SceneGrid *source = &scene->grids[grid];
    char title[NAME_SIZE + 64];
    (void)snprintf(title, sizeof title, GRID_TITLE "version " SPUME_VERSION, source->name);
    VtkArray arrays[NODE_REALS];
    VtkImage image = {
        .title = title,
        .nodes = {(size_t)source->nodes.x, (size_t)source->nodes.y, (size_t)source->nodes.z},
        .origin = {source->min.x, source->min.y, source->min.z},
        .spacing = source->spacing,
        .arrays = arrays,
        .ascii = scene->frame_format == FRAMES_ASCII};
    for (int first = 0; first < NODE_REALS; first++)
        if (grids->values[grid].of[first])
            arrays[image.array_count++] = (VtkArray){
                grid_array_name(scene, first), scene->double_precision ? VTK_DOUBLE : VTK_FLOAT,
                node_array_components(first), grids->values[grid].of[first]};
    return vtk_write_image(path, &image, report);
}

void grids_close(Grids *grids) {
    FOR_EACH (values, grids->values, grids->count)
        for (int first = 0; first < NODE_REALS; first++)
            free(values->of[first]);
    free(grids->values);
    *grids = (Grids){0};
}
