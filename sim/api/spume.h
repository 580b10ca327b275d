/* Spume: water, solids, soil and rigid bodies by smoothed particle hydrodynamics.
 *
 *     spume_simulation *simulation = spume_create();
 *     if (!simulation || spume_load(simulation, "scene.ini") || spume_advance_to(simulation, 0.5))
 *         fprintf(stderr, "%s\n", spume_message(simulation));
 *     spume_destroy(simulation);
 *
 * Compile with `pkg-config --cflags --libs spume`. Units are SI, and angles are in degrees.
 *
 * The library never prints, never exits, and catches no signal. Simulations share nothing, so
 * several can live in one process, on one thread or each on its own. Only spume_stop may be called
 * on a simulation while another call is at work on it. Strings and arrays that it gives stay the
 * simulation's, and last until the same function is called again on it, or it loads a scene.
 *
 * No function crashes on NULL. Given it for the simulation, or for an argument that it needs, a
 * function gives SPUME_BAD_INPUT, 0 or NULL, or does nothing. */
#ifndef SPUME_H
#define SPUME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPUME_VERSION "0.2.0"

/* Of the library that is loaded. */
const char *spume_version(void);

/* The failures are numbered as the program's exit statuses. */
typedef enum {
    SPUME_OK = 0,
    SPUME_BAD_INPUT = 2,
    SPUME_UNSTABLE = 3,    /* the fields can still be read, but no step can be taken */
    SPUME_NO_RESOURCE = 4, /* memory, disk or the device failed */
    SPUME_STOPPED = 5      /* on request; the simulation is whole, and can go on */
} spume_status;

typedef struct spume_simulation spume_simulation;

/* --- Making one ------------------------------------------------------------------------------ */

/* NULL if memory has run out. */
spume_simulation *spume_create(void);
void spume_destroy(spume_simulation *simulation);
/* Why the last call failed; for a scene, a line for each mistake. */
const char *spume_message(const spume_simulation *simulation);

/* Warnings and notes go to the listener, a line at a time, and are dropped without one. */
typedef void spume_listener(void *context, const char *remark);
void spume_listen(spume_simulation *simulation, spume_listener *listener, void *context);

typedef enum { SPUME_DEVICE, SPUME_KERNEL, SPUME_THREADS, SPUME_ISA } spume_choice;
enum { SPUME_DEVICE_AUTO, SPUME_DEVICE_CPU, SPUME_DEVICE_GPU };
enum {
    SPUME_KERNEL_AUTO,
    SPUME_KERNEL_TEAM,
    SPUME_KERNEL_BLOCK,
    SPUME_KERNEL_WIDE,
    SPUME_KERNEL_TILE
};
enum { SPUME_ISA_GENERIC, SPUME_ISA_AVX2, SPUME_ISA_AVX512 }; /* the widest that may be used */

/* As the program's options, and with their defaults; 0 threads are all. It counts from the next
 * start. */
spume_status spume_choose(spume_simulation *simulation, spume_choice choice, int value);

/* Replaces or adds a key in every scene that is loaded later, as in "simulation.spacing=5 mm" or
 * "material.water.density=998". */
spume_status spume_set(spume_simulation *simulation, const char *setting);

/* Both read and check a scene, in place of any earlier one. No file is written. In the second,
 * `path` names the text in messages, and the files that it mentions are relative to that. */
spume_status spume_load(spume_simulation *simulation, const char *path);
spume_status spume_load_text(spume_simulation *simulation, const char *text, const char *path);

/* --- Stepping -------------------------------------------------------------------------------- */

/* Makes the particles, and takes their first forces. The functions that need that call it. */
spume_status spume_start(spume_simulation *simulation);

/* Neither stops at the scene's end time. How a run is cut into calls changes none of its bits. No
 * step is shortened, so the second ends at the first state at or past `time`. The listener gets
 * the warnings that a run would give, such as of lost particles, once each. */
spume_status spume_step(spume_simulation *simulation, uint64_t steps);
spume_status spume_advance_to(spume_simulation *simulation, double time);

/* Makes the stepping or the run that is under way end soon, with SPUME_STOPPED. It is safe from
 * another thread and in a signal handler. */
void spume_stop(spume_simulation *simulation);

/* --- Steering -------------------------------------------------------------------------------- */

/* From the end of the next step on, the wall moves on at `velocity`, and turns by `turning` degrees
 * a second about its turn_axis and turn_pivot. Any wall can be steered before the start, and then
 * from time 0; later, only one that was, or that has a motion in the scene, such as move_x = 0. */
spume_status spume_steer(spume_simulation *simulation, const char *wall, const double velocity[3],
                         double turning);

/* Each of these holds from the next step until it is given again. A push acts on a rigid body's
 * centre of mass, along the scene's axes, beside all its other loads; NULL stands for zeros. The
 * joint must have a `speed` in the scene, and the inlet a `flow`, which these replace. */
spume_status spume_push(spume_simulation *simulation, const char *body, const double force[3],
                        const double torque[3]);
spume_status spume_set_motor(spume_simulation *simulation, const char *joint, double speed);
spume_status spume_set_flow(spume_simulation *simulation, const char *inlet, double flow);

/* --- Reading --------------------------------------------------------------------------------- */

/* Each gives 0 before it is known. */
double spume_time(const spume_simulation *simulation);
double spume_end_time(const spume_simulation *simulation);
uint64_t spume_steps_taken(const spume_simulation *simulation);
int spume_dimensions(const spume_simulation *simulation);

/* A row of `components` numbers for each particle of the bodies, in the order of their ids. A lost
 * particle's row is NaN. A vector has three components, in 2-D too. */
typedef struct {
    const double *values;
    size_t particles, components;
} spume_array;

/* `name` is "position", or any array that a frame can hold, such as "velocity" or "vorticity". The
 * rows of "wall_pressure" are the walls' particles. */
spume_status spume_field(spume_simulation *simulation, const char *name, spume_array *array);

/* The columns of probes.csv or of totals.csv, without the time. A value is NaN where there is
 * nothing to measure. */
typedef struct {
    const char *const *names;
    const double *values;
    size_t count;
} spume_row;

spume_status spume_probes(spume_simulation *simulation, spume_row *row);
spume_status spume_totals(spume_simulation *simulation, spume_row *row);

/* Of a rigid body, along the scene's axes. */
typedef struct {
    double center[3], velocity[3]; /* of its centre of mass */
    double angular_velocity[3];    /* rad/s */
    double rotation[3][3];         /* since the start, by rows */
} spume_body_state;

spume_status spume_body(spume_simulation *simulation, const char *body, spume_body_state *state);

/* --- A whole run ----------------------------------------------------------------------------- */

enum { SPUME_FORCE = 1, SPUME_RESUME = 2, SPUME_NO_PREVIEW = 4 }; /* as the program's options */
#define SPUME_TO_THE_END UINT64_MAX

typedef struct {
    double time, end_time;
    uint64_t steps;
    double seconds; /* of wall time in this run's loop */
    size_t particles;
} spume_progress;

/* It is called with all but `end_time` and `particles` 0 before a run writes anything, and then
 * several times a second. It stops the run by giving other than 0. */
typedef int spume_watcher(void *context, const spume_progress *progress);
void spume_watch(spume_simulation *simulation, spume_watcher *watcher, void *context);

/* What `spume run` does: simulates the loaded scene from its start, or from the folder's
 * checkpoint, for at most `steps`, and writes all the output. Earlier stepping and steering are
 * dropped. Afterwards the last state can be read, and stepped on. */
spume_status spume_run(spume_simulation *simulation, const char *folder, unsigned flags,
                       uint64_t steps);

/* The same output, written as the caller steps and steers. Call it before the first step. With
 * SPUME_RESUME the simulation goes to the folder's checkpoint, with the steering that it had there.
 * The output ends at the scene's end time, at a failure, or with spume_finish. Loading a scene and
 * spume_destroy end it too, without a preview. */
spume_status spume_write_to(spume_simulation *simulation, const char *folder, unsigned flags);
/* Writes a checkpoint now, beside those of the scene's checkpoint_interval. */
spume_status spume_save(spume_simulation *simulation);
/* Writes a checkpoint, the last row and frame, and the summary, unless the output has ended. */
spume_status spume_finish(spume_simulation *simulation);

/* The text of the last run's summary.json, or NULL if it wrote none. */
const char *spume_summary(const spume_simulation *simulation);

/* --- Checks and pictures --------------------------------------------------------------------- */

/* What `spume check --json` does for the loaded scene. It changes nothing in the simulation. The
 * picture of the set-up goes to the PNG file `picture`, unless that is NULL. */
spume_status spume_check(spume_simulation *simulation, const char *picture, const char **json);

/* In these three, `options` may be NULL, or else ends with NULL. They are the program's options
 * without their dashes, as in "field=pressure", "size=800" or "animate". */

/* Draws the present state into a PNG file. */
spume_status spume_draw(spume_simulation *simulation, const char *path, const char *const *options);
/* What `spume render` and `spume surface` do with a run's folder. They need no scene, and cannot be
 * stopped. `written` may be NULL, or else gets the file, or the folder of several pictures. */
spume_status spume_render(spume_simulation *simulation, const char *folder,
                          const char *const *options, const char **written);
spume_status spume_surface(spume_simulation *simulation, const char *folder,
                           const char *const *options, const char **written);

#ifdef __cplusplus
}
#endif

#endif
