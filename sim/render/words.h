// The options of pictures and surfaces as they are typed, on the command line or for the library.
#ifndef SPUME_SIM_RENDER_WORDS_H
#define SPUME_SIM_RENDER_WORDS_H

#include "sim/render/render.h"

enum { FOR_RENDER = 1, FOR_SURFACE = 2, FOR_STUDY = 4, FOR_DRAW = 8 };

// X(name, as an option, whether it takes a value, what takes it)
#define OPTION_WORDS(X)                                                                            \
    X(FIELD, "--field", true, FOR_RENDER | FOR_DRAW)                                               \
    X(VIEW, "--view", true, FOR_RENDER | FOR_DRAW)                                                 \
    X(RANGE, "--range", true, FOR_RENDER | FOR_DRAW)                                               \
    X(TIME, "--time", true, FOR_RENDER | FOR_SURFACE | FOR_STUDY)                                  \
    X(FRAME, "--frame", true, FOR_RENDER | FOR_SURFACE)                                            \
    X(EVERY, "--every", true, FOR_RENDER | FOR_SURFACE)                                            \
    X(MOMENTS, "--moments", true, FOR_RENDER)                                                      \
    X(RATE, "--rate", true, FOR_RENDER)                                                            \
    X(SIZE, "--size", true, FOR_RENDER | FOR_DRAW)                                                 \
    X(STRETCH, "--stretch", true, FOR_RENDER | FOR_DRAW)                                           \
    X(SLICE, "--slice", true, FOR_RENDER | FOR_DRAW)                                               \
    X(BOX, "--box", true, FOR_RENDER | FOR_DRAW)                                                   \
    X(GRID, "--grid", true, FOR_RENDER)                                                            \
    X(MAP, "--map", true, FOR_RENDER)                                                              \
    X(FORMAT, "--format", true, FOR_RENDER | FOR_SURFACE)                                          \
    X(ANIMATE, "--animate", false, FOR_RENDER)                                                     \
    X(PARTICLES, "--particles", false, FOR_RENDER)

typedef enum {
#define X(name, ...) WORD_##name,
    OPTION_WORDS(X)
#undef X
        WORD_COUNT
} OptionWord;

// NULL where not given.
typedef struct {
    const char *of[WORD_COUNT], *out;
} OptionWords;

// From a list such as "field=pressure", "animate", NULL, which they borrow. `user` is a FOR_.
Status words_parse(OptionWords *words, const char *const *list, unsigned user, Report *report);

Status words_take_frames(FrameChoice *choice, const OptionWords *words, Report *report);
Status words_take_render(RenderOptions *render, const OptionWords *words, Report *report);

#endif
