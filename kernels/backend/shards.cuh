// The GPU's stages take minutes to compile. So stages_cuda.cu is compiled SPUME_SHARDS times side
// by side, each time for the stages whose number leaves the remainder SPUME_SHARD.
#ifndef SPUME_KERNELS_BACKEND_SHARDS_CUH
#define SPUME_KERNELS_BACKEND_SHARDS_CUH

#include "kernels/backend/driver.h"

using Launcher = Status (*)(const State *, StageRun, Report *);

template <typename Real, int SHARD>
Status run_in_shard(const State *state, StageRun launch, Report *report);

#endif
