// A hinge's or a slider's motion, and the power of its motor or its damper.
#include "sim/probes/method.h"

static void read_joint(const Measured *measured, double *values) {
    const bool slides = measured->scene->joints[measured->probe->joint].type == JOINT_SLIDER;
    const double unit = slides ? 1 : 180 / PI;
    values[0] = unit * measured->joint->position;
    values[1] = unit * measured->joint->speed;
    values[2] = measured->joint->power;
}

const ProbeMethod joint_probe = {"joint",
                                 "",
                                 "",
                                 .planar_columns = {".position", ".speed", ".power"},
                                 .columns = {".position", ".speed", ".power"},
                                 .read = read_joint};
