#include "tests/support/readers.h"

#include "sim/geometry/solid.h"
#include "sim/input/motion_file.h"
#include "sim/mesh/height_field.h"
#include "sim/mesh/resample.h"
#include "sim/scene/raster_file.h"
#include "sim/setup/setup.h"

#include <stdlib.h>
#include <string.h>

const char *const READER_NAMES[READER_COUNT] = {"scene", "formula", "mesh", "ply",
                                                "csv",   "motion",  "vtk",  "raster"};

typedef struct {
    Bytes bytes;
    int reading, dimensions;
    Report report;
    const char *broken;
} Trial;

static void require(Trial *trial, bool holds, const char *rule) {
    trial->broken = holds ? trial->broken : rule;
}

static bool is_finite(Vec3 v) {
    return isfinite(v.x + v.y + v.z);
}

static void ignore_remark(void *context, const char *remark) {
    (void)context, (void)remark;
}

static bool is_small(const Scene *scene) {
    double cells = 0;
    for (int part = 0; part < scene->body_count + scene->wall_count; part++) {
        const Solid solid = solid_from_shape(scene_part_shape(scene, part), scene, NULL);
        const Vec3 size = vec3_scale(box_size(solid_bounds(&solid)), 1 / scene->spacing);
        cells += (size.x + 4) * (size.y + 4) * (scene->dimensions == 3 ? size.z + 4 : 1);
    }
    FOR_EACH (wall, scene->walls, scene->wall_count)
        if (wall->paddle.wave == WAVE_IRREGULAR && scene->end_time > 100 * wall->paddle.period)
            return false; // Its stroke takes long to tabulate.
    return cells < 8000;
}

// A scene that reads is also planned, and sampled if that is quick.
static Status try_scene(Trial *trial) {
    Scene scene;
    Setup setup = {0};
    Report *report = &trial->report;
    const Status status = scene_read_bytes(&scene, &trial->bytes, (Overrides){0}, report);
    if (status == STATUS_OK && setup_plan(&setup, &scene, NULL, report) == STATUS_OK &&
        is_small(&scene) && setup_sample(&setup, &scene, report) == STATUS_OK)
        for (SetId set = 0; set < SET_COUNT; set++)
            for (size_t i = 0; i < setup.particles.of[set].count; i++)
                require(trial, is_finite(host_get_vector(&setup.particles, set, FIELD_POSITION, i)),
                        "every particle is somewhere");
    for (int p = 0; status == STATUS_OK && p < scene.probe_count; p++)
        require(trial, !strpbrk(scene.probes[p].name, ",;\"\\\n\r\t "), "a name is plain text");
    setup_free(&setup);
    scene_free(&scene);
    return status;
}

static Status try_formula(Trial *trial) {
    Formula formula;
    TRY(formula_compile(&formula, trial->bytes.data, FORMULA_IN_SPACE | FORMULA_IN_TIME,
                        &trial->report));
    int stack = 0;
    for (uint32_t k = 0; k < formula.length; k++) {
        stack += 1 - formula_operand_count(formula.code[k]);
        require(trial, stack >= 1 && stack <= FORMULA_MAX_STACK, "the stack stays in its array");
    }
    require(trial, stack == 1, "a formula leaves one value");
    formula_evaluate(&formula, vec3(0.3, -2, 7), 1.5);
    return STATUS_OK;
}

static void question(Trial *trial, const Mesh *mesh) {
    const Vec3 point = vec3_add_scaled(mesh->bounds.low, 0.3, box_size(mesh->bounds));
    double least = INFINITY;
    for (size_t face = 0; face < mesh->face_count; face++)
        for (int k = 0; k < 3; k++)
            least = fmin(least, vec3_length(vec3_sub(point, mesh_triangle(mesh, face).corner[k])));
    ClosestPoint foot;
    const double size = vec3_length(box_size(mesh->bounds));
    require(trial,
            tree_nearest(mesh, &(Search){.point = point, .reach = INFINITY}, &foot) &&
                foot.distance <= least + 1e-6 * size,
            "no vertex is nearer than the nearest face");
    require(trial, isfinite(mesh_winding(mesh, point) + mesh->volume + mesh->area),
            "a mesh's measures are finite");
}

static Status try_mesh(Trial *trial) {
    Triangles triangles;
    Mesh mesh = {0};
    const MeshUse use = {trial->dimensions, trial->bytes.size % 2, trial->bytes.size % 7 ? 0 : 8};
    Status status = triangles_read(&triangles, &trial->bytes, &trial->report);
    if (status == STATUS_OK)
        status = mesh_from_triangles(&mesh, &triangles, use, &trial->report);
    if (status == STATUS_OK)
        question(trial, &mesh);
    free(triangles.of);
    mesh_free(&mesh);
    return status;
}

InputFile input_of(const Bytes *bytes) {
    return (InputFile){bytes->path, fmemopen(bytes->data, bytes->size, "rb"), bytes->size};
}

static void add_remark(void *context, const char *remark) {
    char *heard = context;
    const size_t used = strlen(heard);
    (void)snprintf(heard + used, REMARKS_SIZE - used, "%s\n", remark);
}

Report report_into(char remarks[REMARKS_SIZE]) {
    *remarks = '\0';
    return (Report){.listener = add_remark, .context = remarks};
}

Status cloud_of(Cloud *cloud, const Bytes *bytes, int dimensions, Report *report) {
    InputFile file = input_of(bytes);
    const Status status = cloud_read(cloud, &file, dimensions, NULL, report);
    input_close(&file);
    return status;
}

static Status try_cloud(Trial *trial) {
    Cloud cloud;
    const Status status = cloud_of(&cloud, &trial->bytes, trial->dimensions, &trial->report);
    require(trial, status != STATUS_OK || cloud.count > 0, "a cloud has a point");
    for (size_t i = 0; status == STATUS_OK && i < cloud.count; i++)
        require(trial,
                is_finite(cloud.position[i]) && (!cloud.velocity || is_finite(cloud.velocity[i])),
                "a cloud is finite");
    cloud_free(&cloud);
    return status;
}

// The second reading is with names for the columns.
static Status try_motion(Trial *trial) {
    static const char *const names[] = {"time move_x turn", "clock (ms) - move_y", "- time turn"};
    const char *given = trial->dimensions == 2 ? names[trial->bytes.size % COUNT_OF(names)] : NULL;
    const MotionUse use = {trial->dimensions, 2, false, given, {.path = "absent/scene"}};
    Motion motion = {0};
    LayoutText columns;
    InputFile file = input_of(&trial->bytes);
    const Status status = motion_read(&motion, &file, use, &columns, &trial->report);
    input_close(&file);
    require(trial, status != STATUS_OK || motion.record_rows > 0, "a record has a row");
    for (uint32_t k = 1; status == STATUS_OK && k < motion.record_rows; k++)
        require(trial, motion.record[k].time > motion.record[k - 1].time, "time rises");
    free(motion.record);
    return status;
}

// The first reading is as a surface.
static Status try_vtk(Trial *trial) {
    return trial->reading == 0 ? try_mesh(trial) : try_cloud(trial);
}

static void question_ground(Trial *trial, const Raster *raster, const HeightField *field) {
    const Vec3 size = box_size(field->bounds);
    const Vec3 point = vec3_add(field->bounds.low, vec3_times(size, vec3(0.3, 0.6, 0.8)));
    double least = INFINITY;
    for (size_t k = 0; k < raster->columns * raster->rows; k++) {
        const Vec3 node = raster_center(raster, k % raster->columns, k / raster->columns);
        least = fmin(least, vec3_length(vec3_sub(point, node)));
    }
    const double slack = 1e-5 * (vec3_length(size) + vec3_length(point));
    require(trial, fabs(height_field_top(field, point, INFINITY).distance) <= least + slack,
            "no cell's centre is nearer than the surface");
    require(trial, isfinite(height_field_edge(field, point, 1).distance + field->area),
            "a terrain's measures are finite");
}

static Status try_raster(Trial *trial) {
    enum { MOST_QUESTIONED = 10000 };
    const RasterUse use = {
        trial->dimensions, trial->bytes.size % 2 ? 1e30 : 4, 0, true, PLANE_AUTOMATIC, NAN};
    Raster raster;
    HeightField field = {0};
    size_t filled = 0;
    InputFile file = input_of(&trial->bytes);
    Status status = raster_load(&raster, &file, use, &trial->report);
    input_close(&file);
    if (status == STATUS_OK && raster.columns * raster.rows < MOST_QUESTIONED) {
        if (trial->bytes.size % 3 == 0)
            status = raster_fill_gaps(&raster, &filled, &trial->report);
        ATTEMPT(status, height_field_build(&field, &raster, &trial->report));
        if (status == STATUS_OK)
            question_ground(trial, &raster, &field);
        ATTEMPT(status, raster_coarsen(&raster, 2.5 * raster.dx, "input", &trial->report));
    }
    height_field_free(&field);
    raster_free(&raster);
    return status;
}

const char *reader_try(const char *name, const char *data, size_t size, size_t *accepted) {
    static const struct {
        Status (*read)(Trial *trial);
        int readings; // in 3-D, in 2-D, and in 3-D again
    } readers[READER_COUNT] = {{try_scene, 1}, {try_formula, 1}, {try_mesh, 2}, {try_mesh, 1},
                               {try_cloud, 2}, {try_motion, 2},  {try_vtk, 3},  {try_raster, 2}};
    size_t k = 0;
    while (k < READER_COUNT && (!name || strcmp(name, READER_NAMES[k]) != 0))
        k++;
    if (k == READER_COUNT)
        return "there is no such reader";
    Trial trial = {.report.listener = ignore_remark};
    for (int reading = 0; reading < readers[k].readings; reading++) {
        trial.reading = reading;
        trial.dimensions = 3 - reading % 2;
        trial.bytes = (Bytes){"absent/input", calloc(size + 1, 1), size};
        if (!trial.bytes.data)
            return "out of memory";
        memcpy(trial.bytes.data, data, size);
        const Status status = readers[k].read(&trial);
        free(trial.bytes.data);
        require(&trial, status == STATUS_OK || (status == STATUS_INPUT && *trial.report.message),
                "bad input is refused as such, with a message");
        if (accepted)
            *accepted += status == STATUS_OK;
    }
    return trial.broken;
}
