#include "sim/cli/check_moorings.h"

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
