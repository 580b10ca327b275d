#include "sim/run/first_steering.h"

#include "base/memory.h"
#include "kernels/solver/steering.h"
#include "sim/run/saved_state.h"

#include <string.h>

#define RECORD_NAME "scene.steering"

Status scene_steer(Scene *scene, int wall, const double rates[MOTION_CHANNELS], Report *report) {
    if (!scene->first_steering)
        TRY(NEW(scene->first_steering, (size_t)scene->wall_count, report));
    if (!scene->drawn_walls) {
        TRY(NEW(scene->drawn_walls, (size_t)scene->wall_count, report));
        memcpy(scene->drawn_walls, scene->walls, (size_t)scene->wall_count * sizeof(SceneWall));
    }
    scene->walls[wall].paddle = (ScenePaddle){0};
    scene->first_steering[wall] = steering_of(&scene->walls[wall].motion, 0, rates);
    motion_steer(&scene->walls[wall].motion, &scene->first_steering[wall]);
    return STATUS_OK;
}

void scene_unsteer(Scene *scene) {
    if (scene->drawn_walls)
        memcpy(scene->walls, scene->drawn_walls, (size_t)scene->wall_count * sizeof(SceneWall));
    free(scene->drawn_walls);
    free(scene->first_steering);
    scene->drawn_walls = NULL;
    scene->first_steering = NULL;
}

void first_steering_save(RecordWriter *writer, const Scene *scene) {
    if (scene->first_steering)
        records_add(writer, RECORD_NAME, "f64", scene->first_steering,
                    (size_t)scene->wall_count * sizeof(WallSteering));
}

Status first_steering_load(const RecordReader *reader, Scene *scene, Ranks *ranks, Report *report) {
    const size_t bytes = (size_t)scene->wall_count * sizeof(WallSteering);
    WallSteering *saved = NULL;
    scene_unsteer(scene);
    TRY(NEW(saved, (size_t)scene->wall_count, report));
    Status status = STATUS_OK;
    if (ranks_leads(ranks) && records_find(reader, RECORD_NAME))
        status = item_read(reader, (StateItem){RECORD_NAME, "f64", saved, bytes, 1, bytes, false},
                           report);
    ATTEMPT(status, ranks_broadcast(ranks, saved, bytes, 0, report));
    for (int w = 0; w < scene->wall_count; w++)
        if (saved[w].is_on > 0)
            ATTEMPT(status, scene_steer(scene, w, saved[w].rates, report));
    free(saved);
    return status;
}
