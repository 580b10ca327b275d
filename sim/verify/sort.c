// The sort's check: a permutation into cell order that changes no carried field.
#include "base/memory.h"
#include "base/order.h"
#include "sim/verify/checks.h"

#include <string.h>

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

static void check_carried(Particle was, Particle now, bool is_still, Finding *finding) {
    for (Field f = 0; f < FIELD_COUNT; f++) {
        const char *from = was.state->host.of[was.set].field[f];
        const char *to = now.state->host.of[now.set].field[f];
        // A still set gets its midway points after its sort.
        if (!from || !(field_info(f)->lifetime & CARRIED) || (f == FIELD_MIDWAY && is_still))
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

// A particle before the sort. Its id comes first, for compare_words.
typedef struct {
    uint32_t id, place;
    bool is_taken;
} Former;

typedef struct {
    const Grid *grid;
    uint32_t *starts;
    Former *former;         // those that were present, by id
    uint32_t count, images; // the second are new
    bool is_still;
} Order;

static void check_order(const Snapshot *before, const Snapshot *after, SetId set, Order *order,
                        Finding *finding) {
    const uint32_t cells = order->grid->cell_count;
    finding_equal(finding, NO_PARTICLE, "particles present", after->host.of[set].count,
                  order->count + order->images);
    finding_equal(finding, NO_PARTICLE, "particles in cells", order->starts[cells],
                  order->count + order->images);
    uint32_t cell = 0, previous = 0;
    for (Particle now = {after, set, 0}; now.i < after->host.of[set].count; now.i++) {
        const uint32_t id = word_of(now, FIELD_ID);
        Former *former = bsearch(&id, order->former, order->count, sizeof *former, compare_words);
        if (!image_of(now) && (!former || former->is_taken)) {
            finding_equal(finding, id, "unused particles with this id", 0, 1);
            continue;
        }
        if (former) {
            former->is_taken = true;
            check_carried((Particle){before, set, former->place}, now, order->is_still, finding);
        }

        while (cell < cells && order->starts[cell + 1] <= now.i)
            cell++;
        const Vec3 anchor = vector_of(now, FIELD_ANCHOR);
        if (!isfinite(vec3_length(anchor)))
            finding_equal(finding, id, "anchor", vec3_length(anchor), 0);
        finding_equal(finding, id, "cell", cell, cell_near(order->grid, anchor, cell));
        if (now.i > order->starts[cell])
            finding_equal(finding, id, "order in the cell", id > previous, 1);
        previous = id;
    }
    finding->rows += before->host.of[set].count;
}

static Status check_set(Engine *engine, const Snapshot *before, const Snapshot *after, SetId set,
                        Order *order, Finding *finding, Report *report) {
    Device *device = engine->state.device;
    const CellIndex *index = &engine->state.cells[set];
    const size_t table = (size_t)index->grid.cell_count + 1;
    order->grid = &index->grid;
    TRY(NEW(order->former, before->host.of[set].count, report));
    for (Particle p = {before, set, 0}; p.i < before->host.of[set].count; p.i++)
        if (word_of(p, FIELD_GROUP) != GROUP_ABSENT)
            order->former[order->count++] = (Former){word_of(p, FIELD_ID), p.i, false};
    qsort(order->former, order->count, sizeof *order->former, compare_words);
    TRY(NEW(order->starts, table, report));
    TRY(device->ops->download(device, order->starts, index->starts.data,
                              table * sizeof *order->starts, report));
    check_order(before, after, set, order, finding);
    return STATUS_OK;
}

Status check_sort(Engine *engine, const Snapshot *before, const Snapshot *after, Finding *finding,
                  Report *report) {
    for (SetId set = 0; set < SET_COUNT; set++) {
        if (before->host.of[set].count == 0)
            continue;
        Order order = {.images = engine->sets[set].images.count,
                       .is_still = !engine_moves(engine, set)};
        const Status status = check_set(engine, before, after, set, &order, finding, report);
        free(order.former);
        free(order.starts);
        TRY(status);
    }
    return STATUS_OK;
}
