// The one table of the particles' arrays. Allocation, sorting, checkpoints, halos and `verify` all
// walk it.
#ifndef SPUME_KERNELS_DATA_FIELDS_H
#define SPUME_KERNELS_DATA_FIELDS_H

#include "kernels/data/sets.h"

BEGIN_C

typedef unsigned Lifetime;

enum {
    CARRIED = 1 << 0,   // The next step reads it, so it is sorted with its particle, and saved.
    SHOWN = 1 << 1,     // Only frames and probes read it after the step. It is saved, not sorted.
    DERIVED = 1 << 2,   // Each step writes it before reading it, and nothing else does.
    IN_FRAMES = 1 << 3, // Beside CARRIED or SHOWN, for one real: frames and probes get it.
    // How a mirror shows it. Otherwise a real stays, and the first three of each Quad are a vector.
    NO_VECTOR = 1 << 4,   // All stays.
    TENSOR_ROWS = 1 << 5, // Three Quads, in one field or in three, with a vector in their fourths.
};

// A term of the fluid that has fields of its own names its feature here.

// A Quad is four reals. A Point is three fixed-point coordinates and a real: see access/real.h.
// Where a comment has "w:", it tells what the fourth holds. physics/particle.h names those of
// `velocity`.
//
// X(NAME, name, element, elements for a particle, sets, the features that it needs, lifetime)
// clang-format off
#define FIELDS(X) \
    X(ID,                 id,                 uint32_t, 1, OF_ALL,   ALWAYS, CARRIED) /* never reused */ \
    X(PART,               part,               uint32_t, 1, OF_ALL,   ALWAYS, CARRIED) /* its body or wall */ \
    X(GROUP,              group,              uint32_t, 1, OF_ALL,   ALWAYS, CARRIED) /* its continuum; absent once lost */ \
    X(POSITION,           position,           Vec3,     1, OF_ALL,   ALWAYS, CARRIED) /* never wrapped into a period */ \
    X(ANCHOR,             anchor,             Vec3,     1, OF_ALL,   ALWAYS, CARRIED) /* where the lists took it to be */ \
    X(VELOCITY,           velocity,           Quad,     1, OF_ALL,   ALWAYS, CARRIED) /* half a step ahead */ \
    X(MIDWAY,             midway,             Point,    1, OF_ALL,   ALWAYS, CARRIED) /* half a step ahead; w: a body's pressure */ \
    X(POINT,              point,              Point,    1, OF_ALL,   ALWAYS, SHOWN) /* w: the pressure that acts, or a solid's bond */ \
    X(ACCELERATION,       acceleration,       Quad,     1, OF_BODY,  ALWAYS, SHOWN) \
    X(WALL_REACTION,      wall_reaction,      Quad,     1, OF_ALL,   WITH_LOADS, SHOWN) /* N, of non-penetration or across a corner; w: the wall */ \
    X(IMAGE,              image,              uint32_t, 1, OF_ALL,   WITH_MIRRORS, CARRIED) /* the mirrors that it is an image in, or 0 */ \
    X(REST_VOLUME,        rest_volume,        real,     1, OF_BODY,  WITH_UNEQUAL_VOLUMES, CARRIED) /* over the model's unit_volume */ \
    X(SUMMED_VOLUME,      summed_volume,      real,     1, OF_BODY,  WITH_UNEQUAL_VOLUMES, CARRIED) /* the same in cells of the lattice; a ring's cross-section */ \
    X(TEMPERATURE,        temperature,        real,     1, OF_BODY,  WITH_HEAT, CARRIED) /* K */ \
    X(TEMPERATURE_REST,   temperature_rest,   real,     1, OF_BODY,  WITH_HEAT, CARRIED) /* what rounding has left out of it */ \
    X(CONDUCTIVITY,       conductivity,       real,     1, OF_BODY,  WITH_HEAT, CARRIED) /* see physics/heat/conduction.h */ \
    X(POROSITY,           porosity,           real,     1, OF_BODY,  WITH_PORES, SHOWN | IN_FRAMES) /* 1 in open water */ \
    X(PORE_PRESSURE,      pore_pressure,      real,     1, OF_BODY,  WITH_PORES, SHOWN | IN_FRAMES) /* Pa */ \
    X(HEATING,            heating,            real,     2, OF_BODY,  WITH_HEAT, DERIVED) /* W/m3, and the next conductivity */ \
    \
    X(PRESSURE,           pressure,           real,     1, OF_FLUID, ALWAYS, CARRIED) \
    X(VISCOUS,            viscous,            Quad,     1, OF_FLUID, ALWAYS, DERIVED) /* acceleration; w: the shifting's speed */ \
    X(INTERIOR,           interior,           real,     1, OF_FLUID, ALWAYS, CARRIED) /* up to 1; down to -1 on a free surface */ \
    X(OPENING,            opening,            uint32_t, 1, OF_FLUID, WITH_OPENINGS, CARRIED) /* see data/opening.h */ \
    X(SHEAR_RATE,         shear_rate,         real,     1, OF_FLUID, WITH_RHEOLOGY, CARRIED | IN_FRAMES) /* 1/s; 0 where it does not yield */ \
    X(ELASTIC_STRESS,     elastic_stress,     Quad,     2, OF_FLUID, WITH_RHEOLOGY, CARRIED) /* a ShearState of physics/terms/shear_stress.h */ \
    X(SHEAR_STRESS,       shear_stress,       Quad,     3, OF_FLUID, WITH_RHEOLOGY, SHOWN | TENSOR_ROWS) /* the rows of the corrected stress; w: hourglass */ \
    X(EXPOSURE,           exposure,           real,     2, OF_FLUID, WITH_COMPRESSIBLE, DERIVED) /* to a light fluid, from 0 to 1; and its pressure */ \
    X(SHOCK_STATE,        shock_state,        Quad,     1, OF_FLUID, WITH_FLUID_SHOCKS, CARRIED | NO_VECTOR) /* a ShockState of physics/eos/shock.h */ \
    X(IMPEDANCE,          impedance,          real,     1, OF_FLUID, WITH_FLUID_SHOCKS, DERIVED) /* Pa s/m */ \
    X(FORMER_MOTION,      former_motion,      Quad,     1, OF_FLUID, WITH_RESAMPLING, DERIVED) /* these five: see physics/fluid/resampling.h */ \
    X(FORMER_STATE,       former_state,       Quad,     1, OF_FLUID, WITH_RESAMPLING, DERIVED | NO_VECTOR) \
    X(SPLIT_OFFSET,       split_offset,       Quad,     1, OF_FLUID, WITH_RESAMPLING, DERIVED) \
    X(MERGE_PARTNER,      merge_partner,      uint32_t, 1, OF_FLUID, WITH_RESAMPLING, DERIVED) \
    X(FATE,               fate,               uint32_t, 1, OF_FLUID, WITH_RESAMPLING, DERIVED) \
    X(SURFACE_STRESS,     surface_stress,     Quad,     1, OF_FLUID, WITH_SURFACE_TENSION, SHOWN) /* the normal; w: the tension, Pa */ \
    X(SURFACE_IMPULSE,    surface_impulse,    Quad,     1, OF_FLUID, WITH_SURFACE_TENSION, CARRIED) /* m/s that it is owed; w: its damping. See physics/terms/surface_tension.h */ \
    X(SPREAD_IMPULSE,     spread_impulse,     Quad,     1, OF_FLUID, WITH_SURFACE_TENSION, DERIVED) /* the same, within the step */ \
    X(BOUNDARY_FILL,      boundary_fill,      Quad,     1, OF_FLUID, WITH_SURFACE_TENSION, DERIVED) /* the way to the boundaries; w: their share of its kernel */ \
    X(BORNE_TENSION,      borne_tension,      Quad,     1, OF_FLUID, WITH_SURFACE_TENSION, SHOWN) /* N/m3 that it passes to boundaries, over their share of its kernel */ \
    X(WETTING_STRESS,     wetting_stress,     Quad,     1, OF_FLUID, WITH_WETTING, DERIVED) /* likewise, along a boundary */ \
    X(FLUID_VOLUME,       fluid_volume,       real,     1, OF_FLUID, WITH_COMPRESSIBLE, SHOWN) /* over the volume at rest */ \
    X(ADDED_SHARE,        added_share,        real,     1, OF_FLUID, WITH_COMPRESSIBLE, DERIVED) /* the share of its inertia that is added: see physics/eos/table.h */ \
    X(NEXT_ADDED_SHARE,   next_added_share,   real,     1, OF_FLUID, WITH_COMPRESSIBLE, CARRIED) \
    X(VISCOSITY,          viscosity,          real,     1, OF_FLUID, WITH_TURBULENCE, SHOWN | IN_FRAMES) /* Pa s */ \
    X(TURBULENCE,         turbulence,         Quad,     1, OF_FLUID, WITH_TURBULENCE, CARRIED | NO_VECTOR) /* eddy diffusivity, and y, u* and delta of physics/terms/turbulence.h */ \
    X(LAST_TURBULENCE,    last_turbulence,    Quad,     1, OF_FLUID, WITH_TURBULENCE, DERIVED | NO_VECTOR) /* the last step's, to gather */ \
    X(WALL_DRAG,          wall_drag,          real,     1, OF_FLUID, WITH_WALL_LAW, SHOWN) /* m/s: the wall's stress, over density and slip */ \
    X(NEAREST_WALL,       nearest_wall,       Quad,     1, OF_FLUID, WITH_LOADS, DERIVED) /* the way from it, over h; w: its part, or 0 */ \
    X(SECOND_WALL,        second_wall,        Quad,     1, OF_FLUID, WITH_LOADS, DERIVED) /* likewise, the nearest other one */ \
    X(COVER_EXCESS,       cover_excess,       real,     1, OF_FLUID, WITH_LOADS, DERIVED) /* see physics/boundary/wall_cover.h */ \
    X(MIXTURE_VELOCITY,   mixture_velocity,   Quad,     1, OF_FLUID, WITH_PORES, DERIVED) /* and the next: see physics/pores/state.h */ \
    X(MATRIX_VELOCITY,    matrix_velocity,    Quad,     1, OF_FLUID, WITH_PORES, CARRIED) /* w: the drag, 1/s */ \
    X(EXCESS_GRADIENT,    excess_gradient,    Quad,     1, OF_FLUID, WITH_PORES, CARRIED) /* see physics/terms/pores.h */ \
    X(BED_NORMAL,         bed_normal,         Quad,     1, OF_FLUID, WITH_PORES, DERIVED) /* out of the matrix, near its surface; w: an OuterFlow's current */ \
    X(PORE_STATE,         pore_state,         Quad,     1, OF_FLUID, WITH_PORES, DERIVED | NO_VECTOR) /* a PoreState */ \
    X(BED_LAYER,          bed_layer,          Quad,     1, OF_FLUID, WITH_PORES, DERIVED | NO_VECTOR) /* y, y_0 and u* of the wall law; w: see physics/pores/state.h */ \
    X(SEEPAGE_FORCE,      seepage_force,      Quad,     1, OF_FLUID, WITH_WET_SOIL, DERIVED) /* w: the density that the drag adds */ \
    X(BED_STATE,          bed_state,          Quad,     1, OF_FLUID, WITH_WET_SOIL, DERIVED | NO_VECTOR) /* a BedState */ \
    X(SQUEEZE,            squeeze,            Quad,     1, OF_FLUID, WITH_SEAMS, DERIVED) /* the velocity of what squeezes it; w: how far, from 0 to 1 */ \
    X(BODY_SLIP,          body_slip,          real,     1, OF_FLUID, WITH_SEAMS, DERIVED) /* m/s along a body that it touches, or 0 */ \
    X(INTERFACE_REACTION, interface_reaction, Quad,     1, OF_FLUID, WITH_COUPLING, DERIVED) /* N, of non-penetration */ \
    X(INTERFACE_PARTNER,  interface_partner,  uint32_t, 1, OF_FLUID, WITH_COUPLING, DERIVED) /* the id of the solid particle that gave it */ \
    \
    X(STRESS,             stress,             real,     6, OF_SOLID, ALWAYS, CARRIED) /* xx yy zz xy yz xz */ \
    X(VOLUME,             volume,             real,     1, OF_SOLID, ALWAYS, CARRIED) /* over the volume at rest, without cracks */ \
    X(ENERGY,             energy,             real,     1, OF_SOLID, ALWAYS, CARRIED) /* J per cubic metre at rest */ \
    X(HOURGLASS,          hourglass,          Quad,     1, OF_SOLID, ALWAYS, CARRIED) /* Pa; w: the speed of its fastest signal */ \
    X(HISTORY,            history,            Quad,     1, OF_SOLID, WITH_HISTORY, CARRIED | NO_VECTOR) /* plastic strain, damage, temperature, gap */ \
    X(CONTACT_STRESS,     contact_stress,     Quad,     1, OF_SOLID, WITH_CONTACT, CARRIED) /* shear; w: pressure */ \
    X(SPARE_SHEAR,        spare_shear,        real,     1, OF_SOLID, WITH_CONTACT, CARRIED) /* see physics/solid/contact.h */ \
    X(REST_FILL,          rest_fill,          real,     1, OF_SOLID, WITH_CONTACT, CARRIED) /* what other bodies may fill of its kernel freely */ \
    X(ORIGIN,             origin,             Point,    1, OF_SOLID, ALWAYS, CARRIED) /* where it began */ \
    X(REFERENCE,          reference,          Point,    1, OF_SOLID, WITH_REFERENCE, CARRIED) /* likewise, with a wider range */ \
    X(DEFORMATION,        deformation,        Quad,     3, OF_SOLID, WITH_DEFORMATION, CARRIED) /* the rows of F - I */ \
    X(OVERSTRAIN,         overstrain,         real,     1, OF_SOLID, ALWAYS, CARRIED) /* see physics/solid/bonds.h */ \
    X(SURFACE,            surface,            Quad,     1, OF_SOLID, WITH_CURVED_SOLIDS, CARRIED) /* its normal; w: spacings that it lies beyond the cell */ \
    X(WALL_PUSH,          wall_push,          Quad,     1, OF_SOLID, WITH_WALL_PUSH, CARRIED) /* see physics/solid/surface.h */ \
    X(SPARE_FRICTION,     spare_friction,     real,     1, OF_SOLID, WITH_STICKING, CARRIED) /* m/s: see physics/boundary/non_penetration.h */ \
    X(GRIP,               grip,               uint32_t, 3, OF_SOLID, WITH_GRIPS, CARRIED) /* for each axis: 0, or one more than the grip that holds it */ \
    X(LOAD_SHARE,         load_share,         uint32_t, 1, OF_SOLID, WITH_SURFACE_LOADS, CARRIED) /* 0, or one more than its first */ \
    X(FORCES,             forces,             Quad,     2, OF_SOLID | OF_WALL, WITH_FORCE_PARTS, SHOWN) /* see data/measures.h */ \
    X(IMPULSES,           impulses,           Quad,     3, OF_SOLID, WITH_FORCE_PARTS, CARRIED) /* likewise */ \
    X(WALL_IMPULSE,       wall_impulse,       Quad,     1, OF_SOLID | OF_WALL, WITH_LOADS, CARRIED) /* likewise */ \
    X(TRACTION_X,         traction_x,         Quad,     1, OF_SOLID, ALWAYS, DERIVED | TENSOR_ROWS) /* a row of the corrected stress; w: hourglass */ \
    X(TRACTION_Y,         traction_y,         Quad,     1, OF_SOLID, ALWAYS, DERIVED | TENSOR_ROWS) \
    X(TRACTION_Z,         traction_z,         Quad,     1, OF_SOLID, ALWAYS, DERIVED | TENSOR_ROWS) \
    X(HYDRODYNAMIC,       hydrodynamic,       real,     1, OF_SOLID, WITH_SHOCKS, DERIVED) /* see physics/solid/hydrodynamic.h */ \
    X(SMOOTHING,          smoothing,          real,     1, OF_SOLID, WITH_VARYING_H, CARRIED) /* these three: see physics/solid/smoothing.h */ \
    X(NEW_SMOOTHING,      new_smoothing,      real,     1, OF_SOLID, WITH_VARYING_H, DERIVED) \
    X(EXTRA_REACH,        extra_reach,        uint32_t, 1, OF_SOLID, WITH_VARYING_H, CARRIED) \
    X(INTERFACE_POINT,    interface_point,    Point,    1, OF_SOLID, WITH_COUPLING, SHOWN) /* w: the fluid's pressure */ \
    X(INTERFACE_VELOCITY, interface_velocity, Quad,     1, OF_SOLID, WITH_COUPLING, CARRIED) /* w: its volume fraction */ \
    X(INTERFACE_NORMAL,   interface_normal,   Quad,     1, OF_SOLID, WITH_COUPLING, DERIVED) /* as a wall's */ \
    X(INTERFACE_LOAD,     interface_load,     Quad,     1, OF_SOLID, WITH_COUPLING, CARRIED) /* the fluid's force on it */ \
    X(VISCOUS_TORQUE,     viscous_torque,     Quad,     1, OF_SOLID, WITH_COUPLING | WITH_RIGID, CARRIED) /* see physics/boundary/viscous_torque.h */ \
    X(GRAINS,             grains,             Quad,     1, OF_SOLID, WITH_WET_SOIL, DERIVED | NO_VECTOR) /* see physics/pores/state.h */ \
    X(FORMER_VELOCITY,    former_velocity,    Quad,     1, OF_SOLID, WITH_WET_SOIL, CARRIED) /* a fluid's step ago; w: see physics/pores/erosion.h */ \
    X(SHIELDS,            shields,            real,     1, OF_SOLID, WITH_WET_SOIL, SHOWN | IN_FRAMES) /* Shields' number on a bed's surface */ \
    X(SEAM,               seam,               Quad,     1, OF_SOLID, WITH_SEAMS, CARRIED | NO_VECTOR) /* pressure and density, each times the third: how wet it is; w: how far it is known */ \
    X(LAST_SEAM,          last_seam,          Quad,     1, OF_SOLID | OF_WALL, WITH_SEAMS, SHOWN | NO_VECTOR) /* a solid's from the last step, to gather */ \
    X(OWN_KERNEL,         own_kernel,         Quad,     3, OF_SOLID, WITH_SEAMS | WITH_RIGID, CARRIED) /* see sim/setup/rigid_kernel.c */ \
    X(BODY_LOAD,          body_load,          Quad,     2, OF_SOLID, WITH_CONSTRAINED_PARTICLES, SHOWN) /* force; torque. w: see physics/rigid/particles.h */ \
    X(ARM,                arm,                Vec3,     1, OF_SOLID, WITH_RIGID, CARRIED) /* from its body's pivot, at the start */ \
    X(ARM_NORMAL,         arm_normal,         Quad,     1, OF_SOLID, WITH_RIGID, CARRIED) /* at the start; w: depth, over h, or -1 less the rigid body that a solid is bonded to */ \
    X(BOND_SLOT,          bond_slot,          uint32_t, 1, OF_SOLID, WITH_RIGID_BONDS, CARRIED) /* 0, or one more than its slot among the rigid bodies' */ \
    X(WALL_SPRING,        wall_spring,        Quad,     1, OF_SOLID, WITH_RIGID, CARRIED) /* its contact's slip; w: the overlap that is forgiven */ \
    X(WALL_CONTACT,       wall_contact,       Quad,     2, OF_SOLID, WITH_RIGID, CARRIED) /* the rest of a Spring of physics/rigid/spring.h */ \
    X(BODY_SPRING,        body_spring,        Quad,     1, OF_SOLID, WITH_RIGID | WITH_CONTACT, CARRIED) /* likewise */ \
    X(BODY_CONTACT,       body_contact,       Quad,     2, OF_SOLID, WITH_RIGID | WITH_CONTACT, CARRIED) \
    X(HEATED_STRAIN,      heated_strain,      real,     1, OF_SOLID, WITH_HEAT | WITH_HISTORY, CARRIED) /* the plastic strain whose heat is counted */ \
    X(WALL_SLIP,          wall_slip,          Quad,     1, OF_SOLID, WITH_HEAT | WITH_LOADS, DERIVED) /* m/s of the walls near it, along them */ \
    \
    X(NORMAL,             normal,             Quad,     1, OF_WALL,  ALWAYS, CARRIED) /* w: depth below the surface, over h */ \
    X(SURFACE_VELOCITY,   surface_velocity,   Quad,     1, OF_WALL,  WITH_NO_SLIP, CARRIED) /* w: 1 for no slip */ \
    X(ROUGHNESS,          roughness,          real,     1, OF_WALL,  WITH_VARYING_ROUGHNESS, CARRIED) /* over its wall's roughness or Manning's n */ \
    X(REFERENCE_POSITION, reference_position, Vec3,     1, OF_WALL,  WITH_MOVING_WALLS, CARRIED) /* as drawn */ \
    X(REFERENCE_NORMAL,   reference_normal,   Quad,     1, OF_WALL,  WITH_MOVING_WALLS, CARRIED) \
    X(WALL_HEAT,          wall_heat,          Quad,     1, OF_WALL,  WITH_HEAT, SHOWN | NO_VECTOR) /* its temperature, 1 if that is held, and its flux */ \
    X(HEAT_FLOW,          heat_flow,          real,     1, OF_WALL,  WITH_HEAT | WITH_LOADS, SHOWN) /* W into the material */ \
    X(LOAD,               load,               Quad,     1, OF_WALL,  WITH_LOADS, SHOWN) /* the fluid's or soil's force on it */
// clang-format on

typedef enum {
#define X(NAME, ...) FIELD_##NAME,
    FIELDS(X)
#undef X
        FIELD_COUNT
} Field;

__extension__ typedef unsigned __int128 FieldSet;
#define FIELD_BIT(field) ((FieldSet)1 << (field))
#define BIT_OF(NAME) FIELD_BIT(FIELD_##NAME)
#define ALL_FIELDS (FIELD_BIT(FIELD_COUNT) - 1)
// The Points that stay near their particle, within the skin.
#define MOVING_POINTS (BIT_OF(MIDWAY) | BIT_OF(POINT) | BIT_OF(INTERFACE_POINT))

// The place of a field among those that are IN_FRAMES, which probes can read too.
#define PLACE_IN_FRAMES(NAME, name, element, elements, sets, needs, lifetime)                      \
    SCALAR_##NAME, AFTER_SCALAR_##NAME = SCALAR_##NAME - !((lifetime)&IN_FRAMES),
enum { FIELDS(PLACE_IN_FRAMES) SCALAR_COUNT };

typedef enum {
    ELEMENT_uint32_t,
    ELEMENT_Vec3,
    ELEMENT_real,
    ELEMENT_Quad,
    ELEMENT_Point,
} Element;

typedef struct {
    const char *name;
    unsigned elements, sets;
    Features needs;
    Lifetime lifetime;
} FieldInfo;

const FieldInfo *field_info(Field field);
bool field_is_used(Field field, SetId set, Features features);

// These two are inline, since set-up and output ask for every particle.
static inline Element field_element(Field field) {
#define X(NAME, name, element, ...) ELEMENT_##element,
    static const Element of[FIELD_COUNT] = {FIELDS(X)};
#undef X
    return of[field];
}

// Of one particle, in a field of reals, Quads or Points.
static inline size_t field_reals(Field field) {
#define X(NAME, name, element, elements, ...) elements,
    static const size_t of[FIELD_COUNT] = {FIELDS(X)};
#undef X
    return of[field] * (field_element(field) == ELEMENT_real ? 1 : 4);
}

// Of one particle.
size_t field_bytes(Field field, bool double_precision);
// Those that have any of these bits.
FieldSet fields_that_are(Lifetime lifetime);

END_C

#endif
