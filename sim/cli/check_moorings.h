// What spume check tells of floating bodies and lines.
#ifndef SPUME_SIM_CLI_CHECK_MOORINGS_H
#define SPUME_SIM_CLI_CHECK_MOORINGS_H

#include "output/json.h"
#include "sim/check/survey.h"

// Both do nothing for a part that does not float.
void print_floating(const Survey *survey, int part);
void floating_put(json_t **object, const Survey *survey, int part);

void print_lines(const Survey *survey);
json_t *lines_json(const Survey *survey);

#endif
