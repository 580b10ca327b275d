// Formulas in x, y, z or t, compiled to a small bytecode that both back ends run.
#ifndef SPUME_BASE_FORMULA_H
#define SPUME_BASE_FORMULA_H

#include "base/status.h"
#include "base/vector.h"

enum { FORMULA_MAX_CODE = 256, FORMULA_MAX_CONSTANTS = 96 };

// Holds no pointer, so it is copied to a device as it is. A zeroed one is absent, and gives 0.
typedef struct {
    uint32_t length;
    uint8_t code[FORMULA_MAX_CODE];
    double constants[FORMULA_MAX_CONSTANTS];
} Formula;

SHARED double formula_evaluate(const Formula *formula, Vec3 at, double time);

#endif
