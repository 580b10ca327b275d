// A line's step. It follows its ends through the bodies' step in shorter steps of its own, and then
// pulls on the bodies.
#ifndef SPUME_KERNELS_PHYSICS_RIGID_LINES_H
#define SPUME_KERNELS_PHYSICS_RIGID_LINES_H

#include "base/block.h"
#include "kernels/physics/rigid/particles.h"

typedef struct {
    Vec3 direction; // from its first end towards its second
    double tension;
} Link;

typedef struct {
    LineNode nodes[MOST_SEGMENTS + 2]; // the ends are the first and the last
    Link links[MOST_SEGMENTS + 1];
} LineScratch;

// It never pushes.
DEVICE_INLINE Link stretch_link(const Line *line, const LineNode *nodes, uint32_t k) {
    const Vec3 span = vec3_sub(nodes[k + 1].position, nodes[k].position);
    const double length = vec3_length(span), rest = link_length(line, k);
    const Vec3 direction = vec3_scale(span, 1 / (length + 1e-300));
    const double rate = vec3_dot(vec3_sub(nodes[k + 1].velocity, nodes[k].velocity), direction);
    const double tension = (line->stiffness * (length - rest) + line->damping * rate) / rest;
    const Link link = {direction, length > rest ? fmax(tension, 0.0) : 0};
    return link;
}

// Drag and added mass act across the line (Morison et al. 1950). The drag is implicit. The bed is
// critically damped, and never pulls.
DEVICE_INLINE Vec3 kick_node(const View *view, const Line *line, LineNode node, const Link *links,
                             double dt) {
    const int up = view->dimensions - 1;
    const double height = vec3_get(node.position, up), wetness = line_wetness(line, height);
    const double sinking = -2 * line->mass * line->bed_frequency * vec3_get(node.velocity, up);
    const double borne =
        height < line->seabed ? fmax(line_bed_force(line, height) + sinking, 0.0) : 0;
    Vec3 force = vec3_add_scaled(vec3_with(vec3(0, 0, 0), up, borne), line_net_mass(line, height),
                                 view->exact_gravity);
    force = vec3_add_scaled(force, links[1].tension, links[1].direction);
    force = vec3_add_scaled(force, -links[0].tension, links[0].direction);

    const Vec3 sum = vec3_add(links[0].direction, links[1].direction);
    const Vec3 along = vec3_scale(sum, 1 / (vec3_length(sum) + 1e-300));
    const double speed = vec3_dot(node.velocity, along), pull = vec3_dot(force, along);
    const Vec3 across = vec3_add_scaled(node.velocity, -speed, along);
    const double mass = line->mass + wetness * line->added_mass;
    const Vec3 momentum =
        vec3_add_scaled(vec3_scale(across, mass), dt, vec3_add_scaled(force, -pull, along));
    return vec3_add_scaled(
        vec3_scale(momentum, 1 / (mass + dt * wetness * line->drag * vec3_length(across))),
        speed + dt * pull / line->mass, along);
}

DEVICE_INLINE bool has_let_go(const View *view, const Attachment *end) {
    return end->body != GROUND && rigid_is_lost(view, end->body);
}

static inline void lines_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->line_count > 0;
    stage->is_independent = true;
}

DEVICE_INLINE void lines_work(const View *view, uint32_t item, Block block,
                              Reductions *reductions) {
    (void)reductions;
    const Line line = view->lines.of[item];
    LineState *state = &view->lines.states[item];
    LineNode *kept = view->lines.nodes + line.first_node;
    LineNode *nodes = ((LineScratch *)block.scratch)->nodes;
    Link *links = ((LineScratch *)block.scratch)->links;
    const uint32_t last = line.segments;
    const double whole = step_of(view, SET_SOLID),
                 steps = fmax(ceil(whole / line.longest_step), 1.0);
    const double dt = whole / steps;
    const bool is_loose[2] = {has_let_go(view, &line.ends[0]), has_let_go(view, &line.ends[1])};
    FOR_LANES (k, block, last)
        nodes[k + 1] = kept[k];
    FOR_LANES (side, block, 2) {
        const Attachment *end = &view->lines.of[item].ends[side];
        const Pose pose = rigid_pose(view->rigid.states, end->body);
        const Vec3 from = state->ends[side];
        state->ends[side] = pose_apply(&pose, end->arm);
        nodes[side * (last + 1)].position = from;
        nodes[side * (last + 1)].velocity =
            vec3_scale(vec3_sub(state->ends[side], from), whole > 0 ? 1 / whole : 0);
    }
    block_wait();
    for (uint32_t left = (uint32_t)steps; left > 0; left--) {
        FOR_LANES (k, block, last + 2)
            nodes[k].position = vec3_add_scaled(nodes[k].position, dt, nodes[k].velocity);
        block_wait();
        FOR_LANES (k, block, last + 1) {
            links[k] = stretch_link(&line, nodes, k);
            if ((k == 0 && is_loose[0]) || (k == last && is_loose[1]))
                links[k].tension = 0;
        }
        block_wait();
        FOR_LANES (k, block, last + 1) // each on the lane that moves it
            if (k > 0)
                nodes[k].velocity = kick_node(view, &line, nodes[k], links + k - 1, dt);
    }
    block_wait();
    FOR_LANES (k, block, last)
        kept[k] = nodes[k + 1];
    FOR_LANES (side, block, 2)
        state->pulls[side] =
            vec3_scale(links[side * last].direction, (side ? -1 : 1) * links[side * last].tension);
}

DEVICE_INLINE void add_line_loads(const View *view, uint32_t b, RigidLoad *load) {
    for (uint32_t k = 0; k < 2 * view->lines.count; k++) {
        if (view->lines.of[k / 2].ends[k % 2].body != b)
            continue;
        const LineState *line = &view->lines.states[k / 2];
        const Vec3 arm = vec3_sub(line->ends[k % 2], view->rigid.states[b].pivot);
        add_vector(load->of + LOAD_FORCE, 1, line->pulls[k % 2]);
        add_vector(load->of + LOAD_TORQUE, 1, vec3_cross(arm, line->pulls[k % 2]));
    }
}

#endif
