#include "sim/probes/probes.h"

#include "base/memory.h"
#include "sim/probes/fit_warnings.h"
#include "sim/probes/regions.h"

#include <stdio.h>
#include <string.h>

const ProbeMethod *probe_method(ProbeType type) {
    static const ProbeMethod *const methods[PROBE_TYPE_COUNT] = {
#define X(name, traits) &name##_probe,
        PROBE_TYPES(X)
#undef X
    };
    return methods[type];
}

static void name_columns(Probes *probes, const SceneProbe *probe) {
    const ProbeMethod *method = probe_method(probe->type);
    for (const char *const *suffix = probes->scene->dimensions == 3 ? method->columns
                                                                    : method->planar_columns;
         *suffix; suffix++)
        (void)snprintf(probes->names[probes->columns++], COLUMN_NAME_SIZE, "%s%s", probe->name,
                       *suffix);
}

// Probes of one part share its totals.
static Status assign_slots(Probes *probes, Report *report) {
    const Scene *scene = probes->scene;
    uint32_t *slots_after = NULL; // for each part: 0, or one more than its slot
    TRY(NEW(probes->parts, (size_t)scene->probe_count, report));
    TRY(NEW(slots_after, probes->setup->model.part_count + probes->setup->model.grip_count,
            report));
    for (int p = 0; p < scene->probe_count; p++) {
        const int part = scene->probes[p].of;
        if (part == NONE)
            continue;
        if (slots_after[part] == 0) {
            probes->parts[probes->part_count++] = part;
            slots_after[part] = probes->part_count;
        }
        probes->probes[p].slot = slots_after[part] - 1;
    }
    free(slots_after);
    for (int p = 0; p < scene->probe_count; p++)
        if (scene->probes[p].joint != NONE)
            probes->probes[p].slot = probes->part_count + (uint32_t)scene->probes[p].joint;
    return NEW(probes->totals, probes->part_count + (size_t)scene->joint_count, report);
}

static bool follows_material(const Scene *scene, const SceneProbe *probe) {
    return probe->on != NONE
               ? probe->on < scene->body_count
               : probe->of == NONE && probe_type_is(probe->type, PROBE_AT_OR_OF | PROBE_IN_SOLID);
}

static Status open_tracer(Probes *probes, int p, Report *report) {
    const SceneProbe *source = &probes->scene->probes[p];
    const bool in_solid = probe_type_is(source->type, PROBE_IN_SOLID);
    Tracer *tracer = &probes->probes[p].tracer;
    TRY(tracer_open(tracer, &probes->followed, probes->setup, in_solid ? TRACE_FIELD : TRACE_PLACE,
                    source->on, source->at, report));
    if (in_solid && tracer->count == 0)
        return fail(report, STATUS_INPUT,
                    "%s:%d: [probe %s] is in no deformable solid; put its 'at' in one or on its "
                    "surface, as that starts",
                    probes->scene->path, source->line, source->name);
    if (in_solid)
        warn_of_fit(probes->scene, source, tracer, report);
    return STATUS_OK;
}

Status probes_open(Probes *probes, const Scene *scene, const Setup *setup, Report *report) {
    *probes = (Probes){.scene = scene, .setup = setup, .last_row = NAN, .summed = NAN};
    TRY(NEW(probes->probes, (size_t)scene->probe_count, report));
    TRY(NEW(probes->names, (size_t)scene->probe_count * MOST_PROBE_COLUMNS, report));
    TRY(NEW(probes->flows, setup->model.flow_count, report));
    TRY(NEW(probes->joint_states, setup->model.joint_count, report));
    TRY(NEW(probes->joint_impulses, setup->model.joint_count, report));
    TRY(NEW(probes->line_states, setup->model.line_count, report));
    uint32_t planes = 0;
    for (int p = 0; p < scene->probe_count; p++) {
        const SceneProbe *source = &scene->probes[p];
        Probe *probe = &probes->probes[p];
        probe->flow = planes;
        planes += probe_type_is(source->type, PROBE_ON_PLANE);
        if (probe_type_is(source->type, PROBE_IN_REGION) && !probes->region_counts)
            TRY(NEW(probes->region_counts, (size_t)scene->probe_count, report));
        probe->column = probes->columns;
        name_columns(probes, source);
        probes->sums_every_step |= source->is_mean;
        if (follows_material(scene, source))
            TRY(open_tracer(probes, p, report));
        if (probe_type_is(source->type, PROBE_OF_SHORE))
            TRY(shore_open(&probe->shore, setup, source->of, report));
        if (probe_type_is(source->type, PROBE_OF_RIGID) && !probes->rigid_states)
            TRY(NEW(probes->rigid_states, setup->model.rigid_count, report));
    }
    TRY(NEW(probes->impulses, probes->columns, report));
    TRY(followed_complete(&probes->followed, report));
    return assign_slots(probes, report);
}

void probes_free(Probes *probes) {
    for (int p = 0; probes->probes && p < probes->scene->probe_count; p++) {
        tracer_free(&probes->probes[p].tracer);
        shore_free(&probes->probes[p].shore);
    }
    followed_free(&probes->followed);
    void *const arrays[] = {probes->probes,        probes->names,        probes->parts,
                            probes->totals,        probes->rigid_states, probes->points,
                            probes->samples,       probes->impulses,     probes->flows,
                            probes->region_counts, probes->joint_states, probes->joint_impulses,
                            probes->line_states};
    host_particles_free(&probes->fluid);
    FOR_EACH (array, arrays, COUNT_OF(arrays))
        free(*array);
    *probes = (Probes){0};
}

static Pose pose_of(const Probes *probes, int p, const Engine *engine) {
    const Scene *scene = probes->scene;
    const SceneProbe *source = &scene->probes[p];
    if (probe_type_is(source->type, PROBE_OF_SHORE))
        return engine_wall_pose(engine, (uint32_t)source->of, engine->clock.time);
    if (source->on >= scene->body_count)
        return engine_wall_pose(engine, (uint32_t)source->on, engine->clock.time);
    Pose pose = {mat3_identity(), {0, 0, 0}};
    if (follows_material(scene, source))
        pose.offset =
            vec3_sub(tracer_place(&probes->probes[p].tracer, &probes->followed), source->at);
    return pose;
}

// All but its samples.
static Measured measured_for(const Probes *probes, int p, const Engine *engine) {
    const SceneProbe *source = &probes->scene->probes[p];
    Measured measured = {source,
                         probes->scene,
                         probes->setup,
                         engine,
                         .shore = &probes->probes[p].shore,
                         .tracer = &probes->probes[p].tracer,
                         .followed = &probes->followed,
                         .pose = pose_of(probes, p, engine)};
    if (source->of != NONE)
        measured.totals = &probes->totals[probes->probes[p].slot];
    if (probe_type_is(source->type, PROBE_OF_RIGID))
        measured.rigid = &probes->rigid_states[probes->setup->parts[source->of].rigid];
    measured.joint = source->joint != NONE ? &probes->joint_states[source->joint] : NULL;
    measured.line = source->tether != NONE ? &probes->line_states[source->tether] : NULL;
    measured.flow = probes->flows + probes->probes[p].flow;
    measured.particles_in_region = probes->region_counts ? probes->region_counts[p] : 0;
    const ProbeMethod *method = probe_method(source->type);
    measured.sample_count = method->aim ? method->aim(&measured, NULL) : 0;
    return measured;
}

static Status reserve_points(Probes *probes, size_t count, Report *report) {
    if (count > INT32_MAX)
        return fail(report, STATUS_RESOURCE, "the probes need %zu points sampled; use fewer",
                    count);
    if (count <= probes->point_capacity)
        return STATUS_OK;
    free(probes->points);
    free(probes->samples);
    probes->samples = NULL;
    probes->point_capacity = 0;
    TRY(NEW(probes->points, 2 * count, report));
    TRY(NEW(probes->samples, 2 * count, report));
    probes->point_capacity = 2 * count;
    return STATUS_OK;
}

static void leave_out_air(Sample *samples, size_t count) {
    FOR_EACH (sample, samples, count) {
        sample->of[SAMPLE_FLUID] -= sample->of[SAMPLE_LIGHT];
        sample->of[SAMPLE_INTERIOR] *= sample->of[SAMPLE_LIGHT] == 0;
    }
}

static Status sample_points(Probes *probes, Engine *engine, Report *report) {
    size_t count = 0;
    for (int p = 0; p < probes->scene->probe_count; p++) {
        probes->probes[p].measured = measured_for(probes, p, engine);
        probes->probes[p].first_point = (uint32_t)count;
        count += probes->probes[p].measured.sample_count;
    }
    TRY(reserve_points(probes, count, report));
    FOR_EACH (probe, probes->probes, probes->scene->probe_count)
        if (probe->measured.sample_count > 0) {
            probe_method(probe->measured.probe->type)
                ->aim(&probe->measured, probes->points + probe->first_point);
            probe->measured.samples = probes->samples + probe->first_point;
        }
    TRY(engine_sample(engine, probes->points, (uint32_t)count, probes->samples, report));
    FOR_EACH (probe, probes->probes, probes->scene->probe_count)
        if (probe_type_is(probe->measured.probe->type, PROBE_VERTICAL | PROBE_OF_SHORE))
            leave_out_air(probes->samples + probe->first_point, probe->measured.sample_count);
    return STATUS_OK;
}

static size_t columns_of(const Probes *probes, int p) {
    return (p + 1 < probes->scene->probe_count ? probes->probes[p + 1].column : probes->columns) -
           probes->probes[p].column;
}

static bool is_load_by(const SceneProbe *probe, ForceSource by) {
    return probe_type_is(probe->type, PROBE_OF_LOAD) && probe->by == (int)by;
}

// As the totals of a part would have them.
static Status take_joint_loads(Probes *probes, Engine *engine, ForceSpan span, Report *report) {
    const uint32_t count = engine->model.joint_count;
    TRY(span == FORCE_NOW
            ? ENGINE_READ(engine, probes->joint_states, joints.states, count, report)
            : ENGINE_READ(engine, probes->joint_impulses, joints.impulses, count, report));
    for (uint32_t j = 0; j < count; j++) {
        const JointState *state = &probes->joint_states[j];
        const Vec6 load =
            span == FORCE_NOW
                ? vec6_shifted(state->load, vec3_sub(state->point, engine->model.origin))
                : probes->joint_impulses[j];
        double *totals = probes->totals[probes->part_count + j].of;
        totals[TOTAL_PARTICLES] = 1;
        memcpy(totals + TOTAL_FORCE, &load.linear, sizeof load.linear);
        memcpy(totals + TOTAL_TORQUE, &load.angular, sizeof load.angular);
    }
    return STATUS_OK;
}

// Takes the totals of all the probes' parts, unless no probe needs them for this source.
static Status take_totals(Probes *probes, Engine *engine, ForceQuery query, Report *report) {
    bool is_needed = query.by == BY_ALL && query.span == FORCE_NOW;
    FOR_EACH (probe, probes->scene->probes, probes->scene->probe_count)
        is_needed |= is_load_by(probe, query.by);
    if (!is_needed)
        return STATUS_OK;
    TRY(take_joint_loads(probes, engine, query.span, report));
    return engine_totals_of_parts(engine, probes->parts, probes->part_count, query, probes->totals,
                                  report);
}

static void read_load(const Probes *probes, int p, const Engine *engine, double factor,
                      double *values) {
    Measured measured = measured_for(probes, p, engine);
    const double *totals = probes->totals[probes->probes[p].slot].of;
    measured.force = vec3_scale(vec3_at(totals + TOTAL_FORCE), factor);
    measured.torque = vec3_scale(vec3_at(totals + TOTAL_TORQUE), factor);
    if (engine->model.features & WITH_RINGS) // All the way round, what is radial cancels.
        measured.force.x = measured.torque.z = 0;
    probe_method(measured.probe->type)->read(&measured, values);
}

static Status add_impulses(Probes *probes, Engine *engine, Report *report) {
    if (probes->summed == engine->clock.time)
        return STATUS_OK;
    for (ForceSource by = 0; by < FORCE_SOURCES; by++) {
        TRY(take_totals(probes, engine,
                        (ForceQuery){by, probes->sums_every_step ? STEP_IMPULSE : ROUGH_IMPULSE},
                        report));
        for (int p = 0; p < probes->scene->probe_count; p++) {
            if (!is_load_by(&probes->scene->probes[p], by))
                continue;
            double values[MOST_PROBE_COLUMNS];
            Impulse *impulses = probes->impulses + probes->probes[p].column;
            read_load(probes, p, engine, 1, values);
            for (size_t c = 0; c < columns_of(probes, p); c++) {
                impulses[c].so_far += values[c];
                impulses[c].pressing += probes->totals[probes->probes[p].slot].of[TOTAL_PRESSING];
            }
        }
    }
    probes->summed = engine->clock.time;
    return engine_clear_impulses(engine, report);
}

static Status locate_followed(Probes *probes, Engine *engine, Report *report) {
    const Followed *followed = &probes->followed;
    return engine_locate(engine, followed->ids, (uint32_t)followed->count, followed->places,
                         report);
}

Status probes_follow_step(Probes *probes, Engine *engine, Report *report) {
    bool rides = false;
    FOR_EACH (probe, probes->scene->probes, probes->scene->probe_count)
        rides |=
            probe_type_is(probe->type, PROBE_OF_LOAD) && follows_material(probes->scene, probe);
    if (rides)
        TRY(locate_followed(probes, engine, report));
    return add_impulses(probes, engine, report);
}

// Leaves the totals of all sources together.
static Status measure_loads(Probes *probes, Engine *engine, double *values, Report *report) {
    TRY(add_impulses(probes, engine, report));
    for (ForceSource by = FORCE_SOURCES; by-- > 0;) {
        TRY(take_totals(probes, engine, (ForceQuery){by, FORCE_NOW}, report));
        for (int p = 0; p < probes->scene->probe_count; p++) {
            const Probe *probe = &probes->probes[p];
            if (!is_load_by(&probes->scene->probes[p], by))
                continue;
            read_load(probes, p, engine,
                      probes->totals[probe->slot].of[TOTAL_PARTICLES] > 0 ? 1 : NAN,
                      values + probe->column);
            for (size_t c = 0; c < columns_of(probes, p) && probes->scene->probes[p].is_mean; c++)
                values[probe->column + c] = probes->impulses[probe->column + c].so_far;
        }
    }
    return STATUS_OK;
}

Status probes_measure(Probes *probes, Engine *engine, double *values, Report *report) {
    TRY(locate_followed(probes, engine, report));
    TRY(measure_loads(probes, engine, values, report));
    if (probes->rigid_states)
        TRY(engine_rigid_states(engine, probes->rigid_states, report));
    TRY(ENGINE_READ(engine, probes->line_states, lines.states, engine->model.line_count, report));
    TRY(engine_read_records(engine, RECORDS_OF_FLOWS, probes->flows, report));
    if (probes->region_counts)
        TRY(regions_count(probes->scene, engine, &probes->fluid, probes->region_counts, report));
    TRY(sample_points(probes, engine, report));
    FOR_EACH (probe, probes->probes, probes->scene->probe_count)
        if (!probe_type_is(probe->measured.probe->type, PROBE_OF_LOAD))
            probe_method(probe->measured.probe->type)
                ->read(&probe->measured, values + probe->column);
    return STATUS_OK;
}

// Where the pressures on a wall cancel to less than this share, their rough sum says nothing.
#define LEAST_NET_SHARE 0.2

void probes_finish_row(Probes *probes, double time, double *values) {
    const double interval = time - probes->last_row;
    probes->last_row = time;
    for (int p = 0; p < probes->scene->probe_count; p++)
        for (size_t c = probes->probes[p].column, end = c + columns_of(probes, p); c < end; c++) {
            Impulse *impulse = &probes->impulses[c];
            const bool is_mean = probes->scene->probes[p].is_mean;
            const double now = is_mean ? values[c] : impulse->so_far,
                         change = now - impulse->at_last_row;
            if (is_mean)
                values[c] = interval > 0 ? change / interval : 0;
            if (interval > 0 && fabs(change) > LEAST_NET_SHARE * (impulse->pressing -
                                                                  impulse->pressing_at_last_row))
                impulse->real += fabs(change);
            impulse->shown += interval > 0 && !isnan(values[c]) ? fabs(values[c]) * interval : 0;
            impulse->at_last_row = now;
            impulse->pressing_at_last_row = impulse->pressing;
        }
}

void probes_remark_on_impulses(const Probes *probes, Report *report) {
    const Scene *scene = probes->scene;
    for (int p = 0; p < scene->probe_count; p++) {
        double real = 0, shown = 0;
        FOR_EACH (impulse, probes->impulses + probes->probes[p].column, columns_of(probes, p))
            real += impulse->real, shown += impulse->shown;
        if (scene->probes[p].type == PROBE_TYPE_force && shown < real / 2)
            remark(report,
                   "Warning: the rows of [probe %s] hold only %.0f%% of its impulse, since the "
                   "force came and went "
                   "between them. Give it over = interval, or take a shorter probe_interval.",
                   scene->probes[p].name, 100 * shown / real);
    }
}
