// Reads a table of two columns: a signal, or a hardening curve.
#ifndef SPUME_SIM_INPUT_CURVE_FILE_H
#define SPUME_SIM_INPUT_CURVE_FILE_H

#include "base/curve.h"
#include "sim/input/layout.h"

// Whatever these return, the caller frees curve->knots.

// Of time and a value. `key` is the scene's, which may also head the second column.
Status signal_read(Polyline *curve, InputFile *file, const char *key, Quantity quantity,
                   Report *report);
// Of plastic strain and true stress.
Status hardening_read(Polyline *curve, InputFile *file, Report *report);

#endif
