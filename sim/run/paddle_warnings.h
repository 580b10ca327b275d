// What a run finds wrong with its wave paddles as it goes on.
#ifndef SPUME_SIM_RUN_PADDLE_WARNINGS_H
#define SPUME_SIM_RUN_PADDLE_WARNINGS_H

#include "sim/run/warnings.h"

void warn_of_paddles(Warned *warned, const Scene *scene, const Engine *engine, double time,
                     Report *report);

#endif
