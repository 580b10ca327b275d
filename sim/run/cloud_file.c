#include "sim/run/cloud_file.h"

#include "output/vtu.h"
#include "sim/geometry/solid.h"

#include <string.h>

static void select_points(PointArrays *made, const Scene *scene) {
    const int32_t *bodies = NULL;
    FOR_EACH (array, made->arrays, made->array_count)
        bodies = strcmp(array->name, "body") == 0 ? array->values : bodies;
    size_t kept = 0;
    for (size_t i = 0; i < made->count; i++) {
        if ((bodies && scene->bodies[bodies[i]].is_left_out) ||
            (scene->has_frame_box && !box_is_near(&scene->frame_box, made->points[i], 0)))
            continue;
        FOR_EACH (array, made->arrays, kept < i ? made->array_count : 0) {
            const size_t bytes = vtk_point_bytes(array);
            memcpy((char *)array->values + kept * bytes, (const char *)array->values + i * bytes,
                   bytes);
        }
        made->points[kept++] = made->points[i];
    }
    made->count = kept;
}

// Veltkamp's splitting leaves the last bits 0, and those then compress well.
static double leading_bits(double value, double splitter) {
    const volatile double large = value * splitter; // A fused operation would not round it.
    return isfinite(large) ? large - (large - value) : value;
}

static void round_points(PointArrays *made, const Scene *scene) {
    const double splitter = exp2(53 - ceil(scene->frame_digits * log2(10))) + 1;
    const double step = exp2(floor(log2(scene->spacing * pow(10, 1 - scene->frame_digits))));
    double *places = (double *)made->points;
    for (size_t k = 0; k < 3 * made->count; k++)
        places[k] = step * nearbyint(places[k] / step);
    FOR_EACH (array, made->arrays, made->array_count)
        for (size_t k = 0; k < made->count * (size_t)array->components; k++)
            if (array->type == VTK_FLOAT)
                ((float *)array->values)[k] = (float)leading_bits(vtk_value(array, k), splitter);
            else if (array->type == VTK_DOUBLE)
                ((double *)array->values)[k] = leading_bits(vtk_value(array, k), splitter);
}

void point_arrays_reduce(PointArrays *made, const Scene *scene) {
    select_points(made, scene);
    if (scene->frame_digits > 0)
        round_points(made, scene);
}

Status cloud_write(const char *path, VtkCloud cloud, const Scene *scene, Ranks *ranks,
                   Report *report) {
    cloud.title = "Spume " SPUME_VERSION;
    // A run in double keeps every digit; otherwise floats do while they resolve the spacing well.
    cloud.resolution = scene->double_precision ? 0 : 1e-3 * scene->spacing;
    cloud.ascii = scene->frame_format == FRAMES_ASCII;
    return (scene->frame_format == FRAMES_COMPRESSED ? vtu_write : vtk_write)(path, &cloud, ranks,
                                                                              report);
}
