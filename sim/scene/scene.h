// A scene as the user wrote it: read, checked and in SI units, with nothing derived yet.
#ifndef SPUME_SIM_SCENE_SCENE_H
#define SPUME_SIM_SCENE_SCENE_H

#include "base/mirror.h"
#include "sim/scene/sections/table.h"

typedef enum { FRAMES_BINARY, FRAMES_ASCII, FRAMES_COMPRESSED } FrameFormat;

typedef enum { PLANE_STRAIN, PLANE_STRESS, AXISYMMETRIC } PlanarGeometry;

struct Scene {
    char *path;
    char *settings; // see settings.h
    // The files that it reads, as named and as resolved. Each path ends with a NUL.
    char *files;
    size_t files_length;

    int dimensions;
    int geometry; // a PlanarGeometry
    double spacing, end_time;
    double planned_end; // that automatic values are chosen for: an extended run keeps its first
    Vec3 gravity;
    double ambient_pressure;
    double smoothing, cfl, time_step; // or AUTOMATIC
    bool double_precision;
    bool has_early_geometry; // see scene_keep_early_geometry
    bool has_early_solids;   // see scene_keep_early_solids
    bool has_early_waves;    // a run that began with first-order pistons goes on with them
    bool periodic[3];
    Vec3 period_low, period_high;
    Mirrors mirrors;             // the axis of an axisymmetric scene is one
    Vec3 lattice_origin;         // a corner of the cells of fluid, soil and walls
    Vec3 bounds_min, bounds_max; // infinite where not given

    double frame_interval; // 0 for no frames
    double probe_interval;
    bool gives_frame_interval, gives_probe_interval;
    double checkpoint_interval; // s of wall time; 0 for no checkpoints
    int frame_format;           // a FrameFormat
    double frame_digits;        // 0 for all
    bool has_rigid_surfaces, has_frame_box;
    Box frame_box;
    unsigned fields; // as listed, or 0; scene_arrays in arrays.h tells what that comes to

    // For each wall, or both NULL: see sim/run/first_steering.h.
    WallSteering *first_steering;
    SceneWall *drawn_walls;

#define X(NAME, name, Type, array)                                                                 \
    Type *array;                                                                                   \
    int name##_count;
    NAMED_SECTIONS(X)
#undef X
};

// The axis is a mirror too, but rings go all the way round.
static inline unsigned scene_halving_mirrors(const Scene *scene) {
    return mirrors_present(&scene->mirrors) & (scene->geometry == AXISYMMETRIC ? ~1U : ~0U);
}

// Whether masses and forces are for each metre of depth.
static inline bool scene_is_planar(const Scene *scene) {
    return scene->dimensions == 2 && scene->geometry != AXISYMMETRIC;
}

// Grids are written with the frames, and so not without them.
static inline int scene_written_grids(const Scene *scene) {
    return scene->frame_interval > 0 ? scene->grid_count : 0;
}

static inline int scene_opening_count(const Scene *scene) {
    return scene->inlet_count + scene->outlet_count;
}

// The last bodies are those of the inlets and then of the outlets.
static inline int scene_first_opening(const Scene *scene) {
    return scene->body_count - scene_opening_count(scene);
}

// False while a scene is read, for a body that has a mistake or whose material has one.
static inline bool scene_body_is_valid(const Scene *scene, int body) {
    return *scene->bodies[body].name && *scene->materials[scene->bodies[body].material].name;
}

static inline const SceneMaterial *scene_material_of(const Scene *scene, int body) {
    return &scene->materials[scene->bodies[body].material];
}

static inline bool scene_is_porous(const Scene *scene, int body) {
    return scene_material_of(scene, body)->pores.porosity > 0;
}

// Whether one of two bodies is a fluid, and may be in the other's pores.
static inline bool scene_can_soak(const Scene *scene, int first, int second) {
    return (scene_material_of(scene, first)->model == MODEL_FLUID &&
            scene_is_porous(scene, second)) ||
           (scene_material_of(scene, second)->model == MODEL_FLUID &&
            scene_is_porous(scene, first));
}

// A part's title is as in "[wall tank]". Grips count on after the parts.
typedef struct {
    char text[NAME_SIZE + 16];
} Title;

Title scene_part_title(const Scene *scene, int part);

static inline const Shape *scene_part_shape(const Scene *scene, int part) {
    return part < scene->body_count ? &scene->bodies[part].shape
                                    : &scene->walls[part - scene->body_count].shape;
}

static inline int scene_part_line(const Scene *scene, int part) {
    return part < scene->body_count ? scene->bodies[part].line
                                    : scene->walls[part - scene->body_count].line;
}

static inline double scene_contact_angle(const Scene *scene, int part) {
    return part < scene->body_count ? scene->bodies[part].contact_angle
                                    : scene->walls[part - scene->body_count].contact_angle;
}

// What the command line adds to a scene.
typedef struct {
    const char *const *items; // each as "simulation.spacing=0.01"
    size_t count;
    const Ranks *ranks; // that will run it: a body keeps this rank's share of its points
} Overrides;

// All the mistakes of a scene are reported, a line each. After any call, whatever it returned,
// scene_free releases the scene.
Status scene_read_file(Scene *scene, const char *path, Overrides overrides, Report *report);
// `path` names the text in messages, and the files that it mentions are relative to it.
Status scene_read_text(Scene *scene, const char *path, const char *text, Overrides overrides,
                       Report *report);
// Likewise, from bytes in any encoding.
Status scene_read_bytes(Scene *scene, Bytes *bytes, Overrides overrides, Report *report);
// For a run that goes on from a checkpoint of version 1 or 2, whose particles were sampled with
// thin walls thickened about their middle, sheets lined where they bulge, all sections in xy,
// and a point for a header 0,1,2. The ranks are those that read the scene.
Status scene_keep_early_geometry(Scene *scene, const Ranks *ranks, Report *report);
// For a run that goes on from a checkpoint whose elastic solids had a smoothing of their own, and
// in which preset = rubber was elastic.
void scene_keep_early_solids(Scene *scene);
void scene_free(Scene *scene);

#endif
