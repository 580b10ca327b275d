// A grid's frame, for pictures: its nodes stand in for the particles.
#include "base/memory.h"
#include "sim/render/recording.h"
#include "sim/run/output_names.h"

#include <string.h>
#include <unistd.h>

static bool wants_all(const void *context, const char *name, size_t components) {
    (void)context, (void)name, (void)components;
    return true;
}

// Solids and soil go before rigid bodies, which have no colours.
static float first_body(const Description *description, bool of_fluid) {
    size_t found = 0;
    Matter best = MATTER_COUNT;
    for (size_t body = 0; body < description->bodies.count; body++) {
        const Matter matter = matter_of_body(description, body);
        if ((matter == MATTER_FLUID) == of_fluid && matter < best)
            best = matter, found = body;
    }
    return (float)found;
}

static float fraction_at(const PointArray *fractions, size_t i) {
    return fractions ? fractions->values[i] : 0;
}

// A picture of a fraction shows every node.
static void keep_filled(PointData *data, const PointFile *file, const Recording *recording) {
    const PointArray *fluid = point_data_array(data, "fluid_fraction"),
                     *solid = point_data_array(data, "solid_fraction"),
                     *wall = point_data_array(data, "wall_fraction");
    const float bodies[] = {first_body(&recording->description, true),
                            first_body(&recording->description, false)};
    const bool keeps_all = strstr(recording->extra_array, "_fraction") != NULL;
    for (size_t i = 0; i < file->count; i++) {
        const bool is_solid = fraction_at(solid, i) >= 0.5F;
        if (!keeps_all &&
            (fraction_at(wall, i) > 0.6F || !(is_solid || fraction_at(fluid, i) >= 0.5F)))
            continue;
        const size_t row = i / file->nodes[0], layer = row / file->nodes[1];
        const Vec3 node =
            vec3((double)(i % file->nodes[0]), (double)(row % file->nodes[1]), (double)layer);
        data->arrays[0].values[i] = bodies[is_solid && !keeps_all];
        FOR_EACH (array, data->arrays, data->array_count)
            memmove(array->values + data->count * array->components,
                    array->values + i * array->components, array->components * sizeof(float));
        data->position[data->count++] = vec3_add(file->origin, vec3_times(node, file->spacing));
    }
}

static Status take_nodes(Recording *recording, const PointFile *file, Report *report) {
    PointData *data = &recording->particles.own;
    TRY(NEW(data->position, file->count, report));
    TRY(point_data_add(data, "body", 1, file->count, report));
    FOR_EACH (array, file->arrays, file->array_count < MOST_ARRAYS ? file->array_count : 0) {
        TRY(point_data_add(data, array->name, array->components, file->count, report));
        float *values = data->arrays[data->array_count - 1].values;
        for (size_t piece = 0; piece < pieces_of(file->count); piece++)
            TRY(point_file_read(file, array, piece, NULL,
                                values + piece * PIECE_POINTS * array->components, report));
    }
    keep_filled(data, file, recording);
    recording->grid_spacing = file->spacing.x;
    recording->grid_plane = NONE;
    for (int axis = 0; axis < 3 && recording->description.dimensions == 3; axis++)
        if (file->nodes[axis] == 1)
            recording->grid_plane = axis, recording->grid_plane_at = vec3_get(file->origin, axis);
    return points_share(&recording->particles, 0, NULL, report);
}

Status recording_load_grid(Recording *recording, const Frame *frame, Report *report) {
    char path[PATH_SIZE];
    TRY(path_join(path, recording->folder,
                  frame_name(recording->grid, (uint64_t)frame->number, "vtk").text, report));
    if (access(path, F_OK) != 0)
        return fail(report, STATUS_INPUT, "there is no %s; name a [grid] of the run's scene", path);
    PointFile file;
    Status status = point_file_open_grid(&file, path, wants_all, NULL, report);
    ATTEMPT(status, take_nodes(recording, &file, report));
    point_file_close(&file);
    return status;
}
