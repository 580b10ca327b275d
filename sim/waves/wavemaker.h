// All that the set-up finds out about a wave paddle.
#ifndef SPUME_SIM_WAVES_WAVEMAKER_H
#define SPUME_SIM_WAVES_WAVEMAKER_H

#include "kernels/data/paddle.h"
#include "sim/waves/stroke.h"

// What lies about a paddle at the start. Lengths are in metres from its face.
typedef struct {
    double top;                     // of the paddle, over the bed
    double room_ahead, room_behind; // for the face at the still level
    double level_bed;               // ahead, up to the first wall that stands in the fluid
    double nearest_body;            // ahead
    double fluid_ahead;
    bool has_gap; // beside or under it,
    Vec3 gap;     // as here
} Surroundings;

// A zeroed one, of a wall that is no paddle, has a sea of no frequency.
typedef struct {
    PaddleSite site;
    Surroundings around;
    WaveUnits units;
    PaddleForm form;
    Sea sea;
    Stroke stroke;
    double strip;        // of its gauge, over the depth; 0 unless it absorbs
    PaddleFilter filter; // in the units of theory.h
    bool is_last;        // in the array
} Wavemaker;

// m. A solitary wave's is that over which it stands above 0.7% of its height.
static inline double wavemaker_length(const Wavemaker *maker) {
    const Sea *sea = &maker->sea;
    return maker->units.length * 2 * PI /
           (sea->kind == WAVE_SOLITARY ? solitary_number(sea->height) : wave_number(sea->peak));
}

// What `check` tells of a paddle.
typedef struct {
    const char *name;
    double value;
    const char *unit;
    char reason[200];
} PaddleFact;

enum { MOST_PADDLE_FACTS = 6 };

size_t wavemaker_facts(const Wavemaker *maker, PaddleFact facts[MOST_PADDLE_FACTS]);
// Of where Spume cannot make these waves rightly.
void wavemaker_warn(const Wavemaker *maker, const Scene *scene, int wall, Report *report);
void wavemakers_free(Wavemaker *makers);

#endif
