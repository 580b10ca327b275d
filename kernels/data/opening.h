// Inlets and outlets, which are both openings. docs/openings.md has the method.
//
// An opening's plane is cut into cells, in columns and rows. Behind each cell lies a lane of buffer
// particles (Tafuni et al. 2018), which are fluid particles that move as the cell tells them to.
// Every rank has all the cells.
#ifndef SPUME_KERNELS_DATA_OPENING_H
#define SPUME_KERNELS_DATA_OPENING_H

#include "base/formula.h"
#include "base/plane.h"

// What it prescribes. The first two are inlets.
typedef enum {
    OPENING_VELOCITY,
    OPENING_FLOW,
    OPENING_LEVEL,
    OPENING_PRESSURE,
    OPENING_FREE,
    OPENING_ORIFICE, // a free outflow through a hole, whose jet goes on as fluid to the lanes' end
} OpeningKind;

typedef struct {
    Plane plane; // cut down to what the walls leave of it; its normal points inward
    OpeningKind kind;
    bool is_hole;  // in the face of a wall, and not the end of a duct
    bool has_roof; // a wall closes the space over it
    uint32_t part; // of the particles that it adds
    uint32_t columns, rows, first_column, first_cell; // a column's cells stand together
    double cell_width, cell_height;
    double bottom, row_rise;        // along the last axis: its lowest edge, and a row's height
    double spacing, depth;          // the second is that of a full lane
    double gravity;                 // down the last axis
    Vec3 head_gravity;              // as in the model
    double length;                  // of the scene in front of it, which a wave takes to come back
    double driven_share;            // see physics/boundary/opening_columns.h
    double peak_pressure;           // of its signal
    uint32_t flow, level, pressure; // signals
    Formula velocity[3];
    double share; // of the opening as it is drawn, that mirrors leave
} Opening;

HOST_DEVICE bool is_inlet(OpeningKind kind) {
    return kind == OPENING_VELOCITY || kind == OPENING_FLOW;
}

// Along the last axis.
HOST_DEVICE double opening_top(const Opening *opening) {
    return opening->bottom + opening->rows * opening->row_rise;
}

HOST_DEVICE bool is_free_outflow(OpeningKind kind) {
    return kind == OPENING_FREE || kind == OPENING_ORIFICE;
}

// Spacings that a lane may move before it must be renewed; the second if it is yet to be filled.
#define LANE_TRAVEL 2.0
#define EMPTY_LANE_TRAVEL 0.4

static inline double lane_depth(double support, double spacing) {
    return support + (LANE_TRAVEL + 0.5) * spacing;
}

#define NO_LANE UINT32_MAX

typedef struct {
    Vec3 site;     // where its lane meets the plane
    double area;   // 0 where a wall or the plane's edge leaves it no lane of its own
    uint32_t lane; // the cell that has the lane for it: itself, one beside it, or NO_LANE
    uint32_t opening, column;
    double row_area,
        area_below; // of the opening's whole row, and of the rows under that; for rings, all round
} OpeningCell;

typedef struct {
    uint32_t opening;
    double bed; // the height of its lowest open edge, or infinity
} OpeningColumn;

// Of the opening, under a height. `cells` are those of all openings.
HOST_DEVICE_INLINE double opening_wet_area(const Opening *opening, const OpeningCell *cells,
                                           double level) {
    const double rows =
        opening->row_rise > 0
            ? fmin(fmax((level - opening->bottom) / opening->row_rise, 0.0), (double)opening->rows)
            : opening->rows;
    const uint32_t row = (uint32_t)fmin(rows, opening->rows - 1.0);
    const OpeningCell *cell = &cells[opening->first_cell + row];
    return cell->area_below + (rows - row) * cell->row_area;
}

#define FEWEST_WET_ROWS 2.0

// At which a discharge has the speed sqrt(g depth); but no more than fills the opening.
HOST_DEVICE_INLINE double opening_critical_depth(const Opening *opening, const OpeningCell *cells,
                                                 double flow) {
    const double full = opening->rows * opening->row_rise;
    double depth = full;
    for (int round = 0; round < 4 && opening->gravity > 0 && full > 0; round++) {
        const double speed = flow / opening_wet_area(opening, cells, opening->bottom + depth);
        depth = fmin(fmax(cbrt(depth * depth * speed * speed / opening->gravity),
                          FEWEST_WET_ROWS * opening->row_rise),
                     full);
    }
    return depth;
}

// The states hold doubles alone, so that checkpoints and `verify` take each as one array.
typedef struct {
    Vec3 velocity;
    double pressure;  // at its site
    double gain;      // m/s by which an outlet's lane is faster outward than the fluid in front
    double interior;  // as a particle's
    double demand;    // a LaneDemand
    double travel;    // m that its lane has moved since it was renewed
    double is_filled; // its lane had particles then
} CellState;

typedef enum {
    LANE_UNWANTED,
    LANE_KEPT,   // it holds particles that are on their way out
    LANE_SEEDED, // likewise, but it is filled if it is empty
    LANE_FILLED,
} LaneDemand;

typedef struct {
    double speed;                // outward: the mean that was found, or an inlet's for its flow
    double reference;            // the slow part of that, which is no wave
    double mean_wave, peak_wave; // of the rest, over about the time that a wave takes to cross
    double level;                // m, or for a pressure the rise in Pa that lets sound out
    double falling;              // 1/s: the rate at which a given level falls, over the depth
    double fastest;              // that a level can drive fluid in
    double owed;                 // m3 that an inlet which draws fluid out is behind with
    double entered, left;        // particles so far
} ColumnState;

// Of a probe's plane, along its normal.
typedef struct {
    double flow, volume;   // in the last step, and so far
    double crossed, shown; // m3: of the particles that have crossed it, and the sum of `flow`
} FlowState;

// The particles add to these sums in fixed point, so that their order does not count. They are 0
// between steps.
enum {
    SUM_WEIGHT,
    SUM_SPEED,
    SUM_PRESSURE,
    SUM_INTERIOR,
    SUM_SOLID,
    SUM_SOLID_SPEED,
    SUM_DRAG,
    CELL_SUMS
};
// A column has the first three, with the pressure as a head; and then these. The last is the
// rest volume that has left, less that which has entered.
enum { SUM_EXPOSED = SUM_INTERIOR, SUM_ENTERED, SUM_LEFT, SUM_DRAWN, COLUMN_SUMS };
// A plane has several copies of each of these, to spread the atomics. See physics/fluid/flow.h.
enum {
    SUM_PASSING,
    SUM_CROSSING,
    SUM_UNDER_WAY,
    FLOW_KINDS,
    FLOW_COPIES = 16,
    FLOW_SUMS = FLOW_KINDS * FLOW_COPIES
};
#define SUM_UNIT 4294967296.0

enum { MOST_IN_A_LANE = 32 };

typedef struct {
    CellState *cells;
    ColumnState *columns;
    FlowState *flows;
    int64_t *sums; // the cells', and then the columns'
    int64_t *flow_sums;
    // Of a renewal: see physics/boundary/lanes.h. The first has one more, which counts removals.
    uint32_t *lane_ends, *lane_additions;
} OpeningArrays;

// A particle's FIELD_OPENING is 0, or one more than the opening that it is at, times these flags'
// room.
enum { IN_BUFFER = 1, HAS_GIVEN_VELOCITY = 2, HAS_GIVEN_PRESSURE = 4, OPENING_FLAGS = 8 };

#endif
