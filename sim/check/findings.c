#include "sim/check/findings.h"

double open_area(const Setup *setup, int k) {
    return opening_wet_area(&setup->openings[k], setup->opening_cells, INFINITY);
}

double particles_entering(const Setup *setup, int k) {
    return round(setup->inflows[k].volume / setup_inflow_particle(setup, (uint32_t)k));
}

bool is_opening(const Scene *scene, int part) {
    return part < scene->body_count && scene->bodies[part].opening;
}

const char *motion_name(int motion, int dimensions) {
    static const char *const names[] = {"surge", "sway", "heave", "roll", "pitch", "yaw"};
    return names[dimensions == 2 && motion == PITCH ? ROLL : motion];
}

double length_on_bed(const Survey *survey, int l) {
    const Line *line = &survey->setup->lines[l];
    const int up = survey->scene->dimensions - 1;
    double length = 0;
    FOR_EACH (node, survey->setup->line_nodes + line->first_node, line->segments) {
        const double height = vec3_get(node->position, up);
        const double weight = -vec3_get(survey->scene->gravity, up) * line_net_mass(line, height);
        length += weight > 0 ? line->segment_length * line_bed_force(line, height) / weight : 0;
    }
    return length;
}

static void floating_put(json_t **object, const Survey *survey, int part) {
    const Floating *floating = &survey->parts[part].floating;
    const double *heights = floating->metacentric_height;
    const int dimensions = survey->scene->dimensions;
    if (floating->draft == 0)
        return;
    json_t *periods = json_object();
    for (int motion = 0; motion < BODY_MOTIONS; motion++)
        if (floating->periods[motion] > 0)
            json_put(&periods, motion_name(motion, dimensions),
                     json_double(floating->periods[motion]));
    json_put(object, "draft", json_double(floating->draft));
    json_put(object, "metacentric_height",
             dimensions == 2
                 ? json_double(heights[1])
                 : json_pack("[o, o]", json_double(heights[0]), json_double(heights[1])));
    json_put(object, "natural_periods", periods);
}

static json_t *lines_json(const Survey *survey) {
    json_t *lines = json_array();
    for (int l = 0; l < survey->scene->line_count; l++) {
        const Vec3 *pulls = survey->setup->line_starts[l].pulls;
        json_append(&lines, json_pack("{s:o, s:[o, o], s:o}", "name",
                                      json_text(survey->scene->lines[l].name), "pretension",
                                      json_double(vec3_length(pulls[0])),
                                      json_double(vec3_length(pulls[1])), "length_on_bed",
                                      json_double(length_on_bed(survey, l))));
    }
    return lines;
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

json_t *findings_json(const Survey *survey, json_t *warnings, const char *picture) {
    json_t *bodies = json_array(), *walls = json_array(), *overlaps = json_array();
    json_t *automatic = json_array();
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
    json_put(&json, "warnings", json_incref(warnings));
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
