#include "sim/render/words.h"

#include "base/decimal.h"
#include "sim/input/text.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    bool takes_value;
    unsigned users;
} WORDS[WORD_COUNT] = {
#define X(name, ...) {__VA_ARGS__},
    OPTION_WORDS(X)
#undef X
};

static Status parse_word(OptionWords *words, const char *text, unsigned user, Report *report) {
    const size_t length = strcspn(text, "=");
    const char *value = text + length + (text[length] != '\0');
    if (length == strlen("out") && strncmp(text, "out", length) == 0 && *value &&
        user != FOR_DRAW) {
        words->out = value;
        return STATUS_OK;
    }
    WordList known = {0};
    for (OptionWord word = 0; word < WORD_COUNT; word++) {
        const char *name = WORDS[word].name + strlen("--");
        if (!(WORDS[word].users & user))
            continue;
        word_list_add(&known, name);
        if (strlen(name) != length || strncmp(name, text, length) != 0)
            continue;
        words->of[word] = value;
        return WORDS[word].takes_value == (*value != '\0')
                   ? STATUS_OK
                   : fail(report, STATUS_INPUT, "%s %s", name,
                          *value ? "takes no value" : "needs a value");
    }
    return fail(report, STATUS_INPUT, "'%s' is no option here; there are %s%s", text, known.text,
                user == FOR_DRAW ? "" : ", out");
}

Status words_parse(OptionWords *words, const char *const *list, unsigned user, Report *report) {
    *words = (OptionWords){0};
    for (; list && *list; list++)
        TRY(parse_word(words, *list, user, report));
    return STATUS_OK;
}

// Gives how many there are, or 0 if the text is anything but at most `most` numbers.
static int scan_numbers(const char *text, const char *separators, double *numbers, int most) {
    for (int count = 0; count < most;) {
        const size_t length = decimal_scan(text, '.', 0, &numbers[count]);
        if (length == 0 || !isfinite(numbers[count++]))
            return 0;
        if (!text[length])
            return count;
        if (!strchr(separators, text[length]))
            return 0;
        text += length + 1;
    }
    return 0;
}

static bool is_whole(double number) {
    return number >= 0 && number <= INT_MAX && number == floor(number);
}

static bool take_whole(int *whole, const char *text) {
    double number = 0;
    const bool good = scan_numbers(text, "", &number, 1) && is_whole(number);
    *whole = good ? (int)number : 0;
    return good;
}

static bool take_frames(FrameChoice *choice, const char *text, bool by_number) {
    if (strcmp(text, "last") == 0)
        choice->first_time = INFINITY;
    if (strcmp(text, "last") == 0 || strcmp(text, "all") == 0)
        return true;
    double ends[2];
    const int count = scan_numbers(text, ":", ends, 2);
    if (count == 0 || (by_number && !(is_whole(ends[0]) && is_whole(ends[count - 1]))))
        return false;
    if (by_number)
        choice->first_frame = (long)ends[0], choice->last_frame = (long)ends[count - 1];
    else
        choice->first_time = ends[0], choice->last_time = ends[count - 1];
    return true;
}

static bool take_range(RenderOptions *render, const char *text) {
    double ends[2] = {0};
    const int count = scan_numbers(text, ":,", ends, 2);
    render->low = ends[0], render->high = ends[1];
    return count == 2;
}

static bool take_size(RenderOptions *render, const char *text) {
    double sides[2] = {0};
    if (!scan_numbers(text, "x", sides, 2) || !is_whole(sides[0]) || !is_whole(sides[1]))
        return false;
    render->width = (int)sides[0], render->height = (int)sides[1];
    return true;
}

static bool take_slice(RenderOptions *render, const char *text) {
    render->slice_axis = *text - 'x';
    return *text >= 'x' && *text <= 'z' && text[1] == '=' &&
           scan_numbers(text + 2, "", &render->slice_at, 1);
}

static bool take_box(RenderOptions *render, const char *text) {
    double n[6] = {0};
    const int count = scan_numbers(text, ",:", n, 6);
    render->box_dimensions = count / 2;
    render->box =
        count == 4 ? (Box){{n[0], n[1], 0}, {n[2], n[3], 0}} : (Box){vec3_at(n), vec3_at(n + 3)};
    return count == 4 || count == 6;
}

// Gives what the option takes, or NULL if it has taken the text.
static const char *take_value(RenderOptions *render, OptionWord word, const char *text) {
    switch (word) {
    case WORD_RANGE:
        return take_range(render, text) ? NULL : "LOW:HIGH, as in 0:2.5";
    case WORD_TIME:
        return take_frames(&render->frames, text, false) ? NULL : "seconds, FROM:TO, last or all";
    case WORD_FRAME:
        return take_frames(&render->frames, text, true) ? NULL
                                                        : "a frame's number, FROM:TO, last or all";
    case WORD_EVERY:
        return take_whole(&render->frames.every, text) ? NULL : "a whole number";
    case WORD_MOMENTS:
        return take_whole(&render->moments, text) ? NULL : "a whole number";
    case WORD_RATE:
        return scan_numbers(text, "", &render->rate, 1) ? NULL : "frames in a second";
    case WORD_SIZE:
        return take_size(render, text) ? NULL : "a width in pixels, or WIDTHxHEIGHT";
    case WORD_STRETCH:
        return scan_numbers(text, "", &render->stretch, 1) && render->stretch != 0
                   ? NULL
                   : "a factor from 1";
    case WORD_SLICE:
        return take_slice(render, text) ? NULL : "an axis and a place, as in y=0.4";
    case WORD_BOX:
        return take_box(render, text) ? NULL : "two corners, as in 0,0:2,1 or 0,0,0:2,1,1";
    default:
        return NULL;
    }
}

static Status take_values(RenderOptions *render, const OptionWords *words, Report *report) {
    *render = render_defaults();
    for (OptionWord word = 0; word < WORD_COUNT; word++) {
        const char *wanted = words->of[word] ? take_value(render, word, words->of[word]) : NULL;
        if (wanted)
            return fail(report, STATUS_INPUT, "%s takes %s, not '%s'", WORDS[word].name, wanted,
                        words->of[word]);
    }
    if (words->of[WORD_TIME] && words->of[WORD_FRAME])
        return fail(report, STATUS_INPUT, "give either --time or --frame, not both");
    return STATUS_OK;
}

Status words_take_frames(FrameChoice *choice, const OptionWords *words, Report *report) {
    RenderOptions render;
    TRY(take_values(&render, words, report));
    *choice = render.frames;
    return STATUS_OK;
}

static Status take_format(RenderOptions *render, const char *format, Report *report) {
    const char *dot = render->out ? strrchr(render->out, '.') : NULL;
    const bool names_video = dot && strcasecmp(dot, ".mp4") == 0;
    render->is_video = format ? strcasecmp(format, "mp4") == 0 : names_video;
    if (format && !render->is_video && strcasecmp(format, "png") != 0)
        return fail(report, STATUS_INPUT, "the format of pictures is png or mp4, not '%s'", format);
    if (names_a_picture(render->out) && render->is_video != names_video)
        return fail(report, STATUS_INPUT, "%s is no name for the format %s", render->out, format);
    return STATUS_OK;
}

static Status check_map(const OptionWords *words, bool is_video, Report *report) {
    for (OptionWord word = 0; word < WORD_COUNT; word++)
        if ((words->of[word] || (word == WORD_ANIMATE && is_video)) && word != WORD_MAP &&
            word != WORD_FIELD && word != WORD_SIZE && word != WORD_FORMAT)
            return fail(report, STATUS_INPUT,
                        "a map is one picture of the whole run, so %s does not apply",
                        WORDS[word].name);
    return STATUS_OK;
}

Status words_take_render(RenderOptions *render, const OptionWords *words, Report *report) {
    const char *const *of = words->of;
    TRY(take_values(render, words, report));
    render->out = words->out;
    render->field = of[WORD_FIELD], render->view = of[WORD_VIEW];
    render->grid = of[WORD_GRID], render->map = of[WORD_MAP];
    render->shows_particles = of[WORD_PARTICLES] != NULL;
    TRY(take_format(render, of[WORD_FORMAT], report));
    if (render->map)
        TRY(check_map(words, render->is_video, report));
    const bool animates = of[WORD_ANIMATE] || render->is_video;
    if (of[WORD_MOMENTS] && animates)
        return fail(report, STATUS_INPUT, "give either --moments or --animate, not both");
    if (of[WORD_RATE] && !animates)
        return fail(report, STATUS_INPUT, "--rate needs --animate");
    if (render->grid && render->shows_particles)
        return fail(report, STATUS_INPUT, "give either --grid or --particles, not both");
    const bool chooses = of[WORD_TIME] || of[WORD_FRAME] || of[WORD_EVERY];
    render->kind = animates                       ? RENDER_ANIMATION
                   : chooses && !of[WORD_MOMENTS] ? RENDER_STILLS
                                                  : RENDER_OVERVIEW;
    return STATUS_OK;
}
