// [joint]
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/signals.h"
#include "sim/scene/solids.h"

enum {
    HINGE = BIT(JOINT_HINGE),
    SLIDER = BIT(JOINT_SLIDER),
    BALL = BIT(JOINT_BALL),
    FIXED = BIT(JOINT_FIXED)
};

static const Words types = {LIST("hinge", "slider", "ball", "fixed")};

// clang-format off
static const Key keys[] = {
    {"type", VALUE_CHOICE, AT(variant), .words = &types, .example = "hinge", .selects = true,
     .meaning = "what it leaves free: one turn, one shift, all turns, or nothing"},
    {"of", VALUE_BODY, AT(joint.bodies[0]), .example = "THE NAME OF A RIGID [body]",
     .meaning = "the rigid body that it holds"},
    {"to", VALUE_HOLDER, AT(joint.bodies[1]), .fallback = "ground",
     .meaning = "the rigid body that it holds that one to"},
    {"at", VALUE_VECTOR, AT(joint.at), AS_LENGTH, .example = "A POINT", .variants = HINGE | BALL,
     .meaning = "the point that it turns about, at the start"},
    {"at", VALUE_VECTOR, AT(joint.at), AS_LENGTH, .fallback = "the centre of mass of 'of'", .variants = SLIDER | FIXED,
     .meaning = "where it is at the start"},
    {"axis", VALUE_DIRECTION, AT(joint.axis), .example = "0 1 0", .variants = HINGE, .needs_3d = true,
     .meaning = "that it turns about; positive turns are right-handed, or in 2-D anticlockwise"},
    {"axis", VALUE_DIRECTION, AT(joint.axis), .example = "A DIRECTION", .variants = SLIDER,
     .meaning = "that it slides along"},
    {"stiffness", VALUE_NUMBER, AT(joint.stiffness), AS_TURNING_STIFFNESS, &not_negative, .fallback = "0", .variants = HINGE,
     .meaning = "of a spring that is slack at the start"},
    {"stiffness", VALUE_NUMBER, AT(joint.stiffness), AS_STIFFNESS, &not_negative, .fallback = "0", .variants = SLIDER,
     .meaning = "likewise"},
    {"damping", VALUE_NUMBER, AT(joint.damping), AS_TURNING_DAMPING, &not_negative, .fallback = "0", .variants = HINGE,
     .meaning = "of a linear damper"},
    {"damping", VALUE_NUMBER, AT(joint.damping), AS_DAMPING, &not_negative, .fallback = "0", .variants = SLIDER,
     .meaning = "likewise"},
    {"limits", VALUE_SPAN, AT(joint.limits), AS_ANGLE, .variants = HINGE,
     .meaning = "where it is stopped, low and high, counted from the start"},
    {"limits", VALUE_SPAN, AT(joint.limits), AS_LENGTH, .variants = SLIDER,
     .meaning = "likewise"},
    {"speed", VALUE_SIGNAL, AT(joint.speed), AS_TURNING, .variants = HINGE,
     .meaning = "at which a motor drives it, with whatever force that takes"},
    {"speed", VALUE_SIGNAL, AT(joint.speed), AS_SPEED, .variants = SLIDER,
     .meaning = "likewise"},
    {"collide", VALUE_SWITCH, AT(joint.collides),
     .meaning = "whether its two bodies can touch each other"},
    {0},
};
// clang-format on

static void set_defaults(const Reading *reading, SectionValues *values) {
    (void)reading;
    SceneJoint *joint = &values->joint;
    joint->bodies[1] = NONE;
    joint->axis = vec3(0, 0, 1);
    joint->limits[0] = -INFINITY, joint->limits[1] = INFINITY;
}

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    if (values->joint.bodies[0] == values->joint.bodies[1])
        return fail_at(reading->report, section_origin(section, "to"),
                       "'to' names the other body; leave it out for the ground");
    if (values->joint.limits[0] > 0 || values->joint.limits[1] < 0)
        return fail_at(reading->report, section_origin(section, "limits"),
                       "the limits count from where the joint starts, so 0 must lie between them");
    SceneJoint *joint = &scene->joints[section->position];
    *joint = values->joint;
    joint->type = (JointType)values->variant;
    joint->has_point = section_entry(section, "at") != NULL;
    return signal_complete(reading, section, key_find(SECTION_JOINT, "speed", values->variant),
                           &joint->speed);
}

static Status link_to_others(const Reading *reading, const Section *section, Scene *scene) {
    const SceneJoint *joint = &scene->joints[section->position];
    if (!*joint->name)
        return STATUS_OK;
    TRY(require_rigid(reading, section, scene, "of", joint->bodies[0]));
    return require_rigid(reading, section, scene, "to", joint->bodies[1]);
}

static void release(Scene *scene, int position) {
    signals_free(&scene->joints[position].speed, 1);
}

const SectionType joint_section = {.keys = KEY_TABLES(keys),
                                   .set_defaults = set_defaults,
                                   .add = add,
                                   .link = link_to_others,
                                   .release = release};
