#include "sim/render/render.h"

#include "base/memory.h"
#include "output/video.h"
#include "sim/render/picture_file.h"
#include "sim/render/sheet.h"

#include <string.h>
#include <strings.h>

// Reading every frame twice would double the time of a long animation.
enum { MOST_SURVEYED = 16 };

typedef struct {
    const RenderOptions *options;
    bool is_preview; // whose folder is not made again if it has gone
    Recording recording;
    size_t *chosen, count; // places among the recording's frames
    Sheet sheet;
    Animation animation;
    Video video;
} Job;

RenderOptions render_defaults(void) {
    return (RenderOptions){.low = NAN,
                           .high = NAN,
                           .frames = EVERY_FRAME,
                           .moments = 4,
                           .rate = 20,
                           .width = 1200,
                           .slice_axis = NONE};
}

static bool is_size(int pixels) {
    return pixels >= LEAST_PIXELS && pixels <= MOST_PIXELS;
}

static const char *mistake_in(const RenderOptions *options) {
    const Vec3 size = box_size(options->box);
    if (options->kind > RENDER_ANIMATION)
        return "the kind of picture is an overview, stills or an animation";
    if (!is_size(options->width) || (options->height && !is_size(options->height)))
        return "a picture's size is from 320 to 6000 pixels each way";
    if (!(isnan(options->low) && isnan(options->high)) &&
        !(options->low < options->high && isfinite(options->high - options->low)))
        return "a range goes from a lower number to a higher one";
    if (options->moments < 1 || options->moments > MOST_MOMENTS)
        return "an overview has from 1 to 24 moments";
    if (!(options->rate >= 0.1 && options->rate <= 100))
        return "an animation's rate is from 0.1 to 100 frames a second";
    if (options->stretch != 0 && !(options->stretch >= 1 && options->stretch <= MOST_STRETCH))
        return "a stretch is from 1 to 100";
    if (options->slice_axis < NONE || options->slice_axis > 2)
        return "a slice is across x, y or z";
    if (options->box_dimensions && !(size.x > 0 && size.y > 0 && vec3_length(size) < 1e30 &&
                                     (size.z > 0 || options->box_dimensions == 2)))
        return "a box is its low corner and then its high one";
    return NULL;
}

// Keeps so many, evenly spread, and always the last.
static size_t spread(size_t *kept, size_t most, const size_t *all, size_t count) {
    most = most < count ? most : count;
    for (size_t k = 0; k < most; k++)
        kept[k] = all[most > 1 ? (k * (count - 1) + (most - 1) / 2) / (most - 1) : count - 1];
    return most;
}

static Status choose_frames(Job *job, Report *report) {
    const RenderOptions *options = job->options;
    TRY(frames_choose(&job->chosen, &job->count, &job->recording, &options->frames, report));
    if (options->kind == RENDER_OVERVIEW)
        job->count = spread(job->chosen, (size_t)options->moments, job->chosen, job->count);
    return STATUS_OK;
}

// Backwards, which leaves the first frame loaded for drawing.
static Status survey(Job *job, Report *report) {
    const RenderOptions *options = job->options;
    Recording *recording = &job->recording;
    Sheet *sheet = &job->sheet;
    size_t frames[MOST_MOMENTS];
    const size_t count =
        spread(frames, options->kind == RENDER_OVERVIEW ? MOST_MOMENTS : MOST_SURVEYED, job->chosen,
               job->count);
    for (size_t k = count; k-- > 0;) {
        TRY(recording_load(recording, &recording->frames[frames[k]], report));
        if (k + 1 == count) {
            TRY(colouring_choose(&sheet->colouring, recording, options->field, report));
            TRY(framing_begin(&sheet->framing, recording, options, report));
        }
        // A wreck's values would leave the other frames in one colour.
        const bool wreck = count > 2 && frames[k] + 1 == recording->frame_count &&
                           strcmp(recording->description.status, "unstable") == 0;
        TRY(colouring_survey(&sheet->colouring, recording, report));
        if (wreck)
            colouring_forget_spans(&sheet->colouring);
        TRY(framing_survey(&sheet->framing, recording, report));
    }
    colouring_settle(&sheet->colouring, (Interval){options->low, options->high});
    return framing_settle(&sheet->framing, recording, options, report);
}

bool names_a_picture(const char *out) {
    const char *dot = out ? strrchr(out, '.') : NULL;
    return dot && (strcasecmp(dot, ".png") == 0 || strcasecmp(dot, ".apng") == 0 ||
                   strcasecmp(dot, ".mp4") == 0);
}

static Status check_destination(const Job *job, Report *report) {
    static const char *const formats[] = {".gif", ".jpg", ".jpeg", ".pdf", ".svg", ".webm"};
    const char *out = job->options->out, *dot = out ? strrchr(out, '.') : NULL;
    FOR_EACH (format, formats, dot ? COUNT_OF(formats) : 0)
        if (strcasecmp(dot, *format) == 0)
            return fail(report, STATUS_INPUT,
                        "%s: pictures and animations are PNG, and videos MP4; end the name with "
                        ".png or .mp4",
                        out);
    if (job->options->kind == RENDER_STILLS && job->count > 1 && names_a_picture(out))
        return fail(report, STATUS_INPUT,
                    "%zu stills need a folder, not the file %s; or make them an animation",
                    job->count, out);
    return STATUS_OK;
}

// Makes the folder that they go in.
static Status find_folder(const Job *job, char folder[PATH_SIZE], Report *report) {
    const char *out = job->options->out;
    TRY(out ? path_copy(folder, out, report)
            : path_join(folder, job->recording.folder, "pictures", report));
    if (names_a_picture(out)) {
        char *slash = strrchr(folder, '/');
        *(slash ? slash : folder) = '\0';
    }
    return *folder && !job->is_preview ? folder_make(folder, report) : STATUS_OK;
}

static Status name_file(const Job *job, const char *folder, size_t k, char path[PATH_SIZE],
                        Report *report) {
    const RenderOptions *options = job->options;
    if (names_a_picture(options->out))
        return path_copy(path, options->out, report);
    const char *subject = options->map ? options->map : options->grid;
    char name[256], ending[32] = "map";
    if (options->kind == RENDER_STILLS)
        (void)snprintf(ending, sizeof ending, "%05ld",
                       job->recording.frames[job->chosen[k]].number);
    else if (!options->map)
        (void)snprintf(ending, sizeof ending, "%s",
                       options->kind == RENDER_OVERVIEW ? "overview" : "animation");
    (void)snprintf(name, sizeof name, "%.120s%s%.80s%s%s.%s", subject ? subject : "",
                   subject ? "_" : "", options->field ? options->field : "",
                   options->field ? "_" : "", ending, options->is_video ? "mp4" : "png");
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    return path_join(path, folder, name, report);
}

static Status add_to_animation(Job *job, Report *report) {
    Image image;
    TRY(canvas_image(&job->sheet.canvas, &image, report));
    return job->options->is_video ? video_add(&job->video, &image, report)
                                  : animation_add(&job->animation, &image, report);
}

static Status draw_map(Job *job, char written[PATH_SIZE], Report *report) {
    const RenderOptions *options = job->options;
    Sheet *sheet = &job->sheet;
    char folder[PATH_SIZE];
    TRY(check_destination(job, report));
    TRY(shown_map_read(&sheet->maps, &job->recording, options->map, options->field, report));
    TRY(recording_load_walls(&job->recording, NONE, report));
    TRY(canvas_open_flat(
        &sheet->canvas, options->width,
        shown_maps_fit(&sheet->maps, &job->recording, options->width, options->height), report));
    TRY(shown_maps_draw(&sheet->maps, &job->recording, &sheet->canvas, 0, report));
    TRY(find_folder(job, folder, report));
    TRY(name_file(job, folder, 0, written, report));
    return picture_save(&sheet->canvas, written, report);
}

static Status draw_all(Job *job, char written[PATH_SIZE], Report *report) {
    const RenderOptions *options = job->options;
    Sheet *sheet = &job->sheet;
    sheet->recording = &job->recording;
    if (options->map)
        return draw_map(job, written, report);
    // A surface that is cut would show as an empty shell.
    job->recording.shows_surface = !options->shows_particles && !options->grid &&
                                   options->slice_axis == NONE && options->box_dimensions != 3;
    job->recording.grid = options->grid;
    TRY(choose_frames(job, report));
    TRY(check_destination(job, report));
    TRY(survey(job, report));
    const bool overview = options->kind == RENDER_OVERVIEW;
    if (overview)
        TRY(readings_read(&sheet->readings, job->recording.folder, &job->recording.description,
                          report));
    if (overview)
        TRY(shown_maps_read(&sheet->maps, &job->recording, report));
    TRY(sheet_open(sheet, overview ? job->count : 1, options->width, options->height, report));
    char folder[PATH_SIZE], staged[PATH_SIZE];
    TRY(find_folder(job, folder, report));
    TRY(name_file(job, folder, 0, written, report));
    TRY(picture_stage(written, staged, report));
    if (options->is_video)
        TRY(video_open(&job->video, staged, sheet->canvas.width, sheet->canvas.height,
                       options->rate, report));
    else if (options->kind == RENDER_ANIMATION)
        TRY(animation_open(&job->animation, staged, (uint32_t)job->count, options->rate, report));
    for (size_t k = 0; k < job->count; k += sheet->moments) {
        TRY(sheet_draw(sheet, job->chosen + k, report));
        if (options->kind == RENDER_ANIMATION) {
            TRY(add_to_animation(job, report));
        } else {
            TRY(name_file(job, folder, k, written, report));
            TRY(picture_save(&sheet->canvas, written, report));
        }
    }
    if (options->is_video)
        TRY(video_finish(&job->video, report));
    if (options->kind == RENDER_ANIMATION)
        TRY(picture_publish(written, report));
    return options->kind == RENDER_STILLS && job->count > 1 ? path_copy(written, folder, report)
                                                            : STATUS_OK;
}

// With a simulation, its state stands in where there are no frames, or no folder.
static Status render(const char *folder, Simulation *simulation, const RenderOptions *options,
                     char written[PATH_SIZE], Report *report) {
    Job *job = NULL;
    TRY(NEW(job, 1, report));
    job->options = options;
    job->is_preview = simulation && folder;
    Ranks *ranks = simulation ? simulation->ranks : NULL;
    Status status = STATUS_OK;
    if (folder && ranks_leads(ranks))
        status = recording_open(&job->recording, folder, report);
    if (options->field)
        field_array(job->recording.extra_array, options->field);
    size_t frames = job->recording.frame_count;
    if (status == STATUS_OK)
        status = ranks_broadcast(ranks, &frames, sizeof frames, 0, report);
    const bool captures = simulation && frames == 0;
    if (status == STATUS_OK && captures)
        status = recording_capture(&job->recording, simulation, report);
    if (status == STATUS_OK && ranks_leads(ranks))
        status = draw_all(job, written, report);
    if (status == STATUS_OK && ranks_leads(ranks) && captures)
        status = points_dismiss(ranks, report);
    animation_close(&job->animation);
    video_close(&job->video);
    sheet_close(&job->sheet);
    recording_close(&job->recording);
    free(job->chosen);
    free(job);
    return status;
}

Status render_folder(const char *folder, const RenderOptions *options, char written[PATH_SIZE],
                     Report *report) {
    const char *mistake = mistake_in(options);
    return mistake ? fail(report, STATUS_INPUT, "%s", mistake)
                   : render(folder, NULL, options, written, report);
}

Status render_state(Simulation *simulation, const RenderOptions *options, Report *report) {
    char written[PATH_SIZE];
    const char *mistake = mistake_in(options);
    if (!mistake && (!names_a_picture(options->out) || options->is_video))
        mistake = "a picture's name ends with .png";
    return mistake ? fail(report, STATUS_INPUT, "%s", mistake)
                   : render(NULL, simulation, options, written, report);
}

Status preview_write(Simulation *simulation, const char *folder, const char *path, Report *report) {
    char written[PATH_SIZE];
    RenderOptions options = render_defaults();
    options.out = path;
    return render(folder, simulation, &options, written, report);
}
