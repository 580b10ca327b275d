// What a column of probes.csv measures.
#ifndef SPUME_SIM_RENDER_COLUMN_KIND_H
#define SPUME_SIM_RENDER_COLUMN_KIND_H

#include "sim/render/description.h"

typedef struct {
    int type;                    // a ProbeType, or NONE
    const char *quantity, *unit; // empty if they are not known
    bool counts_from_start;      // as a place does, whose origin means nothing
} ColumnKind;

ColumnKind column_kind(const Description *description, const char *heading);

#endif
