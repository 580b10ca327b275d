// What a survey has found, as JSON; and the figures that its text shares with that.
#ifndef SPUME_SIM_CHECK_FINDINGS_H
#define SPUME_SIM_CHECK_FINDINGS_H

#include "output/json.h"
#include "sim/check/survey.h"

// `picture` may be NULL.
json_t *findings_json(const Survey *survey, json_t *warnings, const char *picture);

bool is_opening(const Scene *scene, int part);
// Of opening k.
double open_area(const Setup *setup, int k);
double particles_entering(const Setup *setup, int k);
const char *motion_name(int motion, int dimensions);
// Of line l.
double length_on_bed(const Survey *survey, int l);

#endif
