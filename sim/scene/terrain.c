#include "sim/scene/terrain.h"

#include "base/memory.h"
#include "sim/mesh/resample.h"
#include "sim/scene/raster_file.h"
#include "sim/scene/shape_file.h"
#include "sim/scene/values.h"

// In spacings.
#define FLOOR_DEPTH 7      // under its lowest point: more than the widest kernel
#define NOTABLE_RELIEF 0.5 // of a crest or a ditch that is too narrow for the particles

static Status load(Raster *raster, const Reading *reading, const Section *section,
                   const SectionValues *values, const char *key) {
    const double spacing = values->scene.spacing;
    const RasterUse use = {reading->dimensions,
                           spacing,
                           section_entry(section, "scale") ? values->shape.scale : 0,
                           *key == 'f',
                           values->variant == SHAPE_TERRAIN ? values->mesh_plane : PLANE_AUTOMATIC,
                           section_entry(section, "section_at") ? values->section_at : NAN};
    InputFile file;
    Status status = file_fetch(&file, reading, section, key);
    if (status == STATUS_OK) {
        status = raster_load(raster, &file, use, reading->report);
        if (status == STATUS_INPUT)
            fail_at(reading->report, section_origin(section, key), "%s", reading->report->message);
    }
    file_release(&file);
    return status;
}

// How far a cell stands above both its neighbours `stride` away, or lies below them, beyond what
// the slopes further out lead one to expect. A cliff or a plain ridge has none.
static float narrow_relief(const float *own, ptrdiff_t stride) {
    const float sign = *own > own[stride] ? 1 : -1;
    float relief = INFINITY;
    for (ptrdiff_t way = -stride; way <= stride; way += 2 * stride) {
        const float near = sign * (*own - own[way]), far = sign * (own[way] - own[2 * way]);
        const float excess = far > 0 ? near - far : near;
        relief = excess < relief ? excess : excess >= relief ? relief : 0; // The last is for NaN.
    }
    return relief;
}

static void remark_on_detail(const Raster *raster, const Section *section, double spacing,
                             Report *report) {
    const size_t reach[2] = {(size_t)fmin(spacing / raster->dx + 0.5, MOST_RASTER_CELLS),
                             (size_t)fmin(spacing / raster->dy + 0.5, MOST_RASTER_CELLS)};
    float most = 0;
    Vec3 at = {0, 0, 0};
    for (size_t j = 0; j < raster->rows; j++)
        for (size_t i = 0; i < raster->columns; i++)
            for (int axis = 0; axis < 2; axis++) {
                const size_t k = axis ? j : i, count = axis ? raster->rows : raster->columns;
                if (reach[axis] == 0 || k < 2 * reach[axis] || k + 2 * reach[axis] >= count)
                    continue;
                const float relief =
                    narrow_relief(raster_cell(raster, i, j),
                                  (ptrdiff_t)(reach[axis] * (axis ? raster->columns : 1)));
                if (relief > most)
                    most = relief, at = raster_center(raster, i, j);
            }
    char place[64];
    (void)snprintf(place, sizeof place, raster->rows > 1 ? "(%.9g, %.9g)" : "x = %.9g", at.x, at.y);
    if (most > NOTABLE_RELIEF * spacing)
        remark(report,
               "%s:%d: %s is finer than the spacing: it has crests or ditches of up to %.3g m that "
               "are under two spacings wide, as at %s in its file. The particles smooth them, so a "
               "bank may be overtopped too soon; use a smaller spacing, or draw it as a wall",
               section->origin.path, section->origin.line, section->title, most, place);
}

static Status treat_gaps(Terrain *terrain, Raster *raster, const Section *section, bool fills,
                         Report *report) {
    size_t filled = 0;
    if (fills)
        TRY(raster_fill_gaps(raster, &filled, report));
    FOR_EACH (value, raster->values, raster->columns * raster->rows)
        terrain->gaps += isnan(*value) != 0;
    if (terrain->gaps > 0 && !section_entry(section, "no_data"))
        remark(report,
               "%s:%d: %s has no data for %.2g%% of its rectangle, and so no ground there. Confirm "
               "that with no_data = hole, or bridge the gaps within it with no_data = fill",
               section->origin.path, section->origin.line, section->title,
               100 * (double)terrain->gaps / (double)(raster->columns * raster->rows));
    return STATUS_OK;
}

static Status build(Terrain *terrain, Raster *raster, const Reading *reading,
                    const Section *section, const SectionValues *values) {
    Report *report = reading->report;
    const double spacing = values->scene.spacing;
    TRY(load(raster, reading, section, values, "file"));
    *terrain = (Terrain){.projection = raster->projection,
                         .has_floor = section->kind != SECTION_WALL,
                         .columns = raster->columns,
                         .rows = raster->rows,
                         .cell = raster->dx};
    raster->projection.wkt = NULL;
    TRY(treat_gaps(terrain, raster, section, values->fills_gaps, report));
    remark_on_detail(raster, section, spacing, report);
    TRY(raster_coarsen(raster, spacing / (reading->dimensions == 3 ? 2 : 8), section->title,
                       report));
    const Box bounds = raster_bounds(raster);
    if (bounds.low.z > bounds.high.z)
        return fail_at(report, section_origin(section, "file"),
                       "the cells with data are too few to make any ground at this spacing");
    if (reading->dimensions == 2) {
        raster->dy = 4 * (box_size(bounds).x + box_size(bounds).z + FLOOR_DEPTH * spacing);
        raster->south = -raster->dy / 2;
    }
    terrain->floor = bounds.low.z - FLOOR_DEPTH * spacing;
    return height_field_build(&terrain->field, raster, report);
}

static Box terrain_bounds(const Terrain *terrain, int dimensions) {
    const Vec3 low = terrain->field.bounds.low, high = terrain->field.bounds.high;
    return dimensions == 3 ? (Box){vec3(low.x, low.y, terrain->floor), high}
                           : (Box){vec3(low.x, terrain->floor, 0), vec3(high.x, high.z, 0)};
}

// A scene without a spacing has been refused already, but its other sections are still checked.
Status terrain_read(const Reading *reading, const Section *section, SectionValues *values) {
    const Entry *entry = section_entry(section, "section");
    entry = entry ? entry : section_entry(section, "section_at");
    if (entry && reading->dimensions == 3)
        return fail_at(reading->report, entry->origin,
                       "'%s' needs dimensions = 2; in 3-D the whole terrain is used", entry->key);
    TRY(NEW(values->shape.terrain, 1, reading->report));
    values->shape.has_scale = section_entry(section, "scale") != NULL;
    if (values->scene.spacing == 0)
        return STATUS_OK;
    Raster raster = {0};
    const Status status = build(values->shape.terrain, &raster, reading, section, values);
    raster_free(&raster);
    const Box bounds = terrain_bounds(values->shape.terrain, reading->dimensions);
    values->shape.min = bounds.low;
    values->shape.max = bounds.high;
    return status;
}

void terrain_free(Terrain *terrain) {
    if (terrain) {
        height_field_free(&terrain->field);
        free(terrain->projection.wkt);
    }
    free(terrain);
}

Status roughness_read(const Reading *reading, const Section *section, const SectionValues *values,
                      SceneWall *wall) {
    const Entry *n = section_entry(section, "manning");
    const Entry *entry = n ? n : section_entry(section, "roughness");
    if (!entry || !value_names_file(entry->value) || values->scene.spacing == 0)
        return STATUS_OK;
    SectionValues frame = *values;
    frame.shape.scale = wall->shape.scale;
    Raster *raster = &wall->roughness_raster;
    TRY(load(raster, reading, section, &frame, entry->key));
    const Range *range = key_find(SECTION_WALL, entry->key, NONE)->range;
    double sum = 0, count = 0;
    for (size_t k = 0; k < raster->columns * raster->rows; k++) {
        const Vec3 at = raster_center(raster, k % raster->columns, k / raster->columns);
        if (at.z > (float)range->high ||
            (range->excludes_low ? at.z <= range->low : at.z < range->low))
            return fail_at(reading->report, entry->origin,
                           "%s has the value %g at (%.9g, %.9g), but '%s' must be %s. The raster "
                           "must hold the values themselves, and not classes of land use",
                           entry->value, at.z, at.x, at.y, entry->key, range->wording);
        sum += isnan(at.z) ? 0 : at.z;
        count += !isnan(at.z);
    }
    *(n ? &wall->manning : &wall->roughness) = sum / count;
    return STATUS_OK;
}
