// What can be told of a scene without simulating it.
#ifndef SPUME_SIM_CHECK_SURVEY_H
#define SPUME_SIM_CHECK_SURVEY_H

#include "base/device.h"
#include "sim/geometry/rubble_outline.h"
#include "sim/setup/budget.h"
#include "sim/setup/setup.h"

enum { SURGE, SWAY, HEAVE, ROLL, PITCH, YAW, BODY_MOTIONS };

// Of a rigid body that floats as it is drawn, without its joints. In 2-D it has no sway, roll or
// yaw.
typedef struct {
    double draft;                 // 0 if it does not float
    double rise;                  // from where it starts to that
    double heading;               // radians about z, from the scene's axes to its own
    double metacentric_height[2]; // about x, and about y or in 2-D z
    double periods[BODY_MOTIONS]; // 0 without a force that brings it back
} Floating;

typedef struct {
    const char *name;
    size_t particles;
    double drawn_volume, sampled_volume, mass; // a wall has no mass
    Box bounds;                                // of the particles' centres
    const RigidProperties *rigid;              // or NULL
    Floating floating;
} PartSurvey;

// A value that the scene left to Spume.
typedef struct {
    char key[NAME_SIZE + 40]; // as for --set, if the scene could give it
    double value;
    const char *unit;
    char reason[200];
} Choice;

typedef struct {
    const Scene *scene;
    const Setup *setup;
    PartSurvey *parts;
    int part_count;
    size_t particles, wall_particles;
    Box bounds;
    RubbleOutline rubble;
    Choice *choices;
    size_t choice_count, choice_capacity;

    // Estimates.
    double time_step, steps, frames;
    Demand memory;
    double disk_bytes;
    double cpu_seconds, gpu_seconds; // on the CPU given, and on an H100
} Survey;

// Borrows the scene and the set-up. Whatever this returns, survey_free releases the result.
Status survey_make(Survey *survey, const Scene *scene, const Setup *setup, const Device *cpu,
                   Report *report);
void survey_free(Survey *survey);

// The significant digits that show a place at this distance from the origin to a tenth of a
// spacing.
static inline int survey_digits(const Scene *scene, double distance, int least) {
    return (int)fmin(fmax(ceil(log10(1 + 10 * distance / scene->spacing)), least), 15);
}

// The part of survey_make that finds how the rigid bodies float.
Status survey_floating(Survey *survey, Report *report);
// The part of survey_make that explains the automatic values.
Status survey_choices(Survey *survey, Report *report);

#endif
