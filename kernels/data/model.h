// What stays the same through a run: the discretisation, and each body's and wall's parameters.
#ifndef SPUME_KERNELS_DATA_MODEL_H
#define SPUME_KERNELS_DATA_MODEL_H

#include "base/motion.h"
#include "kernels/data/absorber.h"
#include "kernels/data/joint.h"
#include "kernels/data/line.h"
#include "kernels/data/loading.h"
#include "kernels/data/map.h"
#include "kernels/data/opening.h"
#include "kernels/data/paddle.h"
#include "kernels/data/particles.h"
#include "kernels/data/porous.h"
#include "kernels/data/rigid_body.h"
#include "kernels/data/solid_eos.h"
#include "kernels/data/stability.h"
#include "kernels/data/traits.h"

// Of a part: a body or a wall.
typedef struct {
    SetId set;
    uint32_t group;
    double density, sound_speed;
    double bulk_modulus;
    double widest_gap; // the largest loss of density that it remembers
    // fluid
    int eos, rheology; // rows in physics/eos/table.h and physics/rheology/table.h
    double viscosity;  // Pa s, of physics/terms/viscosity.h; 0 where the next two act in its place
    // Of a fluid that carries its shear stress: see physics/terms/shear_stress.h.
    double consistency;        // its `viscosity` key
    double apparent_viscosity; // Pa s, at the scene's typical shear rate
    // A pair's artificial viscosity goes with linear + quadratic * its radial speed, if positive.
    double linear_viscosity; // m/s
    double quadratic_viscosity;
    double fine_viscosity; // m/s: for motion at the scale of the spacing alone
    double shifting, gradient_correction;
    double background_pressure;
    bool is_turbulent;
    double tensile_strength; // Pa: the ambient pressure less its vapour pressure
    double cohesion;         // Pa: the tension that it bears at a free surface
    double surface_strength; // that, and the background pressure
    double surface_tension;  // N/m
    double capillary_speed;  // sqrt(sigma / (rho spacing)), for the scene's highest sigma
    double wetting_tension;  // that, if contact angles are measured through this fluid
    // Of a fluid that is compressible: see physics/eos/table.h.
    double true_modulus, rest_pressure;
    double most_inertia; // over its own, that it may take on
    double is_light;     // 1 or 0: a gas beside a liquid, or as much lighter
    // solid
    int solid_model; // its row in physics/solid_models/table.h
    unsigned traits;
    double shear_modulus, damping;
    double compliance; // 1 / (density * sound_speed^2)
    // A welded neighbour counts by this modulus: see physics/solid/weld.h.
    double weld_modulus;
    double is_lagrangian;           // 1 or 0
    uint32_t first_knot, knots;     // of its hardening curve
    double spall_strength;          // 0 for none
    double friction, wall_friction; // against other bodies, and walls; a wall has the first
    double friction_memory;         // s: see physics/boundary/non_penetration.h
    double per_contact_stress;      // 1/Pa, if granular: see physics/boundary/soil_boundary.h
    double constraint_fraction; // of a fluid particle's closing speed, that it takes away in a step
    bool is_rigid;
    uint32_t rigid;       // its place among the rigid bodies
    uint32_t contact_row; // see JointArrays
    double rigid_share;   // that flag as 1 or 0, to gather
    double restitution;   // negated where it is the default, so that a given one is the larger
    // wall
    bool no_slip;
    double follows_law; // 1 or 0
    double roughness;   // m
    double manning;     // s/m^(1/3); in its place where the turbulence tells the depth
    Vec3 surface_velocity;
    int motion; // its place among the motions, or -1
    // any
    unsigned apart_from_images; // the mirrors whose images of it are other bodies
    double wetting;             // the cosine of a fluid's contact angle on it
    double conductivity;        // W/(m K)
    double heat_capacity;       // J/(m3 K)
    double expansion, thermal_thinning, reference_temperature;
    bool has_heat_flux; // a wall's formula in `temperatures` is that
    // Of what bears shocks: see physics/solid_models/shock.h, and for a fluid physics/eos/shock.h.
    bool has_energy;         // a fluid does
    double ambient_pressure; // Pa
    int solid_eos;
    double hugoniot_slope, gruneisen;
    Tillotson tillotson;
    double cracks;                      // that trait as 1 or 0, to gather
    double spacing;                     // m
    double least_density, most_density; // over that at rest: see stability.h
    double impact_speed;                // that it may lose in one step, beyond its speed of sound
    // With pores.
    PorousMedium medium;
    Sediment sediment;
    double pore_viscosity; // Pa s of a fluid, which is never 0

    // The keys of a solid's model, or of a fluid's table rows. They come last, so that what every
    // pass reads shares few cache lines.
    double constants[MOST_CONSTANTS];
} BodyParameters;

typedef struct {
    Space space;
    double spacing, h;
    Vec3 lattice_origin; // a corner of the cells of fluid, soil and walls
    Vec3 origin;         // near the particles: floats and fixed point count from it
    Vec3 gravity;
    Vec3 head_gravity; // what pressure can balance: none along a periodic axis, or without walls
    Box bounds;        // a particle outside is lost
    bool double_precision;
    Features features;
    unsigned sets; // a bit for each that has particles, or may get some; the engine sets it
    bool many_groups[SET_COUNT];
    bool soil_rubs;           // on walls, with a coefficient of friction
    bool all_solids_porous;   // so the fluid meets none as a boundary
    double relaxed_share;     // of the volume's relaxation, in a scene with pores
    double lightest_grains;   // kg/m3
    bool viscous;             // some fluid has a viscosity
    double surface_fade;      // see physics/terms/free_surface.h
    bool raises_sound;        // where a flow outruns it
    double shifted_share;     // 1, unless the shifting is too weak to keep the particles in order
    double standing_pressure; // Pa: see physics/terms/pressure_force.h
    // The kernel, and its gradient of a unit slope, summed over the first lattice. Both are near 1.
    double lattice_fill, lattice_slope;
    double lattice_moment; // the second again, which a solid's gradient is not scaled by
    // The share of a kernel that a flat body fills from one spacing away, and its slope, 1/m.
    double touching_fill, touching_slope;
    double most_smoothing;   // of vapour, over h
    double lagrangian_slope; // times lagrangian_taper, gives a lattice a moment of 1

    double cfl, sound_speed;  // the fastest material's
    double first_sound_speed; // where a gas starts hotter than it will stay
    double damping_rate;      // 1/s: what viscosity and damping add to the inverse of the step
    double light_body_rate;   // the part of it that goes with the speed of sound
    double conduction_rate;   // 1/s: the inverse of the longest step that conduction allows
    double fixed_step;        // 0 for automatic
    double least_step;        // the engine sets it
    // With a fluid, those are the fluid's, and solids take 2 * half_substeps + 1 steps in each.
    double solid_cfl, solid_sound_speed, solid_damping_rate;
    uint32_t half_substeps;
    double fluid_density;    // where there is one fluid
    uint32_t list_steps;     // steps between list builds; 0 for automatic
    bool prefers_local_skin; // even where the global one would be cheaper

    const BodyParameters *parts;
    const Formula *temperatures; // for each part, with heat: a wall's or an opening's, if any
    const Motion *motions;
    const AbsorbingPaddle *paddles;
    const RigidBody *rigid_bodies;
    const RigidState *rigid_starts;
    const Line *lines;
    const LineState *line_starts;
    const LineNode *line_nodes; // at the start
    const Joint *joints;
    const JointState *joint_starts;
    const Mechanism *mechanisms;
    const uint32_t *mechanism_members;
    const double *joint_contacts;
    uint32_t line_count, line_node_count, joint_count, mechanism_count, member_count, contact_rows;
    size_t joint_workspace; // bytes
    const Absorber *absorbers;
    const PorousRegion *porous_regions;
    const float *porous_shares;
    uint32_t porous_count;
    size_t porous_share_count;
    const Signal *signals;
    const Grip *grips;
    const LoadShare *load_shares;
    const Knot *knots;
    const Opening *openings;
    const OpeningColumn *opening_columns;
    const OpeningCell *opening_cells;
    const Plane *flow_planes; // of the probes
    uint32_t opening_count, opening_column_count, opening_cell_count, flow_count;
    double fluid_to_come; // particles that the openings are likely to add to those at the start
    const MapGrid *maps;
    uint32_t map_count, map_cells;
    uint32_t part_count, motion_count, paddle_count, rigid_count, absorber_count;
    uint32_t signal_count, grip_count, load_share_count, knot_count;
} SolverModel;

// m/s: what a fluid's step is set for.
HOST_DEVICE double signal_speed(const BodyParameters *fluid) {
    return fluid->sound_speed * (fluid->consistency > 0 ? SHEARED_SOUND : 1);
}

// An image's id is its particle's, with the mask of its mirrors in the bits from this one on.
enum { FIRST_IMAGE_BIT = 29 };

// A body that does not reach a mirror meets its image there as it would another body.
HOST_DEVICE_INLINE uint32_t image_group(const BodyParameters *part, uint32_t mirrors) {
    return part->group | (mirrors & part->apart_from_images) << (FIRST_IMAGE_BIT - 3);
}

// Whether the fluid meets some solid as a boundary.
static inline bool has_interface(const SolverModel *model) {
    return (model->features & WITH_COUPLING) && !model->all_solids_porous;
}

HOST_DEVICE uint32_t substeps_of(const SolverModel *model) {
    return 2 * model->half_substeps + 1;
}

// What some rows of a set cost in a step, in a fluid's list entries. docs/ranks.md has the
// measurements.
static inline double set_work(const SolverModel *model, SetId set, double rows, double entries) {
#define X(NAME, name, substeps, particle, neighbor) {particle, neighbor},
    static const struct { double row, entry; } costs[SET_COUNT] = {SETS(X)};
#undef X
    return (costs[set].row * rows + costs[set].entry * entries) *
           (takes_substeps(set) ? substeps_of(model) : 1);
}

// m: the range of a Point's coordinates along an axis. It is 32 h, or a whole fraction of a period
// that is no less: far more than any listed pair spans.
HOST_DEVICE double fixed_range(const SolverModel *model, int axis) {
    const double period = vec3_get(model->space.period, axis), span = 32 * model->h;
    return model->space.periodic[axis] ? period / fmax(floor(period / span), 1.0) : span;
}

// m: likewise for where hyperelastic and brittle particles began. Two that have been brought
// together must not seem to have begun side by side.
HOST_DEVICE double reference_range(const SolverModel *model, int axis) {
    return model->space.periodic[axis] ? vec3_get(model->space.period, axis) : 2048 * model->h;
}

#endif
