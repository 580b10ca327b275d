#include "sim/scene/shape_file.h"

#include "base/memory.h"
#include "sim/input/cloud.h"
#include "sim/scene/settings.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

Status file_fetch(InputFile *file, const Reading *reading, const Section *section,
                  const char *key) {
    const Entry *entry = section_entry(section, key);
    Report *report = reading->report;
    char *path = NULL;
    Status status = bytes_locate(&path, reading->document->path, entry->value, report);
    *file = (InputFile){.path = path};
    if (status == STATUS_OK)
        status = input_open(file, path, MOST_DATA_BYTES, report);
    if (status == STATUS_OK)
        return settings_add_file(reading, section, key, file);
    return status == STATUS_INPUT ? fail_at(report, entry->origin, "%s", report->message) : status;
}

void file_release(InputFile *file) {
    input_close(file);
    free((void *)file->path);
    *file = (InputFile){0};
}

static Status scale_points(Vec3 *points, size_t count, double scale, Origin origin,
                           Report *report) {
    FOR_EACH (point, points, count) {
        *point = vec3_scale(*point, scale);
        if (vec3_dot(*point, *point) > 3 * LARGEST_NUMBER * LARGEST_NUMBER)
            return fail_at(report, origin, "this scale makes the file's lengths over %g m",
                           LARGEST_NUMBER);
    }
    return STATUS_OK;
}

// A wall's points are its outline, which every rank needs whole.
static Status read_points(const Reading *reading, const Section *section, Shape *shape,
                          InputFile *file) {
    const Ranks *ranks = section->kind == SECTION_BODY ? reading->ranks : NULL;
    Cloud cloud;
    Status status = cloud_read(&cloud, file, reading->dimensions, ranks, reading->report);
    if (status == STATUS_OK) {
        shape->scale = cloud_scale(&cloud, shape->scale, file->path, reading->report);
        status = scale_points(cloud.position, cloud.count, shape->scale,
                              section_origin(section, "scale"), reading->report);
    }
    const Box bounds = {vec3_scale(cloud.bounds.low, shape->scale),
                        vec3_scale(cloud.bounds.high, shape->scale)};
    if (status == STATUS_OK)
        status =
            mesh_from_points(shape->mesh, cloud.position, cloud.count, bounds, reading->report);
    shape->portion = cloud.portion;
    shape->numbered_columns = cloud.numbered_columns;
    shape->velocities = cloud.velocity;
    cloud.velocity = NULL;
    cloud_free(&cloud);
    return status;
}

static Status refuse_sheet(const Mesh *mesh, const char *path, Origin origin, Report *report) {
    const Box *box = &mesh->bounds;
    const Vec3 *edge = mesh->open_edge;
    char example[192] = "";
    if (mesh->open_edges > 0)
        (void)snprintf(example, sizeof example, ", such as from (%g, %g, %g) to (%g, %g, %g)",
                       edge[0].x, edge[0].y, edge[0].z, edge[1].x, edge[1].y, edge[1].z);
    return fail_at(report, origin,
                   "%s encloses no volume to fill. Its bounds are (%g, %g, %g) to (%g, %g, %g) m, "
                   "and it has %zu open edges%s. Close it, or use it as a [wall]",
                   path, box->low.x, box->low.y, box->low.z, box->high.x, box->high.y, box->high.z,
                   mesh->open_edges, example);
}

// Takes the triangles over. A section that is empty leaves the shape without one.
static Status add_xy_section(Shape *shape, Triangles *triangles, MeshUse use, Report *report) {
    TRY(NEW(shape->xy_mesh, 1, report));
    const Status status = mesh_from_triangles_in(shape->xy_mesh, triangles, use, PLANE_XY, report);
    if (status != STATUS_INPUT)
        return status;
    mesh_free(shape->xy_mesh);
    free(shape->xy_mesh);
    shape->xy_mesh = NULL;
    return STATUS_OK;
}

static Status build_meshes(Shape *shape, Triangles *triangles, MeshUse use, MeshPlane plane,
                           Report *report) {
    if (use.dimensions == 3 || plane != PLANE_AUTOMATIC)
        return mesh_from_triangles_in(shape->mesh, triangles, use, plane, report);
    Triangles copy = {.count = triangles->count};
    TRY(NEW(copy.of, copy.count, report));
    memcpy(copy.of, triangles->of, copy.count * sizeof *copy.of);
    TRY(mesh_from_triangles(shape->mesh, &copy, use, report));
    return shape->mesh->section.plane == PLANE_XY ? STATUS_OK
                                                  : add_xy_section(shape, triangles, use, report);
}

static void remark_on_section(const Section *section, const Mesh *mesh, Report *report) {
    static const char *const planes[] = {[PLANE_XY] = "xy", [PLANE_XZ] = "xz", [PLANE_YZ] = "yz"};
    const MeshPlane plane = mesh->section.plane;
    remark(report,
           "%s:%d: %s takes the %s section of its mesh, at %c = %.4g m, which is %.4g m wide and "
           "%.4g m high. Confirm that with section = %s, or choose %s or %s",
           section->origin.path, section->origin.line, section->title, planes[plane],
           'x' + PLANE_YZ - (int)plane, mesh->section.level, box_size(mesh->bounds).x,
           box_size(mesh->bounds).y, planes[plane], planes[plane == PLANE_XY ? PLANE_XZ : PLANE_XY],
           planes[plane == PLANE_YZ ? PLANE_XZ : PLANE_YZ]);
}

#define NOTABLE_ROUNDING 0.05 // spacings

// A binary file's floats may be too coarse for its distance from the origin.
static void remark_on_rounding(const Triangles *triangles, const SectionValues *values,
                               Origin origin, const char *path, Report *report) {
    double largest = 0;
    FOR_EACH (triangle, triangles->of, triangles->count)
        for (int k = 0; k < 9; k++) {
            const double coordinate = vec3_get(triangle->corner[k / 3], k % 3);
            if ((float)coordinate != coordinate)
                return;
            largest = fmax(largest, fabs(coordinate));
        }
    const double step = values->shape.scale * ldexp(FLT_EPSILON, largest > 0 ? ilogb(largest) : 0);
    if (values->scene.spacing > 0 && step > NOTABLE_ROUNDING * values->scene.spacing)
        remark(report,
               "%s:%d: %s holds its coordinates only to the nearest %.2g m, which distorts the "
               "surface at this spacing. Export it near the origin and place it with 'offset', or "
               "in a format with more digits, such as OBJ",
               origin.path, origin.line, path, step);
}

static Status read_mesh(const Reading *reading, const Section *section, SectionValues *values,
                        Bytes *bytes, Triangles *triangles) {
    Report *report = reading->report;
    const Origin origin = section_origin(section, "file");
    const MeshUse use = {reading->dimensions, section->kind == SECTION_WALL,
                         values->wall.open_faces};
    Mesh *mesh = values->shape.mesh;
    if (use.dimensions == 3 && section_entry(section, "section"))
        return fail_at(report, section_origin(section, "section"),
                       "'section' needs dimensions = 2; in 3-D the whole mesh is used");
    TRY(bytes_read(bytes, bytes->path, MOST_DATA_BYTES, report));
    const bool is_binary = memchr(bytes->data, '\0', bytes->size) != NULL;
    TRY(triangles_read(triangles, bytes, report));
    if (is_binary)
        remark_on_rounding(triangles, values, origin, bytes->path, report);
    FOR_EACH (t, triangles->of, triangles->count)
        TRY(scale_points(t->corner, 3, values->shape.scale, section_origin(section, "scale"),
                         report));
    const Status status =
        build_meshes(&values->shape, triangles, use, (MeshPlane)values->mesh_plane, report);
    if (status == STATUS_INPUT)
        return fail_at(report, origin, "%s: %s", bytes->path, report->message);
    TRY(status);
    if (mesh->section.is_doubtful)
        remark_on_section(section, mesh, report);
    if (mesh->form == MESH_SHEET && !use.may_be_open)
        return refuse_sheet(mesh, bytes->path, origin, report);
    if (mesh->form != MESH_SHEET && mesh->open_edges > 0)
        remark(report, "%s:%d: %s has %zu open edges; its holes and cracks are taken as closed",
               origin.path, section->origin.line, bytes->path, mesh->open_edges);
    return STATUS_OK;
}

Status shape_file_read(const Reading *reading, const Section *section, SectionValues *values) {
    Shape *shape = &values->shape;
    shape->has_scale = section_entry(section, "scale") != NULL;
    TRY(NEW(shape->mesh, 1, reading->report));
    InputFile file;
    Triangles triangles = {0};
    Status status = file_fetch(&file, reading, section, "file");
    Bytes bytes = {.path = file.path};
    if (status == STATUS_OK)
        status = shape->kind == SHAPE_POINTS
                     ? read_points(reading, section, shape, &file)
                     : read_mesh(reading, section, values, &bytes, &triangles);
    free(triangles.of);
    free(bytes.data);
    file_release(&file);
    return status;
}
