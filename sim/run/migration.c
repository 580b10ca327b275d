#include "sim/run/migration.h"

#include <string.h>

// Those versions saved whole structs, and had other names for some fields. These numbers are their
// layouts, and must never follow the structs of today.
static const struct {
    const char *name, *former;
    size_t offset, stride;
} MOVED[] = {
    {"reductions.max_speed_squared", "clock.extremes", 0, 116},
    {"reductions.max_acceleration_squared", "clock.extremes", 4, 116},
    {"reductions.max_signal_speed", "clock.extremes", 8, 116},
    {"reductions.any_set_change", "clock.extremes", 12, 116},
    {"reductions.drift_box", "clock.extremes", 20, 116},
    {"reductions.velocity_box", "clock.extremes", 44, 116},
    {"reductions.bodies_box", "clock.extremes", 68, 116},
    {"reductions.walls_box", "clock.extremes", 92, 116},
    {"fluid.grid_low", "lists.grids", 0, 168},
    {"fluid.grid_high", "lists.grids", 24, 168},
    {"fluid.grid_radius", "lists.grids", 48, 168},
    {"fluid.count", "lists.present", 0, 12},
    {"solid.grid_low", "lists.grids", 56, 168},
    {"solid.grid_high", "lists.grids", 80, 168},
    {"solid.grid_radius", "lists.grids", 104, 168},
    {"solid.count", "lists.present", 4, 12},
    {"wall.grid_low", "lists.grids", 112, 168},
    {"wall.grid_high", "lists.grids", 136, 168},
    {"wall.grid_radius", "lists.grids", 160, 168},
    {"wall.count", "lists.present", 8, 12},
    {"walls.rotation", "walls.poses", 0, 192},
    {"walls.offset", "walls.poses", 72, 192},
    {"walls.next_rotation", "walls.poses", 96, 192},
    {"walls.next_offset", "walls.poses", 168, 192},
    {"rigid.pivot", "rigid.states", 0, 344},
    {"rigid.rotation", "rigid.states", 24, 344},
    {"rigid.inverse_inertia", "rigid.states", 96, 344},
    {"rigid.frequency", "rigid.states", 168, 344},
    {"rigid.velocity", "rigid.states", 176, 344},
    {"rigid.spin", "rigid.states", 200, 344},
    {"rigid.center", "rigid.states", 224, 344},
    {"rigid.center_velocity", "rigid.states", 248, 344},
    {"rigid.angular_velocity", "rigid.states", 272, 344},
    {"rigid.angular_momentum", "rigid.states", 296, 344},
    {"rigid.angles", "rigid.states", 320, 344},
    {"scene.planned_end", "scene.plan", 0, 24},
    {"scene.frame_interval", "scene.plan", 8, 24},
    {"scene.probe_interval", "scene.plan", 16, 24},
    {"output.probes_bytes", "output.table_bytes", 0, 16},
    {"output.totals_bytes", "output.table_bytes", 8, 16},
    {"fluid.wall_reaction", "fluid.contact", 0, 0},
    {"solid.wall_reaction", "solid.contact", 0, 0},
    {"solid.contact_stress", "solid.touch", 0, 0},
    {"solid.rest_fill", "solid.easy_fill", 0, 0},
    {"solid.interface_point", "solid.face_point", 0, 0},
    {"solid.interface_velocity", "solid.face_velocity", 0, 0},
    {"solid.interface_load", "solid.face_load", 0, 0},
    {"solid.body_load", "solid.burden", 0, 0},
    {"solid.wall_spring", "solid.wall_brace", 0, 0},
    {"solid.body_spring", "solid.body_brace", 0, 0},
    {"wall.surface_velocity", "wall.belt", 0, 0},
    {"wall.reference_position", "wall.drawn", 0, 0},
    {"wall.reference_normal", "wall.drawn_normal", 0, 0},
};

Slice slice_named(const RecordReader *reader, const char *name) {
    FOR_EACH (moved, MOVED, reader->version < 3 ? COUNT_OF(MOVED) : 0)
        if (strcmp(moved->name, name) == 0)
            return (Slice){records_find(reader, moved->former), moved->offset, moved->stride};
    return (Slice){records_find(reader, name), 0, 0};
}
