// The sort's check: a permutation into cell order that changes no carried field.
#include "base/memory.h"
#include "sim/verify/reference.h"

#include <string.h>

#define TAKEN UINT32_MAX

// A point on a cell's face may round to either side.
static uint32_t cell_near(const Grid *grid, Vec3 at, uint32_t claimed) {
    const uint32_t cell = grid_key(grid, at);
    for (int corner = 0; corner < 8 && cell != claimed; corner++) {
        Vec3 nudged = at;
        for (int a = 0; a < 3; a++) {
            const double unit = grid->axis[a].unit;
            nudged = vec3_with(nudged, a, vec3_get(at, a) + (corner >> a & 1 ? unit : -unit));
        }
        if (grid_key(grid, nudged) == claimed)
            return claimed;
    }
    return cell;
}

static void check_carried(Particle was, Particle now, Finding *finding) {
    for (Field f = 0; f < FIELD_COUNT; f++) {
        const char *from = was.state->host.of[was.kind].field[f];
        const char *to = now.state->host.of[now.kind].field[f];
        if (!from || field_info(f)->lifetime != CARRIED || f == FIELD_ANCHOR)
            continue;
        const size_t bytes = field_bytes(f, was.state->host.double_precision);
        for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
            uint32_t found = 0, expected = 0;
            memcpy(&found, to + now.i * bytes + at, sizeof found);
            memcpy(&expected, from + was.i * bytes + at, sizeof expected);
            if (found != expected)
                finding_equal(finding, word_of(was, FIELD_ID), field_info(f)->name, found,
                              expected);
        }
    }
}

typedef struct {
    const Grid *grid;
    uint32_t *starts;
    uint32_t *former; // for each id: its place before the sort, or TAKEN
    size_t ids;
} Order;

static void check_order(const Snapshot *before, const Snapshot *after, Class kind, Order *order,
                        Finding *finding) {
    const uint32_t count = before->host.of[kind].count, cells = order->grid->cell_count;
    memset(order->former, 0xff, order->ids * sizeof *order->former);
    uint32_t present = 0;
    for (Particle p = {before, kind, 0}; p.i < count; p.i++) {
        order->former[word_of(p, FIELD_ID)] = p.i;
        present += word_of(p, FIELD_GROUP) != GROUP_ABSENT;
    }
    finding_equal(finding, NO_PARTICLE, "particles present", after->present[kind], present);
    finding_equal(finding, NO_PARTICLE, "particles in cells", order->starts[cells], present);

    uint32_t cell = 0, previous = 0;
    for (Particle now = {after, kind, 0}; now.i < count; now.i++) {
        const uint32_t id = word_of(now, FIELD_ID);
        if (id >= order->ids || order->former[id] == TAKEN) {
            finding_equal(finding, id, "unused particles with this id", 0, 1);
            continue;
        }
        const Particle was = {before, kind, order->former[id]};
        order->former[id] = TAKEN;
        check_carried(was, now, finding);

        while (cell < cells && order->starts[cell + 1] <= now.i)
            cell++;
        const Vec3 anchor = vector_of(now, FIELD_ANCHOR);
        const bool absent = word_of(was, FIELD_GROUP) == GROUP_ABSENT;
        if (!isfinite(vec3_length(anchor)))
            finding_equal(finding, id, "anchor", vec3_length(anchor), 0);
        finding_equal(finding, id, "cell", cell,
                      absent ? cells : cell_near(order->grid, anchor, cell));
        if (now.i > order->starts[cell] && !absent)
            finding_equal(finding, id, "order in the cell", id > previous, 1);
        previous = id;
    }
    finding->rows += count;
}

static Status check_class(Engine *engine, const Snapshot *before, const Snapshot *after, Class kind,
                          Order *order, Finding *finding, Report *report) {
    Device *device = engine->state.device;
    const CellIndex *index = &engine->state.cells[kind];
    const size_t table = (size_t)index->grid.cell_count + 1;
    order->grid = &index->grid;
    for (Particle p = {before, kind, 0}; p.i < before->host.of[kind].count; p.i++)
        if (word_of(p, FIELD_ID) >= order->ids)
            order->ids = (size_t)word_of(p, FIELD_ID) + 1;
    TRY(NEW(order->former, order->ids, report));
    TRY(NEW(order->starts, table, report));
    TRY(device->ops->download(device, order->starts, index->starts.data,
                              table * sizeof *order->starts, report));
    check_order(before, after, kind, order, finding);
    return STATUS_OK;
}

Status check_sort(Engine *engine, const Snapshot *before, const Snapshot *after, Finding *finding,
                  Report *report) {
    for (Class kind = 0; kind < CLASS_COUNT; kind++) {
        if (before->host.of[kind].count == 0)
            continue;
        Order order = {0};
        const Status status = check_class(engine, before, after, kind, &order, finding, report);
        free(order.former);
        free(order.starts);
        TRY(status);
    }
    return STATUS_OK;
}
