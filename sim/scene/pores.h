// The rules that join the keys of pores.
#ifndef SPUME_SIM_SCENE_PORES_H
#define SPUME_SIM_SCENE_PORES_H

#include "sim/scene/keys.h"

Status pores_check(const Reading *reading, const Section *section, const ScenePores *pores);

// Gives a soil its `pores`, from its model's keys.
Status pores_complete_soil(const Reading *reading, const Section *section, SceneMaterial *material);

#endif
