#include "sim/scene/sections/paddle_keys.h"

#include "output/number.h"
#include "sim/input/numbers.h"
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/settings.h"

#include <stdio.h>
#include <string.h>

static const Words waves = {LIST("regular", "irregular", "solitary", "focused")};
static const Words paddles = {LIST("piston", "flap")};
static const Range gammas = {1, 20, false, false, "from 1 to 20"};
static const Range seeds = {0, UINT32_MAX, false, false, "from 0 to 4294967295"};

// clang-format off
const Key paddle_keys[] = {
    {"wave_height", VALUE_NUMBER, AT(wall.paddle.height), AS_LENGTH, &not_negative,
     .meaning = "makes it a paddle, for waves of this height from trough to crest; Hm0 if they are irregular; with 0 it only absorbs"},
    {"wave_period", VALUE_NUMBER, AT(wall.paddle.period), AS_TIME, &positive,
     .meaning = "of those waves, or of their spectrum's peak; a solitary wave has none"},
    {"wave", VALUE_CHOICE, AT(wall.paddle.wave), .words = &waves,
     .meaning = "irregular and focused waves have the JONSWAP spectrum"},
    {"wave_gamma", VALUE_NUMBER, AT(wall.paddle.gamma), AS_NUMBER, &gammas, .fallback = "3.3",
     .meaning = "that spectrum's peak enhancement; 1 gives Pierson and Moskowitz's"},
    {"wave_seed", VALUE_NUMBER, AT(wall.paddle.seed), AS_NUMBER, &seeds, .fallback = "1",
     .meaning = "a whole number; each gives another irregular sea of the same spectrum"},
    {"wave_focus", VALUE_TEXT,
     .meaning = "where and when a focused wave peaks, such as 6 m 12 s; the place is a coordinate along the waves, or x y in 3-D"},
    {"paddle", VALUE_SWITCH, AT(wall.paddle.is_flap), .words = &paddles,
     .meaning = "a piston slides; a flap turns about the foot of its face"},
    {"absorb", VALUE_SWITCH, AT(wall.paddle.absorbs),
     .meaning = "yes lets the paddle absorb the waves that come back to it"},
    {0},
};
// clang-format on

ScenePaddle paddle_defaults(void) {
    return (ScenePaddle){.gamma = 3.3, .seed = 1};
}

const Entry *paddle_entry(const Section *section) {
    for (const Key *key = paddle_keys; key->name; key++)
        if (section_entry(section, key->name))
            return section_entry(section, key->name);
    return NULL;
}

Status piston_formula(Formula *formula, double stroke, double period, Report *report) {
    char text[2 * NUMBER_SIZE + NUMBER_SIZE + 64], length[NUMBER_SIZE], rate[NUMBER_SIZE];
    number_from_double(rate, 2 * PI / period);
    (void)snprintf(text, sizeof text, "%s * sin(min(%s * t / 4, pi / 2))^2 * sin(%s * t)",
                   number_from_double(length, stroke / 2), rate, rate);
    return formula_compile(formula, text, FORMULA_IN_TIME, report);
}

static Status check_kind(const Section *section, const ScenePaddle *paddle, Report *report) {
    const bool has_spectrum = paddle->wave == WAVE_IRREGULAR || paddle->wave == WAVE_FOCUSED;
    const struct {
        const char *key, *kinds;
        bool applies;
    } rules[] = {{"wave_focus", "focused", paddle->wave == WAVE_FOCUSED},
                 {"wave_seed", "irregular", paddle->wave == WAVE_IRREGULAR},
                 {"wave_gamma", "irregular or focused", has_spectrum},
                 {"wave_period", "", paddle->wave != WAVE_SOLITARY}};
    FOR_EACH (rule, rules, COUNT_OF(rules)) {
        const Entry *entry = section_entry(section, rule->key);
        if (!entry || rule->applies)
            continue;
        return section_entry(section, "wave")
                   ? fail_at(report, entry->origin,
                             "'%s' does not apply to wave = %s; leave it out", rule->key,
                             waves.available[paddle->wave])
                   : fail_at(report, entry->origin, "'%s' needs wave = %s", rule->key, rule->kinds);
    }
    if (paddle->seed != floor(paddle->seed))
        return fail_at(report, section_origin(section, "wave_seed"),
                       "'wave_seed' must be a whole number, such as 7");
    return STATUS_OK;
}

// Where the last number of a value begins.
static const char *last_number(const char *text) {
    const char *last = text;
    for (const char *at = text; *at; at++)
        if (strchr(" \t,", *at) && at[1] && strchr("0123456789+-.", at[1]) &&
            (*at != ',' || !strpbrk(text, " \t")))
            last = at + 1;
    return last;
}

static Status read_focus(const Reading *reading, const Section *section, ScenePaddle *paddle) {
    const Entry *entry = section_entry(section, "wave_focus");
    if (!entry)
        return fail_at(reading->report, section_origin(section, "wave"),
                       "a focused wave needs 'wave_focus', its place and time, such as 6 m 12 s");
    const char *time = last_number(entry->value);
    int length = (int)(time - entry->value);
    while (length > 0 && strchr(" \t,", entry->value[length - 1]))
        length--;
    char place[256], numbers[3][NUMBER_SIZE];
    const Wanted lengths = {AS_LENGTH, 1, (size_t)reading->dimensions - 1, 1};
    size_t places = 0, times = 0;
    Report why = {0};
    if (snprintf(place, sizeof place, "%.*s", length, entry->value) >= (int)sizeof place ||
        length == 0 || numbers_read(place, lengths, paddle->focus, &places, &why) != STATUS_OK ||
        numbers_read(time, (Wanted){AS_TIME, 1, 1, 1}, &paddle->focus_time, &times, &why) !=
            STATUS_OK ||
        !wanted_allows(lengths, places) || times != 1 || !(paddle->focus_time > 0))
        return fail_at(
            reading->report, entry->origin,
            "wave_focus = %.60s: expected a place and a time above 0, such as 6 m 12 s%s%s",
            entry->value, *why.message ? "; " : "", why.message);
    paddle->focus_count = (int)places;
    (void)snprintf(place, sizeof place, "%s%s%s %s",
                   number_from_double(numbers[0], paddle->focus[0]), places > 1 ? " " : "",
                   places > 1 ? number_from_double(numbers[1], paddle->focus[1]) : "",
                   number_from_double(numbers[2], paddle->focus_time));
    return settings_add_line(reading, section, "wave_focus", place);
}

Status paddle_complete(const Reading *reading, const Section *section, ScenePaddle *paddle,
                       Motion *motion) {
    const Entry *first = paddle_entry(section);
    Report *report = reading->report;
    if (!first)
        return STATUS_OK;
    if (motion->moves)
        return fail_at(
            report, first->origin,
            "a paddle's motion follows from its waves; leave out either those or its own motion");
    TRY(check_kind(section, paddle, report));
    const bool is_solitary = paddle->wave == WAVE_SOLITARY;
    if (!section_entry(section, "wave_height") || (paddle->period == 0 && !is_solitary))
        return fail_at(report, first->origin,
                       is_solitary ? "a solitary wave needs 'wave_height'"
                                   : "a paddle needs both 'wave_height' and 'wave_period'");
    if (paddle->height == 0 && !(paddle->absorbs && paddle->wave == WAVE_REGULAR))
        return fail_at(report, section_origin(section, "wave_height"),
                       "a 'wave_height' of 0 is for a paddle of regular waves that only absorbs; "
                       "give a height above 0");
    if (paddle->wave == WAVE_FOCUSED)
        TRY(read_focus(reading, section, paddle));
    // Until the set-up finds its stroke, this tells it from the walls that move otherwise.
    motion->moves = true;
    if (piston_formula(&motion->formula[MOTION_X], paddle->height, is_solitary ? 1 : paddle->period,
                       report) != STATUS_OK)
        return fail_at(report, first->origin,
                       "no paddle can make these waves; check 'wave_height' and 'wave_period'");
    return STATUS_OK;
}
