// What `check` tells of a paddle.
#include "sim/waves/absorption.h"
#include "sim/waves/wavemaker.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 5, 6))) static PaddleFact *
put(PaddleFact *fact, const char *name, double value, const char *unit, const char *reason, ...) {
    *fact = (PaddleFact){name, value, unit, ""};
    va_list arguments;
    va_start(arguments, reason);
    (void)vsnprintf(fact->reason, sizeof fact->reason, reason, arguments);
    va_end(arguments);
    return fact + 1;
}

static PaddleFact *put_spectrum(PaddleFact *fact, const Wavemaker *maker) {
    const Sea *sea = &maker->sea;
    const double turn = 2 * PI * maker->units.time;
    double inverse = 0, zeroth = 0, second = 0;
    FOR_EACH (wave, sea->components, sea->count) {
        const double variance = wave->amplitude * wave->amplitude;
        inverse += variance / wave->frequency, zeroth += variance;
        second += variance * wave->frequency * wave->frequency;
    }
    return put(
        fact, "mean_period", turn * sqrt(zeroth / second), "s",
        "between waves, and Tm-1,0 is %.4g s; %d components from %.3g to %.3g s, which never "
        "repeat",
        turn * inverse / zeroth, sea->count, turn / sea->components[sea->count - 1].frequency,
        turn / sea->components[0].frequency);
}

static PaddleFact *put_sea(PaddleFact *fact, const Wavemaker *maker) {
    const Sea *sea = &maker->sea;
    const WaveUnits units = maker->units;
    const double speed = units.length / units.time;
    if (sea->kind == WAVE_SOLITARY)
        return put(fact, "crest_time", sea->end / 2 * units.time, "s",
                   "when the crest leaves the middle of the stroke, at %.4g m/s",
                   solitary_speed(sea->height) * speed);
    if (sea->kind == WAVE_FOCUSED)
        return put(fact, "crest", sea->crest * units.length, "m",
                   "over the still level by linear theory, %.4g m from the face at t = %.4g s; the "
                   "paddle works from %.3g to %.3g s",
                   sea->focus_distance * units.length, sea->focus_time * units.time,
                   sea->start * units.time, sea->end * units.time);
    fact = put(fact, "group_speed", group_speed(sea->peak) * speed, "m/s",
               "so the waves cross the %.4g m of fluid in %.3g s", maker->around.fluid_ahead,
               maker->around.fluid_ahead / (group_speed(sea->peak) * speed));
    return sea->kind == WAVE_IRREGULAR ? put_spectrum(fact, maker) : fact;
}

static double reflected_percent(const Wavemaker *maker, double ratio) {
    return 100 * absorption_reflection(&maker->filter, maker->form, maker->strip,
                                       ratio * maker->sea.peak);
}

size_t wavemaker_facts(const Wavemaker *maker, PaddleFact facts[MOST_PADDLE_FACTS]) {
    const Stroke *stroke = &maker->stroke;
    const PaddleSite *site = &maker->site;
    if (maker->sea.peak == 0)
        return 0;
    PaddleFact *fact =
        put(facts, "stroke", stroke->ahead + stroke->behind, "m",
            "by %s theory, for waves %.4g m long in %.4g m of fluid; at the still level it goes "
            "%.3g m ahead and %.3g m back",
            maker->sea.kind == WAVE_SOLITARY ? "Goring's" : "second-order", wavemaker_length(maker),
            site->depth, stroke->ahead, stroke->behind);
    if (site->is_flap)
        fact =
            put(fact, "angle",
                atan(fmax(stroke->ahead, stroke->behind) / (site->depth - site->hinge)) * 180 / PI,
                "deg", "the most that it leans, about a hinge %.4g m over the bed", site->hinge);
    fact = put_sea(fact, maker);
    if (maker->strip > 0)
        fact = put(fact, "reflection", reflected_percent(maker, 1), "%",
                   "in theory; %.0f%% at twice the period and %.0f%% at half of it. Its gauge is "
                   "the %.3g m of fluid before it",
                   reflected_percent(maker, 0.5), reflected_percent(maker, 2),
                   maker->strip * site->depth);
    return (size_t)(fact - facts);
}
