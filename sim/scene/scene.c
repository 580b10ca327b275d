// Builds a scene section by section: defaults, then the keys, then the rules that join keys.
#include "sim/scene/scene.h"

#include "base/memory.h"
#include "sim/scene/settings.h"
#include "sim/scene/shape.h"
#include "sim/scene/solids.h"

#include <stdio.h>
#include <string.h>

// Each inlet and outlet has a body too.
static int count_of(const Document *document, SectionKind kind) {
    return document_count(document, kind) +
           (kind == SECTION_BODY
                ? document_count(document, SECTION_INLET) + document_count(document, SECTION_OUTLET)
                : 0);
}

static Status allocate_sections(Scene *scene, const Document *document, Report *report) {
#define X(NAME, name, Type, array)                                                                 \
    TRY(NEW(scene->array, (size_t)count_of(document, SECTION_##NAME), report));                    \
    scene->name##_count = count_of(document, SECTION_##NAME);
    NAMED_SECTIONS(X)
#undef X
    return STATUS_OK;
}

static SectionValues default_values(const Reading *reading, const Section *section,
                                    const Scene *scene) {
    SectionValues values = {.scene = *scene, .shape.scale = 1, .axis = vec3(0, 0, 1)};
#define X(NAME, member, ...)                                                                       \
    memcpy(values.member.name, section->name, NAME_SIZE);                                          \
    values.member.line = section->origin.line;
    NAMED_SECTIONS(X)
#undef X
    if (section_type(section->kind)->set_defaults)
        section_type(section->kind)->set_defaults(reading, &values);
    return values;
}

static Status add_section(const Reading *reading, const Section *section, Scene *scene) {
    Problems *problems = reading->problems;
    const int before = problems->count;
    const SectionValues defaults = default_values(reading, section, scene);
    SectionValues values = defaults;
    Status status = keys_read_section(reading, section, &values);
    const bool is_valid =
        problems->count == before && !section->has_bad_line && !reading->document->has_bad_header;
    if (status == STATUS_OK && is_valid)
        status = settings_add_section(reading, section, &values, &defaults);
    if (status == STATUS_OK && is_valid)
        status = problems_take(problems, section->origin.line,
                               section_type(section->kind)->add(reading, section, &values, scene));
    shape_free(&values.shape);
    return status;
}

// Without a material every body has been refused already, and there is nothing to link.
static Status link_sections(const Reading *reading, Scene *scene) {
    FOR_EACH (section, reading->document->sections, reading->document->section_count)
        if (section_type(section->kind)->link && scene->material_count > 0)
            TRY(problems_take(reading->problems, section->origin.line,
                              section_type(section->kind)->link(reading, section, scene)));
    return STATUS_OK;
}

static Status refuse_lack(const Document *document, Problems *problems, const char *message) {
    const Origin top = {.path = document->path, .line = 1};
    if (document->has_bad_header)
        return STATUS_OK;
    return problems_take(problems, top.line, fail_at(problems->report, top, "%s", message));
}

static Status build(Scene *scene, const Document *document, Problems *problems, Text *settings,
                    Text *files, const Ranks *ranks) {
    Report *report = problems->report;
    const Section *simulation = NULL;
    for (int i = 0; i < document->section_count; i++)
        if (document->sections[i].kind == SECTION_SIMULATION)
            simulation = &document->sections[i];
    if (!simulation)
        return refuse_lack(document, problems,
                           "the scene has no [simulation]; add one with 'spacing' and 'end_time'");
    Reading reading = {.document = document,
                       .report = report,
                       .problems = problems,
                       .settings = settings,
                       .files = files,
                       .ranks = ranks};
    const bool has_dimensions = keys_read_dimensions(&reading, simulation);
    TRY(allocate_sections(scene, document, report));
    TRY(add_section(&reading, simulation, scene));
    if (!has_dimensions)
        return STATUS_OK;
    for (int i = 0; i < document->section_count; i++)
        if (&document->sections[i] != simulation)
            TRY(add_section(&reading, &document->sections[i], scene));
    bool has_source = scene->body_count > scene->outlet_count;
    FOR_EACH (outlet, scene->outlets, scene->outlet_count)
        has_source |= signal_is_given(&outlet->level) || signal_is_given(&outlet->pressure);
    if (!has_source && problems->count == 0)
        return refuse_lack(document, problems,
                           "the scene has nothing to simulate; add a [body NAME] with a material "
                           "and a shape, or an [inlet NAME]");
    return link_sections(&reading, scene);
}

Status scene_read_text(Scene *scene, const char *path, const char *text, Overrides overrides,
                       Report *report) {
    *scene = (Scene){0};
    const size_t size = strlen(path) + 1;
    TRY(NEW(scene->path, size, report));
    memcpy(scene->path, path, size);
    Problems problems = {.report = report};
    Text settings = {0}, files = {0};
    Document document;
    Status status = document_parse(&document, path, text, overrides, &problems);
    if (status == STATUS_OK)
        status = build(scene, &document, &problems, &settings, &files, overrides.ranks);
    scene->settings = settings.of;
    scene->files = files.of;
    scene->files_length = files.length;
    document_free(&document);
    return problems_finish(&problems, status);
}

Status scene_read_bytes(Scene *scene, Bytes *bytes, Overrides overrides, Report *report) {
    *scene = (Scene){0};
    TRY(text_decode(bytes, report));
    return scene_read_text(scene, bytes->path, bytes->data, overrides, report);
}

Status scene_read_file(Scene *scene, const char *path, Overrides overrides, Report *report) {
    *scene = (Scene){0};
    Bytes bytes;
    Status status = bytes_read(&bytes, path, MOST_SCENE_BYTES, report);
    if (status == STATUS_OK)
        status = scene_read_bytes(scene, &bytes, overrides, report);
    free(bytes.data);
    return status;
}

static Vec3 placed_center(const Shape *shape) {
    return pose_apply(&shape->placement, shape_center(shape));
}

Status scene_keep_early_geometry(Scene *scene, const Ranks *ranks, Report *report) {
    scene->has_early_geometry = true;
    FOR_EACH (body, scene->bodies, scene->body_count) {
        shape_take_xy_section(&body->shape);
        TRY(shape_take_header_point(&body->shape, ranks, report));
    }
    FOR_EACH (absorber, scene->absorbers, scene->absorber_count)
        shape_take_xy_section(&absorber->shape);
    FOR_EACH (wall, scene->walls, scene->wall_count) {
        const bool turns_about_center =
            vec3_length(vec3_sub(wall->motion.pivot, placed_center(&wall->shape))) == 0;
        shape_take_xy_section(&wall->shape);
        TRY(shape_take_header_point(&wall->shape, NULL, report));
        if (turns_about_center)
            wall->motion.pivot = placed_center(&wall->shape);
    }
    return STATUS_OK;
}

void scene_keep_early_solids(Scene *scene) {
    scene->has_early_solids = true;
    FOR_EACH (material, scene->materials, scene->material_count)
        solid_material_keep_elastic(material);
}

Title scene_part_title(const Scene *scene, int part) {
    const int wall = part - scene->body_count, grip = wall - scene->wall_count;
    const SceneOpening *opening = wall < 0 ? scene->bodies[part].opening : NULL;
    Title title;
    (void)snprintf(title.text, sizeof title.text, "[%s %s]",
                   opening    ? (opening->is_inlet ? "inlet" : "outlet")
                   : wall < 0 ? "body"
                   : grip < 0 ? "wall"
                              : "grip",
                   wall < 0   ? scene->bodies[part].name
                   : grip < 0 ? scene->walls[wall].name
                              : scene->grips[grip].name);
    return title;
}

void scene_free(Scene *scene) {
#define X(NAME, name, Type, array)                                                                 \
    for (int k = 0; k < scene->name##_count && section_type(SECTION_##NAME)->release; k++)         \
        section_type(SECTION_##NAME)->release(scene, k);                                           \
    free(scene->array);
    NAMED_SECTIONS(X)
#undef X
    free(scene->path);
    free(scene->settings);
    free(scene->files);
    *scene = (Scene){0};
}
