// The reference's guard: each wall particle near the surface keeps particles off a disc of it.
#include "sim/verify/reference.h"

enum { MOST_ROUNDS = 4 };

// In spacings.
#define ALARM_MARGIN 0.05
#define DEEPEST_GAP (-0.6) // a particle deeper in a wall is left alone
#define EASED_GAP 0.05
#define MOST_EASING 0.002 // in a step

// Lengths are in spacings. A margin is positive where the particle is within the disc's reach.
typedef struct {
    Vec3 normal;
    double gap, clearance;
    double margin;
    double band; // in which rounding decides a margin's sign
} Disc;

static Disc disc_of(const Check *check, const Neighbor *wall) {
    const SolverModel *model = check->model;
    const Vec3 normal = vector_of(wall->other, FIELD_NORMAL);
    const double depth = fourth_of(wall->other, FIELD_NORMAL) * model->h / model->spacing;
    const double above = -vec3_dot(wall->offset, normal) / model->spacing;
    const double aside_squared = pow(wall->distance / model->spacing, 2) - above * above;
    return (Disc){
        .normal = normal,
        .gap = above - depth,
        .clearance = check->before.kind == CLASS_FLUID ? FLUID_CLEARANCE : SOLID_CLEARANCE,
        .margin = fmin(1 - depth, GUARD_RADIUS * GUARD_RADIUS - aside_squared),
        .band = rounding_band(model) * (1 + above * above),
    };
}

Scalar guard_alarm_term(const Check *check, const Neighbor *wall) {
    const SolverModel *model = check->model;
    const Disc disc = disc_of(check, wall);
    const Vec3 travel = vec3_scale(
        vec3_sub(vector_of(wall->other, FIELD_VELOCITY), vector_of(check->before, FIELD_VELOCITY)),
        check->clock->dt_next / model->spacing);
    const double intrusion =
        disc.clearance + ALARM_MARGIN - disc.gap + fmax(vec3_dot(travel, disc.normal), 0);
    if (disc.margin < -disc.band || intrusion < -disc.band)
        return (Scalar){0, 0};
    const double unit = model->spacing / model->h;
    return (Scalar){disc.margin > 0 ? fmax(intrusion, 0) * unit * pow(wall->taper, 3) : 0,
                    disc.margin < disc.band ? INFINITY
                                            : (1 + fabs(disc.gap) + vec3_length(travel)) * unit *
                                                  pow(wall->taper_size, 3)};
}

// What one disc, or none, would do to a velocity.
typedef struct {
    double excess; // m/s by which the particle closes too fast
    Vec3 velocity;
    uint32_t wall_part;
    bool applies, may_apply;
    Vec3 surface_velocity;
} Remedy;

static Remedy remedy_of(const Check *check, const Neighbor *wall, Vec3 velocity) {
    const SolverModel *model = check->model;
    const Disc disc = disc_of(check, wall);
    const double margin = fmin(fmin(disc.margin, disc.gap - DEEPEST_GAP),
                               GUARD_REACH - wall->distance / model->spacing);
    const double eased = fmin(fmax(EASED_GAP - disc.gap, 0), MOST_EASING);
    const double allowed =
        (fmax(disc.gap - disc.clearance, 0) - eased) * model->spacing / check->clock->dt_next;
    const double closing =
        vec3_dot(vec3_sub(vector_of(wall->other, FIELD_VELOCITY), velocity), disc.normal);
    const bool sticks = constants_of(wall->other)->no_slip;
    Remedy remedy = {closing - allowed,
                     vec3_step(velocity, closing - allowed, disc.normal),
                     word_of(wall->other, FIELD_PART),
                     margin > disc.band,
                     margin > -disc.band,
                     vector_of(wall->other, sticks ? FIELD_BELT : FIELD_VELOCITY)};
    if (check->before.kind != CLASS_SOLID)
        return remedy;
    const Vec3 relative = vec3_sub(remedy.velocity, remedy.surface_velocity);
    const Vec3 slip = vec3_step(relative, -vec3_dot(relative, disc.normal), disc.normal);
    const double most = check->part->wall_friction * fmax(remedy.excess, 0);
    const double share = sticks || vec3_length(slip) <= most ? 1 : most / vec3_length(slip);
    remedy.velocity = vec3_step(remedy.velocity, -share, slip);
    return remedy;
}

// Where rounding could choose another remedy with another result, the reference cannot decide.
static void weigh_rival(Guarded *guarded, const Remedy *chosen, const Remedy *rival, double band,
                        bool first_round) {
    if (!rival->may_apply || rival->excess < chosen->excess - band)
        return;
    if (vec3_length(vec3_sub(rival->velocity, chosen->velocity)) > 3 * band)
        guarded->scale = INFINITY;
    if (first_round && rival->wall_part != chosen->wall_part)
        guarded->wall_is_certain = false;
}

Guarded guard_velocity(const Check *check, Vec3 velocity) {
    const Clock *clock = check->clock;
    const double h = check->model->h;
    // A gap is a difference of lengths near h, and it is closed in one step.
    const double speeds = h / clock->dt_next + vec3_length(velocity);
    const double band = rounding_band(check->model) * speeds;
    const Neighbor walls = neighbors_of(check->before, CLASS_WALL, FIELD_POINT);
    Guarded guarded = {.velocity = velocity, .scale = 0.1 * speeds, .wall_is_certain = true};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const Remedy none = {.excess = 2e-7 * h / (clock->dt + clock->dt_next),
                             .velocity = guarded.velocity,
                             .may_apply = true};
        Remedy worst = none;
        for (Neighbor n = walls; next_neighbor(&n);) {
            const Remedy remedy = remedy_of(check, &n, guarded.velocity);
            if (remedy.applies && remedy.excess > worst.excess)
                worst = remedy;
        }
        weigh_rival(&guarded, &worst, &none, band, round == 0);
        for (Neighbor n = walls; next_neighbor(&n);) {
            const Remedy rival = remedy_of(check, &n, guarded.velocity);
            weigh_rival(&guarded, &worst, &rival, band, round == 0);
        }
        if (!worst.applies)
            break;
        guarded.velocity = worst.velocity;
        if (round == 0) {
            guarded.wall_part = worst.wall_part;
            guarded.surface_velocity = worst.surface_velocity;
        }
    }
    return guarded;
}
