// spume check
#include "base/memory.h"
#include "output/json.h"
#include "sim/check/picture.h"
#include "sim/cli/check_moorings.h"
#include "sim/cli/commands.h"
#include "sim/scene/terrain.h"

#include <string.h>

// The remarks of the set-up, which are also passed on.
typedef struct {
    Report *outer;
    char **of;
    size_t count, capacity;
    bool lost;
} Warnings;

typedef struct {
    char text[32];
} Amount;

static Amount bytes_text(double bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1000;
    Amount amount;
    (void)snprintf(amount.text, sizeof amount.text, "%.3g %s", bytes, units[unit]);
    return amount;
}

static Amount time_text(double seconds) {
    static const struct {
        const char *name;
        double next;
    } units[] = {{"s", 60}, {"min", 60}, {"h", 24}, {"days", INFINITY}};
    size_t unit = 0;
    for (; seconds >= 1.6 * units[unit].next && unit + 1 < COUNT_OF(units); unit++)
        seconds /= units[unit].next;
    Amount amount;
    (void)snprintf(amount.text, sizeof amount.text, "%.*g %s", seconds < 99 ? 2 : 3, seconds,
                   units[unit].name);
    return amount;
}

static void print_bounds(const Scene *scene, Box box) {
    const int digits = survey_digits(scene, fmax(vec3_length(box.low), vec3_length(box.high)), 6);
    for (int axis = 0; axis < scene->dimensions; axis++)
        printf("%s%c %.*g to %.*g", axis ? ", " : "", 'x' + axis, digits, vec3_get(box.low, axis),
               digits, vec3_get(box.high, axis));
    printf(" m\n");
}

static void print_part(const Survey *survey, int part) {
    const Scene *scene = survey->scene;
    const Setup *setup = survey->setup;
    const PartSurvey *own = &survey->parts[part];
    const Shape *shape = scene_part_shape(scene, part);
    const char *unit = scene->dimensions == 3 ? "m3" : "m2";
    const bool body = part < scene->body_count;
    printf("\n%s%s%s: %zu particles\n", scene_part_title(scene, part).text, body ? " of " : "",
           body ? scene->materials[scene->bodies[part].material].name : "", own->particles);
    if (shape->kind == SHAPE_MESH)
        printf("  mesh     %zu triangles, %zu open edges; %s\n", shape->mesh->triangles,
               shape->mesh->open_edges,
               shape->mesh->form == MESH_SHEET ? "a sheet" : "it encloses a volume");
    if (shape->terrain)
        printf(
            "  terrain  %zu by %zu cells of %.4g m, taken at %.4g m; heights from %.6g to %.6g m\n",
            shape->terrain->columns, shape->terrain->rows, shape->terrain->cell,
            shape->terrain->field.heights.dx, shape->terrain->field.bounds.low.z,
            shape->terrain->field.bounds.high.z);
    if (body)
        printf("  volume   %.6g %s drawn%s, %.6g %s sampled (%+.2f%%)\n  mass     %.6g kg%s\n",
               own->drawn_volume, unit,
               shape->where.length && shape->kind != SHAPE_POOL ? " before 'where'" : "",
               own->sampled_volume, unit,
               100 * (own->sampled_volume / own->drawn_volume - 1) + 1e-9, own->mass,
               scene->dimensions == 3 ? "" : " per metre");
    if (own->rigid)
        printf("  rigid    %s\n", rigid_text(own->rigid, scene->dimensions).text);
    print_floating(survey, part);
    printf("  bounds   ");
    print_bounds(scene, own->bounds);
    const Overlaps overlaps = overlaps_of_body(setup->overlaps, setup->overlap_count, part);
    FOR_EACH (overlap, overlaps.of, overlaps.count)
        printf("  overlap  %s takes %zu of its sites\n",
               scene_part_title(scene, overlap->part).text, overlap->count);
}

static double open_area(const Setup *setup, int k) {
    return opening_wet_area(&setup->openings[k], setup->opening_cells, INFINITY);
}

static double particles_entering(const Setup *setup, int k) {
    return round(setup->inflows[k].volume / particle_volume(&setup->model));
}

static void print_opening(const Survey *survey, int k) {
    const Scene *scene = survey->scene;
    const Opening *opening = &survey->setup->openings[k];
    const Vec3 normal = opening->plane.normal;
    const char *per = scene->dimensions == 3 ? "" : " per metre";
    printf("\n%s of %s\n  open     %.6g m2%s\n  inward   %.4g %.4g",
           scene_part_title(scene, (int)opening->part).text,
           scene_material_of(scene, (int)opening->part)->name, open_area(survey->setup, k), per,
           normal.x + 0.0, normal.y + 0.0);
    if (scene->dimensions == 3)
        printf(" %.4g", normal.z + 0.0);
    printf("\n  bounds   ");
    print_bounds(scene, survey->parts[opening->part].bounds);
    if (is_inlet(opening->kind))
        printf("  inflow   up to %.4g m3/s%s; in all about %.4g m3, or %.0f particles\n",
               survey->setup->inflows[k].peak_flow, per, survey->setup->inflows[k].volume,
               particles_entering(survey->setup, k));
}

static bool is_opening(const Scene *scene, int part) {
    return part < scene->body_count && scene->bodies[part].opening;
}

static void print_text(const Survey *survey, const Device *cpu, const char *picture) {
    const Scene *scene = survey->scene;
    printf("%s: %zu particles and %zu in walls, in %d-D at spacing %g m\n", scene->path,
           survey->particles, survey->wall_particles, scene->dimensions, scene->spacing);
    for (int part = 0; part < survey->part_count; part++)
        if (!is_opening(scene, part))
            print_part(survey, part);
    for (int k = 0; k < scene_opening_count(scene); k++)
        print_opening(survey, k);
    for (int l = 0; l < scene->load_count; l++)
        printf("\n[load %s] on %s\n  area     %.5g %s\n", scene->loads[l].name,
               scene->bodies[scene->loads[l].body].name, survey->setup->loaded_areas[l],
               scene->dimensions == 3 ? "m2" : "m2 per metre");
    print_lines(survey);
    if (survey->choice_count > 0)
        printf("\nChosen automatically\n");
    FOR_EACH (choice, survey->choices, survey->choice_count)
        printf("  %s = %.4g%s%s: %s\n", choice->key, choice->value, *choice->unit ? " " : "",
               choice->unit, choice->reason);
    printf("\nEstimates for %g s\n  time step  %.3g s\n  steps      %.0f\n", scene->end_time,
           survey->time_step, survey->steps);
    if (scene_opening_count(scene) > 0)
        printf("  particles  about %.0f more than at the start, once it has filled\n",
               survey->setup->model.fluid_to_come);
    printf("  memory     %s on the CPU, or %s on a GPU; this machine has %s\n",
           bytes_text(survey->memory.host + survey->memory.device).text,
           bytes_text(survey->memory.gpu).text, bytes_text(host_memory(1)).text);
    printf("  disk       %s, with %.0f frames\n", bytes_text(survey->disk_bytes).text,
           survey->frames);
    printf("  run time   roughly %s on this CPU (%s), or %s on an H100\n",
           time_text(survey->cpu_seconds).text, cpu->name, time_text(survey->gpu_seconds).text);
    if (picture)
        printf("\nA picture of the set-up is in %s\n", picture);
}

static json_t *vector_json(Vec3 vector, int dimensions) {
    json_t *json = json_array();
    for (int axis = 0; axis < dimensions; axis++)
        json_append(&json, json_double(vec3_get(vector, axis)));
    return json;
}

static json_t *inertia_json(const Mat3 *inertia, int dimensions) {
    const Vec3 *row = inertia->row;
    return dimensions == 2 ? json_double(row[2].z)
                           : json_pack("[o, o, o]", vector_json(row[0], 3), vector_json(row[1], 3),
                                       vector_json(row[2], 3));
}

static json_t *part_json(const Survey *survey, int part) {
    const Scene *scene = survey->scene;
    const PartSurvey *own = &survey->parts[part];
    json_t *json = json_object();
    json_put(&json, "name", json_text(own->name));
    json_put(&json, "particles", json_integer((int64_t)own->particles));
    if (part < scene->body_count) {
        json_put(&json, "material", json_text(scene->materials[scene->bodies[part].material].name));
        json_put(&json, "drawn_volume", json_double(own->drawn_volume));
        json_put(&json, "sampled_volume", json_double(own->sampled_volume));
        json_put(&json, "mass", json_double(own->mass));
    }
    if (own->rigid) {
        json_put(&json, "center_of_mass", vector_json(own->rigid->center, scene->dimensions));
        json_put(&json, "inertia", inertia_json(&own->rigid->inertia, scene->dimensions));
    }
    floating_put(&json, survey, part);
    json_put(&json, "min", vector_json(own->bounds.low, scene->dimensions));
    json_put(&json, "max", vector_json(own->bounds.high, scene->dimensions));
    return json;
}

static json_t *opening_json(const Survey *survey, int k) {
    const Opening *opening = &survey->setup->openings[k];
    json_t *json =
        json_pack("{s:o, s:o, s:o}", "name", json_text(survey->parts[opening->part].name), "area",
                  json_double(open_area(survey->setup, k)), "normal",
                  vector_json(opening->plane.normal, survey->scene->dimensions));
    if (is_inlet(opening->kind))
        json_put(&json, "particles", json_double(particles_entering(survey->setup, k)));
    return json;
}

static json_t *survey_json(const Survey *survey, const Warnings *warnings, const char *picture) {
    json_t *bodies = json_array(), *walls = json_array(), *overlaps = json_array();
    json_t *automatic = json_array(), *remarks = json_array();
    for (int part = 0; part < survey->part_count; part++)
        if (!is_opening(survey->scene, part))
            json_append(part < survey->scene->body_count ? &bodies : &walls,
                        part_json(survey, part));
    json_t *inlets = json_array(), *outlets = json_array();
    for (int k = 0; k < scene_opening_count(survey->scene); k++)
        json_append(k < survey->scene->inlet_count ? &inlets : &outlets, opening_json(survey, k));
    FOR_EACH (overlap, survey->setup->overlaps, survey->setup->overlap_count)
        json_append(&overlaps, json_pack("{s:o, s:o, s:I}", "body",
                                         json_text(survey->parts[overlap->body].name), "taken_by",
                                         json_text(survey->parts[overlap->part].name), "sites",
                                         (json_int_t)overlap->count));
    json_t *loads = json_array();
    for (int l = 0; l < survey->scene->load_count; l++)
        json_append(&loads, json_pack("{s:o, s:o}", "name", json_text(survey->scene->loads[l].name),
                                      "area", json_double(survey->setup->loaded_areas[l])));
    FOR_EACH (choice, survey->choices, survey->choice_count)
        json_append(&automatic,
                    json_pack("{s:o, s:o, s:o}", "key", json_text(choice->key), "value",
                              json_double(choice->value), "reason", json_text(choice->reason)));
    for (size_t k = 0; k < warnings->count; k++)
        json_append(&remarks, json_text(warnings->of[k]));

    json_t *json = json_object();
    json_put(&json, "particles", json_integer((int64_t)survey->particles));
    json_put(&json, "wall_particles", json_integer((int64_t)survey->wall_particles));
    json_put(&json, "bodies", bodies);
    json_put(&json, "walls", walls);
    json_put(&json, "inlets", inlets);
    json_put(&json, "outlets", outlets);
    json_put(&json, "particles_to_come", json_double(survey->setup->model.fluid_to_come));
    json_put(&json, "loads", loads);
    json_put(&json, "lines", lines_json(survey));
    json_put(&json, "overlaps", overlaps);
    json_put(&json, "automatic", automatic);
    json_put(&json, "warnings", remarks);
    json_put(&json, "time_step", json_double(survey->time_step));
    json_put(&json, "steps", json_double(survey->steps));
    json_put(&json, "frames", json_double(survey->frames));
    json_put(&json, "host_bytes", json_double(round(survey->memory.host)));
    json_put(&json, "device_bytes", json_double(round(survey->memory.device)));
    json_put(&json, "gpu_bytes", json_double(round(survey->memory.gpu)));
    json_put(&json, "disk_bytes", json_double(round(survey->disk_bytes)));
    json_put(&json, "cpu_seconds", json_double(survey->cpu_seconds));
    json_put(&json, "gpu_seconds", json_double(survey->gpu_seconds));
    if (picture)
        json_put(&json, "picture", json_text(picture));
    return json;
}

static Status draw(const Options *options, const Survey *survey, char path[PATH_SIZE],
                   Report *report) {
    TRY(options_folder(options, path, report));
    TRY(folder_make(path, report));
    TRY(path_join(path, path, "setup.png", report));
    return picture_write(survey, path, report);
}

static Status check(const Options *options, Scene *scene, Setup *setup, Survey *survey,
                    const Warnings *warnings, Report *report) {
    TRY(scene_read_file(scene, options->scene, options_overrides(options), report));
    TRY(setup_from_scene(setup, scene, report));
    Probes probes; // They refuse a point that is in no material of their kind.
    const Status opened = probes_open(&probes, scene, setup, report);
    probes_free(&probes);
    TRY(opened);
    Machine machine = options->machine;
    machine.device = DEVICE_CPU;
    Device cpu;
    TRY(machine_open(&cpu, machine, report));
    TRY(survey_make(survey, scene, setup, &cpu, report));
    char path[PATH_SIZE];
    const bool drawn = draw(options, survey, path, report) == STATUS_OK;
    if (!drawn) // The report is worth having in a folder that cannot be written to.
        remark(report, "There is no picture: %s", report->message);
    if (warnings->lost)
        return fail(report, STATUS_RESOURCE, "out of memory for the warnings");
    if (options->json)
        return json_print(stdout, survey_json(survey, warnings, drawn ? path : NULL), report);
    if (!options->quiet)
        print_text(survey, &cpu, drawn ? path : NULL);
    return STATUS_OK;
}

static void keep_warning(void *context, const char *text) {
    Warnings *warnings = context;
    Report ignored = {0};
    remark(warnings->outer, "%s", text);
    char *copy = strdup(text);
    if (copy &&
        MAKE_ROOM(warnings->of, warnings->count, &warnings->capacity, &ignored) == STATUS_OK) {
        warnings->of[warnings->count++] = copy;
        return;
    }
    free(copy);
    warnings->lost = true;
}

Status command_check(const Options *options, Report *report) {
    Warnings warnings = {.outer = report};
    Report inner = {.listener = keep_warning, .context = &warnings};
    Scene scene = {0};
    Setup setup = {0};
    Survey survey = {0};
    const Status status = check(options, &scene, &setup, &survey, &warnings, &inner);
    survey_free(&survey);
    setup_free(&setup);
    scene_free(&scene);
    for (size_t k = 0; k < warnings.count; k++)
        free(warnings.of[k]);
    free(warnings.of);
    return fail(report, status, "%s", inner.message);
}
