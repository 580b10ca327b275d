#include "kernels/solver/schedule.h"

#include "kernels/backend/reference.h"

static FieldSet fields_in_use(SetId set, const SolverModel *model) {
    FieldSet fields = 0;
    for (Field f = 0; f < FIELD_COUNT && (model->sets >> set & 1); f++)
        fields |= field_is_used(f, set, model->features) ? FIELD_BIT(f) : 0;
    return fields;
}

// Leaves out the fields that the scene does not have.
static void add_stage(StageSchedule *schedule, Stage stage, SetId over, const SolverModel *model) {
    stage.over = over;
    stage.writes &= fields_in_use(over, model);
    for (SetId set = 0; set < SET_COUNT; set++)
        stage.gathers[set] &= fields_in_use(set, model);
    if (stage.writes & BIT_OF(POSITION))
        schedule->moving_sets |= 1U << over;
    FOR_EACH (earlier, schedule->stages, schedule->count)
        stage.pass += earlier->kind == OVER_PAIRS && earlier->over == over;
    schedule->stages[schedule->count++] = stage;
}

// What a stage writes goes to the halos if any stage gathers it. But a field that is written again
// in the same substep, before anything gathers it, goes only then.
static FieldSet fields_to_exchange(const StageSchedule *schedule, const Stage *stage) {
    const SetId set = stage->over;
    FieldSet gathered = 0, gathered_since = 0, overwritten = 0;
    FOR_EACH (other, schedule->stages, schedule->count) {
        gathered |= other->gathers[set];
        if (other <= stage)
            continue;
        gathered_since |= other->gathers[set];
        if (other->over == set && (other->rate == EACH_SUBSTEP || other->rate == stage->rate))
            overwritten |= other->writes & ~gathered_since;
    }
    return stage->writes & gathered & ~overwritten;
}

static Status check_interactions(Report *report) {
    for (Interaction with = 0; with < INTERACTION_COUNT; with++) {
        const int segment = segment_of(with);
        if (segment >= SEGMENTS || interaction_at(interaction_info(with).set, segment) != with)
            return fail(report, STATUS_RESOURCE,
                        "interaction %d is apart from its set's others, or beyond SEGMENTS", with);
    }
    return STATUS_OK;
}

Status schedule_make(StageSchedule *schedule, SolverModel *model, Report *report) {
    _Static_assert((int)SET_COUNT <= (int)MAX_SETS, "raise MAX_SETS");
    TRY(check_interactions(report));
    model->sets |= model->features & WITH_OPENINGS ? OF_FLUID : 0;
    schedule->count = 0;
    schedule->moving_sets = 0;
    Stage declared;
    for (int id = 0; stage_declare(&declared, id, model); id++)
        for (SetId set = 0; set < SET_COUNT && declared.runs; set++)
            if ((declared.over == set || declared.over == NO_SET) && (model->sets >> set & 1))
                add_stage(schedule, declared, set, model);

    FOR_EACH (stage, schedule->stages, schedule->count) {
        // One particle would read another's field before or after its change, by chance.
        for (Field f = 0; f < FIELD_COUNT; f++)
            if (stage->writes & stage->gathers[stage->over] & FIELD_BIT(f))
                return fail(report, STATUS_RESOURCE, "stage %s both gathers and writes %s",
                            stage->name, field_info(f)->name);
        if (stops_at_halt(stage) || stage->rate == ON_DEMAND || stage->rate == EACH_RESAMPLING)
            stage->exchanges = fields_to_exchange(schedule, stage);
    }
    return STATUS_OK;
}
