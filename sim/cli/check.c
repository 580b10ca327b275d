// spume check
#include "sim/check/check.h"
#include "sim/check/picture.h"
#include "sim/cli/check_moorings.h"
#include "sim/cli/commands.h"
#include "sim/scene/terrain.h"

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
    const char *unit = scene_is_planar(scene) ? "m2" : "m3";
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
    if (body && mirrors_present(&scene->mirrors))
        printf("  volume   %.6g %s simulated\n  mass     %.6g kg%s\n", own->sampled_volume, unit,
               own->mass, scene_is_planar(scene) ? " per metre" : "");
    else if (body)
        printf("  volume   %.6g %s drawn%s, %.6g %s sampled (%+.2f%%)\n  mass     %.6g kg%s\n",
               own->drawn_volume, unit,
               shape->where.length && shape->kind != SHAPE_POOL ? " before 'where'" : "",
               own->sampled_volume, unit,
               100 * (own->sampled_volume / own->drawn_volume - 1) + 1e-9, own->mass,
               scene_is_planar(scene) ? " per metre" : "");
    if (own->rigid)
        printf("  rigid    %s\n", rigid_text(own->rigid, scene).text);
    print_floating(survey, part);
    printf("  bounds   ");
    print_bounds(scene, own->bounds);
    const Overlaps overlaps = overlaps_of_body(setup->overlaps, setup->overlap_count, part);
    FOR_EACH (overlap, overlaps.of, overlaps.count)
        printf("  overlap  %s takes %zu of its sites\n",
               scene_part_title(scene, overlap->part).text, overlap->count);
}

static void print_opening(const Survey *survey, int k) {
    const Scene *scene = survey->scene;
    const Opening *opening = &survey->setup->openings[k];
    const Vec3 normal = opening->plane.normal;
    const char *per = scene_is_planar(scene) ? " per metre" : "";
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
               scene_is_planar(scene) ? "m2 per metre" : "m2");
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

static Status draw(const Options *options, const Survey *survey, char path[PATH_SIZE],
                   Report *report) {
    TRY(options_folder(options, path, report));
    TRY(folder_make(path, report));
    TRY(path_join(path, path, "setup.png", report));
    return picture_write(survey, path, report);
}

static Status check_and_tell(const Options *options, Scene *scene, Check *check,
                             json_t *const *warnings, Report *report) {
    TRY(scene_read_file(scene, options->scene, options_overrides(options), report));
    TRY(check_make(check, scene, options->machine, report));
    char path[PATH_SIZE];
    const bool drawn = draw(options, &check->survey, path, report) == STATUS_OK;
    if (!drawn) // The report is worth having in a folder that cannot be written to.
        remark(report, "There is no picture: %s", report->message);
    if (options->json)
        return json_print(stdout, findings_json(&check->survey, *warnings, drawn ? path : NULL),
                          report);
    if (!options->quiet)
        print_text(&check->survey, &check->cpu, drawn ? path : NULL);
    return STATUS_OK;
}

Status command_check(const Options *options, Report *report) {
    json_t *warnings = json_array();
    Transcript transcript;
    Scene scene = {0};
    Check check = {0};
    transcript_begin(&transcript, report, &warnings);
    const Status status = check_and_tell(options, &scene, &check, &warnings, report);
    transcript_end(&transcript);
    check_free(&check);
    scene_free(&scene);
    json_decref(warnings);
    return status;
}
