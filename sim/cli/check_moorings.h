// What spume check prints of floating bodies and lines.
#ifndef SPUME_SIM_CLI_CHECK_MOORINGS_H
#define SPUME_SIM_CLI_CHECK_MOORINGS_H

#include "sim/check/findings.h"

// It does nothing for a part that does not float.
void print_floating(const Survey *survey, int part);
void print_lines(const Survey *survey);

#endif
