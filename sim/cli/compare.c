// spume compare
#include "sim/cli/commands.h"
#include "sim/study/comparison.h"

#include <string.h>
#include <strings.h>

static Status name_picture(char path[PATH_SIZE], const char *out, Report *report) {
    const char *dot = out ? strrchr(out, '.') : NULL;
    const bool is_file = dot && strcasecmp(dot, ".png") == 0;
    TRY(path_copy(path, out ? out : "out", report));
    if (is_file)
        *(strrchr(path, '/') ? strrchr(path, '/') : path) = '\0';
    if (*path)
        TRY(folder_make(path, report));
    return is_file ? path_copy(path, out, report) : path_join(path, path, "compare.png", report);
}

static void print_differences(const json_t *differences) {
    const char *former = "";
    for (size_t k = 0; k < json_array_size(differences); k++) {
        const json_t *one = json_array_get(differences, k);
        const char *probe = json_text_at(one, "probe"), *unit = json_text_at(one, "unit");
        if (strcmp(probe, former) != 0)
            printf(*unit ? "%s (%s)\n" : "%s%s\n", former = probe, unit);
        printf("  %s - %s: ", json_text_at(one, "run"), json_text_at(one, "reference"));
        if (json_double_at(one, "samples") == 0) {
            printf("no times in common\n");
            continue;
        }
        printf("rms %.4g", json_double_at(one, "rms"));
        if (!isnan(json_double_at(one, "relative_rms")))
            printf(" (%.3g%%)", 100 * json_double_at(one, "relative_rms"));
        printf(", mean %+.3g, largest %.3g, in %.0f readings from %g to %g s\n",
               json_double_at(one, "mean"), json_double_at(one, "largest"),
               json_double_at(one, "samples"), json_double_at(one, "from"),
               json_double_at(one, "to"));
    }
}

Status command_compare(const Options *options, Report *report) {
    char picture[PATH_SIZE];
    ProbeSelection selection;
    TRY(options_selection(options, &selection, report));
    TRY(name_picture(picture, options->words.out, report));
    json_t *differences = json_array();
    Status status = compare_runs(options->operands, options->operand_count, &selection, picture,
                                 &differences, report);
    if (status == STATUS_OK && (options->json || !differences))
        status = json_print(
            stdout,
            json_pack("{s:O, s:o}", "differences", differences, "picture", json_text(picture)),
            report);
    else if (status == STATUS_OK && !options->quiet)
        print_differences(differences);
    if (status == STATUS_OK)
        remark(report, "Drew %s", picture);
    json_decref(differences);
    return status;
}
