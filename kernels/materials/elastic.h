// Hooke's law, in rate form: the elastic trial is the answer.
#ifndef SPUME_KERNELS_MATERIALS_ELASTIC_H
#define SPUME_KERNELS_MATERIALS_ELASTIC_H

#include "kernels/materials/point.h"

#define elastic_KEYS(KEY, RULE)
NUMBER_KEYS(elastic);

HOT void elastic_respond(const double *constants, MaterialPoint *point) {
    (void)constants, (void)point;
}

#endif
