// Which of a run's frames a command takes.
#ifndef SPUME_SIM_RENDER_FRAME_CHOICE_H
#define SPUME_SIM_RENDER_FRAME_CHOICE_H

#include "sim/render/recording.h"

// The frames are those from the nearest to the first time to the nearest to the last.
typedef struct {
    double first_time, last_time; // s; infinite for the ends of the run
    long first_frame, last_frame; // by their numbers instead; NONE if not given
    int every;                    // 2 takes every second frame
} FrameChoice;

#define EVERY_FRAME ((FrameChoice){-INFINITY, INFINITY, NONE, NONE, 1})

// Gives their places in the recording, and fails if there is none. Whatever this returns, the
// caller frees `*chosen`.
Status frames_choose(size_t **chosen, size_t *count, const Recording *recording,
                     const FrameChoice *choice, Report *report);

#endif
