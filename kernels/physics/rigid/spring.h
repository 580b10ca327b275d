// The spring of one contact of a rigid body's particle. docs/contact.md has the equations.
//
// It has Coulomb's friction, as that of Cundall and Strack (1979) does. The rest is Spume's own,
// and is made so that a contact never gives back more work than it took:
//
//   - It keeps the stiffness that it began with. That falls only at a constant compression. It
//   rises
//     only at a constant force, which leaves a set; that recovers slowly once it is at rest.
//   - In an impact it is undamped, and lets go once the two sides part at the restitution's speed.
//   - Once it has closed a second time it is at rest, and has a dashpot and Maxwell's element
//   beside
//     it. The second damps the slow sway of a stack, which a dashpot that the step can bear does
//     not.
#ifndef SPUME_KERNELS_PHYSICS_RIGID_SPRING_H
#define SPUME_KERNELS_PHYSICS_RIGID_SPRING_H

#include "kernels/access/real.h"

// Spume's own values. The stacks and the collisions in `make validate` test them.
#define TANGENTIAL_STIFFNESS 0.25 // over the normal one
#define CONTACT_DAMPING 0.2       // of the critical
#define RELAXING_STIFFNESS 1.5    // of Maxwell's element, over the spring's
#define RELAXATION_TIME 30.0      // times the contacts' usual frequency
#define RECOVERY_TIME 50.0        // likewise, for the set
#define STIFFNESS_BAND 1.4        // by which a spring's modulus may differ from the usual one
#define RESTING_SPEED 1e-3        // spacings times that frequency: a slower contact is no impact

// With something that a particle touches, or is about to.
typedef struct {
    real overlap;   // m; negative while they are apart
    Real3 normal;   // in which it pushes the particle
    Real3 relative; // its velocity, less the particle's
    real friction;
    real restitution; // negative against a deformable body, whose own stress makes the rebound
    real modulus;     // Pa: the usual one
    real frequency, usual_frequency; // its body's; the second without a squeeze
    real dt, spacing;
} Contact;

// All zeroes while it is not pressed. Lengths are in metres.
typedef struct {
    Real3 slip;
    Real3 relaxing;   // the stretch of Maxwell's element
    real modulus;     // Pa
    real forgiven;    // the overlap that it began with, which does not count
    real set;         // of the rest, that gives no force for now
    real impact;      // the highest closing speed; negative once it is at rest
    real compression; // in the last step
    real closing;     // likewise
} Spring;

// It may have entered from the side, or be drawn overlapping. What its speed does not explain is
// forgiven.
DEVICE_INLINE void begin_touch(Spring *spring, const Contact *contact, real closing) {
    const bool rests = contact->restitution < 0 ||
                       closing < R(RESTING_SPEED) * contact->spacing * contact->frequency;
    spring->modulus = contact->modulus;
    spring->forgiven = real_max(contact->overlap - R(1.5) * real_max(closing, 0) * contact->dt, 0);
    spring->impact = rests ? -1 : closing;
    spring->compression = contact->overlap - spring->forgiven;
    spring->closing = closing;
}

DEVICE_INLINE real elastic_overlap(const Spring *spring, const Contact *contact) {
    return contact->overlap - spring->forgiven - spring->set;
}

DEVICE_INLINE void follow_modulus(Spring *spring, const Contact *contact, real closing) {
    const real least = contact->modulus * R(1 / STIFFNESS_BAND), former = spring->modulus;
    if (former < least && (spring->impact < 0 || closing > 0)) {
        const real share = former / least;
        spring->set += (1 - share) * elastic_overlap(spring, contact);
        spring->compression *= share;
        spring->slip = real3_scale(spring->slip, share);
        spring->relaxing = real3_scale(spring->relaxing, share);
        spring->modulus = least;
    } else if (spring->impact < 0) {
        spring->modulus =
            real_clamp(R(STIFFNESS_BAND) * contact->modulus, R(0.98) * former, former);
    }
}

// The last step tells how much a compression slows the contact, whatever masses lie behind it.
DEVICE_INLINE real impact_compression(Spring *spring, const Contact *contact, real closing) {
    const real whole = elastic_overlap(spring, contact), slowing = spring->closing - closing;
    spring->impact = real_max(spring->impact, closing);
    if (spring->compression == 0 && closing <= 0)
        return 0;
    const real wanted = real_max(closing + contact->restitution * spring->impact, 0);
    return slowing > 0 ? real_min(whole, spring->compression * wanted / slowing) : whole;
}

DEVICE_INLINE Real3 along_surface(Real3 v, Real3 normal) {
    return real3_add_scaled(v, -real3_dot(v, normal), normal);
}

// Gives the spring's shear and its compression, in metres and times its modulus.
DEVICE_INLINE Quad compress_spring(Spring *spring, const Contact *contact) {
    const real closing = real3_dot(contact->relative, contact->normal), dt = contact->dt;
    // Before the first step no stiffness has been chosen.
    if (!(contact->overlap > 0) || dt == 0) {
        const Spring loose = ZEROED;
        *spring = loose;
        return quad(real3(0, 0, 0), 0);
    }
    if (spring->modulus == 0)
        begin_touch(spring, contact, closing);
    if (spring->impact >= 0 && spring->closing <= 0 && closing > 0) {
        spring->impact = -1;
        spring->set = contact->overlap - spring->forgiven - spring->compression;
    }
    spring->forgiven = real_min(spring->forgiven, contact->overlap);
    spring->set =
        real_clamp(spring->set * (1 - dt * contact->usual_frequency * R(1 / RECOVERY_TIME)), 0,
                   contact->overlap - spring->forgiven);
    follow_modulus(spring, contact, closing);

    const real usual_damping = R(2 * CONTACT_DAMPING) / contact->frequency;
    const real damping = contact->restitution < 0 ? real_min(usual_damping, dt) : usual_damping;
    const bool rests = spring->impact < 0;
    if (rests)
        spring->relaxing =
            real3_add_scaled(real3_scale(spring->relaxing, 1 - dt * contact->usual_frequency *
                                                                   R(1 / RELAXATION_TIME)),
                             R(RELAXING_STIFFNESS) * dt, contact->relative);
    const real relaxing = real3_dot(spring->relaxing, contact->normal);
    spring->compression =
        rests ? real_max(elastic_overlap(spring, contact) + relaxing + damping * closing, 0)
              : impact_compression(spring, contact, closing);
    spring->closing = closing;

    const real most = contact->friction * spring->compression * R(1 / TANGENTIAL_STIFFNESS);
    const Real3 sliding = along_surface(contact->relative, contact->normal);
    const Real3 slip = real3_add_scaled(along_surface(spring->slip, contact->normal), dt, sliding);
    const Real3 creep = along_surface(spring->relaxing, contact->normal);
    const Real3 held = real3_add_scaled(slip, 1, creep);
    const real kept = real_min(most / (REAL(sqrt)(real3_dot(held, held)) + R(1e-30)), 1);
    spring->slip = real3_scale(slip, kept);
    spring->relaxing = real3_add_scaled(real3_scale(creep, kept), relaxing, contact->normal);
    const Real3 shear =
        real3_within(real3_add_scaled(real3_scale(held, kept), damping, sliding), most);
    return quad(real3_scale(shear, R(TANGENTIAL_STIFFNESS) * spring->modulus),
                spring->compression * spring->modulus);
}

#endif
