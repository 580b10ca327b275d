// What a simulation says about itself as it goes on, once each, in a run and in stepping alike.
#ifndef SPUME_SIM_RUN_WARNINGS_H
#define SPUME_SIM_RUN_WARNINGS_H

#include "kernels/solver/engine.h"
#include "sim/scene/scene.h"

// Start from a zeroed one.
typedef struct {
    bool of_loss, of_compression, of_boiling, of_full_vessel, of_tearing, of_runoff;
    bool of_paddle_travel, of_mean_level, of_calm, of_rarefaction, of_axial_jet, of_erosion;
} Warned;

// The totals is that of all bodies, at about `time`.
void warn_once(Warned *warned, const Scene *scene, const Engine *engine, const Totals *totals,
               double time, Report *report);

#endif
