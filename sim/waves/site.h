// Where a paddle stands and what lies about it, as the particles tell. Only maxima and sums of
// integers are taken, so that any number of ranks finds the same.
#ifndef SPUME_SIM_WAVES_SITE_H
#define SPUME_SIM_WAVES_SITE_H

#include "sim/setup/setup.h"

// By the boxes around the paddle and the fluid alone: `forward` lies along an axis, and only that,
// `up` and `depth` are found.
Status site_guess(PaddleSite *site, const Setup *setup, const Scene *scene, int wall,
                  Report *report);
// Completes the guess.
Status site_survey(PaddleSite *site, Surroundings *around, const Setup *setup, const Scene *scene,
                   int wall, Report *report);
// The sum of weights that a gauge with this strip has in the still fluid.
Status site_still_count(const PaddleSite *site, const Setup *setup, double strip, double *count,
                        Report *report);

#endif
