// Small scenes that between them reach every branch of the physics.
#ifndef SPUME_TESTS_SUPPORT_SCENES_H
#define SPUME_TESTS_SUPPORT_SCENES_H

// 2-D: a block of water thrown at 6 m/s into a closed box, in which a paddle turns.
extern const char SPLASH_SCENE[];
// 2-D: oil on water in a no-slip tank that rolls and sways, with a force probe on it.
extern const char ROLLING_SCENE[];
// 3-D: a spinning drop that hits a floor, with a periodic x axis.
extern const char DROP_SCENE[];
// 2-D: two elastic blocks that hit one another and a no-slip floor, with a force probe on it.
extern const char BLOCKS_SCENE[];
// 3-D: a spinning elastic cube that hits a tilted, rising floor.
extern const char CUBE_SCENE[];
// 2-D: a plastic bullet that breaks a clamped Johnson-Cook plate with a shock equation of state.
extern const char BULLET_SCENE[];
// 3-D: dilating clay thrown along a no-slip floor at a moving free-slip wall with a force probe.
extern const char CLAY_SCENE[];
// 2-D: viscous water thrown at a clamped rubber flap, which takes substeps and which a wall rams.
extern const char FLAP_SCENE[];
// 3-D: water and a rigid brick on a spring, which hit a floor and the two sides of a hinged door.
extern const char FLOTSAM_SCENE[];
// 2-D: a rigid stone driven into mud under water, and into the side of a no-slip tank.
extern const char SEABED_SCENE[];
// 2-D: a current in a flume, between a wave piston that absorbs and an absorber.
extern const char FLUME_SCENE[];

// 2-D: turbulent water that runs over a rough bed into a smooth, turning gate, with a force probe.
extern const char RIVER_SCENE[];
// 2-D: a pressure and a moving grip drive rubber, with a stiffer disc welded into it, over a floor
// with friction.
extern const char LOADED_SCENE[];
// 3-D: viscous water hits a moored float, which drives a paddle by a motor and carries a rubber
// fender. The paddle slides a block against a stop.
extern const char RIGGED_SCENE[];

// 2-D: a hot melt with a yield stress and surface tension is poured onto a cold floor that it wets.
// A rigid block that conducts, and a plastic one that expands, rub on the floor and on each other.
extern const char MELT_SCENE[];
// 2-D: water is thrown through air in a closed box, at a rigid disc and a wall that turns.
extern const char AIR_SCENE[];
// 2-D, in plane stress: a ball at 3 km/s shatters a brittle slab. Both have Tillotson's equation.
extern const char SHATTER_SCENE[];
// Rings: water falls onto a plastic disc and spreads, under a rigid ball.
extern const char ROUND_SCENE[];
// 3-D, between two mirrors: a blast in a gas meets an elastic block.
extern const char BLAST_SCENE[];

// 2-D: a torrent tears at a bed of loose sand, which carries a rigid stone, and meets rubble.
extern const char WET_SCENE[];
// 2-D: a block sinks onto a floor, and catches a row of water under it. It is not in EVERY_SCENE.
extern const char SINKING_SCENE[];

enum { SCENE_COUNT = 20 };
extern const char *const EVERY_SCENE[SCENE_COUNT];

#endif
