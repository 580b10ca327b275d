// What makes a [wall] a wave paddle.
#ifndef SPUME_SIM_SCENE_SECTIONS_PADDLE_H
#define SPUME_SIM_SCENE_SECTIONS_PADDLE_H

#include "sim/scene/sections/common.h"

typedef enum { WAVE_REGULAR, WAVE_IRREGULAR, WAVE_SOLITARY, WAVE_FOCUSED } WaveKind;

typedef struct {
    int wave;      // a WaveKind
    double height; // m; 0 if it only absorbs, or is no paddle
    double period; // s; 0 for a solitary wave
    double gamma, seed;
    double focus[2], focus_time;
    int focus_count; // of coordinates: one lies along the waves, and two are x and y
    bool is_flap, absorbs;
} ScenePaddle;

static inline bool is_paddle(const ScenePaddle *paddle) {
    return paddle->height > 0 || paddle->absorbs;
}

// A first-order piston's displacement. Its stroke, from end to end, builds up over a period.
Status piston_formula(Formula *formula, double stroke, double period, Report *report);

#endif
