// The particles: a structure of arrays for each class, and the one table that lists the arrays.
#ifndef SPUME_KERNELS_FIELDS_H
#define SPUME_KERNELS_FIELDS_H

#include "base/device.h"
#include "base/vector.h"

BEGIN_C

typedef enum { CLASS_FLUID, CLASS_SOLID, CLASS_WALL, CLASS_COUNT } Class;

enum {
    OF_FLUID = 1 << CLASS_FLUID,
    OF_SOLID = 1 << CLASS_SOLID,
    OF_WALL = 1 << CLASS_WALL,
    OF_BODY = OF_FLUID | OF_SOLID,
    OF_ALL = OF_BODY | OF_WALL,
};

// What a scene may do without, and then allocates nothing for.
typedef enum {
    ALWAYS = 0,
    WITH_MOVING_WALLS = 1 << 0,
    WITH_NO_SLIP = 1 << 1,
    WITH_LOADS = 1 << 2,
    WITH_REFINED_FLUID = 1 << 3,
    WITH_HISTORY = 1 << 4, // a solid that yields or breaks
    WITH_CONTACT = 1 << 5, // solids that are not all welded together
    WITH_SOIL = 1 << 6,
    WITH_COUPLING = 1 << 7, // fluid and solids together
    WITH_RIGID = 1 << 8,    // rigid bodies, whose particles are of the solid class
    WITH_BURDENS = 1 << 9,  // particles that do not move by their own force: rigid or clamped
} Feature;

// A CARRIED field passes from one step to the next, so it is reordered by a sort. A DERIVED one is
// written again in every step before it is read.
typedef enum { CARRIED, DERIVED } Lifetime;

// A Quad is four reals. A Point is three fixed-point coordinates and a real. See real.h.
// X(NAME, member, element, elements for a particle, classes, feature, lifetime)
// clang-format off
#define FIELDS(X) \
    X(ID,           id,           uint32_t, 1, OF_ALL,   ALWAYS, CARRIED) \
    X(PART,         part,         uint32_t, 1, OF_ALL,   ALWAYS, CARRIED) /* body or wall */ \
    X(GROUP,        group,        uint32_t, 1, OF_ALL,   ALWAYS, CARRIED) /* continuum; absent once lost */ \
    X(POSITION,     position,     Vec3,     1, OF_ALL,   ALWAYS, CARRIED) /* never wrapped into a period */ \
    X(ANCHOR,       anchor,       Vec3,     1, OF_ALL,   ALWAYS, CARRIED) /* where the lists took it to be */ \
    X(VELOCITY,     velocity,     Quad,     1, OF_ALL,   ALWAYS, CARRIED) /* half a step ahead; w: a fluid's surface flag, a solid's bond or -1 if clamped, a wall's volume fraction */ \
    X(MIDWAY,       midway,       Point,    1, OF_ALL,   ALWAYS, CARRIED) /* half a step ahead; w: a body's pressure */ \
    X(POINT,        point,        Point,    1, OF_ALL,   ALWAYS, DERIVED) /* w: the pressure that acts, or a solid's bond */ \
    X(ACCELERATION, acceleration, Quad,     1, OF_BODY,  ALWAYS, DERIVED) \
    X(CONTACT,      contact,      Quad,     1, OF_BODY,  WITH_LOADS, DERIVED) /* the guard's force on it; w: the wall */ \
    X(PRESSURE,     pressure,     real,     1, OF_FLUID, ALWAYS, CARRIED) \
    X(SHIFT,        shift,        Quad,     1, OF_FLUID, WITH_REFINED_FLUID, CARRIED) /* velocity; w: a rate of compression */ \
    X(CORRECTION,   correction,   Quad,     2, OF_FLUID, WITH_REFINED_FLUID, DERIVED) /* Pa: xx yy zz xy, yz xz */ \
    X(VISCOUS,      viscous,      Quad,     1, OF_FLUID, ALWAYS, DERIVED) /* acceleration; w: the stirring, m/s */ \
    X(REBOUND,      rebound,      Quad,     1, OF_FLUID, WITH_COUPLING, DERIVED) /* the guard's force from a face; w: its tag */ \
    X(STRESS,       stress,       real,     6, OF_SOLID, ALWAYS, CARRIED) /* xx yy zz xy yz xz */ \
    X(VOLUME,       volume,       real,     1, OF_SOLID, ALWAYS, CARRIED) /* over the volume at rest, without cracks */ \
    X(ENERGY,       energy,       real,     1, OF_SOLID, ALWAYS, CARRIED) /* J per cubic metre at rest */ \
    X(HOURGLASS,    hourglass,    Quad,     1, OF_SOLID, ALWAYS, CARRIED) /* Pa; w: the speed of its fastest signal */ \
    X(HISTORY,      history,      Quad,     1, OF_SOLID, WITH_HISTORY, CARRIED) /* plastic strain, damage, temperature, gap */ \
    X(TOUCH,        touch,        Quad,     1, OF_SOLID, WITH_CONTACT, CARRIED) /* see physics/contact.h: shear, pressure */ \
    X(EASY_FILL,    easy_fill,    real,     1, OF_SOLID, WITH_CONTACT, CARRIED) /* what other bodies may fill freely */ \
    X(ORIGIN,       origin,       Point,    1, OF_SOLID, ALWAYS, CARRIED) /* where it began */ \
    X(TRACTION_X,   traction_x,   Quad,     1, OF_SOLID, ALWAYS, DERIVED) /* see physics/solid.h */ \
    X(TRACTION_Y,   traction_y,   Quad,     1, OF_SOLID, ALWAYS, DERIVED) \
    X(TRACTION_Z,   traction_z,   Quad,     1, OF_SOLID, ALWAYS, DERIVED) \
    X(FACE_POINT,   face_point,   Point,    1, OF_SOLID, WITH_COUPLING, DERIVED) /* see physics/wetting.h; w: the fluid's pressure */ \
    X(FACE_VELOCITY, face_velocity, Quad,   1, OF_SOLID, WITH_COUPLING, CARRIED) /* w: its volume fraction */ \
    X(FACE_NORMAL,  face_normal,  Quad,     1, OF_SOLID, WITH_COUPLING, DERIVED) /* as a wall's */ \
    X(FACE_LOAD,    face_load,    Quad,     1, OF_SOLID, WITH_COUPLING, CARRIED) /* the fluid's force on it */ \
    X(BURDEN,       burden,       Quad,     2, OF_SOLID, WITH_BURDENS, DERIVED) /* force; torque. w: readiness, at walls; at bodies */ \
    X(ARM,          arm,          Vec3,     1, OF_SOLID, WITH_RIGID, CARRIED) /* from its body's pivot, at the start */ \
    X(ARM_NORMAL,   arm_normal,   Quad,     1, OF_SOLID, WITH_RIGID, CARRIED) /* at the start; w: depth, over h */ \
    X(WALL_BRACE,   wall_brace,   Quad,     1, OF_SOLID, WITH_RIGID, CARRIED) /* see physics/rigid.h: slip, share */ \
    X(BODY_BRACE,   body_brace,   Quad,     1, OF_SOLID, WITH_RIGID | WITH_CONTACT, CARRIED) \
    X(EASY_OVERLAP, easy_overlap, real,     1, OF_SOLID, WITH_RIGID, CARRIED) /* m that it may be in a wall freely */ \
    X(NORMAL,       normal,       Quad,     1, OF_WALL,  ALWAYS, CARRIED) /* w: depth below the surface, over h */ \
    X(BELT,         belt,         Quad,     1, OF_WALL,  WITH_NO_SLIP, CARRIED) /* the surface's velocity; w: 1 for no slip */ \
    X(DRAWN,        drawn,        Vec3,     1, OF_WALL,  WITH_MOVING_WALLS, CARRIED) \
    X(DRAWN_NORMAL, drawn_normal, Quad,     1, OF_WALL,  WITH_MOVING_WALLS, CARRIED) \
    X(LOAD,         load,         Quad,     1, OF_WALL,  WITH_LOADS, DERIVED) /* the fluid's or soil's force on it */
// clang-format on

typedef enum {
#define X(NAME, ...) FIELD_##NAME,
    FIELDS(X)
#undef X
        FIELD_COUNT
} Field;

typedef enum {
    ELEMENT_uint32_t,
    ELEMENT_Vec3,
    ELEMENT_real,
    ELEMENT_Quad,
    ELEMENT_Point,
} Element;

typedef struct {
    const char *name;
    Element element;
    unsigned elements, classes;
    unsigned feature; // all of these
    Lifetime lifetime;
} FieldInfo;

const FieldInfo *field_info(Field field);
bool field_is_used(Field field, Class kind, unsigned features);
// For one particle.
size_t field_bytes(Field field, bool double_precision);

// One class's arrays, on the host or on a device. An array that the scene does not use is NULL.
typedef struct {
    uint32_t count;
    void *field[FIELD_COUNT];
} Particles;

// Arrays in host memory.
typedef struct {
    bool double_precision;
    Particles of[CLASS_COUNT];
} HostParticles;

typedef uint64_t FieldSet;
#define FIELD_BIT(field) ((FieldSet)1 << (field))
#define ALL_FIELDS (FIELD_BIT(FIELD_COUNT) - 1)

FieldSet carried_fields(void);

// Allocates, zeroed, those of `fields` that the class uses and does not have yet. With another
// count than before, it has none.
Status host_particles_allocate(HostParticles *host, Class kind, uint32_t count, unsigned features,
                               FieldSet fields, Report *report);
void particles_free(Particles *particles); // on the host
void host_particles_free(HostParticles *host);

// The `component`th real of a particle, in a field of reals or Quads; 3 gives a Point's real.
double host_get(const HostParticles *host, Class kind, Field field, size_t i, unsigned component);
void host_set(HostParticles *host, Class kind, Field field, size_t i, unsigned component,
              double value);
// The first three components of a Quad or a Vec3.
Vec3 host_get_vector(const HostParticles *host, Class kind, Field field, size_t i);
void host_set_vector(HostParticles *host, Class kind, Field field, size_t i, Vec3 value);

SHARED uint32_t *host_words(const HostParticles *host, Class kind, Field field) {
    return (uint32_t *)host->of[kind].field[field];
}

END_C

#endif
