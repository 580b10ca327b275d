// It is the balance of the very nodes and links that the step moves, so the line starts at rest.
//
// The bed has no friction, so all links have one horizontal force. From that and the first link's
// vertical force, the others follow one by one. The far end rises with the second and moves away
// with the first, so each is found by bisection.
#include "sim/setup/catenary.h"

typedef struct {
    const Line *line;
    double gravity, horizontal;
    double from, to; // the heights of the ends
    double verticals[MOST_SEGMENTS + 1];
} Shooting;

// m of run or of rise, for each newton of the link's force along it.
static double link_reach(const Shooting *shot, uint32_t k, double vertical) {
    return link_length(shot->line, k) *
           (1 / sqrt(shot->horizontal * shot->horizontal + vertical * vertical) +
            1 / shot->line->stiffness);
}

// From link k, which begins at this height. Gives how far it ends above the far end.
static double march(Shooting *shot, uint32_t k, double height, double vertical) {
    for (; k <= shot->line->segments; k++) {
        shot->verticals[k] = vertical;
        height += vertical * link_reach(shot, k, vertical);
        vertical +=
            shot->gravity * line_net_mass(shot->line, height) - line_bed_force(shot->line, height);
        vertical = fmax(fmin(vertical, 1e100), -1e100);
    }
    return height - shot->to;
}

// Along the bed, or afloat, a march magnifies its rounding at each node. It then begins anew from
// the next one. Gives the span.
static double shoot(Shooting *shot) {
    const Line *line = shot->line;
    double height = shot->from, span = 0;
    bool is_exact = false;
    for (uint32_t k = 0; k <= line->segments; k++) {
        double low = -asinh(10 * line->stiffness / shot->horizontal) - 20, high = -low;
        for (int round = 0; round < 62 && !is_exact; round++) {
            const double middle = (low + high) / 2;
            const double miss = march(shot, k, height, shot->horizontal * sinh(middle));
            is_exact =
                fabs(miss) < 1e-13 * (line->segment_length * line->segments + fabs(shot->to));
            *(miss > 0 ? &high : &low) = middle;
        }
        const double reach = link_reach(shot, k, shot->verticals[k]);
        height += reach * shot->verticals[k];
        span += reach * shot->horizontal;
    }
    return span;
}

void catenary_solve(const Line *line, const SolverModel *model, LineState *state, LineNode *nodes) {
    const int up = model->space.dimensions - 1;
    const Vec3 run = vec3_with(vec3_sub(state->ends[1], state->ends[0]), up, 0);
    const double span = vec3_length(run);
    Shooting shot = {line, -vec3_get(model->gravity, up), .from = vec3_get(state->ends[0], up),
                     .to = vec3_get(state->ends[1], up)};
    // With less than this it is slack, and what lies on the bed is in a heap.
    const double least = 1e-7 * fmax(line->mass * fabs(shot.gravity), 1e-9 * line->stiffness);
    double low = log(least), high = log(line->stiffness + 1e12 * least), reached = 0;
    for (int round = 0; round < 48; round++) {
        const double middle = (low + high) / 2;
        shot.horizontal = exp(middle);
        reached = shoot(&shot);
        *(reached > span ? &high : &low) = middle;
    }
    const Vec3 pull = vec3_scale(run, shot.horizontal / reached);
    state->pulls[0] = vec3_with(pull, up, shot.verticals[0]);
    state->pulls[1] = vec3_scale(vec3_with(pull, up, shot.verticals[line->segments]), -1);
    Vec3 at = state->ends[0];
    for (uint32_t k = 0; k < line->segments && nodes; k++) {
        at = vec3_add_scaled(at, link_reach(&shot, k, shot.verticals[k]),
                             vec3_with(pull, up, shot.verticals[k]));
        nodes[k] = (LineNode){at, {0, 0, 0}};
    }
}
