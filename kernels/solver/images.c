// The images of particles in mirrors.
//
// At a list build, each particle near a mirror gets an image, which is sorted in among the others.
// Like a halo's copy, it is in the rows of others and has none of its own. After each stage, it
// takes the reflection of what that stage wrote.
#include "kernels/solver/images.h"

#include "kernels/solver/list_plan.h"

// Over the support. Still walls get their images once, for the thickest skin that lists may have.
#define STILL_REACH 2.5

double engine_image_reach(const Engine *engine, SetId set) {
    // An anchor may lie behind a mirror, by half the skin.
    return engine_moves(engine, set) ? engine->clock.reach + 1.5 * engine->clock.skin
                                     : STILL_REACH * SUPPORT * engine->model.h;
}

// A bit for each real of a field whose sign a mirror across `axis` changes.
static uint16_t odd_reals(Field field, int axis) {
    static const uint16_t of_stress[3] = {0x28, 0x18, 0x30}; // from xx yy zz xy yz xz
    const FieldInfo *info = field_info(field);
    if (field == FIELD_STRESS)
        return of_stress[axis];
    if (field_element(field) == ELEMENT_Vec3)
        return (uint16_t)(1U << axis);
    unsigned odd = 0;
    const bool has_vectors = field_element(field) == ELEMENT_Quad && !(info->lifetime & NO_VECTOR);
    for (unsigned k = 0; k < info->elements && has_vectors; k++) {
        const unsigned row = info->elements == 1 ? (unsigned)(field - FIELD_TRACTION_X) : k;
        const bool is_odd_row = (info->lifetime & TENSOR_ROWS) && row == (unsigned)axis;
        odd |= ((1U << axis) ^ (is_odd_row ? 0xf : 0)) << 4 * k;
    }
    return (uint16_t)odd;
}

static ReflectionRule rule_of(Field field) {
    if (field == FIELD_POSITION || field == FIELD_ANCHOR || field == FIELD_REFERENCE_POSITION)
        return REFLECT_POSITION;
    if (field_element(field) == ELEMENT_Point)
        return field == FIELD_REFERENCE ? REFLECT_REFERENCE : REFLECT_POINT;
    if (field == FIELD_ID || field == FIELD_INTERFACE_PARTNER)
        return REFLECT_ID;
    return field == FIELD_GROUP ? REFLECT_GROUP : REFLECT_NUMBERS;
}

static ReflectedColumn column_of(const Engine *engine, Field field, void *data) {
    const bool is_double = engine->model.double_precision;
    ReflectedColumn column = {
        data, (uint8_t)rule_of(field), (uint8_t)(field_bytes(field, is_double) / sizeof(uint32_t)),
        .words_in_number = is_double || field_element(field) == ELEMENT_Vec3 ? 2 : 1};
    for (int a = 0; a < 3 && column.rule == REFLECT_NUMBERS; a++)
        column.odd[a] = odd_reals(field, a);
    return column;
}

// As access/real.h has it, in 64 bits.
static uint64_t fraction_of(double ranges) {
    return (uint64_t)(int64_t)((ranges - rint(ranges)) * 0x1p62) * 4;
}

Status engine_copy_particles(Engine *engine, SetId set, const Copies *copies, FieldSet fields,
                             uint32_t *groups, Report *report) {
    const SolverModel *model = &engine->model;
    void *const *arrays = engine->state.of[set].field;
    if (copies->count == 0)
        return STATUS_OK;
    Reflection reflection = {.count = copies->count,
                             .sources = copies->sources.data,
                             .places = copies->places.data,
                             .image = arrays[FIELD_IMAGE],
                             .part = arrays[FIELD_PART],
                             .parts = engine->state.model.parts,
                             .mirrors = model->space.mirrors};
    for (int a = 0; a < 3; a++) {
        const double twice = 2 * vec3_get(vec3_sub(model->space.mirrors.at, model->origin), a);
        reflection.twice[0][a] = fraction_of(twice / fixed_range(model, a));
        reflection.twice[1][a] = fraction_of(twice / reference_range(model, a));
    }
    fields &= ~BIT_OF(IMAGE);
    for (Field f = 0; fields >> f; f++)
        if ((fields & FIELD_BIT(f)) && arrays[f])
            reflection.columns[reflection.column_count++] = column_of(engine, f, arrays[f]);
    if (groups)
        reflection.columns[reflection.column_count++] = column_of(engine, FIELD_GROUP, groups);
    return indexer_for(engine->state.device)->reflect(engine->state.device, &reflection, report);
}

Status engine_append_copies(Engine *engine, SetId set, Copies *copies, Report *report) {
    const uint32_t first = engine->state.of[set].count;
    TRY(engine_reserve(engine, set, first + copies->count, report));
    TRY(buffer_reserve(engine->state.device, &copies->places,
                       ((size_t)copies->count + 1) * sizeof(uint32_t), 0, report));
    return engine_assign(
        engine,
        (Assignment){.count = copies->count, .to = copies->places.data, .base = first, .step = 1},
        report);
}

Status engine_add_images(Engine *engine, SetId set, bool by_listed_groups, Report *report) {
    ParticleSet *own = &engine->sets[set];
    Particles *particles = &engine->state.of[set];
    if (!(engine->model.features & WITH_MIRRORS))
        return STATUS_OK;
    const Selection near = {.rule = SELECT_MIRRORED,
                            .count = particles->count,
                            .buckets = ALL_MIRRORS,
                            .words = by_listed_groups ? own->listed_groups.data
                                                      : particles->field[FIELD_GROUP],
                            .anchor = particles->field[FIELD_ANCHOR],
                            .division.space = engine->model.space,
                            .reach = engine_image_reach(engine, set)};
    uint64_t sizes[ALL_MIRRORS], count = 0;
    TRY(engine_select(engine, near, &own->images.sources, sizes, report));
    FOR_EACH (size, sizes, ALL_MIRRORS)
        count += *size;
    if (particles->count + count > INT32_MAX)
        return fail(report, STATUS_RESOURCE, "the mirrors have too many images");
    own->images.count = (uint32_t)count;
    TRY(engine_append_copies(engine, set, &own->images, report));
    uint32_t *masks = (uint32_t *)particles->field[FIELD_IMAGE] + (particles->count - count);
    for (uint32_t mask = 1; mask <= ALL_MIRRORS; masks += sizes[mask++ - 1])
        TRY(engine_assign(
            engine, (Assignment){.count = (uint32_t)sizes[mask - 1], .to = masks, .base = mask},
            report));
    return engine_copy_particles(engine, set, &own->images, ALL_FIELDS,
                                 by_listed_groups ? own->listed_groups.data : NULL, report);
}

Status engine_mark_images(Engine *engine, SetId set, void *words, Report *report) {
    const Copies *images = &engine->sets[set].images;
    return engine_assign(engine,
                         (Assignment){.count = images->count,
                                      .to = words,
                                      .to_index = images->places.data,
                                      .base = GROUP_ABSENT},
                         report);
}

Status engine_update_images(Engine *engine, const Stage *stage, Report *report) {
    const Copies *images = &engine->sets[stage->over].images;
    if (!stage->exchanges || images->count == 0)
        return STATUS_OK;
    TRY(phase_begins(engine, PHASE_HALO, report));
    TRY(engine_copy_particles(engine, stage->over, images, stage->exchanges, NULL, report));
    return phase_ends(engine, PHASE_HALO, report);
}

Status engine_show_images(Engine *engine, Report *report) {
    for (SetId set = 0; set < SET_COUNT; set++)
        TRY(engine_copy_particles(engine, set, &engine->sets[set].images, ALL_FIELDS, NULL,
                                  report));
    return STATUS_OK;
}

Status engine_hide_images(Engine *engine, Report *report) {
    for (SetId set = 0; set < SET_COUNT; set++)
        TRY(engine_mark_images(engine, set, engine->state.of[set].field[FIELD_GROUP], report));
    return STATUS_OK;
}
