// Which series of frames a scene writes, beside those of its particles.
#ifndef SPUME_SIM_SCENE_SERIES_H
#define SPUME_SIM_SCENE_SERIES_H

#include "sim/scene/scene.h"

#include <strings.h>

typedef enum { FIGURE_RIGID, FIGURE_LINES, FIGURE_POROUS, FIGURE_KINDS } FigureKind;

static inline const char *figure_name(FigureKind kind) {
    return kind == FIGURE_RIGID ? "rigid" : kind == FIGURE_LINES ? "lines" : "porous";
}

// The array that tells which of its kind each point belongs to.
static inline const char *figure_owner(FigureKind kind) {
    return kind == FIGURE_RIGID ? "body" : kind == FIGURE_LINES ? "line" : "region";
}

// Of the files that hold points. Grids are always legacy VTK, which every reader takes.
static inline const char *cloud_extension(const Scene *scene) {
    return scene->frame_format == FRAMES_COMPRESSED ? "vtu" : "vtk";
}

static inline bool has_drawn_surface(const Scene *scene, int body) {
    return scene->has_rigid_surfaces && !scene->bodies[body].is_left_out &&
           scene_material_of(scene, body)->model == MODEL_RIGID &&
           scene->bodies[body].shape.kind != SHAPE_POINTS;
}

// A grid of the same name keeps its files.
static inline bool scene_has_figure(const Scene *scene, FigureKind kind) {
    bool has = (kind == FIGURE_LINES && scene->line_count > 0) ||
               (kind == FIGURE_POROUS && scene->porous_count > 0);
    for (int body = 0; body < scene->body_count && kind == FIGURE_RIGID; body++)
        has |= has_drawn_surface(scene, body);
    FOR_EACH (grid, scene->grids, scene->grid_count)
        has &= strcasecmp(grid->name, figure_name(kind)) != 0;
    return has;
}

#endif
