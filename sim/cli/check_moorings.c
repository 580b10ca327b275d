#include "sim/cli/check_moorings.h"

static const char *motion_name(int motion, int dimensions) {
    static const char *const names[] = {"surge", "sway", "heave", "roll", "pitch", "yaw"};
    return names[dimensions == 2 && motion == PITCH ? ROLL : motion];
}

static bool is_jointed(const Scene *scene, int body) {
    bool found = false;
    FOR_EACH (joint, scene->joints, scene->joint_count)
        found |= joint->bodies[0] == body || joint->bodies[1] == body;
    return found;
}

void print_floating(const Survey *survey, int part) {
    const Scene *scene = survey->scene;
    const Floating *floating = &survey->parts[part].floating;
    const double *heights = floating->metacentric_height;
    if (floating->draft == 0)
        return;
    printf("  draft    %.4g m%s", floating->draft,
           is_jointed(scene, part) ? ", without its joints" : "");
    if (fabs(floating->rise) > scene->spacing / 4)
        printf("; it starts %.3g m too %s for that", fabs(floating->rise),
               floating->rise > 0 ? "low" : "high");
    printf("\n  upright  metacentric height ");
    if (scene->dimensions == 3)
        printf("%.3g m in roll and %.3g m in pitch", heights[0], heights[1]);
    else
        printf("%.3g m", heights[1]);
    if (floating->heading != 0)
        printf(", about axes that are turned by %.3g degrees", floating->heading * 180 / PI);
    printf("%s\n  periods ", fmin(heights[0], heights[1]) < -scene->spacing / 10
                                 ? "; unless it is held, it turns over"
                                 : "");
    for (int motion = 0; motion < BODY_MOTIONS; motion++)
        if (floating->periods[motion] > 0)
            printf(" %s %.3g s,", motion_name(motion, scene->dimensions),
                   floating->periods[motion]);
    printf(" with a rough added mass\n");
}

void floating_put(json_t **object, const Survey *survey, int part) {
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

static double length_on_bed(const Survey *survey, int l) {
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

void print_lines(const Survey *survey) {
    const char *per = survey->scene->dimensions == 2 ? " per metre" : "";
    for (int l = 0; l < survey->scene->line_count; l++) {
        const Line *line = &survey->setup->lines[l];
        const Vec3 *pulls = survey->setup->line_starts[l].pulls;
        printf("\n[line %s]: %u segments\n  pretension %.5g N%s at 'from', and %.5g N at 'to'\n",
               survey->scene->lines[l].name, line->segments, vec3_length(pulls[0]), per,
               vec3_length(pulls[1]));
        if (isfinite(line->seabed))
            printf("  on the bed %.3g m\n", length_on_bed(survey, l));
        if (isfinite(line->water_level))
            printf("  in water   up to a height of %.4g m\n", line->water_level);
    }
}

json_t *lines_json(const Survey *survey) {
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
