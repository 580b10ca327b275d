#include "sim/verify/outputs.h"

#include "base/float_bits.h"
#include "kernels/data/joint_system.h"

// The components of a vector or a tensor share the scale of the largest. `former` may be NULL.
static Output *put_group(Output *to, const char *quantity, uint32_t particle, const double *values,
                         const double *former, size_t count) {
    double largest = 0;
    for (size_t k = 0; k < count; k++)
        largest = fmax(largest, fmax(fabs(values[k]), former ? fabs(former[k]) : 0));
    for (size_t k = 0; k < count; k++)
        *to++ = (Output){quantity, particle, values[k], largest, true};
    return to;
}

// A position is judged by how far the stage moves it, not by how far it lies from zero.
static Output *put_position(Output *to, const char *quantity, uint32_t id, Vec3 from, Vec3 move,
                            double least_scale) {
    for (int a = 0; a < 3; a++)
        *to++ = (Output){quantity, id, vec3_get(from, a) + vec3_get(move, a),
                         vec3_length(move) + least_scale, false};
    return to;
}

static Output *put_field(Output *to, Particle was, Particle now, Field field) {
    const SolverModel *model = was.state->model;
    const FieldInfo *info = field_info(field);
    const uint32_t id = word_of(was, FIELD_ID);
    if (field == FIELD_EXTRA_REACH) {
        *to = (Output){info->name, id, float_of_bits(word_of(now, field)), model->h, true};
        return to + 1;
    }
    if (field_element(field) == ELEMENT_uint32_t) {
        const uint32_t *words = host_words(&now.state->host, now.set, field);
        FOR_EACH (word, words + (size_t)now.i * info->elements, info->elements)
            *to++ = (Output){info->name, id, *word, 0, false};
        return to;
    }
    const Vec3 position = vector_of(now, FIELD_POSITION);
    if (field_element(field) == ELEMENT_Vec3)
        return put_position(to, info->name, id, vector_of(was, field),
                            vec3_sub(vector_of(now, field), vector_of(was, field)),
                            position_scale(model, position));
    const size_t reals = field_reals(field), first = now.i * reals;
    const double *values = (const double *)now.state->host.of[now.set].field[field] + first;
    const double *former = (const double *)was.state->host.of[was.set].field[field] + first;
    // What a stage does not carry on from may hold anything before it.
    const bool adds = info->lifetime & CARRIED;
    if (field == FIELD_TEMPERATURE_REST) { // It is the rounding of the temperature.
        *to = (Output){
            info->name, id, *values,
            ((const double *)now.state->host.of[now.set].field[FIELD_TEMPERATURE])[now.i], true};
        return to + 1;
    }
    if (field_element(field) == ELEMENT_real)
        return put_group(to, info->name, id, values, adds ? former : NULL, reals);
    for (size_t k = 0; k < reals; k += 4) {
        if (field_element(field) ==
            ELEMENT_Point) // A hundredth of h allows for the steps of fixed point.
            to = put_position(to, info->name, id, position, point_offset(now, field, position),
                              0.01 * model->h + position_scale(model, position));
        else
            to = put_group(to, info->name, id, values + k, adds ? former + k : NULL, 3);
        // A body at rest keeps only the rounding of gravity and the forces that cancel it.
        for (int a = 1; field == FIELD_ACCELERATION && a <= 3; a++)
            to[-a].scale += vec3_length(model->gravity);
        // What a wall passes on across a corner is a part of its load, which may round to nothing.
        for (int a = 1; field == FIELD_WALL_REACTION && now.set == SET_WALL && a <= 3; a++)
            to[-a].scale += vec3_length(vector_of(now, FIELD_LOAD));
        to = put_group(to, info->name, id, values + k + 3, adds ? former + k + 3 : NULL, 1);
    }
    return to;
}

static Output *put_fields(Output *to, Particle was, const Snapshot *state, FieldSet fields) {
    for (Field f = 0; f < FIELD_COUNT; f++)
        if ((fields & FIELD_BIT(f)) && state->host.of[was.set].field[f])
            to = put_field(to, was, (Particle){state, was.set, was.i}, f);
    return to;
}

static Output *put_load(Output *to, uint32_t id, const RigidLoad *load) {
    to = put_group(to, "force", id, load->of + LOAD_FORCE, NULL, 3);
    to = put_group(to, "torque", id, load->of + LOAD_TORQUE, NULL, 3);
    to = put_group(to, "contact_force", id, load->of + LOAD_CONTACT_FORCE, NULL, 3);
    for (int k = LOAD_PRESSING; k < LOAD_SUMS; k++)
        to = put_group(to, "contacts", id, load->of + k, NULL, 1);
    return to;
}

static Output *put_body(Output *to, const Snapshot *before, const Snapshot *state, uint32_t b) {
    const RigidBody *body = &state->model->rigid_bodies[b];
    const RigidArrays *rigid = &state->state.rigid;
#define X(type, name)                                                                              \
    to = put_group(to, #name, body->first_id, (const double *)&rigid->states[b].name,              \
                   (const double *)&before->state.rigid.states[b].name,                            \
                   sizeof(type) / sizeof(double));
    RIGID_STATE(X)
#undef X
    to = put_group(to, "compliance", body->first_id, &rigid->compliances[body->part], NULL, 1);
    return put_load(to, body->first_id, &rigid->loads[b]);
}

// A row has a fixed number of outputs, so those of its many members are summed. Each has its own
// weight, and the sum of their sizes is the scale.
typedef struct {
    Vec3 sum;
    double size;
} Digest;

static void digest(Digest *digest, uint32_t k, Vec3 value) {
    digest->sum = vec3_add_scaled(digest->sum, 2 + sin(k), value);
    digest->size += vec3_length(value);
}

static Output *put_digests(Output *to, const char *const *names, const Digest *digests,
                           size_t count) {
    for (size_t k = 0; k < count; k++)
        to = put_group(to, names[k], NO_PARTICLE, &digests[k].sum.x,
                       (double[]){digests[k].size, 0, 0}, 3);
    return to;
}

static Output *put_line(Output *to, const Snapshot *before, const Snapshot *state, uint32_t l) {
    static const char *const names[] = {"line_pull", "line_shift", "line_velocity"};
    const Line *line = &state->model->lines[l];
    const LineArrays *now = &state->state.lines;
    Digest digests[COUNT_OF(names)] = {0};
    for (uint32_t side = 0; side < 2; side++)
        digest(&digests[0], side, now->states[l].pulls[side]);
    for (uint32_t k = line->first_node; k < line->first_node + line->segments; k++) {
        digest(&digests[1], k,
               vec3_sub(now->nodes[k].position, before->state.lines.nodes[k].position));
        digest(&digests[2], k, now->nodes[k].velocity);
    }
    // A line at rest keeps only the rounding of its places.
    digests[0].size += 1e-6 * line->stiffness;
    digests[1].size += 1e-3 * line->segment_length;
    digests[2].size += 1e-3 * line->segment_length / line->longest_step;
    return put_digests(to, names, digests, COUNT_OF(names));
}

static Output *put_joint_rows(Output *to, const Snapshot *state, uint32_t m) {
    static const char *const names[] = {"joint_expected", "joint_gradient", "joint_pivot"};
    const SolverModel *model = state->model;
    const Mechanism *mechanism = &model->mechanisms[m];
    const JointSystem system =
        joint_system_in(state->state.joints.workspace + mechanism->first_byte, mechanism,
                        model->joints, model->mechanism_members);
    Digest digests[COUNT_OF(names)] = {0};
    for (uint32_t r = 0; r < mechanism->rows; r++) {
        const JointRow *row = &system.rows[r];
        const double inverse = system.band.inverse_pivots[r];
        digest(&digests[0], r, vec3_scale(vec3(row->expected, row->target, 0), row->length));
        digest(&digests[1], r, vec3_add(row->gradients[0].linear, row->gradients[0].angular));
        digest(&digests[2], r,
               vec3(inverse > 0 && row->compliance == 0 ? system.band.least_pivots[r] * inverse : 0,
                    0, 0));
    }
    digests[0].size += model->spacing;
    return put_digests(to, names, digests, COUNT_OF(names));
}

static Output *put_mechanism(Output *to, const Snapshot *state, uint32_t m) {
    static const char *const names[] = {"joint_position", "joint_load", "jointed_load"};
    const SolverModel *model = state->model;
    const Mechanism *mechanism = &model->mechanisms[m];
    Digest digests[COUNT_OF(names)] = {0};
    double reach = INFINITY;
    for (uint32_t k = 0; k < mechanism->joints; k++) {
        const uint32_t j = model->mechanism_members[mechanism->first_joint + k];
        const JointState *joint = &state->state.joints.states[j];
        reach = fmin(reach, model->joints[j].reach);
        digest(&digests[0], k,
               vec3(joint->position, joint->rate * state->clock.dt_next, joint->is_broken));
        digest(&digests[1], k, vec3_add_scaled(joint->load.linear, 1 / reach, joint->load.angular));
    }
    for (uint32_t k = 0; k < mechanism->bodies; k++) {
        const double *load =
            state->state.rigid.loads[model->mechanism_members[mechanism->first_body + k]].of;
        digest(&digests[2], k,
               vec3_add_scaled(vec3_at(load + LOAD_FORCE), 1 / reach, vec3_at(load + LOAD_TORQUE)));
    }
    digests[0].size += model->spacing;
    digests[2].size += digests[1].size;
    return put_digests(to, names, digests, COUNT_OF(names));
}

// The rate is a difference of two values.
static Output *put_signal(Output *to, const SignalValue *signal, double step) {
    return put_group(to, "signal", NO_PARTICLE, (double[]){signal->value, signal->rate * step},
                     NULL, 2);
}

static Output *put_record(Output *to, const Stage *stage, const Snapshot *before,
                          const Snapshot *state, uint32_t k) {
    const Records now = engine_records(&state->state, stage->records);
    const double *former = engine_records(&before->state, stage->records).numbers;
    for (size_t n = k * now.width; n < (k + 1) * now.width; n++)
        to = put_group(to, "record", NO_PARTICLE, now.numbers + n, former + n, 1);
    return to;
}

static uint32_t first_id_of_chunk(const SolverModel *model, uint32_t chunk) {
    const RigidBody *body = model->rigid_bodies;
    while (chunk >= body->first_chunk + rigid_chunks(body))
        body++;
    return body->first_id + (chunk - body->first_chunk) * RIGID_CHUNK;
}

size_t outputs_of_row(const Evidence *evidence, const Snapshot *state, uint32_t turn,
                      Output *outputs) {
    const Stage *stage = evidence->stage;
    const Snapshot *before = evidence->before;
    const Particle own = {before, stage->over, rows_at(evidence->rows, turn)};
    Output *to = outputs;
    if (stage->kind == OVER_CHUNKS)
        to = put_load(to, first_id_of_chunk(state->model, own.i),
                      &state->state.rigid.chunk_loads[own.i]);
    else if (stage->kind == OVER_BODIES)
        to = put_body(to, before, state, own.i);
    else if (stage->kind == OVER_LINES)
        to = put_line(to, before, state, own.i);
    else if (stage->kind == OVER_MECHANISMS && stage->is_independent)
        to = put_joint_rows(to, state, own.i);
    else if (stage->kind == OVER_MECHANISMS)
        to = put_mechanism(to, state, own.i);
    else if (stage->kind == OVER_SIGNALS)
        to = put_signal(to, &state->state.signal_values[own.i], state->clock.dt_next);
    else if (stage->kind == OVER_RECORDS)
        to = put_record(to, stage, before, state, own.i);
    else if (stage->kind == OVER_NEWCOMERS)
        to = put_fields(to, (Particle){before, stage->over, before->state.first_new + turn}, state,
                        stage->writes);
    else
        to = put_fields(to, own, state, stage->writes);
    return (size_t)(to - outputs);
}

size_t outputs_of_sums(const Evidence *evidence, uint32_t turn, const double *sums,
                       const double *sizes, Output *outputs) {
    const Stage *stage = evidence->stage;
    const uint32_t id =
        word_of((Particle){evidence->before, stage->over, rows_at(evidence->rows, turn)}, FIELD_ID);
    Output *to = outputs;
    for (const SumInfo *sum = stage->sums; sum->name; sum++)
        to = put_group(to, sum->name, id, sums + (to - outputs),
                       sizes ? sizes + (to - outputs) : NULL, (size_t)sum->count);
    return (size_t)(to - outputs);
}

// They are floats in either precision.
size_t outputs_of_reductions(const SolverModel *model, const Reductions *reductions,
                             Output *outputs) {
    const double allowance = fmax(1e-6 / verify_tolerance(model), 1);
    double values[REDUCTION_COUNT];
    for (int k = 0; k < REDUCTION_COUNT; k++)
        values[k] = reductions->of[k];
#define X(NAME, name, numbers)                                                                     \
    put_group(outputs + NAME, #name, NO_PARTICLE, values + NAME, NULL, numbers);
    REDUCTIONS(X)
#undef X
    // Particles that a wall holds still keep a velocity of rounding alone.
    const double slow = 1e-3 * model->sound_speed;
    outputs[MAX_SPEED_SQUARED].scale += slow * slow;
    outputs[MAX_EXCESS_DRIFT].scale += model->h;
    for (int k = 0; k < 6; k++) {
        outputs[BOX_OF_VELOCITY + k].scale += slow;
        outputs[BOX_OF_DRIFT + k].scale += 1e-3 * model->h;
    }
    FOR_EACH (output, outputs, REDUCTION_COUNT) {
        output->scale *= allowance;
        output->is_real = false;
    }
    return REDUCTION_COUNT;
}
