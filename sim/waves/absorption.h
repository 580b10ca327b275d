// The design of the filter with which a paddle absorbs, in the units of theory.h.
#ifndef SPUME_SIM_WAVES_ABSORPTION_H
#define SPUME_SIM_WAVES_ABSORPTION_H

#include "kernels/data/paddle.h"
#include "sim/waves/theory.h"

// The gauge's length, for waves about the frequency `peak`.
double absorption_strip(double peak, double spacing);
PaddleFilter absorption_filter(PaddleForm form, double strip, double peak);
// The share of a wave's height that the paddle sends back, by linear theory.
double absorption_reflection(const PaddleFilter *filter, PaddleForm form, double strip,
                             double frequency);

#endif
