// The moment about a point of the force on a body, a wall or a grip.
#include "sim/probes/method.h"

static void read_moment(const Measured *measured, double *values) {
    const Vec3 about = pose_apply(&measured->pose, measured->probe->at);
    const Vec3 arm = vec3_sub(measured->engine->model.origin, about);
    const Vec3 moment = vec3_add(measured->torque, vec3_cross(arm, measured->force));
    if (measured->scene->dimensions == 3)
        put_components(measured, values, moment);
    else
        values[0] = moment.z;
}

const ProbeMethod moment_probe = {
    "moment",           "N m", "N m/m", .planar_columns = {""}, .columns = {".x", ".y", ".z"},
    .read = read_moment};
