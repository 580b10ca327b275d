#include "output/mesh_file.h"

#include "base/vector.h"
#include "output/file.h"

#include <string.h>

static void put_word(FILE *stream, uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8)
        (void)putc_unlocked((int)(word >> shift & 0xff), stream);
}

static void put_real(FILE *stream, double value, bool is_double) {
    uint64_t bits = 0;
    uint32_t word = 0;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&word, &(float){(float)value}, sizeof word);
    put_word(stream, is_double ? (uint32_t)bits : word);
    if (is_double)
        put_word(stream, (uint32_t)(bits >> 32));
}

static void put_vector(FILE *stream, Vec3 vector, bool is_double) {
    for (int axis = 0; axis < 3; axis++)
        put_real(stream, vec3_get(vector, axis), is_double);
}

Status stl_write(const char *path, const VtkCloud *mesh, Report *report) {
    AtomicFile file;
    TRY(atomic_file_open(&file, path, report));
    (void)fprintf(file.stream, "%-80.80s", mesh->title);
    put_word(file.stream, (uint32_t)(mesh->corner_count / 3));
    for (size_t first = 0; first < mesh->corner_count; first += 3) {
        Vec3 at[3];
        for (size_t c = 0; c < 3; c++)
            at[c] = vec3_at(mesh->points + 3 * (size_t)mesh->corners[first + c]);
        const Vec3 normal = vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0]));
        put_vector(file.stream, vec3_scale(normal, 1 / (vec3_length(normal) + 1e-300)), false);
        FOR_EACH (corner, at, 3)
            put_vector(file.stream, *corner, false);
        (void)fwrite("\0", 1, 2, file.stream);
    }
    return atomic_file_commit(&file, report);
}

static void print_ply_header(FILE *stream, const VtkCloud *mesh, bool has_doubles) {
    static const char *const axes[] = {"_x", "_y", "_z"};
    static const char *const pairs[] = {"_xx", "_yy", "_zz", "_xy", "_yz", "_xz"};
    (void)fprintf(stream, "ply\nformat binary_little_endian 1.0\ncomment %s\nelement vertex %zu\n",
                  mesh->title, mesh->count);
    for (int axis = 0; axis < 3; axis++)
        (void)fprintf(stream, "property %s %c\n", has_doubles ? "double" : "float", 'x' + axis);
    for (int axis = 0; axis < 3 && mesh->normals; axis++)
        (void)fprintf(stream, "property float n%c\n", 'x' + axis);
    FOR_EACH (array, mesh->arrays, mesh->array_count)
        for (int c = 0; c < array->components; c++)
            (void)fprintf(stream, "property float %s%s\n", array->name,
                          array->components == 1   ? ""
                          : array->components == 3 ? axes[c]
                                                   : pairs[c % 6]);
    (void)fprintf(stream, "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
                  mesh->corner_count / 3);
}

Status ply_write(const char *path, const VtkCloud *mesh, Report *report) {
    const bool has_doubles = vtk_needs_doubles(mesh);
    AtomicFile file;
    TRY(atomic_file_open(&file, path, report));
    print_ply_header(file.stream, mesh, has_doubles);
    for (size_t i = 0; i < mesh->count; i++) {
        put_vector(file.stream, vec3_at(mesh->points + 3 * i), has_doubles);
        for (size_t axis = 0; axis < 3 && mesh->normals; axis++)
            put_real(file.stream, mesh->normals[3 * i + axis], false);
        FOR_EACH (array, mesh->arrays, mesh->array_count)
            for (size_t c = 0, width = (size_t)array->components; c < width; c++)
                put_real(file.stream, vtk_value(array, i * width + c), false);
    }
    for (size_t k = 0; k < mesh->corner_count; k++) {
        if (k % 3 == 0)
            (void)putc_unlocked(3, file.stream);
        put_word(file.stream, mesh->corners[k]);
    }
    return atomic_file_commit(&file, report);
}
