#include "sim/render/description.h"

#include "base/memory.h"
#include "output/file.h"
#include "sim/input/bytes.h"

#include <string.h>
#include <unistd.h>

// Each ends with NULL.
static const char *const MATTERS[] = {"fluid", "solid", "soil", "rigid", NULL};
static const char *const WALL_KINDS[] = {"filled", "hollow", NULL};
static const char *const PROBE_KINDS[] = {PROBE_TYPES(PROBE_TYPE_NAME) NULL};

static const char LIGHT_KIND[] = "gas", ROUND[] = "axisymmetric";
static const char *const AXES[] = {"x", "y", "z"};

const char *matter_name(Matter matter) {
    return MATTERS[matter];
}

static Matter matter_of(const BodyParameters *part) {
    if (part->set == SET_FLUID)
        return MATTER_FLUID;
    return part->is_rigid ? MATTER_RIGID : part->traits & GRANULAR ? MATTER_SOIL : MATTER_SOLID;
}

static json_t *item_json(const char *name, const char *kind) {
    return json_pack("{s:o, s:s}", "name", json_text(name), "kind", kind);
}

static json_t *materials_json(const Simulation *simulation) {
    const Scene *scene = simulation->scene;
    json_t *materials = json_array();
    for (int m = 0; m < scene->material_count; m++) {
        json_t *bodies = json_array();
        for (int b = 0; b < scene->body_count; b++)
            if (scene->bodies[b].material == m)
                json_append(&bodies, json_integer(b));
        json_append(&materials,
                    json_pack("{s:o, s:o, s:o}", "name", json_text(scene->materials[m].name),
                              "density", json_double(scene->materials[m].density), "bodies",
                              bodies));
    }
    return materials;
}

static void put_symmetry(json_t **object, const Scene *scene) {
    if (!mirrors_present(&scene->mirrors))
        return;
    json_t *mirrors = json_object();
    for (int a = 0; a < 3; a++)
        if (mirrors_present(&scene->mirrors) >> a & 1)
            json_put(&mirrors, AXES[a], json_double(vec3_get(scene->mirrors.at, a)));
    json_put(object, "mirrors", mirrors);
    if (scene->geometry == AXISYMMETRIC)
        json_put(object, "geometry", json_text(ROUND));
}

// The sides do not matter to a picture.
static void take_symmetry(Description *description, const json_t *object) {
    Mirrors *mirrors = &description->mirrors;
    description->has_rings = strcmp(json_text_at(object, "geometry"), ROUND) == 0;
    for (int a = 0; a < 3; a++) {
        const double at = json_double_at(json_object_get(object, "mirrors"), AXES[a]);
        if (isfinite(at))
            *mirrors = (Mirrors){vec3_with(mirrors->at, a, at), vec3_with(mirrors->side, a, 1)};
    }
}

void description_put(json_t **object, const Simulation *simulation) {
    const Scene *scene = simulation->scene;
    json_t *bodies = json_array(), *walls = json_array(), *probes = json_array();
    for (int b = 0; b < scene->body_count; b++)
        json_append(&bodies, item_json(scene->bodies[b].name,
                                       simulation->setup.parts[b].is_light > 0
                                           ? LIGHT_KIND
                                           : MATTERS[matter_of(&simulation->setup.parts[b])]));
    FOR_EACH (wall, scene->walls, scene->wall_count)
        json_append(&walls, item_json(wall->name, WALL_KINDS[wall->hollow]));
    FOR_EACH (probe, scene->probes, scene->probe_count)
        json_append(&probes, item_json(probe->name, PROBE_KINDS[probe->type]));
    const char *slash = strrchr(scene->path, '/');
    json_put(object, "scene", json_text(slash ? slash + 1 : scene->path));
    json_put(object, "dimensions", json_integer(scene->dimensions));
    json_put(object, "spacing", json_double(scene->spacing));
    put_symmetry(object, scene);
    json_put(object, "bodies", bodies);
    json_put(object, "materials", materials_json(simulation));
    json_put(object, "walls", walls);
    json_put(object, "probes", probes);
    if (scene->map_count == 0)
        return;
    json_t *maps = json_array();
    FOR_EACH (map, scene->maps, scene->map_count)
        json_append(&maps, json_pack("{s:o}", "name", json_text(map->name)));
    json_put(object, "maps", maps);
}

static int place_among(const char *const *words, const char *word) {
    for (int k = 0; words[k]; k++)
        if (strcmp(words[k], word) == 0)
            return k;
    return NONE;
}

static Status take_items(Items *items, const json_t *array, const char *const *kinds,
                         Report *report) {
    TRY(NEW(items->of, json_array_size(array), report));
    items->count = json_array_size(array);
    for (size_t k = 0; k < items->count; k++) {
        const json_t *item = json_array_get(array, k);
        (void)snprintf(items->of[k].name, NAME_SIZE, "%s", json_text_at(item, "name"));
        items->of[k].kind = place_among(kinds, json_text_at(item, "kind"));
        items->of[k].is_light = strcmp(json_text_at(item, "kind"), LIGHT_KIND) == 0;
    }
    return STATUS_OK;
}

static void take_materials(Items *bodies, const json_t *materials) {
    for (size_t m = 0; m < json_array_size(materials); m++) {
        const json_t *material = json_array_get(materials, m),
                     *own = json_object_get(material, "bodies");
        for (size_t k = 0; k < json_array_size(own); k++) {
            const size_t body = (size_t)json_integer_value(json_array_get(own, k));
            if (body < bodies->count)
                bodies->of[body].material = (int)m,
                bodies->of[body].density = json_double_at(material, "density");
        }
    }
}

static bool has_spacing(const json_t *object) {
    const double spacing = json_double_at(object, "spacing");
    return spacing > 1e-30 && spacing < 1e30;
}

static Status take_scene(Description *description, const json_t *object, Report *report) {
    if (!has_spacing(object))
        return STATUS_OK;
    (void)snprintf(description->title, NAME_SIZE, "%s", json_text_at(object, "scene"));
    description->dimensions = json_double_at(object, "dimensions") == 2 ? 2 : 3;
    description->spacing = json_double_at(object, "spacing");
    take_symmetry(description, object);
    TRY(take_items(&description->bodies, json_object_get(object, "bodies"), MATTERS, report));
    take_materials(&description->bodies, json_object_get(object, "materials"));
    TRY(take_items(&description->walls, json_object_get(object, "walls"), WALL_KINDS, report));
    TRY(take_items(&description->maps, json_object_get(object, "maps"), WALL_KINDS, report));
    return take_items(&description->probes, json_object_get(object, "probes"), PROBE_KINDS, report);
}

Status description_of(Description *description, const Simulation *simulation, Report *report) {
    json_t *object = json_object();
    *description = (Description){0};
    description_put(&object, simulation);
    const Status status = object ? take_scene(description, object, report)
                                 : fail(report, STATUS_RESOURCE, "out of memory for a description");
    json_decref(object);
    return status;
}

// Reads the JSON that follows `mark`. There is none in a file that a user has put in the place of
// Spume's, and pictures can do without it.
static Status read_object(json_t **object, const char *folder, const char *name, const char *mark,
                          Report *report) {
    char path[PATH_SIZE];
    *object = NULL;
    TRY(path_join(path, folder, name, report));
    if (access(path, F_OK) != 0)
        return STATUS_OK;
    Bytes bytes;
    Status status = bytes_read(&bytes, path, MOST_SCENE_BYTES, report);
    const char *start = status == STATUS_OK ? strstr(bytes.data, mark) : NULL;
    if (start && json_parse(object, start + strlen(mark), path, report) == STATUS_RESOURCE)
        status = STATUS_RESOURCE;
    free(bytes.data);
    return status;
}

Status description_in_script(json_t **object, const char *folder, Report *report) {
    return read_object(object, folder, VIEW_SCRIPT_NAME, VIEW_SCRIPT_MARK, report);
}

Status description_read(Description *description, const char *folder, Report *report) {
    json_t *summary = NULL, *script = NULL;
    Status status = read_object(&summary, folder, "summary.json", "", report);
    *description = (Description){.time = json_number_value(json_object_get(summary, "time"))};
    (void)snprintf(description->status, sizeof description->status, "%s",
                   json_text_at(summary, "status"));
    if (status == STATUS_OK && !has_spacing(summary))
        status = description_in_script(&script, folder, report);
    if (status == STATUS_OK)
        status = take_scene(description, script ? script : summary, report);
    json_decref(summary);
    json_decref(script);
    return status;
}

void description_free(Description *description) {
    free(description->bodies.of);
    free(description->walls.of);
    free(description->probes.of);
    free(description->maps.of);
    *description = (Description){0};
}
