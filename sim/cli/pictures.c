// spume render and spume surface: where their files went.
#include "sim/cli/commands.h"
#include "sim/surface/surfaces.h"

Status command_render(const Options *options, Report *report) {
    RenderOptions render;
    char written[PATH_SIZE];
    TRY(words_take_render(&render, &options->words, report));
    TRY(render_folder(options->scene, &render, written, report));
    if (options->json)
        TRY(json_print(stdout, json_pack("{s:o}", "written", json_text(written)), report));
    remark(report, "Drew %s", written);
    return STATUS_OK;
}

Status command_surface(const Options *options, Report *report) {
    SurfacesMade made;
    TRY(surfaces_make(options->scene, &options->words, &made, report));
    if (options->json)
        TRY(json_print(stdout,
                       json_pack("{s:o, s:I, s:I, s:o}", "written", json_text(made.series),
                                 "frames", (json_int_t)made.frames, "most_triangles",
                                 (json_int_t)made.most_triangles, "volume_error",
                                 json_double(made.volume_error)),
                       report));
    remark(report, "Wrote %s: the surfaces of %zu frame%s, with up to %zu triangles.", made.series,
           made.frames, made.frames == 1 ? "" : "s", made.most_triangles);
    return STATUS_OK;
}
