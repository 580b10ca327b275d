#include "sim/check/survey.h"

#include "base/memory.h"
#include "sim/geometry/tessellation.h"
#include "sim/scene/arrays.h"
#include "sim/scene/series.h"

// Seconds for one neighbour in one step, lists included. From the benchmarks in
// docs/performance.md.
#define GPU_FLUID_PAIR 4.9e-12
#define GPU_SOLID_PAIR 7.8e-12
#define GPU_STEP 3.5e-5 // however few the particles
#define GPU_SUBSTEP 1.5e-5
#define GPU_PORES_STEP 1.5e-4
#define CPU_FLUID_PAIR 4.5e-9 // on one core with AVX2
#define CPU_SOLID_PAIR 7.5e-9
#define OWN_WORK 40      // a particle's own update, in neighbours
#define THREAD_GAIN 0.82 // the speed grows as this power of the threads
#define DOUBLE_COST 2.0
#define ROW_NUMBER_BYTES 20

static bool is_drawn_at(const Scene *scene, const Shape *shape, Vec3 at) {
    const Solid solid = solid_from_shape(shape, scene, NULL);
    const Box bounds = solid_bounds(&solid);
    return box_is_near(&bounds, at, 0) && solid_distance(&solid, at) < 0 &&
           solid_where_holds(&solid, at);
}

// As it is drawn. Rubble displaces soil, and a later one of either an earlier.
static double porosity_at(const Scene *scene, Vec3 at) {
    for (int r = scene->porous_count - 1; r >= 0; r--)
        if (is_drawn_at(scene, &scene->porous_regions[r].shape, at))
            return scene->porous_regions[r].pores.porosity;
    for (int b = scene->body_count - 1; b >= 0; b--)
        if (scene_is_porous(scene, b) && is_drawn_at(scene, &scene->bodies[b].shape, at))
            return scene_material_of(scene, b)->pores.porosity;
    return 1;
}

static double water_in_pores(const Scene *scene, const Setup *setup, const PartSample *sample) {
    double cells = 0;
    for (size_t i = sample->first; i < sample->first + sample->count; i++)
        cells +=
            host_rest_volume(&setup->particles, SET_FLUID, i) *
            porosity_at(scene, host_get_vector(&setup->particles, SET_FLUID, FIELD_POSITION, i));
    return cells * unit_volume(&setup->model);
}

static PartSurvey survey_part(const Scene *scene, const Setup *setup, int part) {
    const PartSample *sample = &setup->samples[part];
    const SetId set = setup->parts[part].set;
    PartSurvey survey = {.name = set == SET_WALL ? scene->walls[part - scene->body_count].name
                                                 : scene->bodies[part].name,
                         .particles = sample->count,
                         .drawn_volume = sample->drawn_volume,
                         .bounds = sample->bounds};
    double cells = 0;
    for (size_t i = sample->first; i < sample->first + sample->count; i++)
        cells += set == SET_WALL ? host_get(&setup->particles, set, FIELD_VELOCITY, i, 3)
                                 : host_rest_volume(&setup->particles, set, i);
    if (set == SET_FLUID && scene->bodies[part].opening)
        survey.bounds = plane_bounds(&setup->openings[part - scene_first_opening(scene)].plane, 0,
                                     0, scene->dimensions);
    survey.sampled_volume =
        cells * (set == SET_WALL ? particle_volume : unit_volume)(&setup->model);
    survey.mass = survey.sampled_volume * setup->parts[part].density;
    if (set == SET_FLUID && (setup->model.features & WITH_PORES))
        survey.mass = water_in_pores(scene, setup, sample) * setup->parts[part].density;
    if (setup->parts[part].is_rigid) {
        const uint32_t rigid = setup->parts[part].rigid;
        survey.rigid = &setup->rigid_properties[rigid];
        survey.sampled_volume = survey.rigid->sampled_volume;
        survey.mass = setup->rigid_bodies[rigid].mass;
    }
    return survey;
}

// Of a frame's size in legacy binary VTK. These are the dam break's, in mid-flow.
static double format_share(const Scene *scene) {
    if (scene->frame_format != FRAMES_COMPRESSED)
        return scene->frame_format == FRAMES_ASCII ? 2.2 : 1;
    return scene->frame_digits > 0 ? fmin(0.07 + 0.09 * scene->frame_digits, 0.63) : 0.63;
}

// Where the particles will go is not known, so the frames' box is not counted.
static double shown_particles(const Survey *survey) {
    double count = survey->setup->model.fluid_to_come;
    for (int body = 0; body < survey->scene->body_count; body++)
        count +=
            survey->scene->bodies[body].is_left_out ? 0 : (double)survey->parts[body].particles;
    return count;
}

static void estimate_disk(Survey *survey) {
    const Scene *scene = survey->scene;
    const unsigned arrays = scene_arrays(scene);
    const bool pressed = arrays & ARRAY_BIT(ARRAY_WALL_PRESSURE);
    const double real_bytes = scene->double_precision ? sizeof(double) : sizeof(float);
    const double word_bytes = sizeof(int32_t);
    const double wall_bytes = 40 + (pressed ? real_bytes : 0);
    double particle_bytes = 3 * real_bytes + 2 * word_bytes; // its point and its cell
    for (Array array = 0; array < ARRAY_WALL_PRESSURE; array++)
        if (arrays & ARRAY_BIT(array))
            particle_bytes += array_info(array)->components *
                              (array_info(array)->whole ? word_bytes : real_bytes);
    survey->frames =
        scene->frame_interval > 0 ? ceil(scene->end_time / scene->frame_interval - 1e-9) + 1 : 0;
    const bool wall_series = pressed || survey->setup->model.features & WITH_MOVING_WALLS;
    const double wall_frames = fmin(survey->frames, 1) + (wall_series ? survey->frames : 0);
    const double table_bytes =
        scene->end_time / scene->probe_interval * (12 + 2 * scene->probe_count) * ROW_NUMBER_BYTES;
    survey->disk_bytes =
        format_share(scene) *
            (survey->frames * (shown_particles(survey) * particle_bytes + scene_grid_bytes(scene)) +
             wall_frames * (double)survey->wall_particles * wall_bytes) +
        2 * table_bytes; // A run keeps a private copy of its tables.
}

static Status add_figures_to_disk(Survey *survey, Report *report) {
    enum { TRIANGLE_BYTES = 64, SEGMENT_BYTES = 52 };
    const Scene *scene = survey->scene;
    Triangles triangles = {0};
    Status status = STATUS_OK;
    for (int body = 0; body < scene->body_count; body++)
        if (has_drawn_surface(scene, body))
            ATTEMPT(status, tessellate(&triangles, &scene->bodies[body].shape, scene, report));
    survey->disk_bytes +=
        survey->frames * (double)(TRIANGLE_BYTES * triangles.count +
                                  (size_t)SEGMENT_BYTES * survey->setup->model.line_node_count);
    free(triangles.of);
    return status;
}

static void estimate_work(Survey *survey, const Device *cpu) {
    const Setup *setup = survey->setup;
    const SolverModel *model = &setup->model;
    survey->time_step = setup_step(setup, false);
    survey->steps = ceil(survey->scene->end_time / survey->time_step);

    double counts[SET_COUNT];
    for (SetId set = 0; set < SET_COUNT; set++)
        counts[set] = setup->particles.of[set].count;
    counts[SET_FLUID] += model->fluid_to_come;
    survey->memory = demand_of(model, counts);
    survey->memory.host += scene_grid_bytes(survey->scene);
    const double pairs = (particles_within(model, SUPPORT * model->h) + OWN_WORK) *
                         (model->double_precision ? DOUBLE_COST : 1);
    const double fluid =
        pairs * counts[SET_FLUID] *
        (model->features & WITH_PORES                                                   ? 3
         : model->features & (WITH_RHEOLOGY | WITH_SURFACE_TENSION | WITH_COMPRESSIBLE) ? 1.7
         : model->features & (WITH_CORRECTED_FLUID | WITH_HEAT)                         ? 1.2
                                                                                        : 1);
    double solid = 0;
    for (int b = 0; b < survey->scene->body_count; b++)
        if (setup->parts[b].set == SET_SOLID)
            solid += (setup->parts[b].is_rigid ? OWN_WORK : pairs) *
                     (double)setup->samples[b].count * substeps_of(model);
    survey->gpu_seconds =
        survey->steps *
        (GPU_STEP + (model->features & WITH_PORES ? GPU_PORES_STEP : 0) +
         (substeps_of(model) - 1) * GPU_SUBSTEP + fluid * GPU_FLUID_PAIR + solid * GPU_SOLID_PAIR);
    survey->cpu_seconds = survey->steps * (fluid * CPU_FLUID_PAIR + solid * CPU_SOLID_PAIR) *
                          (cpu->isa == ISA_GENERIC ? 2 : 1) / pow(cpu->threads, THREAD_GAIN);
}

Status survey_make(Survey *survey, const Scene *scene, const Setup *setup, const Device *cpu,
                   Report *report) {
    *survey = (Survey){.scene = scene,
                       .setup = setup,
                       .part_count = scene->body_count + scene->wall_count,
                       .bounds = box_empty()};
    TRY(NEW(survey->parts, (size_t)survey->part_count, report));
    for (int part = 0; part < survey->part_count; part++) {
        survey->parts[part] = survey_part(scene, setup, part);
        survey->bounds = box_union(survey->bounds, survey->parts[part].bounds);
        *(part < scene->body_count ? &survey->particles : &survey->wall_particles) +=
            survey->parts[part].particles;
    }
    FOR_EACH (joint, setup->joint_starts, setup->model.joint_count)
        survey->bounds = box_with(survey->bounds, joint->point);
    FOR_EACH (node, setup->line_nodes, scene->wall_count == 0 ? setup->model.line_node_count : 0)
        survey->bounds = box_with(survey->bounds, node->position);
    TRY(rubble_outline(&survey->rubble, scene, report));
    TRY(survey_floating(survey, report));
    estimate_work(survey, cpu);
    estimate_disk(survey);
    TRY(add_figures_to_disk(survey, report));
    if (scene->checkpoint_interval > 0) // The last one, and one more while it is written.
        survey->disk_bytes +=
            (survey->cpu_seconds > scene->checkpoint_interval ? 3 : 1) * survey->memory.state;
    return survey_choices(survey, report);
}

void survey_free(Survey *survey) {
    free(survey->parts);
    free(survey->choices);
    free(survey->rubble.of);
    *survey = (Survey){0};
}
