// Checks, pictures and surfaces, for the caller.
#include "sim/api/handle.h"
#include "sim/check/check.h"
#include "sim/check/picture.h"
#include "sim/surface/surfaces.h"

#include <omp.h>
#include <stdlib.h>

static Status check_scene(spume_simulation *handle, Check *check, const char *picture,
                          json_t **warnings) {
    Report *report = &handle->report;
    Transcript transcript;
    transcript_begin(&transcript, report, warnings);
    const int threads = handle_lend_threads(handle);
    const Status status = check_make(check, &handle->scene, handle->machine, report);
    omp_set_num_threads(threads);
    transcript_end(&transcript);
    TRY(status);
    if (picture)
        TRY(picture_write(&check->survey, picture, report));
    return json_to_text(&handle->given_check, findings_json(&check->survey, *warnings, picture),
                        report);
}

spume_status spume_check(spume_simulation *handle, const char *picture, const char **json) {
    if (json)
        *json = NULL;
    if (handle_require_scene(handle) != STATUS_OK)
        return SPUME_BAD_INPUT;
    if (!json)
        return (spume_status)fail(&handle->report, STATUS_INPUT, "the text to fill is NULL");
    free(handle->given_check);
    handle->given_check = NULL;
    Check check = {0};
    json_t *warnings = json_copy(handle->scene_warnings);
    const Status status = check_scene(handle, &check, picture, &warnings);
    json_decref(warnings);
    check_free(&check);
    *json = handle->given_check;
    return (spume_status)status;
}

static Status draw(spume_simulation *handle, const char *path, const char *const *options) {
    OptionWords words;
    RenderOptions render;
    TRY(handle_require_scene(handle));
    TRY(words_parse(&words, options, FOR_DRAW, &handle->report));
    words.out = path;
    TRY(words_take_render(&render, &words, &handle->report));
    TRY((Status)spume_start(handle));
    render.kind = RENDER_STILLS;
    return render_state(&handle->simulation, &render, &handle->report);
}

spume_status spume_draw(spume_simulation *handle, const char *path, const char *const *options) {
    return (spume_status)draw(handle, path, options);
}

static Status begin(spume_simulation *handle, const char *folder, const char **written) {
    if (written)
        *written = NULL;
    if (!handle)
        return STATUS_INPUT;
    return folder ? STATUS_OK : fail(&handle->report, STATUS_INPUT, "the run's folder is NULL");
}

static Status render(spume_simulation *handle, const char *folder, const char *const *options,
                     const char **written) {
    OptionWords words;
    RenderOptions chosen;
    TRY(begin(handle, folder, written));
    TRY(words_parse(&words, options, FOR_RENDER, &handle->report));
    TRY(words_take_render(&chosen, &words, &handle->report));
    TRY(render_folder(folder, &chosen, handle->given_picture, &handle->report));
    if (written)
        *written = handle->given_picture;
    return STATUS_OK;
}

spume_status spume_render(spume_simulation *handle, const char *folder, const char *const *options,
                          const char **written) {
    return (spume_status)render(handle, folder, options, written);
}

static Status make_surfaces(spume_simulation *handle, const char *folder,
                            const char *const *options, const char **written) {
    OptionWords words;
    SurfacesMade made;
    TRY(begin(handle, folder, written));
    TRY(words_parse(&words, options, FOR_SURFACE, &handle->report));
    const int threads = handle_lend_threads(handle);
    const Status status = surfaces_make(folder, &words, &made, &handle->report);
    omp_set_num_threads(threads);
    TRY(status);
    TRY(path_copy(handle->given_surfaces, made.series, &handle->report));
    if (written)
        *written = handle->given_surfaces;
    return STATUS_OK;
}

spume_status spume_surface(spume_simulation *handle, const char *folder, const char *const *options,
                           const char **written) {
    return (spume_status)make_surfaces(handle, folder, options, written);
}
