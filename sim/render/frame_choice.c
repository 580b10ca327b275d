#include "sim/render/frame_choice.h"

#include "base/memory.h"

static size_t nearest_frame(const Recording *recording, double time) {
    const Frame *frames = recording->frames;
    size_t k = 0;
    while (k + 1 < recording->frame_count && (frames[k].time + frames[k + 1].time) / 2 < time)
        k++;
    return k;
}

static Status check_times(const Recording *recording, const FrameChoice *choice, Report *report) {
    const double first = recording->frames[0].time;
    const double last = recording->frames[recording->frame_count - 1].time;
    const double slack = fmax(0.5 * (last - first) / (double)recording->frame_count, 1e-3 * last);
    const double early = choice->first_time, late = choice->last_time;
    if ((isfinite(early) && early > last + slack) || (isfinite(late) && late < first - slack))
        return fail(report, STATUS_INPUT, "there is no frame at t = %g s; they go from %g to %g s",
                    early > last ? early : late, first, last);
    return STATUS_OK;
}

Status frames_choose(size_t **chosen, size_t *count, const Recording *recording,
                     const FrameChoice *choice, Report *report) {
    if (!(choice->first_time <= choice->last_time) || choice->first_frame > choice->last_frame)
        return fail(report, STATUS_INPUT, "the first time or frame comes after the last");
    if (choice->every < 1)
        return fail(report, STATUS_INPUT, "the stride between frames is at least 1");
    if (recording->frame_count == 0)
        return fail(
            report, STATUS_INPUT,
            "%s holds no frames; give the output folder of a run whose interval is not none",
            recording->folder);
    TRY(check_times(recording, choice, report));
    TRY(NEW(*chosen, recording->frame_count, report));
    const size_t last = nearest_frame(recording, choice->last_time);
    size_t passed = *count = 0;
    for (size_t k = nearest_frame(recording, choice->first_time); k <= last; k++) {
        const long number = recording->frames[k].number;
        if (number >= choice->first_frame &&
            (choice->last_frame == NONE || number <= choice->last_frame) &&
            passed++ % (size_t)choice->every == 0)
            (*chosen)[(*count)++] = k;
    }
    if (*count == 0)
        return fail(report, STATUS_INPUT, "there is no frame %ld; they go from %ld to %ld",
                    choice->first_frame, recording->frames[0].number,
                    recording->frames[recording->frame_count - 1].number);
    return STATUS_OK;
}
