// A mooring line, as lumped masses (Hall and Goupee 2015). docs/lines.md has the equations.
//
// A node lies in the middle of each segment. Links join the nodes, and two of half the length join
// the outer ones to the ends. So an end has no mass of its own.
#ifndef SPUME_KERNELS_DATA_LINE_H
#define SPUME_KERNELS_DATA_LINE_H

#include "kernels/data/rigid_body.h"

enum { MOST_SEGMENTS = 400 };

typedef struct {
    Attachment ends[2];
    uint32_t first_node, segments;
    double segment_length; // unstretched
    double stiffness;      // N for a strain of 1
    double damping;        // N s, likewise for its rate
    // Of one segment.
    double mass, displaced_mass, added_mass;
    double drag; // kg/m: the force across it, over the square of the speed
    // Heights, or minus infinity.
    double seabed, water_level;
    double bed_frequency; // rad/s of a node on the bed
    double longest_step;
} Line;

// The velocity is half a step of the line ahead.
typedef struct {
    Vec3 position, velocity;
} LineNode;

// At the clock's time.
typedef struct {
    Vec3 ends[2];
    Vec3 pulls[2]; // on what holds them
} LineState;

typedef struct {
    const Line *of;
    LineState *states;
    LineNode *nodes;
    uint32_t count;
} LineArrays;

// Link k ends at node k.
HOST_DEVICE double link_length(const Line *line, uint32_t k) {
    return line->segment_length * (k == 0 || k == line->segments ? 0.5 : 1);
}

// A segment is under water by degrees, as if it slanted.
HOST_DEVICE double line_wetness(const Line *line, double height) {
    return fmin(fmax(0.5 + 2 * (line->water_level - height) / line->segment_length, 0.0), 1.0);
}

// N, upward, on a node at rest.
HOST_DEVICE double line_bed_force(const Line *line, double height) {
    return line->mass * line->bed_frequency * line->bed_frequency *
           fmax(line->seabed - height, 0.0);
}

// kg: times gravity, a node's weight less its buoyancy.
HOST_DEVICE double line_net_mass(const Line *line, double height) {
    return line->mass - line_wetness(line, height) * line->displaced_mass;
}

#endif
