// The limits on sets and on the segments of a row, and the groups that have a meaning of their own.
#ifndef SPUME_NEIGHBOR_GROUPS_H
#define SPUME_NEIGHBOR_GROUPS_H

#include "base/portable.h"

enum { MAX_SETS = 4, SEGMENTS = 4 };

// A particle of this group sorts to the end of its set, is in no row and has an empty one.
#define GROUP_ABSENT UINT32_MAX
// The groups from this one on are rigid, and need no neighbours within themselves.
#define FIRST_RIGID_GROUP (1U << 30)

#endif
