#include "sim/scene/shape_file.h"

#include "base/memory.h"
#include "sim/input/cloud.h"
#include "sim/scene/settings.h"

#include <stdio.h>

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
    if (status == STATUS_OK)
        status = scale_points(cloud.position, cloud.count, shape->scale,
                              section_origin(section, "scale"), reading->report);
    const Box bounds = {vec3_scale(cloud.bounds.low, shape->scale),
                        vec3_scale(cloud.bounds.high, shape->scale)};
    if (status == STATUS_OK)
        status =
            mesh_from_points(shape->mesh, cloud.position, cloud.count, bounds, reading->report);
    shape->portion = cloud.portion;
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

static Status read_mesh(const Reading *reading, const Section *section, Draft *draft, Bytes *bytes,
                        Triangles *triangles) {
    Report *report = reading->report;
    const Origin origin = section_origin(section, "file");
    const MeshUse use = {reading->dimensions, section->kind == SECTION_WALL,
                         draft->wall.open_faces};
    Mesh *mesh = draft->shape.mesh;
    TRY(bytes_read(bytes, bytes->path, MOST_DATA_BYTES, report));
    TRY(triangles_read(triangles, bytes, report));
    FOR_EACH (t, triangles->of, triangles->count)
        TRY(scale_points(t->corner, 3, draft->shape.scale, section_origin(section, "scale"),
                         report));
    const Status status = mesh_from_triangles(mesh, triangles, use, report);
    if (status == STATUS_INPUT)
        return fail_at(report, origin, "%s: %s", bytes->path, report->message);
    TRY(status);
    if (mesh->form == MESH_SHEET && !use.may_be_open)
        return refuse_sheet(mesh, bytes->path, origin, report);
    if (mesh->form != MESH_SHEET && mesh->open_edges > 0)
        remark(report, "%s:%d: %s has %zu open edges; its holes and cracks are taken as closed",
               origin.path, section->origin.line, bytes->path, mesh->open_edges);
    return STATUS_OK;
}

Status shape_file_read(const Reading *reading, const Section *section, Draft *draft) {
    Shape *shape = &draft->shape;
    shape->has_scale = section_entry(section, "scale") != NULL;
    TRY(NEW(shape->mesh, 1, reading->report));
    InputFile file;
    Triangles triangles = {0};
    Status status = file_fetch(&file, reading, section, "file");
    Bytes bytes = {.path = file.path};
    if (status == STATUS_OK)
        status = shape->kind == SHAPE_POINTS
                     ? read_points(reading, section, shape, &file)
                     : read_mesh(reading, section, draft, &bytes, &triangles);
    free(triangles.of);
    free(bytes.data);
    file_release(&file);
    return status;
}
