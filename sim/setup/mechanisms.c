// Which joints are solved together. They are ordered breadth first from one end, which keeps the
// band of their matrix narrow (Cuthill and McKee 1969).
#include "base/memory.h"
#include "kernels/data/joint_system.h"
#include "sim/setup/setup.h"

static bool share_a_body(const Joint *a, const Joint *b) {
    for (int k = 0; k < 4; k++)
        if (a->sides[k / 2].body != GROUND && a->sides[k / 2].body == b->sides[k % 2].body)
            return true;
    return false;
}

// Lists the joints that `first` reaches, and gives their number. It sets their marks to `mark`.
static uint32_t search_from(const Setup *setup, uint32_t first, uint32_t *order, int *marks,
                            int mark) {
    uint32_t count = 0;
    marks[order[count++] = first] = mark;
    for (uint32_t k = 0; k < count; k++)
        for (uint32_t j = 0; j < setup->model.joint_count; j++)
            if (marks[j] != mark && share_a_body(&setup->joints[order[k]], &setup->joints[j]))
                marks[order[count++] = j] = mark;
    return count;
}

static uint32_t member_for(Setup *setup, Mechanism *mechanism, uint32_t body) {
    uint32_t *bodies = setup->mechanism_members + mechanism->first_body, k = 0;
    if (body == GROUND)
        return GROUND;
    while (k < mechanism->bodies && bodies[k] != body)
        k++;
    bodies[k] = body;
    mechanism->bodies += k == mechanism->bodies;
    return k;
}

static void number_rows(Setup *setup, Mechanism *mechanism) {
    const uint32_t *order = setup->mechanism_members + mechanism->first_joint;
    for (uint32_t k = 0; k < mechanism->joints; k++) {
        Joint *joint = &setup->joints[order[k]];
        joint->first_row = mechanism->rows;
        mechanism->rows += joint->rows;
        for (int side = 0; side < 2; side++)
            joint->members[side] = member_for(setup, mechanism, joint->sides[side].body);
        const uint32_t *earliest = order;
        while (!share_a_body(&setup->joints[*earliest], joint))
            earliest++;
        const uint32_t width = mechanism->rows - setup->joints[*earliest].first_row;
        mechanism->band_width = width > mechanism->band_width ? width : mechanism->band_width;
    }
}

Status setup_mechanisms(Setup *setup, Report *report) {
    SolverModel *model = &setup->model;
    int *marks = NULL;
    TRY(NEW(setup->mechanisms, model->joint_count, report));
    TRY(NEW(setup->mechanism_members, (size_t)model->joint_count + model->rigid_count, report));
    TRY(NEW(marks, model->joint_count, report));
    model->mechanisms = setup->mechanisms;
    model->mechanism_members = setup->mechanism_members;
    for (uint32_t j = 0; j < model->joint_count; j++) {
        if (marks[j] != 0)
            continue;
        uint32_t *order = setup->mechanism_members + model->member_count;
        const uint32_t count = search_from(setup, j, order, marks, 1);
        search_from(setup, order[count - 1], order, marks, 2);
        Mechanism *mechanism = &setup->mechanisms[model->mechanism_count++];
        *mechanism = (Mechanism){model->member_count, count, model->member_count + count,
                                 .first_byte = model->joint_workspace};
        number_rows(setup, mechanism);
        model->member_count += mechanism->joints + mechanism->bodies;
        model->joint_workspace += joint_system_bytes(mechanism);
    }
    free(marks);
    return STATUS_OK;
}
