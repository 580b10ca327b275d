// From a scene to what the solver starts from: its constants and its particles.
#ifndef SPUME_SIM_SETUP_SETUP_H
#define SPUME_SIM_SETUP_SETUP_H

#include "kernels/data/kernel.h"
#include "kernels/data/stability.h"
#include "sim/geometry/sampling.h"
#include "sim/waves/wavemaker.h"

// A constant in this folder that names no source is Spume's own choice, and is not derived.

// In kernel supports. A particle must meet only one image of a neighbour, which takes two, and the
// rest is for the skin of the neighbour lists.
#define SHORTEST_PERIOD 2.6

// How a part came out. This rank's particles of it lie together in their set.
typedef struct {
    size_t first, count, in_all;
    double drawn_volume;     // of its shape, before `where` and overlaps
    double driven_speed;     // that its motion, signals, grips and loads can give it
    Box bounds;              // of its particles' centres, on all ranks
    Box velocities;          // of a body's particles at the start
    double coldest, hottest; // with heat: at the start, or for a wall or an opening in the run
    bool off_lattice;
} PartSample;

// The properties of a rigid body that are reported, as it is placed.
typedef struct {
    double volume, sampled_volume;
    double surface_layer_volume; // of its outermost particles
    Vec3 center;
    Mat3 inertia;        // about that centre
    double cells_volume; // of its particles, as whole cells
    double reach;        // of its particles, from its pivot
    double swing;        // m that its joints let it fall
    double rate; // 1/s: the inverse of the longest step that its lines, joints and bonds allow
} RigidProperties;

// Of the largest body of fluid at the start, or else of the first opening that has a level.
typedef struct {
    double level, density; // minus infinity and 0 without either
    Box bounds;            // of that body
} StillWater;

// What an inlet or an outlet is likely to bring.
typedef struct {
    // While the flow starts.
    double speed, top;                  // the second is the height up to which it is wet
    double low_pressure, high_pressure; // that it is given
    double loss;                        // Pa, to viscosity along the scene
    // In the whole run.
    double volume, peak_flow, highest_level;
    bool is_starved; // at some time it has a flow, and no wet area
} Inflow;

typedef struct {
    Ranks *ranks; // each samples a share of every part, and all find the same constants
    SolverModel model;
    BodyParameters *parts; // the bodies, then the walls
    Formula *temperatures; // for each part, with heat
    Motion *motions;       // their records stay the scene's
    AbsorbingPaddle *paddles;
    RigidBody *rigid_bodies;
    RigidState *rigid_starts;
    Line *lines;
    LineState *line_starts;
    LineNode *line_nodes;
    Joint *joints;
    JointState *joint_starts;
    Mechanism *mechanisms;
    uint32_t *mechanism_members;
    double *joint_contacts;
    Absorber *absorbers;
    RubbleSites rubble;
    MapGrid *maps;
    Signal *signals; // their records stay the scene's
    size_t signal_capacity;
    Grip *grips;
    LoadShare *load_shares;
    Knot *knots;
    Opening *openings;
    OpeningColumn *opening_columns;
    OpeningCell *opening_cells;
    Plane *flow_planes;
    // Ids count through the bodies and then the walls, in the scene's order.
    HostParticles particles;
    size_t in_all[SET_COUNT];

    // What was found on the way.
    PartSample *samples; // for each part
    RigidProperties *rigid_properties;
    Wavemaker *wavemakers; // for each wall
    StillWater water;      // if there are rigid bodies or lines
    Inflow *inflows;       // for each opening
    double *loaded_areas;  // for each load
    Overlap *overlaps;
    size_t overlap_count;
    double expected_speed;            // the fastest that the scene is likely to reach
    double fluid_speed;               // likewise, for what can act on the fluid
    double pushed_speed;              // the part of that which walls, openings and the start impose
    double fluid_depth;               // m, roughly
    double pore_sound;                // m/s that loaded soil needs of the water in it, or 0
    bool has_trapped_gas;             // that something can squeeze from the start
    double hottest, temperature_span; // K, of what it starts with or is given
    double usual_cfl;
    double light_body_factor; // at least 1: by which light bodies shorten the fluid's step
} Setup;

// The scene must outlive the set-up. Whatever this returns, setup_free releases the result.
Status setup_from_scene(Setup *setup, const Scene *scene, Report *report);
// Its two halves. The first is quick: it refuses what the host has no room for.
Status setup_plan(Setup *setup, const Scene *scene, Ranks *ranks, Report *report);
Status setup_sample(Setup *setup, const Scene *scene, Report *report);
void setup_free(Setup *setup);

// At the start, or later.
static inline bool setup_has_fluid(const Setup *setup) {
    return setup->in_all[SET_FLUID] > 0 || setup->model.opening_count > 0;
}

// Of one of this rank's particles of fluid: whether it is air, or as much lighter than the water.
static inline bool setup_is_light(const Setup *setup, size_t i) {
    return setup->parts[host_words(&setup->particles, SET_FLUID, FIELD_PART)[i]].is_light > 0;
}

// m3 of a typical particle that an opening adds.
static inline double setup_inflow_particle(const Setup *setup, uint32_t opening) {
    return particle_volume(&setup->model) *
           volume_around(&setup->model, setup->openings[opening].plane.center);
}

// Whether a joint keeps two parts from touching.
static inline bool setup_are_jointed(const Setup *setup, int first, int second) {
    const size_t row = setup->parts[first].contact_row;
    return row > 0 &&
           setup->joint_contacts[(row - 1) * setup->model.part_count + (size_t)second] == 0;
}

// The time step at the expected speed: by the scene's own cfl and time_step, or by the usual ones.
double setup_step(const Setup *setup, bool usual);

static inline const Motion *setup_wall_motion(const Setup *setup, const Scene *scene, int wall) {
    const int motion = setup->parts[scene->body_count + wall].motion;
    return motion == NONE ? &scene->walls[wall].motion : &setup->motions[motion];
}

// The stages of setup_from_scene, in order.
void setup_solid_part(Setup *setup, const Scene *scene, int body);
void setup_shock_equation(Setup *setup, BodyParameters *part, const SceneMaterial *material);
// Makes one continuum of the bodies that are welded together.
void setup_solid_groups(Setup *setup, const Scene *scene);
Status setup_hardening(Setup *setup, const Scene *scene, Report *report);
// Finds which solids meet their images as other bodies.
void setup_mirrors(Setup *setup, const Scene *scene);
void setup_fluid_parts(Setup *setup, const Scene *scene);
Status setup_pores(Setup *setup, const Scene *scene, Report *report);
// It takes the tables from the sites.
void setup_rubble(Setup *setup, const Scene *scene, Sites *sites);
Status setup_heat_parts(Setup *setup, const Scene *scene, Report *report);
Status setup_maps(Setup *setup, const Scene *scene, Report *report);
void warn_of_scales(const Scene *scene, Report *report);
Status setup_particles(Setup *setup, const Scene *scene, const Sites *sites, Report *report);
Status setup_rigid_body(Setup *setup, const Scene *scene, int body, const BodySites *sites,
                        size_t first_id, Report *report);
Status setup_rigid_kernels(Setup *setup, int body, const BodySites *sites, Report *report);
void setup_curved_surface(Setup *setup, const Scene *scene, int body);
Status setup_openings(Setup *setup, const Scene *scene, const Sites *sites, Report *report);
Status setup_temperatures(Setup *setup, const Scene *scene, Report *report);
Status setup_roughness(Setup *setup, const Scene *scene, Report *report);
Status setup_drives(Setup *setup, const Scene *scene, Report *report);
Status setup_joints(Setup *setup, const Scene *scene, Report *report);
// Its later halves: which joints are solved together, and the velocities that they allow.
Status setup_mechanisms(Setup *setup, Report *report);
Status setup_joint_velocities(Setup *setup, const Scene *scene, Report *report);
Status setup_rigid_bonds(Setup *setup, const Scene *scene, Report *report);
Status setup_inflows(Setup *setup, const Scene *scene, Report *report);
Status setup_lines(Setup *setup, const Scene *scene, Report *report);
Status setup_grips(Setup *setup, const Scene *scene, Report *report);
Status setup_loads(Setup *setup, const Scene *scene, Report *report);
// Loads fluid and soil with their weight, in the bodies that give no pressure.
Status setup_hydrostatics(Setup *setup, const Scene *scene, Report *report);
Status setup_paddles(Setup *setup, const Scene *scene, Report *report);
// Finds `has_trapped_gas`, and gives each compressible fluid its true stiffness.
Status setup_gases(Setup *setup, const Scene *scene, Report *report);
// The greatest share by which boundaries off the lattice crowd the fluid. It needs the parts'
// bounds.
Status measure_overfill(const Setup *setup, const Scene *scene, double *share, Report *report);
// Once the speeds of sound are chosen: gives the fluids that need one their energy equation.
Status setup_fluid_shocks(Setup *setup, const Scene *scene, Report *report);
// Gives the particles their first volumes, in a scene where those can differ.
Status setup_rest_volumes(Setup *setup, Report *report);
Status setup_numerics(Setup *setup, const Scene *scene, Report *report);
void setup_opening_drive(Setup *setup);
Status setup_step_limits(Setup *setup, const Scene *scene, Report *report);
Status setup_absorbers(Setup *setup, const Scene *scene, Report *report);
void warn_of_openings(const Setup *setup, const Scene *scene, Report *report);
void warn_of_mirrors(const Setup *setup, const Scene *scene, Report *report);
void warn_of_lines(const Setup *setup, const Scene *scene, Report *report);
void warn_of_impact(const Setup *setup, const Scene *scene, int body, Report *report);
void warn_of_cracks(const Setup *setup, const Scene *scene, int body, Report *report);
// The text follows the part's line and title.
__attribute__((format(printf, 4, 5))) void warn_of_part(const Scene *scene, int part,
                                                        Report *report, const char *format, ...);
void warn_of_fluids(const Setup *setup, const Scene *scene, Report *report);
Status warn_of_gaps(const Setup *setup, const Scene *scene, Report *report);
Status warn_of_output(const Setup *setup, const Scene *scene, Report *report);
Status warn_of_parts(const Setup *setup, const Scene *scene, Report *report);

// Adds it to the model, unless it is absent, and gives its place there.
Status setup_signal(Setup *setup, const Signal *signal, uint32_t *place, Report *report);
// The greatest size of a vector of them. It refuses one that gives no number, at this line.
Status measure_peak(const Scene *scene, const Signal *signals, int count, int line, double *peak,
                    Report *report);
// rad/s of a sine that rises and falls as much as it does.
double signal_frequency(const Signal *signal, const Scene *scene);
// Of a signal at the start.
double first_rate(const Signal *signal, const Scene *scene);
void warn_of_pulses(const Setup *setup, const Scene *scene, Report *report);

// Its centre and inertia, for people.
typedef struct {
    char text[256];
} RigidText;

RigidText rigid_text(const RigidProperties *properties, const Scene *scene);
// Of a point of the scene, on a body or with NONE on the ground.
Attachment setup_attachment(const Setup *setup, int body, Vec3 at);
// Of a joint or a line at this line of the scene, that reaches its body across a periodic seam.
void warn_of_seam(const Setup *setup, const Scene *scene, const Attachment *held, int line,
                  Report *report);
// Gives its particles the velocities of its first state.
void setup_rigid_velocities(Setup *setup, uint32_t rigid);
// The greatest distance of its particles from its hinge's axis.
Status setup_longest_lever(const Setup *setup, const RigidBody *rigid, double *longest,
                           Report *report);
// Lets its particles near that axis pass through walls.
Status setup_hinge_clearance(const Setup *setup, RigidBody *rigid, Report *report);
// 1/kg: how readily it gives way at an arm, at most.
double rigid_mobility(const Setup *setup, uint32_t rigid, Vec3 arm);
// rad/s, at most.
double rigid_spring_frequency(const Setup *setup, uint32_t rigid);
// The square of the speed that its hinge, joints or spring can give it.
double rigid_speed_squared(const Setup *setup, uint32_t rigid);

// Gives a solid particle a stress, with the volume and energy that go with it.
void prestress_solid(HostParticles *host, const BodyParameters *part, size_t i,
                     const double stress[6]);
// Soil under an overburden that has these masses for each square metre: the one that presses, less
// its buoyancy, and the one that a slope drags along.
void load_soil(Setup *setup, const Scene *scene, int body, size_t i, double overburden,
               double dragging);

#endif
